//! The token games. In each, the token follows a link and takes sticks from the heap at the link's site.

mod words;

use super::{Flow, Game, Move, Position, Visit};
use crate::base::{Budget, Count, Error, Result};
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
    /// Step to a vertex not yet visited, which counts as holding one stick.
    Geography,
    /// Cross an edge not yet used, which counts as holding one stick.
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
        let (sites, held) = match rules.sites_are_edges() {
            true => (graph.edge_count(), &board.on_edges),
            false => (graph.vertex_count(), &board.on_vertices),
        };
        let mut heaps = vec![Count::ONE; sites];
        if rules.has_heaps() {
            held.iter().for_each(|(&site, heap)| heaps[site] = heap.clone());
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
            (TokenRules::RemoveFirst, Some(from)) => {
                self.graph.neighbors(from).into_iter().map(|to| Link { site: from, to }).collect()
            }
            (TokenRules::EdgeNimG | TokenRules::EdgeGeography, Some(from)) => {
                self.graph.leaving(from).iter().map(|out| Link { site: out.edge(), to: out.to() }).collect()
            }
        }
    }

    /// The game after taking `take` sticks, which must be there, along `link`.
    pub fn taking(&self, link: Link, take: &Count) -> Self {
        let mut next = self.clone();
        next.heaps[link.site] -= take;
        next.token = Some(link.to);
        next
    }

    fn legal<'a>(&self, chosen: &'a Move) -> Result<(Link, &'a Count)> {
        match chosen {
            Move::Token { link, take } if self.heaps.get(link.site).is_some_and(|heap| take <= heap) => {
                Ok((*link, take))
            }
            _ => Err(Error::mistake("that move belongs to another position")),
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
        for link in self.links_from(self.token) {
            let mut take = Count::ONE;
            while take <= self.heaps[link.site] {
                if visit(Move::Token { link, take: take.clone() }, Position::new(self.taking(link, &take)))?.is_break()
                {
                    return Ok(Flow::Break(()));
                }
                take += Count::ONE;
            }
        }
        Ok(Flow::Continue(()))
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
}
