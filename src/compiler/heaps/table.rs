//! The nimbers of all positions up to some heaps, each found as a mex after those below it.
//!
//! It takes a fraction of a nanosecond for each option, and stays outside the kernel because Crosscut is 100 times as fast with it.

use super::plan::Plan;
use super::rules::{Affine, AffineRules, LARGEST_NUMBER, Line, MOST_ARGUMENTS};
use super::sums::{LANES, Nimber, Sums, mex_of};
use crate::base::{Budget, Lease, Result};
use crate::solve::kernel::marks::mark;
use itertools::Itertools;
use smallvec::SmallVec;

/// Nimbers are kept in bytes for as long as they fit, since one instruction then adds four times as many.
pub enum HeapTable {
    Narrow(Table<u8>),
    Wide(Table<u32>),
}

/// Why a table has no nimber for a position.
enum Gap {
    /// The table would be too large, or cannot be filled in order.
    Lasting,
    NimberTooLarge,
}

impl HeapTable {
    pub fn new(rules: AffineRules, budget: &Budget) -> Self {
        Self::Narrow(Table::new(rules, budget))
    }

    /// Whether the arguments that no move changes are those of the table.
    pub fn has_board_of(&self, root: &[i64]) -> bool {
        match self {
            Self::Narrow(table) => table.has_board_of(root),
            Self::Wide(table) => table.has_board_of(root),
        }
    }

    /// Gives `None` if the table would be too large, or cannot be filled in order. No argument may be negative.
    pub fn nimber(&mut self, root: &[i64], budget: &Budget) -> Result<Option<u32>> {
        match self {
            Self::Wide(table) => Ok(table.nimber(root, budget)?.ok()),
            Self::Narrow(table) => match table.nimber(root, budget)? {
                Err(Gap::NimberTooLarge) => {
                    mark("wider nimbers");
                    *self = Self::Wide(Table::new(table.rules.clone(), budget));
                    self.nimber(root, budget)
                }
                found => Ok(found.ok()),
            },
        }
    }
}

pub struct Table<N> {
    rules: AffineRules,
    /// The least and the greatest value of each argument that there is room for.
    extents: Vec<[i64; 2]>,
    /// It has `LANES` spare entries at each end.
    nimbers: Vec<N>,
    /// The next power of two above every nimber so far, and so above every sum of them.
    nimber_bound: usize,
    most_positions: i64,
    lease: Lease,
}

impl<N: Nimber> Table<N> {
    const UNKNOWN: N = N::MAX;

    fn new(rules: AffineRules, budget: &Budget) -> Self {
        Self {
            rules,
            extents: Vec::new(),
            nimbers: Vec::new(),
            nimber_bound: 1,
            most_positions: budget.tuning().largest_heap_table.min(LARGEST_NUMBER as usize) as i64,
            lease: budget.lease(),
        }
    }

    fn has_board_of(&self, root: &[i64]) -> bool {
        let mut arguments = self.extents.iter().zip(root).zip(&self.rules.is_heap);
        arguments.all(|((extent, argument), is_heap)| *is_heap || extent[0] == *argument)
    }

    fn nimber(&mut self, root: &[i64], budget: &Budget) -> Result<Result<u32, Gap>> {
        if !self.make_room(root) {
            return Ok(Err(Gap::Lasting));
        }
        if self.nimbers[self.index(root)] != Self::UNKNOWN {
            return Ok(Ok(self.nimbers[self.index(root)].into()));
        }
        mark("a table of heaps");
        let plans = self.rules.lines.iter().map(|line| self.plan(line)).collect_vec();
        let below = self.extents.iter().zip(root).map(|(extent, &most)| extent[0]..=most);
        let mut sums = Sums::default();
        for position in below.multi_cartesian_product() {
            let index = self.index(&position);
            if self.nimbers[index] != Self::UNKNOWN {
                continue;
            }
            let nimber = match self.by_symmetry(&position) {
                Some(nimber) => nimber,
                None => match self.mex(&position, &plans, &mut sums, budget)? {
                    Ok(nimber) => nimber,
                    Err(gap) => return Ok(Err(gap)),
                },
            };
            self.nimbers[index] = nimber;
            self.nimber_bound = self.nimber_bound.max((nimber.into() as usize + 1).next_power_of_two());
        }
        Ok(Ok(self.nimbers[self.index(root)].into()))
    }

    fn has_room_for(&self, position: &[i64]) -> bool {
        let fits = |(&[least, most], argument): (&[i64; 2], &i64)| (least..=most).contains(argument);
        !self.nimbers.is_empty() && self.extents.iter().zip(position).all(fits)
    }

    fn index(&self, position: &[i64]) -> usize {
        let digits = self.extents.iter().zip(position);
        LANES
            + digits.fold(0, |index, ([least, most], argument)| index * (most - least + 1) + argument - least) as usize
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
        if size > self.most_positions {
            return false;
        }
        let length = size as usize + 2 * LANES;
        if self.lease.grow((length - self.nimbers.len()) * size_of::<N>()).is_err() {
            return false;
        }
        let old_extents = std::mem::replace(&mut self.extents, extents);
        let old_nimbers = std::mem::replace(&mut self.nimbers, vec![Self::UNKNOWN; length]);
        let old_positions = old_extents
            .into_iter()
            .map(|[least, most]| least..=most)
            .multi_cartesian_product();
        for (nimber, position) in old_nimbers.into_iter().skip(LANES).zip(old_positions) {
            let index = self.index(&position);
            self.nimbers[index] = nimber;
        }
        true
    }

    fn by_symmetry(&self, position: &[i64]) -> Option<N> {
        self.rules.exchanges.iter().find_map(|&[a, b]| {
            let mut image = SmallVec::<[i64; MOST_ARGUMENTS]>::from_slice(position);
            image.swap(a, b);
            let nimber = self.has_room_for(&image).then(|| self.nimbers[self.index(&image)])?;
            (nimber != Self::UNKNOWN).then(|| mark("exchanged heaps")).map(|()| nimber)
        })
    }

    fn plan(&self, line: &Line) -> Plan {
        Plan::new(line, self.extents.len(), |arguments| {
            let digits = self.extents.iter().zip(arguments);
            let index = digits.fold(Affine::default(), |index, (&[least, most], argument)| {
                argument.plus(most - least + 1, index).plus(-1, Affine::constant(least))
            });
            index.plus(1, Affine::constant(LANES as i64))
        })
    }

    fn mex(&self, position: &[i64], plans: &[Plan], sums: &mut Sums<N>, budget: &Budget) -> Result<Result<N, Gap>> {
        budget.count_positions(1);
        sums.clear(self.nimber_bound);
        for plan in plans {
            if plan.list(position, &self.nimbers, sums, budget)?.is_err() {
                return Ok(Err(Gap::Lasting));
            }
        }
        Ok(N::try_from(mex_of(sums))
            .ok()
            .filter(|&nimber| nimber != Self::UNKNOWN)
            .ok_or(Gap::NimberTooLarge))
    }
}
