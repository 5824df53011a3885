//! A graph that changes, as the number of a whole graph and two sets of what is gone from that.
//!
//! Before it gains an edge, a complete graph becomes its whole. Any other change is made by the interpreter, and its result
//! is a new whole.

use crate::compiler::edge_order::{EdgeDetail, edges_between};
use crate::eval::value::Held;
use crate::graph::Board;
use crate::solve::kernel::marks::mark;
use itertools::Itertools;
use std::sync::Arc;

pub const MOST_VERTICES: usize = 128;
pub const MOST_CUT_EDGES: usize = 128;

/// A graph with its sets of neighbours at hand.
pub struct Whole {
    board: Arc<Board<Held>>,
    /// For each vertex, those that an edge joins it to in either direction.
    adjacent: Vec<u128>,
    /// For each vertex, those of the edges at it that can be cut.
    incident: Vec<u128>,
}

impl Whole {
    pub fn new(board: Arc<Board<Held>>) -> Self {
        let mut adjacent = vec![0; board.graph.vertex_count()];
        let mut incident = adjacent.clone();
        for (edge, (tail, head)) in board.graph.edges().enumerate() {
            for (end, other) in [(tail, head), (head, tail)] {
                adjacent[end] |= only(other);
                incident[end] |= only(edge);
            }
        }
        Self { board, adjacent, incident }
    }
}

#[derive(Clone, Copy)]
pub struct Subgraph {
    /// Its number among the boxes.
    pub whole: i64,
    gone: u128,
    /// The edges that are gone although both their ends are there.
    cut: u128,
}

fn only(member: usize) -> u128 {
    1u128.unbounded_shl(member.try_into().unwrap_or(u32::MAX))
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(least)
    })
}

impl Subgraph {
    pub const WORDS: usize = 5;

    pub fn all_of(whole: i64) -> Self {
        Self { whole, gone: 0, cut: 0 }
    }

    pub fn of_words(words: &[i64]) -> Self {
        let set = |low: i64, high: i64| u128::from(low.cast_unsigned()) | u128::from(high.cast_unsigned()) << 64;
        Self {
            whole: words[0],
            gone: set(words[1], words[2]),
            cut: set(words[3], words[4]),
        }
    }

    pub fn words(self) -> [i64; Self::WORDS] {
        [
            self.whole,
            self.gone as i64,
            (self.gone >> 64) as i64,
            self.cut as i64,
            (self.cut >> 64) as i64,
        ]
    }

    pub fn board(self, whole: &Board<Held>) -> Board<Held> {
        whole.keeping(|vertex| self.has_vertex(vertex), |edge| self.cut & only(edge) == 0)
    }

    pub fn is_whole(self) -> bool {
        self.gone == 0 && self.cut == 0
    }

    pub fn has_vertex(self, vertex: usize) -> bool {
        self.gone & only(vertex) == 0
    }

    fn has_edge(self, whole: &Whole, edge: usize) -> bool {
        let (tail, head) = whole.board.graph.ends(edge);
        self.cut & only(edge) == 0 && self.has_vertex(tail) && self.has_vertex(head)
    }

    /// The first edge that is still there, of `first` and the later ones parallel to it.
    fn first_parallel(self, whole: &Whole, first: usize) -> Option<usize> {
        if self.has_edge(whole, first) {
            return Some(first);
        }
        let graph = &whole.board.graph;
        let (tail, head) = graph.ends(first);
        edges_between(graph, tail, head)
            .map(|(edge, _)| edge)
            .find(|&edge| self.has_edge(whole, edge))
    }

    fn alive(self, whole: &Whole) -> u128 {
        only(whole.adjacent.len()).wrapping_sub(1) & !self.gone
    }

    pub fn vertices(self, whole: &Whole) -> impl Iterator<Item = usize> {
        members(self.alive(whole))
    }

    pub fn edges(self, whole: &Whole) -> impl Iterator<Item = usize> {
        (0..whole.board.graph.edge_count()).filter(move |&edge| self.has_edge(whole, edge))
    }

    /// The far end of each edge that can be followed from `vertex`.
    fn heads(self, whole: &Whole, vertex: usize) -> impl Iterator<Item = usize> {
        let leaving = whole.board.graph.leaving(vertex).iter();
        let is_there = move |edge: usize, head: usize| self.cut & only(edge) == 0 && self.has_vertex(head);
        leaving.filter(move |out| is_there(out.edge(), out.to())).map(|out| out.to())
    }

    pub fn neighbors(self, whole: &Whole, vertex: usize) -> impl Iterator<Item = usize> {
        members(self.heads(whole, vertex).fold(0, |set, head| set | only(head)))
    }

    pub fn distance(self, whole: &Whole, from: usize, to: usize) -> Option<usize> {
        let mut reached = only(from);
        let mut frontier = reached;
        let mut steps = 0;
        while reached & only(to) == 0 {
            let heads = members(frontier).flat_map(|vertex| self.heads(whole, vertex));
            frontier = heads.fold(0, |set, head| set | only(head)) & !reached;
            if frontier == 0 {
                return None;
            }
            reached |= frontier;
            steps += 1;
        }
        Some(steps)
    }

    pub fn degree(self, whole: &Whole, vertex: usize) -> usize {
        let loop_counts_twice = !whole.board.graph.is_directed();
        self.heads(whole, vertex)
            .map(|head| 1 + usize::from(head == vertex && loop_counts_twice))
            .sum()
    }

    /// The vertices that an edge joins to `vertex` in either direction. Some may be gone.
    fn adjacent(self, whole: &Whole, vertex: usize) -> u128 {
        if self.cut & whole.incident[vertex] == 0 {
            return whole.adjacent[vertex];
        }
        let graph = &whole.board.graph;
        let mut adjacent = 0;
        for edge in members(whole.incident[vertex] & !self.cut).chain(MOST_CUT_EDGES..graph.edge_count()) {
            let (tail, head) = graph.ends(edge);
            if tail == vertex {
                adjacent |= only(head);
            } else if head == vertex {
                adjacent |= only(tail);
            }
        }
        adjacent
    }

    /// The component of the least of `vertices`, which is a union of components.
    fn first_component(self, whole: &Whole, vertices: u128) -> u128 {
        let mut component = vertices & vertices.wrapping_neg();
        let mut frontier = component;
        while frontier != 0 {
            let around = members(frontier).fold(0, |around, vertex| around | self.adjacent(whole, vertex));
            frontier = around & vertices & !component;
            component |= frontier;
        }
        component
    }

    pub fn is_connected(self, whole: &Whole) -> bool {
        self.first_component(whole, self.alive(whole)) == self.alive(whole)
    }

    /// A search by layers finds an odd cycle as an edge within one layer.
    pub fn is_bipartite(self, whole: &Whole) -> bool {
        let mut rest = self.alive(whole);
        let mut layer = 0;
        while rest != 0 {
            if layer == 0 {
                layer = rest & rest.wrapping_neg();
            }
            rest &= !layer;
            let around = members(layer).fold(0, |around, vertex| around | self.adjacent(whole, vertex));
            if around & layer != 0 {
                return false;
            }
            layer = around & rest;
        }
        true
    }

    pub fn components(self, whole: &Whole) -> impl Iterator<Item = Self> {
        let mut rest = self.alive(whole);
        std::iter::from_fn(move || {
            let component = (rest != 0).then(|| self.first_component(whole, rest))?;
            rest &= !component;
            Some(self.without(whole, self.alive(whole) & !component))
        })
    }

    fn without(mut self, whole: &Whole, vertices: u128) -> Self {
        self.gone |= vertices;
        if self.cut != 0 {
            self.cut &= !members(vertices).fold(0, |edges, vertex| edges | whole.incident[vertex]);
        }
        self
    }

    /// These four give `None` if they are told of a vertex or an edge that is gone.
    pub fn remove_vertices(self, whole: &Whole, vertices: &[i64]) -> Option<Self> {
        Some(self.without(whole, self.set_of(vertices)?))
    }

    pub fn induced(self, whole: &Whole, vertices: &[i64]) -> Option<Self> {
        Some(self.without(whole, self.alive(whole) & !self.set_of(vertices)?))
    }

    pub fn remove_edges(mut self, whole: &Whole, edges: &[i64]) -> Option<Self> {
        for &edge in edges {
            self.cut |= only(self.first_parallel(whole, edge as usize)?);
        }
        Some(self)
    }

    pub fn keep_edges(mut self, whole: &Whole, edges: &[i64]) -> Option<Self> {
        let others = self.remove_edges(whole, &edges.iter().copied().unique().collect_vec())?;
        for edge in others.edges(whole) {
            if edge >= MOST_CUT_EDGES {
                return None;
            }
            self.cut |= only(edge);
        }
        Some(self)
    }

    /// The same graph as a part of `complete`, which has this `number` among the boxes.
    pub fn moved_into(self, whole: &Whole, complete: &Whole, number: i64) -> Option<Self> {
        mark("completed a graph");
        let all = Self::all_of(number).without(complete, self.gone);
        let mut moved = all.complement(complete);
        for edge in self.edges(whole) {
            let (tail, head) = whole.board.graph.ends(edge);
            moved = moved.join(complete, tail, head, EdgeDetail::Pairs)?;
        }
        Some(moved)
    }

    /// The whole must be complete, here and in `add_edge`.
    pub fn complement(self, whole: &Whole) -> Self {
        let cut = self.edges(whole).fold(0, |set, edge| set | only(edge));
        Self { cut, ..self }
    }

    pub fn add_edge(self, whole: &Whole, pair: usize, seen: EdgeDetail) -> Option<Self> {
        let order = whole.board.graph.vertex_count();
        self.join(whole, pair / order, pair % order, seen)
    }

    /// Gives `None` for a loop, a parallel edge or an end that is gone, or if it loses what is `seen`.
    fn join(self, whole: &Whole, tail: usize, head: usize, seen: EdgeDetail) -> Option<Self> {
        let (edge, detail) = edges_between(&whole.board.graph, tail, head).next()?;
        let has_room = self.cut & only(edge) != 0;
        (has_room && detail >= seen).then_some(Self { cut: self.cut & !only(edge), ..self })
    }

    fn set_of(self, vertices: &[i64]) -> Option<u128> {
        let set = vertices.iter().fold(0, |set, &vertex| set | only(vertex as usize));
        (set & self.gone == 0).then_some(set)
    }
}
