//! From the interpreter's values to words, and back.

use super::layout::{row, with_offsets};
use super::subgraph::MOST_VERTICES;
use super::{Boxes, Layout, SequenceKind, Subgraph, Type};
use crate::base::{Budget, Error, Result};
use crate::compiler::code::Heap;
use crate::eval::Value;
use crate::eval::value::LONGEST_LISTED_RANGE;
use itertools::Itertools;

/// A stretch of the heap that is filled from its start.
pub struct Memory<'a> {
    pub heap: &'a mut Heap,
    pub top: i64,
    pub limit: i64,
}

pub enum StoreError {
    /// The value is not of the layout's type, or lies outside a universe.
    Misfit,
    NoRoom,
    Failed(Error),
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Memory<'_> {
    #[inline]
    pub fn allocate(&mut self, words: usize) -> Result<i64, StoreError> {
        let start = self.top;
        if words as i64 > self.limit - start {
            return Err(StoreError::NoRoom);
        }
        self.top += words as i64;
        Ok(start)
    }

    /// Gives the address of a copy of `words`.
    pub fn push(&mut self, words: &[i64]) -> Result<i64, StoreError> {
        let address = self.allocate(words.len())?;
        self.heap.slice_mut(address, words.len()).copy_from_slice(words);
        Ok(address)
    }
}

impl Layout {
    /// Appends the words of `value`.
    pub fn store(
        &self,
        value: &Value,
        words: &mut Vec<i64>,
        memory: &mut Memory<'_>,
        boxes: &Boxes,
    ) -> Result<(), StoreError> {
        match (self, value) {
            (Self::None, Value::None) => words.push(0),
            (Self::Bool, &Value::Bool(truth)) => words.push(truth.into()),
            (Self::Int, &Value::Int(number)) => words.push(number),
            (Self::Boxed, _) => words.push(boxes.number(value)?),
            (Self::Letter(alphabet), Value::Text(text)) => {
                let letter = text.chars().exactly_one().map_err(|_| StoreError::Misfit)?;
                words.push(alphabet.binary_search(&letter).map_err(|_| StoreError::Misfit)? as i64);
            }
            (Self::Tuple(layouts), Value::Tuple(items)) if layouts.len() == items.len() => {
                for (layout, item) in layouts.iter().zip(items.iter()) {
                    layout.store(item, words, memory, boxes)?;
                }
            }
            (Self::Sequence { kind, .. }, _) => {
                let items = items_of(*kind, value).ok_or(StoreError::Misfit)?;
                self.store_items(items, words, memory, boxes)?;
            }
            (Self::Sorted(members), Value::Set(set)) => members.store_items(set.iter(), words, memory, boxes)?,
            (Self::Bits { universe, words: count }, Value::Set(set)) => {
                let mut bits = smallvec::SmallVec::<[i64; 4]>::from_elem(0, *count);
                for member in set.iter() {
                    let place = universe.place(&member).ok_or(StoreError::Misfit)?;
                    bits[place / 64] |= 1 << (place % 64);
                }
                words.push(if *count == 1 { bits[0] } else { memory.push(&bits)? });
            }
            (Self::Map { key, key_type, values }, Value::Map(entries)) => {
                let mut keys = Vec::new();
                for own in entries.keys() {
                    if key_type.join(&Type::of(own)) != *key_type {
                        return Err(StoreError::Misfit);
                    }
                    key.store(own, &mut keys, memory, boxes)?;
                }
                words.push(memory.push(&keys)?);
                values.store_items(entries.values().cloned(), words, memory, boxes)?;
            }
            (Self::Optional(inner), Value::None) => {
                words.push(1);
                words.resize(words.len() + inner.width(), 0);
            }
            (Self::Optional(inner), _) => {
                words.push(0);
                inner.store(value, words, memory, boxes)?;
            }
            (Self::Graph, Value::Board(board)) if board.graph.vertex_count() <= MOST_VERTICES => {
                words.extend(Subgraph::all_of(boxes.number(value)?).words());
            }
            _ => return Err(StoreError::Misfit),
        }
        Ok(())
    }

    /// The words of a value, if they are the same in every heap and on every board.
    pub fn constant_words(&self, value: &Value, budget: &Budget) -> Option<Vec<i64>> {
        let mut memory = Memory { heap: &mut Heap::new(0), top: 0, limit: 0 };
        let boxes = Boxes::new(budget);
        let mut words = Vec::new();
        self.store(value, &mut words, &mut memory, &boxes).ok()?;
        boxes.is_empty().then_some(words)
    }

    fn store_items(
        &self,
        items: impl Iterator<Item = Value>,
        words: &mut Vec<i64>,
        memory: &mut Memory<'_>,
        boxes: &Boxes,
    ) -> Result<(), StoreError> {
        let (layout, _) = self.item();
        let start = words.len();
        let mut length = 0;
        for item in items {
            layout.store(&item, words, memory, boxes)?;
            length += 1;
        }
        let address = memory.push(&words[start..])?;
        words.truncate(start);
        words.extend([address, length]);
        Ok(())
    }

    /// The layout and the stride of a sequence's items.
    #[inline(always)]
    pub fn item(&self) -> (&Self, usize) {
        match self {
            Self::Sequence { item, stride, .. } => (item, *stride),
            _ => unreachable!("{self:?} is no sequence"),
        }
    }

    /// The value whose words start `words`.
    pub fn read(&self, words: &[i64], heap: &Heap, boxes: &Boxes) -> Result<Value> {
        match self {
            Self::Never | Self::Game => unreachable!("the interpreter is never given {self:?}"),
            Self::None => Ok(Value::None),
            Self::Bool => Ok((words[0] != 0).into()),
            Self::Int => Ok(words[0].into()),
            Self::Boxed => Ok(boxes.value(words[0])),
            Self::Letter(alphabet) => Ok(alphabet[words[0] as usize].to_string().into()),
            Self::Tuple(items) => Value::tuple(
                with_offsets(items)
                    .map(|(item, at)| item.read(&words[at..], heap, boxes))
                    .try_collect()?,
            ),
            Self::Sequence { kind: SequenceKind::Text, item, .. } => {
                let Self::Letter(alphabet) = &**item else {
                    unreachable!("a string holds letters")
                };
                let letters = heap.slice(words[0], words[1] as usize).iter();
                Ok(letters.map(|&place| alphabet[place as usize]).collect::<String>().into())
            }
            Self::Sequence { kind: SequenceKind::List, .. } => Value::list(self.read_items(words, heap, boxes)?),
            Self::Sequence { kind: SequenceKind::Tuple, .. } => Value::tuple(self.read_items(words, heap, boxes)?),
            Self::Sorted(members) => Value::set(members.read_items(words, heap, boxes)?),
            Self::Bits { universe, words: count } => {
                let mut members = Vec::new();
                for (index, &word) in row(words, *count, heap).iter().enumerate() {
                    let mut rest = word;
                    while rest != 0 {
                        members.push(universe.member(64 * index + rest.trailing_zeros() as usize));
                        rest &= rest.wrapping_sub(1);
                    }
                }
                Value::set(members)
            }
            Self::Map { key, values, .. } => {
                let values = values.read_items(&words[1..], heap, boxes)?;
                let keys = heap
                    .slice(words[0], values.len())
                    .iter()
                    .map(|&code| key.read(&[code], heap, boxes));
                Value::map(keys.zip(values).map(|(key, value)| Ok((key?, value))).collect::<Result<_>>()?)
            }
            Self::Optional(_) if words[0] != 0 => Ok(Value::None),
            Self::Optional(inner) => inner.read(&words[1..], heap, boxes),
            Self::Graph => {
                let subgraph = Subgraph::of_words(words);
                match boxes.value(subgraph.whole) {
                    Value::Board(whole) if !subgraph.is_whole() => Ok(subgraph.board(&whole).into()),
                    whole => Ok(whole),
                }
            }
        }
    }

    fn read_items(&self, words: &[i64], heap: &Heap, boxes: &Boxes) -> Result<Vec<Value>> {
        let (item, stride) = self.item();
        let read = |index: i64| item.read(heap.slice(words[0] + index * stride as i64, stride), heap, boxes);
        (0..words[1]).map(read).collect()
    }
}

fn items_of(kind: SequenceKind, value: &Value) -> Option<Box<dyn Iterator<Item = Value> + '_>> {
    Some(match (kind, value) {
        (SequenceKind::List, Value::List(items)) | (SequenceKind::Tuple, Value::Tuple(items)) => {
            Box::new(items.iter().cloned())
        }
        (SequenceKind::List, Value::Range(range)) if &range.end - &range.start <= LONGEST_LISTED_RANGE.into() => {
            Box::new(value.list_items()?)
        }
        (SequenceKind::Text, Value::Text(text)) => Box::new(text.chars().map(|letter| letter.to_string().into())),
        _ => return None,
    })
}
