//! The search that every family of games shares.
//!
//! A family describes its positions as a `Space`, and lists their options for one of five drivers:
//!
//! | question | it implements | and asks a |
//! |---|---|---|
//! | who wins | `WinSpace` | `WinSearch` |
//! | the score | `ScoreSpace` | `ScoreSearch` |
//! | the nimber | `NimberSpace` | `NimberSearch` |
//! | the value | `ValueSpace` | `ValueSearch` |
//! | who wins where positions repeat | `CyclicSpace` | `Retrograde` |
//!
//! Read `space.rs` and `win.rs` first; `tests/toys.rs` has a small space for each driver. Under the drivers,
//! `search.rs` starts the threads, `worker.rs` is one of them, and `table/` is what they share. With a store,
//! `journal.rs` keeps the costly entries.

mod cache;
mod components;
mod encoder;
mod hints;
mod history;
mod horizon;
mod interner;
mod journal;
pub mod marks;
mod nimber;
mod retrograde;
mod score;
mod search;
mod space;
mod symmetry;
pub mod table;
pub mod team;
#[cfg(test)]
mod tests;
mod value;
mod win;
mod worker;

pub use cache::SearchCache;
pub use components::Neighborhoods;
pub use encoder::{ComponentEncoder, plain_key};
pub use history::{History, TypicalWork};
pub use horizon::{EndlessSearch, ShortWins};
pub use interner::Interner;
pub use nimber::{NimberOptions, NimberSearch, NimberSpace, OpenOption, capped, mex_of};
pub use retrograde::{CyclicSpace, Fate, ForcedScore, Listing, Piece, Retrograde, Step};
pub use score::{Bounds, INFINITE, Score, ScoreSearch, ScoreSpace};
pub use space::{Edge, Space, Trial};
pub use symmetry::Symmetries;
pub use value::{ValueOptions, ValueSearch, ValueSpace};
pub use win::{WinSearch, WinSpace, proof_bit};
