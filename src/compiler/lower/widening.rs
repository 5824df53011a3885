//! Widens the shapes of arguments, so that they have room for the results that did not fit.

use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::shape::{Choices, SequenceKind, Shape, code_of};
use super::strings::letter_by_letter;
use super::subgraph::{Subgraph, SubgraphShape, keeps_its_names};
use super::symbol::{Guarded, Symbol, is_data};
use crate::compiler::edge_order::EdgeDetail;
use crate::compiler::ground::Term;
use crate::compiler::obstacle::ADVICE_ON_GRAPHS;
use crate::eval::Value;
use crate::eval::value::LONGEST_LISTED_RANGE;
use crate::solve::kernel::marks::mark;
use itertools::Itertools;

/// A range grows to just what it needs so many times. Then its size is guessed, and the search checks the guess.
pub const EXACT_GROWTHS: u8 = 5;
pub const MOST_GROWTHS_OF_SET: u8 = 64;
const SMALLEST_GUESS: i64 = 63;
const WIDEST_RANGE: i64 = (isize::MAX >> 4) as i64;
/// More tuples than this are not labels, and are taken apart.
const MOST_TUPLES: usize = 256;
const MOST_GROWTHS_OF_TUPLES: u8 = 24;
const MOST_CHOICES: usize = 4_096;

/// What is needed to widen shapes.
pub struct Widening<'a> {
    /// The labels of each graph among the arguments. What holds one of them will probably come to hold the others.
    pub labels: &'a [Choices],
    /// Whether to leave room to spare, since a search has already outgrown the shapes.
    pub is_generous: bool,
}

fn changes_shape() -> LowerError {
    LowerError::because("an argument changes its shape").with_advice("use a set, or a list or map of a fixed size")
}

fn changes_graph() -> LowerError {
    LowerError::because("a graph is built anew, or gains vertices, or gains edges without being small and simple")
        .with_advice(ADVICE_ON_GRAPHS)
}

impl Evaluator<'_, '_> {
    /// The values of a symbol, unless it is a tuple or a string with too many.
    pub fn as_choices(&mut self, symbol: &Symbol) -> LowerResult<Option<Vec<Guarded<Value>>>> {
        match self.values_of(symbol) {
            Err(LowerError::Obstacle(obstacle)) if obstacle.is_lasting && (symbol.is_tuple() || symbol.is_text()) => {
                Ok(None)
            }
            values => values.map(Some),
        }
    }

    /// Makes room in a shape for what `new` may be where `when` holds.
    pub fn widen(&mut self, shape: &mut Shape, new: &Symbol, when: Term, how: &Widening<'_>) -> LowerResult<()> {
        self.spend(1)?;
        match (&mut *shape, new) {
            (_, Symbol::Cases(cases)) => cases.iter().try_for_each(|(also, case)| match self.terms.and(when, *also) {
                Term::FALSE => Ok(()),
                when => self.widen(shape, case, when, how),
            }),
            (Shape::Fixed(fixed), _) if new.known().is_some_and(|new| new.is_same(fixed)) => Ok(()),
            (Shape::Fixed(fixed), _) => {
                *shape = loosened(fixed)?;
                self.widen(shape, new, when, how)
            }
            (Shape::Choice { values, .. }, _) if let Some(by_letters) = self.as_letters(values, new) => {
                mark("string taken apart");
                *shape = by_letters;
                self.widen(shape, new, when, how)
            }
            (Shape::Choice { values, growths }, _) => {
                let are_many = values.len() > MOST_TUPLES || *growths > MOST_GROWTHS_OF_TUPLES;
                let cases = self
                    .as_choices(new)?
                    .filter(|_| !are_many || taken_apart(values, new).is_none());
                let Some(cases) = cases else {
                    let tuples = values.iter().cloned().map(Symbol::Known).collect_vec();
                    *shape = taken_apart(values, new).ok_or_else(changes_shape)?;
                    return tuples
                        .iter()
                        .chain([new])
                        .try_for_each(|tuple| self.widen(shape, tuple, when, how));
                };
                for (also, value) in cases {
                    let happens = if code_of(values, &value).is_some() {
                        Term::FALSE
                    } else {
                        self.terms.and(when, also)
                    };
                    if self.is_possible(happens) {
                        admit(&value)?;
                        if values.contains(&value) {
                            return Err(changes_shape());
                        }
                        values.extend(how.labels_beside(&value, *growths));
                        values.insert(value);
                    }
                }
                if values.len() > MOST_CHOICES {
                    Err(LowerError::too_large("an argument takes too many values"))
                } else {
                    Ok(())
                }
            }
            (Shape::Range { .. }, _) => self.widen_range(shape, new, when, how),
            (Shape::Set { members, growths }, _) if let Some(new) = new.as_set() => {
                self.spend(new.len())?;
                for (is_in, member) in new.iter() {
                    let joins = if members.binary_search(member).is_ok() {
                        Term::FALSE
                    } else {
                        self.terms.and(when, *is_in)
                    };
                    if self.is_possible(joins) {
                        admit(member)?;
                        members.extend(how.labels_beside(member, *growths).chain([member.clone()]));
                        self.spend(members.len() / 8)?;
                        members.sort();
                        members.dedup();
                    }
                }
                Ok(())
            }
            (Shape::Sequence { items, kind }, _) => {
                let Some(new) = kind.items_of(new, items.len()) else {
                    return self.refuse_if_possible(when, changes_shape());
                };
                // A letter may happen to be a label, but will not come to hold the other labels.
                let labels = if *kind == SequenceKind::Text { &[] } else { how.labels };
                for (item, new) in items.iter_mut().zip(new.iter()) {
                    self.widen(item, new, when, &Widening { labels, ..*how })?;
                }
                Ok(())
            }
            (Shape::Subgraph(subgraphs), _) => {
                self.spend(subgraphs.whole.graph.vertex_count() + subgraphs.whole.graph.edge_count())?;
                if let Some(new) = new.as_part_of(&subgraphs.whole) {
                    mark("changing graph");
                    *subgraphs = self.with_room_for(subgraphs, &new, when);
                } else if self.is_possible(when) {
                    mark("growing graph");
                    *subgraphs = subgraphs.completed().ok_or_else(changes_graph)?;
                    self.widen(shape, new, when, how)?;
                }
                Ok(())
            }
            (Shape::Map(shapes), _) if let Some(new) = new.as_map_like(shapes) => shapes
                .values_mut()
                .zip(new.values())
                .try_for_each(|(shape, new)| self.widen(shape, new, when, how)),
            _ => Err(changes_shape()),
        }
    }

    fn refuse_if_possible(&mut self, when: Term, obstacle: LowerError) -> LowerResult<()> {
        if self.is_possible(when) { Err(obstacle) } else { Ok(()) }
    }

    /// A shape with a variable for each letter, if `values` are strings that the rules build, and too many to list.
    fn as_letters(&self, values: &Choices, new: &Symbol) -> Option<Shape> {
        let are_many = values.len() > self.machine.budget().tuning().most_whole_strings;
        let has_same_length = |shape: &Shape| match shape {
            Shape::Sequence { items, kind } => kind.items_of(new, items.len()).is_some(),
            _ => false,
        };
        if new.is_text() || are_many && self.joins_strings {
            letter_by_letter(values).filter(has_same_length)
        } else {
            None
        }
    }

    /// `shape`, with variables for whatever `new` may lack where `when` holds.
    pub fn with_room_for(&mut self, shape: &SubgraphShape, new: &Subgraph, when: Term) -> SubgraphShape {
        let mut wider = SubgraphShape { detail: shape.detail.min(new.detail), ..shape.clone() };
        for &is_there in &new.vertices {
            if !wider.loses_vertices {
                let has_gone = self.terms.and(when, !is_there);
                wider.loses_vertices = self.is_possible(has_gone);
            }
        }
        for ((tail, head), &is_there) in new.graph().edges().zip(&new.edges) {
            let has_ends = self.terms.and(new.vertices[tail], new.vertices[head]);
            if !wider.loses_edges && is_there != has_ends {
                let has_gone = self.terms.all([when, has_ends, !is_there]);
                wider.loses_edges = self.is_possible(has_gone);
            }
        }
        wider
    }

    fn widen_range(&mut self, shape: &mut Shape, new: &Symbol, when: Term, how: &Widening<'_>) -> LowerResult<()> {
        let Shape::Range { least, most, growths } = shape else {
            return Ok(());
        };
        let is_far_label = |value: &Value| {
            let is_far = matches!(value, Value::Int(number) if number.abs_diff(*least) > MOST_TUPLES as u64);
            is_far
                && how
                    .labels
                    .iter()
                    .any(|labels| labels.contains(value) && labels.contains(&Value::Int(*least)))
        };
        let number = self.as_number(new).filter(|_| !new.known().is_some_and(is_far_label));
        let Some(number) = number else {
            if *most - *least >= MOST_CHOICES as i64 {
                return Err(changes_shape());
            }
            *shape = Shape::Choice {
                values: (*least..=*most).map(Value::Int).collect(),
                growths: *growths,
            };
            return self.widen(shape, new, when, how);
        };
        let [is_below, is_above] = self
            .outside(number, (*least, *most), when)
            .map(|is_outside| is_outside != Term::FALSE);
        let (low, high) = self.terms.range(number);
        let is_guess = how.is_generous || *growths >= EXACT_GROWTHS;
        let spare = if is_guess {
            (*most - *least).max(SMALLEST_GUESS - *most).min(WIDEST_RANGE / 4)
        } else {
            0
        };
        if is_below {
            *least = match new.known() {
                Some(_) if low < 0 => low - spare,
                Some(_) if !is_guess => low,
                _ => (*least).min(0),
            };
        }
        if is_above {
            *most = if new.known().is_some() {
                high
            } else {
                high.min(most.saturating_add(WIDEST_RANGE / 64))
            } + spare;
        }
        // A piece that moves by rank lands on some vertex, so `high` can stand for it as a label.
        let sample = new.known().cloned().or(self.has_ranked.then_some(Value::Int(high)));
        if let Some(value) = &sample
            && (is_below || is_above)
        {
            for label in how.labels_beside(value, *growths) {
                if let Value::Int(label) = label
                    && label.abs_diff(*least) <= MOST_TUPLES as u64
                {
                    *least = (*least).min(label);
                    *most = (*most).max(label);
                }
            }
        }
        if *most - *least > WIDEST_RANGE {
            Err(LowerError::too_large("an integer argument ranges too widely"))
        } else {
            Ok(())
        }
    }
}

impl Widening<'_> {
    fn labels_beside<'s>(&'s self, value: &Value, growths: u8) -> impl Iterator<Item = Value> + use<'s> {
        let labels = self.labels.iter().find(|labels| growths > 0 && labels.contains(value));
        labels.into_iter().flatten().cloned()
    }
}

/// A shape for each item of the first of `values`, if they and `new` are all tuples of one length.
fn taken_apart(values: &Choices, new: &Symbol) -> Option<Shape> {
    let length = new.fixed_items().filter(|_| new.is_tuple())?.len();
    let is_alike = |value: &Value| matches!(value, Value::Tuple(items) if items.len() == length);
    let Value::Tuple(items) = values.first().filter(|_| values.iter().all(is_alike))? else {
        return None;
    };
    Some(Shape::Sequence {
        items: items.iter().cloned().map(Shape::Fixed).collect(),
        kind: SequenceKind::Tuple,
    })
}

/// Only data can be part of the state.
fn admit(value: &Value) -> LowerResult<()> {
    match value {
        _ if is_data(value) => Ok(()),
        Value::Board(_) => Err(changes_graph()),
        _ => Err(LowerError::because(format!("an argument that changes is {}", value.kind()))),
    }
}

/// The first shape of a part that was fixed, and now turns out to change. It has room for nothing new as yet.
fn loosened(fixed: &Value) -> LowerResult<Shape> {
    if let Value::Board(whole) = fixed
        && keeps_its_names(whole)
    {
        return Ok(Shape::Subgraph(SubgraphShape {
            whole: whole.clone(),
            loses_vertices: false,
            loses_edges: false,
            detail: EdgeDetail::Order,
        }));
    }
    admit(fixed)?;
    let whole = Symbol::Known(fixed.clone());
    Ok(match fixed {
        &Value::Int(number) if number.unsigned_abs() >> 60 == 0 => {
            Shape::Range { least: number, most: number, growths: 0 }
        }
        Value::Int(_) | Value::Number(_) if fixed.as_integer().is_some() => {
            return Err(LowerError::too_large("an integer argument needs more than 60 bits"));
        }
        Value::Set(set) => Shape::subsets_of(set.iter()),
        Value::Map(entries) => Shape::Map(
            entries
                .iter()
                .map(|(key, value)| (key.clone(), Shape::Fixed(value.clone())))
                .collect(),
        ),
        _ if whole.is_list() => {
            let items = whole.fixed_items().filter(|items| items.len() <= LONGEST_LISTED_RANGE);
            let items = items.ok_or_else(|| LowerError::too_large("a list that changes is too long"))?;
            let items = items.iter().filter_map(Symbol::known).cloned().map(Shape::Fixed).collect();
            Shape::Sequence { items, kind: SequenceKind::List }
        }
        _ => Shape::Choice { values: [fixed.clone()].into_iter().collect(), growths: 0 },
    })
}

/// Ends a round of widening: counts a growth for each part of `shape` that has more room than in `before`.
pub fn count_growths(shape: &mut Shape, before: &Shape) {
    match (&mut *shape, before) {
        (Shape::Range { least, most, .. }, _) if least == most => *shape = Shape::Fixed(Value::Int(*least)),
        (Shape::Choice { values, .. }, _) if values.len() == 1 => *shape = Shape::Fixed(values[0].clone()),
        (Shape::Range { least, most, .. }, Shape::Range { least: low, most: high, .. })
            if (*least, *most) == (*low, *high) => {}
        (Shape::Choice { values, .. }, Shape::Choice { values: old, .. }) if values.len() == old.len() => {}
        (Shape::Set { members, .. }, Shape::Set { members: old, .. }) if members.len() == old.len() => {}
        (Shape::Range { growths, .. } | Shape::Choice { growths, .. } | Shape::Set { growths, .. }, _) => {
            *growths = growths.saturating_add(1);
        }
        (Shape::Sequence { items, .. }, _) => {
            let old = |at: usize| {
                if let Shape::Sequence { items, .. } = before {
                    &items[at]
                } else {
                    before
                }
            };
            for (at, item) in items.iter_mut().enumerate() {
                count_growths(item, old(at));
            }
        }
        (Shape::Map(shapes), _) => {
            let old = |at: usize| {
                if let Shape::Map(shapes) = before { &shapes[at] } else { before }
            };
            for (at, item) in shapes.values_mut().enumerate() {
                count_growths(item, old(at));
            }
        }
        (Shape::Fixed(_) | Shape::Subgraph(_), _) => {}
    }
}
