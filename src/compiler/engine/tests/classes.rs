//! Games that are built-in ones in disguise, and games that only look as if they were.

use super::{compare_along_a_game, compiling, position};
use crate::eval::Session;
use crate::games::{Convention, Misere};
use crate::solve::kernel::marks::forcing;
use fastrand::Rng;

/// Checks a ruleset `game` on some boards, and that `solve` says `remark` of the first, or does not name a class.
#[track_caller]
fn check(rules: &str, boards: &[&str], remark: Option<&str>) {
    let mut session = Session::silent();
    let solver = compiling();
    let mut rng = Rng::with_seed(1);
    for (index, board) in boards.iter().enumerate() {
        let root = position(&mut session, rules, &format!("game({board})"));
        let method = solver.method(&root).unwrap().in_words();
        assert!(
            index > 0 || remark.map_or(!method.contains("it is"), |remark| method.contains(remark)),
            "{method}: {rules}"
        );
        compare_along_a_game(&solver, &root, rules, &mut rng);
        if root.convention() == Convention::Normal {
            compare_along_a_game(&solver, &Misere::of(root), rules, &mut rng);
        }
    }
}

const GRAPHS: &[&str] = &[
    "graph { a -- b -- c -- d -- b; d -- e -- f -- c }",
    "cycle(5)",
    "graph { 0 -- 1 -- 1 -- 2; 3 }",
];
const DIGRAPH: &[&str] = &["digraph { 0 -> 1 -> 2 -> 0; 2 -> 3 -> 4 -> 1; 0 -> 4 }"];

#[test]
fn node_kayles_in_any_phrasing() {
    for rules in [
        "ruleset game(g, free: set(vertices(g))) { move next(free: free - closed_neighbors(g, v)) for v in free }",
        "ruleset game(g, chosen: set()) { move game(g, chosen + {v}) for v in vertices(g) if v not in closed_neighbors(g, chosen) }",
        "ruleset game(g, mark: {(v): 0 for v in vertices(g)}) {
           move next(mark: replace(mark, v, 1)) for v in mark if sum(mark[u] for u in closed_neighbors(g, v)) == 0
         }",
    ] {
        check(rules, GRAPHS, Some("Node Kayles"));
        check(rules, DIGRAPH, None);
    }
}

#[test]
fn arc_kayles() {
    let rules =
        "ruleset game(g, gone: set()) { move next(gone: gone + set(e)) for e in edges(g) if set(e) & gone == set() }";
    check(rules, GRAPHS, Some("Arc Kayles"));
}

#[test]
fn a_move_that_another_brings_back_is_no_placement() {
    let rules = "ruleset game(g, free: {0, 1, 2}) { move next(free: free - {v} + {u for u in neighbors(g, v) if u > v}) for v in free }";
    check(rules, &["path(5)"], None);
}

#[test]
fn token_games() {
    let heaps = "ruleset game(g, sticks: {(v): 1 + degree(g, v) % 2 for v in vertices(g)}, at: vertices(g)[0])";
    for (line, remark) in [
        (
            "move next(sticks: replace(sticks, v, k), at: v) for v in closed_neighbors(g, at), k in 0..<sticks[v]",
            Some("Neighboring Nim"),
        ),
        (
            "move next(sticks: replace(sticks, v, sticks[v] - k), at: v) for v in neighbors(g, at), k in 1..sticks[v]",
            Some("move first"),
        ),
        (
            "move next(sticks: replace(sticks, at, k), at: v) for v in neighbors(g, at), k in 0..<sticks[at]",
            Some("remove first"),
        ),
        // Only one stick at a time.
        (
            "move next(sticks: replace(sticks, v, sticks[v] - 1), at: v) for v in neighbors(g, at) if sticks[v] > 0",
            None,
        ),
    ] {
        check(&format!("{heaps} {{ {line} }}"), &[GRAPHS, DIGRAPH].concat(), remark);
    }
    let geography = "ruleset game(g, at: vertices(g)[0], seen: {at}) { move game(g, v, seen + {v}) for v in neighbors(g, at) if v not in seen }";
    check(geography, &[GRAPHS, DIGRAPH].concat(), Some("move first"));
    let trails = "ruleset game(g, at: vertices(g)[0], rest: set(edges(g))) {
        move next(at: if e[0] == at then e[1] else e[0], rest: rest - {e}) for e in rest if at in e
      }";
    check(trails, GRAPHS, Some("Edge NimG"));
    let tours = "ruleset game(g, at: 0, rest: set(edges(g))) { move game(g, v, rest - {(u, v)}) for (u, v) in rest if u == at }";
    check(tours, DIGRAPH, Some("Edge NimG"));
}

#[test]
fn pursuits_take_all_the_places_of_a_piece_at_once() {
    let boards = [
        "cycle(5)",
        "digraph { 0 -> 1 -> 2 -> 3 -> 0; 1 -> 4 -> 3 }",
        "graph { 0 -- 1 -- 2 -- 3 -- 4 -- 2 }",
    ];
    for (more, endless) in [
        ("right next(robber: v) for v in closed_neighbors(g, robber)", "R"),
        (
            "right next(robber: v) for v in neighbors(g, robber) if v not in cops; ends D if robber == 2 and cops[0] == 0",
            "R",
        ),
        ("right next(robber: v) for v in neighbors(g, robber); ends N if robber == cops[1] + 3", "D"),
        ("move next(robber: v) again for v in neighbors(g, robber) if v > robber; ends D if robber == 4", "L"),
    ] {
        let rules = format!(
            "ruleset game(g, cops: [0, 1], robber: 3, turn: 0) {{
               let steps = [replace(cops, turn, v) for v in neighbors(g, cops[turn])]
               left next(cops: moved, turn: 1) again for moved in steps if turn == 0
               left next(cops: moved, turn: 0) for moved in steps if turn == 1
               ends L if robber in cops
               {more}
               endless {endless}
             }}"
        );
        forcing(&[], &["pursuit"], || check(&rules, &boards, None));
    }
    let wide = "ruleset game(g, cop: 0, robber: 3) {
        left next(cop: (cop + 1) % 3); right next(robber: v) for v in neighbors(g, robber)
        ends L if robber == 30 + cop; ends R if robber == 69; endless D
      }";
    forcing(&[], &["pursuit"], || check(wide, &["path(70)"], None));
}

#[test]
fn claiming_games() {
    let claims = "ruleset game(g, blue: set(), red: set()) {
        let all = set(vertices(g)); let free = all - blue - red; let (s, t) = (vertices(g)[0], vertices(g)[-1])
        left next(blue: blue + {v}) for v in free; right next(red: red + {v}) for v in free
        fn joins(cells) = t in reachable(g, s, within: cells + {t})";
    for (endings, remark) in [
        (
            "ends L if closed_neighbors(g, blue) == all; ends R if closed_neighbors(g, all - red) != all",
            Some("Maker"),
        ),
        ("ends L if closed_neighbors(g, blue) == all; ends R if free == set()", Some("Maker")),
        ("ends R if not joins(blue + free); ends L if joins(blue)", Some("Left as Maker")),
        ("ends R if joins(red); ends L if free == set()", Some("Right as Maker")),
        ("ends L if joins(blue); ends R if joins(red); ends D if free == set()", Some("Maker-Maker")),
        // The sets differ; a draw comes first or too soon; and a free element counts.
        ("ends L if joins(blue); ends R if joins(red) or t in red; ends D if free == set()", None),
        ("ends D if free == set(); ends L if joins(blue); ends R if joins(red)", None),
        ("ends L if joins(blue); ends R if joins(red); ends D if len(free) < 2", None),
        (
            "ends L if joins(blue) and t not in red; ends R if joins(red) and t not in blue; ends D if free == set()",
            None,
        ),
        // The game stops too soon; a full board has no winner; and more elements can hurt.
        ("ends L if joins(blue); ends R if len(free) < 3", None),
        ("ends L if joins(blue)", None),
        ("ends L if joins(blue) and s not in blue; ends R if free == set()", None),
    ] {
        check(&format!("{claims}\n{endings}\n}}"), &["grid(2, 3)", "cycle(6)", DIGRAPH[0]], remark);
    }
    let switching = "ruleset game(g, owner: {(e): 0 for e in edges(g)}) {
        left next(owner: replace(owner, e, 1)) for e in owner if owner[e] == 0
        right next(owner: replace(owner, e, -1)) for e in owner if owner[e] == 0
        ends L if reachable(g, 0, along: [e for e in owner if owner[e] == 1]) == set(vertices(g))
        ends R if all(owner[e] != 0 for e in owner)
      }";
    check(switching, &["complete(4)", "cycle(4)"], Some("Maker"));
}

#[test]
fn partisan_placement_games() {
    let rules = "ruleset game(g, blue: set(), red: set()) {
        left next(blue: blue + {v}) for v in vertices(g) if v not in red + closed_neighbors(g, blue)
        right next(red: red + {v}) for v in vertices(g) if v not in red + closed_neighbors(g, blue)
      }";
    check(rules, &[GRAPHS, DIGRAPH].concat(), Some("placement"));
}

#[test]
fn a_token_may_step_by_coordinates() {
    let rules = "ruleset game(rows, at: (0, 0), free: {(r, c) for r in 0..<rows, c in 0..<3} - {at}) {
        let (r, c) = at
        move next(at: to, free: free - {to}) for to in [(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1), (r + 1, c + 1)] if to in free
      }";
    check(rules, &["3", "2"], Some("move first"));
    let heaps = "ruleset game(pair) {
        let (a, b) = pair
        move game((a - k, b + k % 2)) for k in 1..3 if k <= a
      }";
    check(heaps, &["(60, 0)", "(5, 2)"], None);
}

#[test]
fn what_no_token_can_reach_is_forgotten() {
    let tron = "ruleset game(g, a: vertices(g)[0], b: vertices(g)[-1], free: set(vertices(g)) - {a, b}) {
        left next(a: v, free: free - {v}) for v in neighbors(g, a) if v in free
        right next(b: v, free: free - {v}) for v in neighbors(g, b) if v in free
      }";
    check(tron, &["grid(3, 4)", "wheel(5)", "cycle(7)", DIGRAPH[0]], Some("forgets"));
    let steps = "ruleset game(g, at: 0, uses: {(e): 2 for e in edges(g)}) {
        move next(at: sum(e) - at, uses: replace(uses, e, uses[e] - 1)) for e in uses if at in e and uses[e] > 0
      }";
    check(steps, &["graph { 0 -- 1 -- 2 -- 3 -- 4 -- 1; 3 -- 5 }", "cycle(5)"], Some("forgets"));
}
