//! What a line of play inside one copy of a gadget for an edge game stands for.

use super::Gadget;
use super::class::{Analysis, Classes};
use super::states::{States, Turn};
use crate::base::{Budget, Count, Result};
use crate::cgt::Player;
use crate::games::token::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// The first move is not one along the arc: it can win where the arc would not.
    NotBegun,
    /// It is, but a player has since made a move that does not keep to the arc's result.
    Strayed,
    Midway,
    /// The token is on `head` after this many moves, and what is left of the gadget counts for nothing.
    Done(usize),
}

impl Gadget {
    /// Follows `line` from `tail`, as far as it keeps to the script. A move outside the gadget is `None`.
    pub fn crossing(&self, line: &[Option<(Link, &Count)>], budget: &Budget) -> Result<Crossing> {
        let arc = self.original_piece();
        let mut classes = Classes::default();
        let on_tail = |tail: usize| Turn { state: States::WHOLE, vertex: tail, player: Player::Left };
        let arc_wins = {
            let states = self.states_of(&arc, budget)?;
            Analysis::new(&states, &mut classes, budget).wins_inside(on_tail(arc.ports[0]))?
        };
        let states = self.states_of(&self.piece, budget)?;
        let mut analysis = Analysis::new(&states, &mut classes, budget);
        let mut turn = on_tail(self.ports().tail);
        for (index, chosen) in line.iter().enumerate() {
            let Some(next) = chosen.and_then(|(link, take)| states.after(turn, link, take)) else {
                return Ok(if index == 0 { Crossing::NotBegun } else { Crossing::Strayed });
            };
            let reply = analysis.wins(next)?;
            let is_own_move = index % 2 == 0;
            if reply != if is_own_move { !arc_wins } else { arc_wins } {
                let is_begun = index > 0 || analysis.classes.functions.or(reply, !arc_wins, budget)? == reply;
                return Ok(if is_begun { Crossing::Strayed } else { Crossing::NotBegun });
            }
            if is_own_move && next.vertex == self.ports().head {
                return Ok(Crossing::Done(index + 1));
            }
            turn = next;
        }
        Ok(Crossing::Midway)
    }
}
