//! Node Kayles and Arc Kayles, in normal and misère play.
//!
//! A *choice* is the vertex or the edge that a move takes. A *region* is a list of vertices that is solved on its own: in
//! normal play a connected component, since the nimbers of components add (Sprague and Grundy), and in misère play the whole
//! board. Once a search has packed a region into a bit set, what play leaves of it is called a *part*.
//!
//! `regions.rs` gives each region to the method that suits it:
//! - a plain array if it is tiny (`tiny.rs`);
//! - an octal game if it is a path or a cycle;
//! - a mirror strategy if it has one (`mirror.rs`);
//! - a search on bit sets if it fits in a few words (`packed/`);
//! - a search on lists of vertices if it is larger and sparse, or long and thin (`wide.rs`);
//! - and otherwise the plain search, whose options soon fit one of the others.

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
use regions::{Regions, Unmirrored};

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
            let open = regions.unmirrored()?.open;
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
    let open = regions.unmirrored()?.open;
    // A move to a mirrored board may show at once that an option has the nimber, and so the position has not.
    Ok(regions.mirror_choice_to(&open, nimber)?.is_none() && regions.has_nimber(&open, nimber)?)
}

fn method(mut regions: Regions<'_>, case: Case<'_>) -> Result<Method> {
    let Unmirrored { open, pairs } = regions.unmirrored()?;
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
    let pairs = regions.unmirrored()?.pairs;
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let mut table = TextTable::new("A mirror: answer a move at either vertex with its image", &["vertex", "image"]);
    for &(one, other) in &pairs {
        table.push(|| vec![game.graph.label(one).to_string(), game.graph.label(other).to_string()]);
    }
    Ok(vec![table])
}
