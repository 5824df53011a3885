//! The REPL.

mod commands;
mod complete;
mod editing;

use super::App;
use crate::api::Session;
use crate::api::names::Names;
use crate::base::{Error, ErrorKind, Result};
use editing::Editing;
use rustyline::config::{CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, DefaultEditor, Editor};
use std::io::IsTerminal;
use std::path::PathBuf;

const HISTORY_LENGTH: usize = 10_000;

struct Repl<'a> {
    app: &'a App,
    session: Session,
    shows_time: bool,
}

/// Where history is kept. Setting `NGAME_HISTORY` moves it, and setting it to nothing turns it off.
fn history_path() -> Option<PathBuf> {
    match std::env::var_os("NGAME_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(dirs::data_dir()?.join("ngame").join("history")),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::mistake(format!("cannot read the input: {cause}"))
}

fn line_or_end(line: rustyline::Result<String>) -> Result<Option<String>> {
    match line {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
        Err(cause) => Err(unreadable(cause)),
    }
}

/// One line for `play`, with a prompt only on a terminal.
pub fn read_line(prompt: &str) -> Result<Option<String>> {
    if std::io::stdin().is_terminal() {
        return line_or_end(DefaultEditor::new().and_then(|mut editor| editor.readline(prompt)));
    }
    std::io::stdin()
        .lines()
        .next()
        .transpose()
        .map(|line| line.map(|line| line.replace('\u{feff}', "")))
        .map_err(unreadable)
}

pub fn run(app: &App, session: Session) -> Result<()> {
    let color = if app.terminal.color {
        ColorMode::Enabled
    } else {
        ColorMode::Disabled
    };
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .color_mode(color)
        .max_history_size(HISTORY_LENGTH);
    let mut editor: Editor<Editing, FileHistory> = config
        .and_then(|config| Editor::with_config(config.build()))
        .map_err(unreadable)?;
    let history = history_path();
    // History is a convenience: a missing or read-only file must not keep anyone from working.
    // The REPL works without a history, so a failure to read or keep one is not reported.
    if let Some(path) = &history {
        _ = editor.load_history(path);
        _ = path.parent().map(std::fs::create_dir_all);
    }
    let is_terminal = std::io::stdin().is_terminal();
    if is_terminal {
        app.terminal.remark(concat!(
            "ngame ",
            env!("CARGO_PKG_VERSION"),
            ". Type :help for a tour, and Ctrl-D to leave.\n"
        ));
    }
    let mut repl = Repl { app, session, shows_time: false };
    loop {
        editor.set_helper(Some(Editing(Names::of(&repl.session))));
        let entry = match line_or_end(editor.readline(if is_terminal { "> " } else { "" })) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            entry => entry?,
        };
        let Some(entry) = entry.filter(|entry| !repl.is_left_by(entry.trim())) else {
            return Ok(());
        };
        _ = editor.add_history_entry(&entry);
        if let Some(path) = &history {
            _ = editor.append_history(path);
        }
        match app.watch.turn(|| repl.enter(&entry)) {
            Err(error) if app.terminal.is_closed() => return Err(error),
            result => result.unwrap_or_else(|error| app.terminal.complain(&error)),
        }
    }
}

impl Repl<'_> {
    fn is_left_by(&self, entry: &str) -> bool {
        match entry.strip_suffix("()").unwrap_or(entry) {
            word @ ("quit" | "exit") => self.session.names().all(|own| own != word),
            command => matches!(command, ":quit" | ":q" | ":exit"),
        }
    }

    fn enter(&mut self, entry: &str) -> Result<()> {
        match entry.trim().strip_prefix(':') {
            Some(command) => self.command(command),
            None if self.shows_time => self.timed(entry),
            None => self.evaluate(entry),
        }
    }

    fn evaluate(&mut self, code: &str) -> Result<()> {
        let entry = self.session.entry(code)?;
        self.session.evaluator.run(&entry)
    }

    fn timed(&mut self, code: &str) -> Result<()> {
        self.evaluate(code)?;
        self.app.terminal.remark(&self.app.watch.stats_so_far());
        Ok(())
    }
}
