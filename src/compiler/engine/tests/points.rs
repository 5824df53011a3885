//! Games whose score is counted at the end, and which the analysis lets earn it on the way.

use super::{compare_along_a_game, compiling, position};
use crate::cgt::Player;
use crate::eval::Session;
use crate::solve::kernel::marks::forcing;
use crate::solve::{Solver, Strategy};
use fastrand::Rng;

/// `me` and `you` stand for the mover's vertices and the opponent's. Some moves undo what a score has counted.
const MOVES: &[&str] = &[
    "next(me: me + {v}) for v in free",
    "next(me: me + {v}) for v in free",
    "next(me: me + (closed_neighbors(g, v) & free)) for v in free",
    "next(me: me + {v}) for v in free if neighbors(g, {v}) & you == set()",
    "next(me: me + {v}) scoring degree(g, v) - 2 for v in free",
    "next(me: me + {v}) again for v in free if v % 3 == 0",
    "next(me: me + {v} + (neighbors(g, {v}) & you), you: you - neighbors(g, {v})) for v in free",
];

const SCORES: &[&str] = &[
    "len([(u, v) for (u, v) in edges(g) if u in blue and v in blue])",
    "len([(u, v) for (u, v) in edges(g) if {u, v} <= blue]) - len([(u, v) for (u, v) in edges(g) if {u, v} <= red])",
    "len(closed_neighbors(g, blue)) - 2 * len(red)",
    "3 - len([v for v in free if neighbors(g, {v}) & red == set()])",
    "len(blue) * len(red) + len(blue)",
];

fn random_rules(rng: &mut Rng) -> String {
    let mut script =
        "ruleset game(g, blue: set(), red: set()) {\n  let free = set(vertices(g)) - blue - red\n".to_owned();
    for (side, me, you) in [("left", "blue", "red"), ("right", "red", "blue")] {
        for _ in 0..rng.usize(1..=2) {
            script += &format!("  {side} {}\n", rng.choice(MOVES).unwrap().replace("me", me).replace("you", you));
        }
    }
    if rng.u8(..4) == 0 {
        script += "  ends if len(free) < 2\n";
    }
    script + &format!("  score {}\n}}", rng.choice(SCORES).unwrap())
}

/// The dense table has a byte for each bound, and these scores lie on both sides of what that holds.
#[test]
fn scores_too_large_for_a_byte_are_exact() {
    forcing(&[], &["bounds kept by the space"], || {
        for factor in [9, 31, 127, 1_000] {
            let script = format!(
                "ruleset game(left_over) {{
                   move game(left_over - {{n}}) scoring {factor} * (n * n * n % 5) - 20 * len(left_over) for n in left_over
                   move game(left_over - {{n, n + 1}}) scoring {factor} again for n in left_over if n + 1 in left_over
                 }}"
            );
            let mut session = Session::silent();
            let root = position(&mut session, &script, "game(set(0..7))");
            compare_along_a_game(&compiling(), &root, &script, &mut Rng::with_seed(factor));
        }
    });
}

#[test]
fn a_score_is_earned_as_it_is_made() {
    forcing(&[], &["credited a score", "searched by kinds"], || {
        let mut rng = Rng::with_seed(1);
        let mut session = Session::silent();
        let solver = compiling();
        let naive = Solver::default().using(Strategy::Naive);
        for _ in 0..50 {
            let script = random_rules(&mut rng);
            let board = rng.choice(["path(6)", "cycle(5)", "grid(2, 3)", "star(4)"]).unwrap();
            let root = position(&mut session, &script, &format!("game({board})"));
            compare_along_a_game(&solver, &root, &script, &mut rng);

            // Here Left has been credited with something before the search starts.
            let later = position(&mut session, "", &format!("game({board}, {{0, 1}}, {{2}})"));
            for first in Player::BOTH {
                let score = naive.score(&later, first).unwrap();
                assert!(solver.scores_at_least(&later, first, score).unwrap(), "{board} in {script}");
                assert!(!solver.scores_at_least(&later, first, score + 1).unwrap(), "{board} in {script}");
            }
        }
    });
}
