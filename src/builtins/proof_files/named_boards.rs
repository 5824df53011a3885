//! Names the standard boards in a claim.

use crate::base::{Budget, Result};
use crate::games::{Kayles, Misere, Position};
use crate::graph::{Board, generators};

/// The script of a position of Kayles with its board by name, if it is a standard one, so that a reader knows it.
pub fn with_named_board(position: &Position, script: &str, budget: &Budget) -> Result<String> {
    let Some(game) = Misere::inside(position).downcast::<Kayles>() else {
        return Ok(script.to_owned());
    };
    let board: Board<String> = game.board();
    let order = board.graph.vertex_count();
    let size = board.graph.edge_count();
    let mut candidates = Vec::new();
    if size + 1 == order {
        candidates.push((format!("path({order})"), generators::path(order, budget)?));
    } else if size == order {
        candidates.push((format!("cycle({order})"), generators::cycle(order, budget)?));
    }
    for rows in (2..order).filter(|rows| order.is_multiple_of(*rows) && size + rows + order / rows == 2 * order) {
        candidates.push((format!("grid({rows}, {})", order / rows), generators::grid(rows, order / rows, budget)?));
    }
    let side = order.isqrt();
    if side > 0 && side * side == order && 3 * size == side * (side - 1) * (5 * side - 1) {
        candidates.push((format!("queens({side})"), generators::queens(side, budget)?));
    }
    Ok(match candidates.into_iter().find(|(_, graph)| *graph == *board.graph) {
        Some((name, _)) => script.replacen(&board.script(String::clone), &name, 1),
        None => script.to_owned(),
    })
}
