//! Many graphs from one file or pipe. The graph6 family is read a line at a time, in constant memory.

use super::input::Input;
use super::{Format, ReadOptions, detect, graph6, read_all};
use crate::base::text::{abbreviated, grouped};
use crate::base::{Budget, Count, Error, Result, decode, limits};
use crate::graph::Board;
use std::io::{BufRead, Cursor, Read};

/// The graphs of a file, in order.
pub struct Boards(Origin);

enum Origin {
    Lines(Lines),
    Parsed(std::vec::IntoIter<Board<Count>>),
}

struct Lines {
    name: String,
    reader: Box<dyn BufRead + Send>,
    line: Vec<u8>,
    /// Whether `line` has been read but not yet parsed.
    is_ahead: bool,
    line_number: u64,
    options: ReadOptions,
    budget: Budget,
}

impl Boards {
    /// Starts on a file, and gives any warnings about it. `name` is for errors, and for its extension.
    pub fn open(
        name: &str,
        reader: Box<dyn BufRead + Send>,
        options: &ReadOptions,
        budget: &Budget,
    ) -> Result<(Self, Vec<Error>)> {
        let name = name.to_owned();
        let options = options.clone();
        let budget = budget.clone();
        let mut lines = Lines {
            name,
            reader,
            line: Vec::new(),
            is_ahead: true,
            line_number: 1,
            options,
            budget,
        };
        lines.extend_line()?;
        let format = lines.options.format.or_else(|| Format::of_path(&lines.name));
        let first = lines.line.trim_ascii();
        if format.is_none_or(Format::is_line_per_graph)
            && (lines.line.is_empty() || graph6::is_graph(first) && first.iter().all(|&byte| byte > b' '))
        {
            return Ok((Self(Origin::Lines(lines)), Vec::new()));
        }

        while lines.extend_line()? {}
        let source = decode(&lines.name, &std::mem::take(&mut lines.line))?;
        let input = Input::new(&source, &lines.options, &lines.budget);
        let format = detect::format_of(&input)?;
        if format.is_some_and(Format::is_line_per_graph) {
            let reader = Box::new(Cursor::new(source.text.clone()));
            return Ok((Self(Origin::Lines(Lines { reader, line_number: 0, ..lines })), Vec::new()));
        }
        Ok((Self(Origin::Parsed(read_all(&input, format)?.into_iter())), input.into_warnings()))
    }
}

impl Lines {
    /// Appends the next line to `line`, a piece at a time so that the limits hold. False at the end of the file.
    fn extend_line(&mut self) -> Result<bool> {
        let before = self.line.len();
        loop {
            let read = (&mut self.reader).take(1 << 20).read_until(b'\n', &mut self.line);
            let read = read.map_err(|cause| Error::mistake(format!("cannot read {}: {cause}", self.name)))?;
            self.budget.afford(limits::TEXT_BYTES.admit(self.line.len())?)?;
            if read == 0 || self.line.ends_with(b"\n") {
                return Ok(self.line.len() > before);
            }
        }
    }

    fn next_board(&mut self) -> Result<Option<Board<Count>>> {
        while !std::mem::take(&mut self.is_ahead) || graph6::content(&self.line).is_empty() {
            self.line.clear();
            self.line_number += 1;
            self.is_ahead = self.extend_line()?;
            if !self.is_ahead {
                return Ok(None);
            }
        }
        let content = graph6::content(&self.line);
        graph6::parse(content, &self.options, &self.budget)
            .map(|graph| Some(graph.into()))
            .map_err(|fault| {
                // The earlier lines are gone, so there is no text to point into.
                let shown = abbreviated(&String::from_utf8_lossy(content), 60);
                fault.with_note(format!("line {} of {} is {shown}", grouped(self.line_number), self.name))
            })
    }
}

impl Iterator for Boards {
    type Item = Result<Board<Count>>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Origin::Lines(lines) => lines.next_board().transpose(),
            Origin::Parsed(boards) => boards.next().map(Ok),
        }
    }
}
