//! Occupation games, from the description alone: a position is a sum of parts, each a heap or a search.

mod compiled;
mod fixed;
mod heap;
mod packed;
mod parts;
mod search;
mod spans;
#[cfg(test)]
mod tests;
mod twins;

use super::heaps::binary_columns;
use crate::base::text::abbreviated;
use crate::base::{Count, Result, TextTable, limits};
use crate::games::occupation::{Occupation, Rules, Shape, Subset};
use crate::games::{Flow, Move, Position};
use crate::solve::plain;
use crate::solve::solver::{Answer, Case, Method, Question, Solver, Strategy, Wanted};
use heap::Heap;
use itertools::Itertools;
use packed::PackedPart;
use parts::{Part, Split};
use search::PartSearch;
use std::sync::Arc;

/// How one part is solved.
enum PartSolver<'a> {
    /// With its block.
    Heap(&'a Heap, usize),
    Search(Box<PartSearch>),
    /// Its counts are too large to pack. The rules have no moves of other parts.
    ByRules(Arc<Rules>),
}

impl PartSolver<'_> {
    fn nimber(&mut self, counts: &[Count], case: Case<'_>) -> Result<Count> {
        match self {
            Self::Heap(heap, block) => heap.nimber(&counts[*block], case.solver),
            Self::Search(search) => search.nimber(counts, case.budget()),
            Self::ByRules(rules) => Ok(ask_plainly(rules, counts, &Question::Nimber, case.solver)?.into_nimber()),
        }
    }

    fn has_nimber(&mut self, counts: &[Count], nimber: &Count, case: Case<'_>) -> Result<bool> {
        match self {
            Self::Search(search) if nimber.is_zero() => Ok(!search.wins(counts, case.budget())?),
            Self::ByRules(rules) => {
                Ok(ask_plainly(rules, counts, &Question::HasNimber(nimber.clone()), case.solver)?.into_truth())
            }
            _ => Ok(self.nimber(counts, case)? == *nimber),
        }
    }
}

fn ask_plainly(rules: &Arc<Rules>, counts: &[Count], question: &Question, solver: &Solver) -> Result<Answer> {
    let position = &Position::new(Occupation { rules: rules.clone(), counts: counts.to_vec() });
    Ok(plain::answer(Case { solver, position }, question)?.expect("the plain search finds nimbers"))
}

struct Parts<'a> {
    case: Case<'a>,
    game: &'a Occupation,
    split: Split,
    /// For each part, the heap that it is.
    heaps: Vec<Option<Heap>>,
}

impl<'a> Parts<'a> {
    fn of(game: &'a Occupation, case: Case<'a>) -> Self {
        let split = Split::of(game);
        let heap = |part| {
            (case.solver.strategy() == Strategy::Best)
                .then(|| Heap::of(game, part))
                .flatten()
        };
        Self {
            heaps: split.parts.iter().map(heap).collect(),
            case,
            game,
            split,
        }
    }

    fn is_all_heaps(&self) -> bool {
        !self.heaps.is_empty() && self.heaps.iter().all(Option::is_some)
    }

    fn search(&self, part: &Part) -> Result<PartSolver<'_>> {
        let game = self.game;
        let budget = self.case.budget();
        let covers = |search: &PartSearch| search.packed.covers(game, part, &self.split);
        if let Some(kept) = self.case.solver.searches().take(covers) {
            return Ok(PartSolver::Search(kept));
        }
        Ok(match PackedPart::of(game, part, budget)? {
            Some(packed) => PartSolver::Search(Box::new(PartSearch::new(packed, budget))),
            None if self.split.parts.len() == 1 => PartSolver::ByRules(game.rules.clone()),
            None => PartSolver::ByRules(Arc::new(game.rules.with_only(&part.moves))),
        })
    }

    fn with_part<T>(&self, index: usize, job: impl FnOnce(&mut PartSolver<'_>) -> Result<T>) -> Result<T> {
        self.case.budget().check()?;
        let part = &self.split.parts[index];
        let mut way = match &self.heaps[index] {
            Some(heap) => PartSolver::Heap(heap, part.blocks[0]),
            None => self.search(part)?,
        };
        let answer = job(&mut way)?;
        if let PartSolver::Search(search) = way
            && search.positions() >= self.case.budget().tuning().occupation_positions_worth_keeping as u64
        {
            self.case.solver.searches().put(search, self.case.budget());
        }
        Ok(answer)
    }

    fn nimber(&self, index: usize) -> Result<Count> {
        self.with_part(index, |way| way.nimber(&self.game.counts, self.case))
    }

    /// The nimbers of the parts before `end`, and their xor.
    fn nimbers(&self, end: usize) -> Result<(Vec<Count>, Count)> {
        let nimbers: Vec<Count> = (0..end).map(|index| self.nimber(index)).try_collect()?;
        let xor = nimbers.iter().fold(Count::ZERO, |xor, nimber| xor ^ nimber);
        Ok((nimbers, xor))
    }

    /// The last part is asked only whether it makes up the difference.
    fn has_nimber(&self, nimber: &Count) -> Result<bool> {
        let Some(last) = self.heaps.len().checked_sub(1) else {
            return Ok(nimber.is_zero());
        };
        let needed = self.nimbers(last)?.1 ^ nimber;
        self.with_part(last, |way| way.has_nimber(&self.game.counts, &needed, self.case))
    }

    /// Adds to `found` the moves that bring one part to the nimber `needed`.
    fn moves_within(&self, index: usize, needed: &Count, wanted: Wanted, found: &mut Vec<Subset>) -> Result<()> {
        let game = self.game;
        let case = self.case;
        let mut keep = |taken: Subset| -> Result<Flow> {
            limits::MOVES.admit(found.len() + 1)?;
            found.push(taken);
            Ok(if wanted == Wanted::All { Flow::Continue(()) } else { Flow::Break(()) })
        };
        self.with_part(index, |way| {
            if let PartSolver::Heap(heap, block) = way {
                for take in heap.takes_to(&game.counts[*block], needed, case.solver)? {
                    case.budget().check()?;
                    if keep(vec![(*block, take)])?.is_break() {
                        break;
                    }
                }
                return Ok(());
            }
            for &listed in &self.split.parts[index].moves {
                let mut try_move = |taken, left: Vec<Count>| {
                    if way.has_nimber(&left, needed, case)? {
                        keep(taken)
                    } else {
                        Ok(Flow::Continue(()))
                    }
                };
                if game.each_removal(listed, case.budget(), &mut try_move)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// The moves to `nimber`, in the order of the rules.
    fn moves_to(&self, nimber: &Count, wanted: Wanted) -> Result<Vec<Move>> {
        let Some(last) = self.heaps.len().checked_sub(1) else {
            return Ok(Vec::new());
        };
        let (nimbers, others) = self.nimbers(last)?;
        let mut found = Vec::new();
        // A move in the last part can be found without that part's nimber.
        self.moves_within(last, &(&others ^ nimber), wanted, &mut found)?;
        if last > 0 && !wanted.is_met_by(found.len()) {
            let change = others ^ self.nimber(last)? ^ nimber;
            for (index, own) in nimbers.iter().enumerate() {
                if !change.is_zero() && !wanted.is_met_by(found.len()) {
                    self.moves_within(index, &(own ^ &change), wanted, &mut found)?;
                }
            }
        }
        let moves = &self.game.rules.moves;
        found.sort_by_cached_key(|taken| {
            let amounts = |listed: usize| {
                moves.shapes()[listed]
                    .0
                    .iter()
                    .map(|share| Shape::amount_in(taken, share.block).clone())
                    .collect_vec()
            };
            moves.find(taken).map(|listed| (listed, amounts(listed)))
        });
        Ok(found.into_iter().map(Move::Remove).collect())
    }

    fn method(&self) -> Method {
        let name = match self.heaps.len() {
            _ if self.is_all_heaps() => "the xor of the nimbers of its heaps (Sprague and Grundy)",
            0 | 1 => "search",
            _ => "search of its independent parts",
        };
        Method::new(
            name,
            if self.heaps.iter().any(Option::is_some) {
                "heaps"
            } else {
                "occupation"
            },
        )
    }

    fn witness(&self) -> Result<Vec<TextTable>> {
        let blocks = self.game.rules.blocks();
        let counts = &self.game.counts;
        let size = |part: &Part| part.blocks.iter().map(|&block| &counts[block]).sum::<Count>();
        let mut sheet = TextTable::new(
            "no move or condition ties these parts together",
            &["part", "blocks", "elements", "solved as"],
        );
        for (index, (part, heap)) in self.split.parts.iter().zip(&self.heaps).enumerate() {
            sheet.push(|| {
                let names = abbreviated(&part.blocks.iter().map(|&block| &blocks[block].name).join(", "), 60);
                let way = heap.as_ref().map_or("a search", |heap| heap.name(&size(part)));
                vec![(index + 1).to_string(), names, size(part).to_string(), way.to_owned()]
            });
        }
        if !self.is_all_heaps() {
            return Ok(if self.heaps.len() > 1 { vec![sheet] } else { Vec::new() });
        }
        let sizes = self.split.parts.iter().map(size).collect_vec();
        let nimbers = self.nimbers(self.heaps.len())?.0;
        Ok(vec![
            sheet,
            binary_columns("the position is P exactly when the xor is 0", &sizes, &nimbers),
        ])
    }
}

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let Some(game) = case.position.downcast::<Occupation>() else {
        return Ok(None);
    };
    let parts = Parts::of(game, case);
    let own_nimber = || parts.nimbers(parts.heaps.len()).map(|(_, xor)| xor);
    Ok(Some(match question {
        Question::Method => Answer::Method(parts.method()),
        Question::Witness => Answer::Witness(parts.witness()?),
        Question::Nimber => Answer::Nimber(own_nimber()?),
        Question::FreeValue if parts.is_all_heaps() => Answer::free_nimber(own_nimber()?),
        Question::HasNimber(nimber) => Answer::Truth(parts.has_nimber(nimber)?),
        Question::MovesToNimber(nimber, wanted) => Answer::Moves(parts.moves_to(nimber, *wanted)?),
        _ => return Ok(None),
    }))
}
