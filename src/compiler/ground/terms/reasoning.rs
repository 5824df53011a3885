//! Bounds on terms, substitution, and a small prover. Each may fail to find a fact, but never states a false one.
//!
//! Bounds come from interval arithmetic. The prover splits into cases, and gives up after a fixed number of them.

use super::arithmetic::sum_range;
use super::{Node, Operands, Support, Term, Terms, Variable, Walk};
use crate::base::deeper;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// How many nodes one estimate of a range may visit.
const STEPS_FOR_RANGE: usize = 2_000;
/// How many cases one proof may consider.
const CASES_FOR_PROOF: usize = 200;

/// Replaces the nodes that read a variable. `leaf` gives `None` to keep one.
pub struct Substitution<F> {
    leaf: F,
    /// The variables to replace, as `Support` has them.
    touched: u64,
    done: FxHashMap<Term, Term>,
    walks: FxHashMap<Term, Vec<Term>>,
}

impl<F: FnMut(&mut Terms, &Node) -> Option<Term>> Substitution<F> {
    pub fn new(variables: impl IntoIterator<Item = Variable>, leaf: F) -> Self {
        let touched = variables
            .into_iter()
            .fold(0, |bits, variable| bits | Support::One(variable).bits());
        Self {
            leaf,
            touched,
            done: FxHashMap::default(),
            walks: FxHashMap::default(),
        }
    }

    pub fn apply(&mut self, terms: &mut Terms, term: Term) -> Term {
        if terms.summaries[term.index()].support.bits() & self.touched == 0 {
            return term;
        }
        let result = self.done.get(&term.positive()).copied().unwrap_or_else(|| {
            let result = deeper(|| self.rebuild(terms, term.positive()));
            self.done.insert(term.positive(), result);
            result
        });
        result.negated_if(term.is_negated())
    }

    fn apply_all(&mut self, terms: &mut Terms, operands: &[Term]) -> Operands {
        operands.iter().map(|&operand| self.apply(terms, operand)).collect()
    }

    fn rebuild_walk(&mut self, terms: &mut Terms, old: &Walk) -> Walk {
        let [starts, within] = [&old.starts, &old.within].map(|set| self.apply_all(terms, set).to_vec());
        let mut arcs = Vec::new();
        for &(tail, head, holds) in &old.arcs {
            let holds = self.apply(terms, holds);
            if holds != Term::FALSE {
                arcs.push((tail, head, holds));
            }
        }
        Walk { starts, within, arcs }
    }

    fn rebuild(&mut self, terms: &mut Terms, term: Term) -> Term {
        match terms.node(term).clone() {
            Node::And(operands) => {
                let operands = self.apply_all(terms, &operands);
                terms.all(operands)
            }
            Node::Sum(constant, multiples) => {
                let multiples = multiples
                    .iter()
                    .map(|&(part, factor)| (self.apply(terms, part), factor))
                    .collect_vec();
                terms.sum(constant, multiples)
            }
            Node::Apply(operator, operands) => {
                let operands = self.apply_all(terms, &operands);
                terms.apply(operator, operands)
            }
            Node::Reached(walk, vertex) => {
                if !self.walks.contains_key(&walk)
                    && let Node::Walk(old) = terms.node(walk).clone()
                {
                    let new = self.rebuild_walk(terms, &old);
                    self.walks.insert(walk, terms.walk(new));
                }
                self.walks[&walk][vertex]
            }
            Node::IsConnected(old) => {
                let Walk { within, arcs, .. } = self.rebuild_walk(terms, &old);
                terms.is_connected(within, arcs)
            }
            leaf => (self.leaf)(terms, &leaf).unwrap_or(term),
        }
    }
}

impl Terms {
    /// The range of `term` when one variable has this code.
    pub fn range_when(&self, term: Term, variable: Variable, code: usize) -> (i64, i64) {
        let known = |asked| (asked == variable).then_some(code);
        self.range_given(term, Support::One(variable).bits(), &known, &mut { STEPS_FOR_RANGE })
    }

    /// Whether a truth is known to hold in the state with these codes.
    pub fn is_known_to_hold(&self, truth: Term, codes: &[usize]) -> bool {
        self.range_given(truth, u64::MAX, &|variable| codes.get(variable).copied(), &mut { STEPS_FOR_RANGE })
            .0
            == 1
    }

    fn range_given(
        &self,
        term: Term,
        touched: u64,
        known: &dyn Fn(Variable) -> Option<usize>,
        steps: &mut usize,
    ) -> (i64, i64) {
        if *steps == 0 || self.summaries[term.index()].support.bits() & touched == 0 {
            return self.range(term);
        }
        *steps -= 1;
        let mut inner = |operand: Term| {
            let (least, most) = deeper(|| self.range_given(operand, touched, known, steps));
            (i128::from(least), i128::from(most))
        };
        let exactly = |value: i128| (value, value);
        let node = self.node(term);
        let (least, most) = match (node, node.variable().and_then(known)) {
            (Node::Code(_), Some(code)) => exactly(code as i128),
            (Node::Is(_, codes), Some(code)) => exactly(codes.has(code as u32).into()),
            (Node::Below(_, bound), Some(code)) => exactly(((code as i64) < *bound).into()),
            (Node::And(operands), _) => operands.iter().fold((1, 1), |all, &operand| {
                let one = if all.1 == 0 { all } else { inner(operand) };
                (all.0 & one.0, all.1 & one.1)
            }),
            (Node::Sum(constant, multiples), _) => {
                sum_range((*constant).into(), multiples.iter().map(|&(part, factor)| (inner(part), factor)))
            }
            (Node::Apply(operator, operands), _) => operator.range(&operands.iter().copied().map(inner).collect_vec()),
            _ => return self.range(term),
        };
        if term.is_negated() {
            (1 - most as i64, 1 - least as i64)
        } else {
            (least as i64, most as i64)
        }
    }

    /// `term`, simplified on the assumption that the atoms among the conjuncts of `context` hold.
    pub fn assuming(&mut self, context: Term, term: Term) -> Term {
        let atoms = self
            .conjuncts(context)
            .iter()
            .filter_map(|&conjunct| self.atom(conjunct))
            .collect_vec();
        let leaf = |terms: &mut Self, node: &Node| {
            let known = atoms.iter().find(|atom| Some(atom.0) == node.variable())?.1;
            match *node {
                Node::Is(_, codes) if !known.meets(codes) => Some(Term::FALSE),
                Node::Is(_, codes) if !known.meets(!codes) => Some(Term::TRUE),
                Node::Code(_) => known.sole().map(|code| terms.number(code.into())),
                _ => None,
            }
        };
        Substitution::new(atoms.iter().map(|atom| atom.0), leaf).apply(self, term)
    }

    /// Whether a truth is made of atoms and conjunctions alone.
    pub fn is_logic(&self, truth: Term) -> bool {
        self.below([truth])
            .iter()
            .all(|&part| matches!(self.node(part), Node::And(_) | Node::Is(..)))
    }

    /// `truth`, with the atoms among its conjuncts assumed at every depth of those others that `may_change`.
    pub fn propagated(&mut self, truth: Term, may_change: fn(&Self, Term) -> bool) -> Term {
        let (atoms, others): (Operands, Operands) = self
            .conjuncts(truth)
            .into_iter()
            .partition(|&conjunct| self.atom(conjunct).is_some());
        if atoms.is_empty() || others.is_empty() {
            return truth;
        }
        let others = others
            .into_iter()
            .map(|other| {
                if may_change(self, other) {
                    self.assuming(truth, other)
                } else {
                    other
                }
            })
            .collect_vec();
        self.all(atoms.into_iter().chain(others))
    }

    /// Whether `truth` is proved to hold in no state, by cases on its atoms (DPLL).
    pub fn is_impossible(&mut self, truth: Term) -> bool {
        self.refutes(truth, &mut { CASES_FOR_PROOF })
    }

    fn refutes(&mut self, truth: Term, cases: &mut usize) -> bool {
        if truth == Term::FALSE || *cases == 0 || self.work > self.most_work {
            return truth == Term::FALSE;
        }
        *cases -= 1;
        if let (Node::And(operands), true) = (self.node(truth), truth.is_negated()) {
            return operands.clone().into_iter().all(|operand| self.refutes(!operand, cases));
        }
        let simpler = self.propagated(truth, |_, _| true);
        if simpler != truth {
            return self.refutes(simpler, cases);
        }
        let shortest = self
            .conjuncts(truth)
            .into_iter()
            .filter(|&conjunct| matches!(self.node(conjunct), Node::And(_)));
        let Some(clause) = shortest.min_by_key(|&clause| self.node(clause).operands().len()) else {
            return false;
        };
        let choice = self.node(clause).operands()[0];
        [!choice, choice].into_iter().all(|case| {
            let narrower = self.and(truth, case);
            narrower != truth && self.refutes(narrower, cases)
        })
    }
}
