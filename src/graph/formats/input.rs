//! A file being read: its text, the caller's options, and errors that point into it.

use super::ReadOptions;
use crate::base::text::{abbreviated, quoted};
use crate::base::{Budget, Error, Result, Source};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

pub(super) struct Input<'a> {
    pub source: &'a Arc<Source>,
    pub options: &'a ReadOptions,
    pub budget: &'a Budget,
    warnings: RefCell<Vec<Error>>,
}

/// A name or a value, with its quotes and escapes undone.
#[derive(Clone, Debug)]
pub(super) struct Word<'a> {
    pub text: Cow<'a, str>,
    /// The part of the file that it came from.
    pub at: &'a str,
}

impl<'a> From<&'a str> for Word<'a> {
    fn from(at: &'a str) -> Self {
        Self { text: Cow::Borrowed(at), at }
    }
}

impl<'a> Input<'a> {
    pub fn new(source: &'a Arc<Source>, options: &'a ReadOptions, budget: &'a Budget) -> Self {
        Self { source, options, budget, warnings: RefCell::default() }
    }

    pub fn text(&self) -> &'a str {
        &self.source.text
    }

    /// The empty text after the last thing in the file.
    pub fn end(&self) -> &'a str {
        &self.text()[self.text().trim_end().len()..][..0]
    }

    /// Points `error` at `part`, a slice of the file.
    pub fn blame(&self, error: Error, part: &str) -> Error {
        error.at(&self.source.place_of(part))
    }

    pub fn fault(&self, message: impl Into<String>, part: &str) -> Error {
        self.blame(Error::mistake(message), part)
    }

    /// Says what was expected where `found` stands.
    pub fn expected(&self, wanted: &str, found: &str) -> Error {
        let shown = if found.is_empty() {
            "nothing".to_owned()
        } else {
            quoted(&abbreviated(found, 40))
        };
        self.fault(format!("expected {wanted}, found {shown}"), found)
    }

    /// Keeps a warning, unless an earlier graph of the file has given the same.
    pub fn warn(&self, warning: Error) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.iter().all(|earlier| earlier.message() != warning.message()) {
            warnings.push(warning);
        }
    }

    pub fn into_warnings(self) -> Vec<Error> {
        self.warnings.into_inner()
    }

    /// How good a source of heaps the attribute or column `name` is, if it is one.
    pub fn heap_rank(&self, name: &str) -> Option<u8> {
        self.options.weights.rank(name, ["weight", "heap"])
    }

    /// A count in a header. One too large to hold is left for the limits to refuse.
    pub fn count(&self, word: &str) -> Result<usize> {
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.expected("a whole number", word));
        }
        Ok(word.parse().unwrap_or(usize::MAX))
    }

    /// The index of a vertex in a format that numbers them from 1 to `order`.
    pub fn numbered_vertex(&self, word: &str, order: usize) -> Result<usize> {
        let number = word.parse::<usize>().ok().filter(|number| (1..=order).contains(number));
        number
            .map(|number| number - 1)
            .ok_or_else(|| self.expected(&format!("a vertex from 1 to {order}"), word))
    }
}

impl ReadOptions {
    /// Passes on the direction that a file states, unless the caller stated the other.
    pub(super) fn agreed_direction(&self, directed: bool) -> Result<bool> {
        if self.directed == Some(!directed) {
            let kinds = ["an undirected graph", "a directed graph"];
            let wanted = kinds[usize::from(!directed)];
            let found = kinds[usize::from(directed)];
            let fault = Error::mistake(format!("expected {wanted}, found {found}"));
            return Err(fault
                .with_advice("the file says which it is: leave out `directed:`")
                .about("directed"));
        }
        Ok(directed)
    }
}
