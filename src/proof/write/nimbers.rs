//! Proves that an impartial position has a nimber, or has not.
//!
//! As in the solver, only the largest part of a sum is asked about one nimber; the others get theirs exactly.

use super::{Route, Writer, disagreement};
use crate::base::{Count, Result, deeper};
use crate::games::token::TokenGame;
use crate::games::{Heaps, Move};
use crate::proof::audit::{Choice, MOST_REFUTED, Part, Split, Step, members};
use crate::proof::twins::{Colored, isomorphism};
use crate::proof::witnesses;
use crate::solve::engines::kayles::questions::{component_has_nimber, nimber_of_component};
use dashu_base::BitTest;
use itertools::Itertools;
use smallvec::SmallVec;

/// The vertices from which a part of Kayles is tried for a mirror before the solver is asked about it.
const LARGE_PART: usize = 32;

impl Writer<'_> {
    /// Proves that a position has `nimber`, or else that it has not.
    pub(super) fn settle(&mut self, route: &Route, split: &Split, nimber: &Count, has_it: bool) -> Result<()> {
        if self.checker.facts.has_nimber(split, nimber).is_some() {
            return Ok(());
        }
        self.map_onto_twins(route, split)?;
        let mut unknown = self.unknown(split).1;
        unknown.pop();
        for (index, part) in unknown {
            if self.checker.facts.nimber(&Split::of(part.clone())).is_none() {
                let witness = witnesses::find(&self.checker.parts, &part, self.solver)?;
                let nimber = witness.map_or_else(|| self.nimber_of(&part), |(_, nimber)| Ok(nimber))?;
                deeper(|| self.prove(route, index, &part, &nimber, true))?;
            }
        }
        if self.checker.facts.has_nimber(split, nimber).is_some() {
            return Ok(());
        }
        let (xor, unknown) = self.unknown(split);
        let (index, part) = unknown.last().ok_or_else(disagreement)?;
        deeper(|| self.prove(route, *index, part, &(xor ^ nimber), has_it))
    }

    /// The xor of the nimbers that are known, and the other parts with their places, the largest last.
    fn unknown(&self, split: &Split) -> (Count, Vec<(usize, Part)>) {
        let (xor, unknown) = self.checker.facts.sum(split);
        let mut unknown = unknown.into_iter().map(|one| (one.index, one.part.clone())).collect_vec();
        unknown.sort_by_key(|(_, part)| self.effort(part));
        (xor, unknown)
    }

    /// Lets an earlier part stand for each new one that is isomorphic to it.
    fn map_onto_twins(&mut self, route: &Route, split: &Split) -> Result<()> {
        for (index, part) in split.parts.iter().enumerate() {
            let Part::Kayles { board, left } = part else { continue };
            if self.checker.facts.is_about(part) {
                continue;
            }
            let colored = Colored::new(self.checker.parts.kayles_board(*board), left);
            if self.twins.likely(*board, &colored).contains(part) {
                continue;
            }
            let onto = |twin| isomorphism(&self.checker.parts, part, &colored, &twin, self.solver.budget()).transpose();
            let images = self.twins.likely(*board, &colored).find_map(onto).transpose()?;
            match images {
                Some(images) => self.enter(route, index).and_then(|()| self.step(&Step::Image(images)))?,
                None => self.twins.insert(*board, left, &colored)?,
            }
        }
        Ok(())
    }

    /// Enters one part, and proves that it has `nimber`, or else that it has not.
    fn prove(&mut self, route: &Route, index: usize, part: &Part, nimber: &Count, has_it: bool) -> Result<()> {
        self.enter(route, index)?;
        let may_be_zero = nimber.is_zero() == has_it;
        if (may_be_zero || matches!(part, Part::Other(..)))
            && let Some((step, _)) = witnesses::find(&self.checker.parts, part, self.solver)?
        {
            return self.step(&step);
        }
        if has_it {
            return self.prove_mex(nimber);
        }
        // Every heap is a part of many options, and sooner or later its nimber is needed.
        let is_heap = matches!(part, Part::Other(position) if position.downcast::<Heaps>().is_some());
        if let Some(small) = usize::try_from(nimber).ok().filter(|&small| small <= MOST_REFUTED && !is_heap)
            && let Some(index) = self.index_of_move_to(part, nimber)?
        {
            let option = self.checker.choice(&index)?.to;
            self.settle(&Route::Move(index.clone()), &option, nimber, true)?;
            return self.step(&Step::Not { nimber: small, index });
        }
        self.prove_mex(&self.nimber_of(part)?)
    }

    /// Proves the nimber of the part in hand from those of its options.
    fn prove_mex(&mut self, nimber: &Count) -> Result<()> {
        let choices = self.checker.choices()?;
        // Only in misère play has a position with no move a nimber above 0.
        let smaller = if choices.is_empty() {
            0
        } else {
            usize::try_from(nimber).map_err(|_| disagreement())?
        };
        let mut is_met = vec![false; smaller];
        for known in choices
            .iter()
            .filter(|_| smaller > 0)
            .filter_map(|choice| self.checker.facts.nimber(&choice.to))
        {
            if let Some(is_met) = usize::try_from(known).ok().and_then(|known| is_met.get_mut(known)) {
                *is_met = true;
            }
        }
        for wanted in is_met.into_iter().positions(|is_met| !is_met).map(Count::from) {
            let index = self.choice_to(&choices, &wanted, true)?.ok_or_else(disagreement)?;
            self.settle(&Route::Move(index.into()), &choices[index].to, &wanted, true)?;
        }
        for (index, choice) in choices.iter().enumerate() {
            self.settle(&Route::Move(index.into()), &choice.to, nimber, false)?;
        }
        self.step(&Step::Nimber(nimber.clone()))
    }

    /// A move from the part in hand, which has not `nimber`, to a position that has.
    fn index_of_move_to(&mut self, part: &Part, nimber: &Count) -> Result<Option<Count>> {
        // Large heaps have too many moves to list.
        if let Part::Other(position) = part
            && let Some(game) = position.downcast::<TokenGame>()
        {
            let Some(Move::Token { link, take }) = self.solver.move_to_nimber(position, nimber)? else {
                return Ok(None);
            };
            let earlier = game.links_from(game.token).into_iter().take_while(|&other| other != link);
            return Ok(Some(earlier.map(|other| &game.heaps[other.site]).sum::<Count>() + take - 1u8));
        }
        let choices = self.checker.choices()?;
        Ok(self.choice_to(&choices, nimber, nimber.is_zero())?.map(Count::from))
    }

    /// The move to `nimber` that looks cheapest to prove. If there `must_be` one, the last is not asked about.
    fn choice_to(&self, choices: &[Choice], nimber: &Count, must_be: bool) -> Result<Option<usize>> {
        let mut open = Vec::new();
        for (index, choice) in choices.iter().enumerate() {
            match self.checker.facts.has_nimber(&choice.to, nimber) {
                Some(true) => return Ok(Some(index)),
                Some(false) => {}
                None => open.push(index),
            }
        }
        let mut ranked = Vec::with_capacity(open.len());
        for index in open {
            let effort = self.effort_to(&choices[index].to, nimber)?;
            if effort == 0 && self.has_nimber(&choices[index].to, nimber)? {
                return Ok(Some(index));
            }
            ranked.push((effort, index));
        }
        ranked.sort_unstable();
        for (place, &(_, index)) in ranked.iter().enumerate() {
            if must_be && place + 1 == ranked.len() || self.has_nimber(&choices[index].to, nimber)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Guesses the work of proving that a position has `nimber`. It is 0 if twins and pairings seem to show it, and
    /// the most if they seem to show the opposite.
    fn effort_to(&self, split: &Split, nimber: &Count) -> Result<u64> {
        let (heap, unknown) = self.checker.facts.sum(split);
        let mut likely = Split { heap, ..Split::default() };
        let mut invariants = Vec::new();
        for one in unknown {
            let Part::Kayles { board, left } = one.part else {
                likely.parts.push(one.part.clone());
                continue;
            };
            let colored = Colored::new(self.checker.parts.kayles_board(*board), left);
            if witnesses::pairing(&self.checker.parts, *board, &colored, self.solver)?.is_none() {
                invariants.push((colored.invariant(), one.part));
                let beside = invariants
                    .iter()
                    .find(|other| other.0 == colored.invariant())
                    .map_or(one.part, |other| other.1);
                likely
                    .parts
                    .push(self.twins.likely(*board, &colored).next().unwrap_or_else(|| beside.clone()));
            }
        }
        Ok(match self.checker.facts.has_nimber(&likely, nimber) {
            Some(true) => 0,
            Some(false) => u64::MAX,
            None => self
                .checker
                .facts
                .sum(&likely)
                .1
                .iter()
                .map(|one| self.effort(one.part))
                .fold(1, u64::max),
        })
    }

    /// Guesses the work of a proof about one part, on a scale like that of its logarithm.
    fn effort(&self, part: &Part) -> u64 {
        match part {
            Part::Kayles { left, .. } => left.count_ones() as u64,
            Part::Token { board, token, heaps } => {
                let links = &self.checker.parts.token_links(*board)[*token as usize];
                let replies: u64 = links.iter().map(|link| u64::from(heaps[link.site])).sum();
                let sticks: u64 = heaps.iter().map(|&heap| u64::from(heap)).sum();
                (100.0 * ((replies + 1) as f64).ln()) as u64 + 15 * sticks
            }
            Part::Other(position) => match position.downcast::<Heaps>() {
                Some(heap) => heap.sizes.iter().map(|size| size.bit_len() as u64).sum(),
                None => 1,
            },
        }
    }

    /// Asks the solver whether a position has `nimber`.
    pub(super) fn has_nimber(&self, split: &Split, nimber: &Count) -> Result<bool> {
        let (xor, mut unknown) = self.unknown(&self.without_mirrored(split)?);
        let Some((_, largest)) = unknown.pop() else {
            return Ok(xor == *nimber);
        };
        let needed = unknown
            .iter()
            .try_fold(xor ^ nimber, |xor, (_, part)| self.nimber_of(part).map(|own| xor ^ own))?;
        match &largest {
            Part::Kayles { board, left } if !self.checker.parts.kayles_board(*board).is_misere => {
                let game = &self.checker.parts.kayles_board(*board).whole;
                let vertices = members(left).collect();
                component_has_nimber(game, vertices, &needed, self.solver)
            }
            _ => self.solver.has_nimber(&self.checker.parts.position(&largest), &needed),
        }
    }

    /// A position without the large parts of Kayles that mirror themselves or each other, which no search could settle.
    fn without_mirrored(&self, split: &Split) -> Result<Split> {
        let is_large = |part: &Part| matches!(part, Part::Kayles { left, .. } if left.count_ones() >= LARGE_PART);
        let (large, mut parts): (SmallVec<_>, SmallVec<_>) = split.parts.iter().cloned().partition(is_large);
        parts.extend(witnesses::unmirrored(&self.checker.parts, large, self.solver)?);
        Ok(Split { heap: split.heap.clone(), parts, lacks_nimber: false })
    }

    /// Asks the solver for the nimber of a part.
    fn nimber_of(&self, part: &Part) -> Result<Count> {
        match part {
            Part::Kayles { board, left } if !self.checker.parts.kayles_board(*board).is_misere => nimber_of_component(
                &self.checker.parts.kayles_board(*board).whole,
                members(left).collect(),
                self.solver,
            ),
            _ => self.solver.nimber(&self.checker.parts.position(part)),
        }
    }
}
