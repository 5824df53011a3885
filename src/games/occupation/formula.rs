//! Integer arithmetic and logic on the counts of blocks.

use crate::base::{Count, Error, Result, limits};
use dashu_base::{Abs, BitTest, DivEuclid, RemEuclid};
use dashu_int::IBig;

/// As a number, true is 1 and false is 0. Whoever builds a formula keeps it shallow.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Formula {
    Number(IBig),
    Truth(bool),
    Count(usize),
    Apply(Operator, Vec<Formula>),
}

/// Each means what it does in the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operator {
    Sum,
    Product,
    Negate,
    Quotient,
    Remainder,
    Power(u8),
    Abs,
    Min,
    Max,
    Xor,
    Equal,
    Unequal,
    Less,
    AtMost,
    Not,
    All,
    Any,
    /// A condition, and a result for either case.
    If,
}

impl Operator {
    /// The formula, with the simplifications that keep long sums and conjunctions flat.
    pub fn of(self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        let neutral = match self {
            Self::Sum => Some(Formula::Number(IBig::ZERO)),
            Self::Product => Some(Formula::Number(IBig::ONE)),
            Self::All | Self::Any => Some(Formula::Truth(self == Self::All)),
            _ => None,
        };
        let mut flat = Vec::new();
        for operand in operands {
            match operand {
                Formula::Apply(operator, inner) if operator == self && neutral.is_some() => flat.extend(inner),
                _ if neutral.as_ref() == Some(&operand) => {}
                _ => flat.push(operand),
            }
        }
        match (self, &flat[..], neutral) {
            (_, [] | [_], Some(neutral)) => flat.pop().unwrap_or(neutral),
            (Self::Negate, [Formula::Number(number)], _) => Formula::Number(-number),
            (Self::Not, [Formula::Truth(truth)], _) => Formula::Truth(!truth),
            (Self::If, [Formula::Truth(truth), ..], _) => flat.swap_remove(if *truth { 1 } else { 2 }),
            _ => Formula::Apply(self, flat),
        }
    }

    fn is_commutative(self) -> bool {
        use Operator::*;
        matches!(self, Sum | Product | Min | Max | Xor | Equal | Unequal | All | Any)
    }

    fn combine(self, a: IBig, b: IBig) -> Result<IBig> {
        Ok(match self {
            Self::Quotient | Self::Remainder if b.is_zero() => return Err(Error::mistake("cannot divide by zero")),
            // Both round down, so with a negative divisor they mirror the Euclidean ones.
            Self::Quotient if b < IBig::ZERO => (-a).div_euclid(-b),
            Self::Quotient => a.div_euclid(b),
            Self::Remainder if b < IBig::ZERO => -IBig::from((-a).rem_euclid(b)),
            Self::Remainder => a.rem_euclid(b).into(),
            Self::Xor if a < IBig::ZERO || b < IBig::ZERO => {
                return Err(Error::mistake(format!(
                    "expected an integer of 0 or more, found the integer {}",
                    a.min(b)
                )));
            }
            Self::Xor => a ^ b,
            Self::Product => limits::INTEGER_BITS.admit(a.bit_len() + b.bit_len()).map(|_| a * b)?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            _ => a + b,
        })
    }
}

impl Formula {
    pub fn holds(&self, counts: &[Count]) -> Result<bool> {
        Ok(!self.value(counts)?.is_zero())
    }

    fn value(&self, counts: &[Count]) -> Result<IBig> {
        let (operator, operands) = match self {
            Self::Number(number) => return Ok(number.clone()),
            Self::Truth(truth) => return Ok((*truth).into()),
            Self::Count(block) => return Ok(counts[*block].clone().into()),
            Self::Apply(operator, operands) => (*operator, operands),
        };
        let first = operands[0].value(counts)?;
        match operator {
            Operator::Negate => Ok(-first),
            Operator::Abs => Ok(first.abs()),
            Operator::Not => Ok(first.is_zero().into()),
            Operator::Power(exponent) => limits::INTEGER_BITS
                .admit(first.bit_len() * usize::from(exponent))
                .map(|_| first.pow(exponent.into())),
            Operator::If => operands[if first.is_zero() { 2 } else { 1 }].value(counts),
            Operator::All | Operator::Any => operands[1..].iter().try_fold(first, |so_far, operand| {
                if so_far.is_zero() == (operator == Operator::All) {
                    Ok(so_far)
                } else {
                    operand.value(counts)
                }
            }),
            _ => operands[1..]
                .iter()
                .try_fold(first, |total, operand| operator.combine(total, operand.value(counts)?)),
        }
    }

    fn operands(&self) -> &[Self] {
        if let Self::Apply(_, operands) = self { operands } else { &[] }
    }

    /// How many terms it has, and how deeply they nest.
    pub fn size_and_depth(&self) -> (usize, usize) {
        let inner = self.operands().iter().map(Self::size_and_depth);
        inner.fold((1, 1), |(size, depth), inner| (size + inner.0, depth.max(inner.1 + 1)))
    }

    pub(super) fn list_blocks(&self, blocks: &mut Vec<usize>) {
        match self {
            Self::Count(block) => blocks.push(*block),
            _ => {
                for operand in self.operands().iter() {
                    operand.list_blocks(blocks);
                }
            }
        }
    }

    /// The formula on other blocks, with operands sorted wherever their order does not change the value.
    pub fn renamed(&self, rename: &dyn Fn(usize) -> usize) -> Self {
        match self {
            Self::Count(block) => Self::Count(rename(*block)),
            Self::Apply(operator, operands) => {
                let mut operands: Vec<Self> = operands.iter().map(|operand| operand.renamed(rename)).collect();
                if operator.is_commutative() {
                    operands.sort();
                }
                Self::Apply(*operator, operands)
            }
            _ => self.clone(),
        }
    }
}
