//! Boards that are written as strings, and graphs that lose vertices and edges.

use super::{TYPED, compare, compare_along_a_game, compiling, position};
use crate::eval::Session;
use crate::games::{Misere, Position};
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::seed_count;
use crate::solve::{Solver, Strategy};
use fastrand::Rng;

const STRING_MOVES: &[&str] = &[
    r#"game(s[..<i] + ".x" + s[i + 2..]) for i in 0..<len(s) - 1 if s[i..i + 1] == "x.""#,
    r#"game(s[..<i] + ".ox" + s[i + 3..]) for i in 0..<len(s) - 2 if s[i..i + 2] == "xo.""#,
    r#"game(s[..<i] + "." + s[i + 1..]) for (i, c) in enumerate(s) if c != "." and c == s[i - 1]"#,
    r#"game(s[..<i] + "." + s[i] + s[i + 2..]) for i in 0..<len(s) - 1 if s[i] in "xé" and s[i + 1] == "o""#,
    r#"game(s[1..] + ".") if "xo" in s or s[-1] in {"o", "é"}"#,
    r#"game(s[..<i] + "." + s[i + 1..]) for i in 0..<len(s) if s[i] == "o" and "." not in s[..<i]"#,
    r#"game(s[..<i] + "." + s[i + 1..]) for i in 0..<len(s) if s[i] != "." and s[..1] != s[-2..]"#,
    r#"game(s[..<i] + "." + s[i + 1..]) for i in 0..<len(s) if s[i] == "é" and len([c for c in s if c == "."]) % 2 == 0"#,
    r#"game(s[..<k] + "." + s[k + 1..]) if "x" in s, k in [max([j for j in 0..<len(s) if s[j] == "x"])]"#,
    r#"game((if s[0] == "o" then "." + s[1..] else s[..<-1] + ".")) if s[0] == "o" or s[-1] != ".""#,
];

const GRAPH_MOVES: &[&str] = &[
    "game(remove_vertices(g, closed_neighbors(g, v))) for v in vertices(g)",
    "game(remove_vertices(g, [u, v])) for (u, v) in edges(g)",
    "game(remove_vertices(g, [v])) for v in vertices(g) if degree(g, v) % 2 == 0",
    "game(remove_vertices(g, [v])) for v in vertices(g) if is_connected(remove_vertices(g, [v]))",
    "game(remove_vertices(g, neighbors(g, v)[..0])) for v in vertices(g) if len(neighbors(g, v)) > 1",
    "game(remove_vertices(g, neighbors(g, {v}))) for v in vertices(g) if degree(g, v) > 0",
    "game(remove_edges(g, [(u, v)])) for (u, v) in edges(g) if degree(g, u) > 1 and degree(g, v) > 1",
    "game(remove_edges(g, [e for e in edges(g) if v in e])) for v in vertices(g) if degree(g, v) > 1",
    "game(remove_edges(g, [e])) for e in edges(g) if not is_connected(remove_edges(g, [e]))",
    "game(induced(g, reachable(g, v))) for v in vertices(g) if reachable(g, v) != set(vertices(g))",
    "game(c) for c in components(g) if len(components(g)) > 1",
    "game(remove_vertices(g, vertices(c))) for c in components(g) if len(edges(c)) < 3",
    "game(remove_vertices(g, [v])) for v in 0..9 if v in g and v + 1 not in g",
    "game(remove_edges(g, [e])) for e in edges(g) if is_bipartite(remove_edges(g, [e]))",
    "game(remove_edges(g, [(u, v)])) for (u, v) in edges(g) if distance(remove_edges(g, [(u, v)]), u, v) not in [1, 2]",
    "game(remove_edges(g, [e])) for e in edge_names(g) if e[0] < e[1]",
    "game(remove_edges(g, edges(g)[..1])) if len(edges(g)) > 1",
    "game(remove_edges(g, [e])) for e in edges(g) if len(reachable(g, e[0], along: edges(g)[1..])) > 1",
];

fn random_rules(parameter: &str, moves: &[&str], rng: &mut Rng) -> String {
    let players: &[&str] = if rng.bool() { &["move", "move"] } else { &["left", "right", "move"] };
    let mut script = format!("ruleset game({parameter}) {{\n");
    for player in &players[..rng.usize(2..=players.len())] {
        script += &format!("  {player} {}\n", rng.choice(moves).unwrap());
    }
    script + "}"
}

fn random_graph(rng: &mut Rng) -> String {
    let (keyword, connector) = if rng.u8(..4) == 0 { ("digraph", "->") } else { ("graph", "--") };
    let mut pairs: Vec<(u8, u8)> = (0..6).flat_map(|u| (u..6).map(move |v| (u, v))).collect();
    rng.shuffle(&mut pairs);
    if rng.u8(..3) == 0 {
        // These become parallel edges.
        pairs[1] = pairs[0];
        pairs[4] = pairs[2];
    }
    let mut script = format!("{keyword} {{ 3[2]");
    for &(u, v) in &pairs[..rng.usize(3..8)] {
        let (tail, head) = if rng.bool() { (u, v) } else { (v, u) };
        script += &format!("; {tail} {connector} {head}");
    }
    script + " }"
}

fn compare_in_both_conventions(root: Position, script: &str, rng: &mut Rng) {
    let solver = compiling();
    compare_along_a_game(&solver, &root, script, rng);
    compare_along_a_game(&solver, &Misere::of(root), script, rng);
}

#[test]
fn strings() {
    forcing(&[("most_whole_strings", 1)], &["string taken apart"], || {
        let mut rng = Rng::with_seed(1);
        let mut session = Session::silent();
        for _ in 0..60 {
            let script = random_rules("s", STRING_MOVES, &mut rng);
            let row: String = (0..rng.usize(4..8))
                .map(|_| rng.choice(['x', 'x', 'o', 'o', 'é', '.']).unwrap())
                .collect();
            let root = position(&mut session, &script, &format!("game(\"{row}\")"));
            compare_in_both_conventions(root, &script, &mut rng);
        }
    });
}

fn compare_random_graph_games(solver: impl Fn() -> Solver) {
    let seeds = seed_count(80);
    let mut session = Session::silent();
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let script = random_rules("g", GRAPH_MOVES, rng);
        let root = position(&mut session, &script, &format!("game({})", random_graph(rng)));
        let solver = solver();
        compare_along_a_game(&solver, &root, &script, rng);
        compare_along_a_game(&solver, &Misere::of(root), &script, rng);
    }
}

#[test]
fn changing_graphs() {
    forcing(&[], &["changing graph"], || compare_random_graph_games(compiling));
}

#[test]
fn changing_graphs_in_typed_code() {
    forcing(TYPED, &["compiled the rules"], || compare_random_graph_games(Solver::default));
}

#[test]
fn subgraphs_of_a_board_that_stays() {
    let mut rng = Rng::with_seed(3);
    let mut session = Session::silent();
    for condition in [
        "is_connected(induced(g, s - {v}))",
        "max([0] + [len(vertices(c)) for c in components(induced(g, s - {v}))]) % 2 == 0",
        "degree(induced(g, s), v) < 2",
        "len(edges(remove_vertices(g, s - {v}))) < 3",
    ] {
        let script =
            format!("ruleset game(g, s: set(vertices(g))) {{ move next(s: s - {{v}}) for v in s if {condition} }}");
        for board in ["grid(2, 4)", "random_graph(8, 1/3, seed: 1)"] {
            let root = position(&mut session, &script, &format!("game({board})"));
            compare_in_both_conventions(root, &script, &mut rng);
        }
    }
}

#[test]
fn a_changing_graph_is_analysed_as_sets_would_be() {
    let mut session = Session::silent();
    for (line, remark) in [(GRAPH_MOVES[0], "it is Node Kayles"), (GRAPH_MOVES[6], "16 symmetries")] {
        let root = position(&mut session, &format!("ruleset game(g) {{ move {line} }}"), "game(wheel(8))");
        let method = compiling().method(&root).unwrap().in_words();
        assert!(method.contains(remark), "{method}");
    }
}

#[test]
fn naming_what_has_gone_is_the_mistake_that_the_plain_reading_finds() {
    let mut session = Session::silent();
    for line in [
        "game(remove_vertices(g, [v])) for v in vertices(g) if degree(g, 0) >= 0",
        "game(remove_vertices(g, [v])) for v in vertices(g) if len(neighbors(g, {0})) >= 0",
        "game(remove_vertices(g, [v, 0])) for v in vertices(g)",
        "game(remove_edges(g, [e, (0, 1)])) for e in edges(g) if e != (0, 1)",
        "game(remove_edges(g, if len(edges(g)) < 4 then [e, e] else [e])) for e in edges(g)",
    ] {
        let root = position(&mut session, &format!("ruleset game(g) {{ move {line} }}"), "game(cycle(5))");
        let plain = Solver::default().using(Strategy::Naive).nimber(&root).unwrap_err();
        let compiled = compiling().nimber(&root).unwrap_err();
        assert_eq!(compiled.place().unwrap().text(), plain.place().unwrap().text(), "{line}: {compiled}");
    }
}

#[test]
fn slices_of_lists_and_optional_arguments() {
    let mut rng = Rng::with_seed(4);
    let mut session = Session::silent();
    for (script, root) in [
        (
            "ruleset game(xs) { move game(xs[..<i] + [xs[i] - 1] + xs[i + 1..]) for i in 0..<len(xs) if xs[i] > sum(xs[..<i]) % 2 }",
            "game([1, 2, 1, 1, 2])",
        ),
        (
            "ruleset game(s, held: none) {
               move next(held: v) for v in s if held == none
               move next(s: s - {held, held + k}, held: none) for k in 1..2 if held != none
             }",
            "game(set(1..6))",
        ),
    ] {
        compare_in_both_conventions(position(&mut session, script, root), script, &mut rng);
    }
}

#[test]
fn connectedness_favours_no_vertex() {
    let mut session = Session::silent();
    let script = "ruleset game(g) {
        move game(remove_vertices(g, [v])) for v in vertices(g) if is_connected(remove_vertices(g, [v]))
    }";
    let star = position(&mut session, script, "game(spider([2, 2, 2, 1]))");
    assert!(compiling().method(&star).unwrap().remarks.contains(&"6 symmetries".to_owned()));
    compare(&compiling(), &star, script);

    // What is left of a long path may lie in either word of a row, or in both.
    let script = "ruleset game(g, s) { move next(s: s - {v}) for v in s if is_connected(induced(g, s - {v})) }";
    for left in ["60..67", "64..69", "[2, 3, 65, 66]"] {
        let whole = position(&mut session, script, "game(path(70), set(0..69))");
        let solver = compiling();
        solver.method(&whole).unwrap();
        compare(&solver, &position(&mut session, "", &format!("game(path(70), set({left}))")), script);
    }
}

#[test]
fn a_sweep_of_growing_starts_goes_back_to_typed_code() {
    let script = "ruleset game(p) { move game((p[1], p[0] - k)) for k in 1..p[0] if k != 2 }";
    forcing(&[("positions_before_analysis", 0)], &["typed code gets another turn"], || {
        let mut session = Session::silent();
        session.last(script, "0");
        let solver = Solver::default();
        for size in [2, 5, 12, 30] {
            compare(&solver, &position(&mut session, "", &format!("game(({size}, 3))")), script);
        }
    });
}

#[test]
fn long_unrolled_rules_without_a_shortcut_give_way_to_typed_code() {
    let script = "ruleset game(rows) {
        fn bitten(i, j) = [if k < i then length else max(0, min(length - 1, j)) for (k, length) in enumerate(rows)]
        move game(bitten(i, j)) for i in 0..<len(rows), j in 0..<rows[i] if (i, j) != (0, 0)
    }";
    forcing(&[("most_terms_per_work", 0)], &["typed code is shorter"], || {
        compare(&compiling(), &position(&mut Session::silent(), script, "game([5, 5, 4])"), script);
    });
    forcing(&[("most_terms_per_work", 0), ("positions_before_analysis", 0)], &["put off an analysis"], || {
        compare(&Solver::default(), &position(&mut Session::silent(), script, "game([5, 5, 4])"), script);
    });
}
