//! Edge NimG on paths and cycles.
//!
//! On an odd cycle, emptying an edge wins. Elsewhere an edge counts as empty when it has the *floor*: no sticks on a
//! path, the least heap on an even cycle. A move wins if it starts an odd run of other edges, and lowers its edge to the
//! floor; if the run behind the token is odd too, it may leave more.

use super::{Proof, Theorem, at_least, edge_name, exactly};
use crate::base::{Count, Result, TextTable};
use crate::games::token::Link;
use crate::solve::engines::token::reach::{Reach, first_links, open_links};
use crate::solve::solver::Method;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("the runs of edges on a path or cycle (Fukuyama)", "runs"),
    applies,
    prove,
};

fn applies(reach: &Reach<'_>) -> bool {
    let game = reach.game;
    let is_on_a_chain = |&from: &usize| {
        open_links(game, from)
            .enumerate()
            .all(|(index, link)| index < 2 && link.to != from)
    };
    game.rules.sites_are_edges() && !game.graph.is_directed() && reach.places.iter().all(is_on_a_chain)
}

/// The runs from the token if it crosses an edge one way.
#[derive(Clone, Copy, Default)]
struct Runs {
    ahead: u32,
    behind: u32,
}

#[derive(Clone, Copy, Default)]
enum Chain {
    #[default]
    Path,
    OddCycle,
    EvenCycle {
        least_edge: usize,
    },
}

struct Chains<'a> {
    reach: &'a Reach<'a>,
    /// For each edge, its chain, and its runs towards its lower and its higher end.
    edges: Vec<Option<(Chain, [Runs; 2])>>,
}

fn prove<'a>(reach: &'a Reach<'a>) -> Result<Box<dyn Proof + 'a>> {
    let game = reach.game;
    let mut chains = Chains { reach, edges: vec![None; game.heaps.len()] };
    // Paths are walked from an end, so what remains after them is cycles.
    for degree in [1, 2] {
        for &start in reach.places.iter().filter(|&&start| open_links(game, start).count() == degree) {
            reach.budget.check()?;
            let mut walk = Vec::new();
            let mut at = start;
            while let Some(link) = open_links(game, at).find(|link| chains.edges[link.site].is_none()) {
                chains.edges[link.site] = Some(Default::default());
                walk.push(link);
                at = link.to;
            }
            chains.measure(walk, degree == 2);
        }
    }
    Ok(Box::new(chains))
}

impl Chains<'_> {
    fn measure(&mut self, mut walk: Vec<Link>, is_cycle: bool) {
        let heaps = &self.reach.game.heaps;
        let Some(least) = (0..walk.len()).min_by_key(|&index| &heaps[walk[index].site]) else {
            return;
        };
        let (chain, floor) = match (is_cycle, walk.len() % 2) {
            (false, _) => (Chain::Path, &Count::ZERO),
            (true, 1) => (Chain::OddCycle, &Count::ZERO),
            (true, _) => (Chain::EvenCycle { least_edge: walk[least].site }, &heaps[walk[least].site]),
        };
        walk.rotate_left(if is_cycle { least } else { 0 });
        for link in walk.iter() {
            self.edges[link.site] = Some((chain, Default::default()));
        }
        for run in walk.split(|link| heaps[link.site] == *floor) {
            for (&link, before) in run.iter().zip(0..) {
                let after = run.len() as u32 - before - 1;
                let mut runs = [
                    Runs { ahead: after + 1, behind: before },
                    Runs { ahead: before + 1, behind: after },
                ];
                runs.swap(0, self.direction(link));
                self.edges[link.site] = Some((chain, runs));
            }
        }
    }

    fn direction(&self, link: Link) -> usize {
        let (one, other) = self.reach.game.graph.ends(link.site);
        usize::from(link.to == one.max(other))
    }

    fn along(&self, link: Link) -> (Chain, Runs) {
        let (chain, runs) = self.edges[link.site].expect("every edge with sticks has been walked");
        (chain, runs[self.direction(link)])
    }
}

impl Proof for Chains<'_> {
    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>> {
        let heaps = &self.reach.game.heaps;
        let (chain, runs) = self.along(link);
        let floor = match chain {
            Chain::OddCycle => return Ok(Some(exactly(Count::ZERO))),
            Chain::EvenCycle { least_edge } => heaps[least_edge].clone(),
            Chain::Path => Count::ZERO,
        };
        Ok(match (runs.ahead % 2, runs.behind % 2) {
            (0, _) => None,
            (_, 0) => Some(exactly(floor)),
            _ => at_least(floor, &heaps[link.site]),
        })
    }

    fn witness(&self) -> Result<Vec<TextTable>> {
        let game = self.reach.game;
        let mut sheet =
            TextTable::new("The runs from the token: an odd one wins", &["first edge", "length", "of edges"]);
        for link in first_links(game) {
            let (chain, runs) = self.along(link);
            let (one, other) = game.graph.ends(link.site);
            sheet.push(|| {
                let (length, kind) = match chain {
                    Chain::Path => (runs.ahead, "that are not empty".to_owned()),
                    Chain::OddCycle => (runs.ahead + runs.behind, "around the cycle".to_owned()),
                    Chain::EvenCycle { least_edge } => {
                        (runs.ahead, format!("above the least heap, {}", game.heaps[least_edge]))
                    }
                };
                vec![
                    edge_name(self.reach, (one + other - link.to, link.to)),
                    length.to_string(),
                    kind,
                ]
            });
        }
        Ok(vec![sheet])
    }
}
