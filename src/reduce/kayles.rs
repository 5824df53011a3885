//! Arc Kayles to the games that it is a special case of.

use super::{Image, Means, Subject};
use crate::base::{Count, Result};
use crate::games::occupation::{Rules, Share};
use crate::games::{Kayles, KaylesRules, Move};
use crate::graph::Board;
use crate::solve::Solver;
use itertools::Itertools;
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

pub fn to_occupation(subject: &Subject, _: &Means, solver: &Solver) -> Result<Image> {
    let (game, mut rules) = (subject.downcast::<Kayles>().clone(), Rules::default());
    let vertices = game.alive.iter().positions(|&alive| alive).collect_vec();
    for &vertex in &vertices {
        solver.budget().check()?;
        rules.declare(game.graph.label(vertex).clone().into(), Count::ONE)?;
    }
    for edge in game.choices() {
        solver.budget().check()?;
        let ends = game.deleted_by(edge).filter_map(|end| vertices.binary_search(&end).ok());
        rules.allow_move(Share::ones(ends.collect()))?;
    }
    let read = move |chosen: &Move| {
        let Move::Remove(taken) = chosen else { return None };
        game.edge_between(vertices[taken.first()?.0], vertices[taken.last()?.0]).map(Move::Choice)
    };
    Ok(Image::copy(rules.start(None)?, "an element for each vertex, and a move for each edge", read))
}
