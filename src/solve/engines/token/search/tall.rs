//! Chooses between search and the dense table, for a board that is small enough for the table.
//!
//! Nothing tells in advance whether a position is easy. So the search goes first, for a tenth of the table's time.

use super::arena::Arena;
use super::dense::{Plan, Values};
use super::{Aim, LimitedSearcher, Probe, Searcher};
use crate::base::{Budget, Result};

/// About ten minutes.
const MOST_WORK: u64 = 1 << 40;

pub struct TallHeaps {
    aim: Aim,
    search: Box<dyn LimitedSearcher>,
    /// The search stops once it has seen this many positions.
    allowance: u64,
    heaps: Vec<u32>,
    values: Option<Values>,
}

impl TallHeaps {
    /// Adds the dense table to `search`, if it suits the arena.
    pub fn around(search: Box<dyn LimitedSearcher>, arena: &Arena, aim: Aim, budget: &Budget) -> Box<dyn Searcher> {
        let is_tall = arena
            .heaps
            .iter()
            .any(|&heap| heap as usize >= budget.tuning().lowest_dense_heap);
        if arena.takes_one || !is_tall || arena.heaps.len() > 64 {
            return search;
        }
        let plan = Plan::new(arena, &arena.heaps, aim.is_nimber, aim.is_misere, budget);
        if plan.work() as u64 > MOST_WORK || plan.work() == usize::MAX || plan.bytes() > budget.memory() / 2 {
            return search;
        }
        let allowance = (plan.work() / budget.tuning().dense_work_per_stick / arena.stick_count().max(1)) as u64;
        Box::new(Self { aim, search, allowance, heaps: Vec::new(), values: None })
    }

    fn value(&mut self, arena: &Arena, probe: &Probe, budget: &Budget) -> Result<u32> {
        let mut heaps = self.heaps.clone();
        for &(site, heap) in &probe.changes {
            heaps[site as usize] = heap;
        }
        if heaps.iter().all(|&heap| heap == 0) {
            // The player to move is stuck, which wins only in misère play.
            return Ok(self.aim.is_misere.into());
        }
        if let Some(known) = self.values.as_ref().and_then(|values| values.get(&heaps, probe.token)) {
            return Ok(known);
        }

        // A table holds the heaps that it was filled for, and those that are lower at one site. So the table of the
        // loaded position serves all its options, and any other probe needs a table of its own.
        let is_option = match probe.changes[..] {
            [] => true,
            [(site, heap)] => heap <= self.heaps[site as usize],
            _ => false,
        };
        let filled = if is_option { &self.heaps } else { &heaps };
        self.values = None;
        let plan = Plan::new(arena, filled, self.aim.is_nimber, self.aim.is_misere, budget);
        let values = self.values.insert(plan.fill(filled, budget)?);
        Ok(values
            .get(&heaps, probe.token)
            .expect("the table was filled for this position or its parent"))
    }
}

impl Searcher for TallHeaps {
    fn load(&mut self, heaps: &[u32], token: Option<u32>) -> bool {
        self.heaps = heaps.to_vec();
        self.search.load(heaps, token)
    }

    fn has_nimber(&mut self, arena: &Arena, probe: &Probe, nimber: u32, budget: &Budget) -> Result<bool> {
        let left = self.allowance.saturating_sub(self.search.positions());
        if self.values.is_none()
            && left > 0
            && let Some(found) = self.search.has_nimber_within(left, arena, probe, nimber, budget)?
        {
            return Ok(found);
        }
        Ok(self.value(arena, probe, budget)? == nimber)
    }

    fn positions(&self) -> u64 {
        // A table always serves the next question about this position.
        if self.values.is_some() { u64::MAX } else { self.search.positions() }
    }
}
