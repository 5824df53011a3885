//! The host of a page's examples. It reads the files beside the page, and keeps what is printed or written in memory.

use crate::base::{Budget, Result, lock};
use crate::eval::host::{PendingFile, in_memory, normalised};
use crate::eval::{Event, Host};
use crate::picture::render::render;
use crate::picture::{Format, Picture};
use crate::play::Match;
use indexmap::{IndexMap, IndexSet};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Clone)]
pub struct PageHost {
    folder: PathBuf,
    page_io: Arc<Mutex<PageIo>>,
}

#[derive(Default)]
pub struct PageIo {
    /// The lines of the `input` block that have not been read yet.
    pub input: VecDeque<String>,
    pub events: Vec<Event>,
    /// What the examples wrote, by its path from the page's folder. Later examples can read it.
    pub written: IndexMap<PathBuf, Vec<u8>>,
    pub opened: IndexSet<PathBuf>,
    /// How many games the example has started.
    pub games: usize,
    /// Whether those are left for the reader to play.
    pub has_boards: bool,
}

impl PageHost {
    pub fn beside(page: &Path) -> Self {
        Self {
            folder: page.parent().unwrap_or(page).to_owned(),
            page_io: Arc::default(),
        }
    }

    /// Another host for the same page. It has what the examples have written, and has read nothing yet.
    pub fn afresh(&self) -> Self {
        let page_io = PageIo {
            written: self.page_io().written.clone(),
            has_boards: true,
            ..PageIo::default()
        };
        Self {
            folder: self.folder.clone(),
            page_io: Arc::new(page_io.into()),
        }
    }

    pub fn page_io(&self) -> MutexGuard<'_, PageIo> {
        lock(&self.page_io)
    }

    /// Where a path that an example names is on the disk.
    pub fn on_disk(&self, path: &Path) -> PathBuf {
        self.folder.join(path)
    }
}

impl Host for PageHost {
    fn report(&self, event: Event) -> Result<()> {
        self.page_io().events.push(event);
        Ok(())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
        if path == "-" {
            let input: String = self.page_io().input.drain(..).map(|line| line + "\n").collect();
            return Ok(Box::new(Cursor::new(input)));
        }
        self.page_io().opened.insert(normalised(path));
        let written = self.page_io().written.get(&normalised(path)).cloned();
        Ok(match written {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None => Box::new(BufReader::new(File::open(self.on_disk(path))?)),
        })
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn PendingFile>> {
        let host = self.clone();
        let path = normalised(path);
        Ok(in_memory(move |bytes| {
            if path == Path::new("-") {
                let text = String::from_utf8_lossy(&bytes);
                host.page_io()
                    .events
                    .extend(text.lines().map(|line| Event::Said(line.to_owned())));
            } else {
                host.page_io().written.insert(path, bytes);
            }
            Ok(())
        }))
    }

    fn render(&self, picture: &Picture, format: Format, budget: &Budget) -> Result<String> {
        render(picture, format, budget)
    }

    fn takes_over(&self, _: &Match) -> Result<bool> {
        let mut page_io = self.page_io();
        page_io.games += 1;
        Ok(page_io.has_boards)
    }

    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        let mut page_io = self.page_io();
        let line = page_io.input.pop_front();
        page_io
            .events
            .extend(line.iter().map(|line| Event::Said(format!("{prompt}{line}"))));
        Ok(line)
    }
}
