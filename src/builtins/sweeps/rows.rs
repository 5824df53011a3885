//! Computes the rows of a table, and as much as can be had of those whose time runs out.

use crate::base::Result;
use crate::builtins::sweeps::Unfinished;
use crate::builtins::sweeps::cases::{Cases, case_worker};
use crate::eval::code::{Body, Items, Node, Op};
use crate::eval::value::Entries;
use crate::eval::{Machine, Value};
use itertools::Itertools;
use std::time::Duration;

/// After a row's time has run out, each of its later cells still gets one part in this many of that time.
const SHARE_OF_LATER_CELLS: u32 = 10;

pub enum Row {
    Finished(Value),
    /// The cells that are known.
    Unfinished(Entries),
}

/// The rows of `(row for …)` are the cases of a sweep. Those of any other sequence are simply its items.
pub fn each_row(
    machine: &mut Machine<'_>,
    cases: Cases,
    rows: &Value,
    consume: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    if let Value::Generator(generator) = rows
        && let Body::Generator(row, clauses) = &generator.function.body
    {
        return machine.in_frame(generator, machine.stack.len(), Value::default, |machine| {
            let cases = cases.keeping_under(machine, &generator.function.origin, clauses)?;
            let cells = cases.limit.and_then(|_| written_cells(row));
            let work = |worker: &mut Machine<'_>, found: &mut Vec<Value>| {
                let Some(cells) = &cells else { return worker.eval(row) };
                for part in cells.iter().copied().flatten() {
                    worker.eval(part).map(|part| found.push(part))?;
                }
                Value::map(found.iter().cloned().tuples().collect())
            };
            crate::builtins::sweeps::sweep(machine, &cases, clauses, &work, &mut |machine, case| match case {
                Ok(row) => consume(Row::Finished(row)),
                Err(case) => {
                    let time = cases.limit.unwrap_or_default() / SHARE_OF_LATER_CELLS;
                    consume(Row::Unfinished(known_cells(machine, *case, cells.as_deref(), time)?))
                }
            })
        });
    }
    machine.for_each(rows, |_, row| consume(Row::Finished(row)))
}

/// The key and the value of each cell, if the row is written out as `{key: value, …}`.
fn written_cells(row: &Node) -> Option<Vec<&[Node; 2]>> {
    let Op::Map(Items { items, clauses }) = &row.op else {
        return None;
    };
    let cell = |item| {
        if let &Node { op: Op::Tuple(ref parts), .. } = item {
            parts.as_array()
        } else {
            None
        }
    };
    if clauses.is_empty() { items.iter().map(cell).collect() } else { None }
}

/// The cells that were finished, and the later ones that are quick. Failing those, the names that the case binds.
fn known_cells(
    machine: &Machine<'_>,
    Unfinished { bindings, frame, parts }: Unfinished,
    cells: Option<&[&[Node; 2]]>,
    time: Duration,
) -> Result<Entries> {
    let (Some(cells), Some(mut parts)) = (cells, parts) else {
        return Ok(bindings.into_iter().map(|(name, value)| (Value::Text(name), value)).collect());
    };
    let overdue = parts.len() | 1;
    for (index, part) in cells.iter().copied().flatten().enumerate().skip(parts.len()) {
        let mut worker = case_worker(machine, frame.clone());
        let mut attempt = || machine.budget().within(time, || worker.eval(part));
        parts.push(if index == overdue {
            Value::None
        } else {
            attempt()?.unwrap_or_default()
        });
    }
    Ok(parts.into_iter().tuples().collect())
}
