//! The arithmetic of values, for any number of threads.

use super::shape::Shape;
use super::{Arithmetic, Canonical, Thermograph, measures};
use crate::base::budget::Reclaim;
use crate::base::{Budget, Count, Result, lock};
use std::sync::{Arc, Mutex, MutexGuard};

/// The calculators that no thread is using, with what they have cached.
#[derive(Default)]
pub struct Calculators(Arc<Idle>);

#[derive(Default)]
struct Idle(Mutex<Vec<Arithmetic>>);

impl Calculators {
    pub fn under<'a>(&'a self, budget: &'a Budget) -> Values<'a> {
        Values { idle: &self.0, budget }
    }
}

impl Reclaim for Idle {
    fn release_some(&self) -> bool {
        let released = self.lock().pop();
        released.map(drop).inspect(|()| Shape::sweep()).is_some()
    }
}

impl Idle {
    fn lock(&self) -> MutexGuard<'_, Vec<Arithmetic>> {
        lock(&self.0)
    }
}

/// Arithmetic under a budget.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    idle: &'a Arc<Idle>,
    budget: &'a Budget,
}

impl Values<'_> {
    /// Lends a calculator for a long job. No lock is held meanwhile.
    pub fn with<T>(self, job: impl FnOnce(&mut Arithmetic) -> T) -> T {
        let idle = self.idle.lock().pop();
        let mut arithmetic = idle.unwrap_or_else(|| {
            self.budget.reclaim_from(Arc::downgrade(self.idle) as _);
            Arithmetic::new(self.budget)
        });
        let answer = job(&mut arithmetic);
        self.idle.lock().push(arithmetic);
        answer
    }

    pub fn add(self, a: &Canonical, b: &Canonical) -> Result<Canonical> {
        self.with(|arithmetic| arithmetic.add(a, b))
    }

    pub fn negate(self, value: &Canonical) -> Result<Canonical> {
        self.with(|arithmetic| arithmetic.negate(value))
    }

    /// `None` if the games are confused with each other.
    #[cfg(test)]
    pub fn compare(self, a: &Canonical, b: &Canonical) -> Result<Option<std::cmp::Ordering>> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        self.with(|arithmetic| {
            Ok(match (arithmetic.at_most(a, b)?, arithmetic.at_most(b, a)?) {
                (true, true) => Some(Equal),
                (true, false) => Some(Less),
                (false, is_at_least) => is_at_least.then_some(Greater),
            })
        })
    }

    /// The value of `{left | right}`.
    #[expect(
        clippy::wrong_self_convention,
        reason = "it is the value that comes from the options"
    )]
    pub fn from_options(self, left: Vec<Canonical>, right: Vec<Canonical>) -> Result<Canonical> {
        self.with(|arithmetic| arithmetic.with_options([left, right]))
    }

    /// The height of the canonical form's tree.
    pub fn birthday(self, value: &Canonical) -> Result<Count> {
        measures::birthday(value, &mut Default::default(), self.budget)
    }

    pub fn is_all_small(self, value: &Canonical) -> Result<bool> {
        measures::is_all_small(value, self.budget)
    }

    pub fn thermograph(self, value: &Canonical) -> Result<Thermograph> {
        Thermograph::of(value, &mut Default::default(), self.budget)
    }
}
