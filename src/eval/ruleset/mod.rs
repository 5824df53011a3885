//! Runs the body of a `ruleset` for the solver.

mod ending;
mod kind;
mod options;
mod refusals;
#[cfg(test)]
mod tests;
mod words;

pub use kind::{check_lines, moves_only_to_itself};

use super::code::{Clause, Node, Rule};
use super::host::Context;
use super::value::{Closure, Exact, Nested};
use super::{Machine, Value};
use crate::base::text::abbreviated;
use crate::base::{Budget, Error, ErrorKind, Result, limits};
use crate::cgt::Player;
use crate::games::lowered::{Lowering, Obstacle};
use crate::games::scripted::{Arguments, Key, Kind, Options, Rules, Scripted};
use crate::games::{Convention, Flow, Payoff, Position};
use ending::Progress;
use itertools::Itertools;
use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Weak};

pub struct ScriptedRules {
    pub closure: Closure,
    /// Weak, because the solver's memos hold positions.
    context: Weak<Context>,
    kind: Kind,
    refusals: refusals::Refusals,
}

/// A position that is not packed into a word holds a tuple of its arguments.
impl Arguments for Exact {
    fn nesting(&self) -> usize {
        self.0.depth()
    }
}

/// A `move`, `left` or `right` line.
#[derive(Clone, Copy)]
struct MoveLine<'r> {
    result: &'r Node,
    wording: &'r [Node],
    scoring: Option<&'r Node>,
    again: bool,
    clauses: &'r [Clause],
}

impl<'r> MoveLine<'r> {
    fn of(rule: &'r Rule, mover: Player) -> Option<Self> {
        let Rule::Option { player, result, wording, scoring, again, clauses } = rule else { return None };
        let line = Self { result, wording, scoring: scoring.as_ref(), again: *again, clauses };
        player.is_none_or(|player| player == mover).then_some(line)
    }
}

impl ScriptedRules {
    pub fn new(closure: Closure, context: &Arc<Context>) -> Arc<Self> {
        let kind = kind::of(&closure.function);
        Arc::new(Self { closure, context: Arc::downgrade(context), kind, refusals: Default::default() })
    }

    /// The rules and the key of a position, if a script defined its ruleset.
    pub fn of(position: &Position) -> Option<(Arc<Self>, &Key)> {
        let Scripted { rules, key } = position.downcast()?;
        Some(((rules.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()?, key))
    }

    pub fn context(&self) -> Result<Arc<Context>> {
        self.context.upgrade().ok_or_else(|| Error::mistake("the session of this ruleset has ended"))
    }

    pub fn position(self: &Arc<Self>, arguments: &[Value]) -> Result<Position> {
        Ok(Position::new(Scripted { rules: self.clone(), key: self.key(arguments)? }))
    }

    #[inline]
    pub fn key(&self, arguments: &[Value]) -> Result<Key> {
        let small =
            arguments.iter().map(|argument| if let Value::Int(number) = argument { Some(*number) } else { None });
        self.pack(small).map_or_else(|| Self::boxed_key(arguments), |word| Ok(Key::Packed(word)))
    }

    fn boxed_key(arguments: &[Value]) -> Result<Key> {
        Ok(Key::Boxed(Arc::new(Exact(Value::Tuple(Arc::new(Nested::of(arguments.to_vec())?))))))
    }

    /// The bits that each argument has in a packed key.
    fn width(&self) -> u32 {
        const WIDTHS: [u32; 9] = [0, 63, 32, 21, 16, 12, 10, 9, 8];
        WIDTHS.get(self.closure.function.parameters.len()).copied().unwrap_or(0)
    }

    #[inline]
    fn pack(&self, mut arguments: impl Iterator<Item = Option<i64>>) -> Option<u64> {
        let width = self.width();
        arguments.try_fold(0, |word, number| {
            number.filter(|number| number >> width == 0).map(|number| word << width | number as u64)
        })
    }

    pub fn arguments(&self, key: &Key) -> Vec<Value> {
        let (count, width) = (self.closure.function.parameters.len() as u32, self.width());
        match key {
            Key::Packed(word) => {
                (0..count).rev().map(|at| Value::Int((word >> (at * width) & ((1 << width) - 1)) as i64)).collect()
            }
            Key::Boxed(boxed) => match (&**boxed as &dyn Any).downcast_ref() {
                Some(Exact(Value::Tuple(arguments))) => arguments.to_vec(),
                _ => Vec::new(),
            },
        }
    }

    fn lines(&self) -> &[Rule] {
        kind::lines(&self.closure.function)
    }

    /// Runs `body` in the frame of one position, before any of its lines.
    fn at<T>(self: &Arc<Self>, key: &Key, body: impl FnOnce(&mut Machine<'_>) -> Result<T>) -> Result<T> {
        let (context, itself) = (self.context()?, || Value::Ruleset(self.clone()));
        let result = Machine::new(&context, self.arguments(key)).in_frame(&self.closure, 0, itself, body);
        result.map_err(|error| match self.script(key, context.budget()) {
            Ok(position) if error.kind() == ErrorKind::Mistake || error.kind() == ErrorKind::Failed => {
                error.in_position(abbreviated(&position, 400))
            }
            _ => error,
        })
    }

    /// Shows `visit` the lines that give moves to `mover`, unless the game is over.
    fn each_line(
        self: &Arc<Self>,
        key: &Key,
        mover: Player,
        visit: &mut dyn FnMut(&mut Machine<'_>, MoveLine<'_>) -> Result<Flow>,
    ) -> Result<()> {
        self.at(key, |machine| {
            let Progress::GoesOn { lines_run } = self.run_endings(machine)? else { return Ok(()) };
            for (index, rule) in self.lines().iter().enumerate() {
                match (rule, MoveLine::of(rule, mover)) {
                    (Rule::Definition(step), _) if index >= lines_run => machine.run(step)?,
                    (_, Some(line)) if visit(machine, line)?.is_break() => break,
                    _ => {}
                }
            }
            Ok(())
        })
    }

    /// What the ruleset's `board` line gives for a position, if it has one.
    pub fn board(self: &Arc<Self>, key: &Key) -> Result<Option<Value>> {
        let Some((index, node)) = self.last_line(|rule| if let Rule::Board(node) = rule { Some(node) } else { None })
        else {
            return Ok(None);
        };
        self.at(key, |machine| {
            define(machine, &self.lines()[..index])?;
            Ok(Some(Value::Board(machine.eval_to(node)?)))
        })
    }

    /// The last line from which `expression` picks one, and its index.
    fn last_line(&self, expression: fn(&Rule) -> Option<&Node>) -> Option<(usize, &Node)> {
        self.lines().iter().enumerate().rev().find_map(|(index, rule)| Some((index, expression(rule)?)))
    }
}

/// Runs the definitions among `lines`.
fn define(machine: &mut Machine<'_>, lines: &[Rule]) -> Result<()> {
    lines.iter().try_for_each(|rule| if let Rule::Definition(step) = rule { machine.run(step) } else { Ok(()) })
}

impl Rules for ScriptedRules {
    fn name(&self) -> &str {
        &self.closure.function.name
    }

    fn kind(&self) -> &Kind {
        &self.kind
    }

    fn options(self: Arc<Self>, key: &Key, player: Player, in_order: bool) -> Result<Options> {
        let (mut options, in_order) = (Options::default(), in_order || self.kind.convention != Convention::Normal);
        self.count_listing()?;
        self.each_line(key, player, &mut |machine, line| self.list(machine, line, in_order, &mut options))?;
        limits::MOVES.admit(options.count())?;
        self.check_endless(key, &options)?;
        Ok(options)
    }

    fn wordings(self: Arc<Self>, key: &Key, player: Player, indices: Range<usize>) -> Result<Vec<Option<String>>> {
        self.words(key, player, indices)
    }

    fn ending(self: Arc<Self>, key: &Key, mover: Player) -> Result<Payoff> {
        self.payoff(key, mover)
    }

    fn endless_winner(self: Arc<Self>, key: &Key) -> Result<Option<Player>> {
        self.winner_of_endless_play(key)
    }

    fn lower(self: Arc<Self>, key: &Key) -> Result<Lowering> {
        super::lower::lower(&self, key)
    }

    fn refuse(&self, key: &Key, obstacle: Obstacle) {
        self.note_refusal(key, obstacle);
    }

    fn is_best_read_plainly(&self, key: &Key) -> bool {
        self.is_quick_to_list(key) || self.was_refused(key)
    }

    fn script(&self, key: &Key, budget: &Budget) -> Result<String> {
        let arguments: Vec<String> =
            self.arguments(key).iter().map(|value| value.exact_script(budget)).try_collect()?;
        Ok(format!("{}({})", self.name(), arguments.join(", ")))
    }

    fn label(&self, key: &Key, budget: &Budget) -> Result<String> {
        self.without_fixed_graphs(key, budget)
    }
}
