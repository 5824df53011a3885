//! Named texts, and places in them.

use super::text::abbreviated;
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

const LONGEST_QUOTE: usize = 60;

/// A script or data file that errors can point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The file as it was before its accents were composed, if that changed it.
    pub(super) uncomposed: Option<Arc<Source>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), uncomposed: None })
    }

    /// For JSON, whose strings are composed one by one: an accent after `\n` must not join the letter of the escape.
    pub fn uncomposed(self: &Arc<Self>) -> &Arc<Self> {
        self.uncomposed.as_ref().unwrap_or(self)
    }

    pub fn place(self: &Arc<Self>, bytes: Range<usize>) -> Place {
        Place { source: self.clone(), bytes }
    }

    /// The place of `part`, which is a slice of this text.
    pub fn place_of(self: &Arc<Self>, part: &str) -> Place {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        debug_assert!(start <= self.text.len(), "not a slice of the source");
        self.place(start.min(self.text.len())..start.saturating_add(part.len()).min(self.text.len()))
    }
}

/// A range of bytes in a source.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl Place {
    pub fn text(&self) -> &str {
        self.source.text.get(self.bytes.clone()).unwrap_or_default()
    }

    /// The text on one line, cut short if it is long.
    pub(crate) fn quote(&self) -> String {
        abbreviated(&self.text().split_whitespace().join(" "), LONGEST_QUOTE)
    }

    /// Whether `other` is the same bytes of the very same source.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.bytes == other.bytes
    }

    /// From the start of this place to the end of `last`.
    pub fn to(&self, last: &Self) -> Self {
        self.source.place(self.bytes.start..last.bytes.end)
    }

    /// Where the place starts, both counted from 1, the column in characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.source.text.floor_char_boundary(self.bytes.start)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
