//! Checks a reduced position against its origin, with no engine at work on both sides.

use super::{Preserved, Reduced, Subject};
use crate::base::Result;
use crate::cgt::Outcome;
use crate::solve::{Solver, Strategy};

/// One side of a check.
pub struct Side {
    pub name: String,
    pub answer: String,
    pub method: &'static str,
}

pub struct Comparison {
    /// The origin, then the reduced position.
    pub sides: [Side; 2],
    /// What was compared.
    pub compared: &'static str,
    pub agrees: bool,
}

impl Reduced {
    pub fn verify(&self, solver: &Solver) -> Result<Comparison> {
        let image = self.position();
        let side = |name: &str, answer: String, method| Side { name: name.to_owned(), answer, method };
        let watched = solver.watched();
        let outcome = watched.outcome(image)?;
        let mut reduced =
            side(Subject::Position(image.clone()).name(), outcome.to_string(), solver.method(image)?.name);
        let origin = match self.origin() {
            Subject::Problem(problem) => {
                let truth = problem.decide(solver.budget())?;
                let agrees = outcome == if truth { Outcome::N } else { Outcome::P };
                let sides = [side(problem.name(), truth.to_string(), problem.method()), reduced];
                return Ok(Comparison { sides, compared: "the outcome", agrees });
            }
            Subject::Position(origin) => origin,
        };
        let other = watched.independent();
        let mut original = side(self.origin().name(), other.outcome(origin)?.to_string(), other.method(origin)?.name);
        let mut verdict = (original.answer == reduced.answer, "the outcome");
        // A built-in step is a theorem; what a user's step claims beyond the outcome is put to the test as well.
        let has_claim = self.steps.iter().any(super::Step::is_claimed);
        match self
            .steps
            .iter()
            .map(|step| step.image.preserves)
            .min()
            .filter(|_| has_claim && verdict.0)
        {
            Some(Preserved::Value) => {
                // Values come from search on both sides, so the origin's is left to the naive solver.
                let other = solver.using(if solver.strategy() == Strategy::Naive {
                    Strategy::Best
                } else {
                    Strategy::Naive
                });
                let values = [other.value(origin)?, solver.value(image)?];
                original.method = other.method(origin)?.name;
                [original.answer, reduced.answer] = values.each_ref().map(|value| value.abbreviated(200));
                verdict = (values[0] == values[1], "the value");
            }
            Some(Preserved::Form) => verdict = (solver.identical(origin, image)?, "the game tree"),
            _ => {}
        }
        Ok(Comparison {
            sides: [original, reduced],
            compared: verdict.1,
            agrees: verdict.0,
        })
    }
}
