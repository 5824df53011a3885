//! A cut-off for undirected boards with heaps on vertices. If all the heaps pair off along edges, each with an equal
//! one, the player to move loses: whatever they take from a heap, their opponent takes from its partner.

use super::layout::Layout;
use crate::base::Bits;

/// A pairing is given up after this many dead ends, since the search will decide the position anyway.
const DEAD_ENDS: u32 = 8;

impl<const WORDS: usize> Layout<WORDS> {
    #[inline(always)]
    pub fn finds_pairing(&self, sticks: Bits<WORDS>) -> bool {
        let mut patience = DEAD_ENDS;
        self.sites_by_heap(sticks).all(|sites| sites.count() % 2 == 0)
            && self.sites_by_heap(sticks).all(|sites| self.pairs_off(sites, &mut patience))
    }

    /// The sites with one stick, those with two, and so on.
    #[inline(always)]
    fn sites_by_heap(&self, mut sticks: Bits<WORDS>) -> impl Iterator<Item = Bits<WORDS>> {
        std::iter::from_fn(move || {
            let occupied = sticks & self.lowest;
            sticks = (sticks & !self.lowest).shifted_down();
            (!occupied.is_empty()).then_some(occupied & !sticks)
        })
    }

    fn pairs_off(&self, mut sites: Bits<WORDS>, patience: &mut u32) -> bool {
        let Some(first) = sites.pop() else { return true };
        let mut partners = self.site(first).next & sites;
        while let Some(partner) = partners.pop().filter(|_| *patience > 0) {
            if self.pairs_off(sites & !Bits::only(partner), patience) {
                return true;
            }
        }
        *patience = patience.saturating_sub(1);
        false
    }
}
