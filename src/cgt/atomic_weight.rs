//! How many ups an infinitesimal is worth beside a remote star, as in section II.7 of Siegel's *Combinatorial Game Theory*.

use super::arithmetic::Known;
use super::dyadic::Stop;
use super::measures::{is_all_small, remote_star};
use super::{Arithmetic, Canonical, Player};
use crate::base::{Error, Result};
use dashu_int::IBig;
use dashu_ratio::RBig;

impl Arithmetic {
    pub fn atomic_weight(&mut self, value: &Canonical) -> Result<Canonical> {
        if !value.is_infinitesimal() {
            return Err(Error::mistake(format!(
                "{} has no atomic weight, because it is not infinitesimal",
                value.abbreviated(60)
            ))
            .with_advice("both its stops would have to be 0"));
        }
        let remote = Canonical::nimber(remote_star(value, &self.budget)?);
        let weight = self.weight(value, &remote, &mut self.nothing_known())?;
        // The calculus is a theorem only for all-small games. For the others, its result is put to the test.
        if is_all_small(value, &self.budget)? || self.weighs(value, &weight)? {
            return Ok(weight);
        }
        Err(Error::mistake(format!(
            "{} is not all-small, and the calculus of atomic weights fails on it",
            value.abbreviated(60)
        )))
    }

    /// The definition: `value` differs from `weight` ups by less than an up plus a remote star.
    pub(super) fn weighs(&mut self, value: &Canonical, weight: &Canonical) -> Result<bool> {
        let ups = self.norton_product(weight, &Canonical::up())?;
        let rest = self.subtract(value, &ups)?;
        let blurred = self.add(&rest, &Canonical::nimber(remote_star(&rest, &self.budget)?))?;
        Ok(self.at_most(&Canonical::down(), &blurred)? && self.at_most(&blurred, &Canonical::up())?)
    }

    fn weight(&mut self, value: &Canonical, remote: &Canonical, known: &mut Known) -> Result<Canonical> {
        if let Some(name) = value.name() {
            return Canonical::number(&name.ups.clone().into());
        }
        self.remembered(known, value.clone(), |this, known| {
            let two = Canonical::number(&RBig::from(2))?;
            let [left, right] = this.map_options(value, |this, player, option| {
                let weight = this.weight(option, remote, known)?;
                this.credit(player.opponent(), &weight, &two)
            })?;
            let guess = this.with_options([left.clone(), right.clone()])?;
            // Where several integers fit between the options, the remote star says which end of them counts.
            let integer = match guess.as_integer() {
                None => return Ok(guess),
                _ if this.at_most(remote, value)? => right.iter().map(|bound| below(&bound.stop(Player::Left))).min(),
                _ if this.at_most(value, remote)? => {
                    left.iter().map(|bound| -below(&-&bound.stop(Player::Right))).max()
                }
                _ => None,
            };
            Canonical::number(&integer.unwrap_or_default().into())
        })
    }
}

/// The greatest integer that is less than a stop.
fn below(stop: &Stop) -> IBig {
    if stop.lean > 0 {
        stop.at.exact().floor()
    } else {
        stop.at.exact().ceil() - IBig::ONE
    }
}
