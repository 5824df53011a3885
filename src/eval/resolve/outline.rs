//! What `check` and editors learn from resolving a script: all its mistakes, and what each name refers to.

use super::Resolver;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::eval::code::Cell;
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::tokens::scan;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Outline {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    pub definitions: Vec<Definition>,
    pub references: Vec<Reference>,
    /// The paths after `import`.
    pub imports: Vec<Name>,
    /// Names that are not reported as unknown, because a broken statement defines them.
    pub lost_names: Vec<Arc<str>>,
    /// Whether an import has failed, so that no name is sure to be unknown.
    pub has_lost_import: bool,
    /// The definition of each global, by the address of its cell.
    globals: FxHashMap<usize, usize>,
    by_place: FxHashMap<(usize, usize), usize>,
    /// The top-level statement in hand.
    statement: Option<Place>,
}

pub struct Definition {
    pub name: Name,
    /// The top-level statement that holds it.
    pub statement: Place,
    pub is_parameter: bool,
    /// Set if it is a global.
    pub cell: Option<Cell>,
    /// Set for a function or a ruleset.
    pub function: Option<Header>,
}

pub struct Header {
    pub keyword: &'static str,
    /// `f(x, y: 1)`.
    pub signature: String,
    pub parameters: Vec<Name>,
}

pub struct Reference {
    pub name: Name,
    pub target: Target,
}

pub enum Target {
    /// The name where it is defined.
    Local(Place),
    Global(Cell),
    /// A parameter of the function that another reference names.
    Parameter(usize),
    /// A parameter of a function that only a run could tell, as in `fs[0](n: 1)`.
    UnknownParameter,
    Predefined,
}

fn address(cell: &Cell) -> usize {
    Arc::as_ptr(cell).addr()
}

fn start(place: &Place) -> (usize, usize) {
    (Arc::as_ptr(&place.source).addr(), place.bytes.start)
}

impl Outline {
    /// The index of the definition that a reference means, if a script has it.
    pub fn definition_of(&self, reference: &Reference) -> Option<usize> {
        let defined_at = |place: &Place| self.by_place.get(&start(place)).copied();
        match &reference.target {
            Target::Local(place) => defined_at(place),
            Target::Global(cell) => self.globals.get(&address(cell)).copied(),
            Target::Parameter(callee) => {
                let header = self.definitions[self.definition_of(&self.references[*callee])?]
                    .function
                    .as_ref()?;
                defined_at(&header.parameters.iter().find(|known| known.text == reference.name.text)?.place)
            }
            Target::UnknownParameter | Target::Predefined => None,
        }
    }

    /// Whether a reference is the name of an argument, in a call whose function cannot be told from the text.
    pub fn is_unresolved_argument(&self, reference: &Reference) -> bool {
        let callee = match reference.target {
            Target::Parameter(callee) => &self.references[callee],
            Target::UnknownParameter => return true,
            _ => return false,
        };
        self.definition_of(callee)
            .is_some_and(|index| self.definitions[index].function.is_none())
    }

    pub(super) fn begin(&mut self, statement: &Statement) {
        self.statement = Some(statement.place.clone());
    }

    /// Keeps a mistake, so that resolving can go on. One place gets one error.
    pub(super) fn keep(&mut self, error: Error) -> Result<()> {
        if error.kind() != ErrorKind::Mistake {
            return Err(error);
        }
        if self.errors.len() < crate::base::limits::REPORTED_ERRORS.most
            && self
                .errors
                .iter()
                .all(|known| known.place().map(start) != error.place().map(start))
        {
            self.errors.push(error);
        }
        Ok(())
    }
}

impl Resolver<'_> {
    /// In a check, keeps a mistake and gives `None`. Otherwise the mistake ends the resolving.
    pub(super) fn tolerate<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match (result, &mut self.outline) {
            (Err(error), Some(outline)) => outline.keep(error).map(|()| None),
            (result, _) => result.map(Some),
        }
    }

    pub(super) fn may_be_lost(&self, name: &str) -> bool {
        let lost = |outline: &Outline| outline.has_lost_import || outline.lost_names.iter().any(|lost| **lost == *name);
        self.outline.as_ref().is_some_and(lost)
    }

    /// Notes that `name` defines this slot of the frame in hand.
    pub(super) fn note_definition(&mut self, name: &Name, slot: usize) {
        let Some(outline) = &mut self.outline else { return };
        let index = outline.definitions.len();
        let statement = outline.statement.clone().unwrap_or(name.place.clone());
        outline.definitions.push(Definition {
            name: name.clone(),
            statement,
            is_parameter: false,
            cell: None,
            function: None,
        });
        outline.by_place.insert(start(&name.place), index);
        self.frame().definitions.insert(slot, index);
    }

    pub(super) fn note_parameter(&mut self, name: &Name, slot: usize) {
        self.note_definition(name, slot);
        if let Some(definition) = self.outline.as_mut().and_then(|outline| outline.definitions.last_mut()) {
            definition.is_parameter = true;
        }
    }

    /// Adds the header of a `fn` or `ruleset` to its definition, which is the last one noted.
    pub(super) fn note_header(&mut self, statement: &Statement) {
        let Some(definition) = self.outline.as_mut().and_then(|outline| outline.definitions.last_mut()) else {
            return;
        };
        let (keyword, parameters) = match &statement.kind {
            StatementKind::Function { parameters, .. } => ("fn", parameters),
            StatementKind::Ruleset { parameters, .. } => ("ruleset", parameters),
            _ => return,
        };
        let written = parameters.iter().map(|parameter| match &parameter.default {
            Some(default) => format!("{}: {}", parameter.name.text, default.place.text()),
            None => parameter.name.text.to_string(),
        });
        let signature = format!("{}({})", definition.name.text, Vec::from_iter(written).join(", "));
        let parameters = parameters.iter().map(|parameter| parameter.name.clone()).collect();
        definition.function = Some(Header { keyword, signature, parameters });
    }

    pub(super) fn note_global(&mut self, definition: Option<usize>, cell: &Cell) {
        if let (Some(outline), Some(index)) = (&mut self.outline, definition) {
            outline.definitions[index].cell = Some(cell.clone());
            outline.globals.insert(address(cell), index);
        }
    }

    /// Notes a use of `name` within `place`, which may take in parentheses around it. Gives the reference's index.
    pub(super) fn note_reference(&mut self, name: &str, place: &Place, target: Target) -> Option<usize> {
        let outline = self.outline.as_mut()?;
        let text = place.text();
        let word = scan(text).map(|token| &text[token.bytes]).find(|word| *word == name)?;
        outline.references.push(Reference {
            name: Name { text: name.into(), place: place.source.place_of(word) },
            target,
        });
        Some(outline.references.len() - 1)
    }

    /// Notes the word after `reduce … to`, if it is the name of one of the script's rulesets.
    pub(super) fn note_ruleset(&mut self, name: &Name) {
        let (Some(outline), Some(cell)) = (&self.outline, self.globals.get(&name.text)) else {
            return;
        };
        let header = outline
            .globals
            .get(&address(cell))
            .and_then(|&index| outline.definitions[index].function.as_ref());
        if header.is_some_and(|header| header.keyword == "ruleset") {
            self.note_reference(&name.text, &name.place, Target::Global(cell.clone()));
        }
    }

    /// The index of the reference that was noted last, if it is all of `place`.
    pub(super) fn reference_at(&self, place: &Place) -> Option<usize> {
        let references = &self.outline.as_ref()?.references;
        references
            .last()
            .filter(|last| last.name.place.is(place))
            .map(|_| references.len() - 1)
    }

    /// What a slot of the frame at `level` is, as the target of a reference.
    pub(super) fn slot_target(&self, level: usize, slot: usize) -> Option<Target> {
        let definition = &self.outline.as_ref()?.definitions[*self.frames[level].definitions.get(&slot)?];
        Some(Target::Local(definition.name.place.clone()))
    }

    /// Notes a use of a name that some frame around has.
    pub(super) fn note_local(&mut self, name: &str, place: &Place) {
        let in_frame = |level: usize| {
            let frame = &self.frames[level];
            match frame.visible.iter().rfind(|(known, _)| **known == *name) {
                Some((_, slot)) => Some(self.slot_target(level, *slot)),
                None => frame
                    .own_name
                    .as_ref()
                    .filter(|_| frame.is_called(name))
                    .map(|own| Some(Target::Local(own.place.clone()))),
            }
        };
        if let Some(Some(target)) = self
            .outline
            .as_ref()
            .and_then(|_| (0..self.frames.len()).rev().find_map(in_frame))
        {
            self.note_reference(name, place, target);
        }
    }
}
