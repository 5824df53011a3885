//! The endgames of Node Kayles on a dense board, where play is short and few positions come up twice.
//!
//! It stays outside the kernel because the queens graph of 13 by 13 is solved 7 times as fast with it.
//!
//! A part of at most 63 vertices is renumbered into one word and searched without the kernel's table, the smallest
//! option first. Graphs of up to six vertices are looked up by their adjacency bits.

use super::board::KaylesBoard;
use crate::base::{Bits, Budget};
use crate::solve::kernel::marks::mark;

const MOST_VERTICES: u32 = 63;
const LARGEST_TABULATED: usize = 6;
/// Where the graphs of each order start in the table, and its length.
const STARTS: [usize; LARGEST_TABULATED + 2] = [0, 1, 2, 4, 12, 76, 1_100, 33_868];
const SUCCESSES_TO_TRY_LARGER: u32 = 32;
/// A few larger sets are remembered, since in a sparse corner of the board the same ones do come up.
const SMALLEST_REMEMBERED: u32 = 11;
const REMEMBERED: usize = 1 << 10;

pub struct Endgames {
    is_misere: bool,
    /// For each vertex, those that taking it leaves. The last stands in where a set has too few.
    leaves: [u64; 65],
    /// One more than the nimber of each small graph, or 0 until that is known.
    tabulated: Vec<u8>,
    /// A set, the nimber that was asked about, and whether it has that one.
    remembered: Vec<(u64, u32, bool)>,
    most_positions: usize,
    positions_left: usize,
    largest_tried: u32,
    successes: u32,
}

impl Endgames {
    pub fn new(is_misere: bool, budget: &Budget) -> Self {
        Self {
            is_misere,
            leaves: [0; _],
            tabulated: vec![0; STARTS[LARGEST_TABULATED + 1]],
            remembered: vec![(0, 0, false); REMEMBERED],
            most_positions: budget.tuning().most_endgame_positions,
            positions_left: 0,
            largest_tried: MOST_VERTICES,
            successes: 0,
        }
    }

    /// `None` if the part is too large or too hard.
    #[inline(always)]
    pub fn has_nimber<const WORDS: usize>(
        &mut self,
        board: &KaylesBoard<WORDS>,
        part: Bits<WORDS>,
        nimber: u32,
    ) -> Option<bool> {
        let size = part.count();
        if size > self.largest_tried {
            return None;
        }
        let mut places = [0u8; 256];
        for (vertex, place) in part.members().zip(0..) {
            places[vertex as usize % 256] = place;
        }
        for (vertex, leaves) in part.members().zip(&mut self.leaves) {
            *leaves = u64::MAX;
            let deleted = (board.graph.near[vertex as usize] | Bits::only(vertex)) & part;
            deleted.each(|other| *leaves &= !(1 << (places[other as usize % 256] % 64)));
        }
        self.remembered.fill((0, 0, false));
        self.positions_left = self.most_positions;
        let found = self.verdict((1 << size) - 1, size, nimber);
        mark(if found.is_some() { "endgame" } else { "hard endgame" });
        self.successes += 1;
        if found.is_none() {
            self.largest_tried = size - 1;
            self.successes = 0;
        } else if self.successes.is_multiple_of(SUCCESSES_TO_TRY_LARGER) {
            self.largest_tried = MOST_VERTICES.min(self.largest_tried + 1);
        }
        found
    }

    #[inline(always)]
    fn verdict(&mut self, set: u64, size: u32, nimber: u32) -> Option<bool> {
        if size as usize <= LARGEST_TABULATED {
            return Some(self.small_nimber(set, size as usize) == nimber);
        }
        if size < SMALLEST_REMEMBERED {
            return search(self, set, nimber);
        }
        let slot = Bits([set.wrapping_add(nimber.into())]).slot_among(REMEMBERED);
        if (self.remembered[slot].0, self.remembered[slot].1) != (set, nimber) {
            self.remembered[slot] = (set, nimber, search(self, set, nimber)?);
        }
        Some(self.remembered[slot].2)
    }

    #[inline(always)]
    fn small_nimber(&mut self, set: u64, size: usize) -> u32 {
        // Always six vertices are read, so that there is no branch. The bits of the missing ones are then dropped.
        let mut vertices = [0; LARGEST_TABULATED];
        let mut rest = set;
        let mut code = 0;
        for vertex in &mut vertices {
            *vertex = rest.trailing_zeros();
            rest &= rest.wrapping_sub(1);
        }
        for later in (1..LARGEST_TABULATED).rev() {
            let leaves = self.leaves[vertices[later] as usize];
            code = vertices[..later]
                .iter()
                .fold(code, |code, &earlier| 2 * code + (leaves.wrapping_shr(earlier) & 1));
        }
        let index = STARTS[size] + (code as usize & (STARTS[size + 1] - STARTS[size] - 1));
        if self.tabulated[index] == 0 {
            self.tabulated[index] = self.tabulate(set) as u8 + 1;
        }
        u32::from(self.tabulated[index] - 1)
    }

    #[cold]
    fn tabulate(&mut self, set: u64) -> u32 {
        let mut reached = u32::from(set == 0 && self.is_misere);
        for vertex in Bits([set]).members() {
            let option = set & self.leaves[vertex as usize];
            reached |= 1 << self.small_nimber(option, option.count_ones() as usize);
        }
        reached.trailing_ones()
    }
}

/// A set has a nimber when it has no smaller one, and no option has it.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search(endgames: &mut Endgames, set: u64, nimber: u32) -> Option<bool> {
    endgames.positions_left = endgames.positions_left.checked_sub(1)?;
    let mut by_size = [Bits::<1>::EMPTY; 64];
    let mut sizes = Bits::<1>::EMPTY;
    let mut vertices = Bits([set]);
    while let Some(vertex) = vertices.pop() {
        let size = (set & endgames.leaves[vertex as usize]).count_ones() % 64;
        by_size[size as usize].insert(vertex);
        sizes.insert(size);
    }
    while let Some(size) = sizes.pop() {
        while let Some(vertex) = by_size[size as usize].pop() {
            if endgames.verdict(set & endgames.leaves[vertex as usize], size, nimber)? {
                return Some(false);
            }
        }
    }
    for smaller in 0..nimber {
        if endgames.verdict(set, set.count_ones(), smaller)? {
            return Some(false);
        }
    }
    Some(true)
}
