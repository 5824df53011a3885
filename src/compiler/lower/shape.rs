//! The shape of an argument: which of its parts change in play, and what each may be. Each such part is a variable, and
//! they are numbered in the order in which they stand.

use super::evaluator::{Evaluator, LowerResult};
use super::symbol::{Entries, Symbol, have_same_keys};
use crate::base::Result;
use crate::compiler::ground::Variable;
use crate::eval::Value;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub type Choices = IndexSet<Value, FxBuildHasher>;

/// The index of the choice that is the same as `value`.
pub fn code_of(choices: &Choices, value: &Value) -> Option<usize> {
    choices.get_index_of(value).filter(|&code| choices[code].is_same(value))
}

#[derive(Clone)]
pub enum Shape {
    /// Part of the board.
    Fixed(Value),
    /// One of some labels or other values, of which there are at least two.
    Choice {
        values: Choices,
        growths: u8,
    },
    /// An integer between two bounds, which differ.
    Range {
        least: i64,
        most: i64,
        growths: u8,
    },
    /// Any of these members, which are in order.
    Set {
        members: Vec<Value>,
        growths: u8,
    },
    Sequence {
        items: Vec<Shape>,
        is_tuple: bool,
    },
    Map(Entries<Shape>),
}

impl Shape {
    /// A set of which any member may go.
    pub fn subsets_of(members: impl Iterator<Item = Value>) -> Self {
        Self::Set { members: members.collect(), growths: 0 }
    }

    pub fn variable_count(&self) -> usize {
        match self {
            Self::Fixed(_) => 0,
            Self::Choice { .. } | Self::Range { .. } => 1,
            Self::Set { members, .. } => members.len(),
            Self::Sequence { items, .. } => items.iter().map(Self::variable_count).sum(),
            Self::Map(entries) => entries.values().map(Self::variable_count).sum(),
        }
    }

    /// Adds the codes that stand for `value`, or gives `None` if it does not have this shape.
    pub fn encode(&self, value: &Value, codes: &mut Vec<usize>) -> Option<()> {
        match (self, value) {
            (Self::Fixed(fixed), _) => return fixed.is_same(value).then_some(()),
            (Self::Choice { values, .. }, _) => codes.push(code_of(values, value)?),
            (&Self::Range { least, most, .. }, &Value::Int(number)) if (least..=most).contains(&number) => {
                codes.push((number - least) as usize);
            }
            (Self::Set { members, .. }, Value::Set(set)) => {
                let first = codes.len();
                codes.extend(members.iter().map(|member| usize::from(set.contains(member))));
                return (codes[first..].iter().sum::<usize>() == set.len()).then_some(());
            }
            (Self::Sequence { items, is_tuple }, _) => {
                let symbol = Symbol::Known(value.clone());
                let given = symbol
                    .fixed_items()
                    .filter(|given| given.len() == items.len() && symbol.is_tuple() == *is_tuple)?;
                return items
                    .iter()
                    .zip(given.iter())
                    .try_for_each(|(shape, item)| shape.encode(item.known()?, codes));
            }
            (Self::Map(shapes), Value::Map(entries)) if have_same_keys(shapes, entries) => {
                return shapes
                    .iter()
                    .try_for_each(|(key, shape)| shape.encode(entries.get(key)?, codes));
            }
            _ => return None,
        }
        Some(())
    }

    pub fn decode(&self, codes: &mut impl Iterator<Item = usize>) -> Result<Value> {
        let mut next = || codes.next().expect("each variable has a code");
        match self {
            Self::Fixed(value) => Ok(value.clone()),
            Self::Choice { values, .. } => Ok(values[next()].clone()),
            Self::Range { least, .. } => Ok(Value::Int(least + next() as i64)),
            Self::Set { members, .. } => Value::set(members.iter().filter(|_| next() == 1).cloned().collect()),
            Self::Sequence { items, is_tuple } => {
                let items = items.iter().map(|item| item.decode(codes)).try_collect()?;
                if *is_tuple { Value::tuple(items) } else { Value::list(items) }
            }
            Self::Map(shapes) => Value::map(
                shapes
                    .iter()
                    .map(|(key, shape)| Ok((key.clone(), shape.decode(codes)?)))
                    .collect::<Result<_>>()?,
            ),
        }
    }
}

/// Each variable that belongs to a member, a key or an index, with that.
pub type Sites = Vec<(Value, Variable)>;

impl Evaluator<'_, '_> {
    /// Makes the variables of a shape, which belongs to `site`, and gives the symbol that reads them.
    pub fn symbol_of(&mut self, shape: &Shape, site: Option<&Value>, sites: &mut Sites) -> LowerResult<Symbol> {
        let mut variable = |this: &mut Self, size: usize, site: Option<&Value>| {
            let variable = this.terms.add_variable(size);
            sites.extend(site.map(|site| (site.clone(), variable)));
            variable
        };
        match shape {
            Shape::Fixed(value) => Ok(Symbol::Known(value.clone())),
            Shape::Choice { values, .. } => {
                let variable = variable(self, values.len(), site);
                let case =
                    |(code, value): (usize, &Value)| (self.terms.is(variable, code), Symbol::Known(value.clone()));
                let cases = values.iter().enumerate().map(case).collect();
                self.merge(cases)
            }
            &Shape::Range { least, most, .. } => {
                let variable = variable(self, (most - least + 1) as usize, site);
                let code = self.terms.code(variable);
                Ok(Symbol::Number(self.terms.plus(code, least)))
            }
            Shape::Set { members, .. } => {
                let member = |member: &Value| {
                    let variable = variable(self, 2, Some(member));
                    (self.terms.is(variable, 1), member.clone())
                };
                let members = members.iter().map(member).collect();
                self.set(members)
            }
            Shape::Sequence { items, is_tuple } => {
                let item = |(item, index)| self.symbol_of(item, site.or(Some(&Value::Int(index))), sites);
                let items = items.iter().zip(0..).map(item).try_collect()?;
                self.sequence(items, *is_tuple)
            }
            Shape::Map(shapes) => {
                let entry =
                    |(key, shape): (&Value, _)| Ok((key.clone(), self.symbol_of(shape, site.or(Some(key)), sites)?));
                let entries = shapes.iter().map(entry).collect::<LowerResult<_>>()?;
                self.map(entries)
            }
        }
    }
}
