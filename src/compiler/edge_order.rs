//! Graphs that gain edges. Such a graph is held as a part of the complete graph on its vertices, which forgets the order in
//! which its edges came. That is exact as long as the rules never look at that order, which `edge_uses.rs` finds out.

use crate::eval::value::Held;
use crate::graph::{Board, Graph};
use itertools::Itertools;
use std::sync::Arc;

/// The complete graph on more vertices has too many edges to be of use.
const MOST_VERTICES_COMPLETED: usize = 64;

/// These give the same result for the same graph, however its edges were written.
pub const BLIND_BUILTINS: [&str; 9] = [
    "canonical",
    "closed_neighbors",
    "cop_number",
    "degree",
    "diameter",
    "distance",
    "girth",
    "is_isomorphic",
    "neighbors",
];

pub const ADVICE_ON_ORDER: &str = "use `neighbors` and `degree` in place of `edges`, and add no loop or parallel edge; or keep a set of the new edges";

/// How much of a graph's edges is kept, or is looked at. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EdgeDetail {
    /// Which vertices are joined.
    #[default]
    Pairs,
    /// Which end of each edge is written first.
    Ends,
    /// The order of the edges.
    Order,
}

/// The complete graph on the vertices of some board, with its edges in the order of `complement`.
pub struct Completion {
    pub complete: Arc<Board<Held>>,
    /// The place there of each edge of the board.
    pub places: Vec<usize>,
}

impl Completion {
    /// With `Ends`, the board's own edges are written as they were. Any other starts at its earlier vertex. It gives `None`
    /// if the board is large, or has loops, parallel edges or brackets on its edges.
    pub fn of(board: &Arc<Board<Held>>, kept: EdgeDetail) -> Option<Self> {
        let graph = &board.graph;
        if graph.vertex_count() > MOST_VERTICES_COMPLETED || !board.on_edges.is_empty() {
            return None;
        }
        let vertices = 0..graph.vertex_count();
        let is_edge = |&(tail, head): &(usize, usize)| tail < head || graph.is_directed() && tail > head;
        let pairs = vertices.clone().cartesian_product(vertices).filter(is_edge).collect_vec();

        let mut places = Vec::new();
        let mut edges = pairs.clone();
        for (tail, head) in graph.edges() {
            let pair = if is_edge(&(tail, head)) { (tail, head) } else { (head, tail) };
            let place = pairs.binary_search(&pair).ok()?;
            places.push(place);
            if kept >= EdgeDetail::Ends {
                edges[place] = (tail, head);
            }
        }
        if !places.iter().all_unique() {
            return None;
        }

        let complete = if graph.edges().eq(edges.iter().copied()) {
            board.clone()
        } else {
            let graph = Arc::new(Graph::new(graph.is_directed(), graph.labels().cloned(), edges));
            Arc::new(Board { graph, ..(**board).clone() })
        };
        Some(Self { complete, places })
    }
}

/// The edges between two vertices, each with what it keeps of an edge that was written from `tail` to `head`.
pub fn edges_between(graph: &Graph, tail: usize, head: usize) -> impl Iterator<Item = (usize, EdgeDetail)> {
    let leaving = graph.leaving(tail).iter().filter(move |out| out.to() == head);
    leaving.map(move |out| {
        let is_turned = graph.ends(out.edge()) != (tail, head);
        (out.edge(), if is_turned { EdgeDetail::Pairs } else { EdgeDetail::Ends })
    })
}
