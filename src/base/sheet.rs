//! A table of words, such as a theorem's witness or the cases of a proof.

/// Rows past this many are counted, not kept.
const SHOWN_ROWS: usize = 24;

/// A titled table for people to read. A long one is cut, with a count of the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub omitted: usize,
}

impl Sheet {
    pub fn new(title: impl Into<String>, header: &[&str]) -> Self {
        Self { title: title.into(), header: header.iter().map(|&name| name.to_owned()).collect(), ..Self::default() }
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
}
