//! The mirror strategy. If a symmetry swaps vertices in pairs that are not neighbours, the second player can answer
//! every move with its image, so those vertices add nothing to the nimber.

use super::components::{Region, edges_within};
use crate::base::{Budget, Result};
use crate::games::{Kayles, KaylesRules};
use crate::graph::{Network, Symmetry, compose};
use itertools::Itertools;

/// Symmetries are not looked for on a larger board.
pub const MOST_VERTICES: usize = 2_000;
/// How many products of the generators are tried. A mirror that they miss is only a shortcut lost.
const TRIES: usize = 100;

pub type Pairs = Vec<(usize, usize)>;

/// A region as a simple graph on the places of its vertices.
struct RegionGraph<'a> {
    region: &'a Region,
    edges: Vec<(usize, usize)>,
    degrees: Vec<usize>,
}

impl<'a> RegionGraph<'a> {
    fn of(game: &Kayles, region: &'a Region) -> Self {
        let matters = |&(tail, head): &(usize, usize)| tail != head || game.rules == KaylesRules::Arc;
        let edges = edges_within(game, region).map(|(tail, head, _)| (tail, head)).filter(matters);
        let edges = edges.sorted_unstable().dedup().collect_vec();
        let mut degrees = vec![0; region.len()];
        for end in edges.iter().flat_map(|&(tail, head)| [tail, head]) {
            degrees[end] += 1;
        }
        degrees.sort_unstable();
        Self { region, edges, degrees }
    }

    fn symmetry(&self, budget: &Budget) -> Result<Symmetry> {
        let edges = self.edges.iter().map(|&(tail, head)| (tail, head, 0));
        Network::new(false, vec![0; self.region.len()], edges).symmetry(budget)
    }

    fn joins(&self, one: usize, other: usize) -> bool {
        self.edges.binary_search(&(one.min(other), one.max(other))).is_ok()
    }

    fn pairs_within(&self, budget: &Budget) -> Result<Option<Pairs>> {
        if !self.degrees.chunks(2).all(|two| matches!(two, [one, other] if one == other)) {
            return Ok(None);
        }
        let generators = self.symmetry(budget)?.generators;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut product = (0..self.region.len()).collect_vec();
        for _ in 0..if generators.is_empty() { 0 } else { TRIES } {
            budget.check()?;
            for generator in generators.iter().filter(|_| rng.bool()) {
                compose(&mut product, generator);
            }
            let pairs = half_turn(&product).filter(|pairs| pairs.iter().all(|&(one, other)| !self.joins(one, other)));
            if let Some(pairs) = pairs {
                return Ok(Some(
                    pairs
                        .iter()
                        .map(|&(one, other)| (self.region[one], self.region[other]))
                        .collect(),
                ));
            }
        }
        Ok(None)
    }

    fn pairs_with(&self, other: &Self, budget: &Budget) -> Result<Option<Pairs>> {
        if self.degrees != other.degrees {
            return Ok(None);
        }
        let mut images = vec![0; self.region.len()];
        for (own, image) in self.symmetry(budget)?.order.into_iter().zip(other.symmetry(budget)?.order) {
            images[own as usize] = image as usize;
        }
        let is_copy = self.edges.iter().all(|&(tail, head)| other.joins(images[tail], images[head]));
        Ok(is_copy.then(|| {
            self.region
                .iter()
                .zip(images)
                .map(|(&own, image)| (own, other.region[image]))
                .collect()
        }))
    }
}

/// The power of a permutation that takes each point halfway round its cycle. There is one if the lengths of all cycles
/// hold the same number of factors 2, and at least one.
fn half_turn(images: &[usize]) -> Option<Pairs> {
    let mut pairs = Vec::new();
    let mut is_seen = vec![false; images.len()];
    let mut twos = None;
    for first in 0..images.len() {
        let round = std::iter::successors(Some(first), |&point| Some(images[point]));
        let cycle = round
            .take_while(|&point| !std::mem::replace(&mut is_seen[point], true))
            .collect_vec();
        let own = cycle.len().trailing_zeros();
        if !cycle.is_empty() && (own == 0 || own != *twos.get_or_insert(own)) {
            return None;
        }
        pairs.extend(cycle.iter().copied().zip(cycle[cycle.len() / 2..].iter().copied()));
    }
    Some(pairs)
}

/// Removes the regions that mirror themselves or each other, and returns the pairs of their vertices.
pub fn cancel(game: &Kayles, regions: &mut Vec<Region>, budget: &Budget) -> Result<Pairs> {
    let mut pairs = Vec::new();
    let mut left = Vec::<RegionGraph>::new();
    'regions: for piece in regions.iter().map(|region| RegionGraph::of(game, region)) {
        for place in 0..left.len() {
            if let Some(found) = left[place].pairs_with(&piece, budget)? {
                pairs.extend(found);
                left.remove(place);
                continue 'regions;
            }
        }
        match piece.pairs_within(budget)? {
            Some(found) => pairs.extend(found),
            None => left.push(piece),
        }
    }
    *regions = left.iter().map(|piece| piece.region.clone()).collect();
    Ok(pairs)
}
