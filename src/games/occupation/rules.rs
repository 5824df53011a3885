//! The triple (X, S, O): blocks, states and moves.

use super::family::subset_of;
use super::{Family, Formula, Occupation, Operator, Shape, Share};
use crate::base::text::{abbreviated, closest, counted};
use crate::base::{Count, Error, Place, Result, limits};
use crate::games::Position;
use crate::graph::Label;
use rustc_hash::FxHashMap;
use std::fmt::Debug;
use std::sync::Arc;

/// `V`, or `Y[3]`. It displays as a script spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockName {
    pub label: Label,
    pub indices: Vec<Label>,
}

impl From<Label> for BlockName {
    fn from(label: Label) -> Self {
        Self { label, indices: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub name: BlockName,
    /// Its size in X.
    pub size: Count,
}

/// A condition that no formula expresses. A call can fail, and can ask the solver questions of its own.
pub trait Predicate: Debug + Send + Sync {
    fn holds(&self, counts: &[Count]) -> Result<bool>;

    /// How many levels of values it holds.
    fn nesting(&self) -> usize;
}

#[derive(Clone, Debug)]
pub enum Test {
    Formula(Formula),
    Predicate(Arc<dyn Predicate>),
}

/// Something that every state satisfies.
#[derive(Clone, Debug)]
pub struct Condition {
    pub test: Test,
    /// The blocks that it depends on, in order.
    pub blocks: Vec<usize>,
    place: Option<Place>,
}

impl Condition {
    pub fn holds(&self, counts: &[Count]) -> Result<bool> {
        let answer = match &self.test {
            Test::Formula(formula) => formula.holds(counts),
            Test::Predicate(predicate) => predicate.holds(counts),
        };
        answer.map_err(|error| self.place.iter().fold(error, Error::at))
    }
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        match (&self.test, &other.test) {
            (Test::Formula(a), Test::Formula(b)) => a == b,
            (Test::Predicate(a), Test::Predicate(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Condition {}

/// A set is a state if it satisfies every condition, and is listed if there is a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    blocks: Vec<Block>,
    by_spelling: FxHashMap<String, usize>,
    /// How many indices follow each label.
    arities: FxHashMap<Label, usize>,
    pub moves: Family,
    pub listed: Option<Family>,
    pub conditions: Vec<Condition>,
}

impl Rules {
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Adds a block, and gives its index.
    pub fn declare(&mut self, name: BlockName, size: Count) -> Result<usize> {
        let index = limits::BLOCKS.admit(self.blocks.len() + 1)? - 1;
        if *self.arities.entry(name.label.clone()).or_insert(name.indices.len()) != name.indices.len() {
            let label = BlockName::from(name.label);
            return Err(Error::mistake(format!("`{label}` is already declared with another number of indices")));
        }
        if self.by_spelling.insert(name.to_string(), index).is_some() {
            return Err(Error::mistake(format!("`{name}` is declared twice")));
        }
        self.blocks.push(Block { name, size });
        Ok(index)
    }

    /// The block whose name displays as `spelling`.
    pub fn spelled(&self, spelling: &str) -> Option<usize> {
        self.by_spelling.get(spelling).copied()
    }

    pub fn find(&self, name: &BlockName) -> Result<usize> {
        let spelling = name.to_string();
        self.spelled(&spelling).ok_or_else(|| {
            let names: Vec<String> = self.blocks.iter().map(|block| block.name.to_string()).collect();
            let hint = match self.blocks.iter().position(|block| block.name.label == name.label) {
                Some(first) => Some(format!("the first block of that family is `{}`", names[first])),
                None => closest(&spelling, names.iter().map(String::as_str))
                    .filter(|_| spelling.len() > 1)
                    .map(|meant| format!("did you mean `{meant}`?")),
            };
            Error::mistake(format!("there is no element or block `{}`", abbreviated(&spelling, 60))).with_hint(hint)
        })
    }

    /// Puts shares in order, and leaves out those of nothing.
    pub(super) fn shape(&self, mut shares: Vec<Share>) -> Result<Shape> {
        shares.sort_by_key(|share| share.block);
        if let Some(pair) = shares.windows(2).find(|pair| pair[0].block == pair[1].block) {
            return Err(Error::mistake(format!("`{}` is named twice in one set", self.blocks[pair[0].block].name)));
        }
        shares.retain(|share| !(share.is_exact() && share.least.is_zero()));
        Ok(Shape(shares))
    }

    fn lies_inside(&self, share: &Share) -> bool {
        share.least <= *share.most_of(&self.blocks[share.block].size)
    }

    /// Adds moves to O. Those that ask for more than X holds do not exist.
    pub fn allow_move(&mut self, shares: Vec<Share>) -> Result<()> {
        let shape = self.shape(shares)?;
        if shape.0.iter().all(|share| share.least.is_zero()) {
            return Err(Error::mistake("a move cannot be empty, because the game would never end")
                .with_advice("every move must take at least one element"));
        }
        if shape.0.iter().all(|share| self.lies_inside(share)) {
            limits::LISTED_SETS.admit(self.moves.shapes().len() + 1)?;
            self.moves.add(shape);
        }
        Ok(())
    }

    /// Adds sets to the list of states.
    pub fn allow_state(&mut self, shares: Vec<Share>) -> Result<()> {
        let shape = self.shape(shares)?;
        let exists = shape.0.iter().all(|share| self.lies_inside(share));
        let listed = self.listed.get_or_insert_default();
        if exists {
            limits::LISTED_SETS.admit(listed.shapes().len() + 1)?;
            listed.add(shape);
        }
        Ok(())
    }

    /// Adds a condition for each conjunct, so that each ties together only its own blocks.
    pub fn require(&mut self, formula: Formula, place: Option<&Place>) {
        match formula {
            Formula::Truth(true) => {}
            Formula::Apply(Operator::All, conjuncts) => {
                for one in conjuncts {
                    self.require(one, place);
                }
            }
            _ => {
                let mut blocks = Vec::new();
                formula.list_blocks(&mut blocks);
                self.require_test(Test::Formula(formula), blocks, place);
            }
        }
    }

    pub fn require_test(&mut self, test: Test, mut blocks: Vec<usize>, place: Option<&Place>) {
        blocks.sort_unstable();
        blocks.dedup();
        self.conditions.push(Condition { test, blocks, place: place.cloned() });
    }

    pub(super) fn predicates(&self) -> impl Iterator<Item = &(dyn Predicate + 'static)> {
        self.conditions.iter().filter_map(|condition| match &condition.test {
            Test::Predicate(predicate) => Some(&**predicate),
            Test::Formula(_) => None,
        })
    }

    pub fn is_listed(&self, counts: &[Count]) -> bool {
        self.listed
            .as_ref()
            .is_none_or(|listed| listed.find(&subset_of(counts)).is_some())
    }

    pub fn is_state(&self, counts: &[Count]) -> Result<bool> {
        self.conditions
            .iter()
            .try_fold(self.is_listed(counts), |so_far, next| Ok(so_far && next.holds(counts)?))
    }

    /// The same states, with only the moves that have these indices.
    pub fn with_only(&self, moves: &[usize]) -> Self {
        let mut rules = Self { moves: Family::default(), ..self.clone() };
        for &listed in moves.iter() {
            rules.moves.add(self.moves.shapes()[listed].clone());
        }
        rules
    }

    /// The position at a first state, which is X unless it is given.
    pub fn start(self, first: Option<Vec<Share>>) -> Result<Position> {
        let mut counts: Vec<Count> = self.blocks.iter().map(|block| block.size.clone()).collect();
        let is_given = first.is_some();
        if let Some(shares) = first {
            counts.fill(Count::ZERO);
            for share in self.shape(shares)?.0 {
                let Block { name, size } = &self.blocks[share.block];
                if !share.is_exact() {
                    return Err(Error::mistake(format!(
                        "the start is one set, so it needs an exact amount of `{name}`"
                    )));
                }
                if share.least > *size {
                    return Err(Error::mistake(format!(
                        "the start has {} of `{name}`, which holds {size}",
                        share.least
                    )));
                }
                counts[share.block] = share.least;
            }
        }
        match self.is_state(&counts)? {
            true => Ok(Position::new(Occupation { rules: Arc::new(self), counts })),
            false if is_given => Err(Error::mistake("the start is not a state")),
            false => Err(Error::mistake("the game starts from the whole set, which is not a state")
                .with_advice("make it one, or give another `start`")),
        }
    }

    /// The size of the description, in words.
    pub fn size(&self) -> String {
        let elements: Count = self.blocks.iter().map(|block| &block.size).sum();
        let blocks = self.blocks.len();
        let moves = self.moves.shapes().len();
        let elements = counted(elements, "element", "elements");
        let blocks = counted(blocks, "block", "blocks");
        format!("{elements} in {blocks}, {}", counted(moves, "kind of move", "kinds of move"))
    }
}
