use super::extended::ExtendedCode;
use super::{Period, Sequence, observed_period};
use crate::base::{Budget, Count, ErrorKind};
use crate::cgt::{Canonical, Outcome, Player};
use crate::games::{HeapRules, Heaps, Misere, Move, Named, Position, Sum};
use crate::solve::kernel::mex_of;
use crate::solve::testing::{agrees_with_naive, moves_read_back, seeded};
use crate::solve::{Solver, Strategy as Means};
use itertools::Itertools;
use proptest::prelude::*;
use std::ops::Range;

fn counts(numbers: &[usize]) -> Vec<Count> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn octal(code: &str, size: usize) -> Position {
    Heaps::octal(code, vec![size.into()]).unwrap()
}

fn rules() -> impl Strategy<Value = HeapRules> {
    let digits = (any::<bool>(), prop::collection::vec(0..8u8, 1..4));
    prop_oneof![
        1 => Just(HeapRules::Nim),
        1 => prop::collection::vec(1..9usize, 0..4).prop_map(|takes| HeapRules::subtraction(counts(&takes)).unwrap()),
        3 => digits.prop_map(|(splits, digits)| {
            HeapRules::octal(&format!("{}.{}", 4 * u8::from(splits), digits.iter().join(""))).unwrap()
        }),
    ]
}

fn extended_rules() -> impl Strategy<Value = HeapRules> {
    (0..4u8, 0..4096u16, prop_oneof![Just(0), 1..16u8])
        .prop_map(|(whole, places, last)| HeapRules::octal(&format!("{:X}.{places:03X}[{last:X}]", 4 * whole)).unwrap())
}

fn heaps(below: usize) -> impl Strategy<Value = Position> {
    (rules(), prop::collection::vec(0..below, 1..3))
        .prop_map(|(rules, sizes)| Position::new(Heaps { rules, sizes: counts(&sizes) }))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn heaps_agree_with_naive(position in heaps(6)) {
        moves_read_back(&position);
        for means in [Means::Best, Means::Search] {
            agrees_with_naive(&Solver::default().using(means), &position);
            agrees_with_naive(&Solver::default().using(means), &Misere::of(position.clone()));
        }
    }

    #[test]
    fn sums_of_heaps_agree_with_naive(a in heaps(4), b in heaps(4), star in 0..3u8, twice: bool) {
        let last = if twice { a.clone() } else { Named::of(Canonical::nimber(star.into())) };
        let sum = Sum::of(vec![a, b, last]).unwrap();
        agrees_with_naive(&Solver::default(), &sum);
        agrees_with_naive(&Solver::default(), &Misere::of(sum));
    }

    #[test]
    fn misere_nim_agrees_with_naive(sizes in prop::collection::vec(0..4usize, 0..4), star in 0..4u8) {
        let parts = vec![Heaps::nim(counts(&sizes)).unwrap(), Named::of(Canonical::nimber(star.into()))];
        agrees_with_naive(&Solver::default(), &Misere::of(Sum::of(parts).unwrap()));
    }

    /// Long enough to pass most periods, and for the sparse space to start.
    #[test]
    fn periods_and_sparse_spaces_agree_with_the_definition(rules in rules()) {
        agrees_with_the_definition(&rules, 600);
    }

    #[test]
    fn extended_codes_agree_with_naive(rules in extended_rules(), size in 0..8usize) {
        let position = Position::new(Heaps { rules: rules.clone(), sizes: vec![size.into()] });
        moves_read_back(&position);
        agrees_with_naive(&Solver::default(), &position);
        agrees_with_the_definition(&rules, 30);
    }
}

fn agrees_with_the_definition(rules: &HeapRules, heaps: usize) {
    let mut plain: Vec<usize> = Vec::new();
    for size in 0..heaps {
        let small = |count: &Count| usize::try_from(count).unwrap();
        let nimber = |listed: Move| {
            let (_, take, splits) = listed.heap_parts().unwrap();
            let largest = size - small(take) - splits.iter().map(small).sum::<usize>();
            splits.iter().fold(plain[largest], |xor, split| xor ^ plain[small(split)])
        };
        plain.push(mex_of(&rules.moves(0, &size.into()).map(|listed| nimber(listed) as u32).collect_vec()) as usize);
    }
    let sizes = counts(&(0..heaps).collect_vec());
    assert_eq!(
        crate::solve::engines::heaps::heap_nimbers(rules, &sizes, &Solver::default()).unwrap(),
        counts(&plain),
        "{rules:?}"
    );
}

#[test]
fn a_period_that_is_proved_for_an_extended_code_goes_on() {
    let budget = Budget::default();
    let mut proved = 0;
    for (code, repeated) in (0..256u16).cartesian_product([0, 1, 4]) {
        let rules = HeapRules::octal(&format!("0.{code:02X}[{repeated}]")).unwrap();
        let HeapRules::Extended { digits, .. } = &rules else {
            continue;
        };
        let mut sequence = Sequence::new(&rules, &budget);
        sequence.nimber(&64u8.into()).unwrap();
        let mut table = ExtendedCode::new(digits.clone(), repeated);
        let mut plain = Vec::new();
        if sequence.proved().is_some() {
            for size in 0..200u8 {
                plain.push(table.next(&plain, &mut budget.lease()).unwrap() as u16);
                assert_eq!(plain.last(), Some(&sequence.nimber(&size.into()).unwrap()), "{rules:?}");
            }
        }
        proved += usize::from(!plain.is_empty());
    }
    assert!(proved > 50, "{proved}");
}

/// The first is from the tests of Aaron Siegel's CGSuite, and the others are Nim and Lasker's Nim.
#[test]
fn extended_codes_have_their_published_nimbers() {
    let nimbers = |code, sizes: Range<usize>| {
        sizes
            .map(|size| Solver::default().nimber(&octal(code, size)).unwrap())
            .join(" ")
    };
    assert_eq!(nimbers("0.3f", 0..21), "0 1 2 0 1 2 3 4 5 3 4 5 6 7 8 6 7 8 9 10 11");
    assert_eq!(nimbers("0.[3]", 300..303), "300 301 302");
    assert_eq!(nimbers("4.[3]", 300..305), "299 301 302 304 303");
    // Nimbers past 64 take several words.
    agrees_with_the_definition(&HeapRules::octal("0.3F").unwrap(), 140);
}

/// OEIS A002186.
#[test]
fn kayles_has_its_published_nimbers() {
    let published = "012314321426412714321467412854721867412314721827412814721427412814721867412814721827412814721827";
    let solver = Solver::default();
    assert_eq!(
        (0..published.len())
            .map(|size| solver.nimber(&octal("0.77", size)).unwrap())
            .join(""),
        published
    );
}

/// From the tests of Aaron Siegel's CGSuite.
#[test]
fn misere_kayles_has_its_published_nimbers() {
    let solver = Solver::default();
    let found = (0..=20)
        .map(|size| solver.nimber(&Misere::of(octal("0.77", size))).unwrap())
        .join("");
    assert_eq!(found, "102301321024012516320");
}

/// From the tables of Tomek Czajka's octal-games.
#[test]
fn published_periods_are_found() {
    let published = [
        ("0.77", 12, 71),
        ("0.45", 20, 498),
        ("0.156", 349, 3479),
        ("0.16", 149_459, 105_351),
        ("0.56", 144, 326_640),
    ];
    for (code, period, preperiod) in published {
        assert_eq!(
            super::proved_period(&octal(code, 0), &Solver::default()).unwrap(),
            Period { period, preperiod },
            "{code}"
        );
    }
}

#[test]
fn huge_heaps_are_solved_and_played_without_listing_their_moves() {
    let solver = Solver::default();
    let huge = Count::from(10u8).pow(30);
    let nim = Heaps::nim(vec![huge.clone(), 5u8.into()]).unwrap();
    let kayles = Heaps::octal("0.77", vec![huge.clone()]).unwrap();
    let subtraction = Heaps::subtraction(counts(&[1, 2]), vec![huge]).unwrap();
    let sum = Sum::of(vec![kayles.clone(), subtraction.clone(), nim.clone()]).unwrap();
    for position in [Misere::of(nim.clone()), nim, kayles, subtraction, sum] {
        let found = solver.winning_move(&position, Player::Left).unwrap().unwrap();
        let words = position.describe(Player::Left, &found, solver.budget()).unwrap();
        assert_eq!(position.read_move(Player::Left, &words, solver.budget()).unwrap(), found);
        let next = position.after(Player::Left, &found, solver.budget()).unwrap();
        assert_eq!(solver.outcome(&next).unwrap(), Outcome::P);
    }
}

#[test]
fn an_illegal_move_says_why() {
    for (text, reason) in [
        ("take 3 from heap 1", "no move takes 3 sticks"),
        ("take 9 from heap 1", "that heap has only 5 sticks"),
        ("take 1 from heap 1", "a move that takes 1 stick cannot leave one heap"),
        ("take 2 from heap 1, leaving 2 and 2", "that heap has 5 sticks"),
        ("take 1 from heap 0", "the position has 1 heap, numbered from 1"),
    ] {
        let error = octal("0.16", 5).read_move(Player::Left, text, &Budget::default()).unwrap_err();
        assert_eq!(error.message(), format!("cannot play \"{text}\": {reason}"));
    }
}

#[test]
fn a_period_out_of_reach_is_a_limit_and_not_a_guess() {
    let error = super::proved_period(&octal("0.6", 0), &Solver::new(Budget::new(20_000, 1))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_list_shows_a_period_only_after_two_rounds() {
    assert_eq!(observed_period(&counts(&[7, 0, 1, 1, 0, 1, 1])), Some(Period { period: 3, preperiod: 1 }));
    assert_eq!(observed_period(&counts(&[7, 0, 1, 2, 0, 1])), None);
    assert_eq!(observed_period(&counts(&[])), None);
}
