//! Node Kayles and Arc Kayles, in normal and misère play.
//!
//! In normal play a board is the sum of its components, which are here called regions. `regions.rs` gives each to the method
//! that suits it: a plain array if it is tiny, an octal game if it is a path, a mirror strategy if it has one, and otherwise
//! a search on bit sets (`packed/`) or on lists of vertices (`wide.rs`). In misère play the whole board is one region.

pub mod components;
mod mirror;
mod packed;
pub mod questions;
mod regions;
mod search;
mod strip;
#[cfg(test)]
mod tests;
mod tiny;
mod wide;

use crate::base::{Count, Result, TextTable};
use crate::games::{Kayles, Misere, Move};
use crate::solve::solver::{Answer, Case, Method, Question, Strategy, Wanted};
use regions::Regions;

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let Some(game) = Misere::inside(case.position).downcast::<Kayles>() else {
        return Ok(None);
    };
    let is_misere = case.position.convention().stuck_player_wins();
    let is_tiny = game.alive.len() <= case.budget().tuning().largest_tiny_kayles;
    let regions = || Regions::new(game, is_misere, case.solver);
    Ok(Some(match question {
        Question::Method if is_misere => Answer::Method(Method::new("search", "kayles")),
        Question::Method if is_tiny || case.solver.strategy() != Strategy::Best => Answer::Method(BY_COMPONENTS),
        Question::Method => Answer::Method(method(regions(), case)?),
        Question::Witness => Answer::Witness(witness(game, regions())?),

        Question::Nimber if is_tiny => Answer::Nimber(tiny_nimber(game, is_misere)),
        Question::HasNimber(nimber) if is_tiny => Answer::Truth(tiny_nimber(game, is_misere) == *nimber),
        Question::FreeValue if is_tiny => Answer::free_nimber(tiny_nimber(game, is_misere)),
        _ if is_tiny => return Ok(None),

        Question::Nimber => {
            let mut regions = regions();
            let (open, _) = regions.unmirrored_after(None)?;
            Answer::Nimber(regions.nimber(&open)?.into())
        }
        // A nimber is at most the number of moves, so none is too large for 32 bits.
        Question::HasNimber(nimber) => Answer::Truth(match u32::try_from(nimber) {
            Ok(nimber) => has_nimber(regions(), nimber)?,
            Err(_) => false,
        }),
        Question::MovesToNimber(nimber, Wanted::One) => Answer::moves(match u32::try_from(nimber) {
            Ok(nimber) => regions().choice_to(nimber)?.map(Move::Choice),
            Err(_) => None,
        }),
        Question::MovesToNimber(nimber, Wanted::All) if nimber.is_zero() => {
            let Some(choices) = regions().winning_choices()? else {
                return Ok(None);
            };
            Answer::moves(choices.into_iter().map(Move::Choice))
        }
        _ => return Ok(None),
    }))
}

const BY_COMPONENTS: Method = Method::new("search, adding the nimbers of components", "kayles");

fn tiny_nimber(game: &Kayles, is_misere: bool) -> Count {
    let alive = game.alive.iter().rfold(0, |set, &alive| set << 1 | u16::from(alive));
    tiny::nimber(game.rules, is_misere, game.graph.edges(), alive).into()
}

fn has_nimber(mut regions: Regions<'_>, nimber: u32) -> Result<bool> {
    let (open, _) = regions.unmirrored_after(None)?;
    // A move to a mirrored board may show at once that an option has the nimber, and so the position has not.
    Ok(regions.mirror_choice_to(&open, nimber)?.is_none() && regions.has_nimber(&open, nimber)?)
}

fn method(mut regions: Regions<'_>, case: Case<'_>) -> Result<Method> {
    let (open, pairs) = regions.unmirrored_after(None)?;
    Ok(if open.iter().any(|region| regions.needs_search(region)) {
        Method::new("search, with the nimbers of components and mirror strategies", "kayles")
    } else if !pairs.is_empty() {
        Method {
            rests_on_symmetry: true,
            ..Method::new("a mirror strategy", "mirror")
        }
    } else if open
        .iter()
        .any(|region| region.len() > case.budget().tuning().largest_tiny_kayles)
    {
        Method::new("adding the nimbers of components, where a path is a heap of an octal game", "kayles")
    } else {
        BY_COMPONENTS
    })
}

fn witness(game: &Kayles, mut regions: Regions<'_>) -> Result<Vec<TextTable>> {
    let (_, pairs) = regions.unmirrored_after(None)?;
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let mut table = TextTable::new("A mirror: answer a move at either vertex with its image", &["vertex", "image"]);
    for &(one, other) in &pairs {
        table.push(|| vec![game.graph.label(one).to_string(), game.graph.label(other).to_string()]);
    }
    Ok(vec![table])
}
