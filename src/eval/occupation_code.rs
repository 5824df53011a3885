//! The code of `occupation { }`.

use crate::base::Place;
use crate::eval::code::{Clause, Function, LabelCode, Node};
use crate::graph::Label;
use std::sync::Arc;

pub struct Line {
    pub kind: LineKind,
    pub clauses: Vec<Clause>,
    pub place: Place,
}

pub enum LineKind {
    /// With their size, unless they are single elements.
    Blocks(Vec<BlockCode>, Option<Node>),
    States(Vec<Vec<Part>>),
    /// A generator of truths, and for each of its captures, the blocks that it stands for, if any.
    Where(Vec<Option<View>>, Arc<Function>),
    Move(Vec<Part>),
    Start(Vec<Part>),
}

/// The name of a block or a family in a condition, with the number of indices that follow it there.
#[derive(Clone)]
pub struct View {
    pub family: Label,
    pub depth: usize,
}

pub struct BlockCode {
    pub label: LabelCode,
    pub indices: Vec<Node>,
    pub place: Place,
}

pub struct Part {
    pub amount: Amount,
    pub block: BlockCode,
}

pub enum Amount {
    Whole,
    Some,
    Given(Node),
}
