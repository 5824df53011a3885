//! What can be said of a script without running it: its mistakes, and the answers to an editor's questions.

use super::Session;
use super::names::Names;
use crate::base::text::{abbreviated, printable};
use crate::base::{Error, Place, Result, Source};
use crate::eval::host::beside;
use crate::eval::outline::{Definition, Outline, Target};
use crate::report::help;
use crate::syntax::ast::Name;
use crate::syntax::recover;
use crate::syntax::tokens::{Kind, is_name, scan};
use itertools::Itertools;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Analysis<'s> {
    session: &'s Session,
    source: Arc<Source>,
    /// The source without its broken statements, which the outline points into.
    parsed: Arc<Source>,
    is_broken: bool,
    outline: Outline,
}

fn touches(bytes: &Range<usize>, at: usize) -> bool {
    (bytes.start..=bytes.end).contains(&at)
}

impl<'s> Analysis<'s> {
    pub fn of(source: &Arc<Source>, session: &'s Session) -> Result<Self> {
        let recovered = recover(source, session.evaluator.budget())?;
        let parsed = recovered.source.clone();
        let is_broken = !recovered.errors.is_empty();
        Ok(Self {
            session,
            source: source.clone(),
            parsed,
            is_broken,
            outline: session.evaluator.outline(recovered)?,
        })
    }

    /// Whether a place is in the script itself, and not in one that it imports.
    pub fn owns(&self, place: &Place) -> bool {
        place.source.name == self.source.name
    }

    /// Where an error belongs in the script itself: for one in an imported file, at the `import`.
    pub fn own_place<'e>(&self, error: &'e Error) -> Option<&'e Place> {
        error
            .place()
            .into_iter()
            .chain(error.called_from())
            .find(|place| self.owns(place))
    }

    fn in_order(&self, problems: &[Error]) -> Vec<Error> {
        let restore = |place: &Place| {
            if self.owns(place) {
                self.source.place(place.bytes.clone())
            } else {
                place.clone()
            }
        };
        let restored = problems.iter().map(|error| error.clone().moved(restore));
        restored
            .sorted_by_key(|error| self.own_place(error).map(|place| place.bytes.start))
            .collect()
    }

    pub fn errors(&self) -> Vec<Error> {
        self.in_order(&self.outline.errors)
    }

    pub fn warnings(&self) -> Vec<Error> {
        self.in_order(&self.outline.warnings)
    }

    /// Each name that the script spells out, with the index of its definition if a script has one.
    fn occurrences(&self) -> impl Iterator<Item = (&Name, Option<usize>)> {
        let Outline { definitions, references, .. } = &self.outline;
        let defined = definitions
            .iter()
            .enumerate()
            .map(|(index, definition)| (&definition.name, Some(index)));
        let used = references
            .iter()
            .map(|reference| (&reference.name, self.outline.definition_of(reference)));
        defined.chain(used).filter(|(name, _)| self.owns(&name.place))
    }

    fn definition_at(&self, at: usize) -> Option<(&Name, usize)> {
        self.occurrences()
            .find(|(name, _)| touches(&name.place.bytes, at))
            .and_then(|(name, index)| Some((name, index?)))
    }

    /// Where the name at this byte is defined.
    pub fn definition(&self, at: usize) -> Option<&Place> {
        self.definition_at(at)
            .map(|(_, index)| &self.outline.definitions[index].name.place)
    }

    /// The file that an `import` at this byte names.
    pub fn imported(&self, at: usize) -> Option<PathBuf> {
        let import = self
            .outline
            .imports
            .iter()
            .find(|path| self.owns(&path.place) && touches(&path.place.bytes, at))?;
        Some(beside(&import.place, &import.text))
    }

    /// The definition and the uses, in the script itself, of the name at this byte.
    pub fn uses(&self, at: usize) -> Vec<Range<usize>> {
        let Some((_, wanted)) = self.definition_at(at) else {
            return Vec::new();
        };
        let uses = self.occurrences().filter(|(_, index)| *index == Some(wanted));
        uses.map(|(name, _)| name.place.bytes.clone())
            .sorted_by_key(|bytes| bytes.start)
            .collect()
    }

    /// The word at this byte, and its help.
    pub fn help(&self, at: usize) -> Option<(Range<usize>, String)> {
        if let Some((name, index)) = self.definition_at(at) {
            return Some((name.place.bytes.clone(), described(&self.outline.definitions[index])));
        }
        let is_word = |kind| matches!(kind, Kind::Word | Kind::Keyword);
        let token = scan(&self.source.text).find(|token| is_word(token.kind) && touches(&token.bytes, at))?;
        let word = &self.source.text[token.bytes.clone()];
        let mut predefined = self
            .outline
            .references
            .iter()
            .filter(|used| matches!(used.target, Target::Predefined));
        // A label or a key may be spelled like a built-in.
        let is_meant = token.kind == Kind::Keyword
            || self.source.text[token.bytes.end..].starts_with('(')
            || predefined.any(|used| self.owns(&used.name.place) && used.name.place.bytes == token.bytes);
        Some((token.bytes, self.help_on(word, at).filter(|_| is_meant)?))
    }

    /// The help for a name that would be typed at this byte.
    pub fn help_on(&self, name: &str, at: usize) -> Option<String> {
        self.visible(at)
            .filter(|known| *known.name.text == *name)
            .last()
            .map(described)
            .or_else(|| help::about(name))
    }

    /// The globals, and then the locals of the statement around this byte.
    fn visible(&self, at: usize) -> impl Iterator<Item = &Definition> {
        let is_around = move |known: &&Definition| {
            known.cell.is_none() && self.owns(&known.statement) && touches(&known.statement.bytes, at)
        };
        let definitions = &self.outline.definitions;
        definitions
            .iter()
            .filter(|known| known.cell.is_some())
            .chain(definitions.iter().filter(is_around))
    }

    /// The names that could be typed at this byte.
    pub fn names(&self, at: usize) -> Names {
        let mut names = Names::of(self.session);
        for lost in self.outline.lost_names.iter().filter(|name| ***name != *"_") {
            names.signatures.entry(lost.to_string()).or_default();
        }
        let signature = |known: &Definition| known.function.as_ref().map(|header| header.signature.clone());
        names
            .signatures
            .extend(self.visible(at).map(|known| (known.name.text.to_string(), signature(known))));
        names
    }

    /// An argument with the old or the `new` name of the parameter at this byte, in a call of an unknown function.
    fn argument_that_may_name(&self, at: usize, new: &str) -> Option<&Name> {
        let (old, index) = self.definition_at(at)?;
        if !self.outline.definitions[index].is_parameter {
            return None;
        }
        let unresolved = self
            .outline
            .references
            .iter()
            .filter(|used| self.outline.is_unresolved_argument(used));
        unresolved
            .map(|used| &used.name)
            .find(|name| name.text == old.text || &*name.text == new)
    }

    /// The bytes to replace by `new`, to rename what is at this byte. Every name must keep its meaning.
    pub fn rename(&self, at: usize, new: &str) -> Result<Vec<Range<usize>>> {
        let refuse = |message: String| Err(Error::mistake(message));
        match self.definition(at) {
            _ if !is_name(new) => return refuse(format!("`{}` cannot be a name", printable(new))),
            _ if self.is_broken => return refuse("fix the syntax errors first, since they may hide uses".into()),
            None => return refuse("only a name that the script defines can be renamed".into()),
            Some(place) if !self.owns(place) => return refuse(format!("this is defined in {}", place.source.name)),
            Some(_) => {}
        }
        if let Some(argument) = self.argument_that_may_name(at, new) {
            let (line, _) = argument.place.line_and_column();
            return refuse(format!(
                "the argument `{}:` on line {line} may or may not be for this function",
                argument.text
            ));
        }
        let uses = self.uses(at);
        let mut text = self.parsed.text.clone();
        for bytes in uses.iter().rev() {
            text.replace_range(bytes.clone(), new);
        }
        let renamed = Analysis::of(&Source::new(&self.source.name, text), self.session)?;
        let meanings = |analysis: &Analysis| Vec::from_iter(analysis.occurrences().map(|(_, index)| index));
        if meanings(&renamed) != meanings(self) || renamed.outline.errors.len() != self.outline.errors.len() {
            return refuse(format!("`{new}` already means something else here"));
        }
        Ok(uses)
    }
}

/// A definition's first line, and below it the comments that stand right above it.
fn described(Definition { name, function, .. }: &Definition) -> String {
    let text = &name.place.source.text;
    let (above, rest) = text.split_at(text[..name.place.bytes.start].rfind('\n').map_or(0, |at| at + 1));
    let line = rest.lines().next().unwrap_or_default().trim();
    let heading = match function {
        Some(header) => format!("{} {}", header.keyword, header.signature.split_whitespace().join(" ")),
        None => abbreviated(line, 120),
    };
    let has_own_line = function.is_some() || line.starts_with("let");
    let comments = above
        .lines()
        .rev()
        .map_while(|line| line.trim().strip_prefix('#').filter(|_| has_own_line));
    let comments = comments.map(|comment| format!("\n  {}", comment.trim())).collect_vec();
    heading + &comments.iter().rev().join("")
}
