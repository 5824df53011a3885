//! Hashing that agrees with structural equality. It never gives up, so it reads a bounded part of what it cannot keep.

use super::{Held, Nested, Value};
use crate::base::deeper;
use crate::graph::Board;
use dashu_int::IBig;
use rustc_hash::{FxBuildHasher, FxHasher};
use std::hash::{BuildHasher, Hash, Hasher};

/// How much is read at each end of a long string or number.
const HASHED_BYTES: usize = 2048;
const HASHED_BRACKETS: usize = 1024;

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::None => {}
            Self::Bool(truth) => truth.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Outcome(outcome) => outcome.hash(state),
            Self::Number(number) => {
                hash_ends(number.numerator().as_sign_words().1, state);
                hash_ends(number.denominator().as_words(), state);
            }
            Self::Text(text) => hash_ends(text.as_bytes(), state),
            Self::List(items) | Self::Tuple(items) => items.hash(state),
            Self::Range(range) => {
                let length = (&range.end - &range.start).try_into().unwrap_or(usize::MAX);
                (hash_of_list(length, &[range.start.clone().into()]) | 1).hash(state);
            }
            // Maps with the same entries are equal in any order.
            Self::Map(entries) => entries
                .hash_by(|entries| {
                    entries
                        .iter()
                        .map(|entry| FxBuildHasher.hash_one(entry))
                        .fold(0, u64::wrapping_add)
                })
                .hash(state),
            Self::Set(set) => set.hash(state),
            Self::Board(board) => hash_board(board, state),
            Self::Game(value) => value.hash(state),
            Self::Problem(problem) => problem.hash(state),
            Self::Gadget(gadget) => gadget.hash(state),
            Self::Position(_) | Self::Reduced(_) => deeper(|| self.position().hash(state)),
            _ => self.identity().hash(state),
        }
    }
}

impl Hash for Nested<Vec<Value>> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash_by(|items| hash_of_list(items.len(), items)).hash(state);
    }
}

/// An item that is one more than the item before adds nothing, so that a range can hash as the list that it equals.
fn hash_of_list(length: usize, items: &[Value]) -> u64 {
    let mut hasher = FxHasher::with_seed(length);
    let mut successor = None;
    for (index, item) in items.iter().enumerate() {
        let low_word = match item {
            Value::Int(number) => Some(*number as u64),
            Value::Number(number) if number.is_int() => Some(low_word(number.numerator())),
            _ => None,
        };
        if low_word.is_none() || low_word != successor {
            (index, item).hash(&mut hasher);
        }
        successor = low_word.map(|word| word.wrapping_add(1));
    }
    hasher.finish()
}

fn low_word(integer: &IBig) -> u64 {
    let (sign, words) = integer.as_sign_words();
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take(8);
    let size = bytes.enumerate().fold(0, |size, (at, byte)| size | u64::from(byte) << (8 * at));
    if sign == dashu_base::Sign::Negative {
        size.wrapping_neg()
    } else {
        size
    }
}

fn hash_ends<T: Hash, H: Hasher>(parts: &[T], state: &mut H) {
    match HASHED_BYTES / size_of::<T>() {
        most if parts.len() > 2 * most => (parts.len(), &parts[..most], &parts[parts.len() - most..]).hash(state),
        _ => parts.hash(state),
    }
}

fn hash_board<H: Hasher>(board: &Board<Held>, state: &mut H) {
    (&board.graph, board.start).hash(state);
    for (site, held) in [&board.on_vertices, &board.on_edges]
        .into_iter()
        .flat_map(|all| all.iter().take(HASHED_BRACKETS))
    {
        match &held.value {
            Value::Board(inner) => (site, &inner.graph).hash(state),
            value => (site, value).hash(state),
        }
    }
}

impl Hash for Held {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
