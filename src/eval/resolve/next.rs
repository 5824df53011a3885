//! Resolves `next(name: value, …)`.

use super::Resolver;
use crate::base::text::{closest, listed};
use crate::base::{Error, Result};
use crate::eval::code::{Next, Node, Op};
use crate::syntax::ast::{Argument, Expr, ExprKind};
use std::sync::Arc;

impl Resolver<'_> {
    /// The code for a call of `next`, if it stands in a ruleset and the script has no `next` of its own.
    pub(super) fn next(&mut self, callee: &Expr, given: &[Argument]) -> Result<Option<Op>> {
        if !matches!(&callee.kind, ExprKind::Name(name) if &**name == "next" && !self.is_defined(name)) {
            return Ok(None);
        }
        let mut frames = self.frames.iter().enumerate().rev();
        let Some((level, parameters)) = frames.find_map(|(level, frame)| Some((level, frame.position.clone()?))) else {
            return Ok(None);
        };
        let mut changed: Vec<(usize, Node)> = Vec::new();
        for argument in given {
            let index = parameter_index(&parameters, argument)?;
            if let Some(name) = argument
                .name
                .as_ref()
                .filter(|_| changed.iter().any(|(other, _)| *other == index))
            {
                return Err(Error::mistake(format!("`{}:` is given twice", name.text)).at(&name.place));
            }
            if let (Some(name), Some(parameter)) = (&argument.name, self.slot_target(level, index)) {
                self.note_reference(&name.text, &name.place, parameter);
            }
            changed.push((index, self.expression(&argument.value)?));
        }
        let own_slot = self.frames[level].own_slot();
        let mut reach = |slot| {
            self.frames[level + 1..]
                .iter_mut()
                .fold(slot, |outer, frame| frame.capture(outer, None))
        };
        let is_kept = |index: &usize| changed.iter().all(|(other, _)| other != index);
        let kept = (0..parameters.len())
            .filter(is_kept)
            .map(|index| (index, reach(index)))
            .collect();
        Ok(Some(Op::Next(Box::new(Next { ruleset: reach(own_slot), kept, changed }))))
    }
}

fn parameter_index(parameters: &[Arc<str>], Argument { name, value }: &Argument) -> Result<usize> {
    let choices = || match parameters {
        [] => "this ruleset has no parameters".to_owned(),
        _ => format!("name the one to replace: {}", listed(parameters.iter().map(|name| format!("`{name}:`")), "or")),
    };
    let Some(name) = name else {
        return Err(Error::mistake("each argument of `next` needs a name")
            .with_hint(choices())
            .at(&value.place));
    };
    parameters.iter().position(|known| *known == name.text).ok_or_else(|| {
        let meant = closest(&name.text, parameters.iter().map(|known| &**known));
        Error::mistake(format!("the ruleset has no parameter `{}`", name.text))
            .with_hint(meant.map_or_else(choices, |meant| format!("did you mean `{meant}:`?")))
            .at(&name.place)
    })
}
