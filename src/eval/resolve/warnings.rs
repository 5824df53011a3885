//! Code that is legal, but seldom what was meant.

use super::Resolver;
use super::scope::Frame;
use crate::base::{Error, Place};
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Name, Pattern, Statement, StatementKind};
use std::ops::Range;

/// A `let`: the slots that it fills, and the first of its names that is meant to be read.
pub struct Binding {
    slots: Range<usize>,
    name: Name,
    shadows: bool,
}

fn first_name(pattern: &Pattern) -> Option<&Name> {
    match pattern {
        Pattern::Name(name) => Some(name).filter(|name| !name.text.starts_with('_')),
        Pattern::Tuple(parts, _) => parts.iter().find_map(first_name),
    }
}

fn is_negated(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Negate(_))
}

fn column(place: &Place) -> usize {
    let before = &place.source.text[..place.bytes.start];
    before.len() - before.rfind('\n').map_or(0, |at| at + 1)
}

impl Resolver<'_> {
    /// Declares the names of a `let` through `declare`, and remembers to look whether they are read.
    pub(super) fn binding<T>(&mut self, pattern: &Pattern, declare: impl FnOnce(&mut Self) -> T) -> T {
        let name = first_name(pattern).map(|name| (name.clone(), self.is_defined(&name.text)));
        let first = self.frame().slots;
        let declared = declare(self);
        let frame = self.frame();
        frame
            .bindings
            .extend(name.map(|(name, shadows)| Binding { slots: first..frame.slots, name, shadows }));
        declared
    }

    pub(super) fn doubt_unread(&mut self, frame: &Frame) {
        for Binding { slots, name, shadows } in &frame.bindings {
            if !slots.clone().any(|slot| frame.read.contains(&slot)) {
                let advice = if *shadows {
                    "`let` makes a new name and leaves the old one as it is; to accumulate, use `sum` or `fold`"
                } else {
                    "remove it, or start its name with `_`"
                };
                let warning = Error::mistake(format!("this `{}` is never read", name.text));
                self.warnings.push(warning.with_advice(advice).at(&name.place));
            }
        }
    }

    /// `xs[1..-1]`.
    pub(super) fn doubt_slice(&mut self, kind: &ExprKind) {
        if let ExprKind::Index(_, index) = kind
            && let ExprKind::Arithmetic(first, rest) = &index.kind
            && let [(Arithmetic::Through | Arithmetic::Until, last)] = &rest[..]
            && is_negated(last)
            && !first.place.text().starts_with('-')
        {
            let warning = Error::mistake("this range runs backwards, so the slice is empty");
            self.warnings
                .push(warning.with_advice("to slice up to the end, write `xs[1..]`").at(&index.place));
        }
    }

    /// `3 +-1`.
    pub(super) fn doubt_switch(&mut self, kind: &ExprKind) {
        let ExprKind::Arithmetic(_, rest) = kind else { return };
        for (_, Expr { place, .. }) in rest {
            if place.text().starts_with('-') && place.source.text[..place.bytes.start].ends_with('+') {
                let warning = Error::mistake("this adds a negative, and is no switch");
                self.warnings
                    .push(warning.with_advice("write `3 ± 1` for a switch, or else `3 - 1`").at(place));
            }
        }
    }

    /// Lines that start with `-` and look like the rest of the line above.
    pub(super) fn doubt_continuations(&mut self, statements: &[Statement], is_top_level: bool) {
        for [above, line] in statements.array_windows() {
            let (StatementKind::Expr(_), Some(rest)) = (&line.kind, line.place.text().strip_prefix('-')) else {
                continue;
            };
            let gap = &line.place.source.text[above.place.bytes.end..line.place.bytes.start];
            let is_set_off = || rest.starts_with(' ') || column(&line.place) > column(&above.place);
            // A function may well end with a result such as `-x`.
            if !gap.trim_start().starts_with(';') && (is_set_off() || is_top_level && gap.matches('\n').count() == 1) {
                let warning = Error::mistake("this line does not continue the one above")
                    .with_advice("end that line with the `-`; or if this one stands alone, put it in parentheses");
                self.warnings.push(warning.at(&line.place));
            }
        }
    }
}
