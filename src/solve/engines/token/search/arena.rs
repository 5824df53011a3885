//! The *arena*: the reachable part of a token game, numbered afresh, with nothing left of its ruleset but the links.
//!
//! The token stands on *places*, and the sticks lie on *sites*, which are vertices in some rulesets and edges in others. A
//! *step* from a place takes sticks at one site, and leads to another place. In these terms one search serves them all.

use crate::base::{Result, limits};
use crate::games::token::{TokenGame, TokenRules};
use crate::solve::engines::token::reach::{Reach, moves_onto_sites, open_links};
use rustc_hash::FxHashMap;

pub const ABSENT: u32 = u32::MAX;

/// Where the heaps are, which decides what a search may assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sites {
    /// On the place that a link leads to. A site has the number of its place.
    Arrivals,
    /// On the place that a link leaves. A site has the number of its place.
    Departures,
    Arcs,
    Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub site: u32,
    pub to: u32,
}

pub struct Arena {
    pub sites: Sites,
    /// In Edge Geography parallel edges are one site, and a move takes just one of its sticks.
    pub takes_one: bool,
    /// The most sticks that each site can hold.
    pub heaps: Vec<u32>,
    first: Vec<u32>,
    steps: Vec<Step>,
}

/// The place of each vertex of a game and the site of each of its heaps, or `ABSENT`.
pub struct Numbering {
    pub places: Vec<u32>,
    pub sites: Vec<u32>,
}

impl Arena {
    /// An arena with no places yet.
    pub fn new(sites: Sites, heaps: Vec<u32>) -> Self {
        let mut first = Vec::with_capacity(heaps.len() + 2);
        first.push(0);
        Self {
            sites,
            takes_one: false,
            first,
            steps: Vec::with_capacity(4 * heaps.len()),
            heaps,
        }
    }

    pub fn of(reach: &Reach<'_>) -> Result<(Self, Numbering)> {
        let game = reach.game;
        let mut places = vec![ABSENT; game.graph.vertex_count()];
        for (&vertex, place) in reach.places.iter().zip(0..) {
            places[vertex] = place;
        }
        let (sites, site_count) = if game.rules.sites_are_edges() {
            number_edges(reach)
        } else {
            (places.clone(), reach.places.len())
        };
        let mut heaps = vec![0; site_count];
        for site in reach.live_sites() {
            let refusal = |error: crate::base::Error| error.with_advice("no theorem answers this for larger heaps");
            heaps[sites[site] as usize] += limits::SEARCHED_HEAP.admit(&game.heaps[site]).map_err(refusal)? as u32;
        }
        let mut arena = Self {
            takes_one: game.rules == TokenRules::EdgeGeography,
            ..Self::new(sites_of(game), heaps)
        };
        let mut steps = Vec::new();
        for &from in &reach.places {
            reach.budget.check()?;
            steps.extend(open_links(game, from).map(|link| Step { site: sites[link.site], to: places[link.to] }));
            arena.add_place(&mut steps);
        }
        Ok((arena, Numbering { places, sites }))
    }

    /// Adds a place with these steps from it, and empties the list.
    pub fn add_place(&mut self, steps: &mut Vec<Step>) {
        steps.sort_unstable();
        steps.dedup();
        self.steps.append(steps);
        self.first.push(self.steps.len() as u32);
    }

    pub fn places(&self) -> std::ops::Range<u32> {
        0..self.first.len() as u32 - 1
    }

    #[inline]
    pub fn steps_from(&self, place: u32) -> &[Step] {
        &self.steps[self.first[place as usize] as usize..self.first[place as usize + 1] as usize]
    }

    pub fn steps(&self) -> impl Iterator<Item = (u32, Step)> {
        self.places()
            .flat_map(|from| self.steps_from(from).iter().map(move |&step| (from, step)))
    }

    /// Whether the step takes more sticks where the last move took some. In normal play no winner needs that.
    #[inline]
    pub fn is_stay(&self, from: u32, step: Step) -> bool {
        self.sites == Sites::Arrivals && step.to == from
    }

    pub fn stick_count(&self) -> usize {
        self.heaps.iter().fold(0, |total, &heap| total.saturating_add(heap as usize))
    }

    /// For each site of Edge Geography, the one whose edges lead straight back: itself for loops and undirected edges.
    pub fn opposites(&self) -> Vec<u32> {
        let by_ends: FxHashMap<_, _> = self.steps().map(|(from, step)| ((from, step.to), step.site)).collect();
        let mut opposites = vec![ABSENT; self.heaps.len()];
        for (from, step) in self.steps() {
            opposites[step.site as usize] = by_ends.get(&(step.to, from)).copied().unwrap_or(ABSENT);
        }
        opposites
    }
}

fn sites_of(game: &TokenGame) -> Sites {
    match game.rules {
        _ if moves_onto_sites(game) => Sites::Arrivals,
        TokenRules::RemoveFirst => Sites::Departures,
        _ if game.graph.is_directed() => Sites::Arcs,
        _ => Sites::Edges,
    }
}

fn number_edges(reach: &Reach<'_>) -> (Vec<u32>, usize) {
    let game = reach.game;
    let mut count = 0;
    let mut sites = vec![ABSENT; game.heaps.len()];
    let mut by_ends = FxHashMap::default();
    for edge in reach.live_sites() {
        let (tail, head) = game.graph.ends(edge);
        let ends = if game.graph.is_directed() {
            (tail, head)
        } else {
            (tail.min(head), tail.max(head))
        };
        sites[edge] = if game.rules.has_heaps() {
            count
        } else {
            *by_ends.entry(ends).or_insert(count)
        };
        count += u32::from(sites[edge] == count);
    }
    (sites, count as usize)
}
