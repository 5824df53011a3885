//! Graphs that have a customary picture: grids, paths, rings, cubes and complete bipartite graphs.

use super::{Point, SimpleGraph, point};
use crate::graph::{Graph, Label};
use itertools::Itertools;

/// A longer path winds to and fro.
const PATH_WIDTH: usize = 12;

/// A row and a column.
type Cell = (usize, usize);

/// The row and column of each vertex, if the graph is a path, a grid, part of a grid, or a grid with more edges.
pub fn lattice(graph: &Graph) -> Option<Vec<Cell>> {
    let simple = SimpleGraph::of(graph);
    let cells = (from_pairs(graph, &simple).or_else(|| path(&simple)))
        .or_else(|| part_of_grid(graph, &simple))
        .or_else(|| around_grid(&simple))?;
    let rows = cells.iter().map(|cell| cell.0);
    let columns = cells.iter().map(|cell| cell.1);
    let (top, bottom) = rows.minmax().into_option()?;
    let (left, right) = columns.minmax().into_option()?;
    let is_compact = (bottom - top + 1).checked_mul(right - left + 1)? <= 4 * cells.len();
    is_compact.then(|| cells.into_iter().map(|(row, column)| (row - top, column - left)).collect())
}

fn natural(label: &Label) -> Option<usize> {
    if let Label::Int(number) = *label {
        u32::try_from(number).ok().map(|number| number as usize)
    } else {
        None
    }
}

fn steps(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0).saturating_add(a.1.abs_diff(b.1))
}

/// Labels such as `(2, 3)` are coordinates, unless most edges would then be long.
fn from_pairs(graph: &Graph, simple: &SimpleGraph) -> Option<Vec<Cell>> {
    let cell = |label: &Label| match label {
        Label::Tuple(parts) if parts.len() == 2 => natural(&parts[0]).zip(natural(&parts[1])),
        _ => None,
    };
    let cells: Vec<Cell> = graph.labels().map(cell).collect::<Option<_>>()?;
    let short = simple.edges.iter().filter(|&&(u, v)| steps(cells[u], cells[v]) <= 3).count();
    (2 * short >= simple.edges.len()).then_some(cells)
}

fn path(simple: &SimpleGraph) -> Option<Vec<Cell>> {
    let order = simple.order();
    let end = simple.neighbors.iter().position(|near| near.len() <= 1)?;
    let distances = simple.distances(end);
    let cell = |&distance: &u32| {
        let row = distance as usize / PATH_WIDTH;
        let column = distance as usize % PATH_WIDTH;
        (row, if row.is_multiple_of(2) { column } else { PATH_WIDTH - 1 - column })
    };
    (simple.edges.len() + 1 == order && distances.iter().all_unique()).then(|| distances.iter().map(cell).collect())
}

/// What is left of a grid keeps its numbers, so the longest edge tells how wide the grid was.
fn part_of_grid(graph: &Graph, simple: &SimpleGraph) -> Option<Vec<Cell>> {
    let numbers: Vec<usize> = graph.labels().map(natural).collect::<Option<_>>()?;
    let columns = simple.edges.iter().map(|&(u, v)| numbers[u].abs_diff(numbers[v])).max()?;
    let cells = numbers.iter().map(|number| (number / columns, number % columns)).collect_vec();
    (columns > 1 && simple.edges.iter().all(|&(u, v)| steps(cells[u], cells[v]) == 1)).then_some(cells)
}

/// A whole grid, row by row, and perhaps other edges such as a torus or a queen has.
fn around_grid(simple: &SimpleGraph) -> Option<Vec<Cell>> {
    let order = simple.order();
    let size = simple.edges.len();
    let fits = |&columns: &usize| {
        let rows = order / columns;
        let is_joined = |v: usize| {
            ((v + 1).is_multiple_of(columns) || simple.joins(v, v + 1))
                && (v + columns >= order || simple.joins(v, v + columns))
        };
        rows * columns == order
            && (0..order).all(is_joined)
            && (size == 2 * order - rows - columns || rows.min(columns) > 2 && 2 * size < order * (order - 1))
    };
    let columns = (2..=order / 2).find(fits)?;
    Some((0..order).map(|vertex| (vertex / columns, vertex % columns)).collect())
}

/// The places of a connected graph that is two rows, a cube, one or two rings, or a ring around a hub.
pub(super) fn regular(simple: &SimpleGraph) -> Option<Vec<Point>> {
    let order = simple.order();
    if order <= 2 {
        return Some((0..order).map(|vertex| point(vertex as f64, 0.0)).collect());
    }
    // Four vertices that are all joined have a picture without a crossing.
    let mut shapes = [(0, 1), (1, 1), (0, 2)]
        .into_iter()
        .skip(usize::from(order == 4 && simple.edges.len() == 6));
    two_rows(simple)
        .or_else(|| cube(simple))
        .or_else(|| shapes.find_map(|(hubs, count)| rings(simple, hubs, count)))
}

/// A cube of three or four dimensions whose vertices are numbered by their coordinates.
fn cube(simple: &SimpleGraph) -> Option<Vec<Point>> {
    let axes = match (simple.order(), simple.edges.len()) {
        (8, 12) => vec![point(2.0, 0.0), point(0.0, 2.0), point(0.8, -0.7)],
        (16, 32) => (0..4).map(|axis| Point::on_clock(0.25 + f64::from(axis) / 8.0) * 2.0).collect(),
        _ => return None,
    };
    let place = |vertex: usize| {
        let steps = axes.iter().enumerate().filter(|(bit, _)| vertex >> bit & 1 == 1);
        steps.fold(Point::default(), |sum, (_, &axis)| sum + axis)
    };
    simple
        .edges
        .iter()
        .all(|(u, v)| (u ^ v).is_power_of_two())
        .then(|| (0..simple.order()).map(place).collect())
}

fn two_rows(simple: &SimpleGraph) -> Option<Vec<Point>> {
    let order = simple.order();
    let upper = simple.neighbors[0][0];
    let is_complete =
        simple.edges.len() == upper * (order - upper) && simple.edges.iter().all(|&(u, v)| u < upper && upper <= v);
    let place = |vertex: usize| match vertex.checked_sub(upper) {
        None => point(vertex as f64 - upper as f64 / 2.0, 0.0),
        Some(index) => point(index as f64 - (order - upper) as f64 / 2.0, 1.0 + order as f64 / 8.0),
    };
    (is_complete && upper > 1).then(|| (0..order).map(place).collect())
}

/// Concentric rings of vertices in order, if turning them all by one place keeps the edges.
fn rings(simple: &SimpleGraph, hubs: usize, count: usize) -> Option<Vec<Point>> {
    let order = simple.order();
    let length = (simple.order() - hubs) / count;
    let turned = |v: usize| v.checked_sub(hubs).map_or(v, |at| hubs + at - at % length + (at + 1) % length);
    if length < 3 || hubs + count * length != order {
        return None;
    }
    let crowding = (simple.edges.len() as f64 / order as f64 / 2.0).clamp(1.0, 1.6);
    let inner = (0.5 * crowding / Point::on_clock(0.5 / length as f64).x).max(hubs as f64 * 1.1);
    // A square stands on a side, and other rings have a vertex on top.
    let start = if length == 4 { -0.125 } else { 0.0 };
    let place = |vertex: usize| {
        let Some(at) = vertex.checked_sub(hubs) else {
            return Point::default();
        };
        let radius = inner + (count - 1 - at / length) as f64;
        Point::on_clock(start + (at % length) as f64 / length as f64) * radius
    };
    let is_symmetric = simple.edges.iter().all(|&(u, v)| simple.joins(turned(u), turned(v)));
    is_symmetric.then(|| (0..order).map(place).collect())
}
