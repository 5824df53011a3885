//! The packed search of one region, kept so that it also answers for whatever play leaves of that region.

use super::components::{Region, edges_within};
use super::packed::{self, KaylesProver, Subgraph};
use crate::base::Result;
use crate::games::{Kayles, KaylesRules};
use crate::graph::Graph;
use crate::solve::solver::{Solver, Strategy};
use itertools::Itertools;
use std::sync::Arc;

pub struct RegionSearch {
    graph: Arc<Graph>,
    settings: (KaylesRules, bool, Strategy),
    region: Region,
    prover: Box<dyn KaylesProver>,
}

impl RegionSearch {
    /// Gives `question` a prover, and the vertices that `region` has there.
    pub fn ask<T>(
        game: &Kayles,
        is_misere: bool,
        region: &Region,
        solver: &Solver,
        question: impl FnOnce(&mut dyn KaylesProver, &[u32]) -> Result<T>,
    ) -> Result<T> {
        let cache = solver.searches();
        let settings = (game.rules, is_misere, solver.strategy());
        let serves = |kept: &Self| kept.settings == settings && kept.part(region).is_some() && kept.graph == game.graph;
        let mut search = match cache.take(serves) {
            Some(kept) => kept,
            None => Box::new(Self::new(game, is_misere, region, solver)?),
        };
        let part = search.part(region).expect("the search was chosen to hold the region");
        let answer = question(&mut *search.prover, &part)?;
        if search.prover.positions() >= solver.budget().tuning().kayles_positions_worth_keeping as u64 {
            cache.put(search, solver.budget());
        }
        Ok(answer)
    }

    /// The choices in `region`, in the order that a new search would try them.
    pub fn promising_choices(game: &Kayles, is_misere: bool, region: &Region, solver: &Solver) -> Result<Vec<usize>> {
        let moves = Self::new(game, is_misere, region, solver)?
            .prover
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
        let prover = packed::prover(&subgraph, solver.budget())?;
        Ok(Self {
            graph: game.graph.clone(),
            settings: (rules, is_misere, strategy),
            region: region.clone(),
            prover,
        })
    }

    fn part(&self, region: &Region) -> Option<Vec<u32>> {
        region
            .iter()
            .map(|vertex| Some(self.region.binary_search(vertex).ok()? as u32))
            .collect()
    }
}
