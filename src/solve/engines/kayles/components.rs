//! The components that moves leave of a board of any size, and keys that isomorphic ones mostly share.

use crate::base::Budget;
use crate::games::{Kayles, KaylesRules};
use crate::solve::kernel::ComponentEncoder;
use itertools::Itertools;

/// The most vertices that a board may have for `key`.
pub const MOST_KEYED: usize = u16::MAX as usize;
/// A denser board seldom falls apart before it is tiny.
pub const LARGEST_MEAN_DEGREE_TO_SPLIT: usize = 10;

/// Vertices in ascending order, whose nimber adds to those of the others: a component, or all of a misère position.
pub type Region = Vec<usize>;

pub struct Components<'a> {
    pub game: &'a Kayles,
    budget: &'a Budget,
    /// All false between uses.
    marks: Vec<bool>,
    encoder: Option<ComponentEncoder>,
}

impl<'a> Components<'a> {
    pub fn new(game: &'a Kayles, budget: &'a Budget) -> Self {
        Self {
            game,
            budget,
            marks: vec![false; game.alive.len()],
            encoder: None,
        }
    }

    /// The components of the position, after `choice` if there is one.
    pub fn after(&mut self, choice: Option<usize>) -> Vec<Region> {
        self.split(&self.game.alive.iter().positions(|&alive| alive).collect_vec(), choice)
    }

    /// The components that `choice` leaves of `vertices`, the largest last. Vertices that no move needs are left out.
    pub fn split(&mut self, vertices: &[usize], choice: Option<usize>) -> Vec<Region> {
        let game = self.game;
        let waiting = &mut self.marks;
        for &vertex in vertices.iter() {
            waiting[vertex] = true;
        }
        for vertex in choice.into_iter().flat_map(|choice| game.deleted_by(choice)) {
            waiting[vertex] = false;
        }
        let mut regions = Vec::new();
        for &first in vertices {
            let mut region = Vec::from_iter(std::mem::take(&mut waiting[first]).then_some(first));
            let mut done = 0;
            while let Some(&vertex) = region.get(done) {
                let near = game.graph.leaving(vertex).iter().map(|out| out.to());
                region.extend(near.filter(|&to| std::mem::take(&mut waiting[to])));
                done += 1;
            }
            if done > 1 || done == 1 && (game.rules == KaylesRules::Node || game.edge_between(first, first).is_some()) {
                region.sort_unstable();
                regions.push(region);
            }
        }
        regions.sort_by_key(Vec::len);
        regions
    }

    /// Equal keys mean equal games, on this board and on any other with the same rules.
    pub fn key(&mut self, component: &[usize]) -> Vec<u64> {
        let game = self.game;
        let members = self.trimmed(component);
        let encoder = self.encoder.get_or_insert_with(|| {
            let vertices = 0..game.alive.len();
            let near = |vertex| game.graph.neighbors(vertex).into_iter().filter(move |&other| other != vertex);
            let has_loop = |vertex| game.rules == KaylesRules::Arc && game.edge_between(vertex, vertex).is_some();
            let colors = vertices.clone().map(|vertex| has_loop(vertex).into()).collect_vec();
            ComponentEncoder::of_lists(
                vertices.map(|vertex| near(vertex).map(|other| other as u32)),
                &colors,
                self.budget,
            )
        });
        encoder.whole_key(members.into_iter().map(|vertex| vertex as u32))
    }

    /// The same game on fewer vertices: in Arc Kayles, only one leaf of a vertex can ever be taken.
    fn trimmed(&mut self, component: &[usize]) -> Region {
        if self.game.rules == KaylesRules::Node {
            return component.to_vec();
        }
        for &vertex in component.iter() {
            self.marks[vertex] = true;
        }
        let stem_of = |vertex: usize| {
            let near = self.game.graph.leaving(vertex).iter().map(|out| out.to());
            near.filter(|&to| self.marks[to])
                .all_equal_value()
                .ok()
                .filter(|&stem| stem != vertex)
        };
        let mut stems = rustc_hash::FxHashSet::default();
        let kept = component
            .iter()
            .copied()
            .filter(|&vertex| stem_of(vertex).is_none_or(|stem| stems.insert(stem)));
        let kept = kept.collect();
        for &vertex in component.iter() {
            self.marks[vertex] = false;
        }
        kept
    }
}

pub fn choices_in(game: &Kayles, region: &[usize]) -> Vec<usize> {
    match game.rules {
        KaylesRules::Node => region.to_vec(),
        KaylesRules::Arc => edges_within(game, region).map(|(_, _, edge)| edge).collect(),
    }
}

/// Each edge inside `region`: the places of its ends there, and its number in the graph.
pub fn edges_within(game: &Kayles, region: &[usize]) -> impl Iterator<Item = (usize, usize, usize)> {
    region.iter().enumerate().flat_map(move |(tail, &vertex)| {
        let later = game.graph.leaving(vertex).iter().filter(move |out| out.to() >= vertex);
        later.filter_map(move |out| Some((tail, region.binary_search(&out.to()).ok()?, out.edge())))
    })
}
