//! Code that evaluates terms in a row of registers, the first of which hold the state.
//!
//! The assembler plans it as `Operation`s. Each is written out in the instructions of `compiler::code`, in whose heap the
//! registers lie.

use super::lanes::Batch;
use super::parts::RecentParts;
use super::{Field, Lookups};
use crate::compiler::code::{self, Binary, Builder, Executable, Heap, NoHelpers, Unary, Word};
use crate::compiler::ground::{Operator, Term};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

pub type Register = usize;

/// One thread's registers, with the code that runs on them.
#[derive(Default)]
pub struct Registers(Option<Box<Running>>);

struct Running {
    heap: Heap,
    executable: Arc<Executable>,
    scratch: Vec<i64>,
    recent_parts: RecentParts,
}

/// The code of a program, and how many registers it uses.
#[derive(Clone)]
pub struct Assembled {
    pub(super) executable: Arc<Executable>,
    pub(super) registers: usize,
}

impl Assembled {
    pub fn registers(&self) -> Registers {
        let running = Running {
            heap: Heap::new(self.registers),
            executable: self.executable.clone(),
            scratch: Vec::new(),
            recent_parts: RecentParts::default(),
        };
        Registers(Some(Box::new(running)))
    }
}

impl Registers {
    #[inline(always)]
    fn running(&mut self) -> &mut Running {
        self.0
            .as_mut()
            .expect("the default only stands in for registers that are lent out")
    }

    #[inline(always)]
    pub fn get(&mut self, register: Register) -> u64 {
        self.running().heap.get(register as i64).cast_unsigned()
    }

    /// These registers, and then zeros. With a fixed number of turns, the words stay in the processor's own registers.
    #[inline(always)]
    pub fn row<const WORDS: usize>(&mut self, row: &Range<Register>) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        for (word, register) in words.iter_mut().zip(row.start..) {
            *word = if register < row.end { self.get(register) } else { 0 };
        }
        words
    }

    #[inline(always)]
    pub(super) fn recent_parts(&mut self) -> &mut RecentParts {
        &mut self.running().recent_parts
    }

    #[inline(always)]
    pub fn load_state<const WORDS: usize>(&mut self, state: &[u64; WORDS]) {
        self.running()
            .heap
            .slice_mut(0, WORDS)
            .copy_from_slice(&state.map(u64::cast_signed));
    }
}

/// Where a truth lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    pub word: u32,
    pub shift: u8,
    pub is_negated: bool,
}

impl Flag {
    #[inline(always)]
    pub fn holds(self, registers: &mut Registers) -> bool {
        (registers.get(self.word as usize) >> self.shift & 1 == 1) != self.is_negated
    }

    pub(super) fn field(self) -> Field {
        Field { word: self.word as usize, shift: self.shift.into(), bits: 1 }
    }
}

/// `factor` for each bit of `mask` that is set in a register, once `flip` is applied.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub word: Register,
    pub mask: u64,
    pub flip: u64,
    pub factor: i64,
}

/// Rows of `words` registers, from each of these.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub starts: Register,
    pub within: Register,
    pub words: usize,
}

/// What is written to a field.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Constant(u64),
    Register(Register),
}

#[derive(Clone, Debug)]
pub(super) enum Operation {
    /// What the lookups give, with the bits of `flip` inverted. That is a number from a table, or else up to 64
    /// conjunctions, for which the lookups give those that some operand makes false.
    LookUp {
        lookups: Lookups,
        flip: u64,
    },
    /// A register, less the bits that the lookups give.
    Without(Register, Lookups),
    Read(Field),
    Sum {
        constant: i64,
        tallies: Box<[Tally]>,
        multiples: Box<[(Register, i64)]>,
    },
    Combine(Operator, Box<[Register]>),
    If(Flag, Register, Register),
    /// A bit for each register, set if it holds less than the bound beside it.
    Compare(Box<[(Register, i64)]>),
    /// A row with only the first bit of this one.
    First {
        row: Register,
        words: usize,
    },
    AreEqual {
        rows: [Register; 2],
        words: usize,
    },
    /// The bits of one word of the state that change, if each write is made whose flag holds.
    Changes {
        word: Register,
        writes: Box<[(Flag, Field, Source)]>,
    },
    /// Fills a row, along the arcs that always hold, which `steps` reads from that row, and along those that may.
    Walk {
        rows: Rows,
        steps: Box<[Lookups]>,
        arcs: Box<[(Field, Field, Flag)]>,
    },
    /// The lanes of a batch that fail, given where the truths that it reads lie.
    Walks(Batch, FxHashMap<Term, Flag>),
}

/// The index of some code, unless there is nothing to do.
#[derive(Clone, Copy, Debug)]
pub struct Routine(pub(super) Option<usize>);

impl Routine {
    #[inline(always)]
    pub fn run(self, registers: &mut Registers) {
        if let Some(index) = self.0 {
            let Running { heap, executable, scratch, .. } = registers.running();
            executable.run(index, heap, &mut NoHelpers, scratch);
        }
    }
}

/// Writes the instructions of one routine.
#[derive(Default)]
pub(super) struct RoutineWriter {
    pub code: Builder,
    /// The registers that the routine has loaded or set.
    known: FxHashMap<Register, Word>,
}

impl RoutineWriter {
    /// Gives `None` if it has no instructions.
    pub fn finish(self) -> Option<code::Routine> {
        (self.code.len() > 0).then(|| self.code.finish("terms"))
    }

    fn read(&mut self, register: Register) -> Word {
        *self.known.entry(register).or_insert_with(|| self.code.load(register as i64))
    }

    fn write(&mut self, register: Register, word: Word) {
        self.known.insert(register, word);
        self.code.store(register as i64, word);
    }

    fn field(&mut self, field: Field) -> Word {
        let word = self.read(field.word);
        let shifted = self.code.binary(Binary::ShiftRight, word, i64::from(field.shift));
        self.code
            .binary(Binary::And, shifted, (field.mask() >> field.shift).cast_signed())
    }

    pub fn flag(&mut self, flag: Flag) -> Word {
        let bit = self.field(flag.field());
        self.code.binary(Binary::Xor, bit, i64::from(flag.is_negated))
    }

    fn look_up(&mut self, lookups: &Lookups) -> Word {
        let mut union = Word::from(0);
        for (register, shift, table) in lookups.parts() {
            let word = self.read(register);
            let half = self.code.binary(Binary::ShiftRight, word, i64::from(shift));
            let entry = self.code.look_up(table.clone(), half);
            union = self.code.binary(Binary::Or, union, entry);
        }
        union
    }

    pub fn add(&mut self, target: Register, operation: &Operation) {
        let result = match operation {
            Operation::LookUp { lookups, flip } => {
                let found = self.look_up(lookups);
                self.code.binary(Binary::Xor, found, flip.cast_signed())
            }
            Operation::Without(register, lookups) => {
                let [all, removed] = [self.read(*register), self.look_up(lookups)];
                self.code.binary(Binary::AndNot, all, removed)
            }
            Operation::Read(field) => self.field(*field),
            Operation::Sum { constant, tallies, multiples } => self.sum(*constant, tallies, multiples),
            Operation::Combine(operator, operands) => {
                let operands: Vec<Word> = operands.iter().map(|&operand| self.read(operand)).collect();
                operands
                    .into_iter()
                    .reduce(|a, b| self.combine(*operator, a, b))
                    .unwrap_or(0.into())
            }
            Operation::If(condition, then, otherwise) => {
                let condition = self.flag(*condition);
                let [then, otherwise] = [then, otherwise].map(|&register| self.read(register));
                self.code.select(condition, then, otherwise)
            }
            Operation::Compare(comparisons) => {
                let mut bits = Word::from(0);
                for (&(register, bound), shift) in comparisons.iter().zip(0..) {
                    let number = self.read(register);
                    let is_less = self.code.binary(Binary::Less, number, bound);
                    let bit = self.code.binary(Binary::ShiftLeft, is_less, shift);
                    bits = self.code.binary(Binary::Or, bits, bit);
                }
                bits
            }
            &Operation::First { row, words } => return self.first(target, row, words),
            &Operation::AreEqual { rows, words } => {
                let mut differences = Word::from(0);
                for word in 0..words {
                    let [one, other] = rows.map(|row| self.read(row + word));
                    let difference = self.code.binary(Binary::Xor, one, other);
                    differences = self.code.binary(Binary::Or, differences, difference);
                }
                self.code.binary(Binary::Equal, differences, 0)
            }
            Operation::Changes { word, writes } => self.changes(*word, writes),
            Operation::Walk { rows, steps, arcs } => return self.walk(target, rows, steps, arcs),
            Operation::Walks(batch, flags) => batch.write(self, flags),
        };
        self.write(target, result);
    }

    fn sum(&mut self, constant: i64, tallies: &[Tally], multiples: &[(Register, i64)]) -> Word {
        let mut terms = Vec::new();
        for tally in tallies {
            let word = self.read(tally.word);
            let flipped = self.code.binary(Binary::Xor, word, tally.flip.cast_signed());
            let counted = self.code.binary(Binary::And, flipped, tally.mask.cast_signed());
            terms.push((self.code.unary(Unary::CountOnes, counted), tally.factor));
        }
        for &(register, factor) in multiples {
            terms.push((self.read(register), factor));
        }
        let mut total = Word::from(constant);
        for (term, factor) in terms {
            let multiple = self.code.multiply(term, factor);
            total = self.code.add(total, multiple);
        }
        total
    }

    /// It does not branch, since the flags are hard to predict.
    fn changes(&mut self, word: Register, writes: &[(Flag, Field, Source)]) -> Word {
        let old = self.read(word);
        let mut changes = Word::from(0);
        for &(flag, field, source) in writes {
            let code = match source {
                Source::Constant(code) => code.cast_signed().into(),
                Source::Register(register) => self.read(register),
            };
            let new = self.code.binary(Binary::ShiftLeft, code, i64::from(field.shift));
            let different = self.code.binary(Binary::Xor, old, new);
            let own = self.code.binary(Binary::And, different, field.mask().cast_signed());
            let holds = self.flag(flag);
            let made = self.code.select(holds, own, 0);
            changes = self.code.binary(Binary::Or, changes, made);
        }
        changes
    }

    /// As `Operator::combine` has it.
    fn combine(&mut self, operator: Operator, a: Word, b: Word) -> Word {
        let operation = match operator {
            Operator::Product => Binary::Multiply,
            Operator::Min => Binary::Min,
            Operator::Max => Binary::Max,
            Operator::Xor => Binary::Xor,
            Operator::Quotient | Operator::Remainder => {
                let is_negative = self.code.binary(Binary::Less, b, 0);
                let sign = self.code.select(is_negative, -1, 1);
                let [dividend, divisor] = [a, b].map(|number| self.code.multiply(number, sign));
                let mut result = self.code.binary(Binary::Divide, dividend, divisor);
                if operator == Operator::Remainder {
                    let multiple = self.code.multiply(result, b);
                    result = self.code.subtract(a, multiple);
                }
                return self.code.select(b, result, 0);
            }
            Operator::If | Operator::IsNegative => unreachable!("these do not take two operands"),
        };
        self.code.binary(operation, a, b)
    }

    fn first(&mut self, target: Register, row: Register, words: usize) {
        let mut earlier = Word::from(0);
        for word in 0..words {
            let bits = self.read(row + word);
            let negated = self.code.binary(Binary::Subtract, 0, bits);
            let lowest = self.code.binary(Binary::And, bits, negated);
            let is_first = self.code.binary(Binary::Equal, earlier, 0);
            let kept = self.code.select(is_first, lowest, 0);
            self.write(target + word, kept);
            earlier = self.code.binary(Binary::Or, earlier, bits);
        }
    }

    fn walk(&mut self, target: Register, rows: &Rows, steps: &[Lookups], arcs: &[(Field, Field, Flag)]) {
        let mut reached = Vec::new();
        let mut within = Vec::new();
        for word in 0..rows.words {
            let start = self.read(rows.starts + word);
            reached.push(self.code.variable(start));
            within.push(self.read(rows.within + word));
            self.known.insert(target + word, reached[word].into());
        }

        let again = self.code.here();
        let grown = self.code.variable(0);
        let add = |this: &mut Self, word: usize, heads: Word| {
            let allowed = this.code.binary(Binary::And, heads, within[word]);
            let new = this.code.binary(Binary::AndNot, allowed, reached[word]);
            this.code.update(grown, Binary::Or, new);
            this.code.update(reached[word], Binary::Or, new);
        };
        for (word, step) in steps.iter().enumerate() {
            let heads = self.look_up(step);
            add(self, word, heads);
        }
        for &(tail, head, flag) in arcs {
            let [is_reached, holds] = [self.field(tail), self.flag(flag)];
            let is_followed = self.code.binary(Binary::And, is_reached, holds);
            let heads = self.code.binary(Binary::ShiftLeft, is_followed, i64::from(head.shift));
            add(self, head.word, heads);
        }
        self.code.jump_if(grown, again);

        for (word, &register) in reached.iter().enumerate() {
            self.write(target + word, register.into());
        }
    }
}
