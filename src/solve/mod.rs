//! Who wins, and how. Each ruleset has an engine; the naive solver is what they are all tested against.

mod endings;
mod engine;
mod engines;
#[cfg(test)]
mod form_tests;
mod forms;
mod independence;
mod kernel;
mod line;
mod misere_forms;
#[cfg(test)]
mod mixed_tests;
mod naive;
pub mod optimal;
pub mod store;
#[cfg(test)]
pub mod testing;

pub use endings::{Pace, no_outcome};
pub use engine::{Method, Solution};
pub use engines::compiled::RulesMode;
pub use engines::heaps::{Period, observed_period};

use crate::base::{Budget, Count, Error, Result, TextTable, deeper};
use crate::cgt::{Calculators, Canonical, Outcome, Player, Values};
use crate::games::token::TokenGame;
use crate::games::{Coloring, Convention, Game, Heaps, Misere, Move, Named, Negative, Neighboring, Position, Sum};
use engine::{Case, Engine};
use engines::{compiled, generic, kayles, scripted, token};
use independence::{Audit, Topic};
use kernel::SearchCache;
use std::cmp::Ordering;
use std::sync::Arc;

/// Finds the engine for a position, if the position is of one given ruleset.
type Row = for<'a> fn(&'a Position, &Budget) -> Option<&'a dyn Engine>;

fn row<'a, G: Game + Engine>(position: &'a Position, _: &Budget) -> Option<&'a dyn Engine> {
    position.downcast::<G>().map(|game| game as &dyn Engine)
}

/// One row for each ruleset with an engine of its own. A store records the name beside each answer.
const ENGINES: &[(&str, Row)] = &[
    ("sums", row::<Sum>),
    ("heaps", row::<Heaps>),
    ("values", row::<Named>),
    ("negatives", row::<Negative>),
    ("token games", row::<TokenGame>),
    ("token games", |position, _| token::misere_row(position)),
    ("misère sums", engines::misere::sums::row),
    ("Kayles", |position, _| kayles::row(position)),
    ("misère play", row::<Misere>),
    ("Neighboring-R", row::<Neighboring>),
    ("Col and Snort", row::<Coloring>),
    ("occupation games", row::<crate::games::occupation::Occupation>),
    ("positional games", row::<crate::games::positional::Positional>),
    ("rulesets", row::<crate::games::scripted::Scripted>),
];

/// The engine for a position, without compiling its rules.
fn plain_engine_for<'a>(position: &'a Position, budget: &Budget) -> &'a dyn Engine {
    ENGINES.iter().find_map(|(_, row)| row(position, budget)).unwrap_or(&generic::Generic)
}

fn engine_name(position: &Position, budget: &Budget) -> &'static str {
    ENGINES.iter().find(|(_, row)| row(position, budget).is_some()).map_or("plain search", |(name, _)| name)
}

/// Which means a solver may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Theorems where they apply, and tuned search elsewhere.
    #[default]
    Best,
    /// Tuned search, even where a theorem would decide the position.
    Search,
    /// Only the rules.
    Naive,
}

/// What engines remember between questions. Clones of a solver share it.
#[derive(Default)]
struct Caches {
    calculators: Calculators,
    knowledge: Arc<generic::Knowledge>,
    rulesets: scripted::Memos,
    searches: SearchCache,
}

/// Answers questions about positions, exactly or not at all. Many threads may ask at once.
#[derive(Clone, Default)]
pub struct Solver {
    budget: Budget,
    strategy: Strategy,
    rules: RulesMode,
    caches: Arc<Caches>,
    audit: Option<Audit>,
    is_barred: bool,
    store: Option<Arc<store::Store>>,
}

impl Solver {
    pub fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    /// A solver that answers nothing, for the script of a proof.
    pub fn barred(budget: Budget) -> Self {
        Self { is_barred: true, ..Self::new(budget) }
    }

    /// Fails if the solver is barred, or its budget is stopped.
    pub fn admit(&self) -> Result<()> {
        if self.is_barred {
            return Err(Error::mistake("the definitions of a proof cannot call the solver").with_advice(
                "a proof is checked without it: work this out beforehand, and name the result with `let`",
            ));
        }
        self.budget.check()
    }

    pub fn using(&self, strategy: Strategy) -> Self {
        Self { strategy, store: None, ..self.clone() }
    }

    pub fn with_rules(&self, rules: RulesMode) -> Self {
        Self { rules, ..self.clone() }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// Puts a question about who wins, or about how that is found, to the position's engine.
    fn ask<T>(&self, position: &Position, question: impl FnOnce(&dyn Engine, Case<'_>) -> Result<T>) -> Result<T> {
        self.ask_about(Topic::Outcome, position, question)
    }

    fn ask_about<T>(
        &self,
        topic: Topic,
        position: &Position,
        question: impl FnOnce(&dyn Engine, Case<'_>) -> Result<T>,
    ) -> Result<T> {
        self.admit()?;
        let solver = &*self.audited(position, topic)?;
        deeper(|| question(solver.engine_for(position), Case { solver, position }))
    }

    fn engine_for<'a>(&self, position: &'a Position) -> &'a dyn Engine {
        match self.strategy {
            Strategy::Naive => &naive::Naive,
            _ => compiled::row(position).unwrap_or_else(|| plain_engine_for(position, &self.budget)),
        }
    }

    /// Whether all play from a position is sure to end. This does not search, so a game may end and not be known to.
    fn is_known_to_end(&self, position: &Position) -> Result<bool> {
        if !position.has_users_rules() {
            return Ok(true);
        }
        self.ask(position, |engine, case| engine.is_known_to_end(case))
    }

    /// How the outcome would be found. This does not search.
    pub fn method(&self, position: &Position) -> Result<Method> {
        self.ask(position, |engine, case| engine.method(case))
    }

    /// A method, with what it has found out about its position: "search; compiled; 8 symmetries".
    pub fn in_words(&self, method: Method, position: &Position) -> Result<String> {
        let remarks = self.ask(position, |engine, case| engine.remarks(case))?;
        Ok([vec![method.name.to_owned()], remarks].concat().join("; "))
    }

    /// Whether `first` wins by moving first.
    pub fn wins(&self, position: &Position, first: Player) -> Result<bool> {
        if !position.convention().is_by_last_move() {
            return Ok(self.winner(position, first)? == Some(first));
        }
        self.stored(format_args!("wins {first}"), position, || {
            self.ask(position, |engine, case| engine.wins(case, first))
        })
    }

    /// The least number that is no option's nimber. In misère play, a position with no move has nimber 1.
    pub fn nimber(&self, position: &Position) -> Result<Count> {
        position.convention().require_last_move("has no nimber")?;
        if !position.is_impartial() {
            return Err(no_nimber());
        }
        self.stored(format_args!("nimber"), position, || {
            self.ask_about(Topic::Value, position, |engine, case| engine.nimber(case))
        })
    }

    /// The arithmetic of values, under this solver's budget.
    pub fn values(&self) -> Values<'_> {
        self.caches.calculators.under(&self.budget)
    }

    pub fn value(&self, position: &Position) -> Result<Canonical> {
        position.convention().require_last_move("has no value")?;
        if position.convention() == Convention::Misere {
            return Err(Error::mistake("a misère position has no value, because values describe normal play")
                .with_advice("ask for its `outcome`"));
        }
        self.stored(format_args!("value"), position, || {
            self.ask_about(Topic::Value, position, |engine, case| engine.value(case))
        })
    }

    /// How two positions compare as games: `None` if the first player wins their difference.
    pub fn compare(&self, a: &Position, b: &Position) -> Result<Option<Ordering>> {
        let conventions = [a.convention(), b.convention()];
        conventions.iter().try_for_each(|convention| convention.require_last_move("has no value to compare"))?;
        if conventions.contains(&Convention::Misere) {
            return Err(Error::mistake("misère positions cannot be compared, because values describe normal play")
                .with_advice("compare their outcomes, or ask whether they are `identical`"));
        }
        if a == b && self.is_known_to_end(a)? {
            return Ok(Some(Ordering::Equal));
        }
        Ok(match self.outcome(&Sum::of(vec![a.clone(), Negative::of(b.clone())?])?)? {
            Outcome::N => None,
            Outcome::P => Some(Ordering::Equal),
            Outcome::L => Some(Ordering::Greater),
            Outcome::R => Some(Ordering::Less),
        })
    }

    /// Whether an impartial position has this nimber, which is often cheaper to tell than which one it has.
    pub fn has_nimber(&self, position: &Position, nimber: &Count) -> Result<bool> {
        self.stored(format_args!("has nimber {nimber}"), position, || {
            self.ask_about(Topic::of_nimber(nimber), position, |engine, case| engine.has_nimber(case, nimber))
        })
    }

    /// A move from an impartial position to one with this nimber.
    pub fn move_to_nimber(&self, position: &Position, nimber: &Count) -> Result<Option<Move>> {
        self.ask_about(Topic::of_nimber(nimber), position, |engine, case| engine.move_to_nimber(case, nimber))
    }

    /// Every such move, in the order of the rules.
    fn moves_to_nimber(&self, position: &Position, nimber: &Count) -> Result<Vec<Move>> {
        self.ask_about(Topic::of_nimber(nimber), position, |engine, case| engine.moves_to_nimber(case, nimber))
    }

    /// A winning move for `player`: the same one for any number of threads and any memory.
    pub fn winning_move(&self, position: &Position, player: Player) -> Result<Option<Move>> {
        if !position.convention().is_by_last_move() {
            return if self.wins(position, player)? { self.optimal_move(position, player) } else { Ok(None) };
        }
        let find = || self.ask(position, |engine, case| engine.winning_move(case, player));
        Ok(self.stored_moves("winning move", position, player, find)?.pop())
    }

    /// Every winning move of `player`, in the order of the rules.
    pub fn winning_moves(&self, position: &Position, player: Player) -> Result<Vec<Move>> {
        if !position.convention().is_by_last_move() {
            return self.moves_passing(position, player, usize::MAX, &|chosen, to| self.wins_by(player, chosen, to));
        }
        self.stored_moves("winning moves", position, player, || {
            self.ask(position, |engine, case| engine.winning_moves(case, player))
        })
    }

    /// The outcome and winning moves of a position that has no drawn start.
    pub fn solve(&self, position: &Position) -> Result<Solution> {
        if !position.convention().is_by_last_move() {
            let (outcome, mut winning) = (self.outcome(position)?, Vec::new());
            for &player in position.movers().iter().filter(|&&player| outcome.favours(player)) {
                winning.extend(self.optimal_move(position, player)?.map(|found| (player, found)));
            }
            return Ok(Solution { outcome, winning, value: None, method: self.method(position)? });
        }
        self.stored(format_args!("solve"), position, || self.ask(position, |engine, case| engine.solve(case)))
    }

    /// The evidence of the theorem that decides the position, if one does.
    pub fn witness(&self, position: &Position) -> Result<Vec<TextTable>> {
        self.ask(position, |engine, case| engine.witness(case))
    }
}

fn no_nimber() -> Error {
    Error::mistake("a partisan position has no nimber, because Left and Right have different moves")
        .with_advice("ask for its `value` or its `outcome`")
}
