//! Games in which a variable can freeze: keys and parts must allow for it.

use super::{assert_mentions, compare, compare_along_a_game, compiling, position};
use crate::eval::Session;
use crate::games::Misere;
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::seed_count;
use fastrand::Rng;
use itertools::Itertools;

/// The dense cache would hide the keys of games this small.
const THRESHOLDS: &[(&str, usize)] = &[
    ("most_dense_bits", 0),
    ("recent_answers", 64),
    ("largest_valued_part", 3),
];

#[test]
fn a_pendant_edge_stays_and_its_other_end_ties_nothing_together() {
    forcing(THRESHOLDS, &["frozen variables", "a gate", "a recent answer"], || {
        let guard = "degree(g, u) > 1 and degree(g, v) > 1";
        let deletion = "game(remove_edges(g, [(u, v)])) for (u, v) in edges(g)";
        for lines in [
            format!("move {deletion} if {guard}"),
            format!("left {deletion} if {guard}; right {deletion} if degree(g, u) > 2 and degree(g, v) > 1"),
        ] {
            let script = format!("ruleset game(g) {{ {lines} }}");
            let solver = compiling();
            let mut methods = String::new();
            for board in [
                "grid(2, 4)",
                "cycle(9)",
                "complete(5)",
                "graph { 0 -- 1 -- 2 -- 0 -- 3 -- 4 -- 0 -- 5; 4 -- 6 -- 7 }",
            ] {
                let mut session = Session::silent();
                let root = position(&mut session, &script, &format!("game({board})"));
                compare_along_a_game(&solver, &root, &script, &mut Rng::with_seed(1));
                methods += &solver.method(&root).unwrap().in_words();
            }
            assert!(lines.starts_with("left") || methods.contains("symmetries"));
            assert_mentions(&methods, &["can no longer change", "splits"]);
        }
    });
}

/// The second start widens some heaps so far that arithmetic reads them. A heap of 1 among those may freeze, and then bars
/// the second line for good, in every part.
#[test]
fn a_frozen_heap_that_arithmetic_reads_counts_in_every_part() {
    let script = "ruleset game(g, c) {
        move next(c: replace(c, v, c[v] - 1)) for v in vertices(g) if c[v] > 0 and any(c[u] > 1 for u in neighbors(g, v))
        move next(c: replace(c, v, c[v] - 2)) for v in vertices(g) if c[v] == 2 and all(n != 1 for n in c)
    }
    let g = graph(vertices: 0..<7, edges: [(3, 2), (4, 2), (5, 1), (6, 5)])";
    forcing(THRESHOLDS, &["frozen variables"], || {
        let mut session = Session::silent();
        session.last(script, "0");
        let solver = compiling();
        for heaps in [
            "3, 2, 2, 0, 0, 2, 0",
            "2, 2, 2, 2, 2, 2, 2",
            "0, 0, 1, 1, 2, 2, 0",
            "2, 2, 2, 2, 2, 2, 1",
        ] {
            compare(&solver, &position(&mut session, "", &format!("game(g, [{heaps}])")), script);
        }
    });
}

/// Each move lowers a heap or two, under a condition on the heaps near them in a row.
fn random_local_rules(heaps: usize, rng: &mut Rng) -> String {
    let is_partisan = rng.bool();
    let mut lines = Vec::new();
    for own in (0..heaps).chain([rng.usize(..heaps), rng.usize(..heaps)]) {
        let near = |rng: &mut Rng| (own + rng.choice([1, 2, heaps - 2, heaps - 1]).unwrap()) % heaps;
        let atom =
            |rng: &mut Rng| format!("h[{}] {}", near(rng), rng.choice(["> 0", "> 0", "> 0", "== 0", "== 1"]).unwrap());
        let clause = |rng: &mut Rng| match rng.usize(..4) {
            0 => atom(rng),
            1 => format!("({} or {} and {})", atom(rng), atom(rng), atom(rng)),
            _ => format!("({} or {})", atom(rng), atom(rng)),
        };
        let guard = (0..rng.usize(1..3)).map(|_| clause(rng)).join(" and ");
        let lowered = format!("replace(h, {own}, h[{own}] - 1)");
        let option = match rng.usize(..6) {
            0 => format!("replace({lowered}, {}, 0)", near(rng)),
            1 => format!("if {} then replace({lowered}, {}, 0) else {lowered}", atom(rng), near(rng)),
            _ => lowered,
        };
        let mover = if is_partisan {
            rng.choice(["move", "left", "right"]).unwrap()
        } else {
            "move"
        };
        lines.push(format!("{mover} next(h: {option}) if h[{own}] > 0 and {guard}"));
    }
    format!("ruleset game(h) {{\n{}\n}}", lines.join("\n"))
}

#[test]
fn random_rules_with_local_conditions() {
    let seeds = seed_count(60);
    forcing(THRESHOLDS, &["frozen variables", "a gate", "a frozen variable in arithmetic"], || {
        for seed in 0..seeds {
            let rng = &mut Rng::with_seed(seed);
            let heaps = rng.usize(7..10);
            let script = random_local_rules(heaps, rng);
            let mut start = (0..heaps).map(|_| rng.choice([1, 1, 1, 2]).unwrap()).collect_vec();
            // A heap of this size is lowered by arithmetic.
            if seed % 3 == 0 {
                start[0] = 17;
            }
            let mut session = Session::silent();
            let root = position(&mut session, &script, &format!("game({start:?})"));
            compare_along_a_game(&compiling(), &root, &script, rng);
            compare(&compiling(), &Misere::of(root), &script);
        }
    });
}
