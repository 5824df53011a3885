//! What is known of a nimber, in the 32 bits of a table entry.

/// With the top bit set, the rest is the nimber. Otherwise each set bit is a value that the nimber does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NimberFacts(pub u32);

const IS_EXACT: u32 = 1 << 31;

impl NimberFacts {
    #[inline(always)]
    pub fn stored(entry: Option<u64>) -> Self {
        Self(entry.unwrap_or(0) as u32)
    }

    #[inline(always)]
    pub fn exactly(nimber: u32) -> Self {
        Self(IS_EXACT | nimber)
    }

    /// Says nothing if the value is too large to have a bit.
    #[inline(always)]
    pub fn other_than(value: u32) -> Self {
        Self(1u32.unbounded_shl(value) & !IS_EXACT)
    }

    #[inline(always)]
    pub fn nimber(self) -> Option<u32> {
        (self.0 >= IS_EXACT).then_some(self.0 & !IS_EXACT)
    }

    /// Whether the nimber is `value`, if that is known.
    #[inline(always)]
    pub fn verdict(self, value: u32) -> Option<bool> {
        match self.nimber() {
            Some(nimber) => Some(nimber == value),
            None => (self.0 & Self::other_than(value).0 != 0).then_some(false),
        }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(if self.0 | other.0 >= IS_EXACT {
            self.0.max(other.0)
        } else {
            self.0 | other.0
        })
    }

    /// Adds that options have these nimbers.
    #[inline(always)]
    pub fn without(self, reached: impl Iterator<Item = u32>) -> Self {
        self.and(Self(reached.fold(0, |all, nimber| all | Self::other_than(nimber).0)))
    }

    #[inline(always)]
    pub fn can_rule_out(value: u32) -> bool {
        value < IS_EXACT.ilog2()
    }

    /// Whether every smaller value that has a bit is ruled out.
    #[inline(always)]
    pub fn rules_out_below(self, value: u32) -> bool {
        !self.0 & !u32::MAX.unbounded_shl(value) & !IS_EXACT == 0
    }
}
