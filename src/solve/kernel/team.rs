//! What the threads of one search tell each other, besides the table. The method is Weill's ABDADA.
//!
//! Every thread starts at the root. After a position's first option, a thread leaves for last those that another is busy
//! with, and it drops whatever lies under a position that another has decided.

use crate::base::Budget;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const BUSY_SLOTS: usize = 1 << 12;

pub struct Team {
    /// The hashes of positions that have kept a thread busy for a while. They only ever change the order of work.
    busy: Vec<AtomicU64>,
    is_done: AtomicBool,
}

impl Team {
    /// Runs `work` on each of the budget's threads, with the thread's number.
    pub fn run<R: Send>(budget: &Budget, work: impl Fn(&Self, usize) -> R + Sync) -> Vec<R> {
        let team = Self {
            busy: (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect(),
            is_done: AtomicBool::new(false),
        };
        budget.map(&Vec::from_iter(0..budget.threads()), |&thread| work(&team, thread))
    }

    /// Tells the other threads to stop.
    pub fn finish(&self) {
        self.is_done.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_busy(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    pub fn claim(&self, hash: u64) {
        if !self.is_busy(hash) {
            self.slot(hash).store(hash, Relaxed);
        }
    }

    pub fn release(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.busy[hash as usize % BUSY_SLOTS]
    }
}

/// Counts the positions that one thread searches, and reports them to the budget in batches.
pub struct NodeCounter<'a> {
    pub budget: &'a Budget,
    pub team: Option<&'a Team>,
    /// Its number in the team.
    pub thread: usize,
    pub positions: u64,
    reported: u64,
    /// The thread pauses after this many positions.
    allowance: u64,
}

impl<'a> NodeCounter<'a> {
    pub fn new(budget: &'a Budget, team: Option<&'a Team>, allowance: u64) -> Self {
        Self {
            budget,
            team,
            thread: 0,
            positions: 0,
            reported: 0,
            allowance,
        }
    }

    /// Counts a position, and says whether that completes a batch.
    #[inline(always)]
    pub fn count(&mut self, batch: u64) -> bool {
        self.positions += 1;
        self.positions - self.reported >= batch
    }

    /// Reports the batch. Says false if the allowance has run out, or the team has finished.
    #[cold]
    pub fn report(&mut self) -> bool {
        self.budget.count_positions(self.positions - self.reported);
        self.reported = self.positions;
        self.positions < self.allowance && !self.team.is_some_and(|team| team.is_done.load(Relaxed))
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
