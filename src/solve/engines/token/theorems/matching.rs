//! Undirected Geography, and the vertex games whose heaps are all 1: a move wins exactly when it goes to a vertex that
//! some maximum matching of the non-empty vertices misses. From there the winner answers along that matching.

use super::{Proof, Theorem, edge_name, exactly, vertex_name};
use crate::base::{Count, Result, TextTable};
use crate::games::token::Link;
use crate::graph::Matching;
use crate::solve::engines::token::reach::{Reach, first_links, moves_onto_sites};
use crate::solve::solver::Method;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("a maximum matching (Fraenkel, Scheinerman and Ullman)", "matching"),
    applies: |reach| {
        moves_onto_sites(reach.game) && !reach.game.graph.is_directed() && reach.live_heaps().all(Count::is_one)
    },
    prove: |reach| {
        Ok(Box::new(Matched {
            reach,
            matching: Matching::maximum(&reach.game.graph, &reach.is_live, reach.budget)?,
        }))
    },
};

struct Matched<'a> {
    reach: &'a Reach<'a>,
    matching: Matching,
}

impl Proof for Matched<'_> {
    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>> {
        Ok(self.matching.can_miss(link.to).then(|| exactly(Count::ZERO)))
    }

    /// The matching that the winner plays along: one that misses the winning move's vertex, if there is such a move.
    fn witness(&self) -> Result<Vec<TextTable>> {
        let reach = self.reach;
        let mut is_left = self.reach.is_live.clone();
        let title = match first_links(reach.game).into_iter().find(|link| self.matching.can_miss(link.to)) {
            Some(link) => {
                is_left[link.to] = false;
                format!(
                    "A maximum matching that misses {}: go there, then answer along it",
                    vertex_name(reach, link.to)
                )
            }
            None => "A maximum matching: none misses a vertex in reach of the next move, so answer along it".to_owned(),
        };
        let matching = Matching::maximum(&reach.game.graph, &is_left, reach.budget)?;
        let mut sheet = TextTable::new(title, &["edge"]);
        let pairs = reach.live_sites().filter_map(|vertex| Some((vertex, matching.mate(vertex)?)));
        for pair in pairs.filter(|(one, other)| one < other) {
            sheet.push(|| vec![edge_name(reach, pair)]);
        }
        Ok(vec![sheet])
    }
}
