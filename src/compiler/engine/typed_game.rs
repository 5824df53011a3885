//! Typed code on one board as a game to search.

use super::game::{PackedGame, Successor, Traits};
use super::typed_state::{LongState, TypedState};
use crate::base::{Error, Result, lock};
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use crate::compiler::typed::{Entry, Fault, Instance, Lesson, MOVE_NUMBERS, Part, Runtime, is_same_position};
use crate::games::scripted::Key;
use crate::games::{Convention, Position};
use crate::solve::kernel::Score;
use fastrand::Rng;
use itertools::Itertools;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

/// Random play stops after this many positions, or after the work of this many ordinary ones.
const POSITIONS_REHEARSED: usize = 200;
const MOST_WORK_REHEARSED: i64 = 20_000;

/// Why a search has ended with neither an answer nor an error for the user. It is the `reason` of an `Error`.
pub enum TypedStop {
    Fault {
        key: Key,
        mover: Player,
        fault: Fault,
    },
    /// A state has this many words, which is more than the keys of the search.
    Wider(usize),
    /// Play has gone through these positions, and come back to the first.
    Cycle(Vec<Key>),
}

/// The runtimes that no thread is using. Each has its answers to queries, which should outlast a search.
type Pool = Arc<Mutex<Vec<Runtime>>>;

pub struct TypedGame<State = LongState> {
    pub instance: Arc<Instance>,
    pool: Pool,
    pub key_words: usize,
    traits: Traits,
    has_same_moves: bool,
    /// Whether a move back to the same position is a mistake, even where another move would win first.
    forbids_passing: bool,
    state: PhantomData<State>,
}

/// It takes a runtime from the pool when it first needs one.
#[derive(Default)]
pub struct Registers {
    borrowed: Option<Box<(Runtime, Pool)>>,
    fault: Option<Fault>,
}

impl Drop for Registers {
    fn drop(&mut self) {
        if let Some(borrowed) = self.borrowed.take() {
            let (runtime, pool) = *borrowed;
            lock(&pool).push(runtime);
        }
    }
}

impl TypedGame {
    pub fn new(instance: Instance, key_words: usize) -> Self {
        Self::sharing(Arc::new(instance), Pool::default(), key_words)
    }

    /// The same game with keys of so many words, which its states must be able to hold.
    pub fn with_key_words<State: TypedState>(&self, key_words: usize) -> TypedGame<State> {
        TypedGame::sharing(self.instance.clone(), self.pool.clone(), key_words)
    }

    /// Plays a few games, and stops at the first fault that the code can learn from. Any other is left for a search.
    /// It gives the mean work of a position, in ordinary positions.
    pub fn play_at_random(&self, root: &[u64]) -> Result<f64> {
        let root = LongState::new(root, Player::Left);
        let mut registers = Registers::default();
        let mut rng = Rng::with_seed(0);
        let mut state = root.clone();
        let mut positions = 0;
        let mut work = 0;
        while positions < POSITIONS_REHEARSED && work < MOST_WORK_REHEARSED {
            self.instance.budget.check()?;
            let mover = Player::BOTH[rng.usize(..2)];
            let mut options = Vec::new();
            if self.ending(&mut registers, &state).is_none()
                && self.run(&mut registers, Entry::Moves(self.side(mover)), &state).is_some()
            {
                for (part, words) in self.runtime(&mut registers).parts() {
                    if part.foreign.is_none() {
                        options.push(LongState::new(words, Player::Left));
                    }
                }
            }
            if options.is_empty() && registers.fault.is_none() {
                self.score(&mut registers, &state);
            }
            if let Some(Fault::Lesson(Lesson::Answer(..) | Lesson::Universe(..))) = registers.fault {
                return Err(self.fault(&mut registers, &state, mover));
            }
            registers.fault = None;
            state = rng.choice(options).unwrap_or_else(|| root.clone());
            positions += 1;
            work += self.take_work(&mut registers);
        }
        Ok(work as f64 / positions as f64)
    }
}

impl<State: TypedState> TypedGame<State> {
    fn sharing(instance: Arc<Instance>, pool: Pool, key_words: usize) -> Self {
        let kind = &instance.board.rules.kind;
        let own = instance.compiled.traits;
        let traits = Traits {
            is_impartial: kind.is_impartial,
            may_draw: own.may_draw || own.has_sums && kind.convention != Convention::Normal,
            has_sums: own.has_sums,
            move_numbers: MOVE_NUMBERS,
            state_bytes: 8 * key_words.min(State::FIRST_WORDS),
            ..Traits::default()
        };
        Self {
            has_same_moves: kind.has_same_moves,
            forbids_passing: kind.convention == Convention::Normal,
            instance,
            pool,
            key_words,
            traits,
            state: PhantomData,
        }
    }

    #[inline(always)]
    fn runtime<'r>(&self, registers: &'r mut Registers) -> &'r mut Runtime {
        let borrow = || {
            let idle = lock(&self.pool).pop();
            Box::new((idle.unwrap_or_else(|| Runtime::new(&self.instance)), self.pool.clone()))
        };
        &mut registers.borrowed.get_or_insert_with(borrow).0
    }

    /// Gives `None` at a fault.
    #[inline]
    fn run(&self, registers: &mut Registers, entry: Entry, state: &State) -> Option<i64> {
        match self.runtime(registers).run(&self.instance, entry, state.words()) {
            Ok(result) => Some(result),
            Err(fault) => {
                registers.fault = Some(fault);
                None
            }
        }
    }

    #[inline(always)]
    fn side(&self, player: Player) -> Player {
        if self.has_same_moves { Player::Left } else { player }
    }

    fn stopped(stop: Result<TypedStop>) -> Error {
        stop.map_or_else(|error| error, |stop| Error::stopped("the compiled rules have stopped", stop))
    }
}

#[inline(always)]
fn successor<State: TypedState>((part, words): (&Part, &[u64]), mover: Player) -> Successor<State> {
    let Part { foreign, id, points, again, has_more, .. } = *part;
    Successor {
        words: State::new(words, mover),
        id,
        points,
        again,
        foreign,
        has_more,
    }
}

impl<State: TypedState> PackedGame for TypedGame<State> {
    type Words = State;
    type Registers = Registers;

    const LEAST_WORK_FOR_HINTS: f32 = 8.0;

    #[inline(always)]
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn registers(&self) -> Registers {
        Registers::default()
    }

    fn take_work(&self, registers: &mut Registers) -> i64 {
        registers.borrowed.as_mut().map_or(0, |borrowed| borrowed.0.take_work())
    }

    #[inline(always)]
    fn mover(&self, state: &State) -> Player {
        state.mover()
    }

    #[inline(always)]
    fn pass_turn(&self, state: &mut State) {
        state.pass_turn();
    }

    #[inline(always)]
    fn first_words<'w>(&self, state: &'w State) -> &'w [u64] {
        state.first_words()
    }

    #[inline(always)]
    fn ending(&self, registers: &mut Registers, state: &State) -> Option<Ending> {
        if !self.instance.compiled.traits.has_ends {
            return None;
        }
        self.run(registers, Entry::Ending, state)
            .map_or(Some(Ending::Fault), Ending::of_code)
    }

    #[inline]
    fn enter(&self, registers: &mut Registers, state: &State, mover: Player) -> bool {
        if self.run(registers, Entry::Moves(self.side(mover)), state).is_none() {
            return false;
        }
        let runtime = self.runtime(registers);
        let is_pass = |(part, words): (&Part, &[u64])| is_same_position(words, state.words()) && part.foreign.is_none();
        if self.forbids_passing && runtime.parts().any(is_pass) {
            registers.fault = Some(Fault::Pass);
            return false;
        }
        let fits = runtime.widest_state() <= self.key_words;
        if !fits {
            registers.fault = None;
        }
        fits
    }

    #[inline(always)]
    fn each_successor(
        &self,
        registers: &mut Registers,
        state: &State,
        _: Player,
        mut visit: impl FnMut(Successor<State>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for part in self.runtime(registers).parts() {
            visit(successor(part, state.mover()))?;
        }
        ControlFlow::Continue(())
    }

    fn foreign(&self, number: u32) -> Result<Position> {
        self.instance.boxes.value(number.into()).to()
    }

    fn score(&self, registers: &mut Registers, state: &State) -> Option<Score> {
        self.run(registers, Entry::Score, state)
    }

    fn fault(&self, registers: &mut Registers, state: &State, mover: Player) -> Error {
        Self::stopped(match registers.fault.take() {
            None => Ok(TypedStop::Wider(self.runtime(registers).widest_state())),
            Some(Fault::Failed(error)) => Err(error),
            Some(Fault::Pass) => self.instance.key(state.words()).map(|key| TypedStop::Cycle(vec![key])),
            Some(fault) => self
                .instance
                .key(state.words())
                .map(|key| TypedStop::Fault { key, mover, fault }),
        })
    }

    fn cycle(&self, line: &[State]) -> Error {
        Self::stopped(
            line.iter()
                .map(|state| self.instance.key(state.words()))
                .try_collect()
                .map(TypedStop::Cycle),
        )
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.key_words
    }

    #[inline(always)]
    fn write_key(&self, _: &mut Registers, state: &State, key: &mut [u64], _: bool) {
        state.write_key(key);
    }

    /// Of two parts of a sum, the one with more bits is likely to be the larger.
    #[inline(always)]
    fn each_part(&self, _: &mut Registers, state: State, mut visit: impl FnMut(State, u32)) {
        let size = state.bit_length();
        visit(state, size);
    }

    fn mobility(&self, registers: &mut Registers, state: &State) -> [i64; 2] {
        let mut count = |player: Player| self.run(registers, Entry::Count(player), state).unwrap_or(0);
        let left = count(Player::Left);
        [left, if self.has_same_moves { left } else { count(Player::Right) }]
    }
}
