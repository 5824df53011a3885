//! Built-ins on numbers.

use super::{Builtin, Call, builtin};
use crate::base::{Count, Error, Result};
use crate::eval::{Value, arithmetic};
use crate::syntax::ast::Arithmetic;
use dashu_base::{Abs, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;
use std::cmp::Ordering;

pub static BUILTINS: &[Builtin] = &[
    builtin("abs(x)", "A number without its sign.", ("print abs(-3/4)", "3/4"), |call| {
        Ok(call.get::<RBig>("x")?.abs().into())
    }),
    builtin("floor(x)", "The greatest integer that is at most `x`.", ("print floor(-1/2)", "-1"), |call| {
        Ok(call.get::<RBig>("x")?.floor().into())
    }),
    builtin("ceil(x)", "The least integer that is at least `x`.", ("print ceil(7/2)", "4"), |call| {
        Ok(call.get::<RBig>("x")?.ceil().into())
    }),
    builtin("isqrt(n)", "The square root of `n`, rounded down.", ("print isqrt(17)", "4"), |call| {
        Ok(call.get::<Count>("n")?.sqrt().into())
    }),
    builtin("gcd(integers...)", "The greatest common divisor.", ("print gcd(12, 18)", "6"), |call| {
        let mut sizes = call
            .spread::<IBig>()?
            .into_iter()
            .map(IBig::unsigned_abs)
            .filter(|size| !size.is_zero());
        let step = |divisor: Count, size: Count| call.budget().check().map(|()| divisor.gcd(size));
        Ok(sizes.try_fold(Count::ZERO, step)?.into())
    }),
    builtin(
        "sum(items...)",
        "The sum of numbers or of games, given one by one or as a list.",
        ("print sum(1..4), nimber(sum([nim(1), nim(2)]))", "10 3"),
        sum,
    ),
    builtin("product(numbers...)", "The product of numbers.", ("print product(1..5)", "120"), |call| {
        let factors = call.spread::<Value>()?;
        let solver = call.solver();
        factors
            .iter()
            .try_fold(Value::Int(1), |total, factor| arithmetic::apply(Arithmetic::Multiply, &total, factor, solver))
    }),
    builtin(
        "min(items..., by: none)",
        "The first least item, or the one with the least `by(item)`.",
        ("print min(3, 1, 2), min([\"ccc\", \"dd\"], by: len)", "1 dd"),
        |call| extreme(call, Ordering::Less),
    ),
    builtin(
        "max(items..., by: none)",
        "The first greatest item, or the one with the greatest `by(item)`.",
        ("print max([3, 1, 2])", "3"),
        |call| extreme(call, Ordering::Greater),
    ),
    builtin(
        "xor(integers...)",
        "The Nim sum: addition in binary without carrying.",
        ("print xor(3, 4, 5)", "2"),
        |call| {
            Ok(call
                .spread::<Count>()?
                .into_iter()
                .fold(Count::ZERO, |total, term| total ^ term)
                .into())
        },
    ),
    builtin(
        "mex(integers...)",
        "The least of 0, 1, 2, … that is not given.",
        ("print mex([0, 1, 3])", "2"),
        |call| {
            let given: FxHashSet<IBig> = call.spread()?.into_iter().collect();
            Ok((0usize..).take_while(|&number| given.contains(&number.into())).count().into())
        },
    ),
];

/// Goes through `items...` without storing a lazy sequence.
fn each_item(
    call: &mut Call<'_, '_>,
    mut visit: impl FnMut(&mut crate::eval::Machine<'_>, Value) -> Result<()>,
) -> Result<()> {
    match call.rest().to_vec().as_slice() {
        [sequence] if sequence.is_sequence() => call.machine.for_each(sequence, |machine, item| visit(machine, item)),
        items => items.iter().try_for_each(|item| visit(call.machine, item.clone())),
    }
}

fn sum(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut total = Value::Int(0);
    let mut games = Vec::new();
    each_item(call, |machine, item| {
        match item {
            _ if item.is_number() => total = arithmetic::apply(Arithmetic::Add, &total, &item, machine.solver())?,
            _ if item.is_game() => games.push(item.to()?),
            _ => return Err(crate::eval::value::expected("numbers or games to add", &item)),
        }
        Ok(())
    })?;
    if games.is_empty() {
        return Ok(total);
    }
    if total != Value::Int(0) {
        games.push(total.to()?);
    }
    Ok(crate::games::Sum::of(games)?.into())
}

fn extreme(call: &mut Call<'_, '_>, better: Ordering) -> Result<Value> {
    let by = call.optional::<Value>("by")?;
    let place = call.place;
    if let ([Value::Int(a), Value::Int(b)], None) = (call.rest(), &by) {
        return Ok(Value::Int(if b.cmp(a) == better { *b } else { *a }));
    }
    let mut best: Option<(Value, Value)> = None;
    each_item(call, |machine, item| {
        let key = by
            .as_ref()
            .map_or(Ok(item.clone()), |by| machine.call(by, [item.clone()], place))?;
        let order = best.as_ref().map_or(Ok(Some(better)), |(best, _)| machine.order(&key, best))?;
        let unordered = || match key {
            Value::Set(_) => Error::mistake("neither of these sets contains the other").with_advice("add `by: len`"),
            _ => Error::mistake("these games are confused: neither is greater"),
        };
        if order.ok_or_else(unordered)? == better {
            best = Some((key, item));
        }
        Ok(())
    })?;
    best.map(|(_, item)| item)
        .ok_or_else(|| Error::mistake("expected at least one item, found none"))
}
