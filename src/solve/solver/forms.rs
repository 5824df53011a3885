//! Game trees up to isomorphism, with options as sets.

use super::Solver;
use crate::base::text::{abbreviated, quoted};
use crate::base::{Budget, Count, Lease, Result, deeper, limits};
use crate::cgt::{Canonical, Player};
use crate::games::{HeapRules, Heaps, Misere, Named, Negative, Position, Sum};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A guess at what one remembered position takes, besides its options.
const BYTES_PER_POSITION: usize = 256;

/// A tree. Identical positions have the same one, within one `Forms`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Form {
    /// The tree of a Nim heap.
    Heap(Count),
    /// The canonical tree of a number other than 0.
    Number(RBig),
    /// Any other, by its place in the table.
    Tree(usize),
}

impl Form {
    pub const ZERO: Self = Self::Heap(Count::ZERO);

    fn number(number: RBig) -> Self {
        if number.is_zero() { Self::ZERO } else { Self::Number(number) }
    }

    fn as_number(&self) -> Option<RBig> {
        match self {
            Self::Number(number) => Some(number.clone()),
            _ => (*self == Self::ZERO).then_some(RBig::ZERO),
        }
    }

    /// The form of a position whose tree is known without walking it.
    pub fn evident(position: &Position) -> Option<Self> {
        if let Some(Named(value)) = position.downcast() {
            return value
                .as_nimber()
                .map(Self::Heap)
                .or_else(|| value.as_number().map(Self::Number));
        }
        if let Some(Heaps { rules: HeapRules::Nim, sizes }) = position.downcast() {
            let only = sizes.iter().filter(|size| !size.is_zero()).at_most_one().ok()?;
            return Some(Self::Heap(only.cloned().unwrap_or_default()));
        }
        if let Some(Negative(original)) = position.downcast() {
            return Some(Self::number(-original.downcast::<Named>()?.0.as_number()?));
        }
        let parts = position.downcast::<Sum>()?.parts().iter().map(Self::evident);
        parts
            .filter(|form| *form != Some(Self::ZERO))
            .at_most_one()
            .ok()?
            .unwrap_or(Some(Self::ZERO))
    }

    /// The heap or number that has exactly these sorted options.
    fn with_options([left, right]: &[Vec<Self>; 2]) -> Option<Self> {
        if left == right {
            let is_heap = left.iter().enumerate().all(|(size, option)| *option == Self::Heap(size.into()));
            return is_heap.then(|| Self::Heap(left.len().into()));
        }
        let number = match (&left[..], &right[..]) {
            ([low], []) => low.as_number()? + RBig::ONE,
            ([], [high]) => high.as_number()? - RBig::ONE,
            ([low], [high]) => (low.as_number()? + high.as_number()?) / RBig::from(2),
            _ => return None,
        };
        let has = |player, side: &[Self]| Self::number_option(&number, player).as_slice() == side;
        (has(Player::Left, left) && has(Player::Right, right)).then(|| Self::number(number))
    }

    fn number_option(number: &RBig, player: Player) -> Option<Self> {
        Canonical::number(number)
            .ok()?
            .options(player)
            .next()?
            .as_number()
            .map(Self::number)
    }
}

pub struct Forms<'a> {
    budget: &'a Budget,
    lease: Lease,
    known: FxHashMap<Position, Form>,
    trees: IndexSet<[Vec<Form>; 2], FxBuildHasher>,
}

impl<'a> Forms<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            lease: budget.lease(),
            known: FxHashMap::default(),
            trees: IndexSet::default(),
        }
    }

    pub fn of(&mut self, position: &Position) -> Result<Form> {
        let position = &tidied(position)?;
        if let Some(known) = Form::evident(position).or_else(|| self.known.get(position).cloned()) {
            return Ok(known);
        }
        self.lease.grow(BYTES_PER_POSITION)?;
        let left = self.options(position, Player::Left)?;
        let right = if position.is_impartial() {
            left.clone()
        } else {
            self.options(position, Player::Right)?
        };
        let sides = [left, right];
        let form = Form::with_options(&sides).unwrap_or_else(|| Form::Tree(self.trees.insert_full(sides).0));
        self.known.insert(position.clone(), form.clone());
        Ok(form)
    }

    /// The forms of the options of `player`, sorted, each once.
    fn options(&mut self, position: &Position, player: Player) -> Result<Vec<Form>> {
        let mut forms = Vec::new();
        position.find_move(player, self.budget, |option| {
            self.lease.grow(2 * size_of::<Form>())?;
            forms.push(deeper(|| self.of(option))?);
            Ok(false)
        })?;
        forms.sort_unstable();
        forms.dedup();
        Ok(forms)
    }

    /// The options of `player` in a form.
    pub fn options_of(&self, form: &Form, player: Player) -> Result<Vec<Form>> {
        Ok(match form {
            Form::Heap(size) => (0..limits::NIMBER_OPTIONS.admit(size)?)
                .map(|size| Form::Heap(size.into()))
                .collect(),
            Form::Number(number) => Form::number_option(number, player).into_iter().collect(),
            Form::Tree(index) => self.trees[*index][player as usize].clone(),
        })
    }

    /// A bound on how many forms play can reach from `starts`, with these and 0.
    pub fn most_followers(&self, starts: &[Form]) -> usize {
        let mut heaps = 1;
        let mut numbers = 0usize;
        for form in self.trees.iter().flatten().flatten().chain(starts).unique() {
            match form {
                Form::Heap(size) => heaps = heaps.max(usize::try_from(size + 1u8).unwrap_or(usize::MAX)),
                Form::Number(number) => {
                    let integers = usize::try_from(number.trunc().unsigned_abs() + 1u8).unwrap_or(usize::MAX);
                    numbers = numbers.saturating_add(integers).saturating_add(number.denominator().bit_len());
                }
                Form::Tree(_) => {}
            }
        }
        self.trees.len().saturating_add(heaps).saturating_add(numbers)
    }

    /// Whether `player` can move from `position` to this form.
    fn reaches(&mut self, position: &Position, player: Player, form: &Form) -> Result<bool> {
        if let Some(Form::Heap(size)) = Form::evident(position) {
            return Ok(matches!(form, Form::Heap(smaller) if *smaller < size));
        }
        Ok(position
            .find_move(player, self.budget, |option| Ok(self.of(option)? == *form))?
            .is_some())
    }

    /// A move of `one` that `other` cannot match, in words.
    fn unmatched(&mut self, one: &Position, other: &Position, player: Player) -> Result<Option<String>> {
        let budget = self.budget;
        let found = match (Form::evident(one), Form::evident(other)) {
            (Some(Form::Heap(mine)), Some(Form::Heap(theirs))) => {
                let option = Canonical::nimber(theirs.clone()).abbreviated(60);
                return Ok((mine > theirs).then(|| format!("to {option}")));
            }
            _ => one.find_move(player, budget, |option| {
                let form = self.of(option)?;
                Ok(!self.reaches(other, player, &form)?)
            })?,
        };
        found
            .map(|found| Ok(quoted(&abbreviated(&one.describe(player, &found, budget)?, 60))))
            .transpose()
    }
}

/// The parts of a sum, or else the game alone.
pub fn parts(game: &Position) -> &[Position] {
    game.downcast().map_or(std::slice::from_ref(game), Sum::parts)
}

/// The parts of a sum, with each heap on its own.
pub fn pieces(game: &Position) -> Vec<Position> {
    let mut pieces = Vec::new();
    for part in parts(game) {
        match part.downcast() {
            Some(Heaps { rules, sizes }) => pieces.extend(sizes.iter().map(|size| Heaps::single(rules, size.clone()))),
            None => pieces.push(part.clone()),
        }
    }
    pieces
}

/// A position identical to `game`, which is not of misère play, with its parts and heaps in order,
/// and without those that are plainly over.
pub fn tidied(game: &Position) -> Result<Position> {
    let mut heaps = IndexMap::<&HeapRules, Vec<Count>, FxBuildHasher>::default();
    let mut kept = Vec::new();
    for part in parts(game) {
        match part.downcast() {
            Some(Heaps { rules, sizes }) => {
                let playable = sizes.iter().filter(|size| rules.moves(0, size).next().is_some());
                heaps.entry(rules).or_default().extend(playable.cloned());
            }
            None if Form::evident(part) == Some(Form::ZERO) => {}
            None => kept.push(part.clone()),
        }
    }
    for (rules, mut sizes) in heaps.into_iter().filter(|(_, sizes)| !sizes.is_empty()) {
        sizes.sort_unstable();
        kept.push(Position::new(Heaps { rules: rules.clone(), sizes }));
    }
    kept.sort_by_cached_key(|part| FxBuildHasher.hash_one(part));
    Sum::of(kept)
}

/// A form is only a tree of moves, so it cannot tell apart games that end in other ways.
fn require_forms(a: &Position, b: &Position) -> Result<()> {
    let has_form = |position: &Position| position.convention().require_last_move("is more than its tree of moves");
    if a == b { Ok(()) } else { has_form(a).and(has_form(b)) }
}

impl Solver {
    /// Whether the trees are isomorphic, with options as sets, and are played under the same convention.
    pub fn identical(&self, a: &Position, b: &Position) -> Result<bool> {
        self.admit()?;
        require_forms(a, b)?;
        if a == b || a.convention() != b.convention() {
            return Ok(a == b);
        }
        let mut forms = Forms::new(&self.budget);
        Ok(forms.of(Misere::inside(a))? == forms.of(Misere::inside(b))?)
    }

    /// Where two trees differ, in words, unless they are identical.
    pub fn difference_of_forms(&self, a: &Position, b: &Position) -> Result<Option<String>> {
        require_forms(a, b)?;
        if a.convention() != b.convention() {
            return Ok(Some("one is played misère, and the other is not".to_owned()));
        }
        if a == b {
            return Ok(None);
        }
        let a = Misere::inside(a);
        let b = Misere::inside(b);
        let is_impartial = a.is_impartial() && b.is_impartial();
        let mut forms = Forms::new(&self.budget);
        let name = |position: &Position| position.script(&self.budget).map(|script| abbreviated(&script, 60));
        for (one, other) in [(a, b), (b, a)] {
            for &player in &Player::BOTH[..if is_impartial { 1 } else { 2 }] {
                if let Some(words) = forms.unmatched(one, other, player)? {
                    let mover = if is_impartial { String::new() } else { format!(" for {player}") };
                    let one = name(one)?;
                    let other = name(other)?;
                    return Ok(Some(format!(
                        "{one} has the move {words}{mover}, and no move{mover} in {other} leads to an identical position"
                    )));
                }
            }
        }
        Ok(None)
    }
}
