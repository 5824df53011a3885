//! The built-ins on numbers and collections that have code of their own. Any other is a query on its arguments.

use super::lists::List;
use super::loops::{Consumer, Visit};
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Checked, Word};
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::code::{Arguments, Body, Node, Op};
use crate::eval::{Builtin, Value};
use crate::syntax::ast::{Arithmetic, Comparison};
use itertools::Itertools;

/// A call of a built-in, whose arguments are known to fit its signature.
#[derive(Clone, Copy)]
pub struct Call<'n> {
    pub builtin: &'static Builtin,
    pub site: &'n Arguments,
}

impl<'n> Call<'n> {
    /// The arguments without names.
    fn unnamed(self) -> &'n [Node] {
        &self.site.values[..self.site.values.len() - self.site.names.len()]
    }

    pub fn given(self, name: &str) -> Option<&'n Node> {
        if let Some(index) = self.site.names.iter().position(|own| *own.text == *name) {
            return Some(&self.site.values[self.unnamed().len() + index]);
        }
        let parameters = self.builtin.parameters();
        let index = parameters.names.iter().position(|own| *own == name)?;
        self.unnamed().get(index).filter(|_| !parameters.variadic)
    }

    pub fn required(self, name: &str) -> &'n Node {
        self.given(name).expect("a call has been checked against its signature")
    }
}

impl<'a> Generator<'a> {
    pub(super) fn builtin(&mut self, builtin: &'static Builtin, site: &Arguments) -> Step<Operand> {
        let call = Call { builtin, site };
        let items = || call.required("items");
        let typed = match builtin.name() {
            "abs" => self.abs(call.required("x"))?,
            "sum" => return self.reduce(call, 0, Arithmetic::Add),
            "product" => return self.reduce(call, 1, Arithmetic::Multiply),
            "xor" => self.xor(call)?,
            "min" | "max" => return self.extreme(call),
            "len" => self.len(items())?,
            "any" | "all" => self.any_or_all(items(), builtin.name() == "any")?,
            "first" => return self.first(call),
            "fold" => return self.fold_call(call),
            "list" => self.listed(items())?.into_typed(),
            "set" if let Some(items) = call.given("items") => self.build_set(|this, set| {
                this.each_of(items, Consumer::TakesAll, &mut |this, item| this.insert(set, &item))
            })?,
            "sort" => self.sort(call)?.into_typed(),
            "unique" => {
                let list = self.comparable_copy(items())?;
                self.drop_repeats(&list).into_typed()
            }
            "reverse" => self.reverse(items())?.into_typed(),
            "enumerate" | "zip" => self.zip(call)?.into_typed(),
            "index_of" => return self.index_of(call),
            "slice" => self.slice_call(call)?.into_typed(),
            "replace" => self.replace(call)?,
            "joined" => self.joined(call)?.into_typed(),
            "keys" | "values" | "items" => self.entries(call)?.into_typed(),
            _ => return self.graph_builtin(call),
        };
        Ok(typed.into())
    }

    /// Leaves the built-in to the interpreter, but not its arguments.
    pub(super) fn ask_builtin(&mut self, call: Call<'_>) -> Step<Operand> {
        let mut operands = vec![self.constant(Value::Builtin(call.builtin))];
        for node in &call.site.values {
            let operand = self.eval(node)?;
            // A box is kept for good, so one that the interpreter would make only to be given it back is never made.
            if matches!((&operand, &node.op), (Operand::Typed(Typed { ty: Type::Boxed, .. }), Op::Call(..))) {
                return self.unsupported("one of its positions is given to a built-in");
            }
            operands.push(operand);
        }
        self.ask(Task::Call(call.site.names.iter().map(|name| name.text.clone()).collect()), &operands)
    }

    /// The items of any sequence.
    pub(super) fn listed(&mut self, node: &Node) -> Step<List> {
        let operand = self.eval_sequence(node)?;
        if let Operand::Closure(..) | Operand::Range(..) = operand {
            return self.collect(&operand);
        }
        let typed = self.present(&operand)?;
        Ok(self.as_list(typed)?.of_kind(SequenceKind::List))
    }

    fn comparable_copy(&mut self, node: &Node) -> Step<List> {
        let list = self.listed(node)?;
        if !list.item.is_comparable() {
            return self.unsupported("its positions are compared");
        }
        self.concatenate(vec![list])
    }

    /// The arguments that `items...` stands for, or the items of the only one.
    fn each_spread(&mut self, call: Call<'_>, visit: &mut Visit<'_, 'a>) -> Step<()> {
        if let [only] = call.unnamed() {
            return self.each_of(only, Consumer::Spreads, visit);
        }
        for node in call.unnamed() {
            let item = self.eval(node)?;
            visit(self, item)?;
        }
        Ok(())
    }

    fn eval_integer(&mut self, node: &Node) -> Step<Word> {
        let operand = self.eval(node)?;
        self.integer(&operand)
    }

    /// Unlike `word_of`, this leaves a fraction or a large integer to the interpreter at once.
    fn integer(&mut self, operand: &Operand) -> Step<Word> {
        let typed = self.present(operand)?;
        if typed.ty != Type::Int {
            return self.unsupported("one of its positions is used as a number");
        }
        Ok(typed.word())
    }

    fn abs(&mut self, node: &Node) -> Step<Typed> {
        let number = self.eval_integer(node)?;
        let overflow = self.failure();
        let negative = self.code.checked(Checked::Subtract, 0.into(), number, overflow);
        Ok(Typed::int(self.code.binary(Binary::Max, number, negative)))
    }

    fn reduce(&mut self, call: Call<'_>, start: i64, operator: Arithmetic) -> Step<Operand> {
        let step = |this: &mut Self, total: Operand, item: Operand| {
            let item = this.present(&item)?;
            let is_game = |ty: &Type| *ty == Type::Game && operator == Arithmetic::Add;
            if item.ty != Type::Int && !is_game(&item.ty) {
                return this.unsupported("a sum mixes its positions with other games");
            }
            this.arithmetic(operator, &total, &item.into())
        };
        self.fold("total", &Typed::int(start).into(), |this, visit| this.each_spread(call, visit), step)
    }

    fn xor(&mut self, call: Call<'_>) -> Step<Typed> {
        let total = self.code.variable(0);
        self.each_spread(call, &mut |this, item| {
            let number = this.integer(&item)?;
            this.ensure(Binary::AtMost, 0, number);
            this.code.update(total, Binary::Xor, number);
            Ok(())
        })?;
        Ok(Typed::int(total))
    }

    /// What `by:` makes of an item.
    fn key_of(&mut self, by: Option<&Operand>, item: &Operand) -> Step<Typed> {
        let key = match by {
            Some(by) => self.call(by, vec![item.clone()], &[])?,
            None => item.clone(),
        };
        self.present(&key)
    }

    fn extreme(&mut self, call: Call<'_>) -> Step<Operand> {
        let is_min = call.builtin.name() == "min";
        let by = call.given("by").map(|by| self.eval(by)).transpose()?;
        if let ([a, b], None) = (call.unnamed(), &by) {
            let start = self.code.mark();
            if let [a, b] = [self.eval_typed(a)?, self.eval_typed(b)?]
                && a.ty == Type::Int
                && b.ty == Type::Int
            {
                let operation = if is_min { Binary::Min } else { Binary::Max };
                return Ok(Typed::int(self.code.binary(operation, a.word(), b.word())).into());
            }
            self.code.cut(start);
        }

        let has_any = self.code.variable(0);
        let extreme = self.code.variable(if is_min { i64::MAX } else { i64::MIN });
        let mut best = self.accumulator("best");
        let mut best_key = self.accumulator("best key");
        self.each_spread(call, &mut |this, item| {
            let key = this.key_of(by.as_ref(), &item)?;
            if !key.ty.is_ordered() {
                return this.unsupported("its positions are compared");
            }
            // Whether an integer is better is hard to predict, so its code does not branch on that.
            if key.ty == Type::Int && by.is_none() && best.holds_only(&Type::Int) {
                let better = this
                    .code
                    .binary(if is_min { Binary::Min } else { Binary::Max }, extreme, key.word());
                this.code.set(extreme, better);
                this.code.set(has_any, 1);
                this.assign(&mut best_key, &Typed::int(better).into())?;
                return this.assign(&mut best, &Typed::int(better).into());
            }
            let key = Operand::from(key);
            this.skippable(|this, is_no_better| {
                this.skippable(|this, is_first| {
                    this.code.jump_unless(has_any, is_first);
                    let so_far = this.read(&mut best_key)?;
                    let is_better =
                        this.compare(if is_min { Comparison::Less } else { Comparison::Greater }, &key, &so_far)?;
                    this.code.jump_unless(is_better, is_no_better);
                    Ok(())
                })?;
                this.code.set(has_any, 1);
                this.assign(&mut best_key, &key)?;
                this.assign(&mut best, &item)
            })
        })?;
        self.fail_unless(has_any);
        self.read(&mut best)
    }

    fn len(&mut self, node: &Node) -> Step<Typed> {
        let count = self.code.variable(0);
        let count_one: &mut Visit<'_, 'a> = &mut |this, _| {
            this.code.update(count, Binary::Add, 1);
            Ok(())
        };
        if matches!(node.op, Op::List(_)) {
            self.each_of(node, Consumer::TakesAll, count_one)?;
            return Ok(Typed::int(count));
        }
        let typed = match self.eval_sequence(node)? {
            Operand::Range(start, end) => return Ok(Typed::int(self.range_length(start, end))),
            generator @ Operand::Closure(..) => return self.each(&generator, count_one).map(|()| Typed::int(count)),
            operand => self.present(&operand)?,
        };
        Ok(Typed::int(match &typed.ty {
            Type::Letter => 1.into(),
            Type::Tuple(items) => (items.len() as i64).into(),
            Type::Sequence(..) => typed.words[1],
            Type::Map(..) => Self::values_of(&typed).length,
            Type::Set(_) => self.set_length(&typed),
            _ => return self.unsupported("one of its positions is given to a built-in"),
        }))
    }

    fn any_or_all(&mut self, node: &Node, decisive: bool) -> Step<Typed> {
        let is_undecided = self.truth_of(|this, decided| {
            this.each_of(node, Consumer::MayStop, &mut |this, item| {
                let truth = this.word_of(&Type::Bool, &item)?;
                this.code.branch(truth, decisive, decided);
                Ok(())
            })
        })?;
        Ok(if decisive {
            Typed::truth(self.code.not(is_undecided.word()))
        } else {
            is_undecided
        })
    }

    fn first(&mut self, call: Call<'_>) -> Step<Operand> {
        let default = match call.given("default") {
            Some(node) => self.eval(node)?,
            None => self.constant(Value::None),
        };
        let mut first = self.accumulator("first");
        self.assign(&mut first, &default)?;
        self.skippable(|this, found| {
            this.each_of(call.required("items"), Consumer::MayStop, &mut |this, item| {
                this.assign(&mut first, &item)?;
                this.code.jump(found);
                Ok(())
            })
        })?;
        self.read(&mut first)
    }

    fn fold_call(&mut self, call: Call<'_>) -> Step<Operand> {
        let start = self.eval(call.required("start"))?;
        let step = self.eval(call.required("step"))?;
        let is_function = matches!(&step, Operand::Closure(function, _) if matches!(function.0.body, Body::Block(..)));
        if !is_function && !self.as_constant(&step).is_some_and(|step| step.is_callable()) {
            return self.unsupported("a function is used as a value");
        }
        let items =
            |this: &mut Self, visit: &mut Visit<'_, 'a>| this.each_of(call.required("items"), Consumer::MayStop, visit);
        if let Some((copy, replacement)) = self.copy_to_change(&start, &step)? {
            return self.fold("folded", &copy, items, |this, so_far, item| {
                this.step_in_place(&step, replacement, so_far, item)
            });
        }
        self.fold("folded", &start, items, |this, so_far, item| this.call(&step, vec![so_far, item], &[]))
    }

    fn sort(&mut self, call: Call<'_>) -> Step<List> {
        let Some(by) = call.given("by") else {
            let list = self.comparable_copy(call.required("items"))?;
            self.sort_in_place(&list, &list.item);
            return Ok(list);
        };
        let by = self.eval(by)?;
        let keyed = self.gather("keyed", |this, visit| {
            this.each_of(call.required("items"), Consumer::MayStop, &mut |this, item| {
                let pair = vec![this.key_of(Some(&by), &item)?, this.typed(&item)?];
                visit(this, Typed::tuple(pair).into())
            })
        })?;
        let Type::Tuple(types) = &keyed.item else {
            return Ok(keyed);
        };
        if !types[0].is_comparable() {
            return self.unsupported("its positions are compared");
        }
        self.sort_in_place(&keyed, &types[0]);
        self.tabulate(keyed.length, |this, index| {
            let pair = this.item(&keyed, index)?;
            Ok(this.tuple_items(types, &pair.words).remove(1))
        })
    }

    fn reverse(&mut self, node: &Node) -> Step<List> {
        let list = self.listed(node)?;
        let last = self.code.subtract(list.length, 1);
        self.tabulate(list.length, |this, index| {
            let index = this.code.subtract(last, index);
            this.item(&list, index)
        })
    }

    /// `enumerate` is the same, with the index first.
    fn zip(&mut self, call: Call<'_>) -> Step<List> {
        let lists: Vec<List> = call.site.values.iter().map(|node| self.listed(node)).try_collect()?;
        let lengths = lists.iter().map(|list| list.length).collect_vec();
        let length = lengths.into_iter().reduce(|a, b| self.code.binary(Binary::Min, a, b));
        self.tabulate(length.unwrap_or(0.into()), |this, index| {
            let mut row = Vec::new();
            if call.builtin.name() == "enumerate" {
                row.push(Typed::int(index));
            }
            for list in &lists {
                row.push(this.item(list, index)?);
            }
            if row.is_empty() { this.fail() } else { Ok(Typed::tuple(row)) }
        })
    }

    fn index_of(&mut self, call: Call<'_>) -> Step<Operand> {
        if self.is_interpreted(call.required("items")) {
            return self.ask_builtin(call);
        }
        let wanted = self.eval_typed(call.required("item"))?;
        let list = self.listed(call.required("items"))?;
        let index = self.index_of_item(&list, wanted)?;
        let is_missing = self.code.binary(Binary::Equal, index, list.length);
        let index = self.code.select(is_missing, 0, index);
        Ok(Typed::new(Type::None.join(&Type::Int), [is_missing, index]).into())
    }

    fn slice_call(&mut self, call: Call<'_>) -> Step<List> {
        let whole = self.eval(call.required("items"))?;
        let whole = self.present(&whole)?;
        if !matches!(whole.ty, Type::Sequence(..) | Type::Tuple(_) | Type::Letter | Type::Set(_)) {
            return self.unsupported("one of its positions is given to a built-in");
        }
        let list = self.as_list(whole)?;
        let mut start = Word::from(0);
        let mut end = list.length;
        for name in ["from", "until", "through"] {
            let Some(node) = call.given(name) else { continue };
            let bound = self.eval_integer(node)?;
            let bound = self.index_from_start(bound, list.length);
            let bound = self.code.binary(Binary::Min, bound, list.length);
            let bound = self.code.add(bound, i64::from(name == "through"));
            let bound = self.code.binary(Binary::Max, bound, 0);
            match name {
                "from" => start = bound,
                _ => end = self.code.binary(Binary::Min, end, bound),
            }
        }
        let end = self.code.binary(Binary::Max, start, end);
        Ok(self.slice(&list, start, end))
    }

    fn replace(&mut self, call: Call<'_>) -> Step<Typed> {
        let whole = self.eval(call.required("items"))?;
        let whole = self.present(&whole)?;
        let is_owned = self.is_owned(call.required("items"), &whole);
        let key = self.eval(call.required("key"))?;
        let value = self.eval_typed(call.required("value"))?;
        let kind = match whole.ty {
            Type::Map(..) => return self.with_entry(&whole, &key, value),
            Type::Tuple(_) | Type::Sequence(SequenceKind::Tuple, _) => SequenceKind::Tuple,
            Type::Sequence(..) | Type::Letter | Type::Set(_) => SequenceKind::List,
            _ => return self.unsupported("one of its positions is given to a built-in"),
        };
        let index = self.integer(&key)?;
        let list = self.as_list(whole)?.of_kind(kind);
        Ok(self.replace_item(list, index, value, is_owned)?.into_typed())
    }

    fn joined(&mut self, call: Call<'_>) -> Step<List> {
        let separator = call.given("separator").map(|node| self.eval(node)).transpose()?;
        if separator.and_then(|separator| self.as_constant(&separator)) != Some("".into()) {
            return self.unsupported("one of its positions is given to a built-in");
        }
        let letters = self.gather("letters", |this, visit| {
            this.each_of(call.required("items"), Consumer::TakesAll, &mut |this, item| match this.present(&item)? {
                letter @ Typed { ty: Type::Letter, .. } => visit(this, letter.into()),
                text if text.ty == Type::text() => this.each(&text.into(), visit),
                _ => this.unsupported("one of its positions is given to a built-in"),
            })
        })?;
        Ok(List { kind: SequenceKind::Text, item: Type::Letter, ..letters })
    }

    fn entries(&mut self, call: Call<'_>) -> Step<List> {
        let map = self.eval(call.required("map"))?;
        let map = self.present(&map)?;
        if !matches!(map.ty, Type::Map(..)) {
            return self.unsupported("one of its positions is given to a built-in");
        }
        self.sees_key_order = true;
        if call.builtin.name() == "values" {
            return Ok(Self::values_of(&map));
        }
        self.gather("entries", |this, visit| {
            this.each_entry(&map, &mut |this, key, value| {
                let item = if call.builtin.name() == "keys" {
                    key
                } else {
                    Typed::tuple(vec![key, value])
                };
                visit(this, item.into())
            })
        })
    }
}
