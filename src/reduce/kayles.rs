//! Arc Kayles to the games that it is a special case of.

use super::{Image, Means, Subject};
use crate::base::Result;
use crate::games::{Kayles, KaylesRules, Move};
use crate::graph::Board;
use crate::solve::Solver;
use std::sync::Arc;

pub fn to_line_graph(subject: &Subject, _: &Means, solver: &Solver) -> Result<Image> {
    let game: &Kayles = subject.downcast();
    let edges: Vec<usize> = game.choices().collect();
    let playable = Board::<()>::bare(Arc::clone(&game.graph))
        .keeping(|vertex| game.alive[vertex], |edge| edges.binary_search(&edge).is_ok());
    let position = Kayles::on(KaylesRules::Node, playable.line_graph(solver.budget())?.graph)?;
    let read = move |chosen: &Move| Some(Move::Choice(edges[chosen.choice_below(edges.len()).ok()?]));
    Ok(Image::copy(position, "the line graph", read))
}
