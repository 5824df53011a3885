//! The best score with which one player can force an end, where moves score and positions repeat.
//!
//! Call that player *eager*, and count points as costs to them. Round k finds the least cost within which they can end
//! the game in k moves, by looking again at the nodes that have a move to one whose cost has just fallen. If no cycle
//! pays the eager player, there are no more rounds than nodes. Otherwise a cost may go on falling. Once it is lower than
//! any line without a cycle can explain, the opponent cannot keep out of such a cycle, and the cost has no bound. This is
//! the value iteration of Brihaye, Geeraerts, Haddad and Monmege for min-cost reachability games.

use super::graph::GameGraph;
use super::predecessors::Predecessors;
use crate::base::{Budget, Lease, Result, limits};
use crate::cgt::Player;
use crate::games::{BEYOND_ANY_SCORE, Payoff, payoff_of, plus_points};

/// What a node and a move take while the costs fall.
const WORKING_BYTES_PER_NODE: usize = 48;
const WORKING_BYTES_PER_MOVE: usize = 8;

/// What a player who must end the game can get.
#[derive(Clone, Copy)]
pub struct ForcedScore {
    /// Left's points less Right's. It is beyond any score for the opponent if the player cannot force an end, and for the
    /// player if they can first collect as many points as they like.
    pub score: Payoff,
    /// The moves within which an end with that score can be forced.
    pub moves: usize,
}

pub struct Totals {
    eager: Player,
    costs: Vec<Payoff>,
    /// For each node, the round in which its cost last fell.
    rounds: Vec<usize>,
    _lease: Lease,
}

impl Totals {
    /// Every move of the graph must have its points, and an end has none.
    pub fn of(graph: &GameGraph, eager: Player, budget: &Budget) -> Result<Self> {
        let count = graph.len();
        let mut lease = budget.lease();
        lease.grow(count * (size_of::<Payoff>() + size_of::<usize>()))?;
        let mut working_memory = budget.lease();
        working_memory.grow(count * WORKING_BYTES_PER_NODE + graph.options(0..count).len() * WORKING_BYTES_PER_MOVE)?;
        let predecessors = Predecessors::of(graph, 0);
        let mut totals = Self {
            eager,
            costs: vec![BEYOND_ANY_SCORE; count],
            rounds: vec![0; count],
            _lease: lease,
        };
        let mut least_without_cycle = 0;
        for node in 0..count {
            let costs = graph.points(node).iter().map(|&points| totals.cost_of(points));
            least_without_cycle = plus_points(least_without_cycle, costs.fold(0, Payoff::min));
        }

        let mut candidates: Vec<u32> = (0..count as u32).collect();
        let mut round = 0usize;
        while !candidates.is_empty() {
            limits::PAYING_ROUNDS.admit(round.saturating_sub(count))?;
            let mut fallen = Vec::new();
            for node in candidates.drain(..).map(|node| node as usize) {
                budget.check()?;
                let cost = totals.by_options(graph, node);
                if cost < totals.costs[node] {
                    fallen.push((node, if cost < least_without_cycle { -BEYOND_ANY_SCORE } else { cost }));
                }
            }
            for (node, cost) in fallen {
                totals.costs[node] = cost;
                totals.rounds[node] = round;
                candidates.extend_from_slice(predecessors.of_node(node));
            }
            candidates.sort_unstable();
            candidates.dedup();
            round += 1;
        }
        Ok(totals)
    }

    /// Turns points for Left into a cost for the eager player, and back.
    fn cost_of(&self, points: Payoff) -> Payoff {
        -points * payoff_of(Some(self.eager))
    }

    fn by_options(&self, graph: &GameGraph, node: usize) -> Payoff {
        let moves = graph.options(node..node + 1).iter().zip(graph.points(node));
        let costs = moves.map(|(&option, &points)| plus_points(self.costs[option as usize], self.cost_of(points)));
        let best = if graph.mover(node) == self.eager { costs.min() } else { costs.max() };
        best.unwrap_or(0)
    }

    pub fn covers(&self, graph: &GameGraph) -> bool {
        self.costs.len() == graph.len()
    }

    pub fn at(&self, node: usize) -> ForcedScore {
        ForcedScore {
            score: self.cost_of(self.costs[node]),
            moves: self.rounds[node],
        }
    }
}
