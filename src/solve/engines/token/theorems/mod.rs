//! The theorems that decide normal play without search, one to a file. Each applies to the reachable part of a board.

mod chains;
mod equations;
mod flow;
mod matching;
mod nim;
mod rank;
mod remove_first;

use super::reach::{Reach, first_links};
use crate::base::{Count, Result, TextTable, limits};
use crate::games::Move;
use crate::games::token::Link;
use crate::solve::solver::Method;
use std::ops::RangeInclusive;

pub use nim::Nim;

/// Where several apply, the first is used.
static THEOREMS: [&Theorem; 6] = [
    &nim::THEOREM,
    &matching::THEOREM,
    &flow::THEOREM,
    &remove_first::THEOREM,
    &chains::THEOREM,
    &rank::THEOREM,
];

pub struct Theorem {
    pub method: Method,
    applies: fn(&Reach<'_>) -> bool,
    prove: for<'a> fn(&'a Reach<'a>) -> Result<Box<dyn Proof + 'a>>,
}

/// What a theorem has worked out about a position.
trait Proof {
    /// How many sticks a winning move along the link can leave at its site, which is not empty.
    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>>;

    fn wins_along(&self, link: Link) -> Result<bool> {
        Ok(self.winning_leaves(link)?.is_some())
    }

    fn witness(&self) -> Result<Vec<TextTable>>;
}

impl Theorem {
    pub fn deciding(reach: &Reach<'_>) -> Option<&'static Self> {
        THEOREMS.into_iter().find(|theorem| (theorem.applies)(reach))
    }

    pub fn wins(&self, reach: &Reach<'_>) -> Result<bool> {
        let proof = (self.prove)(reach)?;
        for link in first_links(reach.game) {
            reach.budget.check()?;
            if proof.wins_along(link)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn winning_move(&self, reach: &Reach<'_>) -> Result<Option<Move>> {
        let proof = (self.prove)(reach)?;
        for link in first_links(reach.game) {
            reach.budget.check()?;
            if let Some(leaves) = proof.winning_leaves(link)? {
                return Ok(Some(Move::Token { link, take: &reach.game.heaps[link.site] - leaves.start() }));
            }
        }
        Ok(None)
    }

    pub fn winning_moves(&self, reach: &Reach<'_>) -> Result<Vec<Move>> {
        let proof = (self.prove)(reach)?;
        let mut moves = Vec::new();
        for link in first_links(reach.game) {
            reach.budget.check()?;
            let Some(leaves) = proof.winning_leaves(link)? else {
                continue;
            };
            let total = limits::MOVES.admit(leaves.end() - leaves.start() + Count::from(moves.len() + 1))?;
            reach.budget.afford(total * size_of::<Move>())?;
            let fewest = &reach.game.heaps[link.site] - leaves.end();
            moves.extend((0..total - moves.len()).map(|more| Move::Token { link, take: &fewest + more }));
        }
        Ok(moves)
    }

    pub fn witness(&self, reach: &Reach<'_>) -> Result<Vec<TextTable>> {
        (self.prove)(reach)?.witness()
    }
}

fn exactly(left: Count) -> RangeInclusive<Count> {
    left.clone()..=left
}

/// From `fewest` up to all but one of `heap`, if there are that many.
fn at_least(fewest: Count, heap: &Count) -> Option<RangeInclusive<Count>> {
    (fewest < *heap).then(|| fewest..=heap - 1_u8)
}

fn vertex_name(reach: &Reach<'_>, vertex: usize) -> String {
    reach.game.graph.label(vertex).to_string()
}

fn edge_name(reach: &Reach<'_>, (one, other): (usize, usize)) -> String {
    format!("{} {} {}", vertex_name(reach, one), reach.game.graph.connector(), vertex_name(reach, other))
}
