//! Finds the steps that prove a nimber without play: a pairing, a matching, a flow or an xor. None needs a search.

use super::audit::{Part, Parts, Step, token};
use super::twins::{Colored, isomorphism};
use crate::base::{Budget, Count, Result};
use crate::games::token::TokenGame;
use crate::graph::{Flow, Graph, Matching};
use crate::solve::Solver;
use crate::solve::engines::kayles::questions::mirror_of_component;
use itertools::Itertools;

/// A step that gives the nimber of `part`, with that nimber.
pub fn find(parts: &Parts, part: &Part, solver: &Solver) -> Result<Option<(Step, Count)>> {
    if let Part::Kayles { board, left } = part {
        let step = pairing(parts, *board, &Colored::new(parts.kayles_board(*board), left), solver)?;
        return Ok(step.map(|step| (step, Count::ZERO)));
    }
    let position = parts.position(part);
    let budget = solver.budget();
    let Some(game) = position.downcast::<TokenGame>().filter(|game| token::moves_onto_heaps(game)) else {
        return Ok(None);
    };
    let step = match theorem(game, budget) {
        None => None,
        Some(Theorem::Xor(nimber)) => return Ok(Some((Step::Xor, nimber))),
        Some(Theorem::Matching) => matching(game, budget)?,
        Some(Theorem::Flow) => flow(game, budget)?,
    };
    Ok(step.map(|step| (step, Count::ZERO)))
}

pub fn pairing(parts: &Parts, board: u32, colored: &Colored, solver: &Solver) -> Result<Option<Step>> {
    let board = parts.kayles_board(board);
    if board.is_misere || !colored.may_pair() {
        return Ok(None);
    }
    Ok(mirror_of_component(&board.whole, &colored.vertices, solver)?.map(|pairs| {
        let both_ways = pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        Step::Pairing(both_ways.sorted_unstable().map(|(_, image)| image).collect())
    }))
}

/// The parts of Kayles that are left once those that mirror themselves or each other are taken out.
pub fn unmirrored(parts: &Parts, all: impl IntoIterator<Item = Part>, solver: &Solver) -> Result<Vec<Part>> {
    let mut kept = Vec::new();
    'parts: for part in all {
        let Part::Kayles { board, left } = &part else {
            kept.push(part);
            continue;
        };
        let colored = Colored::new(parts.kayles_board(*board), left);
        for place in 0..kept.len() {
            if isomorphism(parts, &part, &colored, &kept[place], solver.budget())?.is_some() {
                kept.remove(place);
                continue 'parts;
            }
        }
        if pairing(parts, *board, &colored, solver)?.is_none() {
            kept.push(part);
        }
    }
    Ok(kept)
}

pub enum Theorem {
    Xor(Count),
    Matching,
    Flow,
}

/// The theorem that tells who wins a token game, if there is a step for it.
pub fn theorem(game: &TokenGame, budget: &Budget) -> Option<Theorem> {
    if let Ok(nimber) = token::xor(game, budget) {
        Some(Theorem::Xor(nimber))
    } else if game.graph.is_directed() || !token::moves_onto_heaps(game) {
        None
    } else if game.heaps.iter().all(|heap| *heap <= Count::ONE) {
        Some(Theorem::Matching)
    } else {
        token::is_bipartite(game).then_some(Theorem::Flow)
    }
}

/// The barriers are those of Gallai and Edmonds: the neighbours of the vertices that a maximum matching can miss.
fn matching(game: &TokenGame, budget: &Budget) -> Result<Option<Step>> {
    let has_stick = game.heaps.iter().map(Count::is_one).collect_vec();
    let matching = Matching::maximum(&game.graph, &has_stick, budget)?;
    let can_miss = |vertex: usize| has_stick[vertex] && matching.can_miss(vertex);
    if token::targets(game, game.token).into_iter().any(can_miss) {
        return Ok(None);
    }
    let mut pairs = Vec::new();
    let mut others = Vec::new();
    for (one, other) in (0..has_stick.len()).filter_map(|vertex| Some((vertex, matching.mate(vertex)?))) {
        match (can_miss(one), can_miss(other)) {
            (false, true) => pairs.push((one, other)),
            (true, false) => {}
            _ => others.extend((one < other).then_some((one, other))),
        }
    }
    let barriers = pairs.len();
    pairs.extend(others);
    Ok(Some(Step::Matching { barriers, pairs }))
}

fn flow(game: &TokenGame, budget: &Budget) -> Result<Option<Step>> {
    let flow = Flow::maximum(&game.graph, sides(&game.graph, &game.heaps), game.heaps.clone(), budget)?;
    let can_leave_room = flow.can_leave_room(budget)?;
    if token::targets(game, game.token)
        .into_iter()
        .any(|vertex| can_leave_room[vertex])
    {
        return Ok(None);
    }
    let amounts = game
        .graph
        .edges()
        .enumerate()
        .map(|(edge, (one, other))| (one, other, flow.along(edge).clone()));
    Ok(Some(Step::Flow(amounts.filter(|(.., amount)| !amount.is_zero()).collect())))
}

/// The side of each vertex, where those with sticks form a bipartite graph.
fn sides(graph: &Graph, heaps: &[Count]) -> Vec<bool> {
    let mut sides = vec![None; heaps.len()];
    for start in 0..heaps.len() {
        let mut pending = vec![(start, false)];
        while let Some((vertex, side)) = pending.pop() {
            if sides[vertex].is_none() && !heaps[vertex].is_zero() {
                sides[vertex] = Some(side);
                pending.extend(graph.leaving(vertex).iter().map(|out| (out.to(), !side)));
            }
        }
    }
    sides.into_iter().map(|side| side == Some(true)).collect()
}
