//! The plain reading is the definition, so the naive solver judges every compiled answer.

mod boards;
mod classes;
mod faults;
mod freezing;
mod growing;
mod points;
mod typed;

use super::RulesMode;
use super::unrolled_game::MOST_WORDS;
use crate::base::Budget;
use crate::cgt::Player;
use crate::eval::Session;
use crate::games::{Convention, Misere, Position};
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::random_ruleset;
use crate::solve::{Pace, Solver, Strategy};
use fastrand::Rng;

/// With these, typed code answers even the smallest question.
const TYPED: &[(&str, usize)] = &[
    ("positions_before_analysis", usize::MAX),
    ("largest_interpreted_graph", 0),
];

fn compiling() -> Solver {
    Solver::default().with_rules(RulesMode::Compiled)
}

fn position(session: &mut Session, script: &str, expression: &str) -> Position {
    session.last(script, expression).to().unwrap()
}

/// Asks both solvers every question that the position has an answer to.
fn compare(solver: &Solver, position: &Position, script: &str) {
    let naive = Solver::default().using(Strategy::Naive);
    let context = || format!("{} in\n{script}", position.script(naive.budget()).unwrap());
    macro_rules! same {
        ($question:ident $(, $argument:expr)*) => {
            let answer = solver.$question(position $(, $argument)*).unwrap_or_else(|error| panic!("{error}: {}", context()));
            assert_eq!(answer, naive.$question(position $(, $argument)*).unwrap(), "{} of {}", stringify!($question), context());
        };
    }
    let convention = position.convention();
    for first in Player::BOTH {
        same!(winner, first);
        if convention == Convention::Points {
            same!(score, first);
        } else {
            same!(remoteness, first);
            same!(wins_within, first, 3);
        }
    }
    if convention.is_by_last_move() && position.is_impartial() {
        same!(has_nimber, &2u8.into());
        same!(nimber);
    }
    if convention == Convention::Normal && position.is_impartial() {
        same!(game_length, Pace::Short);
        same!(game_length, Pace::Long);
    } else if convention == Convention::Normal {
        same!(value);
    }
}

/// Compares at `root` and along one random game from it. The later positions meet what the earlier ones left in the tables.
fn compare_along_a_game(solver: &Solver, root: &Position, script: &str, rng: &mut Rng) {
    let mut position = root.clone();
    let mut mover = Player::Left;
    for _ in 0..4 {
        compare(solver, &position, script);
        let Some((_, option)) = rng.choice(position.options(mover, solver.budget()).unwrap()) else {
            return;
        };
        position = option;
        mover = mover.opponent();
    }
}

/// Gives all that `solve` said of the methods.
fn compare_random_rulesets(solver: &Solver, convention: Convention, count: usize, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut session = Session::silent();
    let mut methods = String::new();
    for _ in 0..count {
        let script = random_ruleset(
            if convention == Convention::Misere {
                Convention::Normal
            } else {
                convention
            },
            &mut rng,
        );
        let root = position(&mut session, &script, "game(g)");
        let root = if convention == Convention::Misere { Misere::of(root) } else { root };
        assert_eq!(root.convention(), convention, "{script}");
        compare_along_a_game(solver, &root, &script, &mut rng);
        methods += &solver.method(&root).unwrap().in_words();
    }
    methods
}

#[track_caller]
fn assert_mentions(methods: &str, remarks: &[&str]) {
    for remark in remarks.iter() {
        assert!(methods.contains(remark), "no ruleset had {remark:?}");
    }
}

#[test]
fn normal_play() {
    forcing(
        &[],
        &[
            "narrow states",
            "dense cache",
            "nimber kept by the space",
            "met a fault",
            "widened after a search",
            "as Node Kayles",
        ],
        || {
            let methods = compare_random_rulesets(&compiling(), Convention::Normal, 100, 1);
            assert_mentions(&methods, &["symmetries", "forgets", "splits"]);
        },
    );
}

#[test]
fn normal_play_without_the_built_in_engines() {
    let methods = compare_random_rulesets(&compiling().using(Strategy::Search), Convention::Normal, 50, 2);
    assert_mentions(&methods, &["symmetries", "forgets", "splits"]);
    assert!(!methods.contains("it is"));
}

#[test]
fn keys_are_made_canonical_through_a_chain() {
    forcing(&[("largest_listed_group", 1)], &["canonical keys"], || {
        let solver = compiling().using(Strategy::Search);
        for (convention, seed) in [
            (Convention::Normal, 14),
            (Convention::NamedWinner, 15),
            (Convention::Points, 16),
        ] {
            assert_mentions(&compare_random_rulesets(&solver, convention, 25, seed), &["canonical labelling"]);
        }
    });
}

#[test]
#[cfg(feature = "machine-code")]
fn unrolled_rules_run_as_machine_code() {
    forcing(&[("steps_before_machine_code", 0)], &["machine code"], || {
        let solver = compiling().using(Strategy::Search);
        for (convention, seed) in [
            (Convention::Normal, 17),
            (Convention::Points, 18),
            (Convention::Endless, 19),
        ] {
            compare_random_rulesets(&solver, convention, 6, seed);
        }
    });
}

#[test]
fn misere_play() {
    let methods = compare_random_rulesets(&compiling(), Convention::Misere, 60, 3);
    assert_mentions(&methods, &["symmetries", "forgets"]);
    assert!(!methods.contains("splits"));
}

#[test]
fn named_winners_and_extra_moves() {
    assert_mentions(&compare_random_rulesets(&compiling(), Convention::NamedWinner, 80, 4), &["symmetries", "forgets"]);
    assert_mentions(&compare_random_rulesets(&compiling(), Convention::ExtraMoves, 30, 5), &["symmetries", "forgets"]);
}

#[test]
fn points() {
    forcing(&[], &["bounds kept by the space"], || {
        assert_mentions(&compare_random_rulesets(&compiling(), Convention::Points, 80, 6), &["symmetries", "forgets"]);
    });
}

#[test]
fn endless_play() {
    assert_mentions(&compare_random_rulesets(&compiling(), Convention::Endless, 15, 7), &["compiled"]);
    forcing(
        &[
            ("passes_before_predecessors", 0),
            ("states_before_short_wins", usize::MAX),
        ],
        &["predecessors"],
        || {
            compare_random_rulesets(&compiling(), Convention::Endless, 15, 17);
        },
    );
}

#[test]
fn wide_states_on_two_threads() {
    forcing(&[("fewest_words", MOST_WORDS), ("batches_alone", 0)], &["wide states", "team"], || {
        let solver = crate::solve::testing::solver_under(Budget::new(1 << 26, 2)).with_rules(RulesMode::Compiled);
        for (convention, seed) in [
            (Convention::Normal, 8),
            (Convention::NamedWinner, 9),
            (Convention::Points, 10),
        ] {
            compare_random_rulesets(&solver, convention, 15, seed);
        }
    });
}

#[test]
fn a_search_starts_in_typed_code_and_is_analysed_once_it_is_long() {
    forcing(&[("positions_before_analysis", 20)], &["outgrew the typed code"], || {
        for (convention, seed) in [
            (Convention::Normal, 11),
            (Convention::NamedWinner, 12),
            (Convention::Points, 13),
        ] {
            compare_random_rulesets(&Solver::default(), convention, 25, seed);
        }
    });
}

#[test]
fn short_wins_come_first() {
    forcing(&[("states_before_short_wins", 0), ("positions_before_short_wins", 0)], &["a short win"], || {
        let solver = compiling().using(Strategy::Search);
        compare_random_rulesets(&solver, Convention::NamedWinner, 25, 31);
        compare_random_rulesets(&solver, Convention::Endless, 25, 32);
        compare_random_rulesets(&Solver::default().with_rules(RulesMode::Plain), Convention::Endless, 15, 33);
    });
}

/// Put or take a square: the losing heaps begin as in OEIS A005240.
#[test]
fn a_game_with_infinitely_many_positions_is_listed_only_as_far_as_needed() {
    let script = "ruleset game(n) { move game(n + sign * isqrt(n)^2) for sign in [-1, 1] if n > 0; endless D }";
    let mut session = Session::silent();
    for rules in [RulesMode::Auto, RulesMode::Plain] {
        let solver = Solver::default().with_rules(rules);
        for (heap, winner) in [
            (9, Player::Left),
            (5, Player::Right),
            (11, Player::Left),
            (20, Player::Right),
        ] {
            let root = position(&mut session, script, &format!("game({heap})"));
            assert_eq!(solver.winner(&root, Player::Left).unwrap(), Some(winner));
        }
    }
}

#[test]
fn one_analysis_serves_all_the_options_of_a_position() {
    let script = "ruleset game(a, b) { move game(b, a - k) for k in 1..a if k != 2 }";
    forcing(&[], &["unrolled for all options"], || {
        let mut session = Session::silent();
        let root = position(&mut session, script, "game(9, 7)");
        let [found, expected] = [compiling(), Solver::default().using(Strategy::Naive)]
            .map(|solver| solver.winning_moves(&root, Player::Left).unwrap());
        assert_eq!(found, expected);
    });
}
