//! Checks a proof against the plain rules. Nothing here searches, and nothing here uses the solver.
//!
//! A proof walks down the game's tree, and states a fact about each position as it leaves it. A fact is checked against
//! the facts before it, so none can rest on itself. Read `format`, `parts`, `facts` and `checker`, in that order.

mod checker;
mod facts;
mod format;
mod kayles;
mod parts;
pub mod token;

pub use checker::{Checker, Goal};
pub use facts::{Facts, Guarantee};
pub use format::{Claim, ClaimedAnswer, MOST_REFUTED, OUTCOMES, Step, WINNERS};
pub use kayles::{KaylesBoard, members};
pub use parts::{Choice, Part, Parts, Split};

use crate::base::{Error, Result};

/// Fails the step in hand, for this reason, unless `holds`.
fn require(holds: bool, reason: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failed(reason)) }
}
