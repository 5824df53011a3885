//! Two answers that share no engine, which is what `verify` needs.
//!
//! One solver notes every engine that it runs, at any depth of a sum or an option. A second then keeps clear of them:
//! where a theorem has been used it searches, and where the search has been used too it asks the naive solver.

use super::{Question, Solver, Strategy};
use crate::base::{Result, lock};
use crate::games::Position;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::{Arc, Mutex};

type EngineNames = FxHashSet<&'static str>;

#[derive(Clone)]
pub enum Independence {
    Noting(Arc<Mutex<EngineNames>>),
    Avoiding(Arc<EngineNames>),
}

/// Whether a question is about more than who wins. A theorem that gives the winner may leave such a one to a search.
fn is_about_value(question: &Question) -> bool {
    match question {
        Question::Nimber | Question::Value => true,
        Question::HasNimber(nimber) | Question::MovesToNimber(nimber, _) => !nimber.is_zero(),
        _ => false,
    }
}

impl Solver {
    /// A solver that notes the engines that it runs. It remembers nothing, since a remembered answer hides its engine.
    pub fn watched(&self) -> Self {
        let independence = Some(Independence::Noting(Arc::default()));
        Self {
            caches: Arc::default(),
            independence,
            store: None,
            ..self.clone()
        }
    }

    /// A solver that runs none of the engines that this `watched` one has run.
    pub fn independent(self) -> Self {
        let Some(Independence::Noting(ran)) = &self.independence else {
            return self.using(Strategy::Naive);
        };
        let independence = Some(Independence::Avoiding(Arc::new(lock(ran).clone())));
        Self {
            strategy: Strategy::Best,
            caches: Arc::default(),
            independence,
            ..self
        }
    }

    /// The solver that is to answer a question about `position`.
    pub(super) fn kept_independent(&self, position: &Position, question: &Question) -> Result<Cow<'_, Self>> {
        match &self.independence {
            None => Ok(Cow::Borrowed(self)),
            Some(Independence::Noting(ran)) => {
                let engines = self.engines_for(position, question)?;
                lock(ran).extend(engines);
                Ok(Cow::Borrowed(self))
            }
            Some(Independence::Avoiding(taken)) => {
                for solver in [self.clone(), self.using(Strategy::Search)] {
                    let engines = solver.engines_for(position, question)?;
                    if !engines.iter().any(|engine| taken.contains(engine)) {
                        return Ok(Cow::Owned(solver));
                    }
                }
                Ok(Cow::Owned(self.using(Strategy::Naive)))
            }
        }
    }

    /// The engines that a question may run before it asks the solver about another position.
    fn engines_for(&self, position: &Position, question: &Question) -> Result<Vec<&'static str>> {
        let unwatched = Self { independence: None, ..self.clone() };
        let mut engines = vec![unwatched.method(position)?.engine];
        if is_about_value(question) && self.strategy == Strategy::Best {
            engines.push(unwatched.using(Strategy::Search).method(position)?.engine);
        }
        Ok(engines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Count;
    use crate::games::{Heaps, Kayles, KaylesRules, Sum};
    use crate::graph::Graph;

    #[test]
    fn an_engine_inside_a_sum_is_not_used_for_the_other_side() {
        let star = Graph::numbered(false, 5, (1..5).map(|leaf| (0, leaf)));
        let kayles = Kayles::on(KaylesRules::Node, Arc::new(star)).unwrap();
        let heap = || Heaps::nim(vec![Count::ONE]).unwrap();
        let method_after = |first: &Position| {
            let watched = Solver::default().watched();
            watched.outcome(first).unwrap();
            watched.independent().method(&kayles).unwrap().engine
        };
        assert_eq!(method_after(&Sum::of(vec![kayles.clone(), heap(), heap()]).unwrap()), "naive");
        assert_eq!(method_after(&heap()), Solver::default().method(&kayles).unwrap().engine);
    }
}
