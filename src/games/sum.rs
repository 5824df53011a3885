//! The disjunctive sum: a player moves in one part of their choice.

use super::held::{Held, scripts};
use super::literal::in_braces;
use super::{Convention, Flow, Game, Misere, Move, Named, Negative, Position, Visit};
use crate::base::text::counted;
use crate::base::{Budget, Error, Result, deeper, limits};
use crate::cgt::{Canonical, Player};

/// Two or more parts, of which none is a sum.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Sum(Held);

impl Sum {
    /// The sum of no parts is 0, and of one part that part.
    pub fn of(terms: Vec<Position>) -> Result<Position> {
        if let [only] = &terms[..] {
            return Ok(only.clone());
        }
        for term in terms.iter() {
            term.convention().require_last_move("joins no sum")?;
        }
        let convention = terms.first().map_or(Convention::Normal, |term| term.convention());
        if terms.iter().any(|term| term.convention() != convention) {
            return Err(Error::mistake(
                "a sum cannot mix misère and normal play, because they disagree on who wins by moving last",
            )
            .with_advice("put `misere(…)` around the whole sum"));
        }
        let mut parts = Vec::with_capacity(terms.len());
        for term in &terms {
            let term = term.downcast().map_or(term, |Misere(normal)| normal);
            parts.extend_from_slice(term.downcast().map_or(std::slice::from_ref(term), Self::parts));
            limits::PARTS.admit(parts.len())?;
        }
        let sum = match parts.len() {
            0 | 1 => parts.pop().unwrap_or_else(|| Named::of(Canonical::ZERO)),
            _ => Position::new(Self(Held::new(parts, "a part of a sum")?)),
        };
        Ok(if convention == Convention::Misere { Misere::of(sum) } else { sum })
    }

    pub fn parts(&self) -> &[Position] {
        &self.0
    }

    fn replacing(&self, index: usize, option: Position) -> Result<Position> {
        let mut parts = self.0.to_vec();
        parts[index] = option;
        Self::of(parts)
    }
}

/// The value of a part whose script is a plain number.
fn as_number(part: &Position) -> Option<&Canonical> {
    let Named(value) = part.downcast().map_or(part, |Negative(original)| original).downcast()?;
    value.as_number().map(|_| value)
}

fn in_part(index: usize, words: &str) -> String {
    format!("in part {}, {words}", index + 1)
}

impl Game for Sum {
    fn ruleset(&self) -> &str {
        "sum"
    }

    fn each_move(&self, player: Player, budget: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        Move::visit_within(self.0.iter().enumerate(), player, budget, &|at, option| self.replacing(at, option), visit)
    }

    fn describe(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<String> {
        let (index, inner) = chosen.within(self.0.len())?;
        Ok(in_part(index, &deeper(|| self.0[index].describe(player, inner, budget))?))
    }

    fn describe_all(&self, player: Player, budget: &Budget) -> Result<Vec<String>> {
        let mut all = Vec::new();
        for (index, part) in self.0.iter().enumerate() {
            all.extend(
                deeper(|| part.describe_all(player, budget))?
                    .iter()
                    .map(|words| in_part(index, words)),
            );
            limits::MOVES.admit(all.len())?;
        }
        Ok(all)
    }

    fn script(&self, budget: &Budget) -> Result<String> {
        let mut scripts = scripts(&self.0, budget)?;
        // Two numbers at the start would be added as numbers, which gives another tree.
        if let (Some(number), Some(_)) = (as_number(&self.0[0]), as_number(&self.0[1])) {
            let side = |player| {
                number
                    .options(player)
                    .map(|option| option.script(budget))
                    .collect::<Result<Vec<_>>>()
            };
            let sign = if self.0[0].downcast::<Negative>().is_some() { "-" } else { "" };
            scripts[0] = format!("{sign}{}", in_braces(&side(Player::Left)?, &side(Player::Right)?));
        }
        Ok(scripts.join(" + "))
    }

    fn is_impartial(&self) -> bool {
        self.0.are_impartial
    }

    fn has_users_rules(&self) -> bool {
        self.0.have_users_rules
    }

    fn inner_positions(&self) -> &[Position] {
        &self.0
    }

    fn nesting(&self) -> usize {
        self.0.nesting
    }

    fn after(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<Position> {
        let (index, inner) = chosen.within(self.0.len())?;
        self.replacing(index, deeper(|| self.0[index].after(player, inner, budget))?)
    }

    fn read_move(&self, player: Player, text: &str, budget: &Budget) -> Result<Move> {
        let split = || {
            let (number, inner) = text.trim().strip_prefix("in part ")?.split_once(',')?;
            Some((number.trim().parse::<usize>().ok()?, inner))
        };
        let (number, inner) = split().ok_or_else(|| {
            Move::illegal(text, "a move in a sum names its part").with_advice("start it like \"in part 1, …\"")
        })?;
        if !(1..=self.0.len()).contains(&number) {
            let parts = counted(self.0.len(), "part", "parts");
            return Err(Move::illegal(text, format!("the sum has {parts}, numbered from 1")));
        }
        Ok(Move::Within(number - 1, Box::new(deeper(|| self.0[number - 1].read_move(player, inner, budget))?)))
    }
}
