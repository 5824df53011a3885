//! The names of vertices.

use crate::base::stoppable;
use crate::base::text::{is_control, is_word, quoted};
use dashu_ratio::RBig;
use itertools::Itertools;
use std::fmt;
use std::sync::Arc;

/// What a vertex is called: any plain data of the language.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Label {
    Int(i64),
    /// A fraction, or an integer that does not fit `Int`.
    Number(Arc<RBig>),
    Text(Arc<str>),
    Bool(bool),
    Tuple(Arc<[Label]>),
    List(Arc<[Label]>),
}

impl Label {
    /// The label as an expression: `"a"`, `7`, `(1, "b")`.
    pub fn expression(&self) -> String {
        // After a stop, only a label short enough for an error to quote is still wanted.
        let is_wanted = |items: &[Label]| items.len() <= 16 || !stoppable::is_stopped();
        let joined = |items: &[Label]| items.iter().take_while(|_| is_wanted(items)).map(Label::expression).join(", ");
        match self {
            Self::Int(number) => number.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => quoted(text),
            Self::Bool(truth) => truth.to_string(),
            Self::Tuple(items) if items.len() == 1 => format!("({},)", joined(items)),
            Self::Tuple(items) => format!("({})", joined(items)),
            Self::List(items) => format!("[{}]", joined(items)),
        }
    }

    /// The label as it stands inside `graph { }`.
    pub fn in_braces(&self) -> String {
        match self {
            Self::Text(text) if is_word(text) => text.to_string(),
            Self::Int(0..) | Self::Text(_) | Self::Tuple(_) => self.expression(),
            _ => format!("({})", self.expression()),
        }
    }
}

/// The label in a sentence, such as a move: without quotes, unless it could then be taken for something else.
impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reads_plainly = |text: &str| {
            text.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !text.ends_with(char::is_whitespace)
                && !text.contains(|letter| is_control(letter) || matches!(letter, ',' | '"'))
                && ![" -- ", " -> ", " (edge "].iter().any(|mark| text.contains(mark))
                && !matches!(text, "true" | "false")
        };
        match self {
            Self::Text(text) if reads_plainly(text) => out.write_str(text),
            _ => out.write_str(&self.expression()),
        }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Label {
    fn from(number: usize) -> Self {
        Self::Int(number as i64)
    }
}
