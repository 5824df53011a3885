//! Occupation games (Liu): remove a listed subset from a set, and leave a state.
//!
//! Elements that the rules treat alike form a block, and a set is a count for each block. A single element is a block
//! of size 1.

mod family;
mod formula;
mod rules;
mod words;

pub use family::{Family, Shape, Share, Subset};
pub use formula::{Formula, Operator};
pub use rules::{BlockName, Condition, Predicate, Rules, Test};

use super::{Flow, Game, Move, MoveSite, Position, Visit};
use crate::base::{Budget, Count, Result};
use crate::cgt::Player;
use crate::graph::Label;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupation {
    pub rules: Arc<Rules>,
    /// What is left of each block. This is always a state.
    pub counts: Vec<Count>,
}

impl Hash for Occupation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.counts.hash(state);
    }
}

/// Receives each set that a move removes, with the counts that it leaves.
pub type VisitRemoval<'a> = dyn FnMut(Subset, Vec<Count>) -> Result<Flow> + 'a;

impl Occupation {
    /// Whether some condition is no formula, and so is run as the script wrote it.
    pub fn runs_users_code(&self) -> bool {
        self.rules.predicates().next().is_some()
    }
    /// The game on single elements in which every subset is a state. A move lists indices of `elements`.
    pub fn of_sets(
        elements: impl IntoIterator<Item = Label>,
        moves: impl IntoIterator<Item = Vec<usize>>,
        budget: &Budget,
    ) -> Result<Position> {
        let mut rules = Rules::default();
        for label in elements {
            budget.check()?;
            rules.declare(label.into(), Count::ONE)?;
        }
        for members in moves {
            budget.check()?;
            rules.allow_move(Share::ones(members))?;
        }
        rules.start(None)
    }

    /// Shows `visit` the admissible moves that are first listed by the member of `rules.moves` with this index.
    pub fn each_removal(&self, listed: usize, budget: &Budget, visit: &mut VisitRemoval<'_>) -> Result<Flow> {
        let moves = &self.rules.moves;
        for taken in moves.shapes()[listed].subsets_within(&self.counts) {
            budget.check()?;
            if moves.has_ranges() && moves.find(&taken) != Some(listed) {
                continue;
            }
            let left = self.without(&taken);
            if self.rules.is_state(&left)? && visit(taken, left)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    }

    fn without(&self, taken: &Subset) -> Vec<Count> {
        let mut left = self.counts.clone();
        for (block, amount) in taken.iter() {
            left[*block] -= amount;
        }
        left
    }

    fn at(&self, counts: Vec<Count>) -> Position {
        Position::new(Self { rules: self.rules.clone(), counts })
    }

    /// Why a set cannot be removed, if it cannot.
    fn objection(&self, taken: &Subset) -> Result<Option<String>> {
        if let Some((block, _)) = taken.iter().find(|(block, amount)| self.counts[*block] < *amount) {
            let name = &self.rules.blocks()[*block].name;
            return Ok(Some(match &self.counts[*block] {
                left if left.is_zero() => format!("nothing is left of {name}"),
                left => format!("{name} has only {left} left"),
            }));
        }
        if self.rules.moves.find(taken).is_none() {
            return Ok(Some("that set is not one of the game's moves".to_owned()));
        }
        Ok((!self.rules.is_state(&self.without(taken))?).then(|| "what it leaves is not a state".to_owned()))
    }

    fn legal<'a>(&self, chosen: &'a Move) -> Result<&'a Subset> {
        match chosen {
            Move::Remove(taken)
                if taken.iter().all(|(block, _)| *block < self.counts.len()) && self.objection(taken)?.is_none() =>
            {
                Ok(taken)
            }
            _ => Err(Move::foreign()),
        }
    }
}

impl Game for Occupation {
    fn ruleset(&self) -> &str {
        "occupation"
    }

    fn each_move(&self, _: Player, budget: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        for listed in 0..self.rules.moves.shapes().len() {
            if self
                .each_removal(listed, budget, &mut |taken, left| visit(Move::Remove(taken), self.at(left)))?
                .is_break()
            {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    }

    fn describe(&self, _: Player, chosen: &Move, _: &Budget) -> Result<String> {
        Ok(format!("take {}", self.rules.parts_in_words(&Shape::exactly(self.legal(chosen)?))))
    }

    fn script(&self, budget: &Budget) -> Result<String> {
        words::script(self, budget)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        let Move::Remove(taken) = chosen else { return None };
        self.rules.moves.find(taken).map(MoveSite::ListedSet)
    }

    fn nesting(&self) -> usize {
        self.rules.predicates().map(Predicate::nesting).max().unwrap_or(0)
    }

    fn after(&self, _: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        Ok(self.at(self.without(self.legal(chosen)?)))
    }

    fn read_move(&self, _: Player, text: &str, _: &Budget) -> Result<Move> {
        let taken = words::read_move(&self.rules, text)?;
        match self.objection(&taken)? {
            Some(reason) => Err(Move::illegal(text, reason)),
            None => Ok(Move::Remove(taken)),
        }
    }
}
