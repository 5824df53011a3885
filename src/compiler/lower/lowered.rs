//! A user's ruleset on one board as a ground program, or the reason why it has none.

use crate::base::Result;
use crate::compiler::ground::Program;
use crate::compiler::obstacle::Obstacle;
use crate::games::scripted::Key;

pub type Lowering = std::result::Result<Lowered, Obstacle>;

pub struct Lowered {
    pub program: Program,
    pub encoding: Box<dyn Encoding>,
}

/// Translates between the arguments of positions and the codes of a program's variables.
pub trait Encoding: Send + Sync {
    /// Whether a position has the same arguments, as far as they never change.
    fn has_board_of(&self, key: &Key) -> bool;

    /// Gives `None` unless the variables have room for the position.
    fn encode(&self, key: &Key) -> Option<Vec<usize>>;

    fn decode(&self, codes: &[usize]) -> Result<Key>;

    /// Whether graphs that differ only in the order of their edges get the same codes.
    fn ignores_edge_order(&self) -> bool;

    /// Lowers the rules again, with room for these positions too, and some to spare.
    fn widened(&self, keys: &[Key], effort: &mut super::Effort) -> Result<Lowering>;
}
