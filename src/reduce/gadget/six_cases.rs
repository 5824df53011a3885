//! A gadget for an arc of Geography, proved by solving it alone six times.
//!
//! Its ports hold one stick each, so play that enters has emptied one, and can leave only by emptying the other. All
//! that the rest of the board contributes is the state of that far port.

use super::proof::COUNTED_LINES;
use super::{Filling, Gadget, Ports};
use crate::base::{Count, Result, TextTable};
use crate::cgt::{Outcome, Player};
use crate::games::token::TokenGame;
use crate::games::{Misere, Move, Position};
use crate::graph::Board;
use crate::reduce::copies::with_pendants;
use crate::solve::Solver;
use crate::solve::optimal::{Lines, Ply};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FarPort {
    /// It is empty.
    Gone,
    /// It has its stick, and the opponent has no winning move outside once it is taken.
    Good,
    /// It has its stick, and the opponent has one.
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Situation {
    enters_at_tail: bool,
    far: FarPort,
}

impl Situation {
    fn all() -> impl Iterator<Item = Self> {
        let states = [FarPort::Good, FarPort::Bad, FarPort::Gone];
        [true, false]
            .into_iter()
            .flat_map(move |enters_at_tail| states.map(|far| Self { enters_at_tail, far }))
    }

    /// Entering must win exactly when taking the arc would.
    fn needs(self) -> Outcome {
        if self.enters_at_tail && self.far == FarPort::Good {
            Outcome::N
        } else {
            Outcome::P
        }
    }

    fn in_words(self) -> String {
        let (near, far) = if self.enters_at_tail { ("tail", "head") } else { ("head", "tail") };
        let state = match self.far {
            FarPort::Gone => "gone",
            FarPort::Good => "good",
            FarPort::Bad => "bad",
        };
        format!("entered at {near}, with {far} {state}")
    }
}

impl Gadget {
    /// The gadget alone, with the token on the near port. Behind a bad far port is a path on which the opponent wins.
    fn position(&self, Situation { enters_at_tail, far: state }: Situation) -> Result<Position> {
        let Ports { tail, head } = self.ports();
        let (near, far) = if enters_at_tail { (tail, head) } else { (head, tail) };
        let mut board = Board { start: Some(near), ..self.piece.board.clone() };
        board.on_vertices.insert(near, Filling::Heap(Count::ZERO));
        let mut pendants = Vec::new();
        if state == FarPort::Bad {
            pendants.push((far, "outside"));
            if self.rules.misere {
                pendants.push((board.graph.vertex_count(), "beyond"));
            }
        }
        if self.rules.misere {
            pendants.extend([(tail, "tail_end"), (head, "head_end")]);
        }
        board.graph = with_pendants(&board.graph, pendants.into_iter().map(|(at, name)| (at, name.to_owned()))).into();
        if state == FarPort::Gone {
            board.on_vertices.insert(far, Filling::Heap(Count::ZERO));
            if !self.rules.ruleset.has_heaps() {
                board = board.remove_vertices(&[far]);
            }
        }
        self.rules.position(&board)
    }

    /// The first case that comes out wrong, in words.
    pub(super) fn failing_case(&self, solver: &Solver) -> Result<Option<String>> {
        for situation in Situation::all() {
            let outcome = solver.outcome(&self.position(situation)?)?;
            if outcome != situation.needs() {
                return Ok(Some(format!(
                    "{}, it is {outcome} and must be {}",
                    situation.in_words(),
                    situation.needs()
                )));
            }
        }
        Ok(None)
    }

    /// Whether each move of a line from `tail` still wins if `head` turns out to be in its player's favour.
    pub(in crate::reduce) fn is_on_script(&self, line: &[Move], first: Player, solver: &Solver) -> Result<bool> {
        for (far, own_turns) in [(FarPort::Good, 0), (FarPort::Bad, 1)] {
            let mut position = self.position(Situation { enters_at_tail: true, far })?;
            let mut mover = first;
            for (turn, chosen) in line.iter().enumerate() {
                position = position.after(mover, chosen, solver.budget())?;
                mover = mover.opponent();
                if turn % 2 == own_turns && solver.wins(&position, mover)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// For each case and each first player, the winner's strategy against every defence.
    pub(super) fn proof_by_cases(&self, solver: &Solver) -> Result<Vec<TextTable>> {
        let mut tables = Vec::new();
        for situation in Situation::all() {
            let position = self.position(situation)?;
            let outcome = solver.outcome(&position)?;
            for &first in position.movers() {
                let starter = if position.is_impartial() {
                    String::new()
                } else {
                    format!(", {first} first")
                };
                let mut table = TextTable::new(format!("{}{starter}: {outcome}", situation.in_words()), &[]);
                for line in Lines::new(position.clone(), first, false, solver).take(COUNTED_LINES) {
                    let line = in_short(&line?, solver)?;
                    table.push(|| vec![line]);
                }
                if table.rows.len() + table.omitted == COUNTED_LINES {
                    table.title += " (only the first 1,000 lines are counted)";
                }
                tables.push(table);
            }
        }
        Ok(tables)
    }
}

/// A line in the paper's notation, where `d(2)` takes two sticks at d.
fn in_short(line: &[Ply], solver: &Solver) -> Result<String> {
    let short = |ply: &Ply| match (&ply.chosen, Misere::inside(&ply.from).downcast::<TokenGame>()) {
        (Move::Token { link, take }, Some(game)) => Ok(game.in_short(*link, take)),
        _ => ply.words(solver).map(|words| format!("({words})")),
    };
    Ok(if line.is_empty() {
        "no move".to_owned()
    } else {
        line.iter().map(short).collect::<Result<Vec<_>>>()?.join(" ")
    })
}
