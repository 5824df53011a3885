//! Neighboring-R: each vertex holds a game, and a player moves in the one at the token or at a neighbour.

use super::held::{Held, scripts};
use super::{Filling, Flow, Game, Move, MoveSite, Named, OnBoard, Position, SiteContents, Visit};
use crate::base::{Budget, Count, Error, Result, deeper};
use crate::cgt::{Canonical, Player};
use crate::graph::{Board, Graph};
use std::sync::Arc;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Neighboring {
    graph: Arc<Graph>,
    games: Held,
    token: Option<usize>,
}

fn star() -> Position {
    Named::of(Canonical::nimber(Count::ONE))
}

impl Neighboring {
    /// The game on `board`. A vertex without brackets holds `*`.
    pub fn on(board: Board<Position>) -> Result<Position> {
        if !board.on_edges.is_empty() {
            return Err(Error::mistake("`neighboring` has its games on vertices, but this board has one on an edge"));
        }
        let mut games = vec![star(); board.graph.vertex_count()];
        for (vertex, game) in board.on_vertices {
            games[vertex] = game;
        }
        Self::of(board.graph, games, board.start)
    }

    fn of(graph: Arc<Graph>, games: Vec<Position>, token: Option<usize>) -> Result<Position> {
        Ok(Position::new(Self { graph, games: Held::new(games, "on a vertex")?, token }))
    }

    /// The board on which `on` gives the same game.
    pub fn board(&self) -> Board<Position> {
        let star = star();
        let on_vertices = self
            .games
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, game)| *game != star)
            .collect();
        Board {
            on_vertices,
            start: self.token,
            ..Board::bare(self.graph.clone())
        }
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The game on each vertex.
    pub fn games(&self) -> &[Position] {
        &self.games
    }

    /// `None` until a first move is made on a board with no start.
    pub fn token(&self) -> Option<usize> {
        self.token
    }

    /// The vertices where the next move may be made, in order.
    pub fn within_reach(&self) -> Vec<usize> {
        self.reach_from(self.token)
    }

    /// The same, with the token elsewhere.
    pub fn reach_from(&self, token: Option<usize>) -> Vec<usize> {
        let Some(token) = token else {
            return (0..self.games.len()).collect();
        };
        let mut near = self.graph.neighbors(token);
        if let Err(place) = near.binary_search(&token) {
            near.insert(place, token);
        }
        near
    }

    fn replacing(&self, vertex: usize, option: Position) -> Result<Position> {
        let mut games = self.games.to_vec();
        games[vertex] = option;
        Self::of(self.graph.clone(), games, Some(vertex))
    }
}

impl Game for Neighboring {
    fn ruleset(&self) -> &str {
        "neighboring"
    }

    fn each_move(&self, player: Player, budget: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        let near = self.within_reach().into_iter().map(|vertex| (vertex, &self.games[vertex]));
        Move::visit_within(near, player, budget, &|vertex, option| self.replacing(vertex, option), visit)
    }

    fn describe(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<String> {
        let (vertex, inner) = chosen.within(self.games.len())?;
        let words = deeper(|| self.games[vertex].describe(player, inner, budget))?;
        Ok(format!("at {}, {words}", self.graph.label(vertex)))
    }

    fn script(&self, budget: &Budget) -> Result<String> {
        let on_vertices = scripts(&self.games, budget)?
            .into_iter()
            .enumerate()
            .filter(|(_, game)| game != "*");
        let board = Board {
            on_vertices: on_vertices.collect(),
            start: self.token,
            ..Board::bare(self.graph.clone())
        };
        Ok(format!("neighboring({})", board.script(String::clone)))
    }

    fn is_impartial(&self) -> bool {
        self.games.are_impartial
    }

    fn has_users_rules(&self) -> bool {
        self.games.have_users_rules
    }

    fn inner_positions(&self) -> &[Position] {
        &self.games
    }

    fn nesting(&self) -> usize {
        self.games.nesting
    }

    fn on_board(&self) -> Option<&dyn OnBoard> {
        Some(self)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        chosen.within(self.games.len()).ok().map(|(vertex, _)| MoveSite::Vertex(vertex))
    }

    fn after(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<Position> {
        let (vertex, inner) = chosen.within(self.games.len())?;
        if !self.within_reach().contains(&vertex) {
            return Err(Move::foreign());
        }
        self.replacing(vertex, deeper(|| self.games[vertex].after(player, inner, budget))?)
    }

    fn read_move(&self, player: Player, text: &str, budget: &Budget) -> Result<Move> {
        let named = |vertex: usize| {
            let label = self.graph.label(vertex);
            let in_brackets = || text.trim().strip_prefix("(at ")?.strip_suffix(')');
            let rest = text.trim().strip_prefix("at ").or_else(in_brackets)?;
            let after = |name: String| rest.strip_prefix(&name)?.strip_prefix(',');
            Some((vertex, after(label.to_string()).or_else(|| after(label.expression()))?))
        };
        let longest_name = self
            .within_reach()
            .into_iter()
            .filter_map(named)
            .min_by_key(|(_, inner)| inner.len());
        if let Some((vertex, inner)) = longest_name {
            return Ok(Move::Within(vertex, Box::new(deeper(|| self.games[vertex].read_move(player, inner, budget))?)));
        }
        Err(match (self.token, (0..self.games.len()).find_map(named)) {
            (Some(token), Some(_)) => {
                Move::illegal(text, format!("it is out of reach of the token on {}", self.graph.label(token)))
            }
            _ => Move::illegal(text, "it names no vertex of the board").with_advice("a move reads \"at VERTEX, MOVE\""),
        })
    }
}

impl OnBoard for Neighboring {
    fn title(&self) -> &str {
        "Neighboring-R"
    }

    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn token(&self) -> Option<usize> {
        self.token
    }

    fn vertex_contents(&self, vertex: usize) -> SiteContents {
        SiteContents { filling: self.filling(vertex), ..SiteContents::default() }
    }

    fn has_fillings(&self) -> bool {
        true
    }

    fn filling(&self, vertex: usize) -> Option<Filling> {
        Some(Filling::Game(self.games[vertex].clone()))
    }

    fn remaining(&self) -> Board<Filling> {
        self.board().map(|game| Filling::Game(game.clone()))
    }
}
