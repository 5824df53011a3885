//! The examples of a Markdown page: where they stand, and how to rewrite them without touching another byte.

use crate::base::text::{closest, quoted};
use crate::base::{Error, Place, Result, Source, decode};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;
use std::sync::Arc;

/// What a diagnostic calls a block when a page shows it, so that it stays true wherever the block moves.
const EXAMPLE_NAME: &str = "<example>";

/// mdBook's extensions. Some of them decide where a block of code ends.
const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_GFM);

const MARKS: [&str; 3] = ["ignore", "fails", "hidden"];

pub struct Page {
    /// The page exactly as it is saved.
    pub source: Arc<Source>,
    pub examples: Vec<Example>,
    /// `output` blocks that come too late after an example to be its own.
    pub strays: Vec<Place>,
    /// The first block that seems to lack its closing fence, and so to have swallowed what comes after it.
    pub unclosed: Option<Place>,
    /// Each line, without its line end.
    lines: Vec<Range<usize>>,
}

/// An `ngame` block, with the `input` and `output` blocks right after it.
pub struct Example {
    pub code: Fence,
    pub input: Option<Fence>,
    pub output: Option<Fence>,
    pub is_ignored: bool,
    pub must_fail: bool,
    pub is_hidden: bool,
}

/// A fenced block.
pub struct Fence {
    /// What stands between the fences, without the marks of the lists and quotes around it.
    pub content: Arc<Source>,
    /// From the opening fence to the end of its line.
    pub opening: Place,
    /// The end of the closing fence, or of the content if there is none.
    pub end: usize,
    line: usize,
}

/// A range of the page, and the text that takes its place.
pub type Edit = (Range<usize>, String);

impl Page {
    pub fn read(source: Arc<Source>) -> Result<Self> {
        let text = &source.text;
        // The parser does not know a lone carriage return as a line end. Its stand-in leaves every byte in its place.
        let text = &with_line_feeds(text);
        let start_of = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let lines = text.lines().map(|line| start_of(line)..start_of(line) + line.len()).collect();
        let mut page = Self {
            source: source.clone(),
            examples: Vec::new(),
            strays: Vec::new(),
            unclosed: None,
            lines,
        };
        let body = text.trim_start_matches('\u{feff}');
        let skipped = text.len() - body.len();
        let mut events = Parser::new_ext(body, MARKDOWN).into_offset_iter();
        // Whether the last fenced block belongs to an example, and whether nothing has come since.
        let mut is_after_example = false;
        let mut is_adjacent = false;
        while let Some((event, range)) = events.next() {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
                is_adjacent = false;
                continue;
            };
            let inside = events.by_ref().take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock));
            let content: String = inside
                .filter_map(|(event, _)| {
                    if let Event::Text(part) = event {
                        Some(part.into_string())
                    } else {
                        None
                    }
                })
                .collect();
            let fence = page.fence(range.start + skipped..range.end + skipped, &content)?;
            let mut words = info.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            let is_output = words.clone().next() == Some("output");
            if !page.is_closed(&fence) || is_output && fence.holds_an_opening() {
                page.unclosed.get_or_insert_with(|| fence.opening.clone());
            }
            let open = page
                .examples
                .last_mut()
                .filter(|last| is_after_example && last.output.is_none());
            is_after_example = match (words.next(), open) {
                (Some("ngame"), _) => {
                    page.examples.push(Example::marked(fence, words)?);
                    true
                }
                (Some("input"), Some(example)) if is_adjacent => example.input.replace(fence).is_none(),
                (Some("output"), Some(example)) if is_adjacent => example.output.replace(fence).is_none(),
                (Some("output"), Some(example)) if !example.is_ignored => {
                    page.strays.push(fence.opening);
                    false
                }
                _ => false,
            };
            is_adjacent = true;
        }
        Ok(page)
    }

    fn fence(&self, bytes: Range<usize>, content: &str) -> Result<Fence> {
        let text = &self.source.text;
        let start = bytes.start + text[bytes.clone()].find(['`', '~']).unwrap_or(0);
        let line = self.lines.partition_point(|line| line.start <= start) - 1;
        let opening = self.source.place(start..self.lines[line].end);
        let content = decode(EXAMPLE_NAME, content.as_bytes()).map_err(|error| error.during(&opening))?;
        let end = bytes.start + text[bytes].trim_end_matches(['\r', '\n']).len();
        Ok(Fence { content, opening, end, line })
    }

    /// Whether a closing fence ends the block, and not the end of the page or of a list.
    fn is_closed(&self, fence: &Fence) -> bool {
        let after_content = self.lines.get(fence.line + 1 + fence.content.text.lines().count());
        after_content
            .is_some_and(|line| line.start < fence.end && self.source.text[line.clone()].contains(fence.rule()))
    }

    /// Where a place in one of the page's examples is on the page.
    pub fn locate(&self, place: &Place) -> Option<Place> {
        let mut fences = self.examples.iter().map(|example| &example.code);
        let fence = fences.find(|fence| Arc::ptr_eq(&fence.content, &place.source))?;
        let code = fence.content.text.trim_end();
        // A line of code is the end of a line of the page, so columns are counted from the right.
        let on_page = |at: usize| {
            let (before, after) = fence.content.text.split_at(code.floor_char_boundary(at));
            let line = self
                .lines
                .get(fence.line + 1 + before.matches('\n').count())
                .unwrap_or(&self.lines[fence.line]);
            let from_end = after.find('\n').unwrap_or(after.len());
            self.source
                .text
                .floor_char_boundary(line.end.saturating_sub(from_end).max(line.start))
        };
        Some(self.source.place(on_page(place.bytes.start)..on_page(place.bytes.end)))
    }

    /// The edit that makes a block hold `content`, inside the same lists and quotes, and with the same line ends.
    pub fn refill(&self, fence: &Fence, content: &str) -> Edit {
        let text = &self.source.text;
        let opening = fence.opening.text();
        let after_opening = &text[fence.opening.bytes.end..];
        let line_end = ["\r\n", "\r"]
            .into_iter()
            .find(|end| after_opening.starts_with(end))
            .unwrap_or("\n");
        let margin = &text[self.lines[fence.line].start..fence.opening.bytes.start];
        // The block may open on the line of a list's or a definition's mark, which later lines leave blank.
        let margin = &margin.replace(|letter: char| letter != '>' && !letter.is_whitespace(), " ");
        // One space after a `>` belongs to the quote.
        let indent = if margin.ends_with('>') {
            format!("{margin} ")
        } else {
            margin.to_owned()
        };

        let mark = if opening.starts_with('~') { '~' } else { '`' };
        let run = |line: &str| line.trim_start().chars().take_while(|&letter| letter == mark).count();
        let width = content.lines().map(|line| run(line) + 1).fold(run(opening), usize::max);
        let rule = mark.to_string().repeat(width);

        let mut block = format!("{rule}{}{line_end}", opening.trim_start_matches(mark));
        for line in content.lines() {
            block.extend([format!("{indent}{line}").trim_end(), line_end]);
        }
        let closing = self.lines.get(fence.line + 1 + fence.content.text.lines().count());
        let end = match closing.filter(|closing| closing.start < fence.end && width == run(opening)) {
            Some(closing) => closing.start,
            None => {
                block.extend([margin.as_str(), &rule]);
                fence.end
            }
        };
        (fence.opening.bytes.start..end, block)
    }

    /// The page after edits that are in order and do not overlap.
    pub fn edited(&self, edits: impl IntoIterator<Item = Edit>) -> String {
        let mut text = String::new();
        let mut done = 0;
        for (bytes, replacement) in edits {
            text.extend([&self.source.text[done..bytes.start], &replacement]);
            done = bytes.end;
        }
        text + &self.source.text[done..]
    }
}

fn with_line_feeds(text: &str) -> String {
    text.split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect::<Vec<_>>()
        .join("\r\n")
}

impl Fence {
    /// The backticks or tildes that open it.
    fn rule(&self) -> &str {
        let opening = self.opening.text();
        let mark = if opening.starts_with('~') { '~' } else { '`' };
        &opening[..opening.len() - opening.trim_start_matches(mark).len()]
    }

    /// Whether a line in it looks like the start of another block, whose closing fence this one has then taken.
    fn holds_an_opening(&self) -> bool {
        self.content.text.lines().any(|line| line.trim_start().starts_with(self.rule()))
    }
}

impl Example {
    fn marked<'a>(code: Fence, marks: impl Iterator<Item = &'a str>) -> Result<Self> {
        let marks = Vec::from_iter(marks);
        if let Some(unknown) = marks.iter().find(|mark| !MARKS.contains(mark)) {
            return Err(Error::mistake(format!("expected `ignore`, `fails` or `hidden`, found {}", quoted(unknown)))
                .with_hint(closest(unknown, MARKS).map(|mark| format!("did you mean `{mark}`?")))
                .at(&code.opening));
        }
        let [is_ignored, must_fail, is_hidden] = MARKS.map(|mark| marks.contains(&mark));
        Ok(Self {
            code,
            input: None,
            output: None,
            is_ignored,
            must_fail,
            is_hidden,
        })
    }
}
