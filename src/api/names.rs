//! The names that can be typed at some point: completion, and the signature of the call being typed.

use super::Session;
use crate::base::text::{is_control, quoted};
use crate::builtins::{board_of, reference};
use crate::eval::Value;
use crate::graph::Label;
use crate::report::help;
use crate::syntax::tokens::{CONTEXTUAL, Kind, RESERVED, scan};
use itertools::Itertools;
use std::collections::BTreeMap;

/// How many labels of each board are offered.
const LABELS_PER_BOARD: usize = 1000;

/// A snapshot of a session's names.
pub struct Names {
    /// Each name, with its signature if it can be called.
    pub signatures: BTreeMap<String, Option<String>>,
    values: Vec<Value>,
}

/// A call whose closing bracket has yet to be typed.
pub struct OpenCall<'a> {
    pub signature: &'a str,
    /// The index of the parameter that is being given.
    pub parameter: Option<usize>,
}

/// A bracket that is open, and the argument in hand if it is a call's.
#[derive(Default)]
struct Bracket<'t> {
    callee: &'t str,
    commas: usize,
    key: Option<&'t str>,
}

fn name_of(parameter: &str) -> &str {
    parameter.split(':').next().unwrap_or_default()
}

impl Names {
    pub fn of(Session { evaluator, .. }: &Session) -> Self {
        let predefined = reference::entries()
            .map(|entry| (entry.name().to_owned(), entry.signature.contains('(').then(|| entry.signature.to_owned())));
        let own = evaluator
            .definitions()
            .map(|(name, value)| (name.to_owned(), help::signature(name, value)));
        Self {
            signatures: predefined.chain(own).collect(),
            values: evaluator.definitions().map(|(_, value)| value.clone()).collect(),
        }
    }

    /// The innermost call that is open at the end of `text`.
    pub fn open_call(&self, text: &str) -> Option<OpenCall<'_>> {
        let mut open = Vec::<Bracket>::new();
        let mut previous = "";
        for token in scan(text) {
            let word = &text[token.bytes];
            match (token.kind, word, open.last_mut()) {
                (Kind::Open, "(", _) => open.push(Bracket { callee: previous, ..Bracket::default() }),
                (Kind::Open, ..) => open.push(Bracket::default()),
                (Kind::Close, ..) => _ = open.pop(),
                (_, ",", Some(bracket)) => (bracket.commas, bracket.key) = (bracket.commas + 1, None),
                (_, ":", Some(bracket)) => bracket.key = Some(previous),
                _ => {}
            }
            previous = word;
        }
        open.iter().rev().find_map(|Bracket { callee, commas, key }| {
            let signature = self.signatures.get(*callee)?.as_deref()?;
            let parameter = help::parameters(signature)
                .iter()
                .enumerate()
                .position(|(index, written)| match key {
                    Some(key) => name_of(written) == *key,
                    None => index == *commas || written.ends_with("..."),
                });
            Some(OpenCall { signature, parameter })
        })
    }

    /// Where the word being typed at the end of `text` starts, and what could complete it.
    pub fn complete(&self, text: &str) -> (usize, Vec<String>) {
        let last = scan(text).last().filter(|token| token.bytes.end == text.len());
        let (start, candidates) = match last.map(|token| (token.kind, token.bytes.start)) {
            Some((Kind::Comment | Kind::Number | Kind::Text, _)) => (text.len(), Vec::new()),
            Some((Kind::UnclosedText, start)) => (start, self.labels()),
            Some((Kind::Word | Kind::Keyword, start)) => (start, self.words(&text[..start])),
            _ => (text.len(), self.words(text)),
        };
        (start, fitting(&text[start..], candidates))
    }

    fn words(&self, before: &str) -> Vec<String> {
        let parameters = self
            .open_call(before)
            .into_iter()
            .flat_map(|call| help::parameters(call.signature));
        let keys = parameters
            .filter(|written| !written.ends_with("..."))
            .map(|written| format!("{}: ", name_of(written)));
        let keys = keys.collect_vec();
        // Where an argument's name fits, the keyword `start` must not hide `start: `.
        let keywords = RESERVED
            .iter()
            .chain(CONTEXTUAL)
            .filter(|_| keys.is_empty())
            .map(|&word| word.to_owned());
        self.signatures
            .keys()
            .cloned()
            .chain(keywords)
            .chain(keys.iter().cloned())
            .collect()
    }

    /// The vertex labels that are strings, in quotes, of every board and position that has a name.
    fn labels(&self) -> Vec<String> {
        let boards = self.values.iter().filter_map(|value| board_of(value).ok().flatten());
        let texts = |label: &Label| {
            if let Label::Text(text) = label { Some(quoted(text)) } else { None }
        };
        boards
            .flat_map(|board| Vec::from_iter(board.graph.labels().take(LABELS_PER_BOARD).filter_map(texts)))
            .collect()
    }
}

/// The candidates that complete what was typed, in order.
pub fn fitting(typed: &str, candidates: impl IntoIterator<Item = String>) -> Vec<String> {
    let fits = |candidate: &String| candidate.starts_with(typed) && !candidate.contains(is_control);
    candidates.into_iter().filter(fits).sorted().dedup().collect()
}
