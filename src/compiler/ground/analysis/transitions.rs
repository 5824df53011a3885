//! What each variable can still become (the domain transition graphs of planning), and proofs that play ends.

use crate::base::{Budget, Result};
use crate::compiler::ground::{Codes, Effect, Move, Program, Term, Terms, Variable};
use itertools::Itertools;

/// For a variable no larger than this, the whole guard is asked about each code, and not only its conjuncts.
const LARGEST_ASKED_BY_CODE: usize = 16;

/// For each code of each small variable, the codes that it may have then or later.
pub struct Transitions(Vec<Vec<Codes>>);

/// How surely every game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// Every move takes some variable to a code from which it never returns.
    EveryMoveAdvances,
    /// Some moves do, and without them the same holds for the rest.
    InStages,
    NotProved,
}

impl Transitions {
    pub fn of(program: &Program, budget: &Budget) -> Result<Self> {
        Self::under(&program.terms, &program.moves.iter().collect_vec(), budget)
    }

    fn under(terms: &Terms, moves: &[&Move], budget: &Budget) -> Result<Self> {
        let staying = |variable| {
            let size = if terms.is_small(variable) { terms.size(variable) } else { 0 };
            (0..size as u32).map(Codes::only).collect_vec()
        };
        let mut futures = (0..terms.variable_count()).map(staying).collect_vec();
        for listed in moves {
            terms.check(budget)?;
            for effect in listed.effects.iter().filter(|effect| terms.is_small(effect.variable)) {
                add_steps(terms, listed.guard, effect, &mut futures[effect.variable]);
            }
        }
        for future in &mut futures {
            for through in 0..future.len() {
                let onward = future[through];
                for codes in future.iter_mut().filter(|codes| codes.has(through as u32)) {
                    *codes |= onward;
                }
            }
        }
        Ok(Self(futures))
    }

    pub fn future(&self, variable: Variable, code: usize) -> Codes {
        self.0[variable][code]
    }

    fn codes_where(&self, variable: Variable, test: impl Fn(u32, Codes) -> bool) -> Codes {
        (0..)
            .zip(&self.0[variable])
            .filter(|&(code, &future)| test(code, future))
            .map(|(code, _)| code)
            .collect()
    }

    /// The codes that never change.
    pub fn absorbing(&self, variable: Variable) -> Codes {
        self.codes_where(variable, |code, future| future == Codes::only(code))
    }

    /// The codes that are among `targets`, or may come to be.
    pub fn leading_to(&self, variable: Variable, targets: Codes) -> Codes {
        self.codes_where(variable, |_, future| future.meets(targets))
    }

    /// How many times the variable can advance from each code.
    pub fn heights(&self, variable: Variable) -> Vec<i64> {
        let futures = &self.0[variable];
        let mut heights = vec![0; futures.len()];
        for code in (0..futures.len()).sorted_by_key(|&code| futures[code].count()) {
            let mut height = 0;
            futures[code].each(|later| {
                if !futures[later as usize].has(code as u32) {
                    height = height.max(heights[later as usize] + 1);
                }
            });
            heights[code] = height;
        }
        heights
    }

    pub fn termination(&self, program: &mut Program, budget: &Budget) -> Result<Termination> {
        let Program { terms, moves, .. } = program;
        let mut open = self.moves_that_may_not_advance(terms, &moves.iter().collect_vec(), budget)?;
        if open.is_empty() {
            return Ok(Termination::EveryMoveAdvances);
        }
        loop {
            let fewer = Self::under(terms, &open, budget)?.moves_that_may_not_advance(terms, &open, budget)?;
            if fewer.is_empty() || fewer.len() == open.len() {
                return Ok(if fewer.is_empty() {
                    Termination::InStages
                } else {
                    Termination::NotProved
                });
            }
            open = fewer;
        }
    }

    fn moves_that_may_not_advance<'m>(
        &self,
        terms: &mut Terms,
        moves: &[&'m Move],
        budget: &Budget,
    ) -> Result<Vec<&'m Move>> {
        let mut directions = vec![None; terms.variable_count()];
        let mut open = Vec::new();
        for &listed in moves {
            terms.check(budget)?;
            let mut stands_still = vec![listed.guard];
            for effect in &listed.effects {
                let variable = effect.variable;
                let advances = match terms.constant(effect.value).filter(|_| terms.is_small(variable)) {
                    Some(code) => !terms.is_among(variable, self.future(variable, code as usize)),
                    None => match *directions[variable].get_or_insert_with(|| direction(terms, moves, variable)) {
                        Some(sign) => moves_by(terms, effect, sign),
                        None => Term::FALSE,
                    },
                };
                stands_still.push(!terms.and(effect.when, advances));
            }
            let stands_still = terms.all(stands_still);
            if !terms.is_impossible(stands_still) {
                open.push(listed);
            }
        }
        Ok(open)
    }
}

fn add_steps(terms: &Terms, guard: Term, effect: &Effect, future: &mut [Codes]) {
    let variable = effect.variable;
    let size = future.len();
    (terms.codes_allowed(guard, variable) & terms.codes_allowed(effect.when, variable)).each(|code| {
        let range = |term| terms.range_when(term, variable, code as usize);
        if size > LARGEST_ASKED_BY_CODE || range(guard).1 == 1 && range(effect.when).1 == 1 {
            let (least, most) = range(effect.value);
            let below = |bound: i64| Codes::below(bound.clamp(0, size as i64) as u32);
            future[code as usize] |= below(most + 1) & !below(least);
        }
    });
}

/// Whether an effect raises its variable, or with the sign -1 lowers it.
fn moves_by(terms: &mut Terms, effect: &Effect, sign: i64) -> Term {
    let before = terms.code(effect.variable);
    let step_back = terms.sum(0, [(before, sign), (effect.value, -sign)]);
    terms.is_negative(step_back)
}

/// The sign of every change that `moves` make to a variable, if they have one.
fn direction(terms: &mut Terms, moves: &[&Move], variable: Variable) -> Option<i64> {
    [-1, 1].into_iter().find(|sign| {
        moves.iter().all(|listed| {
            listed.effects_on(variable).iter().all(|effect| {
                let conditions = [listed.guard, effect.when, moves_by(terms, effect, -sign)];
                let goes_back = terms.all(conditions);
                terms.is_impossible(goes_back)
            })
        })
    })
}
