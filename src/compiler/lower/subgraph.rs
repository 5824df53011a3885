//! A graph that changes in play. It is held as a whole graph and a truth for each vertex and edge, which is what a ruleset
//! written with sets would hold. So the analysis finds the same symmetries and parts in both. The whole is the graph's first
//! self, or the complete graph if it gains edges.

use crate::compiler::edge_order::{Completion, EdgeDetail, edges_between};
use crate::compiler::ground::Term;
use crate::eval::Value;
use crate::eval::value::Held;
use crate::graph::{Board, Graph, Label};
use std::sync::Arc;

#[derive(Clone)]
pub struct Subgraph {
    pub whole: Arc<Board<Held>>,
    /// Whether each vertex of the whole is there.
    pub vertices: Vec<Term>,
    /// Whether each edge is there, which it is only if its ends are.
    pub edges: Vec<Term>,
    /// How much of the true graph's edges these truths keep. Below `Order`, the whole may list them in another order.
    pub detail: EdgeDetail,
}

/// Whether a label or a pair of them means the same in every subgraph. A pair is ambiguous where parallel edges may differ,
/// and a list names one vertex where that is its label and several elsewhere.
pub fn keeps_its_names(board: &Board<Held>) -> bool {
    let graph = &board.graph;
    let has_list_labels = graph.labels().any(|label| matches!(label, Label::List(_)));
    !has_list_labels && (board.on_edges.is_empty() || !has_parallel_edges(graph))
}

pub fn has_parallel_edges(graph: &Graph) -> bool {
    graph.copy_numbers().any(|copy| copy > 1)
}

impl Subgraph {
    pub fn all_of(whole: &Arc<Board<Held>>) -> Self {
        Self {
            whole: whole.clone(),
            vertices: vec![Term::TRUE; whole.graph.vertex_count()],
            edges: vec![Term::TRUE; whole.graph.edge_count()],
            detail: EdgeDetail::Order,
        }
    }

    /// `value` as a part of `whole`, if it is one, with the same order of vertices and the same brackets.
    pub fn within(whole: &Arc<Board<Held>>, value: &Value) -> Option<Self> {
        let Value::Board(part) = value else {
            return None;
        };
        let graph = &whole.graph;
        let mut found = Self {
            whole: whole.clone(),
            vertices: vec![Term::FALSE; graph.vertex_count()],
            edges: vec![Term::FALSE; graph.edge_count()],
            detail: EdgeDetail::Ends,
        };
        let places: Vec<usize> = part.graph.labels().map(|label| graph.find(label)).collect::<Option<_>>()?;
        for &vertex in &places {
            found.vertices[vertex] = Term::TRUE;
        }
        // `remove_edges` takes the earliest of some parallel edges, so those that are left are matched from the end.
        for (tail, head) in (0..part.graph.edge_count()).rev().map(|edge| part.graph.ends(edge)) {
            let is_free = |&(edge, _): &(usize, EdgeDetail)| found.edges[edge] == Term::FALSE;
            let (edge, detail) = edges_between(graph, places[tail], places[head]).filter(is_free).last()?;
            found.edges[edge] = Term::TRUE;
            found.detail = found.detail.min(detail);
        }

        let kept = found.sure_part();
        if Value::from(kept.clone()).is_same(value) {
            return Some(Self { detail: EdgeDetail::Order, ..found });
        }
        let with_kept_edges = Board { graph: kept.graph.clone(), ..(**part).clone() };
        let is_alike = part.on_edges.is_empty()
            && part.graph.is_directed() == graph.is_directed()
            && part.graph.labels().eq(kept.graph.labels())
            && !has_parallel_edges(graph)
            && Value::from(with_kept_edges).is_same(&kept.into());
        is_alike.then_some(found)
    }

    /// The same graph as a part of the complete graph, where it has room for more edges. See `Completion::of` for `kept`.
    pub fn completed(&self, kept: EdgeDetail) -> Option<Self> {
        let Completion { complete, places } = Completion::of(&self.whole, kept)?;
        let mut edges = vec![Term::FALSE; complete.graph.edge_count()];
        for (place, &is_there) in places.into_iter().zip(&self.edges) {
            edges[place] = is_there;
        }
        Some(Self {
            whole: complete,
            vertices: self.vertices.clone(),
            edges,
            detail: self.detail.min(kept),
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.whole.graph
    }

    /// The graph, unless it depends on the state or the order of its edges is lost.
    pub fn known(&self) -> Option<Value> {
        let is_settled = |truth: &Term| truth.positive() == Term::TRUE;
        let is_known = self.detail == EdgeDetail::Order && self.vertices.iter().chain(&self.edges).all(is_settled);
        is_known.then(|| self.sure_part().into())
    }

    /// What is there in every state.
    fn sure_part(&self) -> Board<Held> {
        let has_vertex = |vertex: usize| self.vertices[vertex] == Term::TRUE;
        let has_edge = |edge: usize| self.edges[edge] == Term::TRUE;
        self.whole.keeping(has_vertex, has_edge)
    }
}

/// Which parts of a graph have variables: first the vertices, and then the edges.
#[derive(Clone)]
pub struct SubgraphShape {
    pub whole: Arc<Board<Held>>,
    pub loses_vertices: bool,
    /// Whether an edge may go while its ends stay.
    pub loses_edges: bool,
    pub detail: EdgeDetail,
}

impl SubgraphShape {
    /// The shape on the complete graph. It gives `None` if this is that shape already, or if the whole cannot be completed.
    pub fn completed(&self) -> Option<Self> {
        let complete = Completion::of(&self.whole, EdgeDetail::Ends)?.complete;
        (!Arc::ptr_eq(&complete, &self.whole)).then(|| Self {
            whole: complete,
            loses_vertices: self.loses_vertices,
            loses_edges: true,
            detail: self.detail.min(EdgeDetail::Ends),
        })
    }

    pub fn variable_count(&self) -> usize {
        let graph = &self.whole.graph;
        usize::from(self.loses_vertices) * graph.vertex_count() + usize::from(self.loses_edges) * graph.edge_count()
    }

    /// The truths of `subgraph` that have variables, in their order.
    pub fn variables_of(&self, subgraph: &Subgraph) -> Vec<Term> {
        let mut truths = Vec::new();
        if self.loses_vertices {
            truths.extend(&subgraph.vertices);
        }
        if self.loses_edges {
            truths.extend(&subgraph.edges);
        }
        truths
    }

    pub fn encode(&self, value: &Value) -> Option<Vec<usize>> {
        let subgraph = Subgraph::within(&self.whole, value).filter(|found| found.detail >= self.detail)?;
        let truths = self.variables_of(&subgraph);
        let codes: Vec<usize> = truths.iter().map(|&truth| usize::from(truth == Term::TRUE)).collect();
        // The value may lack something that has no variable.
        self.decode(&codes).is_same(&subgraph.sure_part().into()).then_some(codes)
    }

    pub fn decode(&self, codes: &[usize]) -> Value {
        let first_edge = if self.loses_vertices { self.whole.graph.vertex_count() } else { 0 };
        let has_vertex = |vertex: usize| !self.loses_vertices || codes[vertex] == 1;
        let has_edge = |edge: usize| !self.loses_edges || codes[first_edge + edge] == 1;
        self.whole.keeping(has_vertex, has_edge).into()
    }
}
