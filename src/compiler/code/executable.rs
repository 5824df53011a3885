//! Code that is interpreted at first, and becomes machine code once it has run for about as long as translating it takes.

use super::interpreter::Interpreter;
#[cfg(feature = "machine-code")]
use super::native::Native;
use super::{Heap, Helpers, Routine};
use crate::base::Budget;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Setting up the translator takes as long as translating this many instructions, and so does starting on a routine.
const LEAST_SIZE: usize = 100;
const SIZE_PER_ROUTINE: usize = 20;

pub struct Executable {
    interpreter: Interpreter,
    /// How many more instructions to interpret.
    steps_left: AtomicUsize,
    /// It holds `None` where there can be no machine code.
    native: OnceLock<Option<Native>>,
}

impl Executable {
    pub fn new(routines: Vec<Routine>, budget: &Budget) -> Self {
        let size: usize = routines
            .iter()
            .map(|routine| SIZE_PER_ROUTINE + routine.instructions.len())
            .sum();
        let steps = (LEAST_SIZE + size).saturating_mul(budget.tuning().steps_before_machine_code);
        Self {
            interpreter: Interpreter::new(routines),
            steps_left: AtomicUsize::new(steps),
            native: OnceLock::new(),
        }
    }

    pub fn routines(&self) -> &[Routine] {
        &self.interpreter.routines
    }

    /// `registers` is the interpreter's scratch.
    #[inline(always)]
    pub fn run<H: Helpers>(&self, routine: usize, heap: &mut Heap, helpers: &mut H, registers: &mut Vec<i64>) {
        match self.native.get() {
            Some(Some(native)) => native.run(routine, heap, helpers),
            _ => self.interpret(routine, heap, helpers, registers),
        }
    }

    #[inline(never)]
    fn interpret(&self, routine: usize, heap: &mut Heap, helpers: &mut dyn Helpers, registers: &mut Vec<i64>) {
        let steps = self.interpreter.run(routine, heap, helpers, registers);
        if self.native.get().is_some() {
            return;
        }
        // Threads may overwrite each other's counts, which only delays the translation.
        let left = self.steps_left.load(Relaxed).saturating_sub(steps);
        self.steps_left.store(left, Relaxed);
        if left == 0 {
            self.native.get_or_init(|| Native::new(self.routines()));
        }
    }
}

/// A build without the feature has no machine code.
#[cfg(not(feature = "machine-code"))]
enum Native {}

#[cfg(not(feature = "machine-code"))]
impl Native {
    fn new(_: &[Routine]) -> Option<Self> {
        None
    }

    fn run(&self, _: usize, _: &mut Heap, _: &mut impl Helpers) {
        match *self {}
    }
}
