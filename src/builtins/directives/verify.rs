//! `verify`.

use crate::base::text::counted;
use crate::base::{Error, Result, TextTable};
use crate::builtins;
use crate::eval::code::{Clause, Node, Op, Origin};
use crate::eval::event::Account;
use crate::eval::value::expected;
use crate::eval::{Event, Machine, Value};
use crate::reduce::gadget::counterexample::Finding;
use crate::reduce::{Gadget, Reduced};

pub fn verify(machine: &mut Machine<'_>, subject: &Node, clauses: &[Clause], origin: &Origin) -> Result<()> {
    let account = if clauses.is_empty() {
        account_for(machine, subject)?
    } else {
        let check = |worker: &mut Machine<'_>| account_for(worker, subject).map(drop);
        let Some(cases) = crate::builtins::sweeps::check_each(machine, clauses, origin, &subject.place, &check)? else {
            return Ok(());
        };
        Account {
            summary: format!("verified in {}", counted(cases, "case", "cases")),
            tables: Vec::new(),
        }
    };
    machine.report(Event::Verified(account))
}

fn account_for(machine: &mut Machine<'_>, subject: &Node) -> Result<Account> {
    let value = match &subject.op {
        // A truth value has no proof, so the same arguments make the claim itself.
        Op::Call(callee, arguments) if matches!(&callee.op, Op::Constant(Value::Builtin(called)) if called.name() == "interchangeable") =>
        {
            let op = Op::Constant(builtins::find("stand_in").expect("`stand_in` is built in"));
            machine.call_at(&Node::new(op, &callee.place), arguments, &subject.place)?
        }
        _ => machine.eval(subject)?,
    };
    let account = match value {
        Value::Reduced(reduced) => check_reduced(machine, &reduced),
        Value::Gadget(gadget) => prove(machine, &gadget),
        other => Err(expected("a reduced position or a gadget", &other)
            .with_advice("`verify` checks what `reduce` or `gadget` makes; for any other claim, use `assert`")),
    };
    account.map_err(|error| error.at(&subject.place))
}

fn prove(machine: &Machine<'_>, gadget: &Gadget) -> Result<Account> {
    let solver = machine.solver();
    let budget = machine.budget();
    let is_for_arc = gadget.original.is_none();
    let Some(flaw) = gadget.flaw(solver)? else {
        return Ok(Account { summary: gadget.claim(), tables: gadget.proof(solver)? });
    };
    Err(match gadget.counterexample(solver)? {
        Finding::Agree(covered) if is_for_arc => Error::failed(format!("this gadget is not proved: {flaw}"))
            .with_note(format!("{covered} shows it to be wrong")),
        Finding::Agree(covered) => Error::failed(format!("these pieces are not proved interchangeable: {flaw}"))
            .with_note(format!("{covered} tells them apart")),
        Finding::Differ { positions: [origin, _], outcomes: [before, after] } if is_for_arc => {
            let ruleset = gadget.rules.ruleset.name();
            Error::failed(format!("this gadget is unsound: {flaw}"))
                .with_note(format!("# The smallest digraph on which it goes wrong: {before} becomes {after}."))
                .with_note(format!("let wrong = {}", origin.script(budget)?))
                .with_note(format!("verify reduce wrong to {ruleset} using {}", gadget.script(budget)?))
        }
        Finding::Differ {
            positions: [second, first],
            outcomes: [with_second, with_first],
        } => Error::failed(format!("these pieces are not interchangeable: {flaw}"))
            .with_note(format!("# A smallest board on which they differ: {with_first}, and {with_second}."))
            .with_note(format!("solve {}", first.script(budget)?))
            .with_note(format!("solve {}", second.script(budget)?)),
    })
}

fn check_reduced(machine: &Machine<'_>, reduced: &Reduced) -> Result<Account> {
    let verdict = reduced.verify(machine.solver())?;
    if !verdict.agrees {
        let error = Error::failed(format!("the reduction does not preserve {}", verdict.compared));
        let note = |error: Error, side: &crate::reduce::Side| {
            error.with_note(format!("{}: {}, by {}", side.name, side.answer, side.method))
        };
        return Err(verdict.sides.iter().fold(error, note));
    }
    reduced.check_reading(machine.solver())?;
    let mut table = TextTable::new("", &["side", "answer", "solved by"]);
    for side in verdict.sides {
        table.push(|| vec![side.name, side.answer, side.method.to_owned()]);
    }
    Ok(Account {
        summary: format!("verified: both sides agree on {}", verdict.compared),
        tables: vec![table],
    })
}
