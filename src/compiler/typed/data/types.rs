//! The types that the compiler gives to values. Every value has one, since `Boxed` takes whatever no other does.

use super::subgraph::MOST_VERTICES;
use crate::eval::Value;
use crate::eval::value::LONGEST_LISTED_RANGE;
use itertools::Itertools;
use std::fmt::{self, Display};

/// A value that is nested more deeply is boxed there, so that a state which nests itself still has a type.
const DEEPEST: usize = 6;
/// A longer tuple is kept as a list is.
const LONGEST_FLAT_TUPLE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SequenceKind {
    List,
    Tuple,
    Text,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value has been seen, as for the items of an empty list.
    #[default]
    Never,
    None,
    Bool,
    /// An integer that fits a word.
    Int,
    /// A string of length 1.
    Letter,
    Tuple(Vec<Type>),
    /// Of any length.
    Sequence(SequenceKind, Box<Type>),
    /// The members of a set, and the keys of a map, are always of a comparable type.
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    /// `none`, or else a value of a type that does not hold `none`.
    Optional(Box<Type>),
    Graph,
    /// A sum of positions that a move may lead to.
    Game,
    /// Any value, which only the interpreter can look into.
    Boxed,
}

impl Type {
    pub fn text() -> Self {
        Self::Sequence(SequenceKind::Text, Box::new(Self::Letter))
    }

    pub fn list(item: Self) -> Self {
        Self::Sequence(SequenceKind::List, Box::new(item))
    }

    pub fn set(member: Self) -> Self {
        if member.is_comparable() {
            Self::Set(Box::new(member))
        } else {
            Self::Boxed
        }
    }

    pub fn map(key: Self, value: Self) -> Self {
        if key.is_comparable() {
            Self::Map(Box::new(key), Box::new(value))
        } else {
            Self::Boxed
        }
    }

    /// The narrowest type of a value.
    pub fn of(value: &Value) -> Self {
        Self::within(value, DEEPEST)
    }

    fn within(value: &Value, depth: usize) -> Self {
        let inner = |item: &Value| Self::within(item, depth - 1);
        let common = |items: &mut dyn Iterator<Item = Self>| items.fold(Self::Never, |all, next| all.join(&next));
        match value {
            Value::None => Self::None,
            Value::Bool(_) => Self::Bool,
            Value::Int(_) => Self::Int,
            Value::Text(text) if text.chars().exactly_one().is_ok() => Self::Letter,
            Value::Text(_) => Self::text(),
            Value::Board(board) if board.graph.vertex_count() <= MOST_VERTICES => Self::Graph,
            _ if depth == 0 || is_huge(value) => Self::Boxed,
            Value::Tuple(items) if (1..=LONGEST_FLAT_TUPLE).contains(&items.len()) => {
                Self::Tuple(items.iter().map(inner).collect())
            }
            Value::Tuple(items) => Self::Sequence(SequenceKind::Tuple, Box::new(common(&mut items.iter().map(inner)))),
            Value::List(items) => Self::list(common(&mut items.iter().map(inner))),
            Value::Range(range) if i64::try_from(&range.start).is_ok() && i64::try_from(&range.end).is_ok() => {
                Self::list(Self::Int)
            }
            Value::Set(set) => Self::set(common(&mut set.iter().map(|member| inner(&member)))),
            Value::Map(entries) => {
                Self::map(common(&mut entries.keys().map(inner)), common(&mut entries.values().map(inner)))
            }
            _ => Self::Boxed,
        }
    }

    /// The narrowest type that holds the values of both.
    pub fn join(&self, other: &Self) -> Self {
        use Type::*;
        match (self, other) {
            _ if self == other => self.clone(),
            (Never, only) | (only, Never) => only.clone(),
            (Game, Int | Boxed) | (Int | Boxed, Game) => Game,
            (Boxed | Game, _) | (_, Boxed | Game) => Boxed,
            (None, Optional(inner)) | (Optional(inner), None) => Optional(inner.clone()),
            (None, some) | (some, None) => Optional(Box::new(some.clone())),
            (Optional(a), Optional(b)) => None.join(&a.join(b)),
            (Optional(inner), some) | (some, Optional(inner)) => None.join(&inner.join(some)),
            (Letter, text @ Sequence(SequenceKind::Text, _)) | (text @ Sequence(SequenceKind::Text, _), Letter) => {
                text.clone()
            }
            (Tuple(a), Tuple(b)) if a.len() == b.len() => Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect()),
            (Tuple(items), other @ (Tuple(_) | Sequence(..))) | (other @ Sequence(..), Tuple(items)) => {
                Self::tuple_of_any_length(items).join(other)
            }
            (Sequence(kind, a), Sequence(same, b)) if kind == same => Sequence(*kind, Box::new(a.join(b))),
            (Set(a), Set(b)) => Self::set(a.join(b)),
            (Map(key, value), Map(other_key, other_value)) => Self::map(key.join(other_key), value.join(other_value)),
            _ => Boxed,
        }
    }

    pub fn tuple_of_any_length(items: &[Self]) -> Self {
        let item = items.iter().fold(Self::Never, |all, next| all.join(next));
        Self::Sequence(SequenceKind::Tuple, Box::new(item))
    }

    /// Like `join`, for a type that may be widened again and again. That comes to an end.
    pub fn widened(&self, other: &Self) -> Self {
        let joined = self.join(other);
        if joined.depth() > DEEPEST + 2 { Self::Boxed } else { joined }
    }

    fn depth(&self) -> usize {
        1 + self.parts().into_iter().map(Self::depth).max().unwrap_or(0)
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Tuple(items) => items.iter().collect(),
            Self::Sequence(_, inner) | Self::Set(inner) | Self::Optional(inner) => vec![inner],
            Self::Map(key, value) => vec![key, value],
            _ => Vec::new(),
        }
    }

    /// Whether this type, or any within it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.has(test))
    }

    /// Whether the words alone tell if two values are equal, and which `sort` puts first.
    pub fn is_comparable(&self) -> bool {
        !self.has(&|part| matches!(part, Self::Boxed | Self::Game | Self::Graph | Self::Map(..)))
    }

    /// Whether `<` is the order of `sort`.
    pub fn is_ordered(&self) -> bool {
        self.is_comparable() && !self.has(&|part| matches!(part, Self::None | Self::Optional(_) | Self::Set(_)))
    }
}

/// A long range is not the same as its list, and a value that holds one part many times may be far larger than it looks.
fn is_huge(value: &Value) -> bool {
    match value {
        Value::Range(range) => &range.end - &range.start > LONGEST_LISTED_RANGE.into(),
        _ => !has_at_most(value, &mut (1 << 21)),
    }
}

fn has_at_most(value: &Value, items_left: &mut usize) -> bool {
    let length = value.known_length().map_or(Ok(0), usize::try_from);
    let Some(left) = length.ok().and_then(|length| items_left.checked_sub(length)) else {
        return false;
    };
    *items_left = left;
    value.depth() <= 1
        || crate::base::deeper(|| {
            crate::eval::value::contents(value)
                .iter()
                .all(|item| has_at_most(item, items_left))
        })
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => write!(out, "nothing"),
            Self::None => write!(out, "none"),
            Self::Bool => write!(out, "truth"),
            Self::Int => write!(out, "integer"),
            Self::Letter => write!(out, "letter"),
            Self::Tuple(items) => write!(out, "({})", items.iter().format(", ")),
            Self::Sequence(SequenceKind::List, item) => write!(out, "[{item}]"),
            Self::Sequence(SequenceKind::Tuple, item) => write!(out, "({item}, …)"),
            Self::Sequence(SequenceKind::Text, _) => write!(out, "string"),
            Self::Set(member) => write!(out, "{{{member}}}"),
            Self::Map(key, value) => write!(out, "{{{key}: {value}}}"),
            Self::Optional(inner) => write!(out, "{inner} or none"),
            Self::Graph => write!(out, "graph"),
            Self::Game => write!(out, "position"),
            Self::Boxed => write!(out, "any value"),
        }
    }
}
