//! Where a token can still get to. A move that needs the token somewhere else will never be made, although the token
//! itself may go round and round.

use super::{Prospects, Transitions};
use crate::compiler::ground::{Move, Program, Term, Terms, Variable, Walk};
use itertools::Itertools;

const FEWEST_PLACES: usize = 4;

/// The variables that can return to a code and are only ever set to constants, each with whether it can still get to each.
pub fn token_ranges(program: &mut Program, transitions: &Transitions) -> Vec<(Variable, Vec<Term>)> {
    let Program { terms, moves, variables, .. } = program;
    let mut prospects = Prospects::new(transitions);
    let range = |&token: &Variable| {
        let places = terms.size(token);
        let returns = |place: usize| {
            let future = transitions.future(token, place);
            future
                .members()
                .any(|other| other as usize != place && transitions.future(token, other as usize) == future)
        };
        if !(places >= FEWEST_PLACES && (0..places).any(returns)) {
            return None;
        }
        Some((token, reached(terms, moves, token, &mut prospects)?))
    };
    variables.iter().filter_map(range).collect()
}

fn reached(terms: &mut Terms, moves: &[Move], token: Variable, prospects: &mut Prospects<'_>) -> Option<Vec<Term>> {
    let mut steps = Vec::new();
    for listed in moves {
        for effect in listed.effects_on(token) {
            let to = terms.constant(effect.value)? as usize;
            let mut others = terms.conjuncts(listed.guard);
            others.retain(|conjunct| terms.sole_variable(*conjunct) != Some(token));
            let others = terms.all(others);
            let is_open = prospects.may_hold(terms, others);
            steps.extend(
                terms
                    .codes_allowed(listed.guard, token)
                    .members()
                    .map(|from| ((to, from as usize), is_open)),
            );
        }
    }
    steps.sort_unstable();
    let arcs = steps
        .chunk_by(|a, b| a.0 == b.0)
        .map(|ways| (ways[0].0.1, ways[0].0.0, terms.any(ways.iter().map(|way| way.1))));
    let mut arcs = arcs.collect_vec();
    if !arcs.iter().any(|arc| arc.2 != Term::TRUE) {
        return None;
    }

    // Where all the arcs into a place have one condition, it is a condition on the place, which is quicker to follow.
    let mut within = vec![Term::TRUE; terms.size(token)];
    for arcs in arcs
        .chunk_by_mut(|a, b| a.1 == b.1)
        .filter(|arcs| arcs.iter().map(|arc| arc.2).all_equal())
    {
        within[arcs[0].1] = arcs[0].2;
        for arc in arcs.iter_mut() {
            arc.2 = Term::TRUE;
        }
    }
    let starts = (0..terms.size(token)).map(|place| terms.is(token, place)).collect();
    Some(terms.walk(Walk { starts, within, arcs }))
}
