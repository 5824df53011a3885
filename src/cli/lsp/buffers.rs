//! The documents that the editor has open, and the way between their addresses and paths.

use crate::base::{Result, lock};
use crate::eval::host::normalised;
use crate::eval::{Event, Host};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};
use url::Url;

/// An import sees an open document before what is on the disk.
#[derive(Default)]
pub struct Buffers {
    /// The text of each open document, by its address.
    texts: Mutex<BTreeMap<String, String>>,
    /// The folder that the editor has open, if any.
    pub workspace: OnceLock<PathBuf>,
}

/// The local file that an address names, as RFC 8089 has it.
pub fn local_path(uri: &str) -> Option<PathBuf> {
    // A new file that already has its path is `untitled:` until it is saved.
    let uri = match uri.strip_prefix("untitled:") {
        Some(path) if path.starts_with('/') => format!("file:{path}"),
        _ => uri.to_owned(),
    };
    Url::parse(&uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

impl Buffers {
    pub fn texts(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        lock(&self.texts)
    }

    /// A document that is no local file is taken to lie in the workspace, so that its imports start there.
    pub fn path_of(&self, uri: &str) -> PathBuf {
        let in_workspace = || {
            let folder = self.workspace.get().cloned().unwrap_or_default();
            folder.join(format!("<{}>", uri.replace(['/', '\\'], " ")))
        };
        normalised(&local_path(uri).unwrap_or_else(in_workspace))
    }

    /// The address of a file, in the editor's own spelling if it has the file open.
    pub fn uri_of(&self, path: &Path) -> Option<String> {
        let path = normalised(&std::path::absolute(path).ok()?);
        let open = self.texts().keys().find(|uri| self.path_of(uri) == path).cloned();
        open.or_else(|| Url::from_file_path(path).ok().map(String::from))
    }
}

impl Host for Buffers {
    fn report(&self, _: Event) -> Result<()> {
        Ok(())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
        if let Some(text) = self.uri_of(path).and_then(|uri| self.texts().get(&uri).cloned()) {
            return Ok(Box::new(Cursor::new(text)));
        }
        // Reading a pipe or a device could wait for ever, or take the editor's own messages.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }
}
