//! One thread of a depth-first search: its path, its keys, and all that the drivers do alike.
//!
//! A driver searches a position in three steps: `enter`, then `try_in_order` on the options that it has scheduled, then
//! `leave`. Keys and the schedule are stacks, which `leave` cuts back to what they were.

mod recent;
pub(super) mod recording;

use super::hints::Hints;
use super::marks::mark;
use super::search::Search;
use super::space::Space;
use super::table::{Key, Table};
use super::team::NodeCounter;
use crate::base::{Budget, Error, Lease, Result, limits};
use recent::RecentEntries;
use recording::Recorder;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::Range;

const LEVELS_PER_STACK_CHECK: usize = 2;
/// A guess at the stack that a level takes, besides its copies of states.
const BYTES_PER_LEVEL: usize = 512;
/// A search that holds less than this outside the table takes no lease.
const BYTES_UNLEASED: usize = 1 << 15;
/// Beyond a batch, how much of the path a thread watches and claims. More would cost more than the batch did.
const LEVELS_WATCHED: usize = 64;
/// A search that enters a cycle descends for ever, so it is enough to look for a repeat each time the depth doubles.
const FIRST_DEPTH_CHECKED: usize = 16;

/// Whether a table entry answers what is asked of a position: the target for a score, the nimber being tested, or
/// nothing for a win. A thread that sees such an entry for a position on its path unwinds to there.
pub type Settles = fn(entry: u64, question: i64) -> bool;

/// The search is leaving a position undecided. The worker knows why.
#[derive(Clone, Copy)]
pub struct Halt;

enum Reason<State> {
    /// The allowance has run out, or another thread has the answer.
    Paused,
    Failed(Error),
    /// Another thread has decided the position at this depth of the path.
    Overtaken {
        depth: usize,
        entry: u64,
    },
    /// The positions at these depths form a cycle. Their states are gathered on the way back up.
    Cycle {
        depths: Range<usize>,
        states: Vec<State>,
    },
}

/// A key on the worker's stack, where its hash follows it. It lasts until the position under which it was made is left.
#[derive(Clone, Copy, Default)]
pub struct KeyHandle {
    start: usize,
}

impl KeyHandle {
    #[inline(always)]
    fn hash_place(self, space: &impl Space) -> usize {
        self.start + space.key_words()
    }
}

/// A position on the path.
struct PathNode {
    key: KeyHandle,
    question: i64,
    /// The count of positions, and the heights of the stacks, when it was entered.
    positions: u64,
    keys: usize,
    schedule: usize,
}

/// What came of trying an option.
pub enum Tried {
    /// It decides the position, so the others are not needed.
    Cutoff,
    Next,
    /// Another thread is at it, so it goes to the end of the schedule.
    Busy,
}

pub struct Worker<'a, S: Space> {
    pub space: &'a S,
    pub scratch: &'a mut S::Scratch,
    pub hints: &'a Hints,
    table: &'a Table,
    recent: Option<RecentEntries>,
    settles: Settles,
    counter: NodeCounter<'a>,
    path: Vec<PathNode>,
    keys: Vec<u64>,
    /// The options still to be tried at each level: a rank in the high half, and the driver's index in the low.
    schedule: Vec<u64>,
    /// How much of the path the team has been told is busy.
    claimed: usize,
    next_depth_checked: usize,
    leased: usize,
    lease: Option<Lease>,
    reason: Reason<S::State>,
    /// The rest is for a store. Without one, no work is enough to be kept, and no position is guided or probed.
    recorder: Option<Box<Recorder<'a, S::Scratch>>>,
    least_work_kept: u64,
    /// A position is guided if it was entered before the count of positions reached this.
    guided_before: u64,
    probed_level: usize,
    probed_hash: Cell<u64>,
}

impl<'a, S: Space> Worker<'a, S> {
    pub fn new(
        space: &'a S,
        scratch: &'a mut S::Scratch,
        search: &'a Search<S::Scratch>,
        counter: NodeCounter<'a>,
    ) -> Self {
        Self {
            space,
            scratch,
            hints: &search.hints,
            table: &search.table,
            recent: None,
            settles: search.settles,
            counter,
            path: Vec::with_capacity(16),
            keys: Vec::with_capacity(64),
            schedule: Vec::with_capacity(64),
            claimed: 0,
            next_depth_checked: FIRST_DEPTH_CHECKED,
            leased: BYTES_UNLEASED,
            lease: None,
            reason: Reason::Paused,
            recorder: None,
            least_work_kept: u64::MAX,
            guided_before: 0,
            probed_level: usize::MAX,
            probed_hash: Cell::new(0),
        }
    }

    pub fn budget(&self) -> &'a Budget {
        self.counter.budget
    }

    #[inline(always)]
    pub fn positions(&self) -> u64 {
        self.counter.positions
    }

    #[inline(always)]
    pub fn make_key(&mut self, state: &S::State) -> KeyHandle {
        self.make_key_by(
            #[inline(always)]
            |space, scratch, key| space.key(scratch, state, key),
        )
    }

    #[inline(always)]
    pub fn make_key_by(&mut self, write: impl FnOnce(&S, &mut S::Scratch, &mut [u64])) -> KeyHandle {
        let start = self.keys.len();
        let words = self.space.key_words();
        // Most keys have a word or two, and to clear a fixed number takes no call.
        self.keys.extend([0; 3]);
        self.keys.resize(start + words + 1, 0);
        let (hash, key) = self.keys[start..].split_last_mut().expect("there is a word for the hash");
        write(self.space, self.scratch, key);
        *hash = Key::new(key).hash();
        KeyHandle { start }
    }

    /// Frees the key that was made last.
    #[inline(always)]
    pub fn drop_key(&mut self, key: KeyHandle) {
        self.keys.truncate(key.start);
    }

    #[inline(always)]
    fn key(&self, key: KeyHandle) -> Key<'_> {
        let words = self.space.key_words();
        let with_hash = &self.keys[key.start..][..=words];
        Key::with_hash(&with_hash[..words], with_hash[words])
    }

    #[inline(always)]
    fn hash(&self, key: KeyHandle) -> u64 {
        self.keys[key.hash_place(self.space)]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: KeyHandle) {
        if let Some(recent) = self.recent() {
            recent.prefetch(self.key(key));
        }
        self.table.prefetch(self.key(key));
    }

    #[inline(always)]
    fn recent(&self) -> Option<&RecentEntries> {
        self.recent.as_ref().filter(|_| S::KEEPS_CHEAP_ENTRIES_APART)
    }

    #[inline(always)]
    pub fn look_up(&self, key: KeyHandle) -> Option<u64> {
        match self.recent() {
            Some(recent) if let Some(entry) = recent.get(self.key(key)) => Some(entry),
            _ => self.table.get(self.key(key)),
        }
    }

    #[inline(always)]
    pub fn has_team(&self) -> bool {
        self.counter.team.is_some()
    }

    /// Its number in the team, or 0 if it is alone.
    #[inline(always)]
    pub fn thread(&self) -> usize {
        self.counter.thread
    }

    #[inline(always)]
    pub fn is_busy(&self, key: KeyHandle) -> bool {
        self.is_probed(key) || self.counter.team.is_some_and(|team| team.is_busy(self.hash(key)))
    }

    /// Puts a position on the path. `driver_bytes` is what the driver's own stacks hold.
    #[inline(always)]
    pub fn enter(&mut self, key: KeyHandle, question: i64, driver_bytes: usize) -> Result<(), Halt> {
        let positions = self.positions();
        self.or_halt(self.counter.budget.check())?;
        if self.counter.count(S::POSITIONS_PER_CHECK) {
            self.check_in()?;
        }
        if self.path.len() == self.next_depth_checked {
            self.check_depth()?;
        }
        let level = BYTES_PER_LEVEL + 4 * size_of::<S::State>();
        let bytes = driver_bytes + self.path.len() * level + 8 * (self.keys.len() + self.schedule.len());
        if bytes > self.leased {
            self.lease(bytes)?;
        }

        self.path.push(PathNode {
            key,
            question,
            positions,
            keys: self.keys.len(),
            schedule: self.schedule.len(),
        });
        Ok(())
    }

    /// Takes the position off the path, and stores its entry, unless the search of it was halted.
    #[inline(always)]
    pub fn leave(&mut self, state: &S::State, entry: Option<u64>) {
        match entry {
            Some(entry) => self.store(entry),
            None => self.gather_cycle(state),
        }
        self.leave_without_entry();
    }

    /// Only takes the position off the path, as when its space keeps the answer.
    #[inline(always)]
    pub fn leave_without_entry(&mut self) {
        let node = self.path.pop().expect("each `leave` follows an `enter`");
        self.keys.truncate(node.keys);
        self.schedule.truncate(node.schedule);
        if self.claimed > self.path.len() {
            self.claimed = self.path.len();
            if let Some(team) = self.counter.team {
                team.release(self.hash(node.key));
            }
        }
    }

    /// What the table now says of the position being searched.
    #[inline(always)]
    pub fn own_entry(&self) -> Option<u64> {
        self.look_up(self.path[self.path.len() - 1].key)
    }

    /// Sets the entry of the position being searched.
    #[inline(always)]
    pub fn store(&mut self, entry: u64) {
        let node = &self.path[self.path.len() - 1];
        let work = self.positions() - node.positions;
        let key = self.key(node.key);
        match self.recent() {
            Some(recent) if work < recent.least_work_shared => recent.insert(key, entry),
            _ => self.table.insert(key, entry, work),
        }
        if work >= self.least_work_kept || self.is_guided() {
            self.record(entry, work);
        }
    }

    /// Whether other threads may be waiting to hear about the position being searched.
    #[inline(always)]
    pub fn is_claimed(&self) -> bool {
        self.claimed == self.path.len() || self.is_guided()
    }

    /// Changes what is being asked of the position being searched.
    #[inline(always)]
    pub fn ask(&mut self, question: i64) {
        let depth = self.path.len() - 1;
        self.path[depth].question = question;
    }

    /// Adds an option, by the driver's index for it, to those that `try_in_order` will try.
    #[inline(always)]
    pub fn schedule(&mut self, index: usize) {
        self.schedule.push(index as u64);
    }

    /// Gives each scheduled option its rank. Without this they are tried as they were scheduled.
    #[inline(always)]
    pub fn rank_scheduled(&mut self, mut rank: impl FnMut(&mut S::Scratch, usize) -> i32) {
        let options @ [_, _, ..] = &mut self.schedule[self.path[self.path.len() - 1].schedule..] else {
            return;
        };
        for option in options {
            *option |= u64::from(rank(self.scratch, *option as usize).cast_unsigned() ^ 1 << 31) << 32;
        }
    }

    /// Gives the scheduled options an order that is this thread's own, where all of them must be searched anyway. Threads
    /// that went by one order would stay side by side, and search most positions twice.
    #[inline(always)]
    pub fn scatter_scheduled(&mut self) {
        if let Some(earlier) = self.thread().checked_sub(1) {
            // The second thread goes backwards, and the others by Fibonacci hashing.
            let factor = (earlier as u32).wrapping_mul(0x9e37_79b9).wrapping_sub(1);
            self.rank_scheduled(|_, index| (index as u32).wrapping_mul(factor).cast_signed());
        }
    }

    /// Empties the schedule.
    #[inline(always)]
    pub fn unschedule(&mut self) {
        self.schedule.truncate(self.path[self.path.len() - 1].schedule);
    }

    /// Tries the scheduled options by rank, and says whether one was a cut-off. `attempt` gets the option's index, and
    /// whether it may answer `Busy`, which the first option may not, nor one that has waited already.
    #[inline(always)]
    pub fn try_in_order(
        &mut self,
        mut attempt: impl FnMut(&mut Self, usize, bool) -> Result<Tried, Halt>,
    ) -> Result<bool, Halt> {
        let first = self.path[self.path.len() - 1].schedule;
        let end = self.schedule.len();
        let mut next = first;
        while next < self.schedule.len() {
            if self.is_guided() {
                return self.try_as_guided(next, attempt);
            }
            // The first option often decides, so the rest are sorted only after it.
            if next == first {
                let best = (first..end).min_by_key(|&place| self.schedule[place]);
                self.schedule.swap(first, best.unwrap_or(first));
            } else if next == first + 1 {
                self.schedule[next..end].sort_unstable();
            }
            let option = self.schedule[next];
            match attempt(self, option as u32 as usize, first < next && next < end)? {
                Tried::Cutoff => return Ok(true),
                Tried::Next => {}
                Tried::Busy => self.schedule.push(option),
            }
            next += 1;
        }
        Ok(false)
    }

    /// Runs the next level of the search, on a new stack segment if this one is nearly full.
    #[inline(always)]
    pub fn descend<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        // A level holds many copies of its state.
        let room = (256 << 10) + 2048 * size_of::<S::State>();
        let is_due = self.path.len().is_multiple_of(LEVELS_PER_STACK_CHECK);
        // In a browser, every level must be counted.
        let level = || {
            if cfg!(target_family = "wasm") {
                crate::base::deeper(|| level(self))
            } else {
                level(self)
            }
        };
        if is_due {
            stacker::maybe_grow(room, (4 << 20) + 4 * room, level)
        } else {
            level()
        }
    }

    /// After a halt: the entry that another thread found, if it is for the position being searched.
    #[cold]
    pub fn overtaken(&mut self) -> Result<u64, Halt> {
        match self.reason {
            Reason::Overtaken { depth, entry } if depth + 1 == self.path.len() => Ok(entry),
            _ => Err(Halt),
        }
    }

    /// Turns an error into a halt, and keeps it for whoever asked the question.
    #[inline(always)]
    pub fn or_halt<T>(&mut self, result: Result<T>) -> Result<T, Halt> {
        result.map_err(|error| self.fail(error))
    }

    pub fn into_failure(self) -> Result<()> {
        match self.reason {
            Reason::Failed(error) => Err(error),
            _ => Ok(()),
        }
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Halt {
        let error = if self.space.may_cycle() {
            limits::hint_at_length(error, self.path.len())
        } else {
            error
        };
        self.halt(Reason::Failed(error))
    }

    #[cold]
    fn halt(&mut self, reason: Reason<S::State>) -> Halt {
        self.reason = reason;
        Halt
    }

    /// Reports progress, tells the team where this thread is, and sees whether another has got there first.
    #[cold]
    fn check_in(&mut self) -> Result<(), Halt> {
        if !self.counter.report() {
            return Err(self.halt(Reason::Paused));
        }
        if let Some(recent) = &mut self.recent {
            mark("recent entries");
            recent.adapt(self.counter.positions);
        } else if S::KEEPS_CHEAP_ENTRIES_APART && self.positions() >= self.budget().tuning().positions_all_shared as u64
        {
            self.recent = RecentEntries::new(self.space.key_words(), self.positions(), self.budget());
        }
        self.exchange()?;
        let Some(team) = self.counter.team else { return Ok(()) };
        let watched = self.path.len().min(S::POSITIONS_PER_CHECK as usize + LEVELS_WATCHED);
        for depth in 0..watched {
            let PathNode { key, question, .. } = self.path[depth];
            if let Some(entry) = self.look_up(key).filter(|&entry| (self.settles)(entry, question)) {
                return Err(self.halt(Reason::Overtaken { depth, entry }));
            }
            team.claim(self.hash(key));
            self.claimed = self.claimed.max(depth + 1);
        }
        Ok(())
    }

    #[cold]
    fn lease(&mut self, bytes: usize) -> Result<(), Halt> {
        let more = bytes + bytes / 4 - self.leased;
        self.leased += more;
        let leased = self.lease.get_or_insert_with(|| self.counter.budget.lease()).grow(more);
        self.or_halt(leased)
    }

    /// Refuses a path that repeats a position, or is so long that it may never end.
    #[cold]
    fn check_depth(&mut self) -> Result<(), Halt> {
        self.next_depth_checked = (2 * self.path.len()).min(limits::LINE.most + 1);
        if !self.space.may_cycle() {
            return Ok(());
        }
        let mut depths = FxHashMap::default();
        let repeat = self.path.iter().enumerate().find_map(|(depth, node)| {
            Some(depths.insert(&self.keys[node.key.start..][..self.space.key_words()], depth)?..depth)
        });
        match repeat {
            Some(depths) => Err(self.halt(Reason::Cycle { depths, states: Vec::new() })),
            None => self.or_halt(limits::LINE.admit(self.path.len()).map(drop)),
        }
    }

    #[cold]
    fn gather_cycle(&mut self, state: &S::State) {
        let depth = self.path.len() - 1;
        if let Reason::Cycle { depths, states } = &mut self.reason
            && depths.contains(&depth)
        {
            states.push(state.clone());
            if depth == depths.start {
                states.reverse();
                self.reason = Reason::Failed(self.space.cycle_error(states));
            }
        }
    }
}
