use super::claims::Claims;
use super::family::Family;
use super::pairing;
use super::theorems::Defence;
use crate::base::{Bits, Budget};
use crate::cgt::Player::{self, Left, Right};
use crate::games::Position;
use crate::games::positional::PositionalRules::{self, AvoiderEnforcer, MakerBreaker, MakerMaker};
use crate::games::positional::{Hypergraph, Positional};
use crate::graph::generators;
use crate::solve::kernel::WinSearch;
use crate::solve::kernel::marks::forcing;
use crate::solve::solver::{Solver, Strategy};
use crate::solve::testing::moves_read_back;
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::sync::Arc;

type Sets = Vec<Vec<usize>>;

fn game(rules: PositionalRules, order: usize, sets: Sets) -> Positional {
    let hypergraph = Arc::new(Hypergraph::numbered(order, sets, &Budget::default()).unwrap());
    Positional { rules, hypergraph, bias: [1, 1], owners: vec![None; order] }
}

fn winner(solver: &Solver, game: &Positional, first: Player) -> Option<Player> {
    solver.winner(&Position::new(game.clone()), first).unwrap()
}

/// A third of the families are closed under a rotation, and half of the games have begun.
fn random_game(rng: &mut Rng, rules: PositionalRules, order: usize) -> Positional {
    let least = rng.usize(2..=4);
    let turns = if rng.u8(..3) == 0 { rng.usize(2..=order) } else { 1 };
    let mut sets = Vec::new();
    for _ in 0..rng.usize(1..=(order << (least - 2)).div_ceil(turns)) {
        let size = rng.usize(least..=least + 1);
        let set = rng.choose_multiple(0..order, size);
        let turned = |by: usize| set.iter().map(|&at| if at < turns { (at + by) % turns } else { at }).collect();
        sets.extend((0..turns).map(turned));
    }
    let mut game = game(rules, order, sets);
    for _ in 0..rng.usize(..2) * rng.usize(..4) {
        game.owners[rng.usize(..order)] = Some(Player::BOTH[rng.usize(..2)]);
    }
    game
}

/// Holds the winner of the game and of each of its options against the naive solver, with and without theorems.
fn check(game: Positional) {
    let Ok(position) = game.checked() else { return };
    let solver = Solver::default();
    let naive = Solver::default().using(Strategy::Naive);
    let script = position.script(solver.budget()).unwrap();
    for first in Player::BOTH {
        let expected = (naive.winner(&position, first).unwrap(), naive.winning_moves(&position, first).unwrap());
        for solver in [solver.using(Strategy::Search), solver.clone()] {
            let found = (solver.winner(&position, first).unwrap(), solver.winning_moves(&position, first).unwrap());
            assert_eq!(found, expected, "{first} first in {script}");
        }
    }
}

#[test]
fn maker_breaker_agrees_with_the_naive_solver() {
    let paths = [
        "a threat",
        "a double threat",
        "a forced reply",
        "the potential",
        "parts",
        "equivalent elements",
        "a dominated element",
        "a dead element",
        "a symmetry",
        "a kept search",
    ];
    for (words, cases) in [(1, 80), (2, 40)] {
        forcing(
            &[
                ("fewest_elements_for_symmetries", 0),
                ("fewest_elements_kept", 0),
                ("fewest_words", words),
            ],
            &paths,
            || {
                let rng = &mut Rng::with_seed(words as u64);
                for case in 0..cases {
                    check(random_game(rng, MakerBreaker, 5 + case % 3));
                }
            },
        );
    }
}

#[test]
fn the_other_games_agree_with_the_naive_solver() {
    let variants = [
        (MakerBreaker, &["a safe potential", "a dominated claim", "a forced block"][..]),
        (
            MakerMaker,
            &[
                "a safe potential",
                "a dominated claim",
                "a forced block",
                "strategy stealing",
            ],
        ),
        (AvoiderEnforcer, &["a safe potential", "a dominated claim", "a spare element"]),
    ];
    for (rules, paths) in variants {
        forcing(&[("fewest_elements_for_symmetries", 0), ("fewest_elements_kept", 0)], paths, || {
            let rng = &mut Rng::with_seed(3);
            for case in 0..84 {
                let bias = [[1, 1], [1, 2], [1, 1], [2, 1], [2, 2], [1, 3], [3, 2]][case % 7];
                check(Positional { bias, ..random_game(rng, rules, 5 + case % 3) });
            }
        });
    }
}

/// The other search knows nothing of carriers, and is itself tested above, so it serves where the naive one is too slow.
#[test]
fn carriers_hold_on_larger_boards() {
    let paths = ["outside a carrier", "a pairing", "parts", "a symmetry"];
    forcing(&[("fewest_elements_for_symmetries", 0)], &paths, || compare_searches(120));
}

#[test]
fn carriers_hold_in_several_words() {
    for (words, cases) in [(2, 30), (16, 3)] {
        forcing(&[("fewest_elements_for_symmetries", 0), ("fewest_words", words)], &["a symmetry"], || {
            compare_searches(cases)
        });
    }
}

fn compare_searches(cases: usize) {
    let rng = &mut Rng::with_seed(4);
    let mut winners = Vec::new();
    for case in 0..cases {
        let budget = Budget::new(1 << 28, 1 + case % 2);
        let solver = Solver::new(budget.clone()).using(Strategy::Search);
        let order = 10 + case % 5;
        let mut game = if case % 20 == 0 {
            hex(4, 4)
        } else {
            random_game(rng, MakerBreaker, order)
        };
        let order = game.owners.len();
        let space =
            Claims::new(Family::<1>::new(order, game.hypergraph.sets(), &budget).unwrap(), MakerBreaker, [1, 1]);
        let search = WinSearch::new(&space, &budget);
        // Each answer goes to whoever is losing, so that the game stays close.
        while game.result().is_none() {
            let held = |owner| {
                (0..order as u32)
                    .filter(|&at| game.owners[at as usize] == owner)
                    .collect::<Bits<1>>()
            };
            let first = Player::BOTH[rng.usize(..2)];
            let root = space.root(held(None), [held(Some(Left)), held(Some(Right))], first, Left);
            let expected = if search.wins(&space, &root, &budget).unwrap() {
                first
            } else {
                first.opponent()
            };
            assert_eq!(winner(&solver, &game, first), Some(expected), "{first} first in {game:?}");
            let element = rng.choice(game.free_elements().collect_vec()).unwrap();
            game.owners[element] = Some(expected.opponent());
            winners.push(expected);
        }
    }
    assert!(
        Player::BOTH
            .iter()
            .all(|player| winners.iter().filter(|&winner| winner == player).count() >= cases)
    );
}

#[test]
fn each_theorem_is_named_and_agrees_with_the_naive_solver() {
    let rng = &mut Rng::with_seed(5);
    let mut names = BTreeSet::new();
    for case in 0..180 {
        let rules = [MakerBreaker, MakerMaker, AvoiderEnforcer][case % 3];
        let game = Positional {
            bias: [[1, 1], [1, 2], [2, 3], [1, 1]][case % 4],
            ..random_game(rng, rules, 7)
        };
        let Ok(position) = game.clone().checked() else { continue };
        let name = Solver::default().method(&position).unwrap().name;
        if !name.starts_with("search") {
            names.insert(name);
            check(game);
        }
    }
    for name in [
        "a pairing strategy",
        "Beck's criterion",
        "the criterion of Hefetz, Krivelevich and Szabó",
    ] {
        assert!(names.contains(name), "{name} is not among {names:?}");
    }
    // These seven sets weigh 7/16, and no three disjoint pairs meet them all.
    let lines = (0..7)
        .map(|start| [0, 3, 5, 6].iter().map(|step| (start + step) % 7).collect())
        .collect();
    let fano = game(MakerBreaker, 7, lines);
    assert_eq!(
        Solver::default().method(&Position::new(fano.clone())).unwrap().name,
        "the Erdős–Selfridge criterion"
    );
    check(fano);
}

#[test]
fn a_pairing_has_disjoint_pairs_and_one_in_each_set() {
    let rng = &mut Rng::with_seed(6);
    let budget = Budget::default();
    let mut found = [0, 0];
    for _ in 0..300 {
        let game = random_game(rng, MakerBreaker, 14);
        let sets = game.hypergraph.sets().iter().map(|set| set.to_vec()).collect_vec();
        for (method, find) in [pairing::find, pairing::one_pair_each].into_iter().enumerate() {
            let Some(pairs) = find(&sets, 14, &budget).unwrap() else {
                continue;
            };
            assert!(pairs.iter().flatten().all_unique());
            assert!(
                sets.iter()
                    .all(|set| pairs.iter().any(|pair| pair.iter().all(|member| set.contains(member))))
            );
            found[method] += 1;
        }
    }
    assert!(found[0] > found[1] && found[1] > 20, "{found:?}");
}

#[test]
fn moves_read_back_from_their_words() {
    let rng = &mut Rng::with_seed(7);
    for bias in [[1, 1], [2, 3], [9, 1]] {
        moves_read_back(&Position::new(Positional { bias, ..random_game(rng, MakerBreaker, 6) }));
    }
}

/// Left joins the first row to the last by one of the paths that have no short cut.
fn hex(rows: usize, columns: usize) -> Positional {
    let are_near = |one: usize, other: usize| {
        let step = |by: fn(usize, usize) -> usize| by(one, columns) as isize - by(other, columns) as isize;
        let down = step(|cell, columns| cell / columns);
        let across = step(|cell, columns| cell % columns);
        one != other && down.abs() <= 1 && across.abs() <= 1 && down != across
    };
    let mut waiting = (0..columns).map(|cell| vec![cell]).collect_vec();
    let mut paths = Vec::new();
    while let Some(path) = waiting.pop() {
        let (&last, before) = path.split_last().unwrap();
        if last / columns + 1 == rows {
            paths.push(path);
            continue;
        }
        let is_clear = |cell: usize| before.iter().all(|&old| old != cell && !are_near(old, cell));
        let steps = (columns..rows * columns).filter(|&cell| are_near(last, cell) && is_clear(cell));
        waiting.extend(steps.map(|cell| [&path[..], &[cell]].concat()));
    }
    game(MakerBreaker, rows * columns, paths)
}

/// The openings up to 4 by 4 are those of HexWiki's page "Small boards".
#[test]
fn hex_has_its_known_openings() {
    let five = "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5";
    for (side, expected) in [(3, "c1 a2 b2 c2 a3"), (4, "d1 c2 b3 a4"), (5, five)] {
        let solver = Solver::default();
        let game = hex(side, side);
        let wins = |&cell: &usize| {
            let owners = (0..side * side).map(|other| (other == cell).then_some(Left)).collect();
            solver
                .winner(&Positional::maker_breaker(game.hypergraph.clone(), owners), Right)
                .unwrap()
                == Some(Left)
        };
        let name = |cell: usize| format!("{}{}", char::from(b'a' + (cell % side) as u8), cell / side + 1);
        let paths: &[&str] = if side == 5 { &["outside a carrier", "a kept search"] } else { &[] };
        forcing(&[], paths, || assert_eq!((0..side * side).filter(wins).map(name).join(" "), expected));
    }
}

#[test]
fn maker_first_gets_a_progression_of_three_in_5_numbers_and_of_four_in_13() {
    for (length, least) in [(3, 5), (4, 13)] {
        let maker_wins = |&order: &usize| {
            let starts = (0..order)
                .cartesian_product(1..order)
                .filter(|(from, step)| from + step * (length - 1) < order);
            let sets = starts
                .map(|(from, step)| (0..length).map(|index| from + step * index).collect())
                .collect();
            winner(&Solver::default(), &game(MakerBreaker, order, sets), Left) == Some(Left)
        };
        assert_eq!((1..20).find(maker_wins), Some(least));
    }
}

/// Paths are from Duchêne, Gledel, Parreau and Renault, and grids from Dokyeesun. Dominator is Breaker.
#[test]
fn the_domination_game_has_its_known_winners() {
    let solver = Solver::default();
    let budget = Budget::default();
    let on_grid = |rows, columns| {
        let graph = generators::grid(rows, columns, &budget).unwrap();
        let around = |vertex| [vec![vertex], graph.neighbors(vertex)].concat();
        game(MakerBreaker, rows * columns, (0..rows * columns).map(around).collect())
    };
    for order in (1..12).chain([70, 71, 131]) {
        let winners = Player::BOTH.map(|first| winner(&solver, &on_grid(1, order), first).unwrap());
        assert_eq!(winners, [if order % 2 == 0 { Right } else { Left }, Right], "a path on {order} vertices");
    }
    for (rows, columns) in (2..=4).cartesian_product(2..=7).chain([(5, 5)]) {
        assert_eq!(winner(&solver, &on_grid(rows, columns), Left), Some(Right), "a grid of {rows} by {columns}");
    }
    let too_large_to_search = on_grid(80, 70);
    assert!(matches!(Defence::against(&too_large_to_search, Left, Left, &budget), Ok(Some(Defence::Pairing(_)))));
}
