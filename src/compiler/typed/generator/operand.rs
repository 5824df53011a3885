//! What an expression stands for while its code is being written.

use super::{Generator, Step};
use crate::compiler::code::Word;
use crate::compiler::typed::data::Type;
use crate::compiler::typed::knowledge::{ByAddress, Fixed, Form, Recipe};
use crate::eval::Value;
use crate::eval::code::Function;
use crate::eval::value::Exact;
use itertools::Itertools;

#[derive(Clone)]
pub enum Operand {
    Fixed(Fixed),
    Typed(Typed),
    /// The integers from the first up to the second, which is left out. No list has been made of them.
    Range(Word, Word),
    /// A set that is written out, such as `{v}`. No set has been made of it.
    Members(Vec<Operand>),
    /// A function or a generator, with what it has captured.
    Closure(ByAddress<Function>, Vec<Operand>),
    /// The ruleset.
    Itself,
}

/// A value whose words are in registers.
#[derive(Clone)]
pub struct Typed {
    pub ty: Type,
    pub words: Vec<Word>,
    /// Its place in the universe of its type, if it has come out of a set.
    pub place: Option<Word>,
    /// The fixed value that it is, if any. Converting that takes no time in play.
    pub origin: Option<Fixed>,
}

impl Typed {
    pub fn new(ty: Type, words: impl Into<Vec<Word>>) -> Self {
        Self { ty, words: words.into(), place: None, origin: None }
    }

    pub fn int(word: impl Into<Word>) -> Self {
        Self::new(Type::Int, [word.into()])
    }

    pub fn truth(word: impl Into<Word>) -> Self {
        Self::new(Type::Bool, [word.into()])
    }

    pub fn boxed(word: Word) -> Self {
        Self::new(Type::Boxed, [word])
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        let words = items.iter().flat_map(|item| item.words.clone()).collect_vec();
        Self::new(Type::Tuple(items.into_iter().map(|item| item.ty).collect()), words)
    }

    /// The first word, which for most types is the only one.
    pub fn word(&self) -> Word {
        self.words[0]
    }
}

impl From<Typed> for Operand {
    fn from(typed: Typed) -> Self {
        typed.origin.map_or(Self::Typed(typed), Self::Fixed)
    }
}

impl Operand {
    /// Whether it is the same in all positions of a board.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Fixed(_) => true,
            Self::Closure(_, captured) => captured.iter().all(Self::is_fixed),
            _ => false,
        }
    }
}

impl Generator<'_> {
    pub(super) fn constant(&mut self, value: impl Into<Value>) -> Operand {
        Operand::Fixed(self.knowledge.fixed(Recipe::Constant(Exact(value.into()))))
    }

    /// The value of an operand that is the same on every board.
    pub(super) fn as_constant(&self, operand: &Operand) -> Option<Value> {
        match operand {
            Operand::Fixed(fixed) if let Recipe::Constant(value) = self.knowledge.recipe(*fixed) => {
                Some(value.0.clone())
            }
            _ => None,
        }
    }

    /// The value of a fixed operand on the board in hand, if it has been worked out. It is only a hint for others.
    pub(super) fn peek(&self, operand: &Operand) -> Option<Value> {
        match operand {
            Operand::Fixed(fixed) => self.board.peek(*fixed, self.knowledge),
            _ => None,
        }
    }

    /// The items of a tuple of these types.
    pub(super) fn tuple_items(&self, types: &[Type], mut words: &[Word]) -> Vec<Typed> {
        let mut items = Vec::new();
        for ty in types {
            let (own, rest) = words.split_at(self.width(ty));
            items.push(Typed::new(ty.clone(), own));
            words = rest;
        }
        items
    }

    /// Gives what is known of an operand, and appends the rest to `words`.
    pub(super) fn split(&mut self, operand: &Operand, words: &mut Vec<Word>) -> Step<Form> {
        Ok(match operand {
            Operand::Fixed(fixed) => Form::Fixed(*fixed),
            Operand::Itself => Form::Itself,
            Operand::Closure(function, captured) => {
                Form::Closure(function.clone(), captured.iter().map(|own| self.split(own, words)).try_collect()?)
            }
            _ => {
                let typed = self.typed(operand)?;
                words.extend(typed.words);
                Form::Typed(typed.ty)
            }
        })
    }

    /// The reverse of `split`.
    pub(super) fn assemble(&self, form: &Form, words: &mut dyn Iterator<Item = Word>) -> Operand {
        match form {
            Form::Fixed(fixed) => Operand::Fixed(*fixed),
            Form::Itself => Operand::Itself,
            Form::Typed(ty) => Typed::new(ty.clone(), words.take(self.width(ty)).collect_vec()).into(),
            Form::Closure(function, captured) => {
                Operand::Closure(function.clone(), captured.iter().map(|own| self.assemble(own, words)).collect())
            }
        }
    }
}
