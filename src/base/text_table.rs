//! A table of words, such as a theorem's witness or the cases of a proof.

use super::text::{grouped, printable};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// Rows past this many are counted, not kept.
const SHOWN_ROWS: usize = 24;

/// A titled table for people to read. A long one is cut, with a count of the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextTable {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub omitted: usize,
}

impl TextTable {
    pub fn new(title: impl Into<String>, header: &[&str]) -> Self {
        Self {
            title: title.into(),
            header: header.iter().map(|&name| name.to_owned()).collect(),
            ..Self::default()
        }
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() >= SHOWN_ROWS
    }

    /// Adds a row, or only counts it if the table is full.
    pub fn push(&mut self, row: impl FnOnce() -> Vec<String>) {
        if self.is_full() {
            self.omitted += 1;
        } else {
            self.rows.push(row());
        }
    }

    /// The table with its columns aligned, set off by a blank line if it has a title.
    pub fn lines(&self) -> Vec<String> {
        let Self { title, header, rows, omitted } = self;
        let rows: Vec<Vec<String>> = ([header].into_iter().chain(rows).filter(|row| !row.is_empty()))
            .map(|row| row.iter().map(|cell| printable(cell).replace('\n', "\\n")).collect())
            .collect();
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .max()
                .unwrap_or(0)
        };
        let line = |row: &Vec<String>| {
            let mut cells = row
                .iter()
                .enumerate()
                .map(|(column, cell)| cell.clone() + &" ".repeat(width(column) - cell.width()));
            format!("  {}", cells.join("  ")).trim_end().to_owned()
        };
        let mut lines = if title.is_empty() {
            Vec::new()
        } else {
            vec![String::new(), title.clone()]
        };
        lines.extend(rows.iter().map(line));
        if *omitted > 0 {
            lines.push(format!("  … and {} more", grouped(omitted)));
        }
        lines
    }
}
