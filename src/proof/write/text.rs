//! Claims and steps as lines of text.

use crate::cgt::Player::{self, Left};
use crate::proof::audit::{Claim, ClaimedAnswer, OUTCOMES, Step, WINNERS};
use itertools::Itertools;
use std::fmt;

fn word_for<T: PartialEq>(table: &[(&'static str, T)], meant: T) -> &'static str {
    table.iter().find(|row| row.1 == meant).map_or("?", |row| row.0)
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (question, first, word) = match &self.answer {
            ClaimedAnswer::Outcome(winners) => ("outcome", Left, word_for(&OUTCOMES, *winners).to_owned()),
            ClaimedAnswer::Winner(first, winner) => ("winner", *first, word_for(&WINNERS, *winner).to_owned()),
            ClaimedAnswer::Score(first, score) => ("score", *first, score.to_string()),
            ClaimedAnswer::Nimber(nimber) => ("nimber", Left, nimber.to_string()),
        };
        write!(
            out,
            "claim {question}({}{}) == {word}",
            self.position,
            if first == Left { "" } else { ", first: R" }
        )
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |player: &Player| word_for(&WINNERS, Some(*player));
        match self {
            Self::Start { mover, part } => write!(out, "start {} {part}", letter(mover)),
            Self::Move { index, part } => write!(out, "move {index} {part}"),
            Self::Nimber(nimber) => write!(out, "nimber {nimber}"),
            Self::Not { nimber, index } => write!(out, "not {nimber} {index}"),
            Self::Force(player, payoff) => write!(out, "force {} {payoff}", letter(player)),
            Self::Hold => write!(out, "hold"),
            Self::Stay(player, payoff) => write!(out, "stay {} {payoff}", letter(player)),
            Self::Image(images) => write!(out, "image {}", images.iter().format(" ")),
            Self::Pairing(images) => write!(out, "pairing {}", images.iter().format(" ")),
            Self::Xor => write!(out, "xor"),
            Self::Matching { barriers, pairs } => {
                write!(out, "matching {barriers}")?;
                pairs.iter().try_for_each(|(one, other)| write!(out, " {one} {other}"))
            }
            Self::Flow(amounts) => {
                write!(out, "flow")?;
                amounts
                    .iter()
                    .try_for_each(|(one, other, amount)| write!(out, " {one} {other} {amount}"))
            }
            Self::End => write!(out, "end"),
        }
    }
}
