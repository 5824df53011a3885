//! Forms, sums and their values, held against play.

use crate::base::{Budget, Count, ErrorKind};
use crate::cgt::{Canonical, Outcome, Player};
use crate::games::{Heaps, Literal, Misere, Named, Negative, Position, Sum};
use crate::solve::testing::{agrees_with_naive, forms, moves_read_back, seeded};
use crate::solve::{Solver, Strategy};
use dashu_ratio::RBig;
use proptest::proptest;

fn sum(a: &Position, b: &Position) -> Position {
    Sum::of(vec![a.clone(), b.clone()]).unwrap()
}

fn difference(a: &Position, b: &Position) -> Position {
    sum(a, &Negative::of(b.clone()).unwrap())
}

fn nim(sizes: &[u128]) -> Position {
    Heaps::nim(sizes.iter().map(|&size| size.into()).collect()).unwrap()
}

fn star(size: u128) -> Position {
    Named::of(Canonical::nimber(Count::from(size)))
}

fn half(halves: i8) -> Position {
    Named::of(Canonical::number(&(RBig::from(halves) / RBig::from(2))).unwrap())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_form_less_its_value_is_lost_by_whoever_starts(form in forms(4)) {
        let naive = Solver::default().using(Strategy::Naive);
        let value = Named::of(Solver::default().value(&form).unwrap());
        assert_eq!(naive.outcome(&difference(&form, &value)).unwrap(), Outcome::P);
    }

    #[test]
    fn values_compare_as_their_difference_is_played(a in forms(3), b in forms(3)) {
        let solver = Solver::default();
        let order = solver.values().compare(&solver.value(&a).unwrap(), &solver.value(&b).unwrap()).unwrap();
        assert_eq!(order, solver.using(Strategy::Naive).compare(&a, &b).unwrap());
        assert_eq!(order, solver.compare(&a, &b).unwrap());
    }

    #[test]
    fn values_form_a_group_on_which_the_mean_adds(a in forms(3), b in forms(3), c in forms(3)) {
        let solver = Solver::default();
        let values = solver.values();
        let [a, b, c] = [a, b, c].map(|form| solver.value(&form).unwrap());
        let add = |a: &Canonical, b: &Canonical| values.add(a, b).unwrap();
        assert_eq!(add(&a, &b), Solver::default().values().add(&b, &a).unwrap());
        assert_eq!(add(&add(&a, &b), &c), add(&a, &add(&b, &c)));
        assert_eq!(add(&a, &values.negate(&a).unwrap()), Canonical::ZERO);
        let (mean, heat) = (|game| values.thermograph(game).unwrap().mean, |game| values.thermograph(game).unwrap().temperature);
        let total = add(&a, &b);
        assert_eq!(mean(&total), mean(&a) + mean(&b));
        assert!(heat(&total) <= heat(&a).max(heat(&b)));
    }

    #[test]
    fn sums_and_differences_agree_with_naive(a in forms(2), b in forms(2)) {
        for position in [a.clone(), sum(&a, &b), difference(&a, &b), Misere::of(difference(&a, &b))] {
            agrees_with_naive(&Solver::default(), &position);
            moves_read_back(&position);
        }
    }

    #[test]
    fn forms_differ_exactly_when_they_are_not_identical(a in forms(2), b in forms(1)) {
        let solver = Solver::default();
        assert!(solver.identical(&sum(&a, &b), &sum(&b, &a)).unwrap());
        assert_eq!(solver.difference_of_forms(&a, &b).unwrap().is_none(), solver.identical(&a, &b).unwrap());
    }
}

#[test]
fn equal_is_not_identical() {
    let solver = Solver::default();
    let huge = 10u128.pow(30);
    let written = Literal::of(vec![half(0), half(0)], vec![half(2)]).unwrap();
    assert!(solver.identical(&written, &half(1)).unwrap());
    assert!(solver.identical(&nim(&[0, huge]), &star(huge)).unwrap());
    assert!(solver.identical(&sum(&half(2), &half(2)), &half(4)).unwrap());
    assert!(!solver.identical(&sum(&half(1), &half(1)), &half(2)).unwrap());
    assert_eq!(
        solver.difference_of_forms(&nim(&[1, 1]), &star(0)).unwrap().unwrap(),
        "nim(1, 1) has the move \"take 1 from heap 1\", and no move in 0 leads to an identical position"
    );
}

#[test]
fn a_sum_of_numbers_prints_so_that_they_are_not_added() {
    let budget = Budget::default();
    assert_eq!(difference(&half(2), &half(1)).script(&budget).unwrap(), "{0 |} + -(1/2)");
}

#[test]
fn the_hardest_part_of_a_sum_is_not_asked_for_its_nimber() {
    let solver = Solver::new(Budget::new(50_000, 1));
    let unsolved = Heaps::octal("0.6", vec![Count::ONE << 100]).unwrap();
    let options = vec![star(0), star(1), unsolved];
    let position = sum(&Literal::of(options.clone(), options).unwrap(), &nim(&[2, 3]));
    let solution = solver.solve(&position).unwrap();
    let words = position
        .describe(Player::Left, &solution.winning[0].1, solver.budget())
        .unwrap();
    assert_eq!(words, "in part 1, move to *");
    assert!(solver.nimber(&position).is_err());
}

#[test]
fn huge_infinitesimals_are_settled_by_stops_or_refused() {
    let solver = Solver::new(Budget::new(1 << 20, 1));
    let switch = Literal::of(vec![half(2)], vec![half(-2)]).unwrap();
    let solution = solver.solve(&sum(&nim(&[10u128.pow(30)]), &switch)).unwrap();
    assert_eq!((solution.outcome, solution.winning.len()), (Outcome::N, 2));
    let ups = Named::of(Canonical::ups(u64::MAX.into()));
    assert_eq!(solver.value(&sum(&ups, &switch)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn misere_and_normal_play_do_not_mix() {
    let misere = Misere::of(star(1));
    assert_eq!(sum(&misere, &misere), Misere::of(sum(&star(1), &star(1))));
    assert!(
        Sum::of(vec![star(1), misere.clone()])
            .unwrap_err()
            .message()
            .contains("cannot mix")
    );
    assert!(Literal::of(vec![misere.clone()], Vec::new()).is_err());
    assert!(Solver::default().value(&misere).is_err());
}

#[test]
fn shared_options_are_not_walked_twice() {
    let tower = |height| (0..height).try_fold(star(0), |below, _| Literal::of(vec![below.clone()], vec![below]));
    assert!(tower(900).unwrap() == tower(900).unwrap());
    assert_eq!(Solver::default().nimber(&tower(901).unwrap()).unwrap(), Count::ONE);
    assert!(tower(1001).is_err());
}
