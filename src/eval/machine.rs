//! Evaluates expressions. A machine belongs to one thread, and keeps its frames on one stack of values.

use super::code::{Body, Function, Items, Node, Op, Slots};
use super::host::Context;
use super::ruleset::kind_of;
use super::value::{Closure, FromValue, Nested, ScriptedRules};
use super::{Event, Value, arithmetic, compare};
use crate::base::{Budget, Error, ErrorKind, Result, deeper, limits};
use crate::cgt::Canonical;
use crate::games::{Flow, Literal};
use crate::solve::Solver;
use crate::solve::solver::Caller;
use crate::syntax::ast::Comparison;
use itertools::Itertools;
use std::sync::Arc;

pub struct Machine<'a> {
    pub context: &'a Arc<Context>,
    /// On whose behalf it runs.
    pub caller: Caller,
    pub stack: Vec<Value>,
    /// Where the current frame starts.
    pub base: usize,
    /// Where the frame of the innermost call starts. Only there is code sure to run once, and in its order.
    pub(super) call_base: Option<usize>,
    /// In a parallel sweep, what is reported waits here to come out in order.
    pub held_back: Option<Vec<Report>>,
}

/// An event, with the values that it prints if it is a `Printed` or a `Shown`.
pub struct Report {
    pub event: Event,
    pub values: Option<Vec<Value>>,
}

impl<'a> Machine<'a> {
    pub fn new(context: &'a Arc<Context>, caller: Caller, frame: Vec<Value>) -> Self {
        Self {
            context,
            caller,
            stack: frame,
            base: 0,
            call_base: None,
            held_back: None,
        }
    }

    pub fn solver(&self) -> &'a Solver {
        self.context.solver_for(self.caller)
    }

    pub fn budget(&self) -> &'a Budget {
        self.context.budget()
    }

    pub fn report(&mut self, event: Event) -> Result<()> {
        self.pass_on(Report { event, values: None })
    }

    pub fn pass_on(&mut self, report: Report) -> Result<()> {
        if let Some(held_back) = &mut self.held_back {
            held_back.push(report);
            return Ok(());
        }
        match report.values {
            Some(values) => self.context.host.report_values(report.event, &values, self.budget()),
            None => self.context.host.report(report.event),
        }
    }

    #[inline]
    pub fn local(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline]
    pub fn set_local(&mut self, slot: usize, value: Value) {
        match (&mut self.stack[self.base + slot], value) {
            // A loop's counter skips the drop of the old value.
            (Value::Int(old), Value::Int(new)) => *old = new,
            (old, new) => *old = new,
        }
    }

    #[inline]
    pub fn eval(&mut self, node: &Node) -> Result<Value> {
        match &node.op {
            Op::Local(slot) if self.dead_after(node).unbounded_shr(*slot as u32) & 1 == 1 => {
                Ok(std::mem::take(&mut self.stack[self.base + slot]))
            }
            Op::Local(slot) => Ok(self.local(*slot).clone()),
            _ => match self.small(node) {
                Some(number) => Ok(Value::Int(number)),
                None => self.eval_compound(node),
            },
        }
    }

    #[inline]
    fn dead_after(&self, node: &Node) -> Slots {
        if node.dead_after != 0 && self.call_base == Some(self.base) {
            node.dead_after
        } else {
            0
        }
    }

    /// Drops the values that this frame does not need once `node` has been evaluated.
    #[inline]
    pub(super) fn release_after(&mut self, node: &Node) {
        let mut dead = self.dead_after(node);
        while dead != 0 {
            self.set_local(dead.trailing_zeros() as usize, Value::None);
            dead &= dead - 1;
        }
    }

    /// Evaluates `node` to a `T`, and points at it if it is something else.
    pub fn eval_to<T: FromValue>(&mut self, node: &Node) -> Result<T> {
        self.eval(node)?.to().map_err(|error| error.at(&node.place))
    }

    pub fn eval_all(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    /// The fast path: the value of plain arithmetic on machine integers, which has no effects and cannot fail.
    #[inline(always)]
    pub fn small(&self, node: &Node) -> Option<i64> {
        let value = match &node.op {
            Op::Local(slot) => self.local(*slot),
            Op::Constant(value) => value,
            Op::Global(cell) => cell.get()?,
            Op::Arithmetic(first, rest) => return self.small_chain(first, rest),
            _ => return None,
        };
        if let Value::Int(number) = value { Some(*number) } else { None }
    }

    fn small_chain(&self, first: &Node, rest: &[(crate::syntax::ast::Arithmetic, Node)]) -> Option<i64> {
        let mut total = self.small(first)?;
        for (operator, operand) in rest {
            total = arithmetic::on_small(*operator, total, self.small(operand)?)?;
        }
        Some(total)
    }

    /// Evaluates a condition.
    #[inline]
    pub fn holds(&mut self, node: &Node) -> Result<bool> {
        if let Op::Compare(left, rest) = &node.op
            && let [(comparison, right)] = &rest[..]
            && let (Some(left), Some(right)) = (self.small(left), self.small(right))
            && let Some(truth) = compare::by_order(*comparison, Some(left.cmp(&right)))
        {
            return Ok(truth);
        }
        self.eval_to(node)
    }

    fn eval_compound(&mut self, node: &Node) -> Result<Value> {
        let result = deeper(|| self.operate(node));
        if result.is_ok() && self.budget().check().is_ok() {
            result
        } else {
            self.failure(result, node)
        }
    }

    /// After a stop, comparisons give up, so neither a value nor a mistake can be trusted.
    #[cold]
    fn failure(&self, result: Result<Value>, node: &Node) -> Result<Value> {
        let trusted = match result {
            Err(error) if error.kind() != ErrorKind::Mistake => Err(error),
            doubtful => self.budget().check().and(doubtful),
        };
        trusted.map_err(|error| error.at(&node.place))
    }

    fn operate(&mut self, node: &Node) -> Result<Value> {
        match &node.op {
            Op::Constant(value) => Ok(value.clone()),
            Op::Local(slot) => Ok(self.local(*slot).clone()),
            Op::Global(cell) => cell.get().cloned().ok_or_else(|| not_yet_defined(node)),
            Op::Later(cell) => cell
                .upgrade()
                .and_then(|cell| cell.get().cloned())
                .ok_or_else(|| not_yet_defined(node)),
            Op::Nimber(size) => Ok(Canonical::nimber(self.eval_to(size)?).into()),
            Op::Negate(operand) => arithmetic::negate(&self.eval(operand)?, self.solver()),
            Op::Not(operand) => Ok((!self.holds(operand)?).into()),
            Op::Arithmetic(first, rest) => {
                let first = self.eval(first)?;
                rest.iter().try_fold(first, |total, (operator, operand)| {
                    arithmetic::apply_to(*operator, total, &self.eval(operand)?, self.solver())
                })
            }
            Op::Compare(first, rest) => Ok(self.broken_link(first, rest)?.is_none().into()),
            Op::All(operands) => self.reaches(operands, false).map(|found| (!found).into()),
            Op::Any(operands) => self.reaches(operands, true).map(Value::from),
            Op::If(branches, otherwise) => {
                for (condition, result) in branches {
                    if self.holds(condition)? {
                        return self.eval(result);
                    }
                }
                self.eval(otherwise)
            }
            Op::Close(function) => self.close(function),
            Op::Call(callee, arguments) => self.call_at(callee, arguments, &node.place),
            Op::Next(next) => self.next(next),
            Op::Index(subject, index) => {
                let subject = self.eval(subject)?;
                let key = self.eval(index)?;
                self.index(&subject, &key, &index.place)
            }
            Op::Tuple(items) => Value::tuple(self.eval_all(items)?),
            Op::List(items) => Value::list(self.items(items)?),
            Op::Map(entries) => Value::map(self.items(entries)?.iter().map(Value::to::<(Value, Value)>).try_collect()?),
            Op::Set(members) => Value::set(self.items(members)?),
            Op::Form(sides) => Ok(Literal::of(self.items(&sides[0])?, self.items(&sides[1])?)?.into()),
            Op::Reduce { subject, target, using } => {
                self.context.prelude.reduce(self, subject, target, using.as_deref())
            }
            Op::Occupation(lines) => self.context.prelude.occupation(self, lines),
            Op::Graph { directed, lines } => self.graph_literal(*directed, lines),
        }
    }

    /// Whether some operand is `truth`. Those after it are not evaluated.
    fn reaches(&mut self, operands: &[Node], truth: bool) -> Result<bool> {
        for operand in operands {
            if self.holds(operand)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first link of a chain of comparisons that does not hold: its index and both its sides.
    pub fn broken_link(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Result<Option<(usize, [Value; 2])>> {
        let mut left = self.eval(first)?;
        for (index, (comparison, operand)) in rest.iter().enumerate() {
            let right = self.eval(operand)?;
            if !self.compare(*comparison, &left, &right)? {
                return Ok(Some((index, [left, right])));
            }
            left = right;
        }
        Ok(None)
    }

    fn items<T: FromValue>(&mut self, Items { items, clauses }: &Items) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(items.len());
        let _ = self.each_binding(clauses, &mut |machine| {
            for item in items {
                limits::ITEMS.admit(values.len() + 1)?;
                values.push(machine.eval_to(item)?);
            }
            Ok(Flow::Continue(()))
        })?;
        Ok(values)
    }

    fn close(&mut self, function: &Arc<Function>) -> Result<Value> {
        let captured = Nested::of(
            function
                .captures
                .iter()
                .map(|capture| self.local(capture.outer).clone())
                .collect(),
        )?;
        let closure = Closure { function: function.clone(), captured };
        Ok(match function.body {
            Body::Block(..) => Value::Function(Arc::new(closure)),
            Body::Generator(..) => Value::Generator(Arc::new(closure)),
            Body::Rules(_) => Value::Ruleset(ScriptedRules::new(closure, kind_of(function), self.context)),
        })
    }
}

fn not_yet_defined(node: &Node) -> Error {
    Error::mistake(format!("`{}` is used before its definition has run", node.place.text()))
        .with_advice("move its definition above the statement that needs it")
}
