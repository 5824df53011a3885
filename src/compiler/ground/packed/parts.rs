//! Splits a packed state into independent parts. A part is a state too, in which all other variables have come to rest.

use super::{Assembler, Layout, Lookups, Registers, Row};
use crate::base::Bits;
use crate::compiler::ground::analysis::{KeyPart, Transitions};
use crate::compiler::ground::{Program, Term, Variable};
use itertools::Itertools;
use std::collections::BTreeSet;

/// What is needed to split, before there is code for it.
pub struct PartPlan {
    /// For the first bit of each variable's field, whether the variable still matters.
    matters: Vec<Term>,
    neighbors: Vec<BTreeSet<Variable>>,
    /// For each variable and code, an absorbing code that it may come to.
    at_rest: Vec<Vec<usize>>,
}

impl PartPlan {
    pub fn new(
        program: &mut Program,
        transitions: &Transitions,
        relevant: &[KeyPart],
        neighbors: Vec<BTreeSet<Variable>>,
    ) -> Self {
        let layout = Layout::of(program);
        let terms = &mut program.terms;
        let mut matters = vec![Term::FALSE; 64 * layout.words];
        for part in relevant {
            let (variable, also) = match *part {
                KeyPart::Whole(variable) => (variable, Term::TRUE),
                KeyPart::Changing { variable, matters, .. } => (variable, matters),
                KeyPart::Open { .. } => continue,
            };
            let field = layout.fields[variable];
            let can_change = !terms.is_among(variable, transitions.absorbing(variable));
            matters[64 * field.word + field.shift as usize] = terms.and(can_change, also);
        }
        let mut at_rest = vec![Vec::new(); terms.variable_count()];
        for &variable in &program.variables {
            let absorbing = transitions.absorbing(variable);
            let rest = |code| {
                (transitions.future(variable, code) & absorbing)
                    .pop()
                    .map_or(code, |rest| rest as usize)
            };
            at_rest[variable] = (0..terms.size(variable)).map(rest).collect();
        }
        Self { matters, neighbors, at_rest }
    }
}

/// Connected sets of variables that one thread has found lately, by a hash of the set that they were found in.
#[derive(Default)]
pub(super) struct RecentParts {
    /// This is allocated once it would have been asked as often as it has slots.
    slots: Vec<Bits<2>>,
    times_asked: usize,
}

impl RecentParts {
    const SLOTS: usize = 1 << 13;

    #[inline(always)]
    fn slot(&mut self, open: Bits<2>) -> Option<&mut Bits<2>> {
        self.times_asked += 1;
        if self.times_asked == Self::SLOTS {
            self.slots = vec![Bits::EMPTY; Self::SLOTS];
        }
        self.slots.get_mut(open.slot_among(Self::SLOTS))
    }
}

/// A set of variables is a row like a state, with the first bit of each one's field set.
pub struct Parts {
    matters: Row,
    neighbors: Vec<Lookups>,
    /// All the bits of the fields of a set of variables, unless each has just one.
    spread: Option<Vec<Lookups>>,
    at_rest: Vec<Lookups>,
}

impl Parts {
    pub fn new(plan: &PartPlan, layout: &Layout, code: &mut Assembler<'_>) -> Self {
        let Layout { fields, words, .. } = layout;
        let place = |variable: Variable| 64 * fields[variable].word + fields[variable].shift as usize;
        let arcs = plan
            .neighbors
            .iter()
            .enumerate()
            .flat_map(|(tail, heads)| heads.iter().map(move |&head| (tail, head)));
        let arcs = arcs.map(|(tail, head)| (place(tail), place(head))).collect_vec();
        let whole_field =
            |variable: usize, code: usize| Some((fields[variable], (code & 1) * ((1 << fields[variable].bits) - 1)));
        Self {
            matters: Row::new(&plan.matters, code),
            neighbors: code.tables.neighborhoods(64 * words, arcs.into_iter(), 0),
            spread: fields
                .iter()
                .any(|field| field.bits > 1)
                .then(|| code.tables.mapping(fields, *words, whole_field)),
            at_rest: code
                .tables
                .mapping(fields, *words, |variable, code| Some((fields[variable], *plan.at_rest[variable].get(code)?))),
        }
    }

    /// Shows `visit` each part, and how many variables matter in it.
    #[inline(always)]
    pub fn each<const WORDS: usize>(
        &self,
        registers: &mut Registers,
        state: &[u64; WORDS],
        mut visit: impl FnMut([u64; WORDS], u32),
    ) {
        let at_rest = apply(&self.at_rest, Bits(*state));
        let mut open = self.open(registers, state);
        while !open.is_empty() {
            let part = self.first_part(registers, open);
            open &= !part;
            let mask = self.mask(part);
            visit((Bits(*state) & mask | at_rest & !mask).0, part.count());
        }
    }

    /// Brings the parts of at most this size to rest and adds them to `small`, and says whether any other is left.
    #[inline(always)]
    pub fn take_small<const WORDS: usize>(
        &self,
        registers: &mut Registers,
        state: &mut [u64; WORDS],
        largest: u32,
        small: &mut Vec<[u64; WORDS]>,
    ) -> bool {
        let whole = Bits(*state);
        let mut open = self.open(registers, state);
        let mut has_large_part = false;
        while !open.is_empty() {
            let part = self.first_part(registers, open);
            open &= !part;
            if part.count() > largest {
                has_large_part = true;
                continue;
            }
            let at_rest = apply(&self.at_rest, whole);
            let mask = self.mask(part);
            small.push((whole & mask | at_rest & !mask).0);
            *state = (Bits(*state) & !mask | at_rest & mask).0;
        }
        has_large_part
    }

    /// The variables that still matter.
    #[inline(always)]
    fn open<const WORDS: usize>(&self, registers: &mut Registers, state: &[u64; WORDS]) -> Bits<WORDS> {
        Bits(self.matters.like_state(registers, state))
    }

    /// The part with the first of the `open` variables. Many options leave the same ones open, so it is seldom walked anew.
    #[inline(always)]
    fn first_part<const WORDS: usize>(&self, registers: &mut Registers, open: Bits<WORDS>) -> Bits<WORDS> {
        let mut start = open.least();
        // A slot holds two words, so a longer state cannot use one.
        if self.neighbors.len() > 2 {
            return self.part_around(start, open);
        }
        let Some(slot) = registers.recent_parts().slot(padded(&open.0)) else {
            return self.part_around(start, open);
        };
        // The slot may be that of another set. Any connected subset that has the first variable is a sound start.
        let recent: Bits<WORDS> = padded(&slot.0);
        if (recent & !open).is_empty() && recent.meets(start) {
            start = recent;
        }
        let part = if start == open { open } else { self.part_around(start, open) };
        *slot = padded(&part.0);
        part
    }

    #[inline(always)]
    fn part_around<const WORDS: usize>(&self, mut part: Bits<WORDS>, open: Bits<WORDS>) -> Bits<WORDS> {
        loop {
            let wider = part | apply(&self.neighbors, part) & open;
            if wider == part || wider == open {
                return wider;
            }
            part = wider;
        }
    }

    /// All the bits of the fields of these variables.
    #[inline(always)]
    fn mask<const WORDS: usize>(&self, part: Bits<WORDS>) -> Bits<WORDS> {
        self.spread.as_ref().map_or(part, |spread| apply(spread, part))
    }
}

#[inline(always)]
fn padded<const WORDS: usize>(words: &[u64]) -> Bits<WORDS> {
    Bits(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
}

#[inline(always)]
fn apply<const WORDS: usize>(lookups: &[Lookups], row: Bits<WORDS>) -> Bits<WORDS> {
    let mut image = Bits::EMPTY;
    for (at, word) in image.0.iter_mut().enumerate() {
        if let Some(lookups) = lookups.get(at) {
            *word = lookups.apply(&row.0);
        }
    }
    image
}
