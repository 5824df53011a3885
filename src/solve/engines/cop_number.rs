//! The cop number of a graph (Aigner and Fromme), by retrograde analysis with the robber as the piece.
//!
//! The cops of one turn move one at a time, which keeps the moves of a state few. They are all alike, so those who have
//! moved are kept in order, and so are the rest.

use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::graph::{Board, Graph};
use crate::solve::kernel::{CyclicSpace, Listing, Piece, Retrograde, Step};
use itertools::Itertools;
use smallvec::SmallVec;

const COPS: Player = Player::Left;
const ROBBER: Player = Player::Right;

/// The indices of the robber's steps.
const WAITS: u32 = 0;
const RUNS: u32 = 1;

/// A graph that needs a larger dominating set seldom needs so many cops.
const MOST_COPS_BY_DOMINATION: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Cops {
    vertices: SmallVec<[u32; 4]>,
    /// How many of the first have moved in this turn. Once all have, it is the robber's.
    moved: usize,
}

struct Chase<'a>(&'a Graph);

impl CyclicSpace<Cops> for Chase<'_> {
    fn list(&self, states: &[Cops], listing: &mut Listing<Cops>, _: &Budget) -> Result<()> {
        let mut occupied = vec![0; self.0.vertex_count().div_ceil(64)];
        for cops in states {
            let Some(&from) = cops.vertices.get(cops.moved) else {
                occupied.fill(0);
                for &vertex in &cops.vertices {
                    occupied[vertex as usize / 64] |= 1 << (vertex % 64);
                }
                listing.add_state(ROBBER);
                listing.end_at(&occupied, Some(COPS));
                listing.add_move(Cops { moved: 0, ..cops.clone() }, RUNS);
                continue;
            };
            listing.add_state(COPS);
            let neighbors = self.0.leaving(from as usize).iter().map(|edge| edge.to() as u32);
            for to in neighbors.chain([from]) {
                let mut next = Cops { moved: cops.moved + 1, ..cops.clone() };
                next.vertices[cops.moved] = to;
                next.vertices[..next.moved].sort_unstable();
                listing.add_move(next, WAITS);
            }
        }
        Ok(())
    }
}

/// The fewest cops that catch the robber. On a digraph, all follow the arcs forwards.
pub fn cop_number<H: Clone>(board: &Board<H>, budget: &Budget) -> Result<usize> {
    let mut total = 0;
    for component in board.components() {
        total += if component.graph.is_directed() {
            fewest_cops(1, &component.graph, budget)?
        } else {
            let is_kept = without_corners(&component.graph, budget)?;
            // One cop wins just where a single vertex is left (Nowakowski and Winkler; Quilliot).
            if is_kept.iter().filter(|&&is_kept| is_kept).count() == 1 {
                1
            } else {
                fewest_cops(2, &component.keeping(|vertex| is_kept[vertex], |_| true).graph, budget)?
            }
        };
    }
    Ok(total)
}

/// The cop number of a connected graph that is known to need at least `least`.
fn fewest_cops(least: usize, graph: &Graph, budget: &Budget) -> Result<usize> {
    let enough = size_of_a_dominating_set(graph);
    let mut cops = least;
    while cops < enough && !is_won_by(cops, graph, budget)? {
        cops += 1;
    }
    Ok(cops)
}

/// The vertices that stay when corners are deleted for as long as there are any. A *corner* is a vertex with a neighbour
/// that is next to all its other neighbours, and deleting one keeps the cop number (Berarducci and Intrigila).
fn without_corners(graph: &Graph, budget: &Budget) -> Result<Vec<bool>> {
    let neighbors = (0..graph.vertex_count()).map(|vertex| graph.neighbors(vertex)).collect_vec();
    let mut is_kept = vec![true; graph.vertex_count()];
    let mut suspects = (0..graph.vertex_count()).collect_vec();
    while let Some(vertex) = suspects.pop() {
        budget.check()?;
        let others = || {
            neighbors[vertex]
                .iter()
                .copied()
                .filter(|&other| other != vertex && is_kept[other])
        };
        let covers_all =
            |cover: usize| others().all(|other| other == cover || neighbors[cover].binary_search(&other).is_ok());
        if is_kept[vertex] && others().any(covers_all) {
            suspects.extend(others());
            is_kept[vertex] = false;
        }
    }
    Ok(is_kept)
}

/// Cops on a dominating set catch the robber with their first move. Any such set will do, so it is chosen greedily.
fn size_of_a_dominating_set(graph: &Graph) -> usize {
    let mut is_dominated = vec![false; graph.vertex_count()];
    let reach = |vertex: usize| graph.leaving(vertex).iter().map(|edge| edge.to()).chain([vertex]);
    let mut size = 0;
    while is_dominated.contains(&false) {
        if size == MOST_COPS_BY_DOMINATION {
            return usize::MAX;
        }
        let gain = |vertex: &usize| reach(*vertex).filter(|&other| !is_dominated[other]).count();
        let best = (0..graph.vertex_count()).max_by_key(gain).expect("a component has a vertex");
        for other in reach(best) {
            is_dominated[other] = true;
        }
        size += 1;
    }
    size
}

/// Whether so many cops win on a connected graph.
fn is_won_by(cops: usize, graph: &Graph, budget: &Budget) -> Result<bool> {
    let mut analysis = Retrograde::new(robber(graph, budget)?, Some(ROBBER), budget);
    // Without arcs the cops can walk from any start to any other, so one start is as good as all.
    let starts = if graph.is_directed() { usize::MAX } else { 1 };
    for vertices in (0..graph.vertex_count() as u32)
        .combinations_with_replacement(cops)
        .take(starts)
    {
        let start = Cops { vertices: vertices.into(), moved: 0 };
        if analysis.is_won_at_every_place(&Chase(graph), &start, COPS, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn robber(graph: &Graph, budget: &Budget) -> Result<Piece> {
    let places = graph.vertex_count();
    let words = places.div_ceil(64);
    // The step makes a table of four times the size.
    budget.afford(places.saturating_mul(words).saturating_mul(5 * size_of::<u64>()))?;
    let mut sources = vec![0; places * words];
    for from in 0..places {
        for edge in graph.leaving(from) {
            sources[edge.to() * words + from / 64] |= 1 << (from % 64);
        }
    }
    Ok(Piece {
        places,
        steps: vec![Step::STAY, Step::new(true, &sources, words)],
    })
}
