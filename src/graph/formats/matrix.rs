//! Adjacency matrices in a table, with or without names along the top and down the side.

use super::draft::{Draft, Marks};
use super::heading::{Columns, MOST_TITLES};
use super::input::Input;
use super::spelling::{is_number, label_from, natural};
use super::table::{Row, Table};
use crate::base::{Count, Error, Result};
use crate::graph::Board;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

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
    rows.iter().all(|row| !is_entry(row.text(0)) || row.width() == 1 && row.text(0) == order.to_string())
}

/// Why a table is no matrix.
fn flaw(input: &Input, table: &Table) -> Error {
    let (rows, Some(last)) = (&table.rows, table.rows.last()) else { return input.expected("a matrix", input.end()) };
    let has_names = !is_entry(last.text(0));
    let entries = rows.iter().skip(usize::from(has_names)).flat_map(|row| &row.cells[usize::from(has_names)..]);
    let fault = match entries.rev().find(|cell| !is_entry(&cell.text)) {
        Some(cell) => input.expected("a number in the matrix", cell.at),
        None => {
            let odd = rows.iter().rev().find(|row| row.cells.len() != last.cells.len()).unwrap_or(&rows[0]);
            input.fault(
                "expected a square matrix, with the same names, if any, along the top and down the side",
                odd.line,
            )
        }
    };
    fault.with_advice("if this is a list of edges, pass `format: \"edge_list\"`")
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
        let columns: Vec<usize> = rows.iter().map(|row| column_of.get(row.text(0)).copied()).collect::<Option<_>>()?;
        let names = Some(rows.iter().map(|row| row.text(0)).collect());
        (columns.iter().all_unique() && are_titles(titles, order)).then_some(Self { rows, columns, names })
    }

    fn named_down_the_side(rows: &'a [Row<'a>], order: usize) -> Option<Self> {
        let names = rows.iter().map(|row| row.text(0)).collect_vec();
        let fits = rows.len() == order && names.iter().all(|name| !is_entry(name)) && names.iter().all_unique();
        fits.then(|| Self { rows, columns: (1..=order).collect(), names: Some(names) })
    }

    /// Entries only, perhaps under a row of names.
    fn square(rows: &'a [Row<'a>], order: usize) -> Option<Self> {
        let (above, rows) = rows.split_at(rows.len().checked_sub(order)?);
        let top = above.last().filter(|top| {
            top.width() == order
                && (!is_entry(top.text(0)) || order > 3 && counts_up((0..order).map(|at| top.text(at))))
        });
        let names = top.map(|top| (0..order).map(|at| top.text(at)).collect());
        let titles = &above[..above.len() - usize::from(top.is_some())];
        are_titles(titles, order).then(|| Self { rows, columns: (0..order).collect(), names })
    }

    /// The matrix that the table's shape allows, and whether its names prove it to be one.
    fn find(table: &'a Table<'a>) -> Option<(Self, bool)> {
        let (rows, width) = (&table.rows[..], table.rows.last()?.cells.len());
        let is_whole = |matrix: &Self| {
            let is_numeric = |row: &Row| matrix.columns.iter().all(|&column| is_entry(row.text(column)));
            !matrix.rows.is_empty() && matrix.rows.iter().all(|row| row.cells.len() == width && is_numeric(row))
        };
        let proved = Self::named_on_both_sides(rows, width - 1).filter(is_whole).map(|matrix| (matrix, true));
        let likely = || {
            Self::square(rows, width).filter(is_whole).or(Self::named_down_the_side(rows, width - 1).filter(is_whole))
        };
        proved.or_else(|| Some((likely()?, false)))
    }

    /// The matrix that the caller says is there.
    pub fn demand(input: &Input, table: &'a Table<'a>) -> Result<Self> {
        Self::find(table).map(|found| found.0).ok_or_else(|| flaw(input, table))
    }

    /// The matrix, if the table is one and not an edge list. Only a table of two or three columns could be either.
    pub fn recognise(input: &Input, table: &'a Table<'a>) -> Result<Option<Self>> {
        let is_list = |row: &Row| row.connector().is_some() || Columns::named_by(input, row).is_some();
        let is_said_to_be_list =
            || table.stated().is_some_and(|said| said.is_literal) || table.rows.iter().take(MOST_TITLES).any(is_list);
        let Some((matrix, is_proved)) = Self::find(table) else {
            let width = table.rows.last().map_or(0, |row| row.cells.len());
            let is_nearly_square = width > 3 && table.rows.len().abs_diff(width) <= 1 && input.options.header.is_none();
            return if is_nearly_square && !is_said_to_be_list() { Err(flaw(input, table)) } else { Ok(None) };
        };
        let (order, width) = (matrix.rows.len(), matrix.rows[0].cells.len());
        let is_binary = matrix.cells().all(|(row, column)| matrix.weight(row, column).is_none_or(is_one));
        let has_no_loops = (0..order).all(|vertex| matrix.weight(vertex, vertex).is_none());
        if !is_proved && is_said_to_be_list() {
            Ok(None)
        } else if is_proved || width > 3 || order == 3 && is_binary {
            Ok(Some(matrix))
        } else if order > 1 && (is_binary || has_no_loops || matrix.asymmetry().is_none()) {
            let fault = input.fault("this could be an adjacency matrix or a list of edges", matrix.rows[0].line);
            Err(fault.with_advice("pass `format: \"matrix\"` or `format: \"edge_list\"`"))
        } else {
            Ok(None)
        }
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        iproduct!(0..self.rows.len(), 0..self.rows.len())
    }

    fn weight(&self, row: usize, column: usize) -> Option<&str> {
        Some(self.rows[row].text(self.columns[column])).filter(|entry| !is_blank(entry))
    }

    /// A cell that differs from its mirror image.
    fn asymmetry(&self) -> Option<(usize, usize)> {
        self.cells().find(|&(row, column)| match (self.weight(row, column), self.weight(column, row)) {
            (Some(one), Some(other)) => one != other && natural(one).is_none_or(|one| Some(one) != natural(other)),
            (one, other) => one != other,
        })
    }

    pub fn read(&self, input: &Input) -> Result<Board<Count>> {
        let filled = || self.cells().filter(|&(row, column)| self.weight(row, column).is_some());
        let cell = |(row, column): (usize, usize)| &self.rows[row].cells[self.columns[column]];
        let asymmetry = self.asymmetry();
        let is_triangular = filled().all(|(row, column)| row <= column) || filled().all(|(row, column)| row >= column);
        let directed = input.options.directed.unwrap_or(asymmetry.is_some());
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

        let mut draft = Draft::numbered(input, 0, if self.names.is_some() { 0 } else { self.rows.len() }, input.end())?;
        for (name, row) in self.names.iter().flatten().zip(self.rows) {
            draft.declare(label_from(name), row.line)?;
        }
        let has_weights = !filled().all(|place| is_one(&cell(place).text));
        for (row, column) in filled().filter(|(row, column)| directed || asymmetry.is_some() || row <= column) {
            let entry = cell((row, column));
            draft.edge(row, column, &Marks::weighing(input, has_weights.then(|| entry.clone())), entry.at)?;
        }
        draft.finish(directed)
    }
}
