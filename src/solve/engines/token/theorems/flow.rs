//! Neighboring Nim and Vertex NimG (move first), where the non-empty vertices form a bipartite graph.
//!
//! Take the heaps as capacities. If nobody may stay, a move wins exactly when it leaves on its vertex all that a maximum
//! flow needs there. Where the opponent may stay, it must leave no more than that, or they would take the excess.

use super::{Proof, Theorem, at_least, edge_name, exactly, vertex_name};
use crate::base::{Count, Result, TextTable};
use crate::games::token::Link;
use crate::graph::Flow;
use crate::solve::engines::token::reach::{Reach, first_links, moves_onto_sites, open_links};
use crate::solve::solver::Method;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("a maximum flow, since the vertices with sticks form a bipartite graph", "flow"),
    applies: |reach| moves_onto_sites(reach.game) && !reach.game.graph.is_directed() && sides(reach).is_some(),
    prove,
};

struct Flowing<'a> {
    reach: &'a Reach<'a>,
    flow: Flow<'a>,
    can_leave_room: Vec<bool>,
}

fn sides(reach: &Reach<'_>) -> Option<Vec<bool>> {
    reach.sides(|from, link| reach.is_live[from] && link.to != from)
}

fn capacities(reach: &Reach<'_>) -> Vec<Count> {
    let heaps = reach.game.heaps.iter().zip(&reach.is_live);
    heaps
        .map(|(heap, &is_live)| if is_live { heap.clone() } else { Count::ZERO })
        .collect()
}

fn maximum_flow<'a>(reach: &'a Reach<'a>, capacities: Vec<Count>) -> Result<Flow<'a>> {
    let sides = sides(reach).expect("the theorem applies only to a bipartite board");
    Flow::maximum(&reach.game.graph, sides, capacities, reach.budget)
}

fn prove<'a>(reach: &'a Reach<'a>) -> Result<Box<dyn Proof + 'a>> {
    let flow = maximum_flow(reach, capacities(reach))?;
    Ok(Box::new(Flowing {
        reach,
        can_leave_room: flow.can_leave_room(reach.budget)?,
        flow,
    }))
}

impl Proof for Flowing<'_> {
    fn wins_along(&self, link: Link) -> Result<bool> {
        Ok(self.can_leave_room[link.to])
    }

    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>> {
        let game = self.reach.game;
        let vertex = link.to;
        if !self.can_leave_room[vertex] {
            return Ok(None);
        }
        let heap = &game.heaps[vertex];
        let needed = if heap.is_one() {
            Count::ZERO
        } else {
            self.flow.loss_without(vertex, self.reach.budget)?
        };
        let may_stay = open_links(game, vertex).any(|link| link.to == vertex);
        Ok(if may_stay { Some(exactly(needed)) } else { at_least(needed, heap) })
    }

    /// The flow that the winner plays along: the one after the winning move, if there is such a move.
    fn witness(&self) -> Result<Vec<TextTable>> {
        let reach = self.reach;
        let mut capacities = capacities(self.reach);
        let mut title = "A maximum flow: each such flow fills every heap in reach of the next move".to_owned();
        if let Some(link) = first_links(reach.game).into_iter().find(|link| self.can_leave_room[link.to]) {
            capacities[link.to] = self.flow.loss_without(link.to, reach.budget)?;
            let needed = &capacities[link.to];
            let vertex = vertex_name(reach, link.to);
            title = format!("A maximum flow that needs only {needed} of the heap on {vertex}: take the rest");
        }
        let (flow, mut sheet) = (maximum_flow(reach, capacities)?, TextTable::new(title, &["edge", "flow"]));
        for (edge, ends) in reach
            .game
            .graph
            .edges()
            .enumerate()
            .filter(|&(edge, _)| !flow.along(edge).is_zero())
        {
            sheet.push(|| vec![edge_name(reach, ends), flow.along(edge).to_string()]);
        }
        Ok(vec![sheet])
    }
}
