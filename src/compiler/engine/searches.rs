//! The searches of one compiled game, each started when it is first needed and kept for later questions.

use super::catalog::{Catalog, CompiledParts};
use super::dense::{DenseBounds, DenseCache};
use super::game::PackedGame;
use super::mex_trial::is_mex_cheaper;
use super::space::{CompiledSpace, Goal, NO_WIN, Scratch, State, ValuedSearch};
use crate::base::{Budget, Count, Error, Result, lock};
use crate::cgt::{Canonical, Player};
use crate::games::{Convention, Payoff};
use crate::solve::engines::kinds::Parts;
use crate::solve::kernel::{EndlessSearch, Fate, NimberSearch, ScoreSearch, ShortWins, ValueSearch, WinSearch};
use crate::solve::solver::{Answer, Case, Pace, Question};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// A win in at most this many moves is looked for by itself, before a search that follows each line to its end.
const LONGEST_SHORT_WIN: usize = 7;
/// A question about remoteness gives that this many positions, since the search that follows is far dearer.
const POSITIONS_FOR_SHORT_REMOTENESS: u64 = 1 << 21;

/// The `reason` of the error that ends a search whose allowance is spent.
pub struct AllowanceSpent;

impl AllowanceSpent {
    #[cold]
    pub fn error() -> Error {
        Error::stopped("the search has used up its allowance", Self)
    }
}

/// One attempt at a question.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub case: Case<'a>,
    pub budget: &'a Budget,
    pub stuck_player_wins: bool,
    /// How many more positions may be searched, if there is a limit.
    pub allowance: Option<&'a AtomicI64>,
    /// Whether the search is long enough to learn an order of moves.
    pub is_learning: bool,
}

impl<'a> Run<'a> {
    pub fn new(case: Case<'a>, allowance: Option<&'a AtomicI64>) -> Self {
        Self {
            case,
            budget: case.budget(),
            stuck_player_wins: case.position.convention().stuck_player_wins(),
            allowance,
            is_learning: allowance.is_none(),
        }
    }
}

pub struct Searches<G: PackedGame> {
    pub game: G,
    /// By the player for whom a draw counts as a win.
    wins: [OnceLock<WinSearch<Scratch<G>>>; 2],
    known_wins: [OnceLock<DenseCache>; 2],
    valued_wins: OnceLock<ValuedSearch<G>>,
    nimbers: OnceLock<NimberSearch<Scratch<G>>>,
    known_nimbers: OnceLock<DenseCache>,
    prefers_mex: OnceLock<bool>,
    values: OnceLock<ValueSearch<Scratch<G>>>,
    /// Of points, or else of the length of the game.
    scores: OnceLock<ScoreSearch<Scratch<G>>>,
    known_scores: OnceLock<DenseBounds>,
    /// By the winner.
    hurries: [OnceLock<ScoreSearch<Scratch<G>>>; 2],
    short_wins: OnceLock<ShortWins<Scratch<G>>>,
    cyclic: Mutex<Option<CyclicSearch<G>>>,
    catalog: Mutex<Option<Arc<Catalog>>>,
    has_too_many_parts: AtomicBool,
}

type CyclicSearch<G> = EndlessSearch<State<<G as PackedGame>::Words>, Scratch<G>>;

/// Answers a question about an endless game. `fate` takes who starts, and whether the number of moves is wanted.
pub fn answer_by_fate(question: &Question, fate: impl FnOnce(Player, bool) -> Result<Fate>) -> Result<Answer> {
    Ok(match *question {
        Question::Winner(first) => Answer::Winner(fate(first, false)?.winner),
        Question::Remoteness(first) => Answer::Length(fate(first, true)?.remoteness()),
        Question::MovesToDraw(first) => Answer::Length(fate(first, true)?.moves_to_draw()),
        _ => unreachable!("{question:?} is never asked of an endless game"),
    })
}

impl<G: PackedGame> Searches<G> {
    pub fn new(game: G) -> Self {
        Self {
            game,
            wins: Default::default(),
            known_wins: Default::default(),
            valued_wins: OnceLock::new(),
            nimbers: OnceLock::new(),
            known_nimbers: OnceLock::new(),
            prefers_mex: OnceLock::new(),
            values: OnceLock::new(),
            scores: OnceLock::new(),
            known_scores: OnceLock::new(),
            hurries: Default::default(),
            short_wins: OnceLock::new(),
            cyclic: Mutex::default(),
            catalog: Mutex::default(),
            has_too_many_parts: false.into(),
        }
    }

    /// Answers a question that takes a search. `root` is the position of the run, with Left to move.
    pub fn answer(&self, run: &Run<'_>, root: &G::Words, question: &Question) -> Result<Answer> {
        if let Question::WinsWithin(first, moves) = *question {
            let space = self.space(run, Goal::WinOrDraw);
            let search = self.short_wins.get_or_init(|| ShortWins::new(&space, run.budget));
            return Ok(Answer::Truth(search.wins_within(&space, &space.root(root, first), moves, run.budget)?));
        }
        if run.case.position.convention() == Convention::Endless {
            return answer_by_fate(question, |first, wants_moves| self.fate(run, root, first, wants_moves));
        }
        let is_about_result = match question {
            Question::HasNimber(nimber) => nimber.is_zero(),
            _ => matches!(question, Question::Winner(_) | Question::Score(_) | Question::ScoresAtLeast(..)),
        };
        if is_about_result && let Some((catalog, parts)) = self.catalog(run, root)? {
            return catalog.search.answer(&parts, question, run.budget);
        }
        Ok(match *question {
            Question::Winner(first) => Answer::Winner(self.winner(run, root, first)?),
            Question::Nimber => Answer::Nimber(self.nimber(run, root)?.into()),
            Question::HasNimber(ref nimber) => Answer::Truth(match u32::try_from(nimber) {
                Ok(0) => self.winner(run, root, Player::Left)? == Some(Player::Right),
                Ok(nimber) => self.has_nimber(run, root, nimber)?,
                Err(_) => Count::from(self.nimber(run, root)?) == *nimber,
            }),
            Question::Value => Answer::Value(self.value(run, root)?),
            Question::Score(first) => Answer::Score(self.score(run, root, first)?),
            Question::ScoresAtLeast(first, bound) => Answer::Truth(self.scores_at_least(run, root, first, bound)?),
            Question::Length(first) => Answer::Length(Some(self.game_length(run, root, first)?)),
            Question::Remoteness(first) => Answer::Length(self.remoteness(run, root, first)?),
            _ => unreachable!("{question:?} takes no search of the rules"),
        })
    }

    /// A catalog that serves `root`, and the kinds of its parts, if the game has few parts and nimbers cannot stand for them.
    pub fn catalog(&self, run: &Run<'_>, root: &G::Words) -> Result<Option<(Arc<Catalog>, Parts)>> {
        let traits = self.game.traits();
        let has_nimbers = traits.is_impartial && run.case.position.convention() == Convention::Normal;
        if !(G::MAY_SPLIT && traits.splits) || has_nimbers || self.has_too_many_parts.load(Relaxed) {
            return Ok(None);
        }
        let with_parts = |catalog: Arc<Catalog>| {
            let parts = catalog.kinds_of(&mut CompiledParts::of(&self.game), root)?;
            Some((catalog, parts))
        };
        let kept = lock(&self.catalog).clone();
        if let Some(found) = kept.and_then(with_parts) {
            return Ok(Some(found));
        }
        let mut game = CompiledParts::of(&self.game);
        let catalog = if game.is_brittle(root) {
            Catalog::new(&mut game, root, run.case.position.convention(), run.budget)?.map(Arc::new)
        } else {
            None
        };
        self.has_too_many_parts.store(catalog.is_none(), Relaxed);
        lock(&self.catalog).clone_from(&catalog);
        Ok(catalog.and_then(with_parts))
    }

    fn space<'a>(&'a self, run: &'a Run<'a>, goal: Goal) -> CompiledSpace<'a, G> {
        CompiledSpace::new(self, run, goal)
    }

    /// Whether `first` wins, if a draw counts for `takes_draws`.
    fn wins(&self, run: &Run<'_>, root: &G::Words, first: Player, takes_draws: Player) -> Result<bool> {
        let space = self
            .space(run, Goal::Win { takes_draws })
            .remembering(&self.known_wins[takes_draws as usize]);
        let search = self.wins[takes_draws as usize].get_or_init(|| WinSearch::new(&space, run.budget));
        let state = space.root(root, first);

        // A game that can be won before the moves run out may be far too large to search to its end.
        let may_end_soon = run.case.position.convention() == Convention::NamedWinner && !self.game.traits().has_sums;
        if may_end_soon && run.allowance.is_none() {
            let allowance = run.budget.tuning().positions_before_short_wins as u64;
            if let Some(wins) = search.wins_unless_long(allowance, &space, &state, run.budget)? {
                return Ok(wins);
            }
            if let Some(fate) = self.short_win(run, root, first, allowance / 4)? {
                return Ok(fate.winner == Some(first));
            }
        }
        search.wins(&space, &state, run.budget)
    }

    fn short_win(&self, run: &Run<'_>, root: &G::Words, first: Player, allowance: u64) -> Result<Option<Fate>> {
        let space = self.space(run, Goal::WinOrDraw);
        let search = self.short_wins.get_or_init(|| ShortWins::new(&space, run.budget));
        search.shortest(&space, (&space.root(root, first), first), LONGEST_SHORT_WIN, allowance, run.budget)
    }

    fn winner(&self, run: &Run<'_>, root: &G::Words, first: Player) -> Result<Option<Player>> {
        let won_by = |wins: bool| Some(if wins { first } else { first.opponent() });
        let traits = self.game.traits();
        let has_parts = (traits.splits || traits.has_sums) && run.case.position.convention() == Convention::Normal;
        if traits.is_impartial && has_parts {
            return Ok(won_by(!self.has_nimber(run, root, 0)?));
        }
        if G::MAY_SPLIT && has_parts && run.budget.tuning().largest_valued_part > 0 {
            let search = self.valued_wins.get_or_init(|| ValuedSearch::new(&self.game, run.budget));
            return Ok(won_by(search.wins(&self.space(run, Goal::Win { takes_draws: Player::Left }), root, first)?));
        }
        let winner = won_by(self.wins(run, root, first, Player::Left)?);
        if !traits.may_draw || winner == Some(Player::Right) {
            return Ok(winner);
        }
        Ok(won_by(self.wins(run, root, first, Player::Right)?).filter(|&winner| winner == Player::Left))
    }

    /// The parts of a position, the largest last.
    fn parts(&self, space: &CompiledSpace<'_, G>, root: &G::Words) -> Vec<State<G::Words>> {
        let mut parts = Vec::new();
        space.each_part(&mut self.game.registers(), space.root(root, Player::Left), |part, size| {
            parts.push((size, part))
        });
        parts.sort_by_key(|part| part.0);
        parts.into_iter().map(|part| part.1).collect()
    }

    /// The nimber of all parts but the largest, and then whatever `last` makes of that one.
    fn by_parts<T>(
        &self,
        run: &Run<'_>,
        root: &G::Words,
        last: impl FnOnce(&NimberSearch<Scratch<G>>, &CompiledSpace<'_, G>, Option<&State<G::Words>>, u32) -> Result<T>,
    ) -> Result<T> {
        let mut space = self
            .space(run, Goal::Win { takes_draws: Player::Left })
            .remembering(&self.known_nimbers)
            .remembering_recent();
        space.prefers_mex = self.prefers_mex.get() == Some(&true);
        // A mex asks for each position many times, so one that is evicted costs too much. A short search may become one.
        let may_evict = !space.prefers_mex && run.allowance.is_none();
        let search = self.nimbers.get_or_init(|| {
            let search = NimberSearch::new(&space, run.budget);
            if may_evict { search.sparing_memory() } else { search }
        });
        let mut parts = self.parts(&space, root);
        let largest = parts.pop();
        let mut others = 0;
        for part in &parts {
            others ^= search.nimber(&space, part, run.budget)?;
        }
        last(search, &space, largest.as_ref(), others)
    }

    fn has_nimber(&self, run: &Run<'_>, root: &G::Words, nimber: u32) -> Result<bool> {
        self.by_parts(run, root, |search, space, largest, others| {
            largest.map_or(Ok(nimber == 0), |largest| search.has_nimber(space, largest, nimber ^ others, run.budget))
        })
    }

    fn nimber(&self, run: &Run<'_>, root: &G::Words) -> Result<u32> {
        if self.prefers_mex.get().is_none() && run.allowance.is_none() {
            let prefers_mex = is_mex_cheaper(self, run, root)?;
            let _ = self.prefers_mex.set(prefers_mex);
        }
        self.by_parts(run, root, |search, space, largest, others| {
            largest.map_or(Ok(0), |largest| Ok(others ^ search.nimber(space, largest, run.budget)?))
        })
    }

    pub(super) fn value(&self, run: &Run<'_>, root: &G::Words) -> Result<Canonical> {
        let values = run.case.solver.values();
        let space = self.space(run, Goal::Win { takes_draws: Player::Left });
        let search = self.values.get_or_init(|| ValueSearch::new(&space, run.budget));
        let mut total = Canonical::ZERO;
        for part in self.parts(&space, root) {
            total = values.add(&total, &search.value(&space, &part, values, run.budget)?)?;
        }
        Ok(total)
    }

    fn best_score(
        &self,
        search: &OnceLock<ScoreSearch<Scratch<G>>>,
        run: &Run<'_>,
        space: &CompiledSpace<'_, G>,
        root: &G::Words,
        first: Player,
    ) -> Result<Payoff> {
        search
            .get_or_init(|| ScoreSearch::new(space, run.budget))
            .score(space, &space.root(root, first), run.budget)
    }

    /// The space that goes with `scores`.
    fn score_space<'a>(&'a self, run: &'a Run<'a>, goal: Goal) -> CompiledSpace<'a, G> {
        self.space(run, goal).remembering_bounds(&self.known_scores)
    }

    fn score(&self, run: &Run<'_>, root: &G::Words, first: Player) -> Result<Payoff> {
        let own = self.best_score(&self.scores, run, &self.score_space(run, Goal::Points), root, first)?;
        Ok(if first == Player::Left { own } else { -own })
    }

    fn scores_at_least(&self, run: &Run<'_>, root: &G::Words, first: Player, bound: Payoff) -> Result<bool> {
        let space = self.score_space(run, Goal::Points);
        let search = self.scores.get_or_init(|| ScoreSearch::new(&space, run.budget));
        let target = if first == Player::Left { bound } else { 1 - bound };
        Ok(search.reaches(&space, &space.root(root, first), target, run.budget)? == (first == Player::Left))
    }

    fn game_length(&self, run: &Run<'_>, root: &G::Words, first: Pace) -> Result<usize> {
        let first = if first == Pace::Short { Player::Left } else { Player::Right };
        Ok(self
            .best_score(&self.scores, run, &self.score_space(run, Goal::Length), root, first)?
            .unsigned_abs() as usize)
    }

    fn remoteness(&self, run: &Run<'_>, root: &G::Words, first: Player) -> Result<Option<usize>> {
        if let Some(fate) = self.short_win(run, root, first, POSITIONS_FOR_SHORT_REMOTENESS)? {
            return Ok(fate.remoteness());
        }
        let Some(winner) = self.winner(run, root, first)? else {
            return Ok(None);
        };
        let moves = self
            .best_score(&self.hurries[winner as usize], run, &self.space(run, Goal::Hurry(winner)), root, first)?
            .abs();
        debug_assert!(moves < NO_WIN);
        Ok(Some(moves as usize))
    }

    fn fate(&self, run: &Run<'_>, root: &G::Words, first: Player, wants_moves: bool) -> Result<Fate> {
        let run = Run { is_learning: false, ..*run };
        let space = self.space(&run, Goal::WinOrDraw);
        let endless = run.case.position.endless_winner()?;
        let kept = lock(&self.cyclic).take();
        let mut search = kept.unwrap_or_else(|| EndlessSearch::new(&space, run.budget));
        let fate = search.fate(&space, (&space.root(root, first), first), endless, wants_moves, run.budget)?;
        *lock(&self.cyclic) = Some(search);
        Ok(fate)
    }
}
