//! The formats, and how to tell them by name, extension or content.

use super::graph6;
use super::input::Input;
use crate::base::text::{closest, listed, quoted};
use crate::base::{Error, Result};

/// A way to write a graph in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Graph6,
    Sparse6,
    Digraph6,
    Dot,
    /// With PACE, which differs only in leaving out the `e` of an edge.
    Dimacs,
    MatrixMarket,
    GraphMl,
    NodeLink,
    EdgeList,
    Matrix,
    /// An edge list or a matrix, as the content shows.
    Csv,
}

/// Each format's name for `format:`, and the extensions that imply it.
const FORMATS: [(&str, Format, &[&str]); 12] = [
    ("graph6", Format::Graph6, &["g6"]),
    ("sparse6", Format::Sparse6, &["s6"]),
    ("digraph6", Format::Digraph6, &["d6"]),
    ("dot", Format::Dot, &["gv"]),
    ("dimacs", Format::Dimacs, &["col", "clq"]),
    ("pace", Format::Dimacs, &["gr"]),
    ("matrix_market", Format::MatrixMarket, &["mtx"]),
    ("graphml", Format::GraphMl, &[]),
    ("json", Format::NodeLink, &["jsonl"]),
    ("edge_list", Format::EdgeList, &["edgelist", "edges", "el"]),
    ("matrix", Format::Matrix, &[]),
    ("csv", Format::Csv, &[]),
];

impl Format {
    fn find(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        FORMATS.iter().find(|(name, _, extensions)| *name == word || extensions.contains(&&*word)).map(|row| row.1)
    }

    /// The format with this name or extension.
    pub fn named(name: &str) -> Result<Self> {
        Self::find(name).ok_or_else(|| {
            let names = FORMATS.map(|row| row.0);
            let hint = match closest(name, names) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None => format!("the formats are {}", listed(names.map(quoted), "and")),
            };
            Error::mistake(format!("there is no format {}", quoted(name))).with_hint(hint).about("format")
        })
    }

    /// The format that a file's extension implies.
    pub(super) fn of_path(path: &str) -> Option<Self> {
        Self::find(path.rsplit_once('.')?.1)
    }

    pub(super) fn is_line_per_graph(self) -> bool {
        matches!(self, Self::Graph6 | Self::Sparse6 | Self::Digraph6)
    }
}

/// The format that was asked for, or that the extension or else the content shows. `None` stands for a table.
pub(super) fn format_of(input: &Input) -> Result<Option<Format>> {
    if let Some(format) = input.options.format.or_else(|| Format::of_path(&input.source.name)) {
        return Ok(Some(format));
    }
    let text = input.text().trim_start();
    let first = graph6::lines(text).next().unwrap_or_default();
    let begins = |start: &str| first.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
    let is_gml = |line: &str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["graph", "[", ..] | ["["]);
    Ok(Some(if graph6::is_graph(first.as_bytes()) {
        Format::Graph6
    } else if begins("%%MatrixMarket") || begins("%MatrixMarket") {
        Format::MatrixMarket
    } else if begins("<?xml") || begins("<!") || begins("<graphml") {
        Format::GraphMl
    } else if begins("{") {
        Format::NodeLink
    } else if super::dot::begins_graph(input) {
        Format::Dot
    } else if super::dimacs::has_problem_line(text) {
        Format::Dimacs
    } else if begins("*Vertices") || begins("*Network") || begins("<") || text.lines().take(5).any(is_gml) {
        let fault = input.expected("a format that ngame reads", first);
        return Err(fault.with_advice("convert the file to GraphML, DOT or an edge list"));
    } else {
        return Ok(None);
    }))
}
