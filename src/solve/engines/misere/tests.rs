use crate::base::{Budget, Count};
use crate::games::{Heaps, Kayles, KaylesRules, Misere, Position, Sum};
use crate::graph::Graph;
use crate::solve::kernel::marks::forcing;
use crate::solve::solver::{Solver, Strategy};
use crate::solve::testing::agrees_with_naive;
use fastrand::Rng;
use std::sync::Arc;

fn board(order: usize, rng: &mut Rng) -> Position {
    let edges = (1..order)
        .flat_map(|head| [(head - 1, head), (head.saturating_sub(rng.usize(..4)), head)])
        .step_by(2);
    let edges: Vec<_> = edges.chain([(0, order / 2), (1, 1), (2, order - 1)]).collect();
    let rules = if rng.bool() { KaylesRules::Node } else { KaylesRules::Arc };
    Kayles::on(rules, Arc::new(Graph::numbered(false, order, edges))).unwrap()
}

#[test]
fn sums_of_heaps_and_boards_agree_with_naive() {
    let mut rng = Rng::with_seed(1);
    forcing(&[("smallest_misere_sum", 0), ("batches_alone", 0)], &["simplified part", "team"], || {
        let solver = Solver::new(Budget::new(1 << 26, 2));
        for round in 0..60 {
            let code = format!("0.{}{}{}", rng.u8(..8), rng.u8(..8), rng.u8(1..8));
            let heaps = |size: u8| Heaps::octal(&code, vec![size.into()]).unwrap();
            let parts = match round % 4 {
                0 => vec![heaps(11)],
                1 => vec![
                    heaps(rng.u8(..7)),
                    heaps(5),
                    Heaps::nim(vec![rng.u8(..4).into()]).unwrap(),
                ],
                2 => vec![heaps(4), board(6, &mut rng)],
                _ => vec![board(12, &mut rng)],
            };
            let position = Misere::of(Sum::of(parts).unwrap());
            assert_eq!(solver.method(&position).unwrap().engine, "misère sums");
            agrees_with_naive(&solver, &position);
        }
    });
}

#[test]
fn a_board_with_too_many_components_is_searched_as_it_is() {
    let mut rng = Rng::with_seed(2);
    forcing(&[("smallest_misere_sum", 0), ("components_per_vertex", 0)], &["too many components"], || {
        let alone = board(13, &mut rng);
        let beside = Sum::of(vec![board(6, &mut rng), Heaps::nim(vec![2u8.into()]).unwrap()]).unwrap();
        for game in [alone, beside] {
            agrees_with_naive(&Solver::default(), &Misere::of(game));
        }
    });
}

#[test]
fn larger_heaps_agree_with_plain_search() {
    for code in ["0.77", "0.137", "0.07", "0.75", "0.16", "4.7"] {
        let position = Misere::of(Heaps::octal(code, vec![Count::from(18u8)]).unwrap());
        let plain = Solver::default().using(Strategy::Search).nimber(&position).unwrap();
        assert_eq!(Solver::default().nimber(&position).unwrap(), plain, "{code}");
    }
}
