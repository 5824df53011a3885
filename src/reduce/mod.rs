//! Reductions between games, and the problems that they start from.

pub mod formula;
