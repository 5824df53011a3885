//! Families of subsets, stored by their bounds so that a range of any width costs nothing.

use crate::base::Count;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// How many elements a set has of each block that it meets, in the order of the blocks.
pub type Subset = Vec<(usize, Count)>;

/// How many elements a set may have of one block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    pub block: usize,
    pub least: Count,
    /// `None` is no bound.
    pub most: Option<Count>,
}

impl Share {
    pub fn exactly(block: usize, amount: Count) -> Self {
        Self { block, most: Some(amount.clone()), least: amount }
    }

    /// Any positive number.
    pub fn some(block: usize) -> Self {
        Self { block, least: Count::ONE, most: None }
    }

    /// One element of each block, however often it is listed.
    pub fn ones(mut blocks: Vec<usize>) -> Vec<Self> {
        blocks.sort_unstable();
        blocks.dedup();
        blocks.into_iter().map(|block| Self::exactly(block, Count::ONE)).collect()
    }

    pub fn is_exact(&self) -> bool {
        self.most.as_ref() == Some(&self.least)
    }

    /// The largest amount, when the block holds `count`.
    pub fn most_of<'a>(&'a self, count: &'a Count) -> &'a Count {
        self.most.as_ref().map_or(count, |most| most.min(count))
    }
}

/// The sets that have these shares, in the order of the blocks, and nothing of any other block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(pub Vec<Share>);

impl Shape {
    pub fn exactly(subset: &Subset) -> Self {
        Self(
            subset
                .iter()
                .map(|(block, amount)| Share::exactly(*block, amount.clone()))
                .collect(),
        )
    }

    /// The set with these counts of all the blocks.
    pub fn of_counts(counts: &[Count]) -> Self {
        Self::exactly(&subset_of(counts))
    }

    pub fn fits(&self, counts: &[Count]) -> bool {
        self.0.iter().all(|share| share.least <= counts[share.block])
    }

    pub fn amount_in(subset: &Subset, block: usize) -> &Count {
        static NOTHING: Count = Count::ZERO;
        subset
            .binary_search_by_key(&block, |member| member.0)
            .map_or(&NOTHING, |at| &subset[at].1)
    }

    fn contains(&self, subset: &Subset) -> bool {
        let is_met = |share: &Share| {
            let amount = Self::amount_in(subset, share.block);
            share.least <= *amount && share.most_of(amount) == amount
        };
        self.0.iter().all(is_met)
            && subset
                .iter()
                .all(|(block, _)| self.0.binary_search_by_key(block, |share| share.block).is_ok())
    }

    /// Its sets that lie inside `counts`, lazily, in lexicographic order.
    pub fn subsets_within<'a>(&'a self, counts: &'a [Count]) -> impl Iterator<Item = Subset> + 'a {
        let least = |share: &Share| share.least.clone();
        let next = move |amounts: &Vec<Count>| {
            let can_grow = |(amount, share): (&Count, &Share)| amount < share.most_of(&counts[share.block]);
            let at = amounts.iter().zip(&self.0).rposition(can_grow)?;
            let grown = amounts[..at].iter().cloned().chain([&amounts[at] + 1u8]);
            Some(grown.chain(self.0[at + 1..].iter().map(least)).collect())
        };
        std::iter::successors(self.fits(counts).then(|| self.0.iter().map(least).collect()), next).map(|amounts| {
            self.0
                .iter()
                .map(|share| share.block)
                .zip(amounts)
                .filter(|member| !member.1.is_zero())
                .collect()
        })
    }
}

pub(super) fn subset_of(counts: &[Count]) -> Subset {
    counts
        .iter()
        .cloned()
        .enumerate()
        .filter(|member| !member.1.is_zero())
        .collect()
}

/// A union of shapes, which may overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Family {
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// The shapes that hold more than one set.
    ranged: Vec<usize>,
}

impl Family {
    pub fn shapes(&self) -> &IndexSet<Shape, FxBuildHasher> {
        &self.shapes
    }

    pub(super) fn add(&mut self, shape: Shape) {
        let is_ranged = !shape.0.iter().all(Share::is_exact);
        let (index, is_new) = self.shapes.insert_full(shape);
        if is_new && is_ranged {
            self.ranged.push(index);
        }
    }

    pub(super) fn has_ranges(&self) -> bool {
        !self.ranged.is_empty()
    }

    /// The first shape that holds a set.
    pub fn find(&self, subset: &Subset) -> Option<usize> {
        let exact = self.shapes.get_index_of(&Shape::exactly(subset));
        let mut earlier = self
            .ranged
            .iter()
            .copied()
            .take_while(|&index| exact.is_none_or(|exact| index < exact));
        earlier.find(|&index| self.shapes[index].contains(subset)).or(exact)
    }
}
