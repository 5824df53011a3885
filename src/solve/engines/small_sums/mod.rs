//! The values of small parts and of their sums, which a search for the winner of a partisan game carries beside the large ones.
//!
//! Adding the values of all parts would be exact, but the value of a large one can be enormous. Those of small ones are few and
//! simple, so many positions share their sum, and it has fewer options than the parts have.

mod worth;

pub use worth::{MOVE, Margins, Worth};

use crate::base::digest::{Digest, Digester};
use crate::base::{Budget, Memo, Result};
use crate::cgt::{Canonical, Player, Thermographs};
use crate::solve::kernel::Interner;
use crate::solve::kernel::marks::mark;
use crate::solve::solver::Solver;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

/// The bytes of a `SmallSum` that a cache keeps alive.
pub const BYTES_PER_SUM: usize = 256;

pub struct SmallSum {
    pub value: Canonical,
    /// Equal numbers mean equal values. A value gets a new number once the interner has forgotten it.
    number: u64,
    /// To each player.
    pub worth: [Worth; 2],
    digest: OnceLock<Digest>,
}

impl SmallSum {
    /// The words that a sum takes in a key. A number holds only for this run, so a store names it by 127 bits of its digest.
    pub fn key_words(is_stored: bool) -> usize {
        1 + usize::from(is_stored)
    }

    /// Fills in those words, and leaves the lowest bit of the first clear.
    #[inline(always)]
    pub fn write_key(&self, key: &mut [u64]) {
        if let [low, high] = key {
            *low = (self.digest() as u64) << 1;
            *high = (self.digest() >> 64) as u64;
        } else {
            key[0] = self.number << 1;
        }
    }

    fn digest(&self) -> Digest {
        *self
            .digest
            .get_or_init(|| Digester::default().bytes(self.value.to_stored().to_string()).digest())
    }
}

/// What one thread remembers. It has its own copy of each sum, so that counting references costs little.
pub struct KnownSums<Part> {
    by_value: Memo<Canonical, Arc<SmallSum>>,
    parts: Memo<Part, Arc<SmallSum>>,
    /// These two go by the numbers of the terms.
    sums: Memo<(u64, u64), Arc<SmallSum>>,
    options: Memo<(u64, Player), Arc<[Arc<SmallSum>]>>,
    thermographs: Thermographs,
}

impl<Part: Eq + Hash> KnownSums<Part> {
    pub fn new(budget: &Budget) -> Self {
        let share = 16 * budget.most_threads();
        Self {
            by_value: Memo::new(budget, share),
            parts: Memo::new(budget, share),
            sums: Memo::new(budget, share),
            options: Memo::new(budget, share),
            thermographs: Thermographs::default(),
        }
    }
}

/// Works out the small sums of one game.
pub struct SmallSums<'a, Part> {
    pub value_of: &'a (dyn Fn(&Part) -> Result<Canonical> + Sync),
    pub numbers: &'a Interner<Canonical>,
    pub solver: &'a Solver,
    /// Whether worths are to be read off thermographs, which takes longer.
    pub has_thermographs: bool,
}

impl<Part: Eq + Hash> SmallSums<'_, Part> {
    pub fn of_value(&self, known: &mut KnownSums<Part>, value: Canonical) -> Result<Arc<SmallSum>> {
        if let Some(sum) = known.by_value.get(&value) {
            return Ok(sum.clone());
        }
        let mut heat = None;
        if self.has_thermographs && !value.is_numberish() {
            heat = Some(known.thermographs.of(&value, self.solver.budget())?);
        }
        let [left, right] = Player::BOTH.map(|player| Worth::of(&value, heat.as_ref(), player, self.solver.values()));
        let sum = Arc::new(SmallSum {
            number: self.numbers.number(&value),
            value: value.clone(),
            worth: [left?, right?],
            digest: OnceLock::new(),
        });
        known.by_value.insert(value, sum.clone(), BYTES_PER_SUM + sum.value.bytes())?;
        Ok(sum)
    }

    /// `sum` plus the value of `part`.
    pub fn add(&self, known: &mut KnownSums<Part>, sum: &SmallSum, part: Part) -> Result<Arc<SmallSum>> {
        // Most sums are known. This finds them without cloning the term, whose count of owners all threads share.
        if let Some(term) = known.parts.get(&part)
            && let Some(total) = known.sums.get(&(sum.number, term.number))
        {
            return Ok(total.clone());
        }
        let term = match known.parts.get(&part) {
            Some(term) => term.clone(),
            None => {
                mark("valued component");
                let term = self.of_value(known, (self.value_of)(&part)?)?;
                known.parts.insert(part, term.clone(), BYTES_PER_SUM)?;
                term
            }
        };
        let terms = (sum.number, term.number);
        if let Some(total) = known.sums.get(&terms) {
            return Ok(total.clone());
        }
        let total = self.of_value(known, self.solver.values().add(&sum.value, &term.value)?)?;
        known.sums.insert(terms, total.clone(), BYTES_PER_SUM)?;
        Ok(total)
    }

    pub fn options(&self, known: &mut KnownSums<Part>, sum: &SmallSum, player: Player) -> Result<Arc<[Arc<SmallSum>]>> {
        if let Some(options) = known.options.get(&(sum.number, player)) {
            return Ok(options.clone());
        }
        let options = sum.value.options(player).map(|option| self.of_value(known, option));
        let options: Arc<[_]> = options.collect::<Result<_>>()?;
        known
            .options
            .insert((sum.number, player), options.clone(), options.len() * BYTES_PER_SUM)?;
        Ok(options)
    }
}
