//! What the threads of one depth-first search tell each other, besides the table.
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
    /// Runs `work` on a thread for each member, and tells the rest when the first returns.
    pub fn run<M: Sync, R: Send>(members: &[M], budget: &Budget, work: impl Fn(&Self, &M) -> R + Sync) -> Vec<R> {
        let team = Self { busy: (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect(), is_done: AtomicBool::new(false) };
        budget.map(members, |member| {
            let result = work(&team, member);
            team.is_done.store(true, Relaxed);
            result
        })
    }

    /// Whether a thread should leave its work: another has returned, or the budget is stopped.
    pub fn is_called_off(team: Option<&Self>, budget: &Budget) -> bool {
        team.is_some_and(|team| team.is_done.load(Relaxed)) || budget.check().is_err()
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
