//! What a search for a score counts.

use crate::cgt::Player;
use crate::games::{Payoff, payoff_of, winner_of};
use crate::solve::kernel::{Bounds, INFINITE, Score};

/// What it costs the winner not to win, in moves: more than any game lasts, yet within the table's 32 bits.
const COST_OF_NOT_WINNING: Score = 1 << 30;

/// What is being counted for Left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The points, or else 1 for a win, 0 for a draw and -1 for a loss.
    Payoff,
    /// The moves, of which Left wants many.
    Length,
    /// The moves, which count against this player, who must also win.
    Remoteness(Player),
}

/// Turns what counts for Left into what counts for `player`, and back.
pub fn sign(player: Player) -> Score {
    payoff_of(Some(player))
}

impl Measure {
    pub const COUNT: usize = 4;

    /// Which of the score tables is this measure's.
    pub fn index(self) -> usize {
        match self {
            Self::Payoff => 0,
            Self::Length => 1,
            Self::Remoteness(winner) => 2 + winner as usize,
        }
    }

    /// The player who wants few moves, if moves are counted.
    #[inline(always)]
    pub fn hurrying_player(self) -> Option<Player> {
        match self {
            Self::Payoff => None,
            Self::Length => Some(Player::Right),
            Self::Remoteness(winner) => Some(winner),
        }
    }

    /// What a move that earns so many points counts for its maker.
    #[inline(always)]
    pub fn gain(self, mover: Player, points: Score) -> Score {
        match self.hurrying_player() {
            None => points,
            Some(hurrying) if hurrying == mover => -1,
            Some(_) => 1,
        }
    }

    /// What a game that has ended with this payoff counts for Left.
    pub fn at_the_end(self, payoff: Payoff) -> Score {
        match self {
            Self::Payoff => payoff,
            Self::Remoteness(winner) if winner_of(payoff) != Some(winner) => -COST_OF_NOT_WINNING * sign(winner),
            Self::Length | Self::Remoteness(_) => 0,
        }
    }

    /// What the moves that are left can count for `mover`, if moves are counted.
    #[inline(always)]
    pub fn bounds_on_moves(self, mover: Player) -> Option<Bounds> {
        Some(if self.hurrying_player()? == mover {
            Bounds { lower: -INFINITE, upper: 0 }
        } else {
            Bounds { lower: 0, upper: INFINITE }
        })
    }
}
