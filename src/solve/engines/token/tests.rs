//! The token engine against the naive solver. The tests of each fast path on larger boards are in `search`.

use crate::base::{Budget, Count, ErrorKind};
use crate::cgt::{Outcome, Player};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Misere, Position};
use crate::graph::{Board, Graph, word_graph};
use crate::solve::solver::{Solver, Strategy};
use crate::solve::testing::agrees_with_naive;
use fastrand::Rng;
use itertools::Itertools;

pub const RULES: [TokenRules; 6] = [
    TokenRules::NeighboringNim,
    TokenRules::MoveFirst,
    TokenRules::RemoveFirst,
    TokenRules::EdgeNimG,
    TokenRules::Geography,
    TokenRules::EdgeGeography,
];

pub type Edges = Vec<(usize, usize)>;

pub fn game(rules: TokenRules, graph: Graph, start: Option<usize>, heap: impl FnMut() -> Count) -> TokenGame {
    let mut game = TokenGame::on(rules, &Board { start, ..Board::from(graph) });
    if rules.has_heaps() {
        game.heaps.fill_with(heap);
    }
    game
}

/// Heaps are at most `largest` and seldom empty, and there is nearly always a start.
pub fn random_game(rules: TokenRules, graph: Graph, largest: u32, rng: &mut Rng) -> TokenGame {
    let start = (rng.u8(..6) > 0).then(|| rng.usize(..graph.vertex_count()));
    game(rules, graph, start, || Count::from(if rng.u8(..10) == 0 { 0 } else { rng.u32(1..=largest) }))
}

/// With loops and parallel edges.
pub fn random_edges(order: usize, size: usize, rng: &mut Rng) -> Edges {
    (0..size).map(|_| (rng.usize(..order), rng.usize(..order))).collect()
}

fn small_games(seed: u64, count: usize) -> impl Iterator<Item = TokenGame> {
    let mut rng = Rng::with_seed(seed);
    RULES.into_iter().cycle().take(count).map(move |rules| {
        let order = rng.usize(1..=6);
        let size = rng.usize(..=if rules == TokenRules::EdgeNimG { 6 } else { 9 });
        let graph = Graph::numbered(rng.bool(), order, random_edges(order, size, &mut rng));
        random_game(rules, graph, rng.u32(1..=3), &mut rng)
    })
}

#[test]
fn every_ruleset_agrees_with_the_naive_solver() {
    for game in small_games(1, 900).map(Position::new) {
        agrees_with_naive(&Solver::default(), &game);
        agrees_with_naive(&Solver::default().using(Strategy::Search), &game);
    }
}

#[test]
fn misere_play_agrees_with_the_naive_solver() {
    for game in small_games(2, 600).map(Position::new).map(Misere::of) {
        assert_eq!(Solver::default().method(&game).unwrap().engine, "token search");
        agrees_with_naive(&Solver::default(), &game);
    }
}

/// Checks random games on the boards that `edges` makes. Some theorem must decide each, and `engine` many.
fn check_theorem(engine: &str, rules: &[TokenRules], largest: u32, edges: impl Fn(usize, &mut Rng) -> Edges) {
    let mut rng = Rng::with_seed(3);
    let solver = Solver::default();
    let mut decided = 0;
    for &rules in rules.iter().cycle().take(400) {
        let order = rng.usize(2..=if largest == 1 { 10 } else { 6 });
        let graph = Graph::numbered(false, order, edges(order, &mut rng));
        let position = Position::new(random_game(rules, graph, largest, &mut rng));
        let method = solver.method(&position).unwrap();
        assert_ne!(method.engine, "token search");
        decided += usize::from(method.engine == engine && !solver.witness(&position).unwrap().is_empty());
        let expected = solver.using(Strategy::Search).winning_moves(&position, Player::Left).unwrap();
        assert_eq!(solver.winning_moves(&position, Player::Left).unwrap(), expected, "{position:?}");
        assert_eq!(solver.wins(&position, Player::Left).unwrap(), !expected.is_empty());
    }
    assert!(decided > 100, "{engine} decided only {decided}");
}

fn bipartite(order: usize, rng: &mut Rng) -> Edges {
    random_edges(order, 3 * order, rng)
        .into_iter()
        .filter(|(one, other)| one % 2 != other % 2)
        .collect()
}

#[test]
fn each_theorem_agrees_with_search() {
    use TokenRules::*;
    let any = |order: usize, rng: &mut Rng| random_edges(order, rng.usize(order..2 * order), rng);
    check_theorem("heaps", &[NeighboringNim], 4, |order, _| {
        (0..order).array_combinations().map(|[tail, head]| (tail, head)).collect()
    });
    check_theorem("matching", &[Geography, NeighboringNim, MoveFirst], 1, any);
    check_theorem("flow", &[NeighboringNim, MoveFirst], 5, |order, rng| [bipartite(order, rng), vec![(1, 1)]].concat());
    check_theorem("heap order", &[RemoveFirst], 5, any);
    check_theorem("runs", &[EdgeNimG], 4, |order, _| (0..order).circular_tuple_windows().collect());
    check_theorem("rank", &[EdgeGeography, EdgeNimG], 1, bipartite);
}

fn path(directed: bool, order: usize) -> Graph {
    Graph::numbered(directed, order, (0..order).tuple_windows())
}

fn cycle(directed: bool, order: usize) -> Graph {
    Graph::numbered(directed, order, (0..order).circular_tuple_windows())
}

#[test]
fn theorems_take_huge_heaps_and_search_refuses_them() {
    let solver = Solver::default();
    let huge = Count::from(10_u8).pow(30);
    let with_huge_heaps = |rules: TokenRules, graph: Graph| {
        let mut more = [3_u8, 1, 4, 1, 5, 9, 2, 6].into_iter();
        Position::new(game(rules, graph, Some(0), || &huge + more.next().unwrap()))
    };
    for position in [
        with_huge_heaps(TokenRules::NeighboringNim, cycle(false, 3)),
        with_huge_heaps(TokenRules::NeighboringNim, path(false, 7)),
        with_huge_heaps(TokenRules::RemoveFirst, cycle(false, 5)),
        with_huge_heaps(TokenRules::EdgeNimG, cycle(false, 6)),
    ] {
        let winning = solver.winning_move(&position, Player::Left).unwrap().unwrap();
        let option = position.after(Player::Left, &winning, solver.budget()).unwrap();
        assert_eq!(solver.outcome(&option).unwrap(), Outcome::P);
        assert_eq!(solver.using(Strategy::Search).outcome(&position).unwrap_err().kind(), ErrorKind::Limit);
    }
    let every_take_wins = with_huge_heaps(TokenRules::MoveFirst, path(false, 2));
    let every_take_wins = TokenGame {
        heaps: vec![Count::ZERO, huge],
        ..every_take_wins.downcast::<TokenGame>().unwrap().clone()
    };
    assert_eq!(
        solver
            .winning_moves(&Position::new(every_take_wins), Player::Left)
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_long_game_takes_linear_work() {
    let order = 100_000;
    let comb = Graph::numbered(false, order, (1..order).map(|vertex| (vertex - 1 - (vertex + 1) % 2, vertex)));
    for (graph, start, nimber) in [
        (path(true, order), Some(0), 1_u8),
        (path(true, order), None, 2),
        (cycle(true, order + 1), Some(0), 0),
        (cycle(false, order), Some(0), 1),
        (comb, Some(0), 2),
    ] {
        let solver = Solver::default();
        let position = Position::new(game(TokenRules::Geography, graph, start, || Count::ONE));
        assert_eq!(solver.nimber(&position).unwrap(), nimber.into());
        assert!(solver.budget().positions() < 3 * order as u64);
    }
}

fn word_game(words: &[String], start: Option<usize>) -> Position {
    let graph = word_graph(words.iter().map(String::as_str), &Budget::default()).unwrap();
    Position::new(game(TokenRules::Geography, graph, start, || Count::ONE))
}

fn random_words(count: usize, last_letter: char, rng: &mut Rng) -> Vec<String> {
    (0..count)
        .map(|index| format!("{}{}{}", rng.char('a'..=last_letter), "x".repeat(index), rng.char('a'..=last_letter)))
        .collect()
}

#[test]
fn the_word_game_is_played_on_letters() {
    let mut rng = Rng::with_seed(4);
    let solver = Solver::default();
    for _ in 0..40 {
        let position = word_game(&random_words(14, 'e', &mut rng), rng.bool().then_some(0));
        agrees_with_naive(&solver, &position);
        assert_eq!(
            solver.nimber(&Misere::of(position.clone())).unwrap(),
            solver.using(Strategy::Naive).nimber(&Misere::of(position)).unwrap()
        );
    }
    let position = word_game(&random_words(200, 'h', &mut rng), None);
    let solver = Solver::default();
    assert_eq!(solver.method(&position).unwrap(), super::ON_LETTERS);
    solver.winning_moves(&position, Player::Left).unwrap();
    assert!(solver.budget().positions() < 1_000_000);
}
