//! Node Kayles and Arc Kayles, in normal and misère play.

pub mod components;
mod mirror;
mod packed;
mod questions;
mod regions;
mod search;
mod strip;
#[cfg(test)]
mod tests;
mod tiny;
mod wide;

use crate::base::{Count, Result, TextTable};
use crate::cgt::Player;
use crate::games::{Kayles, Misere, Move, Position};
use crate::solve::Strategy;
use crate::solve::engine::{Case, Engine, Method};
use regions::Regions;

const MIRROR: Method = Method { name: "a mirror strategy", engine: "mirror" };

pub fn row(position: &Position) -> Option<&dyn Engine> {
    Misere::inside(position).downcast::<Kayles>().map(|_| &Deletions as _)
}

struct Deletions;

fn game_of(case: Case<'_>) -> &Kayles {
    Misere::inside(case.position).downcast().expect("`row` has seen the ruleset")
}

fn regions_of(case: Case<'_>) -> Regions<'_> {
    Regions::new(game_of(case), case.position.convention().stuck_player_wins(), case.solver)
}

fn is_tiny(case: Case<'_>) -> bool {
    game_of(case).alive.len() <= case.budget().tuning().largest_tiny_kayles
}

fn tiny_nimber(case: Case<'_>) -> Option<Count> {
    let game = game_of(case);
    is_tiny(case).then(|| {
        let alive = game.alive.iter().rfold(0, |set, &alive| set << 1 | u16::from(alive));
        tiny::nimber(game.rules, case.position.convention().stuck_player_wins(), game.graph.edges(), alive).into()
    })
}

impl Engine for Deletions {
    fn method(&self, case: Case<'_>) -> Result<Method> {
        let search = |name| Ok(Method { name, engine: "kayles" });
        if case.position.convention().stuck_player_wins() {
            return search("search");
        }
        if case.solver.strategy() != Strategy::Best || is_tiny(case) {
            return search("search, adding the nimbers of components");
        }
        let mut regions = regions_of(case);
        let (open, pairs) = regions.unmirrored_after(None)?;
        if open.iter().any(|region| regions.needs_search(region)) {
            search("search, with the nimbers of components and mirror strategies")
        } else if !pairs.is_empty() {
            Ok(MIRROR)
        } else if open.iter().any(|region| region.len() > case.budget().tuning().largest_tiny_kayles) {
            search("adding the nimbers of components, where a path is a heap of an octal game")
        } else {
            search("search, adding the nimbers of components")
        }
    }

    fn wins(&self, case: Case<'_>, _: Player) -> Result<bool> {
        Ok(!self.has_nimber(case, &Count::ZERO)?)
    }

    fn nimber(&self, case: Case<'_>) -> Result<Count> {
        if let Some(nimber) = tiny_nimber(case) {
            return Ok(nimber);
        }
        let mut regions = regions_of(case);
        let (open, _) = regions.unmirrored_after(None)?;
        regions.nimber(&open).map(Count::from)
    }

    fn free_nimber(&self, case: Case<'_>) -> Result<Option<Count>> {
        Ok(tiny_nimber(case))
    }

    fn has_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<bool> {
        if let Some(known) = tiny_nimber(case) {
            return Ok(known == *nimber);
        }
        let mut regions = regions_of(case);
        let ((open, _), Ok(nimber)) = (regions.unmirrored_after(None)?, u32::try_from(nimber)) else {
            return Ok(false);
        };
        Ok(regions.mirror_choice_to(&open, nimber)?.is_none() && regions.has_nimber(&open, nimber)?)
    }

    fn move_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Option<Move>> {
        if is_tiny(case) {
            return case
                .position
                .find_move(Player::Left, case.budget(), |option| case.solver.has_nimber(option, nimber));
        }
        let Ok(nimber) = u32::try_from(nimber) else { return Ok(None) };
        Ok(regions_of(case).choice_to(nimber)?.map(Move::Choice))
    }

    fn winning_move(&self, case: Case<'_>, _: Player) -> Result<Option<Move>> {
        self.move_to_nimber(case, &Count::ZERO)
    }

    fn winning_moves(&self, case: Case<'_>, player: Player) -> Result<Vec<Move>> {
        if !is_tiny(case)
            && let Some(choices) = regions_of(case).winning_choices()?
        {
            return Ok(choices.into_iter().map(Move::Choice).collect());
        }
        case.position.moves_where(player, case.budget(), |option| case.solver.has_nimber(option, &Count::ZERO))
    }

    fn rests_on_symmetry(&self, case: Case<'_>) -> Result<bool> {
        if case.solver.strategy() != Strategy::Best || is_tiny(case) {
            return Ok(false);
        }
        let mut regions = regions_of(case);
        let (open, pairs) = regions.unmirrored_after(None)?;
        Ok(!pairs.is_empty() && !open.iter().any(|region| regions.needs_search(region)))
    }

    fn witness(&self, case: Case<'_>) -> Result<Vec<TextTable>> {
        let (graph, (_, pairs)) = (&game_of(case).graph, regions_of(case).unmirrored_after(None)?);
        let mut sheet = TextTable::new("A mirror: answer a move at either vertex with its image", &["vertex", "image"]);
        for &(one, other) in &pairs {
            sheet.push(|| vec![graph.label(one).to_string(), graph.label(other).to_string()]);
        }
        Ok(Vec::from_iter((!pairs.is_empty()).then_some(sheet)))
    }
}
