//! The value of the small components, which a search for the winner carries beside the large ones.

use crate::base::digest::{Digest, Digester};
use crate::base::{Budget, Memo, Result};
use crate::cgt::{Canonical, Player, Values};
use crate::solve::kernel::Interner;
use dashu_ratio::RBig;
use std::sync::{Arc, OnceLock};

/// The bytes of a `SmallSum` that a cache keeps alive.
pub const BYTES_PER_SUM: usize = 128;

pub struct SmallSum {
    pub value: Canonical,
    /// Equal numbers mean equal values. A value gets a new number once the interner has forgotten it.
    pub number: u64,
    /// For each player, a number of spare moves that they like no better than the value. It may be negative.
    pub worth: [i32; 2],
    digest: OnceLock<Digest>,
}

impl SmallSum {
    /// Each thread makes its own copy, so that counting references costs little.
    pub fn of(value: Canonical, numbers: &Interner<Canonical>, values: Values<'_>) -> Result<Arc<Self>> {
        let (left_stop, right_stop) = value.stops();
        let mut worth = [0; 2];
        for (player, sign, stop) in [(Player::Left, 1, right_stop), (Player::Right, -1, -left_stop)] {
            let floor = i32::try_from(stop.floor()).unwrap_or(if stop < RBig::ZERO { i32::MIN } else { i32::MAX });
            let floor = floor.clamp(i32::MIN / 4, i32::MAX / 4);
            let integer = Canonical::number(&RBig::from(sign * floor))?;
            let is_enough = values.with(|arithmetic| arithmetic.prefers(player, &value, &integer))?;
            worth[player as usize] = floor - i32::from(!is_enough);
        }
        Ok(Arc::new(Self {
            number: numbers.number(&value),
            value,
            worth,
            digest: OnceLock::new(),
        }))
    }

    /// Unlike the number, this is the same in every process.
    pub fn digest(&self) -> Digest {
        *self
            .digest
            .get_or_init(|| Digester::default().bytes(self.value.to_stored().to_string()).digest())
    }
}

/// One thread's memory of sums and options, by the numbers of their terms.
pub struct SmallSums {
    pub sums: Memo<(u64, u64), Arc<SmallSum>>,
    pub options: Memo<(u64, Player), Arc<[Arc<SmallSum>]>>,
}

impl SmallSums {
    pub fn new(budget: &Budget) -> Self {
        let share = 16 * budget.most_threads();
        Self {
            sums: Memo::new(budget, share),
            options: Memo::new(budget, share),
        }
    }
}
