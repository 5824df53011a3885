//! Token games: Geography, NimG and Neighboring Nim.
//!
//! Only the part of the board that the token can still reach matters (`reach.rs`). In normal play a theorem may decide it
//! (`theorems/`). Whatever is left, misère play included, goes to the one search that serves all these rulesets (`search/`).

mod letters;
mod reach;
mod search;
#[cfg(test)]
mod tests;
mod theorems;

use crate::base::{Count, Result};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Misere, Move};
use crate::solve::solver::{Answer, Case, Method, Question, Solver, Strategy, Wanted};
use reach::Reach;
use search::{Aim, LoadedSearch, TokenSearch};
use theorems::{Nim, Theorem};

const SEARCH: Method = Method::new("search", "token search");
const CANCELLING: Method = Method::new("search, after cancelling opposite edges", "token search");
const ON_LETTERS: Method =
    Method::new("search of the same game on letters, after cancelling opposite words", "token search");

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let Some(game) = Misere::inside(case.position).downcast::<TokenGame>() else {
        return Ok(None);
    };
    let is_misere = case.position.convention().stuck_player_wins();
    let mut on_letters = None;
    if case.solver.strategy() == Strategy::Best {
        let may_be_words = game.rules == TokenRules::Geography && game.heaps.len() >= letters::FEWEST_WORDS;
        let reach = Reach::of(game, case.budget())?;
        if !is_misere && let Some(answer) = by_theorem(&reach, question)? {
            return Ok(Some(answer));
        }
        if may_be_words {
            on_letters = letters::on_letters(&reach)?;
        }
    }
    if game.heaps.len() > case.budget().tuning().most_sites_searched {
        return Ok(None);
    }
    Searched { game, on_letters, is_misere, solver: case.solver }.answer(question)
}

fn by_theorem(reach: &Reach<'_>, question: &Question) -> Result<Option<Answer>> {
    // Most theorems tell only who wins. The nimber is known only where the board is Nim.
    let by_nim = |answer: &dyn Fn(Nim<'_>) -> Answer| Ok(Nim::of(reach).map(answer));
    match question {
        Question::Nimber => return by_nim(&|nim| Answer::Nimber(nim.nimber)),
        Question::FreeValue => return by_nim(&|nim| Answer::free_nimber(nim.nimber)),
        Question::HasNimber(nimber) if !nimber.is_zero() => return by_nim(&|nim| Answer::Truth(nim.nimber == *nimber)),
        Question::MovesToNimber(nimber, Wanted::One) if !nimber.is_zero() => {
            return by_nim(&|nim| Answer::moves(nim.move_to(nimber)));
        }
        _ => {}
    }
    let Some(theorem) = Theorem::deciding(reach) else {
        return Ok(None);
    };
    Ok(Some(match question {
        Question::Method => Answer::Method(theorem.method.clone()),
        Question::Witness => Answer::Witness(theorem.witness(reach)?),
        Question::HasNimber(_) => Answer::Truth(!theorem.wins(reach)?),
        Question::MovesToNimber(_, Wanted::One) => Answer::moves(theorem.winning_move(reach)?),
        Question::MovesToNimber(nimber, Wanted::All) if nimber.is_zero() => {
            Answer::Moves(theorem.winning_moves(reach)?)
        }
        _ => return Ok(None),
    }))
}

/// A position that no theorem decides.
struct Searched<'a> {
    game: &'a TokenGame,
    /// A smaller game that is searched in its place, where the vertices are words that chain by their letters.
    on_letters: Option<TokenGame>,
    is_misere: bool,
    solver: &'a Solver,
}

impl Searched<'_> {
    fn answer(&self, question: &Question) -> Result<Option<Answer>> {
        Ok(Some(match question {
            Question::Method => Answer::Method(self.method()),
            Question::Nimber => Answer::Nimber(self.nimber()?.into()),
            Question::HasNimber(nimber) => Answer::Truth(match u32::try_from(nimber) {
                Ok(nimber) => self.ask(nimber > 0, |search| search.has_nimber(nimber))?,
                Err(_) => Count::from(self.nimber()?) == *nimber,
            }),
            Question::MovesToNimber(nimber, Wanted::One) if let Ok(nimber) = u32::try_from(nimber) => {
                let found = self.ask(nimber > 0, |search| search.move_to(nimber))?;
                Answer::moves(found.map(|found| self.read_back(found)))
            }
            Question::MovesToNimber(nimber, Wanted::All) if nimber.is_zero() => Answer::Moves(self.winning_moves()?),
            _ => return Ok(None),
        }))
    }

    fn method(&self) -> Method {
        if self.is_misere || self.solver.strategy() != Strategy::Best {
            SEARCH
        } else if self.game.rules == TokenRules::EdgeGeography {
            CANCELLING
        } else if self.on_letters.is_some() {
            ON_LETTERS
        } else {
            SEARCH
        }
    }

    fn ask<T>(&self, is_nimber: bool, question: impl FnOnce(&mut LoadedSearch<'_>) -> Result<T>) -> Result<T> {
        let game = self.on_letters.as_ref().unwrap_or(self.game);
        TokenSearch::ask(self.solver, game, Aim { is_misere: self.is_misere, is_nimber }, question)
    }

    /// A move of the searched game as a move of the game itself.
    fn read_back(&self, found: Move) -> Move {
        if self.on_letters.is_some() { letters::as_word(found) } else { found }
    }

    fn nimber(&self) -> Result<u32> {
        self.ask(true, |search| search.nimber())
    }

    fn winning_moves(&self) -> Result<Vec<Move>> {
        let found = self.ask(false, |search| search.winning_moves())?;
        let mut winning: Vec<Move> = found.into_iter().map(|found| self.read_back(found)).collect();
        // With no start, the rules list words by their number, and arcs by their tail.
        if self.game.rules == TokenRules::Geography {
            winning.sort_by_key(|found| if let Move::Token { link, .. } = found { link.to } else { 0 });
        }
        Ok(winning)
    }
}
