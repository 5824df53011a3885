mod laws;

use super::{Calculators, Canonical, Player, Values};
use crate::base::{Budget, Count};
use dashu_ratio::RBig;
use itertools::Itertools;
use std::cmp::Ordering;

fn number(text: &str) -> Canonical {
    Canonical::number(&text.parse().unwrap()).unwrap()
}

fn star(size: u8) -> Canonical {
    Canonical::nimber(size.into())
}

fn with_values(test: impl FnOnce(Values<'_>)) {
    test(Calculators::default().under(&Budget::default()));
}

/// The games whose options are any subsets of `options`.
fn next_day(values: Values<'_>, options: &[Canonical]) -> Vec<Canonical> {
    let subsets = || options.iter().cloned().powerset();
    let sides = subsets().cartesian_product(subsets().collect_vec());
    sides
        .map(|(left, right)| values.from_options(left, right).unwrap())
        .unique()
        .collect()
}

/// The counts are OEIS A065401.
#[test]
fn there_are_4_22_and_1474_games_born_by_days_1_2_and_3() {
    with_values(|values| {
        let first = next_day(values, &[Canonical::ZERO]);
        let second = next_day(values, &first);
        let is_confused = |[a, b]: [&Canonical; 2]| values.compare(a, b).unwrap().is_none();
        let antichains = (0..=4).flat_map(|size| second.iter().cloned().combinations(size));
        let antichains = antichains
            .filter(|set| set.iter().array_combinations().all(is_confused))
            .collect_vec();
        let sides = antichains.iter().cartesian_product(&antichains);
        let third = sides.map(|(left, right)| values.from_options(left.clone(), right.clone()).unwrap());
        let third = third.unique().collect_vec();
        assert_eq!([first.len(), second.len(), third.len()], [4, 22, 1474]);
        for game in &third {
            assert_eq!(values.birthday(game).unwrap() == Count::from(3u8), !second.contains(game), "{game:?}");
        }
    });
}

#[test]
fn names_agree_with_the_forms_that_they_stand_for() {
    with_values(|values| {
        for (shift, ups, size) in itertools::iproduct!(["0", "-3/4", "2"], -10..=10, [0, 1, 2, 3, 9]) {
            let tiny = values.add(&Canonical::ups(ups.into()), &star(size)).unwrap();
            let game = values.add(&number(shift), &tiny).unwrap();
            let [left, right] = Player::BOTH.map(|player| game.options(player).collect_vec());
            let days = left.iter().chain(&right).map(|option| values.birthday(option).unwrap() + 1u8);
            assert_eq!(values.birthday(&game).unwrap(), days.max().unwrap_or_default(), "{game:?}");
            assert_eq!(values.from_options(left, right).unwrap(), game);
        }
    });
}

#[test]
fn values_print_by_name() {
    with_values(|values| {
        let sum = |a: Canonical, b: Canonical| values.add(&a, &b).unwrap();
        let hot = values.from_options(vec![number("2")], vec![number("1")]).unwrap();
        for (value, text, script) in [
            (star(0), "0", "0"),
            (star(3), "*3", "*3"),
            (number("-1/2"), "-1/2", "-1/2"),
            (sum(number("1"), star(1)), "1 + *", "{1 | 1}"),
            (sum(Canonical::up(), star(1)), "up + *", "{0, * | 0}"),
            (sum(Canonical::down(), Canonical::down()), "2 * down", "{{0 | 0, *} | 0}"),
            (hot, "{2 | 1}", "{2 | 1}"),
        ] {
            assert_eq!(value.text(&Budget::default()).unwrap(), text);
            assert_eq!(value.script(&Budget::default()).unwrap(), script);
        }
    });
}

#[test]
fn huge_and_tiny_numbers_stay_compact() {
    with_values(|values| {
        let huge = number("1000000000000000000000000000000");
        let tiny = Canonical::number(&(RBig::ONE / RBig::from(Count::ONE << 100))).unwrap();
        let between = values.from_options(vec![Canonical::ZERO], vec![tiny.clone()]).unwrap();
        assert_eq!(values.add(&between, &between).unwrap(), tiny);
        let next = values.from_options(vec![huge.clone()], Vec::new()).unwrap();
        assert_eq!(values.add(&next, &values.negate(&huge).unwrap()).unwrap(), number("1"));
        let remote = Canonical::nimber(Count::ONE << 100);
        assert_eq!(values.compare(&remote, &Canonical::up()).unwrap(), Some(Ordering::Less));
        assert!(
            Canonical::number(&"1/3".parse().unwrap())
                .unwrap_err()
                .message()
                .contains("power of two")
        );
    });
}

#[test]
fn stops_means_and_temperatures() {
    with_values(|values| {
        let form = |left: Canonical, right: Canonical| values.from_options(vec![left], vec![right]).unwrap();
        let switch = |left, right| form(number(left), number(right));
        for (game, expected) in [
            (number("3/4"), "3/4 3/4 3/4 -1/4"),
            (Canonical::up(), "0 0 0 0"),
            (switch("2", "-1"), "2 -1 1/2 3/2"),
            (form(switch("3", "1"), number("-2")), "1 -2 0 2"),
            (form(switch("9", "1"), number("0")), "1 0 1 1"),
            (form(number("0"), switch("0", "-2")), "0 0 0 0"),
        ] {
            let (left, right) = game.stops();
            let thermograph = values.thermograph(&game).unwrap();
            let found = [left, right, thermograph.mean, thermograph.temperature];
            assert_eq!(found.iter().join(" "), expected, "{game:?}");
        }
    });
}

#[test]
fn a_value_too_long_to_print_is_abbreviated_or_refused() {
    with_values(|values| {
        let mut game = number("1");
        for level in 1..60 {
            let high = values
                .add(&game, &Canonical::number(&RBig::from(1u64 << level)).unwrap())
                .unwrap();
            game = values
                .from_options(vec![high.clone()], vec![values.negate(&high).unwrap()])
                .unwrap();
        }
        assert_eq!(game.abbreviated(5), "{{{{{…");
        assert!(game.text(&Budget::new(1 << 16, 1)).is_err());
    });
}
