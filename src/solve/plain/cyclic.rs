//! Any `endless` game, by retrograde analysis of the positions that its rules list.

use super::measure::Measure;
use super::scores::Scoring;
use super::space::State;
use super::tables::{BYTES_PER_POSITION, Scratch};
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::games::scripted::Rules;
use crate::solve::kernel::{CyclicSpace, EndlessSearch, Fate, Listing};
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
    search: EndlessSearch<State, Scratch>,
}

pub fn fate(case: Case<'_>, first: Player, wants_moves: bool) -> Result<Fate> {
    let cache = case.solver.searches();
    let budget = case.budget();
    Scoring::run(case, Measure::Payoff, |space| {
        let rules = space.plain.ruleset.map(|game| game.rules.clone());
        let address = |rules: &Option<Arc<dyn Rules>>| rules.as_ref().map(|rules| Arc::as_ptr(rules).addr());
        let has_met = |kept: &Analysis| {
            address(&kept.rules) == address(&rules)
                && Player::BOTH.iter().any(|&mover| kept.search.knows(&space.root(mover)))
        };
        let mut analysis = match cache.take(has_met) {
            Some(kept) => kept,
            None => Box::new(Analysis { rules, search: EndlessSearch::new(space, budget) }),
        };
        let endless = case.position.endless_winner()?;
        let fate = analysis
            .search
            .fate(space, (&space.root(first), first), endless, wants_moves, budget)?;
        cache.put(analysis, budget);
        Ok(fate)
    })
}
