//! Files that are written whole or not at all.

use crate::base::lock;
use crate::eval::host::PendingFile;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// More links than this in a row are a cycle.
const MOST_LINKS: usize = 40;

/// The new contents of `target`. They are in a file with no name, so that even a killed process leaves nothing.
struct Replacement {
    contents: BufWriter<File>,
    target: PathBuf,
    permissions: Option<Permissions>,
}

pub fn create(path: &Path) -> io::Result<Box<dyn PendingFile>> {
    // A link keeps pointing at its file, even if that does not exist yet.
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain: Vec<PathBuf> = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).collect();
    let permissions = match fs::metadata(path) {
        Ok(old) => {
            let file = File::options().append(old.is_file()).write(true).open(path)?;
            // A device, a pipe, or a file that the shell has opened, is written in place.
            if !old.is_file() || chain.iter().any(|step| is_descriptor(step)) {
                return Ok(Box::new(BufWriter::new(file)));
            }
            Some(old.permissions())
        }
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let target = chain[chain.len() - 1].clone();
    Ok(Box::new(Replacement {
        contents: BufWriter::new(tempfile::tempfile_in(folder_of(&target))?),
        target,
        permissions,
    }))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Whether `path` is like `/dev/fd/3`.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder_of(path))
        .is_ok_and(|folder| folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")))
}

/// Waits for any file that is being put in place, and holds back the others. The process ends only under this lock.
pub fn lock_renaming() -> MutexGuard<'static, ()> {
    static RENAMING: Mutex<()> = Mutex::new(());
    lock(&RENAMING)
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}

impl PendingFile for Replacement {
    fn finish(self: Box<Self>) -> io::Result<()> {
        let mut contents = self.contents.into_inner()?;
        contents.rewind()?;
        let _renaming = lock_renaming();
        let new_file = |path: &Path| File::create_new(path);
        let mut named = tempfile::Builder::new()
            .prefix(".ngame-")
            .make_in(folder_of(&self.target), new_file)?;
        if let Some(old) = self.permissions {
            named.as_file().set_permissions(old)?;
        }
        io::copy(&mut contents, named.as_file_mut())?;
        named.as_file().sync_all()?;
        named.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }

    fn set_aside(self: Box<Self>) -> Option<PathBuf> {
        let mut contents = self.contents.into_inner().ok()?;
        contents.rewind().ok()?;
        let _renaming = lock_renaming();
        let mut end = std::ffi::OsString::from("-");
        end.push(self.target.file_name()?);
        let mut named = tempfile::Builder::new().prefix("ngame-").suffix(&end).tempfile().ok()?;
        io::copy(&mut contents, named.as_file_mut()).ok()?;
        named.into_temp_path().keep().ok()
    }
}

impl PendingFile for BufWriter<File> {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}
