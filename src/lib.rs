//! A small language and exact solver for combinatorial games on graphs.

mod base;
mod cgt;
#[cfg(feature = "cli")]
mod cli;
mod eval;
mod games;
mod graph;
mod reduce;
mod report;
mod solve;
mod syntax;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
