//! Canonical images of sets of points under a group that is too large to list.
//!
//! A *stabiliser chain* (Sims) has a base point at each level, and for each point of its orbit a member of the group that
//! takes that point to the base and fixes all earlier ones. A set is made canonical by choosing, level by level, which
//! point goes to the base. The choice is by colour refinement, as in canonical labelling: a point's colour sums up how it
//! stands to each member of the set, where pairs of points are told apart by their orbits.
//!
//! It never backtracks. So where two points get one colour without being symmetric, images of one set may differ. Every
//! image is still one under the group, which is all that a search needs to be right.

use super::{Orbits, Permutation};
use crate::base::{Budget, Result};
use fastrand::Rng;
use itertools::Itertools;
use smallvec::SmallVec;

const MOST_POINTS: usize = 512;
/// The points of all orbits, times the number of points. An image takes up to about this many steps.
const MOST_STEPS: usize = 1 << 18;
/// The chain is taken to be complete once so many random members in a row are in it. If it is not, it is a subgroup's.
const SIFTS_IN_A_ROW: usize = 24;

type Images = Box<[u16]>;

pub struct Chain {
    levels: Vec<Level>,
    points: usize,
    /// For each pair of points, a random number that stands for its orbit.
    relations: Vec<u32>,
}

struct Level {
    base: u16,
    generators: Vec<Images>,
    orbit: Vec<u16>,
    /// For each point of the orbit, a member that takes it to the base.
    to_base: Vec<Option<Images>>,
}

/// First one, and then the other.
fn product(first: &[u16], second: &[u16]) -> Images {
    first.iter().map(|&point| second[usize::from(point)]).collect()
}

fn inverse(images: &[u16]) -> Images {
    let mut inverse = vec![0; images.len()];
    for (&image, point) in images.iter().zip(0..) {
        inverse[usize::from(image)] = point;
    }
    inverse.into()
}

/// The result is odd, so that a product with it loses nothing.
fn scrambled(color: u32) -> u32 {
    let mixed = (color ^ color >> 16).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 13) | 1
}

impl Level {
    fn new(base: u16, points: usize) -> Self {
        let mut to_base = vec![None; points];
        to_base[usize::from(base)] = Some((0..points as u16).collect());
        Self { base, generators: Vec::new(), orbit: vec![base], to_base }
    }

    fn add_generator(&mut self, generator: &Images) {
        self.generators.push(generator.clone());
        let mut next = 0;
        while let Some(&point) = self.orbit.get(next) {
            for generator in &self.generators {
                let image = generator[usize::from(point)];
                if self.to_base[usize::from(image)].is_none()
                    && let Some(onward) = &self.to_base[usize::from(point)]
                {
                    self.to_base[usize::from(image)] = Some(product(&inverse(generator), onward));
                    self.orbit.push(image);
                }
            }
            next += 1;
        }
    }
}

impl Chain {
    /// Builds it from random members of the group (the random Schreier-Sims method). Gives `None` if images would be slow.
    pub fn new(points: usize, generators: &[Permutation], budget: &Budget) -> Result<Option<Self>> {
        if points > MOST_POINTS || generators.is_empty() {
            return Ok(None);
        }
        let listed = |moved: &Permutation| {
            let mut images: Images = (0..points as u16).collect();
            for &(point, image) in moved {
                images[point as usize] = image as u16;
            }
            images
        };
        let mut members = generators.iter().map(listed).collect_vec();
        let mut chain = Self {
            levels: Vec::new(),
            points,
            relations: relations(points, &members),
        };
        for generator in &members {
            chain.add(generator.clone());
        }

        // Products of the members replace them, which soon makes them random (Celler and others).
        let mut rng = Rng::with_seed(0);
        let mut running = members[0].clone();
        let mut in_a_row = 0;
        while in_a_row < SIFTS_IN_A_ROW + members.len() {
            budget.check()?;
            let [one, other] = [(); 2].map(|()| rng.usize(..members.len()));
            if one != other {
                members[one] = product(&members[one], &members[other]);
            }
            running = product(&running, &members[one]);
            in_a_row = if chain.add(running.clone()) { 0 } else { in_a_row + 1 };
            if chain.levels.iter().map(|level| level.orbit.len() * points).sum::<usize>() > MOST_STEPS {
                return Ok(None);
            }
        }
        Ok(Some(chain))
    }

    /// Says whether the member was new.
    fn add(&mut self, mut member: Images) -> bool {
        let mut depth = 0;
        while let Some(level) = self.levels.get(depth)
            && let Some(back) = &level.to_base[usize::from(member[usize::from(level.base)])]
        {
            member = product(&member, back);
            depth += 1;
        }
        if depth == self.levels.len() {
            let Some(moved) = (0..).zip(&member).position(|(point, &image)| point != image) else {
                return false;
            };
            self.levels.push(Level::new(moved as u16, self.points));
        }
        for level in &mut self.levels[..=depth] {
            level.add_generator(&member);
        }
        true
    }

    #[inline]
    fn relations_of(&self, point: u16) -> &[u32] {
        &self.relations[usize::from(point) * self.points..][..self.points]
    }

    /// How a point stands to the members of a set, which have these colours.
    #[inline]
    fn color(&self, point: u16, set: &[u16], colors: &[u32]) -> u32 {
        let relations = self.relations_of(point);
        let terms = set
            .iter()
            .zip(colors)
            .map(|(&member, color)| relations[usize::from(member)].wrapping_mul(*color));
        terms.fold(0, u32::wrapping_add)
    }

    fn refine(&self, set: &[u16], colors: &mut SmallVec<[u32; 64]>) {
        *colors = set.iter().map(|&member| scrambled(self.color(member, set, colors))).collect();
    }

    /// Replaces each point of a set by its image.
    pub fn make_canonical(&self, set: &mut [u16]) {
        let mut colors = SmallVec::from_elem(1, set.len());
        self.refine(set, &mut colors);
        self.refine(set, &mut colors);
        for level in &self.levels {
            let mut best = (0, level.base);
            let mut is_tied = false;
            for &point in &level.orbit {
                let color = self.color(point, set, &colors);
                is_tied = color == best.0 || is_tied && color < best.0;
                if color > best.0 {
                    best = (color, point);
                }
            }
            if let Some(images) = &level.to_base[usize::from(best.1)] {
                for member in set.iter_mut() {
                    *member = images[usize::from(*member)];
                }
            }

            // The choice between tied points tells the others apart.
            if is_tied {
                let relations = self.relations_of(level.base);
                for (color, &member) in colors.iter_mut().zip(&*set) {
                    *color = scrambled(*color ^ relations[usize::from(member)]);
                }
                self.refine(set, &mut colors);
            }
        }
    }
}

fn relations(points: usize, generators: &[Images]) -> Vec<u32> {
    let mut orbits = Orbits::new(points * points);
    for images in generators {
        let image_of = |pair: usize| usize::from(images[pair / points]) * points + usize::from(images[pair % points]);
        let pairs = (0..points * points).map(|pair| (pair as u32, image_of(pair) as u32));
        orbits.absorb(&pairs.filter(|(pair, image)| pair != image).collect());
    }
    (0..(points * points) as u32)
        .map(|pair| Rng::with_seed(orbits.least(pair).into()).u32(..))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The permutations of the vertices of a complete graph, on its edges. There are 156 graphs on 6 vertices.
    #[test]
    fn the_graphs_on_six_vertices_have_about_as_many_images_as_shapes() {
        let edges: Vec<(u32, u32)> = (0..6).array_combinations().map(|[u, v]| (u, v)).collect();
        let on_edges = |map: [u32; 6]| -> Permutation {
            let image = |&(u, v): &(u32, u32)| {
                let (u, v) = (map[u as usize], map[v as usize]);
                edges.iter().position(|&edge| edge == (u.min(v), u.max(v))).unwrap() as u32
            };
            (0..).zip(edges.iter().map(image)).collect()
        };
        let generators = [on_edges([1, 0, 2, 3, 4, 5]), on_edges([1, 2, 3, 4, 5, 0])];
        let chain = Chain::new(15, &generators, &Budget::default()).unwrap().unwrap();
        let degrees = |set: &[u16]| {
            let ends = set.iter().flat_map(|&edge| <[u32; 2]>::from(edges[usize::from(edge)]));
            ends.counts().into_values().sorted().collect_vec()
        };
        let images = (0..15).powerset().map(|graph: Vec<u16>| {
            let mut image = graph.clone();
            chain.make_canonical(&mut image);
            image.sort_unstable();
            assert_eq!(degrees(&image), degrees(&graph));
            image
        });
        let count = images.unique().count();
        assert!((156..=165).contains(&count), "{count}");
    }
}
