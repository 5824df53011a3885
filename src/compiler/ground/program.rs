//! A ruleset on one board: its variables, its moves as guards and effects, and how it ends.

use super::{Node, Substitution, Term, Terms, Variable};
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// If `when` holds before the move, the variable gets the code `value`. No two effects on one variable hold at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Effect {
    pub variable: Variable,
    pub when: Term,
    pub value: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// `None` if either player may make it.
    pub player: Option<Player>,
    pub guard: Term,
    /// In the order of their variables.
    pub effects: Vec<Effect>,
    pub points: Term,
    pub again: bool,
}

/// Where a fault holds, the program cannot stand for the rules: they make a mistake, or a variable would outgrow its
/// size. Only the plain reading can tell which.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Faults {
    /// In listing the moves of Left, and of Right.
    pub moves: [Term; 2],
    /// In the `score` line.
    pub score: Term,
}

#[derive(Clone, Debug, Hash)]
pub struct Program {
    pub terms: Terms,
    /// Those that make up the state.
    pub variables: Vec<Variable>,
    /// Variables that describe the same vertex or cell, such as whether it is blue and whether it is red.
    pub sites: Vec<Vec<Variable>>,
    pub moves: Vec<Move>,
    /// The first that holds decides.
    pub ends: Vec<(Term, Ending)>,
    /// What Left gets when the game is over.
    pub score: Term,
    pub faults: Faults,
}

impl Move {
    pub fn is_for(&self, player: Player) -> bool {
        self.player.is_none_or(|own| own == player)
    }

    /// The terms that are read once the guard holds.
    pub fn consequences(&self) -> impl Iterator<Item = Term> {
        self.effects
            .iter()
            .flat_map(|effect| [effect.when, effect.value])
            .chain([self.points])
    }

    pub fn effects_on(&self, variable: Variable) -> &[Effect] {
        let first = self.effects.partition_point(|effect| effect.variable < variable);
        &self.effects[first..self.effects.partition_point(|effect| effect.variable <= variable)]
    }

    /// The code that a small variable has after this move, if its `code` before it is enough to tell.
    pub fn code_after(&self, terms: &Terms, variable: Variable, code: u32) -> Option<u32> {
        for effect in self.effects_on(variable) {
            let value_of = |term: Term| {
                let (least, most) = terms.range_when(term, variable, code as usize);
                (least == most).then_some(least)
            };
            if value_of(effect.when)? == 1 {
                return u32::try_from(value_of(effect.value)?)
                    .ok()
                    .filter(|&after| (after as usize) < terms.size(variable));
            }
        }
        Some(code)
    }

    /// Whether a small variable has one of `codes` after this move.
    pub fn leaves_among(&self, terms: &mut Terms, variable: Variable, codes: super::Codes) -> Term {
        let effects = self.effects_on(variable);
        let mut ways = effects.iter().map(|effect| !effect.when).collect_vec();
        ways.push(terms.is_among(variable, codes));
        ways = vec![terms.all(ways)];
        for effect in effects {
            let fits = match terms.constant(effect.value) {
                Some(code) => codes.has(code as u32).into(),
                None => {
                    let mut equals = Vec::new();
                    codes.each(|code| {
                        let code = terms.number(code.into());
                        equals.push(terms.equal(effect.value, code));
                    });
                    terms.any(equals)
                }
            };
            ways.push(terms.and(effect.when, fits));
        }
        terms.any(ways)
    }

    /// The value of a term after this move. The term may read variables only through atoms.
    pub fn after(&self, terms: &mut Terms, term: Term) -> Term {
        let leaf = |terms: &mut Terms, node: &Node| match *node {
            Node::Is(variable, codes) => Some(self.leaves_among(terms, variable, codes)),
            _ => None,
        };
        Substitution::new(self.effects.iter().map(|effect| effect.variable), leaf).apply(terms, term)
    }

    /// Drops the effects that change nothing, and the conditions that the guard implies.
    pub fn tidy(&mut self, terms: &mut Terms) {
        let guard = self.guard;
        self.effects.sort_unstable_by_key(|effect| (effect.variable, effect.value));
        self.effects.dedup_by(|later, kept| {
            let is_same = (later.variable, later.value) == (kept.variable, kept.value);
            if is_same {
                kept.when = terms.or(kept.when, later.when);
            }
            is_same
        });
        self.effects.retain_mut(|effect| {
            let changes = match terms.constant(effect.value) {
                Some(code) if !(0..terms.size(effect.variable) as i64).contains(&code) => Term::FALSE,
                Some(code) => !terms.is(effect.variable, code as usize),
                None => (effect.value != terms.code(effect.variable)).into(),
            };
            if effect.when == Term::TRUE {
                return guard == changes || terms.and(guard, changes) != Term::FALSE;
            }
            let when = terms.and(effect.when, changes);
            let when = terms.assuming(guard, when);
            let changes = terms.assuming(guard, changes);
            effect.when = if when == changes { Term::TRUE } else { when };
            when != Term::FALSE
        });
        // Beside another effect on its variable, one that always changes it must keep that condition.
        for effects in self
            .effects
            .chunk_by_mut(|a, b| a.variable == b.variable)
            .filter(|effects| effects.len() > 1)
        {
            for effect in effects.iter_mut().filter(|effect| effect.when == Term::TRUE) {
                effect.when = terms
                    .constant(effect.value)
                    .map_or(Term::TRUE, |code| !terms.is(effect.variable, code as usize));
            }
        }
    }
}

impl Program {
    /// Every term that is not part of a move.
    pub fn conditions(&self) -> impl Iterator<Item = Term> {
        self.ends
            .iter()
            .map(|end| end.0)
            .chain(self.faults.moves)
            .chain([self.faults.score, self.score])
    }

    pub fn roots(&self) -> impl Iterator<Item = Term> {
        self.moves
            .iter()
            .flat_map(|listed| listed.consequences().chain([listed.guard]))
            .chain(self.conditions())
    }

    /// How many terms and moves it has.
    pub fn size(&self) -> usize {
        self.terms.below(self.roots()).len() + self.moves.len()
    }

    pub fn may_fail(&self) -> bool {
        self.faults.moves != [Term::FALSE; 2]
            || self.faults.score != Term::FALSE
            || self.ends.iter().any(|end| end.1 == Ending::Fault)
    }

    /// Whether the game goes on until the player to move is stuck, and nothing is counted then.
    pub fn has_no_ending(&self) -> bool {
        self.ends.is_empty() && !self.may_fail() && self.score == Term::ZERO
    }

    /// Whether nothing but the guards and effects of moves decides the game.
    pub fn has_only_moves(&self) -> bool {
        let is_plain = |listed: &Move| listed.points == Term::ZERO && !listed.again;
        self.has_no_ending() && self.moves.iter().all(is_plain)
    }

    /// Rewrites every term.
    pub fn substitute(&mut self, substitution: &mut Substitution<impl FnMut(&mut Terms, &Node) -> Option<Term>>) {
        let of_moves = self.moves.iter_mut().flat_map(|listed| {
            let of_effects = listed
                .effects
                .iter_mut()
                .flat_map(|effect| [&mut effect.when, &mut effect.value]);
            of_effects.chain([&mut listed.guard, &mut listed.points])
        });
        let others = self.ends.iter_mut().map(|end| &mut end.0).chain(&mut self.faults.moves);
        for term in of_moves.chain(others).chain([&mut self.faults.score, &mut self.score]) {
            *term = substitution.apply(&mut self.terms, *term);
        }
    }

    /// Drops what can never apply, and joins moves that differ only in their guards.
    pub fn tidy(&mut self) {
        self.ends.retain(|end| end.0 != Term::FALSE);
        // A walk or a sum is left as it is, so that moves go on sharing it.
        for listed in self.moves.iter_mut() {
            listed.guard = self.terms.propagated(listed.guard, Terms::is_logic);
        }
        self.moves.retain(|listed| listed.guard != Term::FALSE);
        for listed in self.moves.iter_mut() {
            listed.tidy(&mut self.terms);
        }
        let mut guards = IndexMap::<Move, super::Operands, FxBuildHasher>::default();
        for listed in self.moves.drain(..) {
            let guard = listed.guard;
            guards.entry(Move { guard: Term::TRUE, ..listed }).or_default().push(guard);
        }
        for (listed, guards) in guards {
            let guard = if let [only] = guards[..] {
                only
            } else {
                self.terms.any_factored(&guards)
            };
            self.moves.push(Move { guard, ..listed });
        }
    }
}
