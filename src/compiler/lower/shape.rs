//! The shape of an argument: which of its parts change in play, and what each may be. Each such part is a variable, and
//! they are numbered in the order in which they stand.

use super::evaluator::{Evaluator, LowerResult};
use super::sites::Sites;
use super::strings::joined;
use super::subgraph::{Subgraph, SubgraphShape};
use super::symbol::{Entries, Symbol, have_same_keys};
use crate::base::Result;
use crate::compiler::edge_order::EdgeDetail;
use crate::eval::Value;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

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
        kind: SequenceKind,
    },
    Map(Entries<Shape>),
    Subgraph(SubgraphShape),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SequenceKind {
    List,
    Tuple,
    Text,
}

impl SequenceKind {
    /// The items of `symbol`, if it is of this kind and has `length` of them.
    pub fn items_of(self, symbol: &Symbol, length: usize) -> Option<Rc<[Symbol]>> {
        let items = match self {
            Self::Text => symbol.letters()?,
            _ if symbol.is_tuple() == (self == Self::Tuple) => symbol.fixed_items()?,
            _ => return None,
        };
        (items.len() == length).then_some(items)
    }
}

impl Shape {
    /// A set of which any member may go.
    pub fn subsets_of(members: impl Iterator<Item = Value>) -> Self {
        Self::Set { members: members.collect(), growths: 0 }
    }

    pub fn ignores_edge_order(&self) -> bool {
        match self {
            Self::Subgraph(shape) => shape.detail < EdgeDetail::Order,
            Self::Sequence { items, .. } => items.iter().any(Self::ignores_edge_order),
            Self::Map(shapes) => shapes.values().any(Self::ignores_edge_order),
            _ => false,
        }
    }

    pub fn variable_count(&self) -> usize {
        match self {
            Self::Fixed(_) => 0,
            Self::Choice { .. } | Self::Range { .. } => 1,
            Self::Set { members, .. } => members.len(),
            Self::Sequence { items, .. } => items.iter().map(Self::variable_count).sum(),
            Self::Map(entries) => entries.values().map(Self::variable_count).sum(),
            Self::Subgraph(shape) => shape.variable_count(),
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
            (Self::Subgraph(shape), _) => codes.extend(shape.encode(value)?),
            (Self::Sequence { items, kind }, _) => {
                let given = kind.items_of(&Symbol::Known(value.clone()), items.len())?;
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
            Self::Sequence { items, kind } => {
                let items: Vec<Value> = items.iter().map(|item| item.decode(codes)).try_collect()?;
                match kind {
                    SequenceKind::List => Value::list(items),
                    SequenceKind::Tuple => Value::tuple(items),
                    SequenceKind::Text => joined(&items),
                }
            }
            Self::Subgraph(shape) => Ok(shape.decode(&codes.take(shape.variable_count()).collect_vec())),
            Self::Map(shapes) => Value::map(
                shapes
                    .iter()
                    .map(|(key, shape)| Ok((key.clone(), shape.decode(codes)?)))
                    .collect::<Result<_>>()?,
            ),
        }
    }
}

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
            Shape::Sequence { items, kind } => {
                let item = |(item, index)| self.symbol_of(item, site.or(Some(&Value::Int(index))), sites);
                let items = items.iter().zip(0..).map(item).try_collect()?;
                match kind {
                    SequenceKind::Text => self.text(items),
                    _ => self.sequence(items, *kind == SequenceKind::Tuple),
                }
            }
            Shape::Subgraph(shape) => {
                let mut subgraph = Subgraph { detail: shape.detail, ..Subgraph::all_of(&shape.whole) };
                if shape.loses_vertices {
                    for (is_there, label) in subgraph.vertices.iter_mut().zip(shape.whole.graph.labels()) {
                        let variable = variable(self, 2, Some(&label.into()));
                        *is_there = self.terms.is(variable, 1);
                    }
                }
                if shape.loses_edges {
                    for is_there in &mut subgraph.edges {
                        let variable = variable(self, 2, None);
                        *is_there = self.terms.is(variable, 1);
                    }
                }
                self.induced(&subgraph, subgraph.vertices.clone())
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
