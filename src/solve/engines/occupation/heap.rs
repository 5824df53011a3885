//! Recognises a part that is a heap of Nim or of a subtraction game.

use super::parts::{Part, live_shares};
use crate::base::{Count, Result, counts};
use crate::games::HeapRules;
use crate::games::occupation::Occupation;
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
        let ranges = shares
            .map(|share| (share.least.clone(), share.most_of(&game.counts[*block]).clone()))
            .sorted();
        let ranges = ranges.coalesce(|a, b| if b.0 <= &a.1 + 1u8 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) });
        let ranges = match ranges.exactly_one() {
            Ok((least, most)) => return Some(Self::Range { least, most }),
            Err(ranges) => ranges,
        };
        let amounts = ranges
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
            Self::Range { least, most } => Ok(size % (least + most) / least),
            Self::Subtraction { rules, unit } => {
                Ok(crate::solve::engines::heaps::heap_nimbers(rules, &[size / unit], solver)?.remove(0))
            }
        }
    }

    /// The amounts that leave a heap with `nimber`, lazily and in increasing order.
    pub fn takes_to(&self, size: &Count, nimber: &Count, solver: &Solver) -> Result<Box<dyn Iterator<Item = Count>>> {
        match self {
            Self::Range { least, most } => {
                // What is left lies in the heap's own period or in the one before, in a run of equal nimbers.
                let period = least + most;
                let own = size - size % &period;
                let starts = [Some(own.clone()), (own >= period).then(|| own - &period)];
                let run = |start: Count| {
                    let first = &start + nimber * least;
                    let end = start + ((nimber + 1u8) * least).min(period.clone());
                    let takes_down_to = |left: Count| size + 1u8 - left.min(size + 1u8);
                    counts(takes_down_to(end).max(least.clone()), takes_down_to(first).min(most + 1u8))
                };
                Ok(Box::new(starts.into_iter().flatten().map(run).collect_vec().into_iter().flatten()))
            }
            Self::Subtraction { rules, unit } => {
                let size = size / unit;
                let takes = rules.takes(&size).collect_vec();
                let nimbers = crate::solve::engines::heaps::heap_nimbers(
                    rules,
                    &takes.iter().map(|take| &size - take).collect_vec(),
                    solver,
                )?;
                let fitting = takes.into_iter().zip(nimbers).filter(|(_, left)| left == nimber);
                Ok(Box::new(fitting.map(|(take, _)| take * unit).collect_vec().into_iter()))
            }
        }
    }
}
