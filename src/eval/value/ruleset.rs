//! A user's ruleset as a value, and how the arguments of its positions become keys. `eval/ruleset/` runs its body.

use super::refusals::Refusals;
use super::{Closure, Exact, Nested, Value};
use crate::base::ruleset_log::RulesetRecord;
use crate::base::{Error, Result};
use crate::eval::host::Context;
use crate::games::Position;
use crate::games::scripted::{Arguments, Key, Kind, Scripted};
use std::any::Any;
use std::sync::{Arc, Weak};

pub struct ScriptedRules {
    pub closure: Closure,
    /// Weak, because the solver's memos hold positions.
    context: Weak<Context>,
    pub kind: Kind,
    pub refusals: Refusals,
    pub record: Arc<RulesetRecord>,
}

/// A position that is not packed into a word holds a tuple of its arguments.
impl Arguments for Exact {
    fn nesting(&self) -> usize {
        self.0.depth()
    }
}

impl ScriptedRules {
    pub fn new(closure: Closure, kind: Kind, context: &Arc<Context>) -> Arc<Self> {
        let function = &closure.function;
        let definition = Arc::downgrade(function);
        let record = context.budget().rulesets().record_of(&function.name, definition);
        Arc::new(Self {
            record,
            closure,
            context: Arc::downgrade(context),
            kind,
            refusals: Default::default(),
        })
    }

    /// The rules and the key of a position, if a script defined its ruleset.
    pub fn of(position: &Position) -> Option<(Arc<Self>, &Key)> {
        let Scripted { rules, key } = position.downcast()?;
        Some(((rules.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()?, key))
    }

    pub fn context(&self) -> Result<Arc<Context>> {
        self.context
            .upgrade()
            .ok_or_else(|| Error::mistake("the session of this ruleset has ended"))
    }

    pub fn position(self: &Arc<Self>, arguments: &[Value]) -> Result<Position> {
        Ok(Position::new(Scripted { rules: self.clone(), key: self.key(arguments)? }))
    }

    #[inline]
    pub fn key(&self, arguments: &[Value]) -> Result<Key> {
        let small = arguments
            .iter()
            .map(|argument| if let Value::Int(number) = argument { Some(*number) } else { None });
        self.pack(small)
            .map_or_else(|| Self::boxed_key(arguments), |word| Ok(Key::Packed(word)))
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
    pub fn pack(&self, mut arguments: impl Iterator<Item = Option<i64>>) -> Option<u64> {
        let width = self.width();
        arguments.try_fold(0, |word, number| {
            number
                .filter(|number| number >> width == 0)
                .map(|number| word << width | number as u64)
        })
    }

    pub fn arguments(&self, key: &Key) -> Vec<Value> {
        let count = self.closure.function.parameters.len() as u32;
        let width = self.width();
        match key {
            Key::Packed(word) => (0..count)
                .rev()
                .map(|at| Value::Int((word >> (at * width) & ((1 << width) - 1)) as i64))
                .collect(),
            Key::Boxed(boxed) => match (&**boxed as &dyn Any).downcast_ref() {
                Some(Exact(Value::Tuple(arguments))) => arguments.to_vec(),
                _ => Vec::new(),
            },
        }
    }
}
