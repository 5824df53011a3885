//! What a session in another program can have of this machine: its files and its clock.

use super::pending_file;
use crate::api::{Console, ConsoleHost, Session, Timer};
use crate::base::budget::Stop;
use crate::base::{Budget, Result};
use crate::eval::host::{PendingFile, in_memory};
use crate::eval::{Event, Host};
use crate::picture::render::render;
use crate::picture::{Format, Picture};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

impl Session {
    /// A session whose scripts can read and write files, as the program's can. It needs the feature `cli`.
    pub fn with_files(budget: &Budget, console: impl Console) -> Result<Self> {
        budget.watch_machine(super::machine::spare_memory);
        Self::hosted(budget, Arc::new(FileHost(Arc::new(ConsoleHost(console)))))
    }

    /// Ends each later request that takes this long with an error, and leaves the session usable. It needs the feature
    /// `cli`; without that, [`Budget::stop`] does the same from a clock of your own.
    ///
    /// ```
    /// use ngame::{Budget, ErrorKind, Session};
    ///
    /// let mut session = Session::new(&Budget::default(), |_| ())?;
    /// session.set_time_limit(Some(std::time::Duration::from_millis(10)));
    /// assert_eq!(session.eval("outcome(snort(grid(9, 10)))").unwrap_err().kind(), ErrorKind::Limit);
    /// session.set_time_limit(None);
    /// assert_eq!(session.eval("1 + 1")?, 2.into());
    /// # Ok::<(), ngame::Error>(())
    /// ```
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        let timer = |limit| -> Arc<Timer> { Arc::new(move |budget| Box::new(Clock::start(limit, budget))) };
        self.timer = limit.map(timer);
    }
}

/// Stops a budget when the time is up, until it is dropped.
struct Clock(Option<(Sender<()>, JoinHandle<()>)>);

impl Clock {
    fn start(limit: Duration, budget: &Budget) -> Self {
        let budget = budget.clone();
        let (running, request) = channel();
        let thread = std::thread::spawn(move || {
            if request.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                budget.stop(Stop::Timeout);
                _ = request.recv();
                budget.resume();
            }
        });
        Self(Some((running, thread)))
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.0.take() {
            drop(running);
            _ = thread.join();
        }
    }
}

struct FileHost(Arc<dyn Host>);

impl Host for FileHost {
    fn report(&self, event: Event) -> Result<()> {
        self.0.report(event)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
        if path == "-" {
            return Err(io::Error::other("a session has no standard input"));
        }
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn PendingFile>> {
        if path != "-" {
            return pending_file::create(path);
        }
        let console = self.0.clone();
        Ok(in_memory(move |bytes| {
            let text = String::from_utf8_lossy(&bytes);
            console
                .report(Event::Said(text.strip_suffix('\n').unwrap_or(&text).to_owned()))
                .map_err(io::Error::other)
        }))
    }

    fn render(&self, picture: &Picture, format: Format, budget: &Budget) -> Result<String> {
        render(picture, format, budget)
    }

    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        self.0.ask(prompt)
    }
}
