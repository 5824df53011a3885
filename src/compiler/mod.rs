//! The compiler: all that makes a user's rules run faster than the interpreter does.
//!
//! 1. `lower/` runs the body of a ruleset once on symbols, which gives a `ground::Program` for one board.
//! 2. `ground/` analyses that program, recognises the games that have an engine, and makes code on packed words.
//! 3. `engine/` takes a question through those stages, and searches the code on the kernel.
//!
//! `occupation/` does the like of step 1 for the conditions of an occupation game.

mod code;
mod ending;
mod engine;
mod ground;
mod heaps;
mod lower;
mod obstacle;
mod occupation;
mod typed;

pub use engine::{answer, compiled_form};
pub use occupation::require;
