//! Sets agree with the standard library's, however they are stored, and values are extended in place.

use crate::eval::value::Set;
use crate::eval::{Session, Value};
use crate::solve::testing::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

/// Lists of members that fit one word, several words, or none.
fn members() -> impl Strategy<Value = Vec<Value>> {
    let number = |range: std::ops::Range<i64>| range.prop_map(Value::Int);
    let pair = (0..3i64, 0..2i64).prop_map(|(a, b)| Value::tuple(vec![a.into(), b.into()]).unwrap());
    let any = prop_oneof![
        number(-2..3),
        number(62..66),
        number(4094..4098),
        "[ab]".prop_map(Value::from),
        pair
    ];
    prop_oneof![
        vec(number(0..6), 0..5),
        vec(prop_oneof![number(0..3), number(62..66)], 0..5),
        vec(any, 0..30)
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sets_agree_with_the_standard_ones(a in members(), b in members()) {
        let [model_a, model_b] = [&a, &b].map(|members| BTreeSet::from_iter(members.iter().cloned()));
        let [set_a, set_b] = [a, b].map(|members| Set::of(members).unwrap());
        for (set, model) in [
            (set_a.union(&set_b), &model_a | &model_b),
            (set_a.difference(&set_b), &model_a - &model_b),
            (set_a.intersection(&set_b), &model_a & &model_b),
        ] {
            let (set, afresh) = (set.unwrap(), Set::of(model.iter().rev().cloned()).unwrap());
            prop_assert!(set.iter().eq(model.iter().cloned()) && set.len() == model.len());
            prop_assert!(set == afresh && FxBuildHasher.hash_one(&set) == FxBuildHasher.hash_one(&afresh));
            prop_assert!(model_a.iter().all(|member| set.contains(member) == model.contains(member)));
        }
        prop_assert_eq!(set_a.is_subset(&set_b), model_a.is_subset(&model_b));
        prop_assert!(set_a.iter().eq(model_a));
    }
}

#[test]
fn a_range_hashes_as_the_list_that_it_equals() {
    for range in [
        "1..1",
        "-2..2",
        "0..200",
        "2^63 - 2..2^63 + 2",
        "-(2^64) - 2..-(2^64) + 2",
    ] {
        let [range, list] = [range.to_owned(), format!("list({range})")].map(|text| Session::evaluated(&text));
        assert_eq!((&range, FxBuildHasher.hash_one(&range)), (&list, FxBuildHasher.hash_one(&list)));
    }
}
