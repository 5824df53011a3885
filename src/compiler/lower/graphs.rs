//! The built-ins on graphs, where the graph or a set of its vertices depends on the state. Those that follow edges are in
//! `walks.rs`, and those that give a new graph in `graph_changes.rs`.

use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::subgraph::{Subgraph, keeps_its_names};
use super::symbol::Symbol;
use crate::compiler::edge_order::EdgeDetail;
use crate::compiler::ground::{Operands, Term};
use crate::eval::Value;
use crate::eval::value::edge_name;
use crate::graph::{Graph, Label};
use std::collections::BTreeMap;
use std::rc::Rc;

impl Evaluator<'_, '_> {
    /// Gives `None` where trying each value of the arguments is the only way, or the better one.
    pub fn on_graph(&mut self, name: &str, arguments: &[Option<&Symbol>]) -> LowerResult<Option<Symbol>> {
        let [Some(graph), rest @ ..] = arguments else {
            return Ok(None);
        };
        let subgraph = match (graph, name, rest) {
            (Symbol::Subgraph(subgraph), ..) => subgraph.clone(),
            (Symbol::Known(Value::Board(board)), "neighbors", [Some(from)]) if from.as_set().is_some() => {
                Rc::new(Subgraph::all_of(board))
            }
            (Symbol::Known(Value::Board(board)), "closed_neighbors" | "reachable", _) => {
                Rc::new(Subgraph::all_of(board))
            }
            // A few known graphs are better than one subgraph, since any built-in can be run on them.
            (
                Symbol::Known(Value::Board(board)),
                "induced" | "remove_vertices" | "remove_edges" | "add_edges",
                [Some(sites)],
            ) if keeps_its_names(board) && self.values_of(sites).is_err() => Rc::new(Subgraph::all_of(board)),
            _ => return Ok(None),
        };
        self.on_subgraph(name, &subgraph, rest)
    }

    fn on_subgraph(
        &mut self,
        name: &str,
        subgraph: &Subgraph,
        arguments: &[Option<&Symbol>],
    ) -> LowerResult<Option<Symbol>> {
        let result = match (name, arguments) {
            ("vertices", []) => self.list_of_vertices(subgraph)?,
            ("edges", []) => self.list_of_edges(subgraph)?,
            ("degree", [Some(vertex)]) => self.by_vertex(subgraph, vertex, Self::degree)?,
            ("neighbors", [Some(from)]) if from.as_set().is_some() => {
                let from = self.marked_vertices(subgraph, from)?;
                self.next_to(subgraph, &from, false)?
            }
            ("neighbors", [Some(vertex)]) => self.by_vertex(subgraph, vertex, Self::list_of_neighbors)?,
            ("closed_neighbors", [Some(from)]) if let Some(from) = self.starts(subgraph, from)? => {
                self.next_to(subgraph, &from, true)?
            }
            ("reachable", [Some(from), within, along]) if let Some(starts) = self.starts(subgraph, from)? => {
                self.reachable(subgraph, starts, *within, *along)?
            }
            ("induced", [Some(kept)]) => {
                let kept = self.marked_vertices(subgraph, kept)?;
                self.induced(subgraph, kept)?
            }
            ("remove_vertices", [Some(removed)]) => self.remove_vertices(subgraph, removed)?,
            ("remove_edges", [Some(removed)]) => self.remove_edges(subgraph, removed)?,
            ("add_edges", [Some(added)]) if let Some(room) = subgraph.completed(EdgeDetail::Ends) => {
                self.add_edges(room, added)?
            }
            ("complement", []) if let Some(room) = subgraph.completed(EdgeDetail::Pairs) => self.complement(room)?,
            ("distance", [Some(from), Some(to)]) => self.distance(subgraph, from, to)?,
            ("is_bipartite", []) => Symbol::truth(self.is_bipartite(subgraph)?),
            ("is_connected", []) => Symbol::truth(self.is_connected(subgraph)?),
            ("components", []) => self.components(subgraph, false)?,
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    fn list_of_vertices(&mut self, subgraph: &Subgraph) -> LowerResult<Symbol> {
        self.spend(subgraph.vertices.len())?;
        let labels = subgraph.graph().labels().map(|label| Symbol::Known(label.into()));
        self.list(subgraph.vertices.iter().copied().zip(labels).collect())
    }

    fn list_of_edges(&mut self, subgraph: &Subgraph) -> LowerResult<Symbol> {
        let graph = subgraph.graph();
        let mut edges = Vec::new();
        for ((tail, head), &is_there) in graph.edges().zip(&subgraph.edges) {
            let ends = [tail, head].map(|end| Symbol::Known(graph.label(end).into()));
            edges.push((is_there, self.tuple(ends.into())?));
        }
        self.list(edges)
    }

    /// Runs `run` on each vertex that `label` may name. One that has gone is a mistake.
    pub(super) fn by_vertex(
        &mut self,
        subgraph: &Subgraph,
        label: &Symbol,
        run: impl Fn(&mut Self, &Subgraph, usize) -> LowerResult<Symbol>,
    ) -> LowerResult<Symbol> {
        let labels = self.values_of(label)?;
        self.by_cases(&labels, |this, label| {
            let vertex = vertex_named(subgraph.graph(), label).ok_or(LowerError::Fault)?;
            this.fail_if(!subgraph.vertices[vertex]);
            this.spend(subgraph.graph().leaving(vertex).len())?;
            run(this, subgraph, vertex)
        })
    }

    fn degree(&mut self, subgraph: &Subgraph, vertex: usize) -> LowerResult<Symbol> {
        let graph = subgraph.graph();
        let ends = graph.leaving(vertex).iter().map(|edge| {
            let has_both_ends_here = !graph.is_directed() && edge.to() == vertex;
            (subgraph.edges[edge.edge()], if has_both_ends_here { 2 } else { 1 })
        });
        let degree = self.terms.sum(0, ends);
        Ok(self.number(degree))
    }

    fn list_of_neighbors(&mut self, subgraph: &Subgraph, vertex: usize) -> LowerResult<Symbol> {
        let graph = subgraph.graph();
        let mut ways = BTreeMap::<usize, Operands>::new();
        for edge in graph.leaving(vertex) {
            ways.entry(edge.to()).or_default().push(subgraph.edges[edge.edge()]);
        }
        let mut neighbors = Vec::new();
        for (neighbor, ways) in ways {
            neighbors.push((self.terms.any(ways), Symbol::Known(graph.label(neighbor).into())));
        }
        self.list(neighbors)
    }

    /// Whether `label` names a vertex that is there.
    pub fn has_vertex(&mut self, subgraph: &Subgraph, label: &Symbol) -> LowerResult<Term> {
        let mut ways = Operands::new();
        for (when, label) in self.values_of(label)? {
            if let Some(vertex) = vertex_named(subgraph.graph(), &label) {
                ways.push(self.terms.and(when, subgraph.vertices[vertex]));
            }
        }
        Ok(self.terms.any(ways))
    }

    /// For each vertex, whether it is the one that `from` is or among those that it lists.
    fn starts(&mut self, subgraph: &Subgraph, from: &Symbol) -> LowerResult<Option<Vec<Term>>> {
        let has_list_labels = || subgraph.graph().labels().any(|label| matches!(label, Label::List(_)));
        let is_several = |one: &Symbol| {
            one.is_list() || matches!(one, Symbol::Closure(..) | Symbol::Known(Value::Lazy(_) | Value::Generator(_)))
        };
        let is_one = |one: &Symbol| !is_several(one) && one.as_set().is_none();
        match from {
            _ if from.as_set().is_some() || is_several(from) && !has_list_labels() => {
                self.marked_vertices(subgraph, from).map(Some)
            }
            Symbol::Cases(cases) if !cases.iter().all(|case| is_one(&case.1)) => Ok(None),
            _ if is_one(from) => self.marked_vertices(subgraph, &Symbol::Tuple([from.clone()].into())).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn marked_vertices(&mut self, subgraph: &Subgraph, items: &Symbol) -> LowerResult<Vec<Term>> {
        self.marked(&subgraph.vertices, items, |label| Some(vec![vertex_named(subgraph.graph(), label)?]))
    }

    /// For each site, whether one of `items` names it. An item that names no site that `is_there` is a mistake.
    pub(super) fn marked(
        &mut self,
        is_there: &[Term],
        items: &Symbol,
        sites_of: impl Fn(&Value) -> Option<Vec<usize>>,
    ) -> LowerResult<Vec<Term>> {
        self.spend(is_there.len())?;
        let mut ways = vec![Operands::new(); is_there.len()];
        let items = self.items(items)?;
        for (when, value) in self.possible_values(&items)? {
            let Some(sites) = sites_of(&value) else {
                self.fail_if(when);
                continue;
            };
            for site in sites {
                let has_gone = self.terms.and(when, !is_there[site]);
                self.fail_if(has_gone);
                ways[site].push(when);
            }
        }
        Ok(ways.into_iter().map(|ways| self.terms.any(ways)).collect())
    }

    pub(super) fn set_of_vertices(&mut self, graph: &Graph, is_member: Vec<Term>) -> LowerResult<Symbol> {
        self.set_of_values(is_member.into_iter().zip(graph.labels().map(Value::from)).collect())
    }
}

pub(super) fn names_parallel_edges() -> LowerError {
    LowerError::because("the numbers of parallel edges change as some of them go")
}

fn vertex_named(graph: &Graph, label: &Value) -> Option<usize> {
    graph.find(&label.to().ok()?)
}

pub(super) fn edges_named(graph: &Graph, name: &Value) -> Option<Vec<usize>> {
    graph.edges_named(edge_name(graph, name).ok()?).ok()
}
