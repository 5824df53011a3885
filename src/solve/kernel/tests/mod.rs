//! Each driver against a table filled in from the bottom, with one thread and several, and with little memory.

mod toys;

use super::marks::forcing;
use super::*;
use crate::base::budget::Stop;
use crate::base::{Bits, Budget, ErrorKind};
use crate::cgt::{Calculators, Canonical, Player};
use crate::graph::Network;
use itertools::Itertools;
use std::collections::HashMap;
use toys::{Listed, ListedMove};

fn step_to(position: usize) -> ListedMove {
    ListedMove {
        parts: vec![position],
        gain: 1,
        keeps_turn: false,
        owner: Player::Left,
    }
}

fn random_game(seed: u64, positions: usize, most_moves: usize, most_gain: Score) -> Listed {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut moves = vec![Vec::new()];
    for position in 1..positions {
        let listed = (0..random.usize(..=most_moves)).map(|_| ListedMove {
            parts: (0..[1, 1, 2, 3][random.usize(..4)])
                .map(|part| random.usize(..position) >> (2 * part))
                .collect(),
            gain: random.i64(-most_gain..=most_gain),
            keeps_turn: random.u8(..5) == 0,
            owner: Player::BOTH[random.usize(..2)],
        });
        moves.push(listed.collect());
    }
    Listed::new(moves)
}

fn tabulate<T>(game: &Listed, answer: impl Fn(&[ListedMove], &[T]) -> T) -> Vec<T> {
    let mut answers = Vec::new();
    for moves in game.moves.iter() {
        answers.push(answer(moves, &answers));
    }
    answers
}

/// Runs `test` with each seed, alone and in a team, with room and with a table that evicts.
fn under_all_budgets(test: impl Fn(u64, &Budget)) {
    forcing(&[("batches_alone", 1)], &["team"], || {
        for (memory, threads) in [(1 << 26, 1), (1 << 26, 3), (8_000, 1), (8_000, 3)] {
            let budget = Budget::new(memory, threads);
            for seed in 0..12 {
                test(seed, &budget);
            }
            assert_eq!(budget.spare_memory(), memory);
        }
    });
}

#[test]
fn winners_agree_with_the_table() {
    under_all_budgets(|seed, budget| {
        let game = random_game(seed, 3_000, 6, 3);
        let wins = tabulate(&game, |moves, wins: &[bool]| moves.iter().any(|to| wins[to.parts[0]] == to.keeps_turn));
        let search = WinSearch::new(&game, budget);
        for root in (2_900..3_000).rev() {
            assert_eq!(search.wins(&game, &root, budget).unwrap(), wins[root]);
        }
    });
}

#[test]
fn scores_agree_with_the_table() {
    under_all_budgets(|seed, budget| {
        let game = random_game(seed, 400, 5, [1, 9, 1 << 32][seed as usize % 3]);
        let scores = tabulate(&game, |moves, scores: &[Score]| {
            let score = |to: &ListedMove| to.gain + scores[to.parts[0]] * if to.keeps_turn { 1 } else { -1 };
            moves.iter().map(score).max().unwrap_or(0)
        });
        let search = ScoreSearch::new(&game, budget);
        for root in (385..400).rev() {
            assert!(!search.reaches(&game, &root, scores[root] + 1, budget).unwrap());
            assert_eq!(search.score(&game, &root, budget).unwrap(), scores[root]);
            assert!(search.reaches(&game, &root, scores[root], budget).unwrap());
        }
    });
}

fn nimbers(game: &Listed) -> Vec<u32> {
    tabulate(game, |moves, nimbers: &[u32]| {
        let reached = moves
            .iter()
            .map(|to| to.parts.iter().fold(0, |xor, &part| xor ^ nimbers[part]))
            .collect_vec();
        (0..).find(|nimber| !reached.contains(nimber)).unwrap()
    })
}

#[test]
fn nimbers_agree_with_the_table() {
    under_all_budgets(|seed, budget| {
        let game = Listed {
            has_fingerprints: seed % 2 == 0,
            prefers_mex: seed % 3 == 0,
            ..random_game(seed, 300, 12, 1)
        };
        let nimbers = nimbers(&game);
        let search = NimberSearch::new(&game, budget);
        for root in (285..300).rev() {
            for guess in [root as u32 % 6, nimbers[root], 40] {
                assert_eq!(search.has_nimber(&game, &root, guess, budget).unwrap(), guess == nimbers[root]);
            }
            assert_eq!(search.nimber(&game, &(root - 20), budget).unwrap(), nimbers[root - 20]);
        }
    });
}

#[test]
fn nimbers_may_be_too_large_to_rule_out_one_by_one() {
    let heap = Listed::new((0..100).map(|size| (0..size).map(step_to).collect()).collect());
    let budget = Budget::default();
    for size in [30, 31, 32, 99] {
        assert_eq!(NimberSearch::new(&heap, &budget).nimber(&heap, &size, &budget).unwrap(), size as u32);
        assert_eq!(NimberSearch::new(&heap, &budget).has_nimber(&heap, &size, 31, &budget).unwrap(), size == 31);
    }
}

#[test]
fn values_agree_with_the_table() {
    let calculators = Calculators::default();
    let roomy = Budget::default();
    let values = calculators.under(&roomy);
    let test = |seed, budget: &Budget| {
        let game = random_game(seed, 40, 6, 1);
        let expected = tabulate(&game, |moves, known: &[Canonical]| {
            let sum = |to: &ListedMove| {
                to.parts
                    .iter()
                    .fold(Canonical::ZERO, |sum, &part| values.add(&sum, &known[part]).unwrap())
            };
            let [left, right] =
                Player::BOTH.map(|player| moves.iter().filter(|to| to.owner == player).map(sum).collect());
            values.from_options(left, right).unwrap()
        });
        let search = ValueSearch::new(&game, budget);
        for root in (30..40).rev() {
            assert_eq!(search.value(&game, &root, values, budget).unwrap(), expected[root]);
        }
    };
    under_all_budgets(test);
    forcing(&[], &["values forgotten"], || (0..4).for_each(|seed| test(seed, &Budget::new(8_000, 1))));
}

/// The error of each driver.
fn errors(game: &Listed, root: usize, budget: &Budget) -> [crate::base::Error; 4] {
    let calculators = Calculators::default();
    [
        WinSearch::new(game, budget).wins(game, &root, budget).unwrap_err(),
        ScoreSearch::new(game, budget).score(game, &root, budget).unwrap_err(),
        NimberSearch::new(game, budget).nimber(game, &root, budget).unwrap_err(),
        ValueSearch::new(game, budget)
            .value(game, &root, calculators.under(budget), budget)
            .unwrap_err(),
    ]
}

fn chain(length: usize) -> Listed {
    Listed::new(
        (0..length)
            .map(|position| position.checked_sub(1).map(step_to).into_iter().collect())
            .collect(),
    )
}

#[test]
fn mistakes_and_cycles_come_out_of_every_driver() {
    for budget in [1, 3].map(|threads| Budget::new(1 << 26, threads)) {
        for error in errors(&Listed { faulty: Some(3), ..chain(100) }, 99, &budget) {
            assert_eq!(error.message(), "a fault in the rules");
        }
        let mut cyclic = chain(100);
        cyclic.moves[5] = vec![step_to(7)];
        for error in errors(&cyclic, 99, &budget) {
            assert_eq!(error.message(), "[7, 6, 5]");
        }
    }
}

#[test]
fn a_long_game_takes_stack_from_the_budget() {
    let game = chain(50_000);
    let roomy = Budget::new(1 << 28, 2);
    assert!(WinSearch::new(&game, &roomy).wins(&game, &49_999, &roomy).unwrap());
    assert!(
        game.threads
            .lock()
            .unwrap()
            .iter()
            .any(|&thread| thread != std::thread::current().id())
    );
    assert!(
        errors(&game, 49_999, &Budget::new(1 << 20, 2))
            .iter()
            .all(|error| error.kind() == ErrorKind::Limit)
    );
    roomy.stop(Stop::Interrupt);
    assert!(
        errors(&game, 9, &roomy)
            .iter()
            .all(|error| error.kind() == ErrorKind::Interrupted)
    );
}

fn random_graph(random: &mut fastrand::Rng, order: u32, edges: usize) -> Vec<Bits<2>> {
    let mut near = vec![Bits::EMPTY; order as usize];
    for (tail, head) in (0..edges)
        .map(|_| (random.u32(..order), random.u32(..order)))
        .filter(|ends| ends.0 != ends.1)
    {
        near[tail as usize] |= Bits::only(head);
        near[head as usize] |= Bits::only(tail);
    }
    near
}

#[test]
fn components_are_connected_and_apart() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let near = random_graph(&mut random, 100, 120);
        let set: Bits<2> = (0..100).filter(|_| random.bool()).collect();
        let grow = |from: Bits<2>| {
            (0..100).fold(from, |all, _| all.members().fold(all, |all, at| all | near[at as usize] & set))
        };
        let expected = set.members().map(|vertex| grow(Bits::only(vertex))).unique().collect_vec();
        for graph in [
            Neighborhoods::new(near.clone()),
            Neighborhoods::with_tables(near.clone()),
        ] {
            assert_eq!(graph.components(set, set).collect_vec(), expected);
        }
    }
}

#[test]
fn components_with_one_key_are_isomorphic() {
    let mut random = fastrand::Rng::with_seed(2);
    let budget = Budget::default();
    let mut forms = HashMap::new();
    let mut shared = 0;
    for _ in 0..300 {
        let graph = Neighborhoods::new(random_graph(&mut random, 70, 200));
        let colors = (0..70).map(|vertex| u32::from(vertex % 5 == 0)).collect_vec();
        let set: Bits<2> = (0..70).filter(|_| random.u8(..4) == 0).collect();
        for component in graph.components(set, set) {
            let encode = || {
                let mut key = [0; 4];
                assert!(ComponentEncoder::new(&graph.near, &colors, &Budget::default()).encode(component, &mut key));
                key
            };
            let key = encode();
            forcing(&[("longest_short_code", 0)], &["long code"], || assert_eq!(encode(), key));
            let members = component.members().collect_vec();
            let is_edge = |&[tail, head]: &[usize; 2]| graph.near[members[tail] as usize].has(members[head]);
            let edges = || (0..members.len()).array_combinations().filter(is_edge);
            let colors = members.iter().map(|&vertex| colors[vertex as usize]).collect_vec();
            let network = Network::new(false, colors.clone(), edges().map(|[tail, head]| (tail, head, 0)));
            let order = network.symmetry(&budget).unwrap().order;
            let place = |vertex: usize| order.iter().position(|&other| other as usize == vertex).unwrap();
            let edges = edges()
                .map(|ends| ends.map(place))
                .map(|[one, other]| (one.min(other), one.max(other)));
            let form =
                (order.iter().map(|&vertex| colors[vertex as usize]).collect_vec(), edges.sorted().collect_vec());
            shared += usize::from(members.len() > 4 && forms.contains_key(&key));
            assert_eq!(*forms.entry(key).or_insert_with(|| form.clone()), form);
        }
    }
    assert!(shared > 20, "{shared}");
}
