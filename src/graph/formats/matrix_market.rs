//! NIST's Matrix Market files, as adjacency matrices.

use super::Attribute;
use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::{Input, Word};
use super::matrix::is_zero;
use super::spelling::is_number;
use crate::base::text::{counted, decimal, grouped};
use crate::base::{Count, Result};
use crate::graph::Board;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

/// What the first line says.
struct Banner {
    /// Whether entries come with their row and column, and not simply column by column.
    has_coordinates: bool,
    numbers_per_entry: usize,
    /// If only one triangle is stored: how far below the diagonal it begins.
    triangle: Option<usize>,
}

impl Banner {
    fn new(input: &Input, line: &str) -> Result<Self> {
        let words = line.split_whitespace().collect_vec();
        let is_banner = |word: &str| word.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket");
        let Some((_, _, &layout, &field, &symmetry)) = words.iter().collect_tuple().filter(|_| is_banner(words[0]))
        else {
            return Err(input.expected("a line like `%%MatrixMarket matrix coordinate pattern symmetric`", line));
        };
        let has_coordinates = match layout.to_lowercase().as_str() {
            "coordinate" => true,
            "array" => false,
            _ => return Err(input.expected("`coordinate` or `array`", layout)),
        };
        let numbers_per_entry = match field.to_lowercase().as_str() {
            "pattern" if has_coordinates => 0,
            "integer" | "unsigned-integer" | "real" | "double" => 1,
            "complex" if input.options.weights == Attribute::Ignored => 2,
            _ => return Err(input.expected("`pattern`, `integer` or `real`", field)),
        };
        let triangle = match symmetry.to_lowercase().as_str() {
            "general" => None,
            "symmetric" | "hermitian" => Some(0),
            "skew-symmetric" if input.options.weights == Attribute::Ignored => Some(1),
            _ => return Err(input.expected("`general` or `symmetric`", symmetry)),
        };
        Ok(Self { has_coordinates, numbers_per_entry, triangle })
    }
}

/// One cell of the matrix. In a `pattern` it has no weight, and stands for 1.
struct Entry<'a> {
    weight: Option<Word<'a>>,
    line: &'a str,
}

impl Entry<'_> {
    /// Entries for the same cell add up, as they do in scipy and MATLAB.
    fn add(&mut self, repeated: &Self, input: &Input) -> Result<()> {
        let sum = self.number(input)? + repeated.number(input)?;
        self.weight = Some(Word { text: sum.to_string().into(), at: repeated.line });
        Ok(())
    }

    fn number(&self, input: &Input) -> Result<RBig> {
        let Some(Word { text, at }) = &self.weight else {
            return Ok(RBig::ONE);
        };
        let number = text.parse().ok().or_else(|| decimal(text));
        number.ok_or_else(|| input.expected("a number that can be added to the other entry for this cell", at))
    }
}

pub(super) fn read(input: &Input) -> Result<Board<Count>> {
    let mut lines = input.text().lines().map(str::trim).filter(|line| !line.is_empty());
    let first_line = lines.next().unwrap_or(input.end());
    let banner = Banner::new(input, first_line)?;
    let mut lines = lines.filter(|line| !line.starts_with(['%', '#']));
    let header = lines.next().unwrap_or(input.end());
    let sizes: Vec<usize> = header.split_whitespace().map(|word| input.count(word)).try_collect()?;
    if sizes.len() != 2 + usize::from(banner.has_coordinates) || sizes[0] != sizes[1] {
        return Err(input.expected("the size of a square matrix", header));
    }
    let order = sizes[0];
    let mut builder = BoardBuilder::numbered(input, 1, order, header)?;
    let first_row = |column: usize| banner.triangle.map_or(0, |offset| order.min(column + offset));
    let mut cells = (0..order).flat_map(|column| (first_row(column)..order).map(move |row| (row, column)));
    let stored = || (0..order).map(|column| (order - first_row(column)) as u64).sum();
    let promised = sizes.get(2).map_or_else(stored, |&size| size as u64);
    let directed = input.options.directed.unwrap_or(banner.triangle.is_none());

    let mut found = 0;
    let mut entries = IndexMap::<(usize, usize), Entry>::new();
    for line in lines {
        input.budget.check()?;
        found += 1;
        let words: SmallVec<[&str; 4]> = line.split_whitespace().take(5).collect();
        let length = 2 * usize::from(banner.has_coordinates) + banner.numbers_per_entry;
        if words.len() != length || !words.iter().all(|word| is_number(word)) {
            return Err(input.expected(&counted(length, "number", "numbers"), line));
        }
        let (place, numbers) = words.split_at(length - banner.numbers_per_entry);
        let (row, column) = match place {
            [row, column] => (input.numbered_vertex(row, order)?, input.numbered_vertex(column, order)?),
            _ => cells.next().ok_or_else(|| input.expected("the end of the matrix", line))?,
        };
        if numbers.is_empty() || !numbers.iter().all(|number| is_zero(number)) {
            builder.make_room(entries.len() + 1)?;
            let entry = Entry { weight: numbers.first().map(|&weight| weight.into()), line };
            match entries.get_mut(&(row, column)) {
                Some(earlier) => earlier.add(&entry, input)?,
                None => _ = entries.insert((row, column), entry),
            }
        }
    }
    for ((row, column), Entry { weight, line }) in entries {
        if weight.as_ref().is_some_and(|sum| sum.text == "0") && banner.numbers_per_entry == 1 {
            continue;
        }
        let attributes = Attributes::weighing(input, weight);
        builder.edge(row, column, &attributes, line)?;
        if directed && banner.triangle.is_some() && row != column {
            builder.edge(column, row, &attributes, line)?;
        }
    }
    if found != promised {
        return Err(input
            .fault(format!("expected {}, found {}", counted(promised, "entry", "entries"), grouped(found)), header));
    }
    if input.options.directed.is_none() && directed && builder.ends().any(|(u, v)| u != v) && builder.is_symmetric()? {
        let warning = input.fault("every entry has its mirror, but a `general` matrix is read as arcs", first_line);
        input.warn(warning.with_advice("pass `directed: false` for edges, or `directed: true` for arcs"));
    }
    if directed { builder.finish(true) } else { builder.finish_merging() }
}
