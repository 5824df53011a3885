//! A game's value: its canonical form, held as a number plus a shared shape.

use super::dyadic::{Dyadic, Stop};
use super::shape::{Shape, Sides, UpStar};
use super::{Outcome, Player};
use crate::base::text::abbreviated;
use crate::base::{Count, Error, Result, counts, limits};
use dashu_int::IBig;
use dashu_ratio::RBig;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Ups and stars up to this size keep their options, since arithmetic reads them often.
const LISTED_UP_TO: u8 = 8;

/// The simplest form of a game. Equal games have the same one, so `==` is equality of games, and takes constant time.
///
/// Adding a number to a game that is none adds it to every option, so all translates of a form share one shape.
#[derive(Clone)]
pub struct Canonical {
    /// The left stop.
    pub(super) shift: Dyadic,
    /// `None` for a number.
    pub(super) shape: Option<Arc<Shape>>,
}

/// A number of ordinary size. It is quicker to pass about than a `Canonical`, since it owns no memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SmallNumber(i64);

impl SmallNumber {
    /// The 63 bits mean the same throughout the process.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.cast_unsigned() << 1 >> 1
    }

    /// The top bit is ignored.
    #[inline]
    pub fn of_bits(bits: u64) -> Self {
        Self((bits << 1).cast_signed() >> 1)
    }

    /// The value of the game with this best option for Left and this for Right, if that is a number.
    #[inline]
    pub fn simplest_between(left: Option<Self>, right: Option<Self>) -> Option<Canonical> {
        if left.zip(right).is_some_and(|(left, right)| left >= right) {
            return None;
        }
        let low = left.map(|left| Stop { at: Dyadic::Small(left.0), lean: 1 });
        let high = right.map(|right| Stop { at: Dyadic::Small(right.0), lean: -1 });
        Some(Canonical::dyadic(Dyadic::simplest(low.as_ref(), high.as_ref())))
    }
}

impl From<SmallNumber> for Canonical {
    #[inline]
    fn from(number: SmallNumber) -> Self {
        Self::dyadic(Dyadic::Small(number.0))
    }
}

impl Canonical {
    pub const ZERO: Self = Self::dyadic(Dyadic::ZERO);

    pub(super) const fn dyadic(shift: Dyadic) -> Self {
        Self { shift, shape: None }
    }

    pub fn number(number: &RBig) -> Result<Self> {
        Dyadic::new(number).map(Self::dyadic).ok_or_else(|| {
            let number = abbreviated(&number.to_string(), 60);
            Error::mistake(format!("{number} is no short game, because its denominator is not a power of two"))
                .with_advice("the numbers that are games with finitely many positions are those like 3, -1/2 and 5/8")
        })
    }

    pub fn nimber(star: Count) -> Self {
        Self::up_star(UpStar { ups: IBig::ZERO, star })
    }

    pub fn up() -> Self {
        Self::ups(IBig::ONE)
    }

    pub fn down() -> Self {
        Self::ups(IBig::NEG_ONE)
    }

    /// A multiple of up.
    pub fn ups(ups: IBig) -> Self {
        Self::up_star(UpStar { ups, star: Count::ZERO })
    }

    pub(super) fn up_star(name: UpStar) -> Self {
        if name == UpStar::default() {
            return Self::ZERO;
        }
        if let shape @ Some(_) = Shape::named(&name) {
            return Self { shift: Dyadic::ZERO, shape };
        }
        let most = IBig::from(LISTED_UP_TO);
        let is_small = name.star <= Count::from(LISTED_UP_TO) && -&most <= name.ups && name.ups <= most;
        let sides = match is_small {
            true if name.ups.is_zero() => {
                let smaller: Box<[Self]> = name.options(Player::Left).collect();
                [smaller.clone(), smaller]
            }
            true => Player::BOTH.map(|player| name.options(player).collect()),
            false => Sides::default(),
        };
        let sign = name.sign();
        let leans = [
            i8::from(sign != Some(Ordering::Less)),
            -i8::from(sign != Some(Ordering::Greater)),
        ];
        let stops = leans.map(|lean| Stop { at: Dyadic::ZERO, lean });
        Self {
            shift: Dyadic::ZERO,
            shape: Some(Shape::shared(Some(name), sides, stops)),
        }
    }

    /// The value of a form that is no number, and has no dominated or reversible option.
    pub(super) fn of_simplified(mut sides: [Vec<Self>; 2], stops: [Stop; 2]) -> Self {
        let shift = stops[0].at.clone();
        for side in &mut sides {
            for option in side.iter_mut() {
                option.shift = &option.shift - &shift;
            }
            side.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
        }
        let shape = match UpStar::with_options(&sides) {
            Some(name) => Self::up_star(name).shape,
            None => Some(Shape::shared(None, sides.map(Into::into), stops.map(|stop| stop.shifted(&-&shift)))),
        };
        Self { shift, shape }
    }

    /// Puts simple options first, in an order that does not depend on what was computed before.
    pub(super) fn rank(&self) -> impl Ord {
        (self.shape().map(|shape| (shape.height, shape.hash, shape.id)), &self.shift)
    }

    pub(super) fn shape(&self) -> Option<&Shape> {
        self.shape.as_deref()
    }

    pub(super) fn shifted(&self, by: &Dyadic) -> Self {
        Self { shift: &self.shift + by, shape: self.shape.clone() }
    }

    /// The ups and star that the value has besides its number, if that is all it has.
    pub(super) fn name(&self) -> Option<&UpStar> {
        static NOTHING: UpStar = UpStar { ups: IBig::ZERO, star: Count::ZERO };
        self.shape().map_or(Some(&NOTHING), |shape| shape.name.as_deref())
    }

    /// About what the value keeps alive, not counting its options' own shapes.
    pub fn bytes(&self) -> usize {
        self.shape().filter(|shape| shape.name.is_none()).map_or(0, Shape::bytes)
    }

    pub fn as_number(&self) -> Option<RBig> {
        self.shape.is_none().then(|| self.shift.exact())
    }

    #[inline]
    pub fn as_small_number(&self) -> Option<SmallNumber> {
        match (&self.shift, &self.shape) {
            (&Dyadic::Small(scaled), None) if scaled << 1 >> 1 == scaled => Some(SmallNumber(scaled)),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<IBig> {
        self.as_number().filter(RBig::is_int).map(|number| number.into_parts().0)
    }

    /// Whether it is a number plus an infinitesimal.
    pub fn is_numberish(&self) -> bool {
        self.stop(Player::Right).at == self.shift
    }

    pub fn is_infinitesimal(&self) -> bool {
        self.shift == Dyadic::ZERO && self.is_numberish()
    }

    pub fn as_nimber(&self) -> Option<Count> {
        self.name()
            .filter(|name| name.ups.is_zero() && self.shift == Dyadic::ZERO)
            .map(|name| name.star.clone())
    }

    #[inline]
    pub(super) fn stop(&self, first: Player) -> Stop {
        match (self.shape(), first) {
            (None, _) => Stop::on(self.shift.clone()),
            (Some(shape), Player::Left) => Stop { at: self.shift.clone(), lean: shape.left_stop.lean },
            (Some(shape), Player::Right) => shape.right_stop.shifted(&self.shift),
        }
    }

    /// The numbers that best play reaches when Left starts, and when Right does.
    pub fn stops(&self) -> (RBig, RBig) {
        (self.stop(Player::Left).at.exact(), self.stop(Player::Right).at.exact())
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::of(self.stop(Player::Left) > Stop::ZERO, self.stop(Player::Right) < Stop::ZERO)
    }

    /// The options of `player` in the canonical form. A large nimber has too many to collect.
    pub fn options(&self, player: Player) -> Box<dyn Iterator<Item = Self> + '_> {
        let shifted = |option: &Self| option.shifted(&self.shift);
        match self.shape() {
            None => Box::new(self.shift.option(player).map(Self::dyadic).into_iter()),
            Some(Shape { name: Some(name), .. }) => Box::new(name.options(player).map(move |option| shifted(&option))),
            Some(shape) => Box::new(shape.side(player).iter().map(shifted)),
        }
    }

    /// The same options, unless they are too many to go through.
    pub(super) fn listed_options(&self, player: Player) -> Result<Box<dyn Iterator<Item = Self> + '_>> {
        self.shape().map(|shape| shape.options(player)).transpose()?;
        Ok(self.options(player))
    }
}

impl Shape {
    #[inline]
    pub(super) fn options(&self, player: Player) -> Result<Cow<'_, [Canonical]>> {
        match (self.side(player), &self.name) {
            ([], Some(name)) => name.listed(player).map(Cow::Owned),
            (side, _) => Ok(Cow::Borrowed(side)),
        }
    }
}

impl UpStar {
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self { ups: &self.ups + &other.ups, star: &self.star ^ &other.star }
    }

    pub(super) fn negative(&self) -> Self {
        Self { ups: -&self.ups, star: self.star.clone() }
    }

    /// How the game compares with 0.
    pub(super) fn sign(&self) -> Option<Ordering> {
        let is_confused = if self.ups.is_zero() {
            !self.star.is_zero()
        } else {
            self.star.is_one() && (self.ups == IBig::ONE || self.ups == IBig::NEG_ONE)
        };
        (!is_confused).then(|| self.ups.cmp(&IBig::ZERO))
    }

    #[cold]
    fn listed(&self, player: Player) -> Result<Vec<Canonical>> {
        if self.ups.is_zero() {
            limits::NIMBER_OPTIONS.admit(&self.star)?;
        }
        Ok(self.options(player).collect())
    }

    fn options(&self, player: Player) -> impl Iterator<Item = Canonical> + use<> {
        let is_ahead = (self.ups > IBig::ZERO) == (player == Player::Left);
        let (nimbers, nearer) = match (self.ups.is_zero(), is_ahead) {
            (true, _) => (self.star.clone(), None),
            (false, true) => (Count::from(if self.sign().is_none() { 2u8 } else { 1 }), None),
            (false, false) => (Count::ZERO, Some(self.plus(&Self { ups: -self.ups.signum(), star: Count::ONE }))),
        };
        counts(Count::ZERO, nimbers)
            .map(Canonical::nimber)
            .chain(nearer.map(Canonical::up_star))
    }

    /// The name of the canonical form with these sorted options, if it has one.
    fn with_options(sides: &[Vec<Canonical>; 2]) -> Option<Self> {
        if !sides
            .iter()
            .flatten()
            .all(|option| option.shift == Dyadic::ZERO && option.name().is_some())
        {
            return None;
        }
        // Only one name can fit each of the three patterns in `options`.
        let beyond = |option: &Canonical, ups| option.name().map(|name| name.plus(&Self { ups, star: Count::ONE }));
        let nimber = Self { ups: IBig::ZERO, star: sides[0].len().into() };
        let guesses = [
            Some(nimber),
            beyond(&sides[1][0], IBig::ONE),
            beyond(&sides[0][0], IBig::NEG_ONE),
        ];
        guesses.into_iter().flatten().find(|guess| {
            Player::BOTH.into_iter().zip(sides).all(|(player, side)| {
                let mut options: Vec<Canonical> = guess.options(player).take(side.len() + 1).collect();
                options.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
                options == *side
            })
        })
    }
}

impl PartialEq for Canonical {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.shape.as_ref().map(Arc::as_ptr) == other.shape.as_ref().map(Arc::as_ptr) && self.shift == other.shift
    }
}

impl Eq for Canonical {}

impl Hash for Canonical {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.shape().map_or(0, |shape| shape.hash));
        self.shift.hash(state);
    }
}
