//! Puts a question to the table of a ruleset that splits heaps, if it is one.

use super::Asked;
use crate::base::{Count, Result};
use crate::compiler::heaps::{AffineRules, HeapTable};
use crate::eval::Value;
use crate::eval::code::Function;
use crate::games::Convention;
use crate::games::scripted::Key;
use crate::solve::solver::{Answer, Method, Question};
use std::sync::Arc;

struct Kept {
    ruleset: Arc<Function>,
    table: HeapTable,
    /// Whether it has turned out that the table cannot be filled, so that later questions need not try.
    has_failed: bool,
}

impl Asked<'_> {
    pub fn answer_by_heap_table(&self) -> Result<Option<Answer>> {
        let is_about_nimber = matches!(self.question, Question::Nimber | Question::HasNimber(_) | Question::Method);
        if !is_about_nimber || self.convention() != Convention::Normal || !matches!(self.key, Key::Packed(_)) {
            return Ok(None);
        }
        let budget = self.case.budget();
        let cache = self.case.solver.searches();
        let ruleset = &self.rules.closure.function;
        let number = |argument: Value| if let Value::Int(number) = argument { Some(number) } else { None };
        let root: Vec<i64> = self.rules.arguments(self.key).into_iter().filter_map(number).collect();
        let mut kept =
            match cache.take(|kept: &Kept| Arc::ptr_eq(&kept.ruleset, ruleset) && kept.table.has_board_of(&root)) {
                Some(kept) => kept,
                None if let Some(rules) = AffineRules::of(ruleset) => Box::new(Kept {
                    ruleset: ruleset.clone(),
                    table: HeapTable::new(rules, budget),
                    has_failed: false,
                }),
                None => return Ok(None),
            };
        let nimber = if kept.has_failed { None } else { kept.table.nimber(&root, budget)? };
        kept.has_failed = nimber.is_none();
        cache.put(kept, budget);
        Ok(nimber.map(|nimber| match self.question {
            Question::Nimber => Answer::Nimber(nimber.into()),
            Question::HasNimber(wanted) => Answer::Truth(*wanted == Count::from(nimber)),
            _ => Answer::Method(Method {
                remarks: vec!["compiled".to_owned()],
                proves_termination: true,
                ..Method::new("a table of the nimbers of all smaller heaps", "compiled")
            }),
        }))
    }
}
