//! Cuts dead ends off a position, keeping its outcome in normal play without staying.
//!
//! A move that always loses may as well not exist, and removing it can make new dead ends. Positions that differ only in
//! such moves then share a table entry, and many are decided outright.

use super::layout::{Layout, Pruning};
use crate::base::Bits;

/// What has happened since a position was last pruned, and so where new dead ends can be.
#[derive(Clone, Copy)]
pub enum Since {
    Anything,
    /// One move from this place, at the site with this lowest bit.
    Move {
        from: u32,
        site: u32,
    },
}

impl<const WORDS: usize> Layout<WORDS> {
    /// The sticks that still matter, or `None` if the player to move wins.
    #[inline(always)]
    pub fn pruned(&self, mut sticks: Bits<WORDS>, token: u32, since: Since) -> Option<Bits<WORDS>> {
        match (self.pruning, since) {
            (Pruning::Nothing, _) => Some(sticks),
            (Pruning::Sinks, Since::Anything) => self.without_sinks(sticks, token, sticks),
            (Pruning::Sinks, Since::Move { site, .. }) => self.without_sinks(sticks, token, self.site(site).before),
            (Pruning::LeafVertices, Since::Anything) => self.without_leaf_vertices(sticks, token, sticks),
            (Pruning::LeafVertices, Since::Move { from, site }) => {
                self.without_leaf_vertices(sticks, token, self.site(site).next | self.place(from).onward)
            }
            (Pruning::LeafEdges, Since::Move { from, .. }) => self.without_leaf_edge(sticks, token, from),
            (Pruning::LeafEdges, Since::Anything) => {
                let mut edges = sticks & self.lowest;
                while let Some(edge) = edges.pop() {
                    for end in self.site(edge).ends {
                        sticks = self.without_leaf_edge(sticks, token, end)?;
                    }
                }
                Some(sticks)
            }
        }
    }

    /// A move that has no reply wins, so every move that allows it loses.
    #[inline(always)]
    fn without_sinks(&self, mut sticks: Bits<WORDS>, token: u32, suspects: Bits<WORDS>) -> Option<Bits<WORDS>> {
        let mut suspects = suspects & sticks & self.lowest;
        while let Some(bit) = suspects.pop() {
            let site = self.site(bit);
            if !site.next.meets(sticks) {
                if self.place(token).onward.has(bit) {
                    return None;
                }
                (site.before & sticks & self.lowest).each(|losing| suspects |= self.site(losing).before);
                sticks &= !site.before;
                suspects &= sticks & self.lowest;
            }
        }
        Some(sticks)
    }

    /// A stick on a leaf cancels one on its neighbour: whoever steps onto the leaf is answered by a step back.
    #[inline(always)]
    fn without_leaf_vertices(&self, mut sticks: Bits<WORDS>, token: u32, suspects: Bits<WORDS>) -> Option<Bits<WORDS>> {
        let onward = self.place(token).onward;
        let mut suspects = suspects & sticks & self.lowest;
        while let Some(bit) = suspects.pop() {
            let leaf = self.site(bit);
            let mut neighbors = leaf.next & sticks & self.lowest;
            match neighbors.pop() {
                None if onward.has(bit) => return None,
                // A vertex that the token can enter from elsewhere is no leaf yet.
                Some(other) if neighbors.is_empty() && (!onward.has(bit) || self.site(other).ends[0] == token) => {
                    let stem = self.site(other);
                    let on_leaf = (leaf.sticks & sticks).count();
                    let on_stem = (stem.sticks & sticks).count();
                    let cancelled = on_leaf.min(on_stem);
                    sticks &= !leaf.sticks | Bits::below(bit + on_leaf - cancelled);
                    sticks &= !stem.sticks | Bits::below(other + on_stem - cancelled);
                    suspects |= if on_stem > cancelled { stem.sticks } else { stem.next };
                    suspects &= sticks & self.lowest;
                }
                _ => {}
            }
        }
        Some(sticks)
    }

    /// Emptying the edge to a leaf wins, so every move onto the leaf's neighbour loses.
    #[inline(always)]
    fn without_leaf_edge(&self, sticks: Bits<WORDS>, token: u32, suspect: u32) -> Option<Bits<WORDS>> {
        let ways_out = self.place(suspect).onward & sticks;
        match if self.takes_one { ways_out } else { ways_out & self.lowest }.sole() {
            Some(edge) if suspect != token => self.without_place(sticks, token, self.destination(suspect, edge)),
            _ => Some(sticks),
        }
    }

    fn without_place(&self, mut sticks: Bits<WORDS>, token: u32, winning: u32) -> Option<Bits<WORDS>> {
        if winning == token {
            return None;
        }
        let mut edges = self.place(winning).onward & sticks & self.lowest;
        sticks &= !self.place(winning).onward;
        while let Some(edge) = edges.pop() {
            sticks = self.without_leaf_edge(sticks, token, self.destination(winning, edge))?;
        }
        Some(sticks)
    }
}
