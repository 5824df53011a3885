//! One thread's table of the entries that took little work, small enough to stay in the processor's cache.
//!
//! Where positions are quick and seldom come up twice, nine entries in ten are such, and hardly any is read again after
//! its first moments. Keeping them out of the shared table makes that a tenth of the size, and Geography 1.5 times as fast.

use crate::base::{Budget, Lease};
use crate::solve::kernel::table::{Key, prefetch};
use std::cell::Cell;

const SLOTS: usize = 1 << 14;
/// The work that an entry needs to be shared, while the hits here are fewer than so many in 100 positions.
const LEAST_WORK_SHARED: [(u64, u64); 3] = [(25, 32), (35, 12), (u64::MAX, 4)];

pub struct RecentEntries {
    /// For each slot, a key and one more than its entry.
    slots: Vec<Cell<u64>>,
    pub least_work_shared: u64,
    hits: Cell<u64>,
    /// The thread's count of positions when this was made.
    since: u64,
    _lease: Lease,
}

impl RecentEntries {
    /// `None` if memory is short.
    pub fn new(key_words: usize, positions: u64, budget: &Budget) -> Option<Self> {
        let length = SLOTS * (key_words + 1);
        let mut lease = budget.lease();
        lease
            .grow(Some(8 * length).filter(|bytes| 8 * bytes * budget.most_threads() <= budget.memory())?)
            .ok()?;
        let slots = vec![Cell::new(0); length];
        let least_work_shared = LEAST_WORK_SHARED[0].1;
        Some(Self {
            slots,
            least_work_shared,
            hits: Cell::new(0),
            since: positions,
            _lease: lease,
        })
    }

    /// Shares more, the more often positions come up again.
    pub fn adapt(&mut self, positions: u64) {
        let rate = 100 * self.hits.get() / (positions - self.since + 1);
        self.least_work_shared = LEAST_WORK_SHARED.iter().find(|row| rate < row.0).map_or(0, |row| row.1);
    }

    #[inline(always)]
    fn start(key: Key<'_>) -> usize {
        (key.hash() >> 32) as usize % SLOTS * (key.words().len() + 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key<'_>) {
        prefetch(&self.slots[Self::start(key)]);
    }

    #[inline(always)]
    pub fn get(&self, key: Key<'_>) -> Option<u64> {
        let (entry, words) = self.slots[Self::start(key)..][..=key.words().len()].split_last()?;
        let entry = entry
            .get()
            .checked_sub(1)
            .filter(|_| words.iter().map(Cell::get).eq(key.words().iter().copied()))?;
        self.hits.set(self.hits.get() + 1);
        Some(entry)
    }

    #[inline(always)]
    pub fn insert(&self, key: Key<'_>, entry: u64) {
        let slot = &self.slots[Self::start(key)..][..=key.words().len()];
        for (cell, &word) in slot.iter().zip(key.words()) {
            cell.set(word);
        }
        slot[key.words().len()].set(entry + 1);
    }
}
