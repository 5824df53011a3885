//! The options of an impartial position, each a sum of parts.

use super::facts::NimberFacts;
use super::{NimberSpace, NimberStacks, look_up, nimber_of};
use crate::solve::kernel::worker::{Halt, KeyHandle, Worker};
use std::ops::{ControlFlow, Range};

/// An option that waits to be looked up takes room on the stack, even if it turns out to be known.
const MOST_DEFERRED: usize = 256;

/// An option whose nimber is not yet known. Its largest part is asked a question, and the others have theirs found.
#[derive(Clone)]
pub struct OpenOption<State> {
    pub largest: State,
    /// The space's own name for the move.
    pub id: u32,
    /// The least is tried first. It starts as the size of the largest part.
    pub rank: i32,
    /// The other parts on the stack whose nimbers are not yet in `offset`.
    pub(super) others: Range<u32>,
    pub(super) offset: u32,
    /// What is known of the largest part.
    pub(super) facts: NimberFacts,
    pub(super) fingerprint: Option<u64>,
    key: Option<KeyHandle>,
}

impl<State> OpenOption<State> {
    /// An option of one part, of which nothing is known.
    #[inline(always)]
    pub fn of(largest: State, id: u32) -> Self {
        Self {
            largest,
            id,
            rank: 0,
            others: 0..0,
            offset: 0,
            facts: NimberFacts(0),
            fingerprint: None,
            key: None,
        }
    }

    /// Whether its largest part needs no search.
    #[inline(always)]
    pub fn is_known(&self) -> bool {
        self.facts.nimber().is_some()
    }

    /// Its rank, unless it `is_known`, which puts it first.
    #[inline(always)]
    pub fn urgency(&self) -> i32 {
        if self.is_known() { i32::MIN } else { self.rank }
    }

    /// Records the nimber of the largest part, which the space has found by a theorem.
    #[inline(always)]
    pub fn set_nimber_of_largest(&mut self, nimber: u32) {
        self.facts = NimberFacts::exactly(nimber);
    }

    /// Whether the option has this nimber, if that is known.
    #[inline(always)]
    pub(super) fn verdict(&self, nimber: u32) -> Option<bool> {
        self.facts.verdict(nimber ^ self.offset).filter(|_| self.others.is_empty())
    }

    #[inline(always)]
    pub(super) fn nimber(&self) -> Option<u32> {
        self.facts
            .nimber()
            .filter(|_| self.others.is_empty())
            .map(|nimber| nimber ^ self.offset)
    }

    #[inline(always)]
    pub(super) fn key<S: NimberSpace<State = State>>(&mut self, worker: &mut Worker<'_, S>) -> KeyHandle {
        match self.key {
            Some(key) => key,
            None => *self.key.insert(worker.make_key(&self.largest)),
        }
    }

    #[inline(always)]
    pub(super) fn learn<S: NimberSpace<State = State>>(&mut self, worker: &mut Worker<'_, S>, facts: NimberFacts) {
        self.facts = self.facts.and(facts);
        if let Some(nimber) = facts.nimber() {
            worker.space.remember(worker.scratch, &self.largest, nimber);
        }
    }

    /// Looks up the largest part, unless its fingerprint shows that the table cannot give the option `nimber`.
    #[inline(always)]
    pub(super) fn look_up<S: NimberSpace<State = State>>(&mut self, worker: &mut Worker<'_, S>, nimber: u32) {
        if !self.others.is_empty() || self.verdict(nimber).is_some() {
            return;
        }
        if let Some(print) = self.fingerprint
            && !worker.hints.has(print, nimber ^ self.offset)
        {
            return;
        }
        let key = self.key(worker);
        self.learn(worker, look_up(worker, &self.largest, key));
    }
}

/// Looks up the options whose keys have been made.
#[inline(always)]
pub(super) fn look_up_together<S: NimberSpace>(worker: &mut Worker<'_, S>, options: &mut [OpenOption<S::State>]) {
    for option in options {
        if let Some(key) = option.key {
            option.learn(worker, look_up(worker, &option.largest, key));
        }
    }
}

/// Where a space lists options: for each, its parts and nimbers, and then `finish`.
pub struct NimberOptions<'w, 'a, S: NimberSpace> {
    worker: &'w mut Worker<'a, S>,
    stacks: &'w mut NimberStacks<S::State>,
    goal: u32,
    /// The option being listed: its largest part with its size, where its other parts start, and its nimbers so far.
    largest: Option<(S::State, u32)>,
    first_other: usize,
    offset: u32,
    /// Whether every option is needed.
    pub(super) takes_mex: bool,
    /// How many options wait to be looked up together, so that their cache misses overlap.
    pub(super) deferred: usize,
    pub(super) has_goal: bool,
    pub(super) halted: Result<(), Halt>,
}

impl<'w, 'a, S: NimberSpace> NimberOptions<'w, 'a, S> {
    #[inline(always)]
    pub(super) fn new(worker: &'w mut Worker<'a, S>, stacks: &'w mut NimberStacks<S::State>, goal: u32) -> Self {
        Self {
            first_other: stacks.parts.len(),
            takes_mex: worker.space.prefers_mex() && !NimberFacts::can_rule_out(goal),
            worker,
            stacks,
            goal,
            largest: None,
            offset: 0,
            deferred: 0,
            has_goal: false,
            halted: Ok(()),
        }
    }

    #[inline(always)]
    pub fn scratch(&mut self) -> &mut S::Scratch {
        self.worker.scratch
    }

    /// Adds a part to the option. `size` tells how hard it is, in any unit.
    #[inline(always)]
    pub fn add_part(&mut self, part: S::State, size: u32) {
        if self.largest.as_ref().is_some_and(|largest| largest.1 >= size) {
            self.stacks.parts.push(part);
        } else if let Some((smaller, _)) = self.largest.replace((part, size)) {
            self.stacks.parts.push(smaller);
        }
    }

    /// Adds a part whose nimber is known, and is below 2^31.
    #[inline(always)]
    pub fn add_nimber(&mut self, nimber: u32) {
        self.offset ^= nimber;
    }

    /// Finds the nimber of a part at once, for a space with too many options to hold at every level. The search uses
    /// the same scratch. After `None` the space must return `Ok(())`, since the search has been halted.
    pub fn solve(&mut self, part: &S::State) -> Option<u32> {
        nimber_of(self.worker, self.stacks, part)
            .inspect_err(|&halt| self.halted = Err(halt))
            .ok()
    }

    /// Ends the option, which is 0 if nothing was added. It breaks once an option has the goal: stop listing then.
    #[inline(always)]
    pub fn finish(&mut self, id: u32) -> ControlFlow<()> {
        let offset = std::mem::take(&mut self.offset);
        let Some((largest, size)) = self.largest.take() else {
            return self.reach(offset);
        };
        let fingerprint = self.worker.space.fingerprint(&largest);
        let others = self.first_other as u32..self.stacks.parts.len() as u32;
        let mut sum = OpenOption {
            rank: size as i32,
            others,
            offset,
            fingerprint,
            ..OpenOption::of(largest, id)
        };
        if fingerprint.is_none() {
            self.look_up_others(&mut sum);
        }
        self.first_other = self.stacks.parts.len();
        let may_wait = self.takes_mex || self.worker.space.looks_up_together();
        if may_wait && fingerprint.is_none() && self.deferred < MOST_DEFERRED {
            self.deferred += 1;
            let key = sum.key(self.worker);
            self.worker.prefetch(key);
        } else if fingerprint.is_none() || NimberFacts::can_rule_out(self.goal) {
            sum.look_up(self.worker, self.goal);
        }
        let Some(nimber) = sum.nimber() else {
            self.stacks.options.push(sum);
            return ControlFlow::Continue(());
        };
        if let Some(key) = sum.key {
            self.worker.drop_key(key);
        }
        self.reach(nimber)
    }

    /// Replaces the smaller parts by their nimbers, as long as the table has them.
    #[inline(always)]
    fn look_up_others(&mut self, sum: &mut OpenOption<S::State>) {
        while !sum.others.is_empty() {
            let key = self.worker.make_key(&self.stacks.parts[sum.others.end as usize - 1]);
            let known = NimberFacts::stored(self.worker.look_up(key)).nimber();
            self.worker.drop_key(key);
            let Some(nimber) = known else { return };
            sum.offset ^= nimber;
            sum.others.end -= 1;
            self.stacks.parts.pop();
        }
    }

    #[inline(always)]
    fn reach(&mut self, nimber: u32) -> ControlFlow<()> {
        self.stacks.reached.push(nimber);
        self.has_goal |= nimber == self.goal && NimberFacts::can_rule_out(nimber);
        if self.has_goal {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
