//! Finds the calls of `edges` whose results the rules take in any order, as `len(edges(g))` does.

use super::edge_order::EdgeDetail::{self, Ends, Order, Pairs};
use crate::base::deeper;
use crate::eval::Value;
use crate::eval::code::{Action, Arguments, Body, Clause, Function, Node, Op, Pattern, Rule, Step};
use crate::syntax::ast::Comparison;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct EdgeUses {
    /// By the address of each call's arguments.
    calls: FxHashMap<*const Arguments, EdgeDetail>,
    /// The named functions that have been gone through.
    functions: FxHashSet<*const Function>,
    pub adds_edges: bool,
}

/// For each slot of a frame, how much the code so far would see of a list of edges there.
type Reads = FxHashMap<usize, EdgeDetail>;

fn note_read(reads: &mut Reads, slot: usize, seen: EdgeDetail) {
    let most = reads.entry(slot).or_default();
    *most = seen.max(*most);
}

fn is_empty_list(node: &Node) -> bool {
    match &node.op {
        Op::List(written) => written.items.is_empty(),
        Op::Constant(Value::List(items)) => items.is_empty(),
        _ => false,
    }
}

/// Whether a generator plainly gives nothing but integers.
fn gives_integers(node: &Node) -> bool {
    let Op::Close(function) = &node.op else { return false };
    let Body::Generator(item, _) = &function.body else { return false };
    let is_count = item
        .builtin()
        .is_some_and(|builtin| ["len", "degree"].contains(&builtin.name()));
    is_count || matches!(item.op, Op::Constant(Value::Int(_)))
}

/// Each step gives `None` at code that it cannot see into.
impl EdgeUses {
    pub fn of(ruleset: &Function) -> Self {
        let mut uses = Self::default();
        match uses.function(ruleset, Order) {
            Some(_) => uses,
            None => Self::default(),
        }
    }

    /// What the rules see through the call of `edges` with these arguments.
    pub fn detail_seen(&self, call: &Arguments) -> EdgeDetail {
        self.calls.get(&std::ptr::from_ref(call)).copied().unwrap_or(Order)
    }

    /// `seen` is about the items of a generator. A body is read backwards, so that all uses of a name come before its `let`.
    fn function(&mut self, function: &Function, seen: EdgeDetail) -> Option<Reads> {
        let mut frame = Reads::default();
        let reads = &mut frame;
        match &function.body {
            Body::Generator(item, clauses) => {
                self.expression(item, Order, reads)?;
                self.clauses(clauses, seen, reads)?;
            }
            Body::Block(steps, result) => {
                self.in_order(result, reads)?;
                for step in steps.iter().rev() {
                    self.step(step, reads)?;
                }
            }
            Body::Rules(lines) => {
                for line in lines.iter().rev() {
                    self.line(line, reads)?;
                }
            }
        }
        self.in_order(function.defaults.iter().flatten(), reads)?;
        Some(frame)
    }

    /// The words and the look of a move do not count, since only the plain reading runs those.
    fn line(&mut self, line: &Rule, reads: &mut Reads) -> Option<()> {
        match line {
            Rule::Definition(step) => self.step(step, reads),
            Rule::Option { result, scoring, clauses, .. } => {
                self.in_order(scoring.iter().chain([result]), reads)?;
                self.clauses(clauses, Ends, reads)
            }
            Rule::Ends { winner, condition } => self.in_order(winner.iter().chain([condition]), reads),
            Rule::Score(node) | Rule::Endless(node) => self.expression(node, Order, reads),
            Rule::Board(_) | Rule::First(..) | Rule::Players(..) => Some(()),
        }
    }

    fn step(&mut self, step: &Step, reads: &mut Reads) -> Option<()> {
        match &step.action {
            Action::Let(Pattern::Local(slot, _), value) => {
                let seen = reads.get(slot).copied().unwrap_or(Pairs);
                self.expression(value, seen, reads)
            }
            Action::Let(_, value) => self.expression(value, Order, reads),
            Action::Assert(claim, clauses, _) => {
                self.expression(claim, Order, reads)?;
                self.clauses(clauses, Ends, reads)
            }
            _ => None,
        }
    }

    /// `seen` is about the sequence that the clauses make. Their patterns can always tell the two ends apart.
    fn clauses(&mut self, clauses: &[Clause], seen: EdgeDetail, reads: &mut Reads) -> Option<()> {
        for clause in clauses {
            match clause {
                Clause::For(_, source) => self.expression(source, seen.max(Ends), reads)?,
                Clause::If(condition) => self.expression(condition, Order, reads)?,
            }
        }
        Some(())
    }

    /// Goes through expressions of whose values everything may be seen.
    fn in_order<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>, reads: &mut Reads) -> Option<()> {
        nodes.into_iter().try_for_each(|node| self.expression(node, Order, reads))
    }

    /// `seen` is how much would be seen of the expression's value, if it were a list of edges.
    fn expression(&mut self, node: &Node, seen: EdgeDetail, reads: &mut Reads) -> Option<()> {
        deeper(|| self.operation(node, seen, reads))
    }

    fn operation(&mut self, node: &Node, seen: EdgeDetail, reads: &mut Reads) -> Option<()> {
        match &node.op {
            Op::Local(slot) => note_read(reads, *slot, seen),
            Op::Constant(value) => self.value(value)?,
            Op::Global(cell) if let Some(value) = cell.get() => self.value(value)?,
            Op::Close(function) => {
                let inner = self.function(function, seen)?;
                for capture in &function.captures {
                    note_read(reads, capture.outer, inner.get(&capture.inner).copied().unwrap_or(Pairs));
                }
            }
            Op::Compare(item, links) if let [(Comparison::In | Comparison::NotIn, items)] = &links[..] => {
                self.expression(item, Order, reads)?;
                self.expression(items, Ends, reads)?;
            }
            Op::Compare(items, links)
                if let [(Comparison::Equal | Comparison::Unequal, other)] = &links[..]
                    && is_empty_list(other) =>
            {
                self.expression(items, Pairs, reads)?;
            }
            Op::Arithmetic(..) if let summands @ [_, _, ..] = &node.summands()[..] => {
                for summand in summands {
                    self.expression(summand, seen, reads)?;
                }
            }
            Op::List(written) | Op::Set(written) => {
                self.in_order(&written.items, reads)?;
                let is_set = matches!(node.op, Op::Set(_));
                self.clauses(&written.clauses, if is_set { Ends } else { seen }, reads)?;
            }
            Op::Call(_, site) if let Some(builtin) = node.builtin() => self.call(builtin.name(), site, seen, reads)?,
            Op::Next(next) => {
                for &(_, slot) in &next.kept {
                    note_read(reads, slot, Order);
                }
                self.in_order(node.parts()?.0, reads)?;
            }
            _ => self.in_order(node.parts()?.0, reads)?,
        }
        Some(())
    }

    fn call(&mut self, builtin: &str, site: &Arguments, seen: EdgeDetail, reads: &mut Reads) -> Option<()> {
        if builtin == "edges" {
            self.calls.insert(std::ptr::from_ref(site), seen);
        }
        self.adds_edges |= builtin == "add_edges";
        match (builtin, &site.values[..]) {
            _ if !site.names.is_empty() => self.in_order(&site.values, reads),
            ("len", [items]) => self.expression(items, Pairs, reads),
            ("any" | "all" | "set" | "max" | "min" | "sort", [items]) => self.expression(items, Ends, reads),
            // A sum of games keeps the order of its parts.
            ("sum", [items]) if gives_integers(items) => self.expression(items, Ends, reads),
            ("remove_edges", [graph, items]) => {
                self.expression(graph, Order, reads)?;
                self.expression(items, Ends, reads)
            }
            _ => self.in_order(&site.values, reads),
        }
    }

    fn value(&mut self, value: &Value) -> Option<()> {
        if let Value::Function(closure) = value
            && self.functions.insert(std::ptr::from_ref(&*closure.function))
        {
            self.function(&closure.function, Order)?;
        }
        Some(())
    }
}
