//! Col and Snort: the board falls apart into components, whose values add.

mod field;
mod outline;
mod search;
mod set;
#[cfg(test)]
mod tests;

use super::engine::{Case, Engine, Method};
use crate::base::{Count, Memo, Result};
use crate::cgt::{Canonical, Player};
use crate::games::Coloring;
use field::{Field, Open};
use search::{Catalogue, Search};
use set::{Narrow, Set, Wide};

impl Coloring {
    /// The connected parts of the graph on the vertices that are open to someone.
    fn regions(&self) -> Vec<Vec<usize>> {
        let is_open = |vertex| Player::BOTH.into_iter().any(|player| self.obstacle(player, vertex).is_none());
        let mut waiting: Vec<bool> = (0..self.owners.len()).map(is_open).collect();
        let mut regions = Vec::new();
        for first in 0..waiting.len() {
            let mut region = Vec::from_iter(std::mem::take(&mut waiting[first]).then_some(first));
            let mut done = 0;
            while let Some(&vertex) = region.get(done) {
                let near = self.graph.leaving(vertex).iter().map(|out| out.to());
                region.extend(near.filter(|&to| std::mem::take(&mut waiting[to])));
                done += 1;
            }
            region.sort_unstable();
            regions.extend((done > 0).then_some(region));
        }
        regions
    }

    /// A region on its own, with its vertices numbered from 0.
    fn field<S: Set>(&self, region: &[usize]) -> (Field<S>, Open<S>) {
        let mut open = [S::empty(region.len()), S::empty(region.len())];
        let mut neighbors = vec![S::empty(region.len()); region.len()];
        for (place, &vertex) in region.iter().enumerate() {
            let near = self.graph.leaving(vertex).iter().filter(|out| out.to() != vertex);
            near.filter_map(|out| region.binary_search(&out.to()).ok()).for_each(|to| neighbors[place].put(to));
            let players = Player::BOTH.into_iter().filter(|&player| self.obstacle(player, vertex).is_none());
            players.for_each(|player| open[player as usize].put(place));
        }
        (Field { rules: self.rules, neighbors }, open)
    }

    fn region_value<S: Set>(&self, case: Case<'_>, region: &[usize], catalogue: &mut Catalogue) -> Result<Canonical> {
        let mut lease = case.budget().lease();
        lease.grow(region.len().saturating_mul(region.len() / 2))?;
        let (field, open) = self.field::<S>(region);
        case.solver.values().with(|arithmetic| Search::new(field, case.budget(), arithmetic, catalogue).value(open))
    }
}

impl Engine for Coloring {
    fn method(&self, _: Case<'_>) -> Result<Method> {
        Ok(Method { name: "adding the values of components", engine: "coloring" })
    }

    fn wins(&self, case: Case<'_>, first: Player) -> Result<bool> {
        Ok(self.value(case)?.outcome().favours(first))
    }

    fn nimber(&self, _: Case<'_>) -> Result<Count> {
        Err(super::no_nimber())
    }

    fn value(&self, case: Case<'_>) -> Result<Canonical> {
        let shelf = &case.solver.caches.searches;
        let mut catalogue = shelf.take(|_: &Catalogue| true).unwrap_or_else(|| Box::new(Memo::new(case.budget(), 3)));
        let total = self.regions().iter().try_fold(Canonical::ZERO, |total, region| {
            let value = match region.len() {
                ..=64 => self.region_value::<Narrow>(case, region, &mut catalogue)?,
                _ => self.region_value::<Wide>(case, region, &mut catalogue)?,
            };
            case.solver.values().add(&total, &value)
        });
        shelf.put(catalogue, case.budget());
        total
    }

    fn free_value(&self, case: Case<'_>) -> Result<Option<Canonical>> {
        self.value(case).map(Some)
    }
}
