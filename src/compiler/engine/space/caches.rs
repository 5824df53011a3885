//! The answers that a space keeps by the state itself, so that it needs no key to find them.

use super::CompiledSpace;
use crate::compiler::engine::dense::{DenseBounds, DenseCache};
use crate::compiler::engine::game::PackedGame;
use crate::compiler::engine::recent::RecentAnswers;
use std::sync::OnceLock;

impl<'a, G: PackedGame> CompiledSpace<'a, G> {
    /// Lets the space keep its answers in `cache`, which must go with one search for wins or nimbers.
    pub fn remembering(self, cache: &'a OnceLock<DenseCache>) -> Self {
        let Some(bits) = self.game.traits().dense_bits else {
            return self;
        };
        let known = cache.get_or_init(|| DenseCache::new(bits + u32::from(self.has_turns), self.run.budget));
        Self { known, ..self }
    }

    /// The same for one search for scores. Options then get no keys, so it is only for a game without symmetries.
    pub fn remembering_bounds(self, cache: &'a OnceLock<DenseBounds>) -> Self {
        let traits = self.game.traits();
        let Some(bits) = traits.dense_bits.filter(|_| !traits.has_symmetries) else {
            return self;
        };
        let known_bounds = cache.get_or_init(|| DenseBounds::new(bits + u32::from(self.has_turns), self.run.budget));
        Self { known_bounds, ..self }
    }

    /// Lets each thread keep its recent answers, where the game is too large for a dense cache and its keys are costly.
    pub fn remembering_recent(self) -> Self {
        let traits = self.game.traits();
        let fits = traits.state_bytes <= RecentAnswers::MOST_STATE_BYTES;
        Self {
            keeps_recent: self.known.is_empty() && traits.has_costly_keys && fits,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn recall(&self, recent: &RecentAnswers, words: &G::Words) -> Option<u32> {
        let words = self.game.first_words(words);
        if self.keeps_recent {
            recent.get(words)
        } else {
            self.known.get(words)
        }
    }

    #[inline(always)]
    pub(super) fn note(&self, recent: &mut RecentAnswers, words: &G::Words, answer: u32) {
        let words = self.game.first_words(words);
        if self.keeps_recent {
            recent.set(words, answer);
        } else {
            self.known.set(words, answer);
        }
    }
}
