//! Finds when a game falls into a sum.
//!
//! Two variables are joined if some move that may yet be made reads or writes both, as in the interaction graph of a system
//! of constraints. Every move then stays within one component of the variables that still matter, so the components are
//! independent games. Their nimbers or values add, and so do their points.
//!
//! A frozen variable can settle a condition whose other variables still matter. Such a condition is a *gate*: a vertex of its
//! own, through which the move reads those variables, and which is there only while the condition is open.

use super::{Freezing, KeyPart, Transitions};
use crate::compiler::ground::{Move, Node, Program, Term, Terms, Variable};
use crate::solve::kernel::marks::mark;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// With more ways to touch a variable than this, the graph is not worth finding.
const MOST_CONTACTS: usize = 200_000;

pub struct InteractionGraph {
    /// Those of each variable, and then of each gate.
    pub neighbors: Vec<BTreeSet<Variable>>,
    /// Whether each gate is open.
    pub gates: Vec<Term>,
}

impl InteractionGraph {
    /// There is no graph if some variable may go on changing for ever. `relevant` must have been found with this `freezing`.
    pub fn of(
        program: &Program,
        transitions: &Transitions,
        freezing: &Freezing,
        relevant: &[KeyPart],
        most_gates: usize,
    ) -> Option<Self> {
        let terms = &program.terms;
        let can_rest = |&variable: &Variable| {
            terms.is_small(variable)
                && transitions.leading_to(variable, transitions.absorbing(variable)) == terms.all_codes(variable)
        };
        if !program.has_no_ending() || !program.variables.iter().all(can_rest) {
            return None;
        }

        let guards: FxHashSet<Term> = program.moves.iter().map(|listed| listed.guard).collect();
        let may_freeze = |&operand: &Term| terms.atom(operand).is_some_and(|atom| freezing.may_freeze(atom.0));
        let mut candidates = FxHashMap::default();
        for part in relevant {
            if let KeyPart::Open { conjunction, is_open } = *part
                && let Node::And(operands) = terms.node(conjunction)
                && operands.iter().any(may_freeze)
                && !guards.contains(&conjunction)
                && candidates.len() < most_gates
            {
                candidates.insert(conjunction, is_open);
            }
        }

        let mut contacts = Contacts {
            terms,
            transitions,
            freezing,
            candidates,
            gates: IndexSet::new(),
            found: Vec::new(),
        };
        for listed in program.moves.iter() {
            contacts.of_move(listed)?;
        }
        Some(Self {
            neighbors: joining(&contacts.found, terms.variable_count() + contacts.gates.len()),
            gates: contacts.gates.iter().map(|gate| contacts.candidates[gate]).collect(),
        })
    }
}

/// The neighbours of each of so many vertices, in a graph where the members of each contact are connected.
fn joining(contacts: &[Vec<Variable>], order: usize) -> Vec<BTreeSet<Variable>> {
    // The variables of a contact need only be connected, and the edges of smaller contacts often see to that.
    let mut neighbors = vec![BTreeSet::new(); order];
    for contact in contacts.iter().unique().sorted_by_key(|contact| contact.len()) {
        let mut joined = FxHashSet::default();
        for (at, &variable) in contact.iter().enumerate() {
            if at > 0 && !joined.contains(&variable) {
                neighbors[variable].insert(contact[at - 1]);
                neighbors[contact[at - 1]].insert(variable);
            }
            let mut pending = vec![variable];
            while let Some(next) = pending.pop() {
                if joined.insert(next) {
                    pending.extend(contact.iter().filter(|other| neighbors[next].contains(other)));
                }
            }
        }
    }
    neighbors
}

/// Lists of variables that a move ties together, as long as all of them still matter.
struct Contacts<'a> {
    terms: &'a Terms,
    transitions: &'a Transitions,
    freezing: &'a Freezing,
    /// For each conjunction that may be a gate, whether it is open.
    candidates: FxHashMap<Term, Term>,
    /// Those of them that some move reads through.
    gates: IndexSet<Term>,
    found: Vec<Vec<Variable>>,
}

impl Contacts<'_> {
    fn of_move(&mut self, listed: &Move) -> Option<()> {
        // A variable cannot freeze while a move that writes it is alive.
        let needed = self.needed_by(listed.guard, &[], |variable| !listed.effects_on(variable).is_empty());
        if needed.is_empty() {
            // No variable is sure to outlast the others, so every pair is a contact.
            let read = self.terms.support(listed.consequences().chain([listed.guard]));
            let touched = read
                .into_iter()
                .chain(listed.effects.iter().map(|effect| effect.variable))
                .unique();
            return touched
                .collect_vec()
                .into_iter()
                .array_combinations()
                .try_for_each(|[a, b]| self.add(&[a], b));
        }
        self.read(listed.guard, &needed)?;
        for (summand, _) in self.terms.linear(listed.points).1 {
            self.read(summand, &needed)?;
        }
        for effect in listed.effects.iter() {
            let needed = self.needed_by(effect.when, &needed, |_| false);
            self.add(&needed, effect.variable)?;
            self.read(effect.when, &needed)?;
            self.read(effect.value, &needed)?;
        }
        Some(())
    }

    /// Adds to `needed` the variables that must still be able to change, if `truth` is ever to hold.
    fn needed_by(&self, truth: Term, needed: &[Variable], is_written: impl Fn(Variable) -> bool) -> Vec<Variable> {
        let atoms = self
            .terms
            .conjuncts(truth)
            .into_iter()
            .filter_map(|conjunct| self.terms.atom(conjunct));
        let more = atoms.filter(|&(variable, codes)| !codes.meets(self.transitions.absorbing(variable)));
        let more = more.filter(|&(variable, _)| !self.freezing.may_freeze(variable) || is_written(variable));
        needed.iter().copied().chain(more.map(|atom| atom.0)).unique().collect()
    }

    fn read(&mut self, term: Term, needed: &[Variable]) -> Option<()> {
        let Node::And(operands) = self.terms.node(term) else {
            return self
                .terms
                .support([term])
                .into_iter()
                .try_for_each(|variable| self.add(needed, variable));
        };
        let mut needed = self.needed_by(term.positive(), needed, |_| false);
        if self.candidates.contains_key(&term.positive()) {
            mark("a gate");
            let (gate, _) = self.gates.insert_full(term.positive());
            needed.push(self.terms.variable_count() + gate);
        }
        for &operand in operands.iter() {
            crate::base::deeper(|| self.read(operand, &needed))?;
        }
        Some(())
    }

    fn add(&mut self, needed: &[Variable], touched: Variable) -> Option<()> {
        self.found.push(
            needed
                .iter()
                .copied()
                .chain((!needed.contains(&touched)).then_some(touched))
                .collect(),
        );
        (self.found.len() <= MOST_CONTACTS).then_some(())
    }
}
