//! The lines of `graph { }` and `occupation { }`.

use super::{Builder, Pair, Parts};
use crate::base::{Error, Result};
use crate::graph::Label;
use crate::syntax::Rule;
use crate::syntax::ast::{
    Amount, BlockName, Declaration, DeclarationKind, Expr, ExprKind, GraphLine, LabelSyntax, Part, Step,
};
use itertools::Itertools;

impl Builder<'_> {
    pub(super) fn graph(&self, mut parts: Parts) -> Result<ExprKind> {
        let directed = parts.required().as_str() == "digraph";
        Ok(ExprKind::Graph {
            directed,
            lines: parts.map(|line| self.graph_line(line, directed)).try_collect()?,
        })
    }

    fn graph_line(&self, line: Pair, directed: bool) -> Result<GraphLine> {
        self.budget.check()?;
        let rule = line.as_rule();
        let mut parts = Parts::of(line);
        if rule == Rule::start {
            let label = parts.required();
            let place = self.place(&label);
            return Ok(GraphLine::Start(self.label(label)?, place));
        }
        let mut steps = Vec::with_capacity(2);
        let mut edge_heap = None;
        loop {
            steps.push(Step {
                label: self.label(parts.required())?,
                heap: self.heap(&mut parts)?,
                edge_heap,
            });
            let end = if let Some(heavy) = parts.optional(Rule::heavy_edge) {
                let mut edge = Parts::of(heavy);
                edge_heap = self.heap(&mut edge)?;
                edge.required()
            } else if let Some(connector) = parts.optional(Rule::connector) {
                edge_heap = None;
                connector
            } else {
                return Ok(GraphLine::Walk(steps, self.clauses(&mut parts)?));
            };
            self.check_direction(&end, directed)?;
        }
    }

    fn check_direction(&self, end: &Pair, directed: bool) -> Result<()> {
        let error = match (directed, end.as_str() == "->") {
            (false, true) => Error::mistake("expected an edge, found an arc")
                .with_advice("write `a -- b` or `a -[2]- b`, or make this a `digraph`"),
            (true, false) => Error::mistake("expected an arc, found an edge")
                .with_advice("write `a -> b` or `a -[2]-> b`, or make this a `graph`"),
            _ => return Ok(()),
        };
        Err(error.at(&self.place(end)))
    }

    fn heap(&self, parts: &mut Parts) -> Result<Option<Box<Expr>>> {
        parts
            .optional(Rule::heap)
            .map(|heap| self.boxed(Parts::of(heap).required()))
            .transpose()
    }

    fn label(&self, pair: Pair) -> Result<LabelSyntax> {
        Ok(match (pair.as_rule(), pair.as_str().parse()) {
            (Rule::integer, Ok(small)) => LabelSyntax::Fixed(Label::Int(small)),
            (Rule::word, _) => LabelSyntax::Fixed(pair.as_str().into()),
            (Rule::string, _) => LabelSyntax::Fixed(Label::Text(self.string(&pair)?)),
            _ => LabelSyntax::Computed(Box::new(self.primary(pair)?)),
        })
    }

    pub(super) fn declaration(&self, line: Pair) -> Result<Declaration> {
        let line = Parts::of(line).required();
        let rule = line.as_rule();
        let place = self.place(&line);
        let mut parts = Parts::of(line);
        let kind = match rule {
            Rule::elements => DeclarationKind::Elements(parts.each(Rule::block_name, |name| self.block_name(name))?),
            Rule::block => {
                DeclarationKind::Block(self.block_name(parts.required())?, self.expression(parts.required())?)
            }
            Rule::states => match parts.optional(Rule::WHERE) {
                Some(_) => DeclarationKind::StatesWhere(self.expression(parts.required())?),
                None => DeclarationKind::States(parts.each(Rule::subset, |set| self.subset(&mut Parts::of(set)))?),
            },
            Rule::removal => DeclarationKind::Move(self.subset(&mut parts)?),
            _ => DeclarationKind::Start(self.subset(&mut parts)?),
        };
        Ok(Declaration { kind, clauses: self.clauses(&mut parts)?, place })
    }

    fn subset(&self, parts: &mut Parts) -> Result<Vec<Part>> {
        parts.each(Rule::part, |part| {
            let mut parts = Parts::of(part);
            if parts.optional(Rule::SOME).is_some() {
                return Ok(Part {
                    amount: Amount::Some,
                    block: self.block_name(parts.required())?,
                });
            }
            let first = self.expression(parts.required())?;
            Ok(match parts.next() {
                Some(block) => Part { amount: Amount::Given(first), block: self.block_name(block)? },
                None => Part { amount: Amount::Whole, block: as_block_name(first) },
            })
        })
    }

    fn block_name(&self, pair: Pair) -> Result<BlockName> {
        let place = self.place(&pair);
        let mut parts = Parts::of(pair);
        let label = self.label(parts.required())?;
        let indices = parts.each(Rule::index, |index| match self.subscript(Parts::of(index))? {
            (None, index) => Ok(index),
            _ => Err(Error::mistake("expected the index of a block, found a slice").at(&place)),
        })?;
        Ok(BlockName { label, indices, place })
    }
}

/// Rereads `Y[i]` as a block's name, now that no `of` has followed it.
fn as_block_name(expr: Expr) -> BlockName {
    let place = expr.place.clone();
    let is_parenthesised = place.text().starts_with('(') && place.text().ends_with(')');
    match expr.kind {
        ExprKind::Name(word) if !is_parenthesised => BlockName {
            label: LabelSyntax::Fixed(Label::Text(word)),
            indices: Vec::new(),
            place,
        },
        ExprKind::Index(family, index) if !is_parenthesised => {
            let mut name = as_block_name(*family);
            name.indices.push(*index);
            BlockName { place, ..name }
        }
        _ => BlockName {
            label: LabelSyntax::Computed(Box::new(expr)),
            indices: Vec::new(),
            place,
        },
    }
}
