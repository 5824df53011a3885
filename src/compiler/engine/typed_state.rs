//! The words of a position of typed code, as a search holds them. The first bit is set if Right is to move.
//!
//! Nearly all states fit two words, and those get searches of their own. A state that needs no drop stays in the
//! processor's registers, while one that may own memory is copied through the stack at every step.

use crate::cgt::Player;
use std::hash::Hash;
use std::sync::Arc;

pub const SHORT_WORDS: usize = 2;
const WORDS_IN_PLACE: usize = 3;

pub trait TypedState: Clone + Eq + Hash + Send + Sync + 'static {
    /// How many `first_words` there are.
    const FIRST_WORDS: usize;

    /// The words must fit, and no zero may be left at their end, except as the only one.
    fn new(words: &[u64], mover: Player) -> Self;

    /// Zeros follow these. The first bit means nothing.
    fn words(&self) -> &[u64];

    /// The words that every state has, however short.
    fn first_words(&self) -> &[u64];

    fn pass_turn(&mut self);

    /// `key` starts as zeros, and must have room.
    fn write_key(&self, key: &mut [u64]);

    #[inline(always)]
    fn mover(&self) -> Player {
        if self.first_words()[0] & 1 == 0 {
            Player::Left
        } else {
            Player::Right
        }
    }

    /// Up to its last bit that is set.
    #[inline(always)]
    fn bit_length(&self) -> u32 {
        let words = self.words();
        let last = words.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * (last as u32 + 1) - words[last].leading_zeros()
    }
}

pub type ShortState = [u64; SHORT_WORDS];

impl TypedState for ShortState {
    const FIRST_WORDS: usize = SHORT_WORDS;

    #[inline(always)]
    fn new(words: &[u64], mover: Player) -> Self {
        debug_assert!(words.len() <= SHORT_WORDS);
        [words[0] | mover as u64, words.get(1).copied().unwrap_or(0)]
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self
    }

    #[inline(always)]
    fn first_words(&self) -> &[u64] {
        self
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        self[0] ^= 1;
    }

    #[inline(always)]
    fn write_key(&self, key: &mut [u64]) {
        key[0] = self[0];
        if let Some(second) = key.get_mut(1) {
            *second = self[1];
        }
    }
}

/// A state of any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LongState {
    first: [u64; WORDS_IN_PLACE],
    /// All the words, if they are more. The first then stands in both places, and only `first` says who is to move.
    all: Option<Arc<Vec<u64>>>,
}

impl TypedState for LongState {
    const FIRST_WORDS: usize = WORDS_IN_PLACE;

    #[inline(always)]
    fn new(words: &[u64], mover: Player) -> Self {
        let mut first = std::array::from_fn(|index| words.get(index).copied().unwrap_or(0));
        first[0] |= mover as u64;
        Self {
            first,
            all: (words.len() > WORDS_IN_PLACE).then(|| Arc::new(words.to_vec())),
        }
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.all.as_ref().map_or(&self.first, |all| all)
    }

    #[inline(always)]
    fn first_words(&self) -> &[u64] {
        &self.first
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        self.first[0] ^= 1;
    }

    #[inline(always)]
    fn write_key(&self, key: &mut [u64]) {
        for (word, own) in key.iter_mut().zip(self.words()) {
            *word = *own;
        }
        key[0] = self.first[0];
    }
}
