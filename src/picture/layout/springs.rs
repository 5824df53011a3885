//! Places for any connected graph.
//!
//! First the distances on the page are made to follow the distances in the graph. Their mismatch is the *stress* of Kamada and
//! Kawai, and it is lowered one pair of vertices at a time, by the stochastic gradient descent of Zheng, Pawar and Goodman.
//! Then single vertices move, to undo crossings and to get clear of edges.

use super::{CLEARANCE, Point, SimpleGraph, point};
use crate::base::{Budget, Result};
use fastrand::Rng;
use itertools::Itertools;

/// About how many pairs of edges or vertices are compared in one round of all the attempts.
const EFFORT: usize = 120_000;
const CROSSING_COST: f64 = 1.2;
/// A vertex would like to be this far from the edges of others.
const EDGE_CLEARANCE: f64 = 0.5;

struct Springs<'a> {
    simple: &'a SimpleGraph,
    distances: Vec<Vec<u32>>,
    random: Rng,
    places: Vec<Point>,
}

pub(super) fn places(simple: &SimpleGraph, budget: &Budget) -> Result<Vec<Point>> {
    let order = simple.order();
    let distances = (0..order).map(|vertex| simple.distances(vertex)).collect();
    let mut springs = Springs {
        simple,
        distances,
        random: Rng::with_seed(1),
        places: Vec::new(),
    };
    let attempts = (EFFORT / (order + simple.edges.len()).pow(2)).min(8);
    let mut best = (f64::INFINITY, Vec::new());
    for _ in 0..attempts.max(1) {
        springs.relax(budget)?;
        if attempts > 0 {
            springs.untangle(budget)?;
        }
        let cost = (0..order).map(|vertex| springs.cost(vertex)).sum();
        if cost < best.0 {
            best = (cost, springs.places.clone());
        }
    }
    Ok(levelled(&best.1))
}

impl Springs<'_> {
    fn nudge(&mut self) -> Point {
        point(self.random.f64() - 0.5, self.random.f64() - 0.5)
    }

    fn relax(&mut self, budget: &Budget) -> Result<()> {
        let order = self.simple.order();
        self.places = (0..order).map(|_| self.nudge()).collect();
        let mut pairs = (0..order).flat_map(|v| (0..v).map(move |u| (u, v))).collect_vec();
        let mut rate = f64::from(self.distances.iter().flatten().copied().max().unwrap_or(1)).powi(2);
        while rate > 0.01 {
            budget.check()?;
            // `Rng::shuffle` draws other numbers where `usize` has 32 bits.
            for at in 1..pairs.len() {
                pairs.swap(at, self.random.u32(..=at as u32) as usize);
            }
            for &(u, v) in &pairs {
                let wanted = f64::from(self.distances[u][v]);
                let apart = self.places[v] - self.places[u];
                let pull = apart.unit() * ((apart.length() - wanted) / 2.0 * (rate / (wanted * wanted)).min(1.0));
                (self.places[u], self.places[v]) = (self.places[u] + pull, self.places[v] - pull);
            }
            rate *= if order > 300 { 0.7 } else { 0.88 };
        }
        Ok(())
    }

    fn untangle(&mut self, budget: &Budget) -> Result<()> {
        let mut reach = 3.5;
        while reach > 0.03 {
            for vertex in 0..self.places.len() {
                budget.check()?;
                let mut least = self.cost(vertex);
                for _ in 0..5 {
                    let before = self.places[vertex];
                    self.places[vertex] = before + self.nudge() * reach;
                    match self.cost(vertex) {
                        cost if cost < least => least = cost,
                        _ => self.places[vertex] = before,
                    }
                }
            }
            reach *= 0.92;
        }
        Ok(())
    }

    /// All the ugliness that depends on where `vertex` is.
    fn cost(&self, vertex: usize) -> f64 {
        let places = &self.places;
        let here = self.places[vertex];
        let crowding = |gap: f64, wanted: f64| 12.0 * (wanted - gap).max(0.0).powi(2);
        let mut cost = 0.0;
        for other in (0..places.len()).filter(|&other| other != vertex) {
            let gap = (places[other] - here).length();
            let wanted = f64::from(self.distances[vertex][other]);
            cost += (gap / wanted - 1.0).powi(2) + crowding(gap, CLEARANCE * 1.2);
            for &near in self.simple.neighbors[vertex].iter().filter(|&&near| near != other) {
                cost += crowding(places[other].distance_to_segment(here, places[near]), EDGE_CLEARANCE);
            }
        }
        for &(u, v) in self.simple.edges.iter().filter(|&&(u, v)| u != vertex && v != vertex) {
            let crosses =
                |&&near: &&usize| near != u && near != v && cross([here, places[near]], [places[u], places[v]]);
            cost += crowding(here.distance_to_segment(places[u], places[v]), EDGE_CLEARANCE)
                + CROSSING_COST * self.simple.neighbors[vertex].iter().filter(crosses).count() as f64;
        }
        cost
    }
}

pub(super) fn cross(one: [Point; 2], other: [Point; 2]) -> bool {
    let splits = |[from, to]: [Point; 2], [a, b]: [Point; 2]| {
        let normal = (to - from).left();
        normal.dot(a - from) * normal.dot(b - from) < 0.0
    };
    splits(one, other) && splits(other, one)
}

/// The same places, turned so that they are widest from left to right, with the first vertex to the upper left.
fn levelled(places: &[Point]) -> Vec<Point> {
    let centre = places.iter().fold(Point::default(), |sum, &place| sum + place) * (1.0 / places.len() as f64);
    let centred = || places.iter().map(|&place| place - centre);
    let stretch = |axis: Point| {
        centred()
            .fold(Point::default(), |sum, place| sum + place * place.dot(axis))
            .unit()
    };
    let axis = (0..50).fold(point(0.8, 0.6), |axis, _| stretch(axis));
    let facing = |axis: Point| {
        if (places[0] - centre).dot(axis) > 0.0 { axis * -1.0 } else { axis }
    };
    centred()
        .map(|place| point(place.dot(facing(axis)), place.dot(facing(axis.left()))))
        .collect()
}
