//! Cuts a file into its definitions, its claim and its steps, for the auditor.

use super::audit::{Checker, Claim, Step};
use crate::base::text::{abbreviated, printable};
use crate::base::{Budget, Error, ErrorKind, Result, limits};
use std::io::{BufRead, Read};

pub const FIRST_LINE: &str = "ngame proof 1";

/// Reads a proof one line at a time. What is wrong with its form is a mistake, and never a false step.
pub struct Reader<'a> {
    name: &'a str,
    input: Box<dyn BufRead + 'a>,
    budget: &'a Budget,
    line: String,
    number: u64,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, input: Box<dyn BufRead + 'a>, budget: &'a Budget) -> Self {
        Self { name, input, budget, line: String::new(), number: 0 }
    }

    /// The claim, and the text above it, in which the first line is left blank.
    pub fn heading(&mut self) -> Result<(String, Claim)> {
        let first = self.advance(100).map(|line| line.trim_start_matches('\u{feff}').to_owned());
        match self.budget.check().and(Ok(first))? {
            Ok(line) if line == FIRST_LINE => {}
            Ok(line) if line.starts_with("ngame proof ") => {
                return Err(self.malformed("this version of ngame reads only version 1 of the format"));
            }
            _ => return Err(self.malformed(&format!("a proof is UTF-8 text whose first line is `{FIRST_LINE}`"))),
        }
        let mut definitions = "\n".to_owned();
        loop {
            if let Some(claim) = self
                .advance(limits::SCRIPT_BYTES.most - definitions.len())?
                .strip_prefix("claim ")
            {
                let advice = "expected `claim QUESTION(POSITION) == ANSWER`, about an outcome, winner, nimber or score";
                return Ok((definitions, Claim::read(claim).ok_or_else(|| self.malformed(advice))?));
            }
            definitions += &self.line;
        }
    }

    /// Gives `checker` every step that is left. The last one checks the claim.
    pub fn check_steps(&mut self, checker: &mut Checker) -> Result<()> {
        loop {
            let step = self.step()?;
            checker.apply(&step).map_err(|error| self.blame(error))?;
            self.budget.count_positions(1);
            if step == Step::End {
                return self.finish();
            }
        }
    }

    fn step(&mut self) -> Result<Step> {
        let step = Step::read(self.advance(limits::SCRIPT_BYTES.most)?);
        step.ok_or_else(|| {
            if self.line.ends_with('\n') {
                self.malformed(&format!("`{}` is no step", self.excerpt()))
            } else {
                self.cut_off()
            }
        })
    }

    /// Only a few blank lines may follow `end`.
    fn finish(&mut self) -> Result<()> {
        let mut rest = Vec::new();
        (&mut self.input)
            .take(1000)
            .read_to_end(&mut rest)
            .map_err(|cause| self.malformed(&cause.to_string()))?;
        let is_blank = rest.len() < 1000 && rest.trim_ascii().is_empty();
        if is_blank {
            Ok(())
        } else {
            Err(self.malformed("the file goes on after `end`"))
        }
    }

    /// Says which line a false step is on.
    fn blame(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Failed || error.place().is_some() {
            return error;
        }
        if !self.line.ends_with('\n') && self.line != "end" {
            return self.cut_off();
        }
        let message = format!("{}, line {}: the step `{}` is false: {error}", self.name, self.number, self.excerpt());
        error.notes().iter().fold(Error::failed(message), Error::with_note)
    }

    /// The next line, which must be shorter than `most` bytes.
    fn advance(&mut self, most: usize) -> Result<&str> {
        self.budget.check()?;
        self.line.clear();
        self.number += 1;
        match (&mut self.input).take(most as u64).read_line(&mut self.line) {
            Err(cause) => Err(self.malformed(&cause.to_string())),
            Ok(length) if length == most => Err(self.malformed("a line, or the text above the claim, is too long")),
            Ok(0) => Err(self.cut_off()),
            Ok(_) => Ok(self.line.trim_ascii_end()),
        }
    }

    fn excerpt(&self) -> String {
        printable(&abbreviated(self.line.trim_ascii_end(), 60)).into_owned()
    }

    fn cut_off(&self) -> Error {
        self.malformed("the file is cut off before `end`")
    }

    fn malformed(&self, reason: &str) -> Error {
        Error::mistake(format!("{} is no proof: on line {}, {reason}", self.name, self.number))
    }
}
