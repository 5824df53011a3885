//! Graph files. `docs/file-formats.md` says what each reader takes.
//!
//! A misread file gives a confident wrong winner. So where a file can be read in two ways, a reader stops and names
//! the argument that settles it; where one way is merely far likelier, it takes that and warns.

mod detect;
mod dimacs;
mod dot;
mod dot_tokens;
mod draft;
mod edge_list;
mod graph6;
mod graphml;
mod heading;
mod input;
mod matrix;
mod matrix_market;
mod node_link;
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
use std::sync::Arc;
use table::Table;

/// What the caller says about a file, where the file itself may not.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub directed: Option<bool>,
    /// Whether an edge list starts with a row that is no edge.
    pub header: Option<bool>,
    pub weights: Weights,
}

/// Which attribute or column gives the heaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Weights {
    /// The one called `heap`, or else `weight`, or the one that the format sets aside for weights.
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
    let [board] = read_all(&input, format)?.try_into().map_err(|boards: Vec<_>| not_one(boards.len()))?;
    Ok((board, input.into_warnings()))
}

/// Every graph in a file. With no format it is a table: an edge list or a matrix.
fn read_all(input: &Input, format: Option<Format>) -> Result<Vec<Board<Count>>> {
    let board = match format {
        Some(Format::Graph6 | Format::Sparse6 | Format::Digraph6) => return graph6::read(input),
        Some(Format::Dot) => return dot::read(input),
        Some(Format::GraphMl) => return graphml::read(input),
        Some(Format::NodeLink) => return node_link::read(input),
        Some(Format::Dimacs) => dimacs::read(input)?,
        Some(Format::MatrixMarket) => matrix_market::read(input)?,
        Some(Format::EdgeList) => edge_list::read(input, &Table::new(input)?)?,
        Some(Format::Matrix) => matrix::Matrix::demand(input, &Table::new(input)?)?.read(input)?,
        Some(Format::Csv) | None => {
            let table = Table::new(input)?;
            match matrix::Matrix::recognise(input, &table)? {
                Some(matrix) => matrix.read(input)?,
                None => edge_list::read(input, &table)?,
            }
        }
    };
    Ok(vec![board])
}
