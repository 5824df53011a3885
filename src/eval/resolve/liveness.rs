//! Finds, for each expression in a function, the slots that nothing reads after it.
//!
//! The machine empties those, so a recursion does not keep every version of the list that it builds, and the list has
//! one owner, who can extend it in place.

use crate::base::deeper;
use crate::eval::code::{Action, Body, Clause, Items, Node, Op, Slots};

/// Marks the body of a function with this many slots. The lines of a ruleset run in no fixed order, and get no marks.
pub fn mark(body: &mut Body, slots: usize) {
    let Body::Block(steps, result) = body else { return };
    let mut walk = Backwards {
        live: !(0..slots).fold(0, |all, slot| all | bit(slot)),
        is_repeated: false,
    };
    walk.nodes(result);
    for step in steps.iter_mut().rev() {
        match &mut step.action {
            Action::Let(_, value) => walk.node(value),
            Action::Print(values) => walk.nodes(values),
            _ => return,
        }
    }
}

fn bit(slot: usize) -> Slots {
    if slot < Slots::BITS as usize { 1 << slot } else { 0 }
}

/// Goes through code against the order in which it runs.
struct Backwards {
    /// The slots that may yet be read.
    live: Slots,
    is_repeated: bool,
}

impl Backwards {
    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n mut Node, IntoIter: DoubleEndedIterator>) {
        for node in nodes.into_iter().rev() {
            self.node(node);
        }
    }

    fn reads(&mut self, slots: impl IntoIterator<Item = usize>) {
        for slot in slots {
            self.live |= bit(slot);
        }
    }

    fn node(&mut self, node: &mut Node) {
        node.dead_after = if self.is_repeated { 0 } else { !self.live };
        deeper(|| self.operation(&mut node.op));
    }

    fn operation(&mut self, op: &mut Op) {
        match op {
            Op::Constant(_) | Op::Global(_) | Op::Later(_) => {}
            Op::Local(slot) => self.reads([*slot]),
            Op::Close(function) => self.reads(function.captures.iter().map(|capture| capture.outer)),
            Op::Nimber(operand) | Op::Negate(operand) | Op::Not(operand) => self.node(operand),
            Op::Arithmetic(first, rest) => self.chain(first, rest),
            Op::Compare(first, rest) => self.chain(first, rest),
            Op::All(operands) | Op::Any(operands) | Op::Tuple(operands) => self.nodes(operands),
            Op::Index(subject, index) => self.nodes([&mut **subject, index]),
            Op::Call(callee, arguments) => self.nodes([&mut **callee].into_iter().chain(&mut arguments.values)),
            Op::List(items) | Op::Map(items) | Op::Set(items) => self.items(items),
            Op::If(branches, otherwise) => {
                let after = self.live;
                self.node(otherwise);
                for (condition, result) in branches.iter_mut().rev() {
                    let in_later_branches = std::mem::replace(&mut self.live, after);
                    self.node(result);
                    self.live |= in_later_branches;
                    self.node(condition);
                }
            }
            _ => self.live = Slots::MAX,
        }
    }

    fn chain<O>(&mut self, first: &mut Node, rest: &mut [(O, Node)]) {
        self.nodes([first].into_iter().chain(rest.iter_mut().map(|(_, operand)| operand)));
    }

    fn items(&mut self, Items { items, clauses }: &mut Items) {
        let was_repeated = self.is_repeated;
        self.is_repeated |= !clauses.is_empty();
        self.nodes(items);
        self.nodes(clauses.iter_mut().map(|(Clause::For(_, node) | Clause::If(node))| node));
        self.is_repeated = was_repeated;
    }
}
