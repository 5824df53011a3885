//! Sets: one word of bits, a row of such words in the heap, or a sorted list.

use super::lists::{List, ListBuilder};
use super::loops::Visit;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Register, Unary, Word};
use crate::compiler::typed::compiled::{Helper, header};
use crate::compiler::typed::data::{Layout, SequenceKind, Type, Universe};
use crate::compiler::typed::knowledge::Task;

/// A row of at most so many words is gone through without a loop.
const LONGEST_UNROLLED_ROW: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOperation {
    Union,
    Intersection,
    Difference,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Word,
    Row(usize),
    Sorted,
}

/// A set of one word is built in `bits`, and any other from a list.
pub struct SetBuilder {
    bits: Register,
    list: ListBuilder,
}

impl SetOperation {
    fn on_bits(self) -> Binary {
        match self {
            Self::Union => Binary::Or,
            Self::Intersection => Binary::And,
            Self::Difference => Binary::AndNot,
        }
    }
}

pub fn member_type(set: &Type) -> &Type {
    match set {
        Type::Set(member) => member,
        _ => unreachable!("{set} is no set"),
    }
}

impl<'a> Generator<'a> {
    fn storage(&self, set: &Type) -> Storage {
        match self.layout(set) {
            Layout::Bits { words: 1, .. } => Storage::Word,
            Layout::Bits { words, .. } => Storage::Row(words),
            _ => Storage::Sorted,
        }
    }

    fn set_of(&self, member: &Type) -> Step<Type> {
        match Type::set(member.clone()) {
            Type::Boxed => self.unsupported("a set holds positions"),
            set => Ok(set),
        }
    }

    fn sorted_members(set: &Typed) -> List {
        List {
            kind: SequenceKind::List,
            item: member_type(&set.ty).clone(),
            address: set.words[0],
            length: set.words[1],
        }
    }

    fn each_word(&mut self, words: usize, mut body: impl FnMut(&mut Self, Word)) {
        if words <= LONGEST_UNROLLED_ROW {
            for index in 0..words as i64 {
                body(self, index.into());
            }
            return;
        }
        let written = self.repeat((words as i64).into(), |this, index| {
            body(this, index);
            Ok(())
        });
        assert!(written.is_ok(), "only its body can stop a loop");
    }

    fn word_at(&mut self, row: Word, index: Word) -> Word {
        let address = self.code.add(row, index);
        self.code.load(address)
    }

    /// A new row, each word of which is made from its index.
    fn new_row(&mut self, words: usize, mut word_at: impl FnMut(&mut Self, Word) -> Word) -> Word {
        let row = self.allocate(words as i64);
        self.each_word(words, |this, index| {
            let word = word_at(this, index);
            let address = this.code.add(row, index);
            this.code.store(address, word);
        });
        row
    }

    /// Combines two sets of bits word by word, and then all the results.
    fn reduce_words(&mut self, words: usize, total: Binary, mut word_at: impl FnMut(&mut Self, Word) -> Word) -> Word {
        let result = self.code.variable(0);
        self.each_word(words, |this, index| {
            let word = word_at(this, index);
            this.code.update(result, total, word);
        });
        result.into()
    }

    pub(super) fn empty_set(&mut self, ty: &Type) -> Vec<Word> {
        match self.storage(ty) {
            Storage::Word => vec![0.into()],
            Storage::Row(words) => vec![self.new_row(words, |_, _| 0.into())],
            Storage::Sorted => vec![0.into(); 2],
        }
    }

    /// The place of a value in the universe of its type, and whether it has one.
    fn place_of(&mut self, value: &Typed) -> Step<(Word, Word)> {
        if let Some(place) = value.place {
            return Ok((place, 1.into()));
        }
        if let Universe::Integers(count) = self.knowledge.universes.of(&value.ty) {
            return Ok((value.word(), self.code.binary(Binary::Below, value.word(), count as i64)));
        }
        let place = self
            .ask_for(&Type::Int, Task::Place(value.ty.clone()), &[value.clone().into()])?
            .word();
        Ok((place, self.code.binary(Binary::AtMost, 0, place)))
    }

    /// The place of a value that is to be a member. If it has none, the code stops, so that the universe can grow.
    fn place_for(&mut self, value: &Typed) -> Step<Word> {
        let (place, is_known) = self.place_of(value)?;
        if is_known != Word::Constant(1) {
            self.skippable(|this, after| {
                this.code.jump_if(is_known, after);
                this.ask_for(&Type::set(value.ty.clone()), Task::Singleton, &[value.clone().into()])?;
                this.fail()
            })?;
        }
        Ok(place)
    }

    /// Changes one bit of a row that nothing else holds.
    fn change_bit(&mut self, row: Word, place: Word, operation: Binary) {
        let index = self.code.binary(Binary::ShiftRight, place, 6);
        let address = self.code.add(row, index);
        let bit = self.code.binary(Binary::ShiftLeft, 1, place);
        let word = self.code.load(address);
        let word = self.code.binary(operation, word, bit);
        self.code.store(address, word);
    }

    /// The set of what `members` gives to `insert`.
    pub(super) fn build_set(&mut self, members: impl FnOnce(&mut Self, &mut SetBuilder) -> Step<()>) -> Step<Typed> {
        let mut set = SetBuilder {
            bits: self.code.variable(0),
            list: self.list_builder("members"),
        };
        members(self, &mut set)?;
        let list = Self::built(&set.list);
        let ty = self.set_of(&list.item)?;
        let words = match self.storage(&ty) {
            Storage::Word => vec![set.bits.into()],
            Storage::Row(_) => {
                let row = self.empty_set(&ty)[0];
                let places = List { item: Type::Int, ..list };
                self.repeat(places.length, |this, index| {
                    let place = this.item(&places, index)?.word();
                    this.change_bit(row, place, Binary::Or);
                    Ok(())
                })?;
                vec![row]
            }
            Storage::Sorted => {
                self.sort_in_place(&list, &list.item);
                vec![list.address, self.drop_repeats(&list).length]
            }
        };
        Ok(Typed::new(ty, words))
    }

    pub(super) fn insert(&mut self, set: &mut SetBuilder, member: &Operand) -> Step<()> {
        let member = self.present(member)?;
        let member = self.fit(&mut set.list.item, member)?;
        match self.storage(&self.set_of(&member.ty)?) {
            Storage::Word => {
                let place = self.place_for(&member)?;
                let bit = self.code.binary(Binary::ShiftLeft, 1, place);
                self.code.update(set.bits, Binary::Or, bit);
            }
            Storage::Row(_) => {
                let place = self.place_for(&member)?;
                self.push(&set.list, &[place]);
            }
            Storage::Sorted => self.push(&set.list, &member.words),
        }
        Ok(())
    }

    pub(super) fn sort_in_place(&mut self, list: &List, key: &Type) {
        let helper = Helper::Sort {
            list: self.layout(&Type::list(list.item.clone())),
            key: self.layout(key),
        };
        self.help(helper, &[list.address, list.length]);
    }

    /// Nothing else may hold the list.
    pub(super) fn drop_repeats(&mut self, list: &List) -> List {
        let helper = Helper::DropRepeats(self.layout(&Type::list(list.item.clone())));
        List {
            length: self.help(helper, &[list.address, list.length]),
            ..list.clone()
        }
    }

    /// In the order of `sort`.
    pub(super) fn each_member(&mut self, set: &Typed, visit: &mut Visit<'_, 'a>) -> Step<()> {
        let ty = member_type(&set.ty);
        match self.storage(&set.ty) {
            _ if *ty == Type::Never => Ok(()),
            Storage::Word => self.each_bit(set.word(), 0.into(), ty, visit),
            Storage::Row(words) => self.repeat((words as i64).into(), |this, index| {
                let word = this.word_at(set.word(), index);
                let first_place = this.code.multiply(index, 64);
                this.each_bit(word, first_place, ty, visit)
            }),
            Storage::Sorted => self.each(&Self::sorted_members(set).into_typed().into(), visit),
        }
    }

    fn each_bit(&mut self, word: Word, first_place: Word, ty: &Type, visit: &mut Visit<'_, 'a>) -> Step<()> {
        let rest = self.code.variable(word);
        self.skippable(|this, done| {
            this.code.jump_unless(rest, done);
            let turns = this.code.unary(Unary::CountOnes, rest);
            this.count_turns(turns);
            let again = this.code.here();
            let bit = this.code.unary(Unary::TrailingZeros, rest);
            let place = this.code.add(first_place, bit);
            let member = match ty {
                Type::Int => Typed::int(place),
                _ => this.ask_for(ty, Task::Member(ty.clone()), &[Typed::int(place).into()])?,
            };
            visit(this, Typed { place: Some(place), ..member }.into())?;
            let lower = this.code.subtract(rest, 1);
            this.code.update(rest, Binary::And, lower);
            this.code.jump_if(rest, again);
            Ok(())
        })
    }

    pub(super) fn set_length(&mut self, set: &Typed) -> Word {
        match self.storage(&set.ty) {
            Storage::Word => self.code.unary(Unary::CountOnes, set.word()),
            Storage::Row(words) => self.reduce_words(words, Binary::Add, |this, index| {
                let word = this.word_at(set.word(), index);
                this.code.unary(Unary::CountOnes, word)
            }),
            Storage::Sorted => set.words[1],
        }
    }

    fn unify_sets(&mut self, a: Typed, b: Typed) -> Step<(Typed, Typed)> {
        self.set_of(&member_type(&a.ty).join(member_type(&b.ty)))?;
        self.unify(a, b)
    }

    pub(super) fn combine_sets(&mut self, operation: SetOperation, a: Typed, b: Typed) -> Step<Typed> {
        let (a, b) = self.unify_sets(a, b)?;
        let words = match self.storage(&a.ty) {
            Storage::Word => vec![self.code.binary(operation.on_bits(), a.word(), b.word())],
            Storage::Row(words) => vec![self.new_row(words, |this, index| {
                let [a, b] = [&a, &b].map(|set| this.word_at(set.word(), index));
                this.code.binary(operation.on_bits(), a, b)
            })],
            Storage::Sorted => {
                let keeps = match operation {
                    SetOperation::Union => [true, true, true],
                    SetOperation::Intersection => [false, true, false],
                    SetOperation::Difference => [true, false, false],
                };
                let list = self.layout(&Type::list(member_type(&a.ty).clone()));
                let address = self.help(Helper::Merge { list, keeps }, &[&a.words[..], &b.words[..]].concat());
                vec![address, self.code.load(header::LENGTH)]
            }
        };
        Ok(Typed::new(a.ty, words))
    }

    pub(super) fn is_subset(&mut self, a: Typed, b: Typed) -> Step<Word> {
        let (a, b) = self.unify_sets(a, b)?;
        let outside = match self.storage(&a.ty) {
            Storage::Word => self.code.binary(Binary::AndNot, a.word(), b.word()),
            Storage::Row(words) => self.reduce_words(words, Binary::Or, |this, index| {
                let [a, b] = [&a, &b].map(|set| this.word_at(set.word(), index));
                this.code.binary(Binary::AndNot, a, b)
            }),
            Storage::Sorted => self.combine_sets(SetOperation::Difference, a, b)?.words[1],
        };
        Ok(self.code.not(outside))
    }

    /// A set and a value, in types such that the one could hold the other.
    fn unify_member(&mut self, set: Typed, member: Typed) -> Step<(Typed, Typed)> {
        let ty = member_type(&set.ty).join(&member.ty);
        let wider = self.set_of(&ty)?;
        Ok((self.convert(set, &wider)?, self.convert(member, &ty)?))
    }

    pub(super) fn has_member(&mut self, set: Typed, member: Typed) -> Step<Word> {
        let (set, member) = self.unify_member(set, member)?;
        let storage = self.storage(&set.ty);
        if storage == Storage::Sorted {
            return self.has_item(&Self::sorted_members(&set), member);
        }
        let (place, is_known) = self.place_of(&member)?;
        let word = match storage {
            Storage::Word => set.word(),
            _ => {
                let index = self.code.binary(Binary::ShiftRight, place, 6);
                let index = self.code.select(is_known, index, 0);
                self.word_at(set.word(), index)
            }
        };
        let shifted = self.code.binary(Binary::ShiftRight, word, place);
        Ok(self.code.binary(Binary::And, shifted, is_known))
    }

    /// The union or the difference of a set and `{member}`. To remove a value, the universe need not hold it.
    pub(super) fn change_member(&mut self, operation: SetOperation, set: Typed, member: &Operand) -> Step<Typed> {
        let member = self.present(member)?;
        let (set, member) = self.unify_member(set, member)?;
        let storage = self.storage(&set.ty);
        if storage == Storage::Sorted {
            let only = self.list_of(SequenceKind::List, vec![member])?;
            let only = Typed::new(set.ty.clone(), [only.address, only.length]);
            return self.combine_sets(operation, set, only);
        }
        let (place, is_known) = match operation {
            SetOperation::Union => (self.place_for(&member)?, 1.into()),
            _ => self.place_of(&member)?,
        };
        let word = match storage {
            Storage::Row(words) => {
                let row = self.new_row(words, |this, index| this.word_at(set.word(), index));
                self.skippable(|this, after| {
                    this.code.jump_unless(is_known, after);
                    this.change_bit(row, place, operation.on_bits());
                    Ok(())
                })?;
                row
            }
            _ => {
                let bit = self.code.binary(Binary::ShiftLeft, is_known, place);
                self.code.binary(operation.on_bits(), set.word(), bit)
            }
        };
        Ok(Typed::new(set.ty, [word]))
    }
}
