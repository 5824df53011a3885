//! A part with its states packed into words.
//!
//! A block's count is `residue + unit * level`, where the unit divides every amount that a move takes from it. Only
//! the level is stored, so a block that is always taken whole costs one bit.

use super::compiled::{self, Compiled};
use super::parts::{Part, Split, live_shares};
use super::twins;
use crate::base::digest::Digester;
use crate::base::{Budget, Count, Result};
use crate::games::occupation::{Occupation, Test};
use crate::games::{Flow, Game};
use crate::solve::kernel::marks::mark;
use dashu_base::Gcd;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

/// Leaves room to add two levels.
pub const LEVEL_BITS: u32 = 62;

pub type State = SmallVec<[u64; 2]>;

/// Where a level is stored.
#[derive(Clone, Copy, Default, Hash)]
pub struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn set(self, state: &mut [u64], level: u64) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | level << self.shift;
    }
}

/// A block of the part.
#[derive(Hash)]
pub struct Slot {
    pub block: usize,
    pub unit: Count,
    pub residue: Count,
    /// The level when the part was packed.
    pub level: u64,
    /// Whether the states depend on it.
    pub is_constrained: bool,
    pub field: Field,
}

/// A share of a move, in levels.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cut {
    pub slot: usize,
    pub least: u64,
    pub most: u64,
}

pub struct PackedPart {
    /// The position that was packed. The states are those that play in the part can reach from it.
    pub origin: Occupation,
    pub slots: Vec<Slot>,
    pub moves: Vec<Vec<Cut>>,
    /// Classes of interchangeable slots, whose levels a state keeps in order.
    pub twins: Vec<Vec<usize>>,
    pub words: usize,
    /// No state has more options.
    pub most_options: u64,
    /// Each condition's index, with its code for machine words if it has any.
    conditions: Vec<(usize, Option<Compiled>)>,
}

impl PackedPart {
    /// `None` if some level does not fit a word.
    pub fn of(game: &Occupation, part: &Part, budget: &Budget) -> Result<Option<Self>> {
        let Some((mut slots, moves)) = in_levels(game, part) else {
            return Ok(None);
        };
        let twins = twins::classes(game, part, &slots, &moves, budget)?;
        let words = lay_out(&mut slots, &twins, budget);
        let compile = |&index: &usize| match &game.rules.conditions[index].test {
            Test::Formula(formula) => (index, compiled::compile(formula, &slots, &game.counts)),
            Test::Predicate(_) => (index, None),
        };
        let conditions = part.conditions.iter().map(compile).collect();
        let highest = slots.iter().map(|slot| slot.level).max().unwrap_or(0);
        let amounts = |cut: &Cut| cut.most.min(highest).saturating_sub(cut.least) + 1;
        let options = moves.iter().map(|cuts| cuts.iter().map(amounts).fold(1, u64::saturating_mul));
        let most_options = options.fold(0, u64::saturating_add);
        Ok(Some(Self {
            origin: game.clone(),
            slots,
            moves,
            twins,
            words,
            most_options,
            conditions,
        }))
    }

    /// Whether `part` of a later position is one of the states.
    pub fn covers(&self, game: &Occupation, part: &Part, split: &Split) -> bool {
        let is_reached = |slot: &Slot| {
            let count = &game.counts[slot.block];
            *count <= self.origin.counts[slot.block]
                && count % &slot.unit == slot.residue
                && (!split.is_live[slot.block] || part.blocks.binary_search(&slot.block).is_ok())
        };
        let has_slot = |block: usize| slot_of(&self.slots, block).is_some();
        let is_settled = |block: usize| has_slot(block) || game.counts[block] == self.origin.counts[block];
        let mut read = self
            .conditions
            .iter()
            .flat_map(|(index, _)| &self.origin.rules.conditions[*index].blocks);
        std::sync::Arc::ptr_eq(&self.origin.rules, &game.rules)
            && part.blocks.iter().all(|&block| has_slot(block))
            && self.slots.iter().all(is_reached)
            && read.all(|&block| is_settled(block))
            && (game.rules.listed.is_none() || (0..game.counts.len()).all(is_settled))
    }

    /// See `Space::identify`. A condition that is no formula has no name here.
    pub fn identify(&self, name: &mut Digester, budget: &Budget) -> bool {
        name.item((&self.slots, &self.moves, &self.twins, self.conditions.iter().map(|pair| pair.0).collect_vec()));
        self.origin
            .rules
            .conditions
            .iter()
            .all(|condition| matches!(condition.test, Test::Formula(_)))
            && self.origin.script(budget).map(|text| name.bytes(text)).is_ok()
    }

    pub fn pack(&self, counts: &[Count]) -> State {
        let mut state = smallvec![0; self.words];
        for slot in &self.slots {
            let level = u64::try_from(&counts[slot.block] / &slot.unit).expect("levels only fall");
            slot.field.set(&mut state, level);
        }
        self.sort_twins(&mut state);
        state
    }

    fn unpack(&self, state: &[u64]) -> Vec<Count> {
        let mut counts = self.origin.counts.clone();
        for slot in self.slots.iter() {
            counts[slot.block] = &slot.unit * slot.field.get(state) + &slot.residue;
        }
        counts
    }

    /// What a cut of a fixed amount subtracts from its word. One that never fits has only its lowest bits there.
    pub fn amount_in_word(&self, cut: &Cut) -> u64 {
        let Field { shift, mask, .. } = self.slots[cut.slot].field;
        (cut.most & mask) << shift
    }

    #[inline]
    pub fn sort_twins(&self, state: &mut [u64]) {
        for class in &self.twins {
            let fields = || class.iter().map(|&slot| self.slots[slot].field);
            let mut levels: SmallVec<[u64; 16]> = fields().map(|field| field.get(state)).collect();
            levels.sort_unstable();
            for (field, level) in fields().zip(levels) {
                field.set(state, level);
            }
        }
    }

    #[inline]
    pub fn is_state(&self, state: &[u64]) -> Result<bool> {
        let rules = &self.origin.rules;
        let mut counts = None;
        if rules.listed.is_some() && !rules.is_listed(counts.insert(self.unpack(state))) {
            return Ok(false);
        }
        for (index, code) in &self.conditions {
            let holds = match code.as_ref().and_then(|code| code(state)) {
                Some(truth) => truth != 0,
                None => rules.conditions[*index].holds(counts.get_or_insert_with(|| self.unpack(state)))?,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Shows `visit` each option, perhaps more than once, until it breaks.
    pub fn each_option(
        &self,
        state: &State,
        budget: &Budget,
        mut visit: impl FnMut(&mut State) -> Result<Flow>,
    ) -> Result<Flow> {
        let field = |cut: &Cut| self.slots[cut.slot].field;
        let mut option = State::from_slice(state);
        for cuts in self
            .moves
            .iter()
            .filter(|cuts| cuts.iter().all(|cut| field(cut).get(state) >= cut.least))
        {
            // The largest amounts come first, since they lead to the smallest games.
            let largest = |cut: &Cut| cut.most.min(field(cut).get(state));
            let mut amounts: SmallVec<[u64; 4]> = cuts.iter().map(largest).collect();
            loop {
                budget.check()?;
                option.copy_from_slice(state);
                for (cut, amount) in cuts.iter().zip(&amounts) {
                    option[field(cut).word] -= amount << field(cut).shift;
                }
                if self.is_state(&option)? {
                    self.sort_twins(&mut option);
                    if visit(&mut option)?.is_break() {
                        return Ok(Flow::Break(()));
                    }
                }
                let Some(at) = cuts.iter().zip(&amounts).position(|(cut, amount)| *amount > cut.least) else {
                    break;
                };
                amounts[at] -= 1;
                for (amount, cut) in amounts.iter_mut().zip(&cuts[..at]) {
                    *amount = largest(cut);
                }
            }
        }
        Ok(Flow::Continue(()))
    }
}

pub fn slot_of(slots: &[Slot], block: usize) -> Option<usize> {
    slots.binary_search_by_key(&block, |slot| slot.block).ok()
}

fn in_levels(Occupation { rules, counts }: &Occupation, part: &Part) -> Option<(Vec<Slot>, Vec<Vec<Cut>>)> {
    let shares = |&listed: &usize| live_shares(&rules.moves.shapes()[listed], counts);
    let place = |block: usize| part.blocks.binary_search(&block).ok();
    let mut units = vec![Count::ZERO; part.blocks.len()];
    for share in part.moves.iter().flat_map(shares) {
        let unit = &mut units[place(share.block)?];
        *unit = if share.is_exact() { (&*unit).gcd(&share.least) } else { Count::ONE };
    }
    let mut slots = Vec::new();
    for (&block, unit) in part.blocks.iter().zip(units) {
        let level = u64::try_from(&counts[block] / &unit)
            .ok()
            .filter(|level| level >> LEVEL_BITS == 0)?;
        let residue = &counts[block] % &unit;
        let is_constrained = rules.listed.is_some();
        slots.push(Slot {
            block,
            unit,
            residue,
            level,
            is_constrained,
            field: Field::default(),
        });
    }
    let read = part.conditions.iter().flat_map(|&index| &rules.conditions[index].blocks);
    for slot in read.filter_map(|&block| place(block)) {
        slots[slot].is_constrained = true;
    }
    let cuts = |listed| {
        let cuts = shares(listed).filter_map(|share| {
            let slot = place(share.block)?;
            let level = |amount: &Count| u64::try_from(amount / &slots[slot].unit).unwrap_or(u64::MAX);
            Some(Cut {
                slot,
                least: level(&share.least),
                most: share.most.as_ref().map_or(u64::MAX, level),
            })
        });
        cuts.collect_vec()
    };
    let moves = part.moves.iter().map(cuts).unique().collect();
    Some((slots, moves))
}

/// Gives each slot a field within one word, wide enough for the level of any of its twins. Returns the words used.
fn lay_out(slots: &mut [Slot], twins: &[Vec<usize>], budget: &Budget) -> usize {
    let mut highest = slots.iter().map(|slot| slot.level).collect_vec();
    for class in twins {
        let level = class.iter().fold(0, |level, &slot| highest[slot].max(level));
        for &slot in class.iter() {
            highest[slot] = level;
        }
    }
    let mut word = 0;
    let mut shift = 0;
    for (slot, level) in slots.iter_mut().zip(highest) {
        let width = level.max(1).ilog2() + 1;
        if shift > 0 && shift + width > budget.tuning().occupation_bits_per_word as u32 {
            mark("several words");
            word += 1;
            shift = 0;
        }
        slot.field = Field { word, shift, mask: (1 << width) - 1 };
        shift += width;
    }
    word + 1
}
