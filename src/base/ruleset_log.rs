//! How each user's ruleset has run: compiled, or interpreted and why. A slow search must say what makes it slow, so the
//! warning, the message at a time limit and the statistics all read this log.

use super::{Error, lock};
use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, Weak};

#[derive(Debug, Default)]
pub struct RulesetLog {
    records: Mutex<Vec<Arc<RulesetRecord>>>,
}

/// What is known of one definition. A ruleset inside a function has one record, however often the function is called.
#[derive(Debug)]
pub struct RulesetRecord {
    pub name: String,
    definition: Weak<dyn Any + Send + Sync>,
    has_run_compiled: AtomicBool,
    has_run_interpreted: AtomicBool,
    /// What kept it from being compiled the last time, and where that stands.
    obstacle: Mutex<Option<Error>>,
    /// How many positions have been interpreted because of an obstacle.
    slow_positions: AtomicU64,
    has_warned: AtomicBool,
}

impl RulesetLog {
    pub fn record_of(&self, name: &str, definition: Weak<dyn Any + Send + Sync>) -> Arc<RulesetRecord> {
        let mut records = lock(&self.records);
        if let Some(known) = records.iter().find(|record| record.definition.ptr_eq(&definition)) {
            return known.clone();
        }
        let record = Arc::new(RulesetRecord {
            name: name.to_owned(),
            definition,
            has_run_compiled: AtomicBool::new(false),
            has_run_interpreted: AtomicBool::new(false),
            obstacle: Mutex::new(None),
            slow_positions: AtomicU64::new(0),
            has_warned: AtomicBool::new(false),
        });
        records.push(record.clone());
        record
    }

    /// The rulesets that have been searched since the last `restart`.
    pub fn in_use(&self) -> Vec<Arc<RulesetRecord>> {
        let records = lock(&self.records);
        records.iter().filter(|record| record.how_it_ran().is_some()).cloned().collect()
    }

    /// Starts on new work, such as the next entry of the REPL. A warning that has been given is not given again.
    pub fn restart(&self) {
        let mut records = lock(&self.records);
        records.retain(|record| record.definition.strong_count() > 0);
        for record in records.iter() {
            record.has_run_compiled.store(false, Relaxed);
            record.has_run_interpreted.store(false, Relaxed);
            record.slow_positions.store(0, Relaxed);
        }
    }

    /// Adds to the error at a time limit what was interpreted, and what to write instead.
    pub fn explain_slowness(&self, mut error: Error) -> Error {
        for record in self.in_use() {
            let Some(obstacle) = record.obstacle() else {
                continue;
            };
            error = error.with_note(located(&obstacle));
            if let Some(advice) = obstacle.hint() {
                error = error.with_note(advice);
            }
        }
        error
    }
}

impl RulesetRecord {
    pub fn note_compiled(&self) {
        set(&self.has_run_compiled);
    }

    pub fn note_interpreted(&self) {
        set(&self.has_run_interpreted);
    }

    pub fn note_obstacle(&self, obstacle: Error) {
        *lock(&self.obstacle) = Some(obstacle);
    }

    /// Counts a position that is interpreted because of the obstacle, and says how many there have been.
    pub fn count_slow_position(&self) -> u64 {
        self.slow_positions.fetch_add(1, Relaxed) + 1
    }

    pub fn slow_positions(&self) -> u64 {
        self.slow_positions.load(Relaxed)
    }

    pub fn how_it_ran(&self) -> Option<&'static str> {
        match (self.has_run_compiled.load(Relaxed), self.has_run_interpreted.load(Relaxed)) {
            (true, true) => Some("compiled and interpreted"),
            (true, false) => Some("compiled"),
            (false, true) => Some("interpreted"),
            (false, false) => None,
        }
    }

    /// What has kept the work in hand from being compiled.
    pub fn obstacle(&self) -> Option<Error> {
        if self.slow_positions() == 0 {
            return None;
        }
        lock(&self.obstacle).clone()
    }

    /// The warning that the ruleset is slow, which only the first caller gets.
    pub fn take_warning(&self) -> Option<Error> {
        let obstacle = self.obstacle()?;
        if self.has_warned.swap(true, Relaxed) {
            return None;
        }
        Some(obstacle.with_note("it still runs, but much more slowly"))
    }

    /// One line for the statistics.
    pub fn summary(&self) -> Option<String> {
        let how = format!("`{}` ran {}", self.name, self.how_it_ran()?);
        match self.obstacle() {
            Some(obstacle) => Some(format!("{how}; {}", located(&obstacle))),
            None => Some(how),
        }
    }
}

/// Every question of a sweep comes here, so the threads share the flag's cache line unless it changes.
fn set(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

fn located(obstacle: &Error) -> String {
    let Some(place) = obstacle.place() else {
        return obstacle.message().to_owned();
    };
    let (line, column) = place.line_and_column();
    format!("{} (at {}:{line}:{column})", obstacle.message(), place.source.name)
}
