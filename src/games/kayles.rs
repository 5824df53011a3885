//! Node Kayles and Arc Kayles: each move deletes vertices from a graph.

use super::{Filling, Flow, Game, Move, MoveSite, OnBoard, Position, SiteContents, Visit};
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use crate::graph::{Board, Graph};
use itertools::{Either, Itertools};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KaylesRules {
    /// A move chooses a vertex, and deletes it with its neighbours.
    Node,
    /// A move chooses an edge, and deletes its ends.
    Arc,
}

/// Its moves are `Move::Choice` of a vertex or an edge of `graph`. The first of parallel edges stands for them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kayles {
    pub rules: KaylesRules,
    /// The graph that play began on.
    pub graph: Arc<Graph>,
    /// Which of its vertices are left.
    pub alive: Vec<bool>,
}

impl Kayles {
    pub fn on(rules: KaylesRules, graph: Arc<Graph>) -> Result<Position> {
        if graph.is_directed() {
            return Err(Error::mistake("expected an undirected graph, found a digraph")
                .with_advice("Node Kayles and Arc Kayles are played on edges, which have no direction"));
        }
        Ok(Position::new(Self { rules, alive: vec![true; graph.vertex_count()], graph }))
    }

    /// What is left of the graph.
    pub fn board<H: Clone>(&self) -> Board<H> {
        let whole = Board::bare(self.graph.clone());
        if self.alive.contains(&false) {
            whole.keeping(|vertex| self.alive[vertex], |_| true)
        } else {
            whole
        }
    }

    /// The vertices or edges that can be chosen, in order.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        match self.rules {
            KaylesRules::Node => Either::Left(self.alive.iter().positions(|&alive| alive)),
            KaylesRules::Arc => Either::Right(
                (0..self.graph.edge_count())
                    .filter(|&edge| self.missing(edge).is_none())
                    .unique_by(|&edge| self.graph.parallel_class(self.graph.ends(edge))),
            ),
        }
    }

    /// The vertices that are gone after `choice`. Some may be listed twice, or be gone already.
    pub fn deleted_by(&self, choice: usize) -> impl Iterator<Item = usize> {
        let around = if self.rules == KaylesRules::Node {
            self.graph.leaving(choice)
        } else {
            &[]
        };
        self.named_by(choice).into_iter().chain(around.iter().map(|out| out.to()))
    }

    /// The edge that stands for all those between two vertices.
    pub fn edge_between(&self, tail: usize, head: usize) -> Option<usize> {
        self.graph
            .leaving(tail)
            .iter()
            .find(|out| out.to() == head)
            .map(|out| out.edge())
    }

    pub fn choosing(&self, choice: usize) -> Self {
        let mut next = self.clone();
        for vertex in self.deleted_by(choice) {
            next.alive[vertex] = false;
        }
        next
    }

    fn named_by(&self, choice: usize) -> [usize; 2] {
        if self.rules == KaylesRules::Node {
            [choice; 2]
        } else {
            self.graph.ends(choice).into()
        }
    }

    /// A vertex that `choice` needs, and that is gone.
    fn missing(&self, choice: usize) -> Option<usize> {
        self.named_by(choice).into_iter().find(|&vertex| !self.alive[vertex])
    }

    fn choice_of(&self, chosen: &Move) -> Result<usize> {
        let is_node = self.rules == KaylesRules::Node;
        chosen.choice_below(if is_node {
            self.graph.vertex_count()
        } else {
            self.graph.edge_count()
        })
    }

    fn choice_called(&self, name: &str, text: &str) -> Result<usize> {
        if self.rules == KaylesRules::Node {
            return self.graph.vertex_called(name.trim()).ok_or_else(|| {
                Move::illegal(text, "it names no vertex of the board").with_advice("a move reads \"take VERTEX\"")
            });
        }
        // A label may hold dashes of its own.
        let ends = |(at, dashes): (usize, &str)| {
            let [tail, head] =
                [&name[..at], &name[at + dashes.len()..]].map(|end| self.graph.vertex_called(end.trim()));
            tail.zip(head)
        };
        let (tail, head) = name
            .match_indices(" -- ")
            .chain(name.match_indices("--"))
            .find_map(ends)
            .ok_or_else(|| {
                Move::illegal(text, "it does not name two vertices of the board")
                    .with_advice("a move reads \"take VERTEX -- VERTEX\"")
            })?;
        self.edge_between(tail, head).ok_or_else(|| {
            Move::illegal(text, format!("no edge joins {} and {}", self.graph.label(tail), self.graph.label(head)))
        })
    }
}

impl Game for Kayles {
    fn ruleset(&self) -> &str {
        if self.rules == KaylesRules::Node {
            "node_kayles"
        } else {
            "arc_kayles"
        }
    }

    fn each_move(&self, _: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        let moves = self
            .choices()
            .map(|choice| (Move::Choice(choice), Position::new(self.choosing(choice))));
        Move::visit_all(moves, visit)
    }

    fn describe(&self, _: Player, chosen: &Move, _: &Budget) -> Result<String> {
        let [tail, head] = self.named_by(self.choice_of(chosen)?).map(|vertex| self.graph.label(vertex));
        Ok(if self.rules == KaylesRules::Node {
            format!("take {tail}")
        } else {
            format!("take {tail} -- {head}")
        })
    }

    fn script(&self, _: &Budget) -> Result<String> {
        Ok(format!("{}({})", self.ruleset(), self.board().script(String::clone)))
    }

    fn describe_all(&self, player: Player, budget: &Budget) -> Result<Vec<String>> {
        Move::describe_each(self, player, self.choices().map(Move::Choice), budget)
    }

    fn on_board(&self) -> Option<&dyn OnBoard> {
        Some(self)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        self.choice_of(chosen).ok().map(if self.is_played_on_edges() {
            MoveSite::Edge
        } else {
            MoveSite::Vertex
        })
    }

    fn after(&self, _: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        let choice = self.choice_of(chosen)?;
        self.missing(choice)
            .map_or_else(|| Ok(Position::new(self.choosing(choice))), |_| Err(Move::foreign()))
    }

    fn read_move(&self, _: Player, text: &str, _: &Budget) -> Result<Move> {
        let typed = text.trim();
        let choice = self.choice_called(typed.strip_prefix("take ").unwrap_or(typed), text)?;
        match self.missing(choice) {
            Some(gone) => Err(Move::illegal(text, format!("vertex {} is deleted already", self.graph.label(gone)))),
            None => Ok(Move::Choice(choice)),
        }
    }
}

impl OnBoard for Kayles {
    fn title(&self) -> &str {
        if self.rules == KaylesRules::Node {
            "Node Kayles"
        } else {
            "Arc Kayles"
        }
    }

    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn vertex_contents(&self, vertex: usize) -> SiteContents {
        SiteContents { is_spent: !self.alive[vertex], ..SiteContents::default() }
    }

    fn edge_contents(&self, edge: usize) -> SiteContents {
        let (tail, head) = self.graph.ends(edge);
        SiteContents {
            is_spent: !self.alive[tail] || !self.alive[head],
            ..SiteContents::default()
        }
    }

    fn is_played_on_edges(&self) -> bool {
        self.rules == KaylesRules::Arc
    }

    fn remaining(&self) -> Board<Filling> {
        self.board()
    }
}
