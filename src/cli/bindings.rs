//! What the Python package needs beyond the public session.

pub use super::command_line_with;
pub use super::machine::{cores, default_memory, resident_memory};

use crate::builtins::reference::entries;
use crate::report::help;

/// Each predefined name, with its parameters as they are declared if it is a function, and its help.
pub fn declarations() -> impl Iterator<Item = (&'static str, Option<Vec<&'static str>>, String)> {
    entries().map(|entry| {
        let parameters = entry.signature.contains('(').then(|| help::parameters(entry.signature));
        (entry.name(), parameters, help::about(entry.name()).unwrap_or_default())
    })
}
