//! Sums of parts, each known only by its *kind*: its game tree, with the options written as sums of kinds.
//!
//! Two parts of one kind play alike in any sum, be it in normal, misère or scoring play, and wherever on the board they lie.
//! A row of 38 stones of Clobber has thousands of parts, but only 168 kinds. A position is then a short sorted list, and many
//! positions of the board share it. In normal play, a part and its negative also cancel.
//!
//! The parts come from the compiler's analysis, or else from the sums that are written out (`sums.rs`).

mod catalog;
mod search;
pub mod sums;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Splitting};
pub use search::KindSearch;

use crate::cgt::Player;
use crate::solve::kernel::Score;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A key has room for every part that play can make of a sum.
const MOST_PARTS: usize = 1 << 10;
/// In a game no longer than this, neither the moves nor their points can overflow a score.
const MOST_MOVES: i64 = 1 << 20;

/// Kinds are numbered from 0, each after those of its options.
pub type Kind = u16;

/// The kinds of some parts, in ascending order.
pub type Parts = SmallVec<[Kind; 12]>;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindMove {
    pub parts: Parts,
    /// The mover's.
    pub points: Score,
    pub again: bool,
}

/// What can come of a part, if the players move in any order.
#[derive(Clone, Copy, Default)]
struct Extent {
    most_moves: i64,
    most_parts: usize,
    /// The greatest lead in points of each player.
    most_lead: [Score; 2],
}

#[derive(Default)]
pub struct Kinds {
    /// The moves of Left and of Right.
    moves: IndexSet<[Vec<KindMove>; 2], FxBuildHasher>,
    extents: Vec<Extent>,
}

impl Kinds {
    /// There must be fewer kinds than this.
    pub const MOST: usize = Kind::MAX as usize;

    pub fn count(&self) -> usize {
        self.extents.len()
    }

    /// The kind of a part in which Left and Right have these moves. One without any has none, and is left out of sums.
    pub fn of(&mut self, mut moves: [Vec<KindMove>; 2]) -> Option<Kind> {
        if moves.iter().all(Vec::is_empty) {
            return None;
        }
        tidy(&mut moves);
        let (kind, is_new) = self.moves.insert_full(moves);
        assert!(kind < Self::MOST);
        if is_new {
            self.extents.push(self.extent_by_moves(&self.moves[kind]));
        }
        Some(kind as Kind)
    }

    fn extent_by_moves(&self, moves: &[Vec<KindMove>; 2]) -> Extent {
        let mut extent = Extent { most_parts: 1, ..Extent::default() };
        for mover in Player::BOTH {
            for option in &moves[mover as usize] {
                let after = self.extent(&option.parts);
                extent.most_moves = extent.most_moves.max(after.most_moves + 1);
                extent.most_parts = extent.most_parts.max(after.most_parts);
                for (player, gain) in [(mover, option.points), (mover.opponent(), -option.points)] {
                    let most = &mut extent.most_lead[player as usize];
                    *most = (*most).max(after.most_lead[player as usize] + gain);
                }
            }
        }
        extent
    }

    #[inline(always)]
    fn extent(&self, parts: &[Kind]) -> Extent {
        let mut sum = Extent::default();
        for &kind in parts {
            let part = self.extents[usize::from(kind)];
            sum.most_moves += part.most_moves;
            sum.most_parts += part.most_parts;
            sum.most_lead[0] += part.most_lead[0];
            sum.most_lead[1] += part.most_lead[1];
        }
        sum
    }

    /// Whether play from a sum stays short enough to count, in few enough parts for a key. A move may double the parts, so
    /// a sum must pass this before a kind is made of it.
    fn is_within_bounds(&self, parts: &[Kind]) -> bool {
        let extent = self.extent(parts);
        extent.most_parts <= MOST_PARTS && extent.most_moves <= MOST_MOVES
    }

    /// For each kind, the one with the players swapped, if that has been met.
    fn negatives(&self) -> Vec<Option<Kind>> {
        let mut negatives: Vec<Option<Kind>> = Vec::new();
        for [left, right] in &self.moves {
            let negated = |option: &KindMove| {
                let parts = option
                    .parts
                    .iter()
                    .map(|&kind| negatives[usize::from(kind)])
                    .collect::<Option<_>>()?;
                Some(KindMove { parts, ..*option })
            };
            let negative = || {
                let [left, right] = [right, left].map(|side| side.iter().map(negated).collect::<Option<Vec<_>>>());
                let mut moves = [left?, right?];
                tidy(&mut moves);
                self.moves.get_index_of(&moves).map(|kind| kind as Kind)
            };
            negatives.push(negative());
        }
        negatives
    }
}

/// Puts moves in the one form that all parts of their kind have.
fn tidy(moves: &mut [Vec<KindMove>; 2]) {
    for side in moves {
        for option in side.iter_mut() {
            option.parts.sort_unstable();
        }
        side.sort_unstable();
        side.dedup();
    }
}
