//! A built-in function: its declaration, and what it sees of a call.

use crate::base::text::{listed, quoted};
use crate::base::{Budget, Error, Place, Result};
use crate::eval::call::Parameters;
use crate::eval::code::Arguments;
use crate::eval::value::{FromValue, expected};
use crate::eval::{Machine, Value, host};
use crate::solve::Solver;
use smallvec::SmallVec;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const MOST_PARAMETERS: usize = 16;

type Body = fn(&mut Call<'_, '_>) -> Result<Value>;

pub struct Builtin {
    /// `name(required, optional: default)`. A last parameter `items...` takes any further arguments.
    pub signature: &'static str,
    pub about: &'static str,
    /// A script, and what it prints.
    pub example: (&'static str, &'static str),
    /// Whether it is called for what it does, and gives only `none`.
    pub is_for_effect: bool,
    run: Body,
    /// The rest is read from the signature, when ngame is compiled.
    name: &'static str,
    names: [&'static str; MOST_PARAMETERS],
    count: usize,
    required: usize,
    variadic: bool,
}

pub const fn builtin(
    signature: &'static str,
    about: &'static str,
    example: (&'static str, &'static str),
    run: Body,
) -> Builtin {
    let (without_last_bracket, _) = signature.split_at(signature.len() - 1);
    let (name, mut list) = split_once(without_last_bracket, "(");
    let names = [""; MOST_PARAMETERS];
    let mut builtin = Builtin {
        signature,
        about,
        example,
        is_for_effect: false,
        run,
        name,
        names,
        count: 0,
        required: 0,
        variadic: false,
    };
    while !list.is_empty() {
        let (parameter, rest) = split_once(list, ", ");
        let (name, default) = split_once(parameter, ":");
        if matches!(parameter.as_bytes(), [.., b'.', b'.', b'.']) {
            builtin.variadic = true;
        } else {
            builtin.names[builtin.count] = name;
            builtin.count += 1;
            builtin.required += default.is_empty() as usize;
        }
        list = rest;
    }
    builtin
}

/// Like `str::split_once`, which constants cannot use yet. Without a separator, the second part is empty.
const fn split_once<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    let mut matched = 0;
    let mut end = 0;
    while end < text.len() {
        matched = if text.as_bytes()[end] == separator.as_bytes()[matched] {
            matched + 1
        } else {
            0
        };
        end += 1;
        if matched == separator.len() {
            return (text.split_at(end - matched).0, text.split_at(end).1);
        }
    }
    (text, "")
}

impl Builtin {
    pub const fn for_effect(self) -> Self {
        Self { is_for_effect: true, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn parameters(&self) -> Parameters<'_> {
        Parameters {
            names: &self.names[..self.count],
            required: self.required,
            variadic: self.variadic,
        }
    }

    /// Whether its first argument is the path of a file.
    pub fn starts_with_path(&self) -> bool {
        self.parameters().names.first() == Some(&"path")
    }
}

/// A call of a built-in, which takes its arguments by name, as the types that it wants.
pub struct Call<'c, 'm> {
    pub machine: &'c mut Machine<'m>,
    pub place: &'c Place,
    parameters: Parameters<'static>,
    arguments: SmallVec<[Value; 4]>,
    site: &'c Arguments,
}

impl<'c, 'm> Call<'c, 'm> {
    /// Runs a built-in on arguments that fit its signature. An error `about` an argument points at it.
    pub fn run(
        machine: &'c mut Machine<'m>,
        builtin: &'static Builtin,
        arguments: SmallVec<[Value; 4]>,
        site: &'c Arguments,
        place: &'c Place,
    ) -> Result<Value> {
        let mut call = Self {
            machine,
            place,
            parameters: builtin.parameters(),
            arguments,
            site,
        };
        (builtin.run)(&mut call).map_err(|error| {
            let blamed = error.argument().and_then(|name| call.index_of(name));
            call.blame(error, blamed)
        })
    }

    fn blame(&self, error: Error, index: Option<usize>) -> Error {
        error.at(index
            .and_then(|index| self.site.values.get(index))
            .map_or(self.place, |node| &node.place))
    }

    fn unnamed(&self) -> usize {
        self.arguments.len() - self.site.names.len()
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let Parameters { names, required, variadic } = &self.parameters;
        let index = names.iter().position(|known| *known == name)?;
        if index < self.unnamed() && (index < *required || !variadic) {
            return Some(index);
        }
        Some(self.unnamed() + self.site.names.iter().position(|given| *given.text == *name)?)
    }

    pub fn solver(&self) -> &'m Solver {
        self.machine.solver()
    }

    pub fn budget(&self) -> &'m Budget {
        self.machine.budget()
    }

    /// The argument as it was passed, even if it is `none`.
    pub fn given(&self, name: &'static str) -> Option<&Value> {
        debug_assert!(self.parameters.names.contains(&name), "`{name}` is not in the signature");
        self.index_of(name).map(|index| &self.arguments[index])
    }

    pub fn get<T: FromValue>(&self, name: &'static str) -> Result<T> {
        self.given(name).unwrap_or(&Value::None).to().map_err(|error| error.about(name))
    }

    /// An argument that may be left out, or be `none`.
    pub fn optional<T: FromValue>(&self, name: &'static str) -> Result<Option<T>> {
        self.given(name)
            .filter(|value| !matches!(value, Value::None))
            .map(|_| self.get(name))
            .transpose()
    }

    /// The items of an argument that is a sequence. One that is left out has none.
    pub fn list<T: FromValue>(&mut self, name: &'static str) -> Result<Vec<T>> {
        let Some(sequence) = self.given(name).cloned() else {
            return Ok(Vec::new());
        };
        self.converted(&sequence).map_err(|error| error.about(name))
    }

    fn converted<T: FromValue>(&mut self, sequence: &Value) -> Result<Vec<T>> {
        let items = self.machine.collect(sequence)?;
        let budget = self.budget();
        // Values share a large number, but each conversion copies it.
        budget.afford(items.iter().map(T::copied_bytes).fold(0, usize::saturating_add))?;
        items.iter().map(|item| budget.check().and_then(|()| item.to())).collect()
    }

    /// An argument that is needed only once. If nothing else holds it, it can then be changed in place.
    pub fn take(&mut self, name: &'static str) -> Value {
        self.index_of(name)
            .map(|index| std::mem::take(&mut self.arguments[index]))
            .unwrap_or_default()
    }

    /// The arguments that `items...` stands for, as they were passed.
    pub fn rest(&self) -> &[Value] {
        &self.arguments[self.parameters.required.min(self.unnamed())..self.unnamed()]
    }

    /// The arguments that `items...` stands for, or the items of the only one if that is a sequence.
    pub fn spread<T: FromValue>(&mut self) -> Result<Vec<T>> {
        let first = self.unnamed() - self.rest().len();
        if let [sequence] = self.rest()
            && sequence.is_sequence()
        {
            return self
                .converted(&sequence.clone())
                .map_err(|error| self.blame(error, Some(first)));
        }
        self.rest()
            .iter()
            .zip(first..)
            .map(|(item, at)| item.to().map_err(|error| self.blame(error, Some(at))))
            .collect()
    }

    /// Which of a few words an argument is.
    pub fn choice<T: Copy>(&self, name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(value) = self.optional::<Value>(name)? else {
            return Ok(None);
        };
        let found = choices.iter().find(|choice| value == choice.0.into());
        let refusal = || expected(&listed(choices.iter().map(|choice| quoted(choice.0)), "or"), &value).about(name);
        found.map(|choice| Some(choice.1)).ok_or_else(refusal)
    }

    /// A time in seconds, which may be left out.
    pub fn seconds(&self, name: &'static str) -> Result<Option<Duration>> {
        let Some(value) = self.optional::<Value>(name)? else {
            return Ok(None);
        };
        let seconds = value
            .as_number()
            .map(|seconds| seconds.to_f64().value())
            .filter(|&seconds| seconds > 0.0);
        let seconds = seconds.ok_or_else(|| expected("a positive number of seconds", &value).about(name))?;
        Ok(Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
    }

    /// A path, which is relative to the script that makes the call.
    pub fn path(&self, name: &'static str) -> Result<PathBuf> {
        Ok(host::beside(self.place, &self.get::<Arc<str>>(name)?))
    }

    /// Calls a function that was passed as the argument `name`.
    pub fn apply<const N: usize>(&mut self, name: &'static str, arguments: [Value; N]) -> Result<Value> {
        let function: Value = self.get(name)?;
        self.machine
            .call(&function, arguments, self.place)
            .map_err(|error| error.about(name))
    }
}
