//! Where a move is made on the board of a user's ruleset, which does not say. Its words or its effect show it.

use super::PictureBuilder;
use crate::base::Result;
use crate::cgt::Player;
use crate::games::{Move, Position};
use crate::graph::{Board, Graph, Label};
use crate::picture::{Diagram, Holding, Site, SiteState};
use itertools::Itertools;

/// How many moves are tried for signs that a ruleset renames its vertices.
const TRIED_MOVES: usize = 50;

/// A move as the picture of a board shows it.
struct Effect {
    before: Diagram,
    /// `None` unless the option is on the same board.
    after: Option<Diagram>,
    /// The vertex or the edge that the move's words name.
    named: Option<Site>,
}

impl PictureBuilder {
    /// Where the token goes, or else the site that the move names, or else the chief one that it changes.
    pub(super) fn ruleset_site(
        &self,
        position: &Position,
        board: &Board<Holding>,
        (player, chosen): (Player, &Move),
        scope: &str,
    ) -> Result<Option<Site>> {
        let effect = self.effect(position, board, (player, chosen), scope)?;
        // A number in the words may be an amount and no vertex, so a single change counts for more.
        let only_change = effect
            .changes()
            .exactly_one()
            .ok()
            .filter(|(_, state)| state.holding.is_some() || state.owner.is_some());
        let certain = effect.landing().or(only_change.map(|(site, _)| site.clone()));
        Ok(certain.or(effect.named.clone()).or_else(|| effect.chief_change()))
    }

    /// Whether some move seems to remove other parts than the one that it names, as after `canonical`.
    pub(super) fn renames_vertices(&self, position: &Position) -> Result<bool> {
        let Some(board) = (self.board_of)(position)? else {
            return Ok(false);
        };
        let fresh = Self::new(&self.solver, self.board_of);
        for &player in position.movers() {
            for (chosen, _) in self.solver.first_options(position, player, TRIED_MOVES)? {
                let effect = fresh.effect(position, &board, (player, &chosen), "")?;
                let is_elsewhere = |named| effect.changes().all(|(site, _)| site != named);
                let removes = effect.changes().any(|(_, state)| state.is_spent && state.holding.is_none());
                if removes && effect.landing().is_none() && effect.named.as_ref().is_some_and(is_elsewhere) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn effect(
        &self,
        position: &Position,
        board: &Board<Holding>,
        (player, chosen): (Player, &Move),
        scope: &str,
    ) -> Result<Effect> {
        let mut scratch = self.clone();
        let budget = self.solver.budget();
        let before = scratch.held(board, scope)?;
        let option = position.after(player, chosen, budget)?;
        let after = (self.board_of)(&option)?.map(|after| scratch.held(&after, scope)).transpose()?;
        let after = after.filter(|after| after.placed.graph == before.placed.graph);
        // A move without words of its own spells out its option, whose vertices are not what it names.
        let words = position.describe(player, chosen, budget)?.replace(&option.script(budget)?, "");
        let named = named_site(&before, &words);
        Ok(Effect { before, after, named })
    }
}

/// Where `words` last mention each vertex, in that order.
fn mentions(graph: &Graph, words: &str) -> Vec<usize> {
    let is_apart = |outside: Option<char>| outside.is_none_or(|letter| !letter.is_alphanumeric() && letter != '_');
    let place = |label: &Label| {
        let name = if let Label::Text(text) = label {
            text.to_string()
        } else {
            label.to_string()
        };
        let mut places = words.rmatch_indices(&name).map(|(at, _)| at);
        places
            .find(|&at| is_apart(words[..at].chars().next_back()) && is_apart(words[at + name.len()..].chars().next()))
    };
    let places = graph
        .labels()
        .enumerate()
        .filter_map(|(vertex, label)| Some((place(label)?, vertex)));
    places.sorted().map(|(_, vertex)| vertex).collect()
}

/// The edge whose name `(u, v, k)` is in `words`, or the one between the two vertices that they mention, or else the last
/// vertex.
fn named_site(diagram: &Diagram, words: &str) -> Option<Site> {
    let graph = &diagram.placed.graph;
    let name =
        |((u, v), copy)| Label::Tuple([graph.label(u).clone(), graph.label(v).clone(), Label::from(copy)].into());
    if let Some(edge) = graph
        .edges()
        .zip(graph.copy_numbers())
        .position(|edge| words.contains(&name(edge).to_string()))
    {
        return Some(diagram.edges[edge].site.clone());
    }
    let mentioned = mentions(graph, words);
    let joins = |ends| matches!(mentioned[..], [u, v] if graph.parallel_class(ends) == graph.parallel_class((u, v)));
    let edge = graph
        .edges()
        .zip(&diagram.edges)
        .find(|&(ends, state)| joins(ends) && !state.is_spent);
    let vertex = mentioned.last().map(|&vertex| &diagram.vertices[vertex]);
    edge.map(|(_, state)| state).or(vertex).map(|state| state.site.clone())
}

impl Effect {
    fn landing(&self) -> Option<Site> {
        let token = self.after.as_ref()?.token.filter(|&token| Some(token) != self.before.token)?;
        Some(self.before.vertices[token].site.clone())
    }

    /// Each site that changes, with its new state. Vertices come first.
    fn changes(&self) -> impl Iterator<Item = (&Site, &SiteState)> {
        let old = self.before.vertices.iter().chain(&self.before.edges);
        let new = self.after.iter().flat_map(|after| after.vertices.iter().chain(&after.edges));
        old.zip(new).filter(|(old, new)| old != new).map(|(old, new)| (&old.site, new))
    }

    /// The edge between two vertices that change, or the one that touches the most others, or else an edge.
    fn chief_change(&self) -> Option<Site> {
        let before = &self.before;
        let after = self.after.as_ref()?;
        let changes = |vertex: usize| before.vertices[vertex] != after.vertices[vertex];
        let edges = before.placed.graph.edges().zip(&before.edges);
        let inner = edges
            .filter(|&((u, v), state)| u != v && changes(u) && changes(v) && !state.is_spent)
            .collect_vec();
        let degree = |&vertex: &usize| inner.iter().filter(|((u, v), _)| vertex == *u || vertex == *v).count();
        let site = match (&inner[..], (0..before.vertices.len()).filter(|&vertex| changes(vertex)).max_by_key(degree)) {
            ([(_, edge)], _) => &edge.site,
            (_, Some(vertex)) => &before.vertices[vertex].site,
            _ => self.changes().next()?.0,
        };
        Some(site.clone())
    }
}
