//! The two players and the four outcomes.

use std::fmt;

/// One of the two players. An impartial game offers both the same moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player for whom positive values are good.
    Left,
    /// The player for whom negative values are good.
    Right,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(crate) fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

/// Who wins with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The next player.
    N,
    /// The previous player.
    P,
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
}

impl Outcome {
    /// The outcome, given whether each player wins by moving first.
    pub(crate) fn of(left_wins: bool, right_wins: bool) -> Self {
        match (left_wins, right_wins) {
            (true, true) => Self::N,
            (false, false) => Self::P,
            (true, false) => Self::L,
            (false, true) => Self::R,
        }
    }

    /// Whether `first` wins by moving first.
    pub(crate) fn favours(self, first: Player) -> bool {
        matches!((self, first), (Self::N, _) | (Self::L, Player::Left) | (Self::R, Player::Right))
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::N => "the next player wins",
            Self::P => "the previous player wins",
            Self::L => "Left wins, whoever starts",
            Self::R => "Right wins, whoever starts",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}
