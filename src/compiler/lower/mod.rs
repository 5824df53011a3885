//! Lowers a ruleset to a ground program, by running its body once on symbols that stand for every position of a board.
//!
//! At first each argument is taken to be fixed. Where a move's result does not fit, the argument's `Shape` is widened and
//! the body is run again. What no move changes stays a plain value, so anything at all can be done with it.

mod builtins;
mod cases;
mod collections;
mod components;
mod effects;
mod evaluator;
mod graph_changes;
mod graphs;
mod joint_moves;
mod lines;
pub mod lowered;
mod operators;
mod shape;
mod sites;
mod strings;
mod subgraph;
mod symbol;
mod walks;
mod widening;

use crate::base::Result;
use crate::compiler::ground::Term;
use crate::compiler::obstacle::Obstacle;
use crate::eval::code::{Op, Rule};
use crate::eval::value::ScriptedRules;
use crate::eval::{Machine, Value};
use crate::games::scripted::Key;
use crate::solve::solver::Caller;
use evaluator::{Evaluator, LowerError, LowerResult};
use itertools::Itertools;
use lines::Round;
use lowered::{Encoding, Lowered, Lowering};
use shape::{Choices, Shape};
use std::sync::Arc;

use strings::has_another_length;
use subgraph::SubgraphShape;
use symbol::Symbol;
use widening::{Widening, count_growths};

/// What a round counts besides its steps, so that there are never many.
const WORK_PER_ROUND: usize = 8_000;
const MOST_VARIABLES: usize = 4_096;
const MOST_MOVES: usize = 50_000;
/// In one sequence.
const MOST_ITEMS: usize = 50_000;
/// Calls within calls. A recursion that follows the state passes this.
const MOST_CALLS: usize = 100;
/// Work on unrolling, in steps of evaluation and operands of terms.
#[derive(Clone, Copy)]
pub struct Effort {
    pub spent: usize,
    pub most: usize,
}

/// The shapes of a ruleset's arguments on one board.
struct Shapes {
    rules: Arc<ScriptedRules>,
    arguments: Vec<Shape>,
}

pub fn lower(rules: &Arc<ScriptedRules>, key: &Key, effort: &mut Effort) -> Result<Lowering> {
    // A set that `next` replaces is sure to change, and knowing so saves a round.
    let lines = rules.closure.function.lines();
    let is_replaced = |index: usize| {
        lines.iter().any(|line| {
            matches!(line, Rule::Option { result, .. }
                if matches!(&result.op, Op::Next(next) if next.changed.iter().any(|change| change.0 == index)))
        })
    };
    let shape = |(index, argument)| match argument {
        Value::Set(set) if is_replaced(index) => Shape::subsets_of(set.iter()),
        _ => Shape::Fixed(argument),
    };
    Shapes {
        rules: rules.clone(),
        arguments: rules.arguments(key).into_iter().enumerate().map(shape).collect(),
    }
    .lower(&[], effort)
}

impl Shapes {
    fn lower(self, also: &[Key], effort: &mut Effort) -> Result<Lowering> {
        let context = self.rules.context()?;
        match self.lower_in_rounds(&mut Machine::new(&context, Caller::Rules, Vec::new()), also, effort) {
            Ok(lowered) => Ok(Ok(lowered)),
            Err(LowerError::Obstacle(obstacle)) => Ok(Err(obstacle)),
            Err(LowerError::Fault) => Ok(Err(Obstacle::lasting("its arguments are nested too deeply"))),
            Err(LowerError::Failed(error)) => Err(error),
        }
    }

    fn lower_in_rounds(mut self, machine: &mut Machine<'_>, also: &[Key], effort: &mut Effort) -> LowerResult<Lowered> {
        let rules = self.rules.clone();
        if !also.is_empty() {
            let known = |key| (Term::TRUE, rules.arguments(key).into_iter().map(Symbol::Known).collect(), None);
            self.widen(&mut Evaluator::new(machine, &rules, *effort), &also.iter().map(known).collect_vec(), true)?;
        }
        loop {
            if self.arguments.iter().map(Shape::variable_count).sum::<usize>() > MOST_VARIABLES {
                return Err(LowerError::too_large("a position of this board has too many parts"));
            }
            let mut evaluator = Evaluator::new(machine, &rules, *effort);
            let program = evaluator.lower_lines(&self.arguments).and_then(|round| match round {
                Round::Done(program) => Ok(Some(*program)),
                Round::Misfits(misfits) => self.widen(&mut evaluator, &misfits, false).map(|()| None),
            });
            effort.spent = evaluator.spent();
            if let Some(program) = program? {
                effort.spent += program.terms.work();
                return Ok(Lowered { program, encoding: Box::new(self) });
            }
            effort.spent += WORK_PER_ROUND;
        }
    }

    fn widen(
        &mut self,
        evaluator: &mut Evaluator<'_, '_>,
        misfits: &[lines::Misfit<'_>],
        is_generous: bool,
    ) -> LowerResult<()> {
        let labels = self.arguments.iter().filter_map(|shape| match shape {
            Shape::Fixed(Value::Board(board)) | Shape::Subgraph(SubgraphShape { whole: board, .. })
                if board.graph.vertex_count() <= MOST_VARIABLES =>
            {
                Some(board.graph.labels().map(Value::from).collect::<Choices>())
            }
            _ => None,
        });
        let labels = labels.collect_vec();
        let before = self.arguments.clone();
        let how = Widening { labels: &labels, is_generous };
        for (guard, arguments, place) in misfits {
            let mut pairs = self.arguments.iter_mut().zip(arguments.iter());
            let widened = pairs.try_for_each(|(shape, new)| evaluator.widen(shape, new, *guard, &how));
            widened.map_err(|stop| place.iter().fold(stop, |stop, place| stop.at(place)))?;
        }
        for (shape, before) in self.arguments.iter_mut().zip(&before) {
            count_growths(shape, before);
        }
        Ok(())
    }
}

impl Encoding for Shapes {
    fn has_board_of(&self, key: &Key) -> bool {
        let is_same = |(shape, given): (&Shape, Value)| match shape {
            Shape::Fixed(fixed) => fixed.is_same(&given),
            Shape::Subgraph(shape) => shape.encode(&given).is_some(),
            Shape::Choice { values, .. } => !has_another_length(values, &given),
            Shape::Sequence { items, .. } if let Value::List(given) | Value::Tuple(given) = &given => {
                items.len() == given.len()
            }
            _ => true,
        };
        self.arguments.iter().zip(self.rules.arguments(key)).all(is_same)
    }

    fn encode(&self, key: &Key) -> Option<Vec<usize>> {
        let mut codes = Vec::new();
        let mut pairs = self.arguments.iter().zip(self.rules.arguments(key));
        pairs
            .try_for_each(|(shape, given)| shape.encode(&given, &mut codes))
            .map(|()| codes)
    }

    fn decode(&self, codes: &[usize]) -> Result<Key> {
        let mut codes = codes.iter().copied();
        self.rules.key(
            &self
                .arguments
                .iter()
                .map(|shape| shape.decode(&mut codes))
                .collect::<Result<Vec<_>>>()?,
        )
    }

    fn ignores_edge_order(&self) -> bool {
        self.arguments.iter().any(Shape::ignores_edge_order)
    }

    fn widened(&self, keys: &[Key], effort: &mut Effort) -> Result<Lowering> {
        Self { rules: self.rules.clone(), arguments: self.arguments.clone() }.lower(keys, effort)
    }
}
