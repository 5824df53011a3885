//! The numbers among short games: fractions whose denominator is a power of two.

use super::Player;
use dashu_base::{BitTest, PowerOfTwo};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

/// The binary places of a small number.
const PLACES: usize = 44;
/// A hash puts the binary point here. The order in which a value's options print follows hashes, so this must not change.
const HASHED_PLACES: usize = 32;

/// A dyadic number of any size. It is `Small` whenever it fits, so the derived equality is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dyadic {
    Small(i64),
    Large(Arc<RBig>),
}

impl Hash for Dyadic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Small(scaled) => {
                (scaled >> (PLACES - HASHED_PLACES) ^ scaled << (64 + HASHED_PLACES - PLACES)).hash(state)
            }
            Self::Large(number) => number.hash(state),
        }
    }
}

impl Dyadic {
    pub const ZERO: Self = Self::Small(0);

    pub fn new(number: &RBig) -> Option<Self> {
        number.denominator().is_power_of_two().then(|| Self::of(number.clone()))
    }

    fn of(number: RBig) -> Self {
        let spare = PLACES.checked_sub(places(&number));
        let small = spare.and_then(|spare| i64::try_from(number.numerator() << spare).ok());
        small.map_or_else(|| Self::Large(Arc::new(number)), Self::Small)
    }

    pub fn exact(&self) -> RBig {
        match self {
            Self::Small(scaled) => RBig::from_parts(IBig::from(*scaled), UBig::ONE << PLACES),
            Self::Large(number) => (**number).clone(),
        }
    }

    /// The one option that `player` has in the number's canonical form, if any.
    pub fn option(&self, player: Player) -> Option<Self> {
        let number = self.exact();
        let step = RBig::from_parts(IBig::ONE, number.denominator().clone());
        match player {
            Player::Left => (!number.is_int() || *self > Self::ZERO).then(|| Self::of(number - step)),
            Player::Right => (!number.is_int() || *self < Self::ZERO).then(|| Self::of(number + step)),
        }
    }

    pub fn birthday(&self) -> UBig {
        let number = self.exact();
        let whole = number.trunc().into_parts().1;
        if number.is_int() { whole } else { whole + places(&number) + 1u8 }
    }

    /// The number born first among those from `low` to `high`, of which there must be one.
    pub fn simplest(low: Option<&Stop>, high: Option<&Stop>) -> Self {
        if low.is_none_or(|low| *low <= Stop::ZERO) && high.is_none_or(|high| Stop::ZERO <= *high) {
            return Self::ZERO;
        }
        let Some(low) = low.filter(|&low| *low > Stop::ZERO) else {
            return -&Self::simplest(high.map(Neg::neg).as_ref(), low.map(Neg::neg).as_ref());
        };
        if let Some(number) = Self::simplest_if_small(low, high) {
            return number;
        }
        let from = low.at.exact();
        let first_with = |places: usize| {
            let scale = UBig::ONE << places;
            let scaled = &from * &scale;
            let steps = if low.lean == 0 { scaled.ceil() } else { scaled.floor() + IBig::ONE };
            Stop::on(Self::of(RBig::from_parts(steps, scale)))
        };
        let fits = |places: usize| high.is_none_or(|high| first_with(places) <= *high);
        let mut fewest = 0;
        let mut enough = places(&from).max(high.map_or(0, |high| places(&high.at.exact()))) + 1;
        while fewest < enough {
            let middle = fewest.midpoint(enough);
            if fits(middle) { enough = middle } else { fewest = middle + 1 }
        }
        first_with(enough).at
    }

    /// The same above zero, on machine integers.
    fn simplest_if_small(low: &Stop, high: Option<&Stop>) -> Option<Self> {
        let scaled = |stop: &Stop| if let Self::Small(scaled) = stop.at { Some(scaled) } else { None };
        let least = scaled(low)?.checked_add(i64::from(low.lean > 0))?;
        let most = high.map_or(Some(i64::MAX), |high| scaled(high)?.checked_sub(i64::from(high.lean < 0)))?;
        let integer = least.checked_add((1 << PLACES) - 1)? >> PLACES << PLACES;
        if integer <= most || least > most {
            return (integer <= most).then_some(Self::Small(integer));
        }
        // The number with the fewest places keeps the bits of `most` down to the first in which it passes `least - 1`.
        let shift = ((least - 1) ^ most).ilog2();
        Some(Self::Small(most >> shift << shift))
    }

    #[cold]
    fn exactly<T>(&self, other: &Self, combine: fn(RBig, RBig) -> T) -> T {
        combine(self.exact(), other.exact())
    }
}

fn places(number: &RBig) -> usize {
    number.denominator().bit_len() - 1
}

impl Add for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn add(self, other: Self) -> Dyadic {
        match (self, other) {
            (Dyadic::Small(a), Dyadic::Small(b)) if let Some(sum) = a.checked_add(*b) => Dyadic::Small(sum),
            _ => self.exactly(other, |a, b| Dyadic::of(a + b)),
        }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn sub(self, other: Self) -> Dyadic {
        match (self, other) {
            (Dyadic::Small(a), Dyadic::Small(b)) if let Some(rest) = a.checked_sub(*b) => Dyadic::Small(rest),
            _ => self.exactly(other, |a, b| Dyadic::of(a - b)),
        }
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        &Dyadic::ZERO - self
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            _ => self.exactly(other, |a, b| a.cmp(&b)),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A number, or the gap just above or below it. A game's two stops say exactly how it compares with every number:
/// it is at most those from its left stop up, and at least those from its right stop down.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop {
    pub at: Dyadic,
    /// -1 for just below, 0 for the number itself, 1 for just above.
    pub lean: i8,
}

impl Stop {
    pub const ZERO: Self = Self::on(Dyadic::ZERO);

    pub const fn on(at: Dyadic) -> Self {
        Self { at, lean: 0 }
    }

    #[inline]
    pub fn shifted(&self, by: &Dyadic) -> Self {
        Self { at: &self.at + by, lean: self.lean }
    }
}

impl Neg for &Stop {
    type Output = Stop;

    fn neg(self) -> Stop {
        Stop { at: -&self.at, lean: -self.lean }
    }
}
