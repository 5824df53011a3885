//! The driver that finds nimbers.
//!
//! A nimber is the least number that no option has (Sprague and Grundy), so by the definition every option would need its
//! own. This asks instead whether a part has one given nimber, the *goal*, as Lemoine and Viennot do ("Nimbers are
//! inevitable"). It has, if no option has that nimber and the part has no smaller one. A single option can refute the goal,
//! so the search prunes as one for the winner does. Where an option falls into parts, the smaller ones get their nimbers, and
//! the largest is asked only whether it makes up the difference.

mod facts;
mod options;

pub use options::{NimberOptions, OpenOption};

use super::journal::PlainEntries;
use super::marks::mark;
use super::search::Search;
use super::space::{Space, Trial};
use super::table::EntrySize;
use super::worker::{Halt, KeyHandle, Tried, Worker};
use crate::base::{Budget, Count, Result};
use facts::NimberFacts;

/// The goal that asks for the nimber itself: no part has it, and no fact rules it out.
const ANY: u32 = u32::MAX >> 1;
/// A part seldom has a nimber below one this small, so the options are searched for the goal itself first.
const LARGEST_GOAL_TRIED_FIRST: u32 = 3;
/// No position has so many options that a larger nimber could matter to its mex.
const HUGE_NIMBER: u32 = 1 << 30;
const SPARING_PATIENCE: usize = 16;
/// A nimber that took fewer positions is of no use to a store or a symmetric part, so the space may keep it.
const LEAST_WORK_FOR_TABLE: u64 = 8;

const ENTRIES: PlainEntries = PlainEntries {
    driver: "nimber",
    merge: |one, other| NimberFacts(one as u32).and(NimberFacts(other as u32)).0.into(),
};

/// An impartial game. Its states are parts, whose nimbers add.
pub trait NimberSpace: Space + Sized {
    /// Lists the options of `part`. In misère play nothing is split, and a position with no move calls `finish` once
    /// with nothing added, which gives it the nimber 1.
    fn options(&self, part: &Self::State, options: &mut NimberOptions<'_, '_, Self>) -> Result<()>;

    /// Whether `part` has this small nimber, if the space can tell sooner than the driver would.
    #[inline(always)]
    fn has_nimber(&self, _scratch: &mut Self::Scratch, _part: &Self::State, _nimber: u32) -> Option<bool> {
        None
    }

    /// Sets the ranks of the options that the table leaves open.
    #[inline(always)]
    fn rank(&self, _scratch: &mut Self::Scratch, _part: &Self::State, _options: &mut [OpenOption<Self::State>]) {}

    /// For a space whose keys are costly: a cheap number that parts with the same key share, and others seldom do.
    #[inline(always)]
    fn fingerprint(&self, _part: &Self::State) -> Option<u64> {
        None
    }

    /// Hears the nimber of a part, which the space may keep in a cache of its own.
    #[inline(always)]
    fn remember(&self, _scratch: &mut Self::Scratch, _part: &Self::State, _nimber: u32) {}

    /// Offers the space a nimber that took little work. If it says true, the table is spared, and `kept` must have it.
    #[inline(always)]
    fn keep(&self, _part: &Self::State, _nimber: u32) -> bool {
        false
    }

    /// This is asked before the table is, on any thread.
    #[inline(always)]
    fn kept(&self, _part: &Self::State) -> Option<u32> {
        None
    }

    /// Whether to list all options before any is looked up, so that their cache misses overlap. That is quicker where a
    /// key costs less than a miss.
    fn looks_up_together(&self) -> bool {
        false
    }

    /// Whether to find a nimber as the mex of all options' nimbers. That is quicker where nimbers are large.
    fn prefers_mex(&self) -> bool {
        false
    }
}

/// Answers any number of questions about one space, and remembers what it finds.
pub struct NimberSearch<Scratch>(Search<Scratch>);

impl<Scratch: Send> NimberSearch<Scratch> {
    pub fn new(space: &impl NimberSpace<Scratch = Scratch>, budget: &Budget) -> Self {
        Self::with_key_words(space.key_words(), budget)
    }

    /// For a space that is only made when a question comes.
    pub fn with_key_words(key_words: usize, budget: &Budget) -> Self {
        let settles = |entry, nimber| NimberFacts::stored(Some(entry)).verdict(nimber as u32).is_some();
        Self(Search::new(key_words, EntrySize::Bits32, settles, budget))
    }

    /// Lets the table evict before it grows. Where most positions are cheap, that halves it for a few percent more work.
    pub fn sparing_memory(mut self) -> Self {
        self.0.table.patience = SPARING_PATIENCE;
        self
    }

    pub fn has_nimber<S>(&self, space: &S, part: &S::State, nimber: u32, budget: &Budget) -> Result<bool>
    where
        S: NimberSpace<Scratch = Scratch>,
    {
        Ok(self.facts(space, part, nimber.min(ANY), budget)?.nimber() == Some(nimber))
    }

    pub fn nimber<S: NimberSpace<Scratch = Scratch>>(
        &self,
        space: &S,
        part: &S::State,
        budget: &Budget,
    ) -> Result<u32> {
        Ok(self
            .facts(space, part, ANY, budget)?
            .nimber()
            .expect("only the nimber itself settles `ANY`"))
    }

    /// How many positions it has searched.
    pub fn positions(&self) -> u64 {
        self.0.positions()
    }

    fn facts<S>(&self, space: &S, part: &S::State, goal: u32, budget: &Budget) -> Result<NimberFacts>
    where
        S: NimberSpace<Scratch = Scratch>,
    {
        self.0.run(space, budget, &ENTRIES, |worker| {
            let mut stacks = NimberStacks { options: Vec::new(), parts: Vec::new(), reached: Vec::new() };
            let key = worker.make_key(part);
            settle(worker, &mut stacks, part, key, NimberFacts(0), goal)
        })
    }
}

/// The options of every part on the path: those still open, their smaller parts, and the nimbers of the others.
struct NimberStacks<State> {
    options: Vec<OpenOption<State>>,
    parts: Vec<State>,
    reached: Vec<u32>,
}

/// Where one part's share of each stack starts.
#[derive(Clone, Copy)]
struct Starts {
    options: usize,
    parts: usize,
    reached: usize,
}

#[inline(always)]
fn look_up<S: NimberSpace>(worker: &Worker<'_, S>, part: &S::State, key: KeyHandle) -> NimberFacts {
    match worker.space.kept(part) {
        Some(nimber) => NimberFacts::exactly(nimber),
        None => NimberFacts::stored(worker.look_up(key)),
    }
}

/// Adds to `facts`, from the table or else by search, until they say whether `part` has the nimber `goal`.
#[inline(always)]
fn settle<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut NimberStacks<S::State>,
    part: &S::State,
    key: KeyHandle,
    facts: NimberFacts,
    goal: u32,
) -> Result<NimberFacts, Halt> {
    let facts = facts.and(look_up(worker, part, key));
    if facts.verdict(goal).is_some() {
        return Ok(facts);
    }
    worker.descend(|worker| search(worker, stacks, part, key, facts, goal))
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut NimberStacks<S::State>,
    part: &S::State,
    key: KeyHandle,
    known: NimberFacts,
    goal: u32,
) -> Result<NimberFacts, Halt> {
    let NimberStacks { options, parts, reached } = &*stacks;
    let starts = Starts {
        options: options.len(),
        parts: parts.len(),
        reached: reached.len(),
    };
    let before = worker.positions();
    worker.enter(key, goal.into(), size_of_val(&options[..]) + size_of_val(&parts[..]) + size_of_val(&reached[..]))?;
    let mut found = rule_out_nimbers(worker, stacks, starts, part, known, goal);
    stacks.options.truncate(starts.options);
    stacks.parts.truncate(starts.parts);
    stacks.reached.truncate(starts.reached);
    if let Ok(Some(nimber)) = found.map(NimberFacts::nimber)
        && worker.positions() - before < LEAST_WORK_FOR_TABLE
        && !worker.is_claimed()
        && worker.space.keep(part, nimber)
    {
        mark("nimber kept by the space");
        worker.leave_without_entry();
        return found;
    }
    if worker.has_team() {
        found = found.map(|facts| facts.and(NimberFacts::stored(worker.own_entry())));
    }
    worker.leave(part, found.ok().map(|facts| facts.0.into()));
    if let Some(nimber) = found?.nimber()
        && let Some(fingerprint) = worker.space.fingerprint(part)
    {
        worker.add_hint(fingerprint, nimber, worker.positions() - before);
    }
    found
}

/// Rules out one nimber after another, until the goal is settled. The first that no option has is the part's own.
#[inline(always)]
fn rule_out_nimbers<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut NimberStacks<S::State>,
    starts: Starts,
    part: &S::State,
    mut facts: NimberFacts,
    goal: u32,
) -> Result<NimberFacts, Halt> {
    let space = worker.space;
    if NimberFacts::can_rule_out(goal)
        && let Some(has_goal) = space.has_nimber(worker.scratch, part, goal)
    {
        return Ok(facts.and(if has_goal {
            NimberFacts::exactly(goal)
        } else {
            NimberFacts::other_than(goal)
        }));
    }

    // 1. List the options, unless one is known to have the goal.
    let mut listing = NimberOptions::new(worker, stacks, goal);
    let listed = space.options(part, &mut listing);
    let has_goal = listing.has_goal;
    let takes_mex = listing.takes_mex;
    let has_deferred = listing.deferred > 0;
    let halted = listing.halted;
    if halted.is_err() {
        // Only what another thread has found about the goal can overtake this part while it is being listed.
        return Ok(facts.and(NimberFacts::stored(Some(worker.overtaken()?))));
    }
    worker.or_halt(listed)?;
    facts = facts.without(stacks.reached[starts.reached..].iter().copied());
    if has_goal {
        return Ok(facts);
    }

    if has_deferred {
        options::look_up_together(worker, &mut stacks.options[starts.options..]);
        facts = facts.without(stacks.options[starts.options..].iter().filter_map(OpenOption::nimber));
        if facts.verdict(goal).is_some() {
            return Ok(facts);
        }
    }

    // 2. Rank those that are open.
    space.rank(worker.scratch, part, &mut stacks.options[starts.options..]);

    // 3. Search them for each nimber in turn. Past those that `NimberFacts` can rule out, find the nimbers of all.
    let early = (1..=LARGEST_GOAL_TRIED_FIRST).contains(&goal).then_some(goal);
    for (round, nimber) in early.into_iter().chain(0..).enumerate() {
        facts = facts.without(stacks.options[starts.options..].iter().filter_map(OpenOption::nimber));
        if facts.verdict(goal).is_some() {
            break;
        }
        if facts.verdict(nimber).is_some() {
            continue;
        }
        let nimber = if takes_mex || !NimberFacts::can_rule_out(nimber) {
            ANY
        } else {
            nimber
        };
        worker.ask(nimber.into());
        let found = find_option(worker, stacks, starts, part, nimber, goal, round == 0);
        worker.unschedule();
        facts = facts.and(match found {
            Ok(true) if worker.is_claimed() => publish(worker, facts, &stacks.options[starts.options..]),
            Ok(true) => continue,
            Ok(false) if nimber == ANY => NimberFacts::exactly(mex_of_options(stacks, starts)),
            Ok(false) if facts.rules_out_below(nimber) => NimberFacts::exactly(nimber),
            Ok(false) => continue,
            Err(Halt) => NimberFacts::stored(Some(worker.overtaken()?)),
        });
    }
    Ok(facts)
}

/// Tells the other threads which nimbers the options have been found to have.
#[cold]
fn publish<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    facts: NimberFacts,
    options: &[OpenOption<S::State>],
) -> NimberFacts {
    let facts = facts
        .without(options.iter().filter_map(OpenOption::nimber))
        .and(NimberFacts::stored(worker.own_entry()));
    worker.store(facts.0.into());
    facts
}

/// Searches the open options until one is found to have `nimber`, or to have `goal`, which is better still.
#[inline(always)]
fn find_option<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut NimberStacks<S::State>,
    starts: Starts,
    part: &S::State,
    nimber: u32,
    goal: u32,
    is_just_listed: bool,
) -> Result<bool, Halt> {
    let is_wanted = |own: u32| (own == nimber || own == goal) && NimberFacts::can_rule_out(own);

    // 1. Look them up for this nimber, and schedule those that may have it.
    for (index, sum) in stacks.options.iter_mut().enumerate().skip(starts.options) {
        if nimber != ANY && !(is_just_listed && (nimber == goal || sum.fingerprint.is_none())) {
            sum.look_up(worker, nimber);
        }
        if sum.nimber().is_some_and(is_wanted) {
            return Ok(true);
        }
        if sum.verdict(nimber).is_none() {
            worker.schedule(index);
        }
    }
    if nimber == ANY && worker.thread() > 0 {
        worker.scatter_scheduled();
    } else {
        worker.rank_scheduled(|_, index| stacks.options[index].urgency());
    }

    // 2. Search them: the smaller parts for their nimbers, and the largest for whether it makes up the difference.
    worker.try_in_order(
        #[inline(always)]
        |worker, index, may_wait| {
            let mut sum = stacks.options[index].clone();
            let before = worker.positions();
            for other in sum.others.by_ref() {
                let other = stacks.parts[other as usize].clone();
                sum.offset ^= nimber_of(worker, stacks, &other)?;
            }
            let mut tried = Tried::Next;
            if sum.verdict(nimber).is_none() {
                let key = sum.key(worker);
                if may_wait && worker.is_busy(key) {
                    tried = Tried::Busy;
                } else {
                    let its_goal = if nimber == ANY { ANY } else { nimber ^ sum.offset };
                    let facts = settle(worker, stacks, &sum.largest, key, sum.facts, its_goal)?;
                    sum.learn(worker, facts);
                }
            }
            let is_found = sum.nimber().is_some_and(is_wanted);
            let work = worker.positions() - before;
            if work > 0 && nimber != ANY {
                worker.space.learn(
                    worker.scratch,
                    part,
                    Trial { id: sum.id, option: &sum.largest, was_best: is_found, work },
                );
            }
            stacks.options[index] = sum;
            Ok(if is_found { Tried::Cutoff } else { tried })
        },
    )
}

fn nimber_of<S: NimberSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut NimberStacks<S::State>,
    part: &S::State,
) -> Result<u32, Halt> {
    let key = worker.make_key(part);
    let nimber = settle(worker, stacks, part, key, NimberFacts(0), ANY)?
        .nimber()
        .expect("only the nimber settles `ANY`");
    worker.drop_key(key);
    worker.space.remember(worker.scratch, part, nimber);
    Ok(nimber)
}

fn mex_of_options<State>(stacks: &NimberStacks<State>, starts: Starts) -> u32 {
    let reached = &stacks.reached[starts.reached..];
    let options = &stacks.options[starts.options..];
    mex(
        reached.len() + options.len(),
        reached.iter().copied().chain(options.iter().filter_map(OpenOption::nimber)),
    )
}

/// A nimber from outside the search, as the driver takes it.
pub fn capped(nimber: &Count) -> u32 {
    u32::try_from(nimber).map_or(HUGE_NIMBER, |nimber| nimber.min(HUGE_NIMBER))
}

/// The least number that is not among `nimbers`.
pub fn mex_of(nimbers: &[u32]) -> u32 {
    mex(nimbers.len(), nimbers.iter().copied())
}

/// The least number that is not among `nimbers`, of which there are at most `count`.
pub fn mex(count: usize, nimbers: impl Iterator<Item = u32>) -> u32 {
    if count < 64 {
        return nimbers
            .fold(0, |reached, nimber| reached | 1u64.unbounded_shl(nimber))
            .trailing_ones();
    }
    let mut is_reached = vec![false; count + 1];
    for nimber in nimbers {
        is_reached[count.min(nimber as usize)] = true;
    }
    is_reached[..count].iter().take_while(|&&is_reached| is_reached).count() as u32
}
