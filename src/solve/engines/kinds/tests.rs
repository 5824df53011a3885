use crate::cgt::Player;
use crate::eval::Session;
use crate::games::{Convention, Position};
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::seed_count;
use crate::solve::{Pace, Solver, Strategy};
use fastrand::Rng;
use itertools::Itertools;

const OPTIONS: &[&str] = &[
    "row(xs[..<i]) + row(xs[i + 1..]) POINTS for i in 0..<len(xs) if xs[i] != 2",
    "row(xs[..<i]) + row(xs[i + 2..]) POINTS for i in 0..<len(xs) - 1 if xs[i] <= xs[i + 1]",
    "row(xs[..<i]) + row(reverse(xs[i..])) POINTS for i in 1..<len(xs) if xs[i] == 1",
    "row(xs[1..]) POINTS for i in [0] if len(xs) > 1",
    "row(xs[..<i]) + -row(xs[i + 1..]) POINTS for i in 0..<len(xs) if xs[i] == 3",
];

fn random_rules(has_points: bool, rng: &mut Rng) -> String {
    let is_impartial = rng.bool();
    let players = if is_impartial { ["move", "move"] } else { ["left", "right"] };
    let mut lines = Vec::new();
    for player in players {
        let points = if has_points {
            rng.choice(["scoring xs[i]", "scoring 1 again", "scoring -1"]).unwrap()
        } else {
            ""
        };
        let option = rng.choice(&OPTIONS[..OPTIONS.len() - usize::from(is_impartial)]).unwrap();
        lines.push(format!("{player} {}", option.replace("POINTS", points)));
    }
    if has_points && rng.bool() {
        lines.push("score sum(xs) % 3 - len(xs)".to_owned());
    }
    if has_points && rng.u8(..4) == 0 {
        lines.push("ends if sum(xs) == 4".to_owned());
    }
    format!("ruleset row(xs) {{\n{}\n}}", lines.join("\n"))
}

fn compare(solver: &Solver, position: &Position, context: &str) {
    let naive = Solver::default().using(Strategy::Naive);
    for first in Player::BOTH {
        assert_eq!(solver.winner(position, first).unwrap(), naive.winner(position, first).unwrap(), "{context}");
        let moves = |solver: &Solver| solver.winning_moves(position, first).unwrap();
        assert_eq!(moves(solver), moves(&naive), "{context}");
        if position.convention() == Convention::Points {
            assert_eq!(solver.score(position, first).unwrap(), naive.score(position, first).unwrap(), "{context}");
        } else {
            let remoteness = |solver: &Solver| solver.remoteness(position, first).unwrap();
            assert_eq!(remoteness(solver), remoteness(&naive), "{context}");
        }
    }
    if position.convention() == Convention::Normal && position.is_impartial() {
        for pace in [Pace::Short, Pace::Long] {
            let length = |solver: &Solver| solver.game_length(position, pace).unwrap();
            assert_eq!(length(solver), length(&naive), "{context}");
        }
    }
}

fn compare_random_sums(first_seed: u64) {
    let seeds = seed_count(90);
    let mut session = Session::silent();
    for seed in first_seed..first_seed + seeds {
        let rng = &mut Rng::with_seed(seed);
        let script = random_rules(seed % 3 == 0, rng);
        session.last(&script, "0");
        let solver = Solver::default();
        for lengths in [&[6][..], &[3, 3], &[4]] {
            let mut row = |length: &usize| format!("row({:?})", (0..*length).map(|_| rng.u8(1..4)).collect_vec());
            let sum = lengths.iter().map(&mut row).join(" + ");
            let expression = if seed % 3 == 1 { format!("misere({sum})") } else { sum };
            let position = session.last("", &expression).to().unwrap();
            compare(&solver, &position, &format!("{expression} in\n{script}"));
        }
    }
}

#[test]
fn sums_of_rulesets_agree_with_naive() {
    forcing(&[], &["a sum of kinds"], || compare_random_sums(0));
}

#[test]
fn a_game_with_too_many_parts_is_left_to_the_plain_search() {
    forcing(&[("most_parts_sorted", 8)], &["a sum of kinds", "too many kinds"], || {
        compare_random_sums(1_000_000)
    });
}

#[test]
fn each_heap_is_a_part() {
    let mut session = Session::silent();
    for expression in [
        "nim(3, 4, 2)",
        "misere(nim(1, 4, 2))",
        "octal(\"0.137\", 13)",
        "subtraction([2, 3], 7, 9) + {1 | *}",
    ] {
        let position = session.last("", expression).to().unwrap();
        forcing(&[], &["a sum of kinds"], || compare(&Solver::default(), &position, expression));
    }
}

/// Play could make 2^70 parts, but the first player wins at once.
#[test]
fn a_game_whose_parts_multiply_is_left_to_the_plain_search() {
    let script = "ruleset row(n) { move row(0) if n > 0; move row(n - 1) + row(n - 1) if n > 0 }";
    let mut session = Session::silent();
    let position: Position = session.last(script, "row(70)").to().unwrap();
    forcing(&[], &["too many kinds"], || {
        assert_eq!(Solver::default().remoteness(&position, Player::Left).unwrap(), Some(1));
    });
}

#[test]
fn the_method_is_named() {
    let script = "ruleset row(n) { move row(a) + row(n - 2 - a) scoring a for a in 0..n - 2 }";
    let mut session = Session::silent();
    let position: Position = session.last(script, "row(12)").to().unwrap();
    let method = Solver::default().method(&position).unwrap().in_words();
    assert!(method.contains("by the kinds of their parts"), "{method}");
}
