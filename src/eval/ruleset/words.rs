//! The words for the moves and positions of a ruleset.

use super::{MoveLine, ScriptedRules};
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::eval::code::{Op, Rule};
use crate::eval::{Machine, Value};
use crate::games::Flow;
use crate::games::scripted::{Key, unworded};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

impl ScriptedRules {
    pub(super) fn words(
        self: &Arc<Self>,
        key: &Key,
        player: Player,
        indices: Range<usize>,
    ) -> Result<Vec<Option<String>>> {
        let mut all = Vec::new();
        let mut count = 0;
        #[expect(clippy::mutable_key_type, reason = "what a value caches has no part in its hash")]
        let mut uses = FxHashMap::<Vec<Value>, usize>::default();
        let arguments = self.arguments(key);
        self.each_line(key, player, &mut |machine, line| {
            machine.each_binding(line.clauses, &mut |machine| {
                let parts = machine.eval_all(line.wording)?;
                let used = *uses.entry(parts.clone()).and_modify(|used| *used += 1).or_insert(1);
                if indices.contains(&count) && parts.is_empty() {
                    all.push(self.changes(machine, line, &arguments)?);
                } else if indices.contains(&count) {
                    let mut words: Vec<String> = parts.iter().map(|part| machine.printed(part)).try_collect()?;
                    // Moves with the same words are numbered, so that each can be named.
                    if used > 1 {
                        words.push(format!("({used})"));
                    }
                    all.push(Some(words.join(" ").trim().to_owned()));
                }
                count += 1;
                Ok(if count < indices.end { Flow::Continue(()) } else { Flow::Break(()) })
            })
        })?;
        Ok(all)
    }

    /// The script of a position, with its parameter's name in place of each graph that every move keeps by `next`.
    pub(super) fn without_fixed_graphs(&self, key: &Key, budget: &Budget) -> Result<String> {
        let keeps = |rule: &Rule, index: usize| match rule {
            Rule::Option { result, .. } => {
                matches!(&result.op, Op::Next(next) if next.kept.iter().any(|kept| kept.0 == index))
            }
            _ => true,
        };
        let function = &self.closure.function;
        let shown = |(index, value): (usize, &Value)| match value {
            Value::Board(_) if self.lines().iter().all(|rule| keeps(rule, index)) => {
                Ok(function.parameters[index].to_string())
            }
            _ => value.exact_script(budget),
        };
        let arguments: Vec<String> = self.arguments(key).iter().enumerate().map(shown).try_collect()?;
        Ok(format!("{}({})", function.name, arguments.join(", ")))
    }

    /// A move by `next` that keeps a graph is worded by what it replaces, since its option would print the whole graph.
    fn changes(&self, machine: &mut Machine<'_>, line: MoveLine<'_>, arguments: &[Value]) -> Result<Option<String>> {
        let Op::Next(next) = &line.result.op else {
            return Ok(None);
        };
        if !next.kept.iter().any(|(index, _)| matches!(arguments[*index], Value::Board(_))) {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for (index, node) in &next.changed {
            let value = machine.eval(node)?.exact_script(machine.budget())?;
            changes.push(format!("{}: {value}", self.closure.function.parameters[*index]));
        }
        Ok(Some(unworded(&format!("next({})", changes.join(", ")), line.bonus(machine)?)))
    }
}
