//! The driver that finds canonical values.
//!
//! The value of a position is the game whose options are the values of its own, in simplest form: without the options that
//! others dominate, and with the reversible ones bypassed (Conway, *On Numbers and Games*). Nothing can be pruned, since every
//! option may matter in some sum. The gain is in parts: each is valued once, and an option's value is their sum.

mod best;
mod numbering;

use super::search::Search;
use super::space::Space;
use super::table::EntrySize;
use super::worker::{Halt, KeyHandle, Tried, Worker};
use crate::base::{Budget, Result};
use crate::cgt::{Arithmetic, Canonical, Player, SmallNumber, Values};
use best::BestOptions;
use numbering::{RecentValues, ValueNumbering, small_number};
use std::ops::Range;

/// A game of normal play. Its states are parts, whose values add, and they name no player to move.
pub trait ValueSpace: Space {
    /// Lists the options of `player`. Dominated ones may be left out.
    fn options(
        &self,
        scratch: &mut Self::Scratch,
        part: &Self::State,
        player: Player,
        options: &mut ValueOptions<Self::State>,
    ) -> Result<()>;

    /// The key that the driver uses. It is like `key`, but it may write the key of the part's negative, and then says true.
    #[inline(always)]
    fn signed_key(&self, scratch: &mut Self::Scratch, part: &Self::State, key: &mut [u64]) -> bool {
        self.key(scratch, part, key);
        false
    }

    /// The value of a part, if the space has it at hand. This is asked before its key is made.
    #[inline(always)]
    fn recall(&self, _scratch: &mut Self::Scratch, _part: &Self::State) -> Option<Canonical> {
        None
    }

    /// Hears the value of a part, which the space may keep for `recall`.
    #[inline(always)]
    fn remember(&self, _scratch: &mut Self::Scratch, _part: &Self::State, _value: &Canonical) {}
}

enum Term<State> {
    Part(Part<State>),
    /// Its index among the values. A term that owns no memory is much quicker to pass about.
    Value(usize),
}

/// A part with its key, which may be that of its negative. The key is made once all the options are listed.
struct Part<State> {
    state: State,
    key: KeyHandle,
    is_negated: bool,
}

impl<State> Part<State> {
    /// It also starts to load the key's part of the table, so that the cache misses of all options overlap.
    #[inline(always)]
    fn make_key<S: ValueSpace<State = State>>(&mut self, worker: &mut Worker<'_, S>) {
        self.key = worker.make_key_by(
            #[inline(always)]
            |space, scratch, key| self.is_negated = space.signed_key(scratch, &self.state, key),
        );
        worker.prefetch(self.key);
    }
}

/// Where a space lists options: for each, its parts and values, and then `finish`.
pub struct ValueOptions<State> {
    terms: Vec<Term<State>>,
    values: Vec<Canonical>,
    /// Where the terms of each option end.
    ends: Vec<usize>,
}

impl<State> ValueOptions<State> {
    #[inline(always)]
    pub fn add_part(&mut self, state: State) {
        self.terms
            .push(Term::Part(Part { state, key: KeyHandle::default(), is_negated: false }));
    }

    #[inline(always)]
    pub fn add_value(&mut self, value: Canonical) {
        self.terms.push(Term::Value(self.values.len()));
        self.values.push(value);
    }

    /// Ends the option, which is 0 if nothing was added.
    #[inline(always)]
    pub fn finish(&mut self) {
        self.ends.push(self.terms.len());
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        size_of_val(&self.terms[..]) + size_of_val(&self.values[..]) + size_of_val(&self.ends[..])
    }

    #[inline(always)]
    fn terms_of(&self, option: usize) -> Range<usize> {
        option.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[option]
    }
}

/// Answers any number of questions about one space, and remembers what it finds.
pub struct ValueSearch<Scratch> {
    search: Search<Scratch>,
    numbering: ValueNumbering,
}

impl<Scratch: Send> ValueSearch<Scratch> {
    pub fn new(space: &impl ValueSpace<Scratch = Scratch>, budget: &Budget) -> Self {
        Self::with_key_words(space.key_words(), budget)
    }

    /// For a space that is only made when a question comes.
    pub fn with_key_words(key_words: usize, budget: &Budget) -> Self {
        // Every option is needed, so a thread that another overtakes soon finds the rest in the table.
        let search = Search::new(key_words, EntrySize::Bits64, |_, _| false, budget);
        Self { search, numbering: ValueNumbering::new(budget) }
    }

    pub fn value<S>(&self, space: &S, part: &S::State, values: Values<'_>, budget: &Budget) -> Result<Canonical>
    where
        S: ValueSpace<Scratch = Scratch>,
    {
        self.search.run(space, budget, &self.numbering, |worker| {
            values.with(|arithmetic| {
                let options = ValueOptions { terms: Vec::new(), values: Vec::new(), ends: Vec::new() };
                let mut driver = ValueDriver {
                    arithmetic,
                    numbering: RecentValues::of(&self.numbering),
                    options,
                };
                driver.options.add_part(part.clone());
                driver.options.finish();
                driver.make_keys(worker, 0);
                Ok(driver
                    .value(worker, 0, false)?
                    .expect("a part that may not wait gets its value"))
            })
        })
    }

    /// Readies the search for another space, whose keys mean what they meant in the last.
    pub fn forget_scratch(&mut self) {
        self.search.forget_scratch();
    }
}

struct ValueDriver<'a, State> {
    arithmetic: &'a mut Arithmetic,
    numbering: RecentValues<'a>,
    /// Those of every part on the path.
    options: ValueOptions<State>,
}

/// Turns the value of a part into the one that is stored under its key, or back.
#[inline(always)]
fn signed(arithmetic: &mut Arithmetic, value: Canonical, is_negated: bool) -> Result<Canonical> {
    if is_negated { arithmetic.negate(&value) } else { Ok(value) }
}

impl<State: Clone> ValueDriver<'_, State> {
    /// Gives each term from `first` on its key, unless the space has its value at hand.
    #[inline(always)]
    fn make_keys<S: ValueSpace<State = State>>(&mut self, worker: &mut Worker<'_, S>, first: usize) {
        for term in &mut self.options.terms[first..] {
            if let Term::Part(part) = term {
                match worker.space.recall(worker.scratch, &part.state) {
                    Some(value) => {
                        *term = Term::Value(self.options.values.len());
                        self.options.values.push(value);
                    }
                    None => part.make_key(worker),
                }
            }
        }
    }

    /// The value of a term, from the table or by search, or `None` if it is left to another thread for now.
    #[inline(always)]
    fn value<S>(&mut self, worker: &mut Worker<'_, S>, term: usize, may_wait: bool) -> Result<Option<Canonical>, Halt>
    where
        S: ValueSpace<State = State>,
    {
        let &Part { ref state, key, is_negated } = match &self.options.terms[term] {
            Term::Part(part) => part,
            &Term::Value(index) => return Ok(Some(self.options.values[index].clone())),
        };
        if let Some(stored) = worker.look_up(key).and_then(|number| self.numbering.value(number)) {
            let value = worker.or_halt(signed(self.arithmetic, stored, is_negated))?;
            worker.space.remember(worker.scratch, state, &value);
            return Ok(Some(value));
        }
        if may_wait && worker.is_busy(key) {
            return Ok(None);
        }
        let state = state.clone();
        let value = worker.descend(|worker| search(worker, self, &state, key, is_negated))?;
        worker.space.remember(worker.scratch, &state, &value);
        Ok(Some(value))
    }

    /// The value of an option, if it is one part that the table has as a small number. In many games nearly all are.
    #[inline(always)]
    fn stored_number<S>(&self, worker: &mut Worker<'_, S>, option: usize) -> Option<SmallNumber>
    where
        S: ValueSpace<State = State>,
    {
        let [Term::Part(part @ Part { is_negated: false, .. })] = &self.options.terms[self.options.terms_of(option)]
        else {
            return None;
        };
        let number = small_number(worker.look_up(part.key)?)?;
        worker.space.remember(worker.scratch, &part.state, &number.into());
        Some(number)
    }

    #[inline(always)]
    fn simplest_form<S>(&mut self, worker: &mut Worker<'_, S>, part: &State) -> Result<Canonical, Halt>
    where
        S: ValueSpace<State = State>,
    {
        // 1. List the options of both players before any is looked up, so that all their cache misses overlap.
        let mut listed = [0..0, 0..0];
        for (player, own) in Player::BOTH.into_iter().zip(&mut listed) {
            let first = self.options.ends.len();
            let first_term = self.options.terms.len();
            let result = worker.space.options(worker.scratch, part, player, &mut self.options);
            worker.or_halt(result)?;
            *own = first..self.options.ends.len();
            self.make_keys(worker, first_term);
        }

        // 2. Add up the parts of each, and keep the options that no other dominates.
        let mut best = BestOptions::default();
        for turn in 0..2 {
            // Every other thread starts with Right, so that the threads part at once.
            let player = Player::BOTH[(turn + worker.thread()) % 2];
            for option in listed[player as usize].clone() {
                if best.has_only_numbers()
                    && let Some(number) = self.stored_number(worker, option)
                {
                    best.offer_number(player, number);
                } else {
                    worker.schedule(option);
                }
            }
            worker.scatter_scheduled();
            worker.try_in_order(
                #[inline(always)]
                |worker, option, may_wait| {
                    let mut sum = Canonical::ZERO;
                    for term in self.options.terms_of(option) {
                        let Some(value) = self.value(worker, term, may_wait)? else {
                            return Ok(Tried::Busy);
                        };
                        // Most options have one term, which need not be added to anything.
                        sum = if sum == Canonical::ZERO {
                            value
                        } else {
                            worker.or_halt(self.arithmetic.add(&sum, &value))?
                        };
                    }
                    worker.or_halt(best.offer(player, sum, self.arithmetic)).map(|()| Tried::Next)
                },
            )?;
            worker.unschedule();
        }

        // 3. Bypass the reversible options.
        worker.or_halt(best.into_value(self.arithmetic))
    }
}

/// Searches a part that the table does not have, and stores the value of the game that its key stands for.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search<S: ValueSpace>(
    worker: &mut Worker<'_, S>,
    driver: &mut ValueDriver<'_, S::State>,
    part: &S::State,
    key: KeyHandle,
    is_negated: bool,
) -> Result<Canonical, Halt> {
    let terms = driver.options.terms.len();
    let values = driver.options.values.len();
    let ends = driver.options.ends.len();
    let before = worker.positions();
    worker.enter(key, 0, driver.options.bytes())?;
    let found = driver.simplest_form(worker, part).and_then(|value| {
        let stored = worker.or_halt(signed(driver.arithmetic, value.clone(), is_negated))?;
        Ok((value, driver.numbering.number(stored, worker.positions() - before)))
    });
    driver.options.terms.truncate(terms);
    driver.options.values.truncate(values);
    driver.options.ends.truncate(ends);
    worker.leave(part, found.as_ref().ok().map(|&(_, number)| number));
    found.map(|(value, _)| value)
}
