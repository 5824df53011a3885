//! What of a state can still matter. Most variables change one way only, so conditions get settled for good. Two states
//! that leave the same conditions open, on variables with the same codes, are the same game. Model counters key their
//! caches in this way.

use super::tokens::token_ranges;
use super::{Freezing, Transitions};
use crate::base::deeper;
use crate::compiler::ground::{Codes, Move, Node, Program, Term, Terms, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Simplifying a longer conjunction for each of its variables costs more than sharing it.
const LONGEST_SIMPLIFIED: usize = 3;
/// Thousands of conditions in one line take quadratic work. They would make a key too long to be of use, too.
const MOST_WORK: usize = 4_000_000;

/// One part of a position's key.
#[derive(Clone, Debug)]
pub enum KeyPart {
    /// The variable's code, as it is.
    Whole(Variable),
    /// 0 unless the variable `matters`. Otherwise its code's place, from 1, among those that can still change.
    Changing { variable: Variable, matters: Term, codes: Vec<usize> },
    /// Whether the rules still depend on a conjunction, and it can still come true.
    Open { conjunction: Term, is_open: Term },
}

impl KeyPart {
    pub fn size(&self, terms: &Terms) -> usize {
        match self {
            Self::Whole(variable) => terms.size(*variable),
            Self::Changing { codes, .. } => codes.len() + 1,
            Self::Open { .. } => 2,
        }
    }

    /// Whether bit `index` of this part is set. The variable must be small.
    pub fn bit(&self, terms: &mut Terms, index: u32) -> Term {
        let has_bit = |number: usize| number >> index & 1 == 1;
        match self {
            Self::Whole(variable) => {
                let codes = (0..terms.size(*variable)).filter(|&code| has_bit(code));
                terms.is_among(*variable, codes.map(|code| code as u32).collect())
            }
            Self::Changing { variable, matters, codes } => {
                let codes = codes.iter().zip(1..).filter(|&(_, place)| has_bit(place));
                let atom = terms.is_among(*variable, codes.map(|(&code, _)| code as u32).collect());
                terms.and(atom, *matters)
            }
            Self::Open { is_open, .. } => *is_open,
        }
    }
}

/// Builds the truths that say whether other truths may hold, now or later.
pub struct Prospects<'a> {
    transitions: &'a Transitions,
    freezing: Option<&'a Freezing>,
    known: FxHashMap<Term, Term>,
}

impl<'a> Prospects<'a> {
    pub fn new(transitions: &'a Transitions) -> Self {
        Self { transitions, freezing: None, known: FxHashMap::default() }
    }

    fn is_frozen(&self, variable: Variable) -> Term {
        self.freezing.map_or(Term::FALSE, |freezing| freezing.is_frozen(variable))
    }

    pub fn may_hold(&mut self, terms: &mut Terms, truth: Term) -> Term {
        if let Some(&known) = self.known.get(&truth) {
            return known;
        }
        let prospect = match (terms.atom(truth), terms.node(truth).clone()) {
            (Some((variable, codes)), _) => {
                let may_come = terms.is_among(variable, self.transitions.leading_to(variable, codes));
                let is_not_ruled_out = terms.or(truth, !self.is_frozen(variable));
                terms.and(may_come, is_not_ruled_out)
            }
            (_, Node::And(operands)) => {
                let operands = operands.iter().map(|operand| operand.negated_if(truth.is_negated()));
                let operands = operands.map(|operand| deeper(|| self.may_hold(terms, operand))).collect_vec();
                if truth.is_negated() {
                    terms.any(operands)
                } else {
                    terms.all(operands)
                }
            }
            _ => (truth != Term::FALSE).into(),
        };
        self.known.insert(truth, prospect);
        prospect
    }
}

/// The parts of a key that tells apart only states which may play differently, unless they take too long to find. All
/// variables must be small.
pub fn relevant_parts(program: &mut Program, transitions: &Transitions, freezing: &Freezing) -> Option<Vec<KeyPart>> {
    let most_work = program.terms.work() + MOST_WORK;
    let mut walk = Examination {
        prospects: Prospects { freezing: Some(freezing), ..Prospects::new(transitions) },
        pending: BTreeMap::new(),
        readings: FxHashMap::default(),
        whole: FxHashSet::default(),
        conjunctions: Vec::new(),
    };

    // 1. The rules always read their endings and guards, and what a move does as long as it may yet be made.
    let conditions = program.conditions().collect_vec();
    let tokens = token_ranges(program, transitions);
    walk.whole.extend(tokens.iter().map(|token| token.0));
    let terms = &mut program.terms;
    for condition in conditions {
        walk.read(terms, condition, Term::TRUE);
    }
    for listed in &program.moves {
        if let Some(is_in_range) = walk.range_of(terms, listed, &tokens) {
            walk.read(terms, listed.guard, is_in_range);
            continue;
        }
        walk.read(terms, listed.guard, Term::TRUE);
        let is_alive = walk.prospects.may_hold(terms, listed.guard);
        for consequence in listed.consequences() {
            walk.read(terms, consequence, is_alive);
        }
    }

    // 2. A conjunction that is read, and may yet hold, reads its operands.
    while let Some((conjunction, readers)) = walk.pending.pop_last() {
        if terms.work() > most_work {
            return None;
        }
        let conditions = [terms.any(readers), walk.prospects.may_hold(terms, conjunction)];
        let is_open = terms.all(conditions);
        walk.conjunctions.push((conjunction, is_open));
        for operand in terms.conjuncts(conjunction) {
            walk.read_operand(terms, operand, is_open);
        }
    }

    // 3. A variable matters while some atom of it is read and not settled.
    let mut parts = program
        .variables
        .iter()
        .filter_map(|&variable| walk.part_for(terms, variable))
        .collect_vec();

    // 4. A conjunction needs a bit of its own only if the variables in the key do not tell whether it is open.
    let in_key = parts.iter().filter_map(|part| match part {
        KeyPart::Whole(variable) => Some((*variable, Codes::EMPTY)),
        KeyPart::Changing { variable, matters: Term::TRUE, .. } => Some((*variable, transitions.absorbing(*variable))),
        _ => None,
    });
    let confused: FxHashMap<Variable, Codes> = in_key.collect();
    for (conjunction, is_open) in walk.conjunctions.into_iter().rev() {
        let mut never_fails = |truth: Term| walk.prospects.may_hold(terms, truth) == Term::TRUE;
        let is_needless = never_fails(conjunction)
            || terms.conjuncts(conjunction).iter().all(|&operand| {
                terms.atom(operand).is_some() && walk.prospects.may_hold(terms, !operand) == Term::TRUE
            })
            || terms
                .below([conjunction])
                .iter()
                .filter_map(|&term| terms.atom(term))
                .all(|(variable, codes)| {
                    confused
                        .get(&variable)
                        .is_some_and(|&alike| !alike.meets(codes) || !alike.meets(!codes))
                });
        if !is_needless {
            parts.push(KeyPart::Open { conjunction, is_open });
        }
    }
    Some(parts)
}

/// Goes down from the terms that the rules read to their variables, and collects when each is read.
struct Examination<'a> {
    prospects: Prospects<'a>,
    /// The conjunctions still to go through, of which the last is an operand of none. A lone atom counts as one.
    pending: BTreeMap<Term, Vec<Term>>,
    /// For each variable, the codes at which an atom is not settled, and when that atom is read.
    readings: FxHashMap<Variable, Vec<(Codes, Term)>>,
    /// The variables that arithmetic or a walk reads. Nothing about them is forgotten.
    whole: FxHashSet<Variable>,
    conjunctions: Vec<(Term, Term)>,
}

impl Examination<'_> {
    /// Whether the tokens can get to where a move needs them. This is used only for a move that is legal, and does the
    /// same, in every state that agrees on the variables that matter while it is alive.
    fn range_of(&mut self, terms: &mut Terms, listed: &Move, tokens: &[(Variable, Vec<Term>)]) -> Option<Term> {
        let mut ranges = Vec::new();
        let mut read = Vec::new();
        for conjunct in terms.conjuncts(listed.guard) {
            let (variable, codes) = terms.atom(conjunct)?;
            match tokens.iter().find(|token| token.0 == variable) {
                Some((_, reached)) => ranges.push(terms.any(codes.members().map(|place| reached[place as usize]))),
                None => (self.prospects.may_hold(terms, !conjunct) == Term::TRUE).then_some(())?,
            }
            read.push(variable);
        }
        let is_simple = !ranges.is_empty()
            && terms
                .support(listed.consequences())
                .iter()
                .all(|variable| read.contains(variable));
        is_simple.then(|| terms.all(ranges))
    }

    /// Notes that the rules need the value of `term` when `condition` holds.
    fn read(&mut self, terms: &mut Terms, term: Term, condition: Term) {
        match terms.node(term).clone() {
            Node::Is(..) => self.pending.entry(term).or_default().push(condition),
            Node::Sum(_, multiples) => {
                for multiple in multiples.iter() {
                    self.read(terms, multiple.0, condition);
                }
            }
            _ => self.read_operand(terms, term, condition),
        }
    }

    fn read_operand(&mut self, terms: &mut Terms, term: Term, condition: Term) {
        if let Some((variable, codes)) = terms.atom(term) {
            let condition = terms.and(condition, !self.prospects.is_frozen(variable));
            let leading_to = |codes| self.prospects.transitions.leading_to(variable, codes);
            self.readings
                .entry(variable)
                .or_default()
                .push((leading_to(codes) & leading_to(!codes), condition));
        } else if let Node::And(_) = terms.node(term) {
            self.pending.entry(term.positive()).or_default().push(condition);
        } else if terms.constant(term).is_none() {
            self.whole.extend(terms.support([term]));
        }
    }

    fn part_for(&mut self, terms: &mut Terms, variable: Variable) -> Option<KeyPart> {
        if self.whole.contains(&variable) {
            return Some(KeyPart::Whole(variable));
        }
        let readings = self.readings.remove(&variable)?;
        let changing = terms.all_codes(variable) & !self.prospects.transitions.absorbing(variable);
        let can_change = terms.is_among(variable, changing);
        let is_short = readings
            .iter()
            .all(|reading| terms.conjuncts(reading.1).len() <= LONGEST_SIMPLIFIED);
        let ways = readings.into_iter().map(|(unsettled, condition)| {
            let unsettled = terms.is_among(variable, unsettled);
            terms.and(unsettled, condition)
        });
        let ways = ways.collect_vec();
        let shared = terms.any(ways);
        // A walk is left as it is, or else each variable would get one of its own.
        let simplified = if terms.is_logic(shared) {
            terms.assuming(can_change, shared)
        } else {
            shared
        };
        let mut codes = Vec::new();
        changing.each(|code| codes.push(code as usize));
        let matters = if is_short || simplified == Term::TRUE { simplified } else { shared };
        Some(KeyPart::Changing { variable, matters, codes })
    }
}
