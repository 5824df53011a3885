//! A long thin component, laid out in a row in which every edge is short (by Cuthill and McKee's method).
//!
//! Most moves cut such a row in two. Each side is a start of the row, read from its end, and a few more vertices. So
//! once the starts have been numbered, a side gets its number in a few steps however long it is.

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
    /// For each place, its neighbours, where bit `LONGEST_EDGE` is the place itself.
    near: Vec<u64>,
    /// For each place, the last one with a neighbour before it.
    reach: Vec<usize>,
}

/// The places that a move deletes. Bit `LONGEST_EDGE` of this word, as of the others about it, is the place `first`.
#[derive(Clone, Copy)]
pub struct Deletion {
    first: usize,
    last: usize,
    deleted: u64,
}

/// What is left on one side of a move: all places beyond the deleted ones, and those of `among` them.
#[derive(Clone, Copy)]
pub struct Side {
    is_before: bool,
    deletion: Deletion,
    among: u64,
}

/// The numbers of the rows before each place, and of those from each place on, read backwards.
pub struct Ends([Vec<u64>; 2]);

const BEFORE: u64 = (1 << LONGEST_EDGE) - 1;

impl Deletion {
    fn after(self) -> u64 {
        u64::MAX << (LONGEST_EDGE + self.last - self.first + 1)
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
        let row = breadth_first(&lists, *breadth_first(&lists, 0).last()?);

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
        let left = !(BEFORE | deletion.deleted | deletion.after());
        let touches = |bit: u32, set: u64| self.near_in(deletion, bit) & set != 0;
        let mut before = 0;
        while let Some(bit) = Bits([left & !before]).members().find(|&bit| touches(bit, BEFORE | before)) {
            before |= 1 << bit;
        }
        let is_joined = self.reach[deletion.first] > deletion.last
            || Bits([before]).members().any(|bit| touches(bit, deletion.after()));
        let side = |is_before, among| Side { is_before, deletion, among };
        (!is_joined).then(|| [side(true, before), side(false, left & !before)])
    }

    pub fn ends(&self, numbers: &RowNumbers) -> Ends {
        let own = LONGEST_EDGE as u32;
        let count = self.near.len();
        let mut starts = vec![0; count + 1];
        let mut ends = vec![0; count + 1];
        for (place, back) in (0..count).zip((0..count).rev()) {
            starts[place + 1] = numbers.number(&(starts[place], edges(self.near[place], BEFORE | 1 << own, own)));
            ends[back] = numbers.number(&(ends[back + 1], edges(self.near[back], !BEFORE, own)));
        }
        Ends([starts, ends])
    }

    /// Sides with the same number are the same graph.
    pub fn number(&self, side: Side, Ends([starts, ends]): &Ends, numbers: &RowNumbers) -> u64 {
        let Side { is_before, deletion, mut among } = side;
        let (mut number, mut kept) = if is_before {
            (starts[deletion.first], BEFORE)
        } else {
            (ends[deletion.last + 1], deletion.after())
        };
        while among != 0 {
            let bit = if is_before { among.trailing_zeros() } else { among.ilog2() };
            among &= !(1 << bit);
            kept |= 1 << bit;
            number = numbers.number(&(number, edges(self.near_in(deletion, bit), kept, bit)));
        }
        number
    }

    pub fn vertices_of(&self, Side { is_before, deletion, among }: Side) -> Vec<usize> {
        let beyond = if is_before {
            &self.vertices[..deletion.first]
        } else {
            &self.vertices[deletion.last + 1..]
        };
        beyond
            .iter()
            .copied()
            .chain(Bits([among]).members().map(|bit| self.vertices[deletion.place(bit)]))
            .collect()
    }

    pub fn vertices_after(&self, deletion: Deletion) -> Vec<usize> {
        let among = !(BEFORE | deletion.deleted | deletion.after());
        let side = |is_before, among| self.vertices_of(Side { is_before, deletion, among });
        [side(true, among), side(false, 0)].concat()
    }

    fn near_in(&self, deletion: Deletion, bit: u32) -> u64 {
        self.near[deletion.place(bit)] << (bit as usize - LONGEST_EDGE)
    }
}

/// The edges from the place `own`, which is at an end of `kept`: a bit for how far each goes within `kept`.
fn edges(near: u64, kept: u64, own: u32) -> u32 {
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
        let near = lists[vertex as usize].iter().copied();
        row.extend(near.filter(|&next| !std::mem::replace(&mut is_seen[next as usize], true)));
        done += 1;
    }
    row
}
