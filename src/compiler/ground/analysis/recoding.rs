//! Gives each site one variable, and each variable only the codes that play can reach. After this it matters little
//! whether a ruleset keeps a set for each colour or a list of owners.

use super::Transitions;
use crate::base::{Budget, Result};
use crate::compiler::ground::{Codes, Effect, Node, Program, Substitution, Term, Terms, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most combinations of codes that a site may have.
const LARGEST_SITE: usize = 64;
/// A larger variable that is used in arithmetic keeps its codes, so that the arithmetic stays short.
const LARGEST_RECODED_NUMBER: usize = 4;

/// A variable that took the place of others.
#[derive(Clone, Debug)]
struct Replacement {
    variable: Variable,
    parts: Vec<Variable>,
    /// The codes of the parts, for each code of the variable.
    meanings: Vec<Vec<usize>>,
}

/// Translates states between a program as it was lowered and as it is now.
#[derive(Clone, Debug, Default)]
pub struct Recoding(Vec<Replacement>);

impl Recoding {
    /// Recodes `program` for play that starts at any of `roots`.
    pub fn of(program: &mut Program, roots: &[Vec<usize>], budget: &Budget) -> Result<Self> {
        let mut recoding = Self::default();
        let mut replacements = merged_sites(program);
        loop {
            replace(program, &replacements, budget)?;
            recoding.0.append(&mut replacements);
            let roots = roots.iter().filter_map(|root| recoding.encode(root.clone())).collect_vec();
            replacements = pruned_variables(program, &roots, budget)?;
            if replacements.is_empty() {
                return Ok(recoding);
            }
        }
    }

    /// Adds the codes of the new variables, unless some combination was left out as out of reach.
    pub fn encode(&self, mut codes: Vec<usize>) -> Option<Vec<usize>> {
        for Replacement { variable, parts, meanings } in &self.0 {
            codes.resize(codes.len().max(variable + 1), 0);
            let is_meant = |meaning: &Vec<usize>| parts.iter().zip(meaning).all(|(&part, &code)| codes[part] == code);
            codes[*variable] = meanings.iter().position(is_meant)?;
        }
        Some(codes)
    }

    /// Fills in the codes of the old variables.
    pub fn decode(&self, codes: &mut [usize]) {
        for Replacement { variable, parts, meanings } in self.0.iter().rev() {
            for (&part, &code) in parts.iter().zip(&meanings[codes[*variable]]) {
                codes[part] = code;
            }
        }
    }
}

fn merged_sites(program: &mut Program) -> Vec<Replacement> {
    let terms = &mut program.terms;
    let merged = |mut parts: Vec<Variable>| {
        parts.retain(|&part| terms.size(part) <= LARGEST_RECODED_NUMBER);
        let size = parts
            .iter()
            .try_fold(1, |all, &part| Some(all * terms.size(part)).filter(|&all| all <= LARGEST_SITE))?;
        let meanings = parts
            .iter()
            .map(|&part| 0..terms.size(part))
            .multi_cartesian_product()
            .collect();
        (parts.len() > 1).then(|| Replacement { variable: terms.add_variable(size), parts, meanings })
    };
    std::mem::take(&mut program.sites).into_iter().filter_map(merged).collect()
}

/// The variables that arithmetic reads or writes.
pub(super) fn numeric_variables(program: &Program) -> FxHashSet<Variable> {
    let terms = &program.terms;
    let read = terms
        .below(program.roots())
        .into_iter()
        .filter_map(|term| match *terms.node(term) {
            Node::Code(variable) => Some(variable),
            _ => None,
        });
    let effects = program.moves.iter().flat_map(|listed| &listed.effects);
    read.chain(
        effects
            .filter(|effect| terms.constant(effect.value).is_none())
            .map(|effect| effect.variable),
    )
    .collect()
}

fn pruned_variables(program: &mut Program, roots: &[Vec<usize>], budget: &Budget) -> Result<Vec<Replacement>> {
    let transitions = Transitions::of(program, budget)?;
    let numeric = numeric_variables(program);
    let terms = &mut program.terms;
    let pruned = |&old: &Variable| {
        if !terms.is_small(old) || numeric.contains(&old) && terms.size(old) > LARGEST_RECODED_NUMBER {
            return None;
        }
        let reached = roots
            .iter()
            .fold(Codes::EMPTY, |all, root| all | transitions.future(old, root[old]));
        let mut meanings = Vec::new();
        reached.each(|code| meanings.push(vec![code as usize]));
        (meanings.len() < terms.size(old)).then(|| Replacement {
            variable: terms.add_variable(meanings.len()),
            parts: vec![old],
            meanings,
        })
    };
    Ok(program.variables.iter().filter_map(pruned).collect())
}

fn replace(program: &mut Program, replacements: &[Replacement], budget: &Budget) -> Result<()> {
    if replacements.is_empty() {
        return Ok(());
    }
    let places = replacements
        .iter()
        .flat_map(|new| new.parts.iter().enumerate().map(move |(at, &old)| (old, (new, at))));
    let places: FxHashMap<Variable, (&Replacement, usize)> = places.collect();

    // 1. Restate each effect for the new variable. Its condition still reads the old ones.
    let terms = &mut program.terms;
    for listed in &mut program.moves {
        terms.check(budget)?;
        let (replaced, mut effects): (Vec<Effect>, Vec<Effect>) =
            listed.effects.iter().partition(|effect| places.contains_key(&effect.variable));
        for new in replaced
            .iter()
            .map(|effect| places[&effect.variable].0)
            .unique_by(|new| new.variable)
        {
            for (code, meaning) in new.meanings.iter().enumerate() {
                let parts = new.parts.iter().zip(meaning);
                let parts = parts.map(|(&part, &code)| listed.leaves_among(terms, part, Codes::only(code as u32)));
                let parts = parts.collect_vec();
                effects.push(Effect {
                    variable: new.variable,
                    when: terms.all(parts),
                    value: terms.number(code as i64),
                });
            }
        }
        effects.retain(|effect| effect.when != Term::FALSE);
        listed.effects = effects;
    }

    // 2. Make every term read the new variables.
    let leaf = |terms: &mut Terms, node: &Node| {
        let &(new, at) = places.get(&node.variable()?)?;
        let meanings = || (0..).zip(new.meanings.iter().map(|meaning| meaning[at] as u32));
        if let Node::Is(_, codes) = node {
            return Some(
                terms.is_among(new.variable, meanings().filter(|old| codes.has(old.1)).map(|old| old.0).collect()),
            );
        }
        let multiples = meanings()
            .map(|(code, old)| (terms.is(new.variable, code as usize), old.into()))
            .collect_vec();
        Some(terms.sum(0, multiples))
    };
    program.substitute(&mut Substitution::new(places.keys().copied(), leaf));
    let renamed = program
        .variables
        .iter()
        .map(|old| places.get(old).map_or(*old, |place| place.0.variable));
    program.variables = renamed.unique().filter(|&variable| program.terms.size(variable) > 1).collect();
    program.tidy();
    Ok(())
}
