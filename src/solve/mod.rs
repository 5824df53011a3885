//! Who wins, and how. Each room here imports only those listed below it.
//!
//! | room | job |
//! |---|---|
//! | `engines/` | The specialists: what is known about one family of games. |
//! | `naive/` | The definitions, against which all else is tested. |
//! | `plain/` | The search by the rules alone, for any game that no engine takes. |
//! | `solver/` | `Question`, `Answer`, and the `Solver` that takes one to the other. Start here. |
//! | `kernel/` | The searches that every game shares, and their tables. |
//! | `store/` | Work that outlives the process. |

pub mod engines;
pub mod kernel;
mod naive;
mod plain;
pub mod solver;
pub mod store;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use engines::heaps::{Period, observed_period, proved_period};
pub use solver::{Pace, RulesMode, Solution, Solver, Strategy, optimal};

use crate::base::Budget;
use solver::Engines;

static ENGINES: Engines = Engines {
    specialists: engines::SPECIALISTS,
    plain: plain::answer,
    naive: naive::answer,
};

impl Solver {
    /// A solver with every engine of this room. It reads users' rulesets plainly, unless it is given a compiler.
    pub fn new(budget: Budget) -> Self {
        Self::with_engines(&ENGINES, budget)
    }
}
