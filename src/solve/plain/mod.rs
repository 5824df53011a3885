//! The search by the plain rules. It takes any game that no engine does, and needs only its list of moves.
//!
//! `space.rs` says what a state is, and how its options are listed. The other files hand those options to the kernel's
//! drivers: `last_move.rs` for winners, nimbers and values, `scores.rs` for scores and lengths, and `cyclic.rs` for games
//! whose positions repeat.

mod cyclic;
mod last_move;
mod measure;
mod scores;
mod space;
mod tables;

pub use measure::{Measure, sign};

use super::solver::{Answer, Case, Method, Question};
use crate::base::{ErrorKind, Result};
use crate::games::scripted::Scripted;
use crate::games::{Convention, Literal, winner_of};

use space::PlainSpace;

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let position = case.position;
    let convention = position.convention();
    Ok(Some(match *question {
        Question::Method if position.downcast::<Scripted>().is_some() => {
            Answer::Method(Method::new("search of the ruleset's moves", "plain search"))
        }
        Question::Method => Answer::Method(Method::new("search by the rules", "plain search")),

        Question::Winner(first) if convention == Convention::Endless => {
            Answer::Winner(cyclic::fate(case, first, false)?.winner)
        }
        Question::Remoteness(first) if convention == Convention::Endless => {
            Answer::Length(cyclic::fate(case, first, true)?.remoteness())
        }
        Question::MovesToDraw(first) => Answer::Length(cyclic::fate(case, first, true)?.moves_to_draw()),

        Question::Winner(first) if convention.is_by_last_move() => {
            Answer::won_by(first, PlainSpace::run(case, |space| space.wins(first))?)
        }
        Question::Nimber => Answer::Nimber(PlainSpace::run(case, |space| space.nimber())?),
        Question::HasNimber(ref nimber) => Answer::Truth(PlainSpace::run(case, |space| space.has_nimber(nimber))?),
        Question::Value => Answer::Value(PlainSpace::run(case, |space| space.value())?),
        Question::FreeValue if position.downcast().is_some_and(Literal::is_written_out) => {
            return value_if_within_limits(case).map(Some);
        }

        Question::WinsWithin(first, moves) => Answer::Truth(scores::wins_within(case, first, moves)?),
        Question::Winner(first) => Answer::Winner(winner_of(scores::total(case, Measure::Payoff, first)?)),
        Question::Score(first) => Answer::Score(scores::total(case, Measure::Payoff, first)?),
        Question::ScoresAtLeast(first, bound) => Answer::Truth(scores::is_at_least(case, first, bound)?),
        Question::Length(first) => Answer::Length(Some(scores::total(case, Measure::Length, first.player())? as usize)),
        Question::Remoteness(first) => Answer::Length(match case.solver.winner(position, first)? {
            Some(winner) => Some(scores::total(case, Measure::Remoteness(winner), first)?.unsigned_abs() as usize),
            None => None,
        }),
        _ => return Ok(None),
    }))
}

/// The value as a free extra, for which a limit of size is no reason to fail.
pub fn value_if_within_limits(case: Case<'_>) -> Result<Answer> {
    match case.solver.value(case.position) {
        Ok(value) => Ok(Answer::FreeValue(Some(value))),
        Err(error) if error.kind() == ErrorKind::Limit => {
            case.budget().check()?;
            Ok(Answer::FreeValue(None))
        }
        Err(error) => Err(error),
    }
}
