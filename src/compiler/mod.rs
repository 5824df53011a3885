//! The compiler: all that makes a user's rules run faster than the interpreter does.
//!
//! - `typed/` compiles a ruleset once, for all its boards, to code on packed states.
//! - `lower/` runs a ruleset on symbols, which unrolls it to a `ground::Program` for one board.
//! - `ground/` analyses that program, recognises the games that have an engine, and makes code of it too.
//! - `code/` is the language of both kinds of code. It interprets them, or runs them as machine code.
//! - `edge_order.rs` and `edge_uses.rs` let both kinds of code forget the order in which a graph has gained its edges.
//! - `heaps/` fills a table for rules that only shrink and split a heap.
//! - `engine/` takes a question through those stages, and searches the code on the kernel.
//!
//! `occupation/` does the like of `lower/` for the conditions of an occupation game.

mod code;
mod edge_order;
mod edge_uses;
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
