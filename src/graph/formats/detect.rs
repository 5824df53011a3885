//! The formats, and how to tell them by name, extension or content.

use super::input::Input;
use super::{adjacency_list, dimacs, dot, gml, graph6, showg};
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
    Gml,
    NodeLink,
    AdjacencyList,
    /// What nauty's `showg` and `listg` print.
    Showg,
    /// The same with `-o1`, which numbers the vertices from 1.
    ShowgFromOne,
    EdgeList,
    Matrix,
    /// An edge list or a matrix, as the content shows.
    Csv,
}

/// Each format's name for `format:`, and the extensions that imply it.
const FORMATS: [(&str, Format, &[&str]); 16] = [
    ("graph6", Format::Graph6, &["g6"]),
    ("sparse6", Format::Sparse6, &["s6"]),
    ("digraph6", Format::Digraph6, &["d6"]),
    ("dot", Format::Dot, &["gv"]),
    ("dimacs", Format::Dimacs, &["col", "clq"]),
    ("pace", Format::Dimacs, &["gr"]),
    ("matrix_market", Format::MatrixMarket, &["mtx"]),
    ("graphml", Format::GraphMl, &[]),
    ("gml", Format::Gml, &[]),
    ("adjacency_list", Format::AdjacencyList, &["adjlist"]),
    ("showg", Format::Showg, &["listg"]),
    ("showg -o1", Format::ShowgFromOne, &["listg -o1"]),
    ("json", Format::NodeLink, &["jsonl"]),
    ("edge_list", Format::EdgeList, &["edgelist", "edges", "el"]),
    ("matrix", Format::Matrix, &[]),
    ("csv", Format::Csv, &[]),
];

/// The extensions of formats that ngame lacks, whose files could pass for tables.
const FOREIGN_EXTENSIONS: [&str; 20] = [
    "net", "paj", "pajek", "lgl", "leda", "gw", "tgf", "metis", "graph", "chaco", "dl", "vna", "gdf", "tlp", "gexf",
    "gxl", "xgmml", "hcp", "tsp", "dre",
];

/// How files of such formats begin: XML, Pajek, LEDA, GDF, UCINET, TSPLIB, dreadnaut, Magma, Maple and GAP.
const FOREIGN_OPENINGS: [&str; 12] = [
    "<",
    "*Vertices",
    "*Network",
    "LEDA.GRAPH",
    "nodedef>",
    "dl n=",
    "NAME :",
    "NAME:",
    "!Graph",
    "g1 :=",
    "f1 :=",
    "graphs :=",
];

const CONVERT: &str = "convert the file to GraphML, GML or DOT";

impl Input<'_> {
    /// The format that was asked for, or that the extension implies.
    pub fn stated_format(&self) -> Option<Format> {
        self.options.format.or_else(|| Format::of_path(&self.source.name))
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.source
            .name
            .rsplit_once('.')
            .is_some_and(|(_, own)| extensions.contains(&&*own.to_lowercase()))
    }
}

impl Format {
    fn find(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        FORMATS
            .iter()
            .find(|(name, _, extensions)| *name == word || extensions.contains(&&*word))
            .map(|row| row.1)
    }

    /// The format with this name or extension.
    pub fn named(name: &str) -> Result<Self> {
        Self::find(name).ok_or_else(|| {
            let names = FORMATS.map(|row| row.0);
            let hint = match closest(name, names) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None => format!("the formats are {}", listed(names.map(quoted), "and")),
            };
            Error::mistake(format!("there is no format {}", quoted(name)))
                .with_hint(hint)
                .about("format")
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
    if let Some(format) = input.stated_format() {
        return Ok(Some(format));
    }
    let text = input.text().trim_start();
    let first = graph6::lines(text).next().unwrap_or_default();
    let begins = |start: &str| first.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
    let is_dreadnaut = first
        .strip_prefix(";n")
        .is_some_and(|rest| rest.trim_start_matches(char::is_numeric).starts_with(['g', 'd']));
    Ok(Some(if graph6::is_graph(first.as_bytes()) {
        Format::Graph6
    } else if begins("%%MatrixMarket") || begins("%MatrixMarket") {
        Format::MatrixMarket
    } else if begins("<?xml") || begins("<!") || begins("<graphml") {
        Format::GraphMl
    } else if begins("{") {
        Format::NodeLink
    } else if dot::begins_graph(input) {
        Format::Dot
    } else if dimacs::has_problem_line(text) {
        Format::Dimacs
    } else if gml::begins_graph(input) {
        Format::Gml
    } else if showg::fits(input)? {
        Format::Showg
    } else if FOREIGN_OPENINGS.into_iter().any(begins) || is_dreadnaut {
        return Err(input.expected("a format that ngame reads", first).with_advice(CONVERT));
    } else if adjacency_list::has_networkx_header(input) || adjacency_list::has_colons(input) {
        Format::AdjacencyList
    } else if input.has_extension(&FOREIGN_EXTENSIONS) {
        let message = format!("the extension of {} names a format that ngame does not read", input.source.name);
        return Err(Error::mistake(message).with_advice(CONVERT).about("path"));
    } else {
        return Ok(None);
    }))
}
