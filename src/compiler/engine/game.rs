//! What a search needs of compiled rules. Typed code and unrolled programs both provide it.

use crate::base::Error;
use crate::base::digest::Digester;
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use crate::games::Position;
use crate::solve::kernel::Score;
use std::hash::Hash;
use std::ops::ControlFlow;

/// What holds for all positions.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// Whether the game is the same with the players swapped.
    pub is_impartial: bool,
    pub may_draw: bool,
    /// Whether it has been proved that no position repeats.
    pub always_ends: bool,
    /// Whether `each_part` may give several parts.
    pub splits: bool,
    /// Whether an option may be a sum, or a position of another game.
    pub has_sums: bool,
    /// Whether `mobility` counts many moves that are not legal, in a game where each player has moves of their own.
    pub overcounts_moves: bool,
    pub has_symmetries: bool,
    /// How many symmetries `write_key` tries, besides the identity.
    pub images: usize,
    /// Moves have numbers below this, and the first so many bytes of a state tell most about it.
    pub move_numbers: usize,
    pub state_bytes: usize,
    /// Whether it takes far longer to split a state and make its keys than to read it.
    pub has_costly_keys: bool,
    /// How many bits all states fit in without the turn, if the turn comes last and each state needs its own answer.
    pub dense_bits: Option<u32>,
}

/// A legal move, and where it leads. The player to move is as before.
#[derive(Clone, Copy)]
pub struct Successor<Words> {
    pub words: Words,
    pub id: u32,
    pub points: i64,
    pub again: bool,
    /// The number of a position of another game, which stands in place of the words.
    pub foreign: Option<u32>,
    /// Whether the option is a sum, which goes on with the next successor.
    pub has_more: bool,
}

/// What a bound is on.
#[derive(Clone, Copy)]
pub enum Measure {
    /// Left's points from here on, less Right's.
    Points,
    Length,
}

pub trait PackedGame: Send + Sync + 'static {
    /// A position, with the player to move.
    type Words: Clone + Eq + Hash + Send + Sync;
    /// One thread's scratch.
    type Registers: Default + Send;

    /// Where an option typically takes fewer positions to search, `mobility` costs more than it saves.
    const LEAST_WORK_FOR_HINTS: f32;

    /// Whether `ending` costs much less than to enter a position.
    const HAS_QUICK_ENDINGS: bool = false;

    /// Whether `Traits::splits` can ever be true. If not, the searches that need it are not compiled.
    const MAY_SPLIT: bool = false;

    fn traits(&self) -> &Traits;

    fn registers(&self) -> Self::Registers;

    /// The work that has been done with these registers since the last call, in ordinary positions.
    fn take_work(&self, _registers: &mut Self::Registers) -> i64 {
        0
    }

    /// See `Space::identify`.
    fn identify(&self, _name: &mut Digester) -> bool {
        false
    }

    fn mover(&self, words: &Self::Words) -> Player;

    fn pass_turn(&self, words: &mut Self::Words);

    /// At least `state_bytes` of the words.
    fn first_words<'w>(&self, words: &'w Self::Words) -> &'w [u64];

    fn ending(&self, registers: &mut Self::Registers, words: &Self::Words) -> Option<Ending>;

    /// Makes ready for `each_successor`, and says false at a fault.
    fn enter(&self, registers: &mut Self::Registers, words: &Self::Words, mover: Player) -> bool;

    fn each_successor(
        &self,
        registers: &mut Self::Registers,
        words: &Self::Words,
        mover: Player,
        visit: impl FnMut(Successor<Self::Words>) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    fn foreign(&self, _number: u32) -> crate::base::Result<Position> {
        unreachable!("only a game with sums has other games' positions")
    }

    /// What the `score` line gives, or `None` at a fault.
    fn score(&self, registers: &mut Self::Registers, words: &Self::Words) -> Option<Score>;

    /// The error that stops a search at the fault which these registers have just met.
    fn fault(&self, registers: &mut Self::Registers, words: &Self::Words, mover: Player) -> Error;

    /// The same for a line of play that has come back to the key of its first state.
    fn cycle(&self, line: &[Self::Words]) -> Error;

    fn key_words(&self) -> usize;

    /// It may save time by leaving out the symmetries.
    fn write_key(&self, registers: &mut Self::Registers, words: &Self::Words, key: &mut [u64], uses_symmetry: bool);

    /// Shows `visit` the independent parts of a position, each with its size.
    fn each_part(&self, registers: &mut Self::Registers, words: Self::Words, visit: impl FnMut(Self::Words, u32));

    /// Takes the parts of at most this size out of a position and adds them to `small`, and says whether any other is left.
    fn take_small_parts(
        &self,
        _registers: &mut Self::Registers,
        _words: &mut Self::Words,
        _largest: u32,
        _small: &mut Vec<Self::Words>,
    ) -> bool {
        true
    }

    /// About how many moves Left has, and how many Right has.
    fn mobility(&self, registers: &mut Self::Registers, words: &Self::Words) -> [i64; 2];

    /// A guess at the points that Left can soon earn, and at Right's.
    fn points_in_view(&self, _registers: &mut Self::Registers, _words: &Self::Words) -> [i64; 2] {
        [0; 2]
    }

    /// How much can still change.
    fn potential(&self, _registers: &mut Self::Registers, _words: &Self::Words) -> i64 {
        0
    }

    /// The least and the most, if they are known.
    fn bounds(&self, _registers: &mut Self::Registers, _words: &Self::Words, _measure: Measure) -> Option<[Score; 2]> {
        None
    }
}
