//! The search of sums of kinds, for the winner and for the score.

use super::{Kind, KindMove, Kinds, Parts};
use crate::base::digest::Digester;
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::games::Convention;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Bounds, Edge, History, Score, ScoreSearch, ScoreSpace, Space, Trial, WinSearch, WinSpace};
use itertools::Itertools;
use std::sync::OnceLock;

/// What counts for an option: each move less that the game may last after it, each point, and that it has always done well.
const MERIT_PER_MOVE_SAVED: f32 = 1.0;
const MERIT_PER_POINT: f32 = 8.0;
const MERIT_OF_HISTORY: f32 = 8.0;
const RANKS_PER_MERIT: f32 = 64.0;

/// Answers for all sums that play can reach from one root.
pub struct KindSearch {
    space: KindSpace,
    wins: OnceLock<WinSearch<History>>,
    scores: OnceLock<ScoreSearch<History>>,
}

impl KindSearch {
    pub fn new(kinds: Kinds, root: &[Kind], convention: Convention) -> Self {
        let mut first_ids = vec![0];
        for [left, right] in &kinds.moves {
            first_ids.push(first_ids[first_ids.len() - 1] + left.len().max(right.len()) as u32);
        }
        let space = KindSpace {
            bits_per_kind: usize::BITS - kinds.count().max(1).leading_zeros(),
            most_parts: kinds.extent(root).most_parts,
            negatives: if convention == Convention::Normal {
                kinds.negatives()
            } else {
                vec![None; kinds.count()]
            },
            is_impartial: kinds.moves.iter().all(|[left, right]| left == right),
            stuck_player_wins: convention.stuck_player_wins(),
            first_ids,
            kinds,
        };
        Self { space, wins: OnceLock::new(), scores: OnceLock::new() }
    }

    pub fn kind_count(&self) -> usize {
        self.space.kinds.count()
    }

    /// Whether the keys are wide enough for this sum, and for all that follow it.
    pub fn has_room_for(&self, parts: &[Kind]) -> bool {
        self.space.kinds.extent(parts).most_parts <= self.space.most_parts
    }

    pub fn wins(&self, parts: &[Kind], first: Player, budget: &Budget) -> Result<bool> {
        let search = self.wins.get_or_init(|| WinSearch::new(&self.space, budget));
        search.wins(&self.space, &self.space.root(parts, first), budget)
    }

    /// The points of `first`, less the opponent's.
    pub fn score(&self, parts: &[Kind], first: Player, budget: &Budget) -> Result<Score> {
        self.scores(budget).score(&self.space, &self.space.root(parts, first), budget)
    }

    /// Whether that is at least `target`.
    pub fn reaches(&self, parts: &[Kind], first: Player, target: Score, budget: &Budget) -> Result<bool> {
        self.scores(budget)
            .reaches(&self.space, &self.space.root(parts, first), target, budget)
    }

    fn scores(&self, budget: &Budget) -> &ScoreSearch<History> {
        self.scores.get_or_init(|| ScoreSearch::new(&self.space, budget))
    }
}

struct KindSpace {
    kinds: Kinds,
    /// The kind that cancels each, if any does.
    negatives: Vec<Option<Kind>>,
    /// The id of the first move of each kind, and last how many ids there are.
    first_ids: Vec<u32>,
    bits_per_kind: u32,
    most_parts: usize,
    /// If so, Left is always the one to move.
    is_impartial: bool,
    stuck_player_wins: bool,
}

#[derive(Clone)]
struct State {
    parts: Parts,
    mover: Player,
}

impl KindSpace {
    fn root(&self, parts: &[Kind], first: Player) -> State {
        let mut root = State {
            parts: Parts::new(),
            mover: if self.is_impartial { Player::Left } else { first },
        };
        for &kind in parts {
            self.add(&mut root.parts, kind);
        }
        root
    }

    #[inline(always)]
    fn add(&self, parts: &mut Parts, kind: Kind) {
        match self.negatives[usize::from(kind)].and_then(|negative| parts.binary_search(&negative).ok()) {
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
            let moves = &self.kinds.moves[usize::from(kind)][state.mover as usize];
            for (&KindMove { ref parts, points, again }, id) in moves.iter().zip(self.first_ids[usize::from(kind)]..) {
                let mut next = State { parts: Parts::from_slice(&state.parts), mover: state.mover };
                next.parts.remove(place);
                for &kind in parts {
                    self.add(&mut next.parts, kind);
                }
                if !again && !self.is_impartial {
                    next.mover = state.mover.opponent();
                }
                options.push(Edge { gain: points, keeps_turn: again, ..Edge::to(next, id) });
            }
        }
    }

    #[inline(always)]
    fn rank_of(&self, history: &History, state: &State, option: &Edge<State>) -> i32 {
        let merit = MERIT_OF_HISTORY * history.merit(state.mover, option.id) + MERIT_PER_POINT * option.gain as f32
            - MERIT_PER_MOVE_SAVED * self.kinds.extent(&option.state.parts).most_moves as f32;
        (-RANKS_PER_MERIT * merit) as i32
    }

    /// The last bit of a word stays spare, and that of the first word is the turn.
    fn kinds_per_word(&self) -> usize {
        (63 / self.bits_per_kind) as usize
    }
}

impl Space for KindSpace {
    type State = State;
    type Scratch = History;

    fn scratch(&self, _: &Budget) -> Result<History> {
        Ok(History::new(self.first_ids[self.kinds.count()] as usize))
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((self.kinds.moves.as_slice(), &self.negatives, self.stuck_player_wins));
        true
    }

    fn key_words(&self) -> usize {
        self.most_parts.max(1).div_ceil(self.kinds_per_word())
    }

    #[inline(always)]
    fn key(&self, _: &mut History, state: &State, key: &mut [u64]) {
        debug_assert!(state.parts.len() <= self.most_parts);
        for (word, kinds) in key.iter_mut().zip(state.parts.chunks(self.kinds_per_word())) {
            *word = kinds
                .iter()
                .fold(0, |word, &kind| word << self.bits_per_kind | (u64::from(kind) + 1));
        }
        key[0] |= (state.mover as u64) << 63;
    }

    #[inline(always)]
    fn learn(&self, history: &mut History, state: &State, trial: Trial<'_, Self::State>) {
        let Trial { id, was_best, .. } = trial;
        history.learn(state.mover, id, if was_best { 1.0 } else { -1.0 });
    }
}

impl WinSpace for KindSpace {
    #[inline(always)]
    fn options(&self, _: &mut History, state: &State, options: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        let listed = options.len();
        self.list(state, options);
        Ok((options.len() == listed).then_some(self.stuck_player_wins))
    }

    #[inline(always)]
    fn rank(&self, history: &mut History, state: &State, option: &Edge<State>) -> i32 {
        self.rank_of(history, state, option)
    }
}

impl ScoreSpace for KindSpace {
    #[inline(always)]
    fn options(&self, _: &mut History, state: &State, options: &mut Vec<Edge<State>>) -> Result<Option<Score>> {
        self.list(state, options);
        Ok(None)
    }

    #[inline(always)]
    fn bounds(&self, _: &mut History, state: &State) -> Bounds {
        let most_lead = self.kinds.extent(&state.parts).most_lead;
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
