//! Compiles a formula to code that reads packed states.

use super::packed::{Slot, slot_of};
use crate::base::Count;
use crate::games::occupation::{Formula, Operator};

/// Gives `None` on an overflow or an error, which the formula itself then settles.
pub type Compiled = Box<dyn Fn(&[u64]) -> Option<i64> + Send + Sync>;

fn constant(number: i64) -> Compiled {
    Box::new(move |_| Some(number))
}

fn unary(operand: Compiled, apply: impl Fn(i64) -> Option<i64> + Send + Sync + 'static) -> Compiled {
    Box::new(move |state| apply(operand(state)?))
}

fn folded(
    first: Compiled,
    rest: Vec<Compiled>,
    combine: impl Fn(i64, i64) -> Option<i64> + Send + Sync + 'static,
) -> Compiled {
    Box::new(move |state| {
        rest.iter()
            .try_fold(first(state)?, |total, operand| combine(total, operand(state)?))
    })
}

/// Blocks without a slot keep their `counts`. `None` if a constant is too large for a word.
pub fn compile(formula: &Formula, slots: &[Slot], counts: &[Count]) -> Option<Compiled> {
    let (operator, operands) = match formula {
        Formula::Number(number) => return number.try_into().ok().map(constant),
        Formula::Truth(truth) => return Some(constant((*truth).into())),
        Formula::Count(block) => {
            let Some(slot) = slot_of(slots, *block) else {
                return (&counts[*block]).try_into().ok().map(constant);
            };
            let Slot { unit, residue, field, .. } = &slots[slot];
            let unit = i64::try_from(unit).ok()?;
            let residue = i64::try_from(residue).ok()?;
            let field = *field;
            return Some(Box::new(move |state| (field.get(state) as i64).checked_mul(unit)?.checked_add(residue)));
        }
        Formula::Apply(operator, operands) => (*operator, operands),
    };
    let mut operands = operands.iter().map(|operand| compile(operand, slots, counts));
    let first = operands.next()??;
    let rest = operands.collect::<Option<Vec<Compiled>>>()?;
    Some(match operator {
        Operator::Negate => unary(first, i64::checked_neg),
        Operator::Abs => unary(first, i64::checked_abs),
        Operator::Not => unary(first, |truth| Some(1 - truth)),
        Operator::Power(exponent) => unary(first, move |base| base.checked_pow(exponent.into())),
        Operator::Sum => folded(first, rest, i64::checked_add),
        Operator::Product => folded(first, rest, i64::checked_mul),
        Operator::Quotient => folded(first, rest, |a, b| (b > 0).then(|| a.div_euclid(b))),
        Operator::Remainder => folded(first, rest, |a, b| (b > 0).then(|| a.rem_euclid(b))),
        Operator::Min => folded(first, rest, |a, b| Some(a.min(b))),
        Operator::Max => folded(first, rest, |a, b| Some(a.max(b))),
        Operator::Xor => folded(first, rest, |a, b| (a >= 0 && b >= 0).then_some(a ^ b)),
        Operator::Equal => folded(first, rest, |a, b| Some((a == b).into())),
        Operator::Unequal => folded(first, rest, |a, b| Some((a != b).into())),
        Operator::Less => folded(first, rest, |a, b| Some((a < b).into())),
        Operator::AtMost => folded(first, rest, |a, b| Some((a <= b).into())),
        Operator::If => Box::new(move |state| rest[usize::from(first(state)? == 0)](state)),
        Operator::All | Operator::Any => {
            let decisive = i64::from(operator == Operator::Any);
            Box::new(move |state| {
                rest.iter().try_fold(
                    first(state)?,
                    |so_far, next| {
                        if so_far == decisive { Some(so_far) } else { next(state) }
                    },
                )
            })
        }
    })
}
