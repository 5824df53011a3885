//! Options that are sums, or positions of other games. The solver is asked about those, as in the plain reading.

use super::{CompiledSpace, Goal, Scratch, State};
use crate::base::{Count, Result};
use crate::cgt::{Canonical, Player};
use crate::compiler::engine::game::{PackedGame, Successor};
use crate::games::{Convention, Position};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, NimberOptions, capped};
use crate::solve::solver::{Answer, Question};
use std::ops::ControlFlow::Continue;

impl<G: PackedGame> CompiledSpace<'_, G> {
    /// The successors of a position that has been entered. Another search may run before they are used.
    fn successors(&self, scratch: &mut Scratch<G>, words: &G::Words, mover: Player) -> Vec<Successor<G::Words>> {
        let mut all = Vec::new();
        _ = self.game.each_successor(&mut scratch.listing, words, mover, |next| {
            all.push(next);
            Continue(())
        });
        all
    }

    fn ask(&self, position: &Position, question: &Question) -> Result<Answer> {
        mark("asked about another game");
        let case = self.run.case;
        case.solver.through(case.position, |solver| solver.answer(position, question))
    }

    pub(super) fn foreign_value(&self, number: u32) -> Result<Canonical> {
        Ok(self.ask(&self.game.foreign(number)?, &Question::Value)?.into_value())
    }

    /// Like `WinSpace::options`. A sum is decided at once, by the values of its parts.
    pub(super) fn options_and_sums(
        &self,
        scratch: &mut Scratch<G>,
        state: &State<G::Words>,
        options: &mut Vec<Edge<State<G::Words>>>,
    ) -> Result<Option<bool>> {
        let mover = self.game.mover(&state.words);
        for parts in self
            .successors(scratch, &state.words, mover)
            .split_inclusive(|part| !part.has_more)
        {
            let next_mover = if parts[0].again { mover } else { mover.opponent() };
            match parts {
                [only] if only.foreign.is_none() => options.push(self.edge(state, only.clone())),
                _ if self.winner_of_sum(parts, next_mover)? == mover => return Ok(Some(true)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn winner_of_sum(&self, parts: &[Successor<G::Words>], first: Player) -> Result<Player> {
        if let ([only], Goal::Win { takes_draws }) = (parts, self.goal)
            && let Some(number) = only.foreign
        {
            let winner = self.ask(&self.game.foreign(number)?, &Question::Winner(first))?.into_winner();
            return Ok(winner.unwrap_or(takes_draws));
        }
        debug_assert_eq!(self.run.case.position.convention(), Convention::Normal);
        let mut sum = Canonical::ZERO;
        for part in parts {
            let value = match part.foreign {
                Some(number) => self.foreign_value(number)?,
                None => self.searches.value(self.run, &part.words)?,
            };
            sum = self.run.case.solver.values().add(&sum, &value)?;
        }
        Ok(if sum.outcome().favours(first) { first } else { first.opponent() })
    }

    /// Like `NimberSpace::options`.
    pub(super) fn list_sums(&self, part: &State<G::Words>, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        mark("compiled sums");
        let mut of_others = Count::ZERO;
        for next in self.successors(options.scratch(), &part.words, Player::Left) {
            match next.foreign {
                Some(number) => of_others ^= self.ask(&self.game.foreign(number)?, &Question::Nimber)?.into_nimber(),
                None => self.add_parts(part.after(next.id, next.words), options),
            }
            if next.has_more {
                continue;
            }
            options.add_nimber(capped(&std::mem::take(&mut of_others)));
            if options.finish(next.id).is_break() {
                break;
            }
        }
        Ok(())
    }
}
