//! A line of the rules as forms whose values are kept up while its loops turn.
//!
//! A position's index in the table is affine in its arguments. So the innermost loop reads the table at fixed steps.

use super::rules::{Affine, LARGEST_NUMBER, Line, MOST_ARGUMENTS};
use super::sums::{Nimber, Sums};
use crate::base::{Budget, Result};
use crate::solve::kernel::marks::mark;
use itertools::Itertools;
use std::ops::Range;

/// Some move leads to a position that does not come earlier in the table.
pub struct OutOfOrder;

pub struct Plan {
    /// The numbers that the loops need, in this order:
    ///
    /// 1. the two bounds of each loop;
    /// 2. the guards;
    /// 3. numbers that are not negative if the options come before the position in the table;
    /// 4. the index of each part.
    ///
    /// Where one would read the innermost loop's variable, it is taken at an end of that loop.
    forms: Vec<Affine>,
    guards: Range<usize>,
    first_index: usize,
    is_mirrored: Vec<bool>,
    /// For each loop but the innermost, what one turn adds to each form.
    outer_steps: Vec<Vec<i64>>,
    /// What one turn of the innermost adds to each index.
    index_steps: Vec<i64>,
}

impl Plan {
    /// `index_of` gives the place in the table of the position with these arguments.
    pub fn new(line: &Line, arguments: usize, index_of: impl Fn(&[Affine]) -> Affine) -> Self {
        // A line without a loop is given one that turns once.
        let loops = if line.loops.is_empty() {
            vec![[Affine::default(); 2]]
        } else {
            line.loops.clone()
        };
        let innermost = MOST_ARGUMENTS + loops.len() - 1;
        let ends = loops[loops.len() - 1];
        let at =
            |end: Affine, form: Affine| form.plus(form.factors[innermost], end.plus(-1, Affine::variable(innermost)));

        // What is affine, and holds at both ends of a range, holds all the way between.
        let own = (0..arguments).map(Affine::variable).collect_vec();
        let mut conditions = Vec::new();
        for part in &line.parts {
            for (argument, own) in part.iter().zip(&own) {
                conditions.extend([*argument, own.plus(-1, *argument)]);
            }
            conditions.push(index_of(&own).plus(-1, index_of(part)).plus(-1, Affine::constant(1)));
        }
        let at_ends = conditions.into_iter().flat_map(|condition| ends.map(|end| at(end, condition)));

        let mut forms = loops.concat();
        let guards = forms.len()..forms.len() + line.guards.len();
        forms.extend(&line.guards);
        forms.extend(at_ends.sorted().dedup());
        let first_index = forms.len();
        forms.extend(line.parts.iter().map(|part| at(ends[0], index_of(part))));
        let steps_of = |variable: usize| forms.iter().map(|form| form.factors[variable]).collect();
        Self {
            guards,
            first_index,
            is_mirrored: (0..loops.len())
                .map(|index| index < line.loops.len() && line.is_mirrored(index))
                .collect(),
            outer_steps: (MOST_ARGUMENTS..innermost).map(steps_of).collect(),
            index_steps: line.parts.iter().map(|part| index_of(part).factors[innermost]).collect(),
            forms,
        }
    }

    /// Adds the line's options at `position` to `sums`.
    pub fn list<N: Nimber>(
        &self,
        position: &[i64],
        table: &[N],
        sums: &mut Sums<N>,
        budget: &Budget,
    ) -> Result<Result<(), OutOfOrder>> {
        let value = |form: &Affine| {
            let terms = form.factors.iter().zip(position);
            terms.fold(form.constant, |total, (factor, argument)| total.wrapping_add(factor.wrapping_mul(*argument)))
        };
        list_from(self, 0, self.forms.iter().map(value).collect(), table, sums, budget)
    }

    /// The values that the loop at `depth` must take.
    #[inline(always)]
    fn turns(&self, depth: usize, values: &[i64]) -> Result<Range<i64>, OutOfOrder> {
        let first = values[2 * depth];
        let last = values[2 * depth + 1];
        if first > last {
            return Ok(0..0);
        }
        if first < -LARGEST_NUMBER || last > LARGEST_NUMBER {
            return Err(OutOfOrder);
        }
        if self.is_mirrored[depth] {
            mark("half a loop");
            return Ok(first..first + (last - first) / 2 + 1);
        }
        Ok(first..last + 1)
    }

    #[inline(always)]
    fn list_innermost<N: Nimber>(&self, values: &[i64], table: &[N], sums: &mut Sums<N>) -> Result<(), OutOfOrder> {
        let has_negative = |places: Range<usize>| values[places].iter().fold(0, |signs, value| signs | value) < 0;
        if has_negative(self.guards.clone()) {
            return Ok(());
        }
        let turns = self.turns(self.outer_steps.len(), values)?;
        if !turns.is_empty() && has_negative(self.guards.end..self.first_index) {
            return Err(OutOfOrder);
        }
        sums.add(table, &values[self.first_index..], &self.index_steps, (turns.end - turns.start) as usize);
        Ok(())
    }
}

/// Adds the options that the loops from `depth` on give. A form may overflow on the way, but only to come back: it is read
/// where all the variables are within `LARGEST_NUMBER`.
#[multiversion::multiversion(targets("x86_64+avx2+avx512f+avx512bw", "x86_64+avx2"))]
fn list_from<N: Nimber>(
    plan: &Plan,
    depth: usize,
    mut values: Vec<i64>,
    table: &[N],
    sums: &mut Sums<N>,
    budget: &Budget,
) -> Result<Result<(), OutOfOrder>> {
    budget.check()?;
    let Some(steps) = plan.outer_steps.get(depth) else {
        return Ok(plan.list_innermost(&values, table, sums));
    };
    let Ok(turns) = plan.turns(depth, &values) else {
        return Ok(Err(OutOfOrder));
    };
    for (value, step) in values.iter_mut().zip(steps) {
        *value = value.wrapping_add(turns.start.wrapping_mul(*step));
    }
    for _ in turns {
        budget.check()?;
        let listed = if depth + 1 == plan.outer_steps.len() {
            plan.list_innermost(&values, table, sums)
        } else {
            list_from(plan, depth + 1, values.clone(), table, sums, budget)?
        };
        if listed.is_err() {
            return Ok(listed);
        }
        for (value, step) in values.iter_mut().zip(steps) {
            *value = value.wrapping_add(*step);
        }
    }
    Ok(Ok(()))
}
