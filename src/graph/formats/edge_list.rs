//! Edge lists: two vertices to a row, and perhaps a weight. A row with one vertex only declares it.

use super::adjacency_list::{self, Fit};
use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::heading::{Columns, Heading};
use super::input::{Input, Word};
use super::spelling::{is_number, label_from, vertex_from};
use super::table::{Row, Table, is_stray};
use super::{Attribute, Format};
use crate::base::text::quoted;
use crate::base::{Count, Error, Result};
use crate::graph::{Board, Label};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

impl Row<'_> {
    /// Whether the row is an arc, if it is written `a -> b` or `a -- b`.
    pub fn connector(&self) -> Option<bool> {
        match self.text(1) {
            "->" | "-->" | "→" if self.width() > 2 => Some(true),
            "--" | "-" | "–" | "—" if self.width() > 2 => Some(false),
            _ => None,
        }
    }
}

struct Reader<'a> {
    input: &'a Input<'a>,
    table: &'a Table<'a>,
    builder: BoardBuilder<'a>,
    /// Whether the edges are arcs, if the rows themselves say.
    directed: Option<bool>,
    /// A comment that may be an edge, should vertices turn out to have names like `#tag`.
    doubtful_comment: Option<&'a str>,
}

pub(super) fn read<'a>(input: &'a Input<'a>, table: &'a Table<'a>) -> Result<Board<Count>> {
    let heading = Heading::of(input, table)?;
    let stated = table.stated();
    let mut builder = BoardBuilder::new(input);
    if let (Some(order), Some(header)) = (heading.order, heading.header) {
        let has_zero = heading.edges.iter().any(|row| row.text(0) == "0" || row.text(1) == "0");
        builder = BoardBuilder::numbered(input, usize::from(!has_zero), order, header.line)?;
        if header.width() > 2 {
            let warning = input.fault("what follows the counts of vertices and edges is ignored", header.cells[2].at);
            input.warn(warning.with_advice("if it is the start, pass `start:` to the game"));
        }
    }
    let doubtful_comment = table
        .comments
        .iter()
        .copied()
        .find(|comment| !comment.trim_start()[1..].starts_with(' '));
    let mut reader = Reader { input, table, builder, directed: None, doubtful_comment };
    let is_literal = stated.is_some_and(|statement| statement.is_literal);
    if !is_literal && !heading.columns.is_weight_named {
        refuse_adjacency_lists(input, heading.edges)?;
    }
    // Files that were joined end to end repeat their header.
    let repeated = heading
        .header
        .filter(|_| !is_literal && heading.order.is_none())
        .map(|header| header.line);
    for row in heading.edges.iter().filter(|row| Some(row.line) != repeated) {
        reader.row(row, &heading.columns)?;
    }
    let Reader { builder, directed, .. } = reader;
    if builder.edge_count() == 0 && stated.is_none() && heading.header.is_none() {
        let fault = input.expected("a graph", table.rows.first().map_or(input.end(), |row| row.line));
        return Err(fault.with_advice("an edge list has two vertices on each line; `format:` names any other format"));
    }
    warn_of_unread_numbers(input, &heading);
    if !is_literal {
        warn_of_lookalikes(input, &builder);
    }
    match (input.options.directed, directed.or(stated.map(|statement| statement.directed))) {
        (None | Some(false), Some(false)) if is_literal => builder.finish(false),
        (None, Some(true)) => builder.finish(true),
        (None, Some(false)) => builder.finish_merging(),
        _ => builder.finish_unstated(),
    }
}

/// Stops at rows that could each be a vertex and its neighbours, unless they are a plain list of edges.
fn refuse_adjacency_lists(input: &Input, rows: &[Row]) -> Result<()> {
    let Some(longer) = rows.iter().find(|row| row.width() > 2 && row.connector().is_none()) else {
        return Ok(());
    };
    if input.stated_format() == Some(Format::EdgeList) {
        return Ok(());
    }
    let fit = adjacency_list::fit(rows);
    let is_wide = rows.iter().any(|row| row.width() > 3);
    let has_pairs = rows.iter().any(|row| row.width() == 2);
    let has_numbers = rows
        .iter()
        .any(|row| row.width() > 2 && is_number(row.text(1)) && is_number(row.text(2)));
    let has_names = !is_number(longer.text(2)) && (input.options.weights == Attribute::Usual || fit == Fit::Closed);
    let doubt = || {
        let as_edges = if is_wide || has_names { ", weights: false" } else { "" };
        let fault = input.fault("this row could be one edge, or a vertex and its neighbours", longer.line);
        fault.with_hint(format!("pass `format: \"adjacency_list\"`, or `format: \"edge_list\"{as_edges}`"))
    };
    match fit {
        Fit::No if has_pairs && has_numbers => {
            let fault = input.fault("the third number could be a weight, but other rows have none", longer.line);
            Err(fault.with_advice("pass `format: \"edge_list\"` if it is one"))
        }
        Fit::No => Ok(()),
        _ if is_wide || has_names || has_pairs && has_numbers => Err(doubt()),
        _ => {
            if fit == Fit::Closed && rows.iter().any(|row| row.width() == 1) {
                input.warn(doubt().with_note("it is read as an edge with a weight"));
            }
            Ok(())
        }
    }
}

/// A column of numbers under another name may have been meant as heaps.
fn warn_of_unread_numbers(input: &Input, Heading { columns, header, edges, .. }: &Heading) {
    let is_unread = |&column: &usize| {
        column > columns.tail.max(columns.head) && edges.iter().all(|row| is_number(row.text(column)))
    };
    if let Some(header) = header.filter(|_| columns.weight.is_none() && input.options.weights == Attribute::Usual)
        && let Some(column) = (0..header.width()).find(is_unread)
    {
        let name = quoted(header.text(column));
        let hint = format!("pass `weights: {name}` to read it as heaps, or `weights: false`");
        input.warn(
            input
                .fault(format!("the column {name} is ignored"), header.cells[column].at)
                .with_hint(hint),
        );
    }
}

/// Names that are typed by hand may be two spellings of one vertex. Single letters often differ in case on purpose.
fn warn_of_lookalikes(input: &Input, builder: &BoardBuilder) {
    let mut spellings = FxHashMap::default();
    let lookalikes = builder.labels().find_map(|label| {
        let Label::Text(name) = label else { return None };
        let bare: String = name.trim_end_matches('.').nfkc().collect();
        let bare = label_from(&if bare.chars().nth(1).is_some() { bare.to_lowercase() } else { bare });
        let other = builder.find(&bare).map(|_| &bare).filter(|&other| other != label).cloned();
        Some((other.or(spellings.insert(bare, label).cloned())?, label))
    });
    if let Some((one, other)) = lookalikes {
        let one = one.expression();
        let other = other.expression();
        let file = &input.source.name;
        input.warn(Error::mistake(format!("{one} and {other} in {file} are read as different vertices")));
    }
}

/// numpy prints 2 as `np.int64(2)`.
fn without_numpy_type(value: &str) -> &str {
    let inside = value
        .strip_prefix("np.")
        .and_then(|call| call.strip_suffix(')')?.split_once('('));
    inside.map_or(value, |(_, number)| number)
}

impl<'a> Reader<'a> {
    fn row(&mut self, row: &'a Row<'a>, columns: &Columns) -> Result<()> {
        const CONNECTED: Columns = Columns { head: 2, weight: Some(3), width: 4, ..Columns::PLAIN };
        let input = self.input;
        let columns = if row.connector().is_some() { &CONNECTED } else { columns };
        let tail = self.vertex(row, columns.tail)?;
        if row.width() == columns.tail + 1 && columns.tail < columns.head {
            // Such a row more likely has another separator, or is a remark.
            if row.cells.len() == 1
                && !row.line.starts_with(['"', '('])
                && row.text(0).contains([' ', '\t', ',', ';', '|'])
            {
                let fault = input.expected("two vertices, separated as on the other lines", row.line);
                return Err(fault.with_advice("put a lone vertex in quotes, and `#` before a comment"));
            }
            return Ok(());
        }
        let head = self.vertex(row, columns.head)?;
        if row.width() > columns.width && input.options.weights != Attribute::Ignored {
            let fault = input.expected("the end of the row", row.cells[columns.width].at);
            // Ignoring the rest of a row is a way out only if it is columns, and not the rest of a name.
            let mut edges = self.table.rows.iter().skip_while(|other| other.line != row.line);
            let are_columns = edges.all(|other| other.cells.len() == row.cells.len()) && self.builder.edge_count() == 0;
            return Err(fault.with_advice(if are_columns {
                "put names with spaces in quotes; `weights: false` ignores further columns"
            } else {
                "a row holds one edge; put names with spaces in quotes"
            }));
        }
        let kind = columns.kind.map(|column| row.text(column).to_lowercase());
        let said = row
            .connector()
            .or(kind.filter(|kind| kind.ends_with("directed")).map(|kind| kind == "directed"));
        if said.is_some_and(|said| self.directed.replace(said) == Some(!said)) {
            return Err(input.fault("expected all edges to be directed or none, found some of each", row.line));
        }
        let attributes = columns
            .weight
            .and_then(|column| row.cells.get(column))
            .map(|cell| self.attributes(cell, columns))
            .transpose()?;
        self.builder
            .edge(tail, head, &attributes.unwrap_or_default(), row.line)
            .map(drop)
    }

    fn vertex(&mut self, row: &Row, column: usize) -> Result<usize> {
        let name = row.text(column);
        if name.is_empty() {
            return Err(self
                .input
                .fault(format!("expected a vertex in column {}, found none", column + 1), row.line));
        }
        if is_stray(row.cells[column].at) {
            let fault = self.input.expected("a vertex", row.cells[column].at);
            return Err(fault.with_advice("a row holds one edge; if this is really a name, put it in quotes"));
        }
        if let Some(comment) = self
            .doubtful_comment
            .filter(|comment| name.starts_with(['#', '%']) && comment.trim_start().starts_with(&name[..1]))
        {
            let fault = self
                .input
                .fault(format!("this could be a comment, or an edge like those of {name}"), comment);
            return Err(fault.with_advice("put a name in quotes, and a space after the mark of a comment"));
        }
        self.builder.vertex(vertex_from(name))
    }

    fn attributes(&self, cell: &'a Word<'a>, columns: &Columns) -> Result<Attributes<'a>> {
        let mut attributes = Attributes::default();
        if let Some(pairs) = cell.at.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            // networkx writes attributes as a Python dictionary.
            for (name, value) in pairs.split(',').filter_map(|pair| pair.split_once(':')) {
                attributes.set(
                    self.input,
                    name.trim_matches([' ', '\'', '"']),
                    without_numpy_type(value.trim()).into(),
                );
            }
            return Ok(attributes);
        }
        if self.table.separator == Some(';')
            && cell.text.ends_with(".000")
            && self.input.options.weights != Attribute::Ignored
        {
            let fault = self.input.fault("this point could mark decimals or thousands", cell.at);
            return Err(fault.with_advice("write the number without it"));
        }
        match &self.input.options.weights {
            Attribute::Named(name) if columns.is_weight_named => attributes.set(self.input, name, cell.clone()),
            _ => attributes = Attributes::weighing(self.input, Some(cell.clone())),
        }
        Ok(attributes)
    }
}
