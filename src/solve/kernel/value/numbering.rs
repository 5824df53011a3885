//! Numbers for values, which are too large for the table. When memory is short, the values that took the least work
//! are forgotten. A number is never used again, so an entry that holds a forgotten one is just a miss.

use crate::base::{Budget, Lease, lock};
use crate::cgt::{Canonical, SmallNumber};
use crate::solve::kernel::journal::Entries;
use crate::solve::kernel::marks::mark;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard};

/// What a value takes in two maps that are about to grow, besides its options.
const BYTES_PER_VALUE: usize = 256;
/// The values take at most one part in this many of the memory.
const SHARE: usize = 4;
/// A value that is a small number needs none. Its entry is this bit and the number itself.
const IS_SMALL_NUMBER: u64 = 1 << 63;
const RECENT_SLOTS: usize = 1 << 10;

pub struct ValueNumbering(Mutex<Known>);

struct Known {
    /// Each value's number, and the most work that a part with that value took.
    numbers: FxHashMap<Canonical, (u64, u64)>,
    values: FxHashMap<u64, Canonical>,
    next: u64,
    room: usize,
    lease: Lease,
}

impl ValueNumbering {
    pub fn new(budget: &Budget) -> Self {
        Self(Mutex::new(Known {
            numbers: Default::default(),
            values: Default::default(),
            next: 0,
            room: budget.memory() / SHARE,
            lease: budget.lease(),
        }))
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        lock(&self.0)
    }
}

/// A number means nothing in another process, so a store gets the value itself.
impl Entries for ValueNumbering {
    fn driver(&self) -> &'static str {
        "value"
    }

    fn write(&self, number: u64, record: &mut Vec<u8>) -> Option<()> {
        let value = small_number(number)
            .map(Canonical::from)
            .or_else(|| self.lock().values.get(&number).cloned())?;
        serde_json::to_writer(record, &value.to_stored()).ok()
    }

    fn read(&self, written: &[u8], _: Option<u64>, work: u64) -> Option<u64> {
        let value = Canonical::from_stored(&serde_json::from_slice(written).ok()?)?;
        Some(RecentValues::of(self).number(value, work))
    }
}

impl Known {
    fn number(&mut self, value: Canonical, work: u64) -> u64 {
        if let Some((number, most_work)) = self.numbers.get_mut(&value) {
            *most_work = work.max(*most_work);
            return *number;
        }
        self.next += 1;
        let bytes = BYTES_PER_VALUE + value.bytes();
        while bytes > self.room || self.lease.grow(bytes).is_err() {
            if self.numbers.is_empty() {
                return self.next;
            }
            self.forget_cheaper_half();
        }
        self.room -= bytes;
        self.values.insert(self.next, value.clone());
        self.numbers.insert(value, (self.next, work));
        self.next
    }

    fn forget_cheaper_half(&mut self) {
        mark("values forgotten");
        let mut by_work: Vec<(u64, u64)> = self.numbers.values().map(|&(number, work)| (work, number)).collect();
        by_work.sort_unstable();
        for value in by_work[..by_work.len().div_ceil(2)]
            .iter()
            .filter_map(|(_, number)| self.values.remove(number))
        {
            self.numbers.remove(&value);
            self.room += BYTES_PER_VALUE + value.bytes();
            self.lease.shrink(BYTES_PER_VALUE + value.bytes());
        }
    }
}

#[inline]
pub fn small_number(entry: u64) -> Option<SmallNumber> {
    (entry & IS_SMALL_NUMBER != 0).then(|| SmallNumber::of_bits(entry))
}

/// One thread's view of the numbering. The values that it has met lately need no lock.
pub struct RecentValues<'a> {
    shared: &'a ValueNumbering,
    slots: Vec<Option<(u64, Canonical)>>,
}

impl<'a> RecentValues<'a> {
    pub fn of(shared: &'a ValueNumbering) -> Self {
        Self { shared, slots: Vec::new() }
    }

    pub fn number(&mut self, value: Canonical, work: u64) -> u64 {
        match value.as_small_number() {
            Some(number) => IS_SMALL_NUMBER | number.to_bits(),
            None => self.shared.lock().number(value, work),
        }
    }

    #[inline]
    pub fn value(&mut self, number: u64) -> Option<Canonical> {
        small_number(number)
            .map(Canonical::from)
            .or_else(|| self.numbered_value(number))
    }

    fn numbered_value(&mut self, number: u64) -> Option<Canonical> {
        let slot = number as usize % RECENT_SLOTS;
        if slot >= self.slots.len() {
            self.slots.resize(slot + 1, None);
        }
        if self.slots[slot].as_ref().is_none_or(|held| held.0 != number) {
            self.slots[slot] = Some((number, self.shared.lock().values.get(&number)?.clone()));
        }
        self.slots[slot].as_ref().map(|held| held.1.clone())
    }
}
