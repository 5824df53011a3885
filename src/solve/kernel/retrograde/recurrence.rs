//! Games in which a player must not only keep going, but keep certain moves coming for ever (Büchi games).
//!
//! The lost positions grow in rounds. In each, the opponent's attractor to those that are known to be lost joins them.
//! Then so does every position from which the player cannot force even one more of the moves that they need, short of
//! entering a lost position. When a round adds nothing, the player can force such a move again and again.

use super::attractor::{Aim, Attractor};
use super::graph::{GameGraph, Listing, Piece};
use crate::base::{Budget, Result};
use crate::cgt::Player;

/// Whether `player`, from `root`, can avoid losing, and in endless play see the `needed` step made infinitely often.
/// The piece must have one place, and no end may be a draw.
pub fn survives(graph: &GameGraph, root: usize, player: Player, needed: Option<u32>, budget: &Budget) -> Result<bool> {
    let mut lost = vec![false; graph.len()];
    loop {
        let to_lose = attractor(graph, &lost, player, Goal::OpponentWins, budget)?;
        for (node, is_lost) in lost.iter_mut().enumerate() {
            *is_lost = to_lose.has(node, 0);
        }
        if lost[root] {
            return Ok(false);
        }
        let Some(step) = needed else { return Ok(true) };
        let to_step = attractor(graph, &lost, player, Goal::Step(step), budget)?;
        let mut has_grown = false;
        for (node, is_lost) in lost.iter_mut().enumerate() {
            if !*is_lost && !to_step.has(node, 0) {
                *is_lost = true;
                has_grown = true;
            }
        }
        if !has_grown {
            return Ok(true);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    OpponentWins,
    /// The player wins, or a move with this step leads to a position that is not lost.
    Step(u32),
}

/// The attractor to `goal`, in a copy of the graph where `player` has lost at the `lost` nodes.
fn attractor(graph: &GameGraph, lost: &[bool], player: Player, goal: Goal, budget: &Budget) -> Result<Attractor> {
    let step_made = graph.len() as u32;
    let mut listing = Listing::new(&Piece::none());
    for node in 0..graph.len() {
        budget.check()?;
        listing.add_state(graph.mover(node));
        if lost[node] {
            listing.end_at(&[1], Some(player.opponent()));
            continue;
        }
        for winner in Player::BOTH {
            listing.end_at(graph.won(node, winner, 1), Some(winner));
        }
        for (step, options) in graph.runs(node, 0) {
            for &option in options {
                let is_goal = goal == Goal::Step(step) && !lost[option as usize];
                listing.add_move(if is_goal { step_made } else { option }, 0);
            }
        }
    }
    listing.add_state(player);
    listing.end_at(&[1], Some(player));

    let mut lease = budget.lease();
    lease.grow(listing.bytes_in_graph())?;
    let mut copy = GameGraph::new(Piece::none());
    copy.append(listing, |node| node);
    let player = if goal == Goal::OpponentWins { player.opponent() } else { player };
    let mut attractor = Attractor::new(Aim { player, accepts_draws: false }, false, &copy.piece, budget);
    attractor.extend(&copy, budget)?;
    Ok(attractor)
}
