//! Undirected Vertex NimG (remove first). One pass by increasing heap tells who wins with the token on each vertex.

use super::{Proof, Theorem, at_least, exactly, vertex_name};
use crate::base::{Count, Result, TextTable};
use crate::games::token::{Link, TokenRules};
use crate::solve::engines::token::reach::Reach;
use crate::solve::solver::Method;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("comparing neighbouring heaps (Duchêne and Renault)", "heap order"),
    applies: |reach| reach.game.rules == TokenRules::RemoveFirst && !reach.game.graph.is_directed(),
    prove,
};

/// Who wins with the token on a vertex, and why.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Loses,
    /// It has a loop or an empty neighbour.
    WinsAtOnce,
    /// Its neighbour that loses with the smallest heap, which is smaller than its own.
    WinsBy(usize),
}

struct Standings<'a> {
    reach: &'a Reach<'a>,
    by_vertex: Vec<Standing>,
}

fn prove<'a>(reach: &'a Reach<'a>) -> Result<Box<dyn Proof + 'a>> {
    let graph = &reach.game.graph;
    let heaps = &reach.game.heaps;
    let mut by_vertex = vec![Standing::Loses; graph.vertex_count()];
    let mut vertices: Vec<usize> = reach.live_sites().collect();
    vertices.sort_by_key(|&vertex| &heaps[vertex]);
    for vertex in vertices {
        reach.budget.check()?;
        let neighbors = || graph.leaving(vertex).iter().map(|out| out.to());
        let losing = neighbors().filter(|&other| heaps[other] < heaps[vertex] && by_vertex[other] == Standing::Loses);
        by_vertex[vertex] = if neighbors().any(|other| other == vertex || heaps[other].is_zero()) {
            Standing::WinsAtOnce
        } else {
            losing
                .min_by_key(|&other| &heaps[other])
                .map_or(Standing::Loses, Standing::WinsBy)
        };
    }
    Ok(Box::new(Standings { reach, by_vertex }))
}

impl Proof for Standings<'_> {
    /// The step must be to a vertex that loses, and must not leave behind one that loses with a smaller heap.
    fn winning_leaves(&self, Link { site, to }: Link) -> Result<Option<RangeInclusive<Count>>> {
        let heaps = &self.reach.game.heaps;
        Ok(match (self.by_vertex[site], self.by_vertex[to]) {
            _ if to == site => Some(exactly(Count::ZERO)),
            (Standing::WinsAtOnce, Standing::Loses) => at_least(u8::from(!heaps[to].is_zero()).into(), &heaps[site]),
            (Standing::WinsBy(least), Standing::Loses) => {
                at_least(&heaps[least] + u8::from(heaps[to] != heaps[least]), &heaps[site])
            }
            _ => None,
        })
    }

    fn witness(&self) -> Result<Vec<TextTable>> {
        let mut sheet =
            TextTable::new("The outcome with the token on each vertex", &["vertex", "heap", "outcome", "why"]);
        for &vertex in &self.reach.places {
            let heap = &self.reach.game.heaps[vertex];
            sheet.push(|| {
                let (outcome, why) = match self.by_vertex[vertex] {
                    Standing::Loses if heap.is_zero() => ("P", "it is empty".to_owned()),
                    Standing::Loses => ("P", "no neighbour with a smaller heap is P".to_owned()),
                    Standing::WinsAtOnce => ("N", "it has a loop or an empty neighbour".to_owned()),
                    Standing::WinsBy(other) => {
                        ("N", format!("{} has a smaller heap and is P", vertex_name(self.reach, other)))
                    }
                };
                vec![
                    vertex_name(self.reach, vertex),
                    heap.to_string(),
                    outcome.to_owned(),
                    why,
                ]
            });
        }
        Ok(vec![sheet])
    }
}
