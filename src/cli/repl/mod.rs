//! The REPL.

use super::App;
use crate::base::decode;
use crate::base::{Error, ErrorKind, Result};
use crate::eval::Session;
use crate::syntax::is_unfinished;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

pub fn read_line(prompt: &str) -> Result<Option<String>> {
    match DefaultEditor::new().and_then(|mut editor| editor.readline(prompt)) {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
        Err(cause) => Err(Error::mistake(format!("cannot read the input: {cause}"))),
    }
}

pub fn run(app: &App, mut session: Session) -> Result<()> {
    while let Some(mut entry) = read_line("> ")? {
        while is_unfinished(&entry)
            && let Some(more) = read_line("  ")?
        {
            entry = entry + "\n" + &more;
        }
        app.watch
            .turn(|| session.run(&decode("<input>", entry.as_bytes())?))
            .unwrap_or_else(|error| app.terminal.complain(&error));
    }
    Ok(())
}
