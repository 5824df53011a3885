//! The code of `occupation { }`.

use crate::base::Place;
use crate::eval::code::{Clause, Function, LabelCode, Node};
use crate::graph::Label;
use std::sync::Arc;

#[derive(Clone)]
pub struct Line {
    pub kind: LineKind,
    pub clauses: Vec<Clause>,
    pub place: Place,
}

#[derive(Clone)]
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

#[derive(Clone)]
pub struct BlockCode {
    pub label: LabelCode,
    pub indices: Vec<Node>,
    pub place: Place,
}

#[derive(Clone)]
pub struct Part {
    pub amount: Amount,
    pub block: BlockCode,
}

#[derive(Clone)]
pub enum Amount {
    Whole,
    Some,
    Given(Node),
}
