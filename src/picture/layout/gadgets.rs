//! A gadget runs from its tail to its head, and a board of gadgets follows the digraph whose arcs they replace.

use super::{Point, SimpleGraph, least_gap, point};
use crate::base::{Budget, Result};
use crate::graph::{Graph, Label};
use itertools::Itertools;

/// The places of a graph that has vertices named `tail` and `head`.
pub(super) fn between_named_ports(graph: &Graph) -> Option<Vec<Point>> {
    let tail = graph.find(&"tail".into())?;
    let head = graph.find(&"head".into())?;
    graph.is_connected().then(|| between_ports(&SimpleGraph::of(graph), tail, head))
}

/// Columns by how much nearer a vertex is to one port than to the other. The ports lie on the x axis.
fn between_ports(gadget: &SimpleGraph, tail: usize, head: usize) -> Vec<Point> {
    let from_tail = gadget.distances(tail);
    let from_head = gadget.distances(head);
    let progress = |&vertex: &usize| i64::from(from_tail[vertex]) - i64::from(from_head[vertex]);
    let mut places = vec![Point::default(); gadget.order()];
    for (x, (_, column)) in (0..gadget.order())
        .sorted_by_key(progress)
        .chunk_by(progress)
        .into_iter()
        .enumerate()
    {
        let pull = |&vertex: &usize| gadget.neighbors[vertex].iter().map(|&near| places[near].y).sum::<f64>();
        let column = column.sorted_by(|a, b| pull(a).total_cmp(&pull(b))).collect_vec();
        let port = column.iter().position(|&vertex| vertex == tail || vertex == head);
        let middle = port.map_or((column.len() - 1) as f64 / 2.0, |row| row as f64);
        for (y, vertex) in column.into_iter().enumerate() {
            places[vertex] = point(x as f64, (y as f64 - middle) * 1.1);
        }
    }
    places
}

/// How a board is made of copies of one gadget. It is read off the board, so it outlives the reduction's record.
pub struct Copies {
    /// Its vertices are the first ones of the board. The inner vertices follow, copy by copy.
    pub original: Graph,
    /// The inner vertices, then the tail and the head.
    gadget: SimpleGraph,
    /// Whether the last vertices and edges are a dead end for each original vertex.
    has_dead_ends: bool,
}

/// `board` without its last `count` vertices, if they are named `end(v)` and hang from its first ones.
fn without_dead_ends(board: &Graph, count: usize) -> Option<Graph> {
    let order = board.vertex_count().checked_sub(2 * count)? + count;
    let size = board.edge_count().checked_sub(count)?;
    let is_dead_end = |index: usize| {
        board.ends(size + index) == (index, order + index)
            && board.degree(order + index) == 1
            && board
                .label(order + index)
                .to_string()
                .trim_start_matches('"')
                .starts_with("end(")
    };
    (!board.is_directed() && (0..count).all(is_dead_end))
        .then(|| Graph::new(false, board.labels().take(order).cloned(), board.edges().take(size)))
}

impl Copies {
    pub fn find(board: &Graph) -> Option<Self> {
        let original_name = |label: &Label| {
            let Label::Text(text) = label else { return None };
            let name = text.strip_prefix("X(")?.strip_suffix(')')?;
            let number = |text: &str| text.parse().ok().map(Label::Int);
            let pair = || {
                let (row, column) = name.strip_prefix('(')?.strip_suffix(')')?.split_once(", ")?;
                Some(Label::Tuple([number(row)?, number(column)?].into()))
            };
            Some(number(name).or_else(pair).unwrap_or_else(|| name.into()))
        };
        let labels = board.labels().map_while(original_name).collect_vec();
        if labels.is_empty() || !labels.iter().all_unique() {
            return None;
        }
        if let Some(rest) = without_dead_ends(board, labels.len()) {
            return Some(Self { has_dead_ends: true, ..Self::of(&rest, &labels)? });
        }
        Self::of(board, &labels)
    }

    fn of(board: &Graph, labels: &[Label]) -> Option<Self> {
        let inner = board.vertex_count() - labels.len();
        let size = board.edge_count();
        let mut counts = (1..=inner.min(size))
            .rev()
            .filter(|count| inner.is_multiple_of(*count) && size.is_multiple_of(*count));
        counts.find_map(|count| Self::split(board, labels, count))
    }

    /// Reads the board as `count` copies, whose vertices and edges come in the same order.
    fn split(board: &Graph, labels: &[Label], count: usize) -> Option<Self> {
        let inner = (board.vertex_count() - labels.len()) / count;
        let size = board.edge_count() / count;
        // For the tail and the head, the vertex that it is in each copy.
        let mut ports: Vec<Vec<usize>> = Vec::new();
        let mut in_gadget = |ends: Vec<usize>| {
            if ends.iter().all(|&end| end < labels.len()) {
                let known = ports.iter().position(|port| *port == ends);
                if known.is_none() {
                    ports.push(ends);
                }
                return Some(inner + known.unwrap_or(ports.len() - 1));
            }
            let first = ends[0].checked_sub(labels.len()).filter(|&first| first < inner)?;
            ends.iter()
                .enumerate()
                .all(|(copy, &end)| end == ends[0] + copy * inner)
                .then_some(first)
        };
        let mut edges = Vec::new();
        for edge in 0..size {
            let (from, to) = (0..count).map(|copy| board.ends(copy * size + edge)).unzip();
            edges.push((in_gadget(from)?, in_gadget(to)?));
        }
        let [tails, heads] = <[Vec<usize>; 2]>::try_from(ports).ok()?;
        let original = Graph::new(true, labels.iter().cloned(), tails.into_iter().zip(heads));
        Some(Self {
            original,
            gadget: SimpleGraph::new(inner + 2, edges.into_iter()),
            has_dead_ends: false,
        })
    }

    pub(super) fn places(&self, budget: &Budget) -> Result<Vec<Point>> {
        let inner = self.gadget.order() - 2;
        let shape = between_ports(&self.gadget, inner, inner + 1);
        let corners = super::places(&self.original, budget)?;
        let length = (shape[inner + 1].x - shape[inner].x).max(1.0);
        let shape = shape[..inner]
            .iter()
            .map(|at| point((at.x - shape[inner].x) / length, at.y))
            .collect_vec();
        // The smallest scale that leaves room, or else the one that leaves most.
        let mut best = (-1.0, Vec::new());
        for step in 0..12 {
            budget.check()?;
            let scale = length * (1.1 + 0.08 * f64::from(step));
            let places = self.along_arcs(corners.iter().map(|&corner| corner * scale).collect(), &shape, length);
            let room = least_gap(&places).min(0.9);
            if room > best.0 + 0.05 {
                best = (room, places);
            }
        }
        let mut places = best.1;
        if self.has_dead_ends {
            for vertex in 0..corners.len() {
                // Each goes in the direction that leaves most room.
                let room =
                    |at: &Point| places.iter().map(|&other| (other - *at).length()).fold(f64::INFINITY, f64::min);
                let around = (0..12).map(|hour| places[vertex] + Point::on_clock(f64::from(hour) / 12.0) * 1.3);
                let best = around.max_by(|a, b| room(a).total_cmp(&room(b)));
                places.extend(best);
            }
        }
        Ok(places)
    }

    /// Adds the inner vertices to `places`. In `shape`, x goes from 0 at the tail to 1 at the head.
    fn along_arcs(&self, mut places: Vec<Point>, shape: &[Point], length: f64) -> Vec<Point> {
        let (low, high) = Point::bounds(shape.iter().copied());
        let lane = high.y - low.y + 1.7;
        let simple = SimpleGraph::of(&self.original);
        let pair = |(tail, head): (usize, usize)| (tail.min(head), tail.max(head));
        let bundles = self.original.edges().enumerate().into_group_map_by(|&(_, ends)| pair(ends));
        for (arc, (tail, head)) in self.original.edges().enumerate() {
            let bundle = &bundles[&pair((tail, head))];
            let rank = bundle.partition_point(|&(other, _)| other < arc) as f64;
            let from = places[tail];
            let span = places[head] - places[tail];
            if tail == head {
                let away = Point::widest_gap(&simple.neighbors[tail].iter().map(|&v| places[v] - from).collect_vec());
                let radius = (length / 3.6).max(1.0) + rank * lane;
                places.extend(shape.iter().map(|at| {
                    let turn = Point::on_clock(at.x);
                    from + away * radius + (away * turn.y + away.left() * turn.x) * (radius - at.y)
                }));
            } else {
                let bulge = (rank - (bundle.len() - 1) as f64 / 2.0) * lane * if tail < head { 1.0 } else { -1.0 };
                let side = span.unit().left();
                places.extend(shape.iter().map(|at| {
                    let normal = (span + side * (4.0 * bulge * (1.0 - 2.0 * at.x))).unit().left();
                    from + span * at.x + side * (4.0 * bulge * at.x * (1.0 - at.x)) - normal * at.y
                }));
            }
        }
        places
    }
}
