//! The parts that play can reach in a misère sum, each simplified and then numbered, so that equal ones share a number.
//!
//! The rules are Conway's (*On Numbers and Games*, chapter 12), and hold in any sum of impartial games: `* + *` is 0,
//! and a game equals H if it has H's options and otherwise only moves that can be reversed to H.

use crate::base::{Budget, Count, Lease, Result, deeper};
use crate::cgt::Player;
use crate::games::{HeapRules, Heaps, KaylesRules, Position};
use crate::solve::engines::kayles::components::{Components, Region, choices_in};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::mex_of;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

/// A game with more options is not tried against the options of its options.
const MOST_OPTIONS_REVERSED: usize = 32;
/// A guess at what a part takes besides its options.
const BYTES_PER_PART: usize = 256;
const STAR: u32 = 0;

/// A sum: the numbers of its parts, in order.
pub type Parts = SmallVec<[u32; 12]>;

#[derive(Clone, Copy)]
pub struct Facts {
    /// In normal play.
    pub nimber: u32,
    /// The moves of its longest game.
    pub length: u32,
    /// No sum that play makes of it has more parts.
    pub most_parts: usize,
}

pub struct Catalog {
    /// By their sorted options.
    parts: IndexMap<Vec<Parts>, Facts, FxBuildHasher>,
    heaps: FxHashMap<(HeapRules, Count), Parts>,
    components: FxHashMap<(KaylesRules, Vec<u64>), Parts>,
    budget: Budget,
    lease: Lease,
}

impl Catalog {
    pub fn new(budget: &Budget) -> Self {
        let parts = IndexMap::from_iter([(vec![Parts::new()], Facts { nimber: 1, length: 1, most_parts: 1 })]);
        Self {
            parts,
            heaps: Default::default(),
            components: Default::default(),
            budget: budget.clone(),
            lease: budget.lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    #[inline(always)]
    pub fn facts(&self, part: u32) -> Facts {
        self.parts[part as usize]
    }

    pub fn most_parts(&self, sum: &[u32]) -> usize {
        sum.iter().map(|&part| self.facts(part).most_parts).sum()
    }

    #[inline(always)]
    pub fn each_option(&self, sum: &[u32], mut visit: impl FnMut(Parts)) {
        for (place, &part) in sum.iter().enumerate().filter(|&(place, part)| sum.get(place + 1) != Some(part)) {
            let mut others = Parts::from_slice(sum);
            others.remove(place);
            let (options, _) = self.parts.get_index(part as usize).expect("parts are never removed");
            for option in options.iter() {
                visit(plus(Parts::from_slice(&others), option));
            }
        }
    }

    pub fn heaps(&mut self, rules: &HeapRules, sizes: &[Count]) -> Result<Parts> {
        sizes
            .iter()
            .try_fold(Parts::new(), |sum, size| Ok(plus(sum, &self.heap(rules, size)?)))
    }

    fn heap(&mut self, rules: &HeapRules, size: &Count) -> Result<Parts> {
        let name = (rules.clone(), size.clone());
        if let Some(known) = self.heaps.get(&name) {
            return Ok(known.clone());
        }
        let mut options = Vec::new();
        let alone = Position::new(Heaps { rules: rules.clone(), sizes: vec![size.clone()] });
        alone.find_move(Player::Left, &self.budget.clone(), |option| {
            let Heaps { sizes, .. } = option.downcast().expect("heaps stay heaps");
            options.push(deeper(|| self.heaps(rules, sizes))?);
            Ok(false)
        })?;
        let sum = self.game(options)?;
        self.heaps.insert(name, sum.clone());
        Ok(sum)
    }

    /// `None` if play reaches more new components than `allowed`.
    pub fn components(
        &mut self,
        board: &mut Components<'_>,
        components: &[Region],
        allowed: &mut usize,
    ) -> Result<Option<Parts>> {
        let mut sum = Parts::new();
        for component in components {
            self.budget.check()?;
            let name = (board.game.rules, board.key(component));
            if !self.components.contains_key(&name) {
                let Some(fewer) = allowed.checked_sub(1) else {
                    return Ok(None);
                };
                *allowed = fewer;
                let mut options = Vec::new();
                for choice in choices_in(board.game, component) {
                    let left = board.split(component, Some(choice));
                    let Some(option) = deeper(|| self.components(board, &left, allowed))? else {
                        return Ok(None);
                    };
                    options.push(option);
                }
                let game = self.game(options)?;
                self.components.insert(name.clone(), game);
            }
            sum = plus(sum, &self.components[&name]);
        }
        Ok(Some(sum))
    }

    /// The game with these options.
    fn game(&mut self, mut options: Vec<Parts>) -> Result<Parts> {
        self.lease.grow(BYTES_PER_PART)?;
        options.sort_unstable();
        options.dedup();
        if options.is_empty() {
            return Ok(Parts::new());
        }
        if let Some(simpler) = self.simpler(&options) {
            mark("simplified part");
            return Ok(simpler);
        }
        options.shrink_to_fit();
        self.lease.grow(size_of_val(&options[..]))?;
        let of_parts = |option: &Parts| option.iter().map(|&part| self.facts(part)).collect_vec();
        let nimbers = options
            .iter()
            .map(|option| of_parts(option).iter().fold(0, |xor, of| xor ^ of.nimber));
        let longest = options
            .iter()
            .map(|option| of_parts(option).iter().map(|of| of.length).sum())
            .fold(0, u32::max);
        let most_parts = options.iter().map(|option| self.most_parts(option)).fold(1, usize::max);
        let facts = Facts {
            nimber: mex_of(&nimbers.collect_vec()),
            length: longest + 1,
            most_parts,
        };
        Ok(smallvec![self.parts.insert_full(options, facts).0 as u32])
    }

    fn simpler(&self, options: &[Parts]) -> Option<Parts> {
        if options.len() > MOST_OPTIONS_REVERSED {
            return None;
        }
        let options_of = |sum: &Parts| {
            let mut found = Vec::new();
            self.each_option(sum, |option| found.push(option));
            found
        };
        let replies = options.iter().map(options_of).collect_vec();
        let is_equal = |other: &Parts| {
            let others = options_of(other);
            // To equal 0, a game must also be a win for the player to move, as it is with a move to `*`.
            (!other.is_empty() || options.contains(&smallvec![STAR]))
                && others.iter().all(|option| options.binary_search(option).is_ok())
                && options
                    .iter()
                    .zip(&replies)
                    .all(|(option, back)| others.contains(option) || back.contains(other))
        };
        let with_star = options.iter().map(|option| plus(option.clone(), &[STAR]));
        with_star.chain(replies.iter().flatten().cloned()).unique().find(is_equal)
    }
}

#[inline(always)]
pub fn plus(mut sum: Parts, more: &[u32]) -> Parts {
    for &part in more {
        if part == STAR && sum.first() == Some(&STAR) {
            sum.remove(0);
        } else {
            sum.insert(sum.partition_point(|&other| other < part), part);
        }
    }
    sum
}
