//! Which slots of its frame an expression reads.

use super::code::{Clause, GraphLine, Items, LabelCode, Node, Op, Pattern};
use crate::base::deeper;

impl Node {
    /// The expressions directly within this one that run in the same frame, and its `for` and `if` clauses. It gives
    /// `None` for an occupation game, whose lines have a scope of their own.
    pub fn parts(&self) -> Option<(Vec<&Node>, Vec<&Clause>)> {
        let mut nodes: Vec<&Node> = Vec::new();
        let mut clauses: Vec<&Clause> = Vec::new();
        match &self.op {
            Op::Constant(_) | Op::Global(_) | Op::Later(_) | Op::Local(_) | Op::Close(_) => {}
            Op::Nimber(operand) | Op::Negate(operand) | Op::Not(operand) => nodes.push(operand),
            Op::Arithmetic(first, rest) => nodes.extend([&**first].into_iter().chain(rest.iter().map(|link| &link.1))),
            Op::Compare(first, rest) => nodes.extend([&**first].into_iter().chain(rest.iter().map(|link| &link.1))),
            Op::All(operands) | Op::Any(operands) | Op::Tuple(operands) => nodes.extend(operands),
            Op::If(branches, otherwise) => {
                nodes.extend(branches.iter().flat_map(|(condition, then)| [condition, then]));
                nodes.push(otherwise);
            }
            Op::Call(callee, arguments) => nodes.extend([&**callee].into_iter().chain(&arguments.values)),
            Op::Next(next) => nodes.extend(next.changed.iter().map(|change| &change.1)),
            Op::Index(subject, index) => nodes.extend([&**subject, index]),
            Op::List(items) | Op::Map(items) | Op::Set(items) => items.add_to(&mut nodes, &mut clauses),
            Op::Form(sides) => sides.iter().for_each(|items| items.add_to(&mut nodes, &mut clauses)),
            Op::Reduce { subject, using, .. } => nodes.extend([&**subject].into_iter().chain(using.as_deref())),
            Op::Graph { lines, .. } => lines.iter().for_each(|line| line.add_to(&mut nodes, &mut clauses)),
            Op::Occupation(_) => return None,
        }
        nodes.extend(clauses.iter().map(|(Clause::For(_, node) | Clause::If(node))| node));
        Some((nodes, clauses))
    }

    /// The slots that this reads without setting them itself, in order, if `parts` can tell.
    pub fn free_slots(&self) -> Option<Vec<usize>> {
        let mut slots = match &self.op {
            Op::Local(slot) => vec![*slot],
            Op::Close(function) => function.captures.iter().map(|capture| capture.outer).collect(),
            Op::Next(next) => next.kept.iter().map(|kept| kept.1).chain([next.ruleset]).collect(),
            _ => Vec::new(),
        };
        let (nodes, clauses) = self.parts()?;
        for node in nodes {
            slots.extend(deeper(|| node.free_slots())?);
        }
        for clause in clauses {
            if let Clause::For(pattern, _) = clause {
                let bound = pattern.slots();
                slots.retain(|slot| !bound.contains(slot));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        Some(slots)
    }
}

impl Pattern {
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::Local(slot, _) => vec![*slot],
            Self::Tuple(parts, _) => parts.iter().flat_map(Self::slots).collect(),
        }
    }
}

impl Items {
    fn add_to<'a>(&'a self, nodes: &mut Vec<&'a Node>, clauses: &mut Vec<&'a Clause>) {
        nodes.extend(&self.items);
        clauses.extend(&self.clauses);
    }
}

impl GraphLine {
    fn add_to<'a>(&'a self, nodes: &mut Vec<&'a Node>, clauses: &mut Vec<&'a Clause>) {
        let computed = |label: &'a LabelCode| if let LabelCode::Computed(node) = label { Some(&**node) } else { None };
        match self {
            Self::Start(label, _) => nodes.extend(computed(label)),
            Self::Walk(steps, own) => {
                for step in steps {
                    nodes.extend(computed(&step.label));
                    nodes.extend(step.heap.as_deref());
                    nodes.extend(step.edge_heap.as_deref());
                }
                clauses.extend(own);
            }
        }
    }
}
