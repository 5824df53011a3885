//! Rows of cells, whether separated by commas, semicolons, tabs, bars or spaces.
//!
//! This is not left to a CSV crate, which would let an unclosed quote swallow the rest of the file without a word,
//! and could not say where a cell stands.

use super::input::{Input, Word};
use super::spelling::is_number;
use crate::base::Result;
use std::borrow::Cow;

/// In order of preference: text may hold the later ones.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
const BYTES_PER_CELL: usize = 2 * size_of::<Word>();

pub(super) struct Row<'a> {
    pub cells: Vec<Word<'a>>,
    pub line: &'a str,
    /// Whether a blank line or a comment comes just before it.
    pub follows_gap: bool,
}

pub(super) struct Table<'a> {
    pub rows: Vec<Row<'a>>,
    pub comments: Vec<&'a str>,
    /// `None` stands for any run of spaces.
    pub separator: Option<char>,
}

impl Row<'_> {
    /// The text of a cell, which is empty past the end of the row.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// How many cells there are, up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.text.is_empty())
            .map_or(0, |last| last + 1)
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    ["#", "%", "//", "```"].iter().any(|mark| text.starts_with(mark)) && !is_spreadsheet_error(text)
}

/// Whether a cell is rather a piece of something else: a printed array, a list of neighbours, or a row split wrongly.
pub(super) fn is_stray(cell: &str) -> bool {
    let is_several_numbers = cell.contains(' ') && cell.split_whitespace().all(is_number);
    is_spreadsheet_error(cell) || cell.starts_with('[') || cell.ends_with(':') || is_several_numbers
}

fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| text.starts_with(error))
}

/// Where the first character that `is_wanted` stands outside quotes and brackets.
pub(super) fn find_outside(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    let outside = text.find(|letter: char| {
        is_quoted ^= letter == '"';
        match letter {
            '(' | '{' if !is_quoted => depth += 1,
            ')' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted && is_wanted(letter)
    });
    // What is never closed is an ordinary character.
    outside.or_else(|| (depth > 0 || is_quoted).then(|| text.find(&is_wanted)).flatten())
}

fn without_remark(line: &str) -> &str {
    let mut is_quoted = false;
    let start = line.char_indices().find(|&(at, letter)| {
        is_quoted ^= letter == '"';
        !is_quoted && line[at..].starts_with(" #")
    });
    start.map_or(line, |(at, _)| &line[..at])
}

/// The separator that most lines have, if at least half of those with several cells do.
fn separator_of(lines: &[&str]) -> Option<char> {
    let sample = || lines.iter().step_by(1 + lines.len() / 1000).map(|line| line.trim());
    let sample = || sample().map(without_remark);
    let count =
        |is_wanted: &dyn Fn(char) -> bool| sample().filter(|line| find_outside(line, is_wanted).is_some()).count();
    let divided = count(&|letter| letter.is_whitespace() || SEPARATORS.contains(&letter));
    let (found, separator) = SEPARATORS
        .iter()
        .rev()
        .map(|&mark| (count(&|letter| letter == mark), mark))
        .max_by_key(|pair| pair.0)?;
    // Tabs that pad columns, or that mix with spaces between numbers, are just spaces.
    let has_words = || sample().any(|line| line.contains(char::is_alphabetic) && line.contains(' '));
    let is_padding = separator == '\t'
        && !has_words()
        && !lines
            .iter()
            .any(|line| line.starts_with('\t') && line.contains(char::is_alphabetic));
    (found > 0 && 2 * found >= divided && !is_padding).then_some(separator)
}

impl<'a> Table<'a> {
    pub fn new(input: &Input<'a>) -> Result<Self> {
        let lines = input.text().lines().filter(|line| !line.trim().is_empty());
        let (comments, mut lines): (Vec<&str>, Vec<&str>) = lines.partition(|line| is_comment(line.trim_start()));
        // Spreadsheets may name the separator on the very first line.
        let first = input.text().lines().find(|line| !line.trim().is_empty());
        let named = first.and_then(|line| line.trim_matches([' ', '"']).strip_prefix("sep=")?.parse().ok());
        lines.drain(..usize::from(named.is_some()));
        let mut table = Self {
            rows: Vec::with_capacity(lines.len()),
            comments,
            separator: named.or_else(|| separator_of(&lines)),
        };
        let mut count = 0;
        let mut next_start = 0;
        for line in lines {
            let cells = cells_of(input, line, table.separator, &mut count)?;
            let start = line.as_ptr().addr();
            let row = Row { cells, line: line.trim(), follows_gap: start != next_start };
            if row.width() > 0 {
                next_start = start + line.len() + 1;
                table.rows.push(row);
            }
        }
        let margin = |row: &Row| row.cells.iter().take_while(|cell| cell.text.is_empty()).count();
        let margin = table.rows.iter().map(margin).min().unwrap_or(0);
        let width = table.rows.iter().map(Row::width).max().unwrap_or(0);
        for row in &mut table.rows {
            row.cells.truncate(width);
            row.cells.drain(..margin);
        }
        Ok(table)
    }
}

/// The cells of a line, up to any remark.
pub(super) fn cells_of<'a>(
    input: &Input,
    line: &'a str,
    separator: Option<char>,
    cells_so_far: &mut usize,
) -> Result<Vec<Word<'a>>> {
    let divides = |letter: char| separator.map_or(letter.is_whitespace(), |separator| letter == separator);
    let is_padding = |letter: char| letter.is_whitespace() && Some(letter) != separator;
    let mut cells = Vec::with_capacity(3);
    let mut rest = line.trim_matches(is_padding);
    loop {
        *cells_so_far += 1;
        input.budget.afford(cells_so_far.saturating_mul(BYTES_PER_CELL))?;
        let mut cell = if rest.starts_with('"') {
            quoted_cell(input, rest)?
        } else {
            let cell = &rest[..find_outside(rest, divides).unwrap_or(rest.len())];
            Word::from(cell.split(" # ").next().unwrap_or(cell).trim_end())
        };
        let after = &rest[cell.at.len()..];
        rest = after.trim_start_matches(is_padding);
        if cell.text.contains('\u{a0}') {
            cell.text = cell.text.replace('\u{a0}', " ").into();
        }
        cells.push(cell);
        let is_remark = is_comment(rest) && (cells.len() > 1 || rest[1..].starts_with(' '));
        if rest.is_empty() || is_remark {
            return Ok(cells);
        }
        let next = if separator.is_some() { rest } else { after }.strip_prefix(divides);
        rest = next
            .ok_or_else(|| input.expected("the end of the cell", rest))?
            .trim_start_matches(is_padding);
    }
}

/// The cell in quotes at the start of `rest`. Two quotes in it stand for one.
fn quoted_cell<'a>(input: &Input, rest: &'a str) -> Result<Word<'a>> {
    let mut end = 0;
    while rest[end..].starts_with('"') {
        end += 2 + rest[end + 1..]
            .find('"')
            .ok_or_else(|| input.fault("this quote is not closed on its line", &rest[..1]))?;
    }
    let inside = rest[1..end - 1].trim();
    let text = if inside.contains('"') {
        Cow::Owned(inside.replace("\"\"", "\""))
    } else {
        Cow::Borrowed(inside)
    };
    Ok(Word { text, at: &rest[..end] })
}
