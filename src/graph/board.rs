//! A graph with something in brackets on its vertices and edges, and perhaps a start.

use super::Graph;
use crate::base::Result;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a script writes as `graph { a[2] -[3]- b; start a }`. No brackets and `[1]` stay distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board<H> {
    pub graph: Arc<Graph>,
    /// What stands in brackets, for the vertices that have them.
    pub on_vertices: BTreeMap<usize, H>,
    pub on_edges: BTreeMap<usize, H>,
    pub start: Option<usize>,
}

impl<H> From<Graph> for Board<H> {
    fn from(graph: Graph) -> Self {
        Self::bare(Arc::new(graph))
    }
}

impl<H> Board<H> {
    pub fn bare(graph: Arc<Graph>) -> Self {
        Self {
            graph,
            on_vertices: BTreeMap::new(),
            on_edges: BTreeMap::new(),
            start: None,
        }
    }

    /// The same board with everything in brackets converted.
    pub fn map<T>(&self, convert: impl Fn(&H) -> T) -> Board<T> {
        let all = |held: &BTreeMap<usize, H>| held.iter().map(|(&site, holding)| (site, convert(holding))).collect();
        let on_vertices = all(&self.on_vertices);
        let on_edges = all(&self.on_edges);
        Board {
            graph: self.graph.clone(),
            on_vertices,
            on_edges,
            start: self.start,
        }
    }

    pub fn try_map<T>(&self, mut convert: impl FnMut(&H) -> Result<T>) -> Result<Board<T>> {
        let mut all = |held: &BTreeMap<usize, H>| -> Result<BTreeMap<usize, T>> {
            held.iter().map(|(&site, holding)| Ok((site, convert(holding)?))).collect()
        };
        let on_vertices = all(&self.on_vertices)?;
        let on_edges = all(&self.on_edges)?;
        Ok(Board {
            graph: self.graph.clone(),
            on_vertices,
            on_edges,
            start: self.start,
        })
    }

    /// The board as a literal that reads back with its vertices and edges in the same order.
    pub fn script(&self, show: impl Fn(&H) -> String) -> String {
        let graph = &self.graph;
        let mut lines: Vec<String> = Vec::new();
        let mut mentioned = 0;
        let mention = |vertex: usize, mentioned: &mut usize| {
            let is_first = vertex == *mentioned;
            *mentioned += usize::from(is_first);
            let holding = self.on_vertices.get(&vertex).filter(|_| is_first);
            graph.label(vertex).in_braces() + &holding.map_or(String::new(), |holding| format!("[{}]", show(holding)))
        };
        let mut chain_end = None;
        for (edge, (tail, head)) in graph.edges().enumerate() {
            while tail > mentioned || head > mentioned + usize::from(tail == mentioned) {
                lines.push(mention(mentioned, &mut mentioned));
                chain_end = Some(mentioned - 1);
            }
            let mut line = lines
                .pop_if(|_| chain_end == Some(tail))
                .unwrap_or_else(|| mention(tail, &mut mentioned));
            let connector = graph.connector();
            line += &match self.on_edges.get(&edge) {
                Some(holding) => format!(" -[{}]{} ", show(holding), if graph.is_directed() { connector } else { "-" }),
                None => format!(" {connector} "),
            };
            lines.push(line + &mention(head, &mut mentioned));
            chain_end = Some(head);
        }
        while mentioned < graph.vertex_count() {
            lines.push(mention(mentioned, &mut mentioned));
        }
        lines.extend(self.start.map(|start| format!("start {}", graph.label(start).in_braces())));
        let keyword = if graph.is_directed() { "digraph" } else { "graph" };
        if lines.is_empty() {
            format!("{keyword} {{}}")
        } else {
            format!("{keyword} {{ {} }}", lines.join("; "))
        }
    }
}

impl<H: Clone> Board<H> {
    /// The part of the board on the kept vertices and edges, with their brackets and start.
    pub fn keeping(&self, keep_vertex: impl Fn(usize) -> bool, keep_edge: impl Fn(usize) -> bool) -> Self {
        let graph = &self.graph;
        let vertices: Vec<usize> = (0..graph.vertex_count()).filter(|&vertex| keep_vertex(vertex)).collect();
        let mut renumbered = vec![None; graph.vertex_count()];
        for (new, &old) in vertices.iter().enumerate() {
            renumbered[old] = Some(new);
        }
        let (edges, ends): (Vec<usize>, Vec<(usize, usize)>) = (graph.edges().enumerate())
            .filter(|&(edge, _)| keep_edge(edge))
            .filter_map(|(edge, (tail, head))| Some((edge, (renumbered[tail]?, renumbered[head]?))))
            .unzip();
        let labels = vertices.iter().map(|&vertex| graph.label(vertex).clone());
        Self {
            graph: Arc::new(Graph::new(graph.is_directed(), labels, ends)),
            on_vertices: brackets_at(&self.on_vertices, &vertices),
            on_edges: brackets_at(&self.on_edges, &edges),
            start: self.start.and_then(|start| renumbered[start]),
        }
    }
}

/// The brackets of the listed sites, renumbered by their places in the list.
pub(super) fn brackets_at<H: Clone>(held: &BTreeMap<usize, H>, sites: &[usize]) -> BTreeMap<usize, H> {
    sites
        .iter()
        .enumerate()
        .filter_map(|(new, old)| Some((new, held.get(old)?.clone())))
        .collect()
}
