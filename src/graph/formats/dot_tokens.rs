//! The words and marks of Graphviz's DOT language.

use super::input::{Input, Word};
use crate::base::Result;
use std::borrow::Cow;

pub(super) const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 10] = ["--", "->", "{", "}", "[", "]", ";", ",", "=", ":"];

/// Reads tokens on demand, and always stands at the start of one.
pub(super) struct Tokens<'a> {
    input: &'a Input<'a>,
    rest: &'a str,
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii() && !letter.is_whitespace()
}

impl<'a> Tokens<'a> {
    pub fn new(input: &'a Input<'a>) -> Result<Self> {
        let mut tokens = Self { input, rest: input.text() };
        tokens.advance(0).map(|_| tokens)
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes `length` bytes, and the spaces and comments after them.
    fn advance(&mut self, length: usize) -> Result<&'a str> {
        self.input.budget.check()?;
        let (taken, mut rest) = self.rest.split_at(length);
        loop {
            rest = rest.trim_start();
            if rest.starts_with('#') || rest.starts_with("//") {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            } else if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment
                    .split_once("*/")
                    .ok_or_else(|| self.input.fault("this comment is never closed", &rest[..2]))?
                    .1;
            } else {
                self.rest = rest;
                return Ok(taken);
            }
        }
    }

    /// The next mark, bare word or numeral; or else the next character.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest;
        if let Some(mark) = MARKS.iter().find(|mark| rest.starts_with(**mark)) {
            return &rest[..mark.len()];
        }
        let Some(first) = rest.chars().next() else {
            return self.input.end();
        };
        let is_numeral = matches!(first, '0'..='9' | '-' | '.');
        let continues = |letter: char| {
            (is_numeral || is_name_letter(first)) && is_name_letter(letter) || is_numeral && letter == '.'
        };
        let tail = rest[first.len_utf8()..].trim_start_matches(continues);
        &rest[..rest.len() - tail.len()]
    }

    /// Whether a mark or keyword comes next.
    pub fn sees(&self, token: &str) -> bool {
        let begins = self
            .rest
            .get(..token.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(token));
        begins && !(token.starts_with(is_name_letter) && self.rest[token.len()..].starts_with(is_name_letter))
    }

    pub fn take(&mut self, token: &str) -> Result<bool> {
        if self.sees(token) {
            self.advance(token.len()).map(|_| true)
        } else {
            Ok(false)
        }
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.take(token)? {
            Ok(())
        } else {
            Err(self.input.expected(&format!("`{token}`"), self.peek()))
        }
    }

    /// A name, numeral, quoted string or HTML string, which is `wanted` for something.
    pub fn id(&mut self, wanted: &str) -> Result<Word<'a>> {
        if self.rest.starts_with(['"', '<']) {
            let mut word = self.string()?;
            while self.take("+")? {
                let more = self.string()?;
                word.text.to_mut().push_str(&more.text);
            }
            return Ok(word);
        }
        let next = self.peek();
        let is_numeral = next.parse::<f64>().is_ok() && !next.contains(char::is_alphabetic);
        let is_name = next.starts_with(|first: char| is_name_letter(first) && !first.is_ascii_digit());
        if is_numeral || is_name && !KEYWORDS.iter().any(|keyword| next.eq_ignore_ascii_case(keyword)) {
            return self.advance(next.len()).map(Word::from);
        }
        let hint = next.contains(is_name_letter).then(|| "put it in quotes".to_owned());
        Err(self.input.expected(wanted, next).with_hint(hint))
    }

    fn string(&mut self) -> Result<Word<'a>> {
        let rest = self.rest;
        let mut depth = 0;
        let mut is_escaped = false;
        let end = match rest.bytes().next() {
            Some(b'<') => rest.bytes().position(|byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth == 0
            }),
            Some(b'"') => rest.bytes().enumerate().position(|(index, byte)| {
                let closes = index > 0 && byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            }),
            _ => return Err(self.input.expected("a string", self.peek())),
        };
        let end = end.ok_or_else(|| self.input.fault("this string is never closed", &rest[..1]))?;
        let inside = &rest[1..end];
        // A backslash escapes only a quote or a line end; before anything else it stays.
        let unescaped = |piece: &str| piece.replace("\\\"", "\"").replace("\\\n", "");
        let text = if rest.starts_with('"') && inside.contains('\\') {
            Cow::Owned(inside.split("\\\\").map(unescaped).collect::<Vec<_>>().join("\\\\"))
        } else {
            Cow::Borrowed(inside)
        };
        Ok(Word { text, at: self.advance(end + 1)? })
    }
}
