//! Code on machine words: what every ruleset is compiled to, and the two ways to run it.
//!
//! A routine has any number of registers, and works on one heap of words. The heap's size is a power of two, and every
//! address is taken modulo that size, so no code can reach other memory. What is too long to spell out, such as sorting,
//! is done by a `Helpers` in Rust.
//!
//! `interpreter.rs` defines what the instructions mean. `native.rs` translates them to machine code, and
//! `executable.rs` decides when that pays.

mod builder;
mod executable;
mod heap;
mod interpreter;
#[cfg(feature = "machine-code")]
mod native;
mod show;
#[cfg(test)]
mod tests;

pub use builder::Builder;
pub use executable::Executable;
pub use heap::{Heap, STATUS};
pub use show::listing;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// What an instruction reads. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    Register(Register),
    Constant(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    CountOnes,
    TrailingZeros,
}

/// Arithmetic wraps round, and a shift is by its amount modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// These two round down, and take a divisor below 1 as 1.
    Divide,
    Remainder,
    And,
    AndNot,
    Or,
    Xor,
    ShiftLeft,
    /// It fills in zeros.
    ShiftRight,
    Min,
    Max,
    Equal,
    Less,
    AtMost,
    /// Like `Less`, but a negative number is larger than any other.
    Below,
}

/// Arithmetic that notices an overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checked {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Move(Register, Word),
    Unary(Register, Unary, Word),
    Binary(Register, Binary, Word, Word),
    /// On an overflow it jumps.
    Checked(Register, Checked, Word, Word, Label),
    Select {
        target: Register,
        condition: Word,
        then: Word,
        otherwise: Word,
    },
    /// The union of one entry of the table for each of the low four bytes of a word.
    LookUp {
        target: Register,
        table: Arc<Table>,
        word: Word,
    },
    Load {
        target: Register,
        address: Word,
    },
    Store {
        address: Word,
        word: Word,
    },
    /// It copies in whole blocks, so it may overwrite a few words past the end.
    Copy {
        to: Word,
        from: Word,
        count: Word,
    },
    Label(Label),
    /// A hint that the code from the last label or branch to the next is seldom run.
    Cold,
    Jump(Label),
    /// Jumps if `condition` has this `truth`. Any word but 0 is true.
    Branch {
        condition: Word,
        truth: bool,
        label: Label,
    },
    /// Runs another routine, or jumps if the stack has no room for it.
    Call {
        routine: usize,
        argument: Word,
        too_deep: Label,
    },
    Help {
        target: Register,
        helper: usize,
        arguments: [Word; HELPER_ARGUMENTS],
    },
    Return,
}

/// A row for each byte of half a word.
pub type Table = [[u64; 256]; 4];

pub const HELPER_ARGUMENTS: usize = 4;

#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    /// The first register starts as the routine's argument. The last instruction does not fall through.
    instructions: Vec<Instruction>,
    registers: usize,
    labels: usize,
}

/// What code can ask of Rust. After a helper or a call, all routines return at once if `STATUS` is not 0.
pub trait Helpers {
    fn help(&mut self, helper: usize, arguments: [i64; HELPER_ARGUMENTS], heap: &mut Heap) -> i64;
}

/// For code that has no `Help`.
pub struct NoHelpers;

impl Helpers for NoHelpers {
    fn help(&mut self, helper: usize, _: [i64; HELPER_ARGUMENTS], _: &mut Heap) -> i64 {
        unreachable!("there is no helper {helper}")
    }
}

impl From<i64> for Word {
    fn from(number: i64) -> Self {
        Self::Constant(number)
    }
}

impl From<Register> for Word {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl Unary {
    #[inline(always)]
    fn apply(self, word: i64) -> i64 {
        i64::from(match self {
            Self::CountOnes => word.count_ones(),
            Self::TrailingZeros => word.trailing_zeros(),
        })
    }
}

impl Binary {
    #[inline(always)]
    fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.div_euclid(b.max(1)),
            Self::Remainder => a.rem_euclid(b.max(1)),
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.cast_unsigned().wrapping_shr(b as u32).cast_signed(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => i64::from(a == b),
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
            Self::Below => i64::from(a.cast_unsigned() < b.cast_unsigned()),
        }
    }
}

impl Checked {
    #[inline(always)]
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
        }
    }
}
