//! Occupation games as scripts, and their moves as words.

use super::{BlockName, Formula, Occupation, Operator, Rules, Shape, Share, Subset, Test};
use crate::base::text::{abbreviated, quoted};
use crate::base::{Budget, Count, Result, limits};
use crate::games::{Flow, Move};
use crate::graph::Label;
use dashu_int::IBig;
use indexmap::IndexSet;
use itertools::Itertools;
use std::fmt;

/// A part of a move is read as an expression, where these words mean something else.
const KEYWORDS: &str = "and assert digraph draw else explain false fn for graph if import in let none not occupation of \
                        or play print reduce ruleset solve some then true verify";

impl fmt::Display for BlockName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Label::Text(word) if KEYWORDS.split(' ').contains(&&**word) => out.write_str(&quoted(word))?,
            label => out.write_str(&label.in_braces())?,
        }
        for index in self.indices.iter() {
            write!(out, "[{}]", index.expression())?;
        }
        Ok(())
    }
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    If,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Rules {
    pub fn parts_in_words(&self, shape: &Shape) -> String {
        let part = |share: &Share| {
            let block = &self.blocks()[share.block];
            let least = &share.least;
            match &share.most {
                None => format!("some of {}", block.name),
                Some(most) if most != least => format!("{least}..{most} of {}", block.name),
                Some(_) if *least == block.size => block.name.to_string(),
                Some(_) => format!("{least} of {}", block.name),
            }
        };
        shape.0.iter().map(part).join(", ")
    }

    /// A formula as an expression, in parentheses unless it binds more tightly than `around`.
    fn inside(&self, formula: &Formula, around: Binding) -> String {
        let (text, binding) = self.expression(formula);
        if binding > around { text } else { format!("({text})") }
    }

    fn expression(&self, formula: &Formula) -> (String, Binding) {
        let (operator, operands) = match formula {
            Formula::Number(number) if *number < IBig::ZERO => return (number.to_string(), Binding::Sign),
            Formula::Number(number) => return (number.to_string(), Binding::Atom),
            Formula::Truth(truth) => return (truth.to_string(), Binding::Atom),
            Formula::Count(block) => return (self.blocks()[*block].name.to_string(), Binding::Atom),
            Formula::Apply(operator, operands) => (operator, operands),
        };
        let all = |binding| operands.iter().map(move |operand| self.inside(operand, binding));
        let infix = |symbol: &str, binding| (all(binding).join(symbol), binding);
        let prefix = |symbol: &str, binding| (symbol.to_owned() + &self.inside(&operands[0], binding), binding);
        let call = |name: &str| (format!("{name}({})", all(Binding::If).join(", ")), Binding::Atom);
        match operator {
            Operator::Sum => {
                let term = |term: &Formula| match term {
                    Formula::Apply(Operator::Negate, inner) => format!(" - {}", self.inside(&inner[0], Binding::Sum)),
                    Formula::Number(number) if *number < IBig::ZERO => format!(" - {}", -number),
                    _ => format!(" + {}", self.inside(term, Binding::Sum)),
                };
                (self.inside(&operands[0], Binding::Sum) + &operands[1..].iter().map(term).join(""), Binding::Sum)
            }
            Operator::Product => infix(" * ", Binding::Product),
            Operator::Quotient => infix(" // ", Binding::Product),
            Operator::Remainder => infix(" % ", Binding::Product),
            Operator::Negate => prefix("-", Binding::Sign),
            Operator::Power(exponent) => {
                (format!("{}^{exponent}", self.inside(&operands[0], Binding::Power)), Binding::Power)
            }
            Operator::Abs => call("abs"),
            Operator::Min => call("min"),
            Operator::Max => call("max"),
            Operator::Xor => call("xor"),
            Operator::Equal => infix(" == ", Binding::Comparison),
            Operator::Unequal => infix(" != ", Binding::Comparison),
            Operator::Less => infix(" < ", Binding::Comparison),
            Operator::AtMost => infix(" <= ", Binding::Comparison),
            Operator::Not => prefix("not ", Binding::Not),
            Operator::All => infix(" and ", Binding::And),
            Operator::Any => infix(" or ", Binding::Or),
            Operator::If => {
                let words = ["if", "then", "else"].iter().zip(all(Binding::If));
                (words.map(|(word, operand)| format!("{word} {operand}")).join(" "), Binding::If)
            }
        }
    }
}

pub fn script(game: &Occupation, budget: &Budget) -> Result<String> {
    let rules = &*game.rules;
    let mut lines = Vec::new();
    for run in rules.blocks().chunk_by(|a, b| a.size.is_one() && b.size.is_one()) {
        lines.push(if run[0].size.is_one() {
            format!("elements {}", run.iter().map(|block| &block.name).join(", "))
        } else {
            format!("block {} = {}", run[0].name, run[0].size)
        });
    }
    let list = |shapes: &mut dyn Iterator<Item = &Shape>| {
        format!("states {}", shapes.map(|shape| format!("{{{}}}", rules.parts_in_words(shape))).join(", "))
    };
    if rules.predicates().next().is_some() {
        lines.push(list(&mut reachable(game, budget)?.iter()));
    } else {
        lines.extend(rules.listed.iter().map(|listed| list(&mut listed.shapes().iter())));
        let conjuncts = rules.conditions.iter().filter_map(|condition| match &condition.test {
            Test::Formula(formula) => Some(rules.inside(formula, Binding::And)),
            Test::Predicate(_) => None,
        });
        if !rules.conditions.is_empty() {
            lines.push(format!("states where {}", { conjuncts }.join(" and ")));
        }
    }
    lines.extend(
        rules
            .moves
            .shapes()
            .iter()
            .map(|shape| format!("move {}", rules.parts_in_words(shape))),
    );
    if rules
        .blocks()
        .iter()
        .zip(&game.counts)
        .any(|(block, count)| block.size != *count)
    {
        lines.push(
            format!("start {}", rules.parts_in_words(&Shape::of_counts(&game.counts)))
                .trim_end()
                .to_owned(),
        );
    }
    Ok(if lines.is_empty() {
        "occupation {}".to_owned()
    } else {
        format!("occupation {{ {} }}", lines.join("; "))
    })
}

/// The states that play can reach. They stand in for a condition that has no text of its own.
fn reachable(game: &Occupation, budget: &Budget) -> Result<Vec<Shape>> {
    let mut found = IndexSet::from([game.counts.clone()]);
    let mut next = 0;
    let mut lease = budget.lease();
    while let Some(counts) = found.get_index(next).cloned() {
        let state = Occupation { rules: game.rules.clone(), counts };
        for listed in 0..game.rules.moves.shapes().len() {
            let _ = state.each_removal(listed, budget, &mut |_, left| {
                if found.insert(left) {
                    limits::PRINTED_STATES.admit(found.len())?;
                    lease.grow(game.counts.len() * (size_of::<Count>() + size_of::<Share>()))?;
                }
                Ok(Flow::Continue(()))
            })?;
        }
        next += 1;
    }
    Ok(found.iter().map(|counts| Shape::of_counts(counts)).collect())
}

/// Splits at the commas that stand outside quotes and brackets.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0i64;
    let mut is_quoted = false;
    let mut is_escaped = false;
    text.split(move |letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' if !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    })
}

/// The set that a move such as `take a, 2 of B` names.
pub fn read_move(rules: &Rules, text: &str) -> Result<Subset> {
    let Some(list) = text.trim().strip_prefix("take ") else {
        return Err(Move::illegal(text, "that is not how a move of an occupation game reads")
            .with_advice("write \"take a, 2 of B\", with an element, a whole block or an amount in each part"));
    };
    let share = |part: &str| {
        let counted = part
            .split_once(" of ")
            .and_then(|(amount, name)| Some((amount.parse::<Count>().ok()?, name)));
        let (amount, name) = counted.map_or((None, part), |(amount, name)| (Some(amount), name.trim()));
        let unknown = || Move::illegal(text, format!("there is no element or block `{}`", abbreviated(name, 60)));
        let block = rules.spelled(name).ok_or_else(unknown)?;
        Ok(Share::exactly(block, amount.unwrap_or_else(|| rules.blocks()[block].size.clone())))
    };
    let shares = parts(list).map(str::trim).map(share).collect::<Result<_>>()?;
    let shape = rules.shape(shares).map_err(|error| Move::illegal(text, error.message()))?;
    Ok(shape.0.into_iter().map(|share| (share.block, share.least)).collect())
}
