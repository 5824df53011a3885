//! The comparison operators. Each gives the word of a truth.

use super::lists::List;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Word};
use crate::compiler::typed::compiled::Helper;
use crate::compiler::typed::data::{Layout, SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::Value;
use crate::eval::value::contents;
use crate::syntax::ast::Comparison::{self, *};

const MOST_INTEGERS_COMPARED: usize = 8;

/// The items of a short list, tuple or set of integers.
fn few_integers(value: &Value) -> Option<Vec<i64>> {
    if !value.is_sequence() || value.known_length()? > MOST_INTEGERS_COMPARED.into() {
        return None;
    }
    let items = value.list_items().map_or_else(|| contents(value), Iterator::collect);
    items
        .iter()
        .map(|item| if let Value::Int(number) = item { Some(*number) } else { None })
        .collect()
}

impl Generator<'_> {
    pub(super) fn compare(&mut self, comparison: Comparison, left: &Operand, right: &Operand) -> Step<Word> {
        let compiled = match comparison {
            Unequal | NotIn => {
                let opposite = self.compare(if comparison == Unequal { Equal } else { In }, left, right)?;
                return Ok(self.code.not(opposite));
            }
            Greater => return self.compare(Less, right, left),
            AtLeast => return self.compare(AtMost, right, left),
            Equal => {
                let a = self.typed(left)?;
                let b = self.typed(right)?;
                self.equal(a, b)?
            }
            Less | AtMost => self.precedes(comparison == Less, left, right)?,
            In => self.contains(right, left)?,
        };
        match compiled {
            Some(truth) => Ok(truth),
            None => Ok(self
                .ask_for(&Type::Bool, Task::Compare(comparison), &[left.clone(), right.clone()])?
                .word()),
        }
    }

    /// These give `None` if only the interpreter can tell.
    pub(super) fn equal(&mut self, a: Typed, b: Typed) -> Step<Option<Word>> {
        match (&a.ty, &b.ty) {
            (Type::None, Type::Optional(_)) => return Ok(Some(b.word())),
            (Type::Optional(_), Type::None) => return Ok(Some(a.word())),
            (Type::None, other) | (other, Type::None) if *other != Type::Boxed => {
                return Ok(Some(i64::from(*other == Type::None).into()));
            }
            _ if !a.ty.join(&b.ty).is_comparable() => return Ok(None),
            _ => {}
        }
        let (a, b) = self.unify(a, b)?;
        let layout = self.layout(&a.ty);
        let difference = match &layout {
            _ if layout.is_flat() => {
                let mut difference = Word::from(0);
                for (&a, &b) in a.words.iter().zip(&b.words) {
                    let own = self.code.binary(Binary::Xor, a, b);
                    difference = self.code.binary(Binary::Or, difference, own);
                }
                difference
            }
            Layout::Sequence { item, .. } if item.is_flat() => {
                let a = self.as_list(a)?;
                let b = self.as_list(b)?;
                return self.have_same_words(&a, &b).map(Some);
            }
            _ => self.order(&a, &b),
        };
        Ok(Some(self.code.not(difference)))
    }

    fn have_same_words(&mut self, a: &List, b: &List) -> Step<Word> {
        let truth = self.truth_of(|this, differs| {
            this.code.require(Binary::Equal, a.length, b.length, differs);
            let size = this.size_of(a, b.length);
            this.repeat(size, |this, index| {
                let [a, b] = [a, b].map(|list| {
                    let address = this.code.add(list.address, index);
                    this.code.load(address)
                });
                this.code.require(Binary::Equal, a, b, differs);
                Ok(())
            })
        })?;
        Ok(truth.word())
    }

    /// -1, 0 or 1, in the order of `sort`. They have the same type, which is comparable.
    fn order(&mut self, a: &Typed, b: &Typed) -> Word {
        let addresses = [a, b].map(|typed| self.spill(&typed.words));
        self.help(Helper::Compare(self.layout(&a.ty)), &addresses)
    }

    fn precedes(&mut self, is_strict: bool, left: &Operand, right: &Operand) -> Step<Option<Word>> {
        let comparison = if is_strict { Binary::Less } else { Binary::AtMost };
        let b = self.present(right)?;
        if let (Operand::Members(members), Type::Set(_), false) = (left, &b.ty, is_strict) {
            let mut has_all = Word::from(1);
            for member in members {
                let has_this = self.compare(In, member, right)?;
                has_all = self.code.binary(Binary::And, has_all, has_this);
            }
            return Ok(Some(has_all));
        }
        let a = self.present(left)?;
        if let (Type::Set(_), Type::Set(_)) = (&a.ty, &b.ty) {
            let mut truth = self.is_subset(a.clone(), b.clone())?;
            if is_strict {
                let [a, b] = [a, b].map(|set| self.set_length(&set));
                let is_smaller = self.code.binary(Binary::Less, a, b);
                truth = self.code.binary(Binary::And, truth, is_smaller);
            }
            return Ok(Some(truth));
        }
        if !a.ty.join(&b.ty).is_ordered() {
            return Ok(None);
        }
        let (a, b) = self.unify(a, b)?;
        if let Type::Int | Type::Bool | Type::Letter = a.ty {
            return Ok(Some(self.code.binary(comparison, a.word(), b.word())));
        }
        let order = self.order(&a, &b);
        Ok(Some(self.code.binary(comparison, order, 0)))
    }

    fn contains(&mut self, whole: &Operand, part: &Operand) -> Step<Option<Word>> {
        let item = self.typed(part)?;
        if let Operand::Range(start, end) = *whole {
            if item.ty != Type::Int {
                return Ok(None);
            }
            let is_late_enough = self.code.binary(Binary::AtMost, start, item.word());
            let is_early_enough = self.code.binary(Binary::Less, item.word(), end);
            return Ok(Some(self.code.binary(Binary::And, is_late_enough, is_early_enough)));
        }
        if !item.ty.is_comparable() {
            return Ok(None);
        }
        if let Operand::Closure(..) | Operand::Members(_) = whole {
            let list = self.collect(whole)?;
            return self.has_item(&list, item).map(Some);
        }

        // On a fixed collection, a query is a table. A few constants are quicker still, and need no room.
        if let Some(numbers) = self.as_constant(whole).and_then(|value| few_integers(&value))
            && item.ty == Type::Int
        {
            let mut is_found = Word::from(0);
            for number in numbers {
                let is_this = self.code.binary(Binary::Equal, item.word(), number);
                is_found = self.code.binary(Binary::Or, is_found, is_this);
            }
            return Ok(Some(is_found));
        }
        if whole.is_fixed() && self.layout(&item.ty).is_flat() {
            return Ok(None);
        }
        let collection = self.present(whole)?;
        Ok(match &collection.ty {
            Type::Set(member) if !member.has(&|ty| matches!(ty, Type::None | Type::Optional(_))) => {
                Some(self.unless_none(item, |this, item| this.has_member(collection, item))?)
            }
            Type::Set(_) => Some(self.has_member(collection, item)?),
            Type::Map(..) => Some(self.has_key(&collection, part)?),
            Type::Letter | Type::Sequence(SequenceKind::Text, _) => self.has_substring(collection, item)?,
            Type::Sequence(..) | Type::Tuple(_) if collection.ty.is_comparable() => {
                let list = self.as_list(collection)?;
                Some(self.has_item(&list, item)?)
            }
            _ => None,
        })
    }

    /// False for `none`, and otherwise what `test` says.
    fn unless_none(&mut self, value: Typed, test: impl FnOnce(&mut Self, Typed) -> Step<Word>) -> Step<Word> {
        let Type::Optional(inner) = &value.ty else {
            return if value.ty == Type::None { Ok(0.into()) } else { test(self, value) };
        };
        let truth = self.truth_of(|this, fails| {
            this.code.jump_if(value.word(), fails);
            let holds = test(this, Typed::new((**inner).clone(), &value.words[1..]))?;
            this.code.jump_unless(holds, fails);
            Ok(())
        })?;
        Ok(truth.word())
    }

    fn has_substring(&mut self, text: Typed, part: Typed) -> Step<Option<Word>> {
        let text = self.as_list(text)?;
        if part.ty == Type::Letter {
            return self.has_item(&text, part).map(Some);
        }
        Ok((part.ty == Type::text())
            .then(|| self.help(Helper::Contains, &[text.address, text.length, part.words[0], part.words[1]])))
    }

    pub(super) fn has_item(&mut self, list: &List, wanted: Typed) -> Step<Word> {
        let index = self.index_of_item(list, wanted)?;
        Ok(self.code.binary(Binary::Less, index, list.length))
    }

    /// That of the first such item, or else the length.
    pub(super) fn index_of_item(&mut self, list: &List, wanted: Typed) -> Step<Word> {
        let found = self.code.variable(list.length);
        self.skippable(|this, done| {
            this.repeat(list.length, |this, index| {
                let item = this.item(list, index)?;
                let Some(is_equal) = this.equal(item, wanted)? else {
                    return this.unsupported("a list holds positions");
                };
                this.skippable(|this, next| {
                    this.code.jump_unless(is_equal, next);
                    this.code.set(found, index);
                    this.code.jump(done);
                    Ok(())
                })
            })
        })?;
        Ok(found.into())
    }
}
