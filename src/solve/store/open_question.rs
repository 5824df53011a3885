//! A script's question while it is being answered. The kernel needs it to keep its searches in the store.

use super::{Log, Shard, Store};
use crate::base::digest::Digest;
use crate::base::{Budget, lock};
use std::sync::{Arc, Mutex};

pub struct OpenQuestion {
    pub store: Arc<Store>,
    /// Set if other shards are asking it too.
    pub shard: Option<Shard>,
    name: Option<Digest>,
    /// The logs of its searches, which are needed until its answer is kept.
    logs: Mutex<Vec<Arc<dyn Log>>>,
}

impl OpenQuestion {
    pub fn new(store: &Arc<Store>, shard: Option<Shard>, name: Option<Digest>) -> Arc<Self> {
        Arc::new(Self { store: store.clone(), shard, name, logs: Mutex::default() })
    }

    /// A budget for the work on this question. Every search is handed a budget, so that is how the question gets there.
    pub fn attach_to(self: &Arc<Self>, budget: &Budget) -> Budget {
        budget.for_purpose(Arc::downgrade(self) as _)
    }

    /// The question that `budget` is being spent on, if there is a store.
    pub fn of(budget: &Budget) -> Option<Arc<Self>> {
        budget.purpose()?.downcast().ok()
    }

    /// Whether a search that cannot be shared is for another shard to do.
    pub fn falls_to_another_shard(&self) -> bool {
        self.shard
            .is_some_and(|shard| shard.owner(self.name.unwrap_or(0) as u64) != shard.index)
    }

    pub fn depends_on(&self, log: &Arc<dyn Log>) {
        let mut logs = lock(&self.logs);
        if !logs.last().is_some_and(|known| Arc::ptr_eq(known, log)) {
            log.add_need();
            logs.push(log.clone());
        }
    }

    /// Lets go of the logs once the answer is stored, unless other shards may still be waiting for what is in them.
    pub fn close(&self) {
        if self.shard.is_none() {
            for log in lock(&self.logs).iter() {
                log.remove_need();
            }
        }
    }
}
