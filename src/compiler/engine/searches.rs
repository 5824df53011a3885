//! The searches of one compiled program, each started when it is first needed and kept for later questions.

use super::dense::DenseCache;
use super::pursuit::Pursuit;
use super::space::{CompiledSpace, Goal, NO_WIN, Scratch, State};
use crate::base::{Budget, Count, Error, Result, lock};
use crate::cgt::{Canonical, Player, Values};
use crate::compiler::ground::Program;
use crate::compiler::ground::analysis::Transitions;
use crate::compiler::ground::classes::Factored;
use crate::compiler::ground::packed::{Code, Findings, Layout};
use crate::games::{Convention, Payoff};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Fate, NimberSearch, Piece, Retrograde, ScoreSearch, ValueSearch, WinSearch};
use crate::solve::solver::{Answer, Case, Pace, Question};
use std::sync::atomic::AtomicI64;
use std::sync::{Mutex, OnceLock};

pub const MOST_WORDS: usize = 16;

/// Why a search has ended with neither an answer nor an error for the user. It is the `reason` of an `Error`.
pub enum StopReason {
    /// The program cannot stand for the rules in the state with these codes, with this player to move.
    Fault {
        codes: Vec<usize>,
        mover: Player,
    },
    /// Play has gone through these states, and come back to the key of the first.
    Cycle(Vec<Vec<usize>>),
    AllowanceSpent,
}

impl StopReason {
    #[cold]
    pub fn into_error(self) -> Error {
        Error::stopped("the compiled search has stopped", self)
    }
}

/// One attempt at a question.
pub struct Run<'a> {
    pub budget: &'a Budget,
    pub stuck_player_wins: bool,
    /// How many more positions may be searched, if there is a limit.
    pub allowance: Option<&'a AtomicI64>,
}

/// The searches of a program, for any width of state.
pub trait Searches: Send + Sync {
    fn findings(&self) -> Findings;

    /// Answers a question that takes a search, about the state with these codes, which is the position of `case`.
    fn answer(&self, run: &Run<'_>, codes: &[usize], case: Case<'_>, question: &Question) -> Result<Answer>;
}

/// The searches with the narrowest states that hold the program's, if any do. See `Code::new` for the arguments.
pub fn searches(
    mut program: Program,
    transitions: Option<&Transitions>,
    factored: Option<Factored>,
    root: &[usize],
    budget: &Budget,
) -> Result<Option<Box<dyn Searches>>> {
    Ok(match Layout::of(&program).words.max(budget.tuning().fewest_words) {
        ..=2 => {
            Code::<2>::new(&mut program, transitions, root, budget)?.map(|code| Packed::boxed(program, code, factored))
        }
        3..=MOST_WORDS => Code::<MOST_WORDS>::new(&mut program, transitions, root, budget)?
            .map(|code| Packed::boxed(program, code, factored)),
        _ => None,
    })
}

enum Cyclic<const WORDS: usize> {
    General(Box<Retrograde<State<WORDS>>>),
    Pursuit(Box<Pursuit>),
}

struct Packed<const WORDS: usize> {
    /// What the code was made from, by which a store knows it.
    program: Program,
    code: Code<WORDS>,
    /// By the player for whom a draw counts as a win.
    wins: [OnceLock<WinSearch<Scratch>>; 2],
    known_wins: [OnceLock<DenseCache>; 2],
    nimbers: OnceLock<NimberSearch<Scratch>>,
    known_nimbers: OnceLock<DenseCache>,
    prefers_mex: OnceLock<bool>,
    values: OnceLock<ValueSearch<Scratch>>,
    /// Of points, or else of the length of the game.
    scores: OnceLock<ScoreSearch<Scratch>>,
    /// By the winner.
    hurries: [OnceLock<ScoreSearch<Scratch>>; 2],
    cyclic: Mutex<Option<Cyclic<WORDS>>>,
    factored: Option<Factored>,
}

impl<const WORDS: usize> Packed<WORDS> {
    fn boxed(program: Program, code: Code<WORDS>, factored: Option<Factored>) -> Box<dyn Searches> {
        mark(if WORDS == MOST_WORDS { "wide states" } else { "narrow states" });
        Box::new(Self {
            program,
            code,
            factored,
            wins: Default::default(),
            known_wins: Default::default(),
            nimbers: OnceLock::new(),
            known_nimbers: OnceLock::new(),
            prefers_mex: OnceLock::new(),
            values: OnceLock::new(),
            scores: OnceLock::new(),
            hurries: Default::default(),
            cyclic: Mutex::default(),
        })
    }

    fn space<'a>(&'a self, run: &'a Run<'a>, goal: Goal) -> CompiledSpace<'a, WORDS> {
        CompiledSpace::new(&self.program, &self.code, run, goal)
    }

    /// Whether `first` wins, if a draw counts for `takes_draws`.
    fn wins(&self, run: &Run<'_>, codes: &[usize], first: Player, takes_draws: Player) -> Result<bool> {
        let space = self
            .space(run, Goal::Win { takes_draws })
            .remembering(&self.known_wins[takes_draws as usize]);
        let search = self.wins[takes_draws as usize].get_or_init(|| WinSearch::new(&space, run.budget));
        search.wins(&space, &space.root(codes, first), run.budget)
    }

    /// The parts of a state, the largest last.
    fn parts(&self, space: &CompiledSpace<'_, WORDS>, codes: &[usize]) -> Vec<State<WORDS>> {
        let mut parts = Vec::new();
        space.each_part(&mut vec![0; self.code.registers], space.root(codes, Player::Left), |part, size| {
            parts.push((size, part))
        });
        parts.sort_by_key(|part| part.0);
        parts.into_iter().map(|part| part.1).collect()
    }

    /// The nimber of all parts but the largest, and then whatever `last` makes of that one.
    fn by_parts<T>(
        &self,
        run: &Run<'_>,
        codes: &[usize],
        last: impl FnOnce(&NimberSearch<Scratch>, &CompiledSpace<'_, WORDS>, Option<&State<WORDS>>, u32) -> Result<T>,
    ) -> Result<T> {
        let mut space = self
            .space(run, Goal::Win { takes_draws: Player::Left })
            .remembering(&self.known_nimbers);
        space.prefers_mex = self.prefers_mex.get() == Some(&true);
        let search = self
            .nimbers
            .get_or_init(|| NimberSearch::new(&space, run.budget).sparing_memory());
        let mut parts = self.parts(&space, codes);
        let largest = parts.pop();
        let others = parts
            .iter()
            .try_fold(0, |total, part| Ok::<_, Error>(total ^ search.nimber(&space, part, run.budget)?))?;
        last(search, &space, largest.as_ref(), others)
    }

    /// Ruling out one nimber after another prunes much in some games, and in others only repeats work. This tries it
    /// against the plain mex, on a position from late in a game.
    fn is_mex_cheaper(&self, run: &Run<'_>, codes: &[usize]) -> Result<bool> {
        let goal = Goal::Win { takes_draws: Player::Left };
        let line = self.space(run, goal).some_line(codes);
        // For each way: the positions searched after each state of the line, from its end, until the allowance is gone.
        let [by_mex, by_goals] = [true, false].map(|prefers_mex| {
            let allowance = AtomicI64::new(run.budget.tuning().positions_in_trial as i64);
            let run = Run { allowance: Some(&allowance), ..*run };
            let mut space = self.space(&run, goal);
            space.prefers_mex = prefers_mex;
            let search = NimberSearch::new(&space, run.budget);
            let cost = |state| search.nimber(&space, state, run.budget).ok().map(|_| search.positions());
            Vec::from_iter(line.iter().skip(1).rev().map_while(cost))
        });
        run.budget.check()?;
        Ok(by_mex.len() > by_goals.len() || by_mex.len() == by_goals.len() && by_mex.last() < by_goals.last())
    }

    fn best_score(
        &self,
        search: &OnceLock<ScoreSearch<Scratch>>,
        run: &Run<'_>,
        goal: Goal,
        codes: &[usize],
        first: Player,
    ) -> Result<Payoff> {
        let space = self.space(run, goal);
        search
            .get_or_init(|| ScoreSearch::new(&space, run.budget))
            .score(&space, &space.root(codes, first), run.budget)
    }
}

impl<const WORDS: usize> Searches for Packed<WORDS> {
    fn findings(&self) -> Findings {
        self.code.findings
    }

    fn answer(&self, run: &Run<'_>, codes: &[usize], case: Case<'_>, question: &Question) -> Result<Answer> {
        let is_endless = case.position.convention() == Convention::Endless;
        let fate = |first, wants_moves| self.fate(run, codes, first, case.position.endless_winner()?, wants_moves);
        Ok(match *question {
            Question::Winner(first) if is_endless => Answer::Winner(fate(first, false)?.winner),
            Question::Winner(first) => Answer::Winner(self.winner(run, codes, first)?),
            Question::Nimber => Answer::Nimber(self.nimber(run, codes)?.into()),
            Question::HasNimber(ref nimber) => Answer::Truth(match u32::try_from(nimber) {
                Ok(0) => self.winner(run, codes, Player::Left)? == Some(Player::Right),
                Ok(nimber) => self.has_nimber(run, codes, nimber)?,
                Err(_) => Count::from(self.nimber(run, codes)?) == *nimber,
            }),
            Question::Value => Answer::Value(self.value(run, codes, case.solver.values())?),
            Question::Score(first) => Answer::Score(self.score(run, codes, first)?),
            Question::ScoresAtLeast(first, bound) => Answer::Truth(self.scores_at_least(run, codes, first, bound)?),
            Question::Length(first) => Answer::Length(Some(self.game_length(run, codes, first)?)),
            Question::Remoteness(first) if is_endless => Answer::Length(fate(first, true)?.remoteness()),
            Question::Remoteness(first) => Answer::Length(self.remoteness(run, codes, first)?),
            Question::MovesToDraw(first) => Answer::Length(fate(first, true)?.moves_to_draw()),
            _ => unreachable!("{question:?} takes no search of the program"),
        })
    }
}

impl<const WORDS: usize> Packed<WORDS> {
    fn winner(&self, run: &Run<'_>, codes: &[usize], first: Player) -> Result<Option<Player>> {
        let won_by = |wins: bool| Some(if wins { first } else { first.opponent() });
        if self.code.is_impartial && self.code.parts.is_some() && !run.stuck_player_wins {
            return Ok(won_by(!self.has_nimber(run, codes, 0)?));
        }
        let winner = won_by(self.wins(run, codes, first, Player::Left)?);
        if !self.code.may_draw || winner == Some(Player::Right) {
            return Ok(winner);
        }
        Ok(won_by(self.wins(run, codes, first, Player::Right)?).filter(|&winner| winner == Player::Left))
    }

    fn has_nimber(&self, run: &Run<'_>, codes: &[usize], nimber: u32) -> Result<bool> {
        self.by_parts(run, codes, |search, space, largest, others| {
            largest.map_or(Ok(nimber == 0), |largest| search.has_nimber(space, largest, nimber ^ others, run.budget))
        })
    }

    fn nimber(&self, run: &Run<'_>, codes: &[usize]) -> Result<u32> {
        if self.prefers_mex.get().is_none() && run.allowance.is_none() {
            let prefers_mex = self.is_mex_cheaper(run, codes)?;
            let _ = self.prefers_mex.set(prefers_mex);
        }
        self.by_parts(run, codes, |search, space, largest, others| {
            largest.map_or(Ok(0), |largest| Ok(others ^ search.nimber(space, largest, run.budget)?))
        })
    }

    fn value(&self, run: &Run<'_>, codes: &[usize], values: Values<'_>) -> Result<Canonical> {
        let space = self.space(run, Goal::Win { takes_draws: Player::Left });
        let search = self.values.get_or_init(|| ValueSearch::new(&space, run.budget));
        let add = |total: Canonical, part| values.add(&total, &search.value(&space, &part, values, run.budget)?);
        self.parts(&space, codes).into_iter().try_fold(Canonical::ZERO, add)
    }

    fn score(&self, run: &Run<'_>, codes: &[usize], first: Player) -> Result<Payoff> {
        let own = self.best_score(&self.scores, run, Goal::Points, codes, first)?;
        Ok(if first == Player::Left { own } else { -own })
    }

    fn scores_at_least(&self, run: &Run<'_>, codes: &[usize], first: Player, bound: Payoff) -> Result<bool> {
        let space = self.space(run, Goal::Points);
        let search = self.scores.get_or_init(|| ScoreSearch::new(&space, run.budget));
        let target = if first == Player::Left { bound } else { 1 - bound };
        Ok(search.reaches(&space, &space.root(codes, first), target, run.budget)? == (first == Player::Left))
    }

    fn game_length(&self, run: &Run<'_>, codes: &[usize], first: Pace) -> Result<usize> {
        let first = if first == Pace::Short { Player::Left } else { Player::Right };
        Ok(self.best_score(&self.scores, run, Goal::Length, codes, first)?.unsigned_abs() as usize)
    }

    fn remoteness(&self, run: &Run<'_>, codes: &[usize], first: Player) -> Result<Option<usize>> {
        let Some(winner) = self.winner(run, codes, first)? else {
            return Ok(None);
        };
        let moves = self
            .best_score(&self.hurries[winner as usize], run, Goal::Hurry(winner), codes, first)?
            .abs();
        debug_assert!(moves < NO_WIN);
        Ok(Some(moves as usize))
    }

    fn fate(
        &self,
        run: &Run<'_>,
        codes: &[usize],
        first: Player,
        endless: Option<Player>,
        wants_moves: bool,
    ) -> Result<Fate> {
        // An analysis that an error has cut short is dropped.
        let kept = lock(&self.cyclic).take();
        let mut analysis = match kept {
            Some(kept) => kept,
            None if let Some(game) = &self.factored
                && let Some(pursuit) = Pursuit::new(game.clone(), endless, run.budget)? =>
            {
                Cyclic::Pursuit(Box::new(pursuit))
            }
            None => Cyclic::General(Box::new(Retrograde::new(Piece::none(), endless, run.budget))),
        };
        let space = self.space(run, Goal::WinOrDraw);
        let fate = match &mut analysis {
            Cyclic::General(analysis) => {
                analysis.fate(&space, &space.root(codes, first), 0, wants_moves, run.budget)?
            }
            Cyclic::Pursuit(pursuit) => pursuit.fate(codes, first, wants_moves, run.budget)?,
        };
        *lock(&self.cyclic) = Some(analysis);
        Ok(fate)
    }
}
