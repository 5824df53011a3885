//! When two values are the same: when nothing in the language can tell them apart.
//!
//! This is stricter than `==`. Equal maps may list their keys in different orders, which `keys` shows. A long range
//! equals the list of its items, but `str` writes only its bounds. A reduced position equals the plain one, but has an
//! `origin`. A ruleset could play differently in each case, so its positions are compared by sameness.

use super::{Held, Nested, Value};
use crate::base::deeper;
use crate::base::stoppable::is_stopped;
use crate::graph::Board;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A longer range is written as its bounds. A shorter one is the same as the list of its items.
pub const LONGEST_LISTED_RANGE: usize = 10_000;

/// A hash looks for maps this many levels down, among this many items of each collection.
const HASHED_LEVELS: usize = 3;
const HASHED_ITEMS: usize = 32;

/// A value as the key of a table. It finds only the same value.
#[derive(Clone, Debug)]
pub struct Exact(pub Value);

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

impl Eq for Exact {}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
        hash_order_of_keys(&self.0, HASHED_LEVELS, state);
    }
}

/// Without this, all the orders of one map would collide.
fn hash_order_of_keys<H: Hasher>(value: &Value, levels: usize, state: &mut H) {
    match value {
        _ if levels == 0 => {}
        Value::Map(entries) => {
            for (key, entry) in entries.iter().take(HASHED_ITEMS) {
                key.hash(state);
                hash_order_of_keys(entry, levels - 1, state);
            }
        }
        Value::List(items) | Value::Tuple(items) if items.depth() > 1 => {
            for item in items.iter().take(HASHED_ITEMS) {
                hash_order_of_keys(item, levels - 1, state);
            }
        }
        _ => {}
    }
}

impl Value {
    /// Like `==`, this gives up once the budget is stopped.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) => are_same_items(a, b),
            (Self::Map(a), Self::Map(b)) if Arc::ptr_eq(a, b) => true,
            (Self::Map(a), Self::Map(b)) => {
                a.len() == b.len() && are_all_same(a.keys().zip(b.keys())) && are_all_same(a.values().zip(b.values()))
            }
            (Self::Set(a), Self::Set(b)) => match (a.sorted_members(), b.sorted_members()) {
                (Some(a), Some(b)) => are_same_items(a, b),
                _ => a == b,
            },
            (Self::Board(a), Self::Board(b)) => Arc::ptr_eq(a, b) || self == other && have_same_brackets(a, b),
            (Self::Range(_), Self::List(list)) | (Self::List(list), Self::Range(_)) => {
                list.len() <= LONGEST_LISTED_RANGE && self == other
            }
            (Self::Reduced(a), Self::Reduced(b)) => Arc::ptr_eq(a, b),
            (Self::Reduced(_), _) | (_, Self::Reduced(_)) => false,
            _ => self == other,
        }
    }

    /// Whether some other value may be equal to this one without being the same.
    pub fn has_look_alikes(&self) -> bool {
        let any_of = |items: &[Value]| deeper(|| is_stopped() || items.iter().any(Self::has_look_alikes));
        match self {
            Self::List(items) | Self::Tuple(items) => items.len() > LONGEST_LISTED_RANGE || any_of(items),
            Self::Range(range) => &range.end - &range.start > LONGEST_LISTED_RANGE.into(),
            Self::Set(set) => set.sorted_members().is_some_and(|members| any_of(members)),
            Self::Map(_) | Self::Board(_) | Self::Position(_) | Self::Reduced(_) => true,
            _ => false,
        }
    }
}

fn are_same_items(a: &Nested<Vec<Value>>, b: &Nested<Vec<Value>>) -> bool {
    if std::ptr::eq(a, b) {
        return true;
    }
    if a.len() != b.len() {
        return false;
    }
    if a.is_small() {
        return a.iter().zip(b.iter()).all(|(a, b)| a.is_same(b));
    }
    are_all_same(a.iter().zip(b.iter()))
}

fn are_all_same<'v>(mut pairs: impl Iterator<Item = (&'v Value, &'v Value)>) -> bool {
    deeper(|| pairs.all(|(a, b)| !is_stopped() && a.is_same(b)))
}

/// The boards are equal, so their brackets stand at the same sites.
fn have_same_brackets(a: &Board<Held>, b: &Board<Held>) -> bool {
    let on_vertices = a.on_vertices.values().zip(b.on_vertices.values());
    let on_edges = a.on_edges.values().zip(b.on_edges.values());
    are_all_same(on_vertices.chain(on_edges).map(|(a, b)| (&a.value, &b.value)))
}
