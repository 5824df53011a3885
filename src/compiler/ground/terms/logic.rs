//! Builds truths, in a normal form in which equal ones are often the same term.
//!
//! An *atom* says that a small variable has one of some codes. Every other truth is a conjunction or the negation of one, as in
//! an and-inverter graph, so a disjunction is a negated conjunction of negations. Building a conjunction flattens it, merges its
//! atoms, and simplifies each disjunction in it by the conjuncts beside it, until nothing changes.

use super::{Codes, Node, Operands, TRUTH_RANGE, Term, Terms, Variable};
use smallvec::SmallVec;

/// The conjuncts of a conjunction that is being built, with the atoms of each variable merged.
#[derive(Default)]
struct Conjuncts {
    atoms: SmallVec<[(Variable, Codes); 4]>,
    others: Operands,
}

impl Conjuncts {
    /// The codes that the atoms leave to `variable`, if they mention it.
    fn codes_of(&self, variable: Variable) -> Option<Codes> {
        let index = self.atoms.binary_search_by_key(&variable, |&(variable, _)| variable).ok()?;
        let (_, codes) = self.atoms[index];
        Some(codes)
    }
}

impl Terms {
    /// Whether a small variable has one of `codes`.
    pub fn is_among(&mut self, variable: Variable, codes: Codes) -> Term {
        // An atom and its negation must be one node, so the one that is stored is the one without the code 0.
        let is_negated = codes.has(0);
        let codes = self.all_codes(variable) & if is_negated { !codes } else { codes };
        let atom = if codes.is_empty() {
            Term::FALSE
        } else {
            self.store(Node::Is(variable, codes), TRUTH_RANGE)
        };
        atom.negated_if(is_negated)
    }

    pub fn is(&mut self, variable: Variable, code: usize) -> Term {
        if self.is_small(variable) {
            return self.is_among(variable, Codes::only(code as u32));
        }
        let [below, at_most] = [code, code + 1].map(|bound| self.is_below(variable, bound as i64));
        self.and(!below, at_most)
    }

    pub(super) fn is_below(&mut self, variable: Variable, bound: i64) -> Term {
        match usize::try_from(bound) {
            Err(_) | Ok(0) => Term::FALSE,
            Ok(bound) if bound >= self.size(variable) => Term::TRUE,
            Ok(bound) if self.is_small(variable) => self.is_among(variable, Codes::below(bound as u32)),
            Ok(_) => self.store(Node::Below(variable, bound), TRUTH_RANGE),
        }
    }

    #[inline]
    pub fn and(&mut self, one: Term, other: Term) -> Term {
        match (one, other) {
            (Term::TRUE, only) | (only, Term::TRUE) => only,
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            _ if one == other => one,
            _ => self.all([one, other]),
        }
    }

    #[inline]
    pub fn or(&mut self, one: Term, other: Term) -> Term {
        !self.and(!one, !other)
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = Term>) -> Term {
        !self.all(truths.into_iter().map(|truth| !truth))
    }

    /// The same, with the conjuncts that all of them share taken out.
    pub fn any_factored(&mut self, truths: &[Term]) -> Term {
        let conjunctions = Vec::from_iter(truths.iter().map(|&truth| self.conjuncts(truth)));
        let mut shared = conjunctions.first().cloned().unwrap_or_default();
        shared.retain(|conjunct| conjunctions.iter().all(|other| other.binary_search(conjunct).is_ok()));
        let rest = |own: Operands| self.all(own.into_iter().filter(|conjunct| shared.binary_search(conjunct).is_err()));
        let rests: Operands = conjunctions.into_iter().map(rest).collect();
        shared.push(self.any(rests));
        self.all(shared)
    }

    pub fn if_else(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        }
        match (then, otherwise) {
            (Term::TRUE, _) => self.or(condition, otherwise),
            (_, Term::TRUE) => self.or(!condition, then),
            _ => {
                let branches = [self.and(condition, then), self.and(!condition, otherwise)];
                self.any(branches)
            }
        }
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = Term>) -> Term {
        let mut truths: Operands = truths.into_iter().collect();
        loop {
            let Some(conjuncts) = self.gather(&truths) else {
                return Term::FALSE;
            };
            // Unit propagation: each disjunction is simplified by the conjuncts beside it.
            truths = conjuncts.others.iter().map(|&other| self.given(other, &conjuncts)).collect();
            let is_stable = truths == conjuncts.others;
            truths.extend(conjuncts.atoms.iter().map(|&(variable, codes)| self.is_among(variable, codes)));
            if is_stable {
                truths.sort_unstable();
                return match truths[..] {
                    [] => Term::TRUE,
                    [only] => only,
                    _ => self.store(Node::And(truths), TRUTH_RANGE),
                };
            }
        }
    }

    /// Flattens `truths`, and merges what they say of each variable. Gives `None` if they contradict each other.
    fn gather(&mut self, truths: &[Term]) -> Option<Conjuncts> {
        let mut found = Conjuncts::default();
        for conjunct in truths.iter().flat_map(|&truth| self.conjuncts(truth)) {
            match self.atom(conjunct) {
                Some(atom) => found.atoms.push(atom),
                None if conjunct == Term::FALSE => return None,
                None => found.others.push(conjunct),
            }
        }
        self.work += found.atoms.len() + found.others.len();
        found.atoms.sort_unstable_by_key(|&(variable, _)| variable);
        found.atoms.dedup_by(|(variable, codes), (kept_variable, kept_codes)| {
            let is_same_variable = variable == kept_variable;
            if is_same_variable {
                *kept_codes &= *codes;
            }
            is_same_variable
        });
        found.others.sort_unstable();
        found.others.dedup();
        let is_opposed = found.others.windows(2).any(|pair| pair[0] == !pair[1]);
        let has_impossible_atom = found.atoms.iter().any(|(_, codes)| codes.is_empty());
        if is_opposed || has_impossible_atom { None } else { Some(found) }
    }

    /// A conjunct, simplified on the assumption that the others hold.
    fn given(&mut self, conjunct: Term, beside: &Conjuncts) -> Term {
        let operands = match self.node(conjunct) {
            // Conjunctions have been flattened, so this one is negated: it is a disjunction.
            Node::And(operands) => operands,
            Node::Below(..) => return self.bound_given(conjunct, beside).map_or(conjunct, Term::from),
            _ => return conjunct,
        };
        let decided = |operand: Term| match self.atom(operand) {
            Some((variable, codes)) => {
                let known = beside.codes_of(variable)?;
                if !known.meets(codes) {
                    Some(false)
                } else if !known.meets(!codes) {
                    Some(true)
                } else {
                    None
                }
            }
            None if beside.others.binary_search(&operand).is_ok() => Some(true),
            None if beside.others.binary_search(&!operand).is_ok() => Some(false),
            None => self.bound_given(operand, beside),
        };
        let simpler: Operands = operands
            .iter()
            .map(|&operand| decided(operand).map_or(operand, Term::from))
            .collect();
        let is_same = simpler == *operands;
        self.work += simpler.len();
        if is_same { conjunct } else { !self.all(simpler) }
    }

    /// Whether a bound on a large variable holds, if another bound decides it.
    fn bound_given(&self, term: Term, beside: &Conjuncts) -> Option<bool> {
        let Node::Below(variable, bound) = *self.node(term) else {
            return None;
        };
        let is_below = beside.others.iter().find_map(|&other| match *self.node(other) {
            Node::Below(same, limit) if same == variable && !other.is_negated() && limit < bound => Some(true),
            Node::Below(same, limit) if same == variable && other.is_negated() && limit > bound => Some(false),
            _ => None,
        });
        is_below.map(|is_below| is_below != term.is_negated())
    }
}
