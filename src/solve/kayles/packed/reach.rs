//! The neighbours of a whole set at once, from a table for each of its bytes.

use crate::solve::bits::Bits;

pub struct Reach<const WORDS: usize> {
    /// The vertices with a neighbour among those of a byte.
    once: Vec<[Bits<WORDS>; 256]>,
    /// Those with two.
    twice: Vec<[Bits<WORDS>; 256]>,
}

impl<const WORDS: usize> Reach<WORDS> {
    pub fn bytes_for(order: usize) -> usize {
        2 * order.div_ceil(8) * size_of::<[Bits<WORDS>; 256]>()
    }

    pub fn new(near: &[Bits<WORDS>]) -> Self {
        let blank = || vec![[Bits::EMPTY; 256]; near.len().div_ceil(8)];
        let mut reach = Self { once: blank(), twice: blank() };
        for ((once, twice), near) in reach.once.iter_mut().zip(&mut reach.twice).zip(near.chunks(8)) {
            for (bit, &near) in near.iter().enumerate() {
                for lower in 0..1 << bit {
                    once[1 << bit | lower] = once[lower] | near;
                    twice[1 << bit | lower] = twice[lower] | once[lower] & near;
                }
            }
        }
        reach
    }

    /// The vertices with a neighbour in `set`.
    #[inline(always)]
    pub fn around(&self, set: Bits<WORDS>) -> Bits<WORDS> {
        let mut around = Bits::EMPTY;
        for (table, index) in self.once.iter().zip(0..8 * WORDS) {
            around |= table[byte(set, index)];
        }
        around
    }

    /// The vertices with at least one neighbour in `set`, and those with at least two.
    #[inline(always)]
    pub fn tally(&self, set: Bits<WORDS>) -> (Bits<WORDS>, Bits<WORDS>) {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for ((single, double), index) in self.once.iter().zip(&self.twice).zip(0..8 * WORDS) {
            let byte = byte(set, index);
            twice |= double[byte] | once & single[byte];
            once |= single[byte];
        }
        (once, twice)
    }

    /// The members of `set` that are connected to `seed` inside it.
    #[inline(always)]
    pub fn flood(&self, seed: Bits<WORDS>, set: Bits<WORDS>) -> Bits<WORDS> {
        let mut reached = seed;
        loop {
            let wider = reached | self.around(reached) & set;
            if wider == reached || wider == set {
                return wider;
            }
            reached = wider;
        }
    }
}

#[inline(always)]
fn byte<const WORDS: usize>(set: Bits<WORDS>, index: usize) -> usize {
    usize::from((set.0[index / 8] >> (index % 8 * 8)) as u8)
}
