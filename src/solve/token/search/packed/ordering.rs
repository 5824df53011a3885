//! Which move to try first: one that leaves few replies and few sticks, and that has often won.

use super::options::{Choice, Node};

/// How often taking each stick has won lately.
#[derive(Clone, Default)]
pub struct History(Vec<f32>);

impl History {
    pub fn rank<const WORDS: usize>(&self, _: Node<WORDS>, choice: &Choice<WORDS>) -> f32 {
        let replies = if choice.keeps_turn { 0.0 } else { (choice.replies as f32).ln_1p() };
        let wins = self.0.get(choice.stick as usize).unwrap_or(&0.0);
        2.0 + replies + 0.1 * choice.node.sticks.count() as f32 - wins
    }

    pub fn record<const WORDS: usize>(&mut self, _: Node<WORDS>, choice: &Choice<WORDS>, won: bool, work: u64) {
        self.0.resize(64 * WORDS, 0.0);
        let wins = &mut self.0[choice.stick as usize];
        *wins += 0.02 * (work as f32).powf(0.3).min(25.0) * (f32::from(won) - *wins);
    }
}
