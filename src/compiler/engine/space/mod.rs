//! A compiled ruleset as the kernel's drivers see it. One space serves every question, as its `Goal` says.

mod caches;
mod options;
mod ranking;
mod sums;
mod valued;

pub use valued::ValuedSearch;

use super::dense::{DenseBounds, DenseCache};
use super::game::{PackedGame, Successor};
use super::ordering::MoveOrder;
use super::recent::RecentAnswers;
use super::searches::{AllowanceSpent, Run, Searches};
use crate::base::digest::Digester;
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use crate::solve::kernel::{Edge, Score, Space, Trial};
use fastrand::Rng;
use itertools::Itertools;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::Continue;
use std::sync::atomic::Ordering::Relaxed;

/// In a question about remoteness, what it costs the winner not to win. It is far more than any game is long.
pub const NO_WIN: Score = 1 << 29;

/// Where the search of a position typically takes less than this for each of its images, they cost more than they save.
const LEAST_WORK_PER_IMAGE: f32 = 0.4;
const LONGEST_SAMPLED_LINE: usize = 1_000;
const OPTIONS_SAMPLED: usize = 16;

/// What the players want.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// To win. A draw counts as a win for this player.
    Win {
        takes_draws: Player,
    },
    /// 1 for a win, 0 for a draw and -1 for a loss.
    WinOrDraw,
    Points,
    /// Left wants few moves, and Right many.
    Length,
    /// This player wants to win soon, and the other to prevent or delay that.
    Hurry(Player),
}

#[derive(Clone, Copy, Debug)]
pub struct State<Words> {
    pub words: Words,
    /// The move that led here, and how many have. They only steer the search.
    last: u32,
    depth: u8,
}

impl<Words> State<Words> {
    #[inline(always)]
    fn of(words: Words) -> Self {
        Self { words, last: 0, depth: 0 }
    }

    #[inline(always)]
    fn after(&self, id: u32, words: Words) -> Self {
        Self { words, last: id, depth: self.depth.saturating_add(1) }
    }
}

impl<Words: PartialEq> PartialEq for State<Words> {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl<Words: Eq> Eq for State<Words> {}

impl<Words: Hash> Hash for State<Words> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words.hash(state);
    }
}

pub struct Scratch<G: PackedGame> {
    /// For the position whose options are being listed.
    listing: G::Registers,
    /// For one of those options.
    probing: G::Registers,
    order: MoveOrder,
    /// What `known` would hold, in a game that is too large for that.
    recent: RecentAnswers,
}

pub struct CompiledSpace<'a, G: PackedGame> {
    game: &'a G,
    searches: &'a Searches<G>,
    run: &'a Run<'a>,
    goal: Goal,
    /// Whether it matters who is to move. If not, it is always Left.
    has_turns: bool,
    /// Whether the player to move wins, or else the nimber, as the driver has found them.
    known: &'a DenseCache,
    known_bounds: &'a DenseBounds,
    keeps_recent: bool,
    pub prefers_mex: bool,
}

impl<'a, G: PackedGame> CompiledSpace<'a, G> {
    pub fn new(searches: &'a Searches<G>, run: &'a Run<'a>, goal: Goal) -> Self {
        let traits = searches.game.traits();
        let is_even_handed = matches!(goal, Goal::Win { .. }) && !traits.may_draw || goal == Goal::Points;
        static NOTHING: DenseCache = DenseCache::EMPTY;
        static NO_BOUNDS: DenseBounds = DenseBounds::EMPTY;
        Self {
            game: &searches.game,
            searches,
            run,
            goal,
            has_turns: !(traits.is_impartial && is_even_handed),
            known: &NOTHING,
            known_bounds: &NO_BOUNDS,
            keeps_recent: false,
            prefers_mex: false,
        }
    }

    pub fn root(&self, words: &G::Words, mover: Player) -> State<G::Words> {
        let mut words = words.clone();
        if self.game.mover(&words) != if self.has_turns { mover } else { Player::Left } {
            self.game.pass_turn(&mut words);
        }
        State::of(words)
    }

    /// Makes ready to list the moves of `mover`, unless the game is over, and then says how.
    fn enter(&self, scratch: &mut Scratch<G>, words: &G::Words, mover: Player) -> Result<Option<Ending>> {
        if let Some(allowance) = self.run.allowance {
            let work = self.game.take_work(&mut scratch.listing) + self.game.take_work(&mut scratch.probing);
            if allowance.fetch_sub(work.max(1), Relaxed) <= 0 {
                return Err(AllowanceSpent::error());
            }
        }
        match self.game.ending(&mut scratch.listing, words) {
            None if self.game.enter(&mut scratch.listing, words, mover) => Ok(None),
            None | Some(Ending::Fault) => Err(self.game.fault(&mut scratch.listing, words, mover)),
            ending => Ok(ending),
        }
    }

    #[inline(always)]
    fn edge(&self, from: &State<G::Words>, mut next: Successor<G::Words>) -> Edge<State<G::Words>> {
        if self.has_turns && !next.again {
            self.game.pass_turn(&mut next.words);
        }
        Edge {
            gain: next.points,
            keeps_turn: next.again,
            ..Edge::to(from.after(next.id, next.words), next.id)
        }
    }

    /// 1 if an ending is a win for the player to move, 0 if it is a draw, and -1 if it is a loss.
    #[inline(always)]
    fn result(&self, ending: Ending, mover: Player) -> Option<Score> {
        Some(match (ending, self.goal) {
            (Ending::Fault, _) => return None,
            (Ending::WonBy(winner), _) | (Ending::Draw, Goal::Win { takes_draws: winner }) => {
                if winner == mover {
                    1
                } else {
                    -1
                }
            }
            (Ending::Draw, _) => 0,
            (Ending::MoverWins, _) => 1,
            (Ending::NoMoves, _) if self.run.stuck_player_wins => 1,
            (Ending::MoverLoses | Ending::NoMoves, _) => -1,
        })
    }

    /// The score of an ending for the player to move, unless the rules fail there.
    #[inline(always)]
    fn final_score(&self, scratch: &mut Scratch<G>, words: &G::Words, ending: Ending) -> Option<Score> {
        let mover = self.game.mover(words);
        let result = self.result(ending, mover)?;
        match self.goal {
            Goal::Points => {
                let score = self.game.score(&mut scratch.probing, words)?;
                Some(if mover == Player::Left { score } else { -score })
            }
            Goal::Length => Some(0),
            Goal::Hurry(winner) if winner == mover => Some(if result == 1 { 0 } else { -NO_WIN }),
            Goal::Hurry(_) => Some(if result == -1 { 0 } else { NO_WIN }),
            Goal::Win { .. } | Goal::WinOrDraw => Some(result),
        }
    }

    /// The positions of one impartial game from `root`, unless it is very long. It keeps many moves open, so that each
    /// position is only a little smaller than the last.
    pub fn some_line(&self, root: &G::Words, rng: &mut Rng) -> Vec<State<G::Words>> {
        let mut registers = self.game.registers();
        let mut line = vec![self.root(root, Player::Left)];
        while let Some(State { words, .. }) = line.last().filter(|_| line.len() < LONGEST_SAMPLED_LINE) {
            let mut options = Vec::new();
            if self.game.ending(&mut registers, words).is_none() && self.game.enter(&mut registers, words, Player::Left)
            {
                _ = self.game.each_successor(&mut registers, words, Player::Left, |next| {
                    options.extend(next.foreign.is_none().then(|| State::of(next.words)));
                    Continue(())
                });
            }
            rng.shuffle(&mut options);
            let sample = options.into_iter().take(OPTIONS_SAMPLED);
            let Some(option) = sample.max_by_key(|option| self.game.mobility(&mut registers, &option.words)[0]) else {
                return line;
            };
            line.push(option);
        }
        Vec::new()
    }

    /// Shows `visit` the parts of a state, with their sizes.
    #[inline(always)]
    pub fn each_part(
        &self,
        registers: &mut G::Registers,
        whole: State<G::Words>,
        mut visit: impl FnMut(State<G::Words>, u32),
    ) {
        if self.run.stuck_player_wins {
            return visit(whole, 1);
        }
        let State { words, last, depth } = whole;
        self.game.each_part(
            registers,
            words,
            #[inline(always)]
            |words, size| visit(State { words, last, depth }, size),
        );
    }
}

impl<G: PackedGame> Space for CompiledSpace<'_, G> {
    type State = State<G::Words>;
    type Scratch = Scratch<G>;

    fn scratch(&self, budget: &Budget) -> Result<Scratch<G>> {
        let traits = self.game.traits();
        let order = if self.run.is_learning {
            MoveOrder::new(traits.move_numbers, traits.state_bytes)
        } else {
            MoveOrder::new(0, 0)
        };
        Ok(Scratch {
            recent: if self.keeps_recent {
                RecentAnswers::new(budget)
            } else {
                RecentAnswers::default()
            },
            listing: self.game.registers(),
            probing: self.game.registers(),
            order,
        })
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((self.goal, self.run.stuck_player_wins));
        self.game.identify(name)
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.game.key_words()
    }

    #[inline(always)]
    fn key(&self, scratch: &mut Scratch<G>, state: &Self::State, key: &mut [u64]) {
        let is_worth_images = scratch
            .order
            .typical_work(state.depth.saturating_sub(1))
            .is_none_or(|work| work >= LEAST_WORK_PER_IMAGE * self.game.traits().images as f32);
        self.game.write_key(&mut scratch.probing, &state.words, key, is_worth_images);
    }

    fn learn(&self, scratch: &mut Scratch<G>, state: &Self::State, trial: Trial<'_, Self::State>) {
        let Trial { id, option, was_best, work } = trial;
        let choice = self.choice(state, id);
        if scratch.order.learn_move(choice, was_best, work) {
            scratch
                .order
                .learn_state(choice.mover, self.game.first_words(&option.words), was_best);
        }
    }

    fn may_cycle(&self) -> bool {
        !self.game.traits().always_ends
    }

    fn cycle_error(&self, cycle: &[Self::State]) -> Error {
        self.game.cycle(&cycle.iter().map(|state| state.words.clone()).collect_vec())
    }
}
