//! Normal play on sparse components of any size, as a space whose parts are lists of vertices.
//!
//! Its keys say nothing of the board, so one search serves every member of a family of graphs.

use super::components::{Components, Region, choices_in};
use super::strip::{RowNumbers, Side, Strip};
use crate::base::{Budget, Lease, Memo, Result, lock};
use crate::games::{Kayles, KaylesRules};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Interner, NimberOptions, NimberSearch, NimberSpace, Space};
use crate::solve::solver::Solver;
use std::sync::{Arc, Mutex, MutexGuard};

/// A guess at the length of a component's key.
const BYTES_PER_KEY: usize = 256;

pub struct WideSearch {
    rules: KaylesRules,
    keys: Interner<Vec<u64>>,
    rows: RowNumbers,
    search: NimberSearch<SideNimbers>,
}

/// The nimbers of the sides of strips, by their numbers.
type SideNimbers = Memo<u64, u32>;

impl WideSearch {
    pub fn nimber(game: &Kayles, component: &Region, solver: &Solver) -> Result<u32> {
        Self::ask(game, component, solver, |search, space, part| search.nimber(space, part, space.budget))
    }

    pub fn has_nimber(game: &Kayles, component: &Region, nimber: u32, solver: &Solver) -> Result<bool> {
        Self::ask(game, component, solver, |search, space, part| search.has_nimber(space, part, nimber, space.budget))
    }

    fn ask<T>(
        game: &Kayles,
        component: &Region,
        solver: &Solver,
        question: impl FnOnce(&NimberSearch<SideNimbers>, &WideSpace<'_>, &Part) -> Result<T>,
    ) -> Result<T> {
        mark("wide");
        let cache = solver.searches();
        let budget = solver.budget();
        let kept = cache.take(|kept: &Self| kept.rules == game.rules).unwrap_or_else(|| {
            let keys = Interner::new(BYTES_PER_KEY, budget);
            let rows = Interner::new(0, budget);
            let search = NimberSearch::with_key_words(1, budget);
            Box::new(Self { rules: game.rules, keys, rows, search })
        });
        let components = Mutex::new(Components::new(game, budget));
        let space = WideSpace { game, components, keys: &kept.keys, rows: &kept.rows, budget };
        let answer = question(&kept.search, &space, &space.part(component.clone())?)?;
        cache.put(kept, budget);
        Ok(answer)
    }
}

type Part = Arc<(Region, Lease)>;

struct WideSpace<'a> {
    game: &'a Kayles,
    components: Mutex<Components<'a>>,
    keys: &'a Interner<Vec<u64>>,
    rows: &'a RowNumbers,
    budget: &'a Budget,
}

impl<'a> WideSpace<'a> {
    fn components(&self) -> MutexGuard<'_, Components<'a>> {
        lock(&self.components)
    }

    fn part(&self, component: Region) -> Result<Part> {
        let mut lease = self.budget.lease();
        lease.grow(component.capacity() * size_of::<usize>())?;
        Ok(Arc::new((component, lease)))
    }

    fn split(&self, vertices: &[usize], choice: Option<usize>) -> Result<Vec<Part>> {
        self.budget.check()?;
        let components = self.components().split(vertices, choice);
        components.into_iter().map(|component| self.part(component)).collect()
    }

    /// The nimber of a side with this number, or `None` if the search has been halted.
    fn side_nimber(
        &self,
        strip: &Strip,
        side: Side,
        number: u64,
        options: &mut NimberOptions<'_, '_, Self>,
    ) -> Result<Option<u32>> {
        if let Some(&known) = options.scratch().get(&number) {
            mark("known side");
            return Ok(Some(known));
        }
        let parts = self.split(&strip.vertices_of(side), None)?;
        let nimber = parts.iter().try_fold(0, |xor, part| Some(xor ^ options.solve(part)?));
        nimber
            .map(|nimber| options.scratch().insert(number, nimber, 0).map(|()| nimber))
            .transpose()
    }

    fn list_strip(&self, strip: &Strip, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let affixes = strip.affixes(self.rows);
        for deletion in strip.moves() {
            if let Some(sides) = strip.sides(deletion) {
                for side in sides {
                    let number = strip.number(side, &affixes, self.rows);
                    let Some(nimber) = self.side_nimber(strip, side, number, options)? else {
                        return Ok(());
                    };
                    options.add_nimber(nimber);
                }
            } else {
                add_parts(self.split(&strip.vertices_after(deletion), None)?, options);
            }
            if options.finish(0).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn add_parts(parts: Vec<Part>, options: &mut NimberOptions<'_, '_, WideSpace<'_>>) {
    for part in parts {
        let size = part.0.len() as u32;
        options.add_part(part, size);
    }
}

impl Space for WideSpace<'_> {
    type State = Part;
    type Scratch = SideNimbers;
    const POSITIONS_PER_CHECK: u64 = 1;
    /// Threads would queue for the numbers of keys and rows.
    const USES_THREADS: bool = false;

    fn scratch(&self, budget: &Budget) -> Result<SideNimbers> {
        Ok(Memo::new(budget, 4))
    }

    fn key_words(&self) -> usize {
        1
    }

    fn key(&self, _: &mut SideNimbers, part: &Part, key: &mut [u64]) {
        key[0] = self.keys.number(&self.components().key(&part.0));
    }
}

impl NimberSpace for WideSpace<'_> {
    fn options(&self, part: &Part, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        if let Some(strip) = Strip::of(self.game, &part.0) {
            return self.list_strip(&strip, options);
        }
        mark("wide, and not thin");
        for choice in choices_in(self.game, &part.0) {
            add_parts(self.split(&part.0, Some(choice))?, options);
            if options.finish(0).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn prefers_mex(&self) -> bool {
        true
    }
}
