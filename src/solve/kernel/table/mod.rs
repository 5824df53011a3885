//! The transposition table: whole keys of any width, each with a small entry.
//!
//! It grows by linear hashing: it adds a segment and moves half of each old bucket there, so nothing is ever held
//! twice. At the memory limit it evicts what took the least work to find. A race between threads can lose an entry, as
//! an eviction does, but never gives a key the entry of another.

mod bucket;
mod memory;
#[cfg(test)]
mod tests;

use crate::base::{Budget, Lease};
use bucket::{Bucket, Segment};
pub use memory::{prefetch, zeroed};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};

/// The first segment has this many buckets, and each later one as many as all before it.
const FIRST_BUCKETS: usize = 8;
const SEGMENTS: usize = 28;
/// A table with fewer buckets grows when it is half full, and a larger one at three quarters.
const SMALL_TABLE: usize = 1 << 13;
/// Growth leaves one part in this many of the budget for other uses.
const RESERVED_PART: usize = 8;

/// How many bits an entry has. The discriminant is how many half words it takes beside its key.
#[derive(Clone, Copy)]
pub enum EntrySize {
    Bits2 = 0,
    Bits32 = 1,
    Bits64 = 2,
}

/// A key with its hash, which is computed once for any number of uses.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    words: &'a [u64],
    hash: u64,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Self {
        let fold = |left: u64, right: u64| {
            let wide = u128::from(left) * u128::from(right);
            wide as u64 ^ (wide >> 64) as u64
        };
        let mixed = words
            .iter()
            .fold(0x243f_6a88_85a3_08d3, |hash, word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15));
        Self { words, hash: fold(mixed, 0xd6e8_feb8_6659_fd93) }
    }

    /// A key whose hash `new` has already computed.
    #[inline(always)]
    pub fn with_hash(words: &'a [u64], hash: u64) -> Self {
        Self { words, hash }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub fn words(self) -> &'a [u64] {
        self.words
    }

    /// At least 2, so that no key comes near to matching an empty slot.
    #[inline(always)]
    fn tag(self) -> u8 {
        ((self.hash >> 56) as u8).max(2)
    }
}

/// A cache that any number of threads may read and write. It may forget any entry.
pub struct Table {
    key_words: usize,
    /// The half words of one key and its entry.
    stride: usize,
    buckets: AtomicUsize,
    segments: [OnceLock<Segment>; SEGMENTS],
    evictions: AtomicUsize,
    /// How many times as many evictions as usual a large table bears before it grows.
    pub patience: usize,
    is_at_bound: AtomicBool,
    budget: Budget,
    /// Whoever holds this is growing the table.
    lease: Mutex<Lease>,
}

impl Table {
    /// An empty table, which allocates nothing until the first insertion.
    pub fn new(key_words: usize, size: EntrySize, budget: &Budget) -> Self {
        Self {
            key_words,
            stride: 2 * key_words + size as usize,
            buckets: AtomicUsize::new(FIRST_BUCKETS),
            segments: [const { OnceLock::new() }; SEGMENTS],
            evictions: AtomicUsize::new(0),
            patience: 1,
            is_at_bound: AtomicBool::new(false),
            budget: budget.clone(),
            lease: Mutex::new(budget.lease()),
        }
    }

    pub fn key_words(&self) -> usize {
        self.key_words
    }

    pub fn entry_size_is(&self, size: EntrySize) -> bool {
        self.stride == 2 * self.key_words + size as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key<'_>) -> Option<u64> {
        debug_assert_eq!(key.words.len(), self.key_words);
        self.home(key)?.get(key)
    }

    /// Starts to load the key's bucket, so that the cache misses of several keys overlap.
    #[inline(always)]
    pub fn prefetch(&self, key: Key<'_>) {
        if let Some(bucket) = self.home(key) {
            bucket.prefetch(key);
        }
    }

    /// Sets the entry of `key`, which took `work` positions to find.
    #[inline(always)]
    pub fn insert(&self, key: Key<'_>, entry: u64, work: u64) {
        debug_assert_eq!(key.words.len(), self.key_words);
        loop {
            let bucket = self.home(key);
            if bucket.is_none_or(|bucket| bucket.is_full()) && self.make_room(bucket.is_none()) {
                continue;
            }
            if let Some(bucket) = bucket {
                bucket.put(key, entry, work);
            }
            return;
        }
    }

    #[inline(always)]
    fn home(&self, key: Key<'_>) -> Option<Bucket<'_>> {
        self.bucket(index_among(self.buckets.load(Acquire), key.hash))
    }

    #[inline(always)]
    fn bucket(&self, index: usize) -> Option<Bucket<'_>> {
        let level = segment_of(index);
        let first = (FIRST_BUCKETS / 2) << level & !(FIRST_BUCKETS - 1);
        Some(self.segments.get(level)?.get()?.bucket(index - first, self.stride))
    }

    /// Grows the table if it is time to, and says whether it did.
    #[cold]
    fn make_room(&self, is_unallocated: bool) -> bool {
        if self.is_at_bound.load(Relaxed) {
            return false;
        }
        let old = self.buckets.load(Acquire);
        let tolerated = if old < SMALL_TABLE { old / 64 } else { old / 4 * self.patience };
        if !is_unallocated && self.evictions.fetch_add(1, Relaxed) < tolerated {
            return false;
        }
        let Ok(mut lease) = self.lease.try_lock() else {
            return false;
        };
        if self.buckets.load(Acquire) != old || self.is_at_bound.load(Relaxed) {
            return true;
        }
        let level = if is_unallocated { 0 } else { segment_of(old) };
        if self.segments[level].get().is_some() {
            return true;
        }
        let added = self.lease_buckets(&mut lease, old, if is_unallocated { old } else { old / 4 + 1 });
        self.is_at_bound.store(added < old || level + 1 == SEGMENTS, Relaxed);
        if added > 0 {
            self.segments[level].get_or_init(|| Segment::new(added, self.stride));
        }
        if !is_unallocated {
            self.split(old, added);
        }
        self.evictions.store(0, Relaxed);
        added > 0
    }

    /// Sets aside up to `wanted` buckets, or none if fewer than `least` fit.
    fn lease_buckets(&self, lease: &mut Lease, wanted: usize, least: usize) -> usize {
        let bytes = Segment::bytes_per_bucket(self.stride);
        let reserved = self.budget.memory() / RESERVED_PART;
        let spare = self
            .budget
            .spare_memory_for(wanted.saturating_mul(bytes).saturating_add(reserved));
        let within_budget = wanted.min(spare.saturating_sub(reserved) / bytes);
        let granted = self.budget.machine_allows(within_budget * bytes) / bytes;
        if granted >= least && lease.grow(granted * bytes).is_ok() {
            granted
        } else {
            0
        }
    }

    /// Moves into each of the `added` new buckets the entries that now belong there.
    fn split(&self, old: usize, added: usize) {
        let mut words = vec![0; self.key_words];
        // After a stop the rest are left unmoved, which only loses them.
        for index in (0..added).take_while(|_| self.budget.check().is_ok()) {
            let (Some(from), Some(to)) = (self.bucket(index), self.bucket(old + index)) else {
                break;
            };
            from.split(to, &mut words, |key| key.hash as usize & old != 0);
            // No thread looks at a new bucket before this, so it was written without its lock.
            if index % 1024 == 1023 {
                self.buckets.store(old + index + 1, Release);
            }
        }
        self.buckets.store(old + added, Release);
    }
}

#[inline(always)]
fn segment_of(bucket: usize) -> usize {
    ((bucket / (FIRST_BUCKETS / 2)) | 1).ilog2() as usize
}

/// The bucket of a hash: by one more bit where that bucket has been split.
#[inline(always)]
fn index_among(buckets: usize, hash: u64) -> usize {
    let mask = usize::MAX >> (buckets - 1).leading_zeros();
    let index = hash as usize & mask;
    if index < buckets { index } else { index & mask >> 1 }
}
