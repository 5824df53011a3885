//! Notices a line of play that repeats a position, where it passes through more than one search.
//!
//! The kernel finds the cycles within a search. But one ruleset may move to another, whose search is a new question, and
//! that may lead back. So each plain search hands on a solver that knows the positions at which the earlier ones began.
//! Comparing a new position with all of those would take quadratic time. As in Brent's method, it is compared with just
//! one, the *checkpoint*, which moves on each time the length of the line doubles.

use super::Solver;
use crate::base::text::abbreviated;
use crate::base::{Budget, Error, Result, limits};
use crate::games::{Convention, Position};
use indexmap::IndexSet;
use std::sync::Arc;

/// How many positions of a cycle are shown.
const SHOWN: usize = 12;

/// Rulesets seldom lead to one another in a longer circle than this.
const RECENT: usize = 8;

pub struct Line {
    last: Position,
    earlier: Option<Arc<Line>>,
    length: usize,
    checkpoint: Position,
}

impl Line {
    /// The first stretch of the line that leads back to its own start, given that `next` repeats some position.
    fn cycle(&self, next: &Position) -> Vec<Position> {
        let mut backwards = vec![next];
        for line in std::iter::successors(Some(self), |line| line.earlier.as_deref()) {
            backwards.push(&line.last);
        }
        let mut seen = IndexSet::new();
        for position in backwards.into_iter().rev() {
            if let (start, false) = seen.insert_full(position) {
                return seen.into_iter().skip(start).cloned().collect();
            }
        }
        unreachable!("`next` is in the line already")
    }
}

impl Solver {
    /// Runs `search` with a solver whose line has gone on to `position`.
    pub fn through<T>(&self, position: &Position, search: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let mut line = Line {
            last: position.clone(),
            earlier: self.line.clone(),
            length: 1,
            checkpoint: position.clone(),
        };
        if let Some(earlier) = &self.line {
            if earlier.checkpoint == *position {
                return Err(repetition(&earlier.cycle(position), self.budget()));
            }
            line.length += earlier.length;
            if !line.length.is_power_of_two() {
                line.checkpoint = earlier.checkpoint.clone();
            }
        }
        let length = limits::LINE.admit(line.length)?;
        let further = Self { line: Some(Arc::new(line)), ..self.clone() };
        search(&further).map_err(|error| limits::hint_at_length(error, length))
    }

    /// Whether one of the last few searches that have led to the question in hand began at such a position.
    pub fn has_just_come_through(&self, test: impl Fn(&Position) -> bool) -> bool {
        let lines = std::iter::successors(self.line.as_deref(), |line| line.earlier.as_deref());
        lines.take(RECENT).any(|line| test(&line.last))
    }

    /// Whether the question in hand has been asked by a plain search.
    pub fn is_within_plain_search(&self) -> bool {
        self.line.is_some()
    }
}

/// The error for a game that goes round `cycle`.
pub fn repetition(cycle: &[Position], budget: &Budget) -> Error {
    let mut steps = Vec::new();
    for position in cycle.iter().take(SHOWN) {
        match position.script(budget) {
            Ok(script) => steps.push(abbreviated(&script, 200)),
            Err(error) => return error,
        }
    }
    if cycle.len() > SHOWN {
        steps.push(format!("… {} more", cycle.len() - SHOWN));
    }
    steps.push(steps[0].clone());
    let advice = match cycle[0].convention() {
        Convention::NamedWinner | Convention::ExtraMoves => {
            "if that is meant, say who wins then: `endless L`, `R` or `D`"
        }
        _ => "every move must make progress; add an argument that records what has been used",
    };
    Error::mistake("this ruleset repeats a position, so play might never end")
        .with_note(steps.join(" -> "))
        .with_advice(advice)
}
