//! The theory of short games: players, outcomes and canonical values.

mod outcome;

pub use outcome::{Outcome, Player};
