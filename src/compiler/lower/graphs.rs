//! Neighbourhoods and `reachable`, for sets of vertices that depend on the state.

use super::evaluator::{Evaluator, LowerResult};
use super::symbol::Symbol;
use crate::compiler::ground::{Operands, Term, Walk};
use crate::eval::Value;
use crate::eval::value::edge_name;
use crate::graph::{Graph, Label};
use itertools::Itertools;

impl Evaluator<'_, '_> {
    pub fn on_graph(&mut self, name: &str, arguments: &[Option<&Symbol>]) -> LowerResult<Option<Symbol>> {
        let [Some(Symbol::Known(Value::Board(board))), Some(from), rest @ ..] = arguments else {
            return Ok(None);
        };
        let graph = &*board.graph;
        let is_set = from.as_set().is_some();
        let reached = match (name, rest) {
            ("neighbors", []) if is_set => {
                let from = self.marked_vertices(graph, from)?;
                self.next_to(graph, &from, false)?
            }
            ("closed_neighbors", []) if let Some(from) = self.starts(graph, from)? => {
                self.next_to(graph, &from, true)?
            }
            ("reachable", [within, along]) if let Some(starts) = self.starts(graph, from)? => {
                self.reachable(graph, starts, *within, *along)?
            }
            _ => return Ok(None),
        };
        self.set_of_values(reached.into_iter().zip(graph.labels().map(Value::from)).collect())
            .map(Some)
    }

    /// For each vertex, whether it is the one that `from` is or among those that it lists.
    fn starts(&mut self, graph: &Graph, from: &Symbol) -> LowerResult<Option<Vec<Term>>> {
        let has_list_labels = || graph.labels().any(|label| matches!(label, Label::List(_)));
        let is_several = |one: &Symbol| {
            one.is_list() || matches!(one, Symbol::Closure(..) | Symbol::Known(Value::Lazy(_) | Value::Generator(_)))
        };
        let is_one = |one: &Symbol| !is_several(one) && one.as_set().is_none();
        match from {
            _ if from.as_set().is_some() || is_several(from) && !has_list_labels() => {
                self.marked_vertices(graph, from).map(Some)
            }
            Symbol::Cases(cases) if !cases.iter().all(|case| is_one(&case.1)) => Ok(None),
            _ if is_one(from) => self.marked_vertices(graph, &Symbol::Tuple([from.clone()].into())).map(Some),
            _ => Ok(None),
        }
    }

    fn marked_vertices(&mut self, graph: &Graph, items: &Symbol) -> LowerResult<Vec<Term>> {
        self.marked(graph.vertex_count(), items, |value| Some(vec![graph.find(&value.to().ok()?)?]))
    }

    /// For each of `count` sites, whether one of `items` names it. An item that names none is a mistake.
    fn marked(
        &mut self,
        count: usize,
        items: &Symbol,
        sites_of: impl Fn(&Value) -> Option<Vec<usize>>,
    ) -> LowerResult<Vec<Term>> {
        self.spend(count)?;
        let mut ways = vec![Operands::new(); count];
        for (when, value) in self.items(items).and_then(|items| self.possible_values(&items))? {
            match sites_of(&value) {
                Some(sites) => {
                    for site in sites {
                        ways[site].push(when);
                    }
                }
                None => self.fail_if(when),
            }
        }
        Ok(ways.into_iter().map(|ways| self.terms.any(ways)).collect())
    }

    fn next_to(&mut self, graph: &Graph, from: &[Term], is_closed: bool) -> LowerResult<Vec<Term>> {
        self.spend(graph.edge_count())?;
        let mut ways = from
            .iter()
            .map(|&own| Operands::from_iter(is_closed.then_some(own)))
            .collect_vec();
        for (tail, &is_in) in from.iter().enumerate().filter(|vertex| *vertex.1 != Term::FALSE) {
            for edge in graph.leaving(tail).iter() {
                ways[edge.to()].push(is_in);
            }
        }
        Ok(ways.into_iter().map(|ways| self.terms.any(ways)).collect())
    }

    fn reachable(
        &mut self,
        graph: &Graph,
        starts: Vec<Term>,
        within: Option<&Symbol>,
        along: Option<&Symbol>,
    ) -> LowerResult<Vec<Term>> {
        let is_given = |limit: &&Symbol| !matches!(limit, Symbol::Known(Value::None));
        let within = match within.filter(is_given) {
            Some(within) => self.marked_vertices(graph, within)?,
            None => vec![Term::TRUE; graph.vertex_count()],
        };
        let along = match along.filter(is_given) {
            Some(along) => {
                self.marked(graph.edge_count(), along, |name| graph.edges_named(edge_name(graph, name).ok()?).ok())?
            }
            None => vec![Term::TRUE; graph.edge_count()],
        };
        self.spend(graph.edge_count())?;
        let leaving = |tail| graph.leaving(tail).iter().map(move |edge| (tail, edge.to(), edge.edge()));
        let arcs = (0..graph.vertex_count())
            .flat_map(leaving)
            .map(|(tail, head, edge)| (tail, head, along[edge]));
        let arcs = arcs.filter(|arc| arc.2 != Term::FALSE).collect();
        Ok(self.terms.walk(Walk { starts, within, arcs }))
    }
}
