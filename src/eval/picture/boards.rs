//! Diagrams of the games that are played on a graph.

use super::{Diagram, Easel, Spot, Stage, sites, trees};
use crate::base::text::abbreviated;
use crate::base::{Result, limits};
use crate::eval::Value;
use crate::eval::builtins::board_of;
use crate::eval::value::Held;
use crate::games::token::TokenGame;
use crate::games::{Coloring, ColoringRules, Kayles, KaylesRules, Neighboring, Position};
use crate::graph::{Board, Graph};
use itertools::Itertools;
use std::sync::Arc;

const HOLDING_LENGTH: usize = 20;

impl Easel {
    /// The ruleset's title and the diagram, if the position has a board.
    pub(super) fn board(&mut self, position: &Position, scope: &str) -> Result<Option<(String, Diagram)>> {
        let (title, diagram) = if let Some(game) = position.downcast::<TokenGame>() {
            let mut diagram = self.blank(&game.graph, game.token, scope)?;
            let spots = if game.rules.sites_are_edges() { &mut diagram.edges } else { &mut diagram.vertices };
            for (spot, heap) in spots.iter_mut().zip(&game.heaps) {
                spot.holding = game.rules.has_heaps().then(|| abbreviated(&heap.to_string(), HOLDING_LENGTH));
                spot.is_spent = heap.is_zero();
            }
            (game.rules.title(), diagram)
        } else if let Some(game) = position.downcast::<Neighboring>() {
            let mut diagram = self.blank(game.graph(), game.token(), scope)?;
            for (spot, game) in diagram.vertices.iter_mut().zip(game.games()) {
                spot.holding = Some(Value::from(game.clone()).brief(HOLDING_LENGTH));
                spot.is_spent = !trees::has_moves(game, &self.solver)?;
            }
            ("Neighboring-R", diagram)
        } else if let Some(game) = position.downcast::<Coloring>() {
            let mut diagram = self.blank(&game.graph, None, scope)?;
            diagram.vertices.iter_mut().zip(&game.owners).for_each(|(spot, &owner)| spot.owner = owner);
            (if game.rules == ColoringRules::Col { "Col" } else { "Snort" }, diagram)
        } else if let Some(game) = position.downcast::<Kayles>() {
            let mut diagram = self.blank(&game.graph, None, scope)?;
            diagram.vertices.iter_mut().zip(&game.alive).for_each(|(spot, alive)| spot.is_spent = !alive);
            for (spot, (tail, head)) in diagram.edges.iter_mut().zip(game.graph.edges()) {
                spot.is_spent = !game.alive[tail] || !game.alive[head];
            }
            (if game.rules == KaylesRules::Node { "Node Kayles" } else { "Arc Kayles" }, diagram)
        } else if let Some(board) = board_of(&position.clone().into())? {
            (position.ruleset(), self.held(&board, scope)?)
        } else {
            return Ok(None);
        };
        Ok(Some((title.to_owned(), diagram)))
    }

    /// A board as it was written. If it is part of one drawn earlier, it is shown on that one.
    pub(super) fn held(&mut self, board: &Board<Held>, scope: &str) -> Result<Diagram> {
        let graph = &board.graph;
        limits::DRAWN_EDGES.admit(graph.edge_count())?;
        limits::DRAWN_VERTICES.admit(graph.vertex_count())?;
        let (whole, [vertices, edges]) = self.embedding(graph, scope).unwrap_or_else(|| {
            (graph.clone(), [graph.vertex_count(), graph.edge_count()].map(|count| (0..count).collect()))
        });
        let mut diagram = self.blank(&whole, board.start.map(|start| vertices[start]), scope)?;
        let sides =
            [(&mut diagram.vertices, vertices, &board.on_vertices), (&mut diagram.edges, edges, &board.on_edges)];
        for (spots, places, brackets) in sides {
            spots.iter_mut().for_each(|spot| spot.is_spent = true);
            // Among heaps, a site without brackets has one stick.
            let usual = if brackets.values().any(|held| held.value.is_game()) { "*" } else { "1" };
            let has_usual =
                !brackets.is_empty() && brackets.values().all(|held| held.value.is_game() || held.value.is_number());
            for (index, place) in places.into_iter().enumerate() {
                let holding = brackets.get(&index).map(|held| held.value.brief(HOLDING_LENGTH));
                spots[place].is_spent = holding.as_deref() == Some("0");
                spots[place].holding = holding.or_else(|| has_usual.then(|| usual.to_owned()));
            }
        }
        Ok(diagram)
    }

    /// A graph drawn earlier in this scope that contains `part`, and where it has the vertices and edges of `part`.
    fn embedding(&self, part: &Graph, scope: &str) -> Option<(Arc<Graph>, [Vec<usize>; 2])> {
        self.stages.iter().filter(|known| known.0 == scope).find_map(|(_, stage)| {
            let whole = &stage.graph;
            let class = |(u, v): (usize, usize)| if whole.is_directed() { (u, v) } else { (u.min(v), u.max(v)) };
            let vertices: Vec<usize> = part.labels().map(|label| whole.find(label)).collect::<Option<_>>()?;
            let mut unused = (0..whole.edge_count()).rev().into_group_map_by(|&edge| class(whole.ends(edge)));
            let edges = part.edges().map(|(u, v)| unused.get_mut(&class((vertices[u], vertices[v])))?.pop());
            let edges = edges.collect::<Option<_>>()?;
            (whole.is_directed() == part.is_directed()).then(|| (whole.clone(), [vertices, edges]))
        })
    }

    fn blank(&mut self, graph: &Arc<Graph>, token: Option<usize>, scope: &str) -> Result<Diagram> {
        let order = limits::DRAWN_VERTICES.admit(graph.vertex_count())?;
        let size = limits::DRAWN_EDGES.admit(graph.edge_count())?;
        let known = self.stages.iter().find(|(own, stage)| own == scope && stage.graph == *graph);
        let stage = known.map(|known| known.1.clone()).unwrap_or_else(|| {
            let stage = Stage::new(graph.clone());
            self.stages.push((scope.to_owned(), stage.clone()));
            stage
        });
        let spot = |site| Spot { site, ..Spot::default() };
        let vertices = (0..order).map(|vertex| spot(sites::vertex(scope, vertex))).collect();
        Ok(Diagram { stage, vertices, edges: (0..size).map(|edge| spot(sites::edge(scope, edge))).collect(), token })
    }
}
