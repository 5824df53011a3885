//! Recognises a part that is a heap of Nim or of a subtraction game.

use super::parts::{Part, live_shares};
use crate::base::{Count, Result, counts};
use crate::games::HeapRules;
use crate::games::occupation::Occupation;
use crate::solve::engines::heaps::heap_nimbers;
use crate::solve::solver::Solver;
use dashu_base::Gcd;
use itertools::Itertools;

/// Past these, a table of nimbers is no better than a search.
const MOST_AMOUNTS: usize = 100_000;
const LARGEST_AMOUNT: usize = 10_000_000;

pub enum Heap {
    /// A move takes any amount from `least` to `most`. Nim is the case from 1 to the whole heap.
    Range { least: Count, most: Count },
    /// The amounts are those of `rules`, times `unit`.
    Subtraction { rules: HeapRules, unit: Count },
}

impl Heap {
    pub fn of(game: &Occupation, part: &Part) -> Option<Self> {
        let ([block], [], None) = (&part.blocks[..], &part.conditions[..], &game.rules.listed) else {
            return None;
        };
        let shares = part
            .moves
            .iter()
            .flat_map(|&listed| live_shares(&game.rules.moves.shapes()[listed], &game.counts));
        let size = &game.counts[*block];
        let ranges = merged(shares.map(|share| (share.least.clone(), share.most_of(size).clone())));
        if let [(least, most)] = &ranges[..] {
            return Some(Self::Range { least: least.clone(), most: most.clone() });
        }
        let amounts = ranges
            .into_iter()
            .flat_map(|(least, most)| counts(least, most + 1u8))
            .take(MOST_AMOUNTS + 1)
            .collect_vec();
        let unit = amounts.iter().cloned().reduce(Gcd::gcd)?;
        if amounts.len() > MOST_AMOUNTS || amounts.last()? / &unit > Count::from(LARGEST_AMOUNT) {
            return None;
        }
        let rules = HeapRules::subtraction(amounts.iter().map(|amount| amount / &unit).collect()).ok()?;
        Some(Self::Subtraction { rules, unit })
    }

    pub fn name(&self, size: &Count) -> &'static str {
        match self {
            Self::Range { least, most } if least.is_one() && most == size => "a Nim heap",
            _ => "a subtraction heap",
        }
    }

    pub fn nimber(&self, size: &Count, solver: &Solver) -> Result<Count> {
        match self {
            // The nimbers are `least` zeros, `least` ones and so on, and start again after `least + most` sizes.
            Self::Range { least, most } => Ok(size % (least + most) / least),
            Self::Subtraction { rules, unit } => Ok(heap_nimbers(rules, &[size / unit], solver)?.remove(0)),
        }
    }

    /// The amounts that leave a heap with `nimber`, lazily and in increasing order.
    pub fn takes_to(&self, size: &Count, nimber: &Count, solver: &Solver) -> Result<Box<dyn Iterator<Item = Count>>> {
        match self {
            Self::Range { least, most } => {
                // What is left lies in the heap's own period or in the one before, in a run of equal nimbers.
                let period = least + most;
                let own_start = size - size % &period;
                let earlier_start = (own_start >= period).then(|| &own_start - &period);
                // This is the least amount that leaves fewer than `bound`.
                let take_below = |bound: Count| size + 1u8 - bound.min(size + 1u8);
                let mut runs = Vec::new();
                for start in [Some(own_start), earlier_start].into_iter().flatten() {
                    let run_start = &start + nimber * least;
                    let run_end = start + ((nimber + 1u8) * least).min(period.clone());
                    let fewest = take_below(run_end).max(least.clone());
                    let too_many = take_below(run_start).min(most + 1u8);
                    runs.push(counts(fewest, too_many));
                }
                Ok(Box::new(runs.into_iter().flatten()))
            }
            Self::Subtraction { rules, unit } => {
                let size = size / unit;
                let takes = rules.takes(&size).collect_vec();
                let sizes_left = takes.iter().map(|take| &size - take).collect_vec();
                let nimbers = heap_nimbers(rules, &sizes_left, solver)?;
                let fitting = takes.into_iter().zip(nimbers).filter(|(_, left)| left == nimber);
                Ok(Box::new(fitting.map(|(take, _)| take * unit).collect_vec().into_iter()))
            }
        }
    }
}

/// Sorts ranges that include both their ends, and joins those that touch.
fn merged(ranges: impl Iterator<Item = (Count, Count)>) -> Vec<(Count, Count)> {
    let mut merged: Vec<(Count, Count)> = Vec::new();
    for (least, most) in ranges.sorted() {
        match merged.last_mut() {
            Some((_, end)) if least <= &*end + 1u8 => *end = most.max(end.clone()),
            _ => merged.push((least, most)),
        }
    }
    merged
}
