//! Classes of stored answers that have turned out to be unreliable.
//!
//! Each answer in a store records what computed it. A release that mends a wrong answer adds a row here, and from then
//! on the answers of that class are worked out again. Nothing is deleted from the store.

use crate::base::{Count, deeper};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Convention, Neighboring, Position};

/// A version of ngame: its major, minor and patch numbers.
pub type Release = [u32; 3];

/// The release whose records do not say what computed them.
pub const FIRST_RELEASE: Release = [0, 1, 0];

pub fn this_release() -> Release {
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    parts.map(|part| part.parse().expect("cargo checks that a version is numbers"))
}

/// What computed an answer.
pub struct Provenance {
    pub release: Release,
    /// The engine that was asked, if the record says.
    pub engine: Option<String>,
}

struct Retraction {
    /// The first release without the fault.
    mended_in: Release,
    /// The engine whose answers are in doubt, or `None` for all of them.
    engine: Option<&'static str>,
    may_have_touched: fn(&Position) -> bool,
}

const RETRACTIONS: &[Retraction] = &[Retraction {
    mended_in: [0, 2, 0],
    engine: None,
    may_have_touched: may_fold_a_tall_heap,
}];

pub fn is_retracted(provenance: &Provenance, position: &Position) -> bool {
    RETRACTIONS.iter().any(|retraction| retraction.covers(provenance, position))
}

impl Retraction {
    fn covers(&self, provenance: &Provenance, position: &Position) -> bool {
        let is_other_engine = match (self.engine, &provenance.engine) {
            (Some(faulty), Some(engine)) => faulty != engine,
            _ => false,
        };
        provenance.release < self.mended_in && !is_other_engine && (self.may_have_touched)(position)
    }
}

/// In normal play, a board of 48 sticks or more was folded, and a folded piece with a heap of 6 or more was misjudged.
fn may_fold_a_tall_heap(position: &Position) -> bool {
    if position.convention() == Convention::Misere {
        return false;
    }
    if let Some(game) = position.downcast::<TokenGame>() {
        return matches!(game.rules, TokenRules::NeighboringNim | TokenRules::MoveFirst)
            && game.heaps.iter().sum::<Count>() >= Count::from(48u8)
            && game.heaps.iter().any(|heap| *heap >= Count::from(6u8));
    }
    // Neighboring-R is searched as Neighboring Nim wherever its games have become heaps.
    position.downcast::<Neighboring>().is_some()
        || position
            .inner_positions()
            .iter()
            .any(|inner| deeper(|| may_fold_a_tall_heap(inner)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Heaps;

    #[test]
    fn a_retraction_covers_one_engine_of_the_releases_before_it() {
        let retraction = Retraction {
            mended_in: [0, 10, 0],
            engine: Some("heaps"),
            may_have_touched: |_| true,
        };
        let position = Heaps::nim(vec![Count::ONE]).unwrap();
        let covers = |release, engine: Option<&str>| {
            retraction.covers(&Provenance { release, engine: engine.map(String::from) }, &position)
        };
        assert!(covers([0, 9, 3], Some("heaps")));
        assert!(covers(FIRST_RELEASE, None));
        assert!(!covers([0, 9, 3], Some("Kayles")));
        assert!(!covers([0, 10, 0], Some("heaps")));
    }
}
