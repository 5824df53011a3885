//! A ruleset compiled for one board. The work is done in stages, so that a small search pays only for the first.

use super::built_in::BuiltIn;
use super::searches::{Searches, searches};
use crate::base::{Budget, Result, lock};
use crate::compiler::ground::analysis::{Recoding, Transitions, remove_idle_effects, specialize_moves};
use crate::compiler::ground::classes::Factored;
use crate::compiler::ground::{Program, Term};
use crate::compiler::lower::lowered::{Encoding, Lowered};
use crate::eval::value::ScriptedRules;
use crate::games::Convention;
use crate::games::scripted::Key;
use std::sync::atomic::AtomicI64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

const MOST_MOVES_NOT_KEPT: usize = 12;

pub struct Compilation {
    pub rules: Arc<ScriptedRules>,
    pub convention: Convention,
    pub encoding: Box<dyn Encoding>,
    program: Program,
    /// The first stage: a game that is Kayles as it stands.
    pub kayles: Option<BuiltIn>,
    /// The second: the program as it stands.
    bare: OnceLock<Option<Box<dyn Searches>>>,
    /// How many more positions the second may search.
    pub allowance: AtomicI64,
    /// The third, once a search has turned out to be long.
    analysed: Mutex<Option<Arc<Analysed>>>,
}

/// A program that has been simplified for play from some positions, and is exact for all that it can encode.
pub struct Analysed {
    program: Program,
    roots: Vec<Vec<usize>>,
    recoding: Recoding,
    invariants: Vec<Term>,
    transitions: Transitions,
    convention: Convention,
    pub built_in: Option<BuiltIn>,
    searches: OnceLock<Option<Box<dyn Searches>>>,
}

/// Like `OnceLock::get_or_init`, for work that the budget may stop. If two threads do it, one result is dropped.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Compilation {
    pub fn new(
        rules: Arc<ScriptedRules>,
        convention: Convention,
        Lowered { program, encoding }: Lowered,
        budget: &Budget,
    ) -> Self {
        let kayles = BuiltIn::kayles(&program).filter(|_| convention.is_by_last_move());
        Self {
            rules,
            convention,
            encoding,
            program,
            kayles,
            bare: OnceLock::new(),
            allowance: (budget.tuning().positions_before_analysis as i64).into(),
            analysed: Mutex::default(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Analysed>>> {
        lock(&self.analysed)
    }

    pub fn is_analysed(&self) -> bool {
        self.lock().is_some()
    }

    /// A small game of Kayles is lowered again sooner than the threads of a sweep could share a cache.
    pub fn is_worth_keeping(&self) -> bool {
        self.kayles.is_none() || self.program.moves.len() > MOST_MOVES_NOT_KEPT
    }

    /// Gives `None` if the program is too large.
    pub fn bare(&self, codes: &[usize], budget: &Budget) -> Result<Option<&dyn Searches>> {
        once(&self.bare, || searches(self.program.clone(), None, None, codes, budget)).map(Option::as_deref)
    }

    /// An analysis that covers the state with these codes, and the state's codes there.
    pub fn analysed(&self, codes: &[usize], budget: &Budget) -> Result<(Arc<Analysed>, Vec<usize>)> {
        let kept = self.lock().clone();
        if let Some(kept) = &kept
            && let Some(recoded) = kept.encode(codes)
        {
            return Ok((kept.clone(), recoded));
        }
        let roots = kept
            .iter()
            .flat_map(|kept| kept.roots.iter().cloned())
            .chain([codes.to_vec()])
            .collect();
        let analysed = Arc::new(Analysed::of(self.program.clone(), roots, self.convention, budget)?);
        *self.lock() = Some(analysed.clone());
        let recoded = analysed.encode(codes).expect("an analysis covers its roots");
        Ok((analysed, recoded))
    }

    pub fn key(&self, analysed: Option<&Analysed>, mut codes: Vec<usize>) -> Result<Key> {
        if let Some(analysed) = analysed {
            analysed.recoding.decode(&mut codes);
        }
        self.encoding.decode(&codes)
    }
}

impl Analysed {
    fn of(mut program: Program, roots: Vec<Vec<usize>>, convention: Convention, budget: &Budget) -> Result<Self> {
        specialize_moves(&mut program, budget)?;
        let recoding = Recoding::of(&mut program, &roots, budget)?;
        let recoded = Vec::from_iter(roots.iter().filter_map(|root| recoding.encode(root.clone())));
        let invariants = remove_idle_effects(&mut program, &recoded, budget)?;
        let transitions = Transitions::of(&program, budget)?;
        let built_in = BuiltIn::of(&mut program, &transitions, convention, budget)?;
        Ok(Self {
            program,
            roots,
            recoding,
            invariants,
            transitions,
            convention,
            built_in,
            searches: OnceLock::new(),
        })
    }

    pub fn may_fail(&self) -> bool {
        self.program.may_fail()
    }

    fn encode(&self, codes: &[usize]) -> Option<Vec<usize>> {
        let holds = |codes: &Vec<usize>| {
            self.invariants
                .iter()
                .all(|&truth| self.program.terms.is_known_to_hold(truth, codes))
        };
        self.recoding.encode(codes.to_vec()).filter(holds)
    }

    /// Gives `None` if the program is too large.
    pub fn searches(&self, codes: &[usize], budget: &Budget) -> Result<Option<&dyn Searches>> {
        // Retrograde analysis visits every position, and has no use for keys or an order of moves.
        let make = || match self.convention {
            Convention::Endless => searches(self.program.clone(), None, Factored::of(&self.program), codes, budget),
            _ => searches(self.program.clone(), Some(&self.transitions), None, codes, budget),
        };
        once(&self.searches, make).map(Option::as_deref)
    }
}
