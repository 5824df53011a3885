//! A run of scripts that share their definitions.

use super::code::{Action, Arguments, Cell, Pattern, Step, TopLevel};
use super::event::Event;
use super::host::{Context, Host};
use super::library::blame_caller;
use super::resolve::outline::Outline;
use super::resolve::{Globals, Program};
use super::settings::{Setting, Settings};
use super::{Machine, Prelude, Value};
use crate::base::{Budget, Place, Result, Source, stoppable};
use crate::games::Flow;
use crate::solve::Solver;
use crate::solve::solver::Caller;
use crate::solve::store::LeftTo;
use crate::syntax::Recovered;
use crate::syntax::ast::Name;

use std::sync::Arc;

#[derive(Clone)]
pub struct Session {
    context: Arc<Context>,
    globals: Globals,
    settings: Settings,
    /// The value that each setting has come to.
    settled: Vec<(Arc<str>, Value)>,
    /// Every function defined so far, since an earlier one may refer to it weakly even after it is shadowed.
    functions: Vec<Cell>,
    succeeded: Vec<Place>,
}

impl Session {
    pub fn new(solver: Solver, host: Arc<dyn Host>, prelude: &'static dyn Prelude) -> Self {
        Self {
            context: Arc::new(Context::new(solver, host, prelude)),
            globals: Globals::default(),
            settings: Settings::default(),
            settled: Vec::new(),
            functions: Vec::new(),
            succeeded: Vec::new(),
        }
    }

    pub fn budget(&self) -> &Budget {
        self.context.budget()
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Defines `name` from outside, in place of the first `let` of it.
    pub fn set(&mut self, name: &str, text: &str) {
        let setting = Setting::new(name, text, self.settings.clone());
        self.settings.insert(name.into(), Arc::new(setting));
    }

    pub fn define(&mut self, name: &str, value: Value) {
        self.globals.insert(name.into(), Arc::new(value.into()));
    }

    /// Finds the mistakes that can be seen without running anything, and what each name refers to.
    pub fn outline(&self, script: Recovered) -> Result<Outline> {
        Program::outline(script, &self.context, self.globals.clone(), self.settings.clone())
    }

    /// Runs a script. After an error, the statements before it keep their effect.
    pub fn run(&mut self, source: &Arc<Source>) -> Result<()> {
        for statement in Program::resolve(source, &self.context, self.globals.clone(), self.settings.clone())?.0 {
            // A shard goes on to its share of the next statement, unless that may need what this one defines.
            let defines = || statement.exports.iter().any(|export| &*export.name != "_");
            match self.execute(&statement) {
                Err(error) if error.reason() == Some(&LeftTo::OtherShards) && !defines() => {
                    self.context.unwritten.add_unknown();
                    continue;
                }
                ran => ran?,
            }
            let Some(written) = statement.written else { continue };
            for export in statement.exports {
                if self.settings.shift_remove(&export.name).is_some() {
                    self.settled
                        .extend(export.cell.get().map(|value| (export.name.clone(), value.clone())));
                }
                self.globals.insert(export.name, export.cell);
            }
            self.succeeded.push(written);
        }
        Ok(())
    }

    fn execute(&mut self, statement: &TopLevel) -> Result<()> {
        let ran = Machine::run_top_level(&self.context, statement);
        let warnings = self.context.checks.take_warnings();
        ran?;
        let cells = statement.exports.iter().map(|export| &export.cell);
        self.functions
            .extend(cells.filter(|cell| cell.get().is_some_and(Value::is_callable)).cloned());
        for warning in warnings {
            self.context.host.report(Event::Warning(warning))?;
        }
        Ok(())
    }

    /// The value of a script's last statement, if that is an expression. It sees `more` names, and defines none.
    pub fn evaluate(
        &mut self,
        source: &Arc<Source>,
        more: impl IntoIterator<Item = (Arc<str>, Value)>,
    ) -> Result<Value> {
        let mut globals = self.globals.clone();
        globals.extend(more.into_iter().map(|(name, value)| (name, Arc::new(value.into()))));
        let mut statements = Program::resolve(source, &self.context, globals, self.settings.clone())?.0;
        let mut result = None;
        if let Some(TopLevel { step, exports, .. }) = statements.last_mut() {
            *step = match step.take() {
                Some(Step { action: Action::Show(node, slot), place }) => {
                    result = exports.last().map(|export| export.cell.clone());
                    Some(Step {
                        action: Action::Let(Pattern::Local(slot, "_".into()), node),
                        place,
                    })
                }
                other => other,
            };
        }
        for statement in statements.iter() {
            self.execute(statement)?;
        }
        Ok(result.and_then(|cell| cell.get().cloned()).unwrap_or_default())
    }

    /// What `name` means to a script that has not defined it.
    pub fn predefined(&mut self, name: &str) -> Result<Value> {
        if let Some(builtin) = self.context.prelude.find(name) {
            return Ok(builtin);
        }
        if let Some(written) = self.context.in_library(name)? {
            return Ok(written);
        }
        // The resolver has the best hints for an unknown name.
        let source = Source::new("<name>", name);
        Program::resolve(&source, &self.context, Globals::default(), Settings::default())?;
        Err(crate::base::Error::mistake(format!("unknown name `{name}`")))
    }

    /// Calls a function from outside any script. The last few arguments have `names`.
    pub fn call(&self, function: &Value, arguments: Vec<Value>, names: &[&str]) -> Result<Value> {
        let call = Source::new("<call>", format!("{}(…)", function.brief(60)));
        let place = call.place(0..call.text.len());
        let names = names
            .iter()
            .map(|&name| Name { text: name.into(), place: place.clone() })
            .collect();
        let site = Arguments { values: Vec::new(), names };
        self.on_machine(|machine| machine.call_with(function, arguments, &site, &place))
            .map_err(|error| blame_caller(error, &place).at(&place))
    }

    /// Shows `visit` the items of a sequence, until it breaks.
    pub fn each(&self, sequence: &Value, mut visit: impl FnMut(Value) -> Flow) -> Result<()> {
        self.on_machine(|machine| machine.each(sequence, &mut |_, item| Ok(visit(item))))
            .map(drop)
    }

    /// After a stop, comparisons give up, so no result can be trusted.
    fn on_machine<T>(&self, work: impl FnOnce(&mut Machine<'_>) -> Result<T>) -> Result<T> {
        let result =
            stoppable::under(self.budget(), || work(&mut Machine::new(&self.context, Caller::Script, Vec::new())));
        let warnings = self.context.checks.take_warnings();
        self.budget().check()?;
        for warning in warnings {
            self.context.host.report(Event::Warning(warning))?;
        }
        result
    }

    /// Each name that `set` has defined, with its value.
    pub fn settings(&self) -> Result<Vec<(Arc<str>, Value)>> {
        let mut settings = self.settled.clone();
        for (name, setting) in &self.settings {
            settings.push((name.clone(), setting.without_let(&self.context)?));
        }
        Ok(settings)
    }

    pub fn lookup(&self, name: &str) -> Option<Value> {
        self.globals.get(name)?.get().cloned()
    }

    /// The user's definitions, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.globals.iter().filter_map(|(name, cell)| Some((&**name, cell.get()?)))
    }

    /// The statements that have run without an error, in order.
    pub fn succeeded(&self) -> &[Place] {
        &self.succeeded
    }
}
