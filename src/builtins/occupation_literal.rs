//! Evaluates `occupation { }`.

use crate::base::{Count, Error, Lease, Result};
use crate::compiler::require;
use crate::eval::code::{LabelCode, Node};
use crate::eval::occupation_code::{Amount, BlockCode, Line, LineKind, Part};
use crate::eval::value::expected;
use crate::eval::{Machine, Value};
use crate::games::Flow;
use crate::games::occupation::{BlockName, Rules, Share};
use itertools::Itertools;

/// A guess at what a block, or one part of a listed set, takes.
const BYTES_PER_ENTRY: usize = 256;

fn is_next_integer((one, next): (&Value, &Value)) -> bool {
    one.as_integer().is_some_and(|one| next.as_integer() == Some(one + 1))
}

pub fn evaluate(machine: &mut Machine<'_>, lines: &[Line]) -> Result<Value> {
    let mut rules = Rules::default();
    let mut start = None;
    let mut lease = machine.budget().lease();
    // Blocks come first, so that the lines may stand in any order.
    for line in lines.iter().sorted_by_key(|line| !matches!(line.kind, LineKind::Blocks(..))) {
        if let LineKind::States(_) = line.kind {
            rules.listed.get_or_insert_default();
        }
        let _ = machine.each_binding(&line.clauses, &mut |machine| {
            let added = add_line(machine, line, &mut rules, &mut start, &mut lease);
            added.map(Flow::Continue).map_err(|error| error.at(&line.place))
        })?;
    }
    let start_line = lines.iter().find(|line| matches!(line.kind, LineKind::Start(_)));
    let states_line = lines
        .iter()
        .find(|line| matches!(line.kind, LineKind::States(_) | LineKind::Where(..)));
    let blame = |error| {
        start_line
            .or(states_line)
            .into_iter()
            .fold(error, |error: Error, line| error.at(&line.place))
    };
    Ok(rules.start(start).map_err(blame)?.into())
}

fn add_line(
    machine: &mut Machine<'_>,
    line: &Line,
    rules: &mut Rules,
    start: &mut Option<Vec<Share>>,
    lease: &mut Lease,
) -> Result<()> {
    match &line.kind {
        LineKind::Blocks(names, size) => {
            lease.grow(names.len() * BYTES_PER_ENTRY)?;
            for code in names {
                let size = size.as_ref().map_or(Ok(Count::ONE), |size| machine.eval_to(size))?;
                rules
                    .declare(block_name(machine, code)?, size)
                    .map_err(|error| error.at(&code.place))?;
            }
        }
        LineKind::States(sets) => {
            for set in sets {
                lease.grow(set.len() * BYTES_PER_ENTRY)?;
                rules.allow_state(shares(machine, set, rules)?)?;
            }
        }
        LineKind::Move(parts) => {
            lease.grow(parts.len() * BYTES_PER_ENTRY)?;
            rules.allow_move(shares(machine, parts, rules)?)?;
        }
        LineKind::Where(views, function) => require(machine, views, function, &line.place, rules)?,
        LineKind::Start(parts) => *start = Some(shares(machine, parts, rules)?),
    }
    Ok(())
}

fn block_name(machine: &mut Machine<'_>, code: &BlockCode) -> Result<BlockName> {
    let indices = code.indices.iter().map(|index| machine.eval_to(index)).try_collect()?;
    Ok(BlockName { label: machine.label(&code.label)?, indices })
}

fn shares(machine: &mut Machine<'_>, parts: &[Part], rules: &Rules) -> Result<Vec<Share>> {
    let share = |Part { amount, block: code }: &Part| {
        let block = rules.find(&block_name(machine, code)?).map_err(|error| {
            let is_bare = matches!(code.label, LabelCode::Fixed(_)) && error.hint().is_none();
            let hint = "declare it with `elements` or `block`; to use a variable's value, put it in parentheses";
            error.with_hint(is_bare.then(|| hint.to_owned())).at(&code.place)
        })?;
        match amount {
            Amount::Whole => Ok(Share::exactly(block, rules.blocks()[block].size.clone())),
            Amount::Some => Ok(Share::some(block)),
            Amount::Given(amount) => share(machine, block, amount).map_err(|error| error.at(&amount.place)),
        }
    };
    parts.iter().map(share).collect()
}

fn share(machine: &mut Machine<'_>, block: usize, amount: &Node) -> Result<Share> {
    let (least, most) = match machine.eval(amount)? {
        Value::Range(range) => (Value::from(range.start.clone()).to()?, Value::from(&range.end - 1).to()?),
        // A backwards range is the empty list, and allows no amount.
        Value::List(items) if items.is_empty() => (Count::ONE, Count::ZERO),
        Value::List(items) if items.iter().tuple_windows().all(is_next_integer) => {
            (items[0].to()?, items[items.len() - 1].to()?)
        }
        list @ Value::List(_) => {
            return Err(expected("an amount or a range", &list).with_advice("write `k of B for k in [1, 3]`"));
        }
        number => return Ok(Share::exactly(block, number.to()?)),
    };
    Ok(Share { block, least, most: Some(most) })
}
