//! Values to the Rust types that built-ins work with.

use super::{Held, Value};
use crate::base::{Count, Error, Result, stoppable};
use crate::cgt::{Canonical, Outcome, Player};
use crate::games::{Named, Position};
use crate::graph::{Board, EdgeName, Graph, Label};
use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;
use std::sync::Arc;

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Result<Self>;

    /// The memory that the conversion takes for what the value shares.
    fn copied_bytes(_: &Value) -> usize {
        0
    }
}

fn digit_bytes(value: &Value) -> usize {
    let Value::Number(number) = value else { return 0 };
    size_of_val(number.numerator().as_sign_words().1) + size_of_val(number.denominator().as_words())
}

/// "expected a graph, found the integer 3".
pub fn expected(wanted: &str, found: &Value) -> Error {
    Error::mistake(format!("expected {wanted}, found {}", found.in_words()))
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl FromValue for bool {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Bool(truth) => Ok(*truth),
            Value::Outcome(_) => Err(expected("true or false", value).with_advice("compare it: `outcome(p) == N`")),
            Value::Int(_) => Err(expected("true or false", value).with_advice("compare it: `n != 0`")),
            _ => Err(expected("true or false", value)),
        }
    }
}

impl FromValue for RBig {
    fn from_value(value: &Value) -> Result<Self> {
        value.as_number().ok_or_else(|| expected("a number", value))
    }

    fn copied_bytes(value: &Value) -> usize {
        digit_bytes(value)
    }
}

impl FromValue for IBig {
    fn from_value(value: &Value) -> Result<Self> {
        value.as_integer().ok_or_else(|| expected("an integer", value))
    }

    fn copied_bytes(value: &Value) -> usize {
        digit_bytes(value)
    }
}

impl FromValue for Count {
    fn from_value(value: &Value) -> Result<Self> {
        let natural = value.as_integer().and_then(|integer| integer.try_into().ok());
        natural.ok_or_else(|| expected("an integer of 0 or more", value))
    }

    fn copied_bytes(value: &Value) -> usize {
        digit_bytes(value)
    }
}

/// A size. One too large for the machine becomes the largest there is, which every limit then refuses.
impl FromValue for usize {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(value.to::<Count>()?.try_into().unwrap_or(usize::MAX))
    }
}

impl FromValue for Arc<str> {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            _ => Err(expected("a string", value)),
        }
    }
}

impl FromValue for Player {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Outcome(Outcome::L) => Ok(Player::Left),
            Value::Outcome(Outcome::R) => Ok(Player::Right),
            _ => Err(expected("the player `L` or `R`", value)),
        }
    }
}

impl FromValue for Label {
    fn from_value(value: &Value) -> Result<Self> {
        let all = |items: &[Value]| {
            stoppable::check().and_then(|()| items.iter().map(Value::to).collect::<Result<Arc<[Label]>>>())
        };
        Ok(match value {
            Value::Int(number) => Label::Int(*number),
            Value::Number(number) => Label::Number(number.clone()),
            Value::Text(text) => Label::Text(text.clone()),
            Value::Bool(truth) => Label::Bool(*truth),
            Value::Tuple(items) => Label::Tuple(crate::base::deeper(|| all(items))?),
            Value::List(items) => Label::List(crate::base::deeper(|| all(items))?),
            Value::Range(_) if !value.has_look_alikes() => Label::List(value.to::<Vec<Label>>()?.into()),
            Value::Set(_) => {
                return Err(expected("a label", value).with_advice("a set is never a label, but `list(s)` can be one"));
            }
            _ => {
                return Err(expected("a label", value)
                    .with_advice("a label is a number, a string, true or false, or a tuple or list of these"));
            }
        })
    }
}

impl FromValue for Arc<Board<Held>> {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Board(board) => Ok(board.clone()),
            Value::Position(_) | Value::Reduced(_) | Value::Gadget(_) => {
                Err(expected("a graph", value).with_advice("`graph_of` gives its board"))
            }
            _ => Err(expected("a graph", value)),
        }
    }
}

/// A board whose brackets all hold heaps.
impl FromValue for Board<Count> {
    fn from_value(value: &Value) -> Result<Self> {
        value.to::<Arc<Board<Held>>>()?.try_map(Held::heap)
    }
}

impl FromValue for Position {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Position(position) => Ok(position.clone()),
            Value::Reduced(reduced) => Ok(reduced.position().clone()),
            Value::Proof(proof) => Ok(proof.position.clone()),
            Value::Game(value) => Ok(Named::of(value.clone())),
            Value::Int(_) | Value::Number(_) => Ok(Named::of(Canonical::number(&value.to()?)?)),
            Value::Board(_) => Err(expected("a position", value)
                .with_advice("choose a game to play on it, as in `neighboring_nim(board)` or `geography(board)`")),
            Value::Problem(_) => Err(expected("a position", value)
                .with_advice("`reduce` turns it into a game, and `truth` decides it directly")),
            _ => Err(expected("a position", value)),
        }
    }
}

impl<A: FromValue, B: FromValue> FromValue for (A, B) {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Tuple(items) | Value::List(items) if items.len() == 2 => Ok((items[0].to()?, items[1].to()?)),
            Value::Set(set) if let Some((first, second)) = set.iter().collect_tuple() => {
                Ok((first.to()?, second.to()?))
            }
            Value::Range(_) if let Some((first, second)) = value.list_items().into_iter().flatten().collect_tuple() => {
                Ok((first.to()?, second.to()?))
            }
            _ => Err(expected("a pair", value)),
        }
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(items) | Value::Tuple(items) => items.iter().map(Value::to).collect(),
            Value::Range(_) if !value.has_look_alikes() => {
                value.list_items().into_iter().flatten().map(|item| item.to()).collect()
            }
            _ => Err(expected("a list", value)),
        }
    }
}

impl Value {
    /// An entry of a map whose keys are words.
    pub fn field<T: FromValue>(&self, name: &str) -> Result<T> {
        let found = if let Self::Map(entries) = self {
            entries.get(&Self::from(name))
        } else {
            None
        };
        found
            .ok_or_else(|| expected(&format!("a map with the key \"{name}\""), self))?
            .to()
    }
}

impl Held {
    /// Points an error at the brackets, if it is known where they were written.
    pub fn blame(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }

    pub fn heap(&self) -> Result<Count> {
        self.value.to().map_err(|_| {
            let hint = if self.value.is_game() {
                "for games on the vertices, use `neighboring(board)`"
            } else {
                "a heap is a number of sticks, and an empty one is `[0]`"
            };
            self.blame(expected("a heap of 0 or more", &self.value).with_advice(hint))
        })
    }

    pub fn game(&self) -> Result<Position> {
        self.value.to().map_err(|error| self.blame(error))
    }
}

/// Reads `(u, v)` or `(u, v, k)`.
pub fn edge_name(graph: &Graph, edge: &Value) -> Result<EdgeName> {
    match edge {
        Value::Tuple(parts) | Value::List(parts) if let [tail, head, copy] = &parts[..] => {
            let copy = copy.to().map_err(|_| expected("the number of a parallel edge", copy))?;
            graph.edge_name(&tail.to()?, &head.to()?, Some(copy))
        }
        _ => edge.to().and_then(|(tail, head)| graph.edge_name(&tail, &head, None)),
    }
}
