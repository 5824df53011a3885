//! The token games. In each, the token follows a link and takes sticks from the heap at the link's site.

mod words;

use super::{Filling, Flow, Game, Move, MoveSite, OnBoard, Position, SiteContents, Visit};
use crate::base::{Budget, Count, Result, counts};
use crate::cgt::Player;
use crate::graph::{Board, Graph};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenRules {
    /// Choose the token's vertex or a neighbour, and take sticks there.
    NeighboringNim,
    /// Vertex NimG: step to a neighbour, and take sticks there.
    MoveFirst,
    /// Vertex NimG: take sticks at the token, then step to a neighbour.
    RemoveFirst,
    /// Take sticks from an edge at the token, and cross it.
    EdgeNimG,
    /// Step to a vertex not yet visited, which counts as filling one stick.
    Geography,
    /// Cross an edge not yet used, which counts as filling one stick.
    EdgeGeography,
}

impl TokenRules {
    pub fn sites_are_edges(self) -> bool {
        matches!(self, Self::EdgeNimG | Self::EdgeGeography)
    }

    pub fn has_heaps(self) -> bool {
        !matches!(self, Self::Geography | Self::EdgeGeography)
    }

    /// The ruleset's name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::NeighboringNim => "Neighboring Nim",
            Self::MoveFirst => "Vertex NimG (move first)",
            Self::RemoveFirst => "Vertex NimG (remove first)",
            Self::EdgeNimG => "Edge NimG",
            Self::Geography => "Geography",
            Self::EdgeGeography => "Edge Geography",
        }
    }
}

/// A way for the token to go: sticks are taken at `site`, a vertex or an edge, and the token ends on `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub site: usize,
    pub to: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TokenGame {
    pub rules: TokenRules,
    pub graph: Arc<Graph>,
    /// The sticks at each site.
    pub heaps: Vec<Count>,
    /// `None` until a first move is made on a board with no start.
    pub token: Option<usize>,
}

impl TokenGame {
    /// The game on `board`. A site without brackets has one stick, and the Geography games ignore brackets.
    pub fn on(rules: TokenRules, board: &Board<Count>) -> Self {
        let graph = board.graph.clone();
        let (sites, held) = if rules.sites_are_edges() {
            (graph.edge_count(), &board.on_edges)
        } else {
            (graph.vertex_count(), &board.on_vertices)
        };
        let mut heaps = vec![Count::ONE; sites];
        if rules.has_heaps() {
            for (&site, heap) in held.iter() {
                heaps[site] = heap.clone();
            }
        } else if let (TokenRules::Geography, Some(start)) = (rules, board.start) {
            heaps[start] = Count::ZERO;
        }
        Self { rules, graph, heaps, token: board.start }
    }

    /// The board on which `on` gives an identical game. What Geography has used up is left off it.
    pub fn board(&self) -> Board<Count> {
        let mut board = Board { start: self.token, ..Board::bare(self.graph.clone()) };
        let is_left = |site: usize| !self.heaps[site].is_zero();
        let bracketed = self.heaps.iter().cloned().enumerate().filter(|(_, heap)| !heap.is_one());
        match self.rules {
            TokenRules::Geography => return board.keeping(|v| is_left(v) || Some(v) == self.token, |_| true),
            TokenRules::EdgeGeography => return board.keeping(|_| true, is_left),
            TokenRules::EdgeNimG => board.on_edges = bracketed.collect(),
            _ => board.on_vertices = bracketed.collect(),
        }
        board
    }

    /// The links from a vertex, or those of the first move when there is no start, whether or not sticks are left.
    pub fn links_from(&self, vertex: Option<usize>) -> Vec<Link> {
        let onto = |to: usize| Link { site: to, to };
        let everywhere = 0..self.graph.vertex_count();
        match (self.rules, vertex) {
            (TokenRules::NeighboringNim | TokenRules::MoveFirst | TokenRules::Geography, None) => {
                everywhere.map(onto).collect()
            }
            (_, None) => everywhere.flat_map(|from| self.links_from(Some(from))).collect(),
            (TokenRules::NeighboringNim, Some(from)) => {
                let mut near = self.graph.neighbors(from);
                if let Err(place) = near.binary_search(&from) {
                    near.insert(place, from);
                }
                near.into_iter().map(onto).collect()
            }
            (TokenRules::MoveFirst | TokenRules::Geography, Some(from)) => {
                self.graph.neighbors(from).into_iter().map(onto).collect()
            }
            (TokenRules::RemoveFirst, Some(from)) => self
                .graph
                .neighbors(from)
                .into_iter()
                .map(|to| Link { site: from, to })
                .collect(),
            (TokenRules::EdgeNimG | TokenRules::EdgeGeography, Some(from)) => self
                .graph
                .leaving(from)
                .iter()
                .map(|out| Link { site: out.edge(), to: out.to() })
                .collect(),
        }
    }

    /// The game after taking `take` sticks, which must be there, along `link`.
    pub fn taking(&self, link: Link, take: &Count) -> Self {
        let mut next = self.clone();
        next.take(link, take);
        next
    }

    fn take(&mut self, link: Link, take: &Count) {
        self.heaps[link.site] -= take;
        self.token = Some(link.to);
    }

    fn moves(&self) -> impl Iterator<Item = (Link, Count)> {
        let takes = |link: Link| counts(Count::ONE, &self.heaps[link.site] + 1u8).map(move |take| (link, take));
        self.links_from(self.token).into_iter().flat_map(takes)
    }

    fn contents(&self, site: usize) -> SiteContents {
        let filling = self.filling(site).filter(|_| self.rules.has_heaps());
        SiteContents { filling, owner: None, is_spent: self.heaps[site].is_zero() }
    }

    /// A move as `a(2)`, which takes two sticks and ends on a, or in brackets and in words if that says too little.
    pub fn in_short(&self, link: Link, take: &Count) -> String {
        words::in_short(self, link, take)
    }

    fn legal<'a>(&self, chosen: &'a Move) -> Result<(Link, &'a Count)> {
        match chosen {
            Move::Token { link, take } if self.heaps.get(link.site).is_some_and(|heap| take <= heap) => {
                Ok((*link, take))
            }
            _ => Err(Move::foreign()),
        }
    }
}

impl Game for TokenGame {
    fn ruleset(&self) -> &str {
        match self.rules {
            TokenRules::NeighboringNim => "neighboring_nim",
            TokenRules::MoveFirst | TokenRules::RemoveFirst => "vertex_nimg",
            TokenRules::EdgeNimG => "edge_nimg",
            TokenRules::Geography => "geography",
            TokenRules::EdgeGeography => "edge_geography",
        }
    }

    fn each_move(&self, _: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        let moves = self.moves().map(|(link, take)| {
            let option = Position::new(self.taking(link, &take));
            (Move::Token { link, take }, option)
        });
        Move::visit_all(moves, visit)
    }

    fn describe_all(&self, player: Player, budget: &Budget) -> Result<Vec<String>> {
        Move::describe_each(self, player, self.moves().map(|(link, take)| Move::Token { link, take }), budget)
    }

    fn describe(&self, _: Player, chosen: &Move, _: &Budget) -> Result<String> {
        let (link, take) = self.legal(chosen)?;
        Ok(words::describe(self, link, take))
    }

    fn script(&self, _: &Budget) -> Result<String> {
        let order = match self.rules {
            TokenRules::MoveFirst => ", first: \"move\"",
            TokenRules::RemoveFirst => ", first: \"remove\"",
            _ => "",
        };
        Ok(format!("{}({}{order})", self.ruleset(), self.board().script(Count::to_string)))
    }

    fn after(&self, _: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        let (link, take) = self.legal(chosen)?;
        Ok(Position::new(self.taking(link, take)))
    }

    fn read_move(&self, _: Player, text: &str, _: &Budget) -> Result<Move> {
        words::read(self, text)
    }

    fn after_line(&self, _: Player, opening: &str, rest: &[Arc<str>], budget: &Budget) -> Result<Position> {
        let mut game = self.clone();
        for text in [opening].into_iter().chain(rest.iter().map(AsRef::as_ref)) {
            budget.check()?;
            let chosen = words::read(&game, text)?;
            let (link, take) = game.legal(&chosen)?;
            game.take(link, take);
        }
        Ok(Position::new(game))
    }

    fn on_board(&self) -> Option<&dyn OnBoard> {
        Some(self)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        let Move::Token { link, .. } = chosen else { return None };
        Some(if self.rules.sites_are_edges() {
            MoveSite::Edge(link.site)
        } else {
            MoveSite::Vertex(link.to)
        })
    }
}

impl OnBoard for TokenGame {
    fn title(&self) -> &str {
        self.rules.title()
    }

    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn token(&self) -> Option<usize> {
        self.token
    }

    fn vertex_contents(&self, vertex: usize) -> SiteContents {
        if self.is_played_on_edges() {
            SiteContents::default()
        } else {
            self.contents(vertex)
        }
    }

    fn edge_contents(&self, edge: usize) -> SiteContents {
        if self.is_played_on_edges() {
            self.contents(edge)
        } else {
            SiteContents::default()
        }
    }

    fn is_played_on_edges(&self) -> bool {
        self.rules.sites_are_edges()
    }

    fn has_fillings(&self) -> bool {
        true
    }

    fn filling(&self, site: usize) -> Option<Filling> {
        Some(Filling::Heap(self.heaps[site].clone()))
    }

    fn remaining(&self) -> Board<Filling> {
        self.board().map(|heap| Filling::Heap(heap.clone()))
    }
}
