//! Nim, subtraction games and octal games.
//!
//! Each heap has a nimber, and a position's is their xor (Sprague and Grundy). The nimbers of single heaps are computed in
//! order of size, in `sequence.rs`, until their period is proved. From then on a heap of any size is answered at once.

mod extended;
mod period;
mod sequence;
mod sparse;
#[cfg(test)]
mod tests;

pub use period::{Period, observed_period};

use crate::base::text::grouped;
use crate::base::{Count, Error, Result, TextTable, limits};
use crate::games::{Flow, HeapRules, Heaps, Move, Position};
use crate::solve::solver::{Answer, Case, Method, Question, Solver, Strategy, Wanted};
use dashu_base::BitTest;
use itertools::Itertools;
use sequence::Sequence;

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let Some(heaps) = case.position.downcast::<Heaps>() else {
        return Ok(None);
    };
    // The nimber of a Nim heap is a theorem too.
    if heaps.rules == HeapRules::Nim && case.solver.strategy() == Strategy::Search {
        return Ok(None);
    }
    let nimber = || heap_nimbers(&heaps.rules, &heaps.sizes, case.solver).map(|nimbers| xor(&nimbers));
    Ok(Some(match question {
        Question::Method => Answer::Method(method(&heaps.rules)),
        Question::Witness => Answer::Witness(witness(heaps, case.solver)?),
        Question::Nimber => Answer::Nimber(nimber()?),
        Question::HasNimber(asked) => Answer::Truth(nimber()? == *asked),
        Question::FreeValue => Answer::free_nimber(nimber()?),
        Question::MovesToNimber(asked, wanted) => Answer::Moves(heaps.moves_to(asked, *wanted, case.solver)?),
        _ => return Ok(None),
    }))
}

fn with_sequence<T>(rules: &HeapRules, solver: &Solver, job: impl FnOnce(&mut Sequence) -> Result<T>) -> Result<T> {
    solver.admit()?;
    let kept = solver.searches().take(|sequence: &Sequence| sequence.rules == *rules);
    let mut sequence = kept.unwrap_or_else(|| Box::new(Sequence::new(rules, solver.budget())));
    let answer = job(&mut sequence);
    solver.searches().put(sequence, solver.budget());
    answer
}

/// The nimber of each heap.
pub fn heap_nimbers(rules: &HeapRules, sizes: &[Count], solver: &Solver) -> Result<Vec<Count>> {
    if *rules == HeapRules::Nim {
        return Ok(sizes.to_vec());
    }
    with_sequence(rules, solver, |sequence| sizes.iter().map(|size| sequence.nimber(size).map(Count::from)).collect())
}

/// The proved period of the nimbers of single heaps, under the rules of `position`.
pub fn proved_period(position: &Position, solver: &Solver) -> Result<Period> {
    match position.downcast() {
        Some(Heaps { rules: HeapRules::Nim, .. }) => {
            Err(Error::mistake("Nim has no period, because a heap's nimber is its size"))
        }
        Some(Heaps { rules: HeapRules::Extended { repeated, .. }, .. }) if repeated & 2 != 0 => {
            Err(Error::mistake("this game has no period, because a large heap can become almost any smaller one")
                .with_advice(extended::ADVICE))
        }
        Some(Heaps { rules, .. }) => with_sequence(rules, solver, Sequence::period),
        None => {
            let found = position.ruleset();
            Err(Error::mistake(format!("expected a subtraction or octal game, found a position of `{found}`")))
        }
    }
}

fn xor(nimbers: &[Count]) -> Count {
    nimbers.iter().fold(Count::ZERO, |xor, nimber| xor ^ nimber)
}

/// The heaps with their nimbers in binary, and the xor below them.
pub fn binary_columns(title: &str, sizes: &[Count], nimbers: &[Count]) -> TextTable {
    let width = nimbers.iter().map(BitTest::bit_len).max().unwrap_or(0);
    let row =
        |name: String, size: String, nimber: &Count| vec![name, size, nimber.to_string(), format!("{nimber:0width$b}")];
    let mut sheet = TextTable::new(title, &["heap", "sticks", "nimber", "in binary"]);
    for (index, (size, nimber)) in sizes.iter().zip(nimbers).enumerate() {
        sheet.push(|| row((index + 1).to_string(), size.to_string(), nimber));
    }
    sheet.rows.push(row("xor".to_owned(), String::new(), &xor(nimbers)));
    sheet
}

impl Heaps {
    /// The moves to `nimber`, in the order of the rules.
    fn moves_to(&self, nimber: &Count, wanted: Wanted, solver: &Solver) -> Result<Vec<Move>> {
        let nimbers = heap_nimbers(&self.rules, &self.sizes, solver)?;
        let change = xor(&nimbers) ^ nimber;
        let mut found = Vec::new();
        if change.is_zero() {
            return Ok(found);
        }
        for (heap, (size, own)) in self.sizes.iter().zip(nimbers).enumerate() {
            let needed = own ^ &change;
            let mut keep = |take: &Count, splits: &[Count]| {
                limits::MOVES.admit(found.len() + 1)?;
                found.push(Move::on_heap(heap, take, splits));
                Ok(if wanted == Wanted::All { Flow::Continue(()) } else { Flow::Break(()) })
            };
            let flow = match self.rules {
                HeapRules::Nim if needed < *size => keep(&(size - needed), &[])?,
                HeapRules::Nim => continue,
                _ => {
                    with_sequence(&self.rules, solver, |table| self.each_way(table, size, &needed, wanted, &mut keep))?
                }
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(found)
    }

    /// Shows `visit` the takes and splits that bring one heap to the nimber `needed`.
    fn each_way(
        &self,
        sequence: &mut Sequence,
        size: &Count,
        needed: &Count,
        wanted: Wanted,
        visit: &mut dyn FnMut(&Count, &[Count]) -> Result<Flow>,
    ) -> Result<Flow> {
        sequence.nimber(size)?;
        // Past this, the nimbers of the splits repeat.
        let horizon = sequence.proved().map(|proved| proved.preperiod + proved.period);
        for take in self.rules.takes(size) {
            let mut fits = |splits: &[Count]| -> Result<bool> {
                let largest = size - &take - splits.iter().sum::<Count>();
                let mut heaps = splits.iter().chain([&largest]);
                Ok(Count::from(heaps.try_fold(0, |xor, heap| sequence.nimber(heap).map(|own| xor ^ own))?) == *needed)
            };
            // Each count of heaps is tried up to the horizon, and gone through in full only if it has a way.
            for count in 0..3 {
                let ways = |horizon| self.rules.splits(size, &take, count, horizon);
                let near = ways(horizon).map(|splits| fits(&splits));
                if !near.process_results(|mut near| near.contains(&true))? {
                    continue;
                }
                for splits in ways(horizon.filter(|_| wanted == Wanted::One)) {
                    if fits(&splits)? && visit(&take, &splits)?.is_break() {
                        return Ok(Flow::Break(()));
                    }
                }
            }
        }
        Ok(Flow::Continue(()))
    }
}

fn method(rules: &HeapRules) -> Method {
    let name = match rules {
        HeapRules::Nim => "the xor of the heaps (Bouton)",
        HeapRules::Subtraction(_) => "the nimbers of single heaps, up to their period",
        HeapRules::Octal(_) => "the nimbers of single heaps, up to their period (Guy and Smith)",
        HeapRules::Extended { .. } => "the nimbers of single heaps",
    };
    Method::new(name, "heaps")
}

fn witness(Heaps { rules, sizes }: &Heaps, solver: &Solver) -> Result<Vec<TextTable>> {
    const NIMBERS_SHOWN: usize = 24;
    let nimbers = heap_nimbers(rules, sizes, solver)?;
    let mut tables = vec![binary_columns(
        "the position is P exactly when the xor is 0",
        sizes,
        &nimbers,
    )];
    // A small heap may be answered before the period is proved, and the witness must not depend on earlier questions.
    if *rules != HeapRules::Nim
        && let Some(largest) = sizes.iter().max()
        && let Some(Period { period, preperiod }) = with_sequence(rules, solver, |all| all.used_for(largest))?
    {
        let first = (preperiod..preperiod + period.min(NIMBERS_SHOWN))
            .map(Count::from)
            .collect_vec();
        let mut shown = heap_nimbers(rules, &first, solver)?.iter().join(" ");
        if period > NIMBERS_SHOWN {
            shown += " …";
        }
        let mut table =
            TextTable::new("the nimbers of single heaps repeat for ever", &["from heap", "period", "nimbers"]);
        table.push(|| vec![grouped(preperiod), grouped(period), shown]);
        tables.push(table);
    }
    Ok(tables)
}
