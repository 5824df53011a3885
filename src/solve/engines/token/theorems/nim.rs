//! Where every heap is always within reach, the game is Nim.

use super::{Proof, Theorem, exactly, vertex_name};
use crate::base::{Count, Result, TextTable};
use crate::games::Move;
use crate::games::token::Link;
use crate::solve::engines::token::reach::{Reach, first_links, moves_onto_sites, open_links};
use crate::solve::solver::Method;
use dashu_base::BitTest;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("the nim-sum, since the board is complete (Bouton)", "heaps"),
    applies,
    prove: |reach| Ok(Box::new(Nim::new(reach))),
};

pub struct Nim<'a> {
    reach: &'a Reach<'a>,
    pub nimber: Count,
}

fn applies(reach: &Reach<'_>) -> bool {
    let game = reach.game;
    let live = reach.live_sites().count();
    let reaches_all = |from: usize| {
        open_links(game, from).count() >= live
            && game
                .links_from(Some(from))
                .iter()
                .filter(|link| reach.is_live[link.site])
                .count()
                == live
    };
    game.rules.has_heaps()
        && moves_onto_sites(game)
        && game.token.into_iter().chain(reach.live_sites()).all(reaches_all)
}

impl<'a> Nim<'a> {
    pub fn of(reach: &'a Reach<'a>) -> Option<Self> {
        applies(reach).then(|| Self::new(reach))
    }

    fn new(reach: &'a Reach<'a>) -> Self {
        Self {
            reach,
            nimber: reach.live_heaps().fold(Count::ZERO, |sum, heap| sum ^ heap),
        }
    }

    pub fn move_to(&self, nimber: &Count) -> Option<Move> {
        first_links(self.reach.game).into_iter().find_map(|link| {
            Some(Move::Token {
                link,
                take: &self.reach.game.heaps[link.site] - self.left_for(link, nimber)?,
            })
        })
    }

    fn left_for(&self, link: Link, nimber: &Count) -> Option<Count> {
        let heap = &self.reach.game.heaps[link.site];
        Some(heap ^ &self.nimber ^ nimber).filter(|left| left < heap)
    }
}

impl Proof for Nim<'_> {
    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>> {
        Ok(self.left_for(link, &Count::ZERO).map(exactly))
    }

    fn witness(&self) -> Result<Vec<TextTable>> {
        let width = self.reach.live_heaps().map(BitTest::bit_len).fold(1, usize::max);
        let binary = |heap: &Count| format!("{heap:0width$b}");
        let mut heaps = TextTable::new("The heaps in binary", &["vertex", "heap", "binary"]);
        for vertex in self.reach.live_sites() {
            let heap = &self.reach.game.heaps[vertex];
            heaps.push(|| vec![vertex_name(self.reach, vertex), heap.to_string(), binary(heap)]);
        }
        let mut sum = TextTable::new("Their sum without carries, which a winning move makes 0", &["nim-sum", "binary"]);
        sum.push(|| vec![self.nimber.to_string(), binary(&self.nimber)]);
        Ok(vec![heaps, sum])
    }
}
