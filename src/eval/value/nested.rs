//! The contents of lists, tuples, maps, sets and closures.

use super::{Entries, Value};
use crate::base::{Result, deeper, limits};
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Contents that know how deeply they nest. The depth is limited, so that walking or dropping them is safe.
///
/// Their only owner may change them in place, which nobody can tell from making new ones.
pub struct Nested<T> {
    contents: T,
    depth: usize,
    /// 0 until it is needed. With it, a part that a value holds many times is hashed once.
    hash: AtomicU64,
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.contents
    }
}

impl<T: Clone> Clone for Nested<T> {
    fn clone(&self) -> Self {
        Self::at_depth(self.contents.clone(), self.depth)
    }
}

pub fn depth_around<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<usize> {
    limits::VALUE_DEPTH.admit(1 + values.into_iter().map(Value::depth).max().unwrap_or(0))
}

impl<T> Nested<T> {
    pub(super) fn at_depth(contents: T, depth: usize) -> Self {
        Self { contents, depth, hash: AtomicU64::new(0) }
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn hash_by(&self, hash: impl FnOnce(&T) -> u64) -> u64 {
        if self.hash.load(Relaxed) == 0 {
            self.hash.store(deeper(|| hash(&self.contents)) | 1, Relaxed);
        }
        self.hash.load(Relaxed)
    }

    /// The contents, for `newcomer` to be put in.
    fn making_room_for(&mut self, newcomer: &Value) -> Result<&mut T> {
        self.depth = self.depth.max(depth_around([newcomer])?);
        *self.hash.get_mut() = 0;
        Ok(&mut self.contents)
    }
}

impl Nested<Vec<Value>> {
    pub fn of(contents: Vec<Value>) -> Result<Self> {
        depth_around(&contents).map(|depth| Self::at_depth(contents, depth))
    }

    pub fn insert(&mut self, index: usize, item: Value) -> Result<()> {
        self.making_room_for(&item)?.insert(index, item);
        Ok(())
    }

    pub fn replace(&mut self, index: usize, item: Value) -> Result<()> {
        let may_get_shallower = item.depth() < self[index].depth();
        let contents = self.making_room_for(&item)?;
        contents[index] = item;
        if may_get_shallower {
            self.depth = depth_around(&self.contents)?;
        }
        Ok(())
    }
}

impl Nested<Entries> {
    pub fn of_entries(contents: Entries) -> Result<Self> {
        depth_around(contents.keys().chain(contents.values())).map(|depth| Self::at_depth(contents, depth))
    }

    pub fn put(&mut self, key: Value, value: Value) -> Result<()> {
        let depth = value.depth();
        self.making_room_for(&key)?;
        if self
            .making_room_for(&value)?
            .insert(key, value)
            .is_some_and(|old| depth < old.depth())
        {
            self.depth = depth_around(self.keys().chain(self.values()))?;
        }
        Ok(())
    }
}
