//! What the line editor knows of the language: colours, unfinished input, and the signature of the call being typed.

use crate::api::names::Names;
use crate::syntax::is_unfinished;
use crate::syntax::tokens::{Kind, scan};
use rustyline::Context;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use std::borrow::Cow;

pub struct Editing(pub Names);

impl rustyline::Helper for Editing {}

impl Validator for Editing {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        Ok(if is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

/// A hint to read, which no key inserts.
pub struct SignatureHint(String);

impl Hint for SignatureHint {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Editing {
    type Hint = SignatureHint;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<SignatureHint> {
        self.0
            .open_call(&line[..cursor])
            .map(|call| SignatureHint(format!("    # {}", call.signature)))
    }
}

impl Highlighter for Editing {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let mut painted = String::new();
        let mut copied = 0;
        for token in scan(line) {
            let word = &line[token.bytes.clone()];
            let style = match token.kind {
                Kind::Comment => "2",
                Kind::Text | Kind::UnclosedText => "32",
                Kind::Number => "36",
                Kind::Keyword => "1;35",
                Kind::Word if self.0.signatures.get(word).is_some_and(Option::is_some) => "34",
                _ => continue,
            };
            painted += &format!("{}\x1b[{style}m{word}\x1b[0m", &line[copied..token.bytes.start]);
            copied = token.bytes.end;
        }
        (painted + &line[copied..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("\x1b[2m{hint}\x1b[0m").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
