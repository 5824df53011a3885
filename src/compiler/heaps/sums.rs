//! The nimbers of one position's options, each the sum of some entries of the table, and the least that is not among them.
//!
//! To mark each nimber as reached takes a store for each option. But most nimbers below the mex are common, so a sample of
//! the options marks them. The few that are left are looked for one at a time, by vector instructions.

use crate::solve::kernel::marks::mark;
use std::ops::BitXor;

/// What a table keeps its nimbers in.
pub trait Nimber: Copy + Default + Eq + BitXor<Output = Self> + Into<u32> + TryFrom<usize> {
    const MAX: Self;
}

impl Nimber for u8 {
    const MAX: Self = Self::MAX;
}

impl Nimber for u32 {
    const MAX: Self = Self::MAX;
}

/// Sums are made so many at a time, so the table must have as many spare entries at each end.
pub const LANES: usize = 64;
const MOST_AT_ONCE: usize = 16 * LANES;
/// No more sums wait to be marked, so that they stay in the processor's cache.
const MOST_WAITING: usize = 1 << 16;
/// The sample is one sum in so many.
const SAMPLE_STEP: usize = 17;
/// Looking through the sums this often takes about as long as marking them all.
const MOST_PASSES: usize = 24;

#[derive(Default)]
pub struct Sums<N> {
    /// The first `waiting` of these have not been marked.
    sums: Vec<N>,
    waiting: usize,
    is_reached: Vec<bool>,
}

impl<N: Nimber> Sums<N> {
    /// Starts on a position whose options all have nimbers below `bound`.
    pub fn clear(&mut self, bound: usize) {
        self.waiting = 0;
        self.is_reached.clear();
        self.is_reached.resize(bound, false);
    }

    /// Adds `count` options. The index in `table` of each of their parts begins at one of `starts`, and goes up by its step.
    #[inline(always)]
    pub fn add(&mut self, table: &[N], starts: &[i64], steps: &[i64], count: usize) {
        for done in (0..count).step_by(MOST_AT_ONCE) {
            let length = MOST_AT_ONCE.min(count - done);
            let room = length.next_multiple_of(LANES);
            if self.waiting + room > self.sums.len() {
                self.make_room();
            }
            let sums = &mut self.sums[self.waiting..][..room];
            for (part, (&start, &step)) in starts.iter().zip(steps).enumerate() {
                let first = (start + done as i64 * step) as usize;
                // The first part must not even read the old sums, for that would wait for the last row to be stored.
                if part == 0 {
                    combine(sums, length, table, first, step, |_, nimber| nimber);
                } else {
                    combine(sums, length, table, first, step, |sum, nimber| sum ^ nimber);
                }
            }
            self.waiting += length;
        }
    }

    #[cold]
    fn make_room(&mut self) {
        if self.sums.len() < MOST_WAITING {
            self.sums.resize(2 * self.sums.len() + MOST_AT_ONCE, N::default());
        } else {
            self.mark_every(1);
            self.waiting = 0;
        }
    }

    #[inline(always)]
    fn mark_every(&mut self, step: usize) {
        for &sum in self.sums[..self.waiting].iter().step_by(step) {
            self.is_reached[sum.into() as usize] = true;
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+avx512f+avx512bw", "x86_64+avx2"))]
pub fn mex_of<N: Nimber>(options: &mut Sums<N>) -> usize {
    options.mark_every(SAMPLE_STEP);
    let mut sums_left_to_read = MOST_PASSES * options.waiting;
    for nimber in 0..options.is_reached.len() {
        if options.is_reached[nimber] {
            continue;
        }
        let sums = &options.sums[..options.waiting];
        let Some(read) = N::try_from(nimber).ok().and_then(|nimber| read_until(sums, nimber)) else {
            return nimber;
        };
        if read > sums_left_to_read {
            mark("marked all sums");
            options.mark_every(1);
            return options.is_reached.iter().take_while(|&&is_reached| is_reached).count();
        }
        sums_left_to_read -= read;
    }
    options.is_reached.len()
}

/// Combines `length` sums with the entries of `table` from `first` on. With whole blocks of sums, the loops need no slower
/// code for their ends.
#[inline(always)]
fn combine<N: Nimber>(sums: &mut [N], length: usize, table: &[N], first: usize, step: i64, with: impl Fn(N, N) -> N) {
    let room = sums.len();
    if step == 1 {
        let (blocks, _) = table[first..][..room].as_chunks::<LANES>();
        for (sums, nimbers) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(blocks) {
            *sums = std::array::from_fn(|at| with(sums[at], nimbers[at]));
        }
    } else if step == -1 {
        let (blocks, _) = table[first + 1 - room..][..room].as_chunks::<LANES>();
        for (sums, nimbers) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(blocks.iter().rev()) {
            *sums = std::array::from_fn(|at| with(sums[at], nimbers[LANES - 1 - at]));
        }
    } else {
        for (sum, at) in sums[..length].iter_mut().zip(0..) {
            *sum = with(*sum, table[(first as i64 + at * step) as usize]);
        }
    }
}

/// About how many of `sums` come before `nimber`, if it is there.
#[inline(always)]
fn read_until<N: Nimber>(sums: &[N], nimber: N) -> Option<usize> {
    let has_it = |block: &[N]| block.iter().fold(false, |found, &sum| found | (sum == nimber));
    let (blocks, rest) = sums.as_chunks::<{ 4 * LANES }>();
    for (index, block) in blocks.iter().enumerate() {
        if has_it(block) {
            return Some((index + 1) * block.len());
        }
    }
    has_it(rest).then_some(sums.len())
}
