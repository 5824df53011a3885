//! New boards from two old ones: unions, joins and products.

use crate::base::{Budget, Error, Result};
use crate::graph::{Board, Graph, Label};
use itertools::iproduct;
use std::collections::BTreeMap;
use std::sync::Arc;

/// When two pairs of vertices are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// One half of the pair moves along an edge.
    Cartesian,
    /// Both halves do.
    Tensor,
    /// Either or both do.
    Strong,
}

fn common_direction(first: &Graph, second: &Graph) -> Result<bool> {
    if first.is_directed() != second.is_directed() {
        return Err(Error::mistake("expected two graphs or two digraphs, found one of each"));
    }
    Ok(first.is_directed())
}

impl<H: Clone> Board<H> {
    /// Both boards side by side. If they share a label, all vertices are numbered afresh. The earlier start is kept.
    pub fn disjoint_union(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.beside(other, false, budget)
    }

    /// The disjoint union, with an edge from each vertex of this board to each of the other.
    pub fn join(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.beside(other, true, budget)
    }

    fn beside(&self, other: &Self, joined: bool, budget: &Budget) -> Result<Self> {
        let first = &self.graph;
        let second = &other.graph;
        let directed = common_direction(first, second)?;
        let shift = first.vertex_count();
        let order = first.vertex_count() + second.vertex_count();
        let linked = if joined { shift } else { 0 };
        let links = linked as u64 * second.vertex_count() as u64;
        Graph::admit(order, links + (first.edge_count() + second.edge_count()) as u64, budget)?;
        let edges = (first.edges())
            .chain(second.edges().map(|(tail, head)| (shift + tail, shift + head)))
            .chain(iproduct!(0..linked, shift..order));
        let graph = if second.labels().any(|label| first.find(label).is_some()) {
            Graph::numbered(directed, order, edges)
        } else {
            Graph::new(directed, first.labels().chain(second.labels()).cloned(), edges)
        };
        let both = |ours: &BTreeMap<usize, H>, theirs: &BTreeMap<usize, H>, shift: usize| {
            ours.clone()
                .into_iter()
                .chain(theirs.iter().map(|(site, held)| (shift + site, held.clone())))
                .collect()
        };
        Ok(Self {
            graph: Arc::new(graph),
            on_vertices: both(&self.on_vertices, &other.on_vertices, shift),
            on_edges: both(&self.on_edges, &other.on_edges, first.edge_count()),
            start: self.start.or(other.start.map(|start| shift + start)),
        })
    }

    /// A vertex `(u, v)` for each pair, with no brackets. It has a start if both boards do.
    pub fn product(&self, other: &Self, kind: Product, budget: &Budget) -> Result<Self> {
        let first = &*self.graph;
        let second = &*other.graph;
        let directed = common_direction(first, second)?;
        first.admit_pairing().and(second.admit_pairing())?;
        let rows = first.vertex_count();
        let columns = second.vertex_count();
        let straight = kind != Product::Tensor;
        let diagonal = kind != Product::Cartesian;
        let times = |a: usize, b: usize| a as u64 * b as u64;
        let reversible = |graph: &Graph| graph.edges().filter(|(tail, head)| !directed && tail != head).count();
        let straights = times(rows, second.edge_count()) + times(first.edge_count(), columns);
        let diagonals = times(first.edge_count(), second.edge_count()) + times(reversible(first), reversible(second));
        let size = u64::from(straight) * straights + u64::from(diagonal) * diagonals;
        Graph::admit(times(rows, columns), size, budget)?;

        let at = |row: usize, column: usize| row * columns + column;
        let mut edges = Vec::with_capacity(size as usize);
        if straight {
            edges.extend(iproduct!(0..rows, second.edges()).map(|(row, (x, y))| (at(row, x), at(row, y))));
            edges.extend(iproduct!(first.edges(), 0..columns).map(|((u, v), column)| (at(u, column), at(v, column))));
        }
        if diagonal {
            for ((u, v), (x, y)) in iproduct!(first.edges(), second.edges()) {
                budget.check()?;
                edges.push((at(u, x), at(v, y)));
                if !directed && u != v && x != y {
                    edges.push((at(u, y), at(v, x)));
                }
            }
        }
        let labels =
            iproduct!(first.labels(), second.labels()).map(|(u, v)| Label::Tuple([u.clone(), v.clone()].into()));
        let start = self.start.zip(other.start).map(|(row, column)| at(row, column));
        Ok(Self { start, ..Graph::new(directed, labels, edges).into() })
    }
}
