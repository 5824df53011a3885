//! One-word keys for states that cannot be packed into words: each distinct state gets the next number.

use crate::base::{Budget, Memo, lock};
use std::hash::Hash;
use std::sync::Mutex;

/// Numbers states from 1. When memory is short it forgets them all, and a state that is met again gets a new number.
///
/// No number is ever used for two states, so forgetting costs time but cannot give a wrong answer. It may hide that play
/// has returned to a state; that search then goes on until the limit on the length of play stops it.
pub struct Interner<State> {
    known: Mutex<Known<State>>,
    bytes_per_state: usize,
}

struct Known<State> {
    numbers: Memo<State, u64>,
    last: u64,
}

impl<State: Clone + Eq + Hash> Interner<State> {
    /// `bytes_per_state` is a guess at what a state keeps alive besides itself.
    pub fn new(bytes_per_state: usize, budget: &Budget) -> Self {
        Self {
            known: Mutex::new(Known { numbers: Memo::new(budget, 2), last: 0 }),
            bytes_per_state,
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        lock(&self.known).numbers.contains_key(state)
    }

    /// A number that no state has or will have.
    pub fn unused_number(&self) -> u64 {
        let mut known = lock(&self.known);
        known.last += 1;
        known.last
    }

    pub fn number(&self, state: &State) -> u64 {
        let Known { numbers, last } = &mut *lock(&self.known);
        if let Some(&number) = numbers.get(state) {
            return number;
        }
        *last += 1;
        // A state that there is no room for gets a new number each time.
        _ = numbers.insert(state.clone(), *last, self.bytes_per_state);
        *last
    }
}
