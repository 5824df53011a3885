//! Degrees, distances, cycles, components and two-colourings. The last two do not heed the direction of arcs.

use super::board::brackets_at;
use super::shape::Incidence;
use super::{Board, Graph};
use crate::base::{Budget, Result};
use petgraph::unionfind::UnionFind;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::OnceLock;

/// The table of a graph's distances takes up to a quarter of a mebibyte.
const MOST_VERTICES_WITH_DISTANCES: usize = 256;

impl Graph {
    /// How many arcs leave `vertex`; in an undirected graph, how many edge ends meet it, so that a loop counts twice.
    pub fn degree(&self, vertex: usize) -> usize {
        let leaving = self.leaving(vertex);
        leaving.len() + leaving.iter().filter(|edge| !self.is_directed() && edge.to() == vertex).count()
    }

    /// What `sources` reach along the edges that `may_follow` allows, nearest first, each with its distance.
    pub fn breadth_first(
        &self,
        sources: &[usize],
        may_follow: impl Fn(Incidence) -> bool,
    ) -> impl Iterator<Item = (usize, usize)> {
        let mut seen = vec![false; self.vertex_count()];
        let mut is_new = move |vertex: usize| !std::mem::replace(&mut seen[vertex], true);
        let mut queue: VecDeque<_> = sources
            .iter()
            .filter(|&&source| is_new(source))
            .map(|&source| (source, 0))
            .collect();
        std::iter::from_fn(move || {
            let (vertex, distance) = queue.pop_front()?;
            let onward = self
                .leaving(vertex)
                .iter()
                .filter(|&&edge| may_follow(edge) && is_new(edge.to()));
            queue.extend(onward.map(|edge| (edge.to(), distance + 1)));
            Some((vertex, distance))
        })
    }

    /// The fewest steps from one vertex to another. Rules ask this of the same few vertices again and again.
    pub fn distance(&self, from: usize, to: usize) -> Option<usize> {
        if self.vertex_count() > MOST_VERTICES_WITH_DISTANCES {
            return self
                .breadth_first(&[from], |_| true)
                .find(|step| step.0 == to)
                .map(|step| step.1);
        }
        let rows = self.distances.get_or_init(|| vec![OnceLock::new(); self.vertex_count()].into());
        let row = rows[from].get_or_init(|| {
            let mut row = vec![None; self.vertex_count()];
            for (vertex, distance) in self.breadth_first(&[from], |_| true) {
                row[vertex] = Some(distance as u16);
            }
            row.into()
        });
        row[to].map(usize::from)
    }

    /// The most steps that it takes from one vertex to another, unless some vertex cannot reach them all.
    pub fn diameter(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut longest = 0;
        for source in 0..self.vertex_count() {
            budget.check()?;
            match self.breadth_first(&[source], |_| true).nth(self.vertex_count() - 1) {
                Some((_, distance)) => longest = longest.max(distance),
                None => return Ok(None),
            }
        }
        Ok(Some(longest))
    }

    /// The length of the shortest cycle. A loop is one of length 1.
    pub fn girth(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut shortest = None;
        for (edge, (tail, head)) in self.edges().enumerate() {
            budget.check()?;
            // A cycle is found from its last edge.
            let from = [head];
            let lengths = self
                .breadth_first(&from, |other| other.edge() < edge)
                .map(|(end, steps)| (end, steps + 1));
            let mut shorter = lengths.take_while(|&(_, length)| shortest.is_none_or(|best| length < best));
            shortest = shorter.find(|&(end, _)| end == tail).map(|(_, length)| length).or(shortest);
        }
        Ok(shortest)
    }

    /// Whether there is at most one component.
    pub fn is_connected(&self) -> bool {
        let mut joined = UnionFind::<usize>::new(self.vertex_count());
        self.edges().filter(|&(tail, head)| joined.union(tail, head)).count() + 1 >= self.vertex_count()
    }

    pub fn is_bipartite(&self) -> bool {
        // Each vertex has a copy for either side. An odd cycle joins the two.
        let mut joined = UnionFind::<usize>::new(2 * self.vertex_count());
        self.edges().all(|(tail, head)| {
            joined.union(2 * tail, 2 * head + 1);
            joined.union(2 * tail + 1, 2 * head);
            !joined.equiv(2 * tail, 2 * tail + 1)
        })
    }
}

/// The vertices of each component, in order, and the components in the order of their first vertices.
pub fn connected_sets(order: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut joined = UnionFind::<usize>::new(order);
    edges.for_each(|(tail, head)| _ = joined.union(tail, head));
    let mut sets = Vec::new();
    let mut set_of_root = vec![usize::MAX; order];
    for vertex in 0..order {
        let set = &mut set_of_root[joined.find_mut(vertex)];
        if *set == usize::MAX {
            *set = sets.len();
            sets.push(Vec::new());
        }
        sets[*set].push(vertex);
    }
    sets
}

impl<H: Clone> Board<H> {
    /// The components, in the order of their first vertices, each with its brackets and perhaps the start.
    pub fn components(&self) -> Vec<Self> {
        let graph = &self.graph;
        let sets = connected_sets(graph.vertex_count(), graph.edges());
        if sets.len() == 1 {
            return vec![self.clone()];
        }
        let mut homes = vec![(0, 0); graph.vertex_count()];
        for (part, set) in sets.iter().enumerate() {
            for (new, &old) in set.iter().enumerate() {
                homes[old] = (part, new);
            }
        }
        let mut edges = vec![Vec::new(); sets.len()];
        for (edge, (tail, _)) in graph.edges().enumerate() {
            edges[homes[tail].0].push(edge);
        }
        let part = |(set, edges): (&Vec<usize>, &Vec<usize>)| {
            let labels = set.iter().map(|&vertex| graph.label(vertex).clone());
            let ends = edges
                .iter()
                .map(|&edge| graph.ends(edge))
                .map(|(tail, head)| (homes[tail].1, homes[head].1));
            Self {
                graph: Arc::new(Graph::new(graph.is_directed(), labels, ends)),
                on_vertices: brackets_at(&self.on_vertices, set),
                on_edges: brackets_at(&self.on_edges, edges),
                start: self.start.and_then(|start| set.binary_search(&start).ok()),
            }
        };
        sets.iter().zip(&edges).map(part).collect()
    }
}
