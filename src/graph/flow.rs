//! Maximum flows across a bipartite graph whose vertices have capacities of any size, and whose edges have none.
//!
//! Each phase is one of Dinic's, except that it follows shortest paths to every vertex with room, not just the nearest.

use super::Graph;
use crate::base::{Budget, Count, Result};

const UNREACHED: u32 = u32::MAX;
const BYTES_PER_ITEM: usize = 32;

/// An undirected graph whose vertices of positive capacity are split into two sides. Loops are ignored.
#[derive(Clone)]
pub struct Flow<'a> {
    graph: &'a Graph,
    sides: Vec<bool>,
    is_present: Vec<bool>,
    /// What each vertex has left of its capacity.
    room: Vec<Count>,
    along: Vec<Count>,
}

impl<'a> Flow<'a> {
    /// A maximum flow. No edge but a loop may join two vertices of positive capacity on one side.
    pub fn maximum(graph: &'a Graph, sides: Vec<bool>, capacities: Vec<Count>, budget: &Budget) -> Result<Self> {
        budget.afford((graph.vertex_count() + graph.edge_count()).saturating_mul(BYTES_PER_ITEM))?;
        let is_present = capacities.iter().map(|capacity| !capacity.is_zero()).collect();
        let mut flow = Self {
            graph,
            sides,
            is_present,
            room: capacities,
            along: vec![Count::ZERO; graph.edge_count()],
        };
        flow.fill_greedily(budget)?;
        while flow.augments(budget)? {}
        Ok(flow)
    }

    pub fn along(&self, edge: usize) -> &Count {
        &self.along[edge]
    }

    /// For each vertex, whether some maximum flow leaves it room.
    pub fn can_leave_room(&self, budget: &Budget) -> Result<Vec<bool>> {
        let levels = [self.levels(false, budget)?, self.levels(true, budget)?];
        Ok((0..self.room.len())
            .map(|vertex| levels[usize::from(self.sides[vertex])][vertex] != UNREACHED)
            .collect())
    }

    /// By how much the maximum flow falls when `vertex` is deleted.
    pub fn loss_without(&self, vertex: usize, budget: &Budget) -> Result<Count> {
        let mut rest = self.clone();
        rest.is_present[vertex] = false;
        rest.room[vertex] = Count::ZERO;
        for out in self.graph.leaving(vertex) {
            rest.room[out.to()] += std::mem::take(&mut rest.along[out.edge()]);
        }
        while rest.augments(budget)? {}
        Ok(self.along.iter().sum::<Count>() - rest.along.iter().sum::<Count>())
    }

    /// Fills each vertex in turn, but first any that has one neighbour with room, which settles a forest.
    fn fill_greedily(&mut self, budget: &Budget) -> Result<()> {
        let graph = self.graph;
        let mut vertices = 0..self.room.len();
        let others = |vertex: usize| graph.leaving(vertex).iter().filter(move |out| out.to() != vertex);
        let degree = |vertex: usize| others(vertex).filter(|out| self.is_present[out.to()]).count();
        let mut degrees: Vec<usize> = vertices.clone().map(degree).collect();
        let mut leaves: Vec<usize> = vertices.clone().filter(|&vertex| degrees[vertex] == 1).collect();
        while let Some(vertex) = leaves.pop().or_else(|| vertices.next()) {
            budget.check()?;
            for out in others(vertex) {
                let amount = (&self.room[vertex]).min(&self.room[out.to()]).clone();
                if !amount.is_zero() {
                    for end in [vertex, out.to()] {
                        self.room[end] -= &amount;
                        for next in others(end).take_while(|_| self.room[end].is_zero()) {
                            degrees[next.to()] -= 1;
                            if degrees[next.to()] == 1 {
                                leaves.push(next.to());
                            }
                        }
                    }
                }
                self.along[out.edge()] += amount;
            }
        }
        Ok(())
    }

    /// Whether more can go from `from` over an edge, when flow starts on the side `source`.
    fn can_send(&self, source: bool, from: usize, edge: usize, to: usize) -> bool {
        if self.sides[from] == source {
            to != from && self.is_present[to]
        } else {
            !self.along[edge].is_zero()
        }
    }

    /// How far each vertex is from one with room on the side `source`.
    fn levels(&self, source: bool, budget: &Budget) -> Result<Vec<u32>> {
        let has_room = |&vertex: &usize| self.sides[vertex] == source && !self.room[vertex].is_zero();
        let mut queue: Vec<usize> = (0..self.room.len()).filter(has_room).collect();
        let mut levels = vec![UNREACHED; self.room.len()];
        let mut next = 0;
        for &vertex in queue.iter() {
            levels[vertex] = 0;
        }
        while let Some(&from) = queue.get(next) {
            budget.check()?;
            next += 1;
            for out in self.graph.leaving(from) {
                if levels[out.to()] == UNREACHED && self.can_send(source, from, out.edge(), out.to()) {
                    levels[out.to()] = levels[from] + 1;
                    queue.push(out.to());
                }
            }
        }
        Ok(levels)
    }

    /// Runs one phase. Paths are traced back from their ends, so that only useful vertices are visited.
    fn augments(&mut self, budget: &Budget) -> Result<bool> {
        let levels = self.levels(false, budget)?;
        let graph = self.graph;
        let mut tried = vec![0_u32; self.room.len()];
        let mut path = Vec::new();
        let mut has_augmented = false;
        // The far side is at odd levels.
        for end in (0..levels.len()).filter(|&end| levels[end] != UNREACHED && levels[end] % 2 == 1) {
            path.clear();
            path.push(end);
            while let Some(&vertex) = path.last().filter(|_| !self.room[end].is_zero()) {
                budget.check()?;
                if levels[vertex] == 0 && !self.room[vertex].is_zero() {
                    let edge_from = |vertex: usize| graph.leaving(vertex)[tried[vertex] as usize].edge();
                    let edges: Vec<usize> = path[..path.len() - 1].iter().map(|&vertex| edge_from(vertex)).collect();
                    self.send([end, vertex], &edges);
                    path.truncate(1);
                    has_augmented = true;
                } else if let Some(out) = graph.leaving(vertex).get(tried[vertex] as usize) {
                    let is_nearer = levels[vertex].checked_sub(1) == Some(levels[out.to()]);
                    if is_nearer && self.can_send(false, out.to(), out.edge(), vertex) {
                        path.push(out.to())
                    } else {
                        tried[vertex] += 1
                    }
                } else {
                    path.pop();
                    if let Some(&before) = path.last() {
                        tried[before] += 1;
                    }
                }
            }
        }
        Ok(has_augmented)
    }

    /// Sends as much as fits along a path, whose edges gain and lose flow by turns.
    fn send(&mut self, ends: [usize; 2], edges: &[usize]) {
        let losing = edges.iter().skip(1).step_by(2).map(|&edge| &self.along[edge]);
        let amount = losing.fold((&self.room[ends[0]]).min(&self.room[ends[1]]), Ord::min).clone();
        for &end in ends.iter() {
            self.room[end] -= &amount;
        }
        for (index, &edge) in edges.iter().enumerate() {
            if index % 2 == 0 {
                self.along[edge] += &amount
            } else {
                self.along[edge] -= &amount
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Matching;

    /// A flow is a matching of the graph that has a copy of each vertex for each unit of its capacity.
    #[test]
    fn agrees_with_a_matching_of_copies() {
        let mut rng = fastrand::Rng::with_seed(3);
        let budget = Budget::default();
        for _ in 0..300 {
            let order = 2 * rng.usize(1..30);
            let edge = |_| (2 * rng.usize(..order / 2), 2 * rng.usize(..order / 2) + 1);
            let graph = Graph::numbered(false, order, (0..2 * order).map(edge));
            let sides: Vec<bool> = (0..order).map(|vertex| vertex % 2 == 1).collect();
            let capacities: Vec<usize> = (0..order).map(|_| rng.usize(..=3)).collect();
            let copied = graph
                .edges()
                .flat_map(|(one, other)| (0..9).map(move |copy| (3 * one + copy / 3, 3 * other + copy % 3)));
            let copies = Graph::numbered(false, 3 * order, copied);
            let matching_without = |deleted: usize| {
                let is_present = |copy: usize| copy / 3 != deleted && copy % 3 < capacities[copy / 3];
                Matching::maximum(&copies, &(0..3 * order).map(is_present).collect::<Vec<_>>(), &budget).unwrap()
            };
            let size = |matching: &Matching| (0..3 * order).filter_map(|copy| matching.mate(copy)).count() / 2;

            let flow =
                Flow::maximum(&graph, sides, capacities.iter().map(|&heap| heap.into()).collect(), &budget).unwrap();
            let matching = matching_without(order);
            let vertex = rng.usize(..order);
            assert_eq!(flow.along.iter().sum::<Count>(), size(&matching).into());
            assert!(
                flow.can_leave_room(&budget)
                    .unwrap()
                    .into_iter()
                    .eq((0..order).map(|vertex| matching.can_miss(3 * vertex)))
            );
            let loss = size(&matching) - size(&matching_without(vertex));
            assert_eq!(flow.loss_without(vertex, &budget).unwrap(), loss.into());
        }
    }
}
