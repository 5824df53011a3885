//! Quantified Boolean formulas in prenex conjunctive normal form, and their QDIMACS files.

use super::Decidable;
use crate::base::text::{abbreviated, counted, grouped, quoted};
use crate::base::{Budget, Error, Result, Source, deeper};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Who chooses a variable's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    Exists,
    ForAll,
}

/// A closed formula. As in DIMACS, variables are positive numbers, and the literal `-3` is the negation of variable 3.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    prefix: Vec<(Quantifier, u32)>,
    clauses: Vec<Vec<i32>>,
}

impl Formula {
    /// A formula in which the variables that `prefix` leaves out are existential and outermost.
    pub fn new(prefix: Vec<(Quantifier, u32)>, clauses: Vec<Vec<i32>>) -> Result<Self> {
        let variables = || prefix.iter().map(|&(_, variable)| variable);
        let used = || clauses.iter().flatten().map(|literal| literal.unsigned_abs());
        if variables().chain(used()).any(|variable| variable == 0) {
            return Err(Error::mistake("expected variables numbered from 1, found 0"));
        }
        if let Some(variable) = variables().duplicates().next() {
            return Err(quantified_twice(variable));
        }
        let bound: FxHashSet<u32> = variables().collect();
        let free = used().filter(|variable| !bound.contains(variable)).sorted_unstable().dedup();
        let prefix = free
            .map(|variable| (Quantifier::Exists, variable))
            .chain(prefix.iter().copied())
            .collect();
        Ok(Self { prefix, clauses })
    }

    /// Every variable once, the outermost first.
    pub fn prefix(&self) -> &[(Quantifier, u32)] {
        &self.prefix
    }

    /// The prefix in runs of one quantifier, "exists" or "forall".
    pub fn blocks(&self) -> impl Iterator<Item = (&'static str, Vec<u32>)> {
        self.prefix.chunk_by(|a, b| a.0 == b.0).map(|block| {
            let word = if block[0].0 == Quantifier::Exists { "exists" } else { "forall" };
            (word, block.iter().map(|bound| bound.1).collect())
        })
    }

    pub fn clauses(&self) -> &[Vec<i32>] {
        &self.clauses
    }

    /// The formula in a QDIMACS or DIMACS CNF file, and a warning for each count in its header that is off.
    pub fn read(source: &Arc<Source>, budget: &Budget) -> Result<(Self, Vec<Error>)> {
        let mut reader = Reader {
            source,
            prefix: Vec::new(),
            bound: FxHashSet::default(),
            clauses: Vec::new(),
            open: Vec::new(),
        };
        // The files of SATLIB end with a line `%` and a stray zero.
        let lines = source
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with(['c', '#']));
        let mut lines = lines.skip_while(|line| line.starts_with('%'));
        let header = lines.next().unwrap_or(&source.text[..0]);
        let counts = match header.split_whitespace().collect_tuple() {
            Some(("p", "cnf", variables, clauses)) => variables.parse::<u64>().ok().zip(clauses.parse::<u64>().ok()),
            _ => None,
        };
        let (variables, clauses) = counts.ok_or_else(|| reader.expected("a line like `p cnf 3 2`", header))?;
        let mut last = header;
        for line in lines.by_ref().take_while(|&line| line != "%") {
            budget.check()?;
            reader.line(line)?;
            last = line;
        }
        if let Some(line) = lines.find(|&line| line != "0") {
            return Err(reader.expected("nothing after the line `%`", line));
        }
        let is_open = !reader.open.is_empty();
        if is_open && reader.clauses.len() as u64 + 1 != clauses {
            return Err(reader.blame(Error::mistake("expected 0 to end this clause, found the end of the file"), last));
        }
        if is_open {
            reader.clauses.push(reader.open);
        }

        let formula = Self::new(reader.prefix, reader.clauses)?;
        let highest = formula.prefix.iter().map(|bound| bound.1).max().unwrap_or(0);
        let listed = formula.clauses.len();
        let warn = |promised: String, found: String| {
            Error::mistake(format!("the header says {promised}, but the file has {found}")).at(&source.place_of(header))
        };
        let unended = || Error::mistake("this clause has no final 0, so check that the file is not cut off");
        let warnings = [
            is_open.then(|| unended().at(&source.place_of(last))),
            (u64::from(highest) > variables)
                .then(|| warn(counted(variables, "variable", "variables"), format!("variable {highest}"))),
            (listed as u64 != clauses).then(|| warn(counted(clauses, "clause", "clauses"), grouped(listed))),
        ];
        Ok((formula, warnings.into_iter().flatten().collect()))
    }
}

impl Decidable for Formula {
    fn name(&self) -> &'static str {
        "qbf"
    }

    fn script(&self) -> String {
        let blocks = self.blocks().map(|(word, variables)| format!("(\"{word}\", {variables:?})"));
        format!("qbf(prefix: [{}], clauses: {:?})", { blocks }.join(", "), self.clauses())
    }

    fn decide(&self, budget: &Budget) -> Result<bool> {
        holds(
            self.prefix(),
            &self.clauses().iter().map(Vec::as_slice).collect_vec(),
            &mut FxHashSet::default(),
            budget,
        )
    }

    fn method(&self) -> &'static str {
        "trying both values of each variable"
    }
}

/// Whether the `open` clauses can be satisfied under `prefix`, given the literals that are already true.
fn holds(prefix: &[(Quantifier, u32)], open: &[&[i32]], set: &mut FxHashSet<i32>, budget: &Budget) -> Result<bool> {
    budget.check()?;
    if open.iter().any(|clause| clause.iter().all(|literal| set.contains(&-literal))) {
        return Ok(false);
    }
    let matters = |variable: u32| {
        open.iter()
            .any(|clause| clause.iter().any(|literal| literal.unsigned_abs() == variable))
    };
    let Some(next) = prefix.iter().position(|bound| matters(bound.1)) else {
        return Ok(true);
    };
    let wanted = prefix[next].0 == Quantifier::Exists;
    let variable = prefix[next].1 as i32;
    for literal in [variable, -variable] {
        let still_open: Vec<&[i32]> = open.iter().copied().filter(|clause| !clause.contains(&literal)).collect();
        set.insert(literal);
        let result = deeper(|| holds(&prefix[next + 1..], &still_open, set, budget))?;
        set.remove(&literal);
        if result == wanted {
            return Ok(wanted);
        }
    }
    Ok(!wanted)
}

fn quantified_twice(variable: u32) -> Error {
    Error::mistake(format!("variable {variable} is quantified twice"))
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    prefix: Vec<(Quantifier, u32)>,
    bound: FxHashSet<u32>,
    clauses: Vec<Vec<i32>>,
    /// A clause may run over several lines.
    open: Vec<i32>,
}

impl Reader<'_> {
    fn blame(&self, error: Error, part: &str) -> Error {
        error.at(&self.source.place_of(part))
    }

    fn expected(&self, wanted: &str, found: &str) -> Error {
        self.blame(Error::mistake(format!("expected {wanted}, found {}", quoted(&abbreviated(found, 40)))), found)
    }

    fn line(&mut self, line: &str) -> Result<()> {
        match line.split_once(char::is_whitespace) {
            Some(("e" | "a", _)) if !self.clauses.is_empty() || !self.open.is_empty() => {
                Err(self.blame(Error::mistake("expected a clause, found a quantifier after the clauses"), line))
            }
            Some(("e", variables)) => self.quantify(Quantifier::Exists, variables),
            Some(("a", variables)) => self.quantify(Quantifier::ForAll, variables),
            _ => line.split_whitespace().try_for_each(|word| self.literal(word)),
        }
    }

    fn quantify(&mut self, quantifier: Quantifier, variables: &str) -> Result<()> {
        let mut words = variables.split_whitespace();
        if words.next_back() != Some("0") {
            return Err(self.expected("variables and then 0", variables));
        }
        for word in words {
            let variable = word.parse::<i32>().ok().filter(|&number| number > 0);
            let variable = variable
                .ok_or_else(|| self.expected("a variable, numbered from 1", word))?
                .unsigned_abs();
            if !self.bound.insert(variable) {
                return Err(self.blame(quantified_twice(variable), word));
            }
            self.prefix.push((quantifier, variable));
        }
        Ok(())
    }

    fn literal(&mut self, word: &str) -> Result<()> {
        match word.parse::<i32>() {
            Ok(0) => self.clauses.push(std::mem::take(&mut self.open)),
            Ok(literal) if literal != i32::MIN => self.open.push(literal),
            _ => return Err(self.expected("a literal such as 3 or -3", word)),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Quantifier::{Exists, ForAll};
    use super::*;

    fn read(text: &str) -> Result<(Formula, Vec<Error>)> {
        Formula::read(&Source::new("f", text), &Budget::default())
    }

    #[test]
    fn free_variables_come_first_and_clauses_may_span_lines() {
        let (formula, warnings) = read("c x\np cnf 3 3\na 1 0\ne\t2 0\n1 -3\n2 0 0\n-1 0\n%\n0\n").unwrap();
        assert_eq!(formula.prefix(), [(Exists, 3), (ForAll, 1), (Exists, 2)]);
        assert_eq!(formula.clauses(), [vec![1, -3, 2], vec![], vec![-1]]);
        assert!(warnings.is_empty());
    }

    #[test]
    fn wrong_counts_are_warnings() {
        let warnings = read("p cnf 1 2\n1 5 0").unwrap().1;
        assert_eq!(
            warnings.iter().map(Error::message).collect_vec(),
            [
                "the header says 1 variable, but the file has variable 5",
                "the header says 2 clauses, but the file has 1"
            ]
        );
    }

    #[test]
    fn the_last_zero_may_be_missing_if_the_count_agrees() {
        let (formula, warnings) = read("p cnf 2 2\n-1 0\n1 2").unwrap();
        assert_eq!((formula.clauses(), warnings.len()), (&[vec![-1], vec![1, 2]][..], 1));
    }

    #[test]
    fn a_malformed_line_is_an_error_at_that_line() {
        for rest in [
            "a 1 0\ne 1 0",
            "1 0\ne 2 0",
            "1 0\n2 x 0",
            "1 0\n2",
            "\na -1 0",
            "\ne 1 2",
            "%\n1 0",
        ] {
            assert_eq!(
                read(&format!("p cnf 2 1\n{rest}"))
                    .unwrap_err()
                    .place()
                    .unwrap()
                    .line_and_column()
                    .0,
                3,
                "{rest}"
            );
        }
        assert!(read("1 2 0").is_err() && read("").is_err());
    }
}
