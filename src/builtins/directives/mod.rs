//! The statements, other than `let`.

mod assert;
mod draw;
mod explain;
mod play;
mod reduce;
mod show;
mod solve;
mod verify;

pub use reduce::reduce;
pub use solve::solved;

use super::sweeps::for_loop;
use crate::base::Result;
use crate::eval::Machine;
use crate::eval::code::{Action, Step};
use crate::syntax::ast::Directive;

pub fn run(machine: &mut Machine<'_>, step: &Step) -> Result<()> {
    match &step.action {
        Action::Let(..) => machine.run(step),
        Action::For(clauses, body) => for_loop(machine, clauses, body, &step.place),
        Action::Print(values) => show::print(machine, values),
        Action::Assert(claim, clauses, origin) => assert::assert(machine, claim, clauses, origin),
        Action::Verify(subject, clauses, origin) => verify::verify(machine, subject, clauses, origin),
        Action::Directive(directive, node, detail, slot) => {
            let subject = machine.eval(node)?;
            machine.set_local(*slot, subject.clone());
            let done = match directive {
                Directive::Solve => solve::solve(machine, &subject),
                Directive::Explain => explain::explain(machine, &subject),
                Directive::Play => play::play(machine, &subject, detail.as_ref()),
                Directive::Draw => draw::draw(machine, &subject, detail.as_ref()),
            };
            done.map_err(|error| error.at(&node.place))
        }
        Action::Show(node, slot) => {
            let value = machine.eval(node)?;
            machine.set_local(*slot, value.clone());
            show::show(machine, value, node)
        }
    }
}
