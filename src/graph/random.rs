//! Random graphs that are the same for a seed on every platform and in every release.
//!
//! That rules out floating point, and any crate's generator: both may change their last digits.

use super::Graph;
use crate::base::{Budget, Count, Error, Result, limits};
use dashu_base::UnsignedAbs;
use dashu_ratio::RBig;

/// A graph on `n` vertices that has each possible edge with the given probability. Takes time linear in its size.
pub fn random_graph(n: usize, probability: &RBig, seed: u64, budget: &Budget) -> Result<Graph> {
    if *probability < RBig::ZERO || *probability > RBig::ONE {
        return Err(Error::mistake(format!("expected a probability from 0 to 1, found {probability}")).about("p"));
    }
    let pairs = limits::VERTICES.admit(n)? as u64 * n.saturating_sub(1) as u64 / 2;
    let chances = probability.numerator().unsigned_abs();
    let out_of = probability.denominator();
    Graph::admit(n, &chances * pairs / out_of, budget)?;
    let absent: Count = ((out_of - chances) << 128) / out_of;
    let Ok(absent) = u128::try_from(absent) else {
        return Ok(Graph::numbered(false, n, []));
    };

    let mut gaps = Gaps::new(absent, seed);
    let mut edges = Vec::new();
    let mut low = 0;
    let mut high = 1;
    loop {
        budget.check()?;
        low += gaps.draw();
        while low >= high && high < n as u64 {
            low -= high;
            high += 1;
        }
        if high >= n as u64 {
            limits::EDGES.admit(edges.len())?;
            return Ok(Graph::numbered(false, n, edges));
        }
        edges.push((low as usize, high as usize));
        low += 1;
    }
}

/// Draws how many pairs are passed over before the next edge. Probabilities are in units of 2^-128.
struct Gaps {
    /// The probability that 1, 2, 4, … pairs in a row are not joined.
    absent: Vec<u128>,
    state: u64,
}

impl Gaps {
    fn new(absent: u128, seed: u64) -> Self {
        let squares = std::iter::successors(Some(absent), |&chance| Some(both(chance, chance)));
        Self {
            absent: squares.take_while(|&chance| chance > 0).take(62).collect(),
            state: seed,
        }
    }

    /// Steele, Lea and Flood's SplitMix64.
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// The longest gap whose probability exceeds a uniform number, found a bit at a time.
    fn draw(&mut self) -> u64 {
        let uniform = u128::from(self.word()) << 64 | u128::from(self.word());
        let mut gap = 0;
        let mut chance = u128::MAX;
        for (bit, &absent) in self.absent.iter().enumerate().rev() {
            let longer = both(chance, absent);
            if longer > uniform {
                gap |= 1 << bit;
                chance = longer;
            }
        }
        gap
    }
}

/// The product of two probabilities, rounded down.
fn both(a: u128, b: u128) -> u128 {
    let halves = |number: u128| (number >> 64, number & u128::from(u64::MAX));
    let (a_high, a_low) = halves(a);
    let (b_high, b_low) = halves(b);
    a_high * b_high + ((a_high * b_low) >> 64) + ((a_low * b_high) >> 64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(n: usize, probability: &str, seed: u64) -> Vec<(usize, usize)> {
        random_graph(n, &probability.parse().unwrap(), seed, &Budget::default())
            .unwrap()
            .edges()
            .collect()
    }

    #[test]
    fn a_seed_always_gives_the_same_graph() {
        assert_eq!(edges(6, "1/3", 1), [(0, 2), (1, 2), (2, 3), (0, 4), (0, 5), (3, 5)]);
    }

    #[test]
    fn each_edge_has_its_probability() {
        assert_eq!((edges(9, "0", 1).len(), edges(9, "1", 1).len(), edges(0, "1/2", 1).len()), (0, 36, 0));
        assert!(edges(100_000, "1/500000", 7).len().abs_diff(10_000) < 400);
        let all: Vec<_> = (0..3000).flat_map(|seed| edges(4, "1/3", seed)).collect();
        for pair in edges(4, "1", 0) {
            assert!(all.iter().filter(|&&edge| edge == pair).count().abs_diff(1000) < 100);
        }
    }
}
