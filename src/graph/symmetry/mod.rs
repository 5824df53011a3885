//! Canonical labelling and automorphisms.
//!
//! Colour refinement comes first. Where it leaves parts that cannot tell each other apart, such as twin branches of a
//! tree or the vertices of a clique, `split` labels them separately. What does not fall apart goes to `search`.
//! Hashes only steer the work: two labellings count as equal when their whole certificates are.

mod chain;
mod group;
mod network;
mod partition;
mod search;
mod split;
#[cfg(test)]
mod tests;

pub use chain::Chain;
pub use group::{Permutation, compose, generated_group};
pub use network::Network;

use super::{Board, Graph};
use crate::base::{Budget, Result};
use itertools::Itertools;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A canonical order of a network's vertices, and its automorphisms.
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// The vertices, so ordered that isomorphic networks become identical. Their colours ascend.
    pub order: Vec<u32>,
    /// Together these generate the whole group.
    pub generators: Vec<Permutation>,
}

impl Symmetry {
    /// For each vertex, the least one that an automorphism takes it to.
    pub fn orbits(&self) -> Vec<u32> {
        let mut orbits = Orbits::new(self.order.len());
        for generator in self.generators.iter() {
            orbits.absorb(generator);
        }
        (0..self.order.len() as u32).map(|vertex| orbits.least(vertex)).collect()
    }

    /// Runs lazily through the whole group, from the identity, giving the image of each vertex.
    pub fn automorphisms(self, budget: &Budget) -> impl Iterator<Item = Result<Vec<u32>>> + use<> {
        generated_group(self.order.len(), self.generators, budget)
    }
}

/// Disjoint sets that are named by their least members.
struct Orbits(Vec<u32>);

impl Orbits {
    fn new(order: usize) -> Self {
        Self((0..order as u32).collect())
    }

    fn least(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    fn absorb(&mut self, permutation: &Permutation) {
        for &(vertex, image) in permutation {
            let a = self.least(vertex);
            let b = self.least(image);
            self.0[a.max(b) as usize] = a.min(b);
        }
    }
}

/// Where each vertex stands in `order`.
fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (&vertex, place) in order.iter().zip(0..) {
        places[vertex as usize] = place;
    }
    places
}

/// For each of `sites`, the rank from 1 of what it holds, or 0 if it has no brackets.
fn ranks<H>(held: &BTreeMap<usize, H>, sites: usize, compare: &dyn Fn(&H, &H) -> Ordering) -> Vec<u32> {
    let sorted = crate::base::stoppable::sorted_by(held.iter().collect(), &|a, b| compare(a.1, b.1));
    let mut ranks = vec![0; sites];
    for (equals, rank) in sorted.chunk_by(|a, b| compare(a.1, b.1).is_eq()).zip(1..) {
        for &(&site, _) in equals.iter() {
            ranks[site] = rank;
        }
    }
    ranks
}

impl<H: Clone> Board<H> {
    /// The symmetry that respects brackets and the start, and the colour that it gave each edge.
    pub fn symmetry(&self, compare: &dyn Fn(&H, &H) -> Ordering, budget: &Budget) -> Result<(Symmetry, Vec<u32>)> {
        let graph = &self.graph;
        let mut colours = ranks(&self.on_vertices, graph.vertex_count(), compare);
        for (colour, v) in colours.iter_mut().zip(0..) {
            *colour = 2 * *colour + u32::from(self.start != Some(v));
        }
        let edge_colours = ranks(&self.on_edges, graph.edge_count(), compare);
        let edges = graph
            .edges()
            .zip(&edge_colours)
            .map(|((tail, head), &colour)| (tail, head, colour));
        Ok((Network::new(graph.is_directed(), colours, edges).symmetry(budget)?, edge_colours))
    }

    /// The board renumbered from 0, so that isomorphic boards become identical. `compare` is a total order.
    pub fn canonical(&self, compare: &dyn Fn(&H, &H) -> Ordering, budget: &Budget) -> Result<Self> {
        let graph = &self.graph;
        let (symmetry, edge_colours) = self.symmetry(compare, budget)?;
        let places = places(&symmetry.order);
        let place = |vertex: usize| places[vertex] as usize;
        let moved = graph
            .edges()
            .map(|(tail, head)| graph.parallel_class((place(tail), place(head))));
        let edges = moved.zip(edge_colours).zip(0..).sorted_unstable().collect_vec();
        let bracket = |(new, (_, old)): (usize, &(_, usize))| Some((new, self.on_edges.get(old)?.clone()));
        Ok(Self {
            graph: Arc::new(Graph::numbered(graph.is_directed(), places.len(), edges.iter().map(|edge| edge.0.0))),
            on_vertices: self
                .on_vertices
                .iter()
                .map(|(&vertex, held)| (place(vertex), held.clone()))
                .collect(),
            on_edges: edges.iter().enumerate().filter_map(bracket).collect(),
            start: self.start.map(place),
        })
    }
}

impl<H: Clone + Eq> Board<H> {
    /// Whether renaming vertices turns one board into the other, brackets and start included.
    pub fn is_isomorphic(&self, other: &Self, compare: &dyn Fn(&H, &H) -> Ordering, budget: &Budget) -> Result<bool> {
        let size = |board: &Self| (board.graph.vertex_count(), board.graph.edge_count());
        Ok(size(self) == size(other) && self.canonical(compare, budget)? == other.canonical(compare, budget)?)
    }
}
