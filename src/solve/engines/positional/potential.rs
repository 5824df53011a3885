//! The potential of Erdős and Selfridge, as Beck extended it to games with a bias.
//!
//! Each set that Maker can still complete weighs 2 to the minus the number of its free elements. If Breaker always claims the
//! element of most weight, the total never rises over a round. A complete set alone weighs 1, so a total that starts low
//! enough proves that Breaker wins. With a bias, only the base of the powers changes.

/// Stands for 1. Weights are rounded up, so a sum is never too small, and that of any family fits a word.
const ONE: u64 = 1 << 40;

/// With a bias of p to q, a set of which Maker lacks k elements weighs (1 + q) to the power of -⌊k / p⌋.
pub struct Potential {
    weights: Vec<u64>,
    base: u64,
}

impl Potential {
    pub fn new([maker, breaker]: [usize; 2], order: usize) -> Self {
        let base = (breaker as u64).saturating_add(1);
        let powers = std::iter::successors(Some(ONE), |power| Some(power.div_ceil(base)));
        Self {
            weights: powers
                .flat_map(|power| std::iter::repeat_n(power, maker))
                .take(order + 1)
                .collect(),
            base,
        }
    }

    #[inline(always)]
    pub fn weight(&self, lacking: usize) -> u64 {
        self.weights[lacking]
    }

    /// Whether Breaker wins, if the weights of the open sets have this sum at the start of a move.
    #[inline(always)]
    pub fn is_safe(&self, sum: u64, is_makers_turn: bool) -> bool {
        sum.saturating_mul(if is_makers_turn { self.base } else { 1 }) < ONE
    }
}
