//! The games in which a token moves, and so in which a piece of board can stand for another.

use crate::base::{Budget, Count, Error, Result};
use crate::cgt::Canonical;
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Filling, Misere, Named, Neighboring, Position};
use crate::graph::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ruleset {
    Token(TokenRules),
    Neighboring,
}

impl Ruleset {
    pub const NEIGHBORING_NIM: Self = Self::Token(TokenRules::NeighboringNim);
    pub const MOVE_FIRST: Self = Self::Token(TokenRules::MoveFirst);
    pub const REMOVE_FIRST: Self = Self::Token(TokenRules::RemoveFirst);
    pub const EDGE_NIMG: Self = Self::Token(TokenRules::EdgeNimG);
    pub const GEOGRAPHY: Self = Self::Token(TokenRules::Geography);
    pub const EDGE_GEOGRAPHY: Self = Self::Token(TokenRules::EdgeGeography);

    /// One for each name. The bare name "vertex_nimg" means "move first".
    pub const NAMED: [Self; 6] = [
        Self::NEIGHBORING_NIM,
        Self::MOVE_FIRST,
        Self::Neighboring,
        Self::GEOGRAPHY,
        Self::EDGE_GEOGRAPHY,
        Self::EDGE_NIMG,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NEIGHBORING_NIM => "neighboring_nim",
            Self::MOVE_FIRST | Self::REMOVE_FIRST => "vertex_nimg",
            Self::GEOGRAPHY => "geography",
            Self::EDGE_GEOGRAPHY => "edge_geography",
            Self::EDGE_NIMG => "edge_nimg",
            Self::Neighboring => "neighboring",
        }
    }

    pub fn sites_are_edges(self) -> bool {
        matches!(self, Self::Token(rules) if rules.sites_are_edges())
    }

    /// Whether the game reads what stands in brackets.
    pub fn has_heaps(self) -> bool {
        !matches!(self, Self::Token(rules) if !rules.has_heaps())
    }

    /// Whether a move is made on the vertex where it ends.
    pub fn plays_on_arrival(self) -> bool {
        !self.sites_are_edges() && self != Self::REMOVE_FIRST
    }

    /// Whether play can begin on a port in a way that no arrival leads to. Geography counts its start as visited.
    pub fn can_start_on_full_port(self) -> bool {
        self.plays_on_arrival() && self.has_heaps()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub ruleset: Ruleset,
    pub misere: bool,
}

impl Rules {
    pub const fn normal(ruleset: Ruleset) -> Self {
        Self { ruleset, misere: false }
    }

    pub fn position(self, board: &Board<Filling>) -> Result<Position> {
        let position = match self.ruleset {
            Ruleset::Token(rules) => Position::new(TokenGame::on(rules, &board.try_map(Filling::heap)?)),
            Ruleset::Neighboring => Neighboring::on(board.map(Filling::game))?,
        };
        Ok(if self.misere { Misere::of(position) } else { position })
    }

    /// "edge_nimg", or "misère edge_nimg".
    pub fn in_words(self) -> String {
        let order = if self.ruleset == Ruleset::REMOVE_FIRST {
            " (remove first)"
        } else {
            ""
        };
        format!("{}{}{order}", if self.misere { "misère " } else { "" }, self.ruleset.name())
    }
}

impl Filling {
    /// What a site without brackets holds.
    pub const ONE_STICK: Self = Self::Heap(Count::ONE);

    /// A heap counts as its nimber.
    pub fn game(&self) -> Position {
        match self {
            Self::Heap(heap) => Named::of(Canonical::nimber(heap.clone())),
            Self::Game(game) => game.clone(),
        }
    }

    pub fn heap(&self) -> Result<Count> {
        match self {
            Self::Heap(heap) => Ok(heap.clone()),
            Self::Game(_) => Err(Error::mistake("this ruleset is played with heaps, not games")),
        }
    }

    pub fn script(&self, budget: &Budget) -> Result<String> {
        match self {
            Self::Heap(heap) => Ok(heap.to_string()),
            Self::Game(game) => game.script(budget),
        }
    }
}
