//! The answers for the states that one thread has met lately, in a table that fits the processor's cache.
//!
//! An option is listed again by each position that leads to it. Where it has to be split and its key made before the
//! kernel's table can be asked, this finds most of those repeats from the state alone.

use crate::base::{Bits, Budget, Lease};
use crate::solve::kernel::marks::mark;

/// It may take one part in this many of a thread's share of the memory.
const PART_OF_MEMORY: usize = 16;

/// The low bits of an entry are one more than the answer, and the rest is the state.
const ANSWER_BITS: u32 = 8;

#[derive(Default)]
pub struct RecentAnswers {
    entries: Vec<u128>,
    _lease: Option<Lease>,
}

impl RecentAnswers {
    /// A state must leave room for its answer in an entry.
    pub const MOST_STATE_BYTES: usize = 14;

    /// It stays empty if memory is short.
    pub fn new(budget: &Budget) -> Self {
        let length = budget.tuning().recent_answers.next_power_of_two();
        let bytes = length * size_of::<u128>();
        let mut lease = budget.lease();
        if length < 2 || bytes * PART_OF_MEMORY > budget.memory() / budget.most_threads() || lease.grow(bytes).is_err()
        {
            return Self::default();
        }
        Self { entries: vec![0; length], _lease: Some(lease) }
    }

    /// Where the state belongs, and its bits as an entry has them.
    #[inline(always)]
    fn place(&self, state: &[u64]) -> Option<(usize, u128)> {
        if self.entries.is_empty() {
            return None;
        }
        let index = Bits([state[0], state[1]]).slot_among(self.entries.len());
        let bits = u128::from(state[0]) | u128::from(state[1]) << 64;
        Some((index, bits << ANSWER_BITS))
    }

    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<u32> {
        let (index, bits) = self.place(state)?;
        let stored = u8::try_from(self.entries[index] ^ bits).ok()?;
        stored.checked_sub(1).map(u32::from).inspect(|_| mark("a recent answer"))
    }

    #[inline(always)]
    pub fn set(&mut self, state: &[u64], answer: u32) {
        if let (Some((index, bits)), Ok(stored)) = (self.place(state), u8::try_from(answer + 1)) {
            self.entries[index] = bits | u128::from(stored);
        }
    }
}
