//! Ordinal sums, incentives, and the products of Conway and of Norton.

use super::arithmetic::Known;
use super::{Arithmetic, Canonical, Player};
use crate::base::{Budget, Count, Result};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;
use itertools::iproduct;

impl Arithmetic {
    /// `base : branch`, where a move in the base ends the branch. The base counts by its options, not by its value.
    pub fn ordinal_sum(&mut self, base: &[Vec<Canonical>; 2], branch: &Canonical) -> Result<Canonical> {
        self.grafted(base, branch, &mut self.nothing_known())
    }

    fn grafted(&mut self, base: &[Vec<Canonical>; 2], branch: &Canonical, known: &mut Known) -> Result<Canonical> {
        self.remembered(known, branch.clone(), |this, known| {
            let mut sides = this.map_options(branch, |this, _, option| this.grafted(base, option, known))?;
            for (side, own) in sides.iter_mut().zip(base) {
                side.extend_from_slice(own);
            }
            this.with_options(sides)
        })
    }

    /// What `players` gain by their moves in the canonical form, without a gain that another exceeds.
    pub fn incentives(&mut self, value: &Canonical, players: &[Player]) -> Result<Vec<Canonical>> {
        let mut best = Vec::new();
        for &player in players {
            for option in value.listed_options(player)? {
                let (more, less) = if player == Player::Left { (&option, value) } else { (value, &option) };
                let gain = self.subtract(more, less)?;
                self.offer(Player::Left, &mut best, gain)?;
            }
        }
        best.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
        Ok(best)
    }

    /// The sum of so many copies, by doubling.
    fn multiple(&mut self, copies: &IBig, value: &Canonical) -> Result<Canonical> {
        let size = copies.unsigned_abs();
        let mut sum = Canonical::ZERO;
        for bit in (0..size.bit_len()).rev() {
            self.budget.check()?;
            sum = self.add(&sum, &sum)?;
            if size.bit(bit) {
                sum = self.add(&sum, value)?;
            }
        }
        if *copies < IBig::ZERO { self.negate(&sum) } else { Ok(sum) }
    }

    /// The product of two canonical forms, by the rule that multiplies numbers.
    pub fn conway_product(&mut self, a: &Canonical, b: &Canonical) -> Result<Canonical> {
        self.product(a, b, &mut self.nothing_known())
    }

    fn product(&mut self, a: &Canonical, b: &Canonical, known: &mut Known<[Canonical; 2]>) -> Result<Canonical> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return Canonical::number(&(a * b));
        }
        if let (Some(a), Some(b)) = (a.as_nimber(), b.as_nimber()) {
            return nim_product(&a, &b, &self.budget).map(Canonical::nimber);
        }
        if let Some((copies, other)) = a.as_integer().zip(Some(b)).or(b.as_integer().zip(Some(a))) {
            return self.multiple(&copies, other);
        }
        self.remembered(known, [a.clone(), b.clone()], |this, known| {
            let mut sides = [Vec::new(), Vec::new()];
            for (in_a, in_b) in iproduct!(Player::BOTH, Player::BOTH) {
                let player = if in_a == in_b { Player::Left } else { Player::Right };
                for x in a.listed_options(in_a)? {
                    for y in b.listed_options(in_b)? {
                        let xb = this.product(&x, b, known)?;
                        let ay = this.product(a, &y, known)?;
                        let sum = this.add(&xb, &ay)?;
                        let xy = this.product(&x, &y, known)?;
                        let option = this.subtract(&sum, &xy)?;
                        this.offer(player, &mut sides[player as usize], option)?;
                    }
                }
            }
            this.with_best(sides)
        })
    }

    /// `value` copies of a positive `unit`, even if `value` is no integer.
    pub fn norton_product(&mut self, value: &Canonical, unit: &Canonical) -> Result<Canonical> {
        let incentives = self.incentives(unit, &Player::BOTH)?;
        let steps = incentives
            .iter()
            .map(|incentive| self.add(unit, incentive))
            .collect::<Result<Vec<_>>>()?;
        self.scaled(value, unit, &steps, &mut self.nothing_known())
    }

    fn scaled(
        &mut self,
        value: &Canonical,
        unit: &Canonical,
        steps: &[Canonical],
        known: &mut Known,
    ) -> Result<Canonical> {
        self.remembered(known, value.clone(), |this, known| {
            if let Some(copies) = value.as_integer() {
                return this.multiple(&copies, unit);
            }
            let scaled = this.map_options(value, |this, _, option| this.scaled(option, unit, steps, known))?;
            let mut sides = [Vec::new(), Vec::new()];
            for player in Player::BOTH {
                for (option, step) in iproduct!(&scaled[player as usize], steps) {
                    sides[player as usize].push(this.credit(player, option, step)?);
                }
            }
            this.with_options(sides)
        })
    }
}

/// Splits both factors at a Fermat power F, which multiplies what is below it as usual, and has F * F = F + F/2.
fn nim_product(a: &Count, b: &Count, budget: &Budget) -> Result<Count> {
    if a.bit_len().min(b.bit_len()) <= 1 {
        return Ok(a * b);
    }
    budget.check()?;
    let half = a.bit_len().max(b.bit_len()).next_power_of_two() / 2;
    let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|factor| factor.clone().split_bits(half));
    let low = nim_product(&a_low, &b_low, budget)?;
    let high = nim_product(&a_high, &b_high, budget)?;
    let crossed = nim_product(&(a_low ^ a_high), &(b_low ^ b_high), budget)?;
    Ok(((crossed ^ &low) << half) ^ low ^ nim_product(&high, &(Count::ONE << (half - 1)), budget)?)
}
