//! One `tikzpicture`, for `\input`.

use super::rounded;
use super::scene::{Anchor, Geometry, Paint, Pen, Scene, Shape};
use crate::base::text::{printable, tex_escaped};
use crate::base::{Budget, Result};
use crate::picture::layout::Point;
use crate::picture::{Color, Picture};
use itertools::Itertools;

/// The text block of LaTeX's `article`, in points. A larger picture is shrunk to fit.
const PAGE: (f64, f64) = (345.0, 520.0);
const POINTS_PER_PIXEL: f64 = 0.75;

pub fn tikz(picture: &Picture, budget: &Budget) -> Result<String> {
    let (scene, size) = Scene::of(picture, budget)?;
    let unit = POINTS_PER_PIXEL.min(PAGE.0 / size.x).min(PAGE.1 / size.y);
    let mut lines = vec![r"\begin{tikzpicture}[x=1pt, y=-1pt, line cap=round, inner sep=0pt]".to_owned()];
    let colors = Color::BY_NAME.into_iter().map(|row| row.1).filter(|&color| color != Color::Ink);
    lines.extend(colors.map(|color| format!(r"\definecolor{{{}}}{{HTML}}{{{}}}", colour(color), color.hex())));
    for group in &scene.groups {
        budget.check()?;
        lines.extend(group.shapes.iter().filter_map(|shape| command(shape, unit)));
    }
    let body = lines.join("\n  ");
    let engine = if body.chars().all(|letter| letter <= 'ÿ') {
        ""
    } else {
        "% Labels in other alphabets also need LuaLaTeX or XeLaTeX, and a font that has them.\n"
    };
    Ok(format!(
        "% Drawn by ngame. Put \\usepackage{{tikz}} in the preamble, and \\input this file.\n{engine}{body}\n\\end{{tikzpicture}}%\n"
    ))
}

/// To `xcolor`, a dot is the colour of the text around.
fn colour(color: Color) -> String {
    if color == Color::Ink {
        ".".to_owned()
    } else {
        format!("ngame{color:?}")
    }
}

fn paint(role: &str, Paint(color, opacity): Paint) -> String {
    let opacity = if opacity < 1.0 {
        format!(", {role} opacity={}", rounded(opacity))
    } else {
        String::new()
    };
    format!("{role}={}{opacity}", colour(color))
}

fn command(shape: &Shape, unit: f64) -> Option<String> {
    let place = |at: &Point| format!("({},{})", rounded(at.x * unit), rounded(at.y * unit));
    let stroke = |pen: Pen| {
        let dashes = match pen.is_dashed {
            true if pen.width > 2.5 => {
                format!(", dash pattern=on {}pt off {}pt", rounded(6.0 * unit), rounded(7.0 * unit))
            }
            true => ", densely dashed".to_owned(),
            false => String::new(),
        };
        format!("{}, line width={}pt{dashes}", paint("draw", pen.paint), rounded(pen.width * unit))
    };
    let at = |index: usize| place(&shape.points[index]);
    let joined = || shape.points.iter().map(place).join(" -- ");
    Some(match &shape.geometry {
        Geometry::Box { pen: None, fill: None, .. } => return None,
        Geometry::Box { radius, pen, fill } => {
            let style = pen
                .map(stroke)
                .into_iter()
                .chain(fill.map(|fill| paint("fill", fill)))
                .join(", ");
            let size = shape.points[1] - shape.points[0];
            let corner = rounded(radius * unit);
            if size.x < 2.0 * radius + 0.01 {
                format!(r"\path[{style}] {} circle[radius={corner}pt];", place(&(shape.points[0] + size * 0.5)))
            } else {
                format!(r"\path[{style}, rounded corners={corner}pt] {} rectangle {};", at(0), at(1))
            }
        }
        Geometry::Line(pen) => format!(r"\path[{}] {};", stroke(*pen), joined()),
        Geometry::Curve(pen) => {
            format!(r"\path[{}] {} .. controls {} and {} .. {};", stroke(*pen), at(0), at(1), at(2), at(3))
        }
        Geometry::Polygon(fill) => format!(r"\path[{}] {} -- cycle;", paint("fill", *fill), joined()),
        Geometry::Text(words) if words.text.is_empty() && words.tex.is_none() => return None,
        Geometry::Text(words) => {
            let anchor = match words.anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
            };
            let baseline = place(&Point { y: shape.points[0].y + words.size * 0.33, ..shape.points[0] });
            let font = format!(r"\fontsize{{10}}{{12}}\selectfont{}", if words.is_bold { r"\bfseries" } else { "" });
            let text = words
                .tex
                .as_deref()
                .map_or_else(|| tex_escaped(&words.text), |tex| printable(tex).into_owned());
            let scale = words.size * unit / 10.0;
            let opacity = rounded(words.paint.1);
            let color = colour(words.paint.0);
            format!(
                r"\node[anchor={anchor}, scale={scale:.3}, text={color}, text opacity={opacity}, font={font}] at {baseline} {{{text}}};"
            )
        }
    })
}
