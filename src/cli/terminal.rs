//! The standard streams and the file system, as the evaluator's host.

use super::arguments::Options;
use super::pending_file;
use crate::base::{Budget, Error, Result, lock};
use crate::eval::host::{PendingFile, file_error};
use crate::eval::{Event, Host, Value};
use crate::picture::render::render;
use crate::picture::{Format, Picture};
use crate::report::{self, Severity, json};
use clap::ColorChoice;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Stdout, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub struct Terminal {
    pub json: bool,
    pub color: bool,
    case_timeout: Option<Duration>,
    output: Output,
    /// Set while a player is thinking, when there is no progress to show.
    is_waiting: AtomicBool,
}

/// Standard output, and the progress line that must be wiped before anything else is written.
#[derive(Clone)]
struct Output(Arc<Mutex<Streams>>);

struct Streams {
    out: BufWriter<Stdout>,
    is_terminal: bool,
    shows_progress: bool,
    is_closed: bool,
}

impl Streams {
    fn wipe_progress(&mut self) {
        if std::mem::take(&mut self.shows_progress) {
            _ = io::stderr().write_all(b"\r\x1b[K");
        }
    }

    fn noting<T>(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<T>) -> io::Result<T> {
        write(&mut self.out).inspect_err(|cause| self.is_closed |= cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl Output {
    fn lock(&self) -> MutexGuard<'_, Streams> {
        lock(&self.0)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut streams = self.lock();
        streams.wipe_progress();
        streams.noting(|out| out.write_all(bytes))?;
        if streams.is_terminal {
            streams.noting(Write::flush)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.lock().noting(Write::flush)
    }
}

impl PendingFile for Output {
    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

impl PendingFile for io::Stderr {
    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

/// Whether `path`, such as `/dev/stdout`, names the file that `stream` writes to.
#[cfg(unix)]
fn is_open_as(path: &Path, stream: &impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;
    let open = stream
        .as_fd()
        .try_clone_to_owned()
        .and_then(|stream| File::from(stream).metadata());
    matches!((open, path.metadata()), (Ok(open), Ok(named)) if (open.dev(), open.ino()) == (named.dev(), named.ino()))
}

#[cfg(not(unix))]
fn is_open_as<T>(_: &Path, _: &T) -> bool {
    false
}

fn output_error(cause: io::Error) -> Error {
    file_error("write", Path::new("the output"), &cause)
}

impl Terminal {
    pub fn new(options: &Options) -> Self {
        let is_set =
            |name, unwanted: fn(&std::ffi::OsStr) -> bool| std::env::var_os(name).is_some_and(|value| unwanted(&value));
        let is_plain = is_set("NO_COLOR", |value| !value.is_empty()) || is_set("TERM", |value| value == "dumb");
        let color = match options.color {
            ColorChoice::Auto => io::stderr().is_terminal() && !is_plain,
            choice => choice == ColorChoice::Always,
        };
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        let is_terminal = io::stdout().is_terminal();
        let output =
            Output(Arc::new(Mutex::new(Streams { out, is_terminal, shows_progress: false, is_closed: false })));
        Self {
            json: options.json,
            color,
            case_timeout: options.case_timeout,
            output,
            is_waiting: AtomicBool::new(false),
        }
    }

    pub fn print(&self, text: &str) -> Result<()> {
        self.output.clone().write_all(text.as_bytes()).map_err(output_error)
    }

    pub fn flush(&self) -> Result<()> {
        self.output.clone().flush().map_err(output_error)
    }

    /// Whether the reader of standard output has gone, which ends the run quietly.
    pub fn is_closed(&self) -> bool {
        self.output.lock().is_closed
    }

    /// Whether another thread is in the middle of a write, perhaps to a pipe that nobody reads.
    pub fn is_busy(&self) -> bool {
        self.output.0.try_lock().is_err()
    }

    /// Writes to standard error, after the results so far.
    pub fn remark(&self, text: &str) {
        let mut streams = self.output.lock();
        streams.wipe_progress();
        _ = streams.noting(Write::flush);
        _ = io::stderr().write_all(text.as_bytes());
    }

    pub fn complain(&self, error: &Error) {
        self.remark(&if self.json {
            json::line(&json::error(error))
        } else {
            report::diagnostic(error, Severity::Error, self.color)
        });
    }

    pub fn show_progress(&self, line: &str) {
        let mut streams = self.output.lock();
        if !self.is_waiting.load(Relaxed) && !self.json && io::stderr().is_terminal() {
            streams.shows_progress = true;
            _ = write!(io::stderr(), "\r{line}\x1b[K");
        }
    }
}

impl Host for Terminal {
    fn report(&self, event: Event) -> Result<()> {
        match (&event, self.json) {
            (Event::Warning(_), true) => self.remark(&json::line(&json::event(&event))),
            (Event::Warning(warning), false) => {
                self.remark(&report::diagnostic(warning, Severity::Warning, self.color))
            }
            (_, true) => self.print(&json::line(&json::event(&event)))?,
            (_, false) => self.print(&report::text::event(&event))?,
        }
        Ok(())
    }

    fn report_values(&self, event: Event, values: &[Value], budget: &Budget) -> Result<()> {
        if !self.json {
            return self.report(event);
        }
        self.print(&json::line(&json::event_with_data(&event, values, budget)?))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
        Ok(if path == "-" {
            Box::new(BufReader::new(io::stdin()))
        } else {
            Box::new(BufReader::new(File::open(path)?))
        })
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn PendingFile>> {
        if path == "-" || is_open_as(path, &io::stdout()) {
            Ok(Box::new(self.output.clone()))
        } else if is_open_as(path, &io::stderr()) {
            self.remark("");
            Ok(Box::new(io::stderr()))
        } else {
            pending_file::create(path)
        }
    }

    fn render(&self, picture: &Picture, format: Format, budget: &Budget) -> Result<String> {
        render(picture, format, budget)
    }

    fn case_timeout(&self) -> Option<Duration> {
        self.case_timeout
    }

    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        self.is_waiting.store(true, Relaxed);
        self.remark("");
        let line = super::repl::read_line(prompt);
        self.is_waiting.store(false, Relaxed);
        line
    }
}
