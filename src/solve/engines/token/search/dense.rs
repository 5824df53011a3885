//! Few sites with tall heaps: every position is decided, from the empty board up, 64 of them to a word.
//!
//! It stays outside the kernel because it has no keys and no path. Five heaps near 50 are decided about 100 times as
//! fast with it, or more.
//!
//! A move along a link wins if some lower heap at its site is lost at the place that it leads to. So for each site and
//! place it is enough to carry "some lower heap was lost" upwards, and no more than one layer of positions is held. The
//! heap of one site runs along the bits of a *row*, that of a second along the rows of a *plane*, and the others, the
//! *outer* sites, are counted through like digits.

use super::arena::Arena;
use crate::base::{Budget, Lease, Result};
use crate::solve::kernel::marks::mark;
use itertools::Itertools;

/// The links at one site, by the place that they lead to.
#[derive(Clone, Default)]
struct Axis {
    /// None for the Nim heap with which nimbers are found, and for an axis that is not needed.
    site: Option<usize>,
    heap: usize,
    links: Vec<(usize, Vec<usize>)>,
}

pub struct Plan {
    row: Axis,
    plane: Axis,
    outer: Vec<Axis>,
    places: usize,
    is_nimber: bool,
    is_misere: bool,
}

/// The values of the positions whose heaps differ from `heaps` at no more than one site: nimbers, or else 0 for P and 1
/// for N.
pub struct Values {
    heaps: Vec<u32>,
    places: usize,
    /// For each site, heap and place.
    lines: Vec<Vec<u32>>,
    _lease: Lease,
}

impl Values {
    /// Gives `None` for a position that the table does not hold.
    pub fn get(&self, heaps: &[u32], token: u32) -> Option<u32> {
        let changed = (0..heaps.len())
            .filter(|&site| heaps[site] != self.heaps[site])
            .at_most_one()
            .ok()?;
        let site = changed.or_else(|| self.lines.iter().position(|line| !line.is_empty()))?;
        self.lines[site]
            .get(heaps[site] as usize * self.places + token as usize)
            .copied()
    }
}

impl Plan {
    pub fn new(arena: &Arena, heaps: &[u32], is_nimber: bool, is_misere: bool, budget: &Budget) -> Self {
        let places = arena.places().len();
        let axis = |(site, &heap): (usize, &u32)| Axis { site: Some(site), heap: heap as usize, links: Vec::new() };
        let mut outer = heaps.iter().enumerate().map(axis).collect_vec();
        for (from, step) in arena.steps() {
            let links = &mut outer[step.site as usize].links;
            let to = step.to as usize;
            match links.iter_mut().find(|link| link.0 == to) {
                Some((_, sources)) => sources.push(from as usize),
                None => links.push((to, vec![from as usize])),
            }
        }
        outer.retain(|axis| axis.heap > 0);
        outer.sort_by_key(|axis| axis.heap);
        let row = if is_nimber {
            // A position is lost beside the Nim heap of its nimber, which is at most its number of moves.
            let moves = |place| {
                arena
                    .steps_from(place)
                    .iter()
                    .map(|step| heaps[step.site as usize] as usize)
                    .sum()
            };
            let links = (0..places).map(|place| (place, vec![place])).collect();
            Axis {
                site: None,
                heap: arena.places().map(moves).fold(1, usize::max),
                links,
            }
        } else {
            outer.pop().unwrap_or_default()
        };
        let fits = |axis: &Axis| (axis.heap + 1) * (row.heap / 64 + 1) <= budget.tuning().most_words_per_plane;
        let plane = outer
            .iter()
            .rposition(fits)
            .map(|index| outer.remove(index))
            .unwrap_or_default();
        Self { row, plane, outer, places, is_nimber, is_misere }
    }

    fn words_per_row(&self) -> usize {
        self.row.heap / 64 + 1
    }

    fn words_per_plane(&self) -> usize {
        (self.plane.heap + 1) * self.words_per_row()
    }

    /// For each outer site, the words of all the positions in which it and those after it are fixed, and then of all.
    fn layers(&self) -> impl Iterator<Item = usize> {
        let sizes = [self.words_per_plane()]
            .into_iter()
            .chain(self.outer.iter().map(|axis| axis.heap + 1));
        sizes.scan(1usize, |words, size| {
            *words = words.saturating_mul(size);
            Some(*words)
        })
    }

    /// About how many operations on words `fill` takes.
    pub fn work(&self) -> usize {
        let axes = self.outer.iter().chain([&self.row, &self.plane]);
        let links: usize = axes.flat_map(|axis| &axis.links).map(|(_, sources)| sources.len() + 1).sum();
        self.layers().last().unwrap_or(0).saturating_mul(links)
    }

    pub fn bytes(&self) -> usize {
        let carried = self
            .outer
            .iter()
            .zip(self.layers())
            .map(|(axis, words)| words.saturating_mul(axis.links.len()));
        let lines: usize = self
            .outer
            .iter()
            .chain([&self.row, &self.plane])
            .map(|axis| axis.heap + 1)
            .sum();
        carried
            .fold((self.words_per_plane() + lines) * self.places, usize::saturating_add)
            .saturating_mul(8)
    }

    pub fn fill(&self, heaps: &[u32], budget: &Budget) -> Result<Values> {
        mark("dense");
        let size = self.words_per_plane();
        let mut lease = budget.lease();
        lease.grow(self.bytes())?;
        let mut lines = vec![Vec::new(); heaps.len()];
        for axis in self.outer.iter().chain([&self.row, &self.plane]) {
            if let Some(site) = axis.site {
                lines[site] = vec![0; (axis.heap + 1) * self.places];
            }
        }
        let layers = self.outer.iter().zip(self.layers());
        let mut lost = layers.map(|(axis, words)| vec![vec![0; words]; axis.links.len()]).collect_vec();
        let mut digits = vec![0; self.outer.len()];
        let mut wins = vec![0; size * self.places];
        loop {
            budget.check()?;
            budget.count_positions(((self.row.heap + 1) * (self.plane.heap + 1) * self.places) as u64);
            decide_plane(self, &digits, &mut lost, &mut wins);
            self.record(&digits, &wins, &mut lines);
            let Some(level) = (0..digits.len()).find(|&level| digits[level] < self.outer[level].heap) else {
                break;
            };
            digits[level] += 1;
            digits[..level].fill(0);
        }
        lease.shrink(self.bytes() - lines.iter().map(|line| size_of_val(&line[..])).sum::<usize>());
        Ok(Values {
            heaps: heaps.to_vec(),
            places: self.places,
            lines,
            _lease: lease,
        })
    }

    /// In misère play, a player with no move wins.
    fn add_endings(&self, digits: &[usize], wins: &mut [u64]) {
        for (place, wins) in wins.chunks_exact_mut(self.words_per_plane()).enumerate() {
            let serves = |axis: &Axis| axis.links.iter().any(|(_, sources)| sources.contains(&place));
            if self.outer.iter().zip(digits).any(|(axis, &heap)| heap > 0 && serves(axis)) {
                continue;
            }
            let rows = if serves(&self.plane) { 1 } else { usize::MAX };
            for row in wins.chunks_exact_mut(self.words_per_row()).take(rows) {
                if serves(&self.row) { row[0] |= 1 } else { row.fill(u64::MAX) }
            }
        }
    }

    fn record(&self, digits: &[usize], wins: &[u64], lines: &mut [Vec<u32>]) {
        let width = self.words_per_row();
        let top = (self.row.heap, self.plane.heap);
        let mut write = |axis: &Axis, heap: usize, (bit, row): (usize, usize)| {
            let Some(site) = axis.site else { return };
            for (place, wins) in wins.chunks_exact(self.words_per_plane()).enumerate() {
                let row = &wins[row * width..][..width];
                let full = row.iter().take_while(|&&word| self.is_nimber && word == u64::MAX).count();
                lines[site][heap * self.places + place] = if self.is_nimber {
                    64 * full as u32 + row[full].trailing_ones()
                } else {
                    (row[bit / 64] >> (bit % 64) & 1) as u32
                };
            }
        };
        match self
            .outer
            .iter()
            .zip(digits)
            .filter(|&(axis, &heap)| heap < axis.heap)
            .at_most_one()
        {
            Ok(Some((axis, &heap))) => write(axis, heap, top),
            Ok(None) => {
                for axis in self.outer.iter() {
                    write(axis, axis.heap, top);
                }
                for heap in 0..=top.0 {
                    write(&self.row, heap, (heap, top.1));
                }
                for heap in 0..=top.1 {
                    write(&self.plane, heap, (top.0, heap));
                }
            }
            Err(_) => {}
        }
    }
}

/// Sets `wins`, a plane for each place. `lost` says, for each outer site and place, where some lower heap was lost.
#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2")))]
fn decide_plane(plan: &Plan, digits: &[usize], lost: &mut [Vec<Vec<u64>>], wins: &mut [u64]) {
    let size = plan.words_per_plane();
    let width = plan.words_per_row();
    let starts = || {
        plan.layers()
            .zip(digits)
            .scan(0, |start, (words, heap)| Some(std::mem::replace(start, *start + words * heap)))
    };

    // 1. The moves at outer sites.
    wins.fill(0);
    for (((axis, lost), start), _) in plan
        .outer
        .iter()
        .zip(&*lost)
        .zip(starts())
        .zip(digits)
        .filter(|pair| *pair.1 > 0)
    {
        for ((_, sources), lost) in axis.links.iter().zip(lost) {
            for &from in sources {
                for (word, lost) in wins[from * size..][..size].iter_mut().zip(&lost[start..]) {
                    *word |= lost;
                }
            }
        }
    }
    if plan.is_misere {
        plan.add_endings(digits, wins);
    }

    // 2. Row by row, the moves at the other two.
    let mut lost_below = vec![0; plan.plane.links.len() * width];
    let mut is_done = vec![false; plan.row.links.len()];
    for row in (0..size).step_by(width) {
        for ((_, sources), lost) in plan.plane.links.iter().zip(lost_below.chunks_exact(width)) {
            for &from in sources {
                for (word, lost) in wins[from * size + row..].iter_mut().zip(lost) {
                    *word |= lost;
                }
            }
        }
        // The lowest loss is certain, since only a lower one could undo it. From there up, the links to it win.
        is_done.fill(false);
        loop {
            let mut lowest = (usize::MAX, 0);
            for (link, (to, _)) in plan.row.links.iter().enumerate().filter(|&(link, _)| !is_done[link]) {
                let words = &wins[to * size + row..][..width];
                if let Some(word) = words.iter().position(|&word| word != u64::MAX) {
                    lowest = lowest.min((64 * word + words[word].trailing_ones() as usize, link));
                }
            }
            let (bit @ ..usize::MAX, link) = lowest else { break };
            is_done[link] = true;
            for &from in &plan.row.links[link].1 {
                let words = &mut wins[from * size + row..][bit / 64..width];
                words[0] |= u64::MAX << 1 << (bit % 64);
                for word in words[1..].iter_mut() {
                    *word = u64::MAX;
                }
            }
        }
        for ((to, _), lost) in plan.plane.links.iter().zip(lost_below.chunks_exact_mut(width)) {
            for (lost, word) in lost.iter_mut().zip(&wins[to * size + row..]) {
                *lost |= !word;
            }
        }
    }

    // 3. Carry the losses up to the next heap of each outer site.
    for (((axis, lost), start), &heap) in plan.outer.iter().zip(lost).zip(starts()).zip(digits) {
        let kept = if heap > 0 { u64::MAX } else { 0 };
        for ((to, _), lost) in axis.links.iter().zip(lost) {
            for (lost, word) in lost[start..].iter_mut().zip(&wins[to * size..][..size]) {
                *lost = *lost & kept | !word;
            }
        }
    }
}
