//! A line of play as numbered arrows: along the token's way, or else pointing at where each move is made.

use super::diagram::{Curve, TakenPlaces, VertexOutline, on_curve, player_pen, stroke};
use super::scene::{Shape, TextShape};
use crate::picture::layout::{Point, point};
use crate::picture::{Diagram, SiteState};

/// How much longer the edges are made for the arrows.
pub const ROOM: f64 = 22.0;
const POINTER_LENGTH: f64 = 20.0;

fn bent(from: Point, to: Point, bulge: f64) -> Curve {
    let span = to - from;
    let lift = (to - from).unit().left() * (bulge * 4.0 / 3.0);
    [
        from,
        from + span * (1.0 / 3.0) + lift,
        from + span * (2.0 / 3.0) + lift,
        to,
    ]
}

pub fn shapes(diagram: &Diagram, pills: &[VertexOutline], edges: &[Curve], taken: &mut TakenPlaces) -> Vec<Shape> {
    let dot = |centre, radius| VertexOutline { centre, half: point(radius, radius) };
    let target = |site: &str| {
        let is_site = |state: &SiteState| state.site == site;
        let on_edge = || {
            diagram
                .edges
                .iter()
                .position(is_site)
                .map(|edge| dot(on_curve(&edges[edge], 0.5), 1.0))
        };
        diagram
            .vertices
            .iter()
            .position(is_site)
            .map(|vertex| pills[vertex])
            .or_else(on_edge)
    };
    let mut shapes = Vec::new();
    let mut arrows = Vec::new();
    for (index, step) in diagram.steps.iter().enumerate() {
        let Some(head) = target(&step.site) else { continue };
        let repeats = diagram.steps[..index]
            .iter()
            .filter(|other| (other.from, &other.site) == (step.from, &step.site));
        let way = step
            .from
            .map(|from| (pills[from], bent(pills[from].centre, head.centre, 15.0 + 20.0 * repeats.count() as f64)));
        for (_, curve) in way.iter() {
            taken.take_curve(curve);
        }
        arrows.push((index + 1, player_pen(step.player, 1.6), head, way));
    }
    // The numbers come last, so that they keep off all the arrows.
    for (number, pen, head, way) in arrows {
        let words = TextShape {
            paint: pen.paint,
            is_bold: true,
            ..TextShape::small(&number.to_string())
        };
        let half = point(words.width() / 2.0 + 1.0, 6.0);
        let (place, tail, curve) = match way {
            Some((tail, curve)) => (taken.beside_edge(&curve, half), tail, curve),
            None => {
                let reach = VertexOutline {
                    half: head.half + point(POINTER_LENGTH, POINTER_LENGTH),
                    ..head
                };
                let place = taken.beside_vertex(reach, half, 14);
                let curve = bent(place, head.centre, 0.0);
                taken.take_curve(&curve);
                (place, dot(place, half.x.max(4.0)), curve)
            }
        };
        shapes.extend(stroke(&curve, [(tail, 4.0), (head, 3.0)], true, pen, pills));
        shapes.push(words.at(place));
    }
    shapes
}
