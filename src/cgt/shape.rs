//! What is left of a value when its number is taken out. Each shape is stored once in the whole process.

use super::dyadic::Stop;
use super::{Canonical, Player};
use crate::base::{Count, lock};
use dashu_int::IBig;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard};

/// A multiple of up plus a nimber.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct UpStar {
    pub ups: IBig,
    pub star: Count,
}

/// Left's options, then Right's.
pub type Sides = [Box<[Canonical]>; 2];

/// A canonical form that is no number, translated so that its left stop is 0.
pub struct Shape {
    /// Never used again, so a cache may mention a shape without keeping it alive. Options have smaller ones.
    pub id: u64,
    /// Depends on the form alone, unlike the id.
    pub hash: u64,
    /// How many moves it can take to reach a value with a name.
    pub height: u32,
    pub left_stop: Stop,
    pub right_stop: Stop,
    pub name: Option<Box<UpStar>>,
    /// Empty if the name stands for too large a form to keep.
    pub sides: Sides,
}

impl Shape {
    pub fn side(&self, player: Player) -> &[Canonical] {
        &self.sides[player as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 80 + self.sides.iter().map(|side| size_of_val(&**side)).sum::<usize>()
    }

    /// The shape with this name, if it is stored already.
    pub fn named(name: &UpStar) -> Option<Arc<Self>> {
        Store::lock()
            .shapes
            .find(FxBuildHasher.hash_one(name), |known| known.name.as_deref() == Some(name))
            .cloned()
    }

    /// The one shape with this name or, if it has none, with these options in this order.
    pub fn shared(name: Option<UpStar>, sides: Sides, [left_stop, right_stop]: [Stop; 2]) -> Arc<Self> {
        let name = name.map(Box::new);
        let hash = name
            .as_ref()
            .map_or_else(|| FxBuildHasher.hash_one(&sides), |name| FxBuildHasher.hash_one(name));
        let mut store = Store::lock();
        let is_same = |known: &Arc<Self>| known.hash == hash && known.name == name && known.sides == sides;
        if let Some(known) = store.shapes.find(hash, is_same) {
            return known.clone();
        }
        if store.shapes.len() > 2 * store.kept + 4096 {
            store.sweep();
        }
        store.last_id += 1;
        let below = sides
            .iter()
            .flatten()
            .filter_map(Canonical::shape)
            .map(|shape| shape.height)
            .max();
        let height = if name.is_some() { 0 } else { below.unwrap_or(0) + 1 };
        let shape = Arc::new(Self {
            id: store.last_id,
            hash,
            height,
            left_stop,
            right_stop,
            name,
            sides,
        });
        store.shapes.insert_unique(hash, shape.clone(), |shape| shape.hash);
        shape
    }

    /// Frees the shapes that nothing uses.
    pub fn sweep() {
        Store::lock().sweep();
    }
}

/// Holds every shape, so dropping a deep value never recurses.
struct Store {
    shapes: HashTable<Arc<Shape>>,
    last_id: u64,
    /// How many shapes the last sweep left.
    kept: usize,
}

impl Store {
    fn lock() -> MutexGuard<'static, Self> {
        static STORE: Mutex<Store> = Mutex::new(Store { shapes: HashTable::new(), last_id: 0, kept: 0 });
        lock(&STORE)
    }

    fn sweep(&mut self) {
        let mut shapes: Vec<_> = std::mem::take(&mut self.shapes)
            .into_iter()
            .map(|shape| (shape.id, shape))
            .collect();
        // Newest first, so that a shape lets go of its options before their turn comes.
        shapes.sort_unstable_by_key(|&(id, _)| Reverse(id));
        for (_, shape) in shapes.into_iter().filter(|(_, shape)| Arc::strong_count(shape) > 1) {
            self.shapes.insert_unique(shape.hash, shape, |shape| shape.hash);
        }
        self.kept = self.shapes.len();
    }
}
