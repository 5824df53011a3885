//! Graphs, and the boards made by putting things on them.

mod board;
mod label;
mod shape;

pub use board::Board;
pub use label::Label;
pub use shape::{Graph, GraphBuilder, Incidence};
