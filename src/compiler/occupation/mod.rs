//! `states where`: a formula if the condition can be made one, and otherwise its code, run for each set.

mod partial;
mod symbol;
#[cfg(test)]
mod tests;

use crate::base::{Count, Error, Place, Result};
use crate::eval::code::{Body, Function};
use crate::eval::host::Context;
use crate::eval::occupation_code::View;
use crate::eval::value::{Closure, Nested};
use crate::eval::{Machine, Value};
use crate::games::Flow;
use crate::games::occupation::{Formula, Predicate, Rules, Test};
use crate::graph::Label;
use crate::solve::solver::Caller;
use indexmap::IndexMap;
use itertools::Itertools;
use partial::Partial;
use std::sync::{Arc, Weak};
use symbol::Symbol;

/// What a name in a condition stands for.
#[derive(Debug)]
enum Meaning {
    Fixed(Value),
    Count(usize),
    List(Vec<Meaning>),
    Map(Vec<(Value, Meaning)>),
}

impl Meaning {
    /// Blocks that share their first `level` indices. The next `depth` indices are looked up by their names, and past
    /// those the blocks form lists, so that `sum(Y)` adds counts however `Y` is indexed.
    fn of(blocks: &[usize], level: usize, depth: usize, rules: &Rules) -> Self {
        let mut members = IndexMap::<&Label, Vec<usize>>::new();
        for &block in blocks {
            let Some(index) = rules.blocks()[block].name.indices.get(level) else {
                return Self::Count(block);
            };
            members.entry(index).or_default().push(block);
        }
        let inner = members
            .values()
            .map(|blocks| Self::of(blocks, level + 1, depth.saturating_sub(1), rules));
        if depth == 0 || members.keys().enumerate().all(|(place, index)| **index == place.into()) {
            Self::List(inner.collect())
        } else {
            Self::Map(members.keys().map(|&index| index.into()).zip(inner).collect())
        }
    }

    fn value(&self, counts: &[Count]) -> Result<Value> {
        match self {
            Self::Fixed(value) => Ok(value.clone()),
            Self::Count(block) => Ok(counts[*block].clone().into()),
            Self::List(items) => Value::list(items.iter().map(|item| item.value(counts)).try_collect()?),
            Self::Map(entries) => Value::map(
                entries
                    .iter()
                    .map(|(key, item)| Ok((key.clone(), item.value(counts)?)))
                    .collect::<Result<_>>()?,
            ),
        }
    }

    fn symbol(&self) -> Symbol {
        match self {
            Self::Fixed(value) => Symbol::Known(value.clone()),
            Self::Count(block) => Symbol::Number(Formula::Count(*block)),
            Self::List(items) => Symbol::list(items.iter().map(Self::symbol), false),
            Self::Map(entries) => {
                Symbol::Map(Arc::new(entries.iter().map(|(key, item)| (key.clone(), item.symbol())).collect()))
            }
        }
    }
}

struct Interpreted {
    function: Arc<Function>,
    captures: Vec<Meaning>,
    /// Weak, because the solver's memos hold positions.
    context: Weak<Context>,
}

impl std::fmt::Debug for Interpreted {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.function.name)
    }
}

impl Predicate for Interpreted {
    fn holds(&self, counts: &[Count]) -> Result<bool> {
        let context = self
            .context
            .upgrade()
            .ok_or_else(|| Error::mistake("the session of this game has ended"))?;
        let Body::Generator(truth, clauses) = &self.function.body else {
            return Ok(true);
        };
        let captured = Nested::of(self.captures.iter().map(|meaning| meaning.value(counts)).try_collect()?)?;
        let closure = Closure { function: self.function.clone(), captured };
        let check = &mut |machine: &mut Machine<'_>| {
            Ok(if machine.holds(truth)? { Flow::Continue(()) } else { Flow::Break(()) })
        };
        let flow =
            Machine::new(&context, Caller::Rules, Vec::new())
                .in_frame(&closure, 0, Value::default, |machine| machine.each_binding(clauses, check))?;
        Ok(flow.is_continue())
    }

    fn nesting(&self) -> usize {
        let depth = |meaning: &Meaning| {
            if let Meaning::Fixed(value) = meaning { value.depth() } else { 0 }
        };
        1 + self.captures.iter().map(depth).max().unwrap_or(0)
    }
}

pub fn require(
    machine: &mut Machine<'_>,
    views: &[Option<View>],
    function: &Arc<Function>,
    place: &Place,
    rules: &mut Rules,
) -> Result<()> {
    let families = rules
        .blocks()
        .iter()
        .enumerate()
        .map(|(index, block)| (&block.name.label, index))
        .into_group_map();
    let mut captures = Vec::new();
    let mut read = Vec::new();
    for (view, capture) in views.iter().zip(&function.captures) {
        captures.push(match view {
            None => Meaning::Fixed(machine.local(capture.outer).clone()),
            Some(View { family, depth }) => {
                let blocks = families.get(family).map_or(&[][..], Vec::as_slice);
                read.extend(blocks);
                Meaning::of(blocks, 0, *depth, rules)
            }
        });
    }
    // Whatever stops the translation, an error included, is left for the evaluator to meet if play ever does.
    match Partial::new(machine, place).condition(function, captures.iter().map(Meaning::symbol).collect()) {
        Some(formula) => rules.require(formula, Some(place)),
        None => {
            let predicate = Interpreted {
                function: function.clone(),
                captures,
                context: Arc::downgrade(machine.context),
            };
            rules.require_test(Test::Predicate(Arc::new(predicate)), read, Some(place));
        }
    }
    machine.budget().check()
}
