//! The built-ins on graphs, where the graph or a set of its vertices depends on the state.

use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::subgraph::{Subgraph, has_parallel_edges, keeps_its_names};
use super::symbol::Symbol;
use crate::compiler::edge_order::{EdgeDetail, edges_between};
use crate::compiler::ground::{Operands, Term, Walk};
use crate::eval::Value;
use crate::eval::value::edge_name;
use crate::graph::{Graph, Label};
use itertools::Itertools;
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
    fn by_vertex(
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

    fn marked_vertices(&mut self, subgraph: &Subgraph, items: &Symbol) -> LowerResult<Vec<Term>> {
        self.marked(&subgraph.vertices, items, |label| Some(vec![vertex_named(subgraph.graph(), label)?]))
    }

    /// For each site, whether one of `items` names it. An item that names no site that `is_there` is a mistake.
    fn marked(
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

    fn set_of_vertices(&mut self, graph: &Graph, is_member: Vec<Term>) -> LowerResult<Symbol> {
        self.set_of_values(is_member.into_iter().zip(graph.labels().map(Value::from)).collect())
    }

    fn next_to(&mut self, subgraph: &Subgraph, from: &[Term], is_closed: bool) -> LowerResult<Symbol> {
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

    fn distance(&mut self, subgraph: &Subgraph, from: &Symbol, to: &Symbol) -> LowerResult<Symbol> {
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

    fn reachable(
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

    fn remove_vertices(&mut self, subgraph: &Subgraph, removed: &Symbol) -> LowerResult<Symbol> {
        let removed = self.marked_vertices(subgraph, removed)?;
        let pairs = subgraph.vertices.iter().zip(removed);
        let kept = pairs
            .map(|(&is_there, is_removed)| self.terms.and(is_there, !is_removed))
            .collect();
        self.induced(subgraph, kept)
    }

    fn remove_edges(&mut self, subgraph: &Subgraph, removed: &Symbol) -> LowerResult<Symbol> {
        let mut rest = subgraph.clone();
        let removed = self.items(removed)?;
        for (when, name) in self.possible_values(&removed)? {
            let graph = subgraph.graph();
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
    fn add_edges(&mut self, mut subgraph: Subgraph, added: &Symbol) -> LowerResult<Symbol> {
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
    fn complement(&mut self, mut subgraph: Subgraph) -> LowerResult<Symbol> {
        for is_there in &mut subgraph.edges {
            *is_there = !*is_there;
        }
        subgraph.detail = EdgeDetail::Order;
        self.induced(&subgraph, subgraph.vertices.clone())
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
    fn is_bipartite(&mut self, subgraph: &Subgraph) -> LowerResult<Term> {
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

    fn is_connected(&mut self, subgraph: &Subgraph) -> LowerResult<Term> {
        let arcs = self.arcs_both_ways(subgraph)?;
        Ok(self.terms.is_connected(subgraph.vertices.clone(), arcs))
    }
}

fn names_parallel_edges() -> LowerError {
    LowerError::because("the numbers of parallel edges change as some of them go")
}

fn vertex_named(graph: &Graph, label: &Value) -> Option<usize> {
    graph.find(&label.to().ok()?)
}

fn pair_named(graph: &Graph, pair: &Value) -> Option<(usize, EdgeDetail)> {
    let (tail, head): (Label, Label) = pair.to().ok()?;
    edges_between(graph, graph.find(&tail)?, graph.find(&head)?).next()
}

fn edges_named(graph: &Graph, name: &Value) -> Option<Vec<usize>> {
    graph.edges_named(edge_name(graph, name).ok()?).ok()
}
