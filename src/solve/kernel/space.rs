//! What a family of games tells the kernel, whatever the question. Each driver's file adds how options are listed.

use super::score::Score;
use crate::base::digest::Digester;
use crate::base::{Budget, Error, Result};

/// The positions of one game on one board.
///
/// A search keeps its table and its scratch between questions, but not the space. A later space must give each key the
/// same meaning, and accept the old scratch.
///
/// Drivers are compiled for each space, and again for processors that count bits in one instruction. A method gains
/// from that only if it is `#[inline(always)]`.
pub trait Space: Sync {
    /// A position, with the player to move if that matters.
    type State: Clone + Sync;
    /// What one thread keeps to itself from one question to the next: buffers, caches and the order it has learnt.
    type Scratch: Send;

    /// How many positions a thread searches between looks at the other threads. Aim for some tens of microseconds.
    const POSITIONS_PER_CHECK: u64 = 64;

    /// On several threads, whether a search meets a mistake in the rules before it finds the answer is left to chance.
    const USES_THREADS: bool = true;

    /// Whether a long search keeps the entries that took little work out of the shared table. That suits a `WinSpace`
    /// without proofs, whose positions cost no more than a few cache misses and seldom come up twice.
    const KEEPS_CHEAP_ENTRIES_APART: bool = false;

    fn scratch(&self, budget: &Budget) -> Result<Self::Scratch>;

    fn key_words(&self) -> usize;

    /// Fills in `key`, which starts as zeros. States may share a key only if they have the same answer.
    fn key(&self, scratch: &mut Self::Scratch, state: &Self::State, key: &mut [u64]);

    /// Adds to `name` all that gives a key its meaning, besides the type of the space and the build. A store hands a
    /// search the entries of any space with the same name, so one that cannot be sure adds nothing, and says false.
    fn identify(&self, _name: &mut Digester) -> bool {
        false
    }

    /// Whether a key means the same in another process. One that holds a number from an `Interner` does not.
    fn is_lasting(&self, _key: &[u64]) -> bool {
        true
    }

    /// Hears how a move from `state` has done.
    #[inline(always)]
    fn learn(&self, _scratch: &mut Self::Scratch, _state: &Self::State, _trial: Trial<'_, Self::State>) {}

    /// Hears that a thread is about to start from the root as one of a team.
    fn join_team(&self, _scratch: &mut Self::Scratch) {}

    /// Whether play might return to a position. If so, a search that goes round a cycle ends with `cycle_error`.
    /// If not, nothing is checked, and it would descend to the memory limit.
    fn may_cycle(&self) -> bool {
        false
    }

    /// Each state of `cycle` has a move to the next, and the last has one to a state with the key of the first.
    fn cycle_error(&self, _cycle: &[Self::State]) -> Error {
        Error::mistake("this ruleset repeats a position, so play might never end")
    }
}

/// A move that has been searched.
pub struct Trial<'a, State> {
    pub id: u32,
    /// Where it leads, or the largest part of that.
    pub option: &'a State,
    /// Whether it cut off the rest.
    pub was_best: bool,
    /// How many positions its search took.
    pub work: u64,
}

/// A move, as the win and score drivers see it.
#[derive(Clone, Copy, Debug)]
pub struct Edge<State> {
    /// Where the move leads.
    pub state: State,
    /// The space's own name for the move, which comes back in `learn`.
    pub id: u32,
    /// The least is tried first. Ties go to the first listed.
    pub rank: i32,
    /// The mover's points. Only the score driver reads them.
    pub gain: Score,
    /// Whether the mover is also to move at `state`.
    pub keeps_turn: bool,
}

impl<State> Edge<State> {
    /// A move that passes the turn and scores nothing.
    #[inline(always)]
    pub fn to(state: State, id: u32) -> Self {
        Self { state, id, rank: 0, gain: 0, keeps_turn: false }
    }
}
