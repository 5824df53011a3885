//! Which part of the work falls to this process.
//!
//! Only the outermost work is shared: the cases of a sweep, or else the subproblems of a question.

use super::{Log, LogKind, Store, add_record, each_record};
use crate::base::digest::Digester;
use crate::base::{Budget, Error, Result, lock};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Cases are dealt in rounds, each of which starts one shard further on, so that no shard gets a column of a table.
    pub fn has_case(self, case: u64) -> bool {
        self.owner(case + case / u64::from(self.count)) == self.index
    }

    pub fn owner(self, number: u64) -> u32 {
        (number % u64::from(self.count)) as u32
    }
}

/// Why a shard leaves a statement unfinished. This is the reason of an `Error`, and no fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftTo {
    /// It has done its share.
    OtherShards,
    /// It has come to a file that only the last run writes.
    LastRun,
}

impl LeftTo {
    pub fn to_error(self) -> Error {
        let message = match self {
            Self::OtherShards => "the rest is left to the other shards",
            Self::LastRun => "the rest is left to the last run",
        };
        Error::stopped(message, self)
    }
}

/// The shards that have started on one script.
pub(super) struct Roster {
    log: Arc<dyn Log>,
    started: FxHashSet<u32>,
}

impl Store {
    /// Tells the other shards that this one has started on the script with this name.
    pub fn start_script(&self, mut script: Digester) {
        let Some(Shard { index, count }) = self.shard else {
            return;
        };
        let log = self.log(LogKind::Shards, script.item(count).digest());
        let mut records = Vec::new();
        add_record(&mut records, |record| {
            record.extend(index.to_le_bytes());
            Some(())
        });
        log.append(&records);
        *lock(&self.roster) = Some(Roster { log, started: FxHashSet::from_iter([index]) });
    }

    /// The shards that are known to have started. They may since have ended, or been killed.
    pub fn started_shards(&self, budget: &Budget) -> Result<FxHashSet<u32>> {
        let Some(Roster { log, started }) = &mut *lock(&self.roster) else {
            return Ok(FxHashSet::default());
        };
        if self.shard.is_some_and(|shard| started.len() < shard.count as usize) {
            log.read_new(budget, &mut |records| {
                started
                    .extend(each_record(records).filter_map(|record| record.try_into().ok().map(u32::from_le_bytes)));
                Ok(())
            })?;
        }
        Ok(started.clone())
    }
}
