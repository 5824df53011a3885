//! A canonical form, such as `3/4`, `*2` or `up`, as a position.

use super::literal::WORDED_LENGTH;
use super::{Flow, Game, Move, MoveSite, Position, Visit};
use crate::base::{Budget, Count, Result};
use crate::cgt::{Canonical, Player};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Named(pub Canonical);

impl Named {
    pub fn of(value: Canonical) -> Position {
        Position::new(Self(value))
    }

    fn legal<'a>(&self, player: Player, chosen: &'a Move) -> Result<&'a Canonical> {
        let Move::To(option) = chosen else {
            return Err(Move::foreign());
        };
        let is_option = match self.0.as_nimber() {
            Some(nimber) => option.as_nimber().is_some_and(|smaller| smaller < nimber),
            None => self.0.options(player).any(|listed| listed == *option),
        };
        if is_option { Ok(option) } else { Err(Move::foreign()) }
    }
}

impl Game for Named {
    fn ruleset(&self) -> &str {
        "form"
    }

    fn each_move(&self, player: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        Move::visit_all(
            self.0
                .options(player)
                .map(|option| (Move::To(option.clone()), Self::of(option))),
            visit,
        )
    }

    fn describe(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<String> {
        let option = self.legal(player, chosen)?;
        let words = if option.as_nimber().is_some() {
            option.text(budget)?
        } else {
            option.abbreviated(WORDED_LENGTH)
        };
        if !words.ends_with('…') {
            return Ok(format!("move to {words}"));
        }
        Ok(format!(
            "move to option {}",
            self.0.options(player).take_while(|listed| listed != option).count() + 1
        ))
    }

    fn script(&self, budget: &Budget) -> Result<String> {
        self.0.script(budget)
    }

    fn is_impartial(&self) -> bool {
        self.0.as_nimber().is_some()
    }

    fn site(&self, _: &Move) -> Option<MoveSite> {
        self.0.as_nimber().map(|_| MoveSite::Heap(0))
    }

    fn names_moves_by_options(&self) -> bool {
        true
    }

    fn after(&self, player: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        self.legal(player, chosen).cloned().map(Self::of)
    }

    fn read_move(&self, player: Player, text: &str, budget: &Budget) -> Result<Move> {
        let Some(nimber) = self.0.as_nimber() else {
            return Move::worded(self, player, text, budget);
        };
        let smaller = match text.trim().strip_prefix("move to ") {
            Some("0") => Some(Count::ZERO),
            Some("*") => Some(Count::ONE),
            name => name.and_then(|name| name.strip_prefix('*')?.parse().ok()),
        };
        match smaller {
            _ if nimber.is_zero() => Err(Move::illegal(text, "there is no move left")),
            Some(smaller) if smaller < nimber => Ok(Move::To(Canonical::nimber(smaller))),
            _ => Err(Move::illegal(text, "a move from a nimber goes to a smaller nimber")
                .with_advice("one move is \"move to 0\"")),
        }
    }
}
