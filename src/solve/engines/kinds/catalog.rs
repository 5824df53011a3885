//! Sorts all the parts that a game can fall into by their kinds, if they are few, as they are on a row or a ring.

use super::{KindMove, KindSearch, Kinds, Parts};
use crate::base::{Budget, Lease, Result, deeper};
use crate::cgt::Player;
use crate::games::{Bonus, Convention};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// A guess at what a part takes, and each move of a kind.
const BYTES_PER_PART: usize = 96;
const BYTES_PER_MOVE: usize = 2 * size_of::<KindMove>();
/// A catalog may take one part in this many of the memory.
const PART_OF_MEMORY: usize = 4;

/// A game whose positions fall into parts.
pub trait Splitting {
    type Position;
    /// Parts with equal keys are the same game.
    type Key: Eq + Hash;

    fn parts(&mut self, position: &Self::Position) -> Vec<(Self::Key, Self::Position)>;

    /// Gives `None` if some move leads to a game that no kind can stand for.
    fn options(&mut self, part: &Self::Position, mover: Player) -> Result<Option<Options<Self::Position>>>;
}

/// Positions, each with what the move to it earns.
pub type Options<Position> = Vec<(Position, Bonus)>;

pub struct Catalog<Key> {
    /// A part without moves has no kind, and any other has one.
    known: FxHashMap<Key, Parts>,
    pub search: KindSearch,
    _lease: Lease,
}

impl<Key: Eq + Hash> Catalog<Key> {
    /// The catalog of all that follows `root`, unless that is too much.
    pub fn new<G: Splitting<Key = Key>>(
        game: &mut G,
        root: &G::Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let most_bytes = budget.memory() / PART_OF_MEMORY;
        let mut sorter = Sorter {
            game,
            known: FxHashMap::default(),
            kinds: Kinds::default(),
            parts_left: budget.tuning().most_parts_sorted.min(Kinds::MOST),
            bytes_left: most_bytes,
            budget,
        };
        let Some(parts) = sorter.kinds_of(root)? else { return Ok(None) };
        let mut lease = budget.lease();
        if lease.grow(most_bytes - sorter.bytes_left).is_err() {
            return Ok(None);
        }
        let search = KindSearch::new(sorter.kinds, &parts, convention);
        Ok(Some(Self { known: sorter.known, search, _lease: lease }))
    }

    /// The kinds of the parts of a position, if this catalog serves it.
    pub fn kinds_of<G: Splitting<Key = Key>>(&self, game: &mut G, position: &G::Position) -> Option<Parts> {
        let mut kinds = Parts::new();
        for (key, _) in game.parts(position) {
            kinds.extend_from_slice(self.known.get(&key)?);
        }
        self.search.has_room_for(&kinds).then_some(kinds)
    }
}

struct Sorter<'a, G: Splitting> {
    game: &'a mut G,
    known: FxHashMap<G::Key, Parts>,
    kinds: Kinds,
    /// How many more parts it may meet, and how many more bytes it may take. These also end a cycle of moves.
    parts_left: usize,
    bytes_left: usize,
    budget: &'a Budget,
}

impl<G: Splitting> Sorter<'_, G> {
    /// This and `kind_of` give `None` once there are too many parts, or play can multiply them too far.
    fn kinds_of(&mut self, position: &G::Position) -> Result<Option<Parts>> {
        let mut kinds = Parts::new();
        for (key, part) in self.game.parts(position) {
            if let Some(known) = self.known.get(&key) {
                kinds.extend_from_slice(known);
                continue;
            }
            let Some(kind) = deeper(|| self.kind_of(&part))? else { return Ok(None) };
            kinds.extend_from_slice(&kind);
            self.known.insert(key, kind);
        }
        Ok(self.kinds.is_within_bounds(&kinds).then_some(kinds))
    }

    fn kind_of(&mut self, part: &G::Position) -> Result<Option<Parts>> {
        self.budget.check()?;
        let Some(left) = self.game.options(part, Player::Left)? else {
            return Ok(None);
        };
        let Some(right) = self.game.options(part, Player::Right)? else {
            return Ok(None);
        };
        let bytes = BYTES_PER_PART + BYTES_PER_MOVE * (left.len() + right.len());
        if self.parts_left == 0 || self.bytes_left < bytes {
            return Ok(None);
        }
        self.parts_left -= 1;
        self.bytes_left -= bytes;

        let mut moves = [Vec::new(), Vec::new()];
        for (side, options) in moves.iter_mut().zip([left, right]) {
            for (option, Bonus { points, again }) in options {
                let Some(parts) = self.kinds_of(&option)? else { return Ok(None) };
                side.push(KindMove { parts, points, again });
            }
        }
        Ok(Some(self.kinds.of(moves).into_iter().collect()))
    }
}
