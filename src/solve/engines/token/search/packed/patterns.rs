//! Learns, as the search goes, how likely a position is to be won, from the sticks that lie near the token.
//!
//! This is logistic regression with two features: the sticks within one move, and those within two. Each is hashed to a
//! weight. It only orders moves.

use super::layout::Layout;
use super::options::TokenState;
use crate::base::Bits;

const WEIGHTS: usize = 1 << 14;
const LEARNING_RATE: f32 = 0.2;

pub struct Patterns<const WORDS: usize> {
    /// For each place, the sticks within one move and within two.
    surroundings: Vec<[Bits<WORDS>; 2]>,
    weights: Box<[f32; WEIGHTS]>,
}

impl<const WORDS: usize> Patterns<WORDS> {
    #[cold]
    pub fn new(layout: &Layout<WORDS>) -> Self {
        let surroundings = layout
            .places()
            .iter()
            .map(|place| [place.onward, place.onward | layout.next(place.onward)]);
        Self {
            surroundings: surroundings.collect(),
            weights: Box::new([0.0; WEIGHTS]),
        }
    }

    #[inline(always)]
    fn features(&self, node: &TokenState<WORDS>) -> [usize; 2] {
        let [near, far] = self.surroundings[node.token as usize];
        let feature = |sticks: Bits<WORDS>, kind: u32| {
            Bits([sticks.hash(), u64::from(4 * node.token + kind)]).slot_among(WEIGHTS) % WEIGHTS
        };
        [
            feature(node.sticks & near, node.sticks.count() % 2),
            feature(node.sticks & far, 2),
        ]
    }

    /// The logarithm of the odds that the player to move wins.
    #[inline(always)]
    pub fn log_odds(&self, node: &TokenState<WORDS>) -> f32 {
        let [near, far] = self.features(node);
        self.weights[near] + self.weights[far]
    }

    #[inline(always)]
    pub fn record(&mut self, node: &TokenState<WORDS>, wins: bool) {
        let [near, far] = self.features(node);
        let step = LEARNING_RATE * (f32::from(wins) - chance(self.weights[near] + self.weights[far]));
        self.weights[near] += step;
        self.weights[far] += step;
    }
}

/// Close to the logistic function, in arithmetic that is the same on every machine.
#[inline(always)]
fn chance(log_odds: f32) -> f32 {
    0.5 + 0.5 * log_odds / (3.0 + log_odds * log_odds).sqrt()
}

/// Close to minus the logarithm of the chance, in the same way.
#[inline(always)]
pub fn surprise(log_odds: f32) -> f32 {
    0.5 * ((2.0 + log_odds * log_odds).sqrt() - log_odds)
}
