//! Loops over whatever a `for` can go through. The code of a loop's body is written by a callback, so a generator or a
//! comprehension feeds its consumer directly, and no list is made in between.

use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Checked, Word};
use crate::compiler::typed::compiled::header;
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::Value;
use crate::eval::code::{Body, Clause, Items, Node, Op};
use crate::syntax::ast::Arithmetic;

/// Writes the code for one item.
pub type Visit<'v, 'a> = dyn FnMut(&mut Generator<'a>, Operand) -> Step<()> + 'v;

/// What takes the items of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consumer {
    /// It may leave the loop early, so a list must be made first, in case a later item is a mistake.
    MayStop,
    /// It takes them all, and its code may be written more than once.
    TakesAll,
    /// The same, for a built-in such as `sum`, to which a string or a map is one item.
    Spreads,
    /// It takes them all, and keeps nothing that was built for one.
    ListsMoves,
}

impl<'a> Generator<'a> {
    /// Runs `body` on each index below `count`.
    pub(super) fn repeat(&mut self, count: Word, body: impl FnOnce(&mut Self, Word) -> Step<()>) -> Step<()> {
        self.count_turns(count);
        self.count_up(0.into(), count, body)
    }

    fn count_up(&mut self, start: Word, end: Word, body: impl FnOnce(&mut Self, Word) -> Step<()>) -> Step<()> {
        let index = self.code.variable(start);
        if let Word::Constant(0..) = start {
            self.draft.counters.push(index.into());
        }
        self.skippable(|this, done| {
            this.code.require(Binary::Less, index, end, done);
            let again = this.code.here();
            body(this, index.into())?;
            this.code.update(index, Binary::Add, 1);
            let goes_on = this.code.binary(Binary::Less, index, end);
            this.code.jump_if(goes_on, again);
            Ok(())
        })
    }

    pub(super) fn range_length(&mut self, start: Word, end: Word) -> Word {
        let overflow = self.failure();
        let length = self.code.checked(Checked::Subtract, end, start, overflow);
        self.code.binary(Binary::Max, length, 0)
    }

    pub(super) fn each(&mut self, source: &Operand, visit: &mut Visit<'_, 'a>) -> Step<()> {
        match source {
            Operand::Range(start, end) => {
                return self.count_up(*start, *end, |this, index| {
                    this.count_turns(1);
                    visit(this, Typed::int(index).into())
                });
            }
            Operand::Closure(function, captured) if let Body::Generator(item, clauses) = &function.0.body => {
                let mut outer = self.new_frame(function, captured, source);
                std::mem::swap(&mut self.frame, &mut outer);
                let written = self.each_binding(clauses, Consumer::MayStop, &mut |this| {
                    let item = this.eval(item)?;
                    this.in_frame(&mut outer, |this| visit(this, item))
                });
                self.frame = outer;
                return written;
            }
            // As a list, a fixed set adds nothing to the universe of the sets that change.
            Operand::Fixed(_) if let Some(Value::Set(_)) = self.peek(source) => {
                let items = self.ask(Task::Items, std::slice::from_ref(source))?;
                return self.each(&items, visit);
            }
            _ => {}
        }
        let mut source = self.present(source)?;
        if source.ty == Type::Boxed {
            let items = self.ask(Task::Items, &[source.into()])?;
            source = self.typed(&items)?;
        }
        match &source.ty {
            Type::Set(_) => self.each_member(&source, visit),
            Type::Map(..) => self.each_entry(&source, &mut |this, key, _| visit(this, key.into())),
            Type::Sequence(..) | Type::Tuple(_) | Type::Letter => {
                let list = self.as_list(source)?;
                self.repeat(list.length, |this, index| {
                    let item = this.item(&list, index)?;
                    visit(this, item.into())
                })
            }
            _ => self.fail(),
        }
    }

    /// Goes through the value of `node`, without making it if that can be helped.
    pub(super) fn each_of(&mut self, node: &Node, consumer: Consumer, visit: &mut Visit<'_, 'a>) -> Step<()> {
        let may_repeat = matches!(consumer, Consumer::TakesAll | Consumer::Spreads);
        let is_list = |node: &Node| matches!(node.op, Op::List(_));
        match &node.op {
            _ if self.is_interpreted(node) => {}
            Op::List(written) if may_repeat || written.items.len() == 1 && written.clauses.is_empty() => {
                return self.each_written(written, visit);
            }
            Op::Arithmetic(first, rest)
                if may_repeat
                    && is_list(first)
                    && rest.iter().all(|link| link.0 == Arithmetic::Add && is_list(&link.1)) =>
            {
                let mut lists = [&**first].into_iter().chain(rest.iter().map(|link| &link.1));
                return lists.try_for_each(|list| self.each_of(list, consumer, visit));
            }
            // A lazy sequence is equal only to itself, so it is listed before it is kept.
            Op::Call(callee, arguments)
                if node
                    .builtin()
                    .is_some_and(|builtin| matches!(builtin.name(), "subsets" | "permutations")) =>
            {
                let operands = [vec![self.eval(callee)?], self.eval_all(&arguments.values)?].concat();
                let names = arguments.names.iter().map(|name| name.text.clone()).collect();
                let items = self.ask(Task::ItemsOfCall(names), &operands)?;
                return self.each(&items, visit);
            }
            _ => {}
        }
        let source = self.eval_sequence(node)?;
        if consumer == Consumer::Spreads && !self.is_sequence(&source)? {
            return self.unsupported("this takes a list");
        }
        self.each(&source, visit)
    }

    fn is_sequence(&mut self, operand: &Operand) -> Step<bool> {
        Ok(match operand {
            Operand::Fixed(_) | Operand::Typed(_) => matches!(
                self.present(operand)?.ty,
                Type::Sequence(SequenceKind::List | SequenceKind::Tuple, _) | Type::Tuple(_) | Type::Set(_)
            ),
            _ => true,
        })
    }

    /// Goes through the items in brackets or braces. It writes the code of `visit` once for each that is written out.
    pub(super) fn each_written(&mut self, Items { items, clauses }: &Items, visit: &mut Visit<'_, 'a>) -> Step<()> {
        self.each_binding(clauses, Consumer::MayStop, &mut |this| {
            for item in items {
                let item = this.eval(item)?;
                visit(this, item)?;
            }
            Ok(())
        })
    }

    pub(super) fn each_binding(
        &mut self,
        clauses: &[Clause],
        consumer: Consumer,
        visit: &mut dyn FnMut(&mut Self) -> Step<()>,
    ) -> Step<()> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => self.skippable(|this, skip| {
                this.jump_when(condition, false, skip)?;
                crate::base::deeper(|| this.each_binding(rest, consumer, visit))
            }),
            [Clause::For(pattern, source), rest @ ..] => self.each_of(source, consumer, &mut |this, item| {
                let top = (consumer == Consumer::ListsMoves).then(|| this.code.load(header::TOP));
                this.bind(pattern, item)?;
                crate::base::deeper(|| this.each_binding(rest, consumer, visit))?;
                top.inspect(|&top| this.code.store(header::TOP, top));
                Ok(())
            }),
        }
    }
}
