//! The engine for users' rulesets that compile. What does not compile goes to the engine for the plain reading.
//!
//! `attempts.rs` takes a question through the stages of a `Compilation`, and `space/` is what the kernel searches.

mod attempts;
mod built_in;
mod compilation;
mod dense;
mod ordering;
mod pursuit;
mod searches;
mod space;
#[cfg(test)]
mod tests;

use crate::base::text::grouped;
use crate::base::{Count, Result, TextTable};
use crate::cgt::{Canonical, Player};
use crate::games::lowered::Obstacle;
use crate::games::scripted::Scripted;
use crate::games::{Convention, Misere, Payoff, Position};
use crate::ground::analysis::MOST_LISTED;
use crate::solve::Pace;
use crate::solve::engine::{Case, Engine, Method};
use crate::solve::kernel::Fate;
use attempts::{Asking, BySearch, Question, too_large};
use built_in::{BuiltIn, Equivalent};
use searches::{Run, Searches};

/// When rulesets are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RulesMode {
    /// Wherever that is possible, with as much analysis as the search repays.
    #[default]
    Auto,
    Plain,
    /// Always, and with every analysis. A ruleset that cannot be is an error.
    Compiled,
}

pub fn row(position: &Position) -> Option<&dyn Engine> {
    Misere::inside(position).downcast::<Scripted>().map(|_| &Compiler as _)
}

const SEARCH: &str = "search of the ruleset's moves";

struct Compiler;

/// How a position would be answered.
enum Route {
    /// To the engine of a built-in position, or else to that of placement games.
    BuiltIn(Option<Position>, String),
    Search {
        findings: Vec<String>,
        always_ends: bool,
    },
}

fn asking(case: Case<'_>) -> Asking<'_> {
    Asking { case, game: Misere::inside(case.position).downcast().expect("`row` has seen the ruleset") }
}

/// Runs `compiled`, or `plain` if something is in the way.
fn either<T>(
    case: Case<'_>,
    compiled: impl FnOnce(&Asking<'_>) -> Result<Result<T, Obstacle>>,
    plain: impl FnOnce(&dyn Engine) -> Result<T>,
) -> Result<T> {
    let asking = asking(case);
    let Scripted { rules, key } = asking.game;
    match case.solver.rules {
        RulesMode::Plain => {}
        RulesMode::Compiled => return compiled(&asking)?.map_err(|obstacle| obstacle.to_error(rules.name())),
        RulesMode::Auto if rules.is_best_read_plainly(key) => {}
        RulesMode::Auto => match compiled(&asking)? {
            Ok(answer) => return Ok(answer),
            Err(obstacle) => rules.refuse(key, obstacle),
        },
    }
    plain(crate::solve::plain_engine_for(case.position, case.budget()))
}

/// Asks a question whose answer a built-in game with the same outcomes and values would share.
fn ask<T>(
    case: Case<'_>,
    of_built_in: impl Fn(Equivalent<'_>) -> Result<T>,
    by_search: BySearch<'_, T>,
    plain: impl FnOnce(&dyn Engine) -> Result<T>,
) -> Result<T> {
    either(case, |asking| asking.answer(&Question { of_built_in: Some(&of_built_in), by_search }), plain)
}

fn search<T>(case: Case<'_>, by_search: BySearch<'_, T>, plain: impl FnOnce(&dyn Engine) -> Result<T>) -> Result<T> {
    either(case, |asking| asking.answer(&Question { of_built_in: None, by_search }), plain)
}

fn fate(case: Case<'_>, first: Player, searches: &dyn Searches, run: &Run<'_>, codes: &[usize]) -> Result<Fate> {
    searches.fate(run, codes, first, case.position.endless_winner()?, true)
}

impl Asking<'_> {
    fn route(&self) -> Result<Result<Route, Obstacle>> {
        let (compilation, codes) = match self.compiled()? {
            Ok(compiled) => compiled,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        self.keep(&compilation, true);
        let built_in = |game: &BuiltIn, codes| {
            let position = match game.equivalent(codes, compilation.convention)? {
                Equivalent::Position(position) => Some(position),
                Equivalent::Placement(..) => None,
            };
            Ok(Ok(Route::BuiltIn(position, game.in_words())))
        };
        if let Some(kayles) = compilation.kayles.as_ref().filter(|_| self.may_use_built_ins()) {
            return built_in(kayles, &codes);
        }
        let (analysed, codes) = compilation.analysed(&codes, self.case.budget())?;
        if let Some(game) = analysed.built_in.as_ref().filter(|_| self.may_use_built_ins()) {
            return built_in(game, &codes);
        }
        let Some(searches) = analysed.searches(&codes, self.case.budget())? else { return Ok(Err(too_large())) };
        let (found, convention) = (searches.findings(), self.case.position.convention());
        let symmetries = match found.symmetries {
            ..=1 => None,
            count @ ..=MOST_LISTED => Some(format!("{} symmetries", grouped(count))),
            _ => Some(format!("over {} symmetries", grouped(MOST_LISTED))),
        };
        let forgets = found.forgets.then(|| "forgets what no longer matters".to_owned());
        let adds = convention == Convention::Normal && self.case.position.is_impartial();
        let splits = (found.splits && adds).then(|| "splits into parts".to_owned());
        let findings = [symmetries, forgets, splits].into_iter().flatten().collect();
        // At a fault, play leaves the ranges for which the analysis holds.
        Ok(Ok(Route::Search { findings, always_ends: found.always_ends && !analysed.may_fail() }))
    }
}

/// Asks about the route to an answer, without searching.
fn by_route<T>(
    case: Case<'_>,
    known: impl FnOnce(Route) -> Result<T>,
    plain: impl FnOnce(&dyn Engine) -> Result<T>,
) -> Result<T> {
    either(
        case,
        |asking| asking.route()?.map_or_else(|obstacle| Ok(Err(obstacle)), |route| known(route).map(Ok)),
        plain,
    )
}

impl Engine for Compiler {
    fn method(&self, case: Case<'_>) -> Result<Method> {
        let of_route = |route| match route {
            Route::BuiltIn(Some(position), _) => case.solver.method(&position),
            Route::BuiltIn(None, _) => Ok(Method { name: SEARCH, engine: "coloring" }),
            Route::Search { .. } if case.position.convention() == Convention::Endless => {
                Ok(Method { name: "retrograde analysis of the ruleset's moves", engine: "compiled" })
            }
            Route::Search { .. } => Ok(Method { name: SEARCH, engine: "compiled" }),
        };
        by_route(case, of_route, |plain| plain.method(case))
    }

    fn remarks(&self, case: Case<'_>) -> Result<Vec<String>> {
        let of_route = |route| match route {
            Route::BuiltIn(_, what) => Ok(vec!["compiled".to_owned(), what]),
            Route::Search { findings, .. } => Ok([vec!["compiled".to_owned()], findings].concat()),
        };
        by_route(case, of_route, |plain| plain.remarks(case))
    }

    fn rests_on_symmetry(&self, case: Case<'_>) -> Result<bool> {
        let of_route = |route| match route {
            Route::BuiltIn(Some(position), _) => {
                case.solver.ask(&position, |engine, case| engine.rests_on_symmetry(case))
            }
            _ => Ok(false),
        };
        by_route(case, of_route, |plain| plain.rests_on_symmetry(case))
    }

    fn is_known_to_end(&self, case: Case<'_>) -> Result<bool> {
        let of_route = |route| match route {
            Route::BuiltIn(..) => Ok(true),
            Route::Search { always_ends, .. } => Ok(always_ends),
        };
        by_route(case, of_route, |_| Ok(false))
    }

    fn witness(&self, _: Case<'_>) -> Result<Vec<TextTable>> {
        // A built-in engine's witness is in terms of a board that the user has never seen.
        Ok(Vec::new())
    }

    fn wins(&self, case: Case<'_>, first: Player) -> Result<bool> {
        ask(
            case,
            |game| game.wins(first, case.solver),
            &|searches, run, codes| Ok(searches.winner(run, codes, first)? == Some(first)),
            |plain| plain.wins(case, first),
        )
    }

    fn winner(&self, case: Case<'_>, first: Player) -> Result<Option<Player>> {
        let by_search = |searches: &dyn Searches, run: &Run<'_>, codes: &[usize]| match case.position.convention() {
            Convention::Endless => Ok(searches.fate(run, codes, first, case.position.endless_winner()?, false)?.winner),
            Convention::Points if searches.scores_at_least(run, codes, first, 1)? => Ok(Some(Player::Left)),
            Convention::Points => Ok((!searches.scores_at_least(run, codes, first, 0)?).then_some(Player::Right)),
            _ => searches.winner(run, codes, first),
        };
        ask(case, |game| case.solver.winner(&game.position(), first), &by_search, |plain| plain.winner(case, first))
    }

    fn nimber(&self, case: Case<'_>) -> Result<Count> {
        ask(
            case,
            |game| case.solver.nimber(&game.position()),
            &|searches, run, codes| searches.nimber(run, codes).map(Count::from),
            |plain| plain.nimber(case),
        )
    }

    fn has_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<bool> {
        match u32::try_from(nimber) {
            Ok(0) => Ok(!self.wins(case, Player::Left)?),
            Ok(small) => ask(
                case,
                |game| case.solver.has_nimber(&game.position(), nimber),
                &|searches, run, codes| searches.has_nimber(run, codes, small),
                |plain| plain.has_nimber(case, nimber),
            ),
            Err(_) => Ok(self.nimber(case)? == *nimber),
        }
    }

    fn value(&self, case: Case<'_>) -> Result<Canonical> {
        if case.position.is_impartial() {
            return self.nimber(case).map(Canonical::nimber);
        }
        ask(
            case,
            |game| game.value(case.solver),
            &|searches, run, codes| searches.value(run, codes, case.solver.values()),
            |plain| plain.value(case),
        )
    }

    fn score(&self, case: Case<'_>, first: Player) -> Result<Payoff> {
        search(case, &|searches, run, codes| searches.score(run, codes, first), |plain| plain.score(case, first))
    }

    fn scores_at_least(&self, case: Case<'_>, first: Player, bound: Payoff) -> Result<bool> {
        search(case, &|searches, run, codes| searches.scores_at_least(run, codes, first, bound), |plain| {
            plain.scores_at_least(case, first, bound)
        })
    }

    fn game_length(&self, case: Case<'_>, first: Pace) -> Result<usize> {
        search(case, &|searches, run, codes| searches.game_length(run, codes, first), |plain| {
            plain.game_length(case, first)
        })
    }

    fn remoteness(&self, case: Case<'_>, first: Player) -> Result<Option<usize>> {
        let by_search = |searches: &dyn Searches, run: &Run<'_>, codes: &[usize]| match case.position.convention() {
            Convention::Endless => Ok(fate(case, first, searches, run, codes)?.remoteness()),
            _ => searches.remoteness(run, codes, first),
        };
        search(case, &by_search, |plain| plain.remoteness(case, first))
    }

    fn moves_to_draw(&self, case: Case<'_>, first: Player) -> Result<Option<usize>> {
        search(case, &|searches, run, codes| Ok(fate(case, first, searches, run, codes)?.moves_to_draw()), |plain| {
            plain.moves_to_draw(case, first)
        })
    }
}
