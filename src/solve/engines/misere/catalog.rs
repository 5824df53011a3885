//! The parts that play can reach in a misère sum, each simplified and then numbered, so that equal ones share a number.
//!
//! The rules are Conway's (*On Numbers and Games*, chapter 12), and hold in any sum of impartial games: `* + *` is 0,
//! and a game equals H if it has H's options and otherwise only moves that can be reversed to H.

use crate::base::{Budget, Count, Lease, Result, deeper, limits};
use crate::cgt::Player;
use crate::games::{HeapRules, Heaps, Kayles, KaylesRules, Named, Position};
use crate::solve::engines::kayles::components::{Components, MOST_KEYED, Region, choices_in};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::mex_of;
use crate::solve::solver::forms::parts;
use crate::solve::solver::line::repetition;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

/// A game with more options is not tried against the options of its options.
const MOST_OPTIONS_REVERSED: usize = 32;
/// A guess at what a part takes besides its options.
const BYTES_PER_PART: usize = 256;
/// And what one move of the line in hand takes on the stack.
const BYTES_PER_LEVEL: usize = 2048;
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
    /// Single heaps, and the positions of other games that are no sums, each after its followers.
    positions: IndexMap<Position, Parts, FxBuildHasher>,
    /// The positions whose options are being listed.
    line: IndexSet<Position, FxBuildHasher>,
    components: FxHashMap<(KaylesRules, Vec<u64>), Parts>,
    budget: Budget,
    lease: Lease,
}

impl Catalog {
    pub fn new(budget: &Budget) -> Self {
        let parts = IndexMap::from_iter([(vec![Parts::new()], Facts { nimber: 1, length: 1, most_parts: 1 })]);
        Self {
            parts,
            positions: Default::default(),
            line: Default::default(),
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

    #[inline(always)]
    pub fn options(&self, part: u32) -> &[Parts] {
        self.parts.get_index(part as usize).expect("parts are never removed").0
    }

    /// The parts that play in `sum` can reach, with its own, in order.
    pub fn followers(&self, sum: &[u32]) -> Vec<u32> {
        let mut found: IndexSet<u32, FxBuildHasher> = sum.iter().copied().collect();
        let mut done = 0;
        while let Some(&part) = found.get_index(done) {
            found.extend(self.options(part).iter().flatten());
            done += 1;
        }
        found.into_iter().sorted().collect()
    }

    /// The last position up to which all consist of the first so many parts.
    pub fn last_position_within(&self, parts: usize) -> Option<&Position> {
        let is_within = |sum: &Parts| sum.iter().all(|&part| (part as usize) < parts);
        let within = self.positions.iter().take_while(|(_, sum)| is_within(sum));
        within
            .last()
            .filter(|_| self.components.is_empty())
            .map(|(position, _)| position)
    }

    pub fn most_parts(&self, sum: &[u32]) -> usize {
        sum.iter().map(|&part| self.facts(part).most_parts).sum()
    }

    #[inline(always)]
    pub fn each_option(&self, sum: &[u32], mut visit: impl FnMut(Parts)) {
        for (place, &part) in sum.iter().enumerate().filter(|&(place, part)| sum.get(place + 1) != Some(part)) {
            let mut others = Parts::from_slice(sum);
            others.remove(place);
            for option in self.options(part) {
                visit(plus(Parts::from_slice(&others), option));
            }
        }
    }

    pub fn nim_heap(&mut self, size: &Count) -> Result<Parts> {
        self.whole(&Heaps::single(&HeapRules::Nim, size.clone()))
    }

    /// The parts of an impartial position of normal play, however long it takes to list them.
    pub fn whole(&mut self, position: &Position) -> Result<Parts> {
        let mut unlimited = usize::MAX;
        Ok(self
            .position(position, &mut unlimited)?
            .expect("the budget ends before the allowance"))
    }

    /// The same, but `None` if that takes more than are `allowed`: new options, or on a Kayles board new components.
    /// After `None` or an error, the catalog must not be used again.
    pub fn position(&mut self, position: &Position, allowed: &mut usize) -> Result<Option<Parts>> {
        let budget = self.budget.clone();
        let mut sum = Parts::new();
        for part in parts(position) {
            let mut pieces = Vec::new();
            if let Some(Heaps { rules, sizes }) = as_heaps(part) {
                for size in sizes {
                    pieces.push(self.piece(Heaps::single(&rules, size), allowed)?);
                }
            } else if let Some(game) = part.downcast::<Kayles>().filter(|game| game.alive.len() <= MOST_KEYED) {
                let mut board = Components::new(game, &budget);
                let components = board.after(None);
                pieces.push(self.components(&mut board, &components, allowed)?);
            } else {
                pieces.push(self.piece(part.clone(), allowed)?);
            }
            for piece in pieces {
                let Some(piece) = piece else { return Ok(None) };
                sum = plus(sum, &piece);
            }
        }
        Ok(Some(sum))
    }

    fn piece(&mut self, position: Position, allowed: &mut usize) -> Result<Option<Parts>> {
        if let Some(known) = self.positions.get(&position) {
            return Ok(Some(known.clone()));
        }
        let (place, is_new) = self.line.insert_full(position.clone());
        if !is_new {
            return Err(repetition(&self.line[place..].iter().cloned().collect_vec(), &self.budget));
        }
        limits::LINE.admit(place)?;
        self.lease.grow(BYTES_PER_LEVEL)?;
        let mut options = Vec::new();
        let refused = position.find_move(Player::Left, &self.budget.clone(), |option| {
            let Some(fewer) = allowed.checked_sub(1) else {
                return Ok(true);
            };
            *allowed = fewer;
            let sum = deeper(|| self.position(option, allowed))?;
            Ok(sum.map(|sum| options.push(sum)).is_none())
        })?;
        if refused.is_some() {
            return Ok(None);
        }
        self.lease.shrink(BYTES_PER_LEVEL);
        self.line.pop();
        let sum = self.game(options)?;
        self.positions.insert(position, sum.clone());
        Ok(Some(sum))
    }

    fn components(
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

/// The heaps of a heap game or of a nimber.
pub fn as_heaps(part: &Position) -> Option<Heaps> {
    let nim = || {
        Some(Heaps {
            rules: HeapRules::Nim,
            sizes: vec![part.downcast::<Named>()?.0.as_nimber()?],
        })
    };
    part.downcast().cloned().or_else(nim)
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
