//! Compiles a formula to closures that read packed states, so that a search need not unpack a state to test a condition.
//!
//! Numbers are machine words, and truths are 0 and 1.

use super::packed::{Slot, slot_of};
use crate::base::Count;
use crate::games::occupation::{Formula, Operator};

/// Gives `None` on an overflow or an error. The caller then evaluates the formula itself, with numbers of any size.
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
            // A slot holds how many units the block has above its residue.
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
        Operator::If => {
            let [then, otherwise] = <[Compiled; 2]>::try_from(rest).ok()?;
            Box::new(move |state| if first(state)? == 0 { otherwise(state) } else { then(state) })
        }
        Operator::All => short_circuit(first, rest, 0),
        Operator::Any => short_circuit(first, rest, 1),
    })
}

/// Evaluates truths in order until one is `decisive`, so that a later one cannot fail where an earlier one guards it.
fn short_circuit(first: Compiled, rest: Vec<Compiled>, decisive: i64) -> Compiled {
    Box::new(move |state| {
        let mut truth = first(state)?;
        for next in &rest {
            if truth == decisive {
                break;
            }
            truth = next(state)?;
        }
        Some(truth)
    })
}
