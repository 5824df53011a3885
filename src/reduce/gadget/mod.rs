//! Gadgets: pieces of board that stand for an arc of a directed game, or for another piece, and their proofs.

mod boolean;
mod class;
pub mod counterexample;
mod crossing;
pub mod discover;
pub mod piece;
mod proof;
mod rules;
mod six_cases;
mod states;
#[cfg(test)]
mod tests;

pub use crossing::Crossing;
pub use piece::Piece;
pub use rules::{Rules, Ruleset};

use crate::base::{Budget, Error, Result, TextTable};
use crate::games::Filling;
use crate::graph::{Board, Graph, Label};
use crate::solve::Solver;
use class::{Analysis, Classes};
use itertools::Itertools;
use piece::{board_script, find_ports, tail_and_head};
use states::States;

/// The ports of a gadget for an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ports {
    pub tail: usize,
    pub head: usize,
}

impl Ports {
    pub fn of(graph: &Graph) -> Result<Self> {
        find_ports(graph, &tail_and_head()).map(|ports| Self { tail: ports[0], head: ports[1] })
    }

    pub fn holds(self, vertex: usize) -> bool {
        vertex == self.tail || vertex == self.head
    }
}

/// Where the token may start on the boards in which two pieces are swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Outside,
    OutsideOrOnPort,
}

/// The piece for which a gadget stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Original {
    pub piece: Piece,
    pub start: Start,
}

/// The claim that a piece can stand for another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gadget {
    pub rules: Rules,
    pub piece: Piece,
    /// `None` for an arc of Geography, or of Edge Geography in an edge game. Under misère rules that is still an arc
    /// of normal play, and each vertex of the digraph gets a dead end.
    pub original: Option<Original>,
}

impl Gadget {
    /// The games that stand on its vertices, and on those of its original.
    pub fn games(&self) -> impl Iterator<Item = &crate::games::Position> {
        let pieces = [&self.piece]
            .into_iter()
            .chain(self.original.iter().map(|original| &original.piece));
        pieces
            .flat_map(|piece| piece.board.on_vertices.values())
            .filter_map(|filling| match filling {
                Filling::Game(game) => Some(game),
                Filling::Heap(_) => None,
            })
    }
    /// The gadget for an arc on `board`.
    pub fn for_arc(rules: Rules, board: Board<Filling>, solver: &Solver) -> Result<Self> {
        Self::check_arc_rules(rules)?;
        if board.graph.is_directed() {
            return Err(Error::mistake("a gadget is an undirected board").with_advice("write it with `graph { }`"));
        }
        let mut piece = Piece::on(board, &tail_and_head())?;
        for port in &piece.ports {
            let Some(filling) = piece.board.on_vertices.remove(port) else {
                continue;
            };
            if !solver.identical(&filling.game(), &Filling::ONE_STICK.game())? {
                let port = piece.board.graph.label(*port);
                return Err(Error::mistake(format!("the port `{port}` must hold one stick"))
                    .with_advice("leave out its brackets"));
            }
        }
        rules.position(&piece.board)?;
        Ok(Self { rules, piece, original: None })
    }

    fn check_arc_rules(rules: Rules) -> Result<()> {
        if rules.ruleset != Ruleset::REMOVE_FIRST {
            return Ok(());
        }
        let message = "under \"remove first\" a gadget cannot stand for an arc of Geography, since the token can step \
                       onto a port that is empty";
        Err(Error::mistake(message)
            .with_advice("`stands_for:` names another piece")
            .about("first"))
    }

    /// The first two ports.
    pub fn ports(&self) -> Ports {
        Ports { tail: self.piece.ports[0], head: self.piece.ports[1] }
    }

    pub fn script(&self, budget: &Budget) -> Result<String> {
        let Rules { ruleset, misere } = self.rules;
        let mut arguments = vec![board_script(&self.piece.board, budget)?];
        if let Some(original) = &self.original {
            arguments.push(board_script(&original.piece.board, budget)?);
            let ports = self.piece.port_labels();
            if ports != tail_and_head() {
                arguments.push(format!("ports: [{}]", ports.iter().map(Label::expression).join(", ")));
            }
        }
        if ruleset != Ruleset::NEIGHBORING_NIM || self.original.is_some() {
            arguments.push(format!("ruleset: \"{}\"", ruleset.name()));
        }
        let starts_outside = self.original.as_ref().is_some_and(|original| original.start == Start::Outside);
        let options = [
            (ruleset == Ruleset::REMOVE_FIRST, "first: \"remove\""),
            (misere, "misere: true"),
            (starts_outside, "start: \"outside\""),
        ];
        arguments.extend(options.iter().filter(|option| option.0).map(|option| option.1.to_owned()));
        Ok(format!("{}({})", if self.original.is_some() { "stand_in" } else { "gadget" }, arguments.join(", ")))
    }

    /// Six solves take heaps of any size, and ask less of partisan games than a class does.
    fn has_six_cases(&self) -> bool {
        self.original.is_none() && !self.rules.ruleset.sites_are_edges()
    }

    fn original_piece(&self) -> Piece {
        self.original
            .as_ref()
            .map_or_else(Piece::arc, |original| original.piece.clone())
    }

    fn states_of<'a>(&self, piece: &'a Piece, budget: &Budget) -> Result<States<'a>> {
        States::new(piece, self.rules, self.original.is_none(), budget)
    }

    fn starts_on_full_ports(&self) -> bool {
        self.original
            .as_ref()
            .is_some_and(|original| original.starts_on_full_ports(self.rules.ruleset))
    }

    /// Why the gadget has no proof, in words.
    pub fn flaw(&self, solver: &Solver) -> Result<Option<String>> {
        if self.has_six_cases() {
            return self.failing_case(solver);
        }
        let budget = solver.budget();
        let mut classes = Classes::default();
        let mut behaviour = |piece: &Piece| {
            let states = self.states_of(piece, budget)?;
            Analysis::new(&states, &mut classes, budget).behaviour(States::WHOLE, self.starts_on_full_ports())
        };
        let wanted = behaviour(&self.original_piece())?;
        let found = behaviour(&self.piece)?;
        let flaw = match self.original {
            _ if wanted == found => return Ok(None),
            _ if wanted.0 == found.0 => "they are alike only with `start: \"outside\"`",
            Some(_) => "their classes differ",
            None => "it does not have the class of an arc",
        };
        Ok(Some(flaw.to_owned()))
    }

    pub fn is_sound(&self, solver: &Solver) -> Result<bool> {
        Ok(self.flaw(solver)?.is_none())
    }

    /// What holds of a sound gadget, in words.
    pub fn claim(&self) -> String {
        let rules = self.rules.in_words();
        let Some(original) = &self.original else {
            let dead_ends = if self.rules.misere { ", if each vertex gets a dead end" } else { "" };
            return format!("sound: in {rules}, this gadget stands for an arc in every digraph{dead_ends}");
        };
        let start = if original.start == Start::Outside { "" } else { " or on a port" };
        format!("interchangeable: in {rules}, on every board whose token starts outside them{start}")
    }

    /// The proof of a sound gadget, as tables that a reader can check.
    pub fn proof(&self, solver: &Solver) -> Result<Vec<TextTable>> {
        if self.has_six_cases() {
            self.proof_by_cases(solver)
        } else {
            self.proof_by_classes(solver.budget())
        }
    }
}

impl Original {
    fn starts_on_full_ports(&self, ruleset: Ruleset) -> bool {
        self.start == Start::OutsideOrOnPort && ruleset.can_start_on_full_port()
    }
}
