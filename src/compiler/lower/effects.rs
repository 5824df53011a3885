//! Fits the arguments of a move's result to their shapes. That gives the move's effects, or else shows that a shape must
//! be widened, and the rules lowered again.

use super::evaluator::{Evaluator, LowerResult};
use super::operators::side_by_side;
use super::shape::{Shape, code_of};
use super::symbol::Symbol;
use super::widening::{EXACT_GROWTHS, MOST_GROWTHS_OF_SET};
use crate::compiler::ground::{Effect, Node, Term, Variable};

/// A variable no larger than this is set code by code, which keeps arithmetic out of the program.
const LARGEST_SET_BY_CASES: usize = 16;
/// One that is only copied to it may be larger, as it is likely to be a label.
const LARGEST_COPIED_BY_CASES: usize = 64;

impl Evaluator<'_, '_> {
    /// Adds the effects that turn `old` into `new` where `when` holds, and says whether the shape has room for that.
    pub fn fit(
        &mut self,
        (shape, first): (&Shape, Variable),
        (old, new): (&Symbol, &Symbol),
        when: Term,
        effects: &mut Vec<Effect>,
    ) -> LowerResult<bool> {
        if old.is_same(new) {
            return Ok(true);
        }
        self.spend(1)?;
        let mut set = |this: &mut Self, variable: Variable, also: Term, code: usize| {
            let when = this.terms.and(when, also);
            if when != Term::FALSE {
                effects.push(Effect { variable, when, value: this.terms.number(code as i64) });
            }
        };
        match (shape, new) {
            (_, Symbol::Cases(cases)) => {
                let mut fits = true;
                for (also, case) in cases.iter() {
                    let when = self.terms.and(when, *also);
                    fits &= when == Term::FALSE
                        || self.fit((shape, first), (old, case), when, effects)?
                        || !self.is_possible(when);
                }
                Ok(fits)
            }
            (Shape::Choice { values, .. }, _) => {
                let Some(cases) = self.as_choices(new)? else {
                    return Ok(false);
                };
                for (also, value) in cases {
                    let happens = self.terms.and(when, also);
                    match code_of(values, &value) {
                        Some(code) => set(self, first, also, code),
                        None if self.is_possible(happens) => return Ok(false),
                        None => {}
                    }
                }
                Ok(true)
            }
            (&Shape::Range { least, most, growths }, _) if let Some(number) = self.as_number(new) => {
                let [is_below, is_above] = self.outside(number, (least, most), when);
                let is_known = new.known().is_some();
                if is_below != Term::FALSE && (least > 0 || is_known && growths <= EXACT_GROWTHS + 1)
                    || is_above != Term::FALSE && growths <= EXACT_GROWTHS + u8::from(is_known)
                {
                    return Ok(false);
                }
                for is_outside in [is_below, is_above] {
                    self.fail_if(is_outside);
                }
                let code = self.terms.plus(number, -least);
                let size = self.terms.size(first);
                let is_copy = matches!(self.terms.node(code), Node::Code(_)) && size <= LARGEST_COPIED_BY_CASES;
                if is_known || size > LARGEST_SET_BY_CASES && !is_copy {
                    effects.push(Effect { variable: first, when, value: code });
                    return Ok(true);
                }
                for value in 0..size {
                    let constant = self.terms.number(value as i64);
                    let also = self.terms.equal(code, constant);
                    set(self, first, also, value);
                }
                Ok(true)
            }
            (Shape::Set { members, growths }, _) if let (Some(old), Some(new)) = (old.as_set(), new.as_set()) => {
                self.spend(members.len())?;
                let mut variable = first;
                for (_, was_in, is_in) in side_by_side(&old, &new) {
                    if was_in == Term::FALSE {
                        let joins = self.terms.and(when, is_in);
                        if *growths < MOST_GROWTHS_OF_SET && self.is_possible(joins) {
                            return Ok(false);
                        }
                        self.fail_if(joins);
                        continue;
                    }
                    if is_in != was_in {
                        set(self, variable, !is_in, 0);
                        set(self, variable, is_in, 1);
                    }
                    variable += 1;
                }
                Ok(true)
            }
            (Shape::Sequence { items, kind }, _) => {
                let (Some(old), Some(new)) = (kind.items_of(old, items.len()), kind.items_of(new, items.len())) else {
                    return Ok(false);
                };
                self.fit_each(items.iter().zip(old.iter().zip(new.iter())), first, when, effects)
            }
            (Shape::Subgraph(shape), _) => {
                self.spend(shape.whole.graph.vertex_count() + shape.whole.graph.edge_count())?;
                let (Some(old), Some(new)) = (old.as_part_of(&shape.whole), new.as_part_of(&shape.whole)) else {
                    return Ok(false);
                };
                let needed = self.with_room_for(shape, &new, when);
                if needed.variable_count() > shape.variable_count() || needed.detail < shape.detail {
                    return Ok(false);
                }
                let changes = shape.variables_of(&old).into_iter().zip(shape.variables_of(&new));
                for (variable, (was_there, is_there)) in (first..).zip(changes) {
                    if is_there != was_there {
                        set(self, variable, !is_there, 0);
                        set(self, variable, is_there, 1);
                    }
                }
                Ok(true)
            }
            (Shape::Map(shapes), _) if let (Some(old), Some(new)) = (old.as_map(), new.as_map_like(shapes)) => {
                let parts = shapes.values().zip(old.values().zip(new.values()));
                self.fit_each(parts, first, when, effects)
            }
            _ => Ok(false),
        }
    }

    pub fn fit_each<'s>(
        &mut self,
        parts: impl IntoIterator<Item = (&'s Shape, (&'s Symbol, &'s Symbol))>,
        mut first: Variable,
        when: Term,
        effects: &mut Vec<Effect>,
    ) -> LowerResult<bool> {
        for (shape, change) in parts {
            if !self.fit((shape, first), change, when, effects)? {
                return Ok(false);
            }
            first += shape.variable_count();
        }
        Ok(true)
    }

    /// Where a number is below a range, and where above. Either is false if that is proved never to be reached.
    pub fn outside(&mut self, number: Term, (least, most): (i64, i64), when: Term) -> [Term; 2] {
        let [least, most] = [least, most].map(|bound| self.terms.number(bound));
        [(number, least), (most, number)].map(|(smaller, larger)| {
            let is_outside = self.terms.less(smaller, larger);
            let is_outside = self.terms.and(when, is_outside);
            if self.is_possible(is_outside) { is_outside } else { Term::FALSE }
        })
    }
}
