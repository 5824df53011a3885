//! Chooses between two ways to find a nimber: as the mex of all options, or by ruling out one nimber after another.
//!
//! The second prunes much in some games, and in others only repeats work. So both are tried on positions from late in a few
//! games. A large nimber there counts for the mex, because the repeated work grows with the nimbers, and small positions show
//! little of it.

use super::game::PackedGame;
use super::searches::{Run, Searches};
use super::space::{CompiledSpace, Goal, State};
use crate::base::Result;
use crate::cgt::Player;
use crate::solve::kernel::NimberSearch;
use fastrand::Rng;
use std::sync::atomic::AtomicI64;

const LINES: usize = 4;
/// With a dense cache, a mex takes a position at least this many times as fast as a search for one nimber does.
const SPEED_OF_DENSE_MEX: u64 = 3;
/// Where the nimbers of the last few positions tried are about this large, the costs of the trial are taken as they are.
const NEUTRAL_NIMBER: f64 = 3.0;
const NIMBERS_AVERAGED: usize = 3;
const GOAL: Goal = Goal::Win { takes_draws: Player::Left };

/// What one way has made of the states of a line, from its end.
#[derive(Default)]
struct Progress {
    /// The cost so far after each, up to the one at which the allowance is gone.
    costs: Vec<f64>,
    nimbers: Vec<u32>,
}

pub fn is_mex_cheaper<G: PackedGame>(searches: &Searches<G>, run: &Run<'_>, root: &G::Words) -> Result<bool> {
    let mut rng = Rng::with_seed(0);
    let mut odds_for_mex = 1.0;
    for _ in 0..LINES {
        let line = CompiledSpace::new(searches, run, GOAL).some_line(root, &mut rng);
        let [by_mex, by_goals] = [true, false].map(|prefers_mex| progress(searches, run, &line, prefers_mex));
        run.budget.check()?;
        // The largest position that both have come to tells most.
        if let Some((mex, goals)) = by_mex.costs.iter().zip(&by_goals.costs).next_back() {
            odds_for_mex *= goals / mex;
        }
        let total: f64 = by_mex.nimbers.iter().rev().take(NIMBERS_AVERAGED).copied().map(f64::from).sum();
        odds_for_mex *= (1.0 + total / NIMBERS_AVERAGED as f64) / (1.0 + NEUTRAL_NIMBER);
    }
    Ok(odds_for_mex > 1.0)
}

fn progress<G: PackedGame>(
    searches: &Searches<G>,
    run: &Run<'_>,
    line: &[State<G::Words>],
    prefers_mex: bool,
) -> Progress {
    let tuning = run.budget.tuning();
    let is_dense = searches
        .game
        .traits()
        .dense_bits
        .is_some_and(|bits| bits as usize <= tuning.most_dense_bits);
    let speed = if prefers_mex && is_dense { SPEED_OF_DENSE_MEX } else { 1 };
    let allowance = AtomicI64::new((speed * tuning.positions_in_trial as u64) as i64);
    let run = Run { allowance: Some(&allowance), ..*run };
    let mut space = CompiledSpace::new(searches, &run, GOAL);
    space.prefers_mex = prefers_mex;
    let search = NimberSearch::new(&space, run.budget);
    let mut progress = Progress::default();
    for state in line.iter().skip(1).rev() {
        let found = search.nimber(&space, state, run.budget);
        progress.costs.push((1 + search.positions()) as f64 / speed as f64);
        let Ok(nimber) = found else { break };
        progress.nimbers.push(nimber);
    }
    progress
}
