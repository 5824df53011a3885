//! Questions about one component in normal play. A proof asks millions, so these skip what a whole position needs.

use super::components::Region;
use super::mirror::{self, Pairs};
use super::regions::Regions;
use crate::base::{Count, Result};
use crate::games::Kayles;
use crate::solve::solver::Solver;

pub fn nimber_of_component(game: &Kayles, component: Region, solver: &Solver) -> Result<Count> {
    Ok(Regions::new(game, false, solver).nimber(&[component])?.into())
}

pub fn component_has_nimber(game: &Kayles, component: Region, nimber: &Count, solver: &Solver) -> Result<bool> {
    let Ok(nimber) = u32::try_from(nimber) else {
        return Ok(false);
    };
    Regions::new(game, false, solver).has_nimber(&[component], nimber)
}

/// The pairs of a mirror strategy, if one is found.
pub fn mirror_of_component(game: &Kayles, component: &[usize], solver: &Solver) -> Result<Option<Pairs>> {
    let mut uncancelled = vec![component.to_vec()];
    let pairs = mirror::cancel(game, &mut uncancelled, solver.budget())?;
    Ok(uncancelled.is_empty().then_some(pairs))
}
