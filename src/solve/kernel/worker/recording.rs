//! What a worker does besides when there is a store: it writes down what was costly, and near the root it orders
//! options by what the journal says.
//!
//! A resumed search goes straight back down the path on which it ended. Shards all start at the root, as threads do.
//! They search a position's first option together (Feldmann's "young brothers wait"), and the rest are dealt out by their
//! hashes. A shard that has done its own takes those of others, and drops whatever another has decided.

use super::{Halt, KeyHandle, Reason, Tried, Worker};
use crate::solve::kernel::journal::{Entries, Journal, Records};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::search::Search;
use crate::solve::kernel::space::Space;
use crate::solve::store::{LeftTo, OpenQuestion, Shard};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// It leaves them only options of the root, and of the positions one move on.
const LEVELS_LEFT_TO_OTHERS: usize = 2;
/// How much of a long path is written down.
const LEVELS_RECORDED: usize = 64;
/// Choosing among more options than this would cost more than quick ones do.
const MOST_OPTIONS_WEIGHED: usize = 256;

/// What the threads of one search need to use its journal.
pub struct Recording<'a, Scratch> {
    pub question: &'a OpenQuestion,
    pub journal: &'a Journal,
    pub search: &'a Search<Scratch>,
    pub entries: &'a dyn Entries,
}

pub(super) struct Recorder<'a, Scratch> {
    to: &'a Recording<'a, Scratch>,
    records: Records,
    next_exchange: u64,
}

impl<Scratch> Drop for Recorder<'_, Scratch> {
    fn drop(&mut self) {
        self.records.send_to(self.to.journal);
    }
}

/// An option that has yet to be searched.
struct Open {
    index: usize,
    hash: u64,
}

/// Why a thread would take an option of a position that is dealt out, from the best reason to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Resumed,
    Own,
    /// Its owner has not come to it.
    Waiting,
    /// Another thread or shard is at it.
    Busy,
    /// Its owner has not started at all.
    Reserved,
}

impl<'a, S: Space> Worker<'a, S> {
    pub fn record_to(&mut self, to: &'a Recording<'a, S::Scratch>) {
        self.least_work_kept = to.journal.least_work_kept(self.counter.budget);
        self.guided_before = 1;
        self.recorder = Some(Box::new(Recorder { to, records: Records::default(), next_exchange: 0 }));
    }

    /// Writes down the entry of the position being searched.
    #[cold]
    pub(super) fn record(&mut self, entry: u64, work: u64) {
        let key = &self.keys[self.path[self.path.len() - 1].key.start..][..self.space.key_words()];
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.space.is_lasting(key)) {
            recorder.records.add_entry(key, entry, work, recorder.to.entries);
        }
    }

    #[inline(always)]
    pub fn add_hint(&mut self, fingerprint: u64, nimber: u32, work: u64) {
        self.hints.add(fingerprint, nimber, work, self.budget());
        if work >= self.least_work_kept
            && let Some(recorder) = &mut self.recorder
        {
            recorder.records.add_hint(fingerprint, nimber, work);
        }
    }

    /// Tells the log what this thread has found and where it is, and sees whether another shard has got there first.
    pub(super) fn exchange(&mut self) -> Result<(), Halt> {
        let positions = self.positions();
        let Some(recorder) = self.recorder.as_mut().filter(|recorder| positions >= recorder.next_exchange) else {
            return Ok(());
        };
        let to = recorder.to;
        let period = self.counter.budget.tuning().batches_per_exchange as u64 * S::POSITIONS_PER_CHECK;
        let path = &self.path[..self.path.len().min(LEVELS_RECORDED)];
        let old = path
            .iter()
            .take_while(|node| node.positions < self.guided_before || node.positions + period < positions);
        let shard = to.question.shard.map_or(0, |shard| shard.index);
        let thread = rayon::current_thread_index();
        recorder.records.add_path(
            shard,
            thread.unwrap_or(0),
            old.map(|node| self.keys[node.key.hash_place(self.space)]),
        );
        recorder.records.send_to(to.journal);
        recorder.next_exchange = positions + period;
        self.least_work_kept = to.journal.least_work_kept(self.counter.budget);
        if to.question.shard.is_none() {
            return Ok(());
        }
        self.guided_before = self
            .guided_before
            .max(positions.saturating_sub(self.counter.budget.tuning().least_work_shared as u64));
        let has_read = to.journal.read(to.search, to.entries, self.budget());
        if self.or_halt(has_read)? {
            for (depth, node) in self.path.iter().enumerate().take(LEVELS_RECORDED) {
                if let Some(entry) = self.look_up(node.key).filter(|&entry| (self.settles)(entry, node.question)) {
                    mark("overtaken by a shard");
                    return Err(self.halt(Reason::Overtaken { depth, entry }));
                }
            }
        }
        Ok(())
    }

    /// Whether the options of the position being searched go in the journal's order.
    #[inline(always)]
    pub(super) fn is_guided(&self) -> bool {
        self.path[self.path.len() - 1].positions < self.guided_before
    }

    /// While `open_options` is at work, every option is busy, and so gives its key away.
    #[inline(always)]
    pub(super) fn is_probed(&self, key: KeyHandle) -> bool {
        let is_probed = self.probed_level == self.path.len();
        if is_probed {
            self.probed_hash.set(self.hash(key));
        }
        is_probed
    }

    /// Goes on with `try_in_order`, from the place `next` in the schedule.
    #[cold]
    #[inline(never)]
    pub(super) fn try_as_guided(
        &mut self,
        next: usize,
        mut attempt: impl FnMut(&mut Self, usize, bool) -> Result<Tried, Halt>,
    ) -> Result<bool, Halt> {
        self.try_guided(next, &mut attempt)
    }

    fn try_guided(&mut self, next: usize, attempt: &mut TryOption<'_, Self>) -> Result<bool, Halt> {
        let to = self.recorder.as_ref().expect("only a worker that records is guided").to;
        let shard = to.question.shard.unwrap_or(Shard { index: 0, count: 1 });
        let level = self.path.len();
        let node = &self.path[level - 1];
        let position = self.hash(node.key).wrapping_add(node.question as u64);
        let mut has_tried = next > node.schedule;
        self.schedule[next..].sort_unstable();
        let indices = Vec::from_iter(self.schedule[next..].iter().map(|&option| option as u32 as usize));
        let Some(mut open) = self.open_options(indices, attempt)? else {
            return Ok(true);
        };
        let mut is_dealt = false;
        while !open.is_empty() {
            // 1. Choose an option.
            let begun = to.journal.begun(shard.index);
            if !is_dealt && (has_tried || to.journal.is_shared(position)) {
                is_dealt = true;
                for recorder in self.recorder.iter_mut() {
                    recorder.records.add_shared(position);
                }
            }
            let place = if is_dealt {
                self.choose_dealt(&open, shard, &begun, to.question)?
            } else {
                open.iter().position(|option| begun.contains_key(&option.hash)).unwrap_or(0)
            };

            // 2. Search it. If somebody has been there, their path is worth following further.
            let Open { index, hash } = open.remove(place);
            let before = self.positions();
            if begun.contains_key(&hash) {
                mark("followed a path");
                self.guided_before = before + 1;
            }
            if let Tried::Cutoff = attempt(self, index, false)? {
                return Ok(true);
            }
            has_tried = true;

            // 3. Meanwhile others may have decided some of the rest. After a quick option it does not pay to look.
            if self.positions() - before >= open.len() as u64 {
                let indices = open.iter().map(|option| option.index).collect();
                let Some(rest) = self.open_options(indices, attempt)? else {
                    return Ok(true);
                };
                open = rest;
            } else if open.len() > MOST_OPTIONS_WEIGHED {
                for option in open.drain(..open.len() - MOST_OPTIONS_WEIGHED) {
                    if let Tried::Cutoff = attempt(self, option.index, false)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Those of the options that need a search, or `None` if one is a cut-off without any.
    fn open_options(
        &mut self,
        indices: Vec<usize>,
        attempt: &mut TryOption<'_, Self>,
    ) -> Result<Option<Vec<Open>>, Halt> {
        let mut open = Vec::new();
        for index in indices {
            let outer = std::mem::replace(&mut self.probed_level, self.path.len());
            let tried = attempt(self, index, true);
            self.probed_level = outer;
            match tried? {
                Tried::Cutoff => return Ok(None),
                Tried::Next => {}
                Tried::Busy => open.push(Open { index, hash: self.probed_hash.get() }),
            }
        }
        Ok(Some(open))
    }

    /// The place in `open` of the option to search next. It halts if this shard has done its share.
    fn choose_dealt(
        &mut self,
        open: &[Open],
        shard: Shard,
        begun: &FxHashMap<u64, u32>,
        question: &OpenQuestion,
    ) -> Result<usize, Halt> {
        let may_leave = shard.count > 1
            && self.path.len() <= LEVELS_LEFT_TO_OTHERS
            && self.budget().positions() >= self.counter.budget.tuning().least_share as u64;
        let started = self.or_halt(may_leave.then(|| question.store.started_shards(self.budget())).transpose())?;
        let claim = |&Open { hash, .. }: &Open| match (begun.get(&hash), shard.owner(hash >> 32)) {
            _ if self.counter.team.is_some_and(|team| team.is_busy(hash)) => Claim::Busy,
            (Some(&searcher), _) if searcher == shard.index => Claim::Resumed,
            (Some(_), _) => Claim::Busy,
            (None, owner) if owner == shard.index => Claim::Own,
            (None, owner) if started.as_ref().is_some_and(|started| !started.contains(&owner)) => Claim::Reserved,
            (None, _) => Claim::Waiting,
        };
        let best = open.iter().map(claim).enumerate().min_set_by_key(|&(_, claim)| claim);
        match best[0].1 {
            Claim::Reserved => Err(self.fail(LeftTo::OtherShards.to_error())),
            // Shards that come to help at the same time spread out, and start where the owners will come last.
            Claim::Waiting | Claim::Busy => Ok(best[best.len() - 1 - shard.index as usize % best.len()].0),
            Claim::Resumed | Claim::Own => Ok(best[0].0),
        }
    }
}

type TryOption<'a, Worker> = dyn FnMut(&mut Worker, usize, bool) -> Result<Tried, Halt> + 'a;
