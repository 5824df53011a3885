//! Node Kayles by finding the nimber of every component that play can reach. To prove a large nimber on an irregular
//! board, the pruned search has to visit most of them, and each several times.
//!
//! It stays outside the kernel because a set and its nimber fit in one word of its table. A sparse graph of 43 vertices
//! with nimber 12 is solved 7 times as fast with it.

use super::board::{KaylesBoard, Stripped};
use crate::base::{Bits, Budget, Lease, Result};
use crate::games::KaylesRules;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::table::{prefetch, zeroed};
use crate::solve::kernel::team::{NodeCounter, Team};
use itertools::Itertools;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A set and its nimber then share one word, so threads need no locks.
const MOST_VERTICES: usize = 56;
const SLOTS: usize = 8;
const FIRST_BUCKETS: usize = 1 << 8;
/// How many positions a thread searches between looks at the budget and at the other threads.
const BATCH: u64 = 256;

/// One cache line of entries, each `set << 8 | nimber`. An empty slot says that the empty set has nimber 0.
#[derive(Default)]
#[repr(align(64))]
struct CacheLine([AtomicU64; SLOTS]);

pub struct ExhaustiveSearch {
    buckets: Box<[CacheLine]>,
    lease: Lease,
    pub positions: u64,
}

impl ExhaustiveSearch {
    /// Whether this search can serve, and few vertices have alike surroundings, so that few parts are isomorphic.
    pub fn suits(board: &KaylesBoard<1>) -> bool {
        let order = board.graph.near.len();
        let surroundings = || {
            board
                .graph
                .near
                .iter()
                .map(|&near| board.graph.fingerprint(near | board.graph.around(near)))
        };
        board.rules == KaylesRules::Node
            && board.splits
            && order <= MOST_VERTICES
            && 2 * surroundings().unique().count() > order
    }

    pub fn new(budget: &Budget) -> Result<Self> {
        mark("exhaustive");
        let mut exhaustive = Self { buckets: Box::default(), lease: budget.lease(), positions: 0 };
        exhaustive.resize(FIRST_BUCKETS)?;
        Ok(exhaustive)
    }

    pub fn nimber(&mut self, board: &KaylesBoard<1>, set: Bits<1>, budget: &Budget) -> Result<u32> {
        loop {
            // The threads pause when the table is half full, and after it has grown they find their way back in it.
            let wanted = 2 * self.buckets.len();
            let can_grow = budget.spare_memory_for(wanted * size_of::<CacheLine>()) >= wanted * size_of::<CacheLine>();
            let room = ((self.buckets.len() * SLOTS / 2) as u64).saturating_sub(self.positions);
            let allowance = if can_grow { room / budget.threads() as u64 } else { u64::MAX };
            let results = Team::run(budget, |team, thread| {
                let counter = NodeCounter::new(budget, Some(team), allowance);
                let mut worker = Thread { exhaustive: self, board, counter, thread };
                let nimber = worker.sum(set, set);
                team.finish();
                (nimber, worker.counter.positions)
            });
            self.positions += results.iter().map(|result| result.1).sum::<u64>();
            if let Some(nimber) = results.iter().find_map(|result| result.0) {
                return Ok(nimber.into());
            }
            budget.check()?;
            // Another thread may have taken the memory, and then the next round does not pause.
            _ = self.resize(wanted);
        }
    }

    fn resize(&mut self, buckets: usize) -> Result<()> {
        self.lease.grow(buckets * size_of::<CacheLine>())?;
        let old = std::mem::replace(&mut self.buckets, zeroed(buckets));
        let entries = old.iter().flat_map(|bucket| &bucket.0).map(|slot| slot.load(Relaxed));
        for entry in entries.filter(|&entry| entry != 0) {
            self.insert(Bits([entry >> 8]), entry as u8);
        }
        self.lease.shrink(size_of_val(&*old));
        Ok(())
    }

    #[inline(always)]
    fn bucket(&self, set: Bits<1>) -> &[AtomicU64; SLOTS] {
        &self.buckets[set.slot_among(self.buckets.len())].0
    }

    #[inline(always)]
    fn get(&self, set: Bits<1>) -> Option<u8> {
        self.bucket(set)
            .iter()
            .fold(u64::MAX, |least, slot| least.min(slot.load(Relaxed) ^ set.0[0] << 8))
            .try_into()
            .ok()
    }

    /// Takes the place of the smallest set.
    #[inline(always)]
    fn insert(&self, set: Bits<1>, nimber: u8) {
        let slots = self.bucket(set);
        let rank = |place: usize| ((slots[place].load(Relaxed) >> 8).count_ones() as usize) * SLOTS + place;
        slots[(0..SLOTS).map(rank).fold(usize::MAX, usize::min) % SLOTS]
            .store(set.0[0] << 8 | u64::from(nimber), Relaxed);
    }
}

/// One thread of the search. Its methods give `None` when it has to pause or stop.
struct Thread<'a> {
    exhaustive: &'a ExhaustiveSearch,
    board: &'a KaylesBoard<1>,
    counter: NodeCounter<'a>,
    /// Threads start at different options, and so seldom meet.
    thread: usize,
}

impl Thread<'_> {
    /// The nimber of a set whose components all meet `border`.
    #[inline(always)]
    fn sum(&mut self, set: Bits<1>, border: Bits<1>) -> Option<u8> {
        let mut sum = 0;
        for part in self.board.parts(set, border) {
            sum ^= match self.exhaustive.get(part) {
                Some(nimber) => nimber,
                None => search(self, part)?,
            };
        }
        Some(sum)
    }

    #[inline(always)]
    fn search(&mut self, part: Bits<1>) -> Option<u8> {
        if self.counter.count(BATCH) && !(self.counter.report() && self.counter.budget.check().is_ok()) {
            return None;
        }
        let exhaustive = self.exhaustive;
        let board = self.board;
        let mut options = [(Bits::EMPTY, 0, 0); 64];
        let mut count = 0;
        part.each(
            #[inline(always)]
            |vertex| {
                let Stripped { rest, nimber_of_strays } =
                    board.without_strays(part & !(board.graph.near[vertex as usize] | Bits::only(vertex)));
                prefetch(exhaustive.bucket(rest));
                options[count % 64] = (rest, nimber_of_strays as u8, vertex as u8);
                count += 1;
            },
        );

        // Most options are connected and known, so they are looked up before any is split.
        let mut reached = 0u64;
        let mut open = 0u64;
        for (place, &(rest, strays, _)) in options[..count].iter().enumerate() {
            let known = exhaustive.get(rest);
            reached |= u64::from(known.is_some()) << ((known.unwrap_or(0) ^ strays) % 64);
            open |= u64::from(known.is_none()) << place;
        }
        let turn = ((part.hash() >> 48) as usize * self.thread % count) as u32;
        let mut open = Bits([open.rotate_right(turn)]);
        while let Some(place) = open.pop() {
            let (rest, strays, vertex) = options[(place + turn) as usize % 64];
            let border = board.graph.around(board.graph.near[usize::from(vertex)] & part);
            reached |= 1 << (self.sum(rest, border)? ^ strays);
        }
        let nimber = reached.trailing_ones() as u8;
        exhaustive.insert(part, nimber);
        Some(nimber)
    }
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search(worker: &mut Thread<'_>, part: Bits<1>) -> Option<u8> {
    worker.search(part)
}
