use crate::base::{Budget, Count};
use crate::cgt::Player;
use crate::games::{Kayles, KaylesRules, Misere, Move, Position};
use crate::graph::generators::{cycle, grid, path};
use crate::graph::{Graph, Label};
use crate::solve::testing::{agrees_with_naive, moves_read_back, seeded};
use crate::solve::{Solver, Strategy as Means};
use proptest::prelude::*;
use std::ops::Range;
use std::sync::Arc;

const BOTH: [KaylesRules; 2] = [KaylesRules::Node, KaylesRules::Arc];

fn on(rules: KaylesRules, graph: Graph) -> Position {
    Kayles::on(rules, Arc::new(graph)).unwrap()
}

/// Graphs with loops and parallel edges, and up to `density` edges for each vertex.
fn graphs(orders: Range<usize>, density: usize) -> impl Strategy<Value = Graph> {
    orders.prop_flat_map(move |order| {
        let edges = prop::collection::vec((0..order, 0..order), order / 2..=density * order);
        edges.prop_map(move |edges| Graph::numbered(false, order, edges))
    })
}

fn positions(orders: Range<usize>, density: usize) -> impl Strategy<Value = Position> {
    (0..2usize, graphs(orders, density), prop::bool::weighted(0.25)).prop_map(|(rules, graph, is_misere)| {
        let position = on(BOTH[rules], graph);
        if is_misere { Misere::of(position) } else { position }
    })
}

fn nimber(solver: &Solver, position: &Position) -> u32 {
    solver.nimber(position).unwrap().try_into().unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn tiny_boards_agree_with_naive(position in positions(1..9, 2)) {
        agrees_with_naive(&Solver::default(), &position);
        moves_read_back(&position);
    }

    #[test]
    fn searched_boards_agree_with_naive(position in positions(13..15, 2)) {
        agrees_with_naive(&Solver::default(), &position);
    }
}

#[test]
fn paths_and_cycles_have_the_nimbers_that_search_finds() {
    let (best, budget) = (Solver::default(), Budget::default());
    for (rules, order) in itertools::iproduct!(BOTH, 12..24) {
        for position in [path, cycle].map(|family| on(rules, family(order, &budget).unwrap())) {
            assert_eq!(nimber(&best, &position), nimber(&best.using(Means::Search), &position));
        }
    }
}

/// Dawson's chess has period 34 from heap 52 on, and 10,000 is 72 more than a multiple of 34 (OEIS A002187).
#[test]
fn a_long_path_is_no_trouble() {
    let position = on(KaylesRules::Node, path(10_000, &Budget::default()).unwrap());
    assert_eq!(Solver::default().nimber(&position).unwrap(), Count::ZERO);
}

#[test]
fn an_illegal_move_says_why() {
    let budget = Budget::default();
    let why = |rules, text| {
        let position = on(rules, grid(2, 3, &budget).unwrap()).after(Player::Left, &Move::Choice(0), &budget).unwrap();
        position.read_move(Player::Left, text, &budget).unwrap_err().message().split_once(": ").unwrap().1.to_owned()
    };
    assert_eq!(why(KaylesRules::Node, "take 3"), "vertex 3 is deleted already");
    assert_eq!(why(KaylesRules::Node, "take 9"), "it names no vertex of the board");
    assert_eq!(why(KaylesRules::Arc, "take 2 -- 1"), "vertex 1 is deleted already");
    assert_eq!(why(KaylesRules::Arc, "2--4"), "no edge joins 2 and 4");
    assert_eq!(why(KaylesRules::Arc, "take 2"), "it does not name two vertices of the board");
    assert!(Kayles::on(KaylesRules::Node, Arc::new(Graph::numbered(true, 2, [(0, 1)]))).is_err());
}

#[test]
fn labels_with_dashes_read_back() {
    let labels = ["a--b", "a", "b -- c", "take a", "c-", "b--a"].map(Label::from);
    let edges = [(0, 1), (1, 5), (2, 3), (3, 1), (4, 4), (1, 0)];
    BOTH.into_iter().for_each(|rules| moves_read_back(&on(rules, Graph::new(false, labels.clone(), edges))));
}
