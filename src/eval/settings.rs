//! The values that `--set NAME=TEXT` gives to names. What the text means depends on the script's own `let` of the name.

use super::host::Context;
use super::resolve::{Globals, Program};
use super::{Machine, Value};
use crate::base::{Error, ErrorKind, Result, Source};
use crate::syntax::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::syntax::parse;
use indexmap::IndexMap;
use std::sync::{Arc, OnceLock};

/// The settings that have yet to replace a `let`, in the order of the command line.
pub type Settings = IndexMap<Arc<str>, Arc<Setting>>;

pub struct Setting {
    source: Arc<Source>,
    /// The settings before this one, which its text may use.
    earlier: Settings,
    /// Its value where no `let` tells what it is, once that has been needed.
    without_let: OnceLock<Value>,
}

impl Setting {
    pub fn new(name: &str, text: &str, earlier: Settings) -> Self {
        let source = Source::new(format!("<--set {name}>"), crate::base::composed(text));
        Self { source, earlier, without_let: OnceLock::new() }
    }

    /// What takes the place of `default` in the script's `let`: text for a string literal, and else an expression.
    pub fn in_place_of(&self, default: &Expr, context: &Context) -> Result<Expr> {
        let expression = self.expression(context);
        if !matches!(default.kind, ExprKind::Text(_)) {
            return expression;
        }
        match expression {
            Ok(quoted @ Expr { kind: ExprKind::Text(_), .. }) if quoted.place.text() == self.source.text => Ok(quoted),
            _ => Ok(Expr {
                kind: ExprKind::Text(self.source.text.as_str().into()),
                place: default.place.clone(),
            }),
        }
    }

    fn expression(&self, context: &Context) -> Result<Expr> {
        match <[Statement; 1]>::try_from(parse(&self.source, context.budget())?) {
            Ok([Statement { kind: StatementKind::Expr(expression), .. }]) => Ok(expression),
            _ => {
                let place = self.source.place(0..self.source.text.len());
                Err(Error::mistake("expected one expression as the value of this setting").at(&place))
            }
        }
    }

    /// The value of the text if it reads as an expression, and otherwise the text itself.
    pub fn without_let(&self, context: &Arc<Context>) -> Result<Value> {
        if let Some(known) = self.without_let.get() {
            return Ok(known.clone());
        }
        let value = match self.evaluate(context) {
            // A word such as `path` is more likely text than the function of that name.
            Ok(value) if !value.is_callable() => value,
            Err(error) if error.kind() != ErrorKind::Mistake => return Err(error),
            _ => self.source.text.as_str().into(),
        };
        Ok(self.without_let.get_or_init(|| value).clone())
    }

    fn evaluate(&self, context: &Arc<Context>) -> Result<Value> {
        self.expression(context)?;
        let script = Source::new(&self.source.name, format!("let _ = ({}\n)", self.source.text));
        let (statements, globals) = Program::resolve(&script, context, Globals::default(), self.earlier.clone())?;
        for statement in &statements {
            Machine::run_top_level(context, statement)?;
        }
        Ok(globals["_"].get().expect("its `let` has run").clone())
    }
}
