//! A board under construction, which every reader fills in the same way.

mod direction;
mod labels;

use super::Attribute;
use super::attributes::Attributes;
use super::input::{Input, Word};
use super::spelling::{is_missing, natural};
use crate::base::text::quoted;
use crate::base::{Count, Error, Result};
use crate::graph::{Board, Graph, Label};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct BoardBuilder<'a> {
    input: &'a Input<'a>,
    labels: IndexSet<Label, FxBuildHasher>,
    /// The ends of each edge, and where it was written.
    edges: Vec<(usize, usize, &'a str)>,
    on_vertices: BTreeMap<usize, Attributes<'a>>,
    on_edges: BTreeMap<usize, Attributes<'a>>,
    start: Option<usize>,
}

impl<'a> BoardBuilder<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        Self {
            input,
            labels: Default::default(),
            edges: Default::default(),
            on_vertices: Default::default(),
            on_edges: Default::default(),
            start: Default::default(),
        }
    }

    /// A builder with `order` vertices numbered from `first`, as the `header` says.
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
        self.make_room(0)?;
        Ok(vertex)
    }

    /// Adds a vertex, in a format that declares each once.
    pub fn declare(&mut self, label: Label, at: &str) -> Result<usize> {
        if self.find(&label).is_some() {
            return Err(self
                .input
                .fault(format!("the vertex {} is declared twice", label.expression()), at));
        }
        self.vertex(label)
    }

    pub fn find(&self, label: &Label) -> Option<usize> {
        self.labels.get_index_of(label)
    }

    /// A vertex that must have been declared.
    pub fn declared(&self, label: &Label, at: &str) -> Result<usize> {
        let missing = || {
            self.input
                .fault(format!("the file declares no vertex {}", label.expression()), at)
        };
        self.find(label).ok_or_else(missing)
    }

    /// The same for the end of an edge, in a drawing whose `groups` are boxes around vertices.
    pub fn end_outside(&self, groups: &FxHashSet<Label>, id: &Label, at: &str) -> Result<usize> {
        if groups.contains(id) {
            let fault = self.input.fault("this edge ends at the box of a group, which is no vertex", at);
            return Err(fault.with_advice("attach it to a vertex inside the box"));
        }
        self.declared(id, at)
    }

    /// Fails if that many more edges would be too many.
    pub fn make_room(&self, edges: usize) -> Result<()> {
        Graph::admit(self.labels.len(), self.edges.len().saturating_add(edges), self.input.budget)
    }

    pub fn edge(&mut self, tail: usize, head: usize, attributes: &Attributes<'a>, at: &'a str) -> Result<usize> {
        self.make_room(1)?;
        self.edges.push((tail, head, at));
        self.mark_edge(self.edges.len() - 1, attributes);
        Ok(self.edges.len() - 1)
    }

    pub fn mark_edge(&mut self, edge: usize, attributes: &Attributes<'a>) {
        if attributes.heap.is_some() || attributes.has_arrows() {
            self.on_edges.entry(edge).or_default().overlay(attributes);
        }
    }

    pub fn mark_vertex(&mut self, vertex: usize, attributes: &Attributes<'a>) {
        if attributes.heap.is_some() || attributes.start.is_some() || attributes.label.is_some() {
            self.on_vertices.entry(vertex).or_default().overlay(attributes);
        }
    }

    /// Starts at the vertex with this id or label.
    pub fn start_named(&mut self, name: &Label, are_labels_usual: bool, at: &str) -> Result<()> {
        self.start_at(self.named(name, are_labels_usual).map_or_else(|| self.declared(name, at), Ok)?, at)
    }

    pub fn start_at(&mut self, vertex: usize, at: &str) -> Result<()> {
        match self.start.replace(vertex).filter(|&earlier| earlier != vertex) {
            Some(earlier) => {
                let one = &self.labels[earlier];
                let other = &self.labels[vertex];
                Err(self.input.fault(format!("expected one start, found {one} and {other}"), at))
            }
            None => Ok(()),
        }
    }

    /// The board, with every edge as it was listed.
    pub fn finish(mut self, directed: bool) -> Result<Board<Count>> {
        let input = self.input;
        let marked = std::mem::take(&mut self.on_vertices);
        for (&vertex, word) in marked
            .iter()
            .filter_map(|(vertex, attributes)| Some((vertex, attributes.start.as_ref()?)))
        {
            match word.text.trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => self.start_at(vertex, word.at)?,
                "false" | "no" | "0" | "" => {}
                // Timetables have starts of another kind.
                _ => input.warn(input.fault("a `start` that is neither true nor false is ignored", word.at)),
            }
        }
        let on_vertices = heaps(input, &marked)?;
        let on_edges = heaps(input, &self.on_edges)?;
        let has_heaps = marked.values().chain(self.on_edges.values()).any(|own| own.heap.is_some());
        let has_labels = marked.values().any(|own| own.label.is_some());
        for (argument, asked, is_found) in [
            ("weights", &input.options.weights, has_heaps),
            ("labels", &input.options.labels, has_labels),
        ] {
            if let (Attribute::Named(name), false) = (asked, is_found) {
                let message = format!("{} has no attribute or column {}", input.source.name, quoted(name));
                return Err(Error::mistake(message).about(argument));
            }
        }
        let graph = Graph::new(directed, self.labels, self.edges.iter().map(|&(tail, head, _)| (tail, head)));
        Ok(Board {
            graph: Arc::new(graph),
            on_vertices,
            on_edges,
            start: self.start,
        })
    }
}

fn heaps(input: &Input, marked: &BTreeMap<usize, Attributes>) -> Result<BTreeMap<usize, Count>> {
    let words = marked
        .iter()
        .filter_map(|(&site, attributes)| Some((site, &attributes.heap.as_ref()?.1)));
    let heap = |(site, word): (usize, &Word)| {
        input.budget.check()?;
        natural(word.text.trim()).map(|heap| (site, heap)).ok_or_else(|| {
            let fault = input.expected("a whole number of sticks", word.at);
            fault.with_advice("weights are read as heaps: pass `weights: false` to ignore them")
        })
    };
    words.filter(|(_, word)| !is_missing(word.text.trim())).map(heap).collect()
}
