//! Splits a position into the groups of blocks that no move or condition ties together.

use crate::base::Count;
use crate::games::occupation::{Occupation, Shape, Share};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

/// One term of the sum that a position is. Its lists hold indices, in order.
#[derive(Default)]
pub struct Part {
    pub blocks: Vec<usize>,
    pub moves: Vec<usize>,
    pub conditions: Vec<usize>,
}

pub struct Split {
    /// The part that looks hardest is last.
    pub parts: Vec<Part>,
    /// For each block, whether some move can still take from it.
    pub is_live: Vec<bool>,
}

/// The shares of a move that can take something from `counts`.
pub fn live_shares<'a>(shape: &'a Shape, counts: &'a [Count]) -> impl Iterator<Item = &'a Share> {
    shape.0.iter().filter(|share| !counts[share.block].is_zero())
}

impl Split {
    pub fn of(Occupation { rules, counts }: &Occupation) -> Self {
        let mut groups = UnionFind::new(counts.len());
        let mut is_live = vec![false; counts.len()];
        // Ties blocks together, and gives the first.
        let mut tie = |blocks: &mut dyn Iterator<Item = usize>| {
            let first = blocks.next()?;
            for block in blocks {
                groups.union(first, block);
            }
            Some(first)
        };
        let mut moves = Vec::new();
        for (listed, shape) in rules.moves.shapes().iter().enumerate().filter(|(_, shape)| shape.fits(counts)) {
            for share in live_shares(shape, counts) {
                is_live[share.block] = true;
            }
            moves.extend(tie(&mut live_shares(shape, counts).map(|share| share.block)).map(|block| (block, listed)));
        }
        // A condition on blocks that never change holds now, and so for ever.
        let mut conditions = Vec::new();
        for (index, condition) in rules.conditions.iter().enumerate() {
            let first = tie(&mut condition.blocks.iter().copied().filter(|&block| is_live[block]));
            conditions.extend(first.map(|block| (block, index)));
        }
        let live = || (0..counts.len()).filter(|&block| is_live[block]);
        if rules.listed.is_some() {
            tie(&mut live());
        }

        let mut parts: FxHashMap<usize, Part> = FxHashMap::default();
        for block in live() {
            parts.entry(groups.find_mut(block)).or_default().blocks.push(block);
        }
        for (block, listed) in moves {
            parts.entry(groups.find_mut(block)).or_default().moves.push(listed);
        }
        for (block, index) in conditions {
            parts.entry(groups.find_mut(block)).or_default().conditions.push(index);
        }
        let mut parts: Vec<Part> = parts.into_values().collect();
        parts.sort_by_key(|part| (part.blocks.len() + part.conditions.len(), part.blocks[0]));
        Self { parts, is_live }
    }
}
