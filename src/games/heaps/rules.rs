//! What a move may do to one heap.

use crate::base::text::{abbreviated, quoted};
use crate::base::{Count, Error, Result, counts};
use crate::games::Move;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeapRules {
    Nim,
    /// The amounts that a move may take: positive, and in increasing order.
    Subtraction(Arc<[Count]>),
    /// Digit k has bit h if a move may take k sticks and leave h heaps. Zeros at the end are dropped.
    Octal(Arc<[u8]>),
    /// The same, where some move may leave three heaps, or the digits go on for ever as `repeated`.
    Extended {
        digits: Arc<[u8]>,
        repeated: u8,
    },
}

impl HeapRules {
    pub fn subtraction(mut amounts: Vec<Count>) -> Result<Self> {
        amounts.sort();
        amounts.dedup();
        if amounts.first().is_some_and(Count::is_zero) {
            return Err(Error::mistake("a move cannot take 0 sticks, because the game would never end"));
        }
        Ok(Self::Subtraction(amounts.into()))
    }

    pub fn octal(code: &str) -> Result<Self> {
        let (mut digits, repeated) = read_code(code).ok_or_else(|| {
            Error::mistake(format!("expected the code of a heap game, found {}", quoted(&abbreviated(code, 60))))
                .with_advice("a code is written as \"0.77\" for Kayles, \"4.07\", \"0.3F\" or \"0.1[3]\"")
        })?;
        while digits.len() > 1 && digits.last() == Some(&repeated) {
            digits.pop();
        }
        let is_octal = repeated == 0 && digits.iter().all(|&digit| digit < 8);
        Ok(if is_octal {
            Self::Octal(digits.into())
        } else {
            Self::Extended { digits: digits.into(), repeated }
        })
    }

    /// Bit h is set if a move may take `take` sticks and leave h heaps.
    pub(super) fn digit(&self, take: &Count) -> u8 {
        let listed = |digits: &[u8]| usize::try_from(take).ok().and_then(|at| digits.get(at).copied());
        match self {
            Self::Nim => 3 * u8::from(!take.is_zero()),
            Self::Subtraction(amounts) => 3 * u8::from(amounts.binary_search(take).is_ok()),
            Self::Octal(digits) => listed(digits).unwrap_or(0),
            Self::Extended { digits, repeated } => listed(digits).unwrap_or(*repeated),
        }
    }

    /// The amounts that the rules name one by one, in increasing order.
    pub fn amounts(&self) -> Box<dyn Iterator<Item = Count> + '_> {
        match self {
            Self::Nim => Box::new(std::iter::empty()),
            Self::Subtraction(amounts) => Box::new(amounts.iter().cloned()),
            Self::Octal(digits) | Self::Extended { digits, .. } => {
                Box::new(digits.iter().positions(|&digit| digit > 0).map(Count::from))
            }
        }
    }

    /// The amounts that a move may take from `heap`, in increasing order.
    pub fn takes<'a>(&'a self, heap: &'a Count) -> impl Iterator<Item = Count> + 'a {
        let end = heap + 1u8;
        let any_from = match self {
            Self::Nim => Count::ONE,
            Self::Extended { digits, repeated: 1 } => heap.clone().max(digits.len().into()),
            Self::Extended { digits, repeated: 2.. } => digits.len().into(),
            _ => end.clone(),
        };
        self.amounts().take_while(move |take| take <= heap).chain(counts(any_from, end))
    }

    /// Whether a move may take `take` sticks and leave so many heaps, from none to three.
    pub fn allows(&self, take: &Count, heaps_left: u8) -> bool {
        self.digit(take) >> heaps_left & 1 == 1
    }

    /// The ways to split `count` heaps off what is left of `heap` after taking `take`. With a `horizon`, only those in
    /// which no heap is more than that above the one before.
    pub fn splits(
        &self,
        heap: &Count,
        take: &Count,
        count: u8,
        horizon: Option<usize>,
    ) -> Box<dyn Iterator<Item = Splits>> {
        let rest = heap - take;
        let sizes = move |least: Count, most: Count| {
            let most = horizon.map_or(most.clone(), |horizon| most.min(&least + horizon));
            counts(least, most + 1u8)
        };
        match count {
            _ if !self.allows(take, count + u8::from(!rest.is_zero())) => Box::new(std::iter::empty()),
            0 => Box::new(std::iter::once(Splits::new())),
            1 => Box::new(sizes(Count::ONE, rest >> 1).map(|split| smallvec![split])),
            _ => Box::new(sizes(Count::ONE, &rest / 3u8).flat_map(move |first| {
                sizes(first.clone(), (&rest - &first) >> 1).map(move |second| smallvec![first.clone(), second])
            })),
        }
    }

    /// Each move on the heap with this index and size.
    pub fn moves<'a>(&'a self, heap: usize, size: &'a Count) -> impl Iterator<Item = Move> + 'a {
        self.takes(size).flat_map(move |take| {
            let most = (self.digit(&take) | 2).ilog2() as u8;
            (0..most).flat_map(move |count| {
                let take = take.clone();
                self.splits(size, &take, count, None)
                    .map(move |splits| Move::on_heap(heap, &take, &splits))
            })
        })
    }
}

/// The sizes of the heaps that a move splits off, in increasing order. The heap that stays is no smaller.
pub type Splits = SmallVec<[Count; 2]>;

/// The digits of a code, from the one before its point, and the digit in brackets or else 0.
fn read_code(code: &str) -> Option<(Vec<u8>, u8)> {
    let digits = |text: &str| {
        text.chars()
            .map(|digit| Some(digit.to_digit(16)? as u8))
            .collect::<Option<Vec<u8>>>()
    };
    let (whole, places) = code.split_once('.').filter(|(_, places)| !places.is_empty())?;
    let (places, repeated) = places
        .strip_suffix(']')
        .map_or(Some((places, "0")), |rest| rest.split_once('['))?;
    match (&digits(if whole.is_empty() { "0" } else { whole })?[..], &digits(repeated)?[..]) {
        // A move that takes nothing must split the heap, or the game would never end.
        (&[whole], &[repeated]) if whole & 3 == 0 => Some(([vec![whole], digits(places)?].concat(), repeated)),
        _ => None,
    }
}

impl Move {
    pub fn on_heap(heap: usize, take: &Count, splits: &[Count]) -> Self {
        match splits {
            [first, second] => Self::HeapInThree(heap, Box::new([take, first, second].map(Count::clone))),
            _ => Self::Heap {
                heap,
                take: take.clone(),
                split: splits.first().cloned().unwrap_or_default(),
            },
        }
    }

    /// The arguments of `on_heap`.
    pub fn heap_parts(&self) -> Option<(usize, &Count, &[Count])> {
        match self {
            Self::Heap { heap, take, split } if split.is_zero() => Some((*heap, take, &[])),
            Self::Heap { heap, take, split } => Some((*heap, take, std::slice::from_ref(split))),
            Self::HeapInThree(heap, amounts) => Some((*heap, &amounts[0], &amounts[1..])),
            _ => None,
        }
    }
}
