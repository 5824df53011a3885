//! The log of one space in a store. Its entries fill the table again in a later run, and in other shards.
//!
//! A record is a byte for its kind, and then words of 8 bytes:
//!
//! | kind | contents |
//! |---|---|
//! | `ENTRY` plus the logarithm of its work | a key, and then its entry in as many bytes as it takes |
//! | `HINT` | a fingerprint, a nimber, and its work |
//! | `PATH` | a shard, one of its threads, and the hashes of the positions that it has long been searching |
//! | `SHARED` | the hash of a position, with its question, whose options are being dealt to the shards |

use super::marks::mark;
use super::search::Search;
use super::table::Key;
use crate::base::digest::Digest;
use crate::base::{Budget, Result, lock};
use crate::solve::store::{Log, LogKind, OpenQuestion, Store, add_record, each_record, exchange_interval};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const HINT: u8 = 0;
const PATH: u8 = 1;
const SHARED: u8 = 2;
const ENTRY: u8 = 128;

const ENTRIES_PER_DOUBLING: u64 = 1 << 21;

/// How a driver's table entries are written down.
pub trait Entries: Sync {
    /// Tells apart the logs of the drivers of one space.
    fn driver(&self) -> &'static str;

    /// Fails if the entry no longer means anything.
    fn write(&self, entry: u64, record: &mut Vec<u8>) -> Option<()>;

    /// The entry that was written, with what is `known` already.
    fn read(&self, written: &[u8], known: Option<u64>, work: u64) -> Option<u64>;
}

/// Entries that mean the same in every process.
pub struct PlainEntries {
    pub driver: &'static str,
    /// Puts two entries for one key together.
    pub merge: fn(u64, u64) -> u64,
}

impl Entries for PlainEntries {
    fn driver(&self) -> &'static str {
        self.driver
    }

    fn write(&self, entry: u64, record: &mut Vec<u8>) -> Option<()> {
        record.extend(&entry.to_le_bytes()[..8 - entry.leading_zeros() as usize / 8]);
        Some(())
    }

    fn read(&self, written: &[u8], known: Option<u64>, _: u64) -> Option<u64> {
        let entry = written.iter().rfold(0, |entry, &byte| entry << 8 | u64::from(byte));
        Some(known.map_or(entry, |known| (self.merge)(known, entry)))
    }
}

pub struct Journal {
    pub name: Digest,
    pub log: Arc<dyn Log>,
    store: Arc<Store>,
    /// How many have been written and read.
    entries: AtomicU64,
    /// Whoever holds this is reading the log.
    next_reading: Mutex<Duration>,
    others: Mutex<Others>,
}

/// What other processes are doing, or were when they ended. This only ever changes the order of work.
#[derive(Default)]
struct Others {
    /// The last path of each shard and thread.
    paths: FxHashMap<[u64; 2], Vec<u64>>,
    shared: FxHashSet<u64>,
}

impl Journal {
    pub fn new(name: Digest, question: &OpenQuestion) -> Self {
        let store = question.store.clone();
        let log = question.store.log(LogKind::Search, name);
        Self {
            name,
            log,
            store,
            entries: 0.into(),
            next_reading: Mutex::default(),
            others: Mutex::default(),
        }
    }

    pub fn least_work_kept(&self, budget: &Budget) -> u64 {
        (budget.tuning().least_work_kept as u64) << (self.entries.load(Relaxed) / ENTRIES_PER_DOUBLING).min(32)
    }

    /// Puts into the tables of `search` what others have found, unless it has just looked. Says whether it looked.
    pub fn read<Scratch>(&self, search: &Search<Scratch>, entries: &dyn Entries, budget: &Budget) -> Result<bool> {
        let Ok(mut next_reading) = self.next_reading.try_lock() else {
            return Ok(false);
        };
        if self.store.now() < *next_reading {
            return Ok(false);
        }
        let mut key = vec![0; search.table.key_words()];
        self.log.read_new(budget, &mut |records| {
            for record in each_record(records) {
                self.take_in(record, &mut key, search, entries, budget);
            }
            Ok(())
        })?;
        let now = self.store.now();
        *next_reading = now + exchange_interval(now);
        Ok(true)
    }

    fn take_in<Scratch>(
        &self,
        record: &[u8],
        key: &mut [u64],
        search: &Search<Scratch>,
        entries: &dyn Entries,
        budget: &Budget,
    ) -> Option<()> {
        let (&kind, rest) = record.split_first()?;
        let mut words = rest.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        match kind {
            HINT => search.hints.add(words.next()?, words.next()? as u32, words.next()?, budget),
            PATH => _ = lock(&self.others).paths.insert([words.next()?, words.next()?], words.collect()),
            SHARED => _ = lock(&self.others).shared.insert(words.next()?),
            _ => {
                mark("stored entry");
                let written = rest.get(size_of_val(key)..)?;
                let work = 1u64.checked_shl(kind.checked_sub(ENTRY)?.into())?;
                for (own, word) in key.iter_mut().zip(words) {
                    *own = word;
                }
                let key = Key::new(key);
                search
                    .table
                    .insert(key, entries.read(written, search.table.get(key), work)?, work);
                self.entries.fetch_add(1, Relaxed);
            }
        }
        Some(())
    }

    /// The positions that others are searching, each with one of the shards that are.
    pub fn begun(&self, own_shard: u32) -> FxHashMap<u64, u32> {
        let mut begun = FxHashMap::default();
        for (&[shard, _], path) in &lock(&self.others).paths {
            for &hash in path {
                let known = begun.entry(hash).or_insert(shard as u32);
                *known = if shard as u32 == own_shard { own_shard } else { *known };
            }
        }
        begun
    }

    pub fn is_shared(&self, position: u64) -> bool {
        lock(&self.others).shared.contains(&position)
    }
}

/// One thread's records that have yet to go to the log.
#[derive(Default)]
pub struct Records {
    bytes: Vec<u8>,
    entries: u64,
}

impl Records {
    pub fn add_entry(&mut self, key: &[u64], entry: u64, work: u64, entries: &dyn Entries) {
        self.entries += 1;
        self.add(ENTRY + (work | 1).ilog2() as u8, key.iter().copied(), |record| entries.write(entry, record));
    }

    pub fn add_hint(&mut self, fingerprint: u64, nimber: u32, work: u64) {
        self.add(HINT, [fingerprint, nimber.into(), work], |_| Some(()));
    }

    pub fn add_path(&mut self, shard: u32, thread: usize, hashes: impl Iterator<Item = u64>) {
        self.add(PATH, [shard.into(), thread as u64].into_iter().chain(hashes), |_| Some(()));
    }

    pub fn add_shared(&mut self, position: u64) {
        self.add(SHARED, [position], |_| Some(()));
    }

    fn add(&mut self, kind: u8, words: impl IntoIterator<Item = u64>, rest: impl FnOnce(&mut Vec<u8>) -> Option<()>) {
        add_record(&mut self.bytes, |record| {
            record.push(kind);
            for word in words {
                record.extend(word.to_le_bytes());
            }
            rest(record)
        });
    }

    pub fn send_to(&mut self, journal: &Journal) {
        journal.log.append(&self.bytes);
        journal.entries.fetch_add(std::mem::take(&mut self.entries), Relaxed);
        self.bytes.clear();
    }
}
