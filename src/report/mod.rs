//! Events and errors as text and as JSON. This layer only renders: it decides nothing and does no I/O.

mod data;
mod diagnostic;
pub mod help;
pub mod json;
pub mod text;

pub use diagnostic::{Severity, diagnostic};
