//! Splits a packed state into independent parts. A part is a state too, in which all other variables have come to rest.
//! A frozen variable belongs to no part, and stays as it is in all of them, since they may depend on that.

use super::{Assembler, Layout, Lookups, Registers, Row};
use crate::base::Bits;
use crate::compiler::ground::analysis::{Freezing, InteractionGraph, KeyPart, Transitions};
use crate::compiler::ground::{Program, Term, Variable};
use crate::solve::kernel::marks::mark;
use itertools::Itertools;

/// What is needed to split, before there is code for it.
pub struct PartPlan {
    /// For the place of each variable, whether it still matters, and for that of each gate, whether it is open.
    matters: Vec<Term>,
    /// Between those places.
    arcs: Vec<(usize, usize)>,
    /// For each variable and code, an absorbing code that it may come to.
    at_rest: Vec<Vec<usize>>,
    may_freeze: Vec<Variable>,
}

impl PartPlan {
    /// Gives `None` unless the game can split. A state has room for so many `words`.
    pub fn of(
        program: &mut Program,
        transitions: &Transitions,
        freezing: &Freezing,
        relevant: &[KeyPart],
        words: usize,
    ) -> Option<Self> {
        let layout = Layout::of(program);
        let first_gate = layout.turn.first_bit() + 1;
        let graph = InteractionGraph::of(program, transitions, freezing, relevant, 64 * words - first_gate)?;
        let can_part = |&variable: &Variable| graph.neighbors[variable].len() + 1 < program.variables.len();
        if graph.gates.is_empty() && !program.variables.iter().any(can_part) {
            return None;
        }
        let fields = layout.fields.iter().map(|field| field.first_bit());
        let places = fields.chain(first_gate..first_gate + graph.gates.len()).collect_vec();
        let mut arcs = Vec::new();
        for (heads, &tail) in graph.neighbors.iter().zip(&places) {
            arcs.extend(heads.iter().map(|&head| (tail, places[head])));
        }

        let terms = &mut program.terms;
        let mut matters = vec![Term::FALSE; first_gate];
        matters.extend(graph.gates);
        matters.resize(matters.len().next_multiple_of(64), Term::FALSE);
        for part in relevant {
            let (variable, also) = match *part {
                KeyPart::Whole(variable) if freezing.may_freeze(variable) => {
                    // The other parts would put it to rest, and so open again what it has settled by freezing.
                    mark("a frozen variable in arithmetic");
                    (variable, !freezing.is_frozen(variable))
                }
                KeyPart::Whole(variable) => (variable, Term::TRUE),
                KeyPart::Changing { variable, matters, .. } => (variable, matters),
                KeyPart::Open { .. } => continue,
            };
            let can_change = !terms.is_among(variable, transitions.absorbing(variable));
            matters[places[variable]] = terms.and(can_change, also);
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
        let may_freeze = program
            .variables
            .iter()
            .copied()
            .filter(|&variable| freezing.may_freeze(variable))
            .collect();
        Some(Self { matters, arcs, at_rest, may_freeze })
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

/// A set of variables is a row like a state, with the first bit of each one's field set. Gates follow the last field.
pub struct Parts {
    matters: Row,
    neighbors: Vec<Lookups>,
    /// All the bits of the fields of a set of variables, unless each has just one.
    spread: Option<Vec<Lookups>>,
    at_rest: Vec<Lookups>,
    /// The bits of the fields of all variables, and of those that may freeze.
    of_variables: Vec<u64>,
    may_freeze: Vec<u64>,
}

impl Parts {
    pub fn new(plan: &PartPlan, layout: &Layout, code: &mut Assembler<'_>) -> Self {
        let Layout { fields, words, .. } = layout;
        let whole_field =
            |variable: usize, code: usize| Some((fields[variable], (code & 1) * ((1 << fields[variable].bits) - 1)));
        Self {
            matters: Row::new(&plan.matters, code),
            neighbors: code.tables.neighborhoods(plan.matters.len(), plan.arcs.iter().copied(), 0),
            of_variables: layout.bits_of(0..fields.len()),
            may_freeze: layout.bits_of(plan.may_freeze.iter().copied()),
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
        let frozen = self.perhaps_frozen(open);
        while !open.is_empty() {
            let part = self.first_part(registers, open);
            open &= !part;
            let kept = self.mask(part) | frozen;
            visit((Bits(*state) & kept | at_rest & !kept).0, self.size(part));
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
        let frozen = self.perhaps_frozen(open);
        let mut has_large_part = false;
        while !open.is_empty() {
            let part = self.first_part(registers, open);
            open &= !part;
            if self.size(part) > largest {
                has_large_part = true;
                continue;
            }
            let at_rest = apply(&self.at_rest, whole);
            let mask = self.mask(part);
            let kept = mask | frozen;
            small.push((whole & kept | at_rest & !kept).0);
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
        match &self.spread {
            Some(spread) => apply(spread, part),
            None => part & padded(&self.of_variables),
        }
    }

    #[inline(always)]
    fn size<const WORDS: usize>(&self, part: Bits<WORDS>) -> u32 {
        (part & padded(&self.of_variables)).count()
    }

    /// The fields of the variables that may freeze, and are not `open`.
    #[inline(always)]
    fn perhaps_frozen<const WORDS: usize>(&self, open: Bits<WORDS>) -> Bits<WORDS> {
        let may_freeze = padded(&self.may_freeze);
        if may_freeze.is_empty() {
            may_freeze
        } else {
            may_freeze & !self.mask(open)
        }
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
