//! The plain input of canonical labelling: coloured vertices, and at most one link from each to each other.

use super::{Symmetry, places, split};
use crate::base::{Budget, Result};
use itertools::Itertools;

/// All the edges between two vertices, as seen from one of them. The kind seen from one end fixes that from the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub to: u32,
    pub kind: u32,
}

/// A graph reduced to what an isomorphism must keep.
#[derive(Clone, Debug)]
pub struct Network {
    pub(super) colours: Vec<u32>,
    first: Vec<u32>,
    links: Vec<Link>,
}

impl Network {
    /// A colour for each vertex, and edges `(tail, head, colour)`, among which may be loops and parallel ones.
    pub fn new(directed: bool, colours: Vec<u32>, edges: impl Iterator<Item = (usize, usize, u32)>) -> Self {
        let mut halves = Vec::with_capacity(2 * edges.size_hint().0);
        for (tail, head, colour) in edges {
            halves.push((tail as u32, Link { to: head as u32, kind: 2 * colour }));
            halves.push((head as u32, Link { to: tail as u32, kind: 2 * colour + u32::from(directed) }));
        }
        halves.sort_unstable();
        let bundles = || halves.chunk_by(|a, b| (a.0, a.1.to) == (b.0, b.1.to));
        let mut network = Self::with_room(colours, halves.len());
        if bundles().all(|bundle| bundle.len() == 1) {
            network.fill(halves.iter().copied());
            return network;
        }
        // Each different bundle of parallel edges becomes one kind of link, and loops become part of a colour.
        let kinds = dense_ranks(bundles().map(|bundle| bundle.iter().map(|half| half.1.kind).collect_vec()));
        let merged = bundles()
            .zip(kinds)
            .map(|(bundle, kind)| (bundle[0].0, Link { kind, ..bundle[0].1 }));
        let (loops, links): (Vec<_>, Vec<_>) = merged.partition(|(from, link)| *from == link.to);
        let mut colours = network.colours.iter().map(|&colour| (colour, None)).collect_vec();
        for &(vertex, link) in loops.iter() {
            colours[vertex as usize].1 = Some(link.kind);
        }
        network.colours = dense_ranks(colours.into_iter());
        network.fill(links.into_iter());
        network
    }

    /// A graph or digraph without loops on up to 64 vertices: bit `v` of `rows[u]` is an arc from `u` to `v`.
    pub fn from_rows(rows: &[u64], colours: Vec<u32>) -> Self {
        let mut network = Self::with_room(colours, 2 * rows.iter().map(|row| row.count_ones() as usize).sum::<usize>());
        for (from, row) in rows.iter().enumerate() {
            let kind = |to: usize| ((row >> to & 1) + 2 * (rows[to] >> from & 1)) as u32;
            network.push(
                (0..rows.len())
                    .map(|to| Link { to: to as u32, kind: kind(to) })
                    .filter(|link| link.kind > 0),
            );
        }
        network
    }

    /// A network whose vertices still need their links, from `push`.
    pub(super) fn with_room(colours: Vec<u32>, links: usize) -> Self {
        let mut first = Vec::with_capacity(colours.len() + 1);
        first.push(0);
        Self { colours, first, links: Vec::with_capacity(links) }
    }

    /// Gives the next vertex its links.
    pub(super) fn push(&mut self, links: impl Iterator<Item = Link>) {
        self.links.extend(links);
        self.first.push(self.links.len() as u32);
    }

    fn fill(&mut self, sorted: impl Iterator<Item = (u32, Link)>) {
        let mut sorted = sorted.peekable();
        for vertex in 0..self.order() as u32 {
            self.push(sorted.peeking_take_while(|half| half.0 == vertex).map(|half| half.1));
        }
    }

    pub(super) fn order(&self) -> usize {
        self.colours.len()
    }

    pub(super) fn link_count(&self) -> usize {
        self.links.len()
    }

    pub(super) fn links(&self, vertex: u32) -> &[Link] {
        &self.links[self.first[vertex as usize] as usize..self.first[vertex as usize + 1] as usize]
    }

    /// A canonical order of the vertices, and generators of the automorphism group.
    pub fn symmetry(&self, budget: &Budget) -> Result<Symmetry> {
        split::label(self, budget)
    }

    /// The whole network, written out with its vertices in this order.
    pub(super) fn certificate(&self, order: &[u32]) -> Vec<u64> {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let places = places(order);
        let mut words = Vec::with_capacity(order.len() + self.links.len() / 2);
        for (&vertex, place) in order.iter().zip(0..) {
            let start = words.len();
            let earlier = self.links(vertex).iter().filter(|link| places[link.to as usize] < place);
            words.extend(earlier.map(|link| pair(places[link.to as usize], link.kind)));
            words[start..].sort_unstable();
            words.push(pair(self.colours[vertex as usize], (words.len() - start) as u32));
        }
        words
    }
}

/// For each key, how many different keys are smaller.
fn dense_ranks<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<u32> {
    let sorted = keys.zip(0usize..).sorted_unstable().collect_vec();
    let mut ranks = vec![0; sorted.len()];
    for (equals, rank) in sorted.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        for &(_, index) in equals.iter() {
            ranks[index] = rank;
        }
    }
    ranks
}
