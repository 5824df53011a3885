//! What an engine is.

use super::{Answer, Question, Solver};
use crate::base::{Budget, Result};
use crate::games::Position;

/// An engine answers the questions that it is good at, about the games that it knows, and declines the rest with `None`.
///
/// About an impartial game that its last move decides, it is asked only in terms of nimbers: `HasNimber(0)` for the
/// winner, `Nimber` for the value, and `MovesToNimber(0, _)` for the winning moves. It is never asked for a `Solution`,
/// nor for the `Winner` of a game with points.
pub type Engine = fn(Case<'_>, &Question) -> Result<Option<Answer>>;

/// The engines that a solver turns to.
pub struct Engines {
    /// These are asked in order, until one answers.
    pub specialists: &'static [Engine],
    /// This takes any game that they all decline.
    pub plain: Engine,
    /// Under `Strategy::Naive`, only this is asked.
    pub naive: Engine,
}

/// The position that a question is about, and the solver to ask about others.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub solver: &'a Solver,
    pub position: &'a Position,
}

impl<'a> Case<'a> {
    pub fn budget(self) -> &'a Budget {
        self.solver.budget()
    }
}
