//! A filter in front of the table, for a space whose keys are costly to make.
//!
//! A *fingerprint* is a cheap number that parts with the same key share. For each one, this notes which nimbers such parts
//! have been found to have. If the nimber that a search hopes for is not among them, the table cannot help, and the key is
//! never made. As in a Bloom filter, a false hint costs only time.

use crate::base::Budget;
use crate::solve::kernel::table::{EntrySize, Key, Table};
use std::sync::OnceLock;

/// A lost hint costs little.
const PATIENCE: usize = 48;

/// An entry has a bit for each nimber, modulo 32. A space without fingerprints never makes the table.
#[derive(Default)]
pub struct Hints(OnceLock<Box<Table>>);

impl Hints {
    #[inline(always)]
    pub fn has(&self, fingerprint: u64, nimber: u32) -> bool {
        let Some(table) = self.0.get() else { return false };
        table.get(Key::new(&[fingerprint])).unwrap_or(0) >> (nimber % 32) & 1 == 1
    }

    #[inline(always)]
    pub fn add(&self, fingerprint: u64, nimber: u32, work: u64, budget: &Budget) {
        let table = self.0.get_or_init(|| {
            let mut table = Box::new(Table::new(1, EntrySize::Bits32, budget));
            table.patience = PATIENCE;
            table
        });
        let words = [fingerprint];
        let key = Key::new(&words);
        table.insert(key, table.get(key).unwrap_or(0) | 1 << (nimber % 32), work);
    }
}
