//! Why a ruleset cannot be compiled.

use crate::base::{Error, Place};

pub const ADVICE_ON_GRAPHS: &str = "keep the graph as it is, beside a set of the vertices or edges that are in play";

/// The reason when unrolling has used up the work that it was allowed.
pub const TOO_LONG: &str = "the rules are too long when written out for this board";

/// What keeps a ruleset from being compiled.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub reason: String,
    /// What to write instead, if anything helps.
    pub advice: Option<&'static str>,
    pub place: Option<Place>,
    /// Whether it lies in the rules, so that a smaller board would meet it too.
    pub is_lasting: bool,
    /// Whether other questions about the same position would not meet it.
    pub is_of_question: bool,
}

impl Obstacle {
    pub fn lasting(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            advice: None,
            place: None,
            is_lasting: true,
            is_of_question: false,
        }
    }

    pub fn of_size(reason: impl Into<String>) -> Self {
        Self { is_lasting: false, ..Self::lasting(reason) }
    }

    pub fn of_question(reason: impl Into<String>) -> Self {
        Self { is_of_question: true, ..Self::lasting(reason) }
    }

    /// Points at the cause, unless something nearer to it already has.
    pub fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Where it is, the reason, and any advice.
    pub fn lines(self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(place) = &self.place {
            lines.push(format!("at `{}`", place.quote()));
        }
        lines.push(self.reason);
        lines.extend(self.advice.map(str::to_owned));
        lines
    }

    pub fn to_error(&self, ruleset: &str) -> Error {
        let message = format!("`{ruleset}` cannot be compiled: {}", self.reason);
        let error = Error::mistake(message).with_hint(self.advice.map(str::to_owned));
        match &self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}
