//! One thread's nimbers of small sets, which come up too often to be encoded each time.
//!
//! It stays outside the kernel's table, which needs an encoded key. Cram on 4 by 9 is 1.7 times as fast with it.

use super::board::KaylesBoard;
use crate::base::{Bits, Budget, Lease, Result};

const LARGEST_SOLVED_OUTRIGHT: u32 = 8;
/// Keeps the slots in the thread's own cache.
const MOST_SLOT_BITS: usize = 15;

pub struct SmallNimbers<const WORDS: usize> {
    /// An unused slot holds the empty set, which is never asked about.
    slots: Vec<(Bits<WORDS>, u32)>,
    largest_kept: u32,
    _lease: Lease,
}

impl<const WORDS: usize> SmallNimbers<WORDS> {
    /// For a board with `order` vertices.
    pub fn new(order: usize, budget: &Budget) -> Result<Self> {
        let slot_bytes = size_of::<(Bits<WORDS>, u32)>();
        let slots = (budget.memory() / (16 * budget.most_threads() * slot_bytes))
            .clamp(1, 1 << (order / 2).min(MOST_SLOT_BITS));
        let mut lease = budget.lease();
        lease.grow(slots * slot_bytes)?;
        Ok(Self {
            slots: vec![(Bits::EMPTY, 0); slots],
            largest_kept: budget.tuning().largest_cached_part as u32,
            _lease: lease,
        })
    }

    /// The nimber of a part with `size` vertices, if it is at hand or costs less to find than a key would.
    #[inline(always)]
    pub fn cheap(&mut self, board: &KaylesBoard<WORDS>, part: Bits<WORDS>, size: u32) -> Option<u32> {
        if size > self.largest_kept {
            return None;
        }
        self.get(part)
            .or_else(|| (size <= LARGEST_SOLVED_OUTRIGHT).then(|| self.search(board, part)))
    }

    fn search(&mut self, board: &KaylesBoard<WORDS>, set: Bits<WORDS>) -> u32 {
        let mut reached = 0u64;
        board.any_move(set, |_, rest| {
            let terminal = rest.is_empty().then_some(board.is_misere.into());
            reached |= 1 << terminal.or_else(|| self.get(rest)).unwrap_or_else(|| self.search(board, rest));
            false
        });
        let nimber = if reached == 0 {
            board.is_misere.into()
        } else {
            reached.trailing_ones()
        };
        self.insert(set, nimber);
        nimber
    }

    #[inline(always)]
    fn get(&self, set: Bits<WORDS>) -> Option<u32> {
        let (held, nimber) = self.slots[set.slot_among(self.slots.len())];
        (held == set).then_some(nimber)
    }

    #[inline(always)]
    pub fn insert(&mut self, set: Bits<WORDS>, nimber: u32) {
        if set.count() <= self.largest_kept {
            let place = set.slot_among(self.slots.len());
            self.slots[place] = (set, nimber);
        }
    }
}
