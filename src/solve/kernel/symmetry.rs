//! The symmetries of a board, by which positions that look alike share one entry of the table.
//!
//! A set of vertices is replaced by the least of its images under the board's automorphisms. *Twins*, which have the same
//! neighbours, would make that group huge, so they are dealt with apart: a set is taken to hold the first few of each class.
//! Any symmetry that is missed costs only time.

use crate::base::{Bits, Budget, Result};
use crate::graph::Network;
use itertools::Itertools;

pub struct Automorphism<const WORDS: usize> {
    pub images: Vec<u32>,
    /// For each four bits of a set, their image.
    tables: Vec<[Bits<WORDS>; 16]>,
}

impl<const WORDS: usize> Automorphism<WORDS> {
    fn new(images: Vec<u32>) -> Self {
        let table = |four: &[u32]| {
            std::array::from_fn(|set| {
                (0..)
                    .zip(four)
                    .filter(|(bit, _)| set >> bit & 1 == 1)
                    .map(|(_, &to)| to)
                    .collect()
            })
        };
        Self { tables: images.chunks(4).map(table).collect(), images }
    }

    #[inline(always)]
    pub fn image(&self, set: Bits<WORDS>) -> Bits<WORDS> {
        let mut image = Bits::EMPTY;
        for (tables, mut word) in self.tables.chunks(16).zip(set.0) {
            for table in tables {
                image |= table[word as usize % 16];
                word >>= 4;
            }
        }
        image
    }
}

pub struct Symmetries<const WORDS: usize> {
    /// Some or all of the group, without the identity.
    pub automorphisms: Vec<Automorphism<WORDS>>,
    /// For each class of twins, the sets of its first 0, 1, 2, … members.
    twins: Vec<Vec<Bits<WORDS>>>,
}

impl<const WORDS: usize> Symmetries<WORDS> {
    /// Those of an undirected graph without loops, whose vertices have colours below 4.
    pub fn of(near: &[Bits<WORDS>], colors: &[u32], budget: &Budget) -> Result<Self> {
        assert!(colors.iter().all(|&color| color < 4));
        let order = near.len() as u32;
        let are_twins = |one: u32, other: u32| {
            let differences = near[one as usize] ^ near[other as usize];
            colors[one as usize] == colors[other as usize] && differences.is_subset(Bits::only(one) | Bits::only(other))
        };
        let mut classes: Vec<Vec<u32>> = Vec::new();
        for vertex in 0..order {
            budget.check()?;
            match classes.iter_mut().find(|class| are_twins(class[0], vertex)) {
                Some(class) => class.push(vertex),
                None => classes.push(vec![vertex]),
            }
        }
        let prefixes = |class: &Vec<u32>| (0..=class.len()).map(|end| class[..end].iter().copied().collect()).collect();
        let twins = classes.iter().filter(|class| class.len() > 1).map(prefixes).collect();
        if WORDS > budget.tuning().most_words_permuted {
            return Ok(Self { automorphisms: Vec::new(), twins });
        }

        // Colours keep twins in their order, so that the group is not swamped by their permutations.
        let mut colors = colors.to_vec();
        for (place, &vertex) in classes.iter().flat_map(|class| (0..).zip(class)) {
            colors[vertex as usize] += 4 * place;
        }
        let edges = (0..order)
            .array_combinations()
            .filter(|&[tail, head]| near[tail as usize].has(head));
        let network = Network::new(false, colors, edges.map(|[tail, head]| (tail as usize, head as usize, 0)));
        let group: Vec<Vec<u32>> = network
            .symmetry(budget)?
            .automorphisms(budget)
            .take(budget.tuning().most_automorphisms)
            .try_collect()?;
        Ok(Self {
            automorphisms: group.into_iter().skip(1).map(Automorphism::new).collect(),
            twins,
        })
    }

    /// An isomorphic set, which has the first members of each class of twins.
    #[inline(always)]
    pub fn with_first_twins(&self, set: Bits<WORDS>) -> Bits<WORDS> {
        self.twins.iter().fold(set, |set, firsts| {
            let class = firsts[firsts.len() - 1];
            set & !class | firsts[(set & class).count() as usize]
        })
    }

    /// The least of the sets that are images of this one.
    #[inline(always)]
    pub fn least_image(&self, set: Bits<WORDS>) -> Bits<WORDS> {
        self.automorphisms
            .iter()
            .map(|automorphism| automorphism.image(set))
            .fold(set, Bits::min)
    }
}
