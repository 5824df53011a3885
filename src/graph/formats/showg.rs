//! What nauty's `showg` and `listg` print: lists of neighbours, matrices (`-a`, `-A`) or edges (`-e`), with titles or
//! without (`-q`), whole or only the upper triangle (`-t`).

use super::Format;
use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::Input;
use crate::base::{Count, Result};
use crate::graph::Board;
use itertools::Itertools;

/// A graph as it was printed.
struct Listing<'a> {
    builder: BoardBuilder<'a>,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Lists of neighbours, or a whole matrix. An undirected edge stands in both directions.
    BothWays,
    /// A triangle of a matrix, which only an undirected graph has.
    Triangle,
    Edges,
}

/// What the lists of edges show of the number of the first vertex.
#[derive(Clone, Copy, Default)]
struct Numbering {
    has_vertex_0: bool,
    /// Whether some vertex has the number of its graph's order, so that the numbers start from 1.
    has_vertex_n: bool,
}

struct Parser<'a> {
    input: &'a Input<'a>,
    rest: &'a str,
    /// The number of the first vertex in a list of edges, once the whole file has shown it.
    first_vertex: Option<usize>,
    seen: Numbering,
}

/// The order in a line like `Graph 1, order 4.`
fn order_in_title(line: &str) -> Option<&str> {
    let (number, order) = line.trim().strip_prefix("Graph ")?.strip_suffix('.')?.split_once(", order ")?;
    number.parse::<u64>().is_ok().then_some(order)
}

/// Whether the file has nauty's titles, or else fits its bare output throughout and is no narrow table.
/// Fails for a file that could be either.
pub(super) fn fits(input: &Input) -> Result<bool> {
    let mut lines = input.text().trim_start().lines();
    let first = lines.next().unwrap_or_default();
    let is_telling = |line: &str| {
        let is_packed = line.len() > 2 && line.starts_with('0') && line.bytes().all(|byte| matches!(byte, b'0' | b'1'));
        is_packed || line.ends_with(';') && line.contains(" : ") || line.split_whitespace().nth(3).is_some()
    };
    let is_counts = first.split(' ').count() <= 2 && first.split(' ').all(|word| word.parse::<u32>().is_ok());
    if order_in_title(first).is_some() {
        return Ok(true);
    }
    if !is_counts {
        return Ok(false);
    }
    let Ok((all, _)) = listings(input, None) else {
        return Ok(false);
    };
    // One whole matrix under its order is a table like any other.
    let has_spaced_rows = !input.text().contains(';') && input.text().trim().contains(' ');
    if matches!(&all[..], [only] if only.layout == Layout::BothWays && has_spaced_rows) {
        return Ok(false);
    }
    if lines.any(is_telling) {
        return Ok(true);
    }
    if input.options.header.is_some() || all.iter().all(|listing| listing.layout == Layout::BothWays) {
        return Ok(false);
    }
    // Without a pair on any line, there is no edge list to take it for.
    if !has_spaced_rows {
        return Ok(input.text().trim().contains('\n'));
    }
    // The reader of edge lists has its own question about counts above the edges, and a star is no run of empty graphs.
    let is_counted_list = matches!(&all[..], [only] if only.layout == Layout::Edges && only.builder.edge_count() > 0);
    let is_star = all.iter().all(|listing| listing.builder.edge_count() == 0)
        && !all.iter().map(|listing| listing.builder.vertex_count()).all_equal();
    if is_counted_list || is_star {
        return Ok(false);
    }
    let doubt = input.fault("this could be a list of edges, or what nauty's `showg -q` prints", first);
    Err(doubt.with_advice("pass `format: \"edge_list\"`, or `format: \"showg\"`"))
}

/// The number of the first vertex in lists of edges, which do not show the vertices that have no edge.
fn first_vertex(input: &Input) -> Result<usize> {
    let (all, seen) = listings(input, None)?;
    if input.stated_format() == Some(Format::ShowgFromOne) || seen.has_vertex_n {
        return Ok(1);
    }
    let has_edges = all
        .iter()
        .any(|listing| listing.layout == Layout::Edges && listing.builder.edge_count() > 0);
    if seen.has_vertex_0 || !has_edges || input.options.format.is_some() {
        return Ok(0);
    }
    let first_line = input.text().trim_start().lines().next().unwrap_or_default();
    let doubt = input.fault("these edges do not show whether the vertices are numbered from 0 or from 1", first_line);
    Err(doubt.with_advice("pass `format: \"showg\"` for 0, or `format: \"showg -o1\"` for 1"))
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let (listings, _) = listings(input, Some(first_vertex(input)?))?;
    // The file does not say whether it holds digraphs, but one graph can show it for all.
    let mut has_digraph = false;
    let mut is_plain = true;
    for Listing { builder, layout } in &listings {
        let is_symmetric = *layout == Layout::BothWays && builder.is_symmetric()?;
        has_digraph |= !is_symmetric && builder.ends().any(|(tail, head)| tail > head);
        is_plain &= is_symmetric || *layout == Layout::Triangle || builder.edge_count() == 0;
    }
    let finish = |Listing { builder, .. }| match input.options.directed {
        None if has_digraph => builder.finish(true),
        None if is_plain => builder.finish_merging(),
        _ => builder.finish_unstated(),
    };
    listings.into_iter().map(finish).collect()
}

fn listings<'a>(input: &'a Input<'a>, first_vertex: Option<usize>) -> Result<(Vec<Listing<'a>>, Numbering)> {
    let mut parser = Parser {
        input,
        rest: input.text(),
        first_vertex,
        seen: Numbering::default(),
    };
    let mut listings = Vec::new();
    while !parser.peek_line().is_empty() {
        input.budget.afford(listings.len().saturating_mul(2 * size_of::<Listing>()))?;
        listings.push(parser.listing()?);
    }
    Ok((listings, parser.seen))
}

impl<'a> Parser<'a> {
    /// The next line that is not blank. It is empty at the end of the file.
    fn peek_line(&self) -> &'a str {
        self.rest.trim_start().lines().next().map_or(self.input.end(), str::trim_end)
    }

    fn line(&mut self) -> &'a str {
        let line = self.peek_line();
        self.rest = &self.rest.trim_start()[line.len()..];
        line
    }

    /// The next number or mark.
    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let Some(first) = rest.chars().next() else {
            return self.input.end();
        };
        let digits = rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len());
        let (word, rest) = rest.split_at(digits.max(first.len_utf8()));
        self.rest = rest;
        word
    }

    fn listing(&mut self) -> Result<Listing<'a>> {
        let input = self.input;
        let title = self.peek_line();
        let titled = order_in_title(title);
        if titled.is_some() || !title.contains(' ') {
            self.line();
        }
        let order = input.count(titled.or(title.split(' ').next()).unwrap_or(title))?;
        let body = self.peek_line();
        let has_edges = match titled {
            None => title.contains(' '),
            // A row of a matrix has only zeros and ones, and that of order 1 has only one of them.
            Some(digits) => body.split_once(' ').is_some_and(|(first, _)| first == digits) && !body.contains(':'),
        };
        if has_edges {
            self.edges(order, title)
        } else if body.contains(':') {
            self.neighbours(order, title)
        } else {
            self.matrix(order, title)
        }
    }

    /// The index of the vertex `word`, where the vertices are numbered from `first`.
    fn vertex(&self, word: &str, first: usize, order: usize) -> Result<usize> {
        let index = self.input.count(word)?.checked_sub(first).filter(|&index| index < order);
        index.ok_or_else(|| {
            self.input
                .expected(&format!("one of {order} vertices, numbered from {first}"), word)
        })
    }

    fn neighbours(&mut self, order: usize, title: &str) -> Result<Listing<'a>> {
        let input = self.input;
        let first = input.count(Self { ..*self }.word())?.min(u32::MAX as usize >> 1);
        let mut builder = BoardBuilder::numbered(input, first, order, title)?;
        for tail in 0..order {
            let word = self.word();
            let colon = self.word();
            if word.parse() != Ok(first + tail) || colon != ":" {
                return Err(input.expected(&format!("`{} :`", first + tail), word));
            }
            loop {
                match self.word() {
                    ";" => break,
                    word => builder.edge(tail, self.vertex(word, first, order)?, &Attributes::default(), word)?,
                };
            }
        }
        Ok(Listing { builder, layout: Layout::BothWays })
    }

    fn edges(&mut self, order: usize, title: &str) -> Result<Listing<'a>> {
        let input = self.input;
        let _order = self.word();
        let size = self.word();
        let mut words = Vec::new();
        for _ in 0..input.count(size)?.saturating_mul(2) {
            input.budget.afford(words.len().saturating_mul(2 * size_of::<&str>()))?;
            let word = self.word();
            words.push(input.count(word).map(|_| word)?);
        }
        let has_vertex = |vertex: usize| words.iter().any(|word| word.parse() == Ok(vertex));
        self.seen.has_vertex_0 |= has_vertex(0);
        self.seen.has_vertex_n |= has_vertex(order);
        let first = self.first_vertex.unwrap_or(has_vertex(order).into());
        let mut builder = BoardBuilder::numbered(input, first, order, title)?;
        for (tail, head) in words.into_iter().tuples() {
            let ends = (self.vertex(tail, first, order)?, self.vertex(head, first, order)?);
            builder.edge(ends.0, ends.1, &Attributes::default(), tail)?;
        }
        Ok(Listing { builder, layout: Layout::Edges })
    }

    fn matrix(&mut self, order: usize, title: &str) -> Result<Listing<'a>> {
        let input = self.input;
        let entries = |line: &'a str| line.matches(|letter: char| letter != ' ');
        let mut builder = BoardBuilder::numbered(input, self.first_vertex.unwrap_or(0), order, title)?;
        let first_row = self.peek_line();
        let is_triangle = entries(first_row).count() != order || !first_row.starts_with(['0', '1']);
        for row in 0..order.saturating_sub(usize::from(is_triangle)) {
            input.budget.check()?;
            let line = self.line();
            let columns = if is_triangle { row + 1..order } else { 0..order };
            if entries(line).count() != columns.len() || entries(line).any(|entry| !matches!(entry, "0" | "1")) {
                return Err(input.expected(&format!("a row of {} zeros and ones", columns.len()), line));
            }
            for (column, entry) in columns.zip(entries(line)).filter(|&(_, entry)| entry == "1") {
                builder.edge(row, column, &Attributes::default(), entry)?;
            }
        }
        Ok(Listing {
            builder,
            layout: if is_triangle { Layout::Triangle } else { Layout::BothWays },
        })
    }
}
