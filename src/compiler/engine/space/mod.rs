//! A compiled ruleset as the kernel's drivers see it. One space serves every question, as its `Goal` says.

mod options;

use super::dense::DenseCache;
use super::ordering::{Choice, MoveOrder};
use super::searches::{Run, StopReason};
use crate::base::digest::Digester;
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use crate::compiler::ground::packed::{Code, Field, Successor};
use crate::compiler::ground::{Ending, Program};
use crate::solve::kernel::{Edge, Score, Space};
use fastrand::Rng;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::{self, Continue};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

/// In a question about remoteness, what it costs the winner not to win. It is far more than any game is long.
pub const NO_WIN: Score = 1 << 29;

/// The first guess at the merit of a move, where each move that it leaves the opponent counts -1.
const MERIT_PER_OWN_MOVE: f32 = 0.5;
const MERIT_PER_POINT: f32 = 4.0;
const MERIT_PER_POTENTIAL: f32 = 2.0;
/// Where the search of a position typically takes less than this, finding its least image costs more than it saves.
const LEAST_WORK_FOR_SYMMETRY: f32 = 10.0;
const RANKS_PER_MERIT: f32 = 1024.0;
const LONGEST_SAMPLED_LINE: usize = 1_000;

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
pub struct State<const WORDS: usize> {
    pub words: [u64; WORDS],
    /// The move that led here, and how many have. They only steer the search.
    last: u32,
    depth: u8,
}

impl<const WORDS: usize> PartialEq for State<WORDS> {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl<const WORDS: usize> Eq for State<WORDS> {}

impl<const WORDS: usize> Hash for State<WORDS> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words.hash(state);
    }
}

pub struct Scratch {
    /// For the position whose options are being listed.
    listing: Vec<u64>,
    /// For one of those options.
    probing: Vec<u64>,
    order: MoveOrder,
}

pub struct CompiledSpace<'a, const WORDS: usize> {
    program: &'a Program,
    code: &'a Code<WORDS>,
    run: &'a Run<'a>,
    goal: Goal,
    /// The bit that passes the turn, or none if it does not matter who is to move.
    turn: [u64; WORDS],
    /// Whether the player to move wins, or else the nimber, as the driver has found them.
    known: &'a DenseCache,
    pub prefers_mex: bool,
}

impl<'a, const WORDS: usize> CompiledSpace<'a, WORDS> {
    pub fn new(program: &'a Program, code: &'a Code<WORDS>, run: &'a Run<'a>, goal: Goal) -> Self {
        let is_even_handed = matches!(goal, Goal::Win { .. }) && !code.may_draw || goal == Goal::Points;
        let mut turn = [0; WORDS];
        code.layout
            .turn
            .write(&mut turn, u64::from(!(code.is_impartial && is_even_handed)));
        static NOTHING: DenseCache = DenseCache::EMPTY;
        Self {
            program,
            code,
            run,
            goal,
            turn,
            known: &NOTHING,
            prefers_mex: false,
        }
    }

    /// Lets the space keep its answers in `cache`, which must go with one search for wins or nimbers.
    pub fn remembering(self, cache: &'a OnceLock<DenseCache>) -> Self {
        if !self.code.findings.is_analysed || self.code.findings.drops_irrelevant {
            return self;
        }
        let Field { word, shift, .. } = self.code.layout.turn;
        let bits = 64 * word as u32 + shift + u32::from(self.turn != [0; WORDS]);
        Self {
            known: cache.get_or_init(|| DenseCache::new(bits, self.run.budget)),
            ..self
        }
    }

    pub fn root(&self, codes: &[usize], mover: Player) -> State<WORDS> {
        State {
            words: self
                .code
                .state(codes, if self.turn == [0; WORDS] { Player::Left } else { mover }),
            last: 0,
            depth: 0,
        }
    }

    #[cold]
    fn fault(&self, state: &[u64; WORDS], mover: Player) -> Error {
        StopReason::Fault { codes: self.code.layout.unpack(state), mover }.into_error()
    }

    /// Makes ready to list the moves of `mover`, unless the game is over, and then says how.
    fn enter(&self, scratch: &mut Scratch, state: &[u64; WORDS], mover: Player) -> Result<Option<Ending>> {
        if self.run.allowance.is_some_and(|allowance| allowance.fetch_sub(1, Relaxed) <= 0) {
            return Err(StopReason::AllowanceSpent.into_error());
        }
        let side = self.code.side(mover);
        let ending = self.code.endings.of(&mut scratch.listing, state);
        if ending.is_none() {
            side.enter(&mut scratch.listing, state);
        }
        match ending {
            Some(Ending::Fault) => Err(self.fault(state, mover)),
            None if side.fault.holds(&scratch.listing) => Err(self.fault(state, mover)),
            ending => Ok(ending),
        }
    }

    #[inline(always)]
    fn edge(&self, from: &State<WORDS>, next: Successor<WORDS>) -> Edge<State<WORDS>> {
        let words = std::array::from_fn(|at| next.state[at] ^ if next.again { 0 } else { self.turn[at] });
        Edge {
            gain: next.points,
            keeps_turn: next.again,
            ..Edge::to(State { words, last: next.id, depth: from.depth.saturating_add(1) }, next.id)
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
    fn final_score(&self, scratch: &mut Scratch, state: &[u64; WORDS], ending: Ending) -> Option<Score> {
        let mover = self.code.mover(state);
        let result = self.result(ending, mover)?;
        match self.goal {
            Goal::Points => {
                let [score, fault] = self.code.score.of(&mut scratch.probing, state);
                (fault == 0).then_some(if mover == Player::Left { score } else { -score })
            }
            Goal::Length => Some(0),
            Goal::Hurry(winner) if winner == mover => Some(if result == 1 { 0 } else { -NO_WIN }),
            Goal::Hurry(_) => Some(if result == -1 { 0 } else { NO_WIN }),
            Goal::Win { .. } | Goal::WinOrDraw => Some(result),
        }
    }

    #[inline(always)]
    fn choice(&self, state: &State<WORDS>, id: u32) -> Choice {
        Choice {
            mover: self.code.mover(&state.words),
            id,
            last: state.last,
            depth: state.depth,
        }
    }

    fn rank_of(&self, scratch: &mut Scratch, state: &State<WORDS>, option: &Edge<State<WORDS>>) -> i32 {
        let choice = self.choice(state, option.id);
        let words = &option.state.words;
        let first_guess = match self.goal {
            Goal::Points => MERIT_PER_POINT * option.gain as f32,
            // The player who wants a long game gains 1 by moving, and the other -1.
            Goal::Length => {
                MERIT_PER_POTENTIAL * (option.gain * self.code.potential.of(&mut scratch.probing, words)[0]) as f32
            }
            _ => {
                let moves = self.code.mobility.of(&mut scratch.probing, words);
                MERIT_PER_OWN_MOVE * moves[choice.mover as usize] as f32
                    - moves[choice.mover.opponent() as usize] as f32
            }
        };
        (-RANKS_PER_MERIT * (first_guess + scratch.order.merit(choice, words))) as i32
    }

    /// The positions of one impartial game from the state with these codes, unless it is very long.
    pub fn some_line(&self, codes: &[usize]) -> Vec<State<WORDS>> {
        let root = self.root(codes, Player::Left);
        let mut registers = vec![0; self.code.registers];
        let mut line = vec![root];
        let mut rng = Rng::with_seed(0);
        while let Some(&State { words, .. }) = line.last().filter(|_| line.len() < LONGEST_SAMPLED_LINE) {
            let side = self.code.side(Player::Left);
            let mut options = Vec::new();
            let is_over = self.code.endings.of(&mut registers, &words).is_some();
            side.enter(&mut registers, &words);
            if !is_over && !side.fault.holds(&registers) {
                let _: ControlFlow<()> = side.each_successor(&mut registers, &words, |next| {
                    options.push(State { words: next.state, ..root });
                    Continue(())
                });
            }
            let Some(option) = rng.choice(options) else { return line };
            line.push(option);
        }
        Vec::new()
    }

    /// Shows `visit` the parts of a state, with their sizes.
    #[inline(always)]
    pub fn each_part(&self, registers: &mut [u64], next: State<WORDS>, mut visit: impl FnMut(State<WORDS>, u32)) {
        match self.code.parts.as_ref().filter(|_| !self.run.stuck_player_wins) {
            Some(parts) => parts.each(
                registers,
                &next.words,
                #[inline(always)]
                |words, size| visit(State { words, ..next }, size),
            ),
            None => visit(next, 1),
        }
    }
}

impl<const WORDS: usize> Space for CompiledSpace<'_, WORDS> {
    type State = State<WORDS>;
    type Scratch = Scratch;

    fn scratch(&self, _: &Budget) -> Result<Scratch> {
        let moves = Player::BOTH.map(|player| self.code.side(player).move_count());
        let is_learning = self.code.findings.is_analysed;
        let registers = || vec![0; self.code.registers];
        let order = if is_learning {
            MoveOrder::new(moves[0].max(moves[1]), self.code.layout.bytes())
        } else {
            MoveOrder::new(0, 0)
        };
        Ok(Scratch { listing: registers(), probing: registers(), order })
    }

    fn identify(&self, name: &mut Digester) -> bool {
        let findings = self.code.findings;
        name.item((
            self.program,
            findings.is_analysed,
            findings.drops_irrelevant,
            self.goal,
            self.run.stuck_player_wins,
        ));
        true
    }

    fn key_words(&self) -> usize {
        self.code.keys.words
    }

    #[inline(always)]
    fn key(&self, scratch: &mut Scratch, state: &State<WORDS>, key: &mut [u64]) {
        let is_worth_images = scratch
            .order
            .typical_work(state.depth.saturating_sub(1))
            .is_none_or(|work| work >= LEAST_WORK_FOR_SYMMETRY);
        self.code.keys.write(&mut scratch.probing, &state.words, key, is_worth_images);
    }

    fn learn(&self, scratch: &mut Scratch, state: &State<WORDS>, id: u32, was_best: bool, work: u64) {
        let choice = self.choice(state, id);
        scratch.order.learn(choice, was_best, work, || {
            let side = self.code.side(choice.mover);
            side.enter(&mut scratch.probing, &state.words);
            Some(
                self.edge(state, side.successor(id as usize, &mut scratch.probing, &state.words)?)
                    .state
                    .words,
            )
        });
    }

    fn may_cycle(&self) -> bool {
        !self.code.findings.always_ends
    }

    fn cycle_error(&self, cycle: &[State<WORDS>]) -> Error {
        StopReason::Cycle(cycle.iter().map(|state| self.code.layout.unpack(&state.words)).collect()).into_error()
    }
}
