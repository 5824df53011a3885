//! The search for a small board on which a gadget that has no proof really goes wrong.

use super::piece::glue;
use super::{Filling, Gadget, Original, Piece, Ruleset, Start};
use crate::base::text::counted;
use crate::base::{Count, Result};
use crate::cgt::{Canonical, Outcome};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Named, Position};
use crate::graph::enumerate::Graphs;
use crate::graph::{Board, Graph};
use crate::reduce::arcs::arcs_of;
use crate::reduce::copies::fresh;
use crate::solve::{Solver, Strategy};
use itertools::Itertools;
use std::sync::Arc;

/// For an arc, the search covers the digraphs up to this order and this many arcs.
const DIGRAPH_ORDER: usize = 5;
const DIGRAPH_ARCS: usize = 6;

/// For another piece, it tries the outsides with up to this many edges, but only so many of them.
const OUTSIDE_EDGES: usize = 6;
const OUTSIDES: usize = 50_000;

pub enum Finding {
    /// A board with the original and the same with the gadget, which have different outcomes.
    Differ { positions: [Position; 2], outcomes: [Outcome; 2] },
    /// There is none among these boards, as in "no digraph with up to 5 vertices".
    Agree(String),
}

impl Gadget {
    pub fn counterexample(&self, solver: &Solver) -> Result<Finding> {
        match &self.original {
            None => self.failing_digraph(solver),
            Some(original) => self.failing_outside(original, solver),
        }
    }

    /// The digraph with the fewest vertices, and then arcs, on which this gadget goes wrong.
    fn failing_digraph(&self, solver: &Solver) -> Result<Finding> {
        let rules = if self.rules.ruleset.sites_are_edges() {
            TokenRules::EdgeGeography
        } else {
            TokenRules::Geography
        };
        for order in 1..=DIGRAPH_ORDER {
            let digraphs = Graphs::new(true, order, solver.budget())?;
            let digraphs: Vec<Graph> = digraphs.filter_ok(|graph| graph.edge_count() <= DIGRAPH_ARCS).try_collect()?;
            for graph in digraphs.into_iter().sorted_by_key(Graph::edge_count).map(Arc::new) {
                for start in 0..order {
                    let board = Board { start: Some(start), ..Board::bare(graph.clone()) };
                    let origin = Position::new(TokenGame::on(rules, &board));
                    let image = self.rules.position(&self.on_every_arc(&graph, start, solver.budget())?)?;
                    let outcomes = [solver.using(Strategy::Naive).outcome(&origin)?, solver.outcome(&image)?];
                    if outcomes[0] != outcomes[1] {
                        return Ok(Finding::Differ { positions: [origin, image], outcomes });
                    }
                }
            }
        }
        Ok(Finding::Agree(format!("no digraph with up to {DIGRAPH_ORDER} vertices and {DIGRAPH_ARCS} arcs")))
    }

    /// The outside with the fewest edges, and then vertices, that tells the gadget from its original.
    fn failing_outside(&self, original: &Original, solver: &Solver) -> Result<Finding> {
        let pieces = [&original.piece, &self.piece];
        let ruleset = self.rules.ruleset;
        let is_directed = pieces.map(|piece| piece.board.graph.is_directed());
        // No board mixes edges and arcs, so an edge game then needs an outside that plays alike with either.
        let is_mixed = ruleset.sites_are_edges() && is_directed[0] != is_directed[1];
        let ports = self.piece.port_labels();
        let outsides = Outsides {
            pieces,
            ruleset,
            is_directed: is_directed.contains(&true),
            is_mixed,
        };
        let boards = (0..=OUTSIDE_EDGES).flat_map(|size| outsides.with_edges(size));
        let skips_ports = original.start == Start::Outside;
        let starts = |board: Board<Filling>| {
            let first = if skips_ports { ports.len() } else { 0 };
            let order = board.graph.vertex_count();
            (first..if is_mixed { ports.len() } else { order })
                .map(move |at| Board { start: Some(at), ..board.clone() })
        };
        let mut covered = OUTSIDE_EDGES;
        for (index, outside) in boards.flat_map(starts).enumerate() {
            if index == OUTSIDES {
                covered = outside.graph.edge_count().saturating_sub(1);
                break;
            }
            let position = |piece: &Piece| {
                let mut outside = outside.clone();
                let mut board = piece.board.clone();
                let labels = outside.graph.labels().cloned();
                let graph = &piece.board.graph;
                if is_mixed {
                    outside.graph = Graph::new(graph.is_directed(), labels, outside.graph.edges()).into();
                } else if outside.graph.is_directed() {
                    board.graph = Graph::new(true, graph.labels().cloned(), arcs_of(graph)).into();
                }
                self.rules.position(&glue(&outside, &board, &ports, solver.budget())?)
            };
            let positions = [position(pieces[0])?, position(pieces[1])?];
            let outcomes = [solver.outcome(&positions[0])?, solver.outcome(&positions[1])?];
            if outcomes[0] != outcomes[1] {
                return Ok(Finding::Differ { positions, outcomes });
            }
        }
        let kind = if is_mixed { "forest" } else { "board" };
        let edges = counted(covered, "edge", "edges");
        Ok(Finding::Agree(format!("no {kind} around it with up to {edges} and small heaps")))
    }
}

/// The boards that can go around two pieces. Their first vertices are the ports.
#[derive(Clone, Copy)]
struct Outsides<'a> {
    pieces: [&'a Piece; 2],
    ruleset: Ruleset,
    is_directed: bool,
    /// Whether they must be trees of single sticks that hang from the ports.
    is_mixed: bool,
}

impl Outsides<'_> {
    fn with_edges(self, size: usize) -> impl Iterator<Item = Board<Filling>> {
        let ports = self.pieces[0].ports.len();
        let orders = if self.is_mixed { size..=size } else { 0..=size };
        orders
            .flat_map(move |extra| self.graphs(ports + extra, size))
            .flat_map(move |graph| {
                let sites = if self.ruleset.sites_are_edges() {
                    0..size
                } else {
                    ports..graph.vertex_count()
                };
                sites
                    .clone()
                    .map(|_| self.fillings())
                    .multi_cartesian_product()
                    .map(move |fillings| {
                        let mut board = Board::bare(graph.clone());
                        let held = if self.ruleset.sites_are_edges() {
                            &mut board.on_edges
                        } else {
                            &mut board.on_vertices
                        };
                        held.extend(sites.clone().zip(fillings));
                        board
                    })
            })
    }

    /// The graphs in which each vertex but the ports is joined to an earlier one.
    fn graphs(self, order: usize, size: usize) -> impl Iterator<Item = Arc<Graph>> {
        let mut labels = self.pieces[0].port_labels();
        let ports = labels.len();
        let is_taken = |label: &_| self.pieces.iter().any(|piece| piece.board.graph.find(label).is_some());
        labels.extend((1..=order - ports).map(|number| fresh(format!("x{number}"), is_taken)));
        let both_ways = self.is_directed && !self.is_mixed;
        let pairs = move |vertex: usize| {
            (0..vertex)
                .flat_map(move |earlier| [(earlier, vertex), (vertex, earlier)])
                .step_by(2 - usize::from(both_ways))
        };
        (ports..order).map(pairs).multi_cartesian_product().flat_map(move |forest| {
            let others = (0..order).flat_map(pairs).collect_vec();
            let labels = labels.clone();
            let others = others.into_iter().filter(|pair| !forest.contains(pair)).collect_vec();
            others.into_iter().combinations(size - forest.len()).map(move |more| {
                Arc::new(Graph::new(self.is_directed, labels.clone(), forest.iter().copied().chain(more)))
            })
        })
    }

    fn fillings(self) -> Vec<Filling> {
        let heaps = |sizes: &[u8]| sizes.iter().map(|&size| Filling::Heap(Count::from(size))).collect_vec();
        match self.ruleset {
            _ if self.is_mixed || !self.ruleset.has_heaps() => heaps(&[1]),
            Ruleset::REMOVE_FIRST => heaps(&[1, 0, 2]),
            Ruleset::Token(_) => heaps(&[1, 2]),
            Ruleset::Neighboring => {
                let numbers = [1, -1].into_iter().flat_map(|number: i8| Canonical::number(&number.into()));
                let partisan = numbers.map(|number| Filling::Game(Named::of(number)));
                heaps(&[1, 2]).into_iter().chain(partisan).collect()
            }
        }
    }
}
