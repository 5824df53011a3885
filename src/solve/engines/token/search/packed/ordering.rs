//! Which move to try first.
//!
//! A proof is small when the winner's moves leave the loser few replies and few sticks, so that is the first guess. A long
//! search also learns which moves have won before (Schaeffer's history heuristic), and what `patterns.rs` makes of the sticks
//! near the token. The order never changes an answer.

use super::layout::{Layout, Pruning};
use super::options::TokenState;
use super::patterns::{Patterns, surprise};
use crate::base::Bits;
use crate::solve::kernel::Edge;

/// Places share a row of the history when they agree modulo this.
const HISTORY_ROWS: usize = 64;
/// A search that never works this hard on one move keeps no history.
const WORK_TO_START_HISTORY: u64 = 32;
const WORK_TO_START_PATTERNS: u64 = 128;
const HISTORY_WEIGHT: f32 = 1.5;
const RANKS_PER_UNIT: f32 = 65_536.0;

/// What counts against a move, beside the logarithm of the number of replies. These were fitted on random boards.
struct Weights {
    /// In place of that logarithm, where the opponent's replies are all forced.
    forcing: f32,
    /// For each stick left in reach.
    sticks: f32,
    /// For the logarithm of the number of moves after those replies.
    answers: f32,
    /// For each reply, divided by the number of its answers.
    threats: f32,
}

fn weights(pruning: Pruning) -> Weights {
    match pruning {
        Pruning::LeafVertices => Weights { forcing: 0.0, sticks: 0.2, answers: 0.0, threats: -0.7 },
        Pruning::LeafEdges => Weights { forcing: 0.5, sticks: 0.1, answers: 0.0, threats: 1.0 },
        Pruning::Sinks | Pruning::Nothing => Weights { forcing: 0.5, sticks: 0.15, answers: 0.5, threats: 1.0 },
    }
}

/// Roughly the natural logarithm, read off the float's bits: quick, and the same on every machine.
#[inline(always)]
fn logarithm(count: u32) -> f32 {
    ((count.max(1) as f32).to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// What one thread has learnt.
#[derive(Default)]
pub struct History<const WORDS: usize> {
    /// For each place and stick, how often taking that stick from there has won lately.
    wins: Vec<f32>,
    patterns: Option<Patterns<WORDS>>,
}

impl<const WORDS: usize> History<WORDS> {
    #[inline(always)]
    fn index(node: &TokenState<WORDS>, stick: u32) -> usize {
        node.token as usize % HISTORY_ROWS * 64 * WORDS + stick as usize
    }

    /// The move with the least rank is tried first.
    #[inline(always)]
    pub fn rank(&self, layout: &Layout<WORDS>, node: &TokenState<WORDS>, option: &Edge<TokenState<WORDS>>) -> i32 {
        let weights = weights(layout.pruning);
        let TokenState { sticks, token, .. } = option.state;
        let mut answers = Bits::EMPTY;
        let mut threats = 0.0;
        (layout.place(token).onward & sticks & layout.lowest).each(|reply| {
            let next = layout.place(layout.destination(token, reply)).onward & sticks & !layout.site(reply).sticks;
            answers |= next;
            threats += 1.0 / (next.count() as f32).max(0.5);
        });
        let outlook = weights.answers * logarithm(answers.count() + 1) + weights.threats * threats;
        let effort = if option.keeps_turn {
            weights.forcing - outlook
        } else {
            logarithm(option.rank as u32) + outlook
        };
        let wins = self.wins.get(Self::index(node, option.id)).unwrap_or(&0.0);
        let odds = self.patterns.as_ref().map_or(0.0, |patterns| patterns.log_odds(&option.state));
        let learnt = surprise(if option.keeps_turn { odds } else { -odds }) - HISTORY_WEIGHT * wins;
        ((effort + weights.sticks * sticks.count() as f32 + learnt) * RANKS_PER_UNIT) as i32
    }

    /// A result counts for more the more `work` it took.
    #[inline(always)]
    pub fn record(&mut self, layout: &Layout<WORDS>, node: &TokenState<WORDS>, stick: u32, won: bool, work: u64) {
        if self.wins.is_empty() && work >= WORK_TO_START_HISTORY {
            self.wins = vec![0.0; HISTORY_ROWS * 64 * WORDS];
        }
        // With heaps on edges, patterns save less than they cost.
        if self.patterns.is_none() && work >= WORK_TO_START_PATTERNS && layout.pruning != Pruning::LeafEdges {
            self.patterns = Some(Patterns::new(layout));
        }
        if let Some(wins) = self.wins.get_mut(Self::index(node, stick)) {
            *wins += (0.02 * (work as f32).sqrt()).min(0.5) * (f32::from(won) - *wins);
        }
    }

    #[inline(always)]
    pub fn record_verdict(&mut self, node: &TokenState<WORDS>, wins: bool) {
        if let Some(patterns) = &mut self.patterns {
            patterns.record(node, wins);
        }
    }
}
