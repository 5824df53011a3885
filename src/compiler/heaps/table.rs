//! The nimbers of all positions up to some heaps, each found as a mex after those below it.
//!
//! A position's index is affine in its arguments. So the innermost loop of a line reads the table at fixed steps, and takes
//! about a nanosecond for each option. It stays outside the kernel because Crosscut is 50 times as fast with it.

use super::rules::{Affine, AffineRules, LARGEST_NUMBER, Line, MOST_ARGUMENTS};
use crate::base::{Budget, Lease, Result};
use crate::solve::kernel::marks::mark;
use itertools::Itertools;
use smallvec::SmallVec;

const UNKNOWN: u32 = u32::MAX;
/// The innermost loop is taken so many options at a time.
const CHUNK: usize = 256;

/// Some move leads to a position that does not come earlier in the table.
struct OutOfOrder;

pub struct HeapTable {
    pub rules: AffineRules,
    /// The least and the greatest value of each argument that there is room for.
    extents: Vec<[i64; 2]>,
    nimbers: Vec<u32>,
    /// The next power of two above every nimber so far, and so above every sum of them.
    nimber_bound: usize,
    most_positions: i64,
    lease: Lease,
}

/// A line, as forms whose values are kept up while its loops turn. They come in this order: two bounds for each loop, the
/// guards, what must not be negative if the option is to come earlier, and the index of each part.
struct Plan {
    forms: Vec<Affine>,
    is_mirrored: Vec<bool>,
    guards: std::ops::Range<usize>,
    first_index: usize,
}

type Values = SmallVec<[i64; 32]>;

impl HeapTable {
    pub fn new(rules: AffineRules, budget: &Budget) -> Self {
        Self {
            rules,
            extents: Vec::new(),
            nimbers: Vec::new(),
            nimber_bound: 1,
            most_positions: budget.tuning().largest_heap_table.min(LARGEST_NUMBER as usize) as i64,
            lease: budget.lease(),
        }
    }

    /// Whether the arguments that no move changes are those of the table.
    pub fn has_board_of(&self, root: &[i64]) -> bool {
        let mut arguments = self.extents.iter().zip(root).zip(&self.rules.is_heap);
        arguments.all(|((extent, argument), is_heap)| *is_heap || extent[0] == *argument)
    }

    /// Gives `None` if the table would be too large, or cannot be filled in order. No argument may be negative.
    pub fn nimber(&mut self, root: &[i64], budget: &Budget) -> Result<Option<u32>> {
        if !self.make_room(root) {
            return Ok(None);
        }
        if self.nimbers[self.index(root)] != UNKNOWN {
            return Ok(Some(self.nimbers[self.index(root)]));
        }
        mark("a table of heaps");
        let plans = self.rules.lines.iter().map(|line| self.plan(line)).collect_vec();
        let below = self.extents.iter().zip(root).map(|(extent, &most)| extent[0]..=most);
        let mut is_reached = Vec::new();
        for position in below.multi_cartesian_product() {
            let index = self.index(&position);
            if self.nimbers[index] != UNKNOWN {
                continue;
            }
            let nimber = match self.by_symmetry(&position) {
                Some(nimber) => nimber,
                None => match self.mex(&position, &plans, &mut is_reached, budget)? {
                    Ok(nimber) => nimber,
                    Err(OutOfOrder) => return Ok(None),
                },
            };
            self.nimbers[index] = nimber;
            self.nimber_bound = self.nimber_bound.max((nimber as usize + 1).next_power_of_two());
        }
        Ok(Some(self.nimbers[self.index(root)]))
    }

    fn has_room_for(&self, position: &[i64]) -> bool {
        let fits = |(&[least, most], argument): (&[i64; 2], &i64)| (least..=most).contains(argument);
        !self.nimbers.is_empty() && self.extents.iter().zip(position).all(fits)
    }

    fn index(&self, position: &[i64]) -> usize {
        let digits = self.extents.iter().zip(position);
        digits.fold(0, |index, ([least, most], argument)| index * (most - least + 1) + argument - least) as usize
    }

    /// A heap that has outgrown the table gets twice the room, so that a sweep seldom copies it.
    fn make_room(&mut self, root: &[i64]) -> bool {
        if self.has_room_for(root) {
            return true;
        }
        if root.iter().any(|&argument| argument >= LARGEST_NUMBER) {
            return false;
        }
        let extent = |(index, &argument): (usize, &i64)| match self.extents.get(index) {
            _ if !self.rules.is_heap[index] => [argument, argument],
            Some(&[_, most]) if argument > most => [0, argument.max(2 * most)],
            Some(&extent) => extent,
            None => [0, argument],
        };
        let extents = root.iter().enumerate().map(extent).collect_vec();
        let size = extents
            .iter()
            .fold(1, |size: i64, [least, most]| size.saturating_mul(most - least + 1));
        if size > self.most_positions
            || self
                .lease
                .grow((size as usize - self.nimbers.len()) * size_of::<u32>())
                .is_err()
        {
            return false;
        }
        let old_extents = std::mem::replace(&mut self.extents, extents);
        let old_nimbers = std::mem::replace(&mut self.nimbers, vec![UNKNOWN; size as usize]);
        let old_positions = old_extents
            .into_iter()
            .map(|[least, most]| least..=most)
            .multi_cartesian_product();
        for (nimber, position) in old_nimbers.into_iter().zip(old_positions) {
            let index = self.index(&position);
            self.nimbers[index] = nimber;
        }
        true
    }

    fn by_symmetry(&self, position: &[i64]) -> Option<u32> {
        self.rules.exchanges.iter().find_map(|&[a, b]| {
            let mut image = SmallVec::<[i64; MOST_ARGUMENTS]>::from_slice(position);
            image.swap(a, b);
            let nimber = self.has_room_for(&image).then(|| self.nimbers[self.index(&image)])?;
            (nimber != UNKNOWN).then(|| mark("exchanged heaps")).map(|()| nimber)
        })
    }

    fn plan(&self, line: &Line) -> Plan {
        let index_of = |arguments: &[Affine]| {
            let digits = self.extents.iter().zip(arguments);
            digits.fold(Affine::default(), |index, (&[least, most], argument)| {
                argument.plus(most - least + 1, index).plus(-1, Affine::constant(least))
            })
        };
        let own = (0..self.extents.len()).map(Affine::variable).collect_vec();
        let mut conditions = Vec::new();
        for part in &line.parts {
            for (argument, own) in part.iter().zip(&own) {
                conditions.extend([*argument, own.plus(-1, *argument)]);
            }
            conditions.push(index_of(&own).plus(-1, index_of(part)).plus(-1, Affine::constant(1)));
        }
        conditions.sort();
        conditions.dedup();

        let mut forms = line.loops.concat();
        let guards = forms.len()..forms.len() + line.guards.len();
        forms.extend(line.guards.iter().chain(&conditions));
        let first_index = forms.len();
        forms.extend(line.parts.iter().map(|part| index_of(part)));
        let is_mirrored = (0..line.loops.len()).map(|index| line.is_mirrored(index)).collect();
        Plan { forms, is_mirrored, guards, first_index }
    }

    fn mex(
        &self,
        position: &[i64],
        plans: &[Plan],
        is_reached: &mut Vec<bool>,
        budget: &Budget,
    ) -> Result<Result<u32, OutOfOrder>> {
        is_reached.clear();
        is_reached.resize(self.nimber_bound, false);
        budget.count_positions(1);
        for plan in plans {
            let value =
                |form: &Affine| form.constant + form.factors.iter().zip(position).map(|(a, b)| a * b).sum::<i64>();
            if self
                .list(plan, 0, &plan.forms.iter().map(value).collect(), is_reached, budget)?
                .is_err()
            {
                return Ok(Err(OutOfOrder));
            }
        }
        Ok(Ok(is_reached.iter().take_while(|&&is_reached| is_reached).count() as u32))
    }

    /// Marks the nimbers of the options that the loops from `depth` on give.
    fn list(
        &self,
        plan: &Plan,
        depth: usize,
        values: &Values,
        is_reached: &mut [bool],
        budget: &Budget,
    ) -> Result<Result<(), OutOfOrder>> {
        budget.check()?;
        let loops = plan.is_mirrored.len();
        let is_innermost = depth + 1 >= loops;
        let [first, mut last] = if loops == 0 {
            [0, 0]
        } else {
            [values[2 * depth], values[2 * depth + 1]]
        };
        if first > last || is_innermost && values[plan.guards.clone()].iter().any(|&guard| guard < 0) {
            return Ok(Ok(()));
        }
        if first < -LARGEST_NUMBER || last > LARGEST_NUMBER {
            return Ok(Err(OutOfOrder));
        }
        if plan.is_mirrored.get(depth) == Some(&true) {
            mark("half a loop");
            last = first + (last - first) / 2;
        }

        let steps: Values = plan.forms.iter().map(|form| form.factors[MOST_ARGUMENTS + depth]).collect();
        let mut values: Values = values.iter().zip(&steps).map(|(value, step)| value + first * step).collect();
        if is_innermost {
            // What is affine, and holds at both ends of a range, holds all the way between.
            let holds = |at: usize| values[at] >= 0 && values[at] + (last - first) * steps[at] >= 0;
            if !(plan.guards.end..plan.first_index).all(holds) {
                return Ok(Err(OutOfOrder));
            }
            let parts = plan.first_index..;
            mark_sums(&self.nimbers, &values[parts.clone()], &steps[parts], (last - first + 1) as usize, is_reached);
            return Ok(Ok(()));
        }
        for _ in first..=last {
            if self.list(plan, depth + 1, &values, is_reached, budget)?.is_err() {
                return Ok(Err(OutOfOrder));
            }
            for (value, step) in values.iter_mut().zip(&steps) {
                *value += step;
            }
        }
        Ok(Ok(()))
    }
}

/// Marks the nimbers of `count` sums. The index of each part starts at one of `starts`, and goes up by its step.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn mark_sums(nimbers: &[u32], starts: &[i64], steps: &[i64], count: usize, is_reached: &mut [bool]) {
    let mut chunk = [0; CHUNK];
    for done in (0..count).step_by(CHUNK) {
        let sums = &mut chunk[..CHUNK.min(count - done)];
        sums.fill(0);
        for (&start, &step) in starts.iter().zip(steps) {
            let first = (start + done as i64 * step) as usize;
            let length = sums.len();
            match step {
                1 => add_to(sums, nimbers[first..][..length].iter()),
                -1 => add_to(sums, nimbers[first + 1 - length..=first].iter().rev()),
                _ => add_to(sums, (0..length as i64).map(|at| &nimbers[(first as i64 + at * step) as usize])),
            }
        }
        for &sum in &*sums {
            is_reached[sum as usize] = true;
        }
    }
}

#[inline(always)]
fn add_to<'a>(sums: &mut [u32], nimbers: impl Iterator<Item = &'a u32>) {
    for (sum, nimber) in sums.iter_mut().zip(nimbers) {
        *sum ^= nimber;
    }
}
