//! Impartial games in misère play: their canonical forms and their genus, after chapter 12 of Conway's *On Numbers and
//! Games*.

use crate::base::{Budget, Lease, Result, deeper, limits};
use indexmap::IndexMap;
use itertools::{Either, Itertools};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt;
use std::hash::BuildHasher;

/// About what one entry of a table takes, besides its options.
const BYTES_PER_ENTRY: usize = 200;

/// A canonical form. Games that are equal in misère play have the same one, within one `MisereForms`.
/// A form comes after its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MisereForm {
    Heap(usize),
    /// Any other, by its place in the table.
    Tree(usize),
}

use MisereForm::{Heap, Tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    /// The nimber in normal play.
    pub nimber: usize,
    /// The misère nimbers beside 0, 1, 2, … heaps of two. The last two repeat for ever.
    pub exponents: Vec<usize>,
}

struct Facts {
    genus: Genus,
    /// The height and a hash of the tree, which put forms in an order that does not depend on the table.
    rank: (usize, u64),
}

pub struct MisereForms<'a> {
    budget: &'a Budget,
    lease: Lease,
    /// By their options, in order.
    trees: IndexMap<Vec<MisereForm>, Facts, FxBuildHasher>,
    sums: FxHashMap<[MisereForm; 2], MisereForm>,
}

impl<'a> MisereForms<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            lease: budget.lease(),
            trees: IndexMap::default(),
            sums: FxHashMap::default(),
        }
    }

    fn listed(&self, tree: usize) -> &[MisereForm] {
        self.trees.get_index(tree).map_or(&[], |(options, _)| options)
    }

    fn options(&self, form: MisereForm) -> impl Iterator<Item = MisereForm> {
        match form {
            Heap(size) => Either::Left((0..size).map(Heap)),
            Tree(tree) => Either::Right(self.listed(tree).iter().copied()),
        }
    }

    fn has_option(&self, form: MisereForm, option: MisereForm) -> bool {
        match form {
            Heap(_) => option < form,
            Tree(tree) => self.listed(tree).binary_search(&option).is_ok(),
        }
    }

    fn rank(&self, form: MisereForm) -> (usize, u64) {
        match form {
            Heap(size) => (size, 0),
            Tree(tree) => self.trees[tree].rank,
        }
    }

    /// The options, tallest first, as the books list them.
    pub fn ranked_options(&self, form: MisereForm) -> Vec<MisereForm> {
        self.options(form).sorted_by_key(|&option| self.rank(option)).rev().collect()
    }

    pub fn genus(&self, form: MisereForm) -> Genus {
        match form {
            Heap(size @ ..2) => Genus { nimber: size, exponents: vec![size ^ 1, size ^ 2, size] },
            Heap(size) => Genus { nimber: size, exponents: vec![size, size ^ 2] },
            Tree(tree) => self.trees[tree].genus.clone(),
        }
    }

    /// The canonical form of the game with these options.
    pub fn with_options(&mut self, mut options: Vec<MisereForm>) -> Result<MisereForm> {
        self.budget.check()?;
        options.sort_unstable();
        options.dedup();
        if options.last().is_none_or(|&last| last == Heap(options.len() - 1)) {
            return Ok(Heap(options.len()));
        }
        if let Some(known) = self.trees.get_index_of(&options).map(Tree).or_else(|| self.simpler(&options)) {
            return Ok(known);
        }
        self.lease.grow(BYTES_PER_ENTRY + size_of_val(&options[..]))?;
        let ranks = options.iter().map(|&option| self.rank(option)).sorted().collect_vec();
        let rank = (ranks[ranks.len() - 1].0 + 1, FxBuildHasher.hash_one(&ranks));
        let genus = Genus::above(&options.iter().map(|&option| self.genus(option)).collect_vec());
        Ok(Tree(self.trees.insert_full(options, Facts { genus, rank }).0))
    }

    /// The form with some of `options`, to which all the others can be reversed. The last is always one of the others.
    fn simpler(&self, options: &[MisereForm]) -> Option<MisereForm> {
        let is_won = || options.iter().any(|&option| self.genus(option).exponents[0] == 0);
        self.options(*options.last()?).find(|&simpler| {
            options.iter().all(|&option| self.has_option(simpler, option) || self.has_option(option, simpler))
                && self.options(simpler).all(|option| options.binary_search(&option).is_ok())
                // The proviso: a player with no move wins, so only a won game can stand for the empty one.
                && (simpler != Heap(0) || is_won())
        })
    }

    pub fn add(&mut self, a: MisereForm, b: MisereForm) -> Result<MisereForm> {
        let key = [a.min(b), a.max(b)];
        match key {
            [Heap(0), other] => return Ok(other),
            [Heap(1), Heap(size)] => return Ok(Heap(size ^ 1)),
            _ if let Some(&known) = self.sums.get(&key) => return Ok(known),
            _ => {}
        }
        self.lease.grow(BYTES_PER_ENTRY)?;
        let mut options = Vec::new();
        for (moved, other) in [(a, b), (b, a)] {
            for option in self.options(moved).collect_vec() {
                options.push(deeper(|| self.add(option, other))?);
            }
        }
        let sum = self.with_options(options)?;
        self.sums.insert(key, sum);
        Ok(sum)
    }
}

impl MisereForm {
    pub fn heap(size: impl TryInto<usize>) -> Result<Self> {
        limits::NIMBER_OPTIONS.admit(size).map(Heap)
    }
}

impl Genus {
    fn exponent(&self, twos: usize) -> usize {
        let repeats_from = self.exponents.len() - 2;
        self.exponents[twos.checked_sub(repeats_from).map_or(twos, |past| repeats_from + past % 2)]
    }

    /// The genus of a game whose options, of which it has some, have these.
    fn above(options: &[Self]) -> Self {
        let settled = options.iter().map(|option| option.exponents.len()).fold(2, usize::max);
        let mut exponents: Vec<usize> = Vec::new();
        let repeats = |exponents: &[usize]| matches!(exponents, [.., before, _, last] if before == last);
        while exponents.len() <= settled || !repeats(&exponents) {
            // A move in a heap of two leaves nothing of it, or a star, which changes the last bit.
            let in_heaps = exponents.last().into_iter().flat_map(|&fewer| [fewer, fewer ^ 1]);
            let next = mex(options.iter().map(|option| option.exponent(exponents.len())).chain(in_heaps));
            exponents.push(next);
        }
        while repeats(&exponents) {
            exponents.pop();
        }
        Self {
            nimber: mex(options.iter().map(|option| option.nimber)),
            exponents,
        }
    }

    /// What stands above the nimber: its digits, or with commas if some have two.
    pub fn superscript(&self) -> String {
        if self.exponents.iter().all(|&exponent| exponent < 10) {
            self.exponents.iter().join("")
        } else {
            format!("({})", self.exponents.iter().join(","))
        }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}^{}", self.nimber, self.superscript())
    }
}

fn mex(numbers: impl Iterator<Item = usize>) -> usize {
    numbers
        .sorted_unstable()
        .dedup()
        .enumerate()
        .take_while(|(index, number)| index == number)
        .count()
}
