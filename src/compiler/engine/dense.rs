//! The answers of one search, for a game with so few bits of state that each state can have a byte or two of its own.
//!
//! It stays outside the kernel because Grim on 22 vertices is 6 times as fast with it.
//!
//! It needs no key, stops a list of options at the first that wins, and spares the kernel's table the cheap entries.

use crate::base::{Budget, Lease};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::table::{prefetch, zeroed};
use crate::solve::kernel::{Bounds, INFINITE, Score};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

/// It may take one part in this many of the memory.
const PART_OF_MEMORY: usize = 8;

/// A cell for each state, which is 0 until something is known. Pages that are never written take no memory.
pub struct Dense<Cell> {
    cells: Vec<Cell>,
    _lease: Option<Lease>,
}

/// One more than each state's answer.
pub type DenseCache = Dense<AtomicU8>;
/// A byte for the lower bound of each state's score, and one for the upper bound's negative.
pub type DenseBounds = Dense<AtomicU16>;

impl<Cell: Default> Dense<Cell> {
    pub const EMPTY: Self = Self { cells: Vec::new(), _lease: None };

    /// For states of this many bits. It stays empty if they are too many.
    pub fn new(bits: u32, budget: &Budget) -> Self {
        let bytes = size_of::<Cell>().saturating_mul(1usize.checked_shl(bits).unwrap_or(usize::MAX));
        let mut lease = budget.lease();
        if bits > budget.tuning().most_dense_bits as u32
            || bytes > budget.memory() / PART_OF_MEMORY
            || lease.grow(bytes).is_err()
        {
            return Self::EMPTY;
        }
        mark("dense cache");
        Self { cells: zeroed(1 << bits).into(), _lease: Some(lease) }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline(always)]
    pub fn prefetch(&self, state: &[u64]) {
        if let Some(cell) = self.cells.get(state[0] as usize) {
            prefetch(cell);
        }
    }
}

impl DenseBounds {
    /// What is added to a lower bound, so that 0 can stand for none.
    const OFFSET: Score = 128;

    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Bounds {
        let packed = self.cells.get(state[0] as usize).map_or(0, |cell| cell.load(Relaxed));
        let bytes = packed.to_le_bytes();
        let [lower, negated] = bytes.map(|byte| if byte == 0 { -INFINITE } else { Score::from(byte) - Self::OFFSET });
        Bounds { lower, upper: -negated }
    }

    /// Says whether the bounds have found room. One that does not fit its byte is weakened until it does.
    #[inline(always)]
    pub fn set(&self, state: &[u64], bounds: Bounds) -> bool {
        let Some(cell) = self.cells.get(state[0] as usize) else {
            return false;
        };
        let lower_bounds = [bounds.lower, -bounds.upper];
        let bytes = lower_bounds.map(|bound| (bound + Self::OFFSET).clamp(0, 255) as u8);
        cell.store(u16::from_le_bytes(bytes), Relaxed);
        lower_bounds
            .iter()
            .all(|&bound| bound.abs() < Self::OFFSET || bound < -INFINITE / 2)
    }
}

impl DenseCache {
    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<u32> {
        self.cells.get(state[0] as usize)?.load(Relaxed).checked_sub(1).map(u32::from)
    }

    /// Says whether the answer has found room.
    #[inline(always)]
    pub fn set(&self, state: &[u64], answer: u32) -> bool {
        let (Some(known), Ok(answer)) = (self.cells.get(state[0] as usize), u8::try_from(answer + 1)) else {
            return false;
        };
        // Writing what is there already would take the line from the caches of the other threads.
        if known.load(Relaxed) == 0 {
            known.store(answer, Relaxed);
        }
        true
    }
}
