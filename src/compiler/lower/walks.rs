//! The built-ins that follow the edges of a graph that depends on the state.

use super::evaluator::{Evaluator, LowerResult};
use super::graphs::{edges_named, names_parallel_edges};
use super::subgraph::{Subgraph, has_parallel_edges};
use super::symbol::Symbol;
use crate::compiler::edge_order::EdgeDetail;
use crate::compiler::ground::{Operands, Term, Walk};
use crate::eval::Value;
use itertools::Itertools;

impl Evaluator<'_, '_> {
    pub(super) fn next_to(&mut self, subgraph: &Subgraph, from: &[Term], is_closed: bool) -> LowerResult<Symbol> {
        let is_next = self.step(subgraph, from, is_closed)?;
        self.set_of_vertices(subgraph.graph(), is_next)
    }

    /// For each vertex, whether an edge leads there from one of `from`. If `is_closed`, those count too.
    fn step(&mut self, subgraph: &Subgraph, from: &[Term], is_closed: bool) -> LowerResult<Vec<Term>> {
        let graph = subgraph.graph();
        self.spend(graph.edge_count())?;
        let mut ways = vec![Operands::new(); from.len()];
        for (tail, &is_in) in from.iter().enumerate() {
            if is_in == Term::FALSE {
                continue;
            }
            if is_closed {
                ways[tail].push(is_in);
            }
            for edge in graph.leaving(tail) {
                ways[edge.to()].push(self.terms.and(is_in, subgraph.edges[edge.edge()]));
            }
        }
        Ok(ways.into_iter().map(|ways| self.terms.any(ways)).collect())
    }

    pub(super) fn distance(&mut self, subgraph: &Subgraph, from: &Symbol, to: &Symbol) -> LowerResult<Symbol> {
        self.by_vertex(subgraph, from, |this, subgraph, from| {
            this.by_vertex(subgraph, to, |this, subgraph, to| this.distance_between(subgraph, from, to))
        })
    }

    /// A case for each number of steps, and one for `none`.
    fn distance_between(&mut self, subgraph: &Subgraph, from: usize, to: usize) -> LowerResult<Symbol> {
        let mut is_within = self.is_within_steps(subgraph, from, to)?;
        if !subgraph.graph().is_directed() {
            // Either way gives the same truths, but only both together show the analysis that the ends may be swapped.
            for (there, back) in is_within.iter_mut().zip(self.is_within_steps(subgraph, to, from)?) {
                *there = self.terms.and(*there, back);
            }
        }
        let mut cases = Vec::new();
        let mut is_nearer = Term::FALSE;
        for (steps, is_within) in is_within.into_iter().enumerate() {
            cases.push((self.terms.and(is_within, !is_nearer), Symbol::Known(steps.into())));
            is_nearer = is_within;
        }
        cases.push((!is_nearer, Symbol::Known(Value::None)));
        cases.retain(|case| case.0 != Term::FALSE);
        self.merge(cases)
    }

    /// For each number of steps that a path can have, whether so many lead from one vertex to the other.
    fn is_within_steps(&mut self, subgraph: &Subgraph, from: usize, to: usize) -> LowerResult<Vec<Term>> {
        let mut is_reached = vec![Term::FALSE; subgraph.vertices.len()];
        is_reached[from] = Term::TRUE;
        let mut is_within = vec![is_reached[to]];
        for _ in 1..subgraph.vertices.len() {
            is_reached = self.step(subgraph, &is_reached, true)?;
            is_within.push(is_reached[to]);
        }
        Ok(is_within)
    }

    pub(super) fn reachable(
        &mut self,
        subgraph: &Subgraph,
        starts: Vec<Term>,
        within: Option<&Symbol>,
        along: Option<&Symbol>,
    ) -> LowerResult<Symbol> {
        let graph = subgraph.graph();
        let is_given = |limit: &&Symbol| !matches!(limit, Symbol::Known(Value::None));
        let within = match within.filter(is_given) {
            Some(within) => self.marked_vertices(subgraph, within)?,
            None => subgraph.vertices.clone(),
        };
        let has_lost_edges = subgraph.edges.iter().any(|&is_there| is_there != Term::TRUE);
        let along = match along.filter(is_given) {
            Some(_) if has_lost_edges && has_parallel_edges(graph) => return Err(names_parallel_edges()),
            Some(along) => self.marked(&subgraph.edges, along, |name| edges_named(graph, name))?,
            None => subgraph.edges.clone(),
        };
        self.spend(graph.edge_count())?;
        let mut arcs = Vec::new();
        for tail in 0..graph.vertex_count() {
            for edge in graph.leaving(tail) {
                if along[edge.edge()] != Term::FALSE {
                    arcs.push((tail, edge.to(), along[edge.edge()]));
                }
            }
        }
        let walk = Walk { starts, within, arcs };
        let is_growing = subgraph.detail < EdgeDetail::Order;
        let reached = match walk.starts.iter().positions(|&start| start != Term::FALSE).exactly_one() {
            Ok(start) if is_growing && !graph.is_directed() && walk.within == subgraph.vertices => {
                self.walk_both_ways(&walk, start)?
            }
            _ => self.terms.walk(walk),
        };
        self.set_of_vertices(graph, reached)
    }

    /// The vertices that an undirected walk reaches from its one `start`, and that reach it. Those are the same, but only
    /// this form shows that the two ends may be swapped. It takes a walk from every vertex, which a growing graph repays
    /// with all the symmetries of its vertices.
    fn walk_both_ways(&mut self, walk: &Walk, start: usize) -> LowerResult<Vec<Term>> {
        let mut reached = self.terms.walk(walk.clone());
        for (vertex, is_reached) in reached.iter_mut().enumerate() {
            self.spend(walk.arcs.len())?;
            let mut starts = vec![Term::FALSE; walk.starts.len()];
            starts[vertex] = Term::TRUE;
            let back = self.terms.walk(Walk { starts, ..walk.clone() });
            *is_reached = self.terms.and(*is_reached, back[start]);
        }
        Ok(reached)
    }

    /// The arcs of a walk that may follow an edge either way.
    pub(super) fn arcs_both_ways(&mut self, subgraph: &Subgraph) -> LowerResult<Vec<(usize, usize, Term)>> {
        self.spend(subgraph.vertices.len() + subgraph.edges.len())?;
        let mut arcs = Vec::new();
        for ((tail, head), &is_there) in subgraph.graph().edges().zip(&subgraph.edges) {
            if is_there == Term::FALSE {
                continue;
            }
            // A walk stays on the vertices that are there, and is quicker where an arc asks no more than that.
            let has_ends = self.terms.and(subgraph.vertices[tail], subgraph.vertices[head]);
            let is_open = if is_there == has_ends { Term::TRUE } else { is_there };
            arcs.extend([(tail, head, is_open), (head, tail, is_open)]);
        }
        Ok(arcs)
    }

    /// Each vertex gets a copy for either side, and every edge changes sides. An odd cycle joins the two copies of a vertex.
    pub(super) fn is_bipartite(&mut self, subgraph: &Subgraph) -> LowerResult<Term> {
        let order = subgraph.vertices.len();
        let mut arcs = Vec::new();
        for (tail, head, is_open) in self.arcs_both_ways(subgraph)? {
            arcs.extend([(tail, order + head, is_open), (order + tail, head, is_open)]);
        }
        let within = subgraph.vertices.repeat(2);
        let mut has_odd_cycle = Operands::new();
        for (vertex, &is_there) in subgraph.vertices.iter().enumerate() {
            self.spend(arcs.len())?;
            let mut starts = vec![Term::FALSE; 2 * order];
            starts[vertex] = is_there;
            let reached = self.terms.walk(Walk { starts, within: within.clone(), arcs: arcs.clone() });
            has_odd_cycle.push(reached[order + vertex]);
        }
        Ok(!self.terms.any(has_odd_cycle))
    }

    pub(super) fn is_connected(&mut self, subgraph: &Subgraph) -> LowerResult<Term> {
        let arcs = self.arcs_both_ways(subgraph)?;
        Ok(self.terms.is_connected(subgraph.vertices.clone(), arcs))
    }
}
