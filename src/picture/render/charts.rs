//! Plots and heat maps as shapes.

use super::scene::{Anchor, INK, Paint, SOFT, Scene, Shape, TextShape, pen};
use crate::cgt::Outcome;
use crate::picture::layout::{Point, point};
use crate::picture::{Axis, Chart, ChartValue, Color};

/// A heat map with more rows or columns than this has no room for its values.
const LABELLED_SIDE: usize = 48;

/// The least of 1, 2, 5, 10, 20, … and their tenths that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powi(least.log10().floor() as i32);
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// The ticks that fit when neighbours are `pitch` apart and each label takes `room`.
pub fn spaced(axis: &Axis, pitch: f64, room: f64) -> impl Iterator<Item = (usize, &String)> {
    let step = round_step((room / pitch).max(1.0)) as usize;
    let is_round = |tick: &String| tick.parse::<i64>().is_ok_and(|number| number % step as i64 == 0);
    axis.ticks
        .iter()
        .enumerate()
        .skip(axis.ticks.iter().take(step).position(is_round).unwrap_or(0))
        .step_by(step)
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| TextShape::small(text).width()).fold(0.0, f64::max)
}

/// Evenly spaced heights, about `most` or fewer, from at or below the lowest reading to at or above the highest.
pub fn levels(chart: &Chart, most: f64) -> Vec<(f64, String)> {
    let Some((low, high)) = chart.extremes() else {
        return Vec::new();
    };
    if let ChartValue::Outcome(_) = low {
        let occurs = |outcome: Outcome| {
            chart
                .cells
                .iter()
                .flatten()
                .any(|cell| matches!(cell, ChartValue::Outcome(own) if *own == outcome))
        };
        let shown = Outcome::ALL
            .into_iter()
            .filter(|&outcome| !outcome.has_draw() || occurs(outcome));
        let mut all: Vec<_> = shown
            .map(|outcome| (ChartValue::Outcome(outcome).height(), outcome.to_string()))
            .collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        return all
            .into_iter()
            .filter(|level| (low.height()..=high.height()).contains(&level.0))
            .collect();
    }
    let are_whole = chart.cells.iter().flatten().all(|reading| reading.height().fract() == 0.0);
    let finest = if are_whole { 1.0 } else { 1e-9f64 }.max(high.height().abs() * 1e-9);
    let step = round_step(((high.height() - low.height()) / most).max(finest));
    let text = |height: f64| {
        if height.abs() < 1e12 {
            format!("{height:.*}", -step.log10().floor().min(0.0) as usize)
        } else {
            format!("{height:.2e}")
        }
    };
    let multiples = (low.height() / step).floor() as i64..=(high.height() / step).ceil() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .map(|height| (height, text(height)))
        .collect()
}

/// How far up the levels a height lies, from 0 to 1.
pub fn share(levels: &[(f64, String)], height: f64) -> f64 {
    match levels {
        [(low, _), .., (high, _)] => ((height - low) / (high - low)).clamp(0.0, 1.0),
        _ => 0.0,
    }
}

pub fn plot(chart: &Chart) -> Scene {
    let mut scene = Scene::default();
    let levels = levels(chart, 10.0);
    let count = chart.cells.len() as f64;
    let width = (count * 24.0).min(520.0);
    let height = (levels.len() as f64 * 26.0).min(240.0);
    let x = |index: usize| (index as f64 + 0.5) * (width - 10.0) / count + 5.0;
    let pitch = (width - 10.0) / count;
    let y = |level: f64| -12.0 - share(&levels, level) * (height - 22.0);
    for (level, text) in &levels {
        let rule = Shape::line([point(0.0, y(*level)), point(width, y(*level))], pen(Paint(Color::Ink, 0.15), 0.8));
        scene.add([
            rule,
            TextShape::small(text).anchored(Anchor::End).at(point(-6.0, y(*level))),
        ]);
    }
    for (index, tick) in spaced(&chart.columns, pitch, widest(&chart.columns.ticks) + 10.0) {
        let mark = Shape::line([point(x(index), 0.0), point(x(index), 4.0)], pen(SOFT, 1.0));
        scene.add([mark, TextShape::small(tick).at(point(x(index), 14.0))]);
    }
    scene.add([Shape::line(
        [point(0.0, -height), Point::default(), point(width, 0.0)],
        pen(SOFT, 1.0),
    )]);
    scene.add([TextShape::new(&chart.columns.name).at(point(width / 2.0, 32.0))]);
    let radius = (pitch * 0.5).clamp(0.9, 3.4);
    let dot = |(index, reading): (usize, &Option<ChartValue>)| {
        let centre = point(x(index), y(reading.as_ref()?.height()));
        Some(Shape::boxed(centre, point(radius, radius), radius, None, Some(Paint(Color::Blue, 1.0))))
    };
    scene.add(chart.cells.iter().enumerate().filter_map(dot));
    scene.add(
        chart
            .unfinished
            .iter()
            .map(|&index| TextShape::small(&Chart::UNFINISHED.to_string()).at(point(x(index), -12.0))),
    );
    scene
}

pub fn heat_map(chart: &Chart) -> Scene {
    let (mut scene, Some((low, high))) = (Scene::default(), chart.extremes()) else {
        return Scene::default();
    };
    let rows = chart.rows.ticks.len();
    let columns = chart.columns.ticks.len();
    let is_labelled = rows.max(columns) <= LABELLED_SIDE;
    let texts: Vec<String> = chart.cells.iter().flatten().map(ChartValue::text).collect();
    let side = if is_labelled { 22.0 } else { (600 / rows.max(columns)).max(3) as f64 };
    let cell = point(if is_labelled { (widest(&texts) + 8.0).max(side) } else { side }, side);
    let centre = |row: usize, column: usize| point((column as f64 + 0.5) * cell.x, (row as f64 + 0.5) * cell.y);
    let tile = |at: Point, half: Point, reading: &ChartValue| {
        let strength = (reading.height() - low.height()) / (high.height() - low.height()).max(1e-300);
        let fill = match reading {
            _ if reading.is_zero() => Paint(Color::Orange, 0.6),
            ChartValue::Outcome(Outcome::N) => Paint(Color::Ink, 0.06),
            ChartValue::Outcome(Outcome::L) => Paint(Color::Blue, 0.35),
            ChartValue::Outcome(Outcome::LD | Outcome::DL) => Paint(Color::Blue, 0.15),
            ChartValue::Outcome(Outcome::D) => Paint(Color::Ink, 0.3),
            ChartValue::Outcome(Outcome::RD | Outcome::DR) => Paint(Color::Red, 0.35),
            ChartValue::Outcome(_) => Paint(Color::Red, 0.75),
            ChartValue::Number(..) => Paint(Color::Blue, 0.06 + strength * if is_labelled { 0.6 } else { 0.9 }),
        };
        let dot = Shape::boxed(at, half * 0.5, half.x * 0.5, None, Some(INK));
        [Shape::boxed(at, half, 0.0, None, Some(fill))]
            .into_iter()
            .chain((reading.is_zero() && !is_labelled).then_some(dot))
    };
    for (index, reading) in chart.cells.iter().enumerate() {
        let (at, Some(reading)) = (centre(index / columns, index % columns), reading) else {
            continue;
        };
        let words = || {
            TextShape {
                paint: INK,
                is_bold: reading.is_zero(),
                ..TextShape::small(&reading.text())
            }
            .at(at)
        };
        let half = cell * 0.5 - point(0.5, 0.5) * f64::from(u8::from(is_labelled));
        scene.add(tile(at, half, reading).chain(is_labelled.then(words)));
    }
    for at in chart.unfinished.iter().map(|index| centre(index / columns, index % columns)) {
        scene.add([Shape::boxed(at, cell * 0.4, 0.0, Some(pen(SOFT, 0.8)), None)]);
        scene.add(is_labelled.then(|| TextShape::small(&Chart::UNFINISHED.to_string()).at(at)));
    }
    let across = spaced(&chart.columns, cell.x, widest(&chart.columns.ticks) + 6.0);
    scene.add(across.map(|(column, tick)| TextShape::small(tick).at(point(centre(0, column).x, -10.0))));
    let down = spaced(&chart.rows, cell.y, 16.0);
    scene.add(down.map(|(row, tick)| TextShape::small(tick).anchored(Anchor::End).at(point(-6.0, centre(row, 0).y))));
    let size = centre(rows, columns) - cell * 0.5;
    let row_name = TextShape::new(&chart.rows.name).anchored(Anchor::End);
    scene.add([row_name.at(point(-16.0 - widest(&chart.rows.ticks), size.y / 2.0))]);
    scene.add([TextShape::new(&chart.columns.name).at(point(size.x / 2.0, -28.0))]);
    if !is_labelled {
        let mut kinds: Vec<&ChartValue> = chart.cells.iter().flatten().collect();
        kinds.sort_by(|a, b| a.height().total_cmp(&b.height()));
        kinds.dedup_by_key(|reading| reading.height());
        let shown = kinds.len().min(8);
        for rank in 0..shown {
            let reading = kinds[rank * (kinds.len() - 1) / (shown - 1).max(1)];
            let at = point(size.x + 24.0, 8.0 + 18.0 * rank as f64);
            let words = TextShape::small(&reading.text())
                .anchored(Anchor::Start)
                .at(at + point(12.0, 0.0));
            scene.add(tile(at, point(7.0, 7.0), reading).chain([words]));
        }
    }
    scene
}
