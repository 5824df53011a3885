//! The packed search of one region, kept so that it also answers for whatever play leaves of that region.

use super::components::{Region, edges_within};
use super::packed::{self, PackedSearch, Subgraph};
use crate::base::Result;
use crate::games::{Kayles, KaylesRules};
use crate::graph::Graph;
use crate::solve::solver::{Solver, Strategy};
use itertools::Itertools;
use std::sync::Arc;

/// What a kept search must share with a question to answer it, besides the graph.
#[derive(PartialEq)]
struct Settings {
    rules: KaylesRules,
    is_misere: bool,
    strategy: Strategy,
}

pub struct RegionSearch {
    graph: Arc<Graph>,
    settings: Settings,
    region: Region,
    packed: Box<dyn PackedSearch>,
}

impl RegionSearch {
    /// Gives `question` a search, and the places that `region` has there.
    pub fn ask<T>(
        game: &Kayles,
        is_misere: bool,
        region: &Region,
        solver: &Solver,
        question: impl FnOnce(&mut dyn PackedSearch, &[u32]) -> Result<T>,
    ) -> Result<T> {
        let cache = solver.searches();
        let settings = Settings { rules: game.rules, is_misere, strategy: solver.strategy() };
        let serves =
            |kept: &Self| kept.settings == settings && kept.places_of(region).is_some() && kept.graph == game.graph;
        let mut search = match cache.take(serves) {
            Some(kept) => kept,
            None => Box::new(Self::new(game, is_misere, region, solver)?),
        };
        let part = search.places_of(region).expect("the search was chosen to hold the region");
        let answer = question(&mut *search.packed, &part)?;
        if search.packed.positions() >= solver.budget().tuning().kayles_positions_worth_keeping as u64 {
            cache.put(search, solver.budget());
        }
        Ok(answer)
    }

    /// The choices in `region`, in the order that a new search would try them.
    pub fn promising_choices(game: &Kayles, is_misere: bool, region: &Region, solver: &Solver) -> Result<Vec<usize>> {
        let moves = Self::new(game, is_misere, region, solver)?
            .packed
            .moves(&(0..region.len() as u32).collect_vec());
        let choice = |[tail, head]: [usize; 2]| match game.rules {
            KaylesRules::Node => tail,
            KaylesRules::Arc => game.edge_between(tail, head).expect("the ends of a move are those of an edge"),
        };
        Ok(moves
            .iter()
            .map(|ends| choice(ends.map(|end| region[usize::from(end)])))
            .collect())
    }

    fn new(game: &Kayles, is_misere: bool, region: &Region, solver: &Solver) -> Result<Self> {
        let rules = game.rules;
        let strategy = solver.strategy();
        let edges = edges_within(game, region).map(|(tail, head, _)| (tail, head)).collect_vec();
        let subgraph = Subgraph {
            rules,
            is_misere,
            may_pair: strategy == Strategy::Best,
            order: region.len(),
            edges: &edges,
        };
        let packed_search = packed::search(&subgraph, solver.budget())?;
        Ok(Self {
            graph: game.graph.clone(),
            settings: Settings { rules, is_misere, strategy },
            region: region.clone(),
            packed: packed_search,
        })
    }

    /// Where the vertices of `region` stand in this search, if all of them do.
    fn places_of(&self, region: &Region) -> Option<Vec<u32>> {
        region
            .iter()
            .map(|vertex| Some(self.region.binary_search(vertex).ok()? as u32))
            .collect()
    }
}
