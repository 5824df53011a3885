//! Plays by the facts of an audited proof, with no search.

use super::audit::{Checker, Choice, ClaimedAnswer, Facts, Goal, Guarantee, Part, Parts, Split};
use super::twins::{Colored, Twins, isomorphism};
use super::witnesses;
use crate::base::{Count, Result, lock};
use crate::cgt::Player;
use crate::games::token::TokenGame;
use crate::games::{Flow, Heaps, Move, Position};
use crate::solve::Solver;
use std::cmp::Reverse;
use std::sync::Mutex;

/// An audited proof, to play against.
pub struct Proof {
    /// The call that read it.
    pub script: String,
    pub position: Position,
    pub strategy: Strategy,
    /// Whatever must live on for the rules of the position to run.
    pub _rules: Box<dyn Send + Sync>,
}

pub struct Strategy {
    parts: Mutex<Parts>,
    facts: Facts,
    /// Play reaches parts that are only isomorphic to those of the proof.
    twins: Twins,
    /// Who starts, and a player whose side the proof takes then.
    pub sides: (Player, Player),
}

impl Strategy {
    /// `checker` has accepted a proof of `answer`.
    pub fn new(Checker { parts, facts, .. }: Checker, answer: &ClaimedAnswer, solver: &Solver) -> Result<Self> {
        let mut twins = Twins::new(solver.budget());
        for part in facts.parts() {
            solver.budget().check()?;
            if let Part::Kayles { board, left } = part {
                twins.insert(*board, left, &Colored::new(parts.kayles_board(*board), left))?;
            }
        }
        let sides = match answer {
            ClaimedAnswer::Nimber(nimber) => {
                (Player::Left, if nimber.is_zero() { Player::Right } else { Player::Left })
            }
            // Where the proof can take either side, it leaves the first move to the user.
            _ => {
                let goals = answer.goals().into_iter();
                let goal = goals.min_by_key(|goal| (goal.first == goal.player, goal.first == Player::Right));
                let Goal { first, player, .. } = goal.expect("every other answer has a goal");
                (first, player)
            }
        };
        Ok(Self { parts: Mutex::new(parts), facts, twins, sides })
    }

    /// The move of `mover` that the proof shows to be best, if it shows any to be good. `solver` is asked only for the
    /// witnesses of theorems.
    pub fn best_move(&self, position: &Position, mover: Player, solver: &Solver) -> Result<Option<Move>> {
        let parts = &mut *lock(&self.parts);
        let budget = solver.budget();
        let split = parts.split(position)?;
        // These may have too many moves to list, and the proof rests on a theorem that the solver knows too.
        let is_nim = split.parts.is_empty() && position.downcast::<Heaps>().is_some();
        let has_theorem = position.downcast::<TokenGame>().is_some()
            && parts
                .position(&split.parts[0])
                .downcast()
                .is_some_and(|game| witnesses::theorem(game, budget).is_some());
        if is_nim || has_theorem {
            return solver.using(crate::solve::Strategy::Best).winning_move(position, mover);
        }
        let mut best = None;
        let _ = position.each_move(mover, budget, &mut |listed, option| {
            budget.check()?;
            let choice = Choice { bonus: listed.bonus(), to: parts.split(&option)? };
            if !choice.to.lacks_nimber {
                if !self.is_zero(parts, &choice.to, solver)? {
                    return Ok(Flow::Continue(()));
                }
                best = Some(((1, Reverse(0)), listed));
                return Ok(Flow::Break(()));
            }
            // Of equal moves, the one proved first is nearest to the end, so an endless game does not go in circles.
            if let Some(Guarantee { payoff, since }) = self.facts.payoff_after(&choice, mover, mover)
                && best.as_ref().is_none_or(|(rank, _)| *rank < (payoff, Reverse(since)))
            {
                best = Some(((payoff, Reverse(since)), listed));
            }
            Ok(Flow::Continue(()))
        })?;
        Ok(best.map(|(_, chosen)| chosen))
    }

    /// Whether the nimber of a position is 0 by the proof's facts, and by the witnesses that play keeps up.
    fn is_zero(&self, parts: &Parts, split: &Split, solver: &Solver) -> Result<bool> {
        let (mut xor, unknown) = self.facts.sum(split);
        let mut rest = Vec::new();
        for one in unknown {
            match self.nimber(parts, one.part, solver)? {
                Some(nimber) => xor ^= nimber,
                None => rest.push(one.part.clone()),
            }
        }
        Ok(xor.is_zero() && witnesses::unmirrored(parts, rest, solver)?.is_empty())
    }

    fn nimber(&self, parts: &Parts, part: &Part, solver: &Solver) -> Result<Option<Count>> {
        let Part::Kayles { board, left } = part else {
            return Ok(witnesses::find(parts, part, solver)?.map(|(_, nimber)| nimber));
        };
        let colored = Colored::new(parts.kayles_board(*board), left);
        for twin in self.twins.likely(*board, &colored) {
            if let Some(nimber) = self.facts.nimber(&Split::of(twin.clone()))
                && isomorphism(parts, part, &colored, &twin, solver.budget())?.is_some()
            {
                return Ok(Some(nimber));
            }
        }
        Ok(None)
    }
}
