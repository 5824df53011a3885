//! Values that depend on the counts of blocks. Each operation gives `None` where no formula means exactly the same.

use crate::eval::Value;
use crate::eval::code::Function;
use crate::games::occupation::Formula;
use crate::games::occupation::Operator::{self, *};
use crate::syntax::ast::{Arithmetic, Comparison};
use dashu_int::IBig;
use indexmap::IndexMap;
use std::sync::Arc;

/// A longer list is not gone through item by item.
const MOST_ITEMS: usize = 100_000;

pub const ALWAYS: Formula = Formula::Truth(true);

#[derive(Clone)]
pub enum Symbol {
    Known(Value),
    Number(Formula),
    Truth(Formula),
    List {
        items: Arc<[Item]>,
        is_tuple: bool,
    },
    Map(Arc<IndexMap<Value, Symbol>>),
    /// The integers from the first to the second.
    Range(Formula, Formula),
    /// With its captures.
    Function(Arc<Function>, Arc<[Symbol]>),
}

/// An item of a list, which is there only when its guard holds.
#[derive(Clone)]
pub struct Item {
    pub guard: Formula,
    pub symbol: Symbol,
}

impl Symbol {
    pub fn list(symbols: impl IntoIterator<Item = Self>, is_tuple: bool) -> Self {
        Self::List {
            items: symbols.into_iter().map(|symbol| Item { guard: ALWAYS, symbol }).collect(),
            is_tuple,
        }
    }

    /// A list, as a plain value if nothing in it depends on a block.
    pub fn of_items(items: Vec<Item>, is_tuple: bool) -> Option<Self> {
        match items
            .iter()
            .map(|item| item.symbol.known().filter(|_| item.guard == ALWAYS))
            .collect()
        {
            Some(values) => if is_tuple { Value::tuple(values) } else { Value::list(values) }
                .ok()
                .map(Self::Known),
            None => Some(Self::List { items: items.into(), is_tuple }),
        }
    }

    pub fn of_truth(formula: Formula) -> Self {
        if let Formula::Truth(truth) = formula {
            Self::Known(truth.into())
        } else {
            Self::Truth(formula)
        }
    }

    pub fn known(&self) -> Option<Value> {
        if let Self::Known(value) = self { Some(value.clone()) } else { None }
    }

    pub fn number(&self) -> Option<Formula> {
        match self {
            Self::Known(value) => value.as_integer().map(Formula::Number),
            Self::Number(formula) => Some(formula.clone()),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<Formula> {
        match self {
            Self::Known(Value::Bool(truth)) => Some(Formula::Truth(*truth)),
            Self::Truth(formula) => Some(formula.clone()),
            _ => None,
        }
    }

    /// The items of a list or a tuple, and whether it is a tuple.
    pub fn items(&self) -> Option<(Arc<[Item]>, bool)> {
        match self {
            Self::List { items, is_tuple } => Some((items.clone(), *is_tuple)),
            Self::Known(value) if value.known_length()? > MOST_ITEMS.into() => None,
            Self::Known(Value::Tuple(items)) => Self::list(items.iter().cloned().map(Self::Known), true).items(),
            Self::Known(value) => Self::list(value.list_items()?.map(Self::Known), false).items(),
            _ => None,
        }
    }

    /// The same, if every item is always there.
    pub fn plain_items(&self) -> Option<(Arc<[Item]>, bool)> {
        self.items().filter(|(items, _)| items.iter().all(|item| item.guard == ALWAYS))
    }

    pub fn either(condition: Formula, then: &Self, otherwise: &Self) -> Option<Self> {
        match then.number().zip(otherwise.number()) {
            Some((then, otherwise)) => Some(Self::Number(If.of([condition, then, otherwise]))),
            None => Some(Self::of_truth(If.of([condition, then.truth()?, otherwise.truth()?]))),
        }
    }

    pub fn arithmetic(&self, operator: Arithmetic, other: &Self) -> Option<Self> {
        let a = self.number()?;
        let b = other.number()?;
        Some(Self::Number(match (operator, &b) {
            (Arithmetic::Add, _) => Sum.of([a, b]),
            (Arithmetic::Subtract, _) => Sum.of([a, Negate.of([b])]),
            (Arithmetic::Multiply, _) => Product.of([a, b]),
            (Arithmetic::FloorDivide, _) => Quotient.of([a, b]),
            (Arithmetic::Remainder, _) => Remainder.of([a, b]),
            (Arithmetic::Power, Formula::Number(exponent)) => Power(exponent.try_into().ok()?).of([a]),
            (Arithmetic::Through, _) => return Some(Self::Range(a, b)),
            (Arithmetic::Until, _) => return Some(Self::Range(a, Sum.of([b, Formula::Number(IBig::NEG_ONE)]))),
            _ => return None,
        }))
    }

    pub fn compare(&self, comparison: Comparison, other: &Self) -> Option<Formula> {
        let numbers = || Some([self.number()?, other.number()?]);
        Some(match comparison {
            Comparison::Equal => self.equals(other)?,
            Comparison::Unequal => numbers()
                .map(|both| Unequal.of(both))
                .or_else(|| Some(Not.of([self.equals(other)?])))?,
            Comparison::Less => Less.of(numbers()?),
            Comparison::AtMost => AtMost.of(numbers()?),
            Comparison::Greater => other.compare(Comparison::Less, self)?,
            Comparison::AtLeast => other.compare(Comparison::AtMost, self)?,
            Comparison::In => other.contains(self)?,
            Comparison::NotIn => Not.of([other.contains(self)?]),
        })
    }

    fn equals(&self, other: &Self) -> Option<Formula> {
        if let Some((a, b)) = self.number().zip(other.number()).or_else(|| self.truth().zip(other.truth())) {
            return Some(Equal.of([a, b]));
        }
        let (a, a_is_tuple) = self.plain_items()?;
        let (b, b_is_tuple) = other.plain_items()?;
        if a_is_tuple != b_is_tuple || a.len() != b.len() {
            return Some(Formula::Truth(false));
        }
        Some(
            All.of(a
                .iter()
                .zip(&*b)
                .map(|(a, b)| a.symbol.equals(&b.symbol))
                .collect::<Option<Vec<_>>>()?),
        )
    }

    fn contains(&self, part: &Self) -> Option<Formula> {
        let between =
            |first, last| Some(All.of([AtMost.of([first, part.number()?]), AtMost.of([part.number()?, last])]));
        match self {
            Self::Range(first, last) => between(first.clone(), last.clone()),
            Self::Known(Value::Range(range)) => {
                between(Formula::Number(range.start.clone()), Formula::Number(&range.end - 1))
            }
            Self::Known(Value::Set(set)) => Self::Known(Value::list_of(set.iter()).ok()?).contains(part),
            _ => fold(Any, &self.items()?.0, |item| Some(All.of([item.guard.clone(), part.equals(&item.symbol)?]))),
        }
    }

    /// A call of the built-in `name`.
    pub fn builtin(name: &str, arguments: &[Self]) -> Option<Self> {
        let listed = || {
            if let [only] = arguments {
                only.items().map(|list| list.0)
            } else {
                None
            }
        };
        let spread = || listed().or_else(|| Some(Self::list(arguments.iter().cloned(), false).items()?.0));
        let or_zero = |item: &Item, number| If.of([item.guard.clone(), number, Formula::Number(IBig::ZERO)]);
        let term = |item: &Item| Some(or_zero(item, item.symbol.number()?));
        let certain = |item: &Item| item.symbol.number().filter(|_| item.guard == ALWAYS);
        let number = match (name, arguments) {
            ("abs", [only]) => Abs.of([only.number()?]),
            ("sum", _) => fold(Sum, &spread()?, term)?,
            ("product", _) => fold(Product, &spread()?, certain)?,
            ("len", [only]) if let Some((items, _)) = only.plain_items() => {
                return Some(Self::Known(items.len().into()));
            }
            ("len", _) => fold(Sum, &listed()?, |item| Some(or_zero(item, Formula::Number(IBig::ONE))))?,
            ("xor", _) => fold(Xor, &spread().filter(|items| !items.is_empty())?, term)?,
            ("min", _) => fold(Min, &spread().filter(|items| !items.is_empty())?, certain)?,
            ("max", _) => fold(Max, &spread().filter(|items| !items.is_empty())?, certain)?,
            ("all", _) => {
                let holds = |item: &Item| Some(Any.of([Not.of([item.guard.clone()]), item.symbol.truth()?]));
                return fold(All, &listed()?, holds).map(Self::of_truth);
            }
            ("any", _) => {
                let holds = |item: &Item| Some(All.of([item.guard.clone(), item.symbol.truth()?]));
                return fold(Any, &listed()?, holds).map(Self::of_truth);
            }
            _ => return None,
        };
        Some(Self::Number(number))
    }
}

fn fold(operator: Operator, items: &[Item], operand: impl Fn(&Item) -> Option<Formula>) -> Option<Formula> {
    Some(operator.of(items.iter().map(operand).collect::<Option<Vec<_>>>()?))
}
