//! Runs the script of a proof, which comes from a stranger: it has no files, no output and no solver.

use crate::base::{Budget, Error, Result, Source};
use crate::builtins::reference;
use crate::eval::Session;
use crate::eval::host::Silent;
use crate::games::Position;
use crate::solve::Solver;
use crate::syntax::ast::{Pattern, Statement, StatementKind};
use crate::syntax::parse;
use itertools::Itertools;
use std::sync::Arc;

pub struct Sandbox {
    pub position: Position,
    pub definitions: Vec<String>,
    /// The built-in names that the definitions give a meaning of their own, and the names that they define twice.
    pub redefined: Vec<String>,
    /// The rules of the position run in it.
    _session: Session,
}

impl Sandbox {
    pub fn run(name: &str, definitions: &str, expression: &str, budget: &Budget) -> Result<Self> {
        let script = Source::new(name, definitions);
        let text = |Statement { kind, place }: Statement| match kind {
            StatementKind::Let(..) | StatementKind::Function { .. } | StatementKind::Ruleset { .. } => {
                Ok(place.text().to_owned())
            }
            _ => Err(Error::mistake("only `let`, `fn` and `ruleset` may stand above the claim of a proof").at(&place)),
        };
        let statements = parse(&script, budget)?;
        let redefined = redefined_names(&statements);
        let texts = statements.into_iter().map(text).collect::<Result<_>>()?;
        // The text must be one expression both alone and in brackets, or the claim would not read as it is meant.
        let line = |text: String| Source::new(name, "\n".repeat(definitions.lines().count()) + &text);
        if !matches!(parse(&line(expression.into()), budget)?[..], [Statement { kind: StatementKind::Expr(_), .. }]) {
            return Err(Error::mistake(format!("{name} is no proof: its claim is not about one position")));
        }
        let mut session = crate::builtins::session(Solver::new(budget.clone()).barred(), Arc::new(Silent));
        session.run(&script)?;
        session.run(&line(format!("let _ = ({expression})")))?;
        let position = session.lookup("_").unwrap_or_default().to()?;
        Ok(Self { position, definitions: texts, redefined, _session: session })
    }
}

fn redefined_names(statements: &[Statement]) -> Vec<String> {
    let mut names: Vec<&str> = reference::entries().map(|entry| entry.name()).unique().collect();
    for statement in statements {
        match &statement.kind {
            StatementKind::Let(pattern, _) => add_names(pattern, &mut names),
            StatementKind::Function { name, .. } | StatementKind::Ruleset { name, .. } => names.push(&name.text),
            _ => {}
        }
    }
    names.into_iter().duplicates().map(String::from).collect()
}

fn add_names<'a>(pattern: &'a Pattern, names: &mut Vec<&'a str>) {
    match pattern {
        Pattern::Name(name) => names.push(&name.text),
        Pattern::Tuple(parts, _) => {
            for part in parts {
                add_names(part, names);
            }
        }
    }
}
