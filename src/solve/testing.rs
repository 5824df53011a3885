//! What the differential tests share.

use super::{Solver, Strategy};
use crate::cgt::Player;
use crate::games::{Move, Position};
use proptest::test_runner::{Config, RngSeed};

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2718), failure_persistence: None, ..Config::default() }
}

/// Holds every answer of `solver` about `position` against the naive solver.
pub fn agrees_with_naive(solver: &Solver, position: &Position) {
    let naive = Solver::default().using(Strategy::Naive);
    let script = position.script(naive.budget()).unwrap();
    let outcome = naive.outcome(position).unwrap();
    assert_eq!(solver.outcome(position).unwrap(), outcome, "outcome of {script}");
    let solution = solver.solve(position).unwrap();
    assert_eq!(solution.outcome, outcome, "solution of {script}");
    for &player in &Player::BOTH[..if position.is_impartial() { 1 } else { 2 }] {
        let winning = naive.winning_moves(position, player).unwrap();
        assert_eq!(solver.winning_moves(position, player).unwrap(), winning, "winning moves of {script}");
        let is_right = |found: Option<&Move>| found.map_or(winning.is_empty(), |found| winning.contains(found));
        assert!(is_right(solver.winning_move(position, player).unwrap().as_ref()), "winning move of {script}");
        let shown = solution.winning.iter().find(|(mover, _)| *mover == player);
        assert!(is_right(shown.map(|(_, found)| found)), "move in the solution of {script}");
    }
    if position.is_impartial() {
        let nimber = naive.nimber(position).unwrap();
        for guess in (0..4u8).map(Into::into) {
            assert_eq!(solver.has_nimber(position, &guess).unwrap(), guess == nimber, "is {script} *{guess}?");
            let found = solver.move_to_nimber(position, &guess).unwrap();
            let option = found.map(|found| position.after(Player::Left, &found, naive.budget()).unwrap());
            let exists = naive.move_to_nimber(position, &guess).unwrap().is_some();
            let reached = option.map(|option| naive.nimber(&option).unwrap());
            assert_eq!(reached, exists.then(|| guess.clone()), "move to *{guess} from {script}");
        }
        assert_eq!(solver.nimber(position).unwrap(), nimber, "nimber of {script}");
        assert!(solution.nimber.is_none_or(|free| free == nimber), "free nimber of {script}");
    }
}
