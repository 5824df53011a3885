//! Variables that stop short of their last code, because no move that would change them can ever be made again.
//!
//! In a game that may not isolate a vertex, a pendant edge stays for good. Its other end is then safe, and no longer ties
//! the edges there together. Knowing so lets keys forget more, and the game split sooner.

use super::tokens::token_ranges;
use super::{Prospects, Transitions};
use crate::compiler::ground::{Program, Term, Variable};
use crate::solve::kernel::marks::mark;
use fastrand::Rng;
use std::collections::BTreeMap;

/// Freezing makes keys longer. So it is used only if, in so many random states, one variable in so many is frozen while
/// some move still reads it.
const STATES_SAMPLED: usize = 16;
const LEAST_PART_FROZEN: usize = 50;
/// With more moves, the conditions take too long to build.
const MOST_MOVES: usize = 1_000;

/// For each variable that may freeze while it still matters, whether it has.
#[derive(Default)]
pub struct Freezing(BTreeMap<Variable, Term>);

impl Freezing {
    /// It is empty unless the game could split. All variables must be small.
    pub fn of(program: &mut Program, transitions: &Transitions) -> Self {
        let is_simple = program.has_no_ending()
            && program.moves.len() <= MOST_MOVES
            && program.moves.iter().all(|listed| program.terms.is_logic(listed.guard));
        if !is_simple || !token_ranges(program, transitions).is_empty() {
            return Self::default();
        }

        // For each variable, whether each move that writes it may yet be made, and each that only reads it.
        let Program { terms, moves, variables, .. } = program;
        let mut prospects = Prospects::new(transitions);
        let mut writers = vec![Vec::new(); terms.variable_count()];
        let mut readers = writers.clone();
        for listed in moves.iter() {
            let is_alive = prospects.may_hold(terms, listed.guard);
            for effect in &listed.effects {
                writers[effect.variable].push(is_alive);
            }
            for variable in terms.support([listed.guard]) {
                if listed.effects_on(variable).is_empty() {
                    readers[variable].push(is_alive);
                }
            }
        }

        let mut frozen = BTreeMap::new();
        let mut gains = Vec::new();
        for &variable in variables.iter().filter(|&&variable| !readers[variable].is_empty()) {
            let is_frozen = !terms.any(writers[variable].iter().copied());
            let is_read = terms.any(readers[variable].iter().copied());
            let can_change = !terms.is_among(variable, transitions.absorbing(variable));
            frozen.insert(variable, is_frozen);
            gains.push(terms.all([is_frozen, is_read, can_change]));
        }

        // Taking all of them or none keeps the symmetries of the keys.
        let mut rng = Rng::with_seed(0);
        let mut gained = 0;
        for _ in 0..STATES_SAMPLED {
            let codes =
                Vec::from_iter((0..terms.variable_count()).map(|variable| rng.usize(..terms.size(variable).max(1))));
            gained += gains.iter().filter(|&&gain| terms.is_known_to_hold(gain, &codes)).count();
        }
        if gained * LEAST_PART_FROZEN <= STATES_SAMPLED * variables.len() {
            return Self::default();
        }
        mark("frozen variables");
        Self(frozen)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_freeze(&self, variable: Variable) -> bool {
        self.0.contains_key(&variable)
    }

    pub fn is_frozen(&self, variable: Variable) -> Term {
        self.0.get(&variable).copied().unwrap_or(Term::FALSE)
    }
}
