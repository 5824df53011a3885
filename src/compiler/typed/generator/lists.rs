//! Lists, strings and tuples of any length: an address and a length. A slice is a view, and costs no copy.

use super::accumulators::CommonType;
use super::loops::Visit;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Checked, Register, Word};
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::Value;
use crate::eval::code::Items;
use itertools::Itertools;

const FIRST_CAPACITY: i64 = 16;
/// No heap has room for more.
const MOST_ITEMS: i64 = 1 << 30;

#[derive(Clone)]
pub struct List {
    pub kind: SequenceKind,
    pub item: Type,
    pub address: Word,
    pub length: Word,
}

/// A list that grows at its end, by doubling its room.
pub struct ListBuilder {
    pub item: CommonType,
    address: Register,
    length: Register,
    capacity: Register,
}

impl List {
    pub fn into_typed(self) -> Typed {
        Typed::new(Type::Sequence(self.kind, Box::new(self.item)), [self.address, self.length])
    }

    pub fn of_kind(self, kind: SequenceKind) -> Self {
        Self { kind, ..self }
    }
}

impl<'a> Generator<'a> {
    /// The items that a loop would go through. A string or a tuple keeps its kind.
    pub(super) fn as_list(&mut self, typed: Typed) -> Step<List> {
        let wider = match &typed.ty {
            Type::Sequence(kind, item) => {
                return Ok(List {
                    kind: *kind,
                    item: (**item).clone(),
                    address: typed.words[0],
                    length: typed.words[1],
                });
            }
            Type::Letter => Type::text(),
            Type::Tuple(types) => Type::tuple_of_any_length(types),
            _ => return self.collect(&typed.into()),
        };
        let converted = self.convert(typed, &wider)?;
        self.as_list(converted)
    }

    pub(super) fn collect(&mut self, source: &Operand) -> Step<List> {
        self.gather("collected", |this, visit| this.each(source, visit))
    }

    /// The list of the items that `items` goes through.
    pub(super) fn gather(
        &mut self,
        role: &'static str,
        items: impl FnOnce(&mut Self, &mut Visit<'_, 'a>) -> Step<()>,
    ) -> Step<List> {
        let mut list = self.list_builder(role);
        items(self, &mut |this, item| {
            let item = this.typed(&item)?;
            let item = this.fit(&mut list.item, item)?;
            this.push(&list, &item.words);
            Ok(())
        })?;
        Ok(Self::built(&list))
    }

    pub(super) fn list_builder(&mut self, role: &'static str) -> ListBuilder {
        let [address, length, capacity] = [(); 3].map(|()| self.code.variable(0));
        ListBuilder { item: self.common_type(role), address, length, capacity }
    }

    pub(super) fn push(&mut self, list: &ListBuilder, words: &[Word]) {
        let stride = words.len() as i64;
        let used = self.code.multiply(list.length, stride);
        let has_room = self.code.label();
        self.code.require(Binary::Equal, list.length, list.capacity, has_room);
        let doubled = self.code.multiply(list.capacity, 2);
        let capacity = self.code.binary(Binary::Max, doubled, FIRST_CAPACITY);
        let size = self.code.multiply(capacity, stride);
        let address = self.allocate(size);
        self.code.copy(address, list.address.into(), used);
        self.code.set(list.address, address);
        self.code.set(list.capacity, capacity);
        self.code.place(has_room);
        let end = self.code.add(list.address, used);
        self.code.store_all(end, words);
        self.code.update(list.length, Binary::Add, 1);
    }

    pub(super) fn built(list: &ListBuilder) -> List {
        List {
            kind: SequenceKind::List,
            item: list.item.ty.clone(),
            address: list.address.into(),
            length: list.length.into(),
        }
    }

    pub(super) fn list_literal(&mut self, written: &Items) -> Step<List> {
        if !written.clauses.is_empty() {
            return self.gather("items", |this, visit| this.each_written(written, visit));
        }
        let items = written.items.iter().map(|item| self.eval_typed(item)).try_collect()?;
        self.list_of(SequenceKind::List, items)
    }

    pub(super) fn list_of(&mut self, kind: SequenceKind, items: Vec<Typed>) -> Step<List> {
        let item = items.iter().fold(Type::Never, |all, item| all.join(&item.ty));
        let length = Word::from(items.len() as i64);
        let mut words = Vec::new();
        for own in items {
            words.extend(self.convert(own, &item)?.words);
        }
        let address = self.allocate(words.len() as i64);
        self.code.store_all(address, &words);
        Ok(List { kind, item, address, length })
    }

    /// How many words so many of a list's items take.
    pub(super) fn size_of(&mut self, list: &List, count: Word) -> Word {
        self.code.multiply(count, self.width(&list.item) as i64)
    }

    pub(super) fn item_address(&mut self, list: &List, index: Word) -> Word {
        let offset = self.size_of(list, index);
        self.code.add(list.address, offset)
    }

    /// The index must be in range.
    pub(super) fn item(&mut self, list: &List, index: Word) -> Step<Typed> {
        if list.item == Type::Never {
            return self.fail();
        }
        let address = self.item_address(list, index);
        Ok(Typed::new(list.item.clone(), self.code.load_all(address, self.width(&list.item))))
    }

    /// A new list of `length` items, each made from its index.
    pub(super) fn tabulate(
        &mut self,
        length: Word,
        item_at: impl FnOnce(&mut Self, Word) -> Step<Typed>,
    ) -> Step<List> {
        self.gather("tabulated", |this, visit| {
            this.repeat(length, |this, index| {
                let item = item_at(this, index)?;
                visit(this, item.into())
            })
        })
    }

    /// The same list, with items of a wider type.
    pub(super) fn with_items_of(&mut self, list: List, item: &Type) -> Step<List> {
        if list.item == *item || list.item == Type::Never {
            return Ok(List { item: item.clone(), ..list });
        }
        let mut wider = List { item: item.clone(), ..list.clone() };
        let size = self.size_of(&wider, list.length);
        wider.address = self.allocate(size);
        self.repeat(list.length, |this, index| {
            let own = this.item(&list, index)?;
            let own = this.convert(own, item)?;
            let address = this.item_address(&wider, index);
            this.code.store_all(address, &own.words);
            Ok(())
        })?;
        Ok(wider)
    }

    /// One after another, in a list that nothing else holds.
    pub(super) fn concatenate(&mut self, lists: Vec<List>) -> Step<List> {
        let item = lists.iter().fold(Type::Never, |all, list| all.join(&list.item));
        let lists: Vec<List> = lists.into_iter().map(|list| self.with_items_of(list, &item)).try_collect()?;
        let pieces = lists.iter().map(|list| (list.address, list.length)).collect_vec();
        let (address, length) = self.join_records(&pieces, self.width(&item));
        Ok(List { kind: lists[0].kind, item, address, length })
    }

    /// Each piece is the address and the number of some records of `stride` words. So is the result.
    pub(super) fn join_records(&mut self, pieces: &[(Word, Word)], stride: usize) -> (Word, Word) {
        let length = pieces.iter().fold(Word::from(0), |total, piece| self.code.add(total, piece.1));
        let size = self.code.multiply(length, stride as i64);
        if !matches!(size, Word::Constant(_)) {
            self.count_turns(size);
        }
        let start = self.allocate(size);
        let mut end = start;
        for &(address, count) in pieces {
            let size = self.code.multiply(count, stride as i64);
            self.code.copy(end, address, size);
            end = self.code.add(end, size);
        }
        (start, length)
    }

    pub(super) fn repeated(&mut self, list: List, times: Word) -> Step<List> {
        self.ensure(Binary::Below, times, MOST_ITEMS);
        let overflow = self.failure();
        let length = self.code.checked(Checked::Multiply, list.length, times, overflow);
        self.ensure(Binary::Below, length, MOST_ITEMS);
        let once = self.size_of(&list, list.length);
        let size = self.size_of(&list, length);
        let address = self.allocate(size);
        self.repeat(times, |this, index| {
            let offset = this.code.multiply(index, once);
            let start = this.code.add(address, offset);
            this.code.copy(start, list.address, once);
            Ok(())
        })?;
        Ok(List { address, length, ..list })
    }

    /// The bounds must be in order, and within the list.
    pub(super) fn slice(&mut self, list: &List, start: Word, end: Word) -> List {
        List {
            address: self.item_address(list, start),
            length: self.code.subtract(end, start),
            ..list.clone()
        }
    }

    /// An index that counts from the end if it is negative.
    pub(super) fn index_from_start(&mut self, index: Word, length: Word) -> Word {
        if self.draft.counters.contains(&index) {
            return index;
        }
        let is_negative = self.code.binary(Binary::Less, index, 0);
        let correction = self.code.select(is_negative, length, 0);
        self.code.add(index, correction)
    }

    pub(super) fn index(&mut self, subject: &Operand, key: &Operand) -> Step<Operand> {
        let ask = |this: &mut Self| this.ask(Task::Index, &[subject.clone(), key.clone()]);
        let is_fixed_map = matches!(self.peek(subject), Some(Value::Map(_)));
        if is_fixed_map || matches!(subject, Operand::Closure(..)) || subject.is_fixed() && key.is_fixed() {
            return ask(self);
        }
        let typed = self.present(subject)?;
        match &typed.ty {
            Type::Map(..) if !subject.is_fixed() => return self.value_at(&typed, key).map(Operand::from),
            Type::Sequence(..) | Type::Tuple(_) | Type::Letter | Type::Set(_) => {}
            _ => return ask(self),
        }

        if let Operand::Range(start, end) = *key {
            // A range stops at the end of the list, and an empty one is no mistake wherever it lies.
            let list = self.as_list(typed)?;
            let end = self.code.binary(Binary::Min, end, list.length);
            let has_items = self.code.binary(Binary::Less, start, end);
            let [start, end] = [start, end].map(|bound| self.code.select(has_items, bound, 0));
            self.ensure(Binary::AtMost, 0, start);
            return Ok(self.slice(&list, start, end).into_typed().into());
        }

        let index = self.present(key)?;
        if index.ty != Type::Int {
            return ask(self);
        }
        if let (Type::Tuple(types), Word::Constant(index)) = (&typed.ty, index.word()) {
            let items = self.tuple_items(types, &typed.words);
            let place = if index < 0 { index + items.len() as i64 } else { index };
            return match items.into_iter().nth(place as usize) {
                Some(item) => Ok(item.into()),
                None => self.fail(),
            };
        }
        let list = self.as_list(typed)?;
        let index = self.index_from_start(index.word(), list.length);
        self.ensure(Binary::Below, index, list.length);
        self.item(&list, index).map(Operand::from)
    }
}
