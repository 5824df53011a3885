//! A thread that watches the clock, the memory and Ctrl-C, stops the budget, and shows progress.

use super::arguments::Options;
use super::store::Folder;
use super::terminal::Terminal;
use super::{exit_status, machine, pending_file};
use crate::base::budget::Stop;
use crate::base::text::{abbreviated, bytes_in_words, counted, printable};
use crate::base::{Budget, Result, lock};
use crate::eval::{Event, Host};
use crate::report::json;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(5);
const TICKS_PER_REDRAW: u32 = 20;
const QUIET_START: Duration = Duration::from_secs(1);

/// A ruleset that is found being interpreted at this many redraws has been slow for a second.
const SLOW_REDRAWS_BEFORE_WARNING: u32 = 10;

/// How long a script may take to notice a stop, as when it waits for input, before the process ends without it.
const GRACE: Duration = Duration::from_millis(500);

/// What the process may take beyond `--memory`: the program, its stacks and the allocator's slack.
const MEMORY_OVERHEAD: usize = 32 << 20;

pub struct Watch {
    budget: Budget,
    terminal: Arc<Terminal>,
    folder: Option<Arc<Folder>>,
    timeout: Option<Duration>,
    shows_stats: bool,
    /// `None` while the REPL waits for input.
    work: Mutex<Option<RunStatus>>,
}

/// A whole run, or one entry in the REPL.
#[derive(Clone)]
struct RunStatus {
    started: Instant,
    positions_before: u64,
    memory_allowed: usize,
    peak_memory: usize,
    was_over_memory: bool,
    /// The REPL must keep its definitions, so there the process never ends for a stop.
    is_turn: bool,
    stopped: Option<Instant>,
    progress: Option<Progress>,
    slow_positions: u64,
    /// At how many redraws `slow_positions` had grown.
    slow_redraws: u32,
}

/// A limit on the time in which the count of positions stands still.
#[derive(Clone)]
struct Progress {
    limit: Duration,
    positions: u64,
    since: Instant,
}

impl Progress {
    fn has_stalled(&mut self, positions: u64) -> bool {
        if positions != self.positions {
            self.positions = positions;
            self.since = Instant::now();
        }
        self.since.elapsed() >= self.limit
    }
}

impl Watch {
    pub fn start(options: &Options, budget: Budget, terminal: Arc<Terminal>, folder: Option<Arc<Folder>>) -> Arc<Self> {
        let interrupted = budget.clone();
        // Without a handler, Ctrl-C still ends the process.
        _ = ctrlc::set_handler(move || interrupted.stop(Stop::Interrupt));
        let watch = Arc::new(Self {
            budget,
            terminal,
            folder,
            timeout: options.timeout,
            shows_stats: options.stats,
            work: None.into(),
        });
        watch.begin(false);
        watch.budget.set_time(Duration::ZERO);
        let watcher = watch.clone();
        let started = Instant::now();
        std::thread::spawn(move || {
            for tick in (0..TICKS_PER_REDRAW).cycle() {
                std::thread::park_timeout(TICK);
                watcher.budget.set_time(started.elapsed());
                watcher.look(tick == 0);
            }
        });
        watch
    }

    fn work(&self) -> MutexGuard<'_, Option<RunStatus>> {
        lock(&self.work)
    }

    fn begin(&self, is_turn: bool) {
        // The allocator may keep what an earlier entry freed, and that must not stop this one.
        let held = if is_turn { machine::resident_memory() } else { 0 };
        *self.work() = Some(RunStatus {
            started: Instant::now(),
            positions_before: self.budget.positions(),
            memory_allowed: self.budget.memory().saturating_add(MEMORY_OVERHEAD).max(held + (1 << 20)),
            peak_memory: 0,
            was_over_memory: false,
            is_turn,
            stopped: None,
            progress: None,
            slow_positions: 0,
            slow_redraws: 0,
        });
    }

    /// Stops the run if it counts no position for so long, unless the user has set a time limit.
    pub fn require_progress_within(&self, limit: Duration) {
        if self.timeout.is_none()
            && let Some(work) = &mut *self.work()
        {
            work.progress = Some(Progress {
                limit,
                positions: self.budget.positions(),
                since: Instant::now(),
            });
        }
    }

    /// Runs one entry of the REPL, with the whole time limit to itself.
    pub fn turn(&self, entry: impl FnOnce() -> Result<()>) -> Result<()> {
        self.begin(true);
        self.budget.resume();
        let result = entry();
        let work = self.work().take();
        self.budget.set_task("");
        self.terminal.remark(
            &work
                .filter(|_| self.shows_stats)
                .map_or(String::new(), |work| self.stats(&work)),
        );
        self.budget.resume();
        result
    }

    /// The statistics of the work in hand.
    pub fn stats_so_far(&self) -> String {
        self.work().as_ref().map_or(String::new(), |work| self.stats(work))
    }

    fn look(&self, redraws: bool) {
        let mut guard = self.work();
        let Some(work) = &mut *guard else { return };
        let elapsed = work.started.elapsed();
        let memory = machine::resident_memory();
        work.peak_memory = work.peak_memory.max(memory);
        let is_over_memory = memory > work.memory_allowed;
        let has_stalled = work
            .progress
            .as_mut()
            .is_some_and(|progress| progress.has_stalled(self.budget.positions()));
        if let Err(error) = self.budget.check_host() {
            let is_overdue = work.stopped.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if !work.is_turn && (is_overdue || memory / 2 > work.memory_allowed) {
                drop(guard);
                if self.terminal.is_busy() {
                    let _renaming = pending_file::lock_renaming();
                    std::process::exit(exit_status(&error).into());
                }
                self.exit(Err(error));
            }
        } else if has_stalled || self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            self.budget.stop(Stop::Timeout);
        } else if is_over_memory && work.was_over_memory {
            self.budget.stop(Stop::Memory);
        } else if is_over_memory {
            // The solver's caches go first.
            self.budget.spare_memory_for(usize::MAX);
        } else if redraws && !self.terminal.is_busy() {
            _ = self.terminal.flush();
            self.warn_of_slow_rules(work);
            if elapsed > QUIET_START {
                self.terminal.show_progress(&self.progress(work));
            }
        }
        work.was_over_memory = is_over_memory;
    }

    /// Once interpreting has taken a second, says what keeps the busiest ruleset from being compiled.
    fn warn_of_slow_rules(&self, work: &mut RunStatus) {
        let records = self.budget.rulesets().in_use();
        let slow_positions = records.iter().map(|record| record.slow_positions()).sum();
        if slow_positions == work.slow_positions {
            return;
        }
        work.slow_positions = slow_positions;
        work.slow_redraws += 1;
        if work.slow_redraws >= SLOW_REDRAWS_BEFORE_WARNING
            && let Some(busiest) = records.iter().max_by_key(|record| record.slow_positions())
            && let Some(warning) = busiest.take_warning()
        {
            _ = self.terminal.report(Event::Warning(warning));
        }
    }

    fn progress(&self, work: &RunStatus) -> String {
        let positions = counted(self.budget.positions() - work.positions_before, "position", "positions");
        let task = Some(self.budget.task())
            .filter(|task| !task.is_empty())
            .map_or(String::new(), |task| format!(", {task}"));
        abbreviated(&printable(&format!("{} s, {positions}{task}", work.started.elapsed().as_secs())), 76)
    }

    fn stats(&self, work: &RunStatus) -> String {
        let positions = self.budget.positions() - work.positions_before;
        let seconds = work.started.elapsed().as_secs_f64();
        let memory = work.peak_memory.max(machine::resident_memory());
        let records = self.budget.rulesets().in_use();
        if self.terminal.json {
            let rulesets: Vec<_> = records
                .iter()
                .map(|record| {
                    let obstacle = record.obstacle().map(|obstacle| json::error(&obstacle));
                    serde_json::json!({ "name": record.name, "ran": record.how_it_ran(), "obstacle": obstacle })
                })
                .collect();
            return json::line(&serde_json::json!({
                "type": "stats",
                "positions": positions,
                "seconds": seconds,
                "memory": memory,
                "rulesets": rulesets,
            }));
        }
        let mut text = String::new();
        for summary in records.iter().filter_map(|record| record.summary()) {
            text += &format!("{}\n", printable(&summary));
        }
        let positions = counted(positions, "position", "positions");
        text + &format!("{positions} searched in {seconds:.3} s, with {} of memory\n", bytes_in_words(memory))
    }

    /// Reports how the run ended, and ends the process.
    pub fn exit(&self, result: Result<()>) -> ! {
        // The lock is kept to the end, so that only one thread reports.
        let work = self.work();
        let _renaming = pending_file::lock_renaming();
        let kept = self.folder.as_ref().map_or(Ok(()), |folder| folder.close());
        let error = result.and(self.terminal.flush()).and(kept).err();
        let error = error.filter(|error| !self.terminal.is_closed() || error.kind() == crate::base::ErrorKind::Failed);
        for error in error.iter() {
            self.terminal.complain(error);
        }
        self.terminal.remark(
            &work
                .as_ref()
                .filter(|_| self.shows_stats)
                .map_or(String::new(), |work| self.stats(work)),
        );
        std::process::exit(error.as_ref().map_or(0, exit_status).into())
    }
}
