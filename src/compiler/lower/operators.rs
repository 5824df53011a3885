//! Arithmetic and comparisons on symbols.

use super::MOST_ITEMS;
use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::symbol::{Guarded, Symbol, is_data};
use crate::compiler::ground::{Operands, Operator, Term};
use crate::eval::{Value, arithmetic};
use crate::syntax::ast::{Arithmetic, Comparison};
use itertools::{EitherOrBoth, Itertools};
use std::rc::Rc;
use std::slice::from_ref;

/// A higher power is not written out as a product.
const HIGHEST_POWER: i64 = 8;

/// Whether two operands are best taken case by case: one is a table of known values, and the other is known.
fn is_table(left: &Symbol, right: &Symbol) -> bool {
    matches!((left, right), (Symbol::Cases(cases), Symbol::Known(_)) | (Symbol::Known(_), Symbol::Cases(cases))
        if cases.iter().all(|case| case.1.known().is_some()))
}

/// The letters of two strings, if one of them has been taken apart.
fn as_texts(left: &Symbol, right: &Symbol) -> Option<[Rc<[Symbol]>; 2]> {
    if left.is_text() || right.is_text() {
        Some([left.letters()?, right.letters()?])
    } else {
        None
    }
}

/// For each value that may be in either set, whether it is in the one and whether in the other.
pub fn side_by_side<'a>(
    a: &'a [Guarded<Value>],
    b: &'a [Guarded<Value>],
) -> impl Iterator<Item = (&'a Value, Term, Term)> {
    a.iter().merge_join_by(b, |a, b| a.1.cmp(&b.1)).map(|pair| match pair {
        EitherOrBoth::Both(a, b) => (&a.1, a.0, b.0),
        EitherOrBoth::Left(a) => (&a.1, a.0, Term::FALSE),
        EitherOrBoth::Right(b) => (&b.1, Term::FALSE, b.0),
    })
}

impl Evaluator<'_, '_> {
    pub fn negate(&mut self, operand: &Symbol) -> LowerResult<Symbol> {
        match self.as_number(operand) {
            Some(number) => {
                let negative = self.terms.sum(0, [(number, -1)]);
                Ok(self.number(negative))
            }
            None => {
                self.by_values(from_ref(operand), |machine, values| arithmetic::negate(&values[0], machine.solver()))
            }
        }
    }

    fn as_numbers(&mut self, left: &Symbol, right: &Symbol) -> Option<(Term, Term)> {
        if is_table(left, right) {
            None
        } else {
            Some((self.as_number(left)?, self.as_number(right)?))
        }
    }

    /// Splits whichever operand is a list of cases.
    fn by_cases_of_either(
        &mut self,
        (left, right): (&Symbol, &Symbol),
        mut run: impl FnMut(&mut Self, &Symbol, &Symbol) -> LowerResult<Symbol>,
    ) -> LowerResult<Option<Symbol>> {
        match (left, right) {
            (Symbol::Cases(cases), _) => self.by_cases(cases, |this, left| run(this, left, right)).map(Some),
            (_, Symbol::Cases(cases)) => self.by_cases(cases, |this, right| run(this, left, right)).map(Some),
            _ => Ok(None),
        }
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: &Symbol, right: &Symbol) -> LowerResult<Symbol> {
        if let (Symbol::Known(a), Symbol::Known(b)) = (left, right) {
            self.joins_strings |= matches!((a, b), (Value::Text(_), Value::Text(_)));
            return self
                .plainly(|machine| arithmetic::apply(operator, a, b, machine.solver()))
                .map(Symbol::Known);
        }
        if let Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Intersect = operator
            && let (Some(a), Some(b)) = (left.as_set(), right.as_set())
        {
            self.spend(a.len() + b.len())?;
            let members = side_by_side(&a, &b).map(|(member, in_a, in_b)| match operator {
                Arithmetic::Add => (self.terms.or(in_a, in_b), member.clone()),
                _ => (self.terms.and(in_a, in_b.negated_if(operator == Arithmetic::Subtract)), member.clone()),
            });
            let members = members.collect();
            return self.set(members);
        }
        if let Some((a, b)) = self.as_numbers(left, right)
            && let Some(result) = self.on_numbers(operator, a, b)?
        {
            return Ok(result);
        }
        if operator == Arithmetic::Add && (left.is_list() && right.is_list() || left.is_tuple() && right.is_tuple()) {
            let items = [self.items(left)?, self.items(right)?].concat();
            return if left.is_list() {
                self.list(items)
            } else {
                self.tuple(items.into_iter().map(|item| item.1).collect())
            };
        }
        if operator == Arithmetic::Add
            && let Some([a, b]) = as_texts(left, right)
        {
            return self.text([&a[..], &b[..]].concat());
        }
        if matches!((left, right), (Symbol::Position(_), _) | (_, Symbol::Position(_))) {
            return Err(LowerError::because("a move leads to a sum, which only the plain reading solves by parts"));
        }
        match self.by_cases_of_either((left, right), |this, left, right| this.arithmetic(operator, left, right))? {
            Some(result) => Ok(result),
            None => self.by_values(&[left.clone(), right.clone()], |machine, values| {
                arithmetic::apply(operator, &values[0], &values[1], machine.solver())
            }),
        }
    }

    fn on_numbers(&mut self, operator: Arithmetic, a: Term, b: Term) -> LowerResult<Option<Symbol>> {
        let result = match (operator, self.terms.constant(b)) {
            (Arithmetic::Add, _) => self.terms.sum(0, [(a, 1), (b, 1)]),
            (Arithmetic::Subtract, _) => self.terms.sum(0, [(a, 1), (b, -1)]),
            (Arithmetic::Multiply, _) => self.terms.apply(Operator::Product, [a, b]),
            (Arithmetic::FloorDivide | Arithmetic::Remainder, _) => {
                let is_zero = self.terms.equal(b, Term::ZERO);
                self.fail_if(is_zero);
                self.terms.apply(
                    if operator == Arithmetic::Remainder {
                        Operator::Remainder
                    } else {
                        Operator::Quotient
                    },
                    [a, b],
                )
            }
            (Arithmetic::Power, Some(exponent @ 1..=HIGHEST_POWER)) => {
                self.terms.apply(Operator::Product, std::iter::repeat_n(a, exponent as usize))
            }
            (Arithmetic::Through, _) => return self.range(a, b).map(Some),
            (Arithmetic::Until, _) => {
                let last = self.terms.plus(b, -1);
                return self.range(a, last).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(self.number(result)))
    }

    /// The list of the integers from `first` to `last`.
    fn range(&mut self, first: Term, last: Term) -> LowerResult<Symbol> {
        // A short range that moves with the position is listed from its start, and any other by the numbers in it.
        let span = self.terms.sum(0, [(last, 1), (first, -1)]);
        let least = self.terms.range(first).0;
        let most = self.terms.range(last).1;
        let is_from_start = self.terms.range(span).1 < most.saturating_sub(least);
        let (origin, first, last) = if is_from_start {
            (first, Term::ZERO, span)
        } else {
            (Term::ZERO, first, last)
        };
        let least = self.terms.range(first).0;
        let most = self.terms.range(last).1;
        if most.saturating_sub(least) > MOST_ITEMS as i64 {
            return Err(LowerError::too_large("this range may be too long to write out"));
        }
        let mut items = Vec::new();
        for offset in least..=most {
            self.spend(1)?;
            let constant = self.terms.number(offset);
            let item = self.terms.plus(origin, offset);
            let is_before = self.terms.less(constant, first);
            let is_after = self.terms.less(last, constant);
            items.push((self.terms.and(!is_before, !is_after), self.number(item)));
        }
        self.list(items)
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Symbol, right: &Symbol) -> LowerResult<Term> {
        if let (Symbol::Known(a), Symbol::Known(b)) = (left, right) {
            return self.plainly(|machine| machine.compare(comparison, a, b)).map(Term::from);
        }
        let compiled = match comparison {
            Comparison::Unequal => return self.compare(Comparison::Equal, left, right).map(|equal| !equal),
            Comparison::NotIn => return self.compare(Comparison::In, left, right).map(|is_in| !is_in),
            Comparison::Greater => return self.compare(Comparison::Less, right, left),
            Comparison::AtLeast => return self.compare(Comparison::AtMost, right, left),
            Comparison::Equal => self.equals(left, right)?,
            Comparison::In => self.contains(right, left)?,
            Comparison::Less | Comparison::AtMost => self.precedes(left, right, comparison == Comparison::AtMost)?,
        };
        if let Some(truth) = compiled {
            return Ok(truth);
        }
        let by_cases = |this: &mut Self, left: &_, right: &_| this.compare(comparison, left, right).map(Symbol::truth);
        let result = match self.by_cases_of_either((left, right), by_cases)? {
            Some(result) => result,
            None => self.by_values(&[left.clone(), right.clone()], |machine, values| {
                machine.compare(comparison, &values[0], &values[1]).map(Value::from)
            })?,
        };
        self.truth_of(&result)
    }

    fn same(&mut self, a: Term, b: Term) -> Term {
        self.terms.if_else(a, b, !b)
    }

    pub fn all_equal<'s>(&mut self, pairs: impl IntoIterator<Item = (&'s Symbol, &'s Symbol)>) -> LowerResult<Term> {
        self.conjunction(pairs, |this, (a, b)| crate::base::deeper(|| this.compare(Comparison::Equal, a, b)))
    }

    fn equals(&mut self, left: &Symbol, right: &Symbol) -> LowerResult<Option<Term>> {
        // Rules ask this of an optional argument in every move, so it must not cost a look at the way here for each case.
        if let (Symbol::Cases(cases), Symbol::Known(Value::None)) = (left, right)
            && cases.iter().all(|(_, case)| case.known().is_some_and(is_data))
        {
            let absent = cases.iter().filter(|(_, case)| case.is_same(right));
            return Ok(Some(self.terms.any(absent.map(|&(when, _)| when))));
        }
        if let (Some(a), Some(b)) = (left.as_truth(), right.as_truth()) {
            return Ok(Some(self.same(a, b)));
        }
        if let Some((a, b)) = self.as_numbers(left, right) {
            return Ok(Some(self.terms.equal(a, b)));
        }
        if let (Some(a), Some(b)) = (left.as_set(), right.as_set()) {
            let agreements: Operands = side_by_side(&a, &b).map(|(_, in_a, in_b)| self.same(in_a, in_b)).collect();
            return Ok(Some(self.terms.all(agreements)));
        }
        if let (Some(a), Some(b)) = (left.as_map(), right.as_map()) {
            let pairs = a
                .iter()
                .map(|(key, value)| Some((value, b.get(key)?)))
                .collect::<Option<Vec<_>>>();
            return pairs
                .filter(|_| a.len() == b.len())
                .map_or(Ok(Term::FALSE), |pairs| self.all_equal(pairs))
                .map(Some);
        }
        if left.is_list() && right.is_list() || left.is_tuple() && right.is_tuple() {
            return self.equal_sequences(left, right);
        }
        if let Some([a, b]) = as_texts(left, right) {
            return Ok(Some(if a.len() == b.len() {
                self.all_equal(a.iter().zip(b.iter()))?
            } else {
                Term::FALSE
            }));
        }
        // Collections of different kinds, and a collection and a plain value, are never equal.
        let is_collection =
            |one: &Symbol| matches!(one, Symbol::Set(_) | Symbol::List(_) | Symbol::Tuple(_) | Symbol::Map(_));
        let is_comparable = |one: &Symbol| {
            !matches!(
                one,
                Symbol::Cases(_)
                    | Symbol::PartialMap(_)
                    | Symbol::Closure(..)
                    | Symbol::Known(Value::Lazy(_) | Value::Generator(_))
            )
        };
        Ok((is_collection(left) && is_comparable(right) || is_collection(right) && is_comparable(left))
            .then_some(Term::FALSE))
    }

    fn equal_sequences(&mut self, left: &Symbol, right: &Symbol) -> LowerResult<Option<Term>> {
        let (fixed, other) = match (left.fixed_items(), right.fixed_items()) {
            (Some(a), Some(b)) if a.len() == b.len() => return self.all_equal(a.iter().zip(b.iter())).map(Some),
            (Some(_), Some(_)) => return Ok(Some(Term::FALSE)),
            (Some(fixed), None) => (fixed, self.items(right)?),
            (None, Some(fixed)) => (fixed, self.items(left)?),
            (None, None) => return Ok(None),
        };
        let fits = self.has_length(&other, fixed.len());
        let agree = self.under(fits, |this| {
            let items: Vec<Symbol> = (0..fixed.len()).map(|at| this.nth(&other, at)).try_collect()?;
            this.all_equal(fixed.iter().zip(&items))
        })?;
        Ok(Some(self.terms.and(fits, agree.unwrap_or(Term::FALSE))))
    }

    fn precedes(&mut self, left: &Symbol, right: &Symbol, or_equals: bool) -> LowerResult<Option<Term>> {
        if let Some((a, b)) = self.as_numbers(left, right) {
            return Ok(Some(if or_equals { !self.terms.less(b, a) } else { self.terms.less(a, b) }));
        }
        if (left.is_list() && right.is_list() || left.is_tuple() && right.is_tuple())
            && let (Some(a), Some(b)) = (left.fixed_items(), right.fixed_items())
            && let Some(pairs) = a
                .iter()
                .zip(b.iter())
                .map(|(a, b)| self.as_number(a).zip(self.as_number(b)))
                .collect::<Option<Vec<_>>>()
        {
            let if_all_equal = a.len() < b.len() || or_equals && a.len() == b.len();
            return Ok(Some(pairs.into_iter().rfold(if_all_equal.into(), |later, (a, b)| {
                let is_less = self.terms.less(a, b);
                let is_greater = self.terms.less(b, a);
                let or_later = self.terms.and(!is_greater, later);
                self.terms.or(is_less, or_later)
            })));
        }
        let (Some(a), Some(b)) = (left.as_set(), right.as_set()) else {
            return Ok(None);
        };
        self.spend(a.len() + b.len())?;
        let (only_a, only_b): (Operands, Operands) = side_by_side(&a, &b)
            .map(|(_, a, b)| (self.terms.and(a, !b), self.terms.and(!a, b)))
            .unzip();
        let is_subset = !self.terms.any(only_a);
        let is_proper = if or_equals { Term::TRUE } else { self.terms.any(only_b) };
        Ok(Some(self.terms.and(is_subset, is_proper)))
    }

    fn contains(&mut self, whole: &Symbol, part: &Symbol) -> LowerResult<Option<Term>> {
        match (whole, part) {
            (Symbol::Set(members), Symbol::Known(value)) => Ok(Some(
                members
                    .binary_search_by(|member| member.1.cmp(value))
                    .map_or(Term::FALSE, |at| members[at].0),
            )),
            (Symbol::Known(Value::Range(range)), Symbol::Number(_)) => {
                let [start, end] = [&range.start, &range.end].map(|bound| Symbol::Known(bound.clone().into()));
                let within = [
                    self.compare(Comparison::AtMost, &start, part)?,
                    self.compare(Comparison::Less, part, &end)?,
                ];
                Ok(Some(self.terms.all(within)))
            }
            (Symbol::Text(whole), _) if let Some(part) = part.letters() => self.has_substring(whole, &part).map(Some),
            (Symbol::Subgraph(subgraph), _) => self.has_vertex(subgraph, part).map(Some),
            (Symbol::Known(Value::Text(_) | Value::Board(_)) | Symbol::Text(_) | Symbol::Cases(_), _) => Ok(None),
            (Symbol::Known(_) | Symbol::Set(_), Symbol::Cases(_)) => Ok(None),
            // `in` compares how games are built, and `==` their values.
            (_, Symbol::Known(value)) if value.is_game() => Ok(None),
            _ => self
                .finds(whole, |this, item| match item.known() {
                    Some(value) if value.is_game() => {
                        Err(LowerError::because("a list of games depends on the position"))
                    }
                    _ => this.compare(Comparison::Equal, part, &item),
                })
                .map(Some),
        }
    }

    /// Whether some item passes `test`. Items after the first that does are never looked at.
    pub fn finds(
        &mut self,
        sequence: &Symbol,
        mut test: impl FnMut(&mut Self, Symbol) -> LowerResult<Term>,
    ) -> LowerResult<Term> {
        let start = self.undecided.len();
        let searched = self.under(Term::TRUE, |this| {
            this.each(sequence, &mut |this, guard, item| {
                let passes = test(this, item)?;
                let found = this.terms.and(guard, passes);
                this.undecided.push(!found);
                Ok(())
            })
        });
        let misses = self.undecided.drain(start..);
        searched.map(|_| !self.terms.all(misses))
    }
}
