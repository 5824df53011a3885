//! The two players, and the outcomes of a game.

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

/// Who wins with perfect play, with either player starting. Normal and misère play have only the first four.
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
    /// A draw, whoever starts.
    D,
    /// `L/D`: Left wins if Left starts, and otherwise it is a draw.
    LD,
    /// `R/D`: Right wins if Left starts, and otherwise it is a draw.
    RD,
    /// `D/L`: Left wins if Right starts, and otherwise it is a draw.
    DL,
    /// `D/R`: Right wins if Right starts, and otherwise it is a draw.
    DR,
}

impl Outcome {
    pub(crate) const ALL: [Self; 9] = [
        Self::N,
        Self::P,
        Self::L,
        Self::R,
        Self::D,
        Self::LD,
        Self::RD,
        Self::DL,
        Self::DR,
    ];

    /// The outcome of a game without draws, given whether each player wins by moving first.
    pub(crate) fn of(left_wins: bool, right_wins: bool) -> Self {
        match (left_wins, right_wins) {
            (true, true) => Self::N,
            (false, false) => Self::P,
            (true, false) => Self::L,
            (false, true) => Self::R,
        }
    }

    /// The outcome with these winners when Left starts, and when Right does. `None` is a draw.
    pub(crate) fn of_winners(winners: [Option<Player>; 2]) -> Self {
        Self::ALL
            .into_iter()
            .find(|outcome| outcome.winners() == winners)
            .expect("every pair of winners has a name")
    }

    /// `L`, `R` or `D`, which are also how the language names a winner.
    pub(crate) fn won_by(winner: Option<Player>) -> Self {
        Self::of_winners([winner, winner])
    }

    pub(crate) fn is_winner(self) -> bool {
        matches!(self, Self::L | Self::R | Self::D)
    }

    pub(crate) fn winners(self) -> [Option<Player>; 2] {
        const LEFT: Option<Player> = Some(Player::Left);
        const RIGHT: Option<Player> = Some(Player::Right);
        match self {
            Self::N => [LEFT, RIGHT],
            Self::P => [RIGHT, LEFT],
            Self::L => [LEFT, LEFT],
            Self::R => [RIGHT, RIGHT],
            Self::D => [None, None],
            Self::LD => [LEFT, None],
            Self::RD => [RIGHT, None],
            Self::DL => [None, LEFT],
            Self::DR => [None, RIGHT],
        }
    }

    /// Who wins when `first` starts. `None` is a draw.
    pub fn winner(self, first: Player) -> Option<Player> {
        self.winners()[first as usize]
    }

    /// Whether `first` wins by moving first.
    pub(crate) fn favours(self, first: Player) -> bool {
        self.winner(first) == Some(first)
    }

    /// Whether the game is drawn when one of the players starts, or both.
    pub(crate) fn has_draw(self) -> bool {
        self.winners().contains(&None)
    }

    /// The outcome that prints as `text`.
    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.letters() == text)
    }

    fn letters(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::P => "P",
            Self::L => "L",
            Self::R => "R",
            Self::D => "D",
            Self::LD => "L/D",
            Self::RD => "R/D",
            Self::DL => "D/L",
            Self::DR => "D/R",
        }
    }

    /// `names` are Left's and Right's.
    pub(crate) fn in_words(self, [left, right]: &[String; 2]) -> String {
        let or_draw =
            |winner: &str, first: &str| format!("{winner} wins if {first} starts, and otherwise it is a draw");
        match self {
            Self::N => "the next player wins".to_owned(),
            Self::P => "the previous player wins".to_owned(),
            Self::L => format!("{left} wins, whoever starts"),
            Self::R => format!("{right} wins, whoever starts"),
            Self::D => "a draw, whoever starts".to_owned(),
            Self::LD => or_draw(left, left),
            Self::RD => or_draw(right, left),
            Self::DL => or_draw(left, right),
            Self::DR => or_draw(right, right),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.letters())
    }
}
