//! An arena as bit masks, with one bit for each stick.
//!
//! A heap fills the bits of its site from the lowest, and that lowest bit names the site. A move then clears some bits, and
//! the moves from a place are the set bits under one mask.

use crate::base::Bits;
use crate::solve::engines::token::search::arena::{Arena, Sites};

/// With fewer sticks, a search is over before the tables are made. With more, they leave the processor's cache.
const TABULATED_STICKS: std::ops::Range<usize> = 24..128;

/// Which dead ends can be cut off without changing the outcome of normal play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pruning {
    Sinks,
    LeafVertices,
    LeafEdges,
    Nothing,
}

#[derive(Clone, Copy, Hash)]
pub struct Site<const WORDS: usize> {
    pub sticks: Bits<WORDS>,
    /// The sticks that the next move can take, staying apart.
    pub next: Bits<WORDS>,
    /// The sticks of the sites that have this one next.
    pub before: Bits<WORDS>,
    /// Where the token ends. An undirected edge has both its ends.
    pub ends: [u32; 2],
}

#[derive(Clone, Copy, Hash)]
pub struct Place<const WORDS: usize> {
    /// The sticks that a move from here can take, staying apart.
    pub onward: Bits<WORDS>,
    pub staying: Bits<WORDS>,
}

#[derive(Hash)]
pub struct Layout<const WORDS: usize> {
    pub pruning: Pruning,
    pub is_misere: bool,
    /// The lowest bit of every site.
    pub lowest: Bits<WORDS>,
    pub takes_one: bool,
    /// The lowest bit of each of the arena's sites, and one more to end the last.
    pub offsets: Vec<u32>,
    /// Where the token can go from each place. Empty unless sticks are taken before the step, since only then does a
    /// site have several destinations.
    pub departures: Vec<Vec<u32>>,
    /// By lowest bit.
    sites: Vec<Site<WORDS>>,
    places: Vec<Place<WORDS>>,
    /// For each byte of a set of sticks, those that are next. Empty where it would not pay.
    next_by_byte: Vec<[Bits<WORDS>; 256]>,
}

impl<const WORDS: usize> Layout<WORDS> {
    pub fn of(arena: &Arena, is_misere: bool) -> Self {
        let mut offsets = Vec::with_capacity(arena.heaps.len() + 1);
        offsets.push(0);
        for heap in arena.heaps.iter() {
            offsets.push(offsets[offsets.len() - 1] + heap);
        }
        let blank = Site {
            sticks: Bits::EMPTY,
            next: Bits::EMPTY,
            before: Bits::EMPTY,
            ends: [0; 2],
        };
        let mut sites = vec![blank; arena.stick_count()];
        let mut lowest = Bits::EMPTY;
        for span in offsets.windows(2).filter(|span| span[0] < span[1]) {
            lowest |= Bits::only(span[0]);
            sites[span[0] as usize].sticks = Bits::below(span[1]) & !Bits::below(span[0]);
        }

        let steps = || arena.steps().filter(|(_, step)| arena.heaps[step.site as usize] > 0);
        let mut places = vec![Place { onward: Bits::EMPTY, staying: Bits::EMPTY }; arena.places().len()];
        for (from, step) in steps() {
            let place = &mut places[from as usize];
            let site = &mut sites[offsets[step.site as usize] as usize];
            *(if arena.is_stay(from, step) {
                &mut place.staying
            } else {
                &mut place.onward
            }) |= site.sticks;
            site.ends = [if arena.sites == Sites::Edges { from } else { step.to }, step.to];
        }
        for (_, step) in steps() {
            sites[offsets[step.site as usize] as usize].next |= places[step.to as usize].onward;
        }
        lowest.each(|bit| {
            let site = sites[bit as usize];
            (site.next & lowest).each(|next| sites[next as usize].before |= site.sticks);
        });

        let pruning = match arena.sites {
            Sites::Arrivals if sites.iter().all(|site| site.next.0 == site.before.0) => Pruning::LeafVertices,
            Sites::Arrivals | Sites::Arcs => Pruning::Sinks,
            Sites::Edges => Pruning::LeafEdges,
            Sites::Departures => Pruning::Nothing,
        };
        let onward = |from| arena.steps_from(from).iter().map(|step| step.to).collect();
        let departures = if pruning == Pruning::Nothing {
            arena.places().map(onward).collect()
        } else {
            Vec::new()
        };
        let next_by_byte = if TABULATED_STICKS.contains(&sites.len()) {
            next_by_byte(&sites)
        } else {
            Vec::new()
        };
        let takes_one = arena.takes_one;
        Self {
            departures,
            pruning,
            is_misere,
            lowest,
            takes_one,
            offsets,
            sites,
            places,
            next_by_byte,
        }
    }

    #[inline(always)]
    pub fn site(&self, lowest_bit: u32) -> &Site<WORDS> {
        &self.sites[lowest_bit as usize]
    }

    #[inline(always)]
    pub fn place(&self, place: u32) -> &Place<WORDS> {
        &self.places[place as usize]
    }

    pub fn places(&self) -> &[Place<WORDS>] {
        &self.places
    }

    /// `sticks` with the heap at one of the arena's sites replaced.
    pub fn with_heap(&self, sticks: Bits<WORDS>, site: u32, heap: u32) -> Bits<WORDS> {
        let start = self.offsets[site as usize];
        let end = self.offsets[site as usize + 1];
        sticks & (Bits::below(start) | !Bits::below(end)) | Bits::below(start + heap) & !Bits::below(start)
    }

    /// The sticks that play can reach, if the first move takes some of `first`.
    #[inline(always)]
    pub fn reachable(&self, sticks: Bits<WORDS>, first: Bits<WORDS>) -> Bits<WORDS> {
        let mut frontier = first & sticks;
        let mut unseen = sticks & !frontier;
        while !frontier.is_empty() && !unseen.is_empty() {
            let near = self.next(frontier);
            frontier = near & unseen;
            unseen &= !near;
        }
        sticks & !unseen
    }

    /// The sticks that a move can take after one that took some of `sticks`.
    #[inline(always)]
    pub fn next(&self, sticks: Bits<WORDS>) -> Bits<WORDS> {
        let mut next = Bits::EMPTY;
        if self.next_by_byte.is_empty() {
            (sticks & self.lowest).each(|bit| next |= self.site(bit).next);
        }
        for (table, index) in self.next_by_byte.iter().zip(0..8 * WORDS) {
            next |= table[usize::from((sticks.0[index / 8] >> (index % 8 * 8)) as u8)];
        }
        next
    }
}

fn next_by_byte<const WORDS: usize>(sites: &[Site<WORDS>]) -> Vec<[Bits<WORDS>; 256]> {
    let table = |eight: &[Site<WORDS>]| {
        let mut table = [Bits::EMPTY; 256];
        for byte in 1..1usize << eight.len() {
            table[byte] = table[byte & (byte - 1)] | eight[byte.trailing_zeros() as usize].next;
        }
        table
    };
    sites.chunks(8).map(table).collect()
}
