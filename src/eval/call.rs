//! Calls: matching arguments to parameters, and frames.

use super::builtins::Call;
use super::code::{Arguments, Body, Node, Op};
use super::value::{Closure, expected};
use super::{Machine, Value};
use crate::base::text::{closest, counted};
use crate::base::{Error, Place, Result, limits};
use smallvec::SmallVec;
use std::cell::Cell;
use std::sync::Arc;

thread_local! {
    /// Counted by thread and not by machine, because a ruleset re-enters the evaluator through the solver.
    static CALL_DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// What a function takes.
pub struct Parameters<'a> {
    pub names: Vec<&'a str>,
    /// How many of the first names must be given.
    pub required: usize,
    /// Whether any further arguments without names are taken, after the required ones.
    pub variadic: bool,
}

impl Parameters<'_> {
    /// Checks a call with `count` arguments, of which `site` names the last few.
    pub fn check(&self, signature: &str, count: usize, site: &Arguments) -> Result<()> {
        let usage = || format!("it is called as `{signature}`");
        let unnamed = count - site.names.len();
        if unnamed > self.names.len() && !self.variadic {
            let most = counted(self.names.len(), "argument", "arguments");
            let bound = if self.required < self.names.len() { "at most " } else { "" };
            let error = Error::mistake(format!("expected {bound}{most}, found {unnamed}")).with_hint(usage());
            return Err(site
                .values
                .get(self.names.len())
                .into_iter()
                .fold(error, |error, extra| error.at(&extra.place)));
        }
        let filled = if self.variadic { unnamed.min(self.required) } else { unnamed };
        for name in &site.names {
            let error = match self.names.iter().position(|known| **known == *name.text) {
                Some(index) if index >= filled => continue,
                Some(_) => Error::mistake(format!("`{}` is given twice", name.text)).with_hint(usage()),
                None => {
                    let meant = closest(&name.text, self.names.iter().copied());
                    Error::mistake(format!("there is no argument `{}:`", name.text))
                        .with_hint(meant.map_or_else(usage, |meant| format!("did you mean `{meant}:`?")))
                }
            };
            return Err(error.at(&name.place));
        }
        let is_missing = |wanted: &&&str| !site.names.iter().any(|name| *name.text == ***wanted);
        match self.names[..self.required].iter().skip(unnamed).find(is_missing) {
            Some(missing) => Err(Error::mistake(format!("the argument `{missing}` is missing")).with_hint(usage())),
            None => Ok(()),
        }
    }
}

impl Machine<'_> {
    pub(super) fn call_at(&mut self, callee: &Node, site: &Arguments, place: &Place) -> Result<Value> {
        let evaluated;
        let function = match &callee.op {
            Op::Constant(function) => function,
            Op::Global(cell) if let Some(function) = cell.get() => function,
            _ => {
                evaluated = self.eval(callee)?;
                &evaluated
            }
        };
        if !function.is_callable() {
            return Err(expected("a function", function).at(&callee.place));
        }
        if let (Value::Builtin(builtin), false) = (function, matches!(callee.op, Op::Constant(_))) {
            builtin.parameters().check(builtin.signature, site.values.len(), site)?;
        }
        let first = self.stack.len();
        let pushed =
            site.values.iter().try_for_each(|argument| self.eval(argument).map(|value| self.stack.push(value)));
        let result = pushed.and_then(|()| self.enter(function, first, site, place));
        self.stack.truncate(first);
        result
    }

    /// Calls a function from Rust. `place` is the code on whose behalf that happens.
    pub fn call(
        &mut self,
        function: &Value,
        arguments: impl IntoIterator<Item = Value>,
        place: &Place,
    ) -> Result<Value> {
        let (first, site) = (self.stack.len(), Arguments::default());
        self.stack.extend(arguments);
        let checked = match function {
            Value::Builtin(builtin) => builtin.parameters().check(builtin.signature, self.stack.len() - first, &site),
            _ => Ok(()),
        };
        let result = checked.and_then(|()| self.enter(function, first, &site, place));
        self.stack.truncate(first);
        result
    }

    /// Runs `function` on the arguments that lie on the stack from `first` on.
    fn enter(&mut self, function: &Value, first: usize, site: &Arguments, place: &Place) -> Result<Value> {
        self.budget().check()?;
        match function {
            Value::Builtin(builtin) => {
                let arguments: SmallVec<_> = self.stack.drain(first..).collect();
                Call::run(self, builtin, arguments, site, place)
            }
            Value::Function(closure) => {
                self.arrange(closure, first, site)?;
                self.in_frame(
                    closure,
                    first,
                    || function.clone(),
                    |machine| match &closure.function.body {
                        Body::Block(steps, result) => {
                            machine.run_all(steps)?;
                            result.as_ref().map_or(Ok(Value::None), |result| machine.eval(result))
                        }
                        _ => Ok(Value::None),
                    },
                )
            }
            Value::Ruleset(rules) => {
                self.arrange(&rules.closure, first, site)?;
                rules.position(&self.stack[first..]).map(Value::Position)
            }
            _ => Err(expected("a function", function)),
        }
    }

    /// Puts the arguments of a user's function in the order of its parameters.
    #[inline]
    fn arrange(&mut self, closure: &Closure, first: usize, site: &Arguments) -> Result<()> {
        let (names, count) = (&closure.function.parameters, self.stack.len() - first);
        if site.names.is_empty() && count == names.len() {
            return Ok(());
        }
        let parameters =
            Parameters { names: names.iter().map(|name| &**name).collect(), required: names.len(), variadic: false };
        let name = &closure.function.name;
        let signature = format!("{}({})", if crate::base::text::is_word(name) { name } else { "f" }, names.join(", "));
        parameters.check(&signature, count, site)?;
        let mut named = self.stack.split_off(self.stack.len() - site.names.len());
        let slot_of = |wanted: &Arc<str>| site.names.iter().position(|name| name.text == *wanted);
        let rest = names[count - site.names.len()..].iter().filter_map(slot_of);
        self.stack.extend(rest.map(|index| std::mem::take(&mut named[index])));
        Ok(())
    }

    /// Runs `body` in a new frame for `closure`, whose arguments lie on the stack from `first` on.
    #[inline]
    pub(super) fn in_frame<T>(
        &mut self,
        closure: &Closure,
        first: usize,
        itself: impl FnOnce() -> Value,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let depth = CALL_DEPTH.get();
        if depth >= limits::RECURSION.most {
            return Err(limits::RECURSION.exceeded().with_advice("check that the recursion has a case that ends it"));
        }
        let function = &closure.function;
        let outer = std::mem::replace(&mut self.base, first);
        self.stack.resize_with(first + function.slots, Value::default);
        for (capture, value) in function.captures.iter().zip(closure.captured.iter()) {
            self.set_local(capture.inner, value.clone());
        }
        if let Some(slot) = function.own_slot {
            self.set_local(slot, itself());
        }
        CALL_DEPTH.set(depth + 1);
        let result = body(self);
        CALL_DEPTH.set(depth);
        self.stack.truncate(first);
        self.base = outer;
        result
    }
}
