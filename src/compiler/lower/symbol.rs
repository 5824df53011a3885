//! A value that may depend on the state.

use super::subgraph::Subgraph;
use crate::compiler::edge_order::EdgeDetail;
use crate::compiler::ground::Term;
use crate::eval::Value;
use crate::eval::code::Function;
use crate::eval::value::Held;
use crate::graph::Board;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use std::sync::Arc;

/// Something that is there only where its condition holds.
pub type Guarded<T> = (Term, T);

pub type Entries<T> = IndexMap<Value, T, FxBuildHasher>;

pub fn have_same_keys<A, B>(a: &Entries<A>, b: &Entries<B>) -> bool {
    a.len() == b.len() && a.keys().zip(b.keys()).all(|(a, b)| a.is_same(b))
}

pub fn is_data(value: &Value) -> bool {
    value.is_number()
        || matches!(value, Value::None | Value::Bool(_) | Value::Outcome(_) | Value::Text(_) | Value::Tuple(_))
        || matches!(value, Value::List(_) | Value::Range(_) | Value::Set(_) | Value::Map(_))
}

#[derive(Clone)]
pub enum Symbol {
    Known(Value),
    Truth(Term),
    /// An integer.
    Number(Term),
    /// Exactly one case holds. None is itself a list of cases.
    Cases(Rc<[Guarded<Symbol>]>),
    /// The possible members, in the order of `sort`.
    Set(Rc<[Guarded<Value>]>),
    List(Rc<[Guarded<Symbol>]>),
    Tuple(Rc<[Symbol]>),
    /// A string of a known length, by its letters.
    Text(Rc<[Symbol]>),
    Subgraph(Rc<Subgraph>),
    Map(Rc<Entries<Symbol>>),
    /// A map from which keys may be missing. It can be read, but is no argument of a position.
    PartialMap(Rc<Entries<Guarded<Symbol>>>),
    /// A function or a generator, with its captures.
    Closure(Arc<Function>, Rc<[Symbol]>),
    /// A position of the ruleset that is being lowered, by its arguments.
    Position(Rc<[Symbol]>),
}

impl Symbol {
    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn all_known<'a>(symbols: impl IntoIterator<Item = &'a Self>) -> Option<Vec<Value>> {
        symbols.into_iter().map(|symbol| symbol.known().cloned()).collect()
    }

    pub fn truth(truth: Term) -> Self {
        if truth.positive() == Term::TRUE {
            Self::Known((truth == Term::TRUE).into())
        } else {
            Self::Truth(truth)
        }
    }

    pub fn as_truth(&self) -> Option<Term> {
        match self {
            Self::Known(Value::Bool(truth)) => Some((*truth).into()),
            Self::Truth(truth) => Some(*truth),
            _ => None,
        }
    }

    pub fn as_set(&self) -> Option<Rc<[Guarded<Value>]>> {
        match self {
            Self::Known(Value::Set(set)) => Some(set.iter().map(|member| (Term::TRUE, member)).collect()),
            Self::Set(members) => Some(members.clone()),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<Rc<Entries<Self>>> {
        match self {
            Self::Known(Value::Map(entries)) => Some(Rc::new(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), Self::Known(value.clone())))
                    .collect(),
            )),
            Self::Map(entries) => Some(entries.clone()),
            _ => None,
        }
    }

    /// The entries, if this is a map with the same keys in the same order.
    pub fn as_map_like<T>(&self, other: &Entries<T>) -> Option<Rc<Entries<Self>>> {
        self.as_map().filter(|entries| have_same_keys(entries, other))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Known(Value::List(_) | Value::Range(_)))
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::Known(Value::Tuple(_)))
    }

    /// The items of a tuple, or of a list whose length is known.
    pub fn fixed_items(&self) -> Option<Rc<[Self]>> {
        match self {
            Self::Tuple(items) => Some(items.clone()),
            Self::List(items) => items
                .iter()
                .map(|(guard, item)| (*guard == Term::TRUE).then(|| item.clone()))
                .collect(),
            Self::Known(value) if value.known_length()? > super::MOST_ITEMS.into() => None,
            Self::Known(Value::Tuple(items)) => Some(items.iter().cloned().map(Self::Known).collect()),
            Self::Known(value) => Some(value.list_items()?.map(Self::Known).collect()),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// The letters of a string whose length is known.
    pub fn letters(&self) -> Option<Rc<[Self]>> {
        let is_letter = |case: &Self| matches!(case, Self::Known(Value::Text(text)) if text.chars().count() == 1);
        match self {
            Self::Text(letters) => Some(letters.clone()),
            Self::Known(Value::Text(text)) if text.len() <= super::MOST_ITEMS => {
                Some(text.chars().map(|letter| Self::Known(letter.to_string().into())).collect())
            }
            Self::Cases(cases) if cases.iter().all(|(_, case)| is_letter(case)) => Some([self.clone()].into()),
            _ => None,
        }
    }

    /// This graph as a part of `whole`, if it is known to be one.
    pub fn as_part_of(&self, whole: &Arc<Board<Held>>) -> Option<Rc<Subgraph>> {
        let has_whole =
            |subgraph: &Subgraph| Value::Board(subgraph.whole.clone()).is_same(&Value::Board(whole.clone()));
        match self {
            Self::Known(value) => Subgraph::within(whole, value).map(Rc::new),
            Self::Subgraph(subgraph) if has_whole(subgraph) => Some(subgraph.clone()),
            Self::Subgraph(subgraph) => subgraph.completed(EdgeDetail::Ends).filter(has_whole).map(Rc::new),
            _ => None,
        }
    }

    /// Whether two symbols are plainly the same. They may be equal even if not.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => a.is_same(b),
            (Self::Truth(a), Self::Truth(b)) | (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Cases(a), Self::Cases(b)) | (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Set(a), Self::Set(b)) => Rc::ptr_eq(a, b),
            (Self::Tuple(a), Self::Tuple(b)) | (Self::Text(a), Self::Text(b)) => Rc::ptr_eq(a, b),
            (Self::Subgraph(a), Self::Subgraph(b)) => Rc::ptr_eq(a, b),
            (Self::Map(a), Self::Map(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}
