//! A map of search results that starts afresh when memory runs short.

use super::{Budget, Lease, Result};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::Deref;

/// Memory is leased in steps of this size.
const STEP: usize = 1 << 12;

pub struct Memo<K, V> {
    known: FxHashMap<K, V>,
    lease: Lease,
    used: usize,
    leased: usize,
    most: usize,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// A memo that takes at most one part in `share` of the memory.
    pub fn new(budget: &Budget, share: usize) -> Self {
        Self {
            known: FxHashMap::default(),
            lease: budget.lease(),
            used: 0,
            leased: 0,
            most: budget.memory() / share,
        }
    }

    /// Adds an entry that keeps `bytes` alive besides itself.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> Result<()> {
        // A growing table is at times three times the size of its entries.
        let bytes = bytes + 3 * size_of::<(K, V)>();
        self.used += bytes;
        if self.used > self.leased {
            let step = bytes.max(STEP);
            if self.leased + step > self.most || self.lease.grow(step).is_err() {
                self.known = FxHashMap::default();
                self.lease.shrink(self.leased);
                self.used = bytes;
                self.leased = 0;
                self.lease.grow(step)?;
            }
            self.leased += step;
        }
        self.known.insert(key, value);
        Ok(())
    }
}

impl<K, V> Deref for Memo<K, V> {
    type Target = FxHashMap<K, V>;

    fn deref(&self) -> &Self::Target {
        &self.known
    }
}
