//! Individualisation and refinement, after McKay.
//!
//! Each path singles out vertices until all can be told apart. The canonical order is that of the leaf with the
//! greatest trace of refinement, and then the greatest certificate. Two leaves with one certificate give an
//! automorphism, which spares the search every branch that is the image of another.

use super::partition::Partition;
use super::{Network, Orbits, Permutation, Symmetry, split};
use crate::base::{Budget, Lease, Result};
use std::cmp::Ordering;

#[derive(Clone, Default)]
struct Leaf {
    path: Vec<u32>,
    trace: Vec<u64>,
    certificate: Vec<u64>,
    order: Vec<u32>,
}

/// How the trace so far compares with those of the first leaf and the best one.
#[derive(Clone, Copy)]
struct Standing {
    is_like_first: bool,
    against_best: Ordering,
}

/// A node on the current path.
struct Node {
    /// The members of the cell being split that are still to be tried, the least last.
    untried: Vec<u32>,
    cell_count: usize,
    trace_length: usize,
    standing: Standing,
    /// The orbits of the automorphisms that fix the path to here, and how many generators have been looked at.
    orbits: Option<(Orbits, usize)>,
    _memory: Lease,
}

struct Search<'a> {
    network: &'a Network,
    budget: &'a Budget,
    partition: Partition,
    nodes: Vec<Node>,
    path: Vec<u32>,
    trace: Vec<u64>,
    first: Leaf,
    best: Leaf,
    generators: Vec<Permutation>,
}

/// Labels a network whose `partition` is refined but not discrete.
pub(super) fn label(network: &Network, partition: Partition, budget: &Budget) -> Result<Symmetry> {
    let mut search = Search {
        network,
        budget,
        partition,
        nodes: Default::default(),
        path: Default::default(),
        trace: Default::default(),
        first: Default::default(),
        best: Default::default(),
        generators: Default::default(),
    };
    search.open(Standing { is_like_first: false, against_best: Ordering::Greater })?;
    while !search.nodes.is_empty() {
        budget.check()?;
        let Some(standing) = search.next_vertex().and_then(|vertex| search.descend(vertex)) else {
            continue;
        };
        match search.settled_order()? {
            Some(order) => search.reach_leaf(order, standing),
            None => search.open(standing)?,
        }
    }
    Ok(Symmetry { order: search.best.order, generators: search.generators })
}

impl Search<'_> {
    fn open(&mut self, standing: Standing) -> Result<()> {
        let cells = self.partition.cells().map(|cell| self.partition.members(cell));
        let mut untried = cells.max_by_key(|members| members.len()).unwrap_or_default().to_vec();
        untried.sort_unstable_by(|a, b| b.cmp(a));
        let mut memory = self.budget.lease();
        memory.grow(size_of_val(&untried[..]))?;
        let cell_count = self.partition.cell_count();
        let trace_length = self.trace.len();
        self.nodes.push(Node {
            untried,
            cell_count,
            trace_length,
            standing,
            orbits: None,
            _memory: memory,
        });
        Ok(())
    }

    /// The next branch of the last node that is no image of an earlier one. If there is none, the node is closed.
    fn next_vertex(&mut self) -> Option<u32> {
        let depth = self.nodes.len() - 1;
        let node = &mut self.nodes[depth];
        if self.path.len() == depth {
            return node.untried.pop();
        }
        self.path.truncate(depth);
        self.partition.undo(node.cell_count);
        self.trace.truncate(node.trace_length);
        let (orbits, seen) = node.orbits.get_or_insert_with(|| (Orbits::new(self.network.order()), 0));
        // An automorphism fixes the path just if it keeps every vertex in its cell.
        let stays = |&(vertex, image): &(u32, u32)| self.partition.cell_of(vertex) == self.partition.cell_of(image);
        for moves in self.generators[*seen..].iter().filter(|moves| moves.iter().all(stays)) {
            orbits.absorb(moves);
        }
        *seen = self.generators.len();
        let next = std::iter::from_fn(|| node.untried.pop()).find(|&vertex| orbits.least(vertex) == vertex);
        if next.is_none() {
            self.nodes.pop();
        }
        next
    }

    /// Singles out `vertex` and refines, unless the branch can hold neither the best leaf nor an image of the first.
    fn descend(&mut self, vertex: u32) -> Option<Standing> {
        let mut standing = self.nodes.last()?.standing;
        self.path.push(vertex);
        self.partition.individualise(vertex);
        let is_wanted = self.partition.refine(self.network, |step| {
            let at = self.trace.len();
            self.trace.push(step);
            standing.is_like_first &= self.first.trace.get(at) == Some(&step);
            standing.against_best = standing.against_best.then(Some(&step).cmp(&self.best.trace.get(at)));
            standing.is_like_first || standing.against_best.is_ge()
        });
        is_wanted.then_some(standing)
    }

    /// The order of the vertices, if the path has told them all apart or has broken the network into small parts.
    fn settled_order(&mut self) -> Result<Option<Vec<u32>>> {
        if self.partition.is_discrete() {
            return Ok(Some(self.partition.order.clone()));
        }
        // Looking for parts reads the whole network, so it is done ever more rarely.
        if self.path.len() < 4 || !self.path.len().is_power_of_two() {
            return Ok(None);
        }
        let symmetry = split::by_parts(self.network, &self.partition, self.network.order() / 4, self.budget)?;
        Ok(symmetry.map(|Symmetry { order, generators }| {
            // The group is generated by what fixes the first path and what moves it.
            if self.first.order.is_empty() {
                self.generators = generators;
            }
            order
        }))
    }

    fn reach_leaf(&mut self, order: Vec<u32>, standing: Standing) {
        let certificate = self.network.certificate(&order);
        if let Some(twin) = [&self.first, &self.best]
            .into_iter()
            .find(|leaf| leaf.certificate == certificate)
        {
            let pairs = twin.order.iter().copied().zip(order.iter().copied());
            self.generators.push(pairs.filter(|(vertex, image)| vertex != image).collect());
            // All that lies below the fork of the two paths is an image of what has been searched.
            self.nodes
                .truncate(1 + twin.path.iter().zip(&self.path).take_while(|(a, b)| a == b).count());
            return;
        }
        let tie_break = || (self.trace.len(), &certificate).cmp(&(self.best.trace.len(), &self.best.certificate));
        if standing.against_best.then_with(tie_break).is_gt() {
            self.best = Leaf {
                path: self.path.clone(),
                trace: self.trace.clone(),
                certificate,
                order,
            };
            let is_first = self.first.order.is_empty();
            if is_first {
                self.first = self.best.clone();
            }
            for Node { standing, .. } in &mut self.nodes {
                *standing = Standing {
                    is_like_first: standing.is_like_first || is_first,
                    against_best: Ordering::Equal,
                };
            }
        }
    }
}
