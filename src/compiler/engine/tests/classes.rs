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
        check(rules, DIGRAPH, Some("placement"));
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
fn pieces_that_move_together_are_listed_by_rank() {
    let boards = [
        "path(6)",
        "grid(2, 3)",
        "digraph { 0 -> 1 -> 2 -> 3 -> 0; 1 -> 4 -> 3; 2 -> 5 }",
        "cycle(19)",
    ];
    for (cops, step) in [("sort([a, b])", "closed_neighbors"), ("[b, a]", "neighbors")] {
        let rules = format!(
            "ruleset game(g, cops: [0, 1], robber: 3) {{
               left next(cops: {cops}) for a in {step}(g, cops[0]), b in closed_neighbors(g, cops[1])
               right next(robber: v) for v in {step}(g, robber) if v not in cops
               ends L if all(v in cops for v in neighbors(g, robber))
               endless R
             }}"
        );
        let marks = ["moves by rank", "a hindered piece", "pursuit"];
        forcing(&[("most_joint_moves", 0)], &marks, || check(&rules, &boards, None));
    }
}

#[test]
fn the_walks_of_all_guards_run_side_by_side() {
    let boards = [
        "grid(2, 3)",
        "graph { 0 -- 1 -- 2 -- 0; 2 -- 3 -- 4 -- 1; 4 -- 4 }",
        // On the first of these trees two sweeps are enough, and on the second they are not.
        "graph(vertices: 0..5, edges: [(0, 2), (1, 2), (2, 5), (3, 4), (4, 5)])",
        "graph(vertices: 0..5, edges: [(0, 4), (0, 5), (1, 3), (1, 5), (2, 3)])",
    ];
    for rules in [
        "ruleset game(g, blue: set(), red: set()) {
           let free = set(vertices(g)) - blue - red
           fn breathes(stones, v) = stones <= reachable(g, free - {v}, within: stones)
           left next(blue: blue + {v}) for v in free if breathes(blue + {v}, v) and breathes(red, v)
           right next(red: red + {v}) for v in free if breathes(red + {v}, v) and breathes(blue, v)
         }",
        "ruleset game(g) { move game(remove_edges(g, [e])) for e in edges(g) if is_connected(remove_edges(g, [e])) }",
        "ruleset game(g, up: set(edges(g))) {
           left next(up: up - {e}) for e in up if e[1] in reachable(g, e[0], along: up - {e})
           right next(up: up - {e}) for e in up if 4 not in reachable(g, 0, along: up - {e})
         }",
    ] {
        let thresholds = [("fewest_walks_batched", 0), ("least_work_for_counting", 0)];
        forcing(&thresholds, &["walks side by side"], || check(rules, &boards, Some("all moves at once")));
    }
}

#[test]
fn components_hide_no_symmetry_where_repeats_do_no_harm() {
    let sizes = "len(vertices(c)) for c in components(induced(g, s))";
    let rules = |measure: &str| {
        format!(
            "ruleset game(g, red: set(), blue: set()) {{
               let free = set(vertices(g)) - red - blue
               fn measure(s) = {measure}
               left next(red: red + {{v}}) for v in free; right next(blue: blue + {{v}}) for v in free
               ends if len(red + blue) == 4
               score measure(red) - measure(blue)
             }}"
        )
    };
    let boards = ["cycle(13)", "grid(2, 7)"];
    for measure in [
        format!("max([0] + [{sizes}])"),
        format!("min([{sizes}] + [9])"),
        format!("if any(2 == {sizes}) then 1 else 0"),
    ] {
        forcing(&[], &["a component for each vertex"], || check(&rules(&measure), &boards, Some("26 symmetries")));
    }
    for measure in [format!("sum([{sizes}])"), format!("max([0, len([{sizes}])])")] {
        check(&rules(&measure), &boards, None);
    }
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
        ("ends R if {s, t} <= red; ends L if free == set()", Some("Right as Maker")),
        ("ends R if not joins(blue + free); ends L if joins(blue)", Some("connection game")),
        ("ends R if joins(red); ends L if free == set()", Some("connection game")),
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
fn games_on_stacks() {
    let board = "let cells = {(c, r) for c in 0..<w, r in 0..<h}
        let steps = [(1, 0), (0, 1), (1, 1), (1, -1)]
        let lines = [{(c + i * x, r + i * y) for i in 0..2} for (c, r) in cells, (x, y) in steps if (c + 2 * x, r + 2 * y) in cells]
        let full = a + b
        let open = [(c, r) for (c, r) in cells - full if r == 0 or (c, r - 1) in full]
        let flat = cells - full
        let bricks = [(c, r) for (c, r) in flat if r == 0 or (0, r - 1) in full]
        fn has_line(own) = any(line <= own for line in lines)";
    let named = "ends L if has_line(a); ends R if has_line(b); ends D if full == cells";
    let by_turn = "ends P if has_line(b); ends D if full == cells";
    for (ends, moves, remark) in [
        (
            named,
            "left next(a: a + {e}) for e in open; right next(b: b + {e}) for e in open",
            Some("on stacks"),
        ),
        (by_turn, "move next(a: b, b: a + {e}) for e in open", Some("on stacks")),
        (by_turn, "move next(a: b, b: a + {e}) for e in flat", Some("Maker-Maker")),
        // Several cells rest on one; only Left must build upwards; the sides are not swapped; and a line loses.
        (by_turn, "move next(a: b, b: a + {e}) for e in bricks", None),
        (named, "left next(a: a + {e}) for e in open; right next(b: b + {e}) for e in flat", None),
        (by_turn, "move next(b: b + {e}) for e in open", None),
        ("ends N if has_line(b); ends D if full == cells", "move next(a: b, b: a + {e}) for e in open", None),
    ] {
        let rules = format!("ruleset game(w, h, a: set(), b: set()) {{\n{board}\n{ends}\n{moves}\n}}");
        check(
            &rules,
            &[
                "3, 2",
                "2, 3",
                "3, 3, {(0, 0), (1, 0), (2, 0)}, {(0, 1)}",
                "3, 2, {(1, 1)}",
            ],
            remark,
        );
    }
}

#[test]
fn a_path_for_each_player_is_a_connection_game_only_if_the_two_must_cross() {
    for (diagonals, remark) in [("[(r + 1, c - 1)]", Some("connection game")), ("[]", None)] {
        let rules = format!(
            "ruleset game(m, n, blue: set(), red: set()) {{
               let cells = {{(r, c) for r in 1..m, c in 1..n}}
               let g = graph(cells, [((r, c), to) for (r, c) in cells, to in [(r + 1, c), (r, c + 1)] + {diagonals} if to in cells])
               fn joins(own, axis, last) = any(v[axis] == last for v in reachable(g, {{v for v in own if v[axis] == 1}}, within: own))
               left next(blue: blue + {{v}}) for v in cells - blue - red
               right next(red: red + {{v}}) for v in cells - blue - red
               ends L if joins(blue, 0, m)
               ends R if joins(red, 1, n)
             }}"
        );
        check(&rules, &["2, 3", "3, 3, {(1, 1)}, {(2, 2)}"], remark);
    }
}

#[test]
fn poset_games() {
    let chomp = "ruleset game(rows) {
        move game([if i >= r then min(x, c) else x for (i, x) in enumerate(rows)]) for r in 0..<len(rows), c in 0..<rows[r] if r + c > 0
      }";
    forcing(&[("largest_valued_component", 2)], &["sieved a poset"], || {
        check(chomp, &["[4, 4, 3]", "[2, 4, 1]"], Some("poset game"));
        let divisors = "ruleset game(rest) { move game({m for m in rest if m % d != 0}) for d in rest }";
        check(divisors, &["{2, 3, 4, 6, 9, 12, 18, 36}", "set(2..10)"], Some("poset game"));
    });
}

#[test]
fn a_search_gets_a_turn_before_a_poset_is_sieved() {
    let divisors = "ruleset game(rest) { move game({m for m in rest if m % d != 0}) for d in rest }";
    let boards = ["{2, 3, 4, 6, 9, 12, 18, 36}", "{2, 3, 4, 6, 8, 12, 24}", "set(2..10)"];
    for entries in [1, 10] {
        let thresholds = [
            ("largest_valued_component", 2),
            ("table_entries_per_position", entries),
            ("positions_before_analysis", 0),
        ];
        forcing(&thresholds, &["searched before a table"], || check(divisors, &boards, Some("poset game")));
    }
}

#[test]
fn trees_are_ordinal_sums() {
    let hold = "fn held(links) = {e for e in links if e[0] in reachable(g, 0, along: links)}";
    for moves in [
        "move next(up: held(up - {e})) for e in up",
        "left next(up: held(up - {e})) for e in up if e[1] % 3 != 0; right next(up: held(up - {e})) for e in up if e[1] % 3 != 1",
    ] {
        let rules = format!("ruleset game(g, up: set(edges(g))) {{ {hold}; {moves} }}");
        let trees = [2, 3].map(|step| format!("graph(edges: [({step} * (v - 1) // 4, v) for v in 1..8])"));
        forcing(&[], &["an ordinal sum"], || {
            check(&rules, &[&trees[0], &trees[1], "cycle(4)"], Some("ordinal sums"))
        });
    }
}

#[test]
fn rows_are_searched_by_the_kinds_of_their_parts() {
    let clobber = "ruleset game(g, blue: {v for v in vertices(g) if v % 2 == 0}, red: set(vertices(g)) - blue) {
        left next(blue: blue - {u} + {v}, red: red - {v}) for u in blue, v in neighbors(g, u) if v in red
        right next(red: red - {u} + {v}, blue: blue - {v}) for u in red, v in neighbors(g, u) if v in blue
      }";
    forcing(&[], &["searched by kinds", "a part met its negative"], || {
        check(clobber, &["path(10)", "spider([2, 2, 3])", "path(9), {0, 1, 3, 6, 7}"], Some("kinds of part"));
    });
    forcing(&[("largest_valued_part", 3)], &["valued a small part"], || {
        check(clobber, &["grid(3, 3)", "grid(2, 5)"], Some("splits into parts"));
    });
    for bonus in ["scoring len(near(v)) - v % 2", "again", "scoring 2 again"] {
        let rules = format!(
            "ruleset game(g, rest: set(vertices(g))) {{
               fn near(v) = closed_neighbors(g, v) & rest
               left next(rest: rest - near(v)) {bonus} for v in rest if v % 3 == 0
               move next(rest: rest - {{v}}) for v in rest if v % 3 > 0 and neighbors(g, {{v}}) & rest != set()
             }}"
        );
        forcing(&[], &["searched by kinds"], || {
            check(&rules, &["path(9)", "spider([1, 2, 3])"], Some("kinds of part"))
        });
    }
}

#[test]
fn the_two_arcs_of_an_edge_are_one_place() {
    let rules = "ruleset game(g, arcs: set()) {
        fn is_sink(v, s) = all((u, v) in s for u in neighbors(g, v))
        move next(arcs: arcs + {(u, v)}) for u in vertices(g), v in neighbors(g, u) if (u, v) not in arcs and (v, u) not in arcs and not is_sink(v, arcs + {(u, v)})
      }";
    check(rules, &["spider([2, 2, 2])", "cycle(5)"], Some("splits into parts"));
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
