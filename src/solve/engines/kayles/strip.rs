//! A long thin component, laid out in a row in which every edge is short (by Cuthill and McKee's method).
//!
//! Most moves cut such a row in two. What is left on each side is a prefix or a suffix of the row, and a few *survivors*: the
//! vertices that lie between the deleted ones. Every prefix and suffix is given a number once, such that equal numbers mean
//! the same graph. A side then gets its number in a step for each survivor, however long it is.
//!
//! A set of places near one place is a *window*: a word in which bit `LONGEST_EDGE` is that place, the lower bits are the
//! places before it, and the higher bits those after it.

use super::components::edges_within;
use crate::base::Bits;
use crate::games::{Kayles, KaylesRules};
use crate::solve::kernel::Interner;
use itertools::Itertools;
use smallvec::SmallVec;

/// No edge is longer, so that a move and the neighbours of all that it deletes lie within one word.
const LONGEST_EDGE: usize = 15;

/// Numbers rows, each by the number of all but its last vertex and that vertex's edges. The empty row is 0.
pub type RowNumbers = Interner<(u64, u32)>;

pub struct Strip {
    rules: KaylesRules,
    vertices: Vec<usize>,
    /// For each place, the window of its neighbours.
    near: Vec<u64>,
    /// For each place, how far the edges from all earlier places reach. A move that ends before that cannot cut the row.
    reach: Vec<usize>,
}

/// The places that a move deletes. `deleted`, like every set about this move, is a window around the place `first`.
#[derive(Clone, Copy)]
pub struct Deletion {
    first: usize,
    last: usize,
    deleted: u64,
}

/// What is left on one side of a move: all places beyond the deleted ones, and some survivors.
#[derive(Clone, Copy)]
pub struct Side {
    is_before: bool,
    deletion: Deletion,
    survivors: u64,
}

/// The numbers of the rows before each place, and of those from each place on, read backwards.
pub struct Affixes {
    prefixes: Vec<u64>,
    suffixes: Vec<u64>,
}

/// The window of all earlier places.
const BEFORE: u64 = (1 << LONGEST_EDGE) - 1;

impl Deletion {
    /// The window of the places beyond the last deleted one.
    fn after(self) -> u64 {
        u64::MAX << (LONGEST_EDGE + self.last - self.first + 1)
    }

    fn survivors(self) -> u64 {
        !(BEFORE | self.deleted | self.after())
    }

    fn place(self, bit: u32) -> usize {
        self.first + bit as usize - LONGEST_EDGE
    }
}

impl Strip {
    /// `None` unless the component is thin.
    pub fn of(game: &Kayles, component: &[usize]) -> Option<Self> {
        let mut lists = vec![SmallVec::<[u32; 4]>::new(); component.len()];
        for (tail, head, _) in edges_within(game, component) {
            lists[tail].push(head as u32);
            lists[head].push(tail as u32);
        }
        let degrees = lists.iter().map(|list| list.len()).collect_vec();
        let around = lists
            .iter()
            .map(|list| list.iter().map(|&next| degrees[next as usize]).sum())
            .collect_vec();
        let thinness = |vertex: &u32| -> (usize, usize) { (degrees[*vertex as usize], around[*vertex as usize]) };
        for list in lists.iter_mut() {
            list.sort_by_key(thinness);
        }
        let far_end = *breadth_first(&lists, 0).last()?;
        let row = breadth_first(&lists, far_end);

        let mut places = vec![0; row.len()];
        for (place, &vertex) in row.iter().enumerate() {
            places[vertex as usize] = place;
        }
        let mut near = vec![0; row.len()];
        let mut reach = vec![0; row.len() + 1];
        for (place, &vertex) in row.iter().enumerate() {
            reach[place + 1] = reach[place];
            for other in lists[vertex as usize].iter().map(|&next| places[next as usize]) {
                if other.abs_diff(place) > LONGEST_EDGE {
                    return None;
                }
                near[place] |= 1 << (LONGEST_EDGE + other - place);
                reach[place + 1] = reach[place + 1].max(other);
            }
        }
        let vertices = row.iter().map(|&vertex| component[vertex as usize]).collect();
        Some(Self { rules: game.rules, vertices, near, reach })
    }

    pub fn moves(&self) -> impl Iterator<Item = Deletion> {
        self.near.iter().enumerate().flat_map(|(place, &near)| {
            let (mates, also) = match self.rules {
                KaylesRules::Node => (1 << LONGEST_EDGE, near),
                KaylesRules::Arc => (near & !BEFORE, 1 << LONGEST_EDGE),
            };
            Bits([mates]).members().map(move |mate| {
                let deleted = also | 1 << mate;
                let low = deleted.trailing_zeros() as usize;
                let high = deleted.ilog2() as usize;
                let first = place + low - LONGEST_EDGE;
                let last = place + high - LONGEST_EDGE;
                Deletion { first, last, deleted: deleted >> low << LONGEST_EDGE }
            })
        })
    }

    /// Whether nine moves in ten cut the row, so that play reaches few different components.
    pub fn mostly_cuts(&self) -> bool {
        10 * self.moves().filter(|&deletion| self.sides(deletion).is_none()).count() <= self.moves().count()
    }

    /// The two sides of a move, unless a path still joins them.
    pub fn sides(&self, deletion: Deletion) -> Option<[Side; 2]> {
        let all_survivors = deletion.survivors();
        let touches = |bit: u32, set: u64| self.near_in(deletion, bit) & set != 0;
        // These are the survivors that a path joins to the prefix.
        let mut before = 0;
        while let Some(bit) = Bits([all_survivors & !before])
            .members()
            .find(|&bit| touches(bit, BEFORE | before))
        {
            before |= 1 << bit;
        }
        let is_joined = self.reach[deletion.first] > deletion.last
            || Bits([before]).members().any(|bit| touches(bit, deletion.after()));
        let side = |is_before, survivors| Side { is_before, deletion, survivors };
        (!is_joined).then(|| [side(true, before), side(false, all_survivors & !before)])
    }

    pub fn affixes(&self, numbers: &RowNumbers) -> Affixes {
        let own = LONGEST_EDGE as u32;
        let count = self.near.len();
        let mut prefixes = vec![0; count + 1];
        let mut suffixes = vec![0; count + 1];
        for (place, back) in (0..count).zip((0..count).rev()) {
            prefixes[place + 1] =
                numbers.number(&(prefixes[place], edge_lengths(self.near[place], BEFORE | 1 << own, own)));
            suffixes[back] = numbers.number(&(suffixes[back + 1], edge_lengths(self.near[back], !BEFORE, own)));
        }
        Affixes { prefixes, suffixes }
    }

    /// Sides with the same number are the same graph.
    pub fn number(&self, side: Side, affixes: &Affixes, numbers: &RowNumbers) -> u64 {
        let Side { is_before, deletion, mut survivors } = side;
        let (mut number, mut kept) = if is_before {
            (affixes.prefixes[deletion.first], BEFORE)
        } else {
            (affixes.suffixes[deletion.last + 1], deletion.after())
        };
        while survivors != 0 {
            let bit = if is_before { survivors.trailing_zeros() } else { survivors.ilog2() };
            survivors &= !(1 << bit);
            kept |= 1 << bit;
            number = numbers.number(&(number, edge_lengths(self.near_in(deletion, bit), kept, bit)));
        }
        number
    }

    pub fn vertices_of(&self, Side { is_before, deletion, survivors }: Side) -> Vec<usize> {
        let beyond = if is_before {
            &self.vertices[..deletion.first]
        } else {
            &self.vertices[deletion.last + 1..]
        };
        beyond
            .iter()
            .copied()
            .chain(Bits([survivors]).members().map(|bit| self.vertices[deletion.place(bit)]))
            .collect()
    }

    pub fn vertices_after(&self, deletion: Deletion) -> Vec<usize> {
        let side = |is_before, survivors| self.vertices_of(Side { is_before, deletion, survivors });
        [side(true, deletion.survivors()), side(false, 0)].concat()
    }

    /// The neighbours of the place at `bit`, in the window of `deletion`.
    fn near_in(&self, deletion: Deletion, bit: u32) -> u64 {
        self.near[deletion.place(bit)] << (bit as usize - LONGEST_EDGE)
    }
}

/// The lengths of the edges from the place `own`, which is at an end of `kept`, as a set of bits. Only places of `kept`
/// count towards a length, so the same graph gives the same set wherever its gaps were.
fn edge_lengths(near: u64, kept: u64, own: u32) -> u32 {
    let distance = |other: u32| (kept & (u64::MAX << own ^ u64::MAX << other)).count_ones();
    Bits([near & kept])
        .members()
        .fold(0, |edges, other| edges | 1 << distance(other))
}

fn breadth_first(lists: &[SmallVec<[u32; 4]>], first: u32) -> Vec<u32> {
    let mut row = vec![first];
    let mut is_seen = vec![false; lists.len()];
    let mut done = 0;
    is_seen[first as usize] = true;
    while let Some(&vertex) = row.get(done) {
        for &next in &lists[vertex as usize] {
            if !is_seen[next as usize] {
                is_seen[next as usize] = true;
                row.push(next);
            }
        }
        done += 1;
    }
    row
}
