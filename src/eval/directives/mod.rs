//! The statements that ask something of the solver.

mod assert;
mod reduce;
mod solve;
mod verify;

use super::code::Node;
use super::{Machine, Value};
use crate::base::{Error, Result};

impl Machine<'_> {
    pub(super) fn explain(&mut self, _: &Value) -> Result<()> {
        Err(Error::mistake("`explain` is not available yet"))
    }

    pub(super) fn play(&mut self, _: &Value, _: Option<&Node>) -> Result<()> {
        Err(Error::mistake("`play` is not available yet"))
    }

    pub(super) fn draw(&mut self, _: &Value, _: Option<&Node>) -> Result<()> {
        Err(Error::mistake("`draw` is not available yet"))
    }
}
