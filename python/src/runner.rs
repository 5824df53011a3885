//! Work runs on a thread of its own, because only a thread that is back in Python can notice Ctrl-C. The caller waits
//! without the GIL, shows the results, and watches the clock and the memory.

use crate::errors::{OrRaise, exception};
use ngame::bindings::resident_memory;
use ngame::{Budget, Console, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);

/// How long a thread stays awake for the other, since waking it takes longer than a small call does. It does not
/// yield meanwhile, which on a busy machine would cost each call some milliseconds.
const SPIN: Duration = Duration::from_micros(30);

/// How many results may wait to be shown.
const BACKLOG: usize = 64;

/// More than the parser asks for, so that it need not map a stack for each call.
const STACK: usize = 16 << 20;

/// What the process may gain in one call beyond the budget's memory.
const MEMORY_OVERHEAD: usize = 32 << 20;

/// A result of a script.
#[pyclass(frozen, module = "ngame._native")]
pub struct Event(ngame::Event);

#[pymethods]
impl Event {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn svg(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let ngame::Event::Drawn(picture) = &self.0 else {
            return Ok(None);
        };
        py.detach(|| picture.to_svg(&Budget::default())).map(Some).or_raise(py)
    }
}

pub enum Message {
    Show(Box<ngame::Event>),
    Ask(String, Sender<Option<String>>),
    Done,
}

/// The way from the work to its caller.
#[derive(Clone)]
pub struct Outbox(SyncSender<Message>);

impl Outbox {
    /// Tells the caller that its request has an answer, or has crashed.
    pub fn done(&self) {
        _ = self.0.send(Message::Done);
    }
}

impl Console for Outbox {
    fn show(&self, event: ngame::Event) {
        _ = self.0.send(Message::Show(event.into()));
    }

    fn ask(&self, prompt: &str) -> Option<String> {
        let (reply, line) = channel();
        self.0.send(Message::Ask(prompt.to_owned(), reply)).ok()?;
        line.recv().ok().flatten()
    }
}

type Job = Box<dyn FnOnce() + Send>;

pub struct Runner {
    pub budget: Budget,
    pub outbox: Outbox,
    memory: usize,
    /// The process that made the budget. A forked child has none of its threads.
    process: u32,
    state: Mutex<State>,
}

struct State {
    inbox: Receiver<Message>,
    /// The thread for jobs, and the process that has it.
    worker: Option<(u32, Sender<Job>)>,
}

/// The next message, if one comes within `patience`.
pub fn receive<T>(messages: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    while start.elapsed() < SPIN {
        match messages.try_recv() {
            Ok(message) => return Ok(message),
            Err(_) => std::hint::spin_loop(),
        }
    }
    messages.recv_timeout(patience)
}

impl Runner {
    pub fn new(memory: usize, threads: usize) -> Self {
        let (outbox, inbox) = sync_channel(BACKLOG);
        let budget = Budget::new(memory, threads);
        let state = State { inbox, worker: None }.into();
        Self {
            budget,
            outbox: Outbox(outbox),
            memory,
            process: std::process::id(),
            state,
        }
    }

    /// Starts a thread that may search.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) -> PyResult<()> {
        if std::process::id() == self.process {
            return Ok(std::thread::Builder::new().stack_size(STACK).spawn(work).map(drop)?);
        }
        // On a thread of a pool, ngame uses no other, and so does not wait for the threads that the fork left behind.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK).build();
        pool.map(|pool| pool.spawn(work))
            .map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
    }

    /// Does `work` on the runner's thread, and waits for it.
    pub fn run<T: Send + 'static>(
        &self,
        console: &Bound<'_, PyAny>,
        work: impl FnOnce() -> Result<T, ngame::Error> + Send + 'static,
    ) -> PyResult<T> {
        let outbox = self.outbox.clone();
        let (answer, answered) = channel();
        let job = Box::new(move || {
            _ = catch_unwind(AssertUnwindSafe(|| answer.send(work()).is_ok()));
            outbox.done();
        });
        let mut state = self.state()?;
        let (process, worker) = match state.worker.take().filter(|(process, _)| *process == std::process::id()) {
            Some(worker) => worker,
            None => {
                let (worker, jobs) = channel::<Job>();
                self.spawn(move || std::iter::from_fn(|| receive(&jobs, Duration::MAX).ok()).for_each(|job| job()))?;
                (std::process::id(), worker)
            }
        };
        worker.send(job).map_err(|_| crash())?;
        state.worker = Some((process, worker));
        self.watch(&mut state.inbox, console)?;
        answered.try_recv().map_err(|_| crash())?.or_raise(console.py())
    }

    /// Waits for work that `start` sets going on some other thread, unless it says that it has not.
    pub fn wait_for(&self, console: &Bound<'_, PyAny>, start: impl FnOnce() -> bool) -> PyResult<()> {
        let mut state = self.state()?;
        if start() { self.watch(&mut state.inbox, console) } else { Ok(()) }
    }

    fn state(&self) -> PyResult<std::sync::MutexGuard<'_, State>> {
        self.state
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("the session is in the middle of another request"))
    }

    /// After an exception, such as Ctrl-C, it stops the work and still waits for its end, so the session stays usable.
    fn watch(&self, inbox: &mut Receiver<Message>, console: &Bound<'_, PyAny>) -> PyResult<()> {
        let now = Instant::now();
        let positions_before = self.budget.positions();
        let mut watch = Watch {
            runner: self,
            console,
            started: now,
            looked: now,
            positions_before,
            memory_before: None,
        };
        let mut result = Ok(());
        loop {
            let waiting = &mut *inbox;
            match console.py().detach(move || receive(waiting, TICK)) {
                Ok(Message::Done) => break,
                message if result.is_ok() => result = watch.attend(message.ok()),
                _ => {}
            }
            if result.is_err() {
                self.budget.stop(Stop::Interrupt);
            }
        }
        self.budget.resume();
        result
    }
}

pub fn crash() -> PyErr {
    PyRuntimeError::new_err("ngame has crashed, which is a bug in it")
}

/// One request, while it runs.
struct Watch<'a, 'py> {
    runner: &'a Runner,
    console: &'a Bound<'py, PyAny>,
    started: Instant,
    looked: Instant,
    positions_before: u64,
    /// Read at the first look, so that a short call does not pay for it.
    memory_before: Option<usize>,
}

impl Watch<'_, '_> {
    fn attend(&mut self, message: Option<Message>) -> PyResult<()> {
        let console = self.console;
        let budget = &self.runner.budget;
        let py = self.console.py();
        match message {
            Some(Message::Show(event)) => match *event {
                ngame::Event::Warning(warning) => _ = console.call_method1("warn", (exception(py, &warning),))?,
                event => _ = console.call_method1("show", (Event(event),))?,
            },
            Some(Message::Ask(prompt, reply)) => {
                _ = reply.send(console.call_method1("ask", (prompt,))?.extract()?);
                // The player's time is not the solver's.
                self.started = Instant::now();
            }
            _ => {}
        }
        if self.looked.elapsed() < TICK {
            return Ok(());
        }
        self.looked = Instant::now();
        py.check_signals()?;
        let seconds = self.started.elapsed().as_secs_f64();
        let memory = resident_memory();
        let gained = memory.saturating_sub(*self.memory_before.get_or_insert(memory));
        if console
            .getattr("timeout")?
            .extract::<Option<f64>>()?
            .is_some_and(|timeout| seconds >= timeout)
        {
            budget.stop(Stop::Timeout);
        } else if gained > self.runner.memory.saturating_add(MEMORY_OVERHEAD) {
            budget.stop(Stop::Memory);
        }
        console
            .call_method1("progress", (seconds, budget.positions() - self.positions_before, budget.task()))
            .map(drop)
    }
}
