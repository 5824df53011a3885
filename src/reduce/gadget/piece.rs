//! A piece of board, which touches the rest only at its ports.

use super::{Filling, Ruleset};
use crate::base::{Budget, Error, Result};
use crate::graph::{Board, Graph, GraphBuilder, Label};
use crate::reduce::copies::fresh;
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// It has no start.
    pub board: Board<Filling>,
    pub ports: Vec<usize>,
}

/// The ports of a gadget for an arc, and of any piece unless a script names others.
pub fn tail_and_head() -> Vec<Label> {
    vec!["tail".into(), "head".into()]
}

/// Refuses a list of ports that is empty or has one twice.
pub fn check_ports(ports: &[Label]) -> Result<()> {
    match ports.iter().duplicates().next() {
        Some(port) => Err(Error::mistake(format!("the port {} is listed twice", port.expression())).about("ports")),
        None if ports.is_empty() => Err(Error::mistake("expected at least one port, found none").about("ports")),
        None => Ok(()),
    }
}

/// The vertex of each port.
pub fn find_ports(graph: &Graph, ports: &[Label]) -> Result<Vec<usize>> {
    let missing = |port: &Label| {
        if ports == tail_and_head() {
            Error::mistake(format!("a gadget needs a vertex named `{port}`"))
                .with_advice("its ports are `tail` and `head`, as in `graph { tail -- p[2] -- head }`")
        } else {
            Error::mistake(format!("the port {} is no vertex of this board", port.expression()))
        }
    };
    ports.iter().map(|port| graph.find(port).ok_or_else(|| missing(port))).collect()
}

impl Piece {
    pub fn on(board: Board<Filling>, ports: &[Label]) -> Result<Self> {
        Ok(Self {
            ports: find_ports(&board.graph, ports)?,
            board: Board { start: None, ..board },
        })
    }

    /// One arc of one stick.
    pub fn arc() -> Self {
        Self {
            board: Graph::new(true, tail_and_head(), [(0, 1)]).into(),
            ports: vec![0, 1],
        }
    }

    pub fn port_labels(&self) -> Vec<Label> {
        self.ports.iter().map(|&port| self.board.graph.label(port).clone()).collect()
    }

    pub fn inner_vertices(&self) -> Vec<usize> {
        (0..self.board.graph.vertex_count())
            .filter(|vertex| !self.ports.contains(vertex))
            .collect()
    }

    /// What each site holds: each edge in an edge game, and otherwise each vertex.
    pub fn fillings(&self, ruleset: Ruleset) -> Vec<Filling> {
        let Board { graph, on_vertices, on_edges, .. } = &self.board;
        let (sites, held) = if ruleset.sites_are_edges() {
            (graph.edge_count(), on_edges)
        } else {
            (graph.vertex_count(), on_vertices)
        };
        (0..sites)
            .map(|site| held.get(&site).cloned().unwrap_or(Filling::ONE_STICK))
            .collect()
    }
}

pub fn board_script(board: &Board<Filling>, budget: &Budget) -> Result<String> {
    Ok(board.try_map(|filling| filling.script(budget))?.script(String::clone))
}

/// `outside` with `piece` attached at the ports, where the piece's brackets prevail. Its other vertices are new, and get
/// primes if their names are taken. The result is directed if `outside` is.
pub fn glue<H: Clone>(outside: &Board<H>, piece: &Board<H>, ports: &[Label], budget: &Budget) -> Result<Board<H>> {
    let there = &outside.graph;
    let here = &piece.graph;
    Graph::admit(there.vertex_count() + here.vertex_count(), there.edge_count() + here.edge_count(), budget)?;
    let mut glued = outside.clone();
    let mut builder = GraphBuilder::default();
    for label in there.labels() {
        builder.vertex(label.clone())?;
    }
    for (tail, head) in there.edges() {
        builder.edge(tail, head)?;
    }
    let mut places = Vec::new();
    for label in here.labels() {
        let is_taken = |label: &Label| builder.find(label).is_some() || here.find(label).is_some();
        let clashes = builder.find(label).is_some() && !ports.contains(label);
        let label = if clashes {
            fresh(format!("{label}'"), is_taken)
        } else {
            label.clone()
        };
        places.push(builder.vertex(label)?);
    }
    for (tail, head) in here.edges() {
        builder.edge(places[tail], places[head])?;
    }
    glued
        .on_vertices
        .extend(piece.on_vertices.iter().map(|(&vertex, held)| (places[vertex], held.clone())));
    glued.on_edges.extend(
        piece
            .on_edges
            .iter()
            .map(|(&edge, held)| (there.edge_count() + edge, held.clone())),
    );
    glued.graph = Arc::new(builder.finish(there.is_directed()));
    Ok(glued)
}
