//! A graph that loses vertices and edges in play. It is held as its first self and a truth for each vertex and edge, which is
//! what a ruleset written with sets would hold. So the analysis finds the same symmetries and parts in both.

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
}

/// Whether a name means the same in every subgraph. The number of a parallel edge does not, and neither does a list, which
/// names one vertex where that is its label and several elsewhere.
pub fn keeps_its_names(graph: &Graph) -> bool {
    graph.copy_numbers().all(|copy| copy == 1) && !graph.labels().any(|label| matches!(label, Label::List(_)))
}

impl Subgraph {
    pub fn all_of(whole: &Arc<Board<Held>>) -> Self {
        Self {
            whole: whole.clone(),
            vertices: vec![Term::TRUE; whole.graph.vertex_count()],
            edges: vec![Term::TRUE; whole.graph.edge_count()],
        }
    }

    /// `value` as a part of `whole`, if it is one, with the same order and brackets.
    pub fn within(whole: &Arc<Board<Held>>, value: &Value) -> Option<Self> {
        let Value::Board(part) = value else {
            return None;
        };
        let graph = &whole.graph;
        let mut found = Self {
            whole: whole.clone(),
            vertices: vec![Term::FALSE; graph.vertex_count()],
            edges: vec![Term::FALSE; graph.edge_count()],
        };
        let places: Vec<usize> = part.graph.labels().map(|label| graph.find(label)).collect::<Option<_>>()?;
        for &vertex in &places {
            found.vertices[vertex] = Term::TRUE;
        }
        for (tail, head) in part.graph.edges() {
            let edge = graph.leaving(places[tail]).iter().find(|edge| edge.to() == places[head])?;
            found.edges[edge.edge()] = Term::TRUE;
        }
        found.known()?.is_same(value).then_some(found)
    }

    pub fn graph(&self) -> &Graph {
        &self.whole.graph
    }

    /// The graph, unless it depends on the state.
    pub fn known(&self) -> Option<Value> {
        if self
            .vertices
            .iter()
            .chain(&self.edges)
            .any(|truth| truth.positive() != Term::TRUE)
        {
            return None;
        }
        let has_vertex = |vertex: usize| self.vertices[vertex] == Term::TRUE;
        let has_edge = |edge: usize| self.edges[edge] == Term::TRUE;
        Some(self.whole.keeping(has_vertex, has_edge).into())
    }
}

/// Which parts of a graph have variables: first the vertices, and then the edges.
#[derive(Clone)]
pub struct SubgraphShape {
    pub whole: Arc<Board<Held>>,
    pub loses_vertices: bool,
    /// Whether an edge may go while its ends stay.
    pub loses_edges: bool,
}

impl SubgraphShape {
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
        let truths = self.variables_of(&Subgraph::within(&self.whole, value)?);
        let codes: Vec<usize> = truths.iter().map(|&truth| usize::from(truth == Term::TRUE)).collect();
        // The value may lack something that has no variable.
        self.decode(&codes).is_same(value).then_some(codes)
    }

    pub fn decode(&self, codes: &[usize]) -> Value {
        let first_edge = if self.loses_vertices { self.whole.graph.vertex_count() } else { 0 };
        let has_vertex = |vertex: usize| !self.loses_vertices || codes[vertex] == 1;
        let has_edge = |edge: usize| !self.loses_edges || codes[first_edge + edge] == 1;
        self.whole.keeping(has_vertex, has_edge).into()
    }
}
