//! The answers of one search, for a game with so few bits of state that each state can have a byte of its own.
//!
//! It stays outside the kernel because Grim on 22 vertices is 6 times as fast with it.
//!
//! It needs no key, stops a list of options at the first that wins, and spares the kernel's table the cheap nimbers.

use crate::base::{Budget, Lease};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::table::zeroed;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

/// It may take one part in this many of the memory.
const PART_OF_MEMORY: usize = 8;

pub struct DenseCache {
    /// One more than each state's answer, or 0 until that is known. Pages that are never written take no memory.
    answers: Vec<AtomicU8>,
    _lease: Option<Lease>,
}

impl DenseCache {
    pub const EMPTY: Self = Self { answers: Vec::new(), _lease: None };

    /// For states of this many bits. It stays empty if they are too many.
    pub fn new(bits: u32, budget: &Budget) -> Self {
        let states = 1usize.checked_shl(bits).unwrap_or(usize::MAX);
        let mut lease = budget.lease();
        if bits > budget.tuning().most_dense_bits as u32
            || states > budget.memory() / PART_OF_MEMORY
            || lease.grow(states).is_err()
        {
            return Self::EMPTY;
        }
        mark("dense cache");
        Self { answers: zeroed(states).into(), _lease: Some(lease) }
    }

    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<u32> {
        self.answers.get(state[0] as usize)?.load(Relaxed).checked_sub(1).map(u32::from)
    }

    /// Says whether the answer has found room.
    #[inline(always)]
    pub fn set(&self, state: &[u64], answer: u32) -> bool {
        let (Some(known), Ok(answer)) = (self.answers.get(state[0] as usize), u8::try_from(answer + 1)) else {
            return false;
        };
        // Writing what is there already would take the line from the caches of the other threads.
        if known.load(Relaxed) == 0 {
            known.store(answer, Relaxed);
        }
        true
    }
}
