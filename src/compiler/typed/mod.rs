//! Compiles a ruleset once, to typed code that keeps its loops and calls and takes the board as data.
//!
//! | part | job |
//! |---|---|
//! | `data/` | Types, and how their values lie in words and are packed into states. |
//! | `knowledge/` | What has been learnt of a ruleset, and what its code asks of the interpreter. |
//! | `generator/` | Writes the code. |
//! | `runtime/` | Runs it on one board. |

mod compiled;
mod data;
mod generator;
mod knowledge;
mod runtime;
mod show;
mod slowness;

pub use compiled::{Compiled, Entry, MOVE_NUMBERS};
pub use generator::compile;
pub use knowledge::{FixedValues, Knowledge, Lesson};
pub use runtime::{Fault, Instance, Part, Runtime, is_same_position};
