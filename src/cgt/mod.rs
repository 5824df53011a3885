//! The theory of games: players, outcomes, canonical values, loopy graphs and misère quotients.

mod arithmetic;
mod atomic_weight;
mod canonical;
mod dyadic;
mod loopy;
mod measures;
mod misere;
mod notation;
mod outcome;
mod print;
mod products;
mod quotient;
mod shape;
mod stored;
mod temperature;
#[cfg(test)]
mod tests;
mod thermograph;
mod values;

pub use arithmetic::Arithmetic;
pub use canonical::{Canonical, SmallNumber};
pub use loopy::{InnerMove, LoopyGraph, Node, NodeSet};
pub use misere::{Genus, MisereForm, MisereForms};
pub use notation::Notation;
pub use outcome::{Outcome, Player};
pub use print::tex_number;
pub use quotient::{MisereSums, OutOfSteps, Presentation, Word};
pub use thermograph::{Thermograph, Thermographs};
pub use values::{Calculators, Values};
