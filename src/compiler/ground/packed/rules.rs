//! A program as code on packed states: whether the game is over, and what the options are.

use super::{Assembler, Field, Flag, Guards, Packing, Register, Registers, Routine, Source};
use crate::cgt::Player;
use crate::compiler::ground::{Ending, Move, Node, Program, Term, Terms, Variable};
use itertools::Itertools;
use std::ops::{ControlFlow, Range};

/// If effects have more conditions than this in all, each move computes only its own.
const MOST_COMMON_CONDITIONS: usize = 256;

/// Where each variable lies in a state, and the player to move.
#[derive(Clone, Debug)]
pub struct Layout {
    /// By variable. One that is not part of the state has no bits.
    pub fields: Vec<Field>,
    /// Set if Right is to move.
    pub turn: Field,
    pub words: usize,
}

impl Layout {
    pub fn of(program: &Program) -> Self {
        let packing = Packing::of(
            program
                .variables
                .iter()
                .map(|&variable| program.terms.size(variable))
                .chain([2]),
        );
        let mut fields = vec![Field::default(); program.terms.variable_count()];
        for (&variable, &field) in program.variables.iter().zip(&packing.fields) {
            fields[variable] = field;
        }
        Self {
            fields,
            turn: packing.fields[program.variables.len()],
            words: packing.words(),
        }
    }

    /// How many bytes the variables reach into.
    pub fn bytes(&self) -> usize {
        8 * self.turn.word + (self.turn.shift as usize).div_ceil(8)
    }

    /// A row with all the bits of the fields of these variables.
    pub fn bits_of(&self, variables: impl Iterator<Item = Variable>) -> Vec<u64> {
        let mut row = vec![0; self.words];
        for field in variables.map(|variable| self.fields[variable]) {
            row[field.word] |= field.mask();
        }
        row
    }

    pub fn pack<const WORDS: usize>(&self, codes: &[usize]) -> [u64; WORDS] {
        let mut state = [0; WORDS];
        for (field, &code) in self.fields.iter().zip(codes) {
            field.write(&mut state, code as u64);
        }
        state
    }

    pub fn unpack(&self, state: &[u64]) -> Vec<usize> {
        self.fields.iter().map(|field| field.read(state) as usize).collect()
    }
}

/// What a move does, as far as that does not depend on the state: it clears bits, sets some, and adds to counters.
#[derive(Clone, Debug)]
struct PackedMove<const WORDS: usize> {
    kept: [u64; WORDS],
    set: [u64; WORDS],
    added: [u64; WORDS],
    points: i64,
    again: bool,
    rest: Option<Box<Dependent>>,
}

/// The part of a move that is computed only once it is a candidate.
#[derive(Clone, Debug)]
struct Dependent {
    check: Routine,
    is_legal: Flag,
    compute: Routine,
    /// A row with the bits of the state that it changes.
    changes: Range<Register>,
    points: Option<Register>,
}

/// A legal move, and where it leads. The player to move is as before.
#[derive(Clone, Copy)]
pub struct Successor<const WORDS: usize> {
    pub state: [u64; WORDS],
    /// Its index among the moves of its player.
    pub id: u32,
    pub points: i64,
    pub again: bool,
}

/// The moves of one player.
#[derive(Clone, Debug)]
pub struct Side<const WORDS: usize> {
    common: Routine,
    pub fault: Flag,
    /// A row with a bit for each move: all of its guard but the private part.
    candidates: Register,
    moves: Vec<PackedMove<WORDS>>,
}

impl<const WORDS: usize> Side<WORDS> {
    pub fn new(program: &Program, player: Player, guards: &Guards, code: &mut Assembler<'_>) -> Self {
        let start = code.mark();
        let terms = &program.terms;
        let moves = || program.moves.iter().filter(|listed| listed.is_for(player));
        let candidates = code.candidates(guards);
        let of_points = moves()
            .flat_map(|listed| terms.linear(listed.points).1)
            .map(|multiple| multiple.0);
        let conditions = moves()
            .flat_map(|listed| &listed.effects)
            .map(|effect| effect.when)
            .chain(of_points);
        let conditions = conditions.unique().filter(|&term| terms.is_logic(term)).collect_vec();
        let mut wanted = if conditions.len() <= MOST_COMMON_CONDITIONS {
            conditions
        } else {
            Vec::new()
        };
        wanted.extend(&guards.shared);
        code.compute(wanted);
        let fault = code.flag(program.faults.moves[player as usize]);
        let common = code.take_routine();
        let moves = moves()
            .zip(&guards.private)
            .map(|(listed, &private)| PackedMove::new(terms, listed, private, code))
            .collect();
        code.rewind(start);
        Self { common, fault, candidates, moves }
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Prepares `registers` for `each_successor`, and for asking whether `fault` holds.
    #[inline(always)]
    pub fn enter(&self, registers: &mut Registers, state: &[u64; WORDS]) {
        registers.load_state(state);
        self.common.run(registers);
    }

    #[inline(always)]
    pub fn each_successor<Found>(
        &self,
        registers: &mut Registers,
        state: &[u64; WORDS],
        mut visit: impl FnMut(Successor<WORDS>) -> ControlFlow<Found>,
    ) -> ControlFlow<Found> {
        for word in 0..self.moves.len().div_ceil(64) {
            let mut candidates = registers.get(self.candidates + word);
            while candidates != 0 {
                let index = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let id = 64 * word + index;
                let listed = &self.moves[id];
                if let Some(rest) = &listed.rest
                    && !rest.is_legal(registers)
                {
                    continue;
                }
                visit(listed.make(id as u32, registers, state))?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<const WORDS: usize> PackedMove<WORDS> {
    /// Where a legal move leads.
    #[inline(always)]
    fn make(&self, id: u32, registers: &mut Registers, state: &[u64; WORDS]) -> Successor<WORDS> {
        let Self { kept, set, added, mut points, again, .. } = *self;
        let mut state: [u64; WORDS] =
            std::array::from_fn(|at| (state[at] & kept[at] | set[at]).wrapping_add(added[at]));
        if let Some(rest) = &self.rest {
            rest.compute.run(registers);
            let changes = registers.row::<WORDS>(&rest.changes);
            state = std::array::from_fn(|at| state[at] ^ changes[at]);
            if let Some(register) = rest.points {
                points = registers.get(register) as i64;
            }
        }
        Successor { state, id, points, again }
    }

    fn new(terms: &Terms, listed: &Move, rest_of_guard: Term, code: &mut Assembler<'_>) -> Self {
        let start = code.mark();
        let is_legal = code.flag(rest_of_guard);
        let check = code.take_routine();
        let mut kept = [u64::MAX; WORDS];
        let mut set = [0; WORDS];
        let mut added = [0u64; WORDS];
        let mut writes = Vec::new();
        code.compute(listed.effects.iter().map(|effect| effect.when));
        for effect in &listed.effects {
            let field = code.field(effect.variable);
            let (constant, multiples) = terms.linear(effect.value);
            match (effect.when, &multiples[..]) {
                (Term::TRUE, []) => {
                    kept[field.word] &= !field.mask();
                    field.write(&mut set, constant as u64);
                }
                (Term::TRUE, &[(only, 1)]) if *terms.node(only) == Node::Code(effect.variable) => {
                    added[field.word] = added[field.word].wrapping_add((constant as u64) << field.shift);
                }
                (when, []) => writes.push((code.flag(when), field, Source::Constant(constant as u64))),
                (when, _) => writes.push((code.flag(when), field, Source::Register(code.number(effect.value)))),
            }
        }
        let constant_points = terms.constant(listed.points);
        let points = constant_points.is_none().then(|| code.number(listed.points));
        let changes = code.changes(&writes);
        let compute = code.take_routine();
        code.rewind(start);
        let depends = rest_of_guard != Term::TRUE || !writes.is_empty() || points.is_some();
        let rest = depends.then(|| Box::new(Dependent { check, is_legal, compute, changes, points }));
        Self {
            kept,
            set,
            added,
            points: constant_points.unwrap_or(0),
            again: listed.again,
            rest,
        }
    }
}

impl Dependent {
    #[inline(always)]
    fn is_legal(&self, registers: &mut Registers) -> bool {
        self.check.run(registers);
        self.is_legal.holds(registers)
    }
}

/// The `ends` lines.
#[derive(Clone, Debug)]
pub struct Endings(Vec<(Routine, Flag, Ending)>);

impl Endings {
    pub fn new(program: &Program, code: &mut Assembler<'_>) -> Self {
        let start = code.mark();
        let line = |&(condition, ending): &(Term, Ending)| {
            let flag = code.flag(condition);
            (code.take_routine(), flag, ending)
        };
        let lines = program.ends.iter().map(line).collect();
        code.rewind(start);
        Self(lines)
    }

    #[inline(always)]
    pub fn of<const WORDS: usize>(&self, registers: &mut Registers, state: &[u64; WORDS]) -> Option<Ending> {
        if !self.0.is_empty() {
            registers.load_state(state);
        }
        for (routine, flag, ending) in &self.0 {
            routine.run(registers);
            if flag.holds(registers) {
                return Some(*ending);
            }
        }
        None
    }
}

/// Some integers that depend on the state.
#[derive(Clone, Debug)]
pub struct Numbers<const COUNT: usize>(Routine, [Register; COUNT]);

impl<const COUNT: usize> Numbers<COUNT> {
    pub fn new(numbers: [Term; COUNT], code: &mut Assembler<'_>) -> Self {
        let start = code.mark();
        code.compute(numbers);
        let registers = numbers.map(|number| code.number(number));
        code.rewind(start);
        Self(code.take_routine(), registers)
    }

    #[inline(always)]
    pub fn of<const WORDS: usize>(&self, registers: &mut Registers, state: &[u64; WORDS]) -> [i64; COUNT] {
        registers.load_state(state);
        self.0.run(registers);
        std::array::from_fn(|at| registers.get(self.1[at]) as i64)
    }
}

/// Some truths that depend on the state, as the bits of a row of words.
#[derive(Clone, Debug)]
pub struct Row(Routine, Range<Register>);

impl Row {
    pub fn new(truths: &[Term], code: &mut Assembler<'_>) -> Self {
        let start = code.mark();
        let first = code.row(truths);
        code.rewind(start);
        Self(code.take_routine(), first..first + truths.len().div_ceil(64))
    }

    #[inline(always)]
    pub fn of<const WORDS: usize>(&self, registers: &mut Registers, state: &[u64; WORDS]) -> impl Iterator<Item = u64> {
        registers.load_state(state);
        self.0.run(registers);
        self.1.clone().map(|register| registers.get(register))
    }

    /// The same for a row that is no longer than a state.
    #[inline(always)]
    pub fn like_state<const WORDS: usize>(&self, registers: &mut Registers, state: &[u64; WORDS]) -> [u64; WORDS] {
        registers.load_state(state);
        self.0.run(registers);
        registers.row(&self.1)
    }
}
