//! Reads back the CSV and JSON Lines that `write_table` writes.

use super::Call;
use super::cells::{looks_like_formula, needs_literal, spelled_in_json};
use super::decimals::{DecimalMark, decimal_mark_of};
use super::tables::Format;
use crate::base::text::{counted, decimal, listed, quoted};
use crate::base::{Budget, Error, Memo, Result, Source, composed, limits};
use crate::builtins::literal::{printed_as, string_literal};
use crate::eval::Value;
use crate::solve::Solver;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::Arc;

/// About what a cell takes as an entry of a map.
const BYTES_PER_CELL: usize = 4 * size_of::<Value>();

pub(super) fn read_table(call: &mut Call<'_, '_>) -> Result<Value> {
    let format = Format::of(call, |format| matches!(format, Format::Csv | Format::JsonLines))?;
    let source = call.machine.context.read_text(&call.path("path")?);
    let text_columns = call.list("text")?;
    let source = source.map_err(|error| error.about("path"))?;
    let solver = call.solver();
    let source = if format == Format::Csv { &source } else { source.uncomposed() };
    let mut reader = Reader {
        source,
        text_columns,
        solver,
        known: Memo::new(solver.budget(), 16),
    };
    let decimal_mark = call.choice("decimal", &[(".", DecimalMark::Point), (",", DecimalMark::Comma)])?;
    let rows = if format == Format::Csv {
        reader.csv(decimal_mark)?
    } else {
        reader.json_lines()?
    };
    match reader
        .text_columns
        .iter()
        .find(|name| rows.iter().all(|row| row.field::<Value>(name).is_err()))
    {
        Some(name) if !rows.is_empty() => {
            Err(Error::mistake(format!("the table has no column {}", quoted(name))).about("text"))
        }
        _ => Value::list(rows),
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    text_columns: Vec<Arc<str>>,
    solver: &'a Solver,
    /// The texts that have been read so far.
    known: Memo<String, Value>,
}

impl Reader<'_> {
    fn fault(&self, message: impl Into<String>, at: &str) -> Error {
        Error::mistake(message).at(&self.source.place_of(at))
    }

    fn is_text(&self, column: &str) -> bool {
        self.text_columns.iter().any(|name| **name == *column)
    }

    /// The value that a string stands for, as `read` tells. Tables repeat their texts, so each is read only once.
    fn spelled_by(&mut self, text: &str, read: fn(&str, &Solver) -> Result<Option<Value>>) -> Result<Value> {
        if let Some(known) = self.known.get(text) {
            return Ok(known.clone());
        }
        let value = read(text, self.solver)?.unwrap_or_else(|| text.into());
        self.known.insert(text.to_owned(), value.clone(), 2 * text.len())?;
        Ok(value)
    }

    /// The mark that the numbers of a file use for decimals. With commas between its cells, they can have none inside.
    fn decimal_mark(&self, separator: char, header: &[Cell], records: &[Vec<Cell>]) -> Result<DecimalMark> {
        if separator == ',' {
            return Ok(DecimalMark::Point);
        }
        let cells = records.iter().flat_map(|record| header.iter().zip(record));
        let bare = cells.filter(|(name, cell)| !cell.is_quoted() && !self.is_text(&name.unmarked()));
        decimal_mark_of(bare.map(|(_, cell)| cell.at)).map_err(|doubtful| {
            let fault = self.fault("a point or a comma in this file could mark decimals or thousands", doubtful);
            fault.with_advice("pass `decimal: \".\"` or `decimal: \",\"`, or keep the column as strings with `text:`")
        })
    }

    fn csv(&mut self, stated_mark: Option<DecimalMark>) -> Result<Vec<Value>> {
        let records = Records::of(self.source, self.solver.budget());
        let separator = records.separator;
        let records = records.all()?;
        let Some((header, records)) = records.split_first() else {
            return Ok(Vec::new());
        };
        if let Some(again) = header.iter().duplicates_by(|name| &name.text).next() {
            return Err(self.fault(format!("there are two columns named {}", quoted(&again.text)), again.at));
        }
        let names = header.iter().map(|name| Value::from(&*name.unmarked())).collect_vec();
        let mark = match stated_mark {
            Some(mark) => mark,
            None => self.decimal_mark(separator, header, records)?,
        };
        // Some programs put quotes round every cell, and then they tell nothing.
        let quotes_all = records.iter().flatten().all(|cell| cell.is_quoted() || cell.at.is_empty());
        let is_bare = |cell: &Cell| quotes_all || !cell.is_quoted();
        let mut rows = Vec::with_capacity(records.len());
        for record in records {
            if record.len() != header.len() {
                let wanted = counted(header.len(), "cell", "cells");
                let columns = header.iter().take(8).map(|name| quoted(&name.text));
                let message = format!("expected {wanted}, found {}", record.len());
                return Err(self
                    .fault(message, record[0].at)
                    .with_hint(format!("the first line names the columns: {}", listed(columns, "and"))));
            }
            let value = |(name, cell): (&Cell, &Cell)| match &*cell.text {
                _ if cell.at.is_empty() => Ok(Value::None),
                _ if self.is_text(&name.unmarked()) => Ok((*cell.unmarked()).into()),
                // In quotes, "0.77" may be an octal code, so it is a number only if the user has named the mark.
                text if (!cell.is_quoted() || stated_mark.is_some())
                    && let Some(number) = mark.read(text) =>
                {
                    Ok(number.into())
                }
                text if is_bare(cell)
                    && let Some(value) = bare_value(text) =>
                {
                    Ok(value)
                }
                _ => self.spelled_by(&cell.unmarked(), spelled_in_csv),
            };
            let cells: Vec<Value> = header.iter().zip(record).map(value).try_collect()?;
            rows.push(Value::map(names.iter().cloned().zip(cells).collect())?);
        }
        Ok(rows)
    }

    fn json_lines(&mut self) -> Result<Vec<Value>> {
        let source = self.source;
        let mut rows = Vec::new();
        let mut cells = 0;
        for line in source.text.lines().filter(|line| !line.trim().is_empty()) {
            let object = serde_json::from_str::<serde_json::Map<_, _>>(line).and_then(|_| fields_of(line));
            let fields = object.map_err(|cause| {
                let at = line.floor_char_boundary(cause.column().saturating_sub(1));
                let cause = cause.to_string();
                self.fault(
                    format!("this line is no JSON object: {}", cause.split(" at line").next().unwrap_or_default()),
                    &line[at..at],
                )
                .with_advice("JSON Lines has one whole object on each line")
            })?;
            cells += fields.len();
            self.solver
                .budget()
                .afford(limits::ITEMS.admit(cells)?.saturating_mul(BYTES_PER_CELL))?;
            let entry = |(name, json): &(String, &RawValue)| {
                let name = &*composed(name);
                Ok((name.into(), self.json(json, self.is_text(name))?))
            };
            rows.push(Value::map(fields.iter().map(entry).collect::<Result<_>>()?)?);
        }
        Ok(rows)
    }

    /// The line has been parsed once already, so its parts are well formed and not too deep.
    fn json(&mut self, json: &RawValue, is_text: bool) -> Result<Value> {
        let written = json.get();
        let malformed = |cause: serde_json::Error| Error::mistake(cause.to_string());
        match written.as_bytes()[0] {
            b'n' => Ok(Value::None),
            b't' => Ok(true.into()),
            b'f' => Ok(false.into()),
            b'"' => {
                let text: String = serde_json::from_str(written).map_err(malformed)?;
                // `write_table` starts a string with an escape if it would otherwise spell a value.
                if is_text || written.starts_with("\"\\u") {
                    return Ok((*composed(&text)).into());
                }
                self.spelled_by(&composed(&text), spelled_in_json)
            }
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(written).map_err(malformed)?;
                Value::list(items.into_iter().map(|item| self.json(item, is_text)).try_collect()?)
            }
            b'{' => {
                let mut entries = IndexMap::default();
                for (name, json) in fields_of(written).map_err(malformed)? {
                    entries.insert((*composed(&name)).into(), self.json(json, is_text)?);
                }
                Value::map(entries)
            }
            _ => decimal(written)
                .map(Value::from)
                .ok_or_else(|| self.fault("this number is too long", written)),
        }
    }
}

/// The fields of an object in their order, each with its value as it was written.
fn fields_of(object: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    let fields: IndexMap<String, &RawValue> = serde_json::from_str(object)?;
    Ok(fields.into_iter().collect())
}

/// The value that a cell in quotes stands for, if it is not just text. A machine integer is never written in quotes.
fn spelled_in_csv(text: &str, solver: &Solver) -> Result<Option<Value>> {
    Ok(printed_as(text, solver)?.filter(|value| !matches!(value, Value::Int(_))))
}

/// What is written without quotes. Spreadsheets put truth values in capitals.
fn bare_value(text: &str) -> Option<Value> {
    let integer = text.parse::<i64>().ok().filter(|number| number.to_string() == text);
    integer
        .map(Value::Int)
        .or_else(|| text.to_ascii_lowercase().parse::<bool>().ok().map(Value::Bool))
}

struct Cell<'a> {
    text: Cow<'a, str>,
    /// As it stands in the file.
    at: &'a str,
}

impl Cell<'_> {
    fn is_quoted(&self) -> bool {
        self.at.starts_with('"')
    }

    /// Without the mark that keeps a spreadsheet from running it.
    fn unmarked(&self) -> Cow<'_, str> {
        match self.text.strip_prefix('\'') {
            Some(rest) if looks_like_formula(rest) => rest.into(),
            Some(rest) if let Some(text) = string_literal(rest).filter(|text| needs_literal(text)) => text.into(),
            _ => (*self.text).into(),
        }
    }
}

/// The rows of a CSV file. A crate would not tell which cells had quotes, nor where a quote is left open.
struct Records<'a> {
    source: &'a Arc<Source>,
    budget: &'a Budget,
    rest: &'a str,
    separator: char,
    cells: usize,
}

impl<'a> Records<'a> {
    /// Spreadsheets may save with semicolons or tabs, and may say so on the first line.
    fn of(source: &'a Arc<Source>, budget: &'a Budget) -> Self {
        let text = source.text.trim_start_matches('\n');
        let (first, below) = text.split_once('\n').unwrap_or((text, ""));
        let named = first
            .trim_matches('"')
            .strip_prefix("sep=")
            .and_then(|separator| separator.parse().ok());
        let outside_quotes = first.split('"').step_by(2).collect::<String>();
        let separator = named
            .or([',', ';', '\t'].into_iter().find(|&mark| outside_quotes.contains(mark)))
            .unwrap_or(',');
        Self {
            source,
            budget,
            rest: if named.is_some() { below } else { text },
            separator,
            cells: 0,
        }
    }

    fn cell(&mut self) -> Result<Cell<'a>> {
        self.cells += 1;
        self.budget.afford(
            limits::ITEMS
                .admit(self.cells)?
                .saturating_mul(BYTES_PER_CELL + size_of::<Cell>()),
        )?;
        let rest = self.rest.trim_start_matches(' ');
        let ends = [self.separator, '\n'];
        let fault = |message: &str, at| Error::mistake(message).at(&self.source.place_of(at));
        let mut closed = 0;
        while rest[closed..].starts_with('"') {
            closed += 2 + rest[closed + 1..]
                .find('"')
                .ok_or_else(|| fault("this quote is never closed", &rest[..1]))?;
        }
        let end = rest[closed..].find(ends).map_or(rest.len(), |at| closed + at);
        let at = rest[..end].trim_end();
        let text = match closed {
            0 => at.into(),
            _ if closed == at.len() => at[1..closed - 1].replace("\"\"", "\"").into(),
            _ => return Err(fault("this cell goes on after its closing quote", at)),
        };
        self.rest = &rest[end..];
        Ok(Cell { text, at })
    }

    fn record(&mut self) -> Result<Vec<Cell<'a>>> {
        let mut cells = vec![self.cell()?];
        while let Some(rest) = self.rest.strip_prefix(self.separator) {
            self.rest = rest;
            cells.push(self.cell()?);
        }
        self.rest = self.rest.strip_prefix('\n').unwrap_or_default();
        Ok(cells)
    }

    /// The rows that are not blank.
    fn all(mut self) -> Result<Vec<Vec<Cell<'a>>>> {
        let mut records: Vec<Vec<Cell>> = Vec::new();
        while !self.rest.is_empty() {
            records.extend(Some(self.record()?).filter(|cells| cells.iter().any(|cell| !cell.at.is_empty())));
        }
        // A spreadsheet saves the empty columns that were once in use.
        while !records.is_empty() && records.iter().all(|cells| cells.last().is_some_and(|cell| cell.at.is_empty())) {
            for cells in records.iter_mut() {
                cells.pop();
            }
        }
        Ok(records)
    }
}
