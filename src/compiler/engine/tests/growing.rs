//! Graphs that gain edges, whose order the compiler forgets unless the rules look at it.

use super::{TYPED, compare, compare_along_a_game, compiling, position};
use crate::eval::Session;
use crate::games::Misere;
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::seed_count;
use crate::solve::{Solver, Strategy};
use fastrand::Rng;

/// Each binds `u` and `v` to the ends of a new edge. The fourth may give a parallel one.
const PAIRS: &[&str] = &[
    "u in vertices(g), v in vertices(g) if u < v and v not in neighbors(g, u)",
    "u in vertices(g), v in vertices(g) if u != v and v not in neighbors(g, u)",
    "(u, v) in edges(complement(g)) if true",
    "u in vertices(g), v in vertices(g) if u < v and (u, v) not in edges(g)",
    "u in vertices(g), v in vertices(g) if distance(g, u, v) not in [0, 1]",
];

/// The later ones look at the ends of the edges, or at their order.
const CONDITIONS: &[&str] = &[
    "degree(g, u) < 2",
    "set(neighbors(g, u)) & set(neighbors(g, v)) == set()",
    "not is_connected(add_edges(g, [(u, v)]))",
    "distance(g, u, v) in [none, 3]",
    "is_bipartite(add_edges(g, [(u, v)]))",
    "len(components(g)) % 2 == u % 2",
    "all(a != v for (a, b) in edges(g))",
    "len([b for (a, b) in edges(g) if b == u]) == 0",
    "u not in {b for (a, b) in edges(g)}",
    "(edges(g) == [] or u in edges(g)[-1])",
    "(v, u) not in es and len(es) != u",
    "all(a != u for (a, b) in es)",
    "(es == [] or v in es[0])",
    "ends_at(v) % 2 == 0",
    "last_end() != u",
    "sum(1 for (a, b) in edges(g) if b == v) < 1",
    "max([0] + [b for (a, b) in es]) <= v",
    "(es != [] or u == 0)",
    "v not in reachable(g, u)",
    "len(reachable(g, v)) != 2",
    "first([b for (a, b) in edges(g)] + [0]) != v",
    "len(str(g)) % 3 != u",
];

const STARTS: &[&str] = &[
    "graph(vertices: 0..<4, edges: [])",
    "graph(vertices: 0..<5, edges: [(2, 3), (0, 4)])",
    "graph { 3[2] -- 1; 0; 2; start 0 }",
    "graph(vertices: 0..<4, edges: [(3, 0), (1, 2)])",
    "digraph { 0; 1; 2 -> 1 }",
    "graph { 0 -[2]- 1; 2; 3 }",
];

fn random_script(rng: &mut Rng) -> String {
    let players = if rng.bool() { ["move", "move"] } else { ["left", "right"] };
    let mut script = "ruleset game(g) {\n".to_owned();
    script += "  let es = edges(g)\n";
    script += "  fn ends_at(v) = len([a for (a, b) in es if b == v])\n";
    if rng.u8(..4) == 0 {
        script += "  fn last_end() = fold(es, 0, (last, e) => e[1])\n";
    } else {
        script += "  fn last_end() = 0\n";
    }
    for player in players {
        let pairs = rng.choice(PAIRS).unwrap();
        let condition = rng.choice(CONDITIONS).unwrap();
        script +=
            &format!("  {player} game(add_edges(g, [(u, v)])) for {pairs} and len(edges(g)) < 4 and {condition}\n");
    }
    if rng.u8(..4) == 0 {
        script += "  move game(remove_vertices(g, [v])) for v in vertices(g) if degree(g, v) == 2 and v == 2\n";
    }
    if rng.u8(..4) == 0 {
        let pair = rng.choice(["(v, 9)", "(9, v)", "(8, 9), (v, 8)"]).unwrap();
        script += &format!("  move game(add_edges(g, [{pair}])) for v in vertices(g) if 9 not in g and v < 2\n");
    }
    script + "}"
}

fn compare_random_games(solver: impl Fn() -> Solver, first_seed: u64) {
    let seeds = seed_count(60);
    let mut session = Session::silent();
    for seed in first_seed..first_seed + seeds {
        let rng = &mut Rng::with_seed(seed);
        let script = random_script(rng);
        let root = position(&mut session, &script, &format!("game({})", rng.choice(STARTS).unwrap()));
        let root = if rng.u8(..4) == 0 { Misere::of(root) } else { root };
        compare_along_a_game(&solver(), &root, &script, rng);
    }
}

#[test]
fn unrolled() {
    forcing(&[], &["growing graph"], || compare_random_games(compiling, 0));
}

#[test]
fn typed() {
    forcing(TYPED, &["completed a graph"], || compare_random_games(Solver::default, 1_000_000));
}

#[test]
fn the_order_is_ignored_only_where_nothing_looks_at_it() {
    let mut session = Session::silent();
    for (condition, is_ignored) in [(CONDITIONS[1], true), (CONDITIONS[6], true), (CONDITIONS[9], false)] {
        let script =
            format!("ruleset game(g) {{ move game(add_edges(g, [(u, v)])) for {} and {condition} }}", PAIRS[0]);
        let root = position(&mut session, &script, &format!("game({})", STARTS[0]));
        let method = compiling().using(Strategy::Search).method(&root).unwrap().in_words();
        assert_eq!(method.contains("ignores the order of edges"), is_ignored, "{method}");
        compare(&compiling(), &root, &script);
    }
}

#[test]
fn a_test_of_two_ends_keeps_the_symmetries() {
    let mut session = Session::silent();
    for condition in [
        "v not in reachable(g, u)",
        "distance(g, u, v) != 2",
        "is_bipartite(add_edges(g, [(u, v)]))",
    ] {
        let script =
            format!("ruleset game(g) {{ move game(add_edges(g, [(u, v)])) for {} and {condition} }}", PAIRS[0]);
        let root = position(&mut session, &script, "game(graph(vertices: 0..<5, edges: []))");
        let method = compiling().using(Strategy::Search).method(&root).unwrap().in_words();
        assert!(method.contains("120 symmetries"), "{condition}: {method}");
    }
}

#[test]
fn loops_and_parallel_edges_are_left_to_the_interpreter() {
    let mut session = Session::silent();
    for ends in ["0..1", "[0, 2, 7]"] {
        let script = format!(
            "ruleset game(g) {{
                move game(add_edges(g, [(u, v)])) for u in vertices(g), v in {ends} if degree(g, u) < 2 and u < 4
            }}"
        );
        let root = position(&mut session, &script, "game(graph { 0; 1; 2 })");
        compare(&compiling(), &root, &script);
        forcing(TYPED, &["typed code failed"], || compare(&Solver::default(), &root, &script));
    }
}

/// In Hajnal's game the players add edges, and may not close a triangle. From 3 to 9 vertices, the first player wins only
/// on 6 (Seress, as reported by Gordinowicz and Prałat).
#[test]
fn the_triangle_game_has_all_the_symmetries_of_its_vertices() {
    let script =
        format!("ruleset game(g) {{ move game(add_edges(g, [(u, v)])) for {} and {} }}", PAIRS[0], CONDITIONS[1]);
    let mut session = Session::silent();
    let solver = compiling();
    for order in 3..=9 {
        let root = position(&mut session, &script, &format!("game(graph(vertices: 0..<{order}, edges: []))"));
        assert_eq!(solver.has_nimber(&root, &0u8.into()).unwrap(), order != 6, "on {order} vertices");
        let method = solver.method(&root).unwrap().in_words();
        assert!(order < 7 || method.contains("canonical labelling"), "{method}");
    }
}
