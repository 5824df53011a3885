//! Linear equations over GF(2). Each keeps only the words from its first unknown to its last, so a band stays cheap.

use crate::base::{Budget, Lease, Result};

/// Says that the sum of some unknowns is `sum`.
#[derive(Clone)]
pub struct Equation {
    first_word: usize,
    words: Vec<u64>,
    sum: bool,
}

impl Equation {
    /// An unknown that is listed twice cancels.
    pub fn new(unknowns: &[usize], sum: bool) -> Self {
        let first_word = unknowns.iter().min().map_or(0, |unknown| unknown / 64);
        let mut words = vec![0; unknowns.iter().max().map_or(0, |unknown| unknown / 64 + 1 - first_word)];
        for unknown in unknowns.iter() {
            words[unknown / 64 - first_word] ^= 1 << (unknown % 64);
        }
        Self { first_word, words, sum }
    }
}

/// A system that has a solution, in echelon form.
pub struct System {
    by_first_unknown: Vec<Option<Equation>>,
    solution: Vec<u64>,
    lease: Lease,
}

impl System {
    /// `None` if the equations contradict each other.
    pub fn solve(unknowns: usize, equations: impl Iterator<Item = Equation>, budget: &Budget) -> Result<Option<Self>> {
        let solution = vec![0; unknowns.div_ceil(64)];
        let mut system = Self {
            by_first_unknown: vec![None; unknowns],
            solution,
            lease: budget.lease(),
        };
        for mut equation in equations {
            match system.reduce(&mut equation, budget)? {
                Some(first) => {
                    equation.words.shrink_to_fit();
                    system.lease.grow(size_of_val(&equation.words[1..]))?;
                    system.by_first_unknown[first] = Some(equation);
                }
                None if equation.sum => return Ok(None),
                None => {}
            }
        }
        for (unknown, equation) in system.by_first_unknown.iter().enumerate().rev() {
            budget.check()?;
            let Some(Equation { first_word, words, sum }) = equation else {
                continue;
            };
            let later = words
                .iter()
                .zip(&system.solution[*first_word..])
                .fold(0, |all, (one, other)| all ^ one & other);
            system.solution[unknown / 64] |= u64::from((later.count_ones() % 2 == 1) != *sum) << (unknown % 64);
        }
        Ok(Some(system))
    }

    /// The unknown's value in one fixed solution.
    pub fn value(&self, unknown: usize) -> bool {
        self.solution[unknown / 64] >> (unknown % 64) & 1 == 1
    }

    /// Whether solutions differ in this unknown.
    pub fn is_free(&self, unknown: usize, budget: &Budget) -> Result<bool> {
        Ok(self.reduce(&mut Equation::new(&[unknown], false), budget)?.is_some())
    }

    /// Adds known equations to this one until its first unknown leads none of them, and gives that unknown.
    fn reduce(&self, equation: &mut Equation, budget: &Budget) -> Result<Option<usize>> {
        loop {
            budget.check()?;
            let Some(zeros) = equation.words.iter().position(|&word| word != 0) else {
                return Ok(None);
            };
            equation.words.drain(..zeros);
            equation.first_word += zeros;
            let first = 64 * equation.first_word + equation.words[0].trailing_zeros() as usize;
            let Some(known) = &self.by_first_unknown[first] else {
                return Ok(Some(first));
            };
            equation.words.resize(equation.words.len().max(known.words.len()), 0);
            for (word, other) in equation.words.iter_mut().zip(&known.words) {
                *word ^= other;
            }
            equation.sum ^= known.sum;
        }
    }
}
