//! Col and Snort: each player colours free vertices in their own colour.

use super::{Flow, Game, Move, MoveSite, OnBoard, Position, SiteContents, Visit};
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use crate::graph::{Board, Graph};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColoringRules {
    /// Never next to your own colour.
    Col,
    /// Never next to the other colour.
    Snort,
}

impl ColoringRules {
    /// The player who may not play next to a vertex of `owner`. It is its own inverse.
    pub fn barred_by(self, owner: Player) -> Player {
        if self == Self::Col { owner } else { owner.opponent() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Coloring {
    pub rules: ColoringRules,
    pub graph: Arc<Graph>,
    /// Who has coloured each vertex.
    pub owners: Vec<Option<Player>>,
}

impl Coloring {
    pub fn col(graph: Arc<Graph>, left: &[usize], right: &[usize]) -> Result<Position> {
        Self::of(ColoringRules::Col, graph, left, right)
    }

    pub fn snort(graph: Arc<Graph>, left: &[usize], right: &[usize]) -> Result<Position> {
        Self::of(ColoringRules::Snort, graph, left, right)
    }

    fn of(rules: ColoringRules, graph: Arc<Graph>, left: &[usize], right: &[usize]) -> Result<Position> {
        if graph.is_directed() {
            return Err(Error::mistake("expected an undirected graph, found a digraph"));
        }
        let mut owners = vec![None; graph.vertex_count()];
        for &vertex in left.iter() {
            owners[vertex] = Some(Player::Left);
        }
        for &vertex in right {
            if owners[vertex].replace(Player::Right) == Some(Player::Left) {
                let label = graph.label(vertex).expression();
                return Err(Error::mistake(format!("vertex {label} cannot have both colours")).about("right"));
            }
        }
        Ok(Position::new(Self { rules, graph, owners }))
    }

    /// The coloured vertex that keeps `player` off `vertex`: itself or a neighbour.
    pub fn obstacle(&self, player: Player, vertex: usize) -> Option<usize> {
        let barring = Some(self.rules.barred_by(player));
        let mut neighbors = self.graph.leaving(vertex).iter().map(|out| out.to());
        self.owners[vertex]
            .map(|_| vertex)
            .or_else(|| neighbors.find(|&near| self.owners[near] == barring))
    }

    fn open_to(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..self.owners.len()).filter(move |&vertex| self.obstacle(player, vertex).is_none())
    }

    fn coloring(&self, player: Player, vertex: usize) -> Position {
        let mut next = self.clone();
        next.owners[vertex] = Some(player);
        Position::new(next)
    }
}

impl Game for Coloring {
    fn ruleset(&self) -> &str {
        if self.rules == ColoringRules::Col { "col" } else { "snort" }
    }

    fn each_move(&self, player: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        Move::visit_all(
            self.open_to(player)
                .map(|vertex| (Move::Choice(vertex), self.coloring(player, vertex))),
            visit,
        )
    }

    fn describe_all(&self, player: Player, budget: &Budget) -> Result<Vec<String>> {
        Move::describe_each(self, player, self.open_to(player).map(Move::Choice), budget)
    }

    fn describe(&self, _: Player, chosen: &Move, _: &Budget) -> Result<String> {
        Ok(format!("colour {}", self.graph.label(chosen.choice_below(self.owners.len())?)))
    }

    fn script(&self, _: &Budget) -> Result<String> {
        let mut arguments = vec![Board::<String>::bare(self.graph.clone()).script(String::clone)];
        for (player, name) in [(Player::Left, "left"), (Player::Right, "right")] {
            let owned = self.owners.iter().positions(|&owner| owner == Some(player));
            let labels = owned.map(|vertex| self.graph.label(vertex).expression()).join(", ");
            if !labels.is_empty() {
                arguments.push(format!("{name}: [{labels}]"));
            }
        }
        Ok(format!("{}({})", self.ruleset(), arguments.join(", ")))
    }

    fn is_impartial(&self) -> bool {
        false
    }

    fn on_board(&self) -> Option<&dyn OnBoard> {
        Some(self)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        chosen.choice_below(self.owners.len()).ok().map(MoveSite::Vertex)
    }

    fn after(&self, player: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        let vertex = chosen.choice_below(self.owners.len())?;
        self.obstacle(player, vertex)
            .map_or_else(|| Ok(self.coloring(player, vertex)), |_| Err(Move::foreign()))
    }

    fn read_move(&self, player: Player, text: &str, _: &Budget) -> Result<Move> {
        let typed = text.trim();
        let name = typed
            .strip_prefix("colour ")
            .or_else(|| typed.strip_prefix("color "))
            .unwrap_or(typed);
        let vertex = self.graph.vertex_called(name).ok_or_else(|| {
            Move::illegal(text, "it names no vertex of the board").with_advice("a move reads \"colour VERTEX\"")
        })?;
        match self.obstacle(player, vertex) {
            None => Ok(Move::Choice(vertex)),
            Some(itself) if itself == vertex => Err(Move::illegal(text, "that vertex is coloured already")),
            Some(near) => {
                let near = self.graph.label(near);
                let owner = self.rules.barred_by(player);
                Err(Move::illegal(text, format!("its neighbour {near} has {owner}'s colour")))
            }
        }
    }
}

impl OnBoard for Coloring {
    fn title(&self) -> &str {
        if self.rules == ColoringRules::Col { "Col" } else { "Snort" }
    }

    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn vertex_contents(&self, vertex: usize) -> SiteContents {
        SiteContents { owner: self.owners[vertex], ..SiteContents::default() }
    }
}
