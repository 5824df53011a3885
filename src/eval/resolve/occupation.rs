//! Resolves `occupation { }`.

use super::Resolver;
use crate::base::{Error, Place, Result, deeper};
use crate::eval::code::{Body, Node, Op};
use crate::eval::occupation_code::{Amount, BlockCode, Line, LineKind, Part, View};
use crate::graph::Label;
use crate::syntax::ast::{self, Declaration, DeclarationKind, Expr, ExprKind, LabelSyntax};
use indexmap::IndexMap;
use itertools::Itertools;
use std::sync::Arc;

/// The name, which no script can write, of a family of blocks when `depth` indices follow it.
fn view_name(family: &str, depth: usize) -> String {
    family.to_owned() + &"[]".repeat(depth)
}

impl Resolver<'_> {
    pub(super) fn occupation(&mut self, declarations: &[Declaration]) -> Result<Op> {
        let mut starts = declarations
            .iter()
            .filter(|line| matches!(line.kind, DeclarationKind::Start(_)));
        if let Some(second) = starts.nth(1) {
            return Err(Error::mistake("this game already has a start").at(&second.place));
        }
        let names = declarations.iter().flat_map(|line| match &line.kind {
            DeclarationKind::Elements(names) => &names[..],
            DeclarationKind::Block(name, _) => std::slice::from_ref(name),
            _ => &[],
        });
        let families = names
            .filter_map(|name| match &name.label {
                LabelSyntax::Fixed(Label::Text(word)) => Some((word.clone(), name.indices.len())),
                _ => None,
            })
            .collect();
        declarations
            .iter()
            .map(|line| self.declaration(line, &families))
            .try_collect()
            .map(Op::Occupation)
    }

    fn declaration(&mut self, line: &Declaration, families: &IndexMap<Arc<str>, usize>) -> Result<Line> {
        let written = &line.clauses;
        let place = line.place.clone();
        let (clauses, kind) = match &line.kind {
            DeclarationKind::StatesWhere(condition) => (Vec::new(), self.condition(condition, line, families)?),
            DeclarationKind::Elements(names) => self.under(written, |resolver| {
                Ok(LineKind::Blocks(names.iter().map(|name| resolver.block_name(name)).try_collect()?, None))
            })?,
            DeclarationKind::Block(name, size) => self.under(written, |resolver| {
                Ok(LineKind::Blocks(vec![resolver.block_name(name)?], Some(resolver.expression(size)?)))
            })?,
            DeclarationKind::States(sets) => self.under(written, |resolver| {
                sets.iter().map(|set| resolver.parts(set)).try_collect().map(LineKind::States)
            })?,
            DeclarationKind::Move(parts) => {
                self.under(written, |resolver| resolver.parts(parts).map(LineKind::Move))?
            }
            DeclarationKind::Start(parts) => (Vec::new(), LineKind::Start(self.parts(parts)?)),
        };
        Ok(Line { kind, clauses, place })
    }

    /// A condition becomes a generator of truths. Blocks are names around it, so its captures say which it reads.
    fn condition(
        &mut self,
        condition: &Expr,
        line: &Declaration,
        families: &IndexMap<Arc<str>, usize>,
    ) -> Result<LineKind> {
        self.scoped(|resolver| {
            let mut views = Vec::new();
            for (family, depth) in families
                .iter()
                .flat_map(|(family, most)| (0..=*most).map(move |depth| (family, depth)))
            {
                let slot = resolver.declare(&view_name(family, depth).into());
                views.push((slot, View { family: Label::Text(family.clone()), depth }));
            }
            let Op::Close(function) = resolver.function(None, &[], &line.place, |resolver| {
                let (clauses, truth) = resolver.under(&line.clauses, |resolver| resolver.expression(condition))?;
                Ok(Body::Generator(truth, clauses))
            })?
            else {
                unreachable!("a function compiles to a closure")
            };
            let view = |slot: usize| Some(views[views.binary_search_by_key(&slot, |view| view.0).ok()?].1.clone());
            Ok(LineKind::Where(function.captures.iter().map(|capture| view(capture.outer)).collect(), function))
        })
    }

    /// Resolves what stands before `depth` indices. If that is a family of blocks, they are the indices of its names.
    pub(super) fn indexed(&mut self, subject: &Expr, depth: usize) -> Result<Box<Node>> {
        let op = match &subject.kind {
            ExprKind::Index(inner, index) => {
                Op::Index(deeper(|| self.indexed(inner, depth + 1))?, Box::new(self.expression(index)?))
            }
            ExprKind::Name(name) if let Some(view) = self.view(name, depth, &subject.place)? => view,
            _ => return self.expression(subject).map(Box::new),
        };
        Ok(Box::new(Node::new(op, &subject.place)))
    }

    fn view(&mut self, name: &str, depth: usize, place: &Place) -> Result<Option<Op>> {
        let view = view_name(name, depth);
        let mut visible = self.frames.iter().rev().flat_map(|frame| frame.visible.iter().rev());
        let innermost = visible.find(|(known, _)| **known == *name || **known == *view);
        innermost
            .is_some_and(|(known, _)| **known == *view)
            .then(|| self.resolve(&view, place))
            .transpose()
    }

    fn block_name(&mut self, name: &ast::BlockName) -> Result<BlockCode> {
        Ok(BlockCode {
            label: self.label(&name.label)?,
            indices: self.expressions(&name.indices)?,
            place: name.place.clone(),
        })
    }

    fn parts(&mut self, parts: &[ast::Part]) -> Result<Vec<Part>> {
        let part = |part: &ast::Part| {
            let amount = match &part.amount {
                ast::Amount::Whole => Amount::Whole,
                ast::Amount::Some => Amount::Some,
                ast::Amount::Given(amount) => Amount::Given(self.expression(amount)?),
            };
            Ok(Part { amount, block: self.block_name(&part.block)? })
        };
        parts.iter().map(part).collect()
    }
}
