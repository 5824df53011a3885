//! Plots and heat maps for the terminal.

use super::charts::{levels, share, spaced};
use super::plain;
use crate::picture::{Chart, ChartValue};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// A plot with more points than this puts several in a column.
const COLUMNS: usize = 101;
/// A table shows this many of its rows and of its columns.
const SIDE: usize = 48;

fn flush_right(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

pub fn plot(chart: &Chart) -> Vec<String> {
    let levels = levels(chart, 16.0);
    let count = chart.cells.len();
    let width = if 2 * count <= COLUMNS { 2 * count } else { count.min(COLUMNS) };
    let column = |index: usize| index * width / count;
    let mut rows = vec![vec![' '; width]; levels.len()];
    for &index in chart.unfinished.iter() {
        rows[0][column(index)] = Chart::UNFINISHED;
    }
    for (index, reading) in chart.cells.iter().enumerate() {
        let Some(reading) = reading else { continue };
        rows[(share(&levels, reading.height()) * (levels.len() - 1) as f64).round() as usize][column(index)] = '●';
    }
    let margin = levels.iter().map(|level| level.1.width()).max().unwrap_or(0);
    let line = |((_, text), row): (&(f64, String), Vec<char>)| {
        format!("{} │ {}", flush_right(text, margin), String::from_iter(row))
    };
    let mut lines = levels.iter().zip(rows).rev().map(line).collect_vec();
    let mut ticks = String::new();
    let room = chart.columns.ticks.iter().map(|tick| tick.width()).max().unwrap_or(0) + 1;
    for (index, tick) in spaced(&chart.columns, width as f64 / count as f64, room as f64) {
        ticks += &(" ".repeat(column(index).saturating_sub(ticks.width())) + &plain(tick));
    }
    lines.push(format!("{:margin$} └{}", "", "─".repeat(width)));
    lines.push(format!("{:margin$}   {ticks}  {}", "", chart.columns.name));
    lines
}

pub fn heat_map(chart: &Chart) -> Vec<String> {
    let rows = chart.rows.ticks.len();
    let columns = chart.columns.ticks.len();
    let corner = if chart.rows.name.is_empty() {
        String::new()
    } else {
        format!("{}\\{}", chart.rows.name, chart.columns.name)
    };
    let text = |index: usize| match chart.unfinished.binary_search(&index) {
        Ok(_) => Chart::UNFINISHED.to_string(),
        Err(_) => chart.cells[index].as_ref().map(ChartValue::text).unwrap_or_default(),
    };
    let body = (0..rows).map(|row| (row * columns..).take(columns.min(SIDE)).map(text).collect_vec());
    let header = (&corner, chart.columns.ticks.iter().take(SIDE).map(|tick| plain(tick)).collect());
    let table = [header]
        .into_iter()
        .chain(chart.rows.ticks.iter().zip(body).take(SIDE))
        .collect_vec();
    let margin = table.iter().map(|row| row.0.width()).max().unwrap_or(0);
    let width = table.iter().flat_map(|row| &row.1).map(|cell| cell.width()).max().unwrap_or(0);
    let line = |(name, cells): &(&String, Vec<String>)| {
        format!(
            "{} │ {}",
            flush_right(&plain(name), margin),
            cells.iter().map(|cell| flush_right(cell, width)).join(" ")
        )
    };
    let mut lines = table.iter().map(line).collect_vec();
    lines.insert(1, format!("{}┼{}", "─".repeat(margin + 1), "─".repeat((width + 1) * columns.min(SIDE))));
    if rows.max(columns) > SIDE {
        lines.push(format!("… a corner of {rows} by {columns}: draw it to a .svg file to see it all"));
    }
    lines
}
