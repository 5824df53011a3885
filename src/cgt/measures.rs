//! What can be read off a canonical form's tree.

use super::dyadic::Dyadic;
use super::shape::{Shape, UpStar};
use super::{Canonical, Player};
use crate::base::{Budget, Count, Result, deeper};
use dashu_base::UnsignedAbs;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn birthday(value: &Canonical, known: &mut FxHashMap<Canonical, Count>, budget: &Budget) -> Result<Count> {
    if let Some(UpStar { ups, star }) = value.name() {
        // Each move by the player who is behind takes off one up and adds a star, until only a nimber is left.
        let ups = ups.unsigned_abs();
        let last_star = if ups.is_zero() {
            star.clone()
        } else {
            (star ^ (&ups & Count::ONE)).max(Count::ONE)
        };
        return Ok(value.shift.birthday() + ups + last_star);
    }
    if let Some(day) = known.get(value) {
        return Ok(day.clone());
    }
    budget.check()?;
    let mut day = Count::ZERO;
    for option in Player::BOTH.into_iter().flat_map(|player| value.options(player)) {
        day = day.max(deeper(|| birthday(&option, known, budget))? + 1u8);
    }
    known.insert(value.clone(), day.clone());
    Ok(day)
}

/// The shapes that play can reach without passing a value that has a name.
fn shapes_within<'v>(value: &'v Canonical, budget: &Budget) -> Result<Vec<&'v Shape>> {
    let mut shapes = Vec::from_iter(value.shape());
    let mut seen = FxHashSet::default();
    let mut next = 0;
    while let Some(&shape) = shapes.get(next) {
        budget.check()?;
        let options = shape.sides.iter().flatten().filter(|_| shape.name.is_none());
        shapes.extend(options.filter_map(Canonical::shape).filter(|below| seen.insert(below.id)));
        next += 1;
    }
    Ok(shapes)
}

/// Whether play in the canonical form never leaves just one player with a move.
pub fn is_all_small(value: &Canonical, budget: &Budget) -> Result<bool> {
    let options = shapes_within(value, budget)?
        .into_iter()
        .flat_map(|shape| shape.sides.iter().flatten());
    Ok(options.chain([value]).all(|position| position.shift == Dyadic::ZERO))
}

/// The size of a nimber that is larger than any in the canonical form, and than `*`.
pub fn remote_star(value: &Canonical, budget: &Budget) -> Result<Count> {
    let names = shapes_within(value, budget)?
        .into_iter()
        .filter_map(|shape| shape.name.as_ref());
    Ok((names.map(|name| name.star.clone()).max().unwrap_or_default() | Count::ONE) + 1u8)
}
