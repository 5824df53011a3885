//! The built-ins that give a new graph, where the old one or the change depends on the state.

use super::evaluator::{Evaluator, LowerResult};
use super::graphs::{edges_named, names_parallel_edges};
use super::subgraph::{Subgraph, has_parallel_edges};
use super::symbol::Symbol;
use crate::compiler::edge_order::{EdgeDetail, edges_between};
use crate::compiler::ground::Term;
use crate::eval::Value;
use crate::eval::value::edge_name;
use crate::graph::{Graph, Label};
use std::rc::Rc;

impl Evaluator<'_, '_> {
    fn symbol_of_subgraph(&mut self, subgraph: Subgraph) -> LowerResult<Symbol> {
        self.spend(subgraph.vertices.len() + subgraph.edges.len())?;
        Ok(match subgraph.known() {
            Some(graph) => Symbol::Known(graph),
            None => Symbol::Subgraph(Rc::new(subgraph)),
        })
    }

    /// `kept` must be among the vertices of `subgraph`.
    pub fn induced(&mut self, subgraph: &Subgraph, kept: Vec<Term>) -> LowerResult<Symbol> {
        let mut edges = Vec::new();
        for ((tail, head), &is_there) in subgraph.graph().edges().zip(&subgraph.edges) {
            edges.push(self.terms.all([is_there, kept[tail], kept[head]]));
        }
        self.symbol_of_subgraph(Subgraph {
            whole: subgraph.whole.clone(),
            vertices: kept,
            edges,
            detail: subgraph.detail,
        })
    }

    pub(super) fn remove_vertices(&mut self, subgraph: &Subgraph, removed: &Symbol) -> LowerResult<Symbol> {
        let removed = self.marked_vertices(subgraph, removed)?;
        let pairs = subgraph.vertices.iter().zip(removed);
        let kept = pairs
            .map(|(&is_there, is_removed)| self.terms.and(is_there, !is_removed))
            .collect();
        self.induced(subgraph, kept)
    }

    pub(super) fn remove_edges(&mut self, subgraph: &Subgraph, removed: &Symbol) -> LowerResult<Symbol> {
        let mut rest = subgraph.clone();
        let removed = self.items(removed)?;
        let graph = subgraph.graph();
        for (when, name) in self.possible_values(&removed)? {
            if edge_name(graph, &name).is_ok_and(|name| name.copy.is_some()) && has_parallel_edges(graph) {
                return Err(names_parallel_edges());
            }
            // The first edge of that name that is still there goes, and it is a mistake if there is none.
            let mut is_wanted = when;
            for edge in edges_named(graph, &name).unwrap_or_default() {
                let was_there = rest.edges[edge];
                rest.edges[edge] = self.terms.and(was_there, !is_wanted);
                is_wanted = self.terms.and(is_wanted, !was_there);
            }
            self.fail_if(is_wanted);
        }
        self.symbol_of_subgraph(rest)
    }

    /// `subgraph` is part of a complete graph. That has no room for a loop, a parallel edge or a new vertex, so the program
    /// stops at those as it does at a mistake.
    pub(super) fn add_edges(&mut self, mut subgraph: Subgraph, added: &Symbol) -> LowerResult<Symbol> {
        let graph = subgraph.whole.graph.clone();
        let added = self.items(added)?;
        for (when, pair) in self.possible_values(&added)? {
            let Some((edge, detail)) = pair_named(&graph, &pair) else {
                self.fail_if(when);
                continue;
            };
            let (tail, head) = graph.ends(edge);
            let has_room = self
                .terms
                .all([subgraph.vertices[tail], subgraph.vertices[head], !subgraph.edges[edge]]);
            let has_no_room = self.terms.and(when, !has_room);
            self.fail_if(has_no_room);
            subgraph.edges[edge] = self.terms.or(subgraph.edges[edge], when);
            subgraph.detail = subgraph.detail.min(detail);
        }
        self.symbol_of_subgraph(subgraph)
    }

    /// `subgraph` is part of a complete graph, whose edges stand in the order that a complement has.
    pub(super) fn complement(&mut self, mut subgraph: Subgraph) -> LowerResult<Symbol> {
        for is_there in &mut subgraph.edges {
            *is_there = !*is_there;
        }
        subgraph.detail = EdgeDetail::Order;
        self.induced(&subgraph, subgraph.vertices.clone())
    }
}

fn pair_named(graph: &Graph, pair: &Value) -> Option<(usize, EdgeDetail)> {
    let (tail, head): (Label, Label) = pair.to().ok()?;
    edges_between(graph, graph.find(&tail)?, graph.find(&head)?).next()
}
