//! The part of a board that play can still reach. Theorems and searches look at nothing else.

use crate::base::{Budget, Count, Result};
use crate::games::token::{Link, TokenGame, TokenRules};

pub struct Reach<'a> {
    pub game: &'a TokenGame,
    pub budget: &'a Budget,
    /// The vertices on which the token can stand, nearest first.
    pub places: Vec<usize>,
    /// For each site, whether it has sticks that some line of play can take.
    pub is_live: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn of(game: &'a TokenGame, budget: &'a Budget) -> Result<Self> {
        let order = game.graph.vertex_count();
        let mut is_live = vec![false; game.heaps.len()];
        let mut is_place = vec![false; order];
        let mut places = Vec::with_capacity(order);
        let mut next = 0;
        for start in game.token.map_or(0..order, |token| token..token + 1) {
            if game.token.is_none() && moves_onto_sites(game) {
                is_live[start] = !game.heaps[start].is_zero();
            }
            if !std::mem::replace(&mut is_place[start], true) {
                places.push(start);
            }
            while let Some(&from) = places.get(next) {
                budget.check()?;
                next += 1;
                for link in open_links(game, from) {
                    is_live[link.site] = true;
                    if !std::mem::replace(&mut is_place[link.to], true) {
                        places.push(link.to);
                    }
                }
            }
        }
        Ok(Self { game, budget, places, is_live })
    }

    pub fn live_sites(&self) -> impl Iterator<Item = usize> {
        (0..self.is_live.len()).filter(|&site| self.is_live[site])
    }

    pub fn live_heaps(&self) -> impl Iterator<Item = &Count> {
        self.live_sites().map(|site| &self.game.heaps[site])
    }

    /// Splits the places in two so that each edge joins the sides, if that can be done. Only the edges that pass
    /// `counts` are looked at.
    pub fn sides(&self, counts: impl Fn(usize, Link) -> bool) -> Option<Vec<bool>> {
        let mut sides = vec![None; self.game.graph.vertex_count()];
        let mut pending = Vec::new();
        for &start in &self.places {
            if sides[start].is_none() {
                sides[start] = Some(false);
                pending.push((start, false));
            }
            while let Some((from, side)) = pending.pop() {
                for link in open_links(self.game, from).filter(|&link| counts(from, link)) {
                    match sides[link.to].replace(!side) {
                        None => pending.push((link.to, !side)),
                        Some(other) if other == side => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        Some(sides.into_iter().map(|side| side == Some(true)).collect())
    }
}

/// Whether a move takes its sticks at the vertex on which the token ends.
pub fn moves_onto_sites(game: &TokenGame) -> bool {
    matches!(game.rules, TokenRules::NeighboringNim | TokenRules::MoveFirst | TokenRules::Geography)
}

/// The links from a vertex whose sites have sticks, in no set order, and repeated where edges are parallel.
/// Unlike `links_from`, this does not allocate.
pub fn open_links(game: &TokenGame, from: usize) -> impl Iterator<Item = Link> {
    let stay = (game.rules == TokenRules::NeighboringNim).then_some(Link { site: from, to: from });
    let along_edges = game.graph.leaving(from).iter().map(move |out| {
        let site = match game.rules {
            TokenRules::EdgeNimG | TokenRules::EdgeGeography => out.edge(),
            TokenRules::RemoveFirst => from,
            _ => out.to(),
        };
        Link { site, to: out.to() }
    });
    stay.into_iter()
        .chain(along_edges)
        .filter(|link| !game.heaps[link.site].is_zero())
}

/// The links of the next move, in the order of the rules.
pub fn first_links(game: &TokenGame) -> Vec<Link> {
    let mut links = game.links_from(game.token);
    links.retain(|link| !game.heaps[link.site].is_zero());
    links
}
