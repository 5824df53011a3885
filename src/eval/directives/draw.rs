//! `draw`.

use crate::base::{Error, Result};
use crate::eval::code::Node;
use crate::eval::{Event, Machine, Value};
use crate::games::Position;

impl Machine<'_> {
    pub(in crate::eval) fn draw(&mut self, _: &Value, _: Option<&Node>) -> Result<()> {
        Err(Error::mistake("`draw` is not available yet"))
    }

    /// Shows a position during `play`, without giving away the winning moves.
    pub(super) fn show_board(&mut self, position: &Position) -> Result<()> {
        self.report(Event::Said(position.script(self.budget())?))
    }
}
