//! Cuts a board of any size into regions, and gives each to the method that suits it.

use super::components::{Components, LARGEST_MEAN_DEGREE_TO_SPLIT, MOST_KEYED, Region, choices_in, edges_within};
use super::search::RegionSearch;
use super::strip::Strip;
use super::wide::WideSearch;
use super::{mirror, tiny};
use crate::base::{Count, Result};
use crate::games::{Heaps, Kayles, KaylesRules, Misere, Position};
use crate::solve::kernel::marks::mark;
use crate::solve::plain;
use crate::solve::solver::{Answer, Case, Question, Solver, Strategy};
use itertools::Itertools;

/// How a region is searched.
enum Representation {
    Packed,
    Wide,
    /// It is dense or misère, and too large for bit sets. Its options soon are not.
    Plain,
}

/// What mirror strategies leave of a board.
pub struct Unmirrored {
    /// The regions whose nimbers add up to that of the board.
    pub open: Vec<Region>,
    /// The vertices of the other regions, each with its image.
    pub pairs: mirror::Pairs,
}

/// A path or a cycle, as a heap of an octal game (Guy and Smith).
struct OctalHeap {
    code: &'static str,
    /// For a cycle, this is the size of the path that every move leaves.
    size: usize,
    is_cycle: bool,
}

pub struct Regions<'a> {
    game: &'a Kayles,
    is_misere: bool,
    solver: &'a Solver,
    components: Components<'a>,
}

impl<'a> Regions<'a> {
    pub fn new(game: &'a Kayles, is_misere: bool, solver: &'a Solver) -> Self {
        Self {
            game,
            is_misere,
            solver,
            components: Components::new(game, solver.budget()),
        }
    }

    /// The regions of the position, after `choice` if there is one.
    fn after(&mut self, choice: Option<usize>) -> Vec<Region> {
        let components = self.components.after(choice);
        self.regions(components)
    }

    /// The regions that `choice` leaves of `vertices`, the largest last.
    fn split(&mut self, vertices: &[usize], choice: usize) -> Vec<Region> {
        let components = self.components.split(vertices, Some(choice));
        self.regions(components)
    }

    fn regions(&self, components: Vec<Region>) -> Vec<Region> {
        if self.is_misere {
            vec![components.into_iter().kmerge().collect()]
        } else {
            components
        }
    }

    pub fn nimber(&mut self, regions: &[Region]) -> Result<u32> {
        regions.iter().try_fold(0, |xor, region| Ok(xor ^ self.nimber_of(region)?))
    }

    /// The last region is only asked whether it makes up the difference.
    pub fn has_nimber(&mut self, regions: &[Region], nimber: u32) -> Result<bool> {
        let Some((largest, others)) = regions.split_last() else {
            return Ok(nimber == 0);
        };
        let needed = nimber ^ self.nimber(others)?;
        if let Some(known) = self.without_search(largest)? {
            return Ok(known == needed);
        }
        match self.representation_for(largest) {
            Representation::Packed => {
                RegionSearch::ask(self.game, self.is_misere, largest, self.solver, |search, part| {
                    search.has_nimber(part, needed, self.solver.budget())
                })
            }
            Representation::Wide => WideSearch::has_nimber(self.game, largest, needed, self.solver),
            Representation::Plain => Ok(self.ask_plainly(largest, &Question::HasNimber(needed.into()))?.into_truth()),
        }
    }

    /// A choice that leaves this nimber. Which one it is owes nothing to what earlier searches have found.
    pub fn choice_to(&mut self, nimber: u32) -> Result<Option<usize>> {
        let open = self.unmirrored()?.open;
        if let Some(choice) = self.mirror_choice_to(&open, nimber)? {
            return Ok(Some(choice));
        }
        if self.has_nimber(&open, nimber)? {
            return Ok(None);
        }
        // A mirrored region comes last: a move there is seldom needed, and may be very hard to judge.
        let regions = self.after(None);
        let mirrored = regions.iter().filter(|region| !open.contains(region));
        for region in open.iter().rev().chain(mirrored) {
            let choices =
                if self.needs_search(region) && region.len() <= self.solver.budget().tuning().largest_packed_kayles {
                    RegionSearch::promising_choices(self.game, self.is_misere, region, self.solver)?
                } else {
                    choices_in(self.game, region)
                };
            let mut others = open.clone();
            if open.contains(region) {
                others.retain(|other| other != region);
            } else {
                // The other mirrored regions add up to the nimber of this one.
                others.push(region.clone());
            }
            let needed = nimber ^ self.nimber(&others)?;
            for choice in choices {
                let option = self.split(region, choice);
                if self.has_nimber(&option, needed)? {
                    return Ok(Some(choice));
                }
            }
        }
        Ok(None)
    }

    /// The choices that win, unless it takes a mirror to tell that some does: then each option may need one of its own.
    pub fn winning_choices(&mut self) -> Result<Option<Vec<usize>>> {
        let open = self.unmirrored()?.open;
        if self.mirror_choice_to(&open, 0)?.is_some() {
            return Ok(None);
        }
        let is_lost = self.has_nimber(&open, 0)?;
        let mut winning = Vec::new();
        if !is_lost {
            for choice in self.game.choices() {
                let option = self.unmirrored_after(Some(choice))?.open;
                if self.has_nimber(&option, 0)? {
                    winning.push(choice);
                }
            }
        }
        Ok(Some(winning))
    }

    pub fn unmirrored(&mut self) -> Result<Unmirrored> {
        self.unmirrored_after(None)
    }

    /// Like `after`, but regions that would need a search are left out if a mirror cancels them.
    fn unmirrored_after(&mut self, choice: Option<usize>) -> Result<Unmirrored> {
        let regions = self.after(choice);
        if !self.may_mirror() {
            return Ok(Unmirrored { open: regions, pairs: Vec::new() });
        }
        let (mut hard, mut open): (Vec<_>, Vec<_>) = regions.into_iter().partition(|region| self.needs_search(region));
        let pairs = mirror::cancel(self.game, &mut hard, self.solver.budget())?;
        open.extend(hard);
        Ok(Unmirrored { open, pairs })
    }

    /// A choice that leaves this nimber, and so symmetric a board that no search is needed to tell. `open` is what
    /// mirrors leave of the position.
    pub fn mirror_choice_to(&mut self, open: &[Region], nimber: u32) -> Result<Option<usize>> {
        if !self.may_mirror() || self.game.alive.len() < self.solver.budget().tuning().smallest_for_mirror_moves {
            return Ok(None);
        }
        if !open.iter().any(|region| self.needs_search(region)) {
            return Ok(None);
        }
        for choice in self.game.choices() {
            self.solver.budget().check()?;
            let Unmirrored { open: left, pairs } = self.unmirrored_after(Some(choice))?;
            if !pairs.is_empty()
                && !left.iter().any(|region| self.needs_search(region))
                && self.nimber(&left)? == nimber
            {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    fn may_mirror(&self) -> bool {
        !self.is_misere && self.solver.strategy() == Strategy::Best && self.game.alive.len() <= mirror::MOST_VERTICES
    }

    pub fn needs_search(&self, region: &Region) -> bool {
        region.len() > self.solver.budget().tuning().largest_tiny_kayles && self.as_heap(region).is_none()
    }

    fn representation_for(&self, region: &Region) -> Representation {
        let is_sparse = || 2 * edges_within(self.game, region).count() <= LARGEST_MEAN_DEGREE_TO_SPLIT * region.len();
        let is_strip = || Strip::of(self.game, region).is_some_and(|strip| strip.mostly_cuts());
        let can_be_wide = !self.is_misere && self.game.alive.len() <= MOST_KEYED;
        if region.len() > self.solver.budget().tuning().largest_packed_kayles {
            return if can_be_wide && is_sparse() {
                Representation::Wide
            } else {
                Representation::Plain
            };
        }
        if can_be_wide && region.len() >= self.solver.budget().tuning().shortest_strip && is_strip() {
            Representation::Wide
        } else {
            Representation::Packed
        }
    }

    fn nimber_of(&mut self, region: &Region) -> Result<u32> {
        if let Some(known) = self.without_search(region)? {
            return Ok(known);
        }
        match self.representation_for(region) {
            Representation::Packed => {
                RegionSearch::ask(self.game, self.is_misere, region, self.solver, |search, part| {
                    search.nimber(part, self.solver.budget())
                })
            }
            Representation::Wide => WideSearch::nimber(self.game, region, self.solver),
            Representation::Plain => {
                let nimber = self.ask_plainly(region, &Question::Nimber)?.into_nimber();
                Ok(u32::try_from(nimber).expect("a nimber is at most the number of moves"))
            }
        }
    }

    fn without_search(&self, region: &Region) -> Result<Option<u32>> {
        self.solver.budget().check()?;
        if region.len() <= self.solver.budget().tuning().largest_tiny_kayles {
            let edges = edges_within(self.game, region).map(|(tail, head, _)| (tail, head));
            return Ok(Some(tiny::nimber(self.game.rules, self.is_misere, edges, (1 << region.len()) - 1)));
        }
        let Some(heap) = self.as_heap(region) else {
            return Ok(None);
        };
        let nimber = self.solver.nimber(&Heaps::octal(heap.code, vec![Count::from(heap.size)])?)?;
        let nimber = u32::try_from(nimber).expect("these octal games have nimbers below 10");
        if heap.is_cycle {
            // All options of a cycle are the same path, so its nimber is the mex of that one.
            return Ok(Some(u32::from(nimber == 0)));
        }
        Ok(Some(nimber))
    }

    /// `None` unless the region is a path or a cycle.
    fn as_heap(&self, region: &Region) -> Option<OctalHeap> {
        if self.is_misere || self.solver.strategy() != Strategy::Best {
            return None;
        }
        let mut degrees = vec![0; region.len()];
        let mut seen = rustc_hash::FxHashSet::default();
        for (tail, head, _) in edges_within(self.game, region) {
            if !seen.insert((tail, head)) {
                continue;
            }
            degrees[tail] += 1;
            degrees[head] += 1;
            if tail == head || degrees[tail].max(degrees[head]) > 2 {
                return None;
            }
        }
        let (code, deleted) = if self.game.rules == KaylesRules::Node {
            ("0.137", 3)
        } else {
            ("0.07", 2)
        };
        let is_cycle = seen.len() == region.len();
        let size = if is_cycle { region.len() - deleted } else { region.len() };
        Some(OctalHeap { code, size, is_cycle })
    }

    fn ask_plainly(&self, region: &Region, question: &Question) -> Result<Answer> {
        mark("plain region");
        let mut alive = vec![false; self.game.alive.len()];
        for &vertex in region {
            alive[vertex] = true;
        }
        let position = Position::new(Kayles {
            rules: self.game.rules,
            graph: self.game.graph.clone(),
            alive,
        });
        let position = &if self.is_misere { Misere::of(position) } else { position };
        Ok(plain::answer(Case { solver: self.solver, position }, question)?.expect("the plain search finds nimbers"))
    }
}
