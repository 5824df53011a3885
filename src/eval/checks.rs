//! Notices a check that had no case to check.

use crate::base::{Error, Place, lock};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The checks that the top-level statement in hand has run. One may well be empty some of the time, as in a loop.
#[derive(Default)]
pub struct Checks(Mutex<BTreeMap<(usize, usize), Check>>);

struct Check {
    place: Place,
    had_a_case: bool,
}

impl Checks {
    pub fn record(&self, place: &Place, had_a_case: bool) {
        let key = (place.bytes.start, place.source.text.as_ptr().addr());
        let mut checks = lock(&self.0);
        checks
            .entry(key)
            .or_insert_with(|| Check { place: place.clone(), had_a_case })
            .had_a_case |= had_a_case;
    }

    /// A warning for each check that never had a case. All checks are then forgotten.
    pub fn take_warnings(&self) -> Vec<Error> {
        let checks = std::mem::take(&mut *lock(&self.0));
        let warning = |check: Check| {
            Error::mistake("there was no case to check")
                .with_advice("a list is empty, a range runs backwards, or no item passes an `if`")
                .at(&check.place)
        };
        checks.into_values().filter(|check| !check.had_a_case).map(warning).collect()
    }
}
