//! Puts one question to a ruleset's compiled forms, until one of them answers.

use super::RulesMode;
use super::built_in::Equivalent;
use super::compilation::{Analysed, Compilation};
use super::searches::{Interruption, Run, Searches};
use crate::base::{ErrorKind, Result};
use crate::cgt::Player;
use crate::games::lowered::{Lowering, Obstacle};
use crate::games::scripted::{Key, Scripted, Term};
use crate::games::{Convention, Game, Misere, Position};
use crate::solve::engine::Case;
use crate::solve::kernel::marks::mark;
use crate::solve::{Strategy, line};
use std::sync::atomic::AtomicI64;
use std::sync::{Arc, OnceLock};

type OfBuiltIn<'q, T> = &'q dyn Fn(Equivalent<'_>) -> Result<T>;
pub type BySearch<'q, T> = &'q dyn Fn(&dyn Searches, &Run<'_>, &[usize]) -> Result<T>;
/// A compilation that has room for a position, and the position's codes there.
type Encoded = (Arc<Compilation>, Vec<usize>);

/// One question, in the two ways that it can be asked.
pub struct Question<'q, T> {
    /// Of a built-in position with the same outcomes and values, if that is enough to answer it.
    pub of_built_in: Option<OfBuiltIn<'q, T>>,
    pub by_search: BySearch<'q, T>,
}

/// What came of one attempt.
enum Attempt<T> {
    Answered(T),
    /// Some position has an option outside the ranges that were guessed.
    Overflowed(Vec<Key>),
    Refused(Obstacle),
}

pub struct Asking<'a> {
    pub case: Case<'a>,
    pub game: &'a Scripted,
}

impl Asking<'_> {
    /// The answer, or what is in the way of compiling.
    pub fn answer<T>(&self, question: &Question<'_, T>) -> Result<Result<T, Obstacle>> {
        let mut compiled = self.compiled()?;
        loop {
            let (compilation, codes) = match compiled {
                Ok(compiled) => compiled,
                Err(obstacle) => return Ok(Err(obstacle)),
            };
            let attempt = self.attempt(&compilation, &codes, question);
            self.keep(&compilation, attempt.is_ok());
            compiled = match attempt? {
                Attempt::Answered(answer) => return Ok(Ok(answer)),
                Attempt::Refused(obstacle) => return Ok(Err(obstacle)),
                Attempt::Overflowed(keys) => {
                    mark("widened after a search");
                    self.keep(&compilation, false);
                    self.adopt(compilation.encoding.widened(&keys)?)
                }
            };
        }
    }

    pub fn compiled(&self) -> Result<Result<Encoded, Obstacle>> {
        let Scripted { rules, key } = self.game;
        let has_board = |kept: &Arc<Compilation>| {
            Arc::ptr_eq(&kept.rules, rules)
                && kept.convention == self.case.position.convention()
                && kept.encoding.has_board_of(key)
        };
        if let Some(kept) = self.case.solver.caches.searches.share(has_board) {
            if let Some(codes) = kept.encoding.encode(key) {
                return Ok(Ok((kept, codes)));
            }
            self.keep(&kept, false);
            if let Ok(wider) = self.adopt(kept.encoding.widened(std::slice::from_ref(key))?) {
                return Ok(Ok(wider));
            }
        }
        Ok(self.adopt(rules.clone().lower(key)?))
    }

    fn adopt(&self, lowering: Lowering) -> Result<Encoded, Obstacle> {
        let compilation =
            Compilation::new(self.game.rules.clone(), self.case.position.convention(), lowering?, self.case.budget());
        let codes = compilation.encoding.encode(&self.game.key);
        Ok((Arc::new(compilation), codes.ok_or_else(|| Obstacle::of_size("its arguments change their shape"))?))
    }

    /// Keeps a compilation for later questions, or forgets it.
    pub fn keep(&self, compilation: &Arc<Compilation>, is_wanted: bool) {
        let (cache, is_it) =
            (&self.case.solver.caches.searches, |kept: &Arc<Compilation>| Arc::ptr_eq(kept, compilation));
        if !is_wanted {
            cache.take(is_it);
        } else if compilation.is_worth_keeping() && cache.share(is_it).is_none() {
            cache.put(Box::new(compilation.clone()), self.case.budget());
        }
    }

    pub fn may_use_built_ins(&self) -> bool {
        self.case.solver.strategy() == Strategy::Best
    }

    /// A position of normal play under the convention of the one asked about.
    fn alike(&self, position: Position) -> Position {
        if self.case.position.convention() == Convention::Misere { Misere::of(position) } else { position }
    }

    fn attempt<T>(&self, compilation: &Compilation, codes: &[usize], question: &Question<'_, T>) -> Result<Attempt<T>> {
        let (budget, of_built_in) = (self.case.budget(), question.of_built_in.filter(|_| self.may_use_built_ins()));

        // 1. A game that is plainly Kayles needs no code at all.
        if let (Some(kayles), Some(ask)) = (&compilation.kayles, of_built_in) {
            return ask(kayles.equivalent(codes, compilation.convention)?).map(Attempt::Answered);
        }

        // 2. Most searches are short, and end before an analysis would.
        if self.case.solver.rules == RulesMode::Auto
            && !compilation.is_analysed()
            && let Some(bare) = compilation.bare(codes, budget)?
        {
            match self.search(bare, codes, Some(&compilation.allowance), question)? {
                Err(Interruption::Outgrown) => mark("outgrew the bare program"),
                result => return self.conclude(compilation, None, result),
            }
        }

        // 3. Analyse the program, and hand it to a built-in engine or search it.
        let (analysed, recoded) = compilation.analysed(codes, budget)?;
        if let (Some(built_in), Some(ask)) = (&analysed.built_in, of_built_in) {
            return ask(built_in.equivalent(&recoded, compilation.convention)?).map(Attempt::Answered);
        }
        let Some(searches) = analysed.searches(&recoded, budget)? else { return Ok(Attempt::Refused(too_large())) };
        match self.search(searches, &recoded, None, question)? {
            Err(Interruption::Cycle(_)) => mark("searched again for a true cycle"),
            result => return self.conclude(compilation, Some(&analysed), result),
        }

        // 4. Play came back to a key, which may be that of a symmetric position. Only exact keys show a true cycle.
        let Some(bare) = compilation.bare(codes, budget)? else { return Ok(Attempt::Refused(too_large())) };
        let result = self.search(bare, codes, None, question)?;
        self.conclude(compilation, None, result)
    }

    fn search<T>(
        &self,
        searches: &dyn Searches,
        codes: &[usize],
        allowance: Option<&AtomicI64>,
        question: &Question<'_, T>,
    ) -> Result<Result<T, Interruption>> {
        let (budget, stuck_player_wins) = (self.case.budget(), self.case.position.convention().stuck_player_wins());
        let run = Run { budget, stuck_player_wins, allowance, interruption: OnceLock::new() };
        match (question.by_search)(searches, &run, codes) {
            Ok(answer) => Ok(Ok(answer)),
            Err(error) => budget.check().and_then(|()| run.interruption.into_inner().map(Err).ok_or(error)),
        }
    }

    /// Lets the plain reading say what a fault means.
    fn conclude<T>(
        &self,
        compilation: &Compilation,
        analysed: Option<&Analysed>,
        result: Result<T, Interruption>,
    ) -> Result<Attempt<T>> {
        let game_at = |codes| Ok(self.game.at(&compilation.key(analysed, codes)?));
        let concluded = match result {
            Ok(answer) => Ok(Attempt::Answered(answer)),
            Err(Interruption::Cycle(states)) => {
                let cycle = states.into_iter().map(|codes| Ok(self.alike(Position::new(game_at(codes)?))));
                Err(line::repetition(&cycle.collect::<Result<Vec<_>>>()?, self.case.budget())?)
            }
            Err(Interruption::Fault(codes, mover)) => {
                mark("met a fault");
                outside_options(&game_at(codes)?, mover, |key| compilation.encoding.encode(key).is_some())
            }
            Err(Interruption::Outgrown) => unreachable!("only a search with an allowance outgrows it"),
        };
        // The plain search may never go there, and whether a question has an answer must not depend on a learnt order.
        match concluded {
            Err(error)
                if self.case.solver.rules == RulesMode::Auto
                    && matches!(error.kind(), ErrorKind::Mistake | ErrorKind::Failed) =>
            {
                let notes = error.notes().iter().fold(error.message().to_owned(), |all, note| format!("{all}; {note}"));
                Ok(Attempt::Refused(error.place().into_iter().fold(Obstacle::of_size(notes), Obstacle::at)))
            }
            concluded => concluded,
        }
    }
}

/// Runs the plain rules where the program has a fault. Unless they fail, it must have no room for some option.
fn outside_options<T>(game: &Scripted, mover: Player, has_room: impl Fn(&Key) -> bool) -> Result<Attempt<T>> {
    let options = game.options(mover)?;
    if options.count() == 0 {
        game.ending(mover)?;
    }
    let own = options.iter().flatten().filter_map(|term| if let Term::Own(key) = term { Some(key) } else { None });
    let outside: Vec<Key> = own.filter(|key| !has_room(key)).collect();
    Ok(match outside.is_empty() {
        true => Attempt::Refused(Obstacle::of_size("the compiled rules cannot follow the plain ones in some position")),
        false => Attempt::Overflowed(outside),
    })
}

pub fn too_large() -> Obstacle {
    let bits = 64 * super::searches::MOST_WORDS;
    Obstacle::of_size(format!("a position takes more than {bits} bits, or the rules too much of the memory"))
}
