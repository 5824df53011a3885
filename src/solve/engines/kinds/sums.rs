//! Sums that the values of their parts do not solve: those with points, partisan ones in misère play, and any in a question
//! about length. A ruleset whose moves lead to sums counts too. The rules of each part are read just once, for its kind.

use super::{Catalog, Parts, Splitting};
use crate::base::{ErrorKind, Result};
use crate::cgt::Player;
use crate::games::{Bonus, Convention, Misere, Payoff, Position, winner_of};
use crate::solve::kernel::marks::mark;
use crate::solve::plain::{Measure, sign};
use crate::solve::solver::forms::pieces;
use crate::solve::solver::{Answer, Caller, Case, Method, Question, Solver, Strategy};
use std::sync::Arc;

/// So many moves of a position are looked at, to see whether it falls into parts.
const MOVES_SAMPLED: usize = 64;
/// To list more takes over a second, in which a search that prunes may well be done.
const MOST_MOVES_LISTED: usize = 1_000_000;

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    // Rules that ask about their own sums would start one catalog within another, perhaps for ever.
    if case.solver.strategy() != Strategy::Best || case.solver.caller() == Caller::Rules {
        return Ok(None);
    }
    if !is_for_kinds(case.position, question) {
        return Ok(None);
    }
    let found = match catalog_for(case) {
        // The plain search reports a mistake in the rules, if it gets that far.
        Err(error) if matches!(error.kind(), ErrorKind::Mistake | ErrorKind::Failed) => None,
        found => found?,
    };
    let Some((kept, kinds)) = found else { return Ok(None) };
    mark("a sum of kinds");

    let budget = case.budget();
    let search = &kept.catalog.search;
    let has_points = case.position.convention() == Convention::Points;
    let in_hand = if has_points { case.position.ending(Player::Left)? } else { 0 };
    let total = |measure: Measure, first: Player| search.total(&kinds, measure, first, budget);
    Ok(Some(match *question {
        Question::Method => Answer::Method(Method::new("search of sums, by the kinds of their parts", "sums of kinds")),
        Question::Winner(first) if has_points => Answer::Winner(winner_of(in_hand + total(Measure::Payoff, first)?)),
        Question::Score(first) => Answer::Score(in_hand + total(Measure::Payoff, first)?),
        Question::ScoresAtLeast(first, bound) => {
            search.answer(&kinds, &Question::ScoresAtLeast(first, bound - in_hand), budget)?
        }
        Question::Length(first) => Answer::Length(Some(total(Measure::Length, first.player())? as usize)),
        Question::Remoteness(first) => Answer::Length(match case.solver.winner(case.position, first)? {
            Some(winner) => Some(total(Measure::Remoteness(winner), first)?.unsigned_abs() as usize),
            None => None,
        }),
        _ => search.answer(&kinds, question, budget)?,
    }))
}

fn is_for_kinds(position: &Position, question: &Question) -> bool {
    let convention = position.convention();
    let has_no_values =
        convention == Convention::Points || convention == Convention::Misere && !position.is_impartial();
    match question {
        _ if position.may_repeat() => false,
        Question::Length(_) | Question::Remoteness(_) => convention.is_by_last_move(),
        Question::Score(_) | Question::ScoresAtLeast(..) => convention == Convention::Points,
        Question::Method | Question::Winner(_) => has_no_values,
        _ => false,
    }
}

struct Kept {
    catalog: Catalog<Position>,
    convention: Convention,
}

/// A position with too many parts. Its options are not tried either.
struct Refused(Position);

/// A catalog that serves the position, and the kinds of its parts.
fn catalog_for(Case { solver, position }: Case<'_>) -> Result<Option<(Arc<Kept>, Parts)>> {
    let cache = solver.searches();
    let budget = solver.budget();
    let convention = position.convention();
    let game = Misere::inside(position);
    let kinds_in = |kept: &Kept| kept.catalog.kinds_of(&mut PlainParts::of(game, solver), game);
    let with_kinds = |kept: Arc<Kept>| kinds_in(&kept).map(|kinds| (kept, kinds));
    if let Some(kept) = cache.share(|kept: &Kept| kept.convention == convention && kinds_in(kept).is_some()) {
        return Ok(with_kinds(kept));
    }

    let is_refused = |Refused(refused): &Refused| refused == position || Some(refused) == solver.parent();
    if cache.share(is_refused).is_some() || !falls_into_parts(game, solver)? {
        return Ok(None);
    }
    let most_kept = budget.tuning().searches_kept;
    let Some(catalog) = Catalog::new(&mut PlainParts::of(game, solver), game, convention, budget)? else {
        mark("too many kinds");
        cache.put_shared(&Arc::new(Refused(position.clone())), most_kept, budget);
        return Ok(None);
    };
    let kept = Arc::new(Kept { catalog, convention });
    cache.put_shared(&kept, most_kept, budget);
    Ok(with_kinds(kept))
}

/// Whether a game is a sum, or has a move to one.
fn falls_into_parts(game: &Position, solver: &Solver) -> Result<bool> {
    let is_sum = |position: &Position| pieces(position).len() > 1;
    if is_sum(game) {
        return Ok(true);
    }
    for &mover in game.movers() {
        if solver
            .first_options(game, mover, MOVES_SAMPLED)?
            .iter()
            .any(|(_, option)| is_sum(option))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Positions by their plain rules, where a move earns at once what it adds to the `score` lines of the parts.
struct PlainParts<'a> {
    /// That of every part.
    convention: Convention,
    solver: &'a Solver,
    moves_left: usize,
}

impl<'a> PlainParts<'a> {
    fn of(game: &Position, solver: &'a Solver) -> Self {
        Self {
            convention: game.convention(),
            solver,
            moves_left: MOST_MOVES_LISTED,
        }
    }

    /// What a position would count for `mover`, if the game ended there.
    fn points_in_hand(&self, position: &Position, mover: Player) -> Result<Payoff> {
        if self.convention != Convention::Points {
            return Ok(0);
        }
        Ok(position.ending(mover)? * sign(mover))
    }
}

impl Splitting for PlainParts<'_> {
    type Position = Position;
    type Key = Position;

    fn parts(&mut self, position: &Position) -> Vec<(Position, Position)> {
        pieces(position).into_iter().map(|part| (part.clone(), part)).collect()
    }

    fn options(&mut self, part: &Position, mover: Player) -> Result<Option<Vec<(Position, Bonus)>>> {
        let before = self.points_in_hand(part, mover)?;
        let listed = self.solver.first_options(part, mover, self.moves_left + 1)?;
        if listed.len() > self.moves_left {
            return Ok(None);
        }
        self.moves_left -= listed.len();

        let mut options = Vec::new();
        for (chosen, option) in listed {
            if option.convention() != self.convention || option.may_repeat() {
                return Ok(None);
            }
            let mut bonus = chosen.bonus();
            bonus.points += self.points_in_hand(&option, mover)? - before;
            options.push((option, bonus));
        }
        Ok(Some(options))
    }
}
