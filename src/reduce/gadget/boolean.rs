//! Boolean functions as one shared binary decision diagram, so that equal functions are the same number.

use crate::base::{Budget, Result, deeper};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub type Variable = usize;

/// Twice the number of a node, counted from 1, plus 1 for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(usize);

impl Function {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        Self(truth.into())
    }

    fn negated_like(self, other: Self) -> Self {
        Self(self.0 ^ other.0 & 1)
    }
}

impl std::ops::Not for Function {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A node holds a variable, and the functions of smaller variables that are left when it is false and when it is true.
/// The first of them is never negated.
#[derive(Clone, Default)]
pub struct Functions {
    nodes: IndexSet<(Variable, [Function; 2]), FxBuildHasher>,
    disjunctions: FxHashMap<(Function, Function), Function>,
    restrictions: FxHashMap<(Function, Variable, bool), Function>,
}

impl Functions {
    /// How many entries the tables hold.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.disjunctions.len() + self.restrictions.len()
    }

    pub fn variable(&mut self, variable: Variable) -> Function {
        self.node(variable, [Function::FALSE, Function::TRUE])
    }

    fn node(&mut self, variable: Variable, [low, high]: [Function; 2]) -> Function {
        if low == high {
            return low;
        }
        let (index, _) = self
            .nodes
            .insert_full((variable, [low.negated_like(low), high.negated_like(low)]));
        Function(2 * (index + 1)).negated_like(low)
    }

    /// The greatest variable on which `function` depends.
    pub fn top(&self, function: Function) -> Option<Variable> {
        (function.0 / 2).checked_sub(1).map(|index| self.nodes[index].0)
    }

    /// What is left of `function` for each value of `variable`, which is no less than its top.
    fn cofactors(&self, function: Function, variable: Variable) -> [Function; 2] {
        if self.top(function) == Some(variable) {
            self.nodes[function.0 / 2 - 1].1.map(|rest| rest.negated_like(function))
        } else {
            [function; 2]
        }
    }

    pub fn or(&mut self, a: Function, b: Function, budget: &Budget) -> Result<Function> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Function::FALSE || a == b {
            return Ok(b);
        }
        let Some(variable) = self.top(a).max(self.top(b)).filter(|_| a != Function::TRUE && a != !b) else {
            return Ok(Function::TRUE);
        };
        if let Some(&known) = self.disjunctions.get(&(a, b)) {
            return Ok(known);
        }
        budget.check()?;
        let of_a = self.cofactors(a, variable);
        let of_b = self.cofactors(b, variable);
        let low = deeper(|| self.or(of_a[0], of_b[0], budget))?;
        let high = deeper(|| self.or(of_a[1], of_b[1], budget))?;
        let result = self.node(variable, [low, high]);
        self.disjunctions.insert((a, b), result);
        Ok(result)
    }

    /// `function` with one variable fixed.
    pub fn restrict(&mut self, function: Function, variable: Variable, truth: bool) -> Function {
        let Some(top) = self.top(function).filter(|&top| top > variable) else {
            return self.cofactors(function, variable)[usize::from(truth)];
        };
        if let Some(&known) = self.restrictions.get(&(function, variable, truth)) {
            return known;
        }
        let rests = self
            .cofactors(function, top)
            .map(|rest| deeper(|| self.restrict(rest, variable, truth)));
        let result = self.node(top, rests);
        self.restrictions.insert((function, variable, truth), result);
        result
    }

    /// The variables on which any of `functions` depends, some more than once.
    pub fn support(&self, functions: impl Iterator<Item = Function>) -> Vec<Variable> {
        let mut open = Vec::from_iter(functions);
        let mut seen = FxHashSet::default();
        let mut variables = Vec::new();
        while let Some(function) = open.pop() {
            if let Some(variable) = self.top(function).filter(|_| seen.insert(function.0 / 2)) {
                variables.push(variable);
                open.extend(self.cofactors(function, variable));
            }
        }
        variables
    }
}
