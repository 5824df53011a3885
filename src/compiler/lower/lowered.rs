//! A user's ruleset on one board as a ground program, or the reason why it has none.

use crate::base::{Error, Place, Result};
use crate::compiler::ground::Program;
use crate::games::scripted::Key;

pub type Lowering = std::result::Result<Lowered, Obstacle>;

pub struct Lowered {
    pub program: Program,
    pub encoding: Box<dyn Encoding>,
}

/// Translates between the arguments of positions and the codes of a program's variables.
pub trait Encoding: Send + Sync {
    /// Whether a position has the same arguments, as far as they never change.
    fn has_board_of(&self, key: &Key) -> bool;

    /// Gives `None` unless the variables have room for the position.
    fn encode(&self, key: &Key) -> Option<Vec<usize>>;

    fn decode(&self, codes: &[usize]) -> Result<Key>;

    /// Lowers the rules again, with room for these positions too, and some to spare.
    fn widened(&self, keys: &[Key]) -> Result<Lowering>;
}

/// What keeps a ruleset from being compiled.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub reason: String,
    /// What to write instead, if anything helps.
    pub advice: Option<&'static str>,
    pub place: Option<Place>,
    /// Whether it lies in the rules, so that a smaller board would meet it too.
    pub is_lasting: bool,
}

impl Obstacle {
    pub fn lasting(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            advice: None,
            place: None,
            is_lasting: true,
        }
    }

    pub fn of_size(reason: impl Into<String>) -> Self {
        Self { is_lasting: false, ..Self::lasting(reason) }
    }

    /// Points at the cause, unless something nearer to it already has.
    pub fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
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
