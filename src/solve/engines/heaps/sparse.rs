//! The sparse-space method for octal games (Berlekamp, Conway and Guy; Gangolli and Plambeck).
//!
//! In many games nearly every heap is *common*: its nimber has an odd number of the bits of some mask. Two common
//! heaps add up to an even number of them, so a split has a common nimber only if one of its heaps is rare, and those
//! are few. Any mask gives the right nimbers; a good one gives them quickly.

/// The mask is worth using if at most one heap in this many is rare.
const RARE_SHARE: usize = 16;

#[derive(Default)]
pub struct Rarity {
    /// The lowest bit counts the parity of the heap's size, and the others the bits of its nimber. 0 for no mask.
    mask: usize,
    /// The size and nimber of each rare heap but the empty one, in order.
    rare: Vec<(u32, u16)>,
}

fn bits(size: usize, nimber: usize) -> usize {
    nimber << 1 | size & 1
}

impl Rarity {
    /// The mask that leaves the fewest heaps rare. All nimbers are below `bound`, a power of two.
    pub fn fitting(nimbers: &[u16], bound: usize) -> Self {
        let mut excess = vec![0i64; 2 * bound];
        for (size, &nimber) in nimbers.iter().enumerate() {
            excess[bits(size, nimber.into())] += 1;
        }
        // The Walsh–Hadamard transform turns counts into the rare heaps less the common ones, for every mask at once.
        for half in (0..excess.len().ilog2()).map(|level| 1 << level) {
            for low in (0..excess.len()).filter(|low| low & half == 0) {
                (excess[low], excess[low + half]) =
                    (excess[low] + excess[low + half], excess[low] - excess[low + half]);
            }
        }
        let mask = (0..excess.len()).min_by_key(|&mask| excess[mask]).unwrap_or(0);
        let rare = (nimbers.len() as i64 + excess[mask]) as usize / 2;
        let mut rarity = Self {
            mask: if rare * RARE_SHARE <= nimbers.len() { mask } else { 0 },
            rare: Vec::new(),
        };
        for (size, &nimber) in nimbers.iter().enumerate() {
            rarity.note(size, nimber);
        }
        rarity
    }

    fn is_common(&self, size: usize, nimber: usize) -> bool {
        (bits(size, nimber) & self.mask).count_ones() % 2 == 1
    }

    pub fn note(&mut self, size: usize, nimber: u16) {
        if self.mask != 0 && size > 0 && !self.is_common(size, nimber.into()) {
            self.rare.push((size as u32, nimber));
        }
    }

    /// Marks the nimber of each split of `rest` sticks that has a rare heap.
    pub fn mark_rare_splits(&self, nimbers: &[u16], rest: usize, seen: &mut [bool]) {
        for &(size, nimber) in self.rare.iter().take_while(|rare| (rare.0 as usize) < rest) {
            seen[usize::from(nimber ^ nimbers[rest - size as usize])] = true;
        }
    }

    /// Whether some other split of `rest` sticks might have `nimber`.
    pub fn may_be_unmarked(&self, nimber: usize, rest: usize) -> bool {
        !self.is_common(rest, nimber)
    }
}
