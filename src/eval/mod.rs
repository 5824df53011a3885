//! Syntax trees to values and events. Names are resolved first (`compile`), then the code runs (`Machine`).

mod arithmetic;
pub mod builtins;
mod call;
mod cases;
mod checks;
mod code;
mod compare;
mod compile;
mod data;
mod directives;
pub mod event;
mod formula;
mod graph_literal;
pub mod host;
pub mod identity;
mod iterate;
mod latex;
mod library;
mod literal;
mod lower;
mod machine;
mod occupation;
pub mod pictures;
pub mod play;
pub mod proofs;
mod ruleset;
mod session;
mod settings;
pub mod standalone;
mod statements;
mod sweep;
#[cfg(test)]
mod tests;
mod unwritten;
pub mod value;

pub use compile::outline;
pub use event::Event;
pub use host::Host;
pub use session::Session;
pub use value::Value;

use machine::Machine;
