//! The search for boards whose sticks fit in a few words, one bit each. Nearly all hard positions are of this size.

mod layout;
mod options;
mod ordering;
mod pairing;
mod patterns;
mod pruning;

use super::arena::Arena;
use super::{Aim, LimitedSearcher, Probe, Searcher};
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Result};
use crate::solve::kernel::marks::mark_width;
use crate::solve::kernel::{Edge, Space, Trial, WinSearch, WinSpace};
use layout::Layout;
use options::TokenState;
use ordering::History;

/// The narrowest packed search that holds the arena, if any does.
pub fn searcher(arena: &Arena, aim: Aim, budget: &Budget) -> Option<Box<dyn LimitedSearcher>> {
    let bits_for = |largest: usize| usize::BITS - largest.leading_zeros();
    let largest_nimber = if aim.is_nimber { most_moves(arena, budget)? } else { 0 };
    let beside_bits = bits_for(largest_nimber + 1);
    let label_bits = bits_for(arena.places().len()) + beside_bits;
    let boxed = match arena
        .stick_count()
        .saturating_add(label_bits as usize)
        .div_ceil(64)
        .max(budget.tuning().fewest_words)
    {
        ..=1 => PackedSearch::<1>::boxed,
        2 => PackedSearch::<2>::boxed,
        3..=4 => PackedSearch::<4>::boxed,
        5..=16 => PackedSearch::<16>::boxed,
        // With tall heaps, the options of one position would take megabytes.
        17..=64 if arena.stick_count() <= budget.tuning().largest_mean_heap_when_wide * arena.heaps.len() => {
            PackedSearch::<64>::boxed
        }
        _ => return None,
    };
    Some(boxed(arena, aim, beside_bits, label_bits, budget))
}

/// A bound on every nimber, if it is small.
fn most_moves(arena: &Arena, budget: &Budget) -> Option<usize> {
    if !arena.takes_one
        && arena
            .heaps
            .iter()
            .any(|&heap| heap > budget.tuning().largest_packed_heap_for_nimbers as u32)
    {
        return None;
    }
    let moves = |place| {
        arena
            .steps_from(place)
            .iter()
            .map(|step| arena.heaps[step.site as usize] as usize)
            .sum()
    };
    Some(arena.places().map(moves).fold(1, usize::max)).filter(|&most| most < usize::from(u16::MAX))
}

struct TokenSpace<const WORDS: usize> {
    layout: Layout<WORDS>,
    beside_bits: u32,
    /// A key has the token and the question in this many of its highest bits.
    label_bits: u32,
}

impl<const WORDS: usize> Space for TokenSpace<WORDS> {
    type State = TokenState<WORDS>;
    type Scratch = History<WORDS>;
    const POSITIONS_PER_CHECK: u64 = 256;
    const KEEPS_CHEAP_ENTRIES_APART: bool = WORDS <= 4;

    fn scratch(&self, _: &Budget) -> Result<History<WORDS>> {
        Ok(History::default())
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((&self.layout, self.beside_bits, self.label_bits));
        true
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        WORDS
    }

    #[inline(always)]
    fn key(&self, _: &mut History<WORDS>, node: &TokenState<WORDS>, key: &mut [u64]) {
        let label = u64::from(node.token) << self.beside_bits | node.beside.map_or(0, |heap| u64::from(heap) + 1);
        key.copy_from_slice(&node.sticks.0);
        key[WORDS - 1] |= label << (64 - self.label_bits);
    }

    /// What one thread learnt in its first moments would make the team open with worse moves.
    fn join_team(&self, history: &mut History<WORDS>) {
        *history = History::default();
    }

    #[inline(always)]
    fn learn(&self, history: &mut History<WORDS>, node: &TokenState<WORDS>, trial: Trial<'_, Self::State>) {
        let Trial { id: stick, was_best: won, work, .. } = trial;
        history.record(&self.layout, node, stick, won, work);
    }
}

impl<const WORDS: usize> WinSpace for TokenSpace<WORDS> {
    #[inline(always)]
    fn options(
        &self,
        _: &mut History<WORDS>,
        node: &TokenState<WORDS>,
        options: &mut Vec<Edge<TokenState<WORDS>>>,
    ) -> Result<Option<bool>> {
        Ok(self.layout.expand(*node, options).then_some(true))
    }

    #[inline(always)]
    fn rank(&self, history: &mut History<WORDS>, node: &TokenState<WORDS>, option: &Edge<TokenState<WORDS>>) -> i32 {
        history.rank(&self.layout, node, option)
    }

    #[inline(always)]
    fn conclude(&self, history: &mut History<WORDS>, node: &TokenState<WORDS>, wins: bool) -> u64 {
        history.record_verdict(node, wins);
        0
    }
}

struct PackedSearch<const WORDS: usize> {
    space: TokenSpace<WORDS>,
    search: WinSearch<History<WORDS>>,
    loaded: Bits<WORDS>,
}

impl<const WORDS: usize> PackedSearch<WORDS> {
    fn boxed(arena: &Arena, aim: Aim, beside_bits: u32, label_bits: u32, budget: &Budget) -> Box<dyn LimitedSearcher> {
        mark_width(WORDS);
        let space = TokenSpace {
            layout: Layout::of(arena, aim.is_misere),
            beside_bits,
            label_bits,
        };
        Box::new(Self {
            search: WinSearch::new(&space, budget),
            space,
            loaded: Bits::EMPTY,
        })
    }

    /// The probe's position beside a Nim heap, which is lost exactly if it has that nimber. There is none for a heap
    /// that is larger than any nimber of this board.
    fn beside_nim_heap(&self, probe: &Probe, nimber: u32) -> Option<TokenState<WORDS>> {
        if u64::from(nimber) + 1 >= 1 << self.space.beside_bits {
            return None;
        }
        let layout = &self.space.layout;
        let mut sticks = self.loaded;
        for &(site, heap) in &probe.changes {
            sticks = layout.with_heap(sticks, site, heap);
        }
        let place = layout.place(probe.token);
        let sticks = layout.reachable(sticks, place.onward | place.staying);
        Some(TokenState { sticks, token: probe.token, beside: Some(nimber as u16) })
    }
}

impl<const WORDS: usize> LimitedSearcher for PackedSearch<WORDS> {
    fn has_nimber_within(
        &mut self,
        allowance: u64,
        _: &Arena,
        probe: &Probe,
        nimber: u32,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let Some(root) = self.beside_nim_heap(probe, nimber) else {
            return Ok(Some(false));
        };
        let wins = self.search.wins_unless_long(allowance, &self.space, &root, budget)?;
        Ok(wins.map(|wins| !wins))
    }
}

impl<const WORDS: usize> Searcher for PackedSearch<WORDS> {
    fn load(&mut self, heaps: &[u32], _: Option<u32>) -> bool {
        let filled = |sticks, (site, &heap)| self.space.layout.with_heap(sticks, site, heap);
        self.loaded = (0..).zip(heaps).fold(Bits::EMPTY, filled);
        true
    }

    fn has_nimber(&mut self, _: &Arena, probe: &Probe, nimber: u32, budget: &Budget) -> Result<bool> {
        match self.beside_nim_heap(probe, nimber) {
            Some(root) => Ok(!self.search.wins(&self.space, &root, budget)?),
            None => Ok(false),
        }
    }

    fn positions(&self) -> u64 {
        self.search.positions()
    }
}
