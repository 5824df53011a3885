//! A file as the editor has it, and the way between its positions and the bytes of its source.
//!
//! The editor counts UTF-16 units in its own text. A source has its line ends and accents normalised.

use crate::base::{Result, Source, decode};

use serde_json::{Value, json};
use std::ops::Range;

use std::sync::Arc;

pub struct Document {
    lines: Vec<String>,
    /// How the editor's text ends its lines.
    line_end: &'static str,
    pub source: Arc<Source>,
    /// Where each line of the source starts.
    starts: Vec<usize>,
}

/// How many bytes this start of a line takes in a source.
fn decoded_length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        decode("", text.as_bytes()).map_or(text.len(), |source| source.text.len())
    }
}

/// Each byte at which a character of `line` starts, and its end.
fn boundaries(line: &str) -> Vec<usize> {
    line.char_indices().map(|(at, _)| at).chain([line.len()]).collect()
}

impl Document {
    pub fn new(name: &str, text: &str) -> Result<Self> {
        let source = decode(name, text.as_bytes())?;
        let starts = [0]
            .into_iter()
            .chain(source.text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        let lines = text.replace("\r\n", "\n").split(['\n', '\r']).map(String::from).collect();
        let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        Ok(Self { lines, line_end, source, starts })
    }

    /// The byte of the source at a position. One past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, units] = ["line", "character"].map(|field| position[field].as_u64().unwrap_or(0) as usize);
        let (Some(text), Some(start)) = (self.lines.get(line), self.starts.get(line)) else {
            return self.source.text.len();
        };
        let mut passed = 0;
        let end = text.find(|letter: char| {
            passed += letter.len_utf16();
            passed > units
        });
        self.source
            .text
            .floor_char_boundary(start + decoded_length(&text[..end.unwrap_or(text.len())]))
    }

    fn position(&self, offset: usize) -> Value {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let text = self.lines.get(line).map_or("", String::as_str);
        let ends = boundaries(text);
        let within = ends.partition_point(|&end| decoded_length(&text[..end]) <= offset - self.starts[line]);
        json!({ "line": line, "character": text[..ends[within - 1]].encode_utf16().count() })
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }

    pub fn edit(&self, bytes: &Range<usize>, text: &str) -> Value {
        json!({ "range": self.range(bytes), "newText": text.replace('\n', self.line_end) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_the_editors_own_units() {
        let document = Document::new("f", "\u{feff}a\r\n\"𝔸e\u{301}\" + b\rc").unwrap();
        for (word, line, character) in [("a", 0, 1), ("b", 1, 9), ("c", 2, 0)] {
            let at = document.source.text.find(word).unwrap();
            let position = json!({ "line": line, "character": character });
            assert_eq!((document.offset(&position), document.position(at)), (at, position));
        }
        assert_eq!(document.offset(&json!({ "line": 0, "character": 99 })), 1);
        assert_eq!(document.offset(&json!({ "line": 99, "character": 0 })), document.source.text.len());
    }
}
