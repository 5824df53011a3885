//! Cooling, heating and the reduced canonical form, as in sections II.5 and II.6 of Siegel's *Combinatorial Game Theory*.

use super::arithmetic::Known;
use super::dyadic::Dyadic;
use super::thermograph::KnownWalls;
use super::{Arithmetic, Canonical, Player, Thermograph};
use crate::base::Result;
use dashu_ratio::RBig;
use itertools::Itertools;

impl Arithmetic {
    /// The game with a `tax` above -1 on each move, or its mean if the tax is above its temperature.
    pub fn cool(&mut self, value: &Canonical, tax: &RBig) -> Result<Canonical> {
        if tax.is_zero() {
            return Ok(value.clone());
        }
        self.cooled(value, tax, &mut KnownWalls::default(), &mut self.nothing_known())
    }

    fn cooled(
        &mut self,
        value: &Canonical,
        tax: &RBig,
        walls: &mut KnownWalls,
        known: &mut Known,
    ) -> Result<Canonical> {
        if value.as_integer().is_some() {
            return Ok(value.clone());
        }
        self.remembered(known, value.clone(), |this, known| {
            let Thermograph { mean, temperature, .. } = Thermograph::of(value, walls, &this.budget)?;
            if *tax > temperature {
                return Canonical::number(&mean);
            }
            let paid = Canonical::number(tax)?;
            let sides = this.map_options(value, |this, player, option| {
                let cooled = this.cooled(option, tax, walls, known)?;
                this.credit(player.opponent(), &cooled, &paid)
            })?;
            this.with_options(sides)
        })
    }

    /// The game with a `bonus` for each move, until it is a number.
    pub fn heat(&mut self, value: &Canonical, bonus: &Canonical) -> Result<Canonical> {
        self.heated(value, bonus, &mut self.nothing_known())
    }

    fn heated(&mut self, value: &Canonical, bonus: &Canonical, known: &mut Known) -> Result<Canonical> {
        if value.shape.is_none() {
            return Ok(value.clone());
        }
        self.remembered(known, value.clone(), |this, known| {
            let sides = this.map_options(value, |this, player, option| {
                let heated = this.heated(option, bonus, known)?;
                this.credit(player, &heated, bonus)
            })?;
            this.with_options(sides)
        })
    }

    /// The simplest game that differs from `value` by an infinitesimal (Calistrate; Grossman and Siegel).
    pub fn reduced_form(&mut self, value: &Canonical) -> Result<Canonical> {
        self.reduced(value, &mut self.nothing_known())
    }

    fn reduced(&mut self, value: &Canonical, known: &mut Known) -> Result<Canonical> {
        if value.is_numberish() {
            return Ok(Canonical::dyadic(value.shift.clone()));
        }
        self.remembered(known, value.clone(), |this, known| {
            let [left, right] = this.map_options(value, |this, _, option| this.reduced(option, known))?;
            let sides = [
                this.essential(value, Player::Left, left)?,
                this.essential(value, Player::Right, right)?,
            ];
            this.with_options(sides)
        })
    }

    /// The reduced `options` of a hot game, with those bypassed or dropped that are reversible or dominated up to an
    /// infinitesimal.
    fn essential(&mut self, game: &Canonical, player: Player, mut options: Vec<Canonical>) -> Result<Vec<Canonical>> {
        let mut kept: Vec<Canonical> = Vec::new();
        'options: while let Some(option) = options.pop() {
            // A number that is not dominated is not reversible either.
            if option.shape.is_some() {
                for reply in option.options(player.opponent()) {
                    if self.nearly_prefers(player, game, &reply)? {
                        options.extend(reply.options(player));
                        continue 'options;
                    }
                }
            }
            for other in std::mem::take(&mut kept) {
                if !self.nearly_prefers(player, &option, &other)? {
                    kept.push(other);
                }
            }
            let rivals = kept.iter().map(|other| self.nearly_prefers(player, other, &option));
            if !rivals.process_results(|mut rivals| rivals.contains(&true))? {
                kept.push(option);
            }
        }
        Ok(kept)
    }

    /// Whether `player` likes `a` at least as much as `b`, up to an infinitesimal.
    fn nearly_prefers(&mut self, player: Player, a: &Canonical, b: &Canonical) -> Result<bool> {
        let lead = if player == Player::Left {
            self.subtract(a, b)?
        } else {
            self.subtract(b, a)?
        };
        Ok(lead.stop(Player::Right).at >= Dyadic::ZERO)
    }
}
