//! The order of moves. A ruleset gives no hints, so beyond a first guess it is learnt during the search.
//!
//! Three things are learnt: how well each move has done of late (Schaeffer's history heuristic), how well it has done in
//! reply to the move before (Uiterwijk's countermove heuristic), and how likely a state is to be won, judged by its bytes (an
//! n-tuple network, as Lucas used for Othello).

use crate::cgt::Player;
use crate::solve::kernel::{History, TypicalWork};

const NETWORK_RATE: f32 = 0.02;
/// A move's own history counts this many times as much as its history as a reply.
const WEIGHT_OF_HISTORY: f32 = 2.0;
/// What a move earns by failing where another then wins. Where all fail, none is to blame.
const MERIT_OF_FAILURE: f32 = -0.5;
/// The network does not learn from searches shorter than this, which are most of them.
const LEAST_WORK_LEARNT: f32 = 4.0;
/// With more moves than this, the replies to each are not told apart.
const MOST_MOVES_PAIRED: usize = 256;
/// Deeper positions share what is known about this depth.
const DEPTHS: usize = 256;
/// More failures than this on one path are not learnt from, so that they take little memory.
const MOST_FAILURES: usize = 1 << 12;

/// A move in its context.
#[derive(Clone, Copy)]
pub struct Choice {
    pub mover: Player,
    pub id: u32,
    /// The move before it, and the number of moves since the root.
    pub last: u32,
    pub depth: u8,
}

pub struct MoveOrder {
    moves: usize,
    /// How well each move has done of late, from `MERIT_OF_FAILURE` to 2.
    history: History,
    /// The same as a reply to each other move.
    replies: History,
    /// An n-tuple network: for each byte of a state and each value, the log odds that it adds to a move there winning.
    weights: Vec<[[f32; 256]; 2]>,
    /// The moves that have failed so far at the positions on the path, the deepest last.
    failures: Vec<Choice>,
    /// By depth.
    typical_work: TypicalWork,
}

impl MoveOrder {
    /// With no moves and no bytes it learns nothing, and costs nothing.
    pub fn new(moves: usize, state_bytes: usize) -> Self {
        let pairs = if moves <= MOST_MOVES_PAIRED { moves * moves } else { 0 };
        Self {
            moves,
            history: History::new(moves),
            replies: History::new(pairs),
            weights: vec![[[0.0; 256]; 2]; state_bytes],
            failures: Vec::new(),
            typical_work: TypicalWork::new(if moves > 0 { DEPTHS } else { 0 }),
        }
    }

    #[inline(always)]
    pub fn typical_work(&self, depth: u8) -> Option<f32> {
        self.typical_work.of(depth.into())
    }

    /// The number of a move together with the one before it.
    #[inline(always)]
    fn pair(&self, choice: Choice) -> u32 {
        choice.last.wrapping_mul(self.moves as u32).wrapping_add(choice.id)
    }

    #[inline(always)]
    fn log_odds(&self, mover: Player, option: &[u64]) -> f32 {
        let weight = |(at, weights): (usize, &[[f32; 256]; 2])| weights[mover as usize][byte(option, at)];
        self.weights.iter().enumerate().map(weight).sum()
    }

    /// What has been learnt in favour of a move that leads to `option`. One point is worth a move less for the opponent.
    #[inline(always)]
    pub fn merit(&self, choice: Choice, option: &[u64]) -> f32 {
        let history = self.history.merit(choice.mover, choice.id);
        let reply = self.replies.merit(choice.mover, self.pair(choice));
        WEIGHT_OF_HISTORY * history + reply + self.log_odds(choice.mover, option)
    }

    /// Hears how a move did, and says whether the state that it led to is worth learning from.
    #[inline(always)]
    pub fn learn_move(&mut self, choice: Choice, was_best: bool, work: u64) -> bool {
        let Some(typical) = self.typical_work.learn(choice.depth.into(), work) else {
            return false;
        };
        let work = work as f32;

        // Deeper positions that still have failures ended with no winning move, so those are dropped without blame.
        while self.failures.last().is_some_and(|failure| failure.depth > choice.depth) {
            self.failures.pop();
        }
        if was_best {
            while let Some(failure) = self.failures.pop_if(|failure| failure.depth == choice.depth) {
                self.credit(failure, MERIT_OF_FAILURE);
            }
            // A win counts for more if it was cheap to prove.
            self.credit(choice, 2.0 * typical / (typical + work).max(1.0));
        } else if self.failures.len() < MOST_FAILURES {
            self.failures.push(choice);
        }
        work >= LEAST_WORK_LEARNT
    }

    #[inline(always)]
    fn credit(&mut self, choice: Choice, merit: f32) {
        self.history.learn(choice.mover, choice.id, merit);
        self.replies.learn(choice.mover, self.pair(choice), merit);
    }

    /// One step of logistic regression.
    #[inline(always)]
    pub fn learn_state(&mut self, mover: Player, option: &[u64], was_best: bool) {
        let error = f32::from(was_best) - 1.0 / (1.0 + (-self.log_odds(mover, option)).exp());
        for (at, weights) in self.weights.iter_mut().enumerate() {
            weights[mover as usize][byte(option, at)] += NETWORK_RATE * error;
        }
    }
}

#[inline(always)]
fn byte(words: &[u64], at: usize) -> usize {
    usize::from((words[at / 8] >> (at % 8 * 8)) as u8)
}
