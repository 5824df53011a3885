//! Graphs, and the boards made by putting things on them.

mod board;
mod connectivity;
pub mod enumerate;
pub mod formats;
pub mod generators;
mod label;
mod operations;
mod random;
mod shape;
mod symmetry;
mod words;

pub use board::Board;
pub use label::Label;
pub use operations::Product;
pub use random::random_graph;
pub use shape::{Graph, GraphBuilder, Incidence};
pub use symmetry::Network;
pub use words::word_graph;
