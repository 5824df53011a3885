//! What a board in a book needs: its script, and the files that this reads.
//!
//! Both are published in the page. So a board gets no more than it needs, and no file from outside the book's project.

use super::host::PageHost;
use super::run::{ExampleRun, PageRun};
use crate::base::{Error, Result, Source};
use crate::cli::App;
use crate::eval::host::normalised;
use crate::eval::{Event, Host, Session};
use crate::syntax::tokens::{Kind, scan};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::path::Path;
use std::sync::Arc;

pub struct Boards<'a> {
    pub app: &'a App,
    /// The address of the script that defines `<ngame-board>`.
    pub address: String,
    /// The folder of `book.toml`.
    pub project: &'a Path,
}

/// The attributes of an `<ngame-board>`.
pub struct Embedded {
    pub script: String,
    /// The text of each file by its path, as JSON.
    pub files: String,
}

impl Boards<'_> {
    /// Gives `None`, with a warning, if the example needs a file that may not be published.
    pub fn embedded(&self, run: &PageRun<'_>, ran: &ExampleRun<'_>) -> Result<Option<Embedded>> {
        let script = self.script(run, ran)?;
        let host = run.host.afresh();
        let session = self.run_alone(&script, &host)?;

        // Rules may read a file only once the reader has begun to play.
        let mut needed = host.page_io().opened.clone();
        let strings = scan(&script).filter(|token| token.kind == Kind::Text);
        let named = strings.map(|token| normalised(script[token.bytes].trim_matches('"').as_ref()));
        needed.extend(named.filter(|path| run.host.page_io().opened.contains(path)));

        let mut files = serde_json::Map::new();
        for path in needed {
            if !self.may_publish(&path, &host) {
                let message = format!("this game gets no board, since {} is outside the book", path.display());
                let warning =
                    Error::mistake(message).with_advice("a board's files are published: copy it into the book");
                self.app
                    .terminal
                    .report(Event::Warning(warning.at(&ran.example.code.opening)))?;
                return Ok(None);
            }
            let source = session.context().read_text(&path)?;
            files.insert(path.to_string_lossy().replace('\\', "/"), source.text.clone().into());
        }
        Ok(Some(Embedded { script, files: serde_json::Value::Object(files).to_string() }))
    }

    fn run_alone(&self, script: &str, host: &PageHost) -> Result<Session> {
        let mut session = self.app.session_in(Arc::new(host.clone()))?;
        session.run(&Source::new("<board>", script))?;
        Ok(session)
    }

    /// A link counts as the file that it leads to.
    fn may_publish(&self, path: &Path, host: &PageHost) -> bool {
        if host.page_io().written.contains_key(path) {
            return true;
        }
        match (host.on_disk(path).canonicalize(), self.project.canonicalize()) {
            (Ok(file), Ok(project)) => file.starts_with(project),
            _ => false,
        }
    }

    /// The example, after those of the page's earlier definitions that it needs.
    fn script(&self, run: &PageRun<'_>, ran: &ExampleRun<'_>) -> Result<String> {
        let code = &ran.example.code.content.text;
        let earlier = run
            .earlier_statements(ran)
            .iter()
            .map(|statement| statement.text())
            .collect_vec();
        let defined: Vec<Vec<String>> = earlier
            .iter()
            .map(|statement| self.names_defined_by(statement, &run.host))
            .try_collect()?;

        let mut needed: FxHashSet<&str> = words(code).collect();
        let mut is_kept = vec![false; earlier.len()];
        while let Some(index) = (0..earlier.len())
            .rfind(|&index| !is_kept[index] && defined[index].iter().any(|name| needed.contains(name.as_str())))
        {
            is_kept[index] = true;
            needed.extend(words(earlier[index]));
        }
        let kept = (0..earlier.len()).filter(|&index| is_kept[index]).map(|index| earlier[index]);
        Ok(kept.chain([code.as_str()]).join("\n"))
    }

    fn names_defined_by(&self, statement: &str, host: &PageHost) -> Result<Vec<String>> {
        let before_value = statement.split('=').next().unwrap_or_default();
        let mut head = words(before_value).map(String::from);
        Ok(match head.next().as_deref() {
            Some("import") => {
                let session = self.run_alone(statement, &host.afresh())?;
                session.definitions().map(|(name, _)| name.to_owned()).collect()
            }
            Some("let") => head.collect(),
            Some("fn" | "ruleset") => head.take(1).collect(),
            _ => Vec::new(),
        })
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    scan(code)
        .filter(|token| matches!(token.kind, Kind::Word | Kind::Keyword))
        .map(|token| &code[token.bytes])
}
