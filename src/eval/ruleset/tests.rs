//! Random rulesets of every convention, on which the engines must agree with the naive solver.

use crate::base::Budget;
use crate::cgt::Player;
use crate::eval::Session;
use crate::games::{Convention, Misere, Negative, Position, winner_of};
use crate::solve::testing::{agrees_with_naive, moves_read_back};
use crate::solve::{Pace, RulesMode, Solver, Strategy};
use fastrand::Rng;
use itertools::Itertools;

/// A ruleset `game(at)` on the positions from 0 to `order - 1`. Unless it is endless, every move goes down.
fn random_ruleset(convention: Convention, order: usize, rng: &mut Rng) -> String {
    let has_points = convention == Convention::Points;
    let is_endless = convention == Convention::Endless;
    let mut tables = Vec::new();
    let mut lines = Vec::new();
    let sides = if rng.bool() { &["move"][..] } else { &["left", "right"] };
    let repeats = if convention == Convention::Normal {
        &[""][..]
    } else {
        &["", "again"]
    };
    for (index, (side, again)) in sides.iter().cartesian_product(repeats).enumerate() {
        let mut options = |at: usize| {
            let reach = if is_endless { order } else { at };
            let most = if again.is_empty() { 3 } else { 1 };
            let count = if reach == 0 { 0 } else { rng.usize(..=most) };
            (0..count).map(|_| (rng.usize(..reach), rng.i32(-2..=4))).collect_vec()
        };
        tables.push(format!("let moves{index} = {:?}", (0..order).map(&mut options).collect_vec()));
        let scoring = if has_points { "scoring points" } else { "" };
        lines
            .push(format!("{side} next(at: to) as {index}, to {scoring} {again} for (to, points) in moves{index}[at]"));
    }
    let winners = if rng.bool() {
        &["N", "P", "D"][..]
    } else {
        &["L", "R", "N", "P", "D"]
    };
    let names_winners = convention == Convention::NamedWinner || is_endless;
    for _ in 0..rng.usize(usize::from(convention == Convention::NamedWinner)..=3) {
        let winner = if names_winners { winners[rng.usize(..winners.len())] } else { "" };
        lines.insert(rng.usize(..=lines.len()), format!("ends {winner} if at % 17 == {}", rng.usize(..order.min(17))));
    }
    if has_points && rng.bool() {
        lines.push(format!("score at % 5 - {}", rng.usize(..5)));
    }
    if is_endless {
        lines.push(format!("endless {}", ["L", "R", "D"][rng.usize(..3)]));
    }
    format!("{}\nruleset game(at) {{\n{}\n}}", tables.join("\n"), lines.join("\n"))
}

/// Holds every answer about `position` against the naive solver, and gives the winners.
fn check(solver: &Solver, position: &Position, script: &str) -> [Option<Player>; 2] {
    let naive = &Solver::default().using(Strategy::Naive);
    assert_ne!(solver.method(position).unwrap().engine, naive.method(position).unwrap().engine);
    macro_rules! same {
        ($question:ident $(, $argument:expr)*) => {{
            let answer = solver.$question(position $(, $argument)*).unwrap();
            let judged = naive.$question(position $(, $argument)*).unwrap();
            assert_eq!(answer, judged, "{} of {position:?} in\n{script}", stringify!($question));
            answer
        }};
    }
    let convention = position.convention();
    for first in Player::BOTH {
        let winner = same!(winner, first);
        same!(winning_moves, first);
        if convention == Convention::Points {
            let score = same!(score, first);
            assert_eq!([-1, 0, 1].map(|more| same!(scores_at_least, first, score + more)), [true, true, false]);
        } else {
            same!(remoteness, first);
        }
        if convention == Convention::Endless && winner.is_none() {
            same!(moves_to_draw, first);
        }
        if !convention.is_by_last_move() {
            same!(optimal_move, first);
            best_play_attains_the_answer(solver, position, first, script);
        }
    }
    if convention == Convention::Normal && position.is_impartial() {
        same!(game_length, Pace::Short);
        same!(game_length, Pace::Long);
    }
    same!(outcome).winners()
}

fn best_play_attains_the_answer(solver: &Solver, position: &Position, first: Player, script: &str) {
    const LONGER_THAN_ANY_END: usize = 60;
    let line = solver.principal_line(position, first, LONGER_THAN_ANY_END).unwrap();
    let winner = solver.winner(position, first).unwrap();
    if line.len() == LONGER_THAN_ANY_END {
        assert_eq!(
            (position.endless_winner().unwrap(), solver.remoteness(position, first).unwrap()),
            (winner, None),
            "{script}"
        );
        return;
    }
    let (end, mover) = line
        .last()
        .map_or((position.clone(), first), |ply| (ply.result(solver).unwrap(), ply.next_player()));
    let total = line.iter().map(|ply| ply.chosen.payoff(ply.player)).sum::<i64>() + end.ending(mover).unwrap();
    assert_eq!(winner_of(total), winner, "{script}");
    match position.convention() {
        Convention::Points => assert_eq!(total, solver.score(position, first).unwrap(), "{script}"),
        Convention::Endless if let Some(moves) = solver.remoteness(position, first).unwrap() => {
            assert_eq!(line.len(), moves, "{script}")
        }
        _ => {}
    }
}

/// Checks all the positions of many rulesets on one solver, so that each question meets what earlier ones left.
fn check_random_rulesets(convention: Convention, has_draws: bool) {
    let mut rng = Rng::with_seed(convention as u64);
    let mut session = Session::silent();
    let solver = Solver::default().with_rules(RulesMode::Plain);
    let mut winners = Vec::new();
    let mut impartial = 0;
    for _ in 0..60 {
        let order = rng.usize(2..=9);
        let script = random_ruleset(convention, order, &mut rng);
        session.last(&script, "none");
        for at in (0..order).rev() {
            let position: Position = session.last("", &format!("game({at})")).to().unwrap();
            assert_eq!(position.convention(), convention);
            moves_read_back(&position);
            let [after_left, after_right] = check(&solver, &position, &script);
            let negative = check(&solver, &Negative::of(position.clone()).unwrap(), &script);
            assert_eq!(negative, [after_right, after_left].map(|winner| winner.map(Player::opponent)), "{script}");
            if convention == Convention::Normal {
                agrees_with_naive(&solver, &position);
                check(&solver, &Misere::of(position.clone()), &script);
            }
            winners.push(after_left);
            impartial += usize::from(position.is_impartial());
        }
    }
    assert_eq!(winners.iter().unique().count(), 2 + usize::from(has_draws));
    assert!(0 < impartial && impartial < winners.len());
}

#[test]
fn normal_and_misere_play_with_ends() {
    check_random_rulesets(Convention::Normal, false);
}

#[test]
fn named_winners() {
    check_random_rulesets(Convention::NamedWinner, true);
}

#[test]
fn extra_moves() {
    check_random_rulesets(Convention::ExtraMoves, false);
}

#[test]
fn points() {
    check_random_rulesets(Convention::Points, true);
}

#[test]
fn endless_play() {
    check_random_rulesets(Convention::Endless, true);
}

#[test]
fn threads_and_a_small_memory_change_no_answer() {
    let mut session = Session::silent();
    let naive = Solver::default().using(Strategy::Naive);
    let coins = "ruleset coins(pile) { move coins(pile - {c}) scoring c * len(pile) % 7 for c in pile }";
    let coins: Position = session.last(coins, "coins(set(1..11))").to().unwrap();
    let budget = Budget::new(512 << 10, 3);
    assert_eq!(
        crate::solve::testing::solver_under(budget.clone())
            .with_rules(RulesMode::Plain)
            .score(&coins, Player::Left)
            .unwrap(),
        naive.score(&coins, Player::Left).unwrap()
    );
    assert!(budget.positions() > 1000);

    let chase = "ruleset chase(g, cop, robber) {
        left next(cop: v) for v in closed_neighbors(g, cop)
        right next(robber: v) for v in closed_neighbors(g, robber)
        ends L if cop == robber
        endless R
    }";
    let chase: Position = session.last(chase, "chase(complement(cycle(4)), 0, 2)").to().unwrap();
    assert_eq!(naive.remoteness(&chase, Player::Left).unwrap(), Some(1));
    let on_path: Position = session.last("", "chase(path(80), 0, 40)").to().unwrap();
    assert_eq!(
        crate::solve::testing::solver_under(Budget::new(64 << 20, 3))
            .with_rules(RulesMode::Plain)
            .remoteness(&on_path, Player::Left)
            .unwrap(),
        Some(2 * 79 - 1)
    );
    let refused = crate::solve::testing::solver_under(Budget::new(256 << 10, 3))
        .with_rules(RulesMode::Plain)
        .winner(&on_path, Player::Left)
        .unwrap_err();
    assert_eq!(refused.kind(), crate::base::ErrorKind::Limit);
}
