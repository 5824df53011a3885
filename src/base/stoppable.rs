//! Lets work that cannot return an error, such as `Eq` and `Ord`, notice that the budget has been stopped.
//!
//! Such work then gives up with a meaningless answer, so whoever asked for it checks the budget before using that.

use super::{Budget, Result};
use itertools::Itertools;
use std::cell::RefCell;
use std::cmp::Ordering;

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

/// Runs `work` with `budget` as the one that this thread heeds.
pub fn under<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Budget>);
    impl Drop for Restore {
        fn drop(&mut self) {
            BUDGET.set(self.0.take());
        }
    }
    let _outer = Restore(BUDGET.replace(Some(budget.clone())));
    work()
}

/// The budget that this thread heeds, or else one that is never stopped.
pub fn budget() -> Budget {
    BUDGET.with_borrow(Option::clone).unwrap_or_default()
}

pub fn check() -> Result<()> {
    BUDGET.with_borrow(|budget| budget.as_ref().map_or(Ok(()), Budget::check))
}

pub fn is_stopped() -> bool {
    check().is_err()
}

/// A stable sort that gives up on a stop. The standard one would panic at an `order` that has given up.
pub fn sorted_by<T>(mut items: Vec<T>, order: &impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    if items.len() <= 16 {
        for last in 1..items.len() {
            let place = items[..last].partition_point(|earlier| order(earlier, &items[last]).is_le());
            items[place..=last].rotate_right(1);
        }
        return items;
    }
    let second = items.split_off(items.len() / 2);
    let (mut first, second) = if is_stopped() {
        (items, second)
    } else {
        (sorted_by(items, order), sorted_by(second, order))
    };
    if is_stopped() || order(&first[first.len() - 1], &second[0]).is_le() {
        first.extend(second);
        return first;
    }
    first
        .into_iter()
        .merge_by(second, |a, b| is_stopped() || order(a, b).is_le())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sort_agrees_with_the_standard_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..70).chain([1000]) {
            let items: Vec<(u8, usize)> = (0..length).map(|index| (random.u8(..9), index)).collect();
            let expected = items.iter().copied().sorted_by_key(|item| item.0).collect_vec();
            assert_eq!(sorted_by(items, &|a, b| a.0.cmp(&b.0)), expected);
        }
    }
}
