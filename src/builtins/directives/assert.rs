//! `assert`.

use crate::base::{Error, Result};
use crate::eval::code::{Clause, Node, Op, Origin};
use crate::eval::{Machine, Value};
use crate::games::Flow;

/// How much of each side of a comparison is shown.
const SIDE_LENGTH: usize = 400;

pub fn assert(machine: &mut Machine<'_>, claim: &Node, clauses: &[Clause], origin: &Origin) -> Result<()> {
    if clauses.is_empty() {
        return uphold(machine, claim);
    }
    crate::builtins::sweeps::check_each(machine, clauses, origin, &claim.place, &|worker| uphold(worker, claim))
        .map(drop)
}

fn uphold(machine: &mut Machine<'_>, claim: &Node) -> Result<()> {
    let failure = || Error::failed("assertion failed");
    match &claim.op {
        Op::All(claims) => claims.iter().try_for_each(|claim| uphold(machine, claim)),
        Op::Compare(first, rest) => {
            let broken = machine.broken_link(first, rest).map_err(|error| error.at(&claim.place))?;
            let Some((index, values)) = broken else { return Ok(()) };
            let nodes = [if index == 0 { first } else { &rest[index - 1].1 }, &rest[index].1];
            let sides = ["left: ", "right:"].into_iter().zip(values);
            let error = sides.fold(failure(), |error, (side, value)| {
                error.with_note(format!("{side} {}", value.brief(SIDE_LENGTH)))
            });
            Err(error.at(&nodes[0].place.to(&nodes[1].place)))
        }
        Op::Call(callee, arguments) if matches!(callee.op, Op::Constant(Value::Builtin(builtin)) if builtin.name() == "all") =>
        {
            let items = &arguments.values[0];
            let mut had_a_case = false;
            let sequence = machine.eval(items)?;
            let broken = machine.each(&sequence, &mut |_, item| {
                had_a_case = true;
                Ok(if item.to()? { Flow::Continue(()) } else { Flow::Break(()) })
            });
            machine.context.checks.record(&items.place, had_a_case);
            broken
                .map_err(|error| error.at(&items.place))?
                .continue_value()
                .ok_or_else(|| failure().at(&claim.place))
        }
        _ => machine.holds(claim)?.then_some(()).ok_or_else(|| failure().at(&claim.place)),
    }
}
