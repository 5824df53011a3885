//! The nimbers of single heaps, tabulated in order of size until they are proved to repeat.
//!
//! In a subtraction game a nimber depends only on the last few, so one repeat of that many proves the period. In an octal
//! game a heap may split, and the repeat must be seen up to about twice the preperiod and period, plus the largest take: that
//! is the periodicity theorem of Guy and Smith.

use super::extended::{self, ExtendedCode};
use super::period::{Period, longest_repeat};
use super::sparse::Rarity;
use crate::base::{Budget, Count, Lease, Result, limits};
use crate::games::HeapRules;

/// The table, its mirror image and the search for a period, with room to grow.
const BYTES_PER_HEAP: usize = 12;

/// How many splits are compared at once, in vector registers.
const LANES: usize = 32;

pub struct Sequence {
    pub rules: HeapRules,
    budget: Budget,
    lease: Lease,
    /// The amounts that a move may take to leave no heap, one, and two.
    takes: [Vec<usize>; 3],
    nimbers: Vec<u16>,
    /// The nimbers from the end backwards, so that both halves of a split are read in the same direction.
    /// Its length is where the next search for a period is due.
    backwards: Vec<u16>,
    /// For each nimber, whether the heap at hand has an option with it. Its length is a power of two above them all.
    seen: Vec<bool>,
    rarity: Rarity,
    /// If the rules are such, this finds each nimber instead.
    extended: Option<ExtendedCode>,
    proved: Option<Period>,
}

impl Sequence {
    pub fn new(rules: &HeapRules, budget: &Budget) -> Self {
        // No table is ever long enough for a larger amount to matter.
        let amount = |take: Count| usize::try_from(take).unwrap_or(usize::MAX).min(usize::MAX / 2);
        let takes = [0, 1, 2].map(|left| rules.amounts().filter(|take| rules.allows(take, left)).map(amount).collect());
        Self {
            rules: rules.clone(),
            budget: budget.clone(),
            lease: budget.lease(),
            takes,
            nimbers: Vec::new(),
            backwards: Vec::new(),
            seen: vec![false],
            rarity: Rarity::default(),
            extended: match rules {
                HeapRules::Extended { digits, repeated } => Some(ExtendedCode::new(digits.clone(), *repeated)),
                _ => None,
            },
            proved: None,
        }
    }

    pub fn proved(&self) -> Option<Period> {
        self.proved
    }

    pub fn nimber(&mut self, size: &Count) -> Result<u16> {
        let small = usize::try_from(size).unwrap_or(usize::MAX);
        self.extend_past(small)?;
        Ok(match self.proved {
            Some(Period { period, preperiod }) if small >= preperiod => {
                self.nimbers[preperiod + (size - preperiod) % period]
            }
            _ => self.nimbers[small],
        })
    }

    /// The period, if a heap of this size is past the table that proves it.
    pub fn used_for(&mut self, size: &Count) -> Result<Option<Period>> {
        self.nimber(size)?;
        Ok(self.proved.filter(|_| *size >= Count::from(self.nimbers.len())))
    }

    pub fn period(&mut self) -> Result<Period> {
        loop {
            if self.extended.is_some() {
                // The table may be longer already, but the answer must not depend on earlier questions.
                let admitted = limits::EXTENDED_PERIOD.admit(self.nimbers.len());
                admitted.map_err(|error| error.with_advice(extended::ADVICE))?;
            }
            if let Some(proved) = self.proved {
                return Ok(proved);
            }
            self.extend_past(self.backwards.len())?;
        }
    }

    fn extend_past(&mut self, size: usize) -> Result<()> {
        self.budget.check()?;
        while self.proved.is_none() && self.nimbers.len() <= size {
            if self.nimbers.len() == self.backwards.len() {
                self.seek_period()?;
            } else {
                self.budget.check()?;
                self.push()?;
            }
        }
        Ok(())
    }

    /// Proves a period, or makes room up to the length at which a proof is next worth trying.
    fn seek_period(&mut self) -> Result<()> {
        let length = self.nimbers.len();
        let found = longest_repeat(&self.backwards);
        let largest_take = self.takes.iter().flatten().copied().max().unwrap_or(0);
        let first_repeat = found.preperiod.max(1) + found.period.max(1);
        // Without splits a nimber depends only on the last few. With them, this is the bound of Guy and Smith.
        let needed = largest_take
            + if self.takes[2].is_empty() {
                first_repeat + 1
            } else {
                2 * first_repeat
            };
        let needed = self.extended.as_ref().map_or(needed, |code| code.proving_length(found));
        if needed <= length {
            self.proved = Some(found);
            return Ok(());
        }
        let is_sparse = !self.takes[2].is_empty() && self.extended.is_none();
        let due = if is_sparse { needed.max(length + length / 8) } else { usize::MAX };
        let due = limits::TABULATED_HEAPS.admit(due.min(2 * length).max(length + 64))?;
        self.lease.grow((due - length) * BYTES_PER_HEAP)?;
        self.budget.count_positions((due - length) as u64);
        self.nimbers.reserve_exact(due - length);
        self.backwards.splice(..0, std::iter::repeat_n(0, due - length));
        if is_sparse {
            self.rarity = Rarity::fitting(&self.nimbers, self.seen.len());
        }
        Ok(())
    }

    /// Adds the nimber of the next heap.
    fn push(&mut self) -> Result<()> {
        let mex = match &mut self.extended {
            Some(code) => code.next(&self.nimbers, &mut self.lease)?,
            None => self.octal_mex(),
        };
        let size = self.nimbers.len();
        let nimber = limits::HEAP_NIMBER.admit(mex)? as u16;
        if mex == self.seen.len() {
            self.seen.resize(2 * mex, false);
        }
        let mirrored = self.backwards.len() - 1 - size;
        self.backwards[mirrored] = nimber;
        self.nimbers.push(nimber);
        self.rarity.note(size, nimber);
        Ok(())
    }

    fn octal_mex(&mut self) -> usize {
        let size = self.nimbers.len();
        let nimbers = &self.nimbers[..];
        let seen = &mut self.seen[..];
        let rests = |left: usize| self.takes[left].iter().map_while(move |&take| size.checked_sub(take));
        seen.fill(false);
        seen[0] = self.takes[0].binary_search(&size).is_ok();
        for rest in rests(1).filter(|&rest| rest > 0) {
            seen[usize::from(nimbers[rest])] = true;
        }
        for rest in rests(2) {
            self.rarity.mark_rare_splits(nimbers, rest, seen);
        }
        let is_option = |nimber: usize| {
            self.seen[nimber]
                || rests(2).any(|rest| self.rarity.may_be_unmarked(nimber, rest) && self.splits_to(rest, nimber as u16))
        };
        (0..self.seen.len()).take_while(|&nimber| is_option(nimber)).count()
    }

    /// Whether two heaps with `rest` sticks between them can have `nimber`.
    fn splits_to(&self, rest: usize, nimber: u16) -> bool {
        if rest < 2 {
            return false;
        }
        let (smaller, odd_smaller) = self.nimbers[1..=rest / 2].as_chunks::<LANES>();
        let (larger, odd_larger) = self.backwards[self.backwards.len() - rest..][..rest / 2].as_chunks::<LANES>();
        let hit = |a: &[u16], b: &[u16]| a.iter().zip(b).fold(false, |hit, (a, b)| hit | (a ^ b == nimber));
        smaller.iter().zip(larger).any(|(a, b)| hit(a, b)) || hit(odd_smaller, odd_larger)
    }
}
