//! `ngame check` and `ngame fmt`, which read scripts and do not run them.

use super::{App, read_script};
use crate::api::{Analysis, Session};
use crate::base::{Error, Result, decode};
use crate::eval::host::Context;
use crate::eval::{Event, Host};
use crate::syntax::format;
use std::path::{Path, PathBuf};

impl App {
    pub(super) fn check(&self, files: &[PathBuf]) -> Result<()> {
        let session = Session::over(self.session()?);
        self.each_file(files, |file, problems| {
            let analysis = Analysis::of(&read_script(&session.evaluator, file)?, &session)?;
            for warning in analysis.warnings() {
                self.terminal.report(Event::Warning(warning))?;
            }
            for error in analysis.errors() {
                problems.add(error);
            }
            Ok(())
        })
    }

    pub(super) fn format(&self, files: &[PathBuf], only_checks: bool) -> Result<()> {
        let session = self.session()?;
        self.each_file(files, |file, _| format_file(session.context(), file, only_checks))
    }
}

/// A file that is in style already is not written, however it is encoded.
fn format_file(disk: &Context, file: &Path, only_checks: bool) -> Result<()> {
    let bytes = disk.read_rest(file, disk.open(file)?)?;
    let source = decode(&if file == "-" { "<stdin>".into() } else { file.to_string_lossy() }, &bytes)?;
    let formatted = format(&source, disk.budget())?;
    if formatted == source.text && (only_checks || file != "-") {
        return Ok(());
    }
    if only_checks {
        let same = source
            .text
            .bytes()
            .zip(formatted.bytes())
            .take_while(|(old, new)| old == new)
            .count();
        let first = source.text.floor_char_boundary(same);
        return Err(Error::failed(format!("{} is not formatted", source.name))
            .with_advice("run `ngame fmt` on it")
            .at(&source.place(first..first)));
    }
    let line_end = if bytes.contains(&b'\r') && bytes.contains(&b'\n') {
        "\r\n"
    } else {
        "\n"
    };
    disk.write(file, |write| write(&formatted.replace('\n', line_end)))
}
