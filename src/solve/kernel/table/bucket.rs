//! A bucket of the table: twelve slots, and a header with a byte of each key's hash.
//!
//! Headers lie apart from the slots, so most misses read only a small array that stays in the processor's cache. Each
//! header is a sequence lock: its version is odd while a thread writes, and a reader who sees it change reports a miss.

use super::{Key, prefetch, zeroed};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, fence};

const SLOTS: usize = 12;
/// The low bits of a note, which hold the smallest entries. The rest is the logarithm of the work.
const ENTRY_IN_NOTE: u8 = 3;

#[derive(Default)]
#[repr(align(32))]
struct Header {
    /// A byte for each slot, which is zero while the slot is empty. Slots fill from the first.
    tags: [AtomicU64; 2],
    notes: [AtomicU8; SLOTS],
    version: AtomicU32,
}

pub struct Segment {
    headers: Box<[Header]>,
    /// For each slot, its key and then its entry, in half words.
    slots: Box<[AtomicU32]>,
}

impl Segment {
    pub fn bytes_per_bucket(stride: usize) -> usize {
        size_of::<Header>() + SLOTS * stride * size_of::<u32>()
    }

    pub fn new(buckets: usize, stride: usize) -> Self {
        Self {
            headers: zeroed(buckets),
            slots: zeroed(buckets * SLOTS * stride),
        }
    }

    #[inline(always)]
    pub fn bucket(&self, index: usize, stride: usize) -> Bucket<'_> {
        Bucket {
            header: &self.headers[index],
            slots: &self.slots,
            first: index * SLOTS,
            stride,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bucket<'a> {
    header: &'a Header,
    /// All of the segment's, of which this bucket's start at `first`.
    slots: &'a [AtomicU32],
    first: usize,
    stride: usize,
}

impl<'a> Bucket<'a> {
    #[inline(always)]
    pub fn get(self, key: Key<'_>) -> Option<u64> {
        let version = self.header.version.load(Acquire);
        let slot = self.find(key)?;
        let entry = match &self.slot(slot)[2 * key.words.len()..] {
            [] => (self.note(slot) & ENTRY_IN_NOTE).into(),
            [low] => low.load(Relaxed).into(),
            halves => joined(halves),
        };
        fence(Acquire);
        (version.is_multiple_of(2) && self.header.version.load(Relaxed) == version).then_some(entry)
    }

    #[inline(always)]
    pub fn prefetch_header(self) {
        prefetch(self.header);
    }

    #[inline(always)]
    pub fn prefetch_slot(self, key: Key<'_>) {
        let slot = self.matches(key).trailing_zeros() as usize / 8;
        if slot < SLOTS {
            prefetch(&self.slot(slot)[0]);
        }
    }

    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.header.tags[1].load(Relaxed) >> (8 * (SLOTS - 9)) != 0
    }

    /// Writes to the key's own slot, or else to an empty one, or else to the one that took the least work.
    #[inline(always)]
    pub fn put(self, key: Key<'_>, entry: u64, work: u64) {
        let Some(version) = self.lock() else { return };
        let mut cost = (((work | 1).ilog2() as u8) << 2) | ENTRY_IN_NOTE;
        let slot = if let Some(slot) = self.find(key) {
            cost = cost.max(self.note(slot) | ENTRY_IN_NOTE);
            slot
        } else {
            let slot = if self.is_full() { self.cheapest(key) } else { self.filled() };
            self.set_tags(self.tags() & !(0xff << (8 * slot)) | u128::from(key.tag()) << (8 * slot));
            for (halves, &word) in self.slot(slot).chunks_exact(2).zip(key.words) {
                store_halves(halves, word);
            }
            slot
        };
        store_halves(&self.slot(slot)[2 * key.words.len()..], entry);
        self.header.notes[slot].store(cost & (entry as u8 | !ENTRY_IN_NOTE), Relaxed);
        self.unlock(version);
    }

    /// Hands the entries that `moves` picks to an empty bucket that no other thread sees yet.
    pub fn split(self, empty: Self, words: &mut [u64], moves: impl Fn(Key<'_>) -> bool) {
        let Some(version) = self.lock() else { return };
        let buckets = [self, empty];
        let old_tags = self.tags().to_le_bytes();
        let mut tags = [[0; 16]; 2];
        let mut filled = [0; 2];
        for (slot, &tag) in old_tags.iter().enumerate().take(self.filled()) {
            for (word, halves) in words.iter_mut().zip(self.slot(slot).chunks_exact(2)) {
                *word = joined(halves);
            }
            let side = usize::from(moves(Key::new(words)));
            let target = buckets[side];
            let place = filled[side];
            for (to, from) in target.slot(place).iter().zip(self.slot(slot)) {
                to.store(from.load(Relaxed), Relaxed);
            }
            target.header.notes[place].store(self.note(slot), Relaxed);
            tags[side][place] = tag;
            filled[side] += 1;
        }
        for (bucket, tags) in buckets.iter().zip(tags) {
            bucket.set_tags(u128::from_le_bytes(tags));
        }
        self.unlock(version);
    }

    /// The top bit of each byte that equals the key's tag, and seldom of a filled one above it.
    #[inline(always)]
    fn matches(self, key: Key<'_>) -> u128 {
        const ONES: u128 = u128::MAX / 0xff;
        let difference = self.tags() ^ (ONES * u128::from(key.tag()));
        difference.wrapping_sub(ONES) & !difference & ONES << 7
    }

    #[inline(always)]
    fn find(self, key: Key<'_>) -> Option<usize> {
        let mut matches = self.matches(key);
        while matches != 0 {
            let slot = matches.trailing_zeros() as usize / 8;
            if slot < self.filled() && self.holds(slot, key) {
                return Some(slot);
            }
            matches &= matches - 1;
        }
        None
    }

    #[inline(always)]
    fn holds(self, slot: usize, key: Key<'_>) -> bool {
        let halves = self.slot(slot);
        let mut word = 0;
        while word < key.words.len() && joined(&halves[2 * word..]) == key.words[word] {
            word += 1;
        }
        word == key.words.len()
    }

    /// Ties are broken by the new key's hash, so that no one slot takes every newcomer.
    fn cheapest(self, key: Key<'_>) -> usize {
        let rank =
            |slot: usize| usize::from(self.note(slot) >> 2) << 8 | (slot ^ usize::from(key.tag() % 16)) << 4 | slot;
        (0..SLOTS).map(rank).fold(usize::MAX, usize::min) % 16
    }

    #[inline(always)]
    fn filled(self) -> usize {
        16 - self.tags().leading_zeros() as usize / 8
    }

    #[inline(always)]
    fn tags(self) -> u128 {
        u128::from(self.header.tags[0].load(Relaxed)) | u128::from(self.header.tags[1].load(Relaxed)) << 64
    }

    #[inline(always)]
    fn set_tags(self, tags: u128) {
        self.header.tags[0].store(tags as u64, Relaxed);
        self.header.tags[1].store((tags >> 64) as u64, Relaxed);
    }

    #[inline(always)]
    fn note(self, slot: usize) -> u8 {
        self.header.notes[slot].load(Relaxed)
    }

    #[inline(always)]
    fn slot(self, slot: usize) -> &'a [AtomicU32] {
        &self.slots[(self.first + slot) * self.stride..][..self.stride]
    }

    /// Fails if another thread is writing.
    #[inline(always)]
    fn lock(self) -> Option<u32> {
        let version = self.header.version.load(Relaxed) & !1;
        self.header
            .version
            .compare_exchange(version, version + 1, Acquire, Relaxed)
            .ok()?;
        fence(Release);
        Some(version)
    }

    #[inline(always)]
    fn unlock(self, version: u32) {
        self.header.version.store(version.wrapping_add(2), Release);
    }
}

#[inline(always)]
fn joined(halves: &[AtomicU32]) -> u64 {
    u64::from(halves[0].load(Relaxed)) | u64::from(halves[1].load(Relaxed)) << 32
}

/// Stores as much of `word` as there is room for.
#[inline(always)]
fn store_halves(halves: &[AtomicU32], word: u64) {
    for (half, bits) in halves.iter().zip([word as u32, (word >> 32) as u32]) {
        half.store(bits, Relaxed);
    }
}
