//! Cuts positions into the parts that facts are about, and lists the moves of a part.
//!
//! A proof is far shorter if positions that differ only in what no longer matters are one part. So a board of Kayles is cut
//! into its components, a token game forgets the heaps that are out of reach, and Nim heaps are simply added up. Any other
//! position is a part as it stands, with the moves that its rules list.

use super::kayles::KaylesBoard;
use super::token;
use crate::base::{Budget, Count, Error, Lease, Result, limits};
use crate::cgt::Player;
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::games::{Bonus, Flow, HeapRules, Heaps, Kayles, KaylesRules, Misere, Named, Payoff, Position, Sum};
use crate::graph::Graph;
use dashu_base::BitTest;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::sync::Arc;

/// A guess at what a position of any ruleset takes.
pub const BYTES_PER_POSITION: usize = 256;

/// A token game is `Other` until it has a token, and heaps that fit in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Kayles { board: u32, left: Count },
    Token { board: u32, token: u32, heaps: Box<[u8]> },
    Other(Position),
}

/// A position as the sum of a Nim heap and some parts. Unless it is impartial and in normal play, it is one part.
#[derive(Clone, Debug, Default)]
pub struct Split {
    pub heap: Count,
    pub parts: SmallVec<[Part; 2]>,
    /// Whether it has no nimber: it is partisan, or its last move does not decide it.
    pub lacks_nimber: bool,
}

impl Split {
    /// A part that has a nimber, alone.
    pub fn of(part: Part) -> Self {
        Self { parts: [part].into_iter().collect(), ..Self::default() }
    }
}

/// A move, by what it earns and what it leads to.
#[derive(Clone, Debug)]
pub struct Choice {
    pub bonus: Bonus,
    pub to: Split,
}

impl Choice {
    pub fn next(&self, mover: Player) -> Player {
        if self.bonus.again { mover } else { mover.opponent() }
    }

    /// What `player` gains when `mover` makes this move.
    pub fn gain(&self, mover: Player, player: Player) -> Payoff {
        if mover == player { self.bonus.points } else { -self.bonus.points }
    }
}

/// The boards that have been met, by their rules, their graphs and whether play is misère.
type Boards<R, T> = IndexMap<(R, Arc<Graph>, bool), T, FxBuildHasher>;

pub struct Parts {
    kayles: Boards<KaylesRules, KaylesBoard>,
    /// The links from each vertex.
    tokens: Boards<TokenRules, Vec<Vec<Link>>>,
    budget: Budget,
    lease: Lease,
}

impl Parts {
    pub fn new(budget: &Budget) -> Self {
        Self {
            kayles: Boards::default(),
            tokens: Boards::default(),
            budget: budget.clone(),
            lease: budget.lease(),
        }
    }

    pub fn kayles_board(&self, board: u32) -> &KaylesBoard {
        &self.kayles[board as usize]
    }

    pub fn token_links(&self, board: u32) -> &[Vec<Link>] {
        &self.tokens[board as usize]
    }

    pub fn split(&mut self, position: &Position) -> Result<Split> {
        let lacks_nimber = !position.is_impartial() || !position.convention().is_by_last_move();
        let mut split = Split { lacks_nimber, ..Split::default() };
        let terms = match position.downcast::<Sum>() {
            Some(sum) if !lacks_nimber => sum.parts(),
            _ => std::slice::from_ref(position),
        };
        for term in terms {
            self.add(term, &mut split)?;
        }
        Ok(split)
    }

    fn add(&mut self, term: &Position, split: &mut Split) -> Result<()> {
        let is_misere = term.convention().stuck_player_wins();
        let inside = Misere::inside(term);
        if let Some(game) = inside.downcast::<Kayles>() {
            self.add_kayles(game, is_misere, split)?;
        } else if let Some(game) = inside.downcast::<TokenGame>()
            && let Some(token) = game.token
        {
            split.parts.push(self.token_part(game, token, is_misere));
        } else if let Some(Heaps { rules, sizes }) = term.downcast() {
            for size in sizes {
                if *rules == HeapRules::Nim {
                    split.heap ^= size;
                } else {
                    let alone = Heaps { rules: rules.clone(), sizes: vec![size.clone()] };
                    split.parts.push(Part::Other(Position::new(alone)));
                }
            }
        } else if let Some(Named(value)) = term.downcast()
            && let Some(nimber) = value.as_nimber()
        {
            split.heap ^= nimber;
        } else {
            split.parts.push(Part::Other(term.clone()));
        }
        Ok(())
    }

    fn add_kayles(&mut self, game: &Kayles, is_misere: bool, split: &mut Split) -> Result<()> {
        let key = (game.rules, game.graph.clone(), is_misere);
        if !self.kayles.contains_key(&key) {
            let bytes_of_neighbors = game.alive.len().saturating_pow(2) / 8;
            self.lease.grow(bytes_of_neighbors + BYTES_PER_POSITION)?;
        }
        let entry = self.kayles.entry(key);
        let board = entry.index() as u32;
        let rules = entry.or_insert_with(|| KaylesBoard::new(game, is_misere));
        let left = KaylesBoard::set_of(game.alive.iter().positions(|&alive| alive));
        rules.each_part(left, |left| split.parts.push(Part::Kayles { board, left }));
        Ok(())
    }

    fn token_part(&mut self, game: &TokenGame, token: usize, is_misere: bool) -> Part {
        let entry = self.tokens.entry((game.rules, game.graph.clone(), is_misere));
        let board = entry.index() as u32;
        let vertices = 0..game.graph.vertex_count();
        let links = entry.or_insert_with(|| vertices.map(|from| game.links_from(Some(from))).collect());
        let heaps = token::within_reach(links, token, &game.heaps);
        match heaps.iter().map(u8::try_from).try_collect() {
            Ok(heaps) => Part::Token { board, token: token as u32, heaps },
            Err(_) => Part::Other(played(Position::new(TokenGame { heaps, ..game.clone() }), is_misere)),
        }
    }

    pub fn position(&self, part: &Part) -> Position {
        match part {
            Part::Kayles { board, left } => {
                let KaylesBoard { whole, is_misere, .. } = self.kayles_board(*board);
                let alive = (0..whole.alive.len()).map(|vertex| left.bit(vertex)).collect();
                played(Position::new(Kayles { rules: whole.rules, graph: whole.graph.clone(), alive }), *is_misere)
            }
            Part::Token { board, token, heaps } => {
                let (rules, graph, is_misere) = self.tokens.keys()[*board as usize].clone();
                let heaps = heaps.iter().map(|&heap| heap.into()).collect();
                played(Position::new(TokenGame { rules, graph, heaps, token: Some(*token as usize) }), is_misere)
            }
            Part::Other(position) => position.clone(),
        }
    }

    /// The position that Kayles on one board has with these vertices left.
    pub fn kayles_split(&self, board: u32, left: Count) -> Split {
        let mut split = Split::default();
        self.kayles_board(board)
            .each_part(left, |left| split.parts.push(Part::Kayles { board, left }));
        split
    }

    /// Every move of `mover`, in the order of the rules.
    pub fn choices(&mut self, part: &Part, mover: Player) -> Result<Vec<Choice>> {
        let budget = self.budget.clone();
        let mut choices = Vec::new();
        let mut push = |bonus, to, bytes: usize| {
            choices.push(Choice { bonus, to });
            let count = limits::MOVES.admit(choices.len())?;
            budget.afford(count.saturating_mul(BYTES_PER_POSITION + bytes))
        };
        match part {
            &Part::Kayles { board, ref left } => {
                for rest in self.kayles_board(board).options(left) {
                    push(Bonus::default(), self.kayles_split(board, rest), 0)?;
                }
            }
            &Part::Token { board, token, ref heaps } => {
                let links = self.token_links(board);
                for link in &links[token as usize] {
                    let mut rest = heaps.clone();
                    while rest[link.site] > 0 {
                        rest[link.site] -= 1;
                        let heaps = token::within_reach(links, link.to, &rest).into();
                        let option = Part::Token { board, token: link.to as u32, heaps };
                        push(Bonus::default(), Split::of(option), rest.len())?;
                    }
                }
            }
            Part::Other(position) => {
                let has_nimber = position.is_impartial() && position.convention().is_by_last_move();
                let _ = position.each_move(mover, &self.budget.clone(), &mut |chosen, option| {
                    let to = self.split(&option)?;
                    if has_nimber && to.lacks_nimber || !position.convention().may_lead_to(option.convention()) {
                        return Err(Error::mistake("a move leads to another kind of game"));
                    }
                    push(chosen.bonus(), to, 0).map(Flow::Continue)
                })?;
            }
        }
        Ok(choices)
    }
}

fn played(position: Position, is_misere: bool) -> Position {
    if is_misere { Misere::of(position) } else { position }
}
