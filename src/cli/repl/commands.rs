//! The commands that start with a colon.

use super::Repl;
use crate::base::text::{closest, quoted};
use crate::base::{Error, Place, Result};
use crate::eval::{Event, Host, host};
use crate::report::help;
use itertools::Itertools;
use std::path::Path;

pub const COMMANDS: [&str; 7] = ["help", "vars", "load", "save", "time", "reset", "quit"];

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<()> {
        let (command, argument) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let path = Path::new(argument.trim_matches('"'));
        match (command, argument) {
            ("help" | "h" | "?", "") => self.say(help::TOUR.trim_end()),
            ("help" | "h" | "?", topic) => self.say(&self.session.help(topic)?),
            ("vars", _) => {
                let definitions = self.session.evaluator.definitions().filter(|(name, _)| *name != "_");
                let listed = definitions.map(|(name, value)| help::definition(name, value)).join("\n");
                self.say(if listed.is_empty() { "nothing is defined yet" } else { &listed })
            }
            ("load" | "save", "") => Err(Error::mistake(format!("expected a file: `:{command} notes.ngame`"))),
            ("load", _) => self.session.evaluator.run(&self.session.evaluator.context().read_text(path)?),
            ("save", _) => self.save(path),
            ("time", "") => {
                self.shows_time = !self.shows_time;
                self.say(if self.shows_time {
                    "every entry is now timed"
                } else {
                    "entries are no longer timed"
                })
            }
            ("time", code) => self.timed(code),
            ("reset", _) => {
                self.session.evaluator = self.app.session()?;
                self.say("all definitions are gone")
            }
            _ => Err(Error::mistake(format!("there is no command `:{command}`")).with_hint(
                match closest(command, COMMANDS) {
                    Some(meant) => format!("did you mean `:{meant}`?"),
                    None => format!("the commands are :{}", COMMANDS.join(", :")),
                },
            )),
        }
    }

    fn say(&self, text: &str) -> Result<()> {
        self.app.terminal.report(Event::Said(text.to_owned()))
    }

    fn save(&self, path: &Path) -> Result<()> {
        let mut lines: Vec<String> = Vec::new();
        for (name, value) in self.session.evaluator.settings()? {
            lines.push(format!("let {name} = {}", value.exact_script(self.session.evaluator.budget())?));
        }
        // A game of `play` would stop the replay to ask for moves.
        let replays = |statement: &&Place| {
            statement
                .text()
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
                != Some("play")
        };
        let statements = self.session.evaluator.succeeded().iter().filter(replays);
        lines.extend(statements.map(|statement| relocated(statement, path)));
        self.session
            .evaluator
            .context()
            .write(path, |write| lines.iter().try_for_each(|line| write(&format!("{line}\n"))))?;
        self.say(&format!(
            "saved {} to {}",
            crate::base::text::counted(lines.len(), "statement", "statements"),
            path.display()
        ))
    }
}

/// A statement's text, with the paths that it spells out still leading to the same files from the script `saved`.
fn relocated(statement: &Place, saved: &Path) -> String {
    use crate::syntax::tokens::{Kind, scan};
    let text = statement.text();
    let absolute = |path: &Path| std::path::absolute(path).map(|path| host::normalised(&path)).ok();
    let mut moved = String::new();
    let mut copied = 0;
    let mut previous = "";
    for token in scan(text).filter(|token| token.kind != Kind::Open) {
        let word = &text[token.bytes.clone()];
        let takes_path = matches!(previous, "import" | "to")
            || matches!(crate::builtins::find(previous), Some(crate::eval::Value::Builtin(called)) if called.starts_with_path());
        if let Some(path) = word
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|path| takes_path && *path != "-")
            && let Some(meant) = absolute(&host::beside(statement, path))
            && Some(&meant) != absolute(&saved.with_file_name(path)).as_ref()
        {
            moved += &(text[copied..token.bytes.start].to_owned() + &quoted(&meant.to_string_lossy()));
            copied = token.bytes.end;
        }
        previous = word;
    }
    moved + &text[copied..]
}
