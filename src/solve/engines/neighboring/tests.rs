use crate::cgt::{Canonical, Outcome};
use crate::games::{Heaps, Literal, Misere, Named, Neighboring, Position};
use crate::graph::{Board, Graph};
use crate::solve::solver::Solver;
use crate::solve::testing::{agrees_with_naive, forms, moves_read_back, seeded};
use proptest::prelude::*;

fn star(size: u8) -> Position {
    Named::of(Canonical::nimber(size.into()))
}

fn kayles(size: u8) -> Position {
    Heaps::octal("0.77", vec![size.into()]).unwrap()
}

fn nim(sizes: &[u8]) -> Position {
    Heaps::nim(sizes.iter().map(|&size| size.into()).collect()).unwrap()
}

fn game_on(graph: Graph, games: Vec<Position>, start: Option<usize>) -> Position {
    Neighboring::on(Board {
        on_vertices: games.into_iter().enumerate().collect(),
        start,
        ..graph.into()
    })
    .unwrap()
}

fn path_of(games: Vec<Position>) -> Position {
    game_on(Graph::numbered(false, games.len(), (1..games.len()).map(|to| (to - 1, to))), games, Some(0))
}

fn boards(game: impl Strategy<Value = Position>) -> impl Strategy<Value = Position> {
    let edges = prop::collection::vec((0..4usize, 0..4usize), 0..7);
    (any::<bool>(), edges, prop::collection::vec(game, 4), prop::option::of(0..4usize))
        .prop_map(|(directed, edges, games, start)| game_on(Graph::numbered(directed, 4, edges), games, start))
}

/// Nim heaps, written in several ways. The last has two moves to one form.
fn heaps() -> impl Strategy<Value = Position> {
    let twice = Literal::of(vec![star(0), nim(&[0])], vec![star(0), nim(&[0])]).unwrap();
    prop_oneof![
        (0..3u8).prop_map(star),
        (0..3u8).prop_map(kayles),
        Just(nim(&[0, 2])),
        Just(twice)
    ]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn boards_of_heaps_agree_with_naive(position in boards(heaps())) {
        agrees_with_naive(&Solver::default(), &position);
    }

    #[test]
    fn impartial_boards_agree_with_naive(position in boards(prop_oneof![heaps(), Just(nim(&[1, 1])), Just(kayles(3))])) {
        agrees_with_naive(&Solver::default(), &position);
    }

    #[test]
    fn partisan_boards_agree_with_naive(position in boards(forms(1))) {
        agrees_with_naive(&Solver::default(), &position);
        agrees_with_naive(&Solver::default(), &Misere::of(position.clone()));
        moves_read_back(&position);
    }
}

#[test]
fn an_equal_game_on_a_vertex_changes_the_value() {
    let value = |middle| Solver::default().value(&path_of(vec![star(0), middle, star(1)])).unwrap();
    assert_eq!(value(star(0)), Canonical::ZERO);
    assert_eq!(value(nim(&[1, 1])), Canonical::nimber(1u8.into()));
}

#[test]
fn a_board_can_stand_on_a_vertex() {
    let inner = path_of(vec![star(1), Named::of(Canonical::up()), star(2)]);
    let outer = path_of(vec![star(1), inner, kayles(3)]);
    agrees_with_naive(&Solver::default(), &outer);
    moves_read_back(&outer);
}

#[test]
fn a_long_board_is_searched_by_what_is_in_reach() {
    // Each `nim(1, 1, 1)` is out of reach as soon as the token has crossed the `*` after it.
    let mut games = vec![star(0)];
    games.extend((0..300).map(|index| if index % 3 == 0 { nim(&[1, 1, 1]) } else { star(1) }));
    let solver = Solver::default();
    let position = path_of(games);
    assert_eq!(solver.outcome(&position).unwrap() == Outcome::P, solver.nimber(&position).unwrap().is_zero());
    assert!(solver.budget().positions() < 10_000);
}
