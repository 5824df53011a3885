//! Numbers for the values that have no layout of their own. All threads of a search share them, since states hold them.

use crate::base::{Budget, Lease, Result, lock};
use crate::eval::Value;
use crate::eval::value::Exact;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::sync::Mutex;

/// A guess at what a value takes, and at what each of its items adds.
const BYTES_PER_VALUE: usize = 200;
const BYTES_PER_ITEM: usize = 48;

pub struct Boxes(Mutex<Numbered>);

struct Numbered {
    values: IndexSet<Exact, FxBuildHasher>,
    lease: Lease,
}

impl Boxes {
    pub fn new(budget: &Budget) -> Self {
        Self(Mutex::new(Numbered { values: IndexSet::default(), lease: budget.lease() }))
    }

    /// The same value always gets the same number.
    pub fn number(&self, value: &Value) -> Result<i64> {
        let Numbered { values, lease } = &mut *lock(&self.0);
        let (number, is_new) = values.insert_full(Exact(value.clone()));
        if is_new {
            lease.grow(BYTES_PER_VALUE + BYTES_PER_ITEM * items_in(value))?;
        }
        Ok(number as i64)
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).values.is_empty()
    }

    pub fn value(&self, number: i64) -> Value {
        lock(&self.0).values[number as usize].0.clone()
    }
}

fn items_in(value: &Value) -> usize {
    match value {
        Value::Board(board) => board.graph.vertex_count() + board.graph.edge_count(),
        Value::List(items) | Value::Tuple(items) => items.len(),
        Value::Map(entries) => 2 * entries.len(),
        _ => 0,
    }
}
