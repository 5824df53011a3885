//! The records of a log, and logs whose records are results by name.

use super::Log;
use crate::base::digest::Digest;
use crate::base::{Budget, Lease, Result};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::sync::Arc;

/// A larger result is not kept.
const LONGEST_RESULT: usize = 16 << 20;
/// What a result takes in a map that is about to grow, besides its text.
const BYTES_PER_RESULT: usize = 96;
/// The results of one log take at most one part in this many of the memory.
const SHARE: usize = 2;

/// Appends the record that `write` appends, after its length. If that fails, nothing is added.
pub fn add_record(records: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> Option<()>) {
    let start = records.len();
    records.extend([0; 4]);
    match write(records)
        .map(|()| records.len() - start - 4)
        .filter(|&length| length <= LONGEST_RESULT)
    {
        Some(length) => records[start..start + 4].copy_from_slice(&(length as u32).to_le_bytes()),
        None => records.truncate(start),
    }
}

pub fn each_record(mut records: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = records.split_first_chunk()?;
        let record;
        (record, records) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(record)
    })
}

/// What a log held when it was opened, as far as that fits in memory. A record is a name, and then JSON.
pub struct Results {
    log: Arc<dyn Log>,
    known: FxHashMap<Digest, Box<[u8]>>,
    /// Whether some result is no JSON object, as the answers of release 0.1 are not.
    pub has_bare_results: bool,
    _lease: Lease,
}

impl Results {
    pub(super) fn read(log: Arc<dyn Log>, budget: &Budget) -> Result<Self> {
        let mut known = FxHashMap::<Digest, Box<[u8]>>::default();
        let mut has_bare_results = false;
        let mut lease = budget.lease();
        let mut room = budget.memory() / SHARE;
        log.read_new(budget, &mut |records| {
            for (name, text) in each_record(records).filter_map(<[u8]>::split_first_chunk) {
                has_bare_results |= !text.starts_with(b"{");
                // A later record replaces an earlier one, which may have been retracted.
                let name = Digest::from_le_bytes(*name);
                let is_known = known.get(&name).is_some_and(|earlier| **earlier == *text);
                let bytes = BYTES_PER_RESULT + text.len();
                if !is_known && bytes <= room && lease.grow(bytes).is_ok() {
                    room -= bytes;
                    known.insert(name, text.into());
                }
            }
            Ok(())
        })?;
        Ok(Self { log, known, has_bare_results, _lease: lease })
    }

    pub fn get(&self, name: Digest) -> Option<Json> {
        serde_json::from_slice(self.known.get(&name)?).ok()
    }

    /// Keeps a result for later runs, and says whether it could.
    pub fn add(&self, name: Digest, result: &Json) -> bool {
        let mut records = Vec::new();
        add_record(&mut records, |record| {
            record.extend(name.to_le_bytes());
            serde_json::to_writer(record, result).ok()
        });
        self.log.append(&records);
        !records.is_empty()
    }
}
