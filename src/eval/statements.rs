//! Runs statements. Only `let` is the interpreter's own; the others belong to the `Prelude`.

use super::code::{Action, Step, TopLevel};
use super::host::Context;
use super::{Machine, Value};
use crate::base::{Result, stoppable};
use crate::solve::solver::Caller;
use std::sync::Arc;

impl Machine<'_> {
    /// Runs a statement at the top of a file, and fills the cells that it defines.
    pub fn run_top_level(context: &Arc<Context>, statement: &TopLevel) -> Result<()> {
        let mut machine = Machine::new(context, Caller::Script, vec![Value::None; statement.slots]);
        if let Some(step) = &statement.step {
            stoppable::under(context.budget(), || machine.run(step)).map_err(|error| error.during(&step.place))?;
        }
        for export in &statement.exports {
            export
                .cell
                .get_or_init(|| export.slot.map(|slot| machine.local(slot).clone()).into());
        }
        Ok(())
    }

    pub fn run_all(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            self.run(step)?;
        }
        Ok(())
    }

    pub fn run(&mut self, step: &Step) -> Result<()> {
        let ran = match &step.action {
            Action::Let(pattern, value) => self.eval(value).and_then(|value| self.bind(pattern, value)),
            _ => self.context.prelude.run(self, step),
        };
        ran.map_err(|error| error.at(&step.place))
    }

    /// A lazy sequence as a list, and any other value as it is.
    pub fn listed(&mut self, value: Value) -> Result<Value> {
        match value {
            Value::Lazy(_) | Value::Generator(_) => Value::list(self.collect(&value)?),
            _ => Ok(value),
        }
    }

    /// A value as `print` shows it: a string without its quotes, and a sequence as a list.
    pub fn printed(&mut self, value: &Value) -> Result<String> {
        match value {
            Value::Text(text) => Ok(text.to_string()),
            _ => self.listed(value.clone())?.script(self.budget()),
        }
    }
}
