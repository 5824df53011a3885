//! The folder of `--store`. A log is a folder in it, such as `v1/searches/NAME`, with a file for each writer.
//!
//! A writer only appends to a file of its own, and opens and closes it each time. So there are no locks, and the
//! close-to-open consistency of NFS is enough.

mod frames;

use super::terminal::Terminal;
use crate::base::digest::Digest;
use crate::base::{Budget, Error, Result, lock};
use crate::eval::host::file_error;
use crate::eval::{Event, Host};
use crate::solve::store::{Log, LogKind, Storage, exchange_interval};
use frames::{Found, Frames, frame};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant, SystemTime};

const VERSION: &str = "v1";
/// A frame is closed once it is this long, so that damage costs little.
const FRAME_BYTES: usize = 64 << 10;
/// A writer that is this far ahead of the disk waits for it.
const MOST_FRAMES_PENDING: usize = 64;

pub struct Folder {
    itself: Weak<Self>,
    root: PathBuf,
    terminal: Arc<Terminal>,
    /// A shard meets files that are being written, so only other runs speak of damage.
    is_shard: bool,
    started: Instant,

    logs: Mutex<Vec<Weak<FileLog>>>,
    failure: OnceLock<Error>,
}

impl Folder {
    /// Creates the folder if need be, and starts the thread that writes to it.
    pub fn open(path: &Path, is_shard: bool, terminal: Arc<Terminal>) -> Result<Arc<Self>> {
        let root = path.join(VERSION);
        fs::create_dir_all(&root).map_err(|cause| file_error("keep a store in", path, &cause))?;

        let folder = Arc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            root,
            terminal,
            is_shard,
            started: Instant::now(),
            logs: Mutex::default(),
            failure: OnceLock::new(),
        });
        let writer = folder.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(exchange_interval(writer.now()));
                writer.flush();
            }
        });
        Ok(folder)
    }

    fn open_logs(&self) -> Vec<Arc<FileLog>> {
        let mut logs = lock(&self.logs);
        logs.retain(|log| log.strong_count() > 0);
        logs.iter().filter_map(Weak::upgrade).collect()
    }

    fn flush(&self) {
        for log in self.open_logs().iter().filter(|log| log.is_needed()) {
            log.flush();
        }
    }

    /// Leaves the folder as it should be when the process ends. Fails if anything could not be written.
    pub fn close(&self) -> Result<()> {
        for log in self.open_logs().iter() {
            log.close();
        }
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

impl Storage for Folder {
    fn log(&self, kind: LogKind, name: Digest) -> Arc<dyn Log> {
        let name = match kind {
            LogKind::Answers => "answers".to_owned(),
            LogKind::Cases => format!("cases/{name:032x}"),
            LogKind::Search => format!("searches/{name:032x}"),
            LogKind::Shards => format!("shards/{name:032x}"),
        };
        // Files sort by their age.
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let own = self
            .root
            .join(&name)
            .join(format!("{time:014}-{:016x}.log", RandomState::new().hash_one(())));
        let folder = self.itself.upgrade().expect("the writing thread holds the folder");
        let needs = usize::from(kind != LogKind::Search).into();
        let log = Arc::new(FileLog {
            folder,
            name,
            own,
            pending: Default::default(),
            is_closed: Default::default(),
            has_file: Default::default(),
            read: Default::default(),
            needs,
        });
        lock(&self.logs).push(Arc::downgrade(&log));
        log
    }

    fn warn(&self, warning: Error) {
        _ = self.terminal.report(Event::Warning(warning));
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

/// Makes the names in a folder survive a power cut, on file systems that can.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder)?.sync_all() {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

struct FileLog {
    folder: Arc<Folder>,
    /// Its path below the root.
    name: String,
    own: PathBuf,
    /// The contents of the frames that have yet to be written.
    pending: Mutex<Vec<Vec<u8>>>,
    /// Whoever holds this is writing.
    is_closed: Mutex<bool>,
    has_file: AtomicBool,
    /// How far each of the other files has been read.
    read: Mutex<FxHashMap<PathBuf, u64>>,
    /// How many unfinished questions depend on it.
    needs: AtomicUsize,
}

impl FileLog {
    fn directory(&self) -> PathBuf {
        self.folder.root.join(&self.name)
    }

    fn is_needed(&self) -> bool {
        self.needs.load(Relaxed) > 0
    }

    fn flush(&self) {
        let is_closed = lock(&self.is_closed);
        let pending = std::mem::take(&mut *lock(&self.pending));
        if *is_closed || pending.is_empty() {
            return;
        }
        if let Err(cause) = self.write(&pending)
            && self
                .folder
                .failure
                .set(file_error("write to the store", &self.folder.root, &cause))
                .is_ok()
        {
            self.folder
                .warn(file_error("write", &self.own, &cause).with_advice("the run goes on, but may not be kept"));
        }
    }

    fn write(&self, pending: &[Vec<u8>]) -> io::Result<()> {
        let open = || File::options().append(true).create(true).open(&self.own);
        let create = |_| fs::create_dir_all(self.directory()).and_then(|()| open());
        // Another process may remove the directory just then, if it finds it empty.
        let mut file = open().or_else(create).or_else(create)?;
        let is_new = !self.has_file.swap(true, Relaxed);
        for contents in pending {
            file.write_all(&frame(&self.name, contents))?;
        }
        // The log of a search is deleted once its answer is written, so the answer must really be on the disk. Syncing
        // also brings out the errors that NFS would report only at `close`.
        file.sync_all()?;
        if is_new && cfg!(unix) {
            for folder in [&self.directory(), &self.folder.root] {
                sync_folder(folder)?;
            }
        }
        Ok(())
    }

    fn close(&self) {
        if self.is_needed() {
            self.flush();
        }
        *lock(&self.is_closed) = true;
        if !self.is_needed() && self.has_file.swap(false, Relaxed) {
            // The answers that take its place go first.
            self.folder.flush();
            if self.folder.failure.get().is_none() {
                _ = fs::remove_file(&self.own).and_then(|()| fs::remove_dir(self.directory()));
            }
        }
    }

    /// Reads on in another writer's file, and says whether all of it was sound.
    fn read_file(
        &self,
        path: &Path,
        read: &mut u64,
        budget: &Budget,
        visit: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<bool> {
        let mut frames = match File::open(path).and_then(|file| Frames::new(&self.name, file, *read)) {
            Ok(frames) => frames,
            Err(cause) => return Ok(cause.kind() == io::ErrorKind::NotFound),
        };
        let mut is_sound = true;
        loop {
            budget.check()?;
            match frames.next() {
                Ok(Some(Found::Frame(contents, end))) => {
                    visit(&contents)?;
                    *read = end;
                }
                Ok(Some(Found::Damage)) => is_sound = false,
                Ok(None) => return Ok(is_sound),
                Err(_) => return Ok(false),
            }
        }
    }
}

impl Drop for FileLog {
    fn drop(&mut self) {
        self.close();
    }
}

impl Log for FileLog {
    fn append(&self, records: &[u8]) {
        let mut pending = lock(&self.pending);
        match pending.last_mut().filter(|last| last.len() < FRAME_BYTES) {
            _ if records.is_empty() => {}
            Some(last) => last.extend(records),
            None => pending.push(records.to_vec()),
        }
        if pending.len() > MOST_FRAMES_PENDING {
            drop(pending);
            self.flush();
        }
    }

    fn read_new(&self, budget: &Budget, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let paths = fs::read_dir(self.directory())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_log = |path: &PathBuf| *path != self.own && path.extension().is_some_and(|end| end == "log");
        let mut read = lock(&self.read);
        for path in paths.filter(is_log).sorted() {
            let is_new = !read.contains_key(&path);
            let is_sound = self.read_file(&path, read.entry(path.clone()).or_default(), budget, visit)?;
            if !is_sound && is_new && !self.folder.is_shard {
                let warning = Error::mistake(format!("{} is torn or damaged", path.display()));
                self.folder
                    .warn(warning.with_advice("only its sound parts are used, and it is safe to delete"));
            }
        }
        Ok(())
    }

    fn add_need(&self) {
        self.needs.fetch_add(1, Relaxed);
    }

    fn remove_need(&self) {
        self.needs.fetch_sub(1, Relaxed);
    }
}
