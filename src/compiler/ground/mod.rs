//! Ground programs: a user's ruleset written out for one board, as guards and effects on small variables.
//!
//! `compiler/lower/` builds a `Program`. From there:
//!
//! | folder | job |
//! |---|---|
//! | `terms/` | The truths and integers that a program is made of. |
//! | `classes/` | Recognises games that have engines of their own. |
//! | `analysis/` | Finds what can still matter, the symmetries and the independent parts. |
//! | `packed/` | Turns all that into code on machine words, for `compiler/engine/` to search. |

pub mod analysis;
pub mod classes;
pub mod packed;
mod program;
mod terms;

pub use super::ending::Ending;
pub use program::{Effect, Faults, Move, Program};
pub use terms::{Codes, Node, Operands, Operator, Substitution, Term, Terms, TooMuchWork, Variable, Walk};
