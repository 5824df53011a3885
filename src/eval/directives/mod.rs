//! The statements that ask something of the solver.

mod assert;
mod draw;
mod explain;
mod play;
mod reduce;
mod solve;
mod verify;
