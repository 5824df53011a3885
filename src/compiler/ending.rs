//! How a game is over.

use crate::cgt::{Outcome, Player};

/// What it means that the condition of an `ends` line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    NoMoves,
    WonBy(Player),
    MoverWins,
    MoverLoses,
    Draw,
    /// The rules fail before they get to their moves.
    Fault,
}

const CODED: [Ending; 6] = [
    Ending::NoMoves,
    Ending::WonBy(Player::Left),
    Ending::WonBy(Player::Right),
    Ending::MoverWins,
    Ending::MoverLoses,
    Ending::Draw,
];

impl Ending {
    /// The ending of a line that names this winner, if it is one.
    pub fn won_by(winner: Outcome) -> Option<Self> {
        match winner {
            Outcome::L => Some(Self::WonBy(Player::Left)),
            Outcome::R => Some(Self::WonBy(Player::Right)),
            Outcome::N => Some(Self::MoverWins),
            Outcome::P => Some(Self::MoverLoses),
            Outcome::D => Some(Self::Draw),
            _ => None,
        }
    }

    /// The word for it in compiled code. There, 0 means that play goes on.
    pub fn code(self) -> i64 {
        1 + CODED.iter().take_while(|&&ending| ending != self).count() as i64
    }

    #[inline]
    pub fn of_code(code: i64) -> Option<Self> {
        CODED.get((code as usize).checked_sub(1)?).copied()
    }
}
