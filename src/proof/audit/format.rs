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
pub enum Answer {
    Outcome([Option<Player>; 2]),
    Winner(Player, Option<Player>),
    Score(Player, Payoff),
    Nimber(Count),
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// An expression of the language.
    pub position: String,
    pub answer: Answer,
}

/// See `Checker::apply` for what each one means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Start {
        mover: Player,
        part: usize,
    },
    Move {
        index: Count,
        part: usize,
    },
    Nimber(Count),
    Not {
        nimber: usize,
        index: Count,
    },
    Force(Player, Payoff),
    Hold,
    Stay(Player, Payoff),
    Image(Vec<usize>),
    Pairing(Vec<usize>),
    Xor,
    Matching {
        barriers: usize,
        pairs: Vec<(usize, usize)>,
    },
    Flow(Vec<(usize, usize, Count)>),
    End,
}

fn number<T: FromStr>(word: &str) -> Option<T> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let is_plain = digits.len() <= limits::INTEGER_BITS.most / 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_plain.then(|| word.parse().ok())?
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
        let ((question, inside), word) = text
            .rsplit_once(") == ")
            .and_then(|(call, word)| Some((call.split_once('(')?, word)))?;
        let (position, first) = match inside.rsplit_once(", first: ") {
            Some((position, "L")) => (position, Some(Left)),
            Some((position, "R")) => (position, Some(Right)),
            _ => (inside, None),
        };
        let answer = match (question, first) {
            ("outcome", None) => Answer::Outcome(meaning(&OUTCOMES, word)?),
            ("nimber", None) => Answer::Nimber(number(word)?),
            ("winner", _) => Answer::Winner(first.unwrap_or(Left), meaning(&WINNERS, word)?),
            ("score", _) => Answer::Score(first.unwrap_or(Left), payoff(word)?),
            _ => return None,
        };
        Some(Self {
            position: position.to_owned(),
            answer,
        })
    }
}

impl Step {
    pub fn read(line: &str) -> Option<Self> {
        let player = |word| meaning(&WINNERS, word).flatten();
        let numbers = |words: &[&str]| words.iter().map(|word| number(word)).collect::<Option<_>>();
        let pair = |&[one, other]: &[&str; 2]| number(one).zip(number(other));
        let amount = |&[one, other, amount]: &[&str; 3]| Some((number(one)?, number(other)?, number(amount)?));
        Some(match line.split_ascii_whitespace().collect::<SmallVec<[_; 4]>>()[..] {
            ["start", mover, part] => Self::Start {
                mover: player(mover)?,
                part: number(part)?,
            },
            ["move", index, part] => Self::Move {
                index: number(index)?,
                part: number(part)?,
            },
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
