//! The rank of an option: a first guess from the rules, and what `ordering.rs` has learnt.

use super::{CompiledSpace, Goal, Scratch, State};
use crate::cgt::Player;
use crate::compiler::engine::game::PackedGame;
use crate::compiler::engine::ordering::Choice;
use crate::solve::kernel::{Edge, Score};
use std::ops::ControlFlow::Continue;

/// The first guess at the merit of a move, where each move that it leaves the opponent counts -1.
const MERIT_PER_OWN_MOVE: f32 = 0.5;
const MERIT_PER_POINT: f32 = 6.0;
const MERIT_OF_EXTRA_MOVE: f32 = 30.0;
const MERIT_PER_POTENTIAL: f32 = 2.0;
/// The lead in moves is multiplied by this in a game with points.
const WEIGHT_OF_MOVES_WITH_POINTS: f32 = 3.0;
/// The lead in moves is multiplied by this where they are counted exactly, which is a surer guide than what has been learnt.
const WEIGHT_OF_COUNTED_MOVES: f32 = 2.0;
pub const RANKS_PER_MERIT: f32 = 1024.0;
/// An option that an earlier search has shown to come within 1 of the target gets this much, within 2 half of it, and so on.
const MERIT_OF_NEAR_MISS: f32 = 10.0;

/// What is added to the rank of an option whose score is known to fall short of the target by at most `shortfall`.
#[inline(always)]
pub fn rank_of_near_miss(shortfall: Score) -> i32 {
    -(RANKS_PER_MERIT * MERIT_OF_NEAR_MISS / shortfall as f32) as i32
}

impl<G: PackedGame> CompiledSpace<'_, G> {
    #[inline(always)]
    pub(super) fn choice(&self, state: &State<G::Words>, id: u32) -> Choice {
        Choice {
            mover: self.game.mover(&state.words),
            id,
            last: state.last,
            depth: state.depth,
        }
    }

    /// Whether the options at this depth take so long to search that it pays to list their moves, only to rank them.
    #[inline(always)]
    fn is_worth_counting(&self, scratch: &Scratch<G>, depth: u8) -> bool {
        let is_long = |work: f32| work >= self.run.budget.tuning().least_work_for_counting as f32;
        self.game.traits().overcounts_moves
            && self.run.is_learning
            && scratch.order.typical_work(depth).is_none_or(is_long)
    }

    /// How many legal moves Left has, and how many Right has.
    fn count_moves(&self, scratch: &mut Scratch<G>, words: &G::Words) -> [i64; 2] {
        Player::BOTH.map(|player| {
            let mut moves = 0;
            if self.game.enter(&mut scratch.probing, words, player) {
                _ = self.game.each_successor(&mut scratch.probing, words, player, |_| {
                    moves += 1;
                    Continue(())
                });
            }
            moves
        })
    }

    pub(super) fn rank_of(
        &self,
        scratch: &mut Scratch<G>,
        state: &State<G::Words>,
        option: &Edge<State<G::Words>>,
    ) -> i32 {
        let choice = self.choice(state, option.id);
        let words = &option.state.words;
        let is_cheap = |work: f32| work < G::LEAST_WORK_FOR_HINTS;
        let takes_hints = self.run.is_learning && !scratch.order.typical_work(state.depth).is_some_and(is_cheap);
        let lead = |amounts: [i64; 2]| {
            MERIT_PER_OWN_MOVE * amounts[choice.mover as usize] as f32
                - amounts[choice.mover.opponent() as usize] as f32
        };
        let first_guess = match self.goal {
            Goal::Points => {
                let mut merit = MERIT_PER_POINT * option.gain as f32;
                if option.keeps_turn {
                    merit += MERIT_OF_EXTRA_MOVE;
                }
                if takes_hints {
                    merit += lead(self.game.points_in_view(&mut scratch.probing, words));
                    merit += WEIGHT_OF_MOVES_WITH_POINTS * lead(self.game.mobility(&mut scratch.probing, words));
                }
                merit
            }
            // The player who wants a long game gains 1 by moving, and the other -1.
            Goal::Length => {
                MERIT_PER_POTENTIAL * (option.gain * self.game.potential(&mut scratch.probing, words)) as f32
            }
            _ if self.is_worth_counting(scratch, state.depth) => {
                WEIGHT_OF_COUNTED_MOVES * lead(self.count_moves(scratch, words))
            }
            _ if takes_hints => lead(self.game.mobility(&mut scratch.probing, words)),
            _ => 0.0,
        };
        let merit = first_guess + scratch.order.merit(choice, self.game.first_words(words));
        option.rank - (RANKS_PER_MERIT * merit) as i32
    }
}
