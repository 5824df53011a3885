//! New boards from one old one. Brackets and the start stay with the vertices and edges that survive.

mod combine;
#[cfg(test)]
mod tests;

pub use combine::Product;

use super::{Board, EdgeName, Graph, GraphBuilder, Label};
use crate::base::{Budget, Error, Result, limits};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Graph {
    /// The same pair for all edges that are parallel.
    pub fn parallel_class(&self, (tail, head): (usize, usize)) -> (usize, usize) {
        if self.is_directed() || tail <= head {
            (tail, head)
        } else {
            (head, tail)
        }
    }

    /// Refuses to pair up labels that are already large, since doing so again and again doubles them each time.
    fn admit_pairing(&self) -> Result<()> {
        fn parts(label: &Label) -> usize {
            match label {
                Label::Tuple(items) | Label::List(items) => 1 + items.iter().map(parts).sum::<usize>(),
                _ => 1,
            }
        }
        let admitted = self
            .labels()
            .try_for_each(|label| limits::LABEL_PARTS.admit(parts(label)).map(drop));
        admitted.map_err(|refusal| refusal.with_advice("`canonical` numbers the vertices afresh"))
    }

    /// A label for each edge: its two ends, and a number from 2 up if that pair is `taken` or names an earlier edge.
    fn edge_names(&self, taken: impl Fn(&Label) -> bool, budget: &Budget) -> Result<Vec<Label>> {
        self.admit_pairing()?;
        let mut copies: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        let name = |(tail, head): (usize, usize)| loop {
            budget.check()?;
            let copy = copies.entry(self.parallel_class((tail, head))).or_default();
            *copy += 1;
            let ends = [self.label(tail).clone(), self.label(head).clone()];
            let label = Label::Tuple(ends.into_iter().chain((*copy > 1).then(|| Label::from(*copy))).collect());
            if !taken(&label) {
                return Ok(label);
            }
        };
        self.edges().map(name).collect()
    }
}

impl<H: Clone> Board<H> {
    pub fn remove_vertices(&self, vertices: &[usize]) -> Self {
        let mut kept = vec![true; self.graph.vertex_count()];
        for &vertex in vertices.iter() {
            kept[vertex] = false;
        }
        self.keeping(|vertex| kept[vertex], |_| true)
    }

    /// Removes one edge for each name. A pair takes the earliest that is left, so those must all be `alike`, or all go.
    pub fn remove_edges(&self, names: &[EdgeName], alike: impl Fn(Option<&H>, Option<&H>) -> bool) -> Result<Self> {
        let graph = &self.graph;
        let mut classes = IndexMap::<_, (Vec<EdgeName>, Vec<usize>), FxBuildHasher>::default();
        for &name in names.iter() {
            classes.entry(graph.parallel_class(name.ends)).or_default().0.push(name);
        }
        for (edge, ends) in graph.edges().enumerate() {
            classes
                .entry(graph.parallel_class(ends))
                .and_modify(|(_, between)| between.push(edge));
        }
        let mut kept = vec![true; graph.edge_count()];
        for (mut pairs, mut between) in classes.into_values() {
            for name in pairs.extract_if(.., |name| name.copy.is_some()) {
                kept[name.pick(graph, &between)?[0]] = false;
            }
            let Some(&pair) = pairs.first() else { continue };
            let other = if between.is_empty() { "" } else { "other " };
            between.retain(|&edge| kept[edge]);
            if pairs.len() > between.len() {
                return Err(Error::mistake(format!("there is no {other}edge {} to remove", pair.in_words(graph))));
            }
            let held = |edge: &usize| self.on_edges.get(edge);
            if pairs.len() < between.len() && !between[1..].iter().all(|edge| alike(held(edge), held(&between[0]))) {
                return Err(pair.ambiguous(graph));
            }
            for &edge in between[..pairs.len()].iter() {
                kept[edge] = false;
            }
        }
        Ok(self.keeping(|_| true, |edge| kept[edge]))
    }

    /// Adds edges after the old ones, and any ends that are new after the old vertices.
    pub fn add_edges(&self, pairs: &[(Label, Label)], budget: &Budget) -> Result<Self> {
        let graph = &self.graph;
        Graph::admit(graph.vertex_count(), graph.edge_count() + pairs.len(), budget)?;
        let mut fresh = GraphBuilder::default();
        let mut end = |label: &Label| match graph.find(label) {
            Some(vertex) => Ok(vertex),
            None => fresh.vertex(label.clone()).map(|vertex| graph.vertex_count() + vertex),
        };
        let added = pairs
            .iter()
            .map(|(tail, head)| Ok((end(tail)?, end(head)?)))
            .collect::<Result<Vec<_>>>()?;
        let fresh = fresh.finish(false);
        let labels = graph.labels().chain(fresh.labels()).cloned();
        Ok(self.on(Graph::new(graph.is_directed(), labels, graph.edges().chain(added)), self.on_edges.clone()))
    }

    /// Joins exactly the distinct vertices that were not joined.
    pub fn complement(&self, budget: &Budget) -> Result<Self> {
        let graph = &self.graph;
        let order = self.graph.vertex_count();
        let ordered_pairs = order as u64 * order.saturating_sub(1) as u64;
        let pairs = if graph.is_directed() { ordered_pairs } else { ordered_pairs / 2 };
        Graph::admit(order, pairs.saturating_sub(graph.edge_count() as u64), budget)?;
        let mut edges = Vec::new();
        let mut last_joined_to = vec![usize::MAX; order];
        for tail in 0..order {
            budget.check()?;
            for edge in graph.leaving(tail).iter() {
                last_joined_to[edge.to()] = tail;
            }
            let heads = if graph.is_directed() { 0..order } else { tail..order };
            edges.extend(
                heads
                    .filter(|&head| head != tail && last_joined_to[head] != tail)
                    .map(|head| (tail, head)),
            );
        }
        Ok(self.on(Graph::new(graph.is_directed(), graph.labels().cloned(), edges), BTreeMap::new()))
    }

    /// A vertex for each edge, with its brackets. Edges that meet are joined; an arc leads to those that can follow it.
    pub fn line_graph(&self, budget: &Budget) -> Result<Self> {
        let graph = &self.graph;
        let meeting = |vertex: usize| graph.leaving(vertex).len() as u64;
        let size: u64 = if graph.is_directed() {
            graph.edges().map(|(_, head)| meeting(head)).sum()
        } else {
            (0..graph.vertex_count())
                .map(|v| meeting(v) * meeting(v).saturating_sub(1) / 2)
                .sum()
        };
        Graph::admit(graph.edge_count(), size, budget)?;
        let mut links = Vec::with_capacity(size as usize);
        for (edge, (tail, head)) in graph.edges().enumerate() {
            budget.check()?;
            let at = |vertex: usize| graph.leaving(vertex).iter().map(|other| other.edge());
            if graph.is_directed() {
                links.extend(at(head).map(|next| (edge, next)));
            } else {
                links.extend(
                    at(tail)
                        .merge(at(head))
                        .dedup()
                        .filter(|&other| other > edge)
                        .map(|other| (edge, other)),
                );
            }
        }
        let lines = Graph::new(graph.is_directed(), graph.edge_names(|_| false, budget)?, links);
        Ok(Self { on_vertices: self.on_edges.clone(), ..lines.into() })
    }

    /// Puts a new vertex in the middle of each edge. Both halves keep the edge's brackets.
    pub fn subdivide(&self, budget: &Budget) -> Result<Self> {
        let graph = &self.graph;
        let order = self.graph.vertex_count();
        Graph::admit(order + graph.edge_count(), 2 * graph.edge_count(), budget)?;
        let has_tuples = graph.labels().any(|label| matches!(label, Label::Tuple(_)));
        let middles = graph.edge_names(|label| has_tuples && graph.find(label).is_some(), budget)?;
        let halves = graph
            .edges()
            .zip(order..)
            .flat_map(|((tail, head), middle)| [(tail, middle), (middle, head)]);
        let brackets = self
            .on_edges
            .iter()
            .flat_map(|(edge, held)| [0, 1].map(|half| (2 * edge + half, held.clone())));
        Ok(
            self.on(
                Graph::new(graph.is_directed(), graph.labels().cloned().chain(middles), halves),
                brackets.collect(),
            ),
        )
    }

    /// This board's start and vertex brackets, on a graph that begins with the same vertices.
    fn on(&self, graph: Graph, on_edges: BTreeMap<usize, H>) -> Self {
        Self {
            graph: Arc::new(graph),
            on_vertices: self.on_vertices.clone(),
            on_edges,
            start: self.start,
        }
    }
}
