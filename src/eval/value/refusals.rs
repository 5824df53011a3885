//! What a ruleset remembers of the attempts to compile it: where they failed, so that similar positions do not try again.

use super::{ScriptedRules, Value};
use crate::base::{Error, Result};
use crate::eval::Event;
use crate::games::scripted::Key;
use dashu_base::BitTest;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{OnceLock, PoisonError, RwLock};

/// A plain search of this many positions is long enough to warn of. A host with a clock may warn sooner.
const POSITIONS_BEFORE_WARNING: u64 = 200_000;

#[derive(Default)]
pub struct Refusals {
    all: RwLock<Vec<Refusal>>,
    /// Whether an obstacle has sent a question to the plain reading, whose positions then count as slow.
    has_obstacle: AtomicBool,
    /// How many questions about the ruleset the compiler is working on.
    pub attempts: AtomicUsize,
    /// Which argument is a graph that only loses vertices, once the compiler has seen one.
    pub shrinking_graph: OnceLock<usize>,
}

struct Refusal {
    /// That of the arguments that were refused.
    outline: u64,
    is_at_any_size: bool,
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

    /// Whether this is a small graph that only loses vertices. The plain reading is quicker on a sweep of those, since it
    /// sees that subgraphs of different graphs are the same.
    pub fn is_small_shrinking_graph(&self, key: &Key, most_vertices: usize) -> bool {
        let Some(&place) = self.refusals.shrinking_graph.get() else {
            return false;
        };
        matches!(&self.arguments(key)[place], Value::Board(board) if board.graph.vertex_count() <= most_vertices)
    }

    pub fn note_refusal(&self, key: &Key, is_at_any_size: bool) {
        let outline = outline(&self.arguments(key), is_at_any_size);
        let mut refusals = self.refusals.all.write().unwrap_or_else(PoisonError::into_inner);
        refusals.push(Refusal { outline, is_at_any_size });
    }

    /// Notes why the plain reading is about to run.
    pub fn note_obstacle(&self, reason: Error) {
        self.record.note_obstacle(reason);
        self.refusals.has_obstacle.store(true, Relaxed);
    }

    /// Counts a position of the plain reading.
    #[inline]
    pub fn count_listing(&self) -> Result<()> {
        if self.refusals.has_obstacle.load(Relaxed) {
            self.count_slow_position()
        } else {
            Ok(())
        }
    }

    /// Says once what makes a long search slow.
    pub fn count_slow_position(&self) -> Result<()> {
        if self.record.count_slow_position() == POSITIONS_BEFORE_WARNING
            && let Some(warning) = self.record.take_warning()
        {
            return self.context()?.host.report(Event::Warning(warning));
        }
        Ok(())
    }
}
