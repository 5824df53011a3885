//! The session that Rust programs, Python, the REPL, the browser and editors all use.

use super::Value;
use super::analysis::Analysis;
use super::names::Names;
use crate::base::text::printable;
use crate::base::{Budget, Error, ErrorKind, Result, Source, decode};
use crate::eval::{self, Event, Host};
use crate::report::help;
use crate::solve::Solver;
use crate::syntax::tokens::is_name;
use std::any::Any;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Where a session's results go as they come. Any `Fn(Event)` is one.
pub trait Console: Send + Sync + 'static {
    /// Receives a result, or a warning.
    fn show(&self, event: Event);

    /// A line from the player of `play`, or `None` when there is no more input.
    fn ask(&self, _prompt: &str) -> Option<String> {
        None
    }
}

impl<F: Fn(Event) + Send + Sync + 'static> Console for F {
    fn show(&self, event: Event) {
        self(event);
    }
}

/// A console as a host that has no files.
pub(crate) struct ConsoleHost<C>(pub C);

impl<C: Console> Host for ConsoleHost<C> {
    fn report(&self, event: Event) -> Result<()> {
        self.0.show(event);
        Ok(())
    }

    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        Ok(self.0.ask(prompt))
    }
}

/// Starts the clock for one request. Dropping what it gives stops the clock.
pub(crate) type Timer = dyn Fn(&Budget) -> Box<dyn Any> + Send + Sync;

/// Definitions that last from one request to the next, and what the solver has learnt. An error loses neither.
///
/// A position of a ruleset that is written in ngame can be used for as long as its session, or a clone of it, lives.
///
/// ```
/// use ngame::{Board, Budget, Data, Session, Value};
///
/// let mut session = Session::new(&Budget::default(), |event| print!("{event}"))?;
/// session.run("ruleset take(n) { move take(n - k) for k in [1, 2] if k <= n }")?;
/// let heap = session.call("take", [5.into()])?;
/// assert_eq!(session.call("nimber", [heap])?, 2.into());
///
/// let path = petgraph::graph::UnGraph::<(), ()>::from_edges([(0, 1), (1, 2)]);
/// session.define("g", Value::new(Data::Graph(Board::from(&path)))?)?;
/// assert_eq!(session.eval("winning_moves(node_kayles(g))")?.to_string(), "[\"take 1\"]");
/// # Ok::<(), ngame::Error>(())
/// ```
#[derive(Clone)]
pub struct Session {
    pub(crate) evaluator: eval::Session,
    pub(crate) timer: Option<Arc<Timer>>,
    scripts: usize,
}

fn checked(name: &str) -> Result<&str> {
    if is_name(name) {
        Ok(name)
    } else {
        Err(Error::mistake(format!("`{}` cannot be a name", printable(name))))
    }
}

impl Session {
    /// A session that can neither read nor write files.
    pub fn new(budget: &Budget, console: impl Console) -> Result<Self> {
        Self::hosted(budget, Arc::new(ConsoleHost(console)))
    }

    pub(crate) fn hosted(budget: &Budget, host: Arc<dyn Host>) -> Result<Self> {
        Ok(Self::over(crate::builtins::session(Solver::new(budget.clone()), host)))
    }

    pub(crate) fn over(evaluator: eval::Session) -> Self {
        Self { evaluator, timer: None, scripts: 0 }
    }

    /// Does one request, with the whole time limit to itself.
    fn request<T>(&mut self, work: impl FnOnce(&mut eval::Session) -> Result<T>) -> Result<T> {
        let _clock = self.timer.as_ref().map(|start| start(self.evaluator.budget()));
        work(&mut self.evaluator).map_err(|error| {
            if error.is_hint_about_flag() && error.kind() == ErrorKind::Limit {
                error.with_advice("the session can be given more")
            } else {
                error
            }
        })
    }

    /// Each script is a source of its own, so that a later error can show the text of an earlier definition.
    pub(crate) fn entry(&mut self, code: &str) -> Result<Arc<Source>> {
        self.scripts += 1;
        decode(&format!("<entry {}>", self.scripts), code.as_bytes())
    }

    /// Runs a script, and keeps its definitions. After an error, the statements before it keep their effect.
    pub fn run(&mut self, script: &str) -> Result<()> {
        let source = self.entry(script)?;
        self.request(|evaluator| evaluator.run(&source))
    }

    /// The value of an expression. Statements may come before it, but what they define is not kept.
    pub fn eval(&mut self, expression: &str) -> Result<Value> {
        self.eval_with(expression, &[])
    }

    /// The same, with some more names that only this expression sees.
    pub fn eval_with(&mut self, expression: &str, names: &[(&str, Value)]) -> Result<Value> {
        let source = decode("<expression>", expression.as_bytes())?;
        let names = names.iter().map(|(name, value)| Ok((checked(name)?.into(), value.0.clone())));
        let names: Vec<_> = names.collect::<Result<_>>()?;
        self.request(|evaluator| evaluator.evaluate(&source, names)).map(Value)
    }

    /// Does what `let` does.
    pub fn define(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        checked(name).map(|name| self.evaluator.define(name, value.into().0))
    }

    /// What a name means: the session's own definition, or else the built-in.
    pub fn get(&mut self, name: &str) -> Result<Value> {
        self.evaluator
            .lookup(name)
            .map_or_else(|| self.builtin(name), |own| Ok(Value(own)))
    }

    /// What a name means where nothing hides it.
    pub fn builtin(&mut self, name: &str) -> Result<Value> {
        self.request(|evaluator| evaluator.predefined(name)).map(Value)
    }

    /// The names that the session has defined, oldest first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.evaluator.definitions().map(|(name, _)| name).filter(|name| *name != "_")
    }

    /// Calls the function or ruleset of this name.
    pub fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = Value>) -> Result<Value> {
        let function = self.get(name)?;
        self.apply(&function, arguments, &[])
    }

    /// Calls a function that is a value, with some arguments by position and some by name.
    pub fn apply(
        &mut self,
        function: &Value,
        arguments: impl IntoIterator<Item = Value>,
        named: &[(&str, Value)],
    ) -> Result<Value> {
        let names = Vec::from_iter(named.iter().map(|(name, _)| *name));
        if let Some(twice) = itertools::Itertools::duplicates(names.iter()).next() {
            return Err(Error::mistake(format!("`{twice}:` is given twice")));
        }
        let values = arguments
            .into_iter()
            .chain(named.iter().map(|(_, value)| value.clone()))
            .map(|value| value.0);
        self.request(|evaluator| evaluator.call(&function.0, values.collect(), &names))
            .map(Value)
    }

    /// Shows `visit` the items of any sequence as they are made, until it breaks.
    pub fn each(&mut self, sequence: &Value, mut visit: impl FnMut(Value) -> ControlFlow<()>) -> Result<()> {
        self.request(|evaluator| evaluator.each(&sequence.0, |item| visit(Value(item))))
    }

    /// A script to `run` in a new session, and an expression to `eval` after it, which together give `value` again.
    /// The script holds just the definitions that the value needs.
    pub fn export(&mut self, value: &Value) -> Result<(String, String)> {
        self.request(|evaluator| crate::builtins::standalone::script(evaluator.context(), &value.0))
    }

    /// Every syntax error and unknown name of a script, which is not run.
    pub fn check(&self, script: &str) -> Vec<Error> {
        let analysis = decode("<script>", script.as_bytes()).and_then(|source| Analysis::of(&source, self));
        analysis.map_or_else(|error| vec![error], |analysis| analysis.errors())
    }

    /// The byte at which the last word of `text` starts, and the names, argument names or labels that could complete it.
    pub fn complete(&self, text: &str) -> (usize, Vec<String>) {
        Names::of(self).complete(text)
    }

    /// What a name means, with an example; or else the names whose descriptions have these words.
    pub fn help(&self, topic: &str) -> Result<String> {
        self.evaluator
            .lookup(topic)
            .map_or_else(|| help::on(topic), |value| Ok(help::definition(topic, &value)))
    }
}
