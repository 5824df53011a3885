//! Points of the plane, with y growing downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    /// The unit vector that a clock's hand shows after this part of a turn.
    pub fn on_clock(turns: f64) -> Self {
        let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
        point(sine, -cosine)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length 1. The zero vector points to the right.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length < 1e-9 { point(1.0, 0.0) } else { self * (1.0 / length) }
    }

    /// A quarter turn anticlockwise.
    pub fn left(self) -> Self {
        point(self.y, -self.x)
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let span = to - from;
        let along = ((self - from).dot(span) / span.dot(span).max(1e-9)).clamp(0.0, 1.0);
        (self - from - span * along).length()
    }

    /// The top left and bottom right corners of the box around some points.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> (Self, Self) {
        let widen = |(low, high): (Self, Self), (at, _): (Self, Self)| {
            (point(low.x.min(at.x), low.y.min(at.y)), point(high.x.max(at.x), high.y.max(at.y)))
        };
        points.into_iter().map(|at| (at, at)).reduce(widen).unwrap_or_default()
    }

    /// The middle of the widest angle between `directions`. With none, it is up.
    pub fn widest_gap(directions: &[Self]) -> Self {
        let nearness = |way: &Self| directions.iter().map(|taken| (way.dot(taken.unit()) * 1e6) as i64).max();
        (0..24)
            .map(|step| Self::on_clock(f64::from(step) / 24.0))
            .min_by_key(nearness)
            .unwrap_or_default()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}
