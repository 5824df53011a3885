//! Impartial rulesets that split heaps, such as `move bar(m, k) + bar(m, n - k) for k in 1..<n`.
//!
//! Their arguments are integers, and all that their lines compute is affine in those and in the variables of their loops.
//! Nearly every smaller position is then reached, so `table.rs` fills a table of nimbers in order, and `rules.rs` finds
//! the symmetries that spare it most of the options.

mod plan;
mod rules;
mod sums;
mod table;

pub use rules::AffineRules;
pub use table::HeapTable;
