//! Resolves names, and so finds the unknown ones before anything runs.

mod expressions;

mod liveness;
mod next;
mod occupation;
pub mod outline;
mod scope;
mod statements;
mod warnings;

pub use scope::Globals;

use super::code::{Cell, Export, Mention, TopLevel};
use super::host::Context;
use super::settings::Settings;
use super::{Event, host};
use crate::base::{Error, Place, Result, Source, limits};
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::{Recovered, parse};
use itertools::Itertools;
use outline::Outline;
use rustc_hash::FxHashMap;
use scope::{Frame, Upcoming};
use std::path::PathBuf;
use std::sync::Arc;

/// Resolves one script and the files that it imports into a flat list of statements.
pub struct Program<'a> {
    context: &'a Arc<Context>,
    importing: Vec<PathBuf>,
    imported: FxHashMap<PathBuf, Globals>,
    statements: Vec<TopLevel>,
    /// Set in a check. The resolver of a statement borrows it.
    outline: Option<Outline>,
}

/// The state of resolving one file.
pub struct Resolver<'a> {
    context: &'a Arc<Context>,
    globals: Globals,
    /// Each of these replaces the first `let` of its name.
    settings: Settings,
    upcoming: Upcoming,
    /// The frames of the functions around the code in hand. The first is the top-level statement's.
    frames: Vec<Frame>,
    /// Those of the top-level statement in hand.
    mentions: Vec<Mention>,
    warnings: Vec<Error>,
    outline: Option<Outline>,
}

impl<'a> Program<'a> {
    pub fn resolve(
        source: &Arc<Source>,
        context: &'a Arc<Context>,
        globals: Globals,
        settings: Settings,
    ) -> Result<(Vec<TopLevel>, Globals)> {
        let mut program = Self::new(source, context);
        let globals = program.file(&parse(source, context.budget())?, globals, settings)?;
        Ok((program.statements, globals))
    }

    /// Resolves what could be parsed of a script, past its mistakes, only to learn about it.
    pub fn outline(
        script: Recovered,
        context: &'a Arc<Context>,
        globals: Globals,
        settings: Settings,
    ) -> Result<Outline> {
        let mut program = Self::new(&script.source, context);
        let outline = program.outline.insert(Outline::default());
        let is_whole = script.errors.is_empty();
        outline.errors = script.errors;
        outline.has_lost_import = script.has_lost_import;
        outline.lost_names = script.lost_names.into_iter().chain((!is_whole).then(|| "_".into())).collect();
        program.file(&script.statements, globals, settings)?;
        let mut outline = program.outline.unwrap_or_default();
        // A broken line may be the one that reads a name.
        outline.warnings.retain(|_| is_whole);
        Ok(outline)
    }

    fn new(source: &Source, context: &'a Arc<Context>) -> Self {
        let importing = vec![host::normalised(source.name.as_ref())];
        Self {
            context,
            importing,
            imported: FxHashMap::default(),
            statements: Vec::new(),
            outline: None,
        }
    }

    fn file(&mut self, statements: &[Statement], globals: Globals, settings: Settings) -> Result<Globals> {
        let context = self.context;
        let mut resolver = Resolver {
            context,
            globals,
            settings,
            upcoming: Upcoming::of(statements),
            frames: Vec::new(),
            mentions: Vec::new(),
            warnings: Vec::new(),
            outline: None,
        };
        resolver.doubt_continuations(statements, true);
        let is_imported = self.importing.len() > 1;
        for (index, statement) in statements.iter().enumerate() {
            context.budget().check()?;
            resolver.upcoming.reach(index);
            let mut resolved = match &statement.kind {
                StatementKind::Import(path) => self.import_statement(path, &statement.place)?,
                _ if is_imported && !is_definition(statement) => continue,
                _ => {
                    resolver.outline = self.outline.take();
                    let resolved = resolver.top_level(statement);
                    self.outline = resolver.outline.take();
                    resolved?
                }
            };
            resolver
                .globals
                .extend(resolved.exports.iter().map(|export| (export.name.clone(), export.cell.clone())));
            resolved.written = (!is_imported).then(|| statement.place.clone());
            self.statements.push(resolved);
        }
        resolver
            .warnings
            .sort_by_key(|warning| warning.place().map(|place| place.bytes.start));
        for warning in resolver.warnings {
            match &mut self.outline {
                Some(outline) => outline.warnings.push(warning),
                None => context.host.report(Event::Warning(warning))?,
            }
        }
        Ok(resolver.globals)
    }

    /// In a check, a failed import defines nothing, and the script goes on.
    fn import_statement(&mut self, path: &Name, place: &Place) -> Result<TopLevel> {
        let errors_before = self.outline.as_ref().map_or(0, |outline| outline.errors.len());
        let imported = self.import(path).map_err(|error| error.during(place));
        let Some(outline) = &mut self.outline else {
            return imported;
        };
        outline.imports.push(path.clone());
        for error in outline.errors[errors_before..].iter_mut() {
            *error = error.clone().during(place);
        }
        outline.has_lost_import |= imported.is_err();
        imported.or_else(|error| outline.keep(error).map(|()| TopLevel::default()))
    }

    fn import(&mut self, name: &Name) -> Result<TopLevel> {
        let path = host::normalised(&host::beside(&name.place, &name.text));
        if let Some(first) = self.importing.iter().position(|open| *open == path) {
            let cycle = self.importing[first..]
                .iter()
                .chain([&path])
                .map(|path| path.display())
                .join(" -> ");
            return Err(Error::mistake("this import leads back to itself")
                .with_note(cycle)
                .at(&name.place));
        }
        if !self.imported.contains_key(&path) {
            limits::IMPORT_DEPTH
                .admit(self.importing.len())
                .map_err(|error| error.at(&name.place))?;
            let source = self.context.read_text(&path).map_err(|error| error.at(&name.place))?;
            let statements = parse(&source, self.context.budget())?;
            self.importing.push(path.clone());
            let globals = self.file(&statements, Globals::default(), Settings::default());
            self.importing.pop();
            self.imported.insert(path.clone(), globals?);
        }
        let export = |(name, cell): (&Arc<str>, &Cell)| Export { name: name.clone(), cell: cell.clone(), slot: None };
        Ok(TopLevel {
            exports: self.imported[&path].iter().map(export).collect(),
            ..TopLevel::default()
        })
    }
}

fn is_definition(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::Let(..) | StatementKind::Function { .. } | StatementKind::Ruleset { .. }
    )
}
