//! What the steps so far have shown, and what follows from it for a sum.
//!
//! Of an impartial part, a fact gives its nimber, some nimbers that it has not, or another part that is isomorphic to it. The
//! nimber of a sum is the xor of those of its parts (Sprague and Grundy). Of any other position, a fact gives a payoff that one
//! player can force.

use super::parts::{BYTES_PER_POSITION, Choice, Part, Split};
use super::require;
use crate::base::{Budget, Count, Error, Lease, Result};
use crate::cgt::Player;
use crate::games::Payoff;
use dashu_base::BitTest;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

const NOTHING_NEW: &str = "it says nothing new";

enum Fact {
    Nimber(Count),
    /// Bit k is set if the nimber is not k.
    Not(Count),
    /// The part is isomorphic to the one with this index, which is no image itself, and stands for it.
    Image(usize),
}

/// A part of a sum whose nimber is not known.
pub struct Unknown<'a> {
    /// Its place in the sum.
    pub index: usize,
    /// The part, or the one that stands for it.
    pub part: &'a Part,
    /// The nimbers that it has not, as bits, unless no step has been about it.
    pub refuted: Option<&'a Count>,
}

/// What a player is sure to get at least.
#[derive(Clone, Copy)]
pub struct Guarantee {
    pub payoff: Payoff,
    /// How many such facts had been shown by then. Play that follows ever earlier facts must come to an end.
    pub since: usize,
}

/// What a guarantee is about: what `player` gets from `part` when `mover` starts.
#[derive(PartialEq, Eq, Hash)]
struct Guaranteed {
    part: Part,
    mover: Player,
    player: Player,
}

pub struct Facts {
    nimbers: IndexMap<Part, Fact, FxBuildHasher>,
    payoffs: FxHashMap<Guaranteed, Guarantee>,
    count: usize,
    lease: Lease,
}

impl Facts {
    pub fn new(budget: &Budget) -> Self {
        Self {
            nimbers: IndexMap::default(),
            payoffs: FxHashMap::default(),
            count: 0,
            lease: budget.lease(),
        }
    }

    /// The representative of `part`, and what is known of its nimber.
    fn find<'a>(&'a self, part: &'a Part) -> (&'a Part, Option<&'a Fact>) {
        match self.nimbers.get(part) {
            Some(&Fact::Image(index)) if let Some((image, fact)) = self.nimbers.get_index(index) => (image, Some(fact)),
            fact => (part, fact),
        }
    }

    /// The part that stands for all those that have been shown isomorphic to it.
    pub fn representative<'a>(&'a self, part: &'a Part) -> &'a Part {
        self.find(part).0
    }

    pub fn is_about(&self, part: &Part) -> bool {
        self.nimbers.contains_key(part)
    }

    /// The xor of the nimbers that are known, and the other parts. Two equal parts of Kayles cancel.
    pub fn sum<'a>(&'a self, split: &'a Split) -> (Count, SmallVec<[Unknown<'a>; 2]>) {
        let mut xor = split.heap.clone();
        let mut unknown = SmallVec::<[Unknown; 2]>::new();
        for (index, part) in split.parts.iter().enumerate() {
            match self.find(part) {
                (_, Some(Fact::Nimber(nimber))) => xor ^= nimber,
                (part, Some(Fact::Not(refuted))) => unknown.push(Unknown { index, part, refuted: Some(refuted) }),
                (part, _) => unknown.push(Unknown { index, part, refuted: None }),
            }
        }
        if unknown.len() > 1 {
            cancel_equal_pairs(&mut unknown);
        }
        (xor, unknown)
    }

    pub fn nimber(&self, split: &Split) -> Option<Count> {
        let (xor, unknown) = self.sum(split);
        (unknown.is_empty() && !split.lacks_nimber).then_some(xor)
    }

    /// Whether a position has this nimber, if that is known.
    pub fn has_nimber(&self, split: &Split, nimber: &Count) -> Option<bool> {
        if split.lacks_nimber {
            return None;
        }
        let (xor, unknown) = self.sum(split);
        let last = match &unknown[..] {
            [] => return Some(xor == *nimber),
            [last] => last,
            _ => return None,
        };
        // The one unknown part would have to make up the difference, and may be known not to.
        let needed = usize::try_from(xor ^ nimber).ok()?;
        if last.refuted?.bit(needed) { Some(false) } else { None }
    }

    /// What `player` is known to get at least when `mover` starts.
    pub fn payoff(&self, split: &Split, mover: Player, player: Player) -> Option<Guarantee> {
        if split.lacks_nimber {
            // A position without a nimber is never split, so it is its own only part.
            let part = split.parts[0].clone();
            return self.payoffs.get(&Guaranteed { part, mover, player }).copied();
        }
        let mover_loses = self.has_nimber(split, &Count::ZERO)?;
        let winner = if mover_loses { mover.opponent() } else { mover };
        Some(Guarantee { payoff: if winner == player { 1 } else { -1 }, since: 0 })
    }

    /// The same once `mover` has made a move, with its points.
    pub fn payoff_after(&self, choice: &Choice, mover: Player, player: Player) -> Option<Guarantee> {
        let rest = self.payoff(&choice.to, choice.next(mover), player)?;
        Some(Guarantee { payoff: rest.payoff + choice.gain(mover, player), ..rest })
    }

    pub fn add_nimber(&mut self, part: &Part, nimber: Count) -> Result<()> {
        let fact = self.entry(part)?;
        require(matches!(fact, Fact::Not(_)), NOTHING_NEW)?;
        *fact = Fact::Nimber(nimber);
        Ok(())
    }

    pub fn refute(&mut self, part: &Part, nimber: usize) -> Result<()> {
        match self.entry(part)? {
            Fact::Not(refuted) if !refuted.bit(nimber) => refuted.set_bit(nimber),
            _ => return Err(Error::failed(NOTHING_NEW)),
        }
        Ok(())
    }

    pub fn add_image(&mut self, part: &Part, image: &Part) -> Result<()> {
        let image = self.representative(image).clone();
        self.entry(&image)?;
        require(!self.is_about(part), "an earlier step was about this part")?;
        *self.entry(part)? = Fact::Image(self.nimbers.get_index_of(&image).expect("it was just entered"));
        Ok(())
    }

    pub fn add_payoff(&mut self, part: Part, mover: Player, player: Player, payoff: Payoff) -> Result<()> {
        self.lease.grow(2 * BYTES_PER_POSITION)?;
        self.count += 1;
        let old = self
            .payoffs
            .insert(Guaranteed { part, mover, player }, Guarantee { payoff, since: self.count });
        require(old.is_none_or(|old| old.payoff < payoff), NOTHING_NEW)
    }

    /// The fact about a part, which at first is that nothing has been refuted.
    fn entry(&mut self, part: &Part) -> Result<&mut Fact> {
        let held = match part {
            Part::Kayles { left, .. } => left.bit_len() / 8,
            Part::Token { heaps, .. } => heaps.len(),
            Part::Other(..) => BYTES_PER_POSITION,
        };
        let entry = self.nimbers.entry(part.clone());
        if matches!(entry, indexmap::map::Entry::Vacant(_)) {
            self.lease.grow(held + 2 * size_of::<(Part, Fact)>())?;
        }
        Ok(entry.or_insert(Fact::Not(Count::ZERO)))
    }

    /// Every part that stands for itself.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.nimbers
            .iter()
            .filter(|(_, fact)| !matches!(fact, Fact::Image(_)))
            .map(|(part, _)| part)
    }
}

/// Drops pairs of equal parts, since the second player answers a move in one with the same move in the other. That wins only
/// if play ends, which is known of Kayles alone. Of an odd number of copies the first stays.
fn cancel_equal_pairs(unknown: &mut SmallVec<[Unknown<'_>; 2]>) {
    let mut is_odd = FxHashMap::<&Part, bool>::default();
    for one in unknown.iter() {
        *is_odd.entry(one.part).or_default() ^= true;
    }
    unknown.retain(|one| !matches!(one.part, Part::Kayles { .. }) || is_odd.remove(one.part) == Some(true));
}
