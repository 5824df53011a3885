//! Expressions.

use super::{Builder, Pair, Parts};
use crate::base::{Result, limits};
use crate::syntax::Rule;
use crate::syntax::ast::{Argument, Arithmetic, Clause, Expr, ExprKind, Items, Name, Parameter, SliceBound};
use crate::syntax::operators::{Infix, Piece, arrange};
use itertools::Itertools;

impl Builder<'_> {
    pub(super) fn expression(&self, pair: Pair) -> Result<Expr> {
        self.budget.check()?;
        let depth = self.depth.get();
        let place = self.place(&pair);
        let mut pieces = Vec::with_capacity(1);
        for part in pair.into_inner() {
            // Each call or index wraps what stands before it, and so nests one level deeper.
            let is_suffix = matches!(part.as_rule(), Rule::arguments | Rule::index);
            let nested = if is_suffix { self.depth.get() } else { depth } + 1;
            self.depth
                .set(limits::NESTING.admit(nested).map_err(|error| error.at(&self.place(&part)))?);
            let piece = match (part.as_rule(), pieces.pop_if(|_| is_suffix)) {
                (_, Some(Piece::Operand(subject))) => Piece::Operand(self.suffixed(subject, part)?),
                (Rule::operator, _) if part.as_str() == "±" => {
                    pieces.push(Piece::Infix(Infix::Arithmetic(Arithmetic::Add)));
                    Piece::PlusMinus(self.place(&part))
                }
                (Rule::plus_minus, _) => Piece::PlusMinus(self.place(&part)),
                (Rule::operator, _) => Piece::Infix(Infix::spelled(part.as_str())),
                (Rule::minus, _) => Piece::Minus(self.place(&part)),
                (Rule::NOT, _) => Piece::Not(self.place(&part)),
                _ => Piece::Operand(self.primary(part)?),
            };
            pieces.push(piece);
        }
        self.depth.set(depth);
        arrange(pieces, depth, &place)
    }

    pub(super) fn boxed(&self, pair: Pair) -> Result<Box<Expr>> {
        self.expression(pair).map(Box::new)
    }

    fn suffixed(&self, subject: Expr, suffix: Pair) -> Result<Expr> {
        let rule = suffix.as_rule();
        let place = subject.place.to(&self.place(&suffix));
        let mut parts = Parts::of(suffix);
        if rule == Rule::index {
            let kind = match self.subscript(parts)? {
                (Some(bound), index) => ExprKind::Slice(Box::new(subject), bound, Box::new(index)),
                (None, index) => ExprKind::Index(Box::new(subject), Box::new(index)),
            };
            return Ok(Expr { kind, place });
        }
        let mut arguments = parts.each(Rule::argument, |argument| {
            let mut parts = Parts::of(argument);
            Ok(Argument {
                name: self.key(&mut parts),
                value: self.expression(parts.required())?,
            })
        })?;
        let clauses = self.clauses(&mut parts)?;
        if let Some(Argument { name, value }) = arguments.pop_if(|_| !clauses.is_empty()) {
            arguments.push(Argument { name, value: generator(value, clauses) });
        }
        Ok(Expr { kind: ExprKind::Call(Box::new(subject), arguments), place })
    }

    /// What stands in the brackets of an index, and which bound it is if they hold an open slice.
    pub(super) fn subscript(&self, mut parts: Parts) -> Result<(Option<SliceBound>, Expr)> {
        let upper = |dots: Pair| {
            if dots.as_str() == ".." {
                SliceBound::Through
            } else {
                SliceBound::Until
            }
        };
        let bound = parts.optional(Rule::open_start).map(upper);
        let index = self.expression(parts.required())?;
        Ok((bound.or(parts.optional(Rule::open_end).map(|_| SliceBound::From)), index))
    }

    pub(super) fn key(&self, parts: &mut Parts) -> Option<Name> {
        parts.optional(Rule::key).map(|key| self.name(Parts::of(key).required()))
    }

    pub(super) fn primary(&self, pair: Pair) -> Result<Expr> {
        let place = self.place(&pair);
        let mut parts = Parts::of(pair.clone());
        let kind = match pair.as_rule() {
            Rule::number | Rule::integer => ExprKind::Number(self.number(&pair)?),
            Rule::string => ExprKind::Text(self.string(&pair)?),
            Rule::name | Rule::constructor => ExprKind::Name(pair.as_str().into()),
            Rule::constant if pair.as_str() == "none" => ExprKind::None,
            Rule::constant => ExprKind::Bool(pair.as_str() == "true"),
            Rule::nimber => ExprKind::Nimber(parts.next().map(|size| self.primary(size).map(Box::new)).transpose()?),
            Rule::lambda => {
                let parameters = match parts.optional(Rule::name) {
                    Some(name) => vec![Parameter { name: self.name(name), default: None }],
                    None => self.parameters(parts.required())?,
                };
                ExprKind::Lambda(parameters, self.boxed(parts.required())?)
            }
            Rule::conditional => {
                let mut branches = self.expressions(&mut parts)?;
                let otherwise = branches.pop().expect("the grammar requires an `else`");
                ExprKind::If(branches.into_iter().tuples().collect(), Box::new(otherwise))
            }
            Rule::reduction => {
                let subject = self.boxed(parts.required())?;
                let target = self.name(parts.required());
                ExprKind::Reduce {
                    subject,
                    target,
                    using: parts.next().map(|pair| self.boxed(pair)).transpose()?,
                }
            }
            Rule::parentheses => {
                let mut items = self.expressions(&mut parts)?;
                let clauses = self.clauses(&mut parts)?;
                let is_alone = items.len() == 1 && parts.next().is_none();
                match items.pop_if(|_| is_alone) {
                    Some(item) if clauses.is_empty() => item.kind,
                    Some(item) => generator(item, clauses).kind,
                    None => ExprKind::Tuple(items),
                }
            }
            Rule::list => ExprKind::List(Items {
                items: self.expressions(&mut parts)?,
                clauses: self.clauses(&mut parts)?,
            }),
            Rule::braces => self.braces(pair)?,
            Rule::graph => self.graph(parts)?,
            _ => ExprKind::Occupation(parts.map(|line| self.declaration(line)).try_collect()?),
        };
        Ok(Expr { kind, place })
    }
}

fn generator(item: Expr, clauses: Vec<Clause>) -> Expr {
    let (Some(Clause::For(_, last) | Clause::If(last)), first) = (clauses.last(), &item.place) else {
        return item;
    };
    let place = first.to(&last.place);
    Expr { kind: ExprKind::Generator(Box::new(item), clauses), place }
}
