//! Straight-line code that evaluates terms in a row of registers, the first of which hold the state.

use super::{Field, Lookups};
use crate::compiler::ground::Operator;

pub type Register = usize;

/// Where a truth lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    pub word: u32,
    pub shift: u8,
    pub is_negated: bool,
}

impl Flag {
    #[inline(always)]
    pub fn holds(self, registers: &[u64]) -> bool {
        (registers[self.word as usize] >> self.shift & 1 == 1) != self.is_negated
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

#[derive(Clone, Debug)]
pub(super) enum Operation {
    /// Up to 64 conjunctions. The lookups give those that some operand makes false.
    Conjunctions {
        failures: Lookups,
        flip: u64,
    },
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
    /// Fills a row, along the arcs that always hold, which `steps` reads from that row, and along those that may.
    Walk {
        rows: Rows,
        steps: Box<[Lookups]>,
        arcs: Box<[(Field, Field, Flag)]>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Routine(pub(super) Vec<(Register, Operation)>);

impl Routine {
    #[inline(always)]
    pub fn run(&self, registers: &mut [u64]) {
        if !self.0.is_empty() {
            run(self, registers);
        }
    }

    #[inline(always)]
    fn run_operations(&self, registers: &mut [u64]) {
        for (target, operation) in &self.0 {
            registers[*target] = match operation {
                Operation::Conjunctions { failures, flip } => failures.apply(registers) ^ flip,
                Operation::Walk { rows: Rows { starts, within, words: 1 }, steps, arcs } if arcs.is_empty() => {
                    let mut reached = registers[*starts];
                    let within = registers[*within];
                    loop {
                        registers[*target] = reached;
                        let wider = reached | steps[0].apply(registers) & within;
                        if wider == reached || wider & within == within {
                            break wider;
                        }
                        reached = wider;
                    }
                }
                _ => operation.evaluate(*target, registers),
            };
        }
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))]
fn run(routine: &Routine, registers: &mut [u64]) {
    routine.run_operations(registers);
}

impl Operation {
    #[inline(always)]
    fn evaluate(&self, target: Register, registers: &mut [u64]) -> u64 {
        let number = |register: &Register| registers[*register] as i64;
        match self {
            Self::Conjunctions { failures, flip } => failures.apply(registers) ^ flip,
            Self::Read(field) => field.read(registers),
            Self::Sum { constant, tallies, multiples } => {
                let mut total = *constant;
                for Tally { word, mask, flip, factor } in tallies {
                    total += i64::from(((registers[*word] ^ flip) & mask).count_ones()) * factor;
                }
                for (register, factor) in multiples {
                    total = total.wrapping_add(number(register).wrapping_mul(*factor));
                }
                total as u64
            }
            Self::Combine(operator, operands) => {
                operands.iter().map(number).reduce(|a, b| operator.combine(a, b)).unwrap_or(0) as u64
            }
            Self::If(condition, then, otherwise) => {
                registers[if condition.holds(registers) { *then } else { *otherwise }]
            }
            Self::Compare(comparisons) => comparisons
                .iter()
                .rfold(0, |bits, (register, bound)| bits << 1 | u64::from(number(register) < *bound)),
            Self::Walk { rows, steps, arcs } => walk(target, rows, steps, arcs, registers),
        }
    }
}

fn walk(target: Register, rows: &Rows, steps: &[Lookups], arcs: &[(Field, Field, Flag)], registers: &mut [u64]) -> u64 {
    registers.copy_within(rows.starts..rows.starts + rows.words, target);
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        let mut add = |registers: &mut [u64], word: usize, heads: u64| {
            let new = heads & registers[rows.within + word] & !registers[target + word];
            registers[target + word] |= new;
            has_grown |= new != 0;
        };
        for (word, step) in steps.iter().enumerate() {
            add(registers, word, step.apply(registers));
        }
        for (tail, head, flag) in arcs {
            add(registers, head.word, (tail.read(registers) & u64::from(flag.holds(registers))) << head.shift);
        }
    }
    registers[target]
}
