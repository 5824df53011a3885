//! Arc Kayles to the games that it is a special case of.

use super::{Image, Ingredients, Subject};
use crate::base::Result;
use crate::games::occupation::Occupation;
use crate::games::{Kayles, KaylesRules, Move};
use crate::graph::Board;
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

pub fn to_line_graph(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let game: &Kayles = subject.downcast();
    let edges: Vec<usize> = game.choices().collect();
    let playable = Board::<()>::bare(Arc::clone(&game.graph))
        .keeping(|vertex| game.alive[vertex], |edge| edges.binary_search(&edge).is_ok());
    let position = Kayles::on(KaylesRules::Node, playable.line_graph(solver.budget())?.graph)?;
    let read = move |chosen: &Move| Some(Move::Choice(edges[chosen.choice_below(edges.len()).ok()?]));
    Ok(Image::copy(position, "the line graph", read))
}

pub fn to_occupation(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let game = subject.downcast::<Kayles>().clone();
    let vertices = game.alive.iter().positions(|&alive| alive).collect_vec();
    let labels = vertices.iter().map(|&vertex| game.graph.label(vertex).clone());
    let ends = |edge| {
        game.deleted_by(edge)
            .filter_map(|end| vertices.binary_search(&end).ok())
            .collect()
    };
    let position = Occupation::of_sets(labels, game.choices().map(ends), solver.budget())?;
    let read = move |chosen: &Move| {
        let Move::Remove(taken) = chosen else { return None };
        game.edge_between(vertices[taken.first()?.0], vertices[taken.last()?.0])
            .map(Move::Choice)
    };
    Ok(Image::copy(position, "an element for each vertex, and a move for each edge", read))
}
