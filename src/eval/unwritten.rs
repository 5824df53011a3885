//! The files that a shard has left for the last run to write. A shard that comes to read one stops there, quietly.

use super::host::normalised;
use crate::base::{Result, lock};
use crate::solve::store::LeftTo;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub struct Unwritten {
    paths: Mutex<Vec<PathBuf>>,
    /// Whether a statement was left unfinished, which might have written any file.
    has_unknown: AtomicBool,
}

impl Unwritten {
    pub fn add(&self, path: &Path) {
        if path != "-" {
            lock(&self.paths).push(normalised(path));
        }
    }

    pub fn add_unknown(&self) {
        self.has_unknown.store(true, Relaxed);
    }

    /// Fails if this run should have written the file. One that exists all the same is from an earlier run.
    pub fn check(&self, path: &Path, exists: bool) -> Result<()> {
        let is_listed = lock(&self.paths).contains(&normalised(path));
        if is_listed || !exists && self.has_unknown.load(Relaxed) {
            return Err(LeftTo::LastRun.to_error());
        }
        Ok(())
    }
}
