//! Examples in Markdown: `ngame doc` checks or updates them, and `ngame mdbook` puts them in a book.

mod boards;
mod host;
mod html;
mod mdbook;
mod page;
mod run;

use super::App;
use super::problems::Problems;
use crate::base::text::{counted, printable};
use crate::base::{Error, Result, Source, decode};
use crate::eval::host::{Context, file_error};
use crate::report::json;
use page::Page;
use run::{PageRun, Stale};
use std::path::{Path, PathBuf};

impl App {
    pub(super) fn doc(&self, files: &[PathBuf], updates: bool) -> Result<()> {
        let session = self.session()?;
        self.each_file(files, |file, problems| self.doc_page(session.context(), file, updates, problems))
    }

    fn doc_page(&self, disk: &Context, file: &Path, updates: bool, problems: &mut Problems<'_>) -> Result<()> {
        let name = file.to_string_lossy();
        let bytes = disk.read_rest(file, disk.open(file)?)?;
        let decoded = decode(&name, &bytes)?;
        let exact = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        if updates && (exact.is_none() || file == "-") {
            return Err(Error::mistake(format!("cannot update {name}: expected a file saved as UTF-8")));
        }
        let page = Page::read(exact.map_or(decoded, |text| Source::new(&*name, text)))?;
        if updates && let Some(opening) = &page.unclosed {
            let error = Error::mistake(format!("cannot update {name}: this block is never closed"));
            return Err(error
                .with_advice("add its closing fence, or the text after it would be lost")
                .at(opening));
        }
        let run = PageRun::of(&page, self, false)?;
        let stale = run.stale();
        if !updates && !stale.is_empty() {
            for stale in stale.iter() {
                problems.add(stale.complaint());
            }
            return Ok(());
        }
        update(disk, &page, &stale)?;
        let examples = run.results.len();
        let updated = stale.len();
        self.terminal.print(&if self.terminal.json {
            json::line(&serde_json::json!({ "type": "doc", "file": name, "examples": examples, "updated": updated }))
        } else {
            let state = if updated == 0 {
                "up to date".to_owned()
            } else {
                counted(updated, "update", "updates")
            };
            format!("{}: {}, {state}\n", printable(&name), counted(examples, "example", "examples"))
        })
    }
}

fn update(disk: &Context, page: &Page, stale: &[Stale<'_>]) -> Result<()> {
    let file = Path::new(&page.source.name);
    let mut edits = Vec::new();
    for stale in stale {
        match stale {
            Stale::Output { shown, printed } => edits.push(page.refill(shown, printed)),
            Stale::Picture { path, drawn, .. } => {
                let folder = path.parent().unwrap_or(path);
                std::fs::create_dir_all(folder).map_err(|cause| file_error("create", folder, &cause))?;
                disk.write(path, |write| write(drawn))?;
            }
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    if disk.read_rest(file, disk.open(file)?)? != page.source.text.as_bytes() {
        return Err(Error::mistake(format!("cannot update {}: it changed while its examples ran", file.display())));
    }
    disk.write(file, |write| write(&page.edited(edits)))
}
