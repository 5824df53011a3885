//! What the plain search remembers between questions, and which questions share it.

use crate::base::{Budget, Memo, Result};
use crate::cgt::Player;
use crate::games::Position;
use crate::games::scripted::{Rules, Scripted, Term};
use crate::solve::kernel::{Interner, NimberSearch, ScoreSearch, ShortWins, ValueSearch, WinSearch};
use crate::solve::solver::Solver;
use std::sync::{Arc, OnceLock, Weak};

/// A guess at what a remembered position keeps alive, unless it is packed into a word.
pub const BYTES_PER_POSITION: usize = 256;
/// Rulesets may move to each other, and each must then keep its tables, or their work would be repeated exponentially.
const MOST_RULESETS_KEPT: usize = 256;
/// If earlier tables have met none of this many options of a position, they are taken to be about another game.
const OPTIONS_LOOKED_FOR: usize = 4;

/// The nimbers of the packed keys in runs, which are looked up too often to go to the table each time.
pub type Scratch = Memo<u64, u32>;

/// Each driver starts its table when it is first needed.
pub struct Tables {
    /// The keys of the positions that are not packed.
    pub numbers: Interner<Term>,
    pub wins: OnceLock<WinSearch<Scratch>>,
    pub nimbers: OnceLock<NimberSearch<Scratch>>,
    pub values: OnceLock<ValueSearch<Scratch>>,
    pub short_wins: OnceLock<ShortWins<Scratch>>,
    /// One for each `Measure`.
    pub scores: [OnceLock<ScoreSearch<Scratch>>; super::Measure::COUNT],
}

/// The tables that serve every position of one user's ruleset.
struct OfRuleset {
    rules: Weak<dyn Rules>,
    tables: Tables,
}

/// Tables that stay in the solver's cache while they are in use.
pub struct SharedTables(Owner);

enum Owner {
    Ruleset(Arc<OfRuleset>),
    AnyGame(Arc<Tables>),
}

impl Tables {
    fn new(budget: &Budget) -> Self {
        Self {
            numbers: Interner::new(BYTES_PER_POSITION, budget),
            wins: OnceLock::new(),
            nimbers: OnceLock::new(),
            values: OnceLock::new(),
            short_wins: OnceLock::new(),
            scores: Default::default(),
        }
    }
}

impl SharedTables {
    pub fn of_ruleset(game: &Scripted, solver: &Solver) -> Self {
        let rules = Arc::downgrade(&game.rules);
        let kept = solver.searches().share(|kept: &OfRuleset| kept.rules.ptr_eq(&rules));
        Self(Owner::Ruleset(kept.unwrap_or_else(|| {
            let new = Arc::new(OfRuleset { rules, tables: Tables::new(solver.budget()) });
            solver.searches().put_shared(&new, MOST_RULESETS_KEPT, solver.budget());
            new
        })))
    }

    /// Any tables would give the right answers. Unrelated questions get new ones, so that a sweep does not fill the memory.
    pub fn of_other_game(position: &Position, solver: &Solver) -> Result<Self> {
        let cache = solver.searches();
        let has_met = |tables: &Tables, position: &Position| tables.numbers.knows(&Term::Other(position.clone()));
        let mut kept = cache.share(|tables: &Tables| solver.is_within_plain_search() || has_met(tables, position));
        if kept.is_none() {
            for (_, option) in solver.first_options(position, Player::Left, OPTIONS_LOOKED_FOR)? {
                let option = super::space::simplified(option)?;
                kept = kept.or_else(|| cache.share(|tables: &Tables| has_met(tables, &option)));
            }
        }
        Ok(Self(Owner::AnyGame(kept.unwrap_or_else(|| {
            let new = Arc::new(Tables::new(solver.budget()));
            cache.put_shared(&new, solver.budget().tuning().searches_kept, solver.budget());
            new
        }))))
    }

    pub fn get(&self) -> &Tables {
        match &self.0 {
            Owner::Ruleset(kept) => &kept.tables,
            Owner::AnyGame(tables) => tables,
        }
    }
}
