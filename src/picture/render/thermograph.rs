//! A thermograph, as shapes and for the terminal. As in the books, the tax grows upwards and values to the left.

use super::scene::{Anchor, INK, Paint, Pen, SOFT, Scene, Shape, TextShape, pen};
use crate::base::text::abbreviated;
use crate::cgt::{Player, Thermograph};
use crate::picture::layout::{Point, point};
use crate::picture::{Color, Words};
use dashu_base::Abs;
use dashu_ratio::RBig;
use itertools::Itertools;

/// The pixels from the mast to the furthest corner, across or up.
const REACH: f64 = 150.0;
const MAST: f64 = 40.0;
const TEXT_ROWS: u8 = 8;

struct Corner {
    /// From the foot of the mast, within 1 across and up.
    at: Point,
    tax: Words,
    stop: Words,
}

/// A number, with a true minus sign in TeX.
fn figures(number: &RBig) -> Words {
    let plain = abbreviated(&number.to_string(), 12);
    Words { tex: plain.is_ascii().then(|| format!("${plain}$")), plain }
}

fn corners(Thermograph { walls, mean, .. }: &Thermograph) -> [Vec<Corner>; 2] {
    let sizes = walls
        .iter()
        .flatten()
        .flat_map(|(tax, stop)| [tax.clone().abs(), (stop - mean).abs()]);
    let unit = sizes.max().filter(|size| !size.is_zero()).unwrap_or(RBig::ONE);
    let share = |size: RBig| (size / &unit).to_f64().value();
    let corner = |(tax, stop): &(RBig, RBig)| Corner {
        at: point(share(mean - stop), share(-tax)),
        tax: figures(tax),
        stop: figures(stop),
    };
    walls.each_ref().map(|wall| wall.iter().map(corner).collect())
}

pub fn scene(thermograph: &Thermograph) -> Scene {
    let walls = corners(thermograph);
    let mut scene = Scene::default();
    let all = || walls.iter().flatten();
    let (low, high) = Point::bounds(all().map(|corner| corner.at * REACH));
    let left = low.x - 24.0;
    let right = high.x + 24.0;
    let top = low.y - MAST;
    let guide = Pen { is_dashed: true, ..pen(Paint(Color::Ink, 0.3), 0.8) };
    scene.add([Shape::line(
        [point(left, top), point(left, 0.0), point(right, 0.0)],
        pen(SOFT, 1.0),
    )]);
    // The feet and the mast come first, and a label that would touch an earlier one is left out.
    let mut across = Vec::<(f64, f64)>::new();
    let mut up = Vec::<f64>::new();
    for corner in walls
        .iter()
        .flat_map(|wall| wall.first().into_iter().chain(wall.last()))
        .chain(all())
    {
        let at = corner.at * REACH;
        let stop = TextShape::small("").saying(&corner.stop);
        if across
            .iter()
            .all(|(x, width)| (x - at.x).abs() > (width + stop.width()) / 2.0 + 4.0)
        {
            across.push((at.x, stop.width()));
            scene.add([Shape::line([at, point(at.x, 4.0)], guide), stop.at(point(at.x, 14.0))]);
        }
        if up.iter().all(|y| (y - at.y).abs() > 12.0) {
            up.push(at.y);
            let tax = TextShape::small("")
                .saying(&corner.tax)
                .anchored(Anchor::End)
                .at(point(left - 7.0, at.y));
            scene.add([Shape::line([point(left - 4.0, at.y), at], guide), tax]);
        }
    }
    for (player, wall) in Player::BOTH.into_iter().zip(&walls).filter(|(_, wall)| wall.len() > 1) {
        let points = wall.iter().map(|corner| corner.at * REACH).collect_vec();
        scene.add([Shape::line(points, pen(Paint(Color::of(Some(player)), 1.0), 2.2))]);
    }
    scene.add([Shape::line([point(0.0, low.y), point(0.0, top)], pen(INK, 2.2))]);
    scene
}

pub fn text(thermograph: &Thermograph) -> Vec<String> {
    let walls = corners(thermograph);
    let (low, _) = Point::bounds(walls.iter().flatten().map(|corner| corner.at));
    let column = |x: f64| ((x - low.x) * 2.0 * f64::from(TEXT_ROWS)).round() as usize;
    let mut lines = vec![format!("{:>1$}", '│', column(0.0) + 1)];
    let rows = (-low.y * f64::from(TEXT_ROWS)).round() as u8;
    for row in (0..rows).rev() {
        let y = low.y * (f64::from(row) + 0.5) / f64::from(rows);
        let mut line = vec![' '; column(1.0) + 1];
        for (below, above) in walls
            .iter()
            .flat_map(|wall| wall.iter().map(|corner| corner.at).tuple_windows())
        {
            if above.y <= y && y < below.y {
                let x = below.x + (above.x - below.x) * (y - below.y) / (above.y - below.y);
                line[column(x)] = if above.x == below.x {
                    '│'
                } else if above.x > below.x {
                    '╱'
                } else {
                    '╲'
                };
            }
        }
        lines.push(String::from_iter(line));
    }
    let listed = |wall: &[Corner]| {
        wall.iter()
            .map(|corner| format!("{} at tax {}", corner.stop.plain, corner.tax.plain))
            .join(", ")
    };
    lines.extend(
        Player::BOTH
            .into_iter()
            .zip(&walls)
            .map(|(player, wall)| format!("{player}'s wall: {}", listed(wall))),
    );
    lines
}
