//! What the differential tests share.

mod rulesets;
mod states;

pub use rulesets::random_ruleset;
pub use states::{is_faultless, random_state_ruleset};

use super::{Solver, Strategy};
use crate::base::Budget;
use crate::cgt::{Canonical, Player};
use crate::games::{Convention, Literal, Move, Named, Position};
use dashu_ratio::RBig;
use proptest::prelude::{Strategy as Generator, prop, prop_oneof};
use proptest::test_runner::{Config, RngSeed};

impl Default for Solver {
    fn default() -> Self {
        solver_under(Budget::default())
    }
}

/// A solver such as a session has.
pub fn solver_under(budget: Budget) -> Solver {
    Solver::new(budget).with_compiler(crate::compiler::answer)
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2718),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Small numbers, nimbers and multiples of up, and forms up to `depth` deep made of them.
pub fn forms(depth: u32) -> impl Generator<Value = Position> + Clone {
    let named = prop_oneof![
        (-4..=4i8).prop_map(|halves| Canonical::number(&(RBig::from(halves) / RBig::from(2))).unwrap()),
        (0..3u8).prop_map(|star| Canonical::nimber(star.into())),
        (-1..=2i8).prop_map(|ups| Canonical::ups(ups.into())),
    ];
    named.prop_map(Named::of).prop_recursive(depth, 12, 3, |option| {
        let side = || prop::collection::vec(option.clone(), 0..3);
        (side(), side()).prop_map(|(left, right)| Literal::of(left, right).unwrap())
    })
}

/// Checks that each move reads back from its own words, and leads where the rules list it. A move that the rules list
/// twice reads back as the first.
pub fn moves_read_back(position: &Position) {
    let budget = Budget::default();
    for player in Player::BOTH {
        let mut firsts = std::collections::HashMap::new();
        for (listed, option) in position.options(player, &budget).unwrap() {
            let words = position.describe(player, &listed, &budget).unwrap();
            let first = firsts.entry((words.clone(), option.clone())).or_insert_with(|| listed.clone());
            assert_eq!(position.read_move(player, &words, &budget).unwrap(), *first, "{words}");
            assert_eq!(position.after(player, &listed, &budget).unwrap(), option, "{words}");
        }
    }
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
    }
    let value = (position.convention() == Convention::Normal).then(|| naive.value(position).unwrap());
    if !position.is_loopy() {
        assert_eq!(solver.value(position).ok(), value, "value of {script}");
    }
    assert!(value.as_ref().is_none_or(|value| value.outcome() == outcome), "value of {script} against play");
    assert!(solution.value.is_none() || solution.value == value, "free value of {script}");
}

/// Runs a test of rulesets that must list some run of options in more than one stage.
pub fn in_small_stages(test: impl FnOnce()) {
    super::kernel::marks::forcing(&[("first_plain_stage", 1)], &["later stage"], test);
}

/// How many random cases a test tries: `usual`, unless the variable `SEEDS` asks for a longer run.
pub fn seed_count(usual: u64) -> u64 {
    std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}
