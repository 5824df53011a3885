use crate::base::{Budget, Count, Result};
use crate::cgt::Player;
use crate::games::{Kayles, KaylesRules, Misere, Move, Position};
use crate::graph::generators::{cycle, grid, path, queens, torus};
use crate::graph::{Graph, Label};
use crate::solve::kernel::marks::forcing;
use crate::solve::testing::{agrees_with_naive, moves_read_back, seeded};
use crate::solve::{Solver, Strategy as Means};
use itertools::Itertools;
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

fn naive_nimber(position: &Position) -> u32 {
    nimber(&Solver::default().using(Means::Naive), position)
}

/// Two copies of a random graph with edges across, so that swapping the copies is a symmetry.
fn mirrored(half: usize, rng: &mut fastrand::Rng) -> Graph {
    let pairs = (0..half + 2).map(|_| (rng.usize(..half), rng.usize(..2 * half))).collect_vec();
    let image = |vertex| (vertex + half) % (2 * half);
    Graph::numbered(
        false,
        2 * half,
        pairs
            .iter()
            .flat_map(|&(tail, head)| [(tail, head), (image(tail), image(head))]),
    )
}

#[test]
fn mirror_strategies_agree_with_plain_search() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rules, half) in itertools::iproduct!(BOTH, (7..12).cycle().take(40)) {
        let position = on(rules, mirrored(half, &mut rng));
        let plain = nimber(&Solver::default().using(Means::Search), &position);
        assert_eq!(nimber(&Solver::default(), &position), plain, "{position:?}");
        if half < 9 {
            assert_eq!(naive_nimber(&position), plain, "{position:?}");
        }
    }
}

#[test]
fn moves_to_a_nimber_agree_with_plain_search_around_a_mirror() {
    let mut rng = fastrand::Rng::with_seed(6);
    let best = Solver::default();
    let plain = Solver::default().using(Means::Search);
    let mut by_mirror = 0;
    for rules in BOTH.into_iter().cycle().take(16) {
        let start = on(rules, mirrored(17, &mut rng));
        by_mirror += usize::from(best.method(&start).unwrap().engine == "mirror");
        let option = start.options(Player::Left, best.budget()).unwrap().swap_remove(0).1;
        for (position, wanted) in itertools::iproduct!([start, option], 0..3u32) {
            let found = best.move_to_nimber(&position, &wanted.into()).unwrap();
            let reached =
                found.map(|found| nimber(&plain, &position.after(Player::Left, &found, best.budget()).unwrap()));
            let options = position.options(Player::Left, best.budget()).unwrap();
            assert_eq!(
                reached,
                options
                    .iter()
                    .map(|option| nimber(&plain, &option.1))
                    .find(|&own| own == wanted)
            );
            assert_eq!(nimber(&best, &position), nimber(&plain, &position));
        }
    }
    assert!(by_mirror > 0);
}

/// No search could finish any of these.
#[test]
fn a_mirror_answers_moves_on_a_large_board() {
    let solver = Solver::default();
    let budget = Budget::default();
    for (rules, board) in itertools::iproduct!(BOTH, [grid, torus]) {
        let position = on(rules, board(16, 18, &budget).unwrap());
        assert_eq!(solver.winning_moves(&position, Player::Left).unwrap(), []);
        assert_eq!(solver.principal_line(&position, Player::Left, 2).unwrap().len(), 2);
    }
}

/// Dense boards have short games, so the naive solver can follow past one, two and four words.
#[test]
fn boards_of_every_width_agree_with_naive() {
    let mut rng = fastrand::Rng::with_seed(2);
    for order in [30, 63, 64, 65, 128, 129, 255, 256, 270] {
        let edges = (0..order)
            .array_combinations()
            .filter(|_| rng.usize(..order) >= 12)
            .map(|[tail, head]| (tail, head));
        let position = on(KaylesRules::Node, Graph::numbered(false, order, edges));
        for position in [Misere::of(position.clone()), position] {
            assert_eq!(nimber(&Solver::default(), &position), naive_nimber(&position), "{order} vertices");
        }
    }
}

#[test]
fn dense_endgames_agree_with_naive() {
    let mut rng = fastrand::Rng::with_seed(10);
    for (positions, path) in [(1 << 15, "endgame"), (3, "hard endgame")] {
        forcing(&[("most_endgame_positions", positions)], &[path], || {
            for order in 24..30 {
                let edges = (0..order)
                    .array_combinations()
                    .filter(|_| rng.bool())
                    .map(|[tail, head]| (tail, head));
                let position = on(KaylesRules::Node, Graph::numbered(false, order, edges));
                agrees_with_naive(&Solver::default(), &Misere::of(position.clone()));
                agrees_with_naive(&Solver::default(), &position);
            }
        });
    }
}

/// Without these thresholds, so small a board would never be split, encoded or found too wide.
#[test]
fn every_path_agrees_with_naive_on_small_boards() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut test = |thresholds: &[_], paths: &[&str]| {
        let always = [("largest_tiny_kayles", 2), ("largest_cached_part", 2)];
        forcing(&[thresholds, &always].concat(), paths, || {
            for rules in BOTH.into_iter().cycle().take(12) {
                let edges = (1..11)
                    .flat_map(|head| [(rng.usize(..head), head), (rng.usize(..11), head)])
                    .step_by(3);
                let edges = edges.chain((1..11).map(|head| (head / 2, head))).collect_vec();
                let position = on(rules, Graph::numbered(false, 11, edges));
                agrees_with_naive(&Solver::default(), &Misere::of(position.clone()));
                agrees_with_naive(&Solver::default(), &position);
            }
        });
    };
    for (words, width) in [(1, "1 word"), (2, "2 words"), (4, "4 words")] {
        test(&[("fewest_words", words)], &[width, "encoded part", "plain part"]);
    }
    test(&[("longest_short_code", 4), ("key_bits_per_vertex", 20)], &["long code"]);
    test(&[("largest_packed_kayles", 5)], &["plain region", "wide", "encoded part"]);
}

/// A row of vertices with edges of a few short lengths, in a shuffled order and with a few flaws.
fn thin_board(order: usize, rng: &mut fastrand::Rng) -> Graph {
    let mut names = (0..order).collect_vec();
    let period = rng.usize(1..4);
    rng.shuffle(&mut names);
    let pattern = (0..2).map(|_| (rng.usize(..period), rng.usize(..4))).collect_vec();
    let chords = (0..order)
        .step_by(period)
        .flat_map(|at| pattern.iter().map(move |(from, by)| (at + from, at + from + by)));
    let edges = (1..order)
        .map(|head| (head - 1, head))
        .chain(chords)
        .chain([(0, rng.usize(..5))]);
    Graph::numbered(
        false,
        order,
        edges
            .filter(|edge| edge.1 < order)
            .map(|(tail, head)| (names[tail], names[head])),
    )
}

/// One solver sees them all, since its wide search serves every board.
#[test]
fn thin_boards_agree_with_naive_and_with_packed_search() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut boards = |order| {
        BOTH.repeat(12)
            .into_iter()
            .map(|rules| on(rules, thin_board(order, &mut rng)))
            .collect_vec()
    };
    let small = boards(10);
    let large = boards(19);
    let packed = large.iter().map(|board| nimber(&Solver::default(), board)).collect_vec();
    forcing(&[("largest_packed_kayles", 2), ("largest_tiny_kayles", 2)], &["known side"], || {
        let solver = Solver::default();
        for board in small.iter() {
            agrees_with_naive(&solver, board);
        }
        assert_eq!(
            large
                .iter()
                .map(|board| nimber(&solver.using(Means::Search), board))
                .collect_vec(),
            packed
        );
    });
}

#[test]
fn a_bushy_board_too_wide_for_bit_sets_agrees_with_its_copy_with_fewer_leaves() {
    let board = |rules, order| {
        on(
            rules,
            Graph::numbered(false, order, (1..order).map(|head| (if head < 6 { head / 2 } else { head % 3 }, head))),
        )
    };
    forcing(&[], &["wide, and not thin"], || {
        assert_eq!(
            nimber(&Solver::default(), &board(KaylesRules::Arc, 300)),
            naive_nimber(&board(KaylesRules::Arc, 12))
        );
    });
}

/// OEIS A317367.
#[test]
fn a_path_with_chords_has_its_published_nimbers_on_both_sides_of_the_widest_bit_set() {
    let board = |order: usize| {
        let edges = (0..order).flat_map(|tail| [(tail, tail + 1), (tail, tail + 3)]);
        on(KaylesRules::Node, Graph::numbered(false, order, edges.filter(|edge| edge.1 < order)))
    };
    let solver = Solver::default();
    assert_eq!([255, 256].map(|order| nimber(&solver, &board(order))), [3, 0]);
}

/// The parts of these boards lie in every word, and some are too long for a key.
#[test]
fn branching_boards_of_several_words_agree_with_their_copies_of_one() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (rules, order) in itertools::iproduct!(BOTH, [70, 140]) {
        // Leaves on a hub make the board wide, and add only a few positions.
        let branches = (1..14).map(|head| (rng.usize(..head), head)).collect_vec();
        let board = |order: usize| {
            let edges = branches.iter().copied().chain((14..order).map(|leaf| (0, leaf)));
            on(
                rules,
                Graph::numbered(false, order, edges.map(|(tail, head)| (tail * 11 % order, head * 11 % order))),
            )
        };
        forcing(&[("largest_cached_part", 2), ("key_bits_per_vertex", 1)], &["encoded part"], || {
            assert_eq!(nimber(&Solver::default(), &board(order)), naive_nimber(&board(16)));
        });
    }
}

/// A nimber above 2 starts an exhaustive search.
#[test]
fn large_nimbers_agree_with_naive() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut large = 0;
    forcing(&[], &["exhaustive"], || {
        for _ in 0..40 {
            let edges = (1..22).flat_map(|head| [(head - 1, head), (rng.usize(..22), head)]);
            let position = on(KaylesRules::Node, Graph::numbered(false, 22, edges));
            let expected = naive_nimber(&position);
            large += usize::from(expected > 2);
            assert_eq!(nimber(&Solver::default(), &position), expected, "{position:?}");
            assert_eq!(nimber(&Solver::new(Budget::new(120_000, 3)), &position), expected, "{position:?}");
        }
    });
    assert!(large > 10, "only {large}");
}

#[test]
fn twins_and_leaves_agree_with_naive() {
    let mut rng = fastrand::Rng::with_seed(3);
    for rules in BOTH.into_iter().cycle().take(30) {
        let kinds = (0..16)
            .map(|vertex| if vertex < 6 { vertex } else { rng.usize(..9) })
            .collect_vec();
        let links = (0..10).map(|_| (rng.usize(..6), rng.usize(..9))).collect_vec();
        let pairs = (0..16).array_combinations().map(|[tail, head]: [usize; 2]| (tail, head));
        let edges = pairs.filter(|&(tail, head)| links.contains(&(kinds[tail], kinds[head])));
        let position = on(rules, Graph::numbered(false, 16, edges));
        for position in [Misere::of(position.clone()), position] {
            assert_eq!(nimber(&Solver::default(), &position), naive_nimber(&position), "{position:?}");
        }
    }
}

#[test]
fn answers_and_moves_are_the_same_for_any_threads_and_memory() {
    let budget = Budget::default();
    let mut rng = fastrand::Rng::with_seed(4);
    let sparse = (1..30).flat_map(|head| [(head - 1, head), (rng.usize(..head), head)]);
    for position in [
        on(KaylesRules::Node, Graph::numbered(false, 30, sparse)),
        on(KaylesRules::Node, grid(5, 7, &budget).unwrap()),
        on(KaylesRules::Node, queens(12, &budget).unwrap()),
        on(KaylesRules::Arc, grid(3, 8, &budget).unwrap()),
        Misere::of(on(KaylesRules::Arc, grid(3, 7, &budget).unwrap())),
    ] {
        let answers = |memory, threads| {
            let solver = Solver::new(Budget::new(memory, threads));
            let found = (nimber(&solver, &position), solver.winning_move(&position, Player::Left).unwrap());
            assert!(solver.budget().positions() > 512, "too small to start a second thread: {position:?}");
            found
        };
        let expected = answers(1 << 28, 1);
        // The neighbourhoods of a wide board take most of that by themselves.
        let little = if position.downcast().is_some_and(|game: &Kayles| game.alive.len() > 128) {
            900_000
        } else {
            400_000
        };
        for (memory, threads) in [(1 << 28, 3), (little, 1), (little, 2)] {
            assert_eq!(answers(memory, threads), expected);
        }
    }
}

#[track_caller]
fn check_row(rules: KaylesRules, first: usize, board: impl Fn(usize, &Budget) -> Result<Graph>, published: &str) {
    let solver = Solver::new(Budget::new(1 << 30, 2));
    let found =
        (first..first + published.len()).map(|size| nimber(&solver, &on(rules, board(size, solver.budget()).unwrap())));
    assert_eq!(found.format("").to_string(), published);
}

/// OEIS A002187, A316632 and A344227.
#[test]
fn published_nimbers_of_node_kayles() {
    check_row(
        KaylesRules::Node,
        1,
        path,
        "11203110332240522330113021104527401120311033224455233011302110453748112031103322445593",
    );
    check_row(KaylesRules::Node, 1, |columns, budget| grid(3, columns, budget), "2110332223352413");
    check_row(KaylesRules::Node, 1, queens, "11213123101");
}

/// From Lemoine and Viennot, and from Beling and Rogalski.
#[test]
fn published_nimbers_of_cram() {
    check_row(KaylesRules::Arc, 3, |columns, budget| grid(3, columns, budget), "0114131201");
    check_row(KaylesRules::Arc, 4, |columns, budget| grid(4, columns, budget), "0203010");
    check_row(KaylesRules::Arc, 5, |columns, budget| grid(5, columns, budget), "021");
    // A mirror answers these without search.
    check_row(KaylesRules::Arc, 3, |half, budget| grid(6, 2 * half, budget), "00000");
}

#[test]
fn paths_and_cycles_have_the_nimbers_that_search_finds() {
    let best = Solver::default();
    let budget = Budget::default();
    for (rules, order) in itertools::iproduct!(BOTH, (12..24).chain([70, 130])) {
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
        let position = on(rules, grid(2, 3, &budget).unwrap())
            .after(Player::Left, &Move::Choice(0), &budget)
            .unwrap();
        position
            .read_move(Player::Left, text, &budget)
            .unwrap_err()
            .message()
            .split_once(": ")
            .unwrap()
            .1
            .to_owned()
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
    for rules in BOTH {
        moves_read_back(&on(rules, Graph::new(false, labels.clone(), edges)));
    }
}
