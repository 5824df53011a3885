//! Permutations, and the group that some of them generate.

use crate::base::{Budget, Lease, Result};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// A permutation, as the pairs `(point, image)` of the points that it moves.
pub type Permutation = Vec<(u32, u32)>;

/// Changes a map, given as the image of each point, into one that applies `first` before it.
pub fn compose<T: Copy>(images: &mut [T], first: &Permutation) {
    let moved = first.iter().map(|&(_, image)| images[image as usize]).collect_vec();
    for (&(point, _), image) in first.iter().zip(moved) {
        images[point as usize] = image;
    }
}

/// The members of a group on so many points, each as the image of every point.
///
/// They are found breadth first, as they are asked for: the identity, the generators, and then ever longer products. So
/// the first few of a huge group cost little.
pub fn generated_group(
    points: usize,
    generators: Vec<Permutation>,
    budget: &Budget,
) -> impl Iterator<Item = Result<Vec<u32>>> + use<> {
    let identity = (0..points as u32).collect_vec();
    let members = IndexSet::from_iter([identity]);
    let mut closure = Closure {
        generators,
        members,
        multiplied: 0,
        lease: budget.lease(),
        budget: budget.clone(),
    };
    (0..).map_while(move |index| closure.member(index).transpose())
}

struct Closure {
    generators: Vec<Permutation>,
    members: IndexSet<Vec<u32>, FxBuildHasher>,
    /// How many of the first members have been multiplied by every generator.
    multiplied: usize,
    lease: Lease,
    budget: Budget,
}

impl Closure {
    /// The member with this index, unless the group is smaller.
    fn member(&mut self, index: usize) -> Result<Option<Vec<u32>>> {
        while self.members.len() <= index && self.multiplied < self.members.len() {
            self.budget.check()?;
            for generator in &self.generators {
                let mut product = self.members[self.multiplied].clone();
                compose(&mut product, generator);
                let bytes = size_of_val(&product[..]) + 4 * size_of_val(&product);
                if self.members.insert(product) {
                    self.lease.grow(bytes)?;
                }
            }
            self.multiplied += 1;
        }
        Ok(self.members.get_index(index).cloned())
    }
}
