//! What a ruleset remembers of the attempts to compile it: where they failed, so that similar positions do not try
//! again, and why, so that a long search by the plain rules can say so.

use super::{ScriptedRules, Value};
use crate::base::{Error, Result};
use crate::eval::Event;
use crate::games::scripted::Key;
use dashu_base::BitTest;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{PoisonError, RwLock};

/// A plain search that has listed the options of this many positions is long enough to warn of.
const POSITIONS_BEFORE_WARNING: usize = 200_000;

#[derive(Default)]
pub struct Refusals {
    all: RwLock<Vec<Refusal>>,
    /// Set from the first refusal until the warning has been given.
    is_counting: AtomicBool,
    listings: AtomicUsize,
    /// How many attempts to compile the ruleset are under way.
    pub attempts: AtomicUsize,
}

struct Refusal {
    /// That of the arguments that were refused.
    outline: u64,
    is_at_any_size: bool,
    reason: Error,
}

/// A hash of what sort of value each argument is, and unless that is enough, of about how large.
fn outline(arguments: &[Value], is_at_any_size: bool) -> u64 {
    let mut hasher = FxHasher::default();
    for argument in arguments {
        argument.kind().hash(&mut hasher);
        let size = match argument {
            _ if is_at_any_size => None,
            Value::Board(board) => Some((board.graph.vertex_count() + board.graph.edge_count()).into()),
            _ => argument.known_length().or_else(|| argument.as_integer()),
        };
        size.map(|size| size.bit_len()).hash(&mut hasher);
    }
    hasher.finish()
}

impl ScriptedRules {
    /// Whether a position much like this one has failed to compile.
    pub fn was_refused(&self, key: &Key) -> bool {
        let refusals = self.refusals.all.read().unwrap_or_else(PoisonError::into_inner);
        if refusals.is_empty() {
            return false;
        }
        let arguments = self.arguments(key);
        refusals
            .iter()
            .any(|refusal| refusal.outline == outline(&arguments, refusal.is_at_any_size))
    }

    pub fn note_refusal(&self, key: &Key, reason: Error, is_at_any_size: bool) {
        let outline = outline(&self.arguments(key), is_at_any_size);
        let mut refusals = self.refusals.all.write().unwrap_or_else(PoisonError::into_inner);
        if refusals.is_empty() {
            self.refusals.is_counting.store(true, Relaxed);
        }
        refusals.push(Refusal { outline, is_at_any_size, reason });
    }

    /// Counts a position of the plain reading, and says once what keeps a long search from being compiled.
    #[inline]
    pub fn count_listing(&self) -> Result<()> {
        let Refusals { is_counting, listings, .. } = &self.refusals;
        if is_counting.load(Relaxed) && listings.fetch_add(1, Relaxed) == POSITIONS_BEFORE_WARNING {
            return self.warn();
        }
        Ok(())
    }

    #[cold]
    fn warn(&self) -> Result<()> {
        self.refusals.is_counting.store(false, Relaxed);
        let refusals = self.refusals.all.read().unwrap_or_else(PoisonError::into_inner);
        let reason = refusals.last().expect("counting starts with a refusal").reason.clone();
        self.context()?
            .host
            .report(Event::Warning(reason.with_advice("it still runs, but much more slowly")))
    }
}
