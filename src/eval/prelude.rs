//! What the interpreter needs from the built-ins, which lie above it.

use super::code::{Node, Step};
use super::occupation_code::Line;
use super::{Machine, Value};
use crate::base::Result;
use crate::syntax::ast::Name;

pub trait Prelude: Send + Sync {
    /// The built-in function or constant with this name.
    fn find(&self, name: &str) -> Option<Value>;

    fn names(&self) -> Vec<&'static str>;

    /// The built-in that books or other programs call `name`.
    fn our_word_for(&self, name: &str) -> Option<&'static str>;

    /// Runs any statement but `let`.
    fn run(&self, machine: &mut Machine<'_>, step: &Step) -> Result<()>;

    /// Evaluates `reduce subject to target using …`.
    fn reduce(&self, machine: &mut Machine<'_>, subject: &Node, target: &Name, using: Option<&Node>) -> Result<Value>;

    /// Evaluates `occupation { … }`.
    fn occupation(&self, machine: &mut Machine<'_>, lines: &[Line]) -> Result<Value>;
}
