//! An unrolled program after its analysis.

use super::built_in::BuiltIn;
use super::unrolled_game::{UnrolledSearches, searches};
use crate::base::{Budget, Result};
use crate::compiler::ground::analysis::{Recoding, Transitions, remove_idle_effects, specialize_moves};
use crate::compiler::ground::classes::{Factored, Placement};
use crate::compiler::ground::{Program, Term};
use crate::games::Convention;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI64;

/// A program that has been simplified for play from some positions, and is exact for all that it can encode.
pub struct Analysed {
    program: Program,
    pub roots: Vec<Vec<usize>>,
    pub recoding: Recoding,
    invariants: Vec<Term>,
    transitions: Transitions,
    convention: Convention,
    pub built_in: Option<BuiltIn>,
    /// How many more positions are searched before that engine fills a table.
    pub allowance: OnceLock<AtomicI64>,
    /// How many terms and moves the program has.
    pub size: usize,
    searches: OnceLock<Option<Box<dyn UnrolledSearches>>>,
}

/// Like `OnceLock::get_or_init`, for work that the budget may stop. If two threads do it, one result is dropped.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Analysed {
    pub fn of(mut program: Program, roots: Vec<Vec<usize>>, convention: Convention, budget: &Budget) -> Result<Self> {
        // Splitting the moves of a placement game into cases would hide that it is one.
        if Placement::of(&program).is_none() {
            specialize_moves(&mut program, budget)?;
        }
        let recoding = Recoding::of(&mut program, &roots, budget)?;
        let recoded = Vec::from_iter(roots.iter().filter_map(|root| recoding.encode(root.clone())));
        let invariants = remove_idle_effects(&mut program, &recoded, budget)?;
        let transitions = Transitions::of(&program, budget)?;
        let built_in = BuiltIn::of(&mut program, &transitions, &recoded[recoded.len() - 1], convention, budget)?;
        Ok(Self {
            size: program.size(),
            program,
            roots,
            recoding,
            invariants,
            transitions,
            convention,
            built_in,
            allowance: OnceLock::new(),
            searches: OnceLock::new(),
        })
    }

    pub fn may_fail(&self) -> bool {
        self.program.may_fail()
    }

    pub fn encode(&self, codes: &[usize]) -> Option<Vec<usize>> {
        let holds = |codes: &Vec<usize>| {
            self.invariants
                .iter()
                .all(|&truth| self.program.terms.is_known_to_hold(truth, codes))
        };
        self.recoding.encode(codes.to_vec()).filter(holds)
    }

    /// Gives `None` if the program is too large.
    pub fn searches(&self, codes: &[usize], budget: &Budget) -> Result<Option<&dyn UnrolledSearches>> {
        // Retrograde analysis visits every position, and has no use for keys or an order of moves.
        let make = || match self.convention {
            Convention::Endless => searches(self.program.clone(), None, Factored::of(&self.program), codes, budget),
            _ => searches(self.program.clone(), Some(&self.transitions), None, codes, budget),
        };
        once(&self.searches, make).map(Option::as_deref)
    }
}
