//! What stands above the edges of an edge list: comments, titles, a header, or counts.

use super::input::Input;
use super::spelling::{is_missing, is_number};
use super::table::{Row, Table};
use crate::base::Result;
use itertools::Itertools;

/// No more rows than this stand above the edges.
pub(super) const MOST_TITLES: usize = 20;

/// Pairs of column names, in lower case and without spaces or punctuation.
const END_NAMES: [(&str, &str); 7] = [
    ("source", "target"),
    ("from", "to"),
    ("tail", "head"),
    ("src", "dst"),
    ("source", "dest"),
    ("origin", "dest"),
    ("start", "end"),
];
const END_NOUNS: [&str; 7] = ["", "node", "vertex", "id", "nodeid", "name", "ination"];

/// What the first comment of a file says, as those of the SNAP collection and of `write_graph` do.
#[derive(Clone, Copy)]
pub(super) struct StatedDirection {
    pub directed: bool,
    /// Whether every row is to be taken as it is: none is a title, and none repeats another in reverse.
    pub is_literal: bool,
}

impl Table<'_> {
    pub fn stated(&self) -> Option<StatedDirection> {
        let comment = self.comments.first()?.to_lowercase();
        let (kind, noun) = comment
            .split(|letter: char| !letter.is_alphabetic())
            .filter(|word| !word.is_empty())
            .next_tuple()?;
        let is_statement = matches!((kind, noun), ("directed" | "undirected", "graph" | "multigraph"));
        // SNAP heads some undirected graphs "Directed graph (each unordered pair of nodes is saved once)".
        (is_statement && !comment.contains("unordered")).then_some(StatedDirection {
            directed: kind == "directed",
            is_literal: noun == "multigraph",
        })
    }
}

/// Which cell of a row holds what.
pub(super) struct Columns {
    pub tail: usize,
    pub head: usize,
    pub weight: Option<usize>,
    pub is_weight_named: bool,
    /// Gephi's column that says `Directed` or `Undirected`.
    pub kind: Option<usize>,
    pub width: usize,
}

impl Columns {
    pub const PLAIN: Self = Self {
        tail: 0,
        head: 1,
        weight: Some(2),
        is_weight_named: false,
        kind: None,
        width: 3,
    };

    /// The columns, if this row names the two ends of an edge.
    pub fn named_by(input: &Input, row: &Row) -> Option<Self> {
        let key = |column: usize| {
            row.text(column)
                .to_lowercase()
                .replace(|letter: char| !letter.is_alphanumeric(), "")
        };
        let keys = (0..row.width()).map(key).collect_vec();
        let find = |name: &str| {
            keys.iter()
                .position(|key| key.strip_prefix(name).is_some_and(|noun| END_NOUNS.contains(&noun)))
        };
        let numbered = |noun: &str, number: &str| keys.iter().position(|key| key.strip_prefix(noun) == Some(number));
        let by_number = |noun: &&str| {
            numbered(noun, "1")
                .zip(numbered(noun, "2"))
                .or(numbered(noun, "a").zip(numbered(noun, "b")))
        };
        let by_name = END_NAMES.iter().find_map(|(tail, head)| find(tail).zip(find(head)));
        let (tail, head) = by_name.or_else(|| END_NOUNS[1..].iter().find_map(by_number))?;
        Some(Self {
            tail,
            head,
            weight: weight_column(input, row),
            is_weight_named: true,
            kind: find("type"),
            width: keys.len(),
        })
    }
}

fn weight_column(input: &Input, header: &Row) -> Option<usize> {
    (0..header.width())
        .filter_map(|column| Some((input.heap_rank(header.text(column))?, column)))
        .max()
        .map(|best| best.1)
}

pub(super) struct Heading<'a> {
    pub columns: Columns,
    /// The row just above the edges.
    pub header: Option<&'a Row<'a>>,
    pub edges: &'a [Row<'a>],
    /// How many vertices the header says there are.
    pub order: Option<usize>,
}

enum RowKind {
    Edge,
    Title,
    Unclear(&'static str),
}

impl<'a> Heading<'a> {
    pub fn of(input: &Input, table: &'a Table<'a>) -> Result<Self> {
        let rows = &table.rows[..];
        let mut heading = Self {
            columns: Columns::PLAIN,
            header: None,
            edges: rows,
            order: None,
        };
        if input.options.header == Some(false) {
            return Ok(heading);
        }
        let is_literal = table.stated().is_some_and(|statement| statement.is_literal);
        for (index, row) in rows.iter().enumerate().take(if is_literal {
            usize::from(table.separator.is_some())
        } else {
            MOST_TITLES
        }) {
            let Some(columns) = Columns::named_by(input, row) else {
                continue;
            };
            // A flow network may have vertices called `source` and `target`.
            let others = || rows.iter().filter(|other| other.line != row.line);
            if is_literal
                || input.options.header.is_some()
                || !recurs(row.text(columns.tail), others()) && !recurs(row.text(columns.head), others())
            {
                return Ok(Self {
                    columns,
                    header: Some(row),
                    edges: &rows[index + 1..],
                    order: None,
                });
            }
        }
        while let Some((row, below)) = heading.edges.split_first().filter(|_| !is_literal) {
            let is_asked = input.options.header.is_some();
            match judge(row, below) {
                _ if rows.len() - below.len() > MOST_TITLES => break,
                RowKind::Title if is_asked => {}
                RowKind::Title => {
                    let warning = input.fault("this row is read as a header or title", row.line);
                    input.warn(warning.with_advice("pass `header: true` if it is one, or `header: false` to keep it"));
                }
                _ if is_asked && heading.header.is_none() => {}
                RowKind::Unclear(_) if is_asked && heading.header.is_some_and(|title| title.width() < row.width()) => {}
                RowKind::Unclear(doubt) if !is_asked => {
                    let fault = input.fault(format!("this row could be part of the graph, or {doubt}"), row.line);
                    return Err(fault.with_advice("pass `header: false` to keep it, or `header: true` to pass over it"));
                }
                _ => break,
            }
            heading = Self {
                header: Some(row),
                edges: below,
                order: counted_order(row, below),
                ..heading
            };
        }
        if let Some(column) = heading
            .header
            .and_then(|header| weight_column(input, header))
            .filter(|&column| column > 1)
        {
            heading.columns = Columns {
                weight: Some(column),
                is_weight_named: true,
                width: heading.header.map_or(0, Row::width),
                ..Columns::PLAIN
            };
        }
        Ok(heading)
    }
}

fn recurs<'r>(name: &str, mut rows: impl Iterator<Item = &'r Row<'r>>) -> bool {
    rows.any(|row| row.text(0) == name || row.text(1) == name)
}

/// The number of vertices, if `row` can be that number, perhaps with the number of edges and then some more.
fn counted_order(row: &Row, below: &[Row]) -> Option<usize> {
    let order: usize = row.text(0).parse().ok()?;
    let fits = |name: &str| name.is_empty() || name.parse().is_ok_and(|vertex: usize| vertex <= order);
    let has_size = row.width() == 1 || row.text(1).parse() == Ok(below.len());
    let is_numbered = || below.iter().all(|edge| fits(edge.text(0)) && fits(edge.text(1)));
    let uses = |vertex: usize| recurs(&vertex.to_string(), below.iter());
    (has_size && !below.is_empty() && is_numbered() && !(uses(0) && uses(order))).then_some(order)
}

/// What the first row of a list is, going by the rows below it.
fn judge(row: &Row, below: &[Row]) -> RowKind {
    let Some(last) = below.last() else { return RowKind::Edge };
    let words = (0..row.width().min(2))
        .map(|column| row.text(column))
        .filter(|name| !is_number(name))
        .collect_vec();
    if words.is_empty() {
        return counted_order(row, below)
            .map_or(RowKind::Edge, |_| RowKind::Unclear("the counts of vertices and edges"));
    }
    if words.iter().any(|word| recurs(word, below.iter())) || row.connector().is_some() {
        return RowKind::Edge;
    }
    let is_weight = |cell: &str| is_missing(cell) || is_number(cell) || cell.starts_with('{');
    let is_numbered = |edge: &Row| is_number(edge.text(0)) && is_number(edge.text(1));
    let numbered = below.iter().rev().take_while(|edge| is_numbered(edge)).count();
    let tops_numbers = numbered > 1
        && numbered + MOST_TITLES > below.len()
        && below[..below.len() - numbered]
            .iter()
            .all(|above| !is_number(above.text(0)) && !is_number(above.text(1)) || above.width() != last.width());
    if !is_weight(row.text(2)) && is_weight(last.text(2)) || tops_numbers && words.len() == row.width().min(2) {
        RowKind::Title
    } else if words == ["u", "v"]
        || words.iter().any(|word| word.chars().count() > 2) && (tops_numbers || words.len() == row.width().min(2))
    {
        RowKind::Unclear("a header or title")
    } else {
        RowKind::Edge
    }
}
