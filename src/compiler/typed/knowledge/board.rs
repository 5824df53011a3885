//! The fixed values of one board. Each is worked out when code first needs it.

use super::{Fixed, Form, Knowledge, Query, Recipe, Setting};
use crate::base::{Result, deeper, lock};
use crate::eval::code::Body;
use crate::eval::value::{Closure, Nested, ScriptedRules};
use crate::eval::{Machine, Value};
use crate::solve::solver::Caller;
use itertools::Itertools;
use std::sync::{Arc, Mutex};

pub struct FixedValues {
    pub rules: Arc<ScriptedRules>,
    /// Those of some position. Only the ones that never change count.
    pub arguments: Vec<Value>,
    answers: Mutex<Vec<Option<Value>>>,
}

impl FixedValues {
    pub fn new(rules: Arc<ScriptedRules>, arguments: Vec<Value>) -> Self {
        Self { rules, arguments, answers: Mutex::default() }
    }

    /// The same board, for code that has learnt more. `arguments` are those of any of its positions.
    pub fn carried_over(&self, arguments: Vec<Value>) -> Self {
        Self {
            rules: self.rules.clone(),
            arguments,
            answers: Mutex::new(lock(&self.answers).clone()),
        }
    }

    /// The value, if it takes no work.
    pub fn peek(&self, fixed: Fixed, knowledge: &Knowledge) -> Option<Value> {
        match knowledge.recipe(fixed) {
            Recipe::Constant(value) => Some(value.0.clone()),
            Recipe::Argument(index) => Some(self.arguments[*index].clone()),
            Recipe::Capture(index) => Some(self.rules.closure.captured[*index].clone()),
            Recipe::Answer(_) => lock(&self.answers).get(fixed.0)?.clone(),
        }
    }

    /// All that are known.
    pub fn all(&self, knowledge: &Knowledge) -> Vec<Value> {
        (0..knowledge.recipes.len())
            .filter_map(|index| self.peek(Fixed(index), knowledge))
            .collect()
    }

    pub fn value(&self, fixed: Fixed, knowledge: &Knowledge) -> Result<Value> {
        if let Some(value) = self.peek(fixed, knowledge) {
            return Ok(value);
        }
        let Recipe::Answer(query) = knowledge.recipe(fixed) else {
            unreachable!("only an answer takes work")
        };
        let value = deeper(|| self.answer(query, &mut std::iter::empty(), knowledge))?;
        let mut answers = lock(&self.answers);
        if answers.len() <= fixed.0 {
            answers.resize(knowledge.recipes.len(), None);
        }
        Ok(answers[fixed.0].get_or_insert(value).clone())
    }

    /// Runs a query. `changing` has a value for each of its inputs' types.
    pub fn answer(
        &self,
        query: &Query,
        changing: &mut dyn Iterator<Item = Value>,
        knowledge: &Knowledge,
    ) -> Result<Value> {
        let inputs = query
            .inputs
            .iter()
            .map(|form| self.value_of(form, changing, knowledge))
            .try_collect()?;
        let context = self.rules.context()?;
        let setting = Setting { rules: &self.rules, universes: &knowledge.universes };
        let answer = query.run(inputs, &setting, &mut Machine::new(&context, Caller::Rules, Vec::new()));
        // After a stop, comparisons give up, so the answer cannot be trusted.
        context.budget().check().and(answer)
    }

    fn value_of(&self, form: &Form, changing: &mut dyn Iterator<Item = Value>, knowledge: &Knowledge) -> Result<Value> {
        Ok(match form {
            Form::Fixed(fixed) => self.value(*fixed, knowledge)?,
            Form::Typed(_) => changing.next().expect("each type has its value"),
            Form::Itself => unreachable!("the interpreter is never given the ruleset"),
            Form::Closure(function, captured) => {
                let captured = captured
                    .iter()
                    .map(|form| self.value_of(form, changing, knowledge))
                    .try_collect()?;
                let closure = Arc::new(Closure {
                    function: function.0.clone(),
                    captured: Nested::of(captured)?,
                });
                match function.0.body {
                    Body::Generator(..) => Value::Generator(closure),
                    _ => Value::Function(closure),
                }
            }
        })
    }
}
