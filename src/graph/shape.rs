//! A labelled multigraph, directed or not. Vertices and edges are numbered in the order they were added.

use super::Label;
use crate::base::text::{abbreviated, closest};
use crate::base::{Budget, Error, Result, limits};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::OnceLock;

/// About what a board takes for each vertex and each edge, with its indexes and heaps.
const BYTES_PER_ITEM: usize = 72;

/// To each vertex that can be reached.
type Distances = Box<[Option<u16>]>;

/// An immutable graph with loops and parallel edges. An undirected edge remembers which end was written first.
#[derive(Debug)]
pub struct Graph {
    arcs: DiGraph<Label, ()>,
    directed: bool,
    // The indexes are built on first use, because a sweep makes millions of graphs and asks little of each.
    by_label: OnceLock<FxHashMap<Label, usize>>,
    by_name: OnceLock<FxHashMap<String, usize>>,
    incidences: OnceLock<Incidences>,
    hash: OnceLock<u64>,
    /// From each vertex of a small graph.
    pub(super) distances: OnceLock<Box<[OnceLock<Distances>]>>,
}

/// An edge as seen from the vertex that it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Incidence {
    edge: u32,
    to: u32,
}

impl Incidence {
    pub fn edge(self) -> usize {
        self.edge as usize
    }

    pub fn to(self) -> usize {
        self.to as usize
    }
}

#[derive(Debug)]
struct Incidences {
    first: Vec<u32>,
    all: Vec<Incidence>,
}

impl Graph {
    /// A graph with the given labels, which must be distinct, and edges between their indices.
    pub fn new(
        directed: bool,
        labels: impl IntoIterator<Item = Label>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let labels = labels.into_iter();
        let edges = edges.into_iter();
        let mut arcs = DiGraph::with_capacity(labels.size_hint().0, edges.size_hint().0);
        for label in labels {
            arcs.add_node(label);
        }
        edges.for_each(|(tail, head)| _ = arcs.add_edge(NodeIndex::new(tail), NodeIndex::new(head), ()));
        Self::of(arcs, directed)
    }

    /// A graph whose vertices are labelled from 0.
    pub fn numbered(directed: bool, order: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::new(directed, (0..order).map(Label::from), edges)
    }

    fn of(arcs: DiGraph<Label, ()>, directed: bool) -> Self {
        Self {
            arcs,
            directed,
            by_label: OnceLock::new(),
            by_name: OnceLock::new(),
            incidences: OnceLock::new(),
            hash: OnceLock::new(),
            distances: OnceLock::new(),
        }
    }

    /// Refuses a graph that is past the limits or the budget, before it is built.
    pub fn admit(vertices: impl TryInto<usize>, edges: impl TryInto<usize>, budget: &Budget) -> Result<()> {
        let items = limits::VERTICES.admit(vertices)? + limits::EDGES.admit(edges)?;
        budget.afford(items.saturating_mul(BYTES_PER_ITEM))
    }

    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// `->` or `--`.
    pub fn connector(&self) -> &'static str {
        if self.directed { "->" } else { "--" }
    }

    pub fn vertex_count(&self) -> usize {
        self.arcs.node_count()
    }

    pub fn edge_count(&self) -> usize {
        self.arcs.edge_count()
    }

    pub fn label(&self, vertex: usize) -> &Label {
        &self.arcs[NodeIndex::new(vertex)]
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = &Label> + Clone {
        self.arcs.raw_nodes().iter().map(|node| &node.weight)
    }

    pub fn ends(&self, edge: usize) -> (usize, usize) {
        let edge = &self.arcs.raw_edges()[edge];
        (edge.source().index(), edge.target().index())
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        (0..self.edge_count()).map(|edge| self.ends(edge))
    }

    pub fn find(&self, label: &Label) -> Option<usize> {
        if let Label::Int(number) = *label
            && let Ok(vertex) = usize::try_from(number)
            && vertex < self.vertex_count()
            && self.label(vertex) == label
        {
            return Some(vertex);
        }
        self.by_label
            .get_or_init(|| self.labels().cloned().zip(0..).collect())
            .get(label)
            .copied()
    }

    /// The first vertex whose label prints as `name`, or else is written so in a script.
    pub fn vertex_called(&self, name: &str) -> Option<usize> {
        let index = || {
            let named =
                |spell: fn(&Label) -> String| (0..self.vertex_count()).rev().map(move |at| (spell(self.label(at)), at));
            // Later entries replace earlier ones.
            named(Label::expression).chain(named(Label::to_string)).collect()
        };
        self.by_name.get_or_init(index).get(name).copied()
    }

    /// The vertex with this label, or an error that suggests the one meant.
    pub fn vertex(&self, label: &Label) -> Result<usize> {
        self.find(label).ok_or_else(|| {
            Error::mistake(format!("there is no vertex {}", abbreviated(&label.expression(), 200)))
                .with_hint(self.hint_for(label))
        })
    }

    fn hint_for(&self, missing: &Label) -> String {
        let quoted = Label::from(missing.expression());
        if self.find(&quoted).is_some() {
            return format!("there is a vertex {}: put it in quotes", quoted.expression());
        }
        if let Label::Text(text) = missing {
            if text.parse().is_ok_and(|number| self.find(&Label::Int(number)).is_some()) {
                return format!("there is a vertex {text}: leave out the quotes");
            }
            let texts = self
                .labels()
                .filter_map(|label| if let Label::Text(text) = label { Some(&**text) } else { None });
            if let Some(meant) = closest(text, texts) {
                return format!("did you mean {}?", Label::from(meant).expression());
            }
        }
        let some: Vec<String> = self.labels().take(8).map(Label::expression).collect();
        match self.vertex_count() {
            0 => "the graph has no vertices".to_owned(),
            1..=8 => format!("the vertices are {}", some.join(", ")),
            _ => format!("the vertices are {}, …", some.join(", ")),
        }
    }

    /// The edges that can be followed from `vertex`, in order. A loop is listed once.
    pub fn leaving(&self, vertex: usize) -> &[Incidence] {
        let Incidences { first, all } = self.incidences.get_or_init(|| self.index_incidences());
        &all[first[vertex] as usize..first[vertex + 1] as usize]
    }

    fn index_incidences(&self) -> Incidences {
        let each = |visit: &mut dyn FnMut(usize, Incidence)| {
            for ((tail, head), edge) in self.edges().zip(0..) {
                visit(tail, Incidence { edge, to: head as u32 });
                if !self.directed && tail != head {
                    visit(head, Incidence { edge, to: tail as u32 });
                }
            }
        };
        let mut first = vec![0; self.vertex_count() + 1];
        each(&mut |from, _| first[from + 1] += 1);
        for vertex in 1..first.len() {
            first[vertex] += first[vertex - 1];
        }
        let mut next = first.clone();
        let mut all = vec![Incidence::default(); first[self.vertex_count()] as usize];
        each(&mut |from, incidence| {
            all[next[from] as usize] = incidence;
            next[from] += 1;
        });
        Incidences { first, all }
    }

    /// The out-neighbours of `vertex`, each once, in the order of the vertices.
    pub fn neighbors(&self, vertex: usize) -> Vec<usize> {
        let mut found: Vec<usize> = self.leaving(vertex).iter().map(|incidence| incidence.to()).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.directed == other.directed && self.edges().eq(other.edges()) && self.labels().eq(other.labels())
    }
}

impl Eq for Graph {}

impl Hash for Graph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(*self.hash.get_or_init(|| {
            let mut hasher = FxBuildHasher.build_hasher();
            for label in self.labels() {
                label.hash(&mut hasher);
            }
            for edge in self.edges() {
                edge.hash(&mut hasher);
            }
            hasher.finish()
        }));
    }
}

/// Builds a graph from labels, numbering each vertex at its first mention.
#[derive(Debug, Default)]
pub struct GraphBuilder {
    arcs: DiGraph<Label, ()>,
    by_label: FxHashMap<Label, usize>,
}

impl GraphBuilder {
    /// The vertex with this label, which is added if it is new.
    pub fn vertex(&mut self, label: Label) -> Result<usize> {
        if let Some(known) = self.find(&label) {
            return Ok(known);
        }
        let vertex = limits::VERTICES.admit(self.arcs.node_count() + 1)? - 1;
        self.arcs.add_node(label.clone());
        self.by_label.insert(label, vertex);
        Ok(vertex)
    }

    pub fn find(&self, label: &Label) -> Option<usize> {
        self.by_label.get(label).copied()
    }

    pub fn edge(&mut self, tail: usize, head: usize) -> Result<usize> {
        limits::EDGES.admit(self.arcs.edge_count() + 1)?;
        Ok(self.arcs.add_edge(NodeIndex::new(tail), NodeIndex::new(head), ()).index())
    }

    pub fn finish(self, directed: bool) -> Graph {
        Graph {
            by_label: self.by_label.into(),
            ..Graph::of(self.arcs, directed)
        }
    }
}
