//! The code of each kind of expression, and of statements.

use super::loops::Consumer;
use super::operand::{Operand, Typed};
use super::{Generator, Step, Stop};
use crate::compiler::code::{Binary, Checked, Label, Word};
use crate::compiler::obstacle::Obstacle;
use crate::compiler::typed::data::{Layout, Type};
use crate::compiler::typed::knowledge::{ByAddress, NodeId, Task};
use crate::eval::code::{self, Action, Body, Items, Node, Op, Pattern};
use crate::syntax::ast::{Arithmetic, Comparison};
use itertools::Itertools;

impl Generator<'_> {
    pub(super) fn eval(&mut self, node: &Node) -> Step<Operand> {
        match &node.op {
            Op::Constant(value) => Ok(self.constant(value.clone())),
            Op::Local(slot) => Ok(self.frame[*slot].clone()),
            Op::Global(cell) if let Some(value) = cell.get() => Ok(self.constant(value.clone())),
            Op::Close(function) if !matches!(function.body, Body::Rules(_)) => {
                let captured = function.captures.iter().map(|capture| self.frame[capture.outer].clone());
                Ok(Operand::Closure(ByAddress(function.clone()), captured.collect()))
            }
            _ if self.is_interpreted(node) => self.within(node, |this| this.interpret(node)),
            _ => self.compile_or_interpret(node),
        }
    }

    /// Like `eval`, for a sequence that is used at once. A range then stays a pair of bounds, even if they are fixed.
    pub(super) fn eval_sequence(&mut self, node: &Node) -> Step<Operand> {
        let is_range = matches!(&node.op, Op::Arithmetic(_, rest) if matches!(rest[..], [(Arithmetic::Through | Arithmetic::Until, _)]));
        if is_range && !self.knowledge.interpreted.contains(&NodeId::of(node)) {
            self.compile_or_interpret(node)
        } else {
            self.eval(node)
        }
    }

    fn compile_or_interpret(&mut self, node: &Node) -> Step<Operand> {
        self.budget.check()?;
        self.within(node, |this| {
            let start = this.code.mark();
            let obstacle = match this.operate(node) {
                Err(Stop::Unsupported(obstacle)) => obstacle,
                result => return result,
            };
            this.code.cut(start);
            this.interpret(node).map_err(|stop| match stop {
                Stop::Unsupported(_) => Stop::Unsupported(obstacle),
                other => other,
            })
        })
    }

    pub(super) fn eval_all(&mut self, nodes: &[Node]) -> Step<Vec<Operand>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    pub(super) fn eval_typed(&mut self, node: &Node) -> Step<Typed> {
        let operand = self.eval(node)?;
        self.typed(&operand)
    }

    pub(super) fn eval_int(&mut self, node: &Node) -> Step<Word> {
        let operand = self.eval(node)?;
        self.word_of(&Type::Int, &operand)
    }

    fn operate(&mut self, node: &Node) -> Step<Operand> {
        Ok(match &node.op {
            Op::Negate(operand) => self.negate(operand)?.into(),
            Op::Not(_) | Op::All(_) | Op::Any(_) => {
                self.truth_of(|this, fails| this.connect(node, false, fails))?.into()
            }
            Op::Arithmetic(first, rest) => self.arithmetic_chain(first, rest)?,
            Op::Compare(first, rest) => Typed::truth(self.comparison_chain(first, rest)?).into(),
            Op::If(branches, otherwise) => self.choose(branches, otherwise)?.into(),
            Op::Call(callee, arguments) => self.call_at(callee, arguments)?,
            Op::Next(next) => self.next(next)?.into(),
            Op::Index(subject, index) => {
                let subject = self.eval(subject)?;
                let index = self.eval_sequence(index)?;
                self.index(&subject, &index)?
            }
            Op::Tuple(items) => Typed::tuple(items.iter().map(|item| self.eval_typed(item)).try_collect()?).into(),
            Op::List(items) => self.list_literal(items)?.into_typed().into(),
            Op::Set(Items { items, clauses }) if clauses.is_empty() => Operand::Members(self.eval_all(items)?),
            Op::Set(items) => self
                .build_set(|this, set| this.each_written(items, &mut |this, item| this.insert(set, &item)))?
                .into(),
            Op::Map(items) => self.map_literal(items)?.into(),
            _ => return self.unsupported("a game or a graph is written out with one of its positions"),
        })
    }

    fn negate(&mut self, operand: &Node) -> Step<Typed> {
        let operand = self.eval(operand)?;
        let operand = self.present(&operand)?;
        if operand.ty != Type::Int {
            return self.unsupported("a move leads to the negative of one of its positions");
        }
        let overflow = self.failure();
        Ok(Typed::int(self.code.checked(Checked::Subtract, 0.into(), operand.word(), overflow)))
    }

    /// Whether the code of `test` gets to its end, rather than to the label that it is given.
    pub(super) fn truth_of(&mut self, test: impl FnOnce(&mut Self, Label) -> Step<()>) -> Step<Typed> {
        let truth = self.code.variable(0);
        self.skippable(|this, fails| {
            test(this, fails)?;
            this.code.set(truth, 1);
            Ok(())
        })?;
        Ok(Typed::truth(truth))
    }

    /// Jumps to `label` if the condition `node` has this truth.
    pub(super) fn jump_when(&mut self, node: &Node, truth: bool, label: Label) -> Step<()> {
        if matches!(node.op, Op::Not(_) | Op::All(_) | Op::Any(_)) && !self.is_interpreted(node) {
            return crate::base::deeper(|| self.connect(node, truth, label));
        }
        let condition = self.eval(node)?;
        let condition = self.word_of(&Type::Bool, &condition)?;
        self.code.branch(condition, truth, label);
        Ok(())
    }

    /// The same for `not`, `and` and `or`, which stop at the first operand that decides them.
    fn connect(&mut self, node: &Node, truth: bool, label: Label) -> Step<()> {
        let (operands, decisive) = match &node.op {
            Op::Not(operand) => return self.jump_when(operand, !truth, label),
            Op::All(operands) => (operands, false),
            Op::Any(operands) => (operands, true),
            _ => unreachable!("only these are connectives"),
        };
        self.skippable(|this, after| {
            let (last, others) = operands.split_last().expect("a connective has operands");
            for operand in others {
                this.jump_when(operand, decisive, if decisive == truth { label } else { after })?;
            }
            this.jump_when(last, truth, label)
        })
    }

    fn comparison_chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Step<Word> {
        let mut left = self.eval(first)?;
        if let [(comparison, right)] = rest {
            let right = self.eval_sequence(right)?;
            return self.compare(*comparison, &left, &right);
        }
        let truth = self.truth_of(|this, fails| {
            for (comparison, right) in rest {
                let right = this.eval(right)?;
                let holds = this.compare(*comparison, &left, &right)?;
                this.code.jump_unless(holds, fails);
                left = right;
            }
            Ok(())
        })?;
        Ok(truth.word())
    }

    fn choose(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> Step<Typed> {
        let mut values = Vec::new();
        let conditions = branches.iter().map(|(condition, then)| (Some(condition), then));
        for (condition, then) in conditions.chain([(None, otherwise)]) {
            self.skippable(|this, next| {
                if let Some(condition) = condition {
                    this.jump_when(condition, false, next)?;
                }
                let value = this.eval_typed(then)?;
                let label = this.code.jump_ahead();
                values.push((label, value));
                Ok(())
            })?;
        }
        self.merge(values)
    }

    pub(super) fn run(&mut self, step: &code::Step) -> Step<()> {
        match &step.action {
            Action::Let(pattern, value) => {
                let value = self.eval(value)?;
                self.bind(pattern, value)
            }
            Action::Assert(condition, clauses, _) => self.each_binding(clauses, Consumer::MayStop, &mut |this| {
                let failure = this.failure();
                this.jump_when(condition, false, failure)
            }),
            _ => Err(Stop::Refused(Obstacle::lasting("its rules do more than work out values").at(&step.place))),
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Operand) -> Step<()> {
        match pattern {
            Pattern::Local(slot, _) => self.frame[*slot] = value,
            Pattern::Tuple(parts, _) => {
                for (part, item) in parts.iter().zip(self.unpack(&value, parts.len())?) {
                    self.bind(part, item.into())?;
                }
            }
        }
        Ok(())
    }

    /// The items of a sequence that has to have so many.
    pub(super) fn unpack(&mut self, value: &Operand, count: usize) -> Step<Vec<Typed>> {
        let mut typed = self.present(value)?;
        match &typed.ty {
            Type::Tuple(types) if types.len() == count => return Ok(self.tuple_items(types, &typed.words)),
            Type::Boxed => {
                let unpacked = self.ask(Task::Unpacked, &[typed.into()])?;
                typed = self.typed(&unpacked)?;
            }
            _ => {}
        }
        if !matches!(self.layout(&typed.ty), Layout::Sequence { .. } | Layout::Bits { .. } | Layout::Sorted(_))
            || typed.ty == Type::text()
        {
            return self.fail();
        }
        let list = self.as_list(typed)?;
        self.ensure(Binary::Equal, list.length, count as i64);
        (0..count as i64).map(|index| self.item(&list, index.into())).collect()
    }
}
