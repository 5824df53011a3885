//! Tab completion: the session's, and that of commands and paths.

use super::commands::COMMANDS;
use super::editing::Editing;
use crate::api::names::fitting;
use crate::base::text::quoted;
use rustyline::Context;
use rustyline::completion::Completer;

impl Completer for Editing {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let text = &line[..cursor];
        let (start, candidates) = match text.strip_prefix(':').map(|command| command.split_once(' ')) {
            Some(None) => (1, COMMANDS.map(String::from).into()),
            Some(Some(("load" | "save", path))) => (text.len() - path.len(), paths(path)),
            _ => {
                let (start, mut candidates) = self.0.complete(text);
                let closed = |path: String| {
                    if path.ends_with('/') { format!("\"{path}") } else { quoted(&path) }
                };
                candidates.extend(text[start..].strip_prefix('"').into_iter().flat_map(paths).map(closed));
                (start, candidates)
            }
        };
        Ok((start, fitting(&text[start..], candidates)))
    }
}

/// The entries of the folder that `typed` leads into.
fn paths(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder })
        .into_iter()
        .flatten()
        .flatten();
    let path = |entry: std::fs::DirEntry| {
        Some(format!("{folder}{}{}", entry.file_name().to_str()?, if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(path).collect()
}
