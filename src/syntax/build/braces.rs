//! What stands in braces: a set, a map or a form.

use super::{Builder, Pair, Parts};
use crate::base::{Error, Result, limits};
use crate::syntax::Rule;
use crate::syntax::ast::{Clause, Expr, ExprKind, Items, Name, Pattern};
use itertools::Itertools;

#[derive(Clone, Copy)]
enum Braces {
    Form,
    Map,
    Set,
}

/// A bare key is a string, unless the map's own `for` binds that word, as in `{v: 0 for v in xs}`.
fn with_bound_keys(mut entries: Items) -> Items {
    for entry in &mut entries.items {
        if let ExprKind::Tuple(pair) = &mut entry.kind
            && let Expr { kind: ExprKind::Text(word), place } = &pair[0]
            && place.text() == &**word
            && entries
                .clauses
                .iter()
                .any(|clause| matches!(clause, Clause::For(pattern, _) if binds(pattern, word)))
        {
            pair[0].kind = ExprKind::Name(word.clone());
        }
    }
    entries
}

fn binds(pattern: &Pattern, word: &str) -> bool {
    match pattern {
        Pattern::Name(name) => &*name.text == word,
        Pattern::Tuple(parts, _) => parts.iter().any(|part| binds(part, word)),
    }
}

impl Builder<'_> {
    pub(super) fn braces(&self, pair: Pair) -> Result<ExprKind> {
        let parts = Parts::of(pair).collect_vec();
        if let Some(form) = self.form(&parts)? {
            return Ok(form);
        }
        let is_set = parts.first().is_some_and(|entry| entry.clone().into_inner().len() == 1);
        Ok(if is_set {
            ExprKind::Set(self.entries(&parts, Braces::Set)?)
        } else {
            ExprKind::Map(with_bound_keys(self.entries(&parts, Braces::Map)?))
        })
    }

    /// The form that the longest bar among `parts` divides, if there is a bar.
    fn form(&self, parts: &[Pair]) -> Result<Option<ExprKind>> {
        let bars = || parts.iter().positions(|part| part.as_rule() == Rule::bar);
        let refusal =
            |at: usize, message, advice| Error::mistake(message).with_advice(advice).at(&self.place(&parts[at]));
        let middle = match bars().max_set_by_key(|&at| parts[at].as_str().len())[..] {
            [] => return Ok(None),
            [only] if bars().count() == 1 && parts[only].as_str() != "|" => {
                let message = "expected `|`, since there is no shorter bar beside this one";
                return Err(refusal(only, message, "between conditions, write `or`"));
            }
            [middle] => middle,
            [_, second, ..] => {
                let message = "this bar is as long as another, so neither divides the form";
                return Err(refusal(second, message, "make the main one longer: `{3 || 2 | 1}`"));
            }
        };
        let place = self.place(&parts[middle]);
        let depth = self.depth.get();
        // The options of the innermost form are counted as expressions.
        let nested = depth + usize::from(bars().count() > 1);
        self.depth.set(limits::NESTING.admit(nested).map_err(|error| error.at(&place))?);
        let form = ExprKind::Form(self.side(&parts[..middle])?, self.side(&parts[middle + 1..])?);
        self.depth.set(depth);
        Ok(Some(form))
    }

    /// One player's options. If they have a bar of their own, they are one form.
    fn side(&self, parts: &[Pair]) -> Result<Items> {
        let Some(kind) = self.form(parts)? else {
            return self.entries(parts, Braces::Form);
        };
        let place = self.place(&parts[0]).to(&self.place(&parts[parts.len() - 1]));
        Ok(Items { items: vec![Expr { kind, place }], clauses: Vec::new() })
    }

    fn entries(&self, parts: &[Pair], holding: Braces) -> Result<Items> {
        let mut items = Items::default();
        for part in parts.iter().cloned() {
            match part.as_rule() {
                Rule::entry => items.items.push(self.entry(part, holding)?),
                _ => items.clauses = self.clauses_in(part)?,
            }
        }
        Ok(items)
    }

    /// An option of a form, a member of a set, or the pair of a map's key and value.
    fn entry(&self, pair: Pair, holding: Braces) -> Result<Expr> {
        let place = self.place(&pair);
        let mut parts = Parts::of(pair);
        let key = self
            .key(&mut parts)
            .map(|Name { text, place }| Expr { kind: ExprKind::Text(text), place });
        let mut halves: Vec<Expr> = key.into_iter().chain(self.expressions(&mut parts)?).collect();
        let message = match (holding, halves.len()) {
            (Braces::Form | Braces::Set, 1) => return Ok(halves.remove(0)),
            (Braces::Map, 2) => {
                return Ok(Expr { kind: ExprKind::Tuple(halves), place });
            }
            (Braces::Form, _) => "expected an option of the form, found a key with a value",
            (Braces::Set, _) => "expected a member of the set, found a key with a value",
            (Braces::Map, _) => "expected `key: value`, as in the map's first entry",
        };
        let advice = "a set is `{a, b}`, a map is `{a: 1}`, and a form is `{a | b}`";
        Err(Error::mistake(message).with_advice(advice).at(&place))
    }
}
