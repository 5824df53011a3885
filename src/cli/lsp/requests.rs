//! The answers to an editor's requests about one document.

use super::buffers::Buffers;
use super::document::Document;
use crate::api::Analysis;
use crate::base::{Budget, Error, Result, composed};
use crate::report::help;
use crate::syntax::format;
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::Path;

// The protocol's numbers for the severities and the kinds of completion.
const ERROR: u8 = 1;
const WARNING: u8 = 2;
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;

pub fn capabilities() -> Value {
    json!({
        // Every change sends the whole text.
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "completionProvider": {},
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentFormattingProvider": true,
    })
}

/// An error with its notes and hint, as an editor shows it.
pub fn in_words(error: &Error) -> String {
    let hint = error.hint().map(|hint| format!("help: {hint}"));
    [error.message().to_owned()]
        .into_iter()
        .chain(error.notes().iter().cloned())
        .chain(hint)
        .join("\n")
}

pub fn diagnostic(message: &str, severity: u8, range: &Value) -> Value {
    json!({ "range": range, "severity": severity, "source": "ngame", "message": message })
}

/// The diagnostic for a document that cannot be analysed at all.
pub fn failure(error: &Error) -> Value {
    let start = json!({ "line": error.line_and_column().map_or(0, |(line, _)| line - 1), "character": 0 });
    diagnostic(&in_words(error), ERROR, &json!({ "start": start, "end": start }))
}

/// What the editor has said that it can show.
#[derive(Default)]
pub struct ClientAbilities {
    markdown_in_hover: bool,
    markdown_in_completion: bool,
    parameters_by_offset: bool,
}

impl ClientAbilities {
    pub fn of(capabilities: &Value) -> Self {
        let of_documents = &capabilities["textDocument"];
        let has_markdown = |formats: &Value| formats.as_array().is_some_and(|all| all.contains(&json!("markdown")));
        let parameters = &of_documents["signatureHelp"]["signatureInformation"]["parameterInformation"];
        Self {
            markdown_in_hover: has_markdown(&of_documents["hover"]["contentFormat"]),
            markdown_in_completion: has_markdown(&of_documents["completion"]["completionItem"]["documentationFormat"]),
            parameters_by_offset: parameters["labelOffsetSupport"] == true,
        }
    }
}

fn markup(text: &str, has_markdown: bool) -> Value {
    if has_markdown {
        markdown(text)
    } else {
        json!({ "kind": "plaintext", "value": text })
    }
}

/// Help as a block of code, so that none of a user's text is read as Markdown.
fn markdown(text: &str) -> Value {
    let fence = "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let lines = text.lines().flat_map(wrapped).join("\n");
    json!({ "kind": "markdown", "value": format!("{fence}text\n{lines}\n{fence}") })
}

/// Editors do not wrap a block of code.
fn wrapped(line: &str) -> Vec<String> {
    const WIDTH: usize = 80;
    let mut lines = vec![String::new()];
    for word in line.split_inclusive(' ') {
        match lines.last_mut() {
            Some(last) if last.len() + word.len() <= WIDTH || last.trim().is_empty() => last.push_str(word),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines
}

pub struct Questions<'a> {
    pub uri: &'a str,
    pub client: &'a ClientAbilities,
    pub buffers: &'a Buffers,
    pub document: &'a Document,
    pub analysis: Analysis<'a>,
}

impl Questions<'_> {
    pub fn diagnostics(&self) -> Vec<Value> {
        let errors = self.analysis.errors().into_iter().map(|error| (error, ERROR));
        let warnings = self.analysis.warnings().into_iter().map(|warning| (warning, WARNING));
        let shown = |(error, severity): (Error, u8)| {
            let own = self.analysis.own_place(&error);
            let message = match error.place().filter(|place| !self.analysis.owns(place)) {
                Some(_) if severity == WARNING => return None,
                Some(place) => format!("{}:{}: {}", place.source.name, place.line_and_column().0, in_words(&error)),
                None => in_words(&error),
            };
            Some(diagnostic(&message, severity, &self.document.range(own.map_or(&(0..0), |place| &place.bytes))))
        };
        errors.chain(warnings).filter_map(shown).collect()
    }

    /// `None` for a method that the server does not have.
    pub fn answer(&self, method: &str, request: &Value, budget: &Budget) -> Option<Result<Value>> {
        let at = self.document.offset(&request["position"]);
        Some(Ok(match method {
            "textDocument/hover" => self.hover(at).into(),
            "textDocument/completion" => self.completion(at),
            "textDocument/signatureHelp" => self.signature(at).into(),
            "textDocument/definition" => self.definition(at).into(),
            "textDocument/references" => self.references(at, request["context"]["includeDeclaration"] != false),
            "textDocument/rename" => return Some(self.rename(at, request["newName"].as_str().unwrap_or_default())),
            "textDocument/formatting" => self.formatting(budget).into(),
            _ => return None,
        }))
    }

    fn hover(&self, at: usize) -> Option<Value> {
        let (word, text) = self.analysis.help(at)?;
        Some(json!({ "contents": markup(&text, self.client.markdown_in_hover), "range": self.document.range(&word) }))
    }

    fn completion(&self, at: usize) -> Value {
        let names = self.analysis.names(at);
        let (start, candidates) = names.complete(&self.document.source.text[..at]);
        let item = |word: String| {
            let signature = names.signatures.get(&word);
            let kind = match signature {
                Some(Some(_)) => FUNCTION,
                Some(None) => VARIABLE,
                None if word.ends_with(": ") => FIELD,
                None => KEYWORD,
            };
            let mut item =
                json!({ "label": word.trim_end(), "kind": kind, "textEdit": self.document.edit(&(start..at), &word) });
            if let Some(Some(signature)) = signature {
                item["detail"] = json!(signature);
            }
            if let Some(help) = self.analysis.help_on(&word, at) {
                item["documentation"] = markup(&help, self.client.markdown_in_completion);
            }
            item
        };
        candidates.into_iter().map(item).collect()
    }

    fn signature(&self, at: usize) -> Option<Value> {
        let names = self.analysis.names(at);
        let call = names.open_call(&self.document.source.text[..at])?;
        let units_before = |byte: usize| call.signature[..byte].encode_utf16().count();
        let parameters = Vec::from_iter(help::parameters(call.signature).into_iter().map(|written| {
            if !self.client.parameters_by_offset {
                return json!({ "label": written });
            }
            let start = written.as_ptr().addr() - call.signature.as_ptr().addr();
            json!({ "label": [units_before(start), units_before(start + written.len())] })
        }));
        let active = call.parameter.unwrap_or(parameters.len());
        let signature = json!({ "label": call.signature, "parameters": parameters });
        Some(json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active }))
    }

    fn definition(&self, at: usize) -> Option<Value> {
        if let Some(path) = self.analysis.imported(at) {
            return Some(json!({ "uri": self.buffers.uri_of(&path)?, "range": self.document.range(&(0..0)) }));
        }
        let place = self.analysis.definition(at)?;
        if self.analysis.owns(place) {
            return Some(json!({ "uri": self.uri, "range": self.document.range(&place.bytes) }));
        }
        // The editor counts columns in the file as it is saved, where an accent may be a character of its own.
        let other = Document::new(&place.source.name, &place.source.uncomposed().text).ok()?;
        let uri = self.buffers.uri_of(Path::new(&place.source.name))?;
        Some(json!({ "uri": uri, "range": other.range(&place.bytes) }))
    }

    fn references(&self, at: usize, with_definition: bool) -> Value {
        let definition = self
            .analysis
            .definition(at)
            .filter(|place| !with_definition && self.analysis.owns(place));
        let uses = self
            .analysis
            .uses(at)
            .into_iter()
            .filter(|bytes| definition.is_none_or(|place| place.bytes != *bytes));
        uses.map(|bytes| json!({ "uri": self.uri, "range": self.document.range(&bytes) }))
            .collect()
    }

    fn rename(&self, at: usize, new: &str) -> Result<Value> {
        let new = composed(new);
        let edits = Vec::from_iter(
            self.analysis
                .rename(at, &new)?
                .iter()
                .map(|bytes| self.document.edit(bytes, &new)),
        );
        Ok(json!({ "changes": { self.uri: edits } }))
    }

    /// A script that does not parse is left alone, and its diagnostics already say why.
    fn formatting(&self, budget: &Budget) -> Option<Value> {
        let source = &self.document.source;
        let formatted = format(source, budget).ok()?;
        Some(
            (formatted != source.text)
                .then(|| self.document.edit(&(0..source.text.len()), &formatted))
                .into_iter()
                .collect(),
        )
    }
}
