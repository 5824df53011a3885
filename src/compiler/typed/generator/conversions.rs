//! Gives an operand a type, and converts it to a wider one.

use super::lists::List;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Label, Word};
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::value::LONGEST_LISTED_RANGE;
use crate::games::Convention;
use itertools::Itertools;

impl Generator<'_> {
    pub(super) fn typed(&mut self, operand: &Operand) -> Step<Typed> {
        match operand {
            Operand::Typed(typed) => Ok(typed.clone()),
            Operand::Fixed(fixed) => self.load_fixed(*fixed, None),
            Operand::Range(start, end) => {
                // A longer range is not the same as the list of its items.
                let length = self.range_length(*start, *end);
                self.ensure(Binary::AtMost, length, LONGEST_LISTED_RANGE as i64);
                self.collect(operand).map(List::into_typed)
            }
            Operand::Members(members) => {
                self.build_set(|this, set| members.iter().try_for_each(|member| this.insert(set, member)))
            }
            Operand::Closure(..) | Operand::Itself => self.unsupported("a function is used as a value"),
        }
    }

    /// Like `typed`, where `none` makes the code fail.
    pub(super) fn present(&mut self, operand: &Operand) -> Step<Typed> {
        let typed = self.typed(operand)?;
        match typed.ty {
            Type::None => self.fail(),
            Type::Optional(inner) => {
                self.ensure(Binary::Equal, typed.words[0], 0);
                Ok(Typed::new(*inner, &typed.words[1..]))
            }
            _ => Ok(typed),
        }
    }

    /// The word of an operand that has to be an `Int` or a `Bool`.
    pub(super) fn word_of(&mut self, ty: &Type, operand: &Operand) -> Step<Word> {
        let typed = self.present(operand)?;
        match typed.ty {
            _ if typed.ty == *ty => Ok(typed.word()),
            Type::Boxed => Ok(self.ask_for(ty, Task::Identity, &[typed.into()])?.word()),
            _ => self.fail(),
        }
    }

    /// `wider` must hold every value of the operand's type.
    pub(super) fn convert(&mut self, typed: Typed, wider: &Type) -> Step<Typed> {
        if typed.ty == *wider {
            return Ok(typed);
        }
        let has_game = wider.has(&|part| *part == Type::Game);
        let words = match (&typed.ty, wider) {
            (_, Type::Game) => return self.foreign_game(typed),
            (Type::Sequence(_, item) | Type::Map(_, item), Type::Sequence(..) | Type::Map(..))
                if **item == Type::Never =>
            {
                vec![0.into(); self.width(wider)]
            }
            (Type::None, Type::Optional(inner)) => [vec![1.into()], vec![0.into(); self.width(inner)]].concat(),
            (Type::Set(member), Type::Set(_)) if **member == Type::Never => self.empty_set(wider),
            _ if let Some(fixed) = typed.origin.filter(|_| !has_game) => return self.load_fixed(fixed, Some(wider)),
            (own, Type::Optional(inner)) if !matches!(own, Type::Optional(_)) => {
                [vec![0.into()], self.convert(typed, inner)?.words].concat()
            }
            (Type::Tuple(own), Type::Tuple(types)) => {
                let items = self.tuple_items(own, &typed.words).into_iter().zip(types);
                Typed::tuple(items.map(|(item, ty)| self.convert(item, ty)).try_collect()?).words
            }
            (Type::Letter, Type::Sequence(..)) => self.list_of(SequenceKind::Text, vec![typed])?.into_typed().words,
            (Type::Tuple(own), Type::Sequence(_, ty)) => {
                let items = self.tuple_items(own, &typed.words).into_iter();
                let items = items.map(|item| self.convert(item, ty)).try_collect()?;
                self.list_of(SequenceKind::Tuple, items)?.into_typed().words
            }
            (Type::Sequence(..), Type::Sequence(_, ty)) => {
                let list = self.as_list(typed)?;
                self.with_items_of(list, ty)?.into_typed().words
            }
            (Type::Map(key, _), Type::Map(same, ty)) if key == same => {
                let values = self.with_items_of(Self::values_of(&typed), ty)?;
                vec![typed.words[0], values.address, values.length]
            }
            _ => return self.ask_for(wider, Task::Identity, &[typed.into()]),
        };
        Ok(Typed::new(wider.clone(), words))
    }

    /// Both, in the narrowest type that holds them.
    pub(super) fn unify(&mut self, a: Typed, b: Typed) -> Step<(Typed, Typed)> {
        let ty = a.ty.join(&b.ty);
        Ok((self.convert(a, &ty)?, self.convert(b, &ty)?))
    }

    /// A number, or a position of another game, as an option.
    fn foreign_game(&mut self, typed: Typed) -> Step<Typed> {
        self.traits.has_sums = true;
        let is_zero = typed.ty == Type::Int && typed.word() == Word::Constant(0);
        if is_zero && self.board.rules.kind.convention == Convention::Normal {
            return Ok(Typed::new(Type::Game, [0.into(); 2]));
        }
        let number = self.ask_for(&Type::Boxed, Task::Position, &[typed.into()])?.word();
        let tag = self.code.add(number, 1);
        Ok(self.game_of_one_part(&[tag]))
    }

    /// `words` start the part's record.
    pub(super) fn game_of_one_part(&mut self, words: &[Word]) -> Typed {
        let record = self.allocate(1 + self.width(&self.state_type()) as i64);
        self.code.store_all(record, words);
        Typed::new(Type::Game, [record, 1.into()])
    }

    /// The value of a conditional. Each branch has jumped to its label with its own value.
    pub(super) fn merge(&mut self, branches: Vec<(Label, Typed)>) -> Step<Typed> {
        let ty = branches.iter().fold(Type::Never, |all, (_, value)| all.join(&value.ty));
        if branches.is_empty() {
            return self.fail();
        }
        let registers = (0..self.width(&ty)).map(|_| self.code.register()).collect_vec();
        let after = self.code.label();
        for (label, value) in branches {
            self.code.place(label);
            if let Some(value) = self.reached(|this| this.convert(value, &ty))? {
                for (&register, word) in registers.iter().zip(value.words) {
                    self.code.set(register, word);
                }
                self.code.jump(after);
            }
        }
        self.code.place(after);
        Ok(Typed::new(ty, registers.into_iter().map(Word::from).collect_vec()))
    }
}
