//! Finds, for a part of Kayles, an isomorphic one that has been met before.

use super::audit::{KaylesBoard, Part, Parts, members};
use crate::base::{Budget, Count, Lease, Result};
use crate::graph::Network;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const ROUNDS: usize = 3;
const BYTES_PER_CLASS: usize = 128;

/// A part as a graph of its own, with a colour for each vertex that every isomorphism keeps.
pub struct Colored {
    pub vertices: Vec<usize>,
    /// Between places in `vertices`, the lesser first.
    edges: Vec<(usize, usize)>,
    colors: Vec<u64>,
}

impl Colored {
    /// Colours by a few rounds of refinement.
    pub fn new(board: &KaylesBoard, left: &Count) -> Self {
        let mut vertices = Vec::with_capacity(left.count_ones());
        let mut places = vec![0; board.near.len()];
        let mut edges = Vec::with_capacity(3 * vertices.capacity());
        for (place, vertex) in members(left).enumerate() {
            vertices.push(vertex);
            places[vertex] = place;
            let near = left & &board.near[vertex];
            for other in members(&near).take_while(|&other| other <= vertex) {
                edges.push((places[other], place));
            }
        }
        let mut colors = vec![1_u64; vertices.len()];
        let mut sums = vec![0_u64; vertices.len()];
        for _ in 0..=ROUNDS {
            for &(one, other) in &edges {
                sums[one] = sums[one].wrapping_add(colors[other]);
                sums[other] = sums[other].wrapping_add(if one == other { 1 << 20 } else { colors[one] });
            }
            for (color, sum) in colors.iter_mut().zip(&mut sums) {
                let mixed = (color.rotate_left(17) ^ std::mem::take(sum)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                *color = mixed ^ mixed >> 29;
            }
        }
        Self { vertices, edges, colors }
    }

    /// Isomorphic parts agree on this, and others seldom do.
    pub fn invariant(&self) -> u64 {
        self.colors.iter().fold(0, |sum, &color| sum.wrapping_add(color))
    }

    /// Whether each colour is used an even number of times, as it is where a symmetry swaps the vertices in pairs.
    pub fn may_pair(&self) -> bool {
        self.colors.iter().fold(0, |xor, color| xor ^ color) == 0
    }

    /// The places of the vertices, so ordered that isomorphic parts become identical.
    fn canonical_order(&self, budget: &Budget) -> Result<Vec<usize>> {
        let by_color = (0..self.colors.len())
            .sorted_unstable_by_key(|&place| self.colors[place])
            .collect_vec();
        let mut ranks = vec![0; by_color.len()];
        let mut count = 0;
        for class in by_color.chunk_by(|&one, &other| self.colors[one] == self.colors[other]) {
            for &place in class.iter() {
                ranks[place] = count;
            }
            count += 1;
        }
        if count as usize == by_color.len() {
            return Ok(by_color);
        }
        let network = Network::new(false, ranks, self.edges.iter().map(|&(one, other)| (one, other, 0)));
        Ok(network
            .symmetry(budget)?
            .order
            .into_iter()
            .map(|place| place as usize)
            .collect())
    }
}

/// One part of each class of isomorphic ones, by board and invariant.
pub struct Twins {
    classes: FxHashMap<(u32, u64), SmallVec<[Count; 1]>>,
    lease: Lease,
}

impl Twins {
    pub fn new(budget: &Budget) -> Self {
        Self { classes: FxHashMap::default(), lease: budget.lease() }
    }

    pub fn insert(&mut self, board: u32, left: &Count, colored: &Colored) -> Result<()> {
        self.classes.entry((board, colored.invariant())).or_default().push(left.clone());
        self.lease.grow(BYTES_PER_CLASS)
    }

    /// The parts that are very likely to be isomorphic to this one.
    pub fn likely(&self, board: u32, colored: &Colored) -> impl Iterator<Item = Part> + use<'_> {
        let alike = self.classes.get(&(board, colored.invariant())).into_iter().flatten();
        alike.map(move |left| Part::Kayles { board, left: left.clone() })
    }
}

/// The image of each vertex of `part`, which is `colored`, under an isomorphism onto `twin`, if there is one.
pub fn isomorphism(
    parts: &Parts,
    part: &Part,
    colored: &Colored,
    twin: &Part,
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    let (Part::Kayles { board, left }, Part::Kayles { board: its_board, left: target }) = (part, twin) else {
        return Ok(None);
    };
    if board != its_board || left.count_ones() != target.count_ones() {
        return Ok(None);
    }
    let board = parts.kayles_board(*board);
    let other = Colored::new(board, target);
    let mut images = vec![0; colored.vertices.len()];
    for (own, image) in colored.canonical_order(budget)?.into_iter().zip(other.canonical_order(budget)?) {
        images[own] = other.vertices[image];
    }
    Ok(board.image(left, &images).is_ok().then_some(images))
}
