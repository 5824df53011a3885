//! Maximum matchings in undirected graphs, by Edmonds's blossoms with Gabow's bookkeeping. Nothing here recurses.
//!
//! A greedy start that takes leaves first (Karp and Sipser) leaves little to do. Each phase then grows trees from all
//! unmatched vertices at once, and augments along as many disjoint paths as they find.

use super::Graph;
use crate::base::{Budget, Result};

const NONE: u32 = u32::MAX;
const BYTES_PER_VERTEX: usize = 48;

/// A largest set of edges with no end in common.
pub struct Matching {
    mates: Vec<u32>,
    marks: Vec<Mark>,
}

/// How an alternating path from an unmatched vertex gets to a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unreached,
    Odd,
    Root,
    /// Even, by way of its mate, which was reached from this vertex.
    Grown(u32),
    /// Once odd, and now even by way of the blossom that this edge closed.
    Bridged(u32, u32),
}

impl Mark {
    fn is_even(self) -> bool {
        !matches!(self, Self::Unreached | Self::Odd)
    }
}

impl Matching {
    /// A maximum matching among the vertices that are present. Loops are ignored.
    pub fn maximum(graph: &Graph, is_present: &[bool], budget: &Budget) -> Result<Self> {
        let order = graph.vertex_count();
        let mut lease = budget.lease();
        // A sweep of tiny boards should not queue for the budget's counter.
        lease.grow(if order > 1_000 { order * BYTES_PER_VERTEX } else { 0 })?;
        let mut forest = Forest {
            graph,
            is_present,
            mates: vec![NONE; order],
            marks: vec![Mark::Unreached; order],
            roots: vec![NONE; order],
            bases: (0..order as u32).collect(),
            stamps: vec![0; order],
            stamp: 0,
            evens: Vec::new(),
        };
        forest.match_greedily(budget)?;
        let mut unmatched: Vec<u32> = (0..order as u32).filter(|&vertex| is_present[vertex as usize]).collect();
        loop {
            unmatched.retain(|&vertex| forest.mates[vertex as usize] == NONE);
            if !forest.augments(&unmatched, budget)? {
                return Ok(Self { mates: forest.mates, marks: forest.marks });
            }
        }
    }

    pub fn mate(&self, vertex: usize) -> Option<usize> {
        Some(self.mates[vertex]).filter(|&mate| mate != NONE).map(|mate| mate as usize)
    }

    /// Whether the vertex is present, and some maximum matching leaves it out.
    pub fn can_miss(&self, vertex: usize) -> bool {
        self.marks[vertex].is_even()
    }
}

struct Forest<'a> {
    graph: &'a Graph,
    is_present: &'a [bool],
    mates: Vec<u32>,
    marks: Vec<Mark>,
    roots: Vec<u32>,
    /// A union-find structure, in which a blossom is known by its base.
    bases: Vec<u32>,
    stamps: Vec<u64>,
    stamp: u64,
    /// The even vertices, in the order in which they are scanned.
    evens: Vec<u32>,
}

impl<'a> Forest<'a> {
    fn neighbors(&self, vertex: u32) -> impl Iterator<Item = u32> + use<'a> {
        let all = self.graph.leaving(vertex as usize).iter().map(|out| out.to() as u32);
        let is_present = self.is_present;
        all.filter(move |&other| other != vertex && is_present[other as usize])
    }

    fn match_greedily(&mut self, budget: &Budget) -> Result<()> {
        let mut present = (0..self.mates.len() as u32).filter(|&vertex| self.is_present[vertex as usize]);
        let mut degrees = vec![0; self.mates.len()];
        for vertex in present.clone() {
            degrees[vertex as usize] = self.neighbors(vertex).count() as u32;
        }
        let mut leaves: Vec<u32> = present.clone().filter(|&vertex| degrees[vertex as usize] == 1).collect();
        while let Some(vertex) = leaves.pop().or_else(|| present.next()) {
            budget.check()?;
            if self.mates[vertex as usize] != NONE {
                continue;
            }
            let free = self.neighbors(vertex).filter(|&other| self.mates[other as usize] == NONE);
            let Some(mate) = free.min_by_key(|&other| degrees[other as usize]) else {
                continue;
            };
            self.mates[vertex as usize] = mate;
            self.mates[mate as usize] = vertex;
            for other in self.neighbors(vertex).chain(self.neighbors(mate)) {
                degrees[other as usize] -= 1;
                if degrees[other as usize] == 1 {
                    leaves.push(other);
                }
            }
        }
        Ok(())
    }

    /// Runs one phase. If it finds no augmenting path, the even vertices are those that a maximum matching can miss.
    fn augments(&mut self, unmatched: &[u32], budget: &Budget) -> Result<bool> {
        let mut reached = unmatched.to_vec();
        self.evens.clear();
        for &root in unmatched.iter() {
            self.make_even(root, Mark::Root, root);
        }
        let mut next = 0;
        let mut has_augmented = false;
        while let Some(&vertex) = self.evens.get(next) {
            budget.check()?;
            next += 1;
            let root = self.roots[vertex as usize];
            for other in self.neighbors(vertex) {
                // A tree whose root has been matched sits out the rest of the phase.
                if self.mates[root as usize] != NONE {
                    break;
                }
                let mark = self.marks[other as usize];
                let other_root = self.roots[other as usize];
                if mark == Mark::Unreached {
                    let mate = self.mates[other as usize];
                    self.marks[other as usize] = Mark::Odd;
                    self.make_even(mate, Mark::Grown(vertex), root);
                    reached.extend([other, mate]);
                } else if mark.is_even() && other_root == root {
                    self.shrink_blossom(vertex, other, root);
                } else if mark.is_even() && self.mates[other_root as usize] == NONE {
                    self.rematch(vertex, other);
                    self.rematch(other, vertex);
                    has_augmented = true;
                }
            }
        }
        if has_augmented {
            for vertex in reached {
                self.marks[vertex as usize] = Mark::Unreached;
                self.bases[vertex as usize] = vertex;
            }
        }
        Ok(has_augmented)
    }

    fn make_even(&mut self, vertex: u32, mark: Mark, root: u32) {
        self.marks[vertex as usize] = mark;
        self.roots[vertex as usize] = root;
        self.evens.push(vertex);
    }

    fn base(&mut self, mut vertex: u32) -> u32 {
        while self.bases[vertex as usize] != vertex {
            let grandparent = self.bases[self.bases[vertex as usize] as usize];
            self.bases[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// The base of the next blossom towards the root.
    fn above(&mut self, base: u32) -> Option<u32> {
        if let Mark::Grown(parent) = self.marks[base as usize] {
            Some(self.base(parent))
        } else {
            None
        }
    }

    fn shrink_blossom(&mut self, one: u32, other: u32, root: u32) {
        // Climbing from both ends by turns costs no more than the blossom is long.
        self.stamp += 1;
        let mut climbers = [Some(self.base(one)), Some(self.base(other))];
        let top = loop {
            if let Some(base) = climbers[0] {
                if std::mem::replace(&mut self.stamps[base as usize], self.stamp) == self.stamp {
                    break base;
                }
                climbers[0] = self.above(base);
            }
            climbers.swap(0, 1);
        };
        for end in [one, other] {
            let mut base = self.base(end);
            while base != top {
                let odd = self.mates[base as usize];
                let next = self.above(base);
                self.make_even(odd, Mark::Bridged(one, other), root);
                self.bases[base as usize] = top;
                self.bases[odd as usize] = top;
                base = next.unwrap_or(top);
            }
        }
    }

    /// Gives an even vertex a new mate, and flips the alternating path from it to its root.
    fn rematch(&mut self, vertex: u32, mate: u32) {
        let mut pending = vec![(vertex, mate)];
        while let Some((vertex, mate)) = pending.pop() {
            let old = std::mem::replace(&mut self.mates[vertex as usize], mate);
            if old == NONE || self.mates[old as usize] != vertex {
                continue;
            }
            match self.marks[vertex as usize] {
                Mark::Grown(parent) => {
                    self.mates[old as usize] = parent;
                    pending.push((parent, old));
                }
                Mark::Bridged(one, other) => pending.extend([(other, one), (one, other)]),
                Mark::Unreached | Mark::Odd | Mark::Root => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size of a maximum matching within each set of vertices.
    fn sizes_by_brute_force(graph: &Graph) -> Vec<usize> {
        let mut sizes = vec![0];
        for set in 1_usize..1 << graph.vertex_count() {
            let first = set.trailing_zeros() as usize;
            let rest = set & (set - 1);
            let mates = graph.leaving(first).iter().filter(|out| rest >> out.to() & 1 == 1);
            sizes.push(mates.map(|out| 1 + sizes[rest ^ 1 << out.to()]).fold(sizes[rest], usize::max));
        }
        sizes
    }

    fn size(graph: &Graph, matching: &Matching) -> usize {
        let pairs = (0..graph.vertex_count()).filter_map(|vertex| Some((vertex, matching.mate(vertex)?)));
        let is_sound = |&(one, other): &(usize, usize)| {
            one != other && matching.mate(other) == Some(one) && graph.neighbors(one).contains(&other)
        };
        pairs.inspect(|pair| assert!(is_sound(pair))).count() / 2
    }

    fn random_multigraph(order: usize, size: usize, rng: &mut fastrand::Rng) -> Graph {
        Graph::numbered(false, order, (0..size).map(|_| (rng.usize(..order), rng.usize(..order))))
    }

    #[test]
    fn agrees_with_brute_force() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..600 {
            let order = rng.usize(1..=12);
            let graph = random_multigraph(order, rng.usize(..3 * order), &mut rng);
            let is_present: Vec<bool> = (0..order).map(|_| rng.usize(..8) > 0).collect();
            let set: usize = (0..order).map(|vertex| usize::from(is_present[vertex]) << vertex).sum();
            let matching = Matching::maximum(&graph, &is_present, &Budget::default()).unwrap();
            let sizes = sizes_by_brute_force(&graph);
            assert_eq!(size(&graph, &matching), sizes[set]);
            for (vertex, &is_present) in is_present.iter().enumerate() {
                assert_eq!(matching.can_miss(vertex), is_present && sizes[set & !(1 << vertex)] == sizes[set]);
            }
        }
    }

    /// Greedy choices are nearly always right on small graphs, so augmenting through blossoms needs larger ones.
    #[test]
    fn finds_a_planted_perfect_matching() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let order = 2 * rng.usize(10..200);
            let mut vertices: Vec<usize> = (0..order).collect();
            rng.shuffle(&mut vertices);
            let chords = (0..order).map(|index| (index, (index + rng.usize(2..6)) % order));
            let edges = chords.chain((0..order).step_by(2).map(|index| (index, index + 1)));
            let graph = Graph::numbered(false, order, edges.map(|(one, other)| (vertices[one], vertices[other])));
            let matching = Matching::maximum(&graph, &vec![true; order], &Budget::default()).unwrap();
            assert_eq!(size(&graph, &matching), order / 2);
        }
    }
}
