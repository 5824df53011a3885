//! Runs compiled rules on the positions of one board. All threads share the `Instance`, and each has a `Runtime`.

mod answers;
mod helpers;
mod states;

pub use states::is_same_position;

use super::compiled::{Compiled, Entry, header, status};
use super::data::{Boxes, Memory, StoreError};
use super::knowledge::{FixedValues, Lesson};
use crate::base::{Budget, Error, Lease, Result};
use crate::compiler::code::{Heap, STATUS};
use crate::eval::Value;
use crate::games::scripted::Key;
use helpers::{Services, Workspace};
use states::{Argument, StatePacking};
use std::ops::Range;
use std::sync::Arc;

/// In words. Past the first size, the answers to queries are forgotten rather than given more room.
const LARGEST_HEAP_FOR_ANSWERS: usize = 1 << 20;
const LARGEST_HEAP: usize = 1 << 24;
/// A smaller heap takes no lease.
const LARGEST_HEAP_UNLEASED: usize = 1 << 12;
/// For each word of the heap, with the hash tables of the answers in it.
const BYTES_PER_WORD: usize = 24;

/// Packing or unpacking a state takes about as long as this many turns of a loop, and an ordinary position this many.
const TURNS_PER_STATE: i64 = 20;
const TURNS_PER_POSITION: i64 = 300;

/// Compiled rules on one board.
pub struct Instance {
    pub compiled: Arc<Compiled>,
    pub board: FixedValues,
    pub boxes: Boxes,
    pub budget: Budget,
    packing: StatePacking,
}

/// Why a routine has not finished.
#[derive(Clone)]
pub enum Fault {
    /// Either the rules make a mistake, or else the code can learn this.
    Lesson(Lesson),
    /// Either they make a mistake, or else only the plain reading can follow them.
    Beyond,
    /// A move leads back to the same position, which is a mistake.
    Pass,
    /// The budget has run out.
    Failed(Error),
}

/// One part of an option. Most options have just one.
pub struct Part {
    /// Where its state lies among those of all parts.
    words: Range<usize>,
    /// The number of a boxed position of another game, which stands in place of the state.
    pub foreign: Option<u32>,
    pub id: u32,
    pub points: i64,
    pub again: bool,
    /// Whether the option goes on with the next part.
    pub has_more: bool,
}

pub struct Runtime {
    heap: Heap,
    registers: Vec<i64>,
    workspace: Workspace,
    /// The state that the heap holds, if this is not empty, and where its lists end. No routine changes those.
    unpacked: Vec<u64>,
    unpacked_top: i64,
    lease: Lease,
}

impl Instance {
    pub fn new(compiled: Arc<Compiled>, board: FixedValues, budget: &Budget) -> Self {
        Self {
            packing: StatePacking::new(&compiled, &board.arguments),
            compiled,
            board,
            boxes: Boxes::new(budget),
            budget: budget.clone(),
        }
    }

    /// Each argument that changes, with its place among all.
    fn changing(&self) -> impl Iterator<Item = (&Argument, usize)> {
        self.packing.arguments().iter().zip(self.compiled.changing_arguments())
    }

    /// Gives `None` unless the types and the universes have room for the position.
    pub fn pack(&self, arguments: &[Value]) -> Result<Option<Vec<u64>>> {
        let mut heap = Heap::new(0);
        let mut words = Vec::new();
        loop {
            words.clear();
            let mut memory = Memory { top: 0, limit: heap.size() as i64, heap: &mut heap };
            let store = |(argument, place): (&Argument, usize)| {
                argument.layout.store(&arguments[place], &mut words, &mut memory, &self.boxes)
            };
            match self.changing().try_for_each(store) {
                Ok(()) => break,
                Err(StoreError::NoRoom) if heap.size() < LARGEST_HEAP => heap.double(),
                Err(StoreError::NoRoom | StoreError::Misfit) => return Ok(None),
                Err(StoreError::Failed(error)) => return Err(error),
            }
        }
        self.budget.check()?;
        let mut packed = Vec::new();
        self.packing.pack(&words, &heap, &mut packed);
        Ok(Some(packed))
    }

    /// The position that a state stands for.
    pub fn key(&self, state: &[u64]) -> Result<Key> {
        let top = self.compiled.reserved;
        let mut heap = Heap::new(top as usize);
        while self
            .packing
            .unpack(state, &mut Memory { top, limit: heap.size() as i64, heap: &mut heap })
            .is_err()
        {
            heap.double();
        }
        let mut arguments = self.board.arguments.clone();
        for (Argument { layout, offset, .. }, place) in self.changing() {
            let words = heap.slice(header::STATE + *offset as i64, layout.width());
            arguments[place] = layout.read(words, &heap, &self.boxes)?;
        }
        self.board.rules.key(&arguments)
    }
}

impl Runtime {
    pub fn new(instance: &Instance) -> Self {
        Self {
            heap: Heap::new(2 * instance.compiled.reserved as usize + 256),
            registers: Vec::new(),
            workspace: Workspace::new(&instance.compiled),
            unpacked: Vec::new(),
            unpacked_top: 0,
            lease: instance.budget.lease(),
        }
    }

    /// The parts of the options that the last run has listed, each with its state.
    #[inline(always)]
    pub fn parts(&self) -> impl Iterator<Item = (&Part, &[u64])> {
        let Workspace { parts, packed, .. } = &self.workspace;
        parts.iter().map(|part| (part, &packed[part.words.clone()]))
    }

    /// The most words that any state listed so far has.
    #[inline(always)]
    pub fn widest_state(&self) -> usize {
        self.workspace.widest_state
    }

    /// The work since the last call, in ordinary positions.
    pub fn take_work(&mut self) -> i64 {
        let positions = self.workspace.turns / TURNS_PER_POSITION;
        self.workspace.turns %= TURNS_PER_POSITION;
        positions
    }

    /// Gives the routine's result, which is 0 if the ruleset has no lines for it.
    pub fn run(&mut self, instance: &Instance, entry: Entry, state: &[u64]) -> Result<i64, Fault> {
        let Some(routine) = instance.compiled.routine(entry) else {
            return Ok(0);
        };
        let mut has_forgotten = false;
        loop {
            match self.attempt(instance, routine, state) {
                0 => return Ok(self.heap.get(header::RESULT)),
                status::NO_ROOM => self.make_room(instance, &mut has_forgotten)?,
                status::HALTED => return Err(self.workspace.fault.take().unwrap_or(Fault::Beyond)),
                failure => {
                    let node = instance.compiled.failures[(failure - status::FIRST_FAILURE) as usize];
                    return Err(node.map_or(Fault::Beyond, |node| Fault::Lesson(Lesson::Interpret(node))));
                }
            }
        }
    }

    #[inline]
    fn attempt(&mut self, instance: &Instance, routine: usize, state: &[u64]) -> i64 {
        let limit = self.heap.size() as i64;
        let Some(top) = self.unpack(instance, state) else {
            return status::NO_ROOM;
        };
        self.heap.slice_mut(STATUS, 5).copy_from_slice(&[0, top, limit, 0, 0]);
        self.workspace.parts.clear();
        self.workspace.packed.clear();
        let mut services = Services { instance, workspace: &mut self.workspace };
        instance
            .compiled
            .executable
            .run(routine, &mut self.heap, &mut services, &mut self.registers);
        self.workspace.turns +=
            self.heap.get(header::TURNS) + TURNS_PER_STATE * (1 + self.workspace.parts.len() as i64);
        self.heap.get(STATUS)
    }

    /// Gives the top of the heap, unless there is no room. Several routines in a row often run on one state.
    #[inline(always)]
    fn unpack(&mut self, instance: &Instance, state: &[u64]) -> Option<i64> {
        if !self.unpacked.is_empty() && is_same_position(&self.unpacked, state) {
            return Some(self.unpacked_top);
        }
        self.unpacked.clear();
        let limit = self.heap.size() as i64;
        let mut memory = Memory { heap: &mut self.heap, top: limit / 2, limit };
        instance.packing.unpack(state, &mut memory).ok()?;
        self.unpacked.extend_from_slice(state);
        self.unpacked_top = memory.top;
        Some(memory.top)
    }

    #[cold]
    fn make_room(&mut self, instance: &Instance, has_forgotten: &mut bool) -> Result<(), Fault> {
        self.unpacked.clear();
        let size = self.heap.size();
        let are_answers_full = std::mem::take(&mut self.workspace.answers.is_full);
        if are_answers_full && size >= LARGEST_HEAP_FOR_ANSWERS && !std::mem::replace(has_forgotten, true) {
            self.workspace.answers.forget(&instance.compiled, &mut self.heap);
            return Ok(());
        }
        if size >= LARGEST_HEAP {
            return Err(Fault::Beyond);
        }
        if size >= LARGEST_HEAP_UNLEASED {
            self.lease.grow(size * BYTES_PER_WORD).map_err(|_| Fault::Beyond)?;
        }
        self.heap.double();
        Ok(())
    }
}
