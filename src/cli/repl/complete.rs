//! Tab completion of commands, names, argument names, vertex labels and paths.

use super::commands::COMMANDS;
use super::editing::Editing;
use crate::base::text::{is_control, quoted};
use crate::syntax::tokens::{CONTEXTUAL, Kind, RESERVED, scan};
use itertools::Itertools;
use rustyline::Context;
use rustyline::completion::Completer;

impl Completer for Editing {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let text = &line[..cursor];
        let (start, candidates) = self.candidates(text);
        let fits = |candidate: &String| candidate.starts_with(&text[start..]) && !candidate.contains(is_control);
        Ok((start, candidates.into_iter().filter(fits).sorted().dedup().collect()))
    }
}

impl Editing {
    /// Where the word being typed starts, and what could stand there.
    fn candidates(&self, text: &str) -> (usize, Vec<String>) {
        match text.strip_prefix(':').map(|command| command.split_once(' ')) {
            Some(None) => return (1, COMMANDS.map(String::from).into()),
            Some(Some(("load" | "save", path))) => return (text.len() - path.len(), paths(path)),
            _ => {}
        }
        let last = scan(text).last().filter(|token| token.bytes.end == text.len());
        let start = match last.map(|token| (token.kind, token.bytes.start)) {
            Some((Kind::UnclosedText, start)) => {
                let closed = |path: String| if path.ends_with('/') { format!("\"{path}") } else { quoted(&path) };
                let labels = self.labels().into_iter().map(|label| quoted(&label));
                return (start, labels.chain(paths(&text[start + 1..]).into_iter().map(closed)).collect());
            }
            Some((Kind::Word | Kind::Keyword, start)) => start,
            _ => text.len(),
        };
        let parameters =
            self.open_call(&text[..start]).and_then(|signature| signature.split_once('(')).map(|(_, list)| {
                let names = list
                    .trim_end_matches(')')
                    .split(", ")
                    .filter(|parameter| !parameter.is_empty() && !parameter.ends_with("..."));
                names.filter_map(|parameter| parameter.split(':').next()).map(|name| format!("{name}: ")).collect_vec()
            });
        let parameters = parameters.unwrap_or_default();
        // Where an argument's name fits, the keyword `start` must not hide `start: `.
        let keywords = RESERVED.iter().chain(CONTEXTUAL).filter(|_| parameters.is_empty()).map(|&word| word.to_owned());
        (start, self.names.keys().cloned().chain(keywords).chain(parameters.iter().cloned()).collect())
    }
}

/// The entries of the folder that `typed` leads into.
fn paths(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
    let path = |entry: std::fs::DirEntry| {
        Some(format!("{folder}{}{}", entry.file_name().to_str()?, if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(path).collect()
}
