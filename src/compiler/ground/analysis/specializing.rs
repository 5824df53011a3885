//! Splits a move such as "step north" into one for each place of the piece that makes it. Its effects then have no
//! conditions, as those of "step to v" have none, and the other analyses see the same game in either phrasing.

use crate::base::{Budget, Result};
use crate::compiler::ground::{Move, Program, Term, Terms, Variable};

const MOST_MOVES: usize = 20_000;

pub fn specialize_moves(program: &mut Program, budget: &Budget) -> Result<()> {
    let mut pending = std::mem::take(&mut program.moves);
    let mut done = Vec::new();
    pending.reverse();
    while let Some(listed) = pending.pop() {
        program.terms.check(budget)?;
        match cases(&mut program.terms, &listed).filter(|cases| pending.len() + done.len() + cases.len() <= MOST_MOVES)
        {
            Some(cases) => pending.extend(cases.into_iter().rev()),
            None => done.push(listed),
        }
    }
    program.moves = done;
    program.tidy();
    Ok(())
}

fn conditions(listed: &Move) -> impl Iterator<Item = Term> {
    listed
        .effects
        .iter()
        .map(|effect| effect.when)
        .filter(|&when| when != Term::TRUE)
}

/// The move for each code of some variable that its conditions read, if that leaves at most half of them.
fn cases(terms: &mut Terms, listed: &Move) -> Option<Vec<Move>> {
    let read = terms.support(conditions(listed));
    read.into_iter().find_map(|variable| cases_by(terms, listed, variable))
}

fn cases_by(terms: &mut Terms, listed: &Move, variable: Variable) -> Option<Vec<Move>> {
    if !(terms.is_small(variable) && terms.size(variable) > 2) {
        return None;
    }
    let codes = Some(terms.codes_allowed(listed.guard, variable)).filter(|codes| codes.count() > 1)?;
    let mut cases = Vec::new();
    for code in codes.members() {
        let has_code = terms.is(variable, code as usize);
        let guard = terms.and(listed.guard, has_code);
        let mut case = Move {
            guard: terms.propagated(guard, Terms::is_logic),
            ..listed.clone()
        };
        if case.guard != Term::FALSE {
            case.tidy(terms);
            if 2 * conditions(&case).count() > conditions(listed).count() {
                return None;
            }
            cases.push(case);
        }
    }
    Some(cases)
}
