//! Node Kayles and Arc Kayles, in normal and misère play.

mod packed;
mod regions;
mod search;
#[cfg(test)]
mod tests;
mod tiny;

use super::engine::{Case, Engine, Method};
use crate::base::{Count, Result};
use crate::cgt::Player;
use crate::games::{Kayles, Misere, Move, Position};
use crate::solve::Strategy;
use regions::Regions;

pub fn row(position: &Position) -> Option<&dyn Engine> {
    Misere::inside(position).downcast::<Kayles>().map(|_| &Deletions as _)
}

struct Deletions;

fn game_of(case: Case<'_>) -> &Kayles {
    Misere::inside(case.position).downcast().expect("`row` has seen the ruleset")
}

fn regions_of(case: Case<'_>) -> Regions<'_> {
    Regions::new(game_of(case), case.position.is_misere(), case.solver)
}

fn tiny_nimber(case: Case<'_>) -> Option<Count> {
    let game = game_of(case);
    (game.alive.len() <= tiny::MOST_VERTICES).then(|| {
        let alive = game.alive.iter().rfold(0, |set, &alive| set << 1 | u16::from(alive));
        tiny::nimber(game.rules, case.position.is_misere(), game.graph.edges(), alive).into()
    })
}

impl Engine for Deletions {
    fn method(&self, case: Case<'_>) -> Result<Method> {
        let mut regions = regions_of(case);
        let name = match case.solver.strategy() {
            _ if case.position.is_misere() => "search",
            Strategy::Best if game_of(case).alive.len() > tiny::MOST_VERTICES => match regions.are_heaps() {
                true => "the nimbers of paths, which are heaps of an octal game",
                false => "search, with the nimbers of components and mirror strategies",
            },
            _ => "search, adding the nimbers of components",
        };
        Ok(Method { name, engine: "kayles" })
    }

    fn wins(&self, case: Case<'_>, _: Player) -> Result<bool> {
        Ok(!self.has_nimber(case, &Count::ZERO)?)
    }

    fn nimber(&self, case: Case<'_>) -> Result<Count> {
        if let Some(nimber) = tiny_nimber(case) {
            return Ok(nimber);
        }
        let mut regions = regions_of(case);
        let all = regions.after(None);
        regions.nimber(&all).map(Count::from)
    }

    fn free_nimber(&self, case: Case<'_>) -> Result<Option<Count>> {
        Ok(tiny_nimber(case))
    }

    fn has_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<bool> {
        if let Some(known) = tiny_nimber(case) {
            return Ok(known == *nimber);
        }
        let mut regions = regions_of(case);
        let all = regions.after(None);
        u32::try_from(nimber).map_or(Ok(false), |nimber| regions.has_nimber(&all, nimber))
    }

    fn move_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Option<Move>> {
        if game_of(case).alive.len() <= tiny::MOST_VERTICES {
            return case
                .position
                .find_move(Player::Left, case.budget(), |option| case.solver.has_nimber(option, nimber));
        }
        let Ok(nimber) = u32::try_from(nimber) else { return Ok(None) };
        Ok(regions_of(case).choice_to(nimber)?.map(Move::Choice))
    }
}
