use super::*;
use crate::base::Budget;
use crate::cgt::Player;
use crate::games::Misere;
use crate::games::occupation::{BlockName, Formula, Operator, Share};
use crate::solve::kernel::marks::forcing;
use crate::solve::kernel::mex_of;
use crate::solve::solver::Solver;
use crate::solve::testing::{agrees_with_naive, moves_read_back};
use fastrand::Rng;

fn blocks(sizes: impl IntoIterator<Item = impl Into<Count>>) -> Rules {
    let mut rules = Rules::default();
    for (index, size) in sizes.into_iter().enumerate() {
        rules
            .declare(BlockName { label: "B".into(), indices: vec![index.into()] }, size.into())
            .unwrap();
    }
    rules
}

fn exactly(block: usize, amount: impl Into<Count>) -> Share {
    Share::exactly(block, amount.into())
}

fn random_share(block: usize, may_be_empty: bool, rng: &mut Rng) -> Share {
    let least = rng.u8(u8::from(!may_be_empty)..3);
    match rng.u8(..6) {
        0 => Share::some(block),
        1 => Share {
            block,
            least: least.into(),
            most: Some((least + rng.u8(..3)).into()),
        },
        _ => exactly(block, least),
    }
}

fn random_number(blocks: usize, depth: u8, rng: &mut Rng) -> Formula {
    use Operator::*;
    if depth == 0 {
        return if rng.u8(..4) == 0 {
            Formula::Number(rng.i8(-2..4).into())
        } else {
            Formula::Count(rng.usize(..blocks))
        };
    }
    let [a, b] = [(); 2].map(|()| random_number(blocks, depth - 1, rng));
    match rng
        .choice([
            Sum,
            Sum,
            Product,
            Min,
            Max,
            Negate,
            Abs,
            Power(2),
            Quotient,
            Remainder,
            Xor,
            If,
        ])
        .unwrap()
    {
        unary @ (Negate | Abs | Power(_)) => unary.of([a]),
        division @ (Quotient | Remainder) => division.of([a, Formula::Number(rng.choice([-2, 2, 3]).unwrap().into())]),
        Xor => Xor.of([Abs.of([a]), Abs.of([b])]),
        If => If.of([Less.of([a.clone(), b.clone()]), b, a]),
        binary => binary.of([a, b]),
    }
}

/// `None` if the start is no state. Half the games are made symmetric in their first two blocks.
fn random_game(rng: &mut Rng) -> Option<Position> {
    let count = rng.usize(2..5);
    let sizes = (0..count).map(|_| rng.u8(..5)).collect_vec();
    let mut rules = blocks(sizes.clone());
    let is_symmetric = rng.bool();
    let mirror = |block: usize| if block < 2 && is_symmetric { 1 - block } else { block };
    let mirrored = |shares: &[Share]| {
        shares
            .iter()
            .map(|one| Share { block: mirror(one.block), ..one.clone() })
            .collect()
    };
    for _ in 0..rng.u8(1..6) {
        let wanted = rng.usize(1..3);
        let chosen = rng.choose_multiple(0..count, wanted);
        let shares = chosen
            .iter()
            .enumerate()
            .map(|(at, &block)| random_share(block, at > 0, rng))
            .collect_vec();
        rules.allow_move(mirrored(&shares)).and(rules.allow_move(shares)).unwrap();
    }
    for _ in 0..rng.u8(..3) {
        let mut compared = || {
            let operator = rng
                .choice([Operator::AtMost, Operator::Unequal, Operator::Less, Operator::Equal])
                .unwrap();
            operator.of([random_number(count, rng.u8(..3), rng), random_number(count, 0, rng)])
        };
        let formula = Operator::Any.of([compared(), Operator::Not.of([compared()])]);
        rules.require(Operator::All.of([formula.renamed(&mirror), formula]), None);
    }
    if rng.u8(..5) == 0 {
        for state in sizes.iter().map(|&size| 0..=size).multi_cartesian_product() {
            let shares = state
                .iter()
                .enumerate()
                .map(|(block, &amount)| exactly(block, amount))
                .collect_vec();
            if state == sizes || rng.bool() {
                rules.allow_state(mirrored(&shares)).and(rules.allow_state(shares)).unwrap();
            }
        }
    }
    rules.start(None).ok()
}

#[test]
fn games_on_blocks_agree_with_the_naive_solver() {
    let mut rng = Rng::with_seed(1);
    let solver = Solver::default();
    for (index, position) in (0..400).filter_map(|_| random_game(&mut rng)).enumerate() {
        moves_read_back(&position);
        agrees_with_naive(&solver, &position);
        match index % 8 {
            0 => agrees_with_naive(&solver, &Misere::of(position)),
            1 => agrees_with_naive(&solver.using(Strategy::Search), &position),
            _ => {}
        }
    }
}

#[test]
fn wide_states_and_staged_options_agree_with_the_naive_solver() {
    let mut rng = Rng::with_seed(6);
    forcing(
        &[("occupation_bits_per_word", 1), ("first_occupation_stage", 1)],
        &["several words", "later stage"],
        || {
            for position in (0..150).filter_map(|_| random_game(&mut rng)) {
                agrees_with_naive(&Solver::default().using(Strategy::Search), &position);
            }
        },
    );
}

#[test]
fn fixed_moves_agree_with_the_naive_solver() {
    let mut rng = Rng::with_seed(11);
    forcing(&[], &["fixed moves"], || {
        for _ in 0..60 {
            let mut rules = blocks((0..5).map(|_| rng.u8(..6)).collect_vec());
            for _ in 0..7 {
                let shares = rng
                    .choose_multiple(0..5, 2)
                    .into_iter()
                    .map(|block| exactly(block, rng.u8(1..4)));
                rules.allow_move(shares.collect()).unwrap();
            }
            if rng.bool() {
                rules.require(Operator::Unequal.of([Formula::Count(0), Formula::Count(1)]), None);
            }
            for position in rules.start(None).iter() {
                agrees_with_naive(&Solver::default(), position);
            }
        }
    });
}

#[test]
fn an_early_winning_move_spares_the_listing_of_the_rest() {
    let mut rules = blocks([1u64 << 40, 1 << 41]);
    rules.allow_move(vec![Share::some(0), Share::some(1)]).unwrap();
    let solver = Solver::new(Budget::new(1 << 24, 1));
    assert!(solver.wins(&rules.start(None).unwrap(), Player::Left).unwrap());
}

/// Liu's definition, on sets of single elements.
fn nimber_by_definition(set: usize, moves: &[usize], is_state: &[bool]) -> u32 {
    let admissible = moves.iter().filter(|&&taken| taken & set == taken && is_state[set ^ taken]);
    mex_of(
        &admissible
            .map(|taken| nimber_by_definition(set ^ taken, moves, is_state))
            .collect_vec(),
    )
}

#[test]
fn games_on_explicit_sets_agree_with_the_definition() {
    let mut rng = Rng::with_seed(2);
    let solver = Solver::default();
    let members = |set: usize| (0..7).filter(|element| set >> element & 1 == 1).collect_vec();
    for _ in 0..200 {
        let moves = (0..rng.u8(..10))
            .map(|_| 1 << rng.u8(..7) | rng.usize(..128) & rng.usize(..128) & rng.usize(..128))
            .collect_vec();
        let is_listed = rng.bool();
        let is_state = (0..128).map(|set| !is_listed || set == 127 || rng.u8(..4) > 0).collect_vec();
        let position = if is_listed {
            let mut rules = blocks([1u8; 7]);
            for &taken in moves.iter() {
                rules.allow_move(Share::ones(members(taken))).unwrap();
            }
            for set in (0..128).filter(|&set| is_state[set]) {
                rules.allow_state(Share::ones(members(set))).unwrap();
            }
            rules.start(None)
        } else {
            Occupation::of_sets((0..7).map(Into::into), moves.iter().map(|&taken| members(taken)), &Budget::default())
        };
        assert_eq!(solver.nimber(&position.unwrap()).unwrap(), nimber_by_definition(127, &moves, &is_state).into());
    }
}

#[test]
fn spans_and_kept_searches_agree_with_the_naive_solver() {
    let mut rng = Rng::with_seed(3);
    let naive = Solver::default().using(Strategy::Naive);
    for round in 0..40 {
        let mut rules = blocks([rng.u8(40..90), 2, 2, 3, 1]);
        for _ in 0..8 {
            rules
                .allow_move(vec![exactly(0, rng.u8(..30)), exactly(rng.usize(1..5), 1u8)])
                .unwrap();
        }
        // Every fourth budget is too small for spans, and falls back on the table.
        let solver = Solver::new(Budget::new(if round % 4 == 0 { 16 << 10 } else { 1 << 30 }, 1));
        let start = rules.start(None).unwrap();
        let game: &Occupation = start.downcast().unwrap();
        for pool in (0..=u8::try_from(&game.counts[0]).unwrap()).rev().step_by(3) {
            let position = Position::new(Occupation {
                rules: game.rules.clone(),
                counts: [&[pool.into()], &game.counts[1..]].concat(),
            });
            assert_eq!(solver.outcome(&position).unwrap(), naive.outcome(&position).unwrap());
        }
    }
}

#[test]
fn heaps_agree_with_the_naive_solver() {
    let mut rng = Rng::with_seed(4);
    let solver = Solver::default();
    for _ in 0..60 {
        let mut rules = blocks([rng.u8(..25), rng.u8(..4)]);
        let unit = rng.u8(1..3);
        for _ in 0..rng.u8(1..3) {
            let least = unit * rng.u8(1..5);
            let most = least + if unit == 1 { rng.u8(..4) } else { 0 };
            rules
                .allow_move(vec![Share { block: 0, least: least.into(), most: Some(most.into()) }])
                .unwrap();
        }
        rules.allow_move(vec![Share::some(1)]).unwrap();
        agrees_with_naive(&solver, &rules.start(None).unwrap());
    }
}

#[test]
fn counts_too_large_for_a_word_are_searched_by_the_rules() {
    let mut rng = Rng::with_seed(5);
    let huge = Count::from(10u8).pow(30);
    for _ in 0..20 {
        let mut rules = blocks([&huge * 3u8, 3u8.into(), 2u8.into()]);
        for _ in 0..3 {
            rules
                .allow_move(vec![exactly(0, &huge * rng.u8(..3) + rng.u8(..2)), exactly(1, rng.u8(1..3))])
                .unwrap();
        }
        rules.allow_move(vec![Share::some(2)]).unwrap();
        agrees_with_naive(&Solver::default(), &rules.start(None).unwrap());
    }
}

#[test]
fn interchangeable_elements_are_searched_by_their_number() {
    let solver = Solver::default();
    let pairs = (0..22).combinations(2);
    let position = Occupation::of_sets((0..22).map(Into::into), pairs, &Budget::default()).unwrap();
    assert_eq!(solver.nimber(&position).unwrap(), Count::ONE);
    assert_eq!(solver.budget().positions(), 12);
}
