//! A distance for each node and place, kept as one set of positions for each binary digit.
//!
//! Distances seldom need many digits, and a whole set of places is given its distance in a few instructions.

use crate::base::{Lease, Result};

pub struct Distances {
    /// The positions whose distance has each digit, from the lowest.
    planes: Vec<Vec<u64>>,
    /// The set of one node takes so many bits, and does not straddle a word unless it fills it.
    bits_per_node: usize,
    words_per_plane: usize,
    lease: Lease,
}

impl Distances {
    pub fn new(places: usize, lease: Lease) -> Self {
        let bits_per_node = if places < 64 {
            places.next_power_of_two()
        } else {
            places.next_multiple_of(64)
        };
        Self { planes: Vec::new(), bits_per_node, words_per_plane: 0, lease }
    }

    /// Makes room for so many nodes, at distances up to `farthest`.
    pub fn make_room(&mut self, nodes: usize, farthest: u32) -> Result<()> {
        let digits = self.planes.len().max((u32::BITS - farthest.leading_zeros()) as usize);
        let words = (nodes * self.bits_per_node).div_ceil(64);
        let added = digits * words - self.planes.len() * self.words_per_plane;
        if added > 0 {
            self.lease.grow(added * size_of::<u64>())?;
            self.words_per_plane = words;
            self.planes.resize(digits, Vec::new());
            for plane in &mut self.planes {
                plane.resize(words, 0);
            }
        }
        Ok(())
    }

    /// It is 0 where none has been set.
    pub fn get(&self, node: usize, place: usize) -> u32 {
        let bit = node * self.bits_per_node + place;
        let digits = self.planes.iter().map(|plane| (plane[bit / 64] >> (bit % 64) & 1) as u32);
        digits.rfold(0, |distance, digit| 2 * distance + digit)
    }

    /// None of the `places` may have another distance already.
    #[inline(always)]
    pub fn set(&mut self, node: usize, places: &[u64], mut distance: u32) {
        let first = node * self.bits_per_node;
        while distance != 0 {
            let plane = &mut self.planes[distance.trailing_zeros() as usize];
            for (word, places) in plane[first / 64..].iter_mut().zip(places) {
                *word |= places << (first % 64);
            }
            distance &= distance - 1;
        }
    }
}
