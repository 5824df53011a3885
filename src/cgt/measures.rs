//! A value's birthday, and its mean and temperature from its thermograph.

use super::shape::{Shape, UpStar};
use super::{Canonical, Player};
use crate::base::{Budget, Count, Result, deeper};
use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub fn birthday(value: &Canonical, known: &mut FxHashMap<Canonical, Count>, budget: &Budget) -> Result<Count> {
    if let Some(UpStar { ups, star }) = value.name() {
        // Each move by the player who is behind takes off one up and adds a star, until only a nimber is left.
        let ups = ups.unsigned_abs();
        let last_star = if ups.is_zero() { star.clone() } else { (star ^ (&ups & Count::ONE)).max(Count::ONE) };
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

/// The mean and the temperature. A number with denominator d has temperature -1/d.
pub fn mast(value: &Canonical, budget: &Budget) -> Result<(RBig, RBig)> {
    let shift = value.shift.exact();
    if value.shape.is_none() {
        let temperature = RBig::from_parts(IBig::NEG_ONE, shift.denominator().clone());
        return Ok((shift, temperature));
    }
    let walls = thermograph(value.shape(), &mut FxHashMap::default(), budget)?;
    let (temperature, mean) = walls[0].top().clone();
    Ok((mean + shift, temperature))
}

/// A stop as a function of the tax on moving: corners `(tax, stop)` from a tax of 0 up, and constant after the last.
/// Right's wall is negated, so that each player wants their own wall high.
#[derive(Clone)]
struct Wall(Vec<(RBig, RBig)>);

impl Wall {
    fn top(&self) -> &(RBig, RBig) {
        &self.0[self.0.len() - 1]
    }

    fn at(&self, tax: &RBig) -> RBig {
        let after = self.0.partition_point(|corner| corner.0 <= *tax);
        let (from, stop) = &self.0[after - 1];
        self.0.get(after).map_or_else(|| stop.clone(), |(to, next)| stop + (next - stop) * (tax - from) / (to - from))
    }

    fn taxes(&self, other: &Self) -> Vec<RBig> {
        self.0.iter().merge(&other.0).map(|corner| corner.0.clone()).dedup().collect()
    }

    fn max(self, other: Self) -> Self {
        let taxes = self.taxes(&other);
        let gap = |tax: &RBig| self.at(tax) - other.at(tax);
        let crossings = taxes.iter().tuple_windows().filter_map(|(from, to)| {
            let (before, after) = (gap(from), gap(to));
            (&before * &after < RBig::ZERO).then(|| root(from, to, before, after))
        });
        let all = crossings.merge(taxes.iter().cloned());
        Self(all.map(|tax| (tax.clone(), self.at(&tax).max(other.at(&tax)))).collect())
    }
}

/// Where the line through `(from, before)` and `(to, after)` is zero.
fn root(from: &RBig, to: &RBig, before: RBig, after: RBig) -> RBig {
    from + (to - from) * &before / (&before - after)
}

fn thermograph(
    shape: Option<&Shape>,
    known: &mut FxHashMap<u64, Rc<[Wall; 2]>>,
    budget: &Budget,
) -> Result<Rc<[Wall; 2]>> {
    let upright = || Wall(vec![(RBig::ZERO, RBig::ZERO)]);
    let Some(shape) = shape.filter(|shape| shape.name.is_none()) else { return Ok(Rc::new([upright(), upright()])) };
    if let Some(walls) = known.get(&shape.id) {
        return Ok(walls.clone());
    }
    let mut untaxed = |player: Player| -> Result<Wall> {
        let mut best: Option<Wall> = None;
        for option in shape.side(player) {
            budget.check()?;
            let walls = deeper(|| thermograph(option.shape(), known, budget))?;
            let gain = if player == Player::Left { option.shift.exact() } else { -option.shift.exact() };
            let reply = &walls[player.opponent() as usize].0;
            let wall = Wall(reply.iter().map(|(tax, stop)| (tax.clone(), &gain - stop)).collect());
            best = Some(best.into_iter().fold(wall, Wall::max));
        }
        Ok(best.unwrap_or_else(upright))
    };
    let (left, right) = (untaxed(Player::Left)?, untaxed(Player::Right)?);
    let width = |tax: &RBig| left.at(tax) + right.at(tax) - tax - tax;
    let taxes = left.taxes(&right);
    let temperature = match taxes.iter().position(|tax| width(tax) <= RBig::ZERO) {
        Some(0) => RBig::ZERO,
        Some(met) => root(&taxes[met - 1], &taxes[met], width(&taxes[met - 1]), width(&taxes[met])),
        None => (&left.top().1 + &right.top().1) / RBig::from(2),
    };
    let walls = Rc::new([left, right].map(|wall| {
        let below = wall.0.iter().map(|corner| &corner.0).take_while(|&tax| *tax < temperature);
        Wall(below.chain([&temperature]).map(|tax| (tax.clone(), wall.at(tax) - tax)).collect())
    }));
    known.insert(shape.id, walls.clone());
    Ok(walls)
}
