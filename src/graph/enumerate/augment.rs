//! Graphs and digraphs by McKay's canonical augmentation.
//!
//! A graph is grown from the one left by deleting its canonical last vertex, and only from that one. So no list of
//! earlier graphs is needed: just the chain of ancestors.

use crate::base::{Budget, Result, limits};
use crate::graph::symmetry::Permutation;
use crate::graph::{Graph, Network};
use smallvec::SmallVec;

/// The out-neighbours of each vertex, as bits.
type Rows = SmallVec<[u64; 16]>;

/// All graphs, or all digraphs, on some number of vertices, without loops or parallel edges.
pub struct Graphs {
    directed: bool,
    order: usize,
    /// How many of the first vertices every isomorphism must fix.
    ports: usize,
    ancestors: Vec<Parent>,
    budget: Budget,
}

/// A graph, and the ways to add a vertex that are yet to be tried.
///
/// A way is a set of bits: those below the graph's order are arcs from the new vertex, and in a digraph the next as
/// many are arcs to it.
struct Parent {
    rows: Rows,
    generators: Vec<Permutation>,
    /// The greatest degree, ports aside. The last vertex always has it, which rules most ways out at a glance.
    degree: u32,
    ways: std::ops::Range<usize>,
    /// Which ways are images of earlier ones; empty if the graph has no symmetry.
    is_image: Vec<bool>,
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// For each vertex, its out-degree, plus its in-degree in a digraph.
fn degrees(rows: &[u64], directed: bool) -> SmallVec<[u32; 16]> {
    let mut degrees: SmallVec<_> = rows.iter().map(|row| row.count_ones()).collect();
    if directed {
        for head in rows.iter().flat_map(|&row| bits(row)) {
            degrees[head] += 1;
        }
    }
    degrees
}

impl Parent {
    fn new(rows: Rows, directed: bool, ports: usize, budget: &Budget) -> Result<Self> {
        let colours = (0..rows.len()).map(|vertex| vertex.min(ports) as u32).collect();
        let generators = Network::from_rows(&rows, colours).symmetry(budget)?.generators;
        let ways = 1 << (rows.len() * (1 + usize::from(directed)));
        let is_image = if generators.is_empty() { Vec::new() } else { vec![false; ways] };
        let degree = degrees(&rows, directed).into_iter().skip(ports).max().unwrap_or(0);
        Ok(Self { rows, generators, degree, ways: 0..ways, is_image })
    }

    /// The next graph with one more vertex, leaving out those that a symmetry of this one shows to be repeats.
    fn next_child(&mut self, directed: bool) -> Option<Rows> {
        let way = self
            .ways
            .find(|&way| way.count_ones() >= self.degree && self.is_image.get(way) != Some(&true))?;
        let order = self.rows.len();
        let mut unvisited: SmallVec<[usize; 16]> = smallvec::smallvec![way];
        while let Some(way) = unvisited.pop() {
            for generator in &self.generators {
                let both_halves = 1 | 1 << order;
                let carry = |image: usize, &(from, to): &(u32, u32)| {
                    image & !(both_halves << to) | (way >> from & both_halves) << to
                };
                let image = generator.iter().fold(way, carry);
                if !std::mem::replace(&mut self.is_image[image], true) {
                    unvisited.push(image);
                }
            }
        }
        let (heads, tails) = if directed { (way % (1 << order), way >> order) } else { (way, way) };
        let mut rows = self.rows.clone();
        for tail in bits(tails as u64) {
            rows[tail] |= 1 << order;
        }
        rows.push(heads as u64);
        Some(rows)
    }
}

impl Graphs {
    pub fn new(directed: bool, order: usize, budget: &Budget) -> Result<Self> {
        Self::with_ports(directed, 0, order, budget)
    }

    /// The graphs on some ports and then `inner` more vertices, up to the isomorphisms that fix each port.
    pub fn with_ports(directed: bool, ports: usize, inner: usize, budget: &Budget) -> Result<Self> {
        let limit = if directed { limits::LISTED_DIGRAPHS } else { limits::LISTED_GRAPHS };
        Ok(Self {
            directed,
            order: limit.admit(inner.saturating_add(ports))?,
            ports,
            ancestors: vec![Parent::new(Rows::new(), directed, ports, budget)?],
            budget: budget.clone(),
        })
    }

    /// Whether the newest vertex is, up to symmetry, the last in canonical order. Cheap tests settle most cases.
    fn is_newest_last(&self, rows: &[u64]) -> Result<bool> {
        let newest = rows.len() - 1;
        let degrees = degrees(rows, self.directed);
        if newest < self.ports {
            return Ok(true);
        }
        if degrees[self.ports..].iter().any(|&degree| degree > degrees[newest]) {
            return Ok(false);
        }
        let around = |v: usize| {
            bits(rows[v])
                .map(|w| degrees[w].pow(2) + 31 * (rows[v] & rows[w]).count_ones())
                .sum::<u32>()
        };
        let colour = |v: usize| {
            if v < self.ports {
                v as u32
            } else {
                self.ports as u32 + if degrees[v] == degrees[newest] { 1 + around(v) } else { 0 }
            }
        };
        let colours: SmallVec<[u32; 16]> = (0..rows.len()).map(colour).collect();
        match colours[..newest].iter().max() {
            Some(&rival) if rival == colours[newest] => {
                let symmetry = Network::from_rows(rows, colours.to_vec()).symmetry(&self.budget)?;
                let orbits = symmetry.orbits();
                Ok(orbits[symmetry.order[newest] as usize] == orbits[newest])
            }
            rival => Ok(rival < Some(&colours[newest])),
        }
    }

    fn advance(&mut self) -> Result<Option<Rows>> {
        if self.order == 0 {
            return Ok(self.ancestors.pop().map(|parent| parent.rows));
        }
        while let Some(parent) = self.ancestors.last_mut() {
            self.budget.check()?;
            match parent.next_child(self.directed) {
                None => _ = self.ancestors.pop(),
                Some(rows) if !self.is_newest_last(&rows)? => {}
                Some(rows) if rows.len() == self.order => return Ok(Some(rows)),
                Some(rows) => self.ancestors.push(Parent::new(rows, self.directed, self.ports, &self.budget)?),
            }
        }
        Ok(None)
    }

    fn graph(&self, rows: &[u64]) -> Graph {
        let heads = |tail: usize| bits(if self.directed { rows[tail] } else { rows[tail] >> tail << tail });
        let edges: SmallVec<[_; 64]> = (0..self.order).flat_map(|tail| heads(tail).map(move |h| (tail, h))).collect();
        Graph::numbered(self.directed, self.order, edges)
    }
}

impl Iterator for Graphs {
    type Item = Result<Graph>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose().map(|rows| Ok(self.graph(&rows?)))
    }
}
