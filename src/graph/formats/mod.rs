//! Graph files. `docs/file-formats.md` says what each reader takes.
//!
//! A misread file gives a confident wrong winner. So where a file can be read in two ways, a reader stops and names
//! the argument that settles it; where one way is merely far likelier, it takes that and warns.

mod adjacency_list;
mod attributes;
mod builder;
mod detect;
mod dimacs;
mod dot;
mod dot_tokens;
mod edge_list;
mod gml;
mod graph6;
mod graphml;
mod heading;
mod input;
mod matrix;
mod matrix_market;
mod node_link;
mod showg;
mod spelling;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub use detect::Format;
pub use graph6::from_graph6;
pub use stream::Boards;
pub use write::{to_graph6, write_graph};

use super::Board;
use crate::base::text::grouped;
use crate::base::{Budget, Count, Error, Result, Source};
use input::Input;
use matrix::Matrix;
use std::sync::Arc;
use table::Table;

/// What the caller says about a file, where the file itself may not.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub directed: Option<bool>,
    /// Whether a table starts with a row that is no part of the graph.
    pub header: Option<bool>,
    /// Which attribute or column gives the heaps.
    pub weights: Attribute,
    /// Which attribute names the vertices, in place of their ids.
    pub labels: Attribute,
    /// Whether the arrows that a file draws decide the direction of its edges.
    pub as_drawn: Option<bool>,
}

/// The caller's choice of an attribute or column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Attribute {
    /// The one with the usual name, or the one that the format sets aside.
    #[default]
    Usual,
    Ignored,
    Named(String),
}

/// The one graph in a file, and any warnings about it.
pub fn read_graph(source: &Arc<Source>, options: &ReadOptions, budget: &Budget) -> Result<(Board<Count>, Vec<Error>)> {
    let input = Input::new(source, options, budget);
    let format = detect::format_of(&input)?;
    let not_one = |found: usize| {
        let hint = (found > 1).then(|| "read_graphs runs through them all".to_owned());
        Error::mistake(format!("expected one graph in {}, found {}", source.name, grouped(found))).with_hint(hint)
    };
    if format.is_some_and(Format::is_line_per_graph) && graph6::lines(&source.text).nth(1).is_some() {
        return Err(not_one(graph6::lines(&source.text).count()));
    }
    let [board] = read_all(&input, format)?
        .try_into()
        .map_err(|boards: Vec<_>| not_one(boards.len()))?;
    Ok((board, input.into_warnings()))
}

/// Every graph in a file. With no format it is a table: an edge list or a matrix.
fn read_all(input: &Input, format: Option<Format>) -> Result<Vec<Board<Count>>> {
    let one = |board: Board<Count>| vec![board];
    match format {
        Some(Format::Graph6 | Format::Sparse6 | Format::Digraph6) => graph6::read(input),
        Some(Format::Dot) => dot::read(input),
        Some(Format::GraphMl) => graphml::read(input),
        Some(Format::Gml) => gml::read(input),
        Some(Format::NodeLink) => node_link::read(input),
        Some(Format::AdjacencyList) => adjacency_list::read(input),
        Some(Format::Showg | Format::ShowgFromOne) => showg::read(input),
        Some(Format::Dimacs) => dimacs::read(input).map(one),
        Some(Format::MatrixMarket) => matrix_market::read(input).map(one),
        Some(Format::EdgeList) => edge_list::read(input, &Table::new(input)?).map(one),
        Some(Format::Matrix) => Matrix::read_all(input, &Matrix::demand(input, &Table::new(input)?)?),
        Some(Format::Csv) | None => {
            let table = Table::new(input)?;
            match Matrix::recognise(input, &table)? {
                Some(matrices) => Matrix::read_all(input, &matrices),
                None => edge_list::read(input, &table).map(one),
            }
        }
    }
}
