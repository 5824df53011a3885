//! The specialists. Each adds to the kernel what is known about one family of games: its theorems, its packed state,
//! its keys and its order of moves. `named.rs` is a short one to read first.

mod coloring;
pub mod connection;
pub mod cop_number;
pub mod heaps;
pub mod kayles;
pub mod kinds;
mod misere;
mod named;
mod neighboring;
mod occupation;
pub mod placement;
pub mod poset;
mod positional;
pub mod small_sums;
pub mod stacked;
mod sum;
mod token;

pub use misere::misere_quotient;

use super::solver::Engine;

/// Where two take the same position, the earlier is asked first.
pub const SPECIALISTS: &[Engine] = &[
    sum::answer,
    heaps::answer,
    named::answer_by_value,
    named::answer_by_negation,
    token::answer,
    misere::sums::answer,
    kayles::answer,
    misere::answer,
    neighboring::answer,
    coloring::answer,
    occupation::answer,
    positional::answer,
    kinds::sums::answer,
];
