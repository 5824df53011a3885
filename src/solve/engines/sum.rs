//! Sums, solved by parts: nimbers add by xor, and other values by arithmetic.

use super::generic::value_if_within_limits;
use crate::base::text::abbreviated;
use crate::base::{Count, Result, TextTable};
use crate::cgt::{Canonical, Player};
use crate::games::{Flow, Heaps, Move, Named, Position, Sum};
use crate::solve::engine::{Case, Engine, Method};
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The script of a part that is nested deeper can be exponentially long.
const SCRIPTED_NESTING: usize = 4;
/// Parts with more moves than this look equally hard.
const COUNTED_MOVES: usize = 256;

fn within(part: usize) -> impl Fn(Move) -> Move {
    move |inner| Move::Within(part, Box::new(inner))
}

fn short_script(part: &Position, case: Case<'_>) -> Result<String> {
    if part.nesting() > SCRIPTED_NESTING { Ok(part.ruleset().to_owned()) } else { part.script(case.budget()) }
}

/// How much of a game is left to play: the sites of its board that are not used up, or else its moves.
fn extent(part: &Position, case: Case<'_>) -> Result<usize> {
    let Some(board) = part.on_board() else {
        return Ok(case.solver.first_options(part, Player::Left, COUNTED_MOVES)?.len());
    };
    Ok(match board.is_played_on_edges() {
        true => (0..board.graph().edge_count()).filter(|&edge| !board.edge_contents(edge).is_spent).count(),
        false => (0..board.graph().vertex_count()).filter(|&vertex| !board.vertex_contents(vertex).is_spent).count(),
    })
}

fn total(case: Case<'_>, parts: &[Position]) -> Result<Canonical> {
    parts.iter().try_fold(Canonical::ZERO, |total, part| case.solver.values().add(&total, &case.solver.value(part)?))
}

/// Whether the opponent of `player`, moving first, gets a number strictly in their favour.
fn is_hopeless(value: &Canonical, player: Player) -> bool {
    let (left_stop, right_stop) = value.stops();
    if player == Player::Left { right_stop < RBig::ZERO } else { left_stop > RBig::ZERO }
}

impl Sum {
    /// The impartial parts that are left when identical ones cancel in pairs. The second player wins a pair by
    /// copying each move, but only if play in it ends.
    fn unpaired(&self, case: Case<'_>) -> Result<Vec<usize>> {
        let mut copies = IndexMap::<&Position, Vec<usize>, FxBuildHasher>::default();
        for (index, part) in self.parts().iter().enumerate() {
            copies.entry(part).or_default().push(index);
        }
        let mut unpaired = Vec::new();
        for (part, mut indices) in copies {
            if indices.len() > 1 && case.solver.is_known_to_end(part)? {
                indices.drain(..indices.len() / 2 * 2);
            }
            unpaired.extend(indices);
        }
        unpaired.sort_unstable();
        Ok(unpaired)
    }

    fn xor(&self, case: Case<'_>, parts: &[usize]) -> Result<Count> {
        parts.iter().try_fold(Count::ZERO, |xor, &part| Ok(xor ^ case.solver.nimber(&self.parts()[part])?))
    }

    /// The part that looks hardest, and the nimber that it needs for the sum to have `total`.
    /// The more of it is left to play, the harder a part looks; of equals, the last.
    fn hardest(&self, case: Case<'_>, total: &Count) -> Result<Option<(usize, Count)>> {
        let mut parts = self.unpaired(case)?;
        let is_searched = |part: &Position| part.downcast::<Heaps>().is_none() && part.downcast::<Named>().is_none();
        let mut searched: Vec<usize> = parts.iter().copied().filter(|&at| is_searched(&self.parts()[at])).collect();
        if searched.len() > 1 {
            searched.sort_by_cached_key(|&at| extent(&self.parts()[at], case).unwrap_or(0));
        }
        let Some(&hardest) = searched.last().or(parts.last()) else { return Ok(None) };
        parts.retain(|&part| part != hardest);
        Ok(Some((hardest, self.xor(case, &parts)? ^ total)))
    }

    /// The last part is compared with the others, which costs far less than adding it.
    fn wins_by_values(&self, case: Case<'_>, first: Player) -> Result<bool> {
        let (others, last) = self.parts().split_at(self.parts().len() - 1);
        let (others, last) = (total(case, others)?, total(case, last)?);
        case.solver.values().with(|arithmetic| {
            let balance = arithmetic.negate(&last)?;
            Ok(!arithmetic.prefers(first.opponent(), &others, &balance)?)
        })
    }

    /// The moves of `player` that win a partisan sum: the first, or `all`.
    fn winning_by_values(&self, case: Case<'_>, player: Player, all: bool) -> Result<Vec<Move>> {
        let (solver, values, mut winning) = (case.solver, case.solver.values(), Vec::new());
        if !self.wins(case, player)? {
            return Ok(winning);
        }
        let mut later = vec![Canonical::ZERO];
        for part in self.parts()[1..].iter().rev() {
            later.push(values.add(&later[later.len() - 1], &solver.value(part)?)?);
        }
        let mut earlier = Canonical::ZERO;
        for ((index, part), later) in self.parts().iter().enumerate().zip(later.iter().rev()) {
            let others = values.add(&earlier, later)?;
            match others.as_nimber().filter(|_| part.is_impartial()) {
                Some(nimber) if all => {
                    winning.extend(solver.moves_to_nimber(part, &nimber)?.into_iter().map(within(index)))
                }
                Some(nimber) => winning.extend(solver.move_to_nimber(part, &nimber)?.map(within(index))),
                // No infinitesimal makes up for that, and a heap may have too many options to try.
                None if part.is_impartial() && is_hopeless(&others, player) => {}
                None => {
                    let balance = values.negate(&others)?;
                    let _ = part.each_move(player, case.budget(), &mut |listed, option| {
                        let value = solver.value(&option)?;
                        let wins = values.with(|arithmetic| arithmetic.prefers(player, &value, &balance))?;
                        winning.extend(wins.then(|| within(index)(listed)));
                        Ok(if wins && !all { Flow::Break(()) } else { Flow::Continue(()) })
                    })?;
                }
            }
            if !all && !winning.is_empty() || index + 1 == self.parts().len() {
                break;
            }
            earlier = values.add(&earlier, &solver.value(part)?)?;
        }
        Ok(winning)
    }
}

impl Engine for Sum {
    fn method(&self, case: Case<'_>) -> Result<Method> {
        let name = match case.position.is_impartial() {
            true => "adding the nimbers of its parts (Sprague and Grundy)",
            false => "adding the values of its parts",
        };
        Ok(Method { name, engine: "sums" })
    }

    fn wins(&self, case: Case<'_>, first: Player) -> Result<bool> {
        match case.position.is_impartial() {
            true => Ok(!self.has_nimber(case, &Count::ZERO)?),
            false => self.wins_by_values(case, first),
        }
    }

    fn nimber(&self, case: Case<'_>) -> Result<Count> {
        self.xor(case, &self.unpaired(case)?)
    }

    fn has_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<bool> {
        match self.hardest(case, nimber)? {
            Some((part, needed)) => case.solver.has_nimber(&self.parts()[part], &needed),
            None => Ok(nimber.is_zero()),
        }
    }

    fn value(&self, case: Case<'_>) -> Result<Canonical> {
        if case.position.is_impartial() {
            return self.nimber(case).map(Canonical::nimber);
        }
        total(case, self.parts())
    }

    fn free_value(&self, case: Case<'_>) -> Result<Option<Canonical>> {
        if case.position.is_impartial()
            && let Some((part, others)) = self.hardest(case, &Count::ZERO)?
        {
            let free = case.solver.ask(&self.parts()[part], |engine, case| engine.free_value(case))?;
            return Ok(free.and_then(|value| value.as_nimber()).map(|nimber| Canonical::nimber(nimber ^ others)));
        }
        for part in self.parts().iter().filter(|part| !part.is_impartial()) {
            if case.solver.ask(part, |engine, case| engine.free_value(case))?.is_none() {
                return Ok(None);
            }
        }
        value_if_within_limits(self, case)
    }

    fn move_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Option<Move>> {
        if let Some((part, needed)) = self.hardest(case, nimber)?
            && let Some(found) = case.solver.move_to_nimber(&self.parts()[part], &needed)?
        {
            return Ok(Some(within(part)(found)));
        }
        if self.has_nimber(case, nimber)? {
            return Ok(None);
        }
        let change = self.nimber(case)? ^ nimber;
        let unpaired = self.unpaired(case)?;
        // A part can always go down to a nimber, but seldom up.
        let tries = unpaired.into_iter().map(|part| (part, true)).chain((0..self.parts().len()).map(|at| (at, false)));
        for (part, only_down) in tries {
            let own = case.solver.nimber(&self.parts()[part])?;
            let needed = &own ^ &change;
            if (needed < own || !only_down)
                && let Some(found) = case.solver.move_to_nimber(&self.parts()[part], &needed)?
            {
                return Ok(Some(within(part)(found)));
            }
        }
        Ok(None)
    }

    fn moves_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Vec<Move>> {
        let (change, mut found) = (self.nimber(case)? ^ nimber, Vec::new());
        for (index, part) in self.parts().iter().enumerate().filter(|_| !change.is_zero()) {
            let needed = case.solver.nimber(part)? ^ &change;
            found.extend(case.solver.moves_to_nimber(part, &needed)?.into_iter().map(within(index)));
        }
        Ok(found)
    }

    fn winning_move(&self, case: Case<'_>, player: Player) -> Result<Option<Move>> {
        match case.position.is_impartial() {
            true => self.move_to_nimber(case, &Count::ZERO),
            false => Ok(self.winning_by_values(case, player, false)?.pop()),
        }
    }

    fn winning_moves(&self, case: Case<'_>, player: Player) -> Result<Vec<Move>> {
        match case.position.is_impartial() {
            true => self.moves_to_nimber(case, &Count::ZERO),
            false => self.winning_by_values(case, player, true),
        }
    }

    fn witness(&self, case: Case<'_>) -> Result<Vec<TextTable>> {
        let total = self.value(case)?.abbreviated(60);
        let mut sheet =
            TextTable::new(format!("the values of the parts add up to {total}"), &["part", "game", "value"]);
        for (index, part) in self.parts().iter().enumerate() {
            let (script, value) = (short_script(part, case)?, case.solver.value(part)?);
            sheet.push(|| vec![(index + 1).to_string(), abbreviated(&script, 60), value.abbreviated(60)]);
        }
        Ok(vec![sheet])
    }
}
