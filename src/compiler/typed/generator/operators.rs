//! The arithmetic operators, on integers, sets, lists, strings and positions.

use super::operand::{Operand, Typed};
use super::sets::SetOperation;
use super::{Generator, Step};
use crate::compiler::code::{Binary, Checked, Word};
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::code::Node;
use crate::games::Convention;
use crate::syntax::ast::Arithmetic::{self, *};
use itertools::Itertools;

fn sequence_kind(ty: &Type) -> Option<SequenceKind> {
    match ty {
        Type::Sequence(kind, _) => Some(*kind),
        Type::Letter => Some(SequenceKind::Text),
        Type::Tuple(_) => Some(SequenceKind::Tuple),
        _ => None,
    }
}

impl Generator<'_> {
    pub(super) fn arithmetic_chain(&mut self, first: &Node, rest: &[(Arithmetic, Node)]) -> Step<Operand> {
        let mut operands = vec![self.eval(first)?];
        for (_, operand) in rest {
            operands.push(self.eval(operand)?);
        }
        if rest.len() > 1 && rest.iter().all(|(operator, _)| *operator == Add) {
            let start = self.code.mark();
            if let Some(total) = self.concatenation(&operands)? {
                return Ok(total.into());
            }
            self.code.cut(start);
        }
        let mut total = operands[0].clone();
        for ((operator, _), operand) in rest.iter().zip(&operands[1..]) {
            total = self.arithmetic(*operator, &total, operand)?;
        }
        Ok(total)
    }

    /// The sum of several sequences of one kind, or of positions, which is made in one go.
    fn concatenation(&mut self, operands: &[Operand]) -> Step<Option<Typed>> {
        if operands.iter().any(|operand| matches!(operand, Operand::Members(_))) {
            return Ok(None);
        }
        let terms: Vec<Typed> = operands.iter().map(|operand| self.present(operand)).try_collect()?;
        if terms.iter().any(|term| term.ty == Type::Game) {
            return self.sum_of_games(terms).map(Some);
        }
        if !matches!(terms.iter().map(|term| sequence_kind(&term.ty)).all_equal_value(), Ok(Some(_))) {
            return Ok(None);
        }
        let mut items = Vec::new();
        for term in &terms {
            let Type::Tuple(types) = &term.ty else {
                let lists = terms.into_iter().map(|term| self.as_list(term)).try_collect()?;
                return Ok(Some(self.concatenate(lists)?.into_typed()));
            };
            items.extend(self.tuple_items(types, &term.words));
        }
        Ok(Some(Typed::tuple(items)))
    }

    fn sum_of_games(&mut self, terms: Vec<Typed>) -> Step<Typed> {
        if !matches!(self.board.rules.kind.convention, Convention::Normal | Convention::Points | Convention::Endless) {
            return self.fail();
        }
        self.traits.has_sums = true;
        let mut pieces = Vec::new();
        for term in terms {
            let game = self.convert(term, &Type::Game)?;
            pieces.push((game.words[0], game.words[1]));
        }
        let (address, count) = self.join_records(&pieces, 1 + self.width(&self.state_type()));
        Ok(Typed::new(Type::Game, [address, count]))
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: &Operand, right: &Operand) -> Step<Operand> {
        let operands = [left.clone(), right.clone()];
        if left.is_fixed() && right.is_fixed() && !matches!(operator, Through | Until) {
            return self.ask(Task::Arithmetic(operator), &operands);
        }
        if let (Add, Operand::Members(_), Operand::Fixed(_) | Operand::Typed(_)) = (operator, left, right) {
            return self.arithmetic(Add, right, left);
        }
        let operation = match operator {
            Add => Some(SetOperation::Union),
            Subtract => Some(SetOperation::Difference),
            Intersect => Some(SetOperation::Intersection),
            _ => None,
        };

        let mut a = self.present(left)?;
        if let (Add | Subtract, Type::Set(_), Operand::Members(members), Some(operation)) =
            (operator, &a.ty, right, operation)
        {
            for member in members {
                a = self.change_member(operation, a, member)?;
            }
            return Ok(a.into());
        }
        let b = self.present(right)?;
        Ok(match (operator, &a.ty, &b.ty) {
            (_, Type::Int, Type::Int) if let Some(result) = self.on_integers(operator, a.word(), b.word()) => result,
            (_, Type::Set(_), Type::Set(_)) if let Some(operation) = operation => {
                self.combine_sets(operation, a, b)?.into()
            }
            (Multiply, Type::Sequence(SequenceKind::List, _), Type::Int) => {
                let list = self.as_list(a)?;
                self.repeated(list, b.word())?.into_typed().into()
            }
            (Multiply, Type::Int, Type::Sequence(SequenceKind::List, _)) => self.arithmetic(Multiply, right, left)?,
            (Multiply, Type::Int, Type::Game) => self.multiple(b, a.word())?.into(),
            (Multiply, Type::Game, Type::Int) => self.multiple(a, b.word())?.into(),
            (Add, ..) if let Some(total) = self.concatenation(&[a.clone().into(), b.clone().into()])? => total.into(),
            _ => self.ask(Task::Arithmetic(operator), &operands)?,
        })
    }

    /// The sum of so many copies of a game.
    fn multiple(&mut self, game: Typed, times: Word) -> Step<Typed> {
        let game = self.sum_of_games(vec![game])?;
        let record = Type::Tuple(vec![Type::Int, self.state_type()]);
        let parts = self.as_list(Typed::new(Type::list(record), game.words))?;
        Ok(Typed::new(Type::Game, self.repeated(parts, times)?.into_typed().words))
    }

    fn on_integers(&mut self, operator: Arithmetic, a: Word, b: Word) -> Option<Operand> {
        let overflow = self.failure();
        let result = match operator {
            Add => self.code.checked(Checked::Add, a, b, overflow),
            Subtract => self.code.checked(Checked::Subtract, a, b, overflow),
            Multiply => self.code.checked(Checked::Multiply, a, b, overflow),
            Power if b == Word::Constant(2) => self.code.checked(Checked::Multiply, a, a, overflow),
            FloorDivide | Remainder => {
                self.ensure(Binary::Less, 0, b);
                self.code
                    .binary(if operator == Remainder { Binary::Remainder } else { Binary::Divide }, a, b)
            }
            Through => return Some(Operand::Range(a, self.code.checked(Checked::Add, b, 1.into(), overflow))),
            Until => return Some(Operand::Range(a, b)),
            Divide | Power | Intersect => return None,
        };
        Some(Typed::int(result).into())
    }
}
