//! Adjacency matrices in a table, with or without names along the top and down the side.

use super::Format;
use super::adjacency_list::{self, Fit};
use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::heading::{Columns, MOST_TITLES};
use super::input::{Input, Word};
use super::spelling::{is_number, label_from, natural};
use super::table::{Row, Table};
use crate::base::text::quoted;
use crate::base::{Count, Error, Result};
use crate::graph::Board;
use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Matrix<'a> {
    rows: &'a [Row<'a>],
    /// For each row, the cell in which its vertex's column stands.
    columns: Vec<usize>,
    names: Option<Vec<&'a str>>,
}

pub(super) fn is_zero(entry: &str) -> bool {
    let mantissa = entry.split(['e', 'E']).next().unwrap_or(entry);
    is_number(entry) && !mantissa.contains(|digit| matches!(digit, '1'..='9'))
}

fn is_blank(entry: &str) -> bool {
    matches!(entry, "0" | "" | "-" | ".") || entry.eq_ignore_ascii_case("false") || is_zero(entry)
}

fn is_one(entry: &str) -> bool {
    entry.eq_ignore_ascii_case("true") || natural(entry).is_some_and(|number| number.is_one())
}

fn is_entry(entry: &str) -> bool {
    is_blank(entry) || is_number(entry) || is_one(entry)
}

fn counts_up<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..2usize).any(|first| names.clone().zip(first..).all(|(name, number)| name == number.to_string()))
}

/// Whether these rows can be titles, a header or a line with the number of vertices.
fn are_titles(rows: &[Row], order: usize) -> bool {
    rows.iter()
        .all(|row| !is_entry(row.text(0)) || row.width() == 1 && row.text(0) == order.to_string())
}

/// Whether a row with as many words as the matrix has columns is a title, and not their names.
fn is_prose(row: &Row) -> bool {
    let is_telling = |word: &str| {
        ["matrix", "graph", "adjacency"]
            .iter()
            .any(|own| word.eq_ignore_ascii_case(own))
    };
    row.line.ends_with(':')
        || !row.line.contains([',', ';', '\t']) && row.cells.iter().any(|cell| is_telling(&cell.text))
}

/// The rows of each of several matrices. A gap or a title parts them, or else they have only zeros and ones.
fn blocks<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = &'a [Row<'a>]> {
    let has_entries = |row: &Row| is_entry(row.text(row.cells.len() - 1)) && (row.cells.len() > 1 || row.line == "0");
    let parted = rows.chunk_by(move |row, next| !has_entries(row) || has_entries(next) && !next.follows_gap);
    parted.flat_map(|block| {
        let width = block[0].cells.len();
        let is_stack = block.len().is_multiple_of(width) && block.iter().flat_map(|row| &row.cells).all(is_bit);
        block.chunks(if is_stack { width } else { block.len() })
    })
}

fn is_bit(cell: &Word) -> bool {
    is_blank(&cell.text) || is_one(&cell.text)
}

/// Whether the columns that would be the ends of edges hold hardly anything but zeros and ones.
fn has_no_ends(rows: &[Row]) -> bool {
    let bits = |column: usize| rows.iter().filter(|row| row.cells.get(column).is_some_and(is_bit)).count();
    rows.len() > 2 && 3 * (bits(0) + bits(1)) > 4 * rows.len()
}

/// A name down the side that is missing along the top, and one the other way round.
fn differing_names<'a>(rows: &'a [Row<'a>]) -> Option<(&'a Word<'a>, &'a Word<'a>)> {
    let order = rows.last()?.cells.len() - 1;
    let (top, rows) = rows[rows.len().checked_sub(order + 1)?..].split_first()?;
    let top = &top.cells[top.width().checked_sub(order).filter(|&corner| corner < 2)?..][..order];
    let side = rows.iter().map(|row| &row.cells[0]).collect_vec();
    let on_top: FxHashSet<&str> = top.iter().map(|cell| &*cell.text).collect();
    let on_side: FxHashSet<&str> = side.iter().map(|cell| &*cell.text).collect();
    let one = side
        .into_iter()
        .find(|cell| !on_top.contains(&*cell.text) && !is_entry(&cell.text))?;
    Some((one, top.iter().find(|cell| !on_side.contains(&*cell.text))?))
}

fn why_no_matrix(input: &Input, table: &Table) -> Error {
    let is_matrix = |rows: &[Row]| rows.len() > 1 && Matrix::find(input, rows).is_some();
    let broken = blocks(&table.rows)
        .any(is_matrix)
        .then(|| blocks(&table.rows).find(|rows| !is_matrix(rows)));
    let rows = broken.flatten().unwrap_or(&table.rows);
    let Some(last) = rows.last() else {
        return input.expected("a matrix", input.end());
    };
    let has_names = !is_entry(last.text(0));
    let entries = rows
        .iter()
        .skip(usize::from(has_names))
        .flat_map(|row| &row.cells[usize::from(has_names)..]);
    let fault = match (entries.rev().find(|cell| !is_entry(&cell.text)), differing_names(rows)) {
        (Some(cell), _) => input.expected("a number in the matrix", cell.at),
        (None, Some((side, top))) => {
            let side_name = quoted(&side.text);
            let top_name = quoted(&top.text);
            let message = format!("{side_name} is down the side but not along the top, which has {top_name}");
            return input
                .fault(message, side.at)
                .with_advice("the rows and columns of a matrix need the same names");
        }
        (None, None) => {
            let odd = rows
                .iter()
                .rev()
                .find(|row| row.cells.len() != last.cells.len())
                .unwrap_or(&rows[0]);
            input.fault(
                "expected a square matrix, with the same names, if any, along the top and down the side",
                odd.line,
            )
        }
    };
    match adjacency_list::fit(rows) {
        _ if has_no_ends(rows) || broken.is_some() => fault,
        Fit::No
            if rows[1..]
                .iter()
                .any(|row| row.cells.len() != last.cells.len() && row.width() > 3) =>
        {
            fault
        }
        Fit::No => fault.with_advice("if this is a list of edges, pass `format: \"edge_list\"`"),
        _ => fault.with_advice("if each row is a vertex and its neighbours, pass `format: \"adjacency_list\"`"),
    }
}

impl<'a> Matrix<'a> {
    /// Names down the side, and the same names in any order along the top.
    fn named_on_both_sides(rows: &'a [Row<'a>], order: usize) -> Option<Self> {
        let (above, rows) = rows.split_at(rows.len().checked_sub(order)?);
        let (top, titles) = above.split_last()?;
        let corner = top
            .width()
            .checked_sub(order)
            .filter(|&corner| corner == 0 || corner == 1 && order > 1 && !is_number(top.text(0)))?;
        let column_of: FxHashMap<&str, usize> = (0..order).map(|at| (top.text(corner + at), 1 + at)).collect();
        let columns: Vec<usize> = rows
            .iter()
            .map(|row| column_of.get(row.text(0)).copied())
            .collect::<Option<_>>()?;
        let names = Some(rows.iter().map(|row| row.text(0)).collect());
        (columns.iter().all_unique() && are_titles(titles, order)).then_some(Self { rows, columns, names })
    }

    fn named_down_the_side(rows: &'a [Row<'a>], order: usize) -> Option<Self> {
        let names = rows.iter().map(|row| row.text(0)).collect_vec();
        let fits = rows.len() == order && names.iter().all(|name| !is_entry(name)) && names.iter().all_unique();
        fits.then(|| Self { rows, columns: (1..=order).collect(), names: Some(names) })
    }

    /// Entries only, perhaps under a row of names.
    fn square(input: &Input, rows: &'a [Row<'a>], order: usize) -> Option<Self> {
        let (above, rows) = rows.split_at(rows.len().checked_sub(order)?);
        let bare = Self { rows, columns: (0..order).collect(), names: None };
        let are_names = |top: &Row| {
            let is_said = input.stated_format() == Some(Format::Matrix);
            let counts = counts_up((0..order).map(|at| top.text(at)));
            // pandas numbers the columns from 0, and so might the first row of an edge list.
            let is_pandas =
                || top.text(0) == "0" && order > 1 && (bare.is_binary() || order == 3 && bare.has_no_loops());
            match input.options.header {
                _ if !is_entry(top.text(0)) => !is_prose(top),
                Some(true) => counts || is_said,
                Some(false) => counts && order > 3,
                None => counts && (order > 3 || order > 1 && is_said || is_pandas()),
            }
        };
        let top = above.last().filter(|top| top.width() == order && are_names(top));
        let names = top.map(|top| (0..order).map(|at| top.text(at)).collect());
        are_titles(&above[..above.len() - usize::from(top.is_some())], order).then_some(Self { names, ..bare })
    }

    /// The matrix that the shape of the rows allows, and whether its names prove it to be one.
    fn find(input: &Input, rows: &'a [Row<'a>]) -> Option<(Self, bool)> {
        let width = rows.last()?.cells.len();
        let is_whole = |matrix: &Self| {
            let is_numeric = |row: &Row| matrix.columns.iter().all(|&column| is_entry(row.text(column)));
            !matrix.rows.is_empty() && matrix.rows.iter().all(|row| row.cells.len() == width && is_numeric(row))
        };
        let proved = Self::named_on_both_sides(rows, width - 1)
            .filter(is_whole)
            .map(|matrix| (matrix, true));
        let likely = || {
            let square = Self::square(input, rows, width).filter(is_whole);
            square.or(Self::named_down_the_side(rows, width - 1).filter(is_whole))
        };
        proved.or_else(|| Some((likely()?, false)))
    }

    /// The matrices that make up the whole table, and whether names prove it.
    fn find_all(input: &Input, table: &'a Table<'a>) -> Option<(Vec<Self>, bool)> {
        // Any other lone number is a vertex of an edge list.
        let is_single = |rows: &[Row]| matches!(rows, [only] if only.line != "0");
        let several = || {
            blocks(&table.rows)
                .map(|rows| Self::find(input, rows).filter(|_| !is_single(rows)))
                .collect()
        };
        let found: Vec<_> = Self::find(input, &table.rows).map(|only| vec![only]).or_else(several)?;
        let is_proved = found.iter().any(|found| found.1);
        (!found.is_empty()).then(|| (found.into_iter().map(|found| found.0).collect(), is_proved))
    }

    /// The matrices that the caller says are there.
    pub fn demand(input: &Input, table: &'a Table<'a>) -> Result<Vec<Self>> {
        Self::find_all(input, table)
            .map(|found| found.0)
            .ok_or_else(|| why_no_matrix(input, table))
    }

    /// The matrices, if the table is not an edge list. Only a table of two or three columns could be either.
    pub fn recognise(input: &Input, table: &'a Table<'a>) -> Result<Option<Vec<Self>>> {
        let is_list = |row: &Row| row.connector().is_some() || Columns::named_by(input, row).is_some();
        let is_said_to_be_list =
            || table.stated().is_some_and(|said| said.is_literal) || table.rows.iter().take(MOST_TITLES).any(is_list);
        let Some((matrices, is_proved)) = Self::find_all(input, table) else {
            let width = table.rows.last().map_or(0, |row| row.cells.len());
            let is_nearly_square = table.rows.len().abs_diff(width) <= 1 && input.options.header.is_none();
            let is_misnamed = |(side, top): (&Word, &Word)| {
                table.rows[0].text(0).is_empty() || side.text.to_lowercase() == top.text.to_lowercase()
            };
            let is_broken = match width {
                ..=2 => false,
                3 => table.rows.len() == 3 && differing_names(&table.rows).is_some_and(is_misnamed),
                _ => is_nearly_square || has_no_ends(&table.rows),
            };
            return if is_broken && !is_said_to_be_list() {
                Err(why_no_matrix(input, table))
            } else {
                Ok(None)
            };
        };
        let is_plain = |matrix: &Self| matrix.rows[0].cells.len() > 3 || matrix.rows.len() == 3 && matrix.is_binary();
        let is_likely = |matrix: &Self| matrix.is_binary() || matrix.has_no_loops() || matrix.asymmetry().is_none();
        // The lists of a complete graph are square too.
        let could_be_neighbours = |matrix: &Self| {
            matrix.names.is_none()
                && is_plain(matrix)
                && matrix.asymmetry().is_some()
                && adjacency_list::fit(matrix.rows) == Fit::Closed
        };
        match &matrices[..] {
            _ if !is_proved && is_said_to_be_list() => Ok(None),
            [only] if could_be_neighbours(only) => {
                let fault = input.fault("this could be an adjacency matrix or lists of neighbours", only.rows[0].line);
                Err(fault.with_advice("pass `format: \"matrix\"` or `format: \"adjacency_list\"`"))
            }
            _ if is_proved || input.has_extension(&["mat"]) || matrices.iter().any(is_plain) => Ok(Some(matrices)),
            [only] if only.rows.len() > 1 && is_likely(only) => {
                let fault = input.fault("this could be an adjacency matrix or a list of edges", only.rows[0].line);
                Err(fault.with_advice("pass `format: \"matrix\"` or `format: \"edge_list\"`"))
            }
            _ => Ok(None),
        }
    }

    /// If one matrix of a file is not symmetric, all are digraphs.
    pub fn read_all(input: &Input, matrices: &[Self]) -> Result<Vec<Board<Count>>> {
        let has_arcs = || matrices.iter().any(|matrix| matrix.asymmetry().is_some());
        let directed = input.options.directed.unwrap_or_else(has_arcs);
        matrices.iter().map(|matrix| matrix.read(input, directed)).collect()
    }

    fn is_binary(&self) -> bool {
        self.cells().all(|(row, column)| self.weight(row, column).is_none_or(is_one))
    }

    fn has_no_loops(&self) -> bool {
        (0..self.rows.len()).all(|vertex| self.weight(vertex, vertex).is_none())
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        iproduct!(0..self.rows.len(), 0..self.rows.len())
    }

    fn weight(&self, row: usize, column: usize) -> Option<&str> {
        Some(self.rows[row].text(self.columns[column])).filter(|entry| !is_blank(entry))
    }

    /// A cell that differs from its mirror image.
    fn asymmetry(&self) -> Option<(usize, usize)> {
        self.cells()
            .find(|&(row, column)| match (self.weight(row, column), self.weight(column, row)) {
                (Some(one), Some(other)) => one != other && natural(one).is_none_or(|one| Some(one) != natural(other)),
                (one, other) => one != other,
            })
    }

    fn read(&self, input: &Input, directed: bool) -> Result<Board<Count>> {
        let filled = || self.cells().filter(|&(row, column)| self.weight(row, column).is_some());
        let cell = |(row, column): (usize, usize)| &self.rows[row].cells[self.columns[column]];
        let asymmetry = self.asymmetry();
        let is_triangular = filled().all(|(row, column)| row <= column) || filled().all(|(row, column)| row >= column);
        match asymmetry {
            Some(place) if !directed && !is_triangular => {
                let fault = input
                    .fault("expected a symmetric matrix, but this entry differs from its mirror image", cell(place).at);
                return Err(fault.with_advice("leave out `directed: false` to read arcs"));
            }
            Some(_) if is_triangular && input.options.directed.is_none() => {
                let message = format!("{} fills only one triangle, and is read as directed", input.source.name);
                input.warn(Error::mistake(message).with_advice("pass `directed: true` or `directed: false`"));
            }
            _ => {}
        }

        // A symmetric matrix with a blank corner has the same numbers along its top and down its side, as names would be.
        if self
            .names
            .as_ref()
            .is_some_and(|names| names.iter().all(|name| is_entry(name)) && !counts_up(names.iter().copied()))
        {
            let message = format!("the first row and column of {} are read as names of vertices", input.source.name);
            input.warn(Error::mistake(message).with_advice("if they are entries, put 0 in the corner"));
        }

        let mut builder =
            BoardBuilder::numbered(input, 0, if self.names.is_some() { 0 } else { self.rows.len() }, input.end())?;
        for (name, row) in self.names.iter().flatten().zip(self.rows) {
            builder.declare(label_from(name), row.line)?;
        }
        let has_weights = !filled().all(|place| is_one(&cell(place).text));
        for (row, column) in filled().filter(|(row, column)| directed || asymmetry.is_some() || row <= column) {
            let entry = cell((row, column));
            builder.edge(row, column, &Attributes::weighing(input, has_weights.then(|| entry.clone())), entry.at)?;
        }
        builder.finish(directed)
    }
}
