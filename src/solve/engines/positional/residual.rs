//! What can be read off the *residual family* of a Maker-Breaker position: what Maker still lacks of each set that Breaker
//! has not touched, leaving out any that holds another. Nothing else matters to the rest of the game.

use super::pairing::{MOST_CANDIDATES, need};
use crate::base::Bits;

/// Drops the sets that hold another, now that Maker has `claimed`. Before that none did. Only `free` elements count.
#[inline(always)]
pub fn keep_minimal<const WORDS: usize>(
    sets: &mut Vec<Bits<WORDS>>,
    claimed: u32,
    free: Bits<WORDS>,
    shrunk: &mut Vec<Bits<WORDS>>,
) {
    shrunk.clear();
    shrunk.extend(sets.iter().filter(|set| set.has(claimed)).map(|&set| set & free));
    sets.retain(|&set| set.has(claimed) || !shrunk.iter().any(|inner| inner.is_subset(set)));
}

/// The connected part of the sets that holds `start`.
#[inline(always)]
pub fn part_around<const WORDS: usize>(sets: &[Bits<WORDS>], start: Bits<WORDS>, all: Bits<WORDS>) -> Bits<WORDS> {
    let mut part = start;
    loop {
        let before = part;
        for &set in sets {
            if set.meets(part) {
                part |= set;
                if part == all {
                    return part;
                }
            }
        }
        if part == before {
            return part;
        }
    }
}

/// Isbell's relation of desirability. An element dominates another if Maker can put it in the other's place in every
/// winning set, and still have one. Then neither player does better by claiming the other.
pub struct Domination<const WORDS: usize> {
    /// For each element, the others that dominate it.
    pub above: Vec<Bits<WORDS>>,
    /// For each member of the set at hand, what may take its place.
    substitutes: Vec<Bits<WORDS>>,
}

impl<const WORDS: usize> Domination<WORDS> {
    pub fn new(order: usize) -> Self {
        Self {
            above: vec![Bits::EMPTY; order],
            substitutes: vec![Bits::EMPTY; order],
        }
    }

    /// Works out `above` for the `live` elements, which are those of the sets, and returns the dominated ones.
    #[inline(always)]
    pub fn find(&mut self, sets: &[Bits<WORDS>], live: Bits<WORDS>) -> Bits<WORDS> {
        live.each(|element| self.above[element as usize] = live ^ Bits::only(element));
        let mut dominated = if live.sole().is_some() { Bits::EMPTY } else { live };
        for &set in sets {
            // 1. A fellow member can always stand in. Most elements soon have no other candidate.
            let mut doubtful = Bits::EMPTY;
            let mut candidates = Bits::EMPTY;
            (set & dominated).each(|member| {
                let outside = self.above[member as usize] & !set;
                if !outside.is_empty() {
                    doubtful |= Bits::only(member);
                    candidates |= outside;
                    self.substitutes[member as usize] = set;
                }
            });
            if doubtful.is_empty() {
                continue;
            }

            // 2. So can the one element that another set has outside this one, for the members that it does without.
            let reach = set | candidates;
            for &other in sets {
                if other.is_subset(reach) && (other & !set).count() == 1 {
                    (doubtful & !other).each(|member| self.substitutes[member as usize] |= other);
                }
            }
            doubtful.each(|member| {
                self.above[member as usize] &= self.substitutes[member as usize];
                if self.above[member as usize].is_empty() {
                    dominated &= !Bits::only(member);
                }
            });
        }
        dominated
    }
}

/// A guess at how much each element matters: a potential in which a set counts for more if it crosses heavy ones.
pub struct Urgency {
    pub of: Vec<f32>,
    /// The weight of a set of each size.
    weights: Vec<f32>,
    /// The weight of all the sets of each element.
    loads: Vec<f32>,
}

impl Urgency {
    /// How much lighter one more element makes a set. On Hex this does far better than the theorem's 1/2.
    const DECAY: f32 = 0.4;

    pub fn new(order: usize) -> Self {
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * Self::DECAY))
            .take(order + 1)
            .collect();
        Self { of: vec![0.0; order], weights, loads: vec![0.0; order] }
    }

    /// Works out `of` for the `candidates`, which are among the `live` elements.
    #[inline(always)]
    pub fn find<const WORDS: usize>(&mut self, sets: &[Bits<WORDS>], live: Bits<WORDS>, candidates: Bits<WORDS>) {
        live.each(|element| (self.of[element as usize], self.loads[element as usize]) = (0.0, 0.0));
        for &set in sets {
            let weight = self.weights[set.count() as usize];
            set.each(|member| self.loads[member as usize] += weight);
        }
        for &set in sets {
            if set.meets(candidates) {
                let mut load = 0.0;
                set.each(|member| load += self.loads[member as usize]);
                let weight = self.weights[set.count() as usize] * load / set.count() as f32;
                (set & candidates).each(|member| self.of[member as usize] += weight);
            }
        }
    }
}

/// The elements of a pairing, if the greedy method of `pairing.rs` finds one at the first attempt.
#[inline(always)]
pub fn paired<const WORDS: usize>(sets: &[Bits<WORDS>], unserved: &mut Vec<Bits<WORDS>>) -> Option<Bits<WORDS>> {
    sets.clone_into(unserved);
    let mut used = Bits::EMPTY;
    while let Some(&smallest) = unserved.iter().min_by_key(|set| set.count()) {
        let merit = |pair: &Bits<WORDS>| -> i64 {
            unserved
                .iter()
                .map(|&set| [0, -1, 1][(set & *pair).count() as usize] * need(set.count() as usize))
                .sum()
        };
        let pair = if smallest.count() == 2 {
            smallest
        } else {
            let candidates = smallest.members().take(MOST_CANDIDATES);
            let pairs_below = |one: u32| (smallest & Bits::below(one)).members().map(move |other| [one, other]);
            candidates.flat_map(pairs_below).map(Bits::from_iter).max_by_key(merit)?
        };
        used |= pair;
        unserved.retain(|&set| !pair.is_subset(set));
        for set in unserved.iter_mut() {
            *set &= !pair;
        }
    }
    Some(used)
}

/// The part of a carrier that Maker can use: the sets that lie inside it.
#[inline(always)]
pub fn used_by_maker<const WORDS: usize>(sets: &[Bits<WORDS>], carrier: Bits<WORDS>) -> Bits<WORDS> {
    sets.iter()
        .filter(|set| set.is_subset(carrier))
        .fold(Bits::EMPTY, |used, &set| used | set)
}

/// The part of a carrier that Breaker can use: what is not dead once Maker has all the rest.
#[inline(always)]
pub fn used_by_breaker<const WORDS: usize>(
    sets: &[Bits<WORDS>],
    carrier: Bits<WORDS>,
    minimal: &mut Vec<Bits<WORDS>>,
) -> Bits<WORDS> {
    minimal.clear();
    for &set in sets {
        let set = set & carrier;
        if !minimal.iter().any(|inner| inner.is_subset(set)) {
            minimal.retain(|&outer| !set.is_subset(outer));
            minimal.push(set);
        }
    }
    minimal.iter().fold(Bits::EMPTY, |used, &set| used | set)
}
