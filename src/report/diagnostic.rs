//! An error with the line that caused it, drawn by miette.

use crate::base::text::{abbreviated, is_control, printable};
use crate::base::{Error, Place};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Report,
    SourceCode, SourceSpan, SpanContents,
};

pub use miette::Severity;

/// How many characters of a long line are shown on each side of the cause.
const MARGIN: usize = 70;

const MESSAGE_LENGTH: usize = 1000;

/// The part of one line that is shown. miette cannot draw long lines, nor label the end of a file.
#[derive(Debug)]
struct Window {
    name: String,
    text: String,
    label: SourceSpan,
    line: usize,
    column: usize,
}

impl Window {
    fn on(place: &Place) -> Self {
        let source = &place.source.text;
        // The end of a file is shown as the end of its last line.
        let start = if place.bytes.start < source.len() {
            place.bytes.start
        } else {
            source.trim_end().len()
        };
        let (before, rest) = source.split_at(source.floor_char_boundary(start));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let (cause, after) = rest.split_at(rest.floor_char_boundary(place.bytes.len()));
        let tame = |text: &str| text.replace(|letter| is_control(letter) && letter != '\t', "\u{fffd}");
        let backwards = |text: &str| text.chars().rev().take(MARGIN + 1).collect::<String>();
        let before = tame(&backwards(&abbreviated(&backwards(before), MARGIN)));
        let cause = tame(&abbreviated(cause, MARGIN));
        let after = tame(&abbreviated(after.trim_end(), MARGIN));
        let cause = if cause.is_empty() && after.is_empty() {
            " ".to_owned()
        } else {
            cause
        };
        let (line, column) = place.source.place(start..start).line_and_column();
        let name = printable(&place.source.name).into_owned();
        let label = (before.len(), cause.len()).into();
        Self { name, text: before + &cause + &after, label, line, column }
    }
}

impl SourceCode for Window {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let name = self.name.clone();
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            self.text.as_bytes(),
            whole,
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}

pub fn diagnostic(error: &Error, severity: Severity, color: bool) -> String {
    let tame = |text: &str| printable(&abbreviated(text, MESSAGE_LENGTH)).into_owned();
    let word = if severity == Severity::Warning { "warning" } else { "error" };
    let mut drawn = MietteDiagnostic::new(tame(error.message())).with_severity(severity);
    drawn.help = error.hint().map(tame);
    let window = error.place().map(Window::on);
    drawn.labels = window
        .as_ref()
        .map(|window| vec![LabeledSpan::new_primary_with_span(None, window.label)]);
    let report = window.into_iter().fold(Report::new(drawn), Report::with_source_code);
    let mut theme = if color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    theme.characters.error = format!("{word}:");
    theme.characters.warning = format!("{word}:");
    let mut text = String::new();
    if GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut text, &*report)
        .is_err()
    {
        text = format!("{word}: {}", tame(error.message()));
    }
    let mut lines: Vec<String> = text.trim().lines().map(|line| line.trim_end().to_owned()).collect();
    lines.extend(
        error
            .notes()
            .iter()
            .flat_map(|note| note.lines())
            .map(|note| format!("  {}", printable(note))),
    );
    lines.extend(error.called_from().map(|statement| {
        let name = printable(&statement.source.name);
        let line = statement.line_and_column().0;
        format!(
            "  while running {name}:{line}: {}",
            tame(&abbreviated(statement.text().lines().next().unwrap_or_default(), MARGIN))
        )
    }));
    lines.join("\n") + "\n"
}
