//! Operators: their spellings, and the precedence that turns a flat list of them into a tree.

use super::ast::{Arithmetic, Comparison, Expr, ExprKind};
use crate::base::{Error, Place, Result, limits};
use std::iter::Peekable;
use std::vec::IntoIter;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
pub enum Infix {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

const ARITHMETIC: [(&str, Arithmetic, Level); 10] = [
    ("+", Arithmetic::Add, Level::Sum),
    ("-", Arithmetic::Subtract, Level::Sum),
    ("*", Arithmetic::Multiply, Level::Product),
    ("/", Arithmetic::Divide, Level::Product),
    ("//", Arithmetic::FloorDivide, Level::Product),
    ("%", Arithmetic::Remainder, Level::Product),
    ("^", Arithmetic::Power, Level::Power),
    ("..", Arithmetic::Through, Level::Range),
    ("..<", Arithmetic::Until, Level::Range),
    ("&", Arithmetic::Intersect, Level::Product),
];

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ARITHMETIC[self as usize].0
    }
}

const COMPARISONS: [(&str, Comparison); 8] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("in", Comparison::In),
    ("not in", Comparison::NotIn),
];

impl Comparison {
    pub fn symbol(self) -> &'static str {
        COMPARISONS[self as usize].0
    }
}

impl Infix {
    pub fn spelled(text: &str) -> Self {
        if let Some(&(_, operator, _)) = ARITHMETIC.iter().find(|row| row.0 == text) {
            return Self::Arithmetic(operator);
        }
        match text {
            "or" => Self::Or,
            "and" => Self::And,
            // Any space may stand within `not in`.
            _ => Self::Compare(
                COMPARISONS
                    .iter()
                    .find(|row| row.0 == text)
                    .map_or(Comparison::NotIn, |row| row.1),
            ),
        }
    }

    fn level(self) -> Level {
        match self {
            Self::Or => Level::Or,
            Self::And => Level::And,
            Self::Compare(_) => Level::Compare,
            Self::Arithmetic(operator) => ARITHMETIC[operator as usize].2,
        }
    }
}

/// One item of an expression as the grammar reads it.
pub enum Piece {
    Operand(Expr),
    Not(Place),
    Minus(Place),
    PlusMinus(Place),
    Infix(Infix),
}

/// The tree of `pieces`, which stand at nesting `depth` and at `place`.
pub fn arrange(pieces: Vec<Piece>, depth: usize, place: &Place) -> Result<Expr> {
    tighter_than(None, &mut pieces.into_iter().peekable(), depth).map_err(|error| error.at(place))
}

fn tighter_than(floor: Option<Level>, pieces: &mut Peekable<IntoIter<Piece>>, depth: usize) -> Result<Expr> {
    let depth = limits::NESTING.admit(depth)? + 1;
    let prefixed = |level, place: Place, kind: fn(Box<Expr>) -> ExprKind, pieces: &mut _| -> Result<Expr> {
        let operand = tighter_than(floor.min(Some(Level::Negate)).max(Some(level)), pieces, depth)?;
        Ok(Expr {
            place: place.to(&operand.place),
            kind: kind(Box::new(operand)),
        })
    };
    let mut left = match pieces.next() {
        Some(Piece::Operand(operand)) => operand,
        Some(Piece::Not(place)) => prefixed(Level::Not, place, ExprKind::Not, pieces)?,
        Some(Piece::Minus(place)) => prefixed(Level::Negate, place, ExprKind::Negate, pieces)?,
        Some(Piece::PlusMinus(place)) => prefixed(Level::Sum, place, ExprKind::Switch, pieces)?,
        _ => return Err(Error::mistake("expected a value")),
    };
    let mut chain = None;
    while let Some(Piece::Infix(infix)) =
        pieces.next_if(|piece| matches!(piece, Piece::Infix(infix) if Some(infix.level()) > floor))
    {
        // A power groups to the right, so its right side may hold further powers.
        let right = tighter_than(Some(infix.level().min(Level::Negate)), pieces, depth)?;
        let place = left.place.to(&right.place);
        let mut kind = if chain == Some(infix.level()) {
            left.kind
        } else {
            start_chain(infix, left)
        };
        match (&mut kind, infix) {
            (ExprKind::Arithmetic(_, rest), Infix::Arithmetic(operator)) => rest.push((operator, right)),
            (ExprKind::Compare(_, rest), Infix::Compare(operator)) => rest.push((operator, right)),
            (ExprKind::All(operands) | ExprKind::Any(operands), _) => operands.push(right),
            _ => unreachable!("operators of one level build one kind of chain"),
        }
        left = Expr { kind, place };
        chain = Some(infix.level());
    }
    Ok(left)
}

fn start_chain(infix: Infix, first: Expr) -> ExprKind {
    match infix {
        Infix::Or => ExprKind::Any(vec![first]),
        Infix::And => ExprKind::All(vec![first]),
        Infix::Compare(_) => ExprKind::Compare(Box::new(first), Vec::new()),
        Infix::Arithmetic(_) => ExprKind::Arithmetic(Box::new(first), Vec::new()),
    }
}
