//! Pairing strategies (Hales and Jewett). If disjoint pairs of elements can be chosen with a pair inside every set, Breaker
//! answers each element with its mate, and Maker never completes one.
//!
//! To tell whether such pairs exist is NP-complete, so any that are missed here are left to the search.

use crate::base::{Budget, Count, Result};
use crate::graph::{Flow, Graph};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The greedy method tries this many elements of a set against each other.
pub const MOST_CANDIDATES: usize = 16;
const MOST_ATTEMPTS: usize = 16;

pub type Pairs = Vec<[u32; 2]>;

/// How urgently a set with this many unused elements needs its pair.
#[inline(always)]
pub fn need(unused: usize) -> i64 {
    1 << (2 * (12 - unused.min(12)))
}

/// A pairing for these sets of elements below `order`, whose members ascend.
pub fn find(sets: &[Vec<u32>], order: usize, budget: &Budget) -> Result<Option<Pairs>> {
    if sets.iter().any(|set| set.len() < 2) {
        return Ok(None);
    }
    let mut incidence = vec![Vec::new(); order];
    for (index, set) in sets.iter().enumerate() {
        for &at in set.iter() {
            incidence[at as usize].push(index);
        }
    }
    // A small game is soon searched, and a dense one seldom has a pairing.
    let attempts = if sets.len() <= 4 * order {
        (order / 6).clamp(1, MOST_ATTEMPTS)
    } else {
        1
    };
    for seed in 0..attempts as u64 {
        if let Some(pairs) = greedy(sets, &incidence, seed, budget)? {
            return Ok(Some(pairs));
        }
    }
    if 2 * sets.len() <= order {
        one_pair_each(sets, order, budget)
    } else {
        Ok(None)
    }
}

/// Gives each set two elements of its own, whenever Hall's condition allows it (Hales and Jewett).
pub(super) fn one_pair_each(sets: &[Vec<u32>], order: usize, budget: &Budget) -> Result<Option<Pairs>> {
    let links = sets
        .iter()
        .zip(order..)
        .flat_map(|(set, vertex)| set.iter().map(move |&at| (at as usize, vertex)));
    let graph = Graph::numbered(false, order + sets.len(), links);
    let sides = (0..graph.vertex_count()).map(|vertex| vertex >= order).collect_vec();
    let capacities = sides.iter().map(|&is_set| Count::from(1 + u8::from(is_set))).collect();
    let flow = Flow::maximum(&graph, sides, capacities, budget)?;
    let given = sets
        .iter()
        .flatten()
        .enumerate()
        .filter(|&(link, _)| !flow.along(link).is_zero());
    let given = given.map(|(_, &element)| element).collect_vec();
    Ok((given.len() == 2 * sets.len()).then(|| given.as_chunks().0.to_vec()))
}

/// Serves first the set with the fewest unused elements, by the pair that helps the others most and harms them least.
fn greedy(sets: &[Vec<u32>], incidence: &[Vec<usize>], seed: u64, budget: &Budget) -> Result<Option<Pairs>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    // For each set, how many of its elements are unused, until it has a pair.
    let mut unused = sets.iter().map(|set| Some(set.len())).collect_vec();
    let mut queue: BinaryHeap<_> = (0..sets.len())
        .map(|index| Reverse((sets[index].len(), rng.u32(..), index)))
        .collect();
    let mut pairs = Vec::new();
    let mut is_used = vec![false; incidence.len()];
    while let Some(Reverse((_, _, index))) = queue.pop() {
        budget.check()?;
        if unused[index].is_none() {
            continue;
        }
        let merit = |pair: &[u32; 2]| -> i64 {
            let [one, other] = pair.map(|element| &incidence[element as usize]);
            let touched = one.iter().merge_join_by(other, Ord::cmp);
            touched
                .map(|set| if set.is_both() { 1 } else { -1 } * unused[*set.into_left()].map_or(0, need))
                .sum()
        };
        let candidates = sets[index]
            .iter()
            .copied()
            .filter(|&at| !is_used[at as usize])
            .take(MOST_CANDIDATES);
        let Some(pair) = candidates.array_combinations().max_by_key(|pair| (merit(pair), rng.u32(..))) else {
            return Ok(None);
        };
        let [one, other] = pair.map(|element| &incidence[element as usize]);
        for touched in one.iter().merge_join_by(other, Ord::cmp) {
            let is_served = touched.is_both();
            let &set = touched.into_left();
            unused[set] = unused[set].filter(|_| !is_served).map(|count| count - 1);
            queue.extend(unused[set].map(|count| Reverse((count, rng.u32(..), set))));
        }
        for &element in pair.iter() {
            is_used[element as usize] = true;
        }
        pairs.push(pair);
    }
    Ok(Some(pairs))
}
