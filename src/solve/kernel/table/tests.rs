use super::{EntrySize, Key, Table};
use crate::base::Budget;

/// Keys that differ only in their last word.
fn words(width: usize, number: u32) -> Vec<u64> {
    (1..=width)
        .map(|word| if word == width { u64::from(number) } else { 0 })
        .collect()
}

fn fill(table: &Table, width: usize, numbers: std::ops::Range<u32>, work: u64) {
    for number in numbers {
        table.insert(Key::new(&words(width, number)), u64::from(!number), work);
    }
}

/// How many of the keys are there. Each must have its own value.
fn found(table: &Table, width: usize, numbers: std::ops::Range<u32>) -> usize {
    let values = numbers.filter_map(|number| Some((number, table.get(Key::new(&words(width, number)))?)));
    values.inspect(|&(number, value)| assert_eq!(value, u64::from(!number))).count()
}

#[test]
fn a_table_with_room_keeps_nearly_everything() {
    for width in [1, 2, 3, 9] {
        let table = Table::new(width, EntrySize::Bits32, &Budget::default());
        assert_eq!(found(&table, width, 0..10), 0);
        fill(&table, width, 0..20_000, 1);
        assert!(found(&table, width, 0..20_000) > 19_000);
        assert_eq!(found(&table, width, 20_000..40_000), 0);
    }
}

#[test]
fn a_second_insertion_replaces_the_value() {
    let table = Table::new(1, EntrySize::Bits32, &Budget::default());
    for value in [7, 0] {
        table.insert(Key::new(&[0]), value, 0);
    }
    assert_eq!(table.get(Key::new(&[0])), Some(0));
}

#[test]
fn a_full_table_stays_in_its_budget_and_keeps_expensive_entries() {
    let budget = Budget::new(100_000, 1);
    let table = Table::new(2, EntrySize::Bits32, &budget);
    fill(&table, 2, 0..200, 1_000);
    fill(&table, 2, 200..50_000, 1);
    assert!((12_500..50_000).contains(&budget.spare_memory()));
    assert!(found(&table, 2, 0..200) > 190);
    assert!(found(&table, 2, 49_900..50_000) > 80);
    drop(table);
    assert_eq!(budget.spare_memory(), 100_000);
}

#[test]
fn a_table_with_no_memory_is_empty() {
    let table = Table::new(1, EntrySize::Bits32, &Budget::new(0, 1));
    fill(&table, 1, 0..10, 1);
    assert_eq!(found(&table, 1, 0..10), 0);
}

#[test]
fn threads_never_read_the_value_of_another_key() {
    for memory in [5_000, 1 << 24] {
        let table = Table::new(3, EntrySize::Bits32, &Budget::new(memory, 1));
        let work = |first: u32| {
            let rounds = (first..first + 30_000).step_by(10).map(|from| {
                fill(&table, 3, from..from + 10, 1);
                found(&table, 3, from..from + 20)
            });
            assert!(rounds.sum::<usize>() > 0);
        };
        std::thread::scope(|scope| [0, 5, 10_000].map(|first| _ = scope.spawn(move || work(first))));
    }
}

#[test]
fn entries_of_each_size_come_back_whole() {
    for (size, mask) in [
        (EntrySize::Bits2, 3),
        (EntrySize::Bits32, 0xffff_ffff),
        (EntrySize::Bits64, u64::MAX),
    ] {
        let table = Table::new(1, size, &Budget::default());
        let entry = |key: u64| key.wrapping_mul(0x9e37_79b9_7f4a_7c15) & mask;
        for key in 0..5_000 {
            table.insert(Key::new(&[key]), entry(key), u64::MAX);
        }
        let kept = (0..5_000).filter_map(|key| Some((key, table.get(Key::new(&[key]))?)));
        assert!(kept.inspect(|&(key, found)| assert_eq!(found, entry(key))).count() > 4_900);
    }
}

#[test]
fn a_table_stops_growing_when_the_machine_runs_short() {
    let leased_after_filling = |spare_bytes: fn() -> usize| {
        let budget = Budget::default();
        budget.watch_machine(spare_bytes);
        let table = Table::new(32, EntrySize::Bits32, &budget);
        fill(&table, 32, 0..200_000, 1);
        assert!(found(&table, 32, 0..200_000) > 0);
        budget.memory() - budget.spare_memory()
    };
    assert!(leased_after_filling(|| usize::MAX) > 48 << 20);
    assert!(leased_after_filling(|| 0) < 24 << 20);
}
