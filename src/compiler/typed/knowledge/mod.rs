//! What the compiler has learnt of one ruleset. Code is made from the rules and this, and serves any board that fits.
//!
//! No type is declared, and many come from the interpreter, so they are learnt by trying. Code that meets what it was not
//! made for stops with a `Lesson`, and is made again. Knowledge only ever widens, so that soon comes to an end. None of it
//! is trusted: code checks all that it assumes.

mod board;
mod query;

pub use board::FixedValues;
pub use query::{ByAddress, ByFile, Expression, Fixed, Form, GraphTask, Query, Recipe, Setting, Task};

use super::data::{Type, Universes};
use crate::eval::Value;
use crate::eval::code::{Function, Node};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

/// An expression, by its address. `Knowledge` keeps the function around it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl NodeId {
    pub fn of(node: &Node) -> Self {
        Self(std::ptr::from_ref(node).addr())
    }
}

/// Why code has stopped, if the rules have made no mistake.
#[derive(Clone)]
pub enum Lesson {
    /// The query has given a value that is not of the type expected.
    Answer(Query, Value),
    /// The value has this type, but lies outside a universe.
    Universe(Type, Value),
    /// The code of this expression does not cover some case, such as a number past 64 bits.
    Interpret(NodeId),
}

/// What a function that calls itself takes and gives.
#[derive(Clone, Default)]
pub struct Signature {
    /// What it captures, and then its arguments.
    pub inputs: Vec<Form>,
    pub result: Type,
}

#[derive(Clone, Default)]
pub struct Knowledge {
    /// The type of each argument, or `None` if no move changes it.
    pub arguments: Vec<Option<Type>>,
    pub universes: Universes,
    recipes: IndexSet<Recipe, FxBuildHasher>,
    answers: FxHashMap<Query, Type>,
    /// The expressions that are left to the interpreter, and those that never are.
    pub interpreted: FxHashSet<NodeId>,
    pub never_interpreted: FxHashSet<NodeId>,
    /// The types of what loops accumulate, by a hash of where they stand.
    pub accumulators: FxHashMap<u64, Type>,
    pub signatures: FxHashMap<ByAddress<Function>, Signature>,
    pub expressions: FxHashMap<NodeId, Arc<Expression>>,
    /// All that have been compiled.
    pub functions: FxHashSet<ByAddress<Function>>,
}

impl Knowledge {
    pub fn fixed(&mut self, recipe: Recipe) -> Fixed {
        Fixed(self.recipes.insert_full(recipe).0)
    }

    pub fn recipe(&self, fixed: Fixed) -> &Recipe {
        &self.recipes[fixed.0]
    }

    /// The type of the answers so far.
    pub fn answer_type(&self, query: &Query) -> Type {
        self.answers.get(query).cloned().unwrap_or_default()
    }

    /// Makes room for an answer, and gives the type of them all.
    pub fn admit_answer(&mut self, query: &Query, value: &Value) -> Type {
        let ty = self.widen_answer(query, value);
        self.universes.admit(&ty, value);
        ty
    }

    fn widen_answer(&mut self, query: &Query, value: &Value) -> Type {
        let ty = self.answer_type(query).widened(&Type::of(value));
        self.answers.insert(query.clone(), ty.clone());
        ty
    }

    /// Makes room for a position.
    pub fn admit_arguments(&mut self, arguments: &[Value]) {
        for (ty, value) in self.arguments.iter_mut().zip(arguments) {
            if let Some(ty) = ty {
                *ty = ty.widened(&Type::of(value));
                self.universes.admit(ty, value);
            }
        }
    }

    /// Says whether the lesson was new.
    pub fn learn(&mut self, lesson: &Lesson, board: &FixedValues) -> bool {
        let version = self.universes.version;
        let (ty, value, is_wider) = match lesson {
            Lesson::Interpret(node) => return self.interpreted.insert(*node),
            Lesson::Universe(ty, value) => (ty.clone(), value, false),
            Lesson::Answer(query, value) => {
                let before = self.answer_type(query);
                let ty = self.widen_answer(query, value);
                let is_wider = ty != before;
                (ty, value, is_wider)
            }
        };
        let known = board.all(self);
        self.universes.admit_generously(&ty, value, &known);
        is_wider || self.universes.version != version
    }
}
