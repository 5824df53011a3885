//! Sets of values. How one is stored is private, and depends only on its members.

use super::{Nested, Value};
use crate::base::stoppable::{is_stopped, sorted_by};
use crate::base::{Result, limits};
use itertools::{Either, EitherOrBoth, Itertools};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

/// Integers from 0 up to this are stored as bits, since they are the labels of most graphs.
const BITS: i64 = 4096;

/// So few members are added to a set one by one.
const FEW: usize = 8;

#[derive(Clone)]
pub struct Set(Members);

#[derive(Clone)]
enum Members {
    Word(u64),
    /// Two or more, of which the last is not 0.
    Words(Arc<Words>),
    /// Some member is no bit.
    Sorted(Arc<Nested<Vec<Value>>>),
}

type Words = SmallVec<[u64; 4]>;

/// The order of `sort`, but strict: that one ties different functions with the same text.
fn order(a: &Value, b: &Value) -> Ordering {
    let hash = |value| FxBuildHasher.hash_one(value);
    a.cmp(b)
        .then_with(|| if a == b { Ordering::Equal } else { hash(a).cmp(&hash(b)) })
}

fn search(members: &[Value], wanted: &Value) -> Result<usize, usize> {
    members.binary_search_by(|member| order(member, wanted))
}

/// The word and the bit that stand for a member.
fn bit(value: &Value) -> Option<(usize, u64)> {
    if let Value::Int(number @ 0..BITS) = *value {
        Some((number as usize / 64, 1 << (number % 64)))
    } else {
        None
    }
}

fn ones(words: &[u64]) -> impl Iterator<Item = Value> {
    words.iter().zip(0..).flat_map(|(&word, index)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| Value::Int(64 * index + i64::from(rest.trailing_zeros())))
    })
}

impl Set {
    /// The set of these members, which may come in any order and repeat.
    pub fn of(members: impl IntoIterator<Item = Value>) -> Result<Self> {
        Self::gather(members.into_iter(), |members| {
            let mut members = sorted_by(members, &order);
            members.dedup_by(|a, b| !is_stopped() && a == b);
            members
        })
    }

    fn of_sorted(members: impl Iterator<Item = Value>) -> Result<Self> {
        Self::gather(members.take_while(|_| !is_stopped()), |members| members)
    }

    /// Keeps to bits for as long as it can. Failing that, `arrange` must sort the members and drop the repeats.
    fn gather(mut members: impl Iterator<Item = Value>, arrange: fn(Vec<Value>) -> Vec<Value>) -> Result<Self> {
        let mut words = Words::new();
        while let Some(member) = members.next() {
            let Some((index, bit)) = bit(&member) else {
                let members = arrange(ones(&words).chain([member]).chain(members).collect());
                limits::ITEMS.admit(members.len())?;
                return Ok(Self(Members::Sorted(Arc::new(Nested::of(members)?))));
            };
            words.resize(words.len().max(index + 1), 0);
            words[index] |= bit;
        }
        Ok(Self::of_words(words))
    }

    fn of_words(mut words: Words) -> Self {
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        Self(match words[..] {
            [] => Members::Word(0),
            [word] => Members::Word(word),
            _ => Members::Words(Arc::new(words)),
        })
    }

    /// The words, or else the members.
    fn stored(&self) -> Either<&[u64], &Nested<Vec<Value>>> {
        match &self.0 {
            Members::Word(word) => Either::Left(std::slice::from_ref(word)),
            Members::Words(words) => Either::Left(words),
            Members::Sorted(members) => Either::Right(members),
        }
    }

    /// The members, unless they are all small integers and stored as bits.
    pub(super) fn sorted_members(&self) -> Option<&Nested<Vec<Value>>> {
        self.stored().right()
    }

    pub fn len(&self) -> usize {
        self.stored()
            .either(|words| words.iter().map(|word| word.count_ones() as usize).sum(), |members| members.len())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.0, Members::Word(0))
    }

    /// The members, in the order of `sort`.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.stored().map_either(ones, |members| members.iter().cloned())
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.stored().either(
            |words| bit(value).is_some_and(|(index, bit)| words.get(index).is_some_and(|word| word & bit != 0)),
            |members| search(members, value).is_ok(),
        )
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        match self.by_words(other, |a, b| a & !b) {
            Some(outside) => outside.is_empty(),
            None => self.iter().all(|member| !is_stopped() && other.contains(&member)),
        }
    }

    pub fn union(&self, other: &Self) -> Result<Self> {
        self.clone().into_union(other)
    }

    /// The union, made in place if nothing else holds this set.
    pub fn into_union(mut self, other: &Self) -> Result<Self> {
        if let Some(union) = self.by_words(other, |a, b| a | b) {
            return Ok(union);
        }
        let (Members::Sorted(members), ..=FEW) = (&mut self.0, other.len()) else {
            return Self::of_sorted(self.iter().merge_join_by(other.iter(), order).map(EitherOrBoth::into_left));
        };
        for member in other.iter() {
            if let Err(place) = search(members, &member) {
                Arc::make_mut(members).insert(place, member)?;
            }
        }
        Ok(self)
    }

    pub fn difference(&self, other: &Self) -> Result<Self> {
        match (self.by_words(other, |a, b| a & !b), &self.0) {
            (Some(difference), _) => Ok(difference),
            (None, Members::Sorted(members)) if other.len() <= FEW => {
                let gone: SmallVec<[usize; FEW]> =
                    other.iter().filter_map(|member| search(members, &member).ok()).collect();
                Self::of_sorted((0..members.len()).filter(|at| !gone.contains(at)).map(|at| members[at].clone()))
            }
            _ => Self::of_sorted(self.iter().filter(|member| !is_stopped() && !other.contains(member))),
        }
    }

    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.by_words(other, |a, b| a & b).map(Ok).unwrap_or_else(|| {
            let (smaller, larger) = if self.len() <= other.len() { (self, other) } else { (other, self) };
            Self::of_sorted(smaller.iter().filter(|member| !is_stopped() && larger.contains(member)))
        })
    }

    #[inline]
    fn by_words(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Option<Self> {
        if let (Members::Word(a), Members::Word(b)) = (&self.0, &other.0) {
            return Some(Self(Members::Word(combine(*a, *b))));
        }
        let pairs = self
            .stored()
            .left()?
            .iter()
            .zip_longest(other.stored().left()?)
            .map(|pair| pair.or(&0, &0));
        Some(Self::of_words(pairs.map(|(a, b)| combine(*a, *b)).collect()))
    }

    pub(super) fn depth(&self) -> usize {
        self.stored().right().map_or(1, Nested::depth)
    }
}

impl Default for Set {
    fn default() -> Self {
        Self(Members::Word(0))
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        self.stored() == other.stored()
    }
}

impl Eq for Set {}

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stored().hash(state);
    }
}
