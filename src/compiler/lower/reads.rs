//! Which slots of its frame an expression reads.

use crate::base::deeper;
use crate::eval::code::{Clause, GraphLine, Items, LabelCode, Node, Op};

/// Whether `node` may read a slot that passes `test`.
pub fn reads(node: &Node, test: &dyn Fn(usize) -> bool) -> bool {
    let one = |node: &Node| deeper(|| reads(node, test));
    let in_clauses = |clauses: &[Clause]| clauses.iter().any(|(Clause::For(_, node) | Clause::If(node))| one(node));
    let in_items = |items: &Items| items.items.iter().any(one) || in_clauses(&items.clauses);
    let in_label = |label: &LabelCode| matches!(label, LabelCode::Computed(node) if one(node));
    match &node.op {
        Op::Constant(_) | Op::Global(_) | Op::Later(_) => false,
        Op::Local(slot) => test(*slot),
        Op::Close(function) => function.captures.iter().any(|capture| test(capture.outer)),
        Op::Nimber(operand) | Op::Negate(operand) | Op::Not(operand) => one(operand),
        Op::Arithmetic(first, rest) => one(first) || rest.iter().any(|link| one(&link.1)),
        Op::Compare(first, rest) => one(first) || rest.iter().any(|link| one(&link.1)),
        Op::All(operands) | Op::Any(operands) | Op::Tuple(operands) => operands.iter().any(one),
        Op::If(branches, otherwise) => one(otherwise) || branches.iter().any(|branch| one(&branch.0) || one(&branch.1)),
        Op::Call(callee, arguments) => one(callee) || arguments.values.iter().any(one),
        Op::Index(subject, index) => one(subject) || one(index),
        Op::List(items) | Op::Map(items) | Op::Set(items) => in_items(items),
        Op::Form(sides) => sides.iter().any(in_items),
        Op::Reduce { subject, using, .. } => one(subject) || using.as_deref().is_some_and(one),
        Op::Graph { lines, .. } => lines.iter().any(|line| match line {
            GraphLine::Start(label, _) => in_label(label),
            GraphLine::Walk(steps, clauses) => {
                in_clauses(clauses)
                    || steps.iter().any(|step| {
                        in_label(&step.label) || step.heap.iter().chain(&step.edge_heap).any(|heap| one(heap))
                    })
            }
        }),
        Op::Next(_) | Op::Occupation(_) => true,
    }
}
