//! The rulesets, one to a file. Each lists its moves as its definition does, and knows nothing of solving.

mod misere;
mod position;
pub mod token;

pub use misere::Misere;
pub use position::{Flow, Game, Move, Position, Visit};
