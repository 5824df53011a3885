//! A small language and exact solver for combinatorial games on graphs.

mod base;
mod cgt;
mod games;
mod graph;
mod reduce;
mod solve;
