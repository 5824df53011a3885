//! Each fast path against plainer search, on boards too large for the naive solver.

use super::arena::Arena;
use super::unpacked::UnpackedSearch;
use super::{Aim, Probe, Searcher, TokenSearch};
use crate::base::{Budget, Count};
use crate::cgt::Player;
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Misere, Move, Position};
use crate::graph::Graph;
use crate::solve::engines::token::reach::Reach;
use crate::solve::engines::token::tests::{RULES, game, random_edges, random_game};
use crate::solve::kernel::marks::forcing;
use crate::solve::solver::{Solver, Strategy};
use crate::solve::testing::agrees_with_naive;
use fastrand::Rng;

const AIMS: [Aim; 4] = [
    Aim::OUTCOME,
    Aim { is_misere: false, is_nimber: true },
    Aim { is_misere: true, is_nimber: false },
    Aim { is_misere: true, is_nimber: true },
];

/// The unpacked search, which shares no shortcut with the packed one but the dropping of stays.
fn unpacked_value(game: &TokenGame, aim: Aim, budget: &Budget) -> u32 {
    let (arena, _) = Arena::of(&Reach::of(game, budget).unwrap()).unwrap();
    let mut search = UnpackedSearch::new(&arena, aim, budget).unwrap();
    search.load(&arena.heaps, None);
    search
        .nimber(&arena, &Probe { token: 0, changes: Default::default() }, budget)
        .unwrap()
}

fn value(solver: &Solver, game: &TokenGame, aim: Aim) -> u32 {
    let position = Position::new(game.clone());
    let position = if aim.is_misere { Misere::of(position) } else { position };
    if aim.is_nimber {
        solver.nimber(&position).unwrap().try_into().unwrap()
    } else {
        solver.wins(&position, Player::Left).unwrap().into()
    }
}

fn searcher(memory: usize, threads: usize) -> Solver {
    Solver::new(Budget::new(memory, threads)).using(Strategy::Search)
}

/// A sparse board with a start, and about `sticks` sticks.
fn sparse_game(rules: TokenRules, sticks: usize, rng: &mut Rng) -> TokenGame {
    let directed = rng.bool();
    let largest = if rules.has_heaps() { rng.usize(1..=3) } else { 1 };
    let sites = 2 * sticks / (largest + 1);
    let order = if rules.sites_are_edges() { sites / 2 } else { sites };
    let size = if directed && !rules.sites_are_edges() { 3 * order } else { 2 * order };
    let graph = Graph::numbered(directed, order, random_edges(order, size, rng));
    game(rules, graph, Some(0), || rng.usize(1..=largest).into())
}

#[test]
fn the_unpacked_search_agrees_with_the_naive_solver() {
    let mut rng = Rng::with_seed(1);
    let naive = Solver::default().using(Strategy::Naive);
    for rules in RULES.into_iter().cycle().take(300) {
        let game = sparse_game(rules, 9, &mut rng);
        for aim in AIMS {
            assert_eq!(unpacked_value(&game, aim, naive.budget()), value(&naive, &game, aim), "{game:?}");
        }
    }
}

#[test]
fn the_packed_search_agrees_with_the_unpacked_one() {
    let mut rng = Rng::with_seed(2);
    for rules in RULES.into_iter().cycle().take(300) {
        for (aim, sticks) in AIMS.into_iter().zip([26, 14, 18, 14]) {
            let game = sparse_game(rules, sticks, &mut rng);
            assert_eq!(
                value(&searcher(1 << 24, 1), &game, aim),
                unpacked_value(&game, aim, &Budget::default()),
                "{aim:?} {game:?}"
            );
        }
    }
}

/// A small board with its edges drawn out into paths and strewn with small pieces.
fn drawn_out_game(rules: TokenRules, length: usize, rng: &mut Rng) -> TokenGame {
    let directed = rng.bool();
    let mut order = 5;
    let mut edges = Vec::new();
    for (tail, head) in [vec![(0, 1), (0, 2)], random_edges(order, 7, rng)].concat() {
        let inner = order..order + rng.usize(length..length + 3);
        let chain: Vec<usize> = [tail].into_iter().chain(inner.clone()).chain([head]).collect();
        edges.extend(chain.windows(2).map(|pair| (pair[0], pair[1])));
        edges.extend(
            random_edges(5, rng.usize(..4), rng)
                .into_iter()
                .map(|(one, other)| (chain[one], chain[other])),
        );
        order = inner.end;
    }
    let mut heap = (0..).map(|site| Count::from(if site % length == 1 { rng.u8(1..=2) } else { 1 }));
    game(rules, Graph::numbered(directed, order, edges), Some(0), || heap.next().unwrap())
}

#[test]
fn every_width_of_key_agrees_with_the_unpacked_search() {
    let mut rng = Rng::with_seed(3);
    for (length, width) in [(4, "1 word"), (9, "2 words"), (20, "4 words"), (50, "16 words")] {
        forcing(&[], &[width], || {
            for (rules, aim) in [TokenRules::MoveFirst, TokenRules::EdgeGeography]
                .into_iter()
                .flat_map(|rules| AIMS.map(|aim| (rules, aim)))
            {
                let game = drawn_out_game(rules, length, &mut rng);
                assert_eq!(
                    value(&searcher(1 << 26, 1), &game, aim),
                    unpacked_value(&game, aim, &Budget::default()),
                    "{aim:?} {game:?}"
                );
            }
        });
    }
}

#[test]
fn entries_that_stay_with_their_thread_agree_with_the_unpacked_search() {
    let mut rng = Rng::with_seed(12);
    forcing(&[("positions_all_shared", 0)], &["recent entries"], || {
        for rules in [TokenRules::NeighboringNim, TokenRules::MoveFirst].into_iter().cycle().take(8) {
            let graph = Graph::numbered(false, 9, random_edges(9, 24, &mut rng));
            let game = game(rules, graph, Some(0), || rng.u8(1..=2).into());
            for aim in AIMS {
                let expected = unpacked_value(&game, aim, &Budget::default());
                assert_eq!(value(&searcher(1 << 24, 1), &game, aim), expected, "{aim:?} {game:?}");
            }
        }
    });
}

#[test]
fn every_width_agrees_with_the_naive_solver() {
    let mut rng = Rng::with_seed(8);
    let naive = Solver::default().using(Strategy::Naive);
    for (words, path) in [
        (1, "1 word"),
        (2, "2 words"),
        (4, "4 words"),
        (16, "16 words"),
        (64, "many words"),
        (65, "wide zone"),
    ] {
        forcing(&[("fewest_words", words), ("words_always_keyed", 0)], &[path], || {
            for rules in RULES.into_iter().cycle().take(36) {
                let game = sparse_game(rules, 9, &mut rng);
                for aim in AIMS {
                    assert_eq!(value(&searcher(1 << 24, 1), &game, aim), value(&naive, &game, aim), "{aim:?} {game:?}");
                }
            }
        });
    }
}

fn tall_game(rules: TokenRules, order: usize, heaps: &[usize], rng: &mut Rng) -> TokenGame {
    let graph = Graph::numbered(rng.u8(..4) == 0, order, random_edges(order, order + 1, rng));
    let start = (rng.u8(..5) > 0).then_some(0);
    let mut heaps = heaps.iter().cycle();
    game(rules, graph, start, || rng.usize(..=*heaps.next().unwrap()).into())
}

#[test]
fn the_dense_table_agrees_with_the_naive_solver() {
    let mut rng = Rng::with_seed(9);
    // The search before the table gives up at once, or after a few positions.
    for (plane, work, words) in [(0, usize::MAX, 1), (1 << 10, usize::MAX, 1), (4, 20, 65)] {
        let thresholds = [
            ("lowest_dense_heap", 1),
            ("most_words_per_plane", plane),
            ("dense_work_per_stick", work),
            ("fewest_words", words),
        ];
        forcing(&thresholds, &["dense"], || {
            for rules in RULES.into_iter().cycle().take(36) {
                let position = Position::new(tall_game(rules, 4, &[3], &mut rng));
                agrees_with_naive(&searcher(1 << 24, 1), &Misere::of(position.clone()));
                agrees_with_naive(&searcher(1 << 24, 1), &position);
            }
        });
    }
}

#[test]
fn dense_rows_of_several_words_agree_with_the_unpacked_search() {
    let mut rng = Rng::with_seed(10);
    forcing(&[("dense_work_per_stick", usize::MAX)], &["dense"], || {
        for rules in RULES.into_iter().filter(|rules| rules.has_heaps()).cycle().take(12) {
            let edges = [(0, 1), (1, 0), (1, 1)]
                .into_iter()
                .take(if rules.sites_are_edges() { 2 } else { 3 });
            let game = game(rules, Graph::numbered(rng.bool(), 2, edges), Some(0), || rng.usize(62..70).into());
            for aim in AIMS {
                let expected = unpacked_value(&game, aim, &Budget::default());
                assert_eq!(value(&searcher(1 << 24, 1), &game, aim), expected, "{aim:?} {game:?}");
            }
        }
    });
}

#[test]
fn folding_keeps_the_outcome_of_every_option() {
    let mut rng = Rng::with_seed(4);
    let budget = Budget::default();
    let mut folded = 0;
    for rules in [TokenRules::NeighboringNim, TokenRules::MoveFirst, TokenRules::Geography]
        .into_iter()
        .cycle()
        .take(300)
    {
        let game = drawn_out_game(rules, 5, &mut rng);
        assert!(game.heaps.len() >= budget.tuning().fewest_sticks_folded);
        folded += usize::from(
            !TokenSearch::new(&game, Aim::OUTCOME, Strategy::Search, &budget)
                .unwrap()
                .folded
                .is_empty(),
        );
        let options = Position::new(game.clone()).options(Player::Left, &budget).unwrap().into_iter();
        let wins = |option: &Position| unpacked_value(option.downcast().unwrap(), Aim::OUTCOME, &budget) == 0;
        let expected: Vec<Move> = options.filter(|(_, option)| wins(option)).map(|(listed, _)| listed).collect();
        assert_eq!(searcher(1 << 24, 1).winning_moves(&Position::new(game), Player::Left).unwrap(), expected);
    }
    assert!(folded > 200);
}

#[test]
fn folded_pieces_of_every_kind_agree_with_the_naive_solver() {
    // Entered at 0 it wins only with 1 gone, and entered at 1 only with 0 there. Random pieces are hardly ever so.
    let rare = [(0, 4), (1, 3), (2, 0), (3, 0), (3, 2), (4, 1), (4, 5), (5, 2)];
    let mut rng = Rng::with_seed(13);
    let naive = Solver::default().using(Strategy::Naive);
    forcing(&[("fewest_sticks_folded", 0)], &["folded piece", "piece without a stand-in"], || {
        for round in 0..2000 {
            let (kept, added) = if round % 2 == 0 {
                (rare.len(), round % 3)
            } else {
                (0, rng.usize(6..14))
            };
            let edges = [&[(6, 0), (6, 1)], &rare[..kept], &random_edges(6, added, &mut rng)].concat();
            let board = Graph::numbered(true, 7, edges);
            let position = Position::new(game(TokenRules::Geography, board, Some(6), || Count::from(1u8)));
            let winning = |solver: &Solver| solver.winning_moves(&position, Player::Left).unwrap();
            assert_eq!(winning(&searcher(1 << 24, 1)), winning(&naive), "round {round}");
        }
    });
}

/// A board that takes some thousands of positions.
fn dense_game(rules: TokenRules, rng: &mut Rng) -> TokenGame {
    let (order, size) = if rules.sites_are_edges() { (8, 15) } else { (14, 40) };
    game(rules, Graph::numbered(false, order, random_edges(order, size, rng)), Some(0), || {
        rng.u8(1..=3).into()
    })
}

#[test]
fn moves_are_the_same_for_any_threads_and_memory() {
    let mut rng = Rng::with_seed(5);
    let mut long_searches = 0;
    for rules in [TokenRules::NeighboringNim, TokenRules::EdgeNimG, TokenRules::MoveFirst]
        .into_iter()
        .cycle()
        .take(9)
    {
        let position = Position::new(dense_game(rules, &mut rng));
        let answers = |solver: &Solver| {
            (
                solver.winning_move(&position, Player::Left).unwrap(),
                solver.winning_moves(&position, Player::Left).unwrap(),
            )
        };
        let alone = searcher(1 << 26, 1);
        let expected = answers(&alone);
        let positions = alone.budget().positions() as usize;
        long_searches += usize::from(positions > 10_000);
        for (memory, threads) in [(1 << 26, 3), (20_000 + 3 * positions, 1), (20_000 + 3 * positions, 2)] {
            assert_eq!(answers(&searcher(memory, threads)), expected);
        }
    }
    assert!(long_searches >= 2, "only {long_searches}");
}

/// Plays random lines with one solver, whose kept searches must answer as new ones do.
#[test]
fn a_kept_search_serves_the_positions_that_follow() {
    let mut rng = Rng::with_seed(6);
    let budget = Budget::default();
    let mut reused = 0;
    for (round, rules) in RULES.into_iter().cycle().take(90).enumerate() {
        let mut game = match round % 5 {
            0 => drawn_out_game(rules, 5, &mut rng),
            1 => random_game(
                rules,
                Graph::numbered(true, 5, random_edges(5, if rules.has_heaps() { 5 } else { 16 }, &mut rng)),
                20,
                &mut rng,
            ),
            _ => sparse_game(rules, 16, &mut rng),
        };
        let aim = if round % 5 == 0 { Aim::OUTCOME } else { AIMS[rng.usize(..2)] };
        let mut search = TokenSearch::new(&game, aim, Strategy::Best, &budget).unwrap();
        search.origin = Some(game.clone());
        while let Some((_, option)) = rng.choice(Position::new(game).options(Player::Left, &budget).unwrap()) {
            game = option.downcast::<TokenGame>().unwrap().clone();
            if search.covers(&game) && search.load(&game) {
                reused += 1;
                let found = super::LoadedSearch { search: &mut search, game: &game, budget: &budget }
                    .winning_moves()
                    .unwrap();
                assert_eq!(found, searcher(1 << 24, 1).winning_moves(&option, Player::Left).unwrap());
            }
        }
    }
    assert!(reused > 200);
}

#[test]
fn a_second_question_finds_the_table_of_the_first() {
    let mut rng = Rng::with_seed(7);
    let solver = searcher(1 << 26, 1);
    let position = Position::new(dense_game(TokenRules::NeighboringNim, &mut rng));
    let winning = solver.winning_moves(&position, Player::Left).unwrap();
    let first = solver.budget().positions();
    assert_eq!(solver.winning_moves(&position, Player::Left).unwrap(), winning);
    assert!(solver.budget().positions() - first < first / 10);
}
