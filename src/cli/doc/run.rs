//! Runs the examples of a page, and finds what the page shows wrongly.

use super::host::PageHost;
use super::page::{Example, Fence, Page};
use crate::base::{Error, Place, Result, Source};
use crate::cli::App;
use crate::eval::host::Context;
use crate::eval::{Event, Host, Session};
use crate::report::{self, Severity};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use unicode_normalization::UnicodeNormalization;

/// A written file with one of these endings belongs to the page. Any other is scratch, and never reaches the disk.
const PICTURE_ENDINGS: [&str; 5] = ["svg", "tex", "tikz", "dot", "gv"];

/// After this long, a diff settles for being longer than it need be.
const DIFF_TIME: Duration = Duration::from_secs(1);

pub struct PageRun<'a> {
    pub page: &'a Page,
    pub results: Vec<ExampleRun<'a>>,
    pub host: PageHost,
    session: Session,
}

/// What one example did.
pub struct ExampleRun<'a> {
    pub example: &'a Example,
    pub events: Vec<Event>,
    /// The error of an example that is marked `fails`.
    pub error: Option<Error>,
    /// The files that no earlier example wrote.
    pub new_files: Vec<PathBuf>,
    pub games: usize,
    /// Whether the games are left for the reader to play.
    pub has_boards: bool,

    statements_before: usize,
}

/// Something that a page shows, and that its examples no longer produce.
pub enum Stale<'a> {
    Output { shown: &'a Fence, printed: String },
    Picture { example: &'a Example, path: PathBuf, drawn: String },
}

impl<'a> PageRun<'a> {
    /// Stops at the first example that fails and should not, since later ones may need its definitions.
    pub fn of(page: &'a Page, app: &App, offers_boards: bool) -> Result<Self> {
        for stray in &page.strays {
            let warning = Error::mistake("this output is not checked").with_advice("put it right after its example");
            app.terminal.report(Event::Warning(warning.at(stray)))?;
        }
        let host = PageHost::beside(Path::new(&page.source.name));
        let mut run = Self {
            page,
            results: Vec::new(),
            session: app.session_in(Arc::new(host.clone()))?,
            host,
        };
        for example in page.examples.iter().filter(|example| !example.is_ignored) {
            let ran = run
                .example(example, offers_boards)
                .map_err(|error| error.moved(|place| run.locate(place)))?;
            run.results.push(ran);
        }
        Ok(run)
    }

    fn example(&mut self, example: &'a Example, offers_boards: bool) -> Result<ExampleRun<'a>> {
        let input = example.input.iter().flat_map(|input| input.content.text.lines());
        self.host.page_io().input = input.map(str::to_owned).collect();
        // A game whose moves or output the page shows is there to be read.
        let has_boards = offers_boards && example.input.is_none() && example.output.is_none() && !example.must_fail;
        self.host.page_io().has_boards = has_boards;
        let files_before = self.host.page_io().written.len();
        let statements_before = self.session.succeeded().len();
        let error = match self.session.run(&example.code.content) {
            Ok(()) if example.must_fail => {
                return Err(
                    Error::failed("expected this example to fail, but it ran to its end").at(&example.code.opening)
                );
            }
            Ok(()) => None,
            // Running out of time or being interrupted is never the failure that a page means.
            Err(error) if example.must_fail && self.session.budget().check_host().is_ok() => Some(error),
            Err(error) => return Err(error.at(&example.code.opening)),
        };
        let mut page_io = self.host.page_io();
        let new_files = page_io.written.keys().skip(files_before).cloned().collect();
        let events = std::mem::take(&mut page_io.events);
        let games = std::mem::take(&mut page_io.games);

        Ok(ExampleRun {
            example,
            events,
            error,
            new_files,
            games,
            has_boards,
            statements_before,
        })
    }

    pub fn context(&self) -> &Context {
        self.session.context()
    }

    /// The statements that ran before an example.
    pub fn earlier_statements(&self, ran: &ExampleRun<'_>) -> &[Place] {
        &self.session.succeeded()[..ran.statements_before]
    }

    /// A place as the user knows it: on the page, or in a file that is named from the working folder.
    fn locate(&self, place: &Place) -> Place {
        let Source { name, text, .. } = &*place.source;
        match self.page.locate(place) {
            Some(on_page) => on_page,
            None if name.starts_with('<') || Arc::ptr_eq(&place.source, &self.page.source) => place.clone(),
            None => Source::new(self.host.on_disk(name.as_ref()).to_string_lossy(), text).place(place.bytes.clone()),
        }
    }

    pub fn stale(&self) -> Vec<Stale<'a>> {
        let page_io = self.host.page_io();
        let mut stale = Vec::new();
        for ran @ ExampleRun { example, .. } in &self.results {
            if let Some(shown) = &example.output {
                let printed = ran.printed();
                let differs = tidy(&shown.content.text) != tidy(&printed);
                if differs {
                    stale.push(Stale::Output { shown, printed });
                }
            }
            for name in ran.new_files.iter().filter(|name| is_picture(name)) {
                let path = self.host.on_disk(name);
                let drawn = String::from_utf8_lossy(&page_io.written[name]);
                if !std::fs::read_to_string(&path).is_ok_and(|saved| saved.lines().eq(drawn.lines())) {
                    stale.push(Stale::Picture { example, path, drawn: drawn.into_owned() });
                }
            }
        }
        stale
    }
}

fn is_picture(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| PICTURE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Editors drop the spaces at the ends of lines, and may compose accents.
fn tidy(text: &str) -> String {
    text.lines().flat_map(|line| line.trim_end().nfc().chain(['\n'])).collect()
}

impl ExampleRun<'_> {
    /// What a terminal would show.
    pub fn printed(&self) -> String {
        let diagnostic = self.error.iter().map(|error| report::diagnostic(error, Severity::Error, false));
        self.events.iter().map(report::text::event).chain(diagnostic).collect()
    }
}

impl Stale<'_> {
    pub fn complaint(&self) -> Error {
        let error = match self {
            Self::Output { shown, printed } => {
                let old = tidy(&shown.content.text);
                let new = tidy(printed);
                let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&old, &new);
                Error::failed("the output shown (-) is not what the example prints (+)")
                    .with_note(diff.unified_diff().iter_hunks().join("").trim_end())
                    .at(&shown.opening)
            }
            Self::Picture { example, path, .. } => {
                let state = if path.exists() {
                    "is not what the example draws"
                } else {
                    "is missing"
                };
                Error::failed(format!("the picture {} {state}", path.display())).at(&example.code.opening)
            }
        };
        error.with_advice("if the example is right, run `ngame doc --update`")
    }
}
