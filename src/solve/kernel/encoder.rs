//! Keys for the components of a graph with coloured vertices, so that isomorphic ones mostly share a table entry.
//!
//! A key writes out the whole component, so equal keys always mean isomorphic graphs. Hashes from colour refinement only
//! choose the order of its vertices, which is breadth first. For each vertex the key holds:
//!
//! ```text
//! | a 1 for each new neighbour | 0 | its colour | 0, or 1 and a bit for each vertex since its parent |
//! ```

use super::marks::mark;
use crate::base::{Bits, Budget};

/// The place of a vertex that the walk has not yet left.
const UNPLACED: u32 = u32::MAX / 2;

/// The key of a set that is not encoded. It differs from every encoded one, and needs one bit more than the set.
#[inline(always)]
pub fn plain_key<const WORDS: usize>(set: Bits<WORDS>, key: &mut [u64]) {
    debug_assert!(set.members().all(|member| (member as usize) < 64 * key.len() - 1));
    for (word, bits) in key.iter_mut().zip(set.0) {
        *word = bits;
    }
    key[key.len() - 1] |= 1 << 63;
}

#[derive(Clone, Copy)]
struct Vertex {
    /// Where its neighbours lie in `fours`.
    start: u32,
    end: u32,
    color: u32,
}

/// One thread's encoder for one graph of fewer than 65,536 vertices.
#[derive(Clone)]
pub struct ComponentEncoder {
    vertices: Vec<Vertex>,
    /// Neighbours in groups of four, which makes loops predictable. One vertex past the last pads the groups.
    fours: Vec<[u16; 4]>,
    color_bits: u32,
    longest_short_code: u32,
    /// Two rounds of each vertex's hash, which are zero outside the component.
    hashes: [Vec<u32>; 2],
    places: Vec<u32>,
    members: Vec<u32>,
    /// A hash in the high half, and its vertex in the low.
    queue: Vec<u64>,
}

impl ComponentEncoder {
    /// `near` has the neighbours of each vertex, without itself. Colours should be small, since each is written out.
    pub fn new<const WORDS: usize>(near: &[Bits<WORDS>], colors: &[u32], budget: &Budget) -> Self {
        Self::of_lists(near.iter().map(|near| near.members()), colors, budget)
    }

    /// The same, for a graph of any size.
    pub fn of_lists(near: impl Iterator<Item = impl Iterator<Item = u32>>, colors: &[u32], budget: &Budget) -> Self {
        let order = colors.len();
        let mut fours = Vec::new();
        let mut vertices = Vec::new();
        assert!(order < 1 << 16);
        for (near, &color) in near.zip(colors) {
            let start = fours.len() as u32;
            let mut members = near.peekable();
            while fours.len() as u32 == start || members.peek().is_some() {
                fours.push(std::array::from_fn(|_| members.next().unwrap_or(order as u32) as u16));
            }
            vertices.push(Vertex { start, end: fours.len() as u32, color });
        }
        Self {
            vertices,
            fours,
            color_bits: u32::BITS - colors.iter().fold(0, |all, color| all | color).leading_zeros(),
            longest_short_code: budget.tuning().longest_short_code as u32,
            hashes: [vec![0; order + 1], vec![0; order + 1]],
            places: vec![UNPLACED; order + 1],
            members: Vec::with_capacity(order),
            queue: vec![0; order + 1],
        }
    }

    /// Writes a connected set, which is not empty, into `key`, which is zeros. If it does not fit, this says false and leaves the zeros.
    #[inline(always)]
    pub fn encode<const WORDS: usize>(&mut self, component: Bits<WORDS>, key: &mut [u64]) -> bool {
        self.members.clear();
        component.each(|vertex| self.members.push(vertex));
        self.encode_members(key)
    }

    /// About how many bits `encode` needs for a connected set.
    pub fn length<const WORDS: usize>(&mut self, component: Bits<WORDS>) -> usize {
        64 * self.whole_key(component.members()).len()
    }

    /// The key of a connected set, in as many words as it takes.
    pub fn whole_key(&mut self, component: impl Iterator<Item = u32>) -> Vec<u64> {
        self.members.clear();
        self.members.extend(component);
        let mut key = vec![0; self.members.len() / 8 + 1];
        while !self.encode_members(&mut key) {
            key.resize(2 * key.len(), 0);
        }
        key.truncate(key.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1));
        key
    }

    fn encode_members(&mut self, key: &mut [u64]) -> bool {
        if self.members.len() * (3 + self.color_bits as usize) > 64 * key.len() {
            return false;
        }
        for &vertex in &self.members {
            self.hashes[0][vertex as usize] = 1 + 15 * self.vertices[vertex as usize].color;
        }
        for _ in 0..2 {
            self.refine::<0>();
            self.refine::<1>();
        }
        let root = self.refine::<0>();
        let fits = self.walk(root, key);
        for vertex in self.members.iter().map(|&vertex| vertex as usize) {
            self.hashes[0][vertex] = 0;
            self.hashes[1][vertex] = 0;
            self.places[vertex] = UNPLACED;
        }
        if !fits {
            key.fill(0);
        }
        fits
    }

    /// Gives each vertex a hash of its own and its neighbours'. Returns the least, as an entry of the queue.
    #[inline(always)]
    fn refine<const FROM: usize>(&mut self) -> u64 {
        let [even, odd] = &mut self.hashes;
        let (old, new) = if FROM == 0 {
            (&even[..], &mut odd[..])
        } else {
            (&odd[..], &mut even[..])
        };
        let mut least = u64::MAX;
        for &vertex in &self.members {
            let Vertex { start, end, .. } = self.vertices[vertex as usize];
            let mut sum = old[vertex as usize].rotate_left(7);
            for four in &self.fours[start as usize..end as usize] {
                sum = four.iter().fold(sum, |sum, &next| sum.wrapping_add(old[usize::from(next)]));
            }
            let hash = sum.wrapping_mul(0x2545_f491).rotate_left(13) | 256;
            new[vertex as usize] = hash;
            least = least.min(u64::from(hash) << 32 | u64::from(vertex));
        }
        least
    }

    #[inline(always)]
    fn walk(&mut self, root: u64, key: &mut [u64]) -> bool {
        let unseen = &mut self.hashes[1][..];
        let places = &mut self.places[..];
        let queue = &mut self.queue[..];
        queue[0] = root;
        unseen[root as u32 as usize] = 0;
        let mut head = 0u32;
        let mut tail = 1;
        let mut length = 0;
        while (head as usize) < tail {
            // 1. Queue the new neighbours by their hashes. `links` gets a bit for how far back each old one lies.
            let vertex = queue[head as usize] as u32 as usize;
            let first = tail;
            let Vertex { start, end, color } = self.vertices[vertex];
            let near = self.fours[start as usize..end as usize].as_flattened();
            let mut parent = head;
            let mut links = 0;
            for &next in near {
                let hash = std::mem::take(&mut unseen[usize::from(next)]);
                queue[tail] = u64::from(hash) << 32 | u64::from(next);
                tail += usize::from(hash != 0);
                parent = parent.min(places[usize::from(next)]);
                links |= 1u64.unbounded_shl(head.wrapping_sub(places[usize::from(next)]));
            }
            match &mut queue[first..tail] {
                [] | [_] => {}
                [one, other] => (*one, *other) = ((*one).min(*other), (*one).max(*other)),
                children => children.sort_unstable(),
            }

            // 2. Write the vertex's code. The last bit of the key is kept for `plain_key`.
            let children = (tail - first) as u32;
            let distance = head - parent;
            let before_links = children + 1 + self.color_bits;
            let is_short = before_links + distance < self.longest_short_code;
            let others = || {
                near.iter()
                    .map(|&next| places[usize::from(next)])
                    .filter(|&at| parent < at && at < head)
            };
            links &= !1u64.unbounded_shl(distance);
            let has_links = if is_short { links != 0 } else { others().next().is_some() };
            let end = length + before_links + if has_links { distance } else { 1 };
            if end as usize >= 64 * key.len() {
                return false;
            }
            if is_short {
                let code = ((links | u64::from(has_links)) << self.color_bits | u64::from(color)) << (children + 1);
                write(key, length, code | ((1 << children) - 1));
            } else {
                mark("long code");
                for at in length..length + children {
                    write(key, at, 1);
                }
                write(key, length + children + 1, u64::from(has_links) << self.color_bits | u64::from(color));
                for place in others() {
                    write(key, length + before_links + head - place, 1);
                }
            }
            places[vertex] = head;
            length = end;
            head += 1;
        }
        assert_eq!(tail, self.members.len(), "only a connected set can be encoded");
        true
    }
}

#[inline(always)]
fn write(key: &mut [u64], at: u32, bits: u64) {
    let word = at as usize / 64;
    let spread = u128::from(bits) << (at % 64);
    key[word] |= spread as u64;
    if let Some(next) = key.get_mut(word + 1) {
        *next |= (spread >> 64) as u64;
    }
}
