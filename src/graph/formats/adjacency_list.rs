//! Lists of neighbours: a vertex and then its neighbours on each line, with a colon between them as in the House of
//! Graphs, or without as in networkx.

use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::{Input, Word};
use super::spelling::{is_number, natural, vertex_from};
use super::table::{Row, Table, cells_of, find_outside, is_comment, is_stray};
use crate::base::{Count, Result};
use crate::graph::Board;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A line's vertex and what follows its colon.
fn at_colon(line: &str) -> Option<(&str, &str)> {
    let at = find_outside(line, |letter| letter == ':')?;
    let vertex = line[..at].trim_start_matches('"').trim();
    let rest = &line[at + 1..];
    (!vertex.is_empty()).then_some((line[..at].trim(), rest))
}

/// The lines that are neither blank nor comments, each with whether such a line comes just before it.
fn lines<'a>(input: &Input<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    let is_gap = |line: &str| line.is_empty() || is_comment(line);
    let lines = std::iter::once("").chain(input.text().lines().map(str::trim)).tuple_windows();
    lines
        .filter(move |&(_, line)| !is_gap(line))
        .map(move |(before, line)| (line, is_gap(before)))
}

fn rows_with_colons<'a>(input: &Input<'a>) -> Result<Vec<Row<'a>>> {
    let mut count = 0;
    let row = |(line, follows_gap): (&'a str, bool)| {
        let (vertex, rest) =
            at_colon(line).ok_or_else(|| input.expected("a vertex and a colon, as on other lines", line))?;
        let rest = rest.trim_start_matches([' ', '\t', '[']).trim_end_matches([';', ']', ',', ' ']);
        let separator = [',', ';']
            .into_iter()
            .find(|&mark| find_outside(rest, |letter| letter == mark).is_some());
        let mut cells = cells_of(input, vertex, Some(':'), &mut count)?;
        if !is_comment(rest) {
            cells.extend(
                cells_of(input, rest, separator, &mut count)?
                    .into_iter()
                    .filter(|cell| !cell.text.is_empty()),
            );
        }
        Ok(Row { cells, line, follows_gap })
    };
    lines(input).map(row).collect()
}

/// Whether every neighbour has a row of its own.
fn is_closed(rows: &[Row]) -> bool {
    stranger(rows).is_none()
}

/// A neighbour that has no row of its own.
fn stranger<'r>(rows: &'r [Row]) -> Option<&'r Word<'r>> {
    let vertices: FxHashSet<&str> = rows.iter().map(|row| row.text(0)).collect();
    rows.iter()
        .flat_map(|row| &row.cells)
        .find(|cell| !cell.text.is_empty() && !vertices.contains(&*cell.text))
}

/// Whether the file is such lists with colons, and not an edge list whose names have colons in them.
pub(super) fn has_colons(input: &Input) -> bool {
    let is_plain = |(line, _): (&str, bool)| {
        at_colon(line).is_some_and(|(vertex, rest)| {
            let is_one_cell = !line.contains([',', ';', '|', '\t']) || is_number(vertex);
            is_one_cell && rest.chars().next().is_none_or(char::is_whitespace)
        })
    };
    lines(input).next().is_some_and(|(first, _)| at_colon(first).is_some())
        && (lines(input).all(is_plain) || rows_with_colons(input).is_ok_and(|rows| is_closed(&rows)))
}

/// networkx heads its lists with three comments, of which the second is the time.
pub(super) fn has_networkx_header(input: &Input) -> bool {
    matches!(input.text().lines().next_tuple(), Some((first, time, last))
        if first.starts_with('#') && time.starts_with("# GMT ") && last.starts_with('#'))
}

/// How well the rows of a table fit lists of neighbours, in a way that would differ from a list of edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    No,
    /// The rows differ in length, and hold only numbers or only names.
    Possible,
    /// Every cell is a vertex with a row of its own.
    Closed,
}

pub(super) fn fit(rows: &[Row]) -> Fit {
    let cells = || rows.iter().flat_map(|row| &row.cells[..row.width()]);
    let is_ragged = || !rows.iter().map(Row::width).filter(|&width| width > 1).all_equal();
    let are_alike = || {
        cells().all(|cell| natural(&cell.text).is_some())
            || cells().all(|cell| !is_number(&cell.text) && !cell.at.starts_with('{') && !is_stray(cell.at))
    };
    if rows.iter().all(|row| row.width() < 3) || !rows.iter().map(|row| row.text(0)).all_unique() {
        Fit::No
    } else if is_closed(rows) {
        Fit::Closed
    } else if is_ragged() && are_alike() && rows.iter().all(|row| row.connector().is_none()) {
        Fit::Possible
    } else {
        Fit::No
    }
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let has_colons =
        has_colons(input) || lines(input).any(|(line, _)| line.contains(": ")) && !has_networkx_header(input);
    let rows = if has_colons {
        rows_with_colons(input)?
    } else {
        Table::new(input)?.rows
    };
    let rows = &rows[usize::from(input.options.header == Some(true)).min(rows.len())..];
    if let Some(cell) = rows.iter().flat_map(|row| &row.cells).find(|cell| cell.at.starts_with('{')) {
        let fault = input.expected("a vertex", cell.at);
        return Err(fault.with_advice("networkx's multiline lists are not read: write GraphML, which holds attributes"));
    }
    if let Some(cell) = has_networkx_header(input).then(|| stranger(rows)).flatten() {
        let fault = input.fault("this vertex has no line of its own, though networkx writes one for each", cell.at);
        return Err(fault.with_advice("the file may be cut off, or a name may have a space in it"));
    }
    // Blank lines part graphs only where a vertex comes again.
    let is_one = rows.iter().map(|row| row.text(0)).all_unique();
    let graphs = rows.chunk_by(|_, next| is_one || !next.follows_gap);
    let builders: Vec<BoardBuilder> = graphs.map(|rows| builder(input, rows)).try_collect()?;
    let mut is_symmetric = has_colons && input.options.directed.is_none();
    for builder in &builders {
        is_symmetric &= builder.is_symmetric()?;
    }
    builders
        .into_iter()
        .map(if is_symmetric {
            BoardBuilder::finish_merging
        } else {
            BoardBuilder::finish_unstated
        })
        .collect()
}

fn builder<'a>(input: &'a Input<'a>, rows: &[Row<'a>]) -> Result<BoardBuilder<'a>> {
    let is_numbered = rows.iter().all(|row| natural(row.text(0)).is_some());
    let label = |cell: &Word| {
        if cell.text.is_empty() || is_stray(cell.at) || is_numbered && natural(&cell.text).is_none() {
            Err(input.expected(if is_numbered { "the number of a vertex" } else { "a vertex" }, cell.at))
        } else {
            Ok(vertex_from(&cell.text))
        }
    };
    let mut builder = BoardBuilder::new(input);
    for row in rows {
        builder.declare(label(&row.cells[0])?, row.cells[0].at)?;
    }
    for (tail, row) in rows.iter().enumerate() {
        for cell in row.cells[1..].iter().filter(|cell| !cell.text.is_empty()) {
            let head = builder.vertex(label(cell)?)?;
            builder.edge(tail, head, &Attributes::default(), cell.at)?;
        }
    }
    Ok(builder)
}
