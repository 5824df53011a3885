//! Finding where a sequence repeats.

use super::{Builtin, Call, builtin};
use crate::base::{Budget, Count, Result};
use crate::builtins::formula::PeriodicFormula;
use crate::eval::Value;
use crate::eval::value::expected;
use crate::games::{Heaps, Position};
use crate::solve::{Period, observed_period};
use dashu_int::IBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use std::hash::Hash;

/// How many nimbers of a heap game are the evidence for a formula.
const OBSERVED_HEAPS: usize = 1_000;

pub static BUILTINS: &[Builtin] = &[builtin(
    "period(subject, arithmetic: false, from: 0)",
    "The period and preperiod of a heap game's nimbers, proved. For a list, what it shows, as evidence only, or `none`. \
     `arithmetic: true` lets the items grow by a fixed saltus in each period, and gives a formula, again as evidence, in \
     which the first item has n = `from:`.",
    (
        "print period(octal(\"0.77\", 1))\nprint period([1, 1, 2, 3, 3, 4, 5, 5], arithmetic: true, from: 1)[\"formula\"]",
        "{period: 12, preperiod: 71, proved: true}\n(2 * n + 1) // 3",
    ),
    |call| {
        if call.optional("arithmetic")? == Some(true) {
            formula(call)
        } else {
            period(call)
        }
    },
)];

fn observed<T: Eq + Hash>(items: impl Iterator<Item = T>, budget: &Budget) -> Result<Option<Period>> {
    let mut seen = IndexSet::new();
    let numbers = items.map(|item| budget.check().map(|()| seen.insert_full(item).0));
    Ok(observed_period(&numbers.collect::<Result<Vec<_>>>()?))
}

fn period(call: &mut Call<'_, '_>) -> Result<Value> {
    let is_proved = !call.get::<Value>("subject")?.is_sequence();
    let found = if is_proved {
        Some(
            crate::solve::proved_period(&call.get("subject")?, call.solver())
                .map_err(|error| error.about("subject"))?,
        )
    } else {
        observed(call.list::<Value>("subject")?.into_iter(), call.budget())?
    };
    let Some(Period { period, preperiod }) = found else {
        return Ok(Value::None);
    };
    Value::record([
        ("period", period.into()),
        ("preperiod", preperiod.into()),
        ("proved", is_proved.into()),
    ])
}

fn formula(call: &mut Call<'_, '_>) -> Result<Value> {
    let subject: Value = call.get("subject")?;
    let (items, first): (Vec<RBig>, IBig) = match subject.to::<Position>().ok().as_ref().and_then(Position::downcast) {
        Some(Heaps { rules, .. }) => {
            let nimbers = crate::solve::engines::heaps::heap_nimbers(
                rules,
                &(0..OBSERVED_HEAPS).map(Count::from).collect_vec(),
                call.solver(),
            )?;
            (nimbers.into_iter().map(RBig::from).collect(), IBig::ZERO)
        }
        None if subject.is_sequence() => (call.list("subject")?, call.optional("from")?.unwrap_or_default()),
        None => return Err(expected("a list of numbers or a heap game", &subject).about("subject")),
    };
    let steps = items.iter().tuple_windows().map(|(item, next)| next - item);
    let Some(Period { period, preperiod }) = observed(steps, call.budget())? else {
        return Ok(Value::None);
    };
    let saltus = &items[preperiod + period] - &items[preperiod];
    let formula = PeriodicFormula::through(&items[preperiod..][..period], saltus, first + preperiod);
    Value::record([
        ("period", period.into()),
        ("preperiod", preperiod.into()),
        ("saltus", formula.saltus.clone().into()),
        ("formula", formula.script().into()),
        ("from", formula.from.into()),
        ("offsets", Value::list_of(formula.offsets)?),
        ("proved", false.into()),
    ])
}
