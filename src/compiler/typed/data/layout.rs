//! How the values of a type lie in words, given the universes. A value takes a fixed number of words, some of which may
//! be addresses in the heap. Nothing in the heap changes once it has been written, so values share their parts freely.

use super::{SequenceKind, Subgraph, Type, Universe, Universes};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Never,
    /// A zero, so that no list is long without taking room.
    None,
    Bool,
    Int,
    /// Its place in this alphabet.
    Letter(Arc<Vec<char>>),
    /// The words of each item in turn.
    Tuple(Vec<Layout>),
    /// The address of the items, and how many there are. Each takes `stride` words.
    Sequence {
        kind: SequenceKind,
        item: Box<Layout>,
        stride: usize,
    },
    /// A bit for each member of the universe: one word, or the address of several.
    Bits {
        universe: Universe,
        words: usize,
    },
    /// A set as the list of its members, in order.
    Sorted(Box<Layout>),
    /// The address of the keys, and then the values as a list. A key is an `Int`, or else `Boxed`.
    Map {
        key: Box<Layout>,
        key_type: Type,
        values: Box<Layout>,
    },
    /// 1 for `none`, and then the value's words, which are zeros for `none`.
    Optional(Box<Layout>),
    /// The words of a `Subgraph`.
    Graph,
    /// A list of parts. Each is 0 and a state, or else one more than the number of a boxed position.
    Game,
    /// Its number among the `Boxes`.
    Boxed,
}

impl Layout {
    pub fn of(ty: &Type, universes: &Universes) -> Self {
        let of = |inner: &Type| Self::of(inner, universes);
        match ty {
            Type::Never => Self::Never,
            Type::None => Self::None,
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Letter => Self::Letter(universes.alphabet.clone()),
            Type::Tuple(items) => Self::Tuple(items.iter().map(of).collect()),
            Type::Sequence(kind, item) => Self::sequence(*kind, of(item)),
            Type::Set(member) => {
                let universe = universes.of(member);
                match universe.size() {
                    Some(size) => Self::Bits { universe, words: size.div_ceil(64).max(1) },
                    None => Self::Sorted(Box::new(Self::sequence(SequenceKind::List, of(member)))),
                }
            }
            Type::Map(key, value) => Self::Map {
                key: Box::new(if **key == Type::Int { Self::Int } else { Self::Boxed }),
                key_type: (**key).clone(),
                values: Box::new(Self::sequence(SequenceKind::List, of(value))),
            },
            Type::Optional(inner) => Self::Optional(Box::new(of(inner))),
            Type::Graph => Self::Graph,
            Type::Game => Self::Game,
            Type::Boxed => Self::Boxed,
        }
    }

    fn sequence(kind: SequenceKind, item: Self) -> Self {
        Self::Sequence { kind, stride: item.width(), item: Box::new(item) }
    }

    /// How many words a value takes.
    #[inline]
    pub fn width(&self) -> usize {
        match self {
            Self::Never => 0,
            Self::None | Self::Bool | Self::Int | Self::Letter(_) | Self::Bits { .. } | Self::Boxed => 1,
            Self::Sequence { .. } | Self::Sorted(_) | Self::Game => 2,
            Self::Map { .. } => 3,
            Self::Tuple(items) => items.iter().map(Self::width).sum(),
            Self::Optional(inner) => 1 + inner.width(),
            Self::Graph => Subgraph::WORDS,
        }
    }

    /// Whether none of its words is an address. Values with the same words are then the same.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Sequence { .. } | Self::Sorted(_) | Self::Map { .. } | Self::Game => false,
            Self::Bits { words, .. } => *words == 1,
            Self::Tuple(items) => items.iter().all(Self::is_flat),
            Self::Optional(inner) => inner.is_flat(),
            _ => true,
        }
    }
}

/// Each layout of a tuple, with the offset of its words.
pub fn with_offsets(items: &[Layout]) -> impl Iterator<Item = (&Layout, usize)> {
    let mut end = 0;
    items.iter().map(move |item| {
        let start = end;
        end += item.width();
        (item, start)
    })
}

/// The words of a set of bits.
#[inline]
pub(super) fn row<'a>(value: &'a [i64], words: usize, heap: &'a crate::compiler::code::Heap) -> &'a [i64] {
    if words == 1 { &value[..1] } else { heap.slice(value[0], words) }
}
