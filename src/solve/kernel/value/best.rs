//! The options of a position that no other dominates, as they are gathered.

use crate::base::Result;
use crate::cgt::{Arithmetic, Canonical, Player, SmallNumber};

/// Of the options that are small numbers only the best counts, and it is kept apart, where comparing takes one instruction.
#[derive(Default)]
pub struct BestOptions {
    numbers: [Option<SmallNumber>; 2],
    others: [Vec<Canonical>; 2],
}

impl BestOptions {
    #[inline(always)]
    pub fn has_only_numbers(&self) -> bool {
        self.others.iter().all(Vec::is_empty)
    }

    #[inline(always)]
    pub fn offer_number(&mut self, player: Player, number: SmallNumber) {
        let best = self.numbers[player as usize].get_or_insert(number);
        *best = if player == Player::Left {
            number.max(*best)
        } else {
            number.min(*best)
        };
    }

    #[inline(always)]
    pub fn offer(&mut self, player: Player, option: Canonical, arithmetic: &mut Arithmetic) -> Result<()> {
        match option.as_small_number() {
            Some(number) => self.offer_number(player, number),
            None => arithmetic.offer(player, &mut self.others[player as usize], option)?,
        }
        Ok(())
    }

    /// The value of the game with these options.
    #[inline(always)]
    pub fn into_value(mut self, arithmetic: &mut Arithmetic) -> Result<Canonical> {
        let [left, right] = self.numbers;
        if self.has_only_numbers()
            && let Some(value) = SmallNumber::simplest_between(left, right)
        {
            return Ok(value);
        }
        for player in Player::BOTH {
            if let Some(number) = self.numbers[player as usize] {
                arithmetic.offer(player, &mut self.others[player as usize], number.into())?;
            }
        }
        arithmetic.with_best(self.others)
    }
}
