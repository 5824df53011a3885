//! What every layer shares: errors, budgets, limits and text.

mod bits;
pub mod budget;
mod decode;
pub mod digest;
pub mod error;
pub mod limits;
pub mod memo;
pub mod ruleset_log;
pub mod source;
pub mod stack;
pub mod stoppable;
pub mod text;
pub mod text_table;
mod time_limit;
pub mod tuning;

pub use bits::Bits;
pub use budget::{Budget, Lease};
pub use decode::{composed, decode};
pub use error::{Error, ErrorKind, Result};
pub use memo::Memo;
pub use source::{Place, Source};
pub use stack::deeper;
pub use text_table::TextTable;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes a lock, even if a thread has panicked while it held it. That panic is reported, and a second would only hide it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A natural number of any size: a heap, a block or a nimber. Small ones do not allocate.
pub type Count = dashu_int::UBig;

/// The counts from `start` up to, but not including, `end`.
pub fn counts(start: Count, end: Count) -> impl Iterator<Item = Count> {
    std::iter::successors(Some(start), |count| Some(count + 1u8)).take_while(move |count| *count < end)
}
