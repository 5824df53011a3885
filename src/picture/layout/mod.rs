//! Where to draw the vertices of a graph. An edge is about 1 long, and the same graph always gets the same places.

mod chosen;
mod gadgets;
mod patterns;
mod point;
mod springs;
#[cfg(test)]
mod tests;

pub use chosen::{at_coordinates, in_columns, layers};
pub use gadgets::Copies;
pub use patterns::lattice;
pub use point::{Point, point};

use crate::base::{Budget, Result};
use crate::graph::{Graph, connected_sets};
use itertools::Itertools;
use std::collections::VecDeque;

/// No two vertices are closer than this.
const CLEARANCE: f64 = 0.7;

/// A graph without its directions, loops and parallel edges.
struct SimpleGraph {
    /// In order, each with its smaller end first.
    edges: Vec<(usize, usize)>,
    neighbors: Vec<Vec<usize>>,
}

impl SimpleGraph {
    fn new(order: usize, edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let edges = edges
            .filter(|(u, v)| u != v)
            .map(|(u, v)| (u.min(v), u.max(v)))
            .sorted()
            .dedup()
            .collect_vec();
        let mut neighbors = vec![Vec::new(); order];
        for &(u, v) in &edges {
            neighbors[u].push(v);
            neighbors[v].push(u);
        }
        Self { edges, neighbors }
    }

    fn of(graph: &Graph) -> Self {
        Self::new(graph.vertex_count(), graph.edges())
    }

    fn order(&self) -> usize {
        self.neighbors.len()
    }

    fn joins(&self, u: usize, v: usize) -> bool {
        self.neighbors[u].binary_search(&v).is_ok()
    }

    /// The number of steps to each vertex, or 0 if there is no way.
    fn distances(&self, from: usize) -> Vec<u32> {
        let mut distances = vec![0; self.order()];
        let mut queue = VecDeque::from([from]);
        while let Some(vertex) = queue.pop_front() {
            for &near in &self.neighbors[vertex] {
                if near != from && distances[near] == 0 {
                    distances[near] = distances[vertex] + 1;
                    queue.push_back(near);
                }
            }
        }
        distances
    }
}

/// The place of each vertex.
pub fn places(graph: &Graph, budget: &Budget) -> Result<Vec<Point>> {
    let places = if let Some(copies) = Copies::find(graph) {
        copies.places(budget)?
    } else if let Some(places) = gadgets::between_named_ports(graph) {
        places
    } else if let Some(cells) = lattice(graph) {
        cells
            .into_iter()
            .map(|(row, column)| point(column as f64, row as f64))
            .collect()
    } else {
        by_components(&SimpleGraph::of(graph), budget)?
    };
    separated(places, budget)
}

/// Lays out each component alone, and sets them in rows like words.
fn by_components(whole: &SimpleGraph, budget: &Budget) -> Result<Vec<Point>> {
    let mut pieces = Vec::new();
    for mut vertices in connected_sets(whole.order(), whole.edges.iter().copied()) {
        vertices.sort_unstable();
        let local = |vertex| vertices.binary_search(vertex).ok();
        let piece = SimpleGraph::new(vertices.len(), whole.edges.iter().filter_map(|(u, v)| local(u).zip(local(v))));
        let places = patterns::regular(&piece).map_or_else(|| springs::places(&piece, budget), Ok)?;
        let (low, high) = Point::bounds(places.iter().copied());
        pieces.push((vertices, places, low, high - low + point(1.0, 1.0)));
    }
    let width = (pieces.iter().map(|(.., size)| size.x * size.y).sum::<f64>().sqrt() * 1.5).max(8.0);
    let mut all = vec![Point::default(); whole.order()];
    let mut corner = Point::default();
    let mut bottom = 0.0;
    for (vertices, places, low, size) in pieces {
        if corner.x > 0.0 && corner.x + size.x > width {
            corner = point(0.0, bottom);
        }
        for (vertex, place) in vertices.into_iter().zip(places) {
            all[vertex] = place - low + corner;
        }
        (corner.x, bottom) = (corner.x + size.x, f64::max(bottom, corner.y + size.y));
    }
    Ok(all)
}

fn least_gap(places: &[Point]) -> f64 {
    let gaps = places
        .iter()
        .enumerate()
        .flat_map(|(at, &a)| places[..at].iter().map(move |&b| (a - b).length()));
    gaps.fold(f64::INFINITY, f64::min)
}

/// Pushes apart the vertices that are too close, and enlarges the whole if that is not enough.
fn separated(mut places: Vec<Point>, budget: &Budget) -> Result<Vec<Point>> {
    for _ in 0..60 {
        budget.check()?;
        if least_gap(&places) >= CLEARANCE {
            return Ok(places);
        }
        for v in 0..places.len() {
            for u in 0..v {
                let apart = places[v] - places[u];
                if apart.length() < CLEARANCE {
                    let push = apart.unit() * ((CLEARANCE * 1.05 - apart.length()) / 2.0);
                    (places[u], places[v]) = (places[u] - push, places[v] + push);
                }
            }
        }
    }
    let factor = (CLEARANCE * 1.001 / least_gap(&places).max(1e-3)).max(1.0);
    Ok(places.into_iter().map(|place| place * factor).collect())
}
