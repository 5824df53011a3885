//! Puts one question to a ruleset's compiled forms, from the cheapest to make to the dearest, until one of them answers.

use super::built_in::BuiltIn;
use super::compilation::{Analysed, Compilation};
use super::searches::{MOST_WORDS, Run, Searches, StopReason};
use crate::base::text::grouped;
use crate::base::{Error, ErrorKind, Result};
use crate::cgt::Player;
use crate::compiler::ground::analysis::MOST_LISTED;
use crate::compiler::ground::packed::Findings;
use crate::compiler::lower::lower;
use crate::compiler::lower::lowered::{Lowering, Obstacle};
use crate::eval::value::ScriptedRules;
use crate::games::scripted::{Key, Scripted, Term};
use crate::games::{Convention, Game, Misere, Position};
use crate::solve::kernel::marks::mark;
use crate::solve::solver::line::repetition;
use crate::solve::solver::{Answer, Case, Method, Question, RulesMode, Strategy};
use std::sync::Arc;
use std::sync::atomic::AtomicI64;

/// A compilation that has room for a position, and the position's codes there.
struct Encoded {
    compilation: Arc<Compilation>,
    codes: Vec<usize>,
}

/// What came of one attempt.
enum Attempt {
    Answered(Answer),
    /// Some position has these options, which lie outside the ranges that were guessed.
    Overflowed(Vec<Key>),
    Refused(Obstacle),
}

pub struct Attempts<'a> {
    pub case: Case<'a>,
    pub question: &'a Question,
    pub rules: &'a Arc<ScriptedRules>,
    pub key: &'a Key,
}

impl Attempts<'_> {
    /// The answer, or what is in the way of compiling.
    pub fn answer(&self) -> Result<Result<Answer, Obstacle>> {
        let mut compiled = self.compiled()?;
        loop {
            let Encoded { compilation, codes } = match compiled {
                Ok(encoded) => encoded,
                Err(obstacle) => return Ok(Err(obstacle)),
            };
            let attempt = self.attempt(&compilation, &codes);
            if matches!(attempt, Ok(Attempt::Answered(_) | Attempt::Refused(_))) {
                self.keep(&compilation);
            } else {
                self.case.solver.searches().remove_shared(&*compilation);
            }
            match attempt? {
                Attempt::Answered(answer) => return Ok(Ok(answer)),
                Attempt::Refused(obstacle) => return Ok(Err(obstacle)),
                Attempt::Overflowed(keys) => {
                    mark("widened after a search");
                    compiled = self.encoded(compilation.encoding.widened(&keys)?);
                }
            }
        }
    }

    fn convention(&self) -> Convention {
        self.case.position.convention()
    }

    /// The compilation that is kept for this board, widened if need be, or else a new one.
    fn compiled(&self) -> Result<Result<Encoded, Obstacle>> {
        let cache = self.case.solver.searches();
        let has_board = |kept: &Compilation| {
            Arc::ptr_eq(&kept.rules, self.rules)
                && kept.convention == self.convention()
                && kept.encoding.has_board_of(self.key)
        };
        if let Some(compilation) = cache.share(has_board) {
            if let Some(codes) = compilation.encoding.encode(self.key) {
                return Ok(Ok(Encoded { compilation, codes }));
            }
            cache.remove_shared(&*compilation);
            if let Ok(wider) = self.encoded(compilation.encoding.widened(std::slice::from_ref(self.key))?) {
                return Ok(Ok(wider));
            }
        }
        Ok(self.encoded(lower(self.rules, self.key)?))
    }

    fn encoded(&self, lowering: Lowering) -> Result<Encoded, Obstacle> {
        let compilation = Compilation::new(self.rules.clone(), self.convention(), lowering?, self.case.budget());
        match compilation.encoding.encode(self.key) {
            Some(codes) => Ok(Encoded { compilation: Arc::new(compilation), codes }),
            None => Err(Obstacle::of_size("its arguments change their shape")),
        }
    }

    fn keep(&self, compilation: &Arc<Compilation>) {
        let cache = self.case.solver.searches();
        let budget = self.case.budget();
        if compilation.is_worth_keeping()
            && cache.share(|kept: &Compilation| std::ptr::eq(kept, &**compilation)).is_none()
        {
            cache.put_shared(compilation, budget.tuning().searches_kept, budget);
        }
    }

    fn attempt(&self, compilation: &Compilation, codes: &[usize]) -> Result<Attempt> {
        let budget = self.case.budget();

        // 1. A game that is plainly Kayles needs no code at all.
        if let Some(answer) = self.ask_engine(compilation.kayles.as_ref(), codes)? {
            return Ok(Attempt::Answered(answer));
        }

        // 2. Most searches are short, and end before an analysis would.
        if *self.question != Question::Method
            && self.case.solver.rules_mode() == RulesMode::Auto
            && !compilation.is_analysed()
            && let Some(bare) = compilation.bare(codes, budget)?
        {
            match self.search(bare, codes, Some(&compilation.allowance)) {
                Err(error) if matches!(error.reason(), Some(StopReason::AllowanceSpent)) => {
                    mark("outgrew the bare program")
                }
                result => return self.conclude(compilation, None, result),
            }
        }

        // 3. Analyse the program. A game that is then recognised goes straight to its engine, and any other is searched.
        let (analysed, recoded) = compilation.analysed(codes, budget)?;
        if let Some(answer) = self.ask_engine(analysed.built_in.as_ref(), &recoded)? {
            return Ok(Attempt::Answered(answer));
        }
        let Some(searches) = analysed.searches(&recoded, budget)? else {
            return Ok(Attempt::Refused(too_large()));
        };
        if *self.question == Question::Method {
            return Ok(Attempt::Answered(Answer::Method(self.method(searches.findings(), &analysed))));
        }
        match self.search(searches, &recoded, None) {
            Err(error) if matches!(error.reason(), Some(StopReason::Cycle(_))) => {
                mark("searched again for a true cycle")
            }
            result => return self.conclude(compilation, Some(&analysed), result),
        }

        // 4. Play came back to a key, which may be that of a symmetric position. Only exact keys show a true cycle.
        let Some(bare) = compilation.bare(codes, budget)? else {
            return Ok(Attempt::Refused(too_large()));
        };
        self.conclude(compilation, None, self.search(bare, codes, None))
    }

    fn ask_engine(&self, recognised: Option<&BuiltIn>, codes: &[usize]) -> Result<Option<Answer>> {
        match recognised {
            Some(game) if self.case.solver.strategy() == Strategy::Best => game.answer(codes, self.case, self.question),
            _ => Ok(None),
        }
    }

    fn search(&self, searches: &dyn Searches, codes: &[usize], allowance: Option<&AtomicI64>) -> Result<Answer> {
        let run = Run {
            budget: self.case.budget(),
            stuck_player_wins: self.convention().stuck_player_wins(),
            allowance,
        };
        searches.answer(&run, codes, self.case, self.question)
    }

    fn method(&self, found: Findings, analysed: &Analysed) -> Method {
        let mut method = if self.convention() == Convention::Endless {
            Method::new("retrograde analysis of the ruleset's moves", "compiled")
        } else {
            Method::new("search of the ruleset's moves", "compiled")
        };
        method.remarks.push("compiled".to_owned());
        if found.symmetries > MOST_LISTED {
            method.remarks.push(format!("over {} symmetries", grouped(MOST_LISTED)));
        } else if found.symmetries > 1 {
            method.remarks.push(format!("{} symmetries", grouped(found.symmetries)));
        }
        if found.drops_irrelevant {
            method.remarks.push("forgets what no longer matters".to_owned());
        }
        if found.splits && self.convention() == Convention::Normal && self.case.position.is_impartial() {
            method.remarks.push("splits into parts".to_owned());
        }
        // At a fault, play leaves the ranges for which the analysis holds.
        method.proves_termination = found.always_ends && !analysed.may_fail();
        method
    }

    /// Lets the plain rules say what it means that a search has stopped.
    fn conclude(
        &self,
        compilation: &Compilation,
        analysed: Option<&Analysed>,
        result: Result<Answer>,
    ) -> Result<Attempt> {
        let stopped = match result {
            Ok(answer) => return Ok(Attempt::Answered(answer)),
            Err(error) => error,
        };
        self.case.budget().check()?;
        let game_at = |codes: &Vec<usize>| -> Result<Scripted> {
            Ok(Scripted {
                rules: self.rules.clone(),
                key: compilation.key(analysed, codes.clone())?,
            })
        };
        let concluded = match stopped.reason() {
            Some(StopReason::Cycle(states)) => {
                let mut cycle = Vec::new();
                for codes in states {
                    let position = Position::new(game_at(codes)?);
                    cycle.push(if self.convention() == Convention::Misere {
                        Misere::of(position)
                    } else {
                        position
                    });
                }
                Err(repetition(&cycle, self.case.budget()))
            }
            Some(StopReason::Fault { codes, mover }) => {
                mark("met a fault");
                at_fault(&game_at(codes)?, *mover, compilation)
            }
            Some(StopReason::AllowanceSpent) | None => return Err(stopped),
        };
        // The plain search may never go there, and whether a question has an answer must not depend on a learnt order.
        let may_fall_back = self.case.solver.rules_mode() == RulesMode::Auto;
        match concluded {
            Err(error) if may_fall_back && matches!(error.kind(), ErrorKind::Mistake | ErrorKind::Failed) => {
                Ok(Attempt::Refused(as_obstacle(&error)))
            }
            concluded => concluded,
        }
    }
}

/// Runs the plain rules where the program has a fault. Unless they fail too, it must have no room for some option.
fn at_fault(game: &Scripted, mover: Player, compilation: &Compilation) -> Result<Attempt> {
    let options = game.options(mover)?;
    if options.count() == 0 {
        game.ending(mover)?;
    }
    let mut outside = Vec::new();
    for term in options.iter().flatten() {
        if let Term::Own(key) = term
            && compilation.encoding.encode(&key).is_none()
        {
            outside.push(key);
        }
    }
    if outside.is_empty() {
        return Ok(Attempt::Refused(Obstacle::of_size(
            "the compiled rules cannot follow the plain ones in some position",
        )));
    }
    Ok(Attempt::Overflowed(outside))
}

fn as_obstacle(error: &Error) -> Obstacle {
    let mut reason = error.message().to_owned();
    for note in error.notes() {
        reason += &format!("; {note}");
    }
    Obstacle { place: error.place().cloned(), ..Obstacle::of_size(reason) }
}

fn too_large() -> Obstacle {
    let bits = 64 * MOST_WORDS;
    Obstacle::of_size(format!("a position takes more than {bits} bits, or the rules too much of the memory"))
}
