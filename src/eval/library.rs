//! Runs the files of the library, each when a script first needs it.

use super::host::Context;
use super::resolve::{Globals, Program};
use super::{Machine, Value};
use crate::base::{Error, Place, Result, Source, lock};
use crate::library::{self, FOLDER, File};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// The definitions of each file that has run. They include its helpers, to which its functions refer only weakly.
#[derive(Default)]
pub struct Library(Mutex<FxHashMap<&'static str, Arc<Globals>>>);

impl Context {
    /// What the library means by `name`, whatever the script does.
    pub fn in_library(self: &Arc<Self>, name: &str) -> Result<Option<Value>> {
        let Some(file) = library::find(name).map(|declaration| declaration.file) else {
            return Ok(None);
        };
        let loaded = || lock(&self.library.0);
        // A file may use another, so the lock is not held while it runs.
        let known = loaded().get(file.name).cloned();
        let globals =
            known.map_or_else(|| self.load(file).map(|new| loaded().entry(file.name).or_insert(new).clone()), Ok)?;
        Ok(globals.get(name).and_then(|cell| cell.get().cloned()))
    }

    fn load(self: &Arc<Self>, file: &File) -> Result<Arc<Globals>> {
        let source = Source::new(format!("{FOLDER}{}", file.name), file.text);
        let (statements, globals) = Program::resolve(&source, self, Globals::default(), Default::default())?;
        for statement in statements.iter() {
            Machine::run_top_level(self, statement)?;
        }
        Ok(Arc::new(globals))
    }
}

/// Moves an error that arose inside the library to the script's own `call` of it.
#[cold]
pub fn blame_caller(error: Error, call: &Place) -> Error {
    error.moved(|place| {
        if place.source.name.starts_with(FOLDER) {
            call.clone()
        } else {
            place.clone()
        }
    })
}
