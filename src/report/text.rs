//! Events as text for people.

use crate::base::Sheet;
use crate::base::text::{grouped, printable};
use crate::eval::Event;
use crate::eval::event::{Account, Built, Solved};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// The lines that an event prints, each with its line end, and with no raw control characters.
pub fn event(event: &Event) -> String {
    let lines = match event {
        Event::Printed(values) => vec![values.join(" ")],
        Event::Shown(text) | Event::Said(text) => vec![text.clone()],
        Event::Drawn(picture) => super::picture::lines(picture),
        Event::Solved(answer) => solved(answer),
        Event::Reduced(steps) => steps.iter().flat_map(built).collect(),
        Event::Verified(reasons) | Event::Explained(reasons) => account(reasons),
        Event::Warning(warning) => vec![format!("warning: {warning}")],
    };
    printable(&(lines.join("\n") + "\n")).into_owned()
}

fn solved(Solved { outcome, moves, value, method, origin }: &Solved) -> Vec<String> {
    let mut lines = vec![format!("{outcome}: {}", outcome.in_words())];
    lines.extend(moves.iter().map(|(player, words)| match player {
        Some(player) => format!("  {player}'s winning move: {words}"),
        None => format!("  winning move: {words}"),
    }));
    lines.extend(origin.iter().map(|origin| format!("  in the original {origin}")));
    lines.extend(value.iter().map(|value| format!("  value: {value}")));
    lines.push(format!("  solved by {method}"));
    lines
}

fn built(Built { from, to, by, preserves, size }: &Built) -> [String; 3] {
    [format!("reduced {from} to {to}: {size}"), format!("  by {by}"), format!("  preserves {preserves}")]
}

fn account(Account { summary, sheets }: &Account) -> Vec<String> {
    (!summary.is_empty()).then(|| summary.clone()).into_iter().chain(sheets.iter().flat_map(sheet)).collect()
}

/// A table with its columns aligned, set off by a blank line if it has a title.
pub fn sheet(Sheet { title, header, rows, omitted }: &Sheet) -> Vec<String> {
    let rows: Vec<Vec<String>> = ([header].into_iter().chain(rows).filter(|row| !row.is_empty()))
        .map(|row| row.iter().map(|cell| printable(cell).replace('\n', "\\n")).collect())
        .collect();
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let mut cells =
            row.iter().enumerate().map(|(column, cell)| cell.clone() + &" ".repeat(width(column) - cell.width()));
        format!("  {}", cells.join("  ")).trim_end().to_owned()
    };
    let mut lines = if title.is_empty() { Vec::new() } else { vec![String::new(), title.clone()] };
    lines.extend(rows.iter().map(line));
    lines.extend((*omitted > 0).then(|| format!("  … and {} more", grouped(omitted))));
    lines
}
