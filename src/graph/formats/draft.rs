//! A board under construction, which every reader fills in the same way.

use super::Weights;
use super::input::{Input, Word};
use super::spelling::natural;
use crate::base::text::quoted;
use crate::base::{Count, Error, Result};
use crate::graph::{Board, Graph, Label};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The attributes of a vertex, edge or graph that matter here.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks<'a> {
    /// With the rank of the attribute that gave it.
    heap: Option<(u8, Word<'a>)>,
    pub start: Option<Word<'a>>,
}

impl<'a> Marks<'a> {
    /// Notes an attribute, if it matters.
    pub fn set(&mut self, input: &Input, name: &str, value: Word<'a>) {
        match input.heap_rank(name) {
            Some(rank) => self.overlay(&Self { heap: Some((rank, value)), start: None }),
            None if name.eq_ignore_ascii_case("start") => self.start = Some(value),
            None => {}
        }
    }

    /// A weight in the place that a format sets aside for one.
    pub fn weighing(input: &Input, weight: Option<Word<'a>>) -> Self {
        Self { heap: weight.filter(|_| input.options.weights == Weights::Usual).map(|word| (0, word)), start: None }
    }

    /// Takes over whatever `later` sets.
    pub fn overlay(&mut self, later: &Self) {
        let rank = |marks: &Self| marks.heap.as_ref().map(|heap| heap.0);
        if rank(later) >= rank(self) {
            self.heap.clone_from(&later.heap);
        }
        self.start = later.start.clone().or(self.start.take());
    }
}

pub(super) struct Draft<'a> {
    input: &'a Input<'a>,
    labels: IndexSet<Label, FxBuildHasher>,
    /// The ends of each edge, and where it was written.
    edges: Vec<(usize, usize, &'a str)>,
    on_vertices: BTreeMap<usize, Marks<'a>>,
    on_edges: BTreeMap<usize, Marks<'a>>,
    start: Option<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        let (labels, edges, on_vertices, on_edges, start) = Default::default();
        Self { input, labels, edges, on_vertices, on_edges, start }
    }

    /// A draft with `order` vertices numbered from `first`, as the `header` says.
    pub fn numbered(input: &'a Input<'a>, first: usize, order: usize, header: &str) -> Result<Self> {
        Graph::admit(order, 0, input.budget).map_err(|refusal| input.blame(refusal, header))?;
        let labels = (first..first + order).map(|number| input.budget.check().map(|()| Label::from(number)));
        Ok(Self { labels: labels.collect::<Result<_>>()?, ..Self::new(input) })
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.labels.iter()
    }

    pub fn vertex_count(&self) -> usize {
        self.labels.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The vertex with this label, which is added if it is new.
    pub fn vertex(&mut self, label: Label) -> Result<usize> {
        let vertex = self.labels.insert_full(label).0;
        self.make_room(0).map(|()| vertex)
    }

    /// Adds a vertex, in a format that declares each once.
    pub fn declare(&mut self, label: Label, at: &str) -> Result<usize> {
        if self.find(&label).is_some() {
            return Err(self.input.fault(format!("the vertex {} is declared twice", label.expression()), at));
        }
        self.vertex(label)
    }

    pub fn find(&self, label: &Label) -> Option<usize> {
        self.labels.get_index_of(label)
    }

    /// A vertex that must have been declared.
    pub fn declared(&self, label: &Label, at: &str) -> Result<usize> {
        let missing = || self.input.fault(format!("the file declares no vertex {}", label.expression()), at);
        self.find(label).ok_or_else(missing)
    }

    /// Fails if that many more edges would be too many.
    pub fn make_room(&self, edges: usize) -> Result<()> {
        Graph::admit(self.labels.len(), self.edges.len().saturating_add(edges), self.input.budget)
    }

    pub fn edge(&mut self, tail: usize, head: usize, marks: &Marks<'a>, at: &'a str) -> Result<usize> {
        self.make_room(1)?;
        self.edges.push((tail, head, at));
        self.mark_edge(self.edges.len() - 1, marks);
        Ok(self.edges.len() - 1)
    }

    pub fn mark_edge(&mut self, edge: usize, marks: &Marks<'a>) {
        if marks.heap.is_some() {
            self.on_edges.entry(edge).or_default().overlay(marks);
        }
    }

    pub fn mark_vertex(&mut self, vertex: usize, marks: &Marks<'a>) {
        if marks.heap.is_some() || marks.start.is_some() {
            self.on_vertices.entry(vertex).or_default().overlay(marks);
        }
    }

    pub fn start_at(&mut self, vertex: usize, at: &str) -> Result<()> {
        match self.start.replace(vertex).filter(|&earlier| earlier != vertex) {
            Some(earlier) => {
                let (one, other) = (&self.labels[earlier], &self.labels[vertex]);
                Err(self.input.fault(format!("expected one start, found {one} and {other}"), at))
            }
            None => Ok(()),
        }
    }

    /// Pairs `(earlier, later)` of edges that are each other's reverse. Loops pair up only if all other edges do.
    fn mirrors(&self) -> Result<Vec<(usize, usize)>> {
        // The unpaired edges between two vertices form a stack.
        let mut tops: FxHashMap<(usize, usize), Option<usize>> = FxHashMap::default();
        let (mut below, mut pairs) = (vec![None; self.edges.len()], Vec::new());
        for (edge, &(tail, head, _)) in self.edges.iter().enumerate() {
            self.input.budget.check()?;
            let top = tops.entry((tail.min(head), tail.max(head))).or_default();
            match top.filter(|&earlier| self.edges[earlier].0 == head) {
                Some(earlier) => {
                    *top = below[earlier];
                    pairs.push((earlier, edge));
                }
                None => below[edge] = top.replace(edge),
            }
        }
        let is_loop = |edge: usize| self.edges[edge].0 == self.edges[edge].1;
        let all_paired = tops.values().flatten().all(|&edge| is_loop(edge));
        if !all_paired || pairs.iter().all(|pair| is_loop(pair.0)) {
            pairs.retain(|pair| !is_loop(pair.0));
        }
        Ok(pairs)
    }

    /// The board, with every edge as it was listed.
    pub fn finish(mut self, directed: bool) -> Result<Board<Count>> {
        let input = self.input;
        let marked = std::mem::take(&mut self.on_vertices);
        for (&vertex, word) in marked.iter().filter_map(|(vertex, marks)| Some((vertex, marks.start.as_ref()?))) {
            match word.text.trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => self.start_at(vertex, word.at)?,
                "false" | "no" | "0" | "" => {}
                // Timetables have starts of another kind.
                _ => input.warn(input.fault("a `start` that is neither true nor false is ignored", word.at)),
            }
        }
        let (on_vertices, on_edges) = (heaps(input, &marked)?, heaps(input, &self.on_edges)?);
        if let Weights::Named(name) = &input.options.weights
            && on_vertices.is_empty()
            && on_edges.is_empty()
        {
            let message = format!("{} has no attribute or column {}", input.source.name, quoted(name));
            return Err(Error::mistake(message).about("weights"));
        }
        let graph = Graph::new(directed, self.labels, self.edges.iter().map(|&(tail, head, _)| (tail, head)));
        Ok(Board { graph: Arc::new(graph), on_vertices, on_edges, start: self.start })
    }

    /// An undirected board, in which an edge that was listed in both directions stands once.
    pub fn finish_merging(self) -> Result<Board<Count>> {
        let (input, mirrors) = (self.input, self.mirrors()?);
        let places: Vec<&str> = mirrors.iter().map(|&(_, later)| self.edges[later].2).collect();
        let board = self.finish(false)?;
        if mirrors.is_empty() {
            return Ok(board);
        }
        let mut kept = vec![true; board.graph.edge_count()];
        for (&(earlier, later), at) in mirrors.iter().zip(places) {
            if board.on_edges.get(&earlier) != board.on_edges.get(&later) {
                let fault = input.fault("this edge has another weight in the other direction", at);
                return Err(fault.with_advice("pass `directed: true`, or `weights: false` to ignore the weights"));
            }
            kept[later] = false;
        }
        Ok(board.keeping(|_| true, |edge| kept[edge]))
    }

    /// The board of a file that does not say whether it is directed.
    pub fn finish_unstated(self) -> Result<Board<Count>> {
        const SAY_WHICH: &str = "pass `directed: true` for arcs, or `directed: false` for edges";
        let input = self.input;
        match input.options.directed {
            Some(true) => return self.finish(true),
            Some(false) => return self.finish_merging(),
            None => {}
        }
        if let Some(&(_, later)) = self.mirrors()?.first() {
            let (tail, head, at) = self.edges[later];
            let (tail, head) = (&self.labels[tail], &self.labels[head]);
            let message = format!("{head} and {tail} are listed in both orders, which may be two arcs or one edge");
            return Err(input.fault(message, at).with_advice(SAY_WHICH));
        }
        let message = format!("{} does not say whether it is directed, so it is read as undirected", input.source.name);
        input.warn(Error::mistake(message).with_advice(SAY_WHICH));
        self.finish(false)
    }
}

fn heaps(input: &Input, marked: &BTreeMap<usize, Marks>) -> Result<BTreeMap<usize, Count>> {
    let words = marked.iter().filter_map(|(&site, marks)| Some((site, &marks.heap.as_ref()?.1)));
    let heap = |(site, word): (usize, &Word)| {
        input.budget.check()?;
        natural(word.text.trim()).map(|heap| (site, heap)).ok_or_else(|| {
            let fault = input.expected("a whole number of sticks", word.at);
            fault.with_advice("weights are read as heaps: pass `weights: false` to ignore them")
        })
    };
    words.filter(|(_, word)| !word.text.trim().is_empty()).map(heap).collect()
}
