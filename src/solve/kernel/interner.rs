//! One-word keys for states that cannot be packed into words: each distinct state gets the next number.

use crate::base::{Budget, Memo, lock};
use std::hash::Hash;
use std::sync::Mutex;

/// Numbers states from 1. When memory is short it forgets them all. No number is used twice, so the table only misses.
/// A cycle whose states are renumbered each time round goes unnoticed, and ends at a limit.
pub struct Interner<State> {
    known: Mutex<(Memo<State, u64>, u64)>,
    bytes_per_state: usize,
}

impl<State: Clone + Eq + Hash> Interner<State> {
    /// `bytes_per_state` is a guess at what a state keeps alive besides itself.
    pub fn new(bytes_per_state: usize, budget: &Budget) -> Self {
        Self {
            known: Mutex::new((Memo::new(budget, 2), 0)),
            bytes_per_state,
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        lock(&self.known).0.contains_key(state)
    }

    /// A number that no state has or will have.
    pub fn unused_number(&self) -> u64 {
        let (_, last) = &mut *lock(&self.known);
        *last += 1;
        *last
    }

    pub fn number(&self, state: &State) -> u64 {
        let (numbers, last) = &mut *lock(&self.known);
        numbers.get(state).copied().unwrap_or_else(|| {
            *last += 1;
            // A state that there is no room for gets a new number each time.
            _ = numbers.insert(state.clone(), *last, self.bytes_per_state);
            *last
        })
    }
}
