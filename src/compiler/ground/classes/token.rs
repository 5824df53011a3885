//! Token games: one variable is a token's place, the others are heaps, and a move follows a link and lowers its heap.

use crate::compiler::ground::analysis::Transitions;
use crate::compiler::ground::{Move, Program, Terms, Variable};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// A way for the token to go, which takes any number of sticks from one heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TokenLink {
    pub from: usize,
    pub to: usize,
    pub heap: Variable,
}

pub struct TokenWalk {
    pub token: Variable,
    pub places: usize,
    pub links: Vec<TokenLink>,
    /// For each heap, the sticks that each of its codes stands for.
    sticks: BTreeMap<Variable, Vec<i64>>,
}

impl TokenWalk {
    pub fn of(program: &Program, transitions: &Transitions) -> Option<Self> {
        let terms = &program.terms;
        let is_impartial = program.moves.iter().all(|listed| listed.player.is_none());
        if !program.has_only_moves()
            || !is_impartial
            || !program.variables.iter().all(|&variable| terms.is_small(variable))
        {
            return None;
        }
        let writes = program
            .moves
            .iter()
            .flat_map(|listed| listed.effects.iter().map(|effect| effect.variable).dedup());
        let (token, _) = writes
            .counts()
            .into_iter()
            .max_by_key(|&(variable, writes)| (writes, terms.size(variable), variable))?;
        let heaps = program.variables.iter().filter(|&&variable| variable != token);
        let sticks: BTreeMap<Variable, Vec<i64>> = heaps.map(|&heap| (heap, transitions.heights(heap))).collect();

        let mut changes = BTreeMap::<TokenLink, BTreeSet<(usize, usize)>>::new();
        for listed in &program.moves {
            let read = terms
                .conjuncts(listed.guard)
                .into_iter()
                .map(|conjunct| Some(terms.atom(conjunct)?.0));
            let touched = read
                .chain(listed.effects.iter().map(|effect| Some(effect.variable)))
                .collect::<Option<Vec<_>>>()?;
            let heap = touched
                .into_iter()
                .filter(|&variable| variable != token)
                .all_equal_value()
                .ok()?;
            let lowerings = steps(terms, listed, heap)?;
            for (from, to) in steps(terms, listed, token)? {
                changes.entry(TokenLink { from, to, heap }).or_default().extend(&lowerings);
            }
        }
        let takes_any_number = |(link, changes): (&TokenLink, &BTreeSet<(usize, usize)>)| {
            let sticks = &sticks[&link.heap];
            sticks.iter().all_unique()
                && changes.len() == sticks.len() * (sticks.len() - 1) / 2
                && changes.iter().all(|&(before, after)| sticks[after] < sticks[before])
        };
        let is_token_game = changes.iter().all(takes_any_number);
        is_token_game.then(|| Self {
            token,
            places: terms.size(token),
            links: changes.into_keys().collect(),
            sticks,
        })
    }

    pub fn sticks(&self, heap: Variable, codes: &[usize]) -> usize {
        self.sticks[&heap][codes[heap]] as usize
    }
}

/// The codes of a variable before and after a move, if the one depends on nothing but the other.
fn steps(terms: &Terms, listed: &Move, variable: Variable) -> Option<Vec<(usize, usize)>> {
    let step = |before: u32| {
        let exactly = |term| Some(terms.range_when(term, variable, before as usize)).filter(|range| range.0 == range.1);
        let mut after = before as usize;
        for effect in listed.effects_on(variable) {
            if exactly(effect.when)?.0 == 1 {
                after = exactly(effect.value)?.0 as usize;
            }
        }
        (after < terms.size(variable)).then_some((before as usize, after))
    };
    terms.codes_allowed(listed.guard, variable).members().map(step).collect()
}
