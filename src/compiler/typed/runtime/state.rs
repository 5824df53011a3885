//! A packed position, of any size. Its first bit is set if Right is to move.

use crate::cgt::Player;
use std::sync::Arc;

const WORDS_IN_PLACE: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PackedState {
    first: [u64; WORDS_IN_PLACE],
    /// All the words, if they are more. The first then stands in both places, and only `first` says who is to move.
    long: Option<Arc<Vec<u64>>>,
}

impl PackedState {
    /// `words` must not end in a zero.
    #[inline(always)]
    pub fn new(words: &[u64]) -> Self {
        Self {
            first: std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)),
            long: (words.len() > WORDS_IN_PLACE).then(|| Arc::new(words.to_vec())),
        }
    }

    /// Zeros follow these. The first bit means nothing.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.long.as_ref().map_or(&self.first, |long| long)
    }

    /// The words that every state has, however short.
    #[inline(always)]
    pub fn first_words(&self) -> &[u64] {
        &self.first
    }

    pub fn word_count(&self) -> usize {
        self.bit_length().div_ceil(64).max(1) as usize
    }

    /// Up to its last bit that is set.
    #[inline(always)]
    pub fn bit_length(&self) -> u32 {
        let words = self.words();
        let last = words.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * (last as u32 + 1) - words[last].leading_zeros()
    }

    #[inline(always)]
    pub fn mover(&self) -> Player {
        if self.first[0] & 1 == 0 { Player::Left } else { Player::Right }
    }

    #[inline(always)]
    pub fn set_mover(&mut self, mover: Player) {
        self.first[0] = self.first[0] & !1 | mover as u64;
    }

    /// Whether they are the same position, whoever is to move.
    #[inline(always)]
    pub fn is_same_position(&self, other: &Self) -> bool {
        self.first[0] | 1 == other.first[0] | 1 && self.first[1..] == other.first[1..] && self.long == other.long
    }

    /// `key` starts as zeros, and must have room.
    #[inline(always)]
    pub fn write_key(&self, key: &mut [u64]) {
        for (word, own) in key.iter_mut().zip(self.words()) {
            *word = *own;
        }
        key[0] = self.first[0];
    }
}
