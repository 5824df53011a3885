//! Work that outlives the process: finished answers, the cases of sweeps, and the costly parts of searches.
//!
//! All of it is in logs, which any number of processes add to and read. Each log and each answer is named by a digest of
//! everything that gives it its meaning, so nothing in a store is ever changed. An answer that has turned out to be
//! unreliable is passed over: see `retractions.rs`.

mod open_question;
mod records;
pub mod retractions;
mod shard;
#[cfg(test)]
mod tests;

pub use open_question::OpenQuestion;
pub use records::{Results, add_record, each_record};
pub use shard::{LeftTo, Shard};

use crate::base::digest::{Digest, Digester};
use crate::base::{Budget, Error, Result, lock};
use crate::games::Position;
use rustc_hash::FxHashMap;
use shard::Roster;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

/// What a log holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogKind {
    Answers,
    Cases,
    Search,
    /// Which shards of a script have started.
    Shards,
}

/// Where the host keeps logs.
pub trait Storage: Send + Sync {
    fn log(&self, kind: LogKind, name: Digest) -> Arc<dyn Log>;

    /// Tells the user something about the store.
    fn warn(&self, warning: Error);

    /// How long the process has run.
    fn now(&self) -> Duration;
}

/// One writer's handle on a log. What it appends may reach the others late, or never.
pub trait Log: Send + Sync {
    fn append(&self, records: &[u8]);

    /// Shows `visit` what other handles have appended since the last call. It is whole, and exactly as it was written.
    fn read_new(&self, budget: &Budget, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>;

    /// What a handle has added to the log of a search is kept only while some unanswered question needs it.
    fn add_need(&self);

    fn remove_need(&self);
}

/// How often a process that has run for so long writes its logs and reads those of other shards.
pub fn exchange_interval(now: Duration) -> Duration {
    (now / 500).clamp(Duration::from_millis(10), Duration::from_secs(2))
}

/// The digests of a position with its rules and all that they use.
pub struct PositionNames {
    pub current: Digest,
    /// What release 0.1 called it, if that name can be trusted to mean this position.
    pub in_version_1: Option<Digest>,
}

/// Names a position, unless some of what it uses cannot be named.
pub type Identify = fn(&Position) -> Option<PositionNames>;

pub struct Store {
    storage: Arc<dyn Storage>,
    pub identify: Identify,
    pub shard: Option<Shard>,
    /// The notice that answers are being worked out again is given once.
    retraction_notice: Once,
    roster: Mutex<Option<Roster>>,
    results: Mutex<FxHashMap<(LogKind, Digest), Arc<Results>>>,
}

impl Store {
    pub fn new(storage: Arc<dyn Storage>, identify: Identify, shard: Option<Shard>) -> Arc<Self> {
        Arc::new(Self {
            storage,
            identify,
            shard,
            retraction_notice: Once::new(),
            roster: Mutex::default(),
            results: Mutex::default(),
        })
    }

    pub fn now(&self) -> Duration {
        self.storage.now()
    }

    pub fn give_retraction_notice(&self) {
        self.retraction_notice.call_once(|| {
            let notice = "some answers that an earlier release stored may be wrong, and are worked out again";
            let advice = "ngame's CHANGELOG.md says which; nothing in the store is deleted";
            self.storage.warn(Error::mistake(notice).with_advice(advice));
        });
    }

    /// The start of the name of a log that only this build can read.
    pub fn for_this_build(&self) -> Digester {
        let mut name = Digester::default();
        name.bytes(env!("NGAME_BUILD"));
        name
    }

    pub fn log(&self, kind: LogKind, name: Digest) -> Arc<dyn Log> {
        self.storage.log(kind, name)
    }

    /// The results in a log, which is read the first time that it is asked for.
    pub fn results(&self, kind: LogKind, name: Digest, budget: &Budget) -> Result<Arc<Results>> {
        let mut opened = lock(&self.results);
        if let Some(results) = opened.get(&(kind, name)) {
            return Ok(results.clone());
        }
        let results = Arc::new(Results::read(self.log(kind, name), budget)?);
        opened.insert((kind, name), results.clone());
        Ok(results)
    }
}
