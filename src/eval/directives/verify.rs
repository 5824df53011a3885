//! `verify`.

use crate::base::text::counted;
use crate::base::{Error, Result, Sheet};
use crate::eval::code::{Clause, Node};
use crate::eval::event::Account;
use crate::eval::value::expected;
use crate::eval::{Event, Machine, Value};
use crate::reduce::Reduced;

impl Machine<'_> {
    pub(in crate::eval) fn verify(&mut self, subject: &Node, clauses: &[Clause]) -> Result<()> {
        let account = if clauses.is_empty() {
            self.account_for(subject)?
        } else {
            let mut cases = 0usize;
            self.sweep(clauses, &|worker| worker.account_for(subject).map(drop), &mut |()| {
                cases += 1;
                Ok(())
            })?;
            Account { summary: format!("verified in {}", counted(cases, "case", "cases")), sheets: Vec::new() }
        };
        self.report(Event::Verified(account))
    }

    fn account_for(&mut self, subject: &Node) -> Result<Account> {
        let account = match self.eval(subject)? {
            Value::Reduced(reduced) => self.check_reduced(&reduced),
            other => Err(expected("a reduced position or a gadget", &other)
                .with_advice("`verify` checks what `reduce` or `gadget` makes; for any other claim, use `assert`")),
        };
        account.map_err(|error| error.at(&subject.place))
    }

    fn check_reduced(&self, reduced: &Reduced) -> Result<Account> {
        let verdict = reduced.verify(self.solver())?;
        if !verdict.agrees {
            let error = Error::failed(format!("the reduction does not preserve {}", verdict.compared));
            let note = |error: Error, side: &crate::reduce::Side| {
                error.with_note(format!("{}: {}, by {}", side.name, side.answer, side.method))
            };
            return Err(verdict.sides.iter().fold(error, note));
        }
        let mut sheet = Sheet::new("", &["side", "answer", "solved by"]);
        for side in verdict.sides {
            sheet.push(|| vec![side.name, side.answer, side.method.to_owned()]);
        }
        Ok(Account { summary: format!("verified: both sides agree on {}", verdict.compared), sheets: vec![sheet] })
    }
}
