//! Positions of rulesets that scripts define. The evaluator supplies the rules.

use super::position::Structural;
use super::{Flow, Game, Move, Position, Sum, Visit};
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use smallvec::SmallVec;
use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A user's ruleset. A call can fail, and can ask the solver questions of its own.
pub trait Rules: Any + Send + Sync {
    fn name(&self) -> &str;

    fn is_impartial(&self) -> bool;

    /// The options in the order of the rules, or else in any order and with runs, which is all that a search needs.
    fn options(self: Arc<Self>, key: &Key, player: Player, in_order: bool) -> Result<Options>;

    /// The ruleset's own words for the option with this index, if it has any.
    fn wording(self: Arc<Self>, key: &Key, player: Player, index: usize) -> Result<Option<String>>;

    fn script(&self, key: &Key, budget: &Budget) -> Result<String>;
}

/// The arguments of a position, which only its rules can read.
pub trait Arguments: Structural + Debug + Send + Sync {
    fn nesting(&self) -> usize;
}

/// What tells one position of a ruleset from another.
#[derive(Clone, Debug)]
pub enum Key {
    /// A few small integers, side by side.
    Packed(u64),
    Boxed(Arc<dyn Arguments>),
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Packed(a), Self::Packed(b)) => a == b,
            (Self::Boxed(a), Self::Boxed(b)) => (**a).same_as(&**b as &dyn Any),
            _ => false,
        }
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Packed(word) => word.hash(state),
            Self::Boxed(arguments) => (**arguments).feed(state),
        }
    }
}

/// One term of an option.
#[derive(Clone, Debug)]
pub enum Term {
    /// A position of the same ruleset.
    Own(Key),
    Other(Position),
}

/// An option: the sum of its terms.
pub type Terms = SmallVec<[Term; 2]>;

/// Options whose packed keys change by a fixed step, as when a move takes k sticks for each k in a range.
#[derive(Debug)]
pub struct Run {
    /// For each term, its first key and its step.
    pub terms: SmallVec<[(u64, u64); 2]>,
    pub length: usize,
}

impl Run {
    #[inline]
    pub fn keys(&self, index: usize) -> impl Iterator<Item = u64> {
        self.terms.iter().map(move |(first, step)| first.wrapping_add(step.wrapping_mul(index as u64)))
    }

    pub fn option(&self, index: usize) -> Terms {
        self.keys(index).map(|word| Term::Own(Key::Packed(word))).collect()
    }
}

/// A position's options. Those outside runs share one flat list of terms, so that listing them allocates little.
#[derive(Debug, Default)]
pub struct Options {
    pub terms: Vec<Term>,
    /// Where each option's terms end.
    pub ends: Vec<usize>,
    pub runs: Vec<Run>,
}

impl Options {
    pub fn count(&self) -> usize {
        self.runs.iter().fold(self.ends.len(), |count, run| count.saturating_add(run.length))
    }

    pub fn outside_runs(&self) -> impl Iterator<Item = &[Term]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.terms[std::mem::replace(start, end)..end]))
    }

    pub fn iter(&self) -> impl Iterator<Item = Terms> {
        let in_runs = self.runs.iter().flat_map(|run| (0..run.length).map(|index| run.option(index)));
        self.outside_runs().map(Terms::from).chain(in_runs)
    }
}

#[derive(Clone)]
pub struct Scripted {
    pub rules: Arc<dyn Rules>,
    pub key: Key,
}

impl Scripted {
    /// Another position of the same ruleset.
    pub fn at(&self, key: &Key) -> Self {
        Self { rules: self.rules.clone(), key: key.clone() }
    }

    pub fn options(&self, player: Player) -> Result<Options> {
        self.rules.clone().options(&self.key, player, false)
    }

    fn options_in_order(&self, player: Player) -> Result<Options> {
        self.rules.clone().options(&self.key, player, true)
    }

    /// An option as a position.
    pub fn sum(&self, terms: &[Term]) -> Result<Position> {
        let position = |term: &Term| match term {
            Term::Own(key) => Position::new(self.at(key)),
            Term::Other(position) => position.clone(),
        };
        match terms {
            [only] => Ok(position(only)),
            _ => Sum::of(terms.iter().map(position).collect()),
        }
    }
}

impl PartialEq for Scripted {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules) && self.key == other.key
    }
}

impl Eq for Scripted {}

impl Hash for Scripted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Debug for Scripted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple(self.rules.name()).field(&self.key).finish()
    }
}

impl Game for Scripted {
    fn ruleset(&self) -> &str {
        self.rules.name()
    }

    fn each_move(&self, player: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        for (index, terms) in self.options_in_order(player)?.outside_runs().enumerate() {
            if visit(Move::Choice(index), self.sum(terms)?)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    }

    fn describe(&self, player: Player, chosen: &Move, budget: &Budget) -> Result<String> {
        let Move::Choice(index) = *chosen else { return Err(Error::mistake("that move belongs to another position")) };
        match self.rules.clone().wording(&self.key, player, index)? {
            Some(words) => Ok(words),
            None => Ok(format!("to {}", self.after(player, chosen, budget)?.script(budget)?)),
        }
    }

    fn script(&self, budget: &Budget) -> Result<String> {
        self.rules.script(&self.key, budget)
    }

    fn is_impartial(&self) -> bool {
        self.rules.is_impartial()
    }

    fn nesting(&self) -> usize {
        match &self.key {
            Key::Packed(_) => 0,
            Key::Boxed(arguments) => arguments.nesting(),
        }
    }

    fn after(&self, player: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        let options = self.options_in_order(player)?;
        let terms = if let Move::Choice(index) = *chosen { options.outside_runs().nth(index) } else { None };
        self.sum(terms.ok_or_else(|| Error::mistake("that move belongs to another position"))?)
    }
}
