//! The comparison operators. Unlike structural equality, these compare games by their values.

use super::{Machine, Value};
use crate::base::{Error, Result, deeper};
use crate::games::Flow;
use crate::graph::Label;
use crate::syntax::ast::Comparison;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Whether a comparison holds between things in this order, where `None` is the order of confused games.
#[inline(always)]
pub fn by_order(comparison: Comparison, order: Option<Ordering>) -> Option<bool> {
    Some(match comparison {
        Comparison::Equal => order == Some(Equal),
        Comparison::Unequal => order != Some(Equal),
        Comparison::Less => order == Some(Less),
        Comparison::AtMost => matches!(order, Some(Less | Equal)),
        Comparison::Greater => order == Some(Greater),
        Comparison::AtLeast => matches!(order, Some(Greater | Equal)),
        Comparison::In | Comparison::NotIn => return None,
    })
}

fn are_games(left: &Value, right: &Value) -> bool {
    left.is_game() && (right.is_game() || right.is_number()) || left.is_number() && right.is_game()
}

impl Machine<'_> {
    pub fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
        let truth = match comparison {
            Comparison::Equal => self.equal(left, right)?,
            Comparison::Unequal => !self.equal(left, right)?,
            Comparison::In => self.contains(right, left)?,
            Comparison::NotIn => !self.contains(right, left)?,
            _ => by_order(comparison, self.order(left, right)?) == Some(true),
        };
        self.budget().check()?;
        Ok(truth)
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        self.budget().check()?;
        let mut all_equal = |pairs: &mut dyn Iterator<Item = (&Value, Option<&Value>)>| {
            for (left, right) in pairs {
                if !right.map_or(Ok(false), |right| deeper(|| self.equal(left, right)))? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match (left, right) {
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
                Ok(a.len() == b.len() && all_equal(&mut a.iter().zip(b.iter().map(Some)))?)
            }
            (Value::List(items), range @ Value::Range(_)) | (range @ Value::Range(_), Value::List(items)) => {
                let numbers = Vec::from_iter(range.list_items().into_iter().flatten().take(items.len() + 1));
                Ok(items.len() == numbers.len() && all_equal(&mut items.iter().zip(numbers.iter().map(Some)))?)
            }
            (Value::Map(a), Value::Map(b)) => {
                Ok(a.len() == b.len() && all_equal(&mut a.iter().map(|(key, value)| (value, b.get(key))))?)
            }
            (sequence @ (Value::Lazy(_) | Value::Generator(_)), other)
            | (other, sequence @ (Value::Lazy(_) | Value::Generator(_))) => {
                let list = Value::list(self.collect(sequence)?)?;
                self.equal(&list, other)
            }
            (Value::Outcome(_), game) | (game, Value::Outcome(_)) if game.is_game() => {
                Err(Error::mistake("cannot compare a position with an outcome").with_advice("write `outcome(p) == N`"))
            }
            _ if are_games(left, right) => Ok(self.order(left, right)? == Some(Equal)),
            _ => Ok(left == right),
        }
    }

    /// The order of numbers, strings and games, of sets by inclusion, and of lists and tuples item by item.
    pub fn order(&mut self, left: &Value, right: &Value) -> Result<Option<Ordering>> {
        match (left, right) {
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
                for (a, b) in a.iter().zip(b.iter()) {
                    self.budget().check()?;
                    match if a == b { Some(Equal) } else { deeper(|| self.order(a, b))? } {
                        Some(Equal) => {}
                        decided => return Ok(decided),
                    }
                }
                Ok(Some(a.len().cmp(&b.len())))
            }
            (Value::List(items), Value::Range(_)) => {
                // Past the end of the list, all that matters is whether the range goes on.
                let numbers = right.list_items().into_iter().flatten().take(items.len() + 1);
                self.order(left, &Value::list_of(numbers)?)
            }
            (Value::Range(_), Value::List(_)) => Ok(self.order(right, left)?.map(Ordering::reverse)),
            (Value::Int(_) | Value::Number(_), Value::Int(_) | Value::Number(_))
            | (Value::Range(_), Value::Range(_))
            | (Value::Text(_), Value::Text(_))
            | (Value::Bool(_), Value::Bool(_)) => Ok(Some(left.cmp(right))),
            (Value::Set(a), Value::Set(b)) => {
                let (smaller, larger) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                Ok(smaller.is_subset(larger).then(|| a.len().cmp(&b.len())))
            }
            _ if are_games(left, right) => self.solver().compare(&left.to()?, &right.to()?),
            _ => Err(Error::mistake(format!("cannot order {} and {}", left.kind(), right.kind()))),
        }
    }

    pub fn index_of(&self, items: &[Value], wanted: &Value) -> Result<Option<usize>> {
        let budget = self.budget();
        let index = items.iter().position(|item| item == wanted || budget.check().is_err());
        budget.check()?;
        Ok(index)
    }

    fn contains(&mut self, whole: &Value, part: &Value) -> Result<bool> {
        Ok(match whole {
            Value::List(items) | Value::Tuple(items) => self.index_of(items, part)?.is_some(),
            Value::Range(range) => part.as_integer().is_some_and(|number| range.contains(&number)),
            Value::Map(entries) => entries.contains_key(part),
            Value::Set(set) => set.contains(part),
            Value::Text(text) => text.contains(&*part.to::<std::sync::Arc<str>>()?),
            Value::Board(board) => part.to::<Label>().is_ok_and(|label| board.graph.find(&label).is_some()),
            _ => {
                let search =
                    &mut |_: &mut Self, item| Ok(if item == *part { Flow::Break(()) } else { Flow::Continue(()) });
                self.each(whole, search)?.is_break()
            }
        })
    }
}
