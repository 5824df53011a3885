//! Partial evaluation of a condition: what does not depend on a block is computed now, and the rest becomes a formula.

use super::symbol::{ALWAYS, Item, Symbol};
use crate::base::{Place, deeper};
use crate::eval::code::{Action, Arguments, Body, Clause, Function, Items, Node, Op, Pattern};
use crate::eval::value::{Closure, Nested};
use crate::eval::{Machine, Value, arithmetic};
use crate::games::Flow;
use crate::games::occupation::{Formula, Operator};
use crate::syntax::ast::{Arithmetic, Comparison};
use std::sync::Arc;

/// Bounds on the work, counted in terms, and on inlining. A recursion on a count passes them, and is given up.
const FUEL: usize = 5_000_000;
const MOST_CALLS: usize = 40;
/// A formula's script must stay within the limit on nesting.
const DEEPEST_FORMULA: usize = 40;

/// Every step gives `None` if no formula means exactly what the code does.
pub struct Partial<'p, 'm> {
    machine: &'p mut Machine<'m>,
    place: &'p Place,
    frame: Vec<Symbol>,
    fuel: usize,
    calls: usize,
}

impl<'p, 'm> Partial<'p, 'm> {
    pub fn new(machine: &'p mut Machine<'m>, place: &'p Place) -> Self {
        Self { machine, place, frame: Vec::new(), fuel: FUEL, calls: 0 }
    }

    /// Whether all the truths of a generator hold.
    pub fn condition(&mut self, generator: &Arc<Function>, captures: Vec<Symbol>) -> Option<Formula> {
        Symbol::builtin("all", &[self.inline(generator, &captures, Vec::new(), None)?])?.truth()
    }

    fn spend(&mut self, terms: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(terms)?;
        self.machine.budget().check().ok()
    }

    /// Pays for a formula, which every use copies.
    fn admit(&mut self, formula: &Formula) -> Option<()> {
        let (size, depth) = formula.size_and_depth();
        self.spend(size).filter(|()| depth <= DEEPEST_FORMULA)
    }

    fn eval(&mut self, node: &Node) -> Option<Symbol> {
        let symbol = deeper(|| self.operate(node))?;
        match &symbol {
            Symbol::Number(formula) | Symbol::Truth(formula) => self.admit(formula)?,
            _ => self.spend(1)?,
        }
        Some(symbol)
    }

    fn eval_all(&mut self, nodes: &[Node]) -> Option<Vec<Symbol>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    fn operate(&mut self, node: &Node) -> Option<Symbol> {
        match &node.op {
            Op::Local(slot) => Some(self.frame[*slot].clone()),
            Op::Constant(_) | Op::Global(_) | Op::Later(_) => self.machine.eval(node).ok().map(Symbol::Known),
            Op::Negate(operand) => match self.eval(operand)? {
                Symbol::Known(value) => arithmetic::negate(&value, self.machine.solver()).ok().map(Symbol::Known),
                other => Some(Symbol::Number(Operator::Negate.of([other.number()?]))),
            },
            Op::Not(operand) => Some(Symbol::of_truth(Operator::Not.of([self.eval(operand)?.truth()?]))),
            Op::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Op::Compare(first, rest) => self.compare(first, rest),
            Op::All(operands) => self.connect(Operator::All, operands),
            Op::Any(operands) => self.connect(Operator::Any, operands),
            Op::If(branches, otherwise) => self.choose(branches, otherwise),
            Op::Close(function) => self.close(function),
            Op::Call(callee, arguments) => self.call(callee, arguments),
            Op::Index(subject, index) => self.index(subject, index),
            Op::Tuple(items) => Symbol::of_items(Symbol::list(self.eval_all(items)?, true).items()?.0.to_vec(), true),
            Op::List(Items { items, clauses }) => self.list(items, clauses),
            Op::Set(Items { items, clauses }) => {
                Value::set(self.list(items, clauses)?.known()?.list_items()?.collect())
                    .ok()
                    .map(Symbol::Known)
            }
            Op::Map(Items { items, clauses }) => {
                let pairs = self.list(items, clauses)?.known()?;
                let entries = pairs
                    .list_items()?
                    .map(|pair| pair.to::<(Value, Value)>().ok())
                    .collect::<Option<_>>()?;
                Value::map(entries).ok().map(Symbol::Known)
            }
            _ => None,
        }
    }

    fn arithmetic(&mut self, first: &Node, rest: &[(Arithmetic, Node)]) -> Option<Symbol> {
        rest.iter()
            .try_fold(self.eval(first)?, |total, (operator, operand)| match (total, self.eval(operand)?) {
                (Symbol::Known(a), Symbol::Known(b)) => arithmetic::apply(*operator, &a, &b, self.machine.solver())
                    .ok()
                    .map(Symbol::Known),
                (a, b) => {
                    self.admit(&a.number()?)?;
                    a.arithmetic(*operator, &b)
                }
            })
    }

    fn compare(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Option<Symbol> {
        let mut left = self.eval(first)?;
        let mut links = Vec::new();
        for (comparison, operand) in rest {
            let right = self.eval(operand)?;
            links.push(match (&left, &right) {
                (Symbol::Known(a), Symbol::Known(b)) => Formula::Truth(self.machine.compare(*comparison, a, b).ok()?),
                _ => left.compare(*comparison, &right)?,
            });
            if links.last() == Some(&Formula::Truth(false)) {
                break;
            }
            left = right;
        }
        Some(Symbol::of_truth(Operator::All.of(links)))
    }

    /// `and` or `or`. What follows an operand that is known to decide it is never evaluated.
    fn connect(&mut self, operator: Operator, operands: &[Node]) -> Option<Symbol> {
        let mut truths = Vec::new();
        for operand in operands {
            truths.push(self.eval(operand)?.truth()?);
            if truths.last() == Some(&Formula::Truth(operator == Operator::Any)) {
                break;
            }
        }
        Some(Symbol::of_truth(operator.of(truths)))
    }

    fn choose(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> Option<Symbol> {
        let mut open = Vec::new();
        let mut last = otherwise;
        for (condition, result) in branches {
            match self.eval(condition)?.truth()? {
                Formula::Truth(false) => {}
                Formula::Truth(true) => {
                    last = result;
                    break;
                }
                _ if open.len() == DEEPEST_FORMULA => return None,
                condition => open.push((condition, self.eval(result)?)),
            }
        }
        open.into_iter()
            .try_rfold(self.eval(last)?, |rest, (condition, result)| Symbol::either(condition, &result, &rest))
    }

    fn close(&mut self, function: &Arc<Function>) -> Option<Symbol> {
        let captures: Vec<Symbol> = function
            .captures
            .iter()
            .map(|capture| self.frame[capture.outer].clone())
            .collect();
        let closure = |values| {
            Some(Arc::new(Closure {
                function: function.clone(),
                captured: Nested::of(values).ok()?,
            }))
        };
        match (&function.body, captures.iter().map(Symbol::known).collect()) {
            (Body::Block(..), Some(values)) => Some(Symbol::Known(Value::Function(closure(values)?))),
            (Body::Generator(..), Some(values)) => Some(Symbol::Known(Value::Generator(closure(values)?))),
            (Body::Block(..), None) => Some(Symbol::Function(function.clone(), captures.into())),
            _ => self.inline(function, &captures, Vec::new(), None),
        }
    }

    fn call(&mut self, callee: &Node, site: &Arguments) -> Option<Symbol> {
        let callee = self.eval(callee)?;
        let mut arguments = self.eval_all(&site.values)?;
        if let (Some(function), Some(values)) = (callee.known(), arguments.iter().map(Symbol::known).collect()) {
            return self.call_known(function, values, site).map(Symbol::Known);
        }
        let (function, captures) = match &callee {
            Symbol::Known(Value::Builtin(builtin)) if site.names.is_empty() => {
                return Symbol::builtin(builtin.name(), &arguments);
            }
            Symbol::Known(Value::Function(closure)) => {
                (closure.function.clone(), closure.captured.iter().cloned().map(Symbol::Known).collect())
            }
            Symbol::Function(function, captures) => (function.clone(), captures.clone()),
            _ => return None,
        };
        if arguments.len() != function.parameters.len() {
            return None;
        }
        let named = arguments.split_off(arguments.len() - site.names.len());
        for parameter in &function.parameters[arguments.len()..] {
            arguments.push(named[site.names.iter().position(|name| name.text == *parameter)?].clone());
        }
        self.inline(&function, &captures, arguments, Some(callee))
    }

    fn call_known(&mut self, function: Value, values: Vec<Value>, site: &Arguments) -> Option<Value> {
        if let Value::Builtin(builtin) = function {
            builtin.parameters().check(builtin.signature, values.len(), site).ok()?;
        }
        let constant = |value| Node::new(Op::Constant(value), self.place);
        let site = Arguments {
            values: values.into_iter().map(constant).collect(),
            names: site.names.clone(),
        };
        self.machine.call_at(&constant(function), &site, self.place).ok()
    }

    /// The result of a function, or the list of what a generator yields.
    fn inline(
        &mut self,
        function: &Function,
        captures: &[Symbol],
        mut frame: Vec<Symbol>,
        itself: Option<Symbol>,
    ) -> Option<Symbol> {
        self.spend(function.slots).filter(|()| self.calls < MOST_CALLS)?;
        frame.resize(function.slots, Symbol::Known(Value::None));
        for (capture, symbol) in function.captures.iter().zip(captures) {
            frame[capture.inner] = symbol.clone();
        }
        if let Some(slot) = function.own_slot {
            frame[slot] = itself?;
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls += 1;
        let result = match &function.body {
            Body::Generator(item, clauses) => self.list(std::slice::from_ref(item), clauses)?,
            Body::Block(steps, Some(result)) => {
                for step in steps {
                    let Action::Let(pattern, value) = &step.action else {
                        return None;
                    };
                    let value = self.eval(value)?;
                    self.bind(pattern, value)?;
                }
                self.eval(result)?
            }
            _ => return None,
        };
        self.calls -= 1;
        self.frame = outer;
        Some(result)
    }

    fn bind(&mut self, pattern: &Pattern, symbol: Symbol) -> Option<()> {
        match pattern {
            Pattern::Local(slot, _) => self.frame[*slot] = symbol,
            Pattern::Tuple(parts, _) => {
                let (items, _) = symbol.plain_items().filter(|(items, _)| items.len() == parts.len())?;
                for (part, item) in parts.iter().zip(&*items) {
                    self.bind(part, item.symbol.clone())?;
                }
            }
        }
        Some(())
    }

    fn index(&mut self, subject: &Node, index: &Node) -> Option<Symbol> {
        let subject = self.eval(subject)?;
        let key = self.eval(index)?;
        let Symbol::Known(key) = key else { return None };
        match &subject {
            Symbol::Known(value) => self.machine.index(value, &key, self.place).ok().map(Symbol::Known),
            Symbol::Map(entries) => entries.get(&key).cloned(),
            _ => {
                // The evaluator's own rule picks the places, so negative indices and slices mean the same here.
                let (items, is_tuple) = subject.plain_items()?;
                let places = Value::range(0.into()..items.len().into()).ok()?;
                let item = |place: Value| items.get(place.to::<usize>().ok()?).cloned();
                match self.machine.index(&places, &key, self.place).ok()? {
                    place @ Value::Int(_) => Some(item(place)?.symbol),
                    slice => Symbol::of_items(slice.list_items()?.map(item).collect::<Option<_>>()?, is_tuple),
                }
            }
        }
    }

    fn list(&mut self, nodes: &[Node], clauses: &[Clause]) -> Option<Symbol> {
        let mut items = Vec::new();
        self.unroll(nodes, clauses, &ALWAYS, &mut items)?;
        Symbol::of_items(items, false)
    }

    /// Adds the items for each binding of `clauses`, guarded by the filters that depend on blocks.
    fn unroll(&mut self, nodes: &[Node], clauses: &[Clause], guard: &Formula, items: &mut Vec<Item>) -> Option<()> {
        self.admit(guard)?;
        let and = |other: Formula| Operator::All.of([guard.clone(), other]);
        match clauses {
            [] => items.extend(
                self.eval_all(nodes)?
                    .into_iter()
                    .map(|symbol| Item { guard: guard.clone(), symbol }),
            ),
            [Clause::If(condition), rest @ ..] => match self.eval(condition)?.truth()? {
                Formula::Truth(false) => {}
                filter => deeper(|| self.unroll(nodes, rest, &and(filter), items))?,
            },
            [Clause::For(pattern, source), rest @ ..] => {
                for item in self.sequence(source)?.iter().cloned() {
                    self.bind(pattern, item.symbol)?;
                    deeper(|| self.unroll(nodes, rest, &and(item.guard), items))?;
                }
            }
        }
        Some(())
    }

    fn sequence(&mut self, source: &Node) -> Option<Arc<[Item]>> {
        let symbol = self.eval(source)?;
        let Symbol::Known(sequence) = &symbol else {
            return Some(symbol.items()?.0);
        };
        let mut items = Vec::new();
        let most = self.fuel / 16;
        let flow = self.machine.each(sequence, &mut |_, value| {
            items.push(Item { guard: ALWAYS, symbol: Symbol::Known(value) });
            Ok(if items.len() > most { Flow::Break(()) } else { Flow::Continue(()) })
        });
        flow.ok()?.is_continue().then(|| items.into())
    }
}
