//! Diagrams of the games that are played on a graph.

use super::{PictureBuilder, brief, sites, trees};
use crate::base::text::abbreviated;
use crate::base::{Result, limits};
use crate::cgt::Player;
use crate::games::{Filling, Position, SiteContents};
use crate::graph::{Board, Graph};
use crate::picture::{Color, Diagram, PlacedGraph, SiteState};
use itertools::Itertools;
use std::sync::Arc;

/// What stands in brackets on a board, as a picture shows it.
#[derive(Clone, Debug)]
pub struct Holding {
    pub text: String,
    pub kind: HoldingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoldingKind {
    Number,
    Game,
    /// `L` or `R`.
    Owner(Player),
    /// The name of a colour.
    Color(Color),
    /// `none`.
    Nothing,
    Other,
}

impl Holding {
    /// Longer texts are cut.
    pub const LENGTH: usize = 20;
}

impl PictureBuilder {
    /// The ruleset's title and the diagram, if the position has a board.
    pub(super) fn board(&mut self, position: &Position, scope: &str) -> Result<Option<(String, Diagram)>> {
        let (title, diagram) = if let Some(board) = position.on_board() {
            let mut diagram = self.blank(board.graph(), board.token(), scope)?;
            for (vertex, state) in diagram.vertices.iter_mut().enumerate() {
                self.fill(state, board.vertex_contents(vertex))?;
            }
            for (edge, state) in diagram.edges.iter_mut().enumerate() {
                self.fill(state, board.edge_contents(edge))?;
            }
            (board.title(), diagram)
        } else if let Some(board) = (self.board_of)(position)? {
            let earlier = self.last_of_ruleset.replace(position.clone());
            if let Some(earlier) = earlier.filter(|earlier| earlier != position && !self.is_renaming) {
                self.is_renaming = self.renames_vertices(&earlier)?;
            }
            self.drawn.retain(|(own, _)| !self.is_renaming || own != scope);
            (position.ruleset(), self.held(&board, scope)?)
        } else {
            return Ok(None);
        };
        Ok(Some((title.to_owned(), diagram)))
    }

    fn fill(&self, state: &mut SiteState, SiteContents { filling, owner, is_spent }: SiteContents) -> Result<()> {
        state.owner = owner;
        state.is_spent = is_spent;
        match filling {
            None => {}
            Some(Filling::Heap(heap)) => state.holding = Some(abbreviated(&heap.to_string(), Holding::LENGTH)),
            Some(Filling::Game(game)) => {
                state.holding = Some(brief(&game, Holding::LENGTH));
                state.is_spent |= !trees::has_moves(&game, &self.solver)?;
            }
        }
        Ok(())
    }

    /// A board as it was written. If it is part of one drawn earlier, it is shown on that one.
    pub(super) fn held(&mut self, board: &Board<Holding>, scope: &str) -> Result<Diagram> {
        let graph = &board.graph;
        limits::DRAWN_EDGES.admit(graph.edge_count())?;
        limits::DRAWN_VERTICES.admit(graph.vertex_count())?;
        let (whole, [vertices, edges]) = self.embedding(graph, scope).unwrap_or_else(|| {
            (graph.clone(), [graph.vertex_count(), graph.edge_count()].map(|count| (0..count).collect()))
        });
        let mut diagram = self.blank(&whole, board.start.map(|start| vertices[start]), scope)?;
        let sides = [
            (&mut diagram.vertices, vertices, &board.on_vertices),
            (&mut diagram.edges, edges, &board.on_edges),
        ];
        for (states, places, brackets) in sides {
            for state in states.iter_mut() {
                state.is_spent = true;
            }
            // Among heaps, a site without brackets has one stick.
            let usual = if brackets.values().any(|held| held.kind == HoldingKind::Game) {
                "*"
            } else {
                "1"
            };
            let kinds = || brackets.values().map(|held| held.kind);
            let has_usual =
                !brackets.is_empty() && kinds().all(|kind| matches!(kind, HoldingKind::Number | HoldingKind::Game));
            let has_owners = kinds().any(|kind| matches!(kind, HoldingKind::Owner(_)));
            for (index, place) in places.into_iter().enumerate() {
                let state = &mut states[place];
                state.is_spent = false;
                match brackets.get(&index) {
                    None => state.holding = has_usual.then(|| usual.to_owned()),
                    Some(Holding { kind: HoldingKind::Nothing, .. }) => {}
                    Some(&Holding { kind: HoldingKind::Owner(player), .. }) => state.owner = Some(player),
                    // Among the players' colours, 0 is a free site and no empty heap.
                    Some(Holding { text, .. }) if text == "0" && has_owners => {}
                    Some(Holding { text, kind }) => {
                        state.color = if let HoldingKind::Color(color) = kind { Some(*color) } else { None };
                        state.holding = Some(text.clone());
                        state.is_spent = text == "0";
                    }
                }
            }
        }
        Ok(diagram)
    }

    /// A graph drawn earlier in this scope that contains `part`, and where it has the vertices and edges of `part`.
    fn embedding(&self, part: &Graph, scope: &str) -> Option<(Arc<Graph>, [Vec<usize>; 2])> {
        self.drawn.iter().filter(|known| known.0 == scope).find_map(|(_, placed)| {
            let whole = &placed.graph;
            let class = |(u, v): (usize, usize)| {
                if whole.is_directed() { (u, v) } else { (u.min(v), u.max(v)) }
            };
            let vertices: Vec<usize> = part.labels().map(|label| whole.find(label)).collect::<Option<_>>()?;
            let mut unused = (0..whole.edge_count()).rev().into_group_map_by(|&edge| class(whole.ends(edge)));
            let edges = part
                .edges()
                .map(|(u, v)| unused.get_mut(&class((vertices[u], vertices[v])))?.pop());
            let edges = edges.collect::<Option<_>>()?;
            (whole.is_directed() == part.is_directed()).then(|| (whole.clone(), [vertices, edges]))
        })
    }

    fn blank(&mut self, graph: &Arc<Graph>, token: Option<usize>, scope: &str) -> Result<Diagram> {
        let order = limits::DRAWN_VERTICES.admit(graph.vertex_count())?;
        let size = limits::DRAWN_EDGES.admit(graph.edge_count())?;
        let known = self.drawn.iter().find(|(own, placed)| own == scope && placed.graph == *graph);
        let placed = known.map(|known| known.1.clone()).unwrap_or_else(|| {
            let placed = PlacedGraph::new(graph.clone());
            self.drawn.push((scope.to_owned(), placed.clone()));
            placed
        });
        let state = |site| SiteState { site, ..SiteState::default() };
        let vertices = (0..order).map(|vertex| state(sites::vertex(scope, vertex))).collect();
        Ok(Diagram {
            placed,
            vertices,
            edges: (0..size).map(|edge| state(sites::edge(scope, edge))).collect(),
            token,
            steps: Vec::new(),
        })
    }
}
