//! The next nimber under a code that is hexadecimal or never ends, and the bound that proves its period.

use super::Period;
use crate::base::{Lease, Result};
use std::sync::Arc;

pub const ADVICE: &str = "`period(p, arithmetic: true)` looks for nimbers that grow by a fixed step";

#[derive(Clone, Default)]
struct NimberSet(Vec<u64>);

impl NimberSet {
    fn insert(&mut self, nimber: u16) {
        self.insert_word(usize::from(nimber / 64), 1 << (nimber % 64));
    }

    fn insert_word(&mut self, index: usize, word: u64) {
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] |= word;
    }

    /// Adds the xor of `nimber` with each member of `other`.
    fn insert_sums(&mut self, other: &Self, nimber: u16) {
        for (index, &word) in other.0.iter().enumerate().filter(|(_, word)| **word != 0) {
            // An xor with 1, 2, 4, … swaps neighbouring runs of that many bits.
            let swap = |word: u64, run: u16| {
                let lower = u64::MAX / ((1 << run) + 1);
                if nimber & run == 0 {
                    word
                } else {
                    (word & lower) << run | word >> run & lower
                }
            };
            self.insert_word(index ^ usize::from(nimber / 64), [1, 2, 4, 8, 16, 32].into_iter().fold(word, swap));
        }
    }

    fn mex(&self) -> usize {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full + self.0.get(full).map_or(0, |word| word.trailing_ones() as usize)
    }
}

pub struct ExtendedCode {
    digits: Arc<[u8]>,
    repeated: u8,
    /// For each number of sticks, the nimbers that they can have as two heaps, and as three.
    splits: Vec<[NimberSet; 2]>,
    /// What the repeated digit reaches from the heap at hand, and so from every larger one.
    by_repeated: NimberSet,
}

impl ExtendedCode {
    pub fn new(digits: Arc<[u8]>, repeated: u8) -> Self {
        Self {
            digits,
            repeated,
            splits: Vec::new(),
            by_repeated: NimberSet::default(),
        }
    }

    fn most_heaps(&self) -> usize {
        self.digits.iter().fold(self.repeated | 2, |all, digit| all | digit).ilog2() as usize
    }

    /// How many nimbers must show a period, for it to hold for ever.
    ///
    /// Let it start at i ≥ 1 and be p long, let a move leave up to k heaps, and let digit t be the first that repeats.
    /// From n ≥ k(i + p) + t on, heaps n and n + p have options with the same nimbers. If a move on either leaves
    /// k(i + p) sticks, its largest heap can gain or lose p. If it leaves fewer, it is made by the repeated digit, and
    /// the other heap can leave the same.
    pub fn proving_length(&self, found: Period) -> usize {
        let period = found.period.max(1);
        self.most_heaps() * (found.preperiod.max(1) + period) + self.digits.len() + period
    }

    /// The nimber of the heap after those with these `nimbers`. Asking again does no harm.
    pub fn next(&mut self, nimbers: &[u16], lease: &mut Lease) -> Result<usize> {
        let size = nimbers.len();
        let most_heaps = self.most_heaps();
        let [mut two, mut three] = [NimberSet::default(), NimberSet::default()];
        if most_heaps >= 2 {
            for smaller in 1..=size / 2 {
                two.insert(nimbers[smaller] ^ nimbers[size - smaller]);
            }
        }
        if most_heaps == 3 {
            for (smallest, &nimber) in nimbers.iter().enumerate().skip(1).take(size / 3) {
                three.insert_sums(&self.splits[size - smallest][0], nimber);
            }
        }
        lease.grow(2 * (size_of::<[NimberSet; 2]>() + size_of_val(&two.0[..]) + size_of_val(&three.0[..])))?;
        self.splits.truncate(size);
        self.splits.push([two, three]);
        let reach = |options: &mut NimberSet, digit: u8, rest: usize| {
            if digit >> u8::from(rest > 0) & 1 == 1 {
                options.insert(if rest > 0 { nimbers[rest] } else { 0 });
            }
            let allowed = self.splits[rest].iter().zip([4, 8]).filter(|(_, bit)| digit & bit != 0);
            for (splits, _) in allowed {
                options.insert_sums(splits, 0);
            }
        };
        if let Some(rest) = size.checked_sub(self.digits.len()) {
            reach(&mut self.by_repeated, self.repeated, rest);
        }
        let mut options = self.by_repeated.clone();
        for (&digit, rest) in self.digits.iter().zip((0..=size).rev()) {
            reach(&mut options, digit, rest);
        }
        Ok(options.mex())
    }
}
