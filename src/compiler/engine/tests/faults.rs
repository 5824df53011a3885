//! Mistakes in the rules, cycles, and rules that do not compile.

use super::{RulesMode, compare, compiling, position};
use crate::base::{Error, ErrorKind};
use crate::cgt::Player;
use crate::eval::Session;
use crate::solve::Solver;
use crate::solve::kernel::marks::forcing;

#[track_caller]
fn error_of(solver: &Solver, script: &str, expression: &str) -> Error {
    let mut session = Session::silent();
    solver.nimber(&position(&mut session, script, expression)).unwrap_err()
}

#[test]
fn a_mistake_is_reported_as_the_plain_reading_would() {
    for (line, place) in [
        ("move next(n: n - 1) for k in [1] if n > 0 and 6 // (n - 2) != 7", "6 // (n - 2)"),
        ("move next(n: n - 1) for k in [1] if n > 0 and [1, 1, 1][5 - n] == 1", "5 - n"),
        ("move next(n: n - 1) for k in [1] if n > 2 or n", "n"),
    ] {
        let script = format!("ruleset game(n) {{ {line} }}");
        for solver in [
            compiling(),
            Solver::default(),
            Solver::default().with_rules(RulesMode::Plain),
        ] {
            let error = error_of(&solver, &script, "game(5)");
            assert_eq!(
                (error.place().unwrap().text(), error.notes()),
                (place, &["in the position game(2)".to_owned()][..])
            );
        }
    }
}

#[test]
fn a_mistake_that_play_never_meets_is_none() {
    let script = "ruleset game(a, b) {
        move game(a - 1, b - 1) for k in [1] if a > 0 and 12 // (1 + a - b) == 12
        move game(a - 2, b - 2) for k in [1] if any(1 // (a - x) >= 0 for x in [-1, a]) and a > 1
      }";
    let mut session = Session::silent();
    compare(&compiling(), &position(&mut session, script, "game(9, 9)"), script);
}

#[test]
fn a_cycle_is_shown_with_true_positions_despite_symmetry() {
    let script = "ruleset game(g, at) { move next(at: v) for v in neighbors(g, at) }";
    forcing(&[], &["searched again for a true cycle"], || {
        let error = error_of(&compiling(), script, "game(digraph { 0 -> 1 -> 2 -> 0 }, 0)");
        assert!(error.message().contains("repeats a position"));
        let tokens: Vec<&str> = error.notes()[0].split("}, ").skip(1).map(|rest| &rest[..1]).collect();
        assert!(["0120", "1201", "2012"].contains(&tokens.concat().as_str()), "{:?}", error.notes());
    });
}

#[test]
fn what_does_not_compile_is_pointed_at_and_still_runs() {
    for (script, expression, place) in [
        ("ruleset game(n, xs: []) { move -game(n - 1) if n > 0 }", "game(3)", "-game(n - 1)"),
        (
            "ruleset game(n, xs: []) { move game(k) for k in 0..<n if nimber(game(k)) < 2 }",
            "game(4)",
            "nimber(game(k))",
        ),
    ] {
        let error = error_of(&compiling(), script, expression);
        assert!(error.message().starts_with("`game` cannot be compiled"), "{error}");
        assert_eq!(error.place().unwrap().text(), place);
        let mut session = Session::silent();
        compare(&Solver::default(), &position(&mut session, script, expression), script);
    }
}

#[test]
fn rules_may_ask_the_solver_about_their_own_positions() {
    let script = "ruleset game(xs) { move game([xs[0] - k]) for k in 1..min(2, xs[0]) if outcome(game([xs[0] - k])) == P or k == 1 }";
    let mut session = Session::silent();
    compare(&Solver::default(), &position(&mut session, script, "game([7])"), script);
}

#[test]
fn large_integers_are_counters() {
    let script = "ruleset game(a, b) {
        move game(a - k, b) for k in [97, 290] if k <= a
        move game(a, b // 3) for k in [1] if b > 0 and a % 2 == 0
      }";
    let mut session = Session::silent();
    compare(&compiling(), &position(&mut session, script, "game(2000, 100000)"), script);
}

#[test]
fn operations_mean_what_they_do_in_the_plain_reading() {
    for line in [
        "move next(free: free - e) for e in subsets(free, 2) if e in [{0, 1}, {1, 2}, {2, 3}, {3, 6}]",
        "move next(free: free - max(s for s in [{1, 2}, {2}] if s <= free)) for k in [1] if 2 in free; move next(free: free - {1}) for k in free & {1}",
        "move next(free: free - {max(free, by: v => v % 3), v}) for v in free",
        "move next(free: free - {min(free, by: v => len(free & {v - 1, v + 1}))}, n: k) for k in 0..1 if len(free) > n",
        "let near = {(v): len(free & {v - 1, v + 1}) for v in free}; move next(free: free - {v}) for v in near if near[v] == max(values(near))",
        "move next(free: free - {v}, n: v) for v in free if sum([3, 1, 4, 1, 5, 9, 2, 6][n..v]) % 3 != 1",
        "move next(free: free - {v}, n: v % 3) for v in free if [n, len(free)] >= [v % 2, 4]",
        "move next(free: fold(free, set(), (kept, u) => if u < v or u - 1 in kept then kept + {u} else kept) - {v}) for v in free",
        "move next(free: free - {v} + {v + 1}) for v in free if v + 1 not in free and v > 4; ends if 11 in free",
        "move next(n: n + k) for k in 1..2 if len(graphs(n)) > 0; ends if n >= 5",
    ] {
        let script = format!("ruleset game(free, n) {{ {line} }}");
        compare(&compiling(), &position(&mut Session::silent(), &script, "game(set(0..7), 1)"), &script);
    }
}

#[test]
fn the_order_of_keys_counts_where_the_rules_look_at_it() {
    let script =
        "ruleset game(m) { move game({(k): m[k] - 1 for k in reverse(keys(m))}) for k in [1] if m[keys(m)[0]] > 0 }";
    compare(&compiling(), &position(&mut Session::silent(), script, "game({a: 2, b: 5})"), script);
}

#[test]
fn a_pursuit_that_cannot_fit_is_refused_before_it_is_searched() {
    let script = "ruleset game(g, cops, robber, turn: 0) {
        let steps = [replace(cops, turn, v) for v in closed_neighbors(g, cops[turn])]
        left next(cops: moved, turn: turn + 1) again for moved in steps if turn + 1 < len(cops)
        left next(cops: moved, turn: 0) for moved in steps if turn + 1 == len(cops)
        right next(robber: v) for v in closed_neighbors(g, robber)
        ends L if robber in cops
        endless R
      }";
    let mut session = Session::silent();
    let solver = compiling();
    let error = solver
        .winner(&position(&mut session, script, "game(cycle(40), [0] * 6, 20)"), Player::Left)
        .unwrap_err();
    assert_eq!((error.kind(), solver.budget().positions()), (ErrorKind::Limit, 0));
}

#[test]
fn a_mistake_in_a_line_that_gives_no_move_still_counts_against_its_player() {
    let script = r#"ruleset game(s) { right game(s) for i in 0..<len(s) if s[i] == "x" and s[i + 1] == "o" }"#;
    let mut session = Session::silent();
    let root = position(&mut session, script, r#"game("x.x")"#);
    for solver in [compiling(), Solver::default()] {
        assert_eq!(solver.value(&root).unwrap_err().message(), "index 3 is out of range");
        assert!(solver.winner(&root, Player::Right).is_err());
    }
}
