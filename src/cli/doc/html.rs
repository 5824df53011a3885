//! A page's examples as HTML: highlighted code, then its output, pictures and boards.
//!
//! Each example becomes one line that starts with `<pre`, which Markdown leaves alone even inside a list or a quote.

use super::boards::{Boards, Embedded};
use super::page::Example;
use super::run::{ExampleRun, PageRun};
use crate::base::Result;
use crate::eval::Event;
use crate::picture::render::{Background, svg};
use crate::report::{self, Severity};
use crate::syntax::tokens::{Kind, scan};
use itertools::Itertools;

/// The page, still in Markdown.
pub fn chapter(run: &PageRun<'_>, boards: Option<&Boards<'_>>) -> Result<String> {
    let mut edits = Vec::new();
    let mut results = run.results.iter();
    for example @ Example { code, input, output, .. } in &run.page.examples {
        let ran = if example.is_ignored { None } else { results.next() };
        let html = match ran {
            _ if example.is_hidden => "<!-- -->".to_owned(),
            Some(ran) => highlighted(&code.content.text) + &outcome(run, ran, boards)?,
            None => highlighted(&code.content.text) + &output.iter().map(|shown| printed(&shown.content.text)).join(""),
        };
        let last = output.as_ref().or(input.as_ref()).unwrap_or(code);
        edits.push((code.opening.bytes.start..last.end, html));
    }
    let has_boards = run.results.iter().any(|ran| ran.has_boards && ran.games > 0);
    let tag = boards
        .filter(|_| has_boards)
        .map(|boards| format!("\n\n<script defer src=\"{}\"></script>\n", escaped(&boards.address)));
    Ok(run.page.edited(edits) + &tag.unwrap_or_default())
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\n', "&#10;")
}

/// The classes are those of highlight.js, so the colours follow the book's theme.
fn highlighted(code: &str) -> String {
    let code = code.trim_end();
    let mut html = String::new();
    let mut done = 0;
    for token in scan(code) {
        let class = match token.kind {
            Kind::Comment => "comment",
            Kind::Text | Kind::UnclosedText => "string",
            Kind::Number => "number",
            Kind::Keyword => "keyword",
            Kind::Word if code[token.bytes.end..].starts_with('(') => "title",
            _ => continue,
        };
        let before = escaped(&code[done..token.bytes.start]);
        let word = escaped(&code[token.bytes.clone()]);
        html += &format!("{before}<span class=\"hljs-{class}\">{word}</span>");
        done = token.bytes.end;
    }
    format!(
        "<pre class=\"ngame\"><code class=\"nohighlight hljs\">{html}{}</code></pre>",
        escaped(&code[done..])
    )
}

fn printed(text: &str) -> String {
    const STYLE: &str = "background: none; border-left: 3px solid #8886";
    if text.is_empty() {
        return String::new();
    }
    let text = escaped(text.trim_end());
    format!("<pre class=\"ngame-output\"><code class=\"nohighlight hljs\" style=\"{STYLE}\">{text}</code></pre>")
}

fn outcome(run: &PageRun<'_>, ran: &ExampleRun<'_>, boards: Option<&Boards<'_>>) -> Result<String> {
    let mut html = String::new();
    let mut text = String::new();
    for event in &ran.events {
        match event {
            // The transcript of a game keeps its boards as text.
            Event::Drawn(picture) if ran.games == 0 || ran.has_boards => {
                let svg = svg(picture, Background::Page, run.context().budget())?.replace('\n', " ");
                html += &printed(&std::mem::take(&mut text));
                html += &format!("<figure class=\"ngame-picture\" style=\"margin: 1em 0\">{svg}</figure>");
            }
            _ => text += &report::text::event(event),
        }
    }
    text.extend(ran.error.iter().map(|error| report::diagnostic(error, Severity::Error, false)));
    html += &printed(&text);
    if let Some(boards) = boards.filter(|_| ran.has_boards && ran.games > 0)
        && let Some(Embedded { script, files }) = boards.embedded(run, ran)?
    {
        let script = escaped(&script);
        let files = escaped(&files);
        let board = |game| format!("<ngame-board game=\"{game}\" script=\"{script}\" files=\"{files}\"></ngame-board>");
        html.extend((0..ran.games).map(board));
    }
    Ok(html)
}
