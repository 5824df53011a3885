use crate::base::{Result, Source};
use crate::eval::{Event, Host, Session};
use crate::games::Position;
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

struct Silent;

impl Host for Silent {
    fn report(&self, _: Event) -> Result<()> {
        Ok(())
    }
}

fn run(script: &str) -> Result<Session> {
    let mut session = crate::builtins::session(Solver::default(), Arc::new(Silent));
    session.run(&Source::new("test", script))?;
    Ok(session)
}

fn check(script: &str) -> Session {
    run(script).unwrap_or_else(|error| panic!("{}: {:?}\n{script}", error.message(), error.notes()))
}

/// The script of `p`, once it is seen to rebuild an identical position.
fn reprinted(definitions: &str) -> String {
    let session = check(definitions);
    let script = session
        .lookup("p")
        .unwrap()
        .to::<Position>()
        .unwrap()
        .script(session.budget())
        .unwrap();
    check(&format!("{definitions}\nassert identical(p, {script})"));
    script
}

/// Checks a condition on every set against the evaluator, and says whether it became a formula.
fn becomes_a_formula(condition: &str) -> bool {
    let definitions = format!(
        "let limits = {{low: 1}}
        fn gap(x, y) {{ let d = x - y; if d < 0 then -d else d }}
        fn total(xs) = if len(xs) == 0 then 0 else xs[0] + total(xs[1..<len(xs)])
        fn halvings(n) = if n == 0 then 0 else 1 + halvings(n // 2)
        fn holds(A, B, Y) = {condition}
        let p = occupation {{
          elements first; block A = 3; block B = 2; block Y[i] = 2 for i in 0..1
          states where first == 1 or ({condition})
          move first, 0..3 of A, 0..2 of B, 0..2 of Y[0], 0..2 of Y[1]
        }}
        let sets = [(a, b, [y, z]) for a in 0..3, b in 0..2, y in 0..2, z in 0..2]
        let left = [(count(q, \"A\"), count(q, \"B\"), [count(q, \"Y\", 0), count(q, \"Y[1]\")]) for q in options(p)]
        assert sort(left) == [(a, b, y) for (a, b, y) in sets if holds(a, b, y)]
        assert len(winning_moves(p)) == len(left) and 0 < len(left) < len(sets)"
    );
    let script = reprinted(&definitions);
    check(&format!("{definitions}\nassert moves(p) == moves({script})"));
    script.contains("states where")
}

#[test]
fn common_conditions_become_formulas() {
    for condition in [
        "0 <= A - B <= limits[\"low\"]",
        "(A - 2) // -2 * (B - 1)^2 > -A % 3 - (B - Y[-1])",
        "not (A in [1, 3] or B not in 1..Y[0]) and (A > B) != (Y[0] > 0)",
        "sum(Y) + min(Y) == max(A, B) + xor(Y) * abs(-B)",
        "all(y <= A for y in Y if y != 1) and any([Y[i] == B for i in 0..<len(Y)])",
        "len([y for y in Y if y > 0]) == gap(y: A, x: B)",
        "total(Y) == (x => x + B)(A)",
        "(A, B) in [(1, 2), (0, 0)] or Y == [A, 1]",
        "if B == 0 then A > 1 else A % B == 0",
        "A * 10^18 * 5 > B * 10^19",
    ] {
        assert!(becomes_a_formula(condition), "{condition}");
    }
}

#[test]
fn other_conditions_are_run_and_print_as_a_list_of_states() {
    for condition in [
        "A / 2 > B",
        "halvings(A) == B",
        "Y[B % 2] == 1",
        "sort(Y) == Y",
        "outcome(nim(A, B)) == P",
    ] {
        assert!(!becomes_a_formula(condition), "{condition}");
    }
}

#[test]
fn a_family_is_indexed_by_its_names_and_summed_by_its_counts() {
    for divisor in ["// 1", "/ 1"] {
        check(&format!(
            "let p = occupation {{
              block G[r][c] = 1 for r in 1..2, c in [\"x\", \"y\"]
              states where sum(G[r]) {divisor} >= 1 for r in 1..2
              states where G[1][\"x\"] == 1 and all(G[0] >= 0 for G in G)
              move G[r][c] for r in 1..2, c in [\"x\", \"y\"]
            }}
            assert moves(after(p, \"take G[2][\\\"x\\\"]\")) == [\"take G[1][\\\"y\\\"]\"]"
        ));
    }
}

#[test]
fn any_label_reads_back() {
    let grammar = include_str!("../../../grammar/ngame.pest");
    let words = grammar
        .split('"')
        .filter(|word| crate::base::text::is_word(word))
        .unique()
        .map(|word| format!("{word:?}"));
    let labels = words
        .chain([r#"-1, 1/2, true, (1, "a, b"), [2], "1 of x", "Y[0]", "\")", 10^30"#.to_owned()])
        .join(", ");
    let definitions = format!("let p = occupation(moves: [[x] for x in [{labels}]])");
    let session = check(&format!(
        "{definitions}\nlet script = str(p)\nlet words = moves(p)\nassert after(p, m) in options(p) for m in words"
    ));
    let script: Arc<str> = session.lookup("script").unwrap().to().unwrap();
    check(&format!("{definitions}\nassert p in [{script}]"));
}

#[test]
fn positions_print_as_scripts() {
    assert_eq!(reprinted("let p = occupation {}"), "occupation {}");
    assert_eq!(
        reprinted(
            "let p = after(occupation { elements a; block B = 3; states {a, some of B}, {}; move a, 1..9 of B }, \"take 3 of B, a\")"
        ),
        "occupation { elements a; block B = 3; states {a, some of B}, {}; move a, 1..9 of B; start }"
    );
}

#[test]
fn an_illegal_move_says_why() {
    let game = "occupation { elements a; block B = 10^30; states where B != 7; move some of B; start 10^20 of B }";
    for (words, reason) in [
        ("take a", "nothing is left of a"),
        ("take B", "B has only 100000000000000000000 left"),
        ("take 0 of B", "that set is not one of the game's moves"),
        ("take 99999999999999999993 of B", "what it leaves is not a state"),
        ("take c", "there is no element or block `c`"),
        ("B", "that is not how a move of an occupation game reads"),
    ] {
        let error = run(&format!("after({game}, {words:?})")).err().unwrap();
        assert_eq!(error.message(), format!("cannot play {words:?}: {reason}"));
    }
}

#[test]
fn subset_sum_agrees_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(6);
    for round in 0..60 {
        let items = (0..rng.u8(1..6)).map(|_| rng.u64(..7)).collect_vec();
        let target = if round % 10 == 0 { 0 } else { rng.u64(..20) };
        let truth = u8::from(items.iter().powerset().any(|subset| subset.into_iter().sum::<u64>() == target));
        let scale = if round % 3 == 0 { "10^25" } else { "1" };
        check(&format!(
            "let ts = [t * {scale} for t in {items:?}]
            let target = {target} * {scale}
            let game = reduce subset_sum(ts, target) to occupation
            assert truth(origin(game)) == truth(game) == {truth}
            let found = certificate(game)
            fn is_solution(subset) = sum(subset) == target and all(n <= tally(ts)[t] for (t, n) in items(tally(subset)))
            assert if truth(game) == 1 then is_solution(found) else found == none"
        ));
    }
}

#[test]
fn heap_games_keep_their_trees() {
    check(
        "for p in [nim(), nim(0, 2, 3), subtraction([2, 3], 1, 6, 4), misere(nim(1, 2))] {
          assert identical(p, reduce p to occupation)
          verify reduce p to occupation
        }",
    );
}
