//! Writes the code of a ruleset, in one pass over its lines. Loops stay loops, and functions are inlined.
//!
//! An expression is compiled in one of three ways:
//!
//! 1. If it reads nothing that changes in play, the interpreter works it out once for each board.
//! 2. Otherwise it gets code, for the types that its parts have. That code *fails* in any case that it does not cover,
//!    which includes every mistake.
//! 3. If there is no code for those types, or it has failed where the rules have no mistake, it is a query.
//!
//! A pass may widen a type that it has already used, and then the pass is repeated.

mod accumulators;
mod builtins;
mod calls;
mod comparisons;
mod conversions;
mod expressions;
mod graphs;
mod in_place;
mod lines;
mod lists;
mod loops;
mod maps;
mod operand;
mod operators;
mod queries;
mod sets;

use super::compiled::{Compiled, Helper, Site, Traits, header, status};
use super::data::{Layout, Type};
use super::knowledge::{ByAddress, FixedValues, Knowledge, NodeId};
use crate::base::{Budget, Error, Place, Result};
use crate::compiler::code::{Binary, Builder, Executable, Label, Register, Routine, STATUS, Word};
use crate::compiler::edge_uses::EdgeUses;
use crate::compiler::obstacle::Obstacle;
use crate::eval::code::{Function, Node};
use in_place::OwnedList;
use indexmap::{IndexMap, IndexSet};
use operand::Operand;

/// Types settle within a few passes. This is only a safeguard.
const MOST_PASSES: usize = 200;
/// A routine looks at the budget after about this many turns of its loops.
const TURNS_PER_POLL: i64 = 1 << 16;

/// Why no code follows.
enum Stop {
    /// The code so far ends in a jump. That happens at a sure mistake, and at a query that has never been answered.
    Unreachable,
    /// This expression has no code, but one around it may be a query.
    Unsupported(Obstacle),
    Refused(Obstacle),
    Failed(Error),
}

type Step<T> = std::result::Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The expression whose code is being written.
#[derive(Clone)]
struct Location {
    node: Option<NodeId>,
    place: Place,
    /// A hash of the calls through which it has been inlined.
    context: u64,
}

/// The routine that is being written.
struct Draft {
    turns: Register,
    no_room: Label,
    failures: IndexMap<Option<NodeId>, Label>,
    /// The variables of loops that count up from a number that is not negative.
    counters: Vec<Word>,
}

struct Generator<'a> {
    knowledge: &'a mut Knowledge,
    board: &'a FixedValues,
    budget: &'a Budget,
    code: Builder,
    draft: Draft,
    frame: Vec<Operand>,
    location: Location,
    /// The functions whose bodies are being written, from the outermost.
    open_calls: Vec<ByAddress<Function>>,
    /// How many defaults of arguments are being written, one within another.
    open_defaults: usize,
    /// Those that have a routine of their own, which comes after the entries.
    subroutines: IndexSet<ByAddress<Function>>,
    first_subroutine: usize,
    routines: Vec<Routine>,
    helpers: Vec<Helper>,
    sites: Vec<Site>,
    failures: IndexSet<Option<NodeId>>,
    reserved: i64,
    traits: Traits,
    sees_key_order: bool,
    edge_uses: EdgeUses,
    /// The list of the innermost `fold` that is being written, if its step may change that in place.
    folded_list: Option<OwnedList>,
    /// The address of the list that the last `replace` gave.
    last_replaced: Option<Word>,
    /// Whether some of the code so far was written for a type that has since been widened.
    is_stale: bool,
}

/// Compiles the ruleset of `board`, whose arguments will fit.
pub fn compile(mut knowledge: Knowledge, board: &FixedValues, budget: &Budget) -> Result<Result<Compiled, Obstacle>> {
    if knowledge.arguments.is_empty() {
        knowledge.arguments = lines::arguments_sure_to_change(&board.rules.closure.function);
    }
    for _ in 0..MOST_PASSES {
        knowledge.admit_arguments(&board.arguments);
        let version = knowledge.universes.version;
        let mut generator = Generator::new(&mut knowledge, board, budget);
        let written = generator.write_routines();
        budget.check()?;
        let is_stale = generator.is_stale || generator.knowledge.universes.version != version;
        match written {
            Err(Stop::Failed(error)) => return Err(error),
            _ if is_stale => {}
            Err(Stop::Unsupported(obstacle) | Stop::Refused(obstacle)) => return Ok(Err(obstacle)),
            Err(Stop::Unreachable) => unreachable!("a routine ends where its code does"),
            Ok(entries) => {
                let state = generator.layout(&generator.state_type());
                let holds_maps = generator.state_type().has(&|ty| matches!(ty, Type::Map(..)));
                let Generator {
                    routines,
                    helpers,
                    sites,
                    failures,
                    reserved,
                    traits,
                    sees_key_order,
                    edge_uses,
                    ..
                } = generator;
                return Ok(Ok(Compiled {
                    knowledge,
                    executable: Executable::new(routines, budget),
                    entries,
                    helpers,
                    sites,
                    failures: failures.into_iter().collect(),
                    state,
                    reserved,
                    traits: Traits {
                        ignores_key_order: holds_maps && !sees_key_order,
                        adds_edges: edge_uses.adds_edges,
                        ..traits
                    },
                }));
            }
        }
    }
    Ok(Err(Obstacle::lasting("the types of its values do not settle")))
}

impl Draft {
    fn new(code: &mut Builder) -> Self {
        Self {
            turns: code.variable(0),
            no_room: code.label(),
            failures: IndexMap::new(),
            counters: Vec::new(),
        }
    }
}

impl<'a> Generator<'a> {
    fn new(knowledge: &'a mut Knowledge, board: &'a FixedValues, budget: &'a Budget) -> Self {
        let mut code = Builder::default();
        let place = board.rules.closure.function.origin.place.clone();
        let mut generator = Self {
            knowledge,
            board,
            budget,
            draft: Draft::new(&mut code),
            code,
            frame: Vec::new(),
            location: Location { node: None, place, context: 0 },
            open_calls: Vec::new(),
            open_defaults: 0,
            subroutines: IndexSet::new(),
            first_subroutine: 0,
            routines: Vec::new(),
            helpers: vec![Helper::AddOption],
            sites: Vec::new(),
            failures: IndexSet::new(),
            reserved: header::STATE,
            traits: Traits::default(),
            sees_key_order: false,
            edge_uses: EdgeUses::of(&board.rules.closure.function),
            folded_list: None,
            last_replaced: None,
            is_stale: false,
        };
        generator.reserve(generator.width(&generator.state_type()));
        generator
    }

    /// The tuple of the arguments that change.
    fn state_type(&self) -> Type {
        Type::Tuple(self.knowledge.arguments.iter().flatten().cloned().collect())
    }

    fn layout(&self, ty: &Type) -> Layout {
        Layout::of(ty, &self.knowledge.universes)
    }

    fn width(&self, ty: &Type) -> usize {
        self.layout(ty).width()
    }

    /// Adds a routine whose code is what `body` writes.
    fn write_routine(&mut self, name: &str, body: impl FnOnce(&mut Self) -> Step<()>) -> Step<()> {
        self.code = Builder::default();
        self.draft = Draft::new(&mut self.code);
        self.last_replaced = None;
        self.reached(body)?;
        self.code.store(header::TURNS, self.draft.turns);
        self.code.leave();
        let mut stops = vec![(self.draft.no_room, status::NO_ROOM)];
        for (&node, &label) in &self.draft.failures {
            stops.push((label, status::FIRST_FAILURE + self.failures.insert_full(node).0 as i64));
        }
        for (label, status) in stops {
            self.code.place(label);
            self.code.cold();
            self.code.store(STATUS, status);
            self.code.leave();
        }
        self.routines.push(std::mem::take(&mut self.code).finish(name));
        Ok(())
    }

    /// Runs `body` with `node` as the expression that any failure is blamed on.
    fn within<T>(&mut self, node: &Node, body: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let inner = Location {
            node: Some(NodeId::of(node)),
            place: node.place.clone(),
            context: self.location.context,
        };
        let outer = std::mem::replace(&mut self.location, inner);
        let result = crate::base::deeper(|| body(self));
        self.location = outer;
        result
    }

    fn in_frame<T>(&mut self, frame: &mut Vec<Operand>, body: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        std::mem::swap(&mut self.frame, frame);
        let result = body(self);
        std::mem::swap(&mut self.frame, frame);
        result
    }

    /// Gives `None` if the end of what `body` writes is never reached.
    fn reached<T>(&mut self, body: impl FnOnce(&mut Self) -> Step<T>) -> Step<Option<T>> {
        match body(self) {
            Ok(result) => Ok(Some(result)),
            Err(Stop::Unreachable) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Hands `body` the label of the code that follows its own.
    fn skippable(&mut self, body: impl FnOnce(&mut Self, Label) -> Step<()>) -> Step<()> {
        let after = self.code.label();
        self.reached(|this| body(this, after))?;
        self.code.place(after);
        Ok(())
    }

    /// Where the code of the present expression goes in a case that it does not cover.
    fn failure(&mut self) -> Label {
        *self
            .draft
            .failures
            .entry(self.location.node)
            .or_insert_with(|| self.code.label())
    }

    fn fail<T>(&mut self) -> Step<T> {
        let failure = self.failure();
        self.code.jump(failure);
        Err(Stop::Unreachable)
    }

    fn fail_unless(&mut self, truth: impl Into<Word>) {
        let failure = self.failure();
        self.code.jump_unless(truth, failure);
    }

    /// Fails unless the comparison holds.
    fn ensure(&mut self, comparison: Binary, a: impl Into<Word>, b: impl Into<Word>) {
        let holds = self.code.binary(comparison, a, b);
        self.fail_unless(holds);
    }

    fn unsupported<T>(&self, reason: &str) -> Step<T> {
        let advice = Some("let each move lead to a call of the ruleset, or to a sum of such calls and other games");
        Err(Stop::Unsupported(Obstacle { advice, ..Obstacle::lasting(reason) }.at(&self.location.place)))
    }

    /// The address of some words that no other code uses. They start as zeros.
    fn reserve(&mut self, words: usize) -> i64 {
        self.reserved += words as i64;
        self.reserved - words as i64
    }

    /// Puts words where a helper can find them.
    fn spill(&mut self, words: &[Word]) -> Word {
        let address = self.reserve(words.len()).into();
        self.code.store_all(address, words);
        address
    }

    fn help(&mut self, helper: Helper, arguments: &[Word]) -> Word {
        let index = self
            .helpers
            .iter()
            .position(|known| *known == helper)
            .unwrap_or(self.helpers.len());
        if index == self.helpers.len() {
            self.helpers.push(helper);
        }
        self.code.help(index, arguments)
    }

    /// The address of new words on top of the heap. Their number must not be negative, or near to overflowing.
    fn allocate(&mut self, words: impl Into<Word>) -> Word {
        let start = self.code.load(header::TOP);
        let end = self.code.add(start, words);
        let limit = self.code.load(header::LIMIT);
        self.code.require(Binary::AtMost, end, limit, self.draft.no_room);
        self.code.store(header::TOP, end);
        start
    }

    /// Counts so many turns of a loop, and looks at the budget when it is time to.
    fn count_turns(&mut self, turns: impl Into<Word>) {
        let goes_on = self.code.label();
        self.code.update(self.draft.turns, Binary::Add, turns);
        self.code.require(Binary::Less, TURNS_PER_POLL, self.draft.turns, goes_on);
        self.code.cold();
        self.help(Helper::Poll, &[self.draft.turns.into()]);
        self.code.cold();
        self.code.set(self.draft.turns, 0);
        self.code.place(goes_on);
    }
}
