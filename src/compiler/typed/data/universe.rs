//! What the sets of each type may hold, and which letters strings may have. A set with a known universe is a row of bits.
//!
//! A universe is only a guess. Code that meets a value outside it stops, the universe grows, and the search starts again.

use super::Type;
use crate::eval::Value;
use crate::eval::value::contents;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A set with a larger integer is a sorted list, unless it is dense.
const MOST_SPARSE_INTEGERS: usize = 1 << 10;
const MOST_INTEGERS: usize = 1 << 16;
const MOST_LISTED: usize = 1 << 12;
/// Each growth restarts a search. After this many, the sets of the type become sorted lists.
const MOST_GROWTHS: usize = 12;
/// After this many growths, pairs of integers are taken to be the cells of a board.
const GROWTHS_BEFORE_FILLING: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Universe {
    /// Those from 0 up to this count. Each is its own place.
    Integers(usize),
    /// In the order of `sort`.
    Listed(Arc<Vec<Value>>),
    Unbounded,
}

impl Universe {
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::Integers(count) => Some(*count),
            Self::Listed(members) => Some(members.len()),
            Self::Unbounded => None,
        }
    }

    pub fn place(&self, member: &Value) -> Option<usize> {
        match (self, member) {
            (Self::Integers(count), &Value::Int(number)) => usize::try_from(number).ok().filter(|place| place < count),
            (Self::Listed(members), _) => members.binary_search(member).ok(),
            _ => None,
        }
    }

    pub fn member(&self, place: usize) -> Value {
        match self {
            Self::Listed(members) => members[place].clone(),
            _ => place.into(),
        }
    }

    /// Makes room for a member of a set of `length`.
    fn admit(&mut self, member: &Value, length: usize) {
        match (&mut *self, member) {
            (Self::Integers(count), &Value::Int(number)) => {
                let most = MOST_SPARSE_INTEGERS.max(2 * *count).max(16 * length).min(MOST_INTEGERS);
                match usize::try_from(number) {
                    Ok(place) if place < most => *count = (place + 1).next_multiple_of(4).max(*count),
                    _ => *self = Self::Unbounded,
                }
            }
            (Self::Listed(members), _) => match members.binary_search(member) {
                Ok(_) => {}
                Err(_) if members.len() == MOST_LISTED => *self = Self::Unbounded,
                Err(place) => Arc::make_mut(members).insert(place, member.clone()),
            },
            _ => {}
        }
    }
}

#[derive(Clone, Default)]
pub struct Universes {
    /// By the type of the members.
    sets: FxHashMap<Type, Universe>,
    growths: FxHashMap<Type, usize>,
    /// In order.
    pub alphabet: Arc<Vec<char>>,
    /// It goes up with every change, after which all code is out of date.
    pub version: usize,
}

impl Universes {
    pub fn of(&self, member: &Type) -> Universe {
        match (self.sets.get(member), member) {
            (Some(known), _) => known.clone(),
            (None, Type::Int) => Universe::Integers(0),
            (None, _) => Universe::Listed(Arc::default()),
        }
    }

    /// Makes room for a value of type `ty`.
    pub fn admit(&mut self, ty: &Type, value: &Value) {
        match (ty, value) {
            (Type::Letter | Type::Sequence(..), Value::Text(text)) => {
                for letter in text.chars() {
                    if let Err(place) = self.alphabet.binary_search(&letter) {
                        Arc::make_mut(&mut self.alphabet).insert(place, letter);
                        self.version += 1;
                    }
                }
            }
            (Type::Optional(inner), _) => self.admit(inner, value),
            (Type::Tuple(types), Value::Tuple(items)) => {
                for (ty, item) in types.iter().zip(items.iter()) {
                    self.admit(ty, item);
                }
            }
            (Type::Sequence(_, ty), Value::List(items) | Value::Tuple(items)) => {
                for item in items.iter() {
                    self.admit(ty, item);
                }
            }
            (Type::Map(key_type, item_type), Value::Map(entries)) => {
                for (key, item) in entries.iter() {
                    self.admit(key_type, key);
                    self.admit(item_type, item);
                }
            }
            (Type::Set(ty), Value::Set(set)) => self.admit_members(ty, &set.iter().collect_vec()),
            _ => {}
        }
    }

    fn admit_members(&mut self, ty: &Type, members: &[Value]) {
        let mut universe = self.of(ty);
        let size = universe.size();
        for member in members {
            self.admit(ty, member);
            universe.admit(member, members.len());
        }
        if universe.size() != size {
            self.sets.insert(ty.clone(), universe);
            self.version += 1;
        }
    }

    /// Like `admit`, for a value that has stopped a search. It leaves room to spare, guessing from the values of the board.
    pub fn admit_generously(&mut self, ty: &Type, value: &Value, board: &[Value]) {
        let before = self.sets.clone();
        self.admit(ty, value);
        let has_grown = |(ty, universe): &(&Type, &Universe)| before.get(ty) != Some(universe);
        let grown = self.sets.iter().filter(has_grown).map(|(ty, _)| ty.clone()).collect_vec();
        for ty in grown {
            let growths = self.growths.entry(ty.clone()).or_default();
            *growths += 1;
            match (self.sets[&ty].clone(), *growths) {
                (_, MOST_GROWTHS..) => _ = self.sets.insert(ty, Universe::Unbounded),
                (Universe::Integers(count), _) => {
                    // A set of one word is much quicker than any other.
                    let most = if count <= 64 { 64 } else { MOST_INTEGERS };
                    let count = (count + count / 2).next_multiple_of(4).min(most);
                    self.sets.insert(ty, Universe::Integers(count));
                }
                (Universe::Listed(_), ..=GROWTHS_BEFORE_FILLING) => {
                    self.admit_members(&ty, &values_of_type(&ty, board))
                }
                (Universe::Listed(members), _) => self.admit_members(&ty, &cells_around(&members)),
                (Universe::Unbounded, _) => {}
            }
        }
    }
}

/// Some of the values of type `ty` that lie within these.
fn values_of_type(ty: &Type, values: &[Value]) -> Vec<Value> {
    let mut found = Vec::new();
    let mut pending = values.to_vec();
    for _ in 0..4 * MOST_LISTED {
        let Some(value) = pending.pop() else { break };
        if value.known_length().is_some_and(|length| length > MOST_LISTED.into()) {
            continue;
        }
        match &value {
            Value::Board(board) => pending.extend(board.graph.labels().take(MOST_LISTED).map(Value::from)),
            _ if value.depth() <= 2 && ty.join(&Type::of(&value)) == *ty => found.push(value),
            _ => pending.extend(contents(&value)),
        }
    }
    found
}

/// The smallest rectangle that holds these pairs of integers, unless they are no such pairs or it is too large.
fn cells_around(members: &[Value]) -> Vec<Value> {
    let mut cells = Vec::new();
    for member in members {
        match member {
            Value::Tuple(pair) if let [Value::Int(row), Value::Int(column)] = pair[..] => cells.push([row, column]),
            _ => return Vec::new(),
        }
    }
    let [rows, columns] = [0, 1].map(|axis| {
        let (least, most) = cells.iter().map(|cell| cell[axis]).minmax().into_option().unwrap_or_default();
        least..=most
    });
    let all = rows.cartesian_product(columns).take(MOST_LISTED + 1).collect_vec();
    if all.len() > MOST_LISTED.min(16 * members.len()) {
        return Vec::new();
    }
    all.into_iter()
        .flat_map(|(row, column)| Value::tuple(vec![row.into(), column.into()]))
        .collect()
}
