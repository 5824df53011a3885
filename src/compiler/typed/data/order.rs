//! The order of `sort` on words, and what rests on it: sorting, and sets that are sorted lists.

use super::Layout;
use super::layout::{row, with_offsets};
use crate::compiler::code::Heap;
use itertools::{EitherOrBoth, Itertools};
use std::cmp::Ordering;

impl Layout {
    /// The type must be comparable.
    pub fn compare(&self, a: &[i64], b: &[i64], heap: &Heap) -> Ordering {
        match self {
            Self::Never | Self::None => Ordering::Equal,
            Self::Bool | Self::Int | Self::Letter(_) => a[0].cmp(&b[0]),
            Self::Tuple(items) => {
                first_difference(with_offsets(items).map(|(item, at)| item.compare(&a[at..], &b[at..], heap)))
            }
            Self::Sequence { item, .. } if matches!(**item, Self::Int | Self::Letter(_)) => {
                heap.slice(a[0], a[1] as usize).cmp(heap.slice(b[0], b[1] as usize))
            }
            Self::Sequence { item, .. } => {
                let pairs = self.items(a, heap).zip(self.items(b, heap));
                first_difference(pairs.map(|(a, b)| item.compare(a, b, heap))).then(a[1].cmp(&b[1]))
            }
            Self::Sorted(members) => members.compare(a, b, heap),
            Self::Bits { words, .. } => compare_sets(row(a, *words, heap), row(b, *words, heap)),
            // `none` comes after all else.
            Self::Optional(_) if a[0] != 0 || b[0] != 0 => a[0].cmp(&b[0]),
            Self::Optional(inner) => inner.compare(&a[1..], &b[1..], heap),
            Self::Map { .. } | Self::Graph | Self::Game | Self::Boxed => unreachable!("{self:?} is not comparable"),
        }
    }

    /// The words of each item of a sequence.
    pub(super) fn items<'h>(&self, list: &[i64], heap: &'h Heap) -> impl Iterator<Item = &'h [i64]> + use<'h> {
        let (_, stride) = self.item();
        let start = list[0];
        (0..list[1]).map(move |index| heap.slice(start + index * stride as i64, stride))
    }

    /// Sorts a list in place by the `key` that starts each item. Equal ones keep their places.
    pub fn sort(&self, key: &Self, list: [i64; 2], heap: &mut Heap, spare: &mut Vec<i64>) {
        if let (Self::Int | Self::Letter(_), 1) = (key, self.item().1) {
            heap.slice_mut(list[0], list[1] as usize).sort_unstable();
            return;
        }
        let mut items: smallvec::SmallVec<[&[i64]; 16]> = self.items(&list, heap).collect();
        items.sort_by(|a, b| key.compare(a, b, heap));
        spare.clear();
        spare.extend(items.into_iter().flatten());
        heap.slice_mut(list[0], spare.len()).copy_from_slice(spare);
    }

    /// Drops the items of a list that repeat an earlier one, in place, and gives its new length.
    pub fn drop_repeats(&self, list: [i64; 2], heap: &mut Heap, spare: &mut Vec<i64>) -> i64 {
        let (item, _) = self.item();
        let mut items: smallvec::SmallVec<[(usize, &[i64]); 16]> = self.items(&list, heap).enumerate().collect();
        items.sort_by(|a, b| item.compare(a.1, b.1, heap));
        items.dedup_by(|later, earlier| item.compare(later.1, earlier.1, heap).is_eq());
        items.sort_unstable_by_key(|&(index, _)| index);
        let length = items.len();
        spare.clear();
        spare.extend(items.into_iter().flat_map(|(_, words)| words));
        heap.slice_mut(list[0], spare.len()).copy_from_slice(spare);
        length as i64
    }

    /// Merges two sorted lists into `out`, and gives its length. `keeps` says whether to keep an item that is only in the
    /// first, one that is in both, and one that is only in the second.
    pub fn merge(&self, a: [i64; 2], b: [i64; 2], keeps: [bool; 3], heap: &Heap, out: &mut Vec<i64>) -> i64 {
        let (item, _) = self.item();
        let mut length = 0;
        out.clear();
        for next in self
            .items(&a, heap)
            .merge_join_by(self.items(&b, heap), |a, b| item.compare(a, b, heap))
        {
            let (is_kept, words) = match next {
                EitherOrBoth::Left(words) => (keeps[0], words),
                EitherOrBoth::Both(words, _) => (keeps[1], words),
                EitherOrBoth::Right(words) => (keeps[2], words),
            };
            if is_kept {
                out.extend_from_slice(words);
                length += 1;
            }
        }
        length
    }
}

fn first_difference(mut orders: impl Iterator<Item = Ordering>) -> Ordering {
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Sets compare as the lists of their members. The one with the least member that they differ in comes first, unless the
/// other has no later member at all.
fn compare_sets(a: &[i64], b: &[i64]) -> Ordering {
    let Some(index) = a.iter().zip(b).position(|(a, b)| a != b) else {
        return Ordering::Equal;
    };
    let place = (a[index] ^ b[index]).trailing_zeros();
    let is_in_first = a[index] >> place & 1 == 1;
    let other = if is_in_first { b } else { a };
    let goes_on = other[index] >> place != 0 || other[index + 1..].iter().any(|&word| word != 0);
    if is_in_first == goes_on { Ordering::Less } else { Ordering::Greater }
}
