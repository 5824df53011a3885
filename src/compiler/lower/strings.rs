//! Strings whose letters depend on the state, as when a row of squares is written `"TT..FF"`.
//!
//! A string starts as one variable with a code for each value, which suits names. Once the rules are seen to build many
//! strings of one length, it is taken apart into a variable for each letter.

use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::shape::{Choices, SequenceKind, Shape};
use super::symbol::Symbol;
use crate::compiler::ground::Term;
use crate::eval::Value;
use itertools::Itertools;
use std::sync::Arc;

/// The string that has these letters.
pub fn joined(letters: &[Value]) -> crate::base::Result<Value> {
    let letters: Vec<Arc<str>> = letters.iter().map(Value::to).try_collect()?;
    Ok(letters.concat().into())
}

/// Whether `given` is a string that is longer or shorter than all `values`. It is then a board of another size, and gains
/// nothing from the rules as they were lowered for those.
pub fn has_another_length(values: &Choices, given: &Value) -> bool {
    let length = given.known_length();
    matches!(given, Value::Text(_))
        && values
            .iter()
            .all(|value| matches!(value, Value::Text(_)) && value.known_length() != length)
}

/// A shape with a variable for each letter, if `values` are all strings of one length. Every place gets the whole alphabet,
/// so that places which the rules treat alike look alike to the analysis.
pub fn letter_by_letter(values: &Choices) -> Option<Shape> {
    let strings: Vec<Arc<str>> = values.iter().map(Value::to).try_collect().ok()?;
    let length = strings.iter().map(|string| string.chars().count()).all_equal_value().ok()?;
    let letters = strings.iter().flat_map(|string| string.chars()).sorted().dedup();
    let alphabet: Choices = letters.map(|letter| letter.to_string().into()).collect();
    if length < 2 || alphabet.len() < 2 {
        return None;
    }
    Some(Shape::Sequence {
        items: vec![Shape::Choice { values: alphabet, growths: 0 }; length],
        kind: SequenceKind::Text,
    })
}

impl Evaluator<'_, '_> {
    pub fn text(&mut self, letters: Vec<Symbol>) -> LowerResult<Symbol> {
        self.spend(letters.len() / 4)?;
        match Symbol::all_known(&letters) {
            Some(letters) => self.plainly(|_| joined(&letters)).map(Symbol::Known),
            None => Ok(Symbol::Text(letters.into())),
        }
    }

    /// Whether `part` stands anywhere in `whole`.
    pub fn has_substring(&mut self, whole: &[Symbol], part: &[Symbol]) -> LowerResult<Term> {
        if part.is_empty() {
            return Ok(Term::TRUE);
        }
        let mut places = Vec::new();
        for window in whole.windows(part.len()) {
            places.push(self.all_equal(window.iter().zip(part))?);
        }
        Ok(self.terms.any(places))
    }

    /// The letter or the slice that the machine has picked from the places of `letters`.
    pub fn pick_letters(&mut self, letters: &[Symbol], places: &Value) -> LowerResult<Symbol> {
        let letter = |place: &Value| match place.to::<usize>() {
            Ok(place) => Ok(letters[place].clone()),
            Err(_) => Err(LowerError::Fault),
        };
        match places.list_items() {
            Some(slice) => self.text(slice.map(|place| letter(&place)).try_collect()?),
            None => letter(places),
        }
    }
}
