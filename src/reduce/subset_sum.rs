//! Subset Sum, and a direct algorithm that knows nothing of games.

use super::Decidable;
use crate::base::{Budget, Count, Error, Lease, Result};
use dashu_base::BitTest;
use itertools::Itertools;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SubsetSum {
    /// Never empty.
    pub(super) items: Vec<Count>,
    pub(super) target: Count,
}

impl SubsetSum {
    pub fn new(items: Vec<Count>, target: Count) -> Result<Self> {
        if items.is_empty() {
            return Err(Error::mistake("expected at least one item, found none")
                .with_advice("with no items there is no game: the block L would have a negative size"));
        }
        Ok(Self { items, target })
    }

    /// The different sums of subsets of `items`, up to the target and in order.
    fn sums(&self, items: &[Count], lease: &mut Lease, budget: &Budget) -> Result<Vec<Count>> {
        let bytes = size_of::<Count>() + self.target.bit_len() / 8;
        let mut sums = vec![Count::ZERO];
        for item in items {
            let room = 2 * sums.len();
            lease.grow(room.saturating_mul(bytes))?;
            let with_item = sums.iter().map(|sum| sum + item).take_while(|sum| *sum <= self.target);
            let mut merged = Vec::with_capacity(room);
            for sum in sums.iter().cloned().merge(with_item).dedup() {
                budget.check()?;
                merged.push(sum);
            }
            lease.shrink((room + sums.len() - 1 - merged.len()) * bytes);
            sums = merged;
        }
        Ok(sums)
    }
}

impl Decidable for SubsetSum {
    fn name(&self) -> &'static str {
        "subset_sum"
    }

    fn script(&self) -> String {
        format!("subset_sum([{}], {})", self.items.iter().join(", "), self.target)
    }

    fn decide(&self, budget: &Budget) -> Result<bool> {
        let (front, back) = self.items.split_at(self.items.len() / 2);
        let mut lease = budget.lease();
        let front = self.sums(front, &mut lease, budget)?;
        let back = self.sums(back, &mut lease, budget)?;
        let missing = back.iter().rev().map(|sum| &self.target - sum);
        Ok(front.into_iter().merge_join_by(missing, Count::cmp).any(|met| met.is_both()))
    }

    fn method(&self) -> &'static str {
        "matching the sums of two halves (Horowitz and Sahni)"
    }
}
