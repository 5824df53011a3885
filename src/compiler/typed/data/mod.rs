//! Values as machine words: their types, how each type is laid out, and what Rust does with words of a known layout.

mod boxes;
mod layout;
mod order;
mod packing;
mod subgraph;
mod types;
mod universe;
mod values;

pub use boxes::Boxes;
pub use layout::{Layout, with_offsets};
pub use packing::{BitReader, BitWriter};
pub use subgraph::{MOST_CUT_EDGES, Subgraph, Whole};
pub use types::{SequenceKind, Type};
pub use universe::{Universe, Universes};
pub use values::{Memory, StoreError};
