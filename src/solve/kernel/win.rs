//! The driver that finds who wins.
//!
//! The player to move wins if some option is lost for the opponent (Zermelo). So one good move proves a win, and only a loss
//! needs them all: this is alpha-beta search with two values (Knuth and Moore), and its cost depends on trying good moves
//! first. Each verdict goes into the transposition table, since many lines of play lead to the same position. All options are
//! looked up there before any is searched, which is the enhanced transposition cut-off of Plaat, Schaeffer, Pijls and de Bruin.

use super::journal::PlainEntries;
use super::search::Search;
use super::space::{Edge, Space, Trial};
use super::table::{EntrySize, Key};
use super::worker::{Halt, KeyHandle, Tried, Worker};
use crate::base::{Bits, Budget, Result};

const ENTRIES: PlainEntries = PlainEntries { driver: "win", merge: |known, _| known };

/// For one position the driver calls `options`; `hear` for each option in the table; `rank` for the others; for each of
/// those in turn `is_refuted`, and after its search `hear` and `learn`; and `conclude`, also after a verdict. Deeper levels
/// use the same scratch in between, and a halted position is not concluded, so never pair a push with a pop across these.
pub trait WinSpace: Space {
    /// Whether the table keeps a proof beside each verdict.
    const KEEPS_PROOFS: bool = false;

    /// Appends the options of `state`, or says whether the player to move wins, and then what it appended is ignored.
    /// A player with no option loses, so any other ending, such as that of misère play, is such a verdict.
    fn options(
        &self,
        scratch: &mut Self::Scratch,
        state: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<bool>>;

    /// The least is tried first. This is asked only about options that the table leaves open.
    #[inline(always)]
    fn rank(&self, _scratch: &mut Self::Scratch, _state: &Self::State, option: &Edge<Self::State>) -> i32 {
        option.rank
    }

    /// Hears that `state` has just been won or lost, and gives its proof: up to 63 bits that hold for its key.
    #[inline(always)]
    fn conclude(&self, _scratch: &mut Self::Scratch, _state: &Self::State, _wins: bool) -> u64 {
        0
    }

    /// Hears whether an option wins, and the proof for its state, be they from the table or from search.
    #[inline(always)]
    fn hear(&self, _scratch: &mut Self::Scratch, _option: &Edge<Self::State>, _is_winning: bool, _proof: u64) {}

    /// Whether the proofs that refuted other options refute this one too, which then is not searched.
    #[inline(always)]
    fn is_refuted(&self, _scratch: &mut Self::Scratch, _option: &Edge<Self::State>) -> bool {
        false
    }
}

/// For a proof that is a set of `free` elements, the bit of one of them. If there are more than 63, some share a bit, which
/// only makes the set wider.
#[inline(always)]
pub fn proof_bit<const WORDS: usize>(element: u32, free: Bits<WORDS>) -> u64 {
    let place = if WORDS == 1 {
        element
    } else {
        (free & Bits::below(element)).count() % 63
    };
    1 << place
}

/// Answers any number of questions about one space, and remembers what it finds.
pub struct WinSearch<Scratch>(Search<Scratch>);

impl<Scratch: Send> WinSearch<Scratch> {
    pub fn new<S: WinSpace<Scratch = Scratch>>(space: &S, budget: &Budget) -> Self {
        let size = if S::KEEPS_PROOFS { EntrySize::Bits64 } else { EntrySize::Bits2 };
        Self(Search::new(space.key_words(), size, |_, _| true, budget))
    }

    /// For a space that is only made when a question comes, and keeps no proofs.
    pub fn with_key_words(key_words: usize, budget: &Budget) -> Self {
        Self(Search::new(key_words, EntrySize::Bits2, |_, _| true, budget))
    }

    /// Whether the player to move at `root` wins.
    pub fn wins<S: WinSpace<Scratch = Scratch>>(&self, space: &S, root: &S::State, budget: &Budget) -> Result<bool> {
        assert!(!S::KEEPS_PROOFS || self.0.table.entry_size_is(EntrySize::Bits64), "proofs need room in the table");
        self.0.run(space, budget, &ENTRIES, |worker| wins_from(worker, root))
    }

    /// The same, unless it takes one thread more than about `allowance` positions.
    pub fn wins_unless_long<S>(
        &self,
        allowance: u64,
        space: &S,
        root: &S::State,
        budget: &Budget,
    ) -> Result<Option<bool>>
    where
        S: WinSpace<Scratch = Scratch>,
    {
        self.0.run_within(allowance, space, budget, |worker| wins_from(worker, root))
    }

    /// Whether the player to move wins the position with this key, if the table says.
    #[inline(always)]
    pub fn known(&self, key: &[u64]) -> Option<bool> {
        self.0.table.get(Key::new(key)).map(is_won)
    }

    /// How many positions it has searched.
    pub fn positions(&self) -> u64 {
        self.0.positions()
    }
}

/// The options of every position on the path, and their keys.
pub(super) struct Stacks<State> {
    pub options: Vec<Edge<State>>,
    pub keys: Vec<KeyHandle>,
}

impl<State> Default for Stacks<State> {
    fn default() -> Self {
        Self {
            options: Vec::with_capacity(32),
            keys: Vec::with_capacity(32),
        }
    }
}

impl<State> Stacks<State> {
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.options[..]) + size_of_val(&self.keys[..])
    }

    /// Makes the key of each new option, and starts to load its part of the table.
    #[inline(always)]
    pub fn make_keys<S: Space<State = State>>(&mut self, worker: &mut Worker<'_, S>) {
        let first = self.keys.len();
        for option in &self.options[first..] {
            let key = worker.make_key(&option.state);
            worker.prefetch(key);
            self.keys.push(key);
        }
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.options.truncate(length);
        self.keys.truncate(length);
    }
}

/// An entry has the verdict in its lowest bit, and the proof above that.
#[inline(always)]
fn is_won(entry: u64) -> bool {
    entry & 1 == 1
}

/// Whether the option with this entry wins for its mover. The space hears of it.
#[inline(always)]
fn is_winning<S: WinSpace>(worker: &mut Worker<'_, S>, option: &Edge<S::State>, entry: u64) -> bool {
    let is_winning = is_won(entry) == option.keeps_turn;
    worker.space.hear(worker.scratch, option, is_winning, entry >> 1);
    is_winning
}

fn wins_from<S: WinSpace>(worker: &mut Worker<'_, S>, root: &S::State) -> Result<bool, Halt> {
    let key = worker.make_key(root);
    match worker.look_up(key) {
        Some(entry) => Ok(is_won(entry)),
        None => search(worker, &mut Stacks::default(), root, key).map(is_won),
    }
}

/// Searches a position that the table does not have, and stores and returns its entry.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search<S: WinSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut Stacks<S::State>,
    state: &S::State,
    key: KeyHandle,
) -> Result<u64, Halt> {
    worker.enter(key, 0, stacks.bytes())?;
    let first = stacks.options.len();
    let entry = match has_winning_option(worker, stacks, state) {
        Ok(wins) => Ok(worker.space.conclude(worker.scratch, state, wins) << 1 | u64::from(wins)),
        Err(Halt) => worker.overtaken(),
    };
    stacks.truncate(first);
    worker.leave(state, entry.ok());
    entry
}

#[inline(always)]
fn has_winning_option<S: WinSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut Stacks<S::State>,
    state: &S::State,
) -> Result<bool, Halt> {
    // 1. List the options. The space may know the winner without them.
    let space = worker.space;
    let first = stacks.options.len();
    let verdict = space.options(worker.scratch, state, &mut stacks.options);
    if let Some(wins) = worker.or_halt(verdict)? {
        return Ok(wins);
    }

    // 2. Look them all up before searching any (an enhanced transposition cut-off).
    stacks.make_keys(worker);
    for index in first..stacks.options.len() {
        match worker.look_up(stacks.keys[index]) {
            Some(entry) if is_winning(worker, &stacks.options[index], entry) => return Ok(true),
            Some(_) => {}
            None => worker.schedule(index),
        }
    }

    // 3. Rank the rest.
    worker.rank_scheduled(
        #[inline(always)]
        |scratch, index| space.rank(scratch, state, &stacks.options[index]),
    );

    // 4. Search them until one wins. By its turn, an option may have been reached another way.
    let started = worker.positions();
    worker.try_in_order(
        #[inline(always)]
        |worker, index, may_wait| {
            let option = stacks.options[index].clone();
            let key = stacks.keys[index];
            let before = worker.positions();
            if space.is_refuted(worker.scratch, &option) {
                return Ok(Tried::Next);
            }
            let known = if before == started { None } else { worker.look_up(key) };
            let is_winning = match known {
                Some(entry) => is_winning(worker, &option, entry),
                None if may_wait && worker.is_busy(key) => return Ok(Tried::Busy),
                None => {
                    let entry = worker.descend(|worker| search(worker, stacks, &option.state, key))?;
                    let is_winning = is_winning(worker, &option, entry);
                    let work = worker.positions() - before;
                    space.learn(
                        worker.scratch,
                        state,
                        Trial {
                            id: option.id,
                            option: &option.state,
                            was_best: is_winning,
                            work,
                        },
                    );
                    is_winning
                }
            };
            Ok(if is_winning { Tried::Cutoff } else { Tried::Next })
        },
    )
}
