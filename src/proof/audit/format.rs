//! What the claim and the steps of a proof say.

use crate::base::{Count, limits};
use crate::cgt::Player::{self, Left, Right};
use crate::games::Payoff;
use smallvec::SmallVec;
use std::str::FromStr;

/// The largest nimber that a `not` step can name.
pub const MOST_REFUTED: usize = 1023;
/// No game comes near this many points, and adding to it cannot overflow.
const MOST_POINTS: u64 = 1 << 60;

pub const WINNERS: [(&str, Option<Player>); 3] = [("L", Some(Left)), ("R", Some(Right)), ("D", None)];
/// Each outcome, with the winner when Left starts and when Right does.
pub const OUTCOMES: [(&str, [Option<Player>; 2]); 5] = [
    ("N", [Some(Left), Some(Right)]),
    ("P", [Some(Right), Some(Left)]),
    ("L", [Some(Left); 2]),
    ("R", [Some(Right); 2]),
    ("D", [None; 2]),
];

/// A question with its answer. The player is the one who starts, and a winner of `None` is a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClaimedAnswer {
    Outcome([Option<Player>; 2]),
    Winner(Player, Option<Player>),
    Score(Player, Payoff),
    Nimber(Count),
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// An expression of the language.
    pub position: String,
    pub answer: ClaimedAnswer,
}

/// One line of a proof. `checker.rs` says what each needs to be true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Enters a part of the claim's position.
    Start { mover: Player, part: usize },
    /// Enters a part of what the move with this index leaves.
    Move { index: Count, part: usize },
    /// The part in hand has this nimber, by the mex of its options.
    Nimber(Count),
    /// It has not this nimber, because the move with this index leaves it.
    Not { nimber: usize, index: Count },
    /// This player can force at least this payoff there.
    Force(Player, Payoff),
    /// Sets it aside for the next `Stay`.
    Hold,
    /// This player can force at least this payoff in every position that is held.
    Stay(Player, Payoff),
    /// A part of Kayles is isomorphic to the one that has these vertices in place of its own.
    Image(Vec<usize>),
    /// A part of Kayles has the nimber 0, because each move can be answered with its image under this map.
    Pairing(Vec<usize>),
    /// A token game is Nim.
    Xor,
    /// A token game has the nimber 0, because each move can be answered along this matching.
    Matching { barriers: usize, pairs: Vec<(usize, usize)> },
    /// The same, along edges that carry these amounts of a flow.
    Flow(Vec<(usize, usize, Count)>),
    /// The facts so far give the claim.
    End,
}

/// Only plain digits are read, and not so many that reading them would take long.
fn number<T: FromStr>(word: &str) -> Option<T> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let is_plain = digits.len() <= limits::INTEGER_BITS.most / 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_plain { word.parse().ok() } else { None }
}

fn payoff(word: &str) -> Option<Payoff> {
    number(word).filter(|payoff: &Payoff| payoff.unsigned_abs() <= MOST_POINTS)
}

fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

impl Claim {
    /// Reads `QUESTION(POSITION) == ANSWER`. The question and the answer are fixed words.
    pub fn read(text: &str) -> Option<Self> {
        let (call, word) = text.rsplit_once(") == ")?;
        let (question, inside) = call.split_once('(')?;
        let (position, first) = match inside.rsplit_once(", first: ") {
            Some((position, "L")) => (position, Some(Left)),
            Some((position, "R")) => (position, Some(Right)),
            _ => (inside, None),
        };
        let answer = match (question, first) {
            ("outcome", None) => ClaimedAnswer::Outcome(meaning(&OUTCOMES, word)?),
            ("nimber", None) => ClaimedAnswer::Nimber(number(word)?),
            ("winner", _) => ClaimedAnswer::Winner(first.unwrap_or(Left), meaning(&WINNERS, word)?),
            ("score", _) => ClaimedAnswer::Score(first.unwrap_or(Left), payoff(word)?),
            _ => return None,
        };
        Some(Self { position: position.to_owned(), answer })
    }
}

impl Step {
    pub fn read(line: &str) -> Option<Self> {
        let player = |word| meaning(&WINNERS, word).flatten();
        let numbers = |words: &[&str]| words.iter().map(|word| number(word)).collect::<Option<_>>();
        let pair = |&[one, other]: &[&str; 2]| number(one).zip(number(other));
        let amount = |&[one, other, amount]: &[&str; 3]| Some((number(one)?, number(other)?, number(amount)?));
        Some(match line.split_ascii_whitespace().collect::<SmallVec<[_; 4]>>()[..] {
            ["start", mover, part] => Self::Start { mover: player(mover)?, part: number(part)? },
            ["move", index, part] => Self::Move { index: number(index)?, part: number(part)? },
            ["nimber", nimber] => Self::Nimber(number(nimber)?),
            ["not", n, index] => Self::Not {
                nimber: number(n).filter(|&n| n <= MOST_REFUTED)?,
                index: number(index)?,
            },
            ["force", who, least] => Self::Force(player(who)?, payoff(least)?),
            ["hold"] => Self::Hold,
            ["stay", who, least] => Self::Stay(player(who)?, payoff(least)?),
            ["image", ref images @ ..] => Self::Image(numbers(images)?),
            ["pairing", ref images @ ..] => Self::Pairing(numbers(images)?),
            ["xor"] => Self::Xor,
            ["matching", barriers, ref rest @ ..] if let (pairs, []) = rest.as_chunks() => Self::Matching {
                barriers: number(barriers)?,
                pairs: pairs.iter().map(pair).collect::<Option<_>>()?,
            },
            ["flow", ref rest @ ..] if let (amounts, []) = rest.as_chunks() => {
                Self::Flow(amounts.iter().map(amount).collect::<Option<_>>()?)
            }
            ["end"] => Self::End,
            _ => return None,
        })
    }
}
