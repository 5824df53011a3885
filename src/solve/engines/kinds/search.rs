//! The search of sums of kinds, for the winner, the score and the length of the game.

use super::{Kind, KindMove, Kinds, Parts};
use crate::base::digest::Digester;
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::games::Convention;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Bounds, Edge, History, Score, ScoreSearch, ScoreSpace, Space, Trial, WinSearch, WinSpace};
use crate::solve::plain::{Measure, sign};
use crate::solve::solver::{Answer, Question};
use itertools::Itertools;
use std::sync::OnceLock;

/// What counts for an option: each move less that the game may last after it, unless the player wants it long; each point;
/// and that it has always done well.
const MERIT_PER_MOVE: f32 = 1.0;
const MERIT_PER_POINT: f32 = 8.0;
const MERIT_OF_HISTORY: f32 = 8.0;
const RANKS_PER_MERIT: f32 = 64.0;

/// Answers for all sums that play can reach from one root.
pub struct KindSearch {
    kinds: Kinds,
    /// The kind that cancels each in normal play, if any does.
    negatives: Vec<Option<Kind>>,
    /// The id of the first move of each kind, and last how many ids there are.
    first_ids: Vec<u32>,
    bits_per_kind: u32,
    most_parts: usize,
    is_impartial: bool,
    convention: Convention,
    wins: OnceLock<WinSearch<History>>,
    scores: [OnceLock<ScoreSearch<History>>; Measure::COUNT],
}

impl KindSearch {
    pub fn new(kinds: Kinds, root: &[Kind], convention: Convention) -> Self {
        let mut first_ids = vec![0];
        for [left, right] in &kinds.moves {
            first_ids.push(first_ids[first_ids.len() - 1] + left.len().max(right.len()) as u32);
        }
        Self {
            bits_per_kind: usize::BITS - kinds.count().max(1).leading_zeros(),
            most_parts: kinds.extent(root).most_parts,
            negatives: if convention == Convention::Normal {
                kinds.negatives()
            } else {
                vec![None; kinds.count()]
            },
            is_impartial: kinds.moves.iter().all(|[left, right]| left == right),
            convention,
            first_ids,
            kinds,
            wins: OnceLock::new(),
            scores: Default::default(),
        }
    }

    pub fn kind_count(&self) -> usize {
        self.kinds.count()
    }

    /// Whether the keys are wide enough for this sum, and for all that follow it.
    pub fn has_room_for(&self, parts: &[Kind]) -> bool {
        self.kinds.extent(parts).most_parts <= self.most_parts
    }

    /// Answers a question about the winner by the last move, or about the score.
    pub fn answer(&self, parts: &[Kind], question: &Question, budget: &Budget) -> Result<Answer> {
        mark("searched by kinds");
        let space = self.space(Measure::Payoff);
        let wins = |first: Player| {
            let search = self.wins.get_or_init(|| WinSearch::new(&space, budget));
            search.wins(&space, &space.root(parts, first), budget)
        };
        let reaches = |first: Player, target: Score| {
            self.scores(&space, budget)
                .reaches(&space, &space.root(parts, first), target, budget)
        };
        Ok(match *question {
            Question::Winner(first) => Answer::won_by(first, wins(first)?),
            Question::HasNimber(_) => Answer::Truth(!wins(Player::Left)?),
            Question::Score(first) => Answer::Score(self.total(parts, Measure::Payoff, first, budget)?),
            Question::ScoresAtLeast(Player::Left, bound) => Answer::Truth(reaches(Player::Left, bound)?),
            Question::ScoresAtLeast(Player::Right, bound) => Answer::Truth(!reaches(Player::Right, 1 - bound)?),
            _ => unreachable!("kinds do not answer {question:?}"),
        })
    }

    /// What `measure` comes to for Left.
    pub fn total(&self, parts: &[Kind], measure: Measure, first: Player, budget: &Budget) -> Result<Score> {
        let space = self.space(measure);
        Ok(self.scores(&space, budget).score(&space, &space.root(parts, first), budget)? * sign(first))
    }

    fn space(&self, measure: Measure) -> KindSpace<'_> {
        KindSpace { game: self, measure }
    }

    fn scores(&self, space: &KindSpace<'_>, budget: &Budget) -> &ScoreSearch<History> {
        self.scores[space.measure.index()].get_or_init(|| ScoreSearch::new(space, budget))
    }
}

struct KindSpace<'a> {
    game: &'a KindSearch,
    /// In the search for the winner, this is `Payoff`.
    measure: Measure,
}

#[derive(Clone)]
struct State {
    parts: Parts,
    mover: Player,
}

impl KindSpace<'_> {
    #[inline(always)]
    fn counts_moves(&self) -> bool {
        self.measure.hurrying_player().is_some()
    }

    /// If not, Left is always the one to move.
    #[inline(always)]
    fn has_turns(&self) -> bool {
        self.counts_moves() || !self.game.is_impartial
    }
    fn root(&self, parts: &[Kind], first: Player) -> State {
        let mut root = State {
            parts: Parts::new(),
            mover: if self.has_turns() { first } else { Player::Left },
        };
        for &kind in parts {
            self.add(&mut root.parts, kind);
        }
        root
    }

    #[inline(always)]
    fn add(&self, parts: &mut Parts, kind: Kind) {
        // A part and its negative change no winner, but they do make a game longer.
        let negative = self.game.negatives[usize::from(kind)].filter(|_| !self.counts_moves());
        match negative.and_then(|negative| parts.binary_search(&negative).ok()) {
            Some(place) => {
                mark("a part met its negative");
                parts.remove(place);
            }
            None => parts.insert(parts.partition_point(|&other| other < kind), kind),
        }
    }

    #[inline(always)]
    fn list(&self, state: &State, options: &mut Vec<Edge<State>>) {
        for (place, &kind) in state.parts.iter().enumerate().dedup_by(|one, other| one.1 == other.1) {
            let moves = &self.game.kinds.moves[usize::from(kind)][state.mover as usize];
            for (&KindMove { ref parts, points, again }, id) in
                moves.iter().zip(self.game.first_ids[usize::from(kind)]..)
            {
                let mut next = State { parts: Parts::from_slice(&state.parts), mover: state.mover };
                next.parts.remove(place);
                for &kind in parts {
                    self.add(&mut next.parts, kind);
                }
                if !again && self.has_turns() {
                    next.mover = state.mover.opponent();
                }
                let gain = self.measure.gain(state.mover, points);
                options.push(Edge { gain, keeps_turn: again, ..Edge::to(next, id) });
            }
        }
    }

    #[inline(always)]
    fn rank_of(&self, history: &History, state: &State, option: &Edge<State>) -> i32 {
        let most_moves = self.game.kinds.extent(&option.state.parts).most_moves;
        let wants_more_moves = self.measure.hurrying_player() == Some(state.mover.opponent());
        let signed_length = if wants_more_moves { most_moves } else { -most_moves };
        let merit = MERIT_OF_HISTORY * history.merit(state.mover, option.id)
            + MERIT_PER_POINT * option.gain as f32
            + MERIT_PER_MOVE * signed_length as f32;
        (-RANKS_PER_MERIT * merit) as i32
    }

    /// The last bit of a word stays spare, and that of the first word is the turn.
    fn kinds_per_word(&self) -> usize {
        (63 / self.game.bits_per_kind) as usize
    }
}

impl Space for KindSpace<'_> {
    type State = State;
    type Scratch = History;

    fn scratch(&self, _: &Budget) -> Result<History> {
        Ok(History::new(self.game.first_ids[self.game.kinds.count()] as usize))
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((self.game.kinds.moves.as_slice(), &self.game.negatives, self.game.convention.stuck_player_wins()));
        if self.counts_moves() {
            name.item(self.measure);
        }
        true
    }

    fn key_words(&self) -> usize {
        self.game.most_parts.max(1).div_ceil(self.kinds_per_word())
    }

    #[inline(always)]
    fn key(&self, _: &mut History, state: &State, key: &mut [u64]) {
        debug_assert!(state.parts.len() <= self.game.most_parts);
        for (word, kinds) in key.iter_mut().zip(state.parts.chunks(self.kinds_per_word())) {
            *word = kinds
                .iter()
                .fold(0, |word, &kind| word << self.game.bits_per_kind | (u64::from(kind) + 1));
        }
        key[0] |= (state.mover as u64) << 63;
    }

    #[inline(always)]
    fn learn(&self, history: &mut History, state: &State, trial: Trial<'_, Self::State>) {
        let Trial { id, was_best, .. } = trial;
        history.learn(state.mover, id, if was_best { 1.0 } else { -1.0 });
    }
}

impl WinSpace for KindSpace<'_> {
    #[inline(always)]
    fn options(&self, _: &mut History, state: &State, options: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        let listed = options.len();
        self.list(state, options);
        Ok((options.len() == listed).then_some(self.game.convention.stuck_player_wins()))
    }

    #[inline(always)]
    fn rank(&self, history: &mut History, state: &State, option: &Edge<State>) -> i32 {
        self.rank_of(history, state, option)
    }
}

impl ScoreSpace for KindSpace<'_> {
    #[inline(always)]
    fn options(&self, _: &mut History, state: &State, options: &mut Vec<Edge<State>>) -> Result<Option<Score>> {
        let listed = options.len();
        self.list(state, options);
        if options.len() > listed || !self.counts_moves() {
            return Ok(None);
        }
        Ok(Some(self.measure.at_the_end(self.game.convention.when_stuck(state.mover)) * sign(state.mover)))
    }

    #[inline(always)]
    fn bounds(&self, _: &mut History, state: &State) -> Bounds {
        if let Some(bounds) = self.measure.bounds_on_moves(state.mover) {
            return bounds;
        }
        let most_lead = self.game.kinds.extent(&state.parts).most_lead;
        Bounds {
            lower: -most_lead[state.mover.opponent() as usize],
            upper: most_lead[state.mover as usize],
        }
    }

    #[inline(always)]
    fn rank(&self, history: &mut History, state: &State, option: &Edge<State>) -> i32 {
        self.rank_of(history, state, option)
    }
}
