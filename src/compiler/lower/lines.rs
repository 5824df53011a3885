//! One round of lowering: goes through the lines of the ruleset, and collects their moves and endings.

use super::MOST_MOVES;
use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::joint_moves::independent_loops;
use super::shape::Shape;
use super::sites::{self, Sites};
use super::symbol::{Guarded, Symbol};
use crate::base::{Place, limits};
use crate::cgt::{Outcome, Player};
use crate::compiler::ground::{Ending, Faults, Move, Program, Term};
use crate::eval::Value;
use crate::eval::code::{Body, Node, Rule};
use crate::eval::value::ScriptedRules;
use crate::games::Convention;
use itertools::Itertools;
use std::rc::Rc;
use std::sync::Arc;

/// The arguments of a result that does not fit the shapes, with the condition for it and its place.
pub type Misfit<'e> = (Term, Rc<[Symbol]>, Option<&'e Place>);

pub enum Round<'e> {
    Done(Box<Program>),
    Misfits(Vec<Misfit<'e>>),
}

/// What the lines have given so far.
struct Found<'e> {
    moves: Vec<Move>,
    misfits: Vec<Misfit<'e>>,
    ends: Vec<(Term, Ending)>,
    /// That none of `ends` holds.
    goes_on: Term,
    score: Term,
    faults: Faults,
}

impl<'e> Evaluator<'e, '_> {
    pub fn lower_lines(&mut self, shapes: &[Shape]) -> LowerResult<Round<'e>> {
        let closure = &self.rules.closure;
        let Body::Rules(lines) = &closure.function.body else {
            return Err(LowerError::Fault);
        };
        let mut sites = Sites::new();
        let arguments: Vec<Symbol> = shapes
            .iter()
            .map(|shape| self.symbol_of(shape, None, &mut sites))
            .try_collect()?;
        let itself = Value::Ruleset(self.rules.clone());
        let captures = closure.captured.iter().cloned().map(Symbol::Known);
        self.frame =
            Self::frame_for(&Symbol::Known(itself), &closure.function, &captures.collect_vec(), arguments.clone());

        let faults = Faults { moves: [Term::FALSE; 2], score: Term::FALSE };
        let mut found = Found {
            moves: Default::default(),
            misfits: Default::default(),
            ends: Default::default(),
            goes_on: Term::TRUE,
            score: Term::ZERO,
            faults,
        };
        if self.lower_endings(lines, &mut found)? {
            for line in lines.iter() {
                self.lower_moves(line, shapes, &arguments, &mut found)?;
            }
        }
        if !found.misfits.is_empty() {
            return Ok(Round::Misfits(found.misfits));
        }
        self.spend(0)?;
        let Found { moves, ends, score, faults, .. } = found;
        let variables = (0..self.terms.variable_count()).collect();
        let terms = std::mem::take(&mut self.terms);
        let mut program = Program {
            terms,
            variables,
            sites: Vec::new(),
            moves,
            ends,
            score,
            faults,
        };
        program.tidy();
        program.sites = sites::grouped(sites, &program.terms, &program.moves);
        Ok(Round::Done(Box::new(program)))
    }

    /// Runs every line that gives no move, and says whether the moves are ever reached.
    fn lower_endings(&mut self, lines: &[Rule], found: &mut Found<'e>) -> LowerResult<bool> {
        // The `score` line also counts after an `ends` line above it, and needs the definitions between them.
        let has_score = lines.iter().any(|line| matches!(line, Rule::Score(_)));
        let mut definitions_fail = Term::FALSE;
        for line in lines {
            let mut endings = Vec::new();
            let context = if has_score && !matches!(line, Rule::Ends { .. }) {
                Term::TRUE
            } else {
                found.goes_on
            };
            let ran = self.under(context, |this| match line {
                Rule::Definition(step) => this.run(step),
                Rule::Ends { winner, condition } => this.endings(winner.as_ref(), condition).map(|all| endings = all),
                Rule::Score(score) => this.integer(score).map(|score| found.score = score),
                Rule::Endless(winner) if this.eval(winner)?.known().is_none() => {
                    Err(LowerError::because("the winner of an endless game depends on the position").at(&winner.place))
                }
                _ => Ok(()),
            })?;
            let fault = self.take_faults();
            if let Rule::Score(_) = line {
                found.faults.score = self.terms.or(definitions_fail, fault);
                continue;
            }
            if let Rule::Definition(_) = line {
                definitions_fail = self.terms.or(definitions_fail, fault);
            }
            let is_met = self.terms.and(found.goes_on, fault);
            if !self.terms.is_impossible(is_met) {
                found.ends.push((fault, Ending::Fault));
            }
            for &(condition, _) in &endings {
                found.goes_on = self.terms.and(found.goes_on, !condition);
            }
            found.ends.extend(endings);
            if ran.is_none() && (context == Term::TRUE || !has_score) {
                found.faults.score = has_score.into();
                return Ok(false);
            }
        }
        Ok(found.goes_on != Term::FALSE)
    }

    fn endings(&mut self, winner: Option<&Node>, condition: &Node) -> LowerResult<Vec<Guarded<Ending>>> {
        let holds = self.condition(condition)?;
        let Some(winner) = winner else {
            return Ok(vec![(holds, Ending::NoMoves)]);
        };
        let winners = self.under(holds, |this| this.eval(winner).and_then(|winner| this.values_of(&winner)))?;
        let ending = |(when, winner): Guarded<Value>| {
            let ending = match winner {
                Value::Outcome(Outcome::L) => Ending::WonBy(Player::Left),
                Value::Outcome(Outcome::R) => Ending::WonBy(Player::Right),
                Value::Outcome(Outcome::N) => Ending::MoverWins,
                Value::Outcome(Outcome::P) => Ending::MoverLoses,
                Value::Outcome(Outcome::D) => Ending::Draw,
                _ => Ending::Fault,
            };
            (self.terms.and(holds, when), ending)
        };
        Ok(winners.into_iter().flatten().map(ending).collect())
    }

    /// A number of points.
    fn integer(&mut self, node: &Node) -> LowerResult<Term> {
        let symbol = self.eval(node)?;
        let is_small = |this: &Self, number: &Term| {
            let (least, most) = this.terms.range(*number);
            limits::POINTS.admit(least.unsigned_abs().max(most.unsigned_abs())).is_ok()
        };
        match self.as_number(&symbol) {
            Some(number) if is_small(self, &number) => Ok(number),
            None if symbol.known().is_some_and(|value| value.as_integer().is_none()) => Err(LowerError::Fault),
            _ => Err(LowerError::because("these points may be too many, or no integer").at(&node.place)),
        }
    }

    fn lower_moves(
        &mut self,
        line: &'e Rule,
        shapes: &[Shape],
        old: &[Symbol],
        found: &mut Found<'e>,
    ) -> LowerResult<()> {
        let Rule::Option { player, result, scoring, again, clauses, .. } = line else {
            return Ok(());
        };
        let goes_on = found.goes_on;
        let mut add = |this: &mut Self, guard: Term| {
            let option = this.eval(result)?;
            let points = scoring.as_ref().map_or(Ok(Term::ZERO), |points| this.integer(points))?;
            let cases = if let Symbol::Cases(cases) = option {
                cases.to_vec()
            } else {
                vec![(Term::TRUE, option)]
            };
            for (when, option) in cases {
                this.under(when, |this| {
                    let (guard, new, mut effects) =
                        (this.terms.and(guard, when), this.arguments_of(&option)?, Vec::new());
                    if this.fit_each(shapes.iter().zip(old.iter().zip(new.iter())), 0, Term::TRUE, &mut effects)? {
                        found
                            .moves
                            .push(Move { player: *player, guard, effects, points, again: *again });
                    } else {
                        found.misfits.push((this.terms.and(goes_on, guard), new, Some(&result.place)));
                    }
                    Ok(())
                })?;
            }
            if found.moves.len() + found.misfits.len() > MOST_MOVES {
                return Err(LowerError::too_large("there are too many different moves on this board"));
            }
            Ok(())
        };
        // Ranks hide symmetries and parts. Only an endless game can do without those, since its positions are all listed.
        if self.rules.kind.convention == Convention::Endless {
            self.joint_pieces = independent_loops(clauses);
        }
        let listed = self.under(goes_on, |this| this.each_binding(clauses, Term::TRUE, &mut add));
        self.joint_pieces = 0;
        listed.map_err(|stop| stop.at(&result.place))?;
        let fault = self.take_faults();
        for mover in Player::BOTH
            .into_iter()
            .filter(|&mover| player.is_none_or(|player| player == mover))
        {
            found.faults.moves[mover as usize] = self.terms.or(found.faults.moves[mover as usize], fault);
        }
        Ok(())
    }

    fn arguments_of(&mut self, option: &Symbol) -> LowerResult<Rc<[Symbol]>> {
        match option {
            Symbol::Position(arguments) => Ok(arguments.clone()),
            Symbol::Known(Value::Position(position))
                if let Some((rules, key)) = ScriptedRules::of(position)
                    && Arc::ptr_eq(&rules, self.rules) =>
            {
                Ok(rules.arguments(key).into_iter().map(Symbol::Known).collect())
            }
            Symbol::Known(value) if !value.is_game() && !value.is_number() => Err(LowerError::Fault),
            _ => Err(LowerError::because("a move leads to a sum, or to a position of another game")),
        }
    }
}
