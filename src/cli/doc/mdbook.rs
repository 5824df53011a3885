//! `ngame mdbook`: a preprocessor that checks each chapter, and puts HTML in the place of its examples.

use super::boards::Boards;
use super::page::Page;
use super::run::PageRun;
use super::{Problems, html};
use crate::base::{Error, Result, Source};
use crate::cli::App;
use crate::eval::host::normalised;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// What mdBook says about the book as a whole.
struct BookConfig {
    /// The folder of `book.toml`, and that of the chapters.
    root: PathBuf,
    folder: PathBuf,
    is_html: bool,
    /// The address of `ngame.js`, from the top of the book. Without it there are no boards.
    boards: Option<String>,
}

impl App {
    pub(in crate::cli) fn mdbook(&self) -> Result<()> {
        let session = self.session()?;
        let input = Path::new("-");
        let bytes = session.context().read_rest(input, session.context().open(input)?)?;
        let (context, mut book): (Value, Value) = serde_json::from_slice(&bytes).map_err(|_| {
            Error::mistake("expected a book from mdBook on standard input")
                .with_advice("mdBook runs this command, if book.toml names it under [preprocessor.ngame]")
        })?;
        let root = Path::new(context["root"].as_str().unwrap_or_default());
        let config = &context["config"];
        let setting = BookConfig {
            root: root.to_owned(),
            folder: root
                .join(config["book"]["src"].as_str().unwrap_or("src"))
                .components()
                .collect(),
            is_html: context["renderer"] == "html",
            boards: config["preprocessor"]["ngame"]["boards"].as_str().map(str::to_owned),
        };
        let mut problems = Problems::new(self);
        // mdBook 0.4 calls them sections.
        for key in ["items", "sections"] {
            self.chapters(book.get_mut(key), &setting, &mut problems);
        }
        problems.verdict()?;
        self.terminal.print(&book.to_string())
    }

    fn chapters(&self, items: Option<&mut Value>, setting: &BookConfig, problems: &mut Problems<'_>) {
        let items = items.and_then(Value::as_array_mut).into_iter().flatten();
        for chapter in items.filter_map(|item| item.get_mut("Chapter")) {
            if problems.is_hopeless() {
                return;
            }
            self.chapter(chapter, setting, problems)
                .unwrap_or_else(|error| problems.add(error));
            self.chapters(chapter.get_mut("sub_items"), setting, problems);
        }
    }

    fn chapter(&self, chapter: &mut Value, setting: &BookConfig, problems: &mut Problems<'_>) -> Result<()> {
        let (Some(path), Some(content)) = (chapter["path"].as_str(), chapter["content"].as_str()) else {
            return Ok(());
        };
        let file = setting.folder.join(chapter["source_path"].as_str().unwrap_or(path));
        let page = Page::read(Source::new(file.to_string_lossy(), content))?;
        let run = PageRun::of(&page, self, setting.boards.is_some())?;
        for stale in run.stale().iter() {
            problems.add(stale.complaint());
        }
        if setting.is_html {
            let up_to_top = "../".repeat(normalised(path.as_ref()).components().skip(1).count());
            let boards = setting.boards.as_ref().map(|address| Boards {
                app: self,
                address: if address.starts_with('/') {
                    address.clone()
                } else {
                    up_to_top + address
                },
                project: &setting.root,
            });
            chapter["content"] = html::chapter(&run, boards.as_ref())?.into();
        }
        Ok(())
    }
}
