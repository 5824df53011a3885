//! Any `endless` game, by retrograde analysis of the positions that its rules list.

use super::scores::{Measure, Scoring};
use super::space::State;
use super::tables::BYTES_PER_POSITION;
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::games::scripted::Rules;
use crate::solve::kernel::{CyclicSpace, Fate, Listing, Piece, Retrograde};
use crate::solve::solver::Case;
use std::sync::Arc;

impl CyclicSpace<State> for Scoring<'_> {
    const BYTES_PER_STATE: usize = BYTES_PER_POSITION;

    fn list(&self, states: &[State], listing: &mut Listing<State>, budget: &Budget) -> Result<()> {
        listing.add_by_scores(self, states, |state| state.mover, budget)
    }
}

/// An analysis is kept, since it has the answer for every position that play can reach.
struct Analysis {
    /// The ruleset that its own terms belong to.
    rules: Option<Arc<dyn Rules>>,
    retrograde: Retrograde<State>,
}

pub fn fate(case: Case<'_>, first: Player, wants_moves: bool) -> Result<Fate> {
    let cache = case.solver.searches();
    let budget = case.budget();
    Scoring::run(case, Measure::Payoff, |space| {
        let rules = space.plain.ruleset.map(|game| game.rules.clone());
        let address = |rules: &Option<Arc<dyn Rules>>| rules.as_ref().map(|rules| Arc::as_ptr(rules).addr());
        let has_met = |kept: &Analysis| {
            address(&kept.rules) == address(&rules)
                && Player::BOTH.iter().any(|&mover| kept.retrograde.knows(&space.root(mover)))
        };
        let mut analysis = match cache.take(has_met) {
            Some(kept) => kept,
            None => {
                let retrograde = Retrograde::new(Piece::none(), case.position.endless_winner()?, budget);
                Box::new(Analysis { rules, retrograde })
            }
        };
        let fate = analysis.retrograde.fate(space, &space.root(first), 0, wants_moves, budget)?;
        cache.put(analysis, budget);
        Ok(fate)
    })
}
