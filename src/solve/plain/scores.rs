//! Scores, lengths and named winners by the plain rules. To the kernel, each of them is a score.

use super::measure::{Measure, sign};
use super::space::{PlainSpace, State};
use super::tables::Scratch;
use crate::base::{Budget, Error, Result, limits};
use crate::cgt::Player;
use crate::games::{Convention, Flow, Payoff};
use crate::solve::kernel::{Bounds, Edge, Score, ScoreSearch, ScoreSpace, ShortWins, Space};
use crate::solve::solver::Case;

/// The plain space, with something to count.
pub struct Scoring<'a> {
    pub plain: &'a PlainSpace<'a>,
    measure: Measure,
    has_points: bool,
}

impl Scoring<'_> {
    pub fn run<T>(case: Case<'_>, measure: Measure, search: impl FnOnce(&Scoring<'_>) -> Result<T>) -> Result<T> {
        let has_points = case.position.convention() == Convention::Points;
        PlainSpace::run(case, |plain| search(&Scoring { plain, measure, has_points }))
    }

    pub fn root(&self, first: Player) -> State {
        State::of(self.plain.root.clone(), first)
    }

    fn search(&self) -> &ScoreSearch<Scratch> {
        self.plain.tables.scores[self.measure.index()].get_or_init(|| ScoreSearch::new(self, self.plain.budget()))
    }

    /// What a finished game counts for Left.
    fn at_the_end(&self, state: &State) -> Result<Payoff> {
        if self.measure == Measure::Length {
            return Ok(0);
        }
        Ok(self.measure.at_the_end(self.plain.position(state.term()).ending(state.mover)?))
    }
}

/// What `measure` comes to for Left.
pub fn total(case: Case<'_>, measure: Measure, first: Player) -> Result<Score> {
    Scoring::run(case, measure, |space| {
        let for_first = space.search().score(space, &space.root(first), case.budget())?;
        Ok(for_first * sign(first))
    })
}

pub fn wins_within(case: Case<'_>, first: Player, moves: usize) -> Result<bool> {
    Scoring::run(case, Measure::Payoff, |space| {
        let search = space
            .plain
            .tables
            .short_wins
            .get_or_init(|| ShortWins::new(space, case.budget()));
        search.wins_within(space, &space.root(first), moves, case.budget())
    })
}

/// Whether Left gets at least `bound`.
pub fn is_at_least(case: Case<'_>, first: Player, bound: Payoff) -> Result<bool> {
    Scoring::run(case, Measure::Payoff, |space| {
        let reaches = |target| space.search().reaches(space, &space.root(first), target, case.budget());
        match first {
            Player::Left => reaches(bound),
            Player::Right => Ok(!reaches(1 - bound)?),
        }
    })
}

impl Space for Scoring<'_> {
    type State = State;
    type Scratch = Scratch;

    const POSITIONS_PER_CHECK: u64 = 8;

    fn scratch(&self, budget: &Budget) -> Result<Scratch> {
        self.plain.scratch(budget)
    }

    fn key_words(&self) -> usize {
        self.plain.key_words()
    }

    fn key(&self, scratch: &mut Scratch, state: &State, key: &mut [u64]) {
        self.plain.key(scratch, state, key);
    }

    fn may_cycle(&self) -> bool {
        true
    }

    fn cycle_error(&self, cycle: &[State]) -> Error {
        self.plain.cycle_error(cycle)
    }
}

impl ScoreSpace for Scoring<'_> {
    fn options(&self, _: &mut Scratch, state: &State, edges: &mut Vec<Edge<State>>) -> Result<Option<Score>> {
        let mover = state.mover;
        let mut count = 0;
        let _ = self.plain.each_option(state.term(), mover, &mut |option, bonus| {
            count = limits::MOVES.admit(count + 1)?;
            let gain = self.measure.gain(mover, bonus.points);
            let next = if bonus.again { mover } else { mover.opponent() };
            let state = State::of(option, next);
            edges.push(Edge {
                state,
                id: 0,
                rank: -bonus.points as i32,
                gain,
                keeps_turn: bonus.again,
            });
            Ok(Flow::Continue(()))
        })?;
        if count > 0 {
            return Ok(None);
        }
        Ok(Some(self.at_the_end(state)? * sign(mover)))
    }

    fn bounds(&self, _: &mut Scratch, state: &State) -> Bounds {
        match self.measure.bounds_on_moves(state.mover) {
            Some(bounds) => bounds,
            None if self.has_points => Bounds::NONE,
            None => Bounds { lower: -1, upper: 1 },
        }
    }
}
