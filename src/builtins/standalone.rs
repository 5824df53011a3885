//! Writes out the definitions that a value needs, so that its script stands alone, in a proof or another process.

use crate::base::digest::Digester;
use crate::base::{Budget, Error, ErrorKind, Result, decode, deeper};
use crate::builtins;
use crate::builtins::identity::Identity;
use crate::eval::Value;
use crate::eval::host::{Context, Silent};
use crate::eval::value::{Closure, contents};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A name, and what it must stand for.
type Need = (Arc<str>, Value);

struct Definitions<'a> {
    context: &'a Arc<Context>,
    /// What each name stands for at the end of `text`, or is about to.
    meanings: FxHashMap<Arc<str>, Value>,
    text: String,
}

/// The lines of the functions and rulesets that a value uses, as they were written, and a `let` for each other value.
pub fn definitions(context: &Arc<Context>, value: &Value) -> Result<String> {
    let mut definitions = Definitions { context, meanings: FxHashMap::default(), text: String::new() };
    let mut needs = Vec::new();
    needs_of(value, context.budget(), &mut needs)?;
    definitions.provide(&needs)?;
    Ok(definitions.text)
}

/// Some definitions, and an expression that gives `value` after them in a new session.
pub fn script(context: &Arc<Context>, value: &Value) -> Result<(String, String)> {
    let definitions = definitions(context, value)?;
    let script = value.exact_script(context.budget())?;
    let expression = if let Value::Game(_) = value {
        format!("value({script})")
    } else {
        script.clone()
    };

    // A name of the user's may hide one that a script needs, so the value is read back.
    let read_back = || {
        let mut session = builtins::session(context.solver.clone(), Arc::new(Silent));
        session.run(&decode("<value>", definitions.as_bytes())?)?;
        let again = session.evaluate(&decode("<value>", expression.as_bytes())?, [])?;
        let digest = |value| Identity::of(Digester::default(), |identity| identity.add_value(value));
        let has_same_code = digest(value).is_none_or(|own| digest(&again) == Some(own));
        Ok::<_, Error>(has_same_code && again.exact_script(context.budget())? == script)
    };
    let advice = match read_back() {
        Ok(true) => return Ok((definitions, expression)),
        Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Interrupted) => return Err(error),
        _ if matches!(value, Value::Lazy(_) | Value::Generator(_)) => "make a list of it first",
        _ if !unicode_normalization::is_nfc(&script) => "a script's accents are composed, so put its text in NFC",
        _ => "define each function and ruleset in it at the top level, under a name that is not ngame's",
    };
    Err(Error::mistake(format!("cannot write {} as a script of its own", value.kind())).with_advice(advice))
}

/// Adds the names in the script of `value`.
fn needs_of(value: &Value, budget: &Budget, needs: &mut Vec<Need>) -> Result<()> {
    budget.check()?;
    match (value, value.closure()) {
        (Value::Builtin(builtin), _) => needs.push((builtin.name().into(), value.clone())),
        // A nameless function's name is its text.
        (_, Some(closure)) if *closure.function.name == *closure.function.origin.place.text() => {
            needs.extend(uses(closure))
        }
        (_, Some(closure)) => needs.push((closure.function.name.clone(), value.clone())),
        _ => contents(value)
            .iter()
            .try_for_each(|inner| deeper(|| needs_of(inner, budget, needs)))?,
    }
    Ok(())
}

/// The names from outside that the text of a function uses.
fn uses(Closure { function, captured }: &Closure) -> impl Iterator<Item = Need> {
    let locals = function.captures.iter().zip(captured.iter());
    let globals = function
        .origin
        .mentions
        .iter()
        .filter_map(|one| Some((one.name.clone(), one.meaning.value()?)));
    locals
        .filter_map(|(capture, value)| Some((capture.name.clone()?, value.clone())))
        .chain(globals)
}

impl Definitions<'_> {
    /// Makes each name stand for its value.
    fn provide(&mut self, needs: &[Need]) -> Result<()> {
        // A function may need another value under the same name, so the plain values go last, and once more if need be.
        let (functions, others): (Vec<_>, Vec<_>) = needs.iter().partition(|(_, value)| value.closure().is_some());
        for (name, value) in others.iter().chain(&functions).chain(&others) {
            deeper(|| self.define(name, value))?;
        }
        match needs
            .iter()
            .find(|(name, value)| !self.meanings.get(name).is_some_and(|known| known.is_same(value)))
        {
            Some((name, _)) => Err(ambiguous(name)),
            None => Ok(()),
        }
    }

    fn define(&mut self, name: &Arc<str>, value: &Value) -> Result<()> {
        let budget = self.context.budget();
        let old = self.meanings.insert(name.clone(), value.clone());
        if old.as_ref().is_some_and(|old| old.is_same(value)) {
            return Ok(());
        }
        let is_predefined =
            builtins::find(name).map_or_else(|| self.context.in_library(name), |found| Ok(Some(found)))?;
        let is_predefined = is_predefined.as_ref() == Some(value);
        if old.is_some_and(|old| is_predefined || old.is_callable() || value.is_callable()) {
            return Err(ambiguous(name));
        }
        let mut needs = Vec::new();
        let written = value.closure().filter(|closure| closure.function.name == *name);
        let text = match written {
            _ if is_predefined => return Ok(()),
            Some(closure) => {
                needs.extend(uses(closure));
                closure.function.origin.place.text().to_owned()
            }
            None => {
                needs_of(value, budget, &mut needs)?;
                format!("let {name} = {}", value.exact_script(budget)?)
            }
        };
        self.provide(&needs)?;
        self.text += &text;
        self.text.push('\n');
        Ok(())
    }
}

fn ambiguous(name: &str) -> Error {
    Error::mistake(format!("this needs two different things called `{name}`"))
        .with_advice("a script of its own lists its definitions by name, so rename one of them")
}
