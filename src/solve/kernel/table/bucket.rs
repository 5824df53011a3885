//! A bucket of the table: twelve slots, and a header with a byte of each key's hash.
//!
//! Headers lie apart from the slots, so a miss needs only a small array that stays in the processor's cache. Each header is
//! a sequence lock: its version is odd while a thread writes, and a reader who sees it change reports a miss.
//!
//! A key goes to its own third of the bucket if there is room. So its slot can be loaded together with the header, and a
//! hit waits for the memory once instead of twice.

use super::{Key, prefetch, zeroed};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, fence};

const SLOTS: usize = 12;
const SLOTS_PER_GROUP: usize = 4;
const CACHE_LINE: usize = 64;
/// The low bits of a note, which hold the smallest entries. The rest is the logarithm of the work.
const ENTRY_IN_NOTE: u8 = 3;

#[derive(Default)]
#[repr(align(32))]
struct Header {
    /// A byte for each even slot, and one for each odd slot. It is zero while the slot is empty.
    tags: [AtomicU64; 2],
    notes: [AtomicU8; SLOTS],
    version: AtomicU32,
}

pub struct Segment {
    headers: Box<[Header]>,
    /// For each slot, its key and then its entry, in half words. They begin at `start`, on a line of the cache.
    slots: Box<[AtomicU32]>,
    start: usize,
}

impl Segment {
    pub fn bytes_per_bucket(stride: usize) -> usize {
        size_of::<Header>() + SLOTS * stride * size_of::<u32>()
    }

    pub fn new(buckets: usize, stride: usize) -> Self {
        let halves_per_line = CACHE_LINE / size_of::<u32>();
        let slots: Box<[AtomicU32]> = zeroed(buckets * SLOTS * stride + halves_per_line);
        let start = slots.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u32>();
        Self { headers: zeroed(buckets), slots, start }
    }

    #[inline(always)]
    pub fn bucket(&self, index: usize, stride: usize) -> Bucket<'_> {
        Bucket {
            header: &self.headers[index],
            slots: &self.slots,
            first: self.start + index * SLOTS * stride,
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
    pub fn prefetch(self, key: Key<'_>) {
        prefetch(self.header);
        prefetch(&self.slots[self.first + group_of(key) * self.stride]);
    }

    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.tagged(0).first().is_none()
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
            let empty = self.tagged(0);
            let slot = empty
                .from(group_of(key))
                .first()
                .or(empty.first())
                .unwrap_or_else(|| self.cheapest(key));
            self.set_tag(slot, key.tag());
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
        for slot in (0..SLOTS).filter(|&slot| self.tag(slot) != 0) {
            for (word, halves) in words.iter_mut().zip(self.slot(slot).chunks_exact(2)) {
                *word = joined(halves);
            }
            if !moves(Key::new(words)) {
                continue;
            }
            for (to, from) in empty.slot(slot).iter().zip(self.slot(slot)) {
                to.store(from.load(Relaxed), Relaxed);
            }
            empty.header.notes[slot].store(self.note(slot), Relaxed);
            empty.set_tag(slot, self.tag(slot));
            self.set_tag(slot, 0);
        }
        self.unlock(version);
    }

    /// The slots with this tag, and seldom one whose tag differs in the last bit. No tag is 1, so that is never empty.
    #[inline(always)]
    fn tagged(self, tag: u8) -> Slots {
        const ONES: u64 = 0x0101_0101_0101;
        let of_half = |tags: &AtomicU64| {
            let difference = tags.load(Relaxed) ^ (ONES * u64::from(tag));
            (difference.wrapping_sub(ONES) & !difference) >> 7 & ONES
        };
        Slots(of_half(&self.header.tags[0]) | of_half(&self.header.tags[1]) << 4)
    }

    #[inline(always)]
    fn find(self, key: Key<'_>) -> Option<usize> {
        let mut candidates = self.tagged(key.tag());
        loop {
            let slot = candidates.first()?;
            if self.holds(slot, key) {
                return Some(slot);
            }
            candidates = candidates.from(slot + 1);
        }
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
    fn tag(self, slot: usize) -> u8 {
        (self.header.tags[slot % 2].load(Relaxed) >> (slot / 2 * 8)) as u8
    }

    #[inline(always)]
    fn set_tag(self, slot: usize, tag: u8) {
        let tags = &self.header.tags[slot % 2];
        let shift = slot / 2 * 8;
        tags.store(tags.load(Relaxed) & !(0xff << shift) | u64::from(tag) << shift, Relaxed);
    }

    #[inline(always)]
    fn note(self, slot: usize) -> u8 {
        self.header.notes[slot].load(Relaxed)
    }

    #[inline(always)]
    fn slot(self, slot: usize) -> &'a [AtomicU32] {
        &self.slots[self.first + slot * self.stride..][..self.stride]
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

/// A set of slots, with every fourth bit for one.
#[derive(Clone, Copy)]
struct Slots(u64);

impl Slots {
    #[inline(always)]
    fn first(self) -> Option<usize> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize / 4)
    }

    /// Those that do not come before `slot`.
    #[inline(always)]
    fn from(self, slot: usize) -> Self {
        Self(self.0 & u64::MAX << (4 * slot))
    }
}

/// The first slot that a key tries. It goes by bits of the hash that neither the tag nor the bucket does.
#[inline(always)]
fn group_of(key: Key<'_>) -> usize {
    usize::from((key.hash >> 48) as u8) * (SLOTS / SLOTS_PER_GROUP) / 256 * SLOTS_PER_GROUP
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
