//! The layouts that an author asks for: coordinates, and layers.

use super::{Point, SimpleGraph, point};
use crate::base::{Error, Result};
use crate::graph::Graph;
use itertools::Itertools;

/// How many times its shortest distance a board may be across.
const WIDEST: f64 = 1_000.0;

/// The same figure with y growing downwards, at the scale at which the nearest two vertices are 1 apart.
pub fn at_coordinates(graph: &Graph, coordinates: &[(f64, f64)]) -> Result<Vec<Point>> {
    let places = coordinates.iter().map(|&(x, y)| point(x, -y)).collect_vec();
    let (low, high) = Point::bounds(places.iter().copied());
    let gaps = (0..places.len())
        .array_combinations()
        .map(|[u, v]| ((places[u] - places[v]).length(), u, v));
    let Some((gap, u, v)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(vec![Point::default(); places.len()]);
    };
    let across = (high - low).length() / gap;
    if across.is_nan() || across > WIDEST {
        return Err(Error::mistake(format!(
            "{} and {} are too close together to be told apart",
            graph.label(u),
            graph.label(v)
        )));
    }
    Ok(places.into_iter().map(|place| (place - low) * (1.0 / gap)).collect())
}

/// The coordinates of layers that stand side by side, each from the top down.
pub fn in_columns(graph: &Graph, layers: &[Vec<usize>]) -> Result<Vec<(f64, f64)>> {
    let mut coordinates = vec![None; graph.vertex_count()];
    for (x, layer) in layers.iter().enumerate() {
        for (row, &vertex) in layer.iter().enumerate() {
            if coordinates[vertex]
                .replace((1.2 * x as f64, layer.len() as f64 / 2.0 - row as f64))
                .is_some()
            {
                return Err(Error::mistake(format!("{} is in the layers twice", graph.label(vertex))));
            }
        }
    }
    let missing = |vertex| Error::mistake(format!("{} is in no layer", graph.label(vertex)));
    coordinates
        .into_iter()
        .enumerate()
        .map(|(vertex, found)| found.ok_or_else(|| missing(vertex)))
        .collect()
}

/// For each vertex the longest path that ends there, if the graph is directed and has no cycle.
fn longest_paths(graph: &Graph) -> Option<Vec<u32>> {
    let mut lengths = vec![0; graph.vertex_count()];
    if graph.is_directed() {
        for _ in 0..=graph.vertex_count() {
            let before = lengths.clone();
            for (tail, head) in graph.edges() {
                lengths[head] = lengths[head].max(lengths[tail] + 1);
            }
            if lengths == before {
                return Some(lengths);
            }
        }
    }
    None
}

/// Layers in which all arcs lead forwards, or else by the distance from `start`, from `tail` or from the first vertex.
pub fn layers(graph: &Graph, start: Option<usize>) -> Vec<Vec<usize>> {
    let simple = SimpleGraph::of(graph);
    let depths = longest_paths(graph).unwrap_or_else(|| {
        let mut depths = vec![None; simple.order()];
        for root in start.into_iter().chain(graph.find(&"tail".into())).chain(0..simple.order()) {
            if depths[root].is_none() {
                let reached = simple
                    .distances(root)
                    .into_iter()
                    .enumerate()
                    .filter(|&(vertex, steps)| steps > 0 || vertex == root);
                for (vertex, steps) in reached {
                    depths[vertex] = Some(steps);
                }
            }
        }
        depths.into_iter().flatten().collect()
    });
    // A vertex goes near the middle of its neighbours in the layers before.
    let mut heights = vec![None; simple.order()];
    let mut layers = Vec::new();
    for depth in depths.iter().sorted().dedup() {
        let pull = |&vertex: &usize| {
            let near: Vec<f64> = simple.neighbors[vertex].iter().filter_map(|&near| heights[near]).collect();
            near.iter().sum::<f64>() / near.len().max(1) as f64 + 0.0
        };
        let layer = depths
            .iter()
            .positions(|own| own == depth)
            .sorted_by(|a, b| pull(a).total_cmp(&pull(b)))
            .collect_vec();
        for (row, &vertex) in layer.iter().enumerate() {
            heights[vertex] = Some(row as f64 - layer.len() as f64 / 2.0);
        }
        layers.push(layer);
    }
    layers
}
