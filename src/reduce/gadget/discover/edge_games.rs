//! The sieve for edge games. Every board of an order is a state of the complete graph, so one pass plays them all.
//!
//! A pass answers the outside's questions at random, eight ways at once, and notes who then wins from each port. The
//! answers may depend on what earlier passes noted of a state, since that depends only on its class. So states of one
//! class always get one fingerprint, and a few passes tell nearly all others apart.

use super::{Candidates, EDGE_STATES, Wanted};
use crate::base::text::grouped;
use crate::base::{Budget, Lease, Result};
use crate::reduce::gadget::Piece;
use itertools::Itertools;

/// The sieve stops when this many passes in a row have ruled nothing out.
const IDLE_PASSES: usize = 2;
const MOST_PASSES: u64 = 10;

/// One bit for each way to answer.
type Samples = u8;

pub(super) fn sieve(order: usize, wanted: &Wanted, budget: &Budget) -> Result<Candidates> {
    let original = wanted
        .original
        .as_ref()
        .map_or_else(Piece::arc, |original| original.piece.clone());
    let ports = original.ports.len();
    let mut reference = Table::of_piece(&original, wanted, budget)?;
    let mut fingerprints = Vec::new();
    for round in 0..MOST_PASSES {
        reference.pass(round, budget)?;
        fingerprints.extend(reference.fingerprints.last());
    }
    let mut found = Candidates::new();
    for edges in hosts(ports, order, wanted) {
        let heaps = vec![wanted.max_heap; edges.len()];
        let graph = Host {
            order: ports + order,
            ports: (0..ports).collect(),
            is_directed: wanted.is_directed,
            edges,
        };
        let mut table = Table::new(graph, heaps, wanted, budget)?;
        for state in table.states_like(&fingerprints, budget)? {
            budget.check()?;
            let left = table
                .host
                .edges
                .iter()
                .copied()
                .zip(table.heaps_in(state))
                .filter(|&(_, heap)| heap > 0);
            let (edges, heaps): (Vec<_>, Vec<_>) = left.unzip();
            found.extend(wanted.candidate(order, &edges, &heaps, budget)?);
        }
    }
    Ok(found)
}

/// The edges of the complete graph, or of each complete bipartite one. The ports are the first vertices.
fn hosts(ports: usize, order: usize, wanted: &Wanted) -> impl Iterator<Item = Vec<(usize, usize)>> {
    let pairs = (0..ports + order).cartesian_product(0..ports + order);
    let pairs = pairs.filter(|(a, b)| if wanted.is_directed { a != b } else { a < b });
    // Each move changes sides, so a gadget for an arc has its ports on opposite ones.
    let port_sides = move |port: usize| match port {
        0 => 0..=0,
        _ if wanted.original.is_none() => 1..=1,
        _ => 0..=1,
    };
    let sides = (0..ports)
        .map(port_sides)
        .multi_cartesian_product()
        .cartesian_product(0..=order);
    sides
        .take(if wanted.is_bipartite { usize::MAX } else { 1 })
        .map(move |(port_sides, inner_on_first)| {
            let side = |vertex: usize| {
                port_sides
                    .get(vertex)
                    .copied()
                    .unwrap_or((vertex >= ports + inner_on_first).into())
            };
            pairs
                .clone()
                .filter(|&(a, b)| !wanted.is_bipartite || side(a) != side(b))
                .collect()
        })
}

struct Host {
    order: usize,
    ports: Vec<usize>,
    is_directed: bool,
    edges: Vec<(usize, usize)>,
}

/// The states of a board, numbered so that a stick on an edge is worth that edge's step.
struct Table {
    host: Host,
    heaps: Vec<usize>,
    steps: Vec<usize>,
    /// For each vertex, the samples in which a player with no move inside wins there.
    when_stuck: Vec<Samples>,
    /// For each state and vertex, the samples in which the mover wins, in the latest pass.
    wins: Vec<Samples>,
    fingerprints: Vec<u16>,
    _lease: Lease,
}

impl Table {
    fn of_piece(piece: &Piece, wanted: &Wanted, budget: &Budget) -> Result<Self> {
        let graph = &piece.board.graph;
        let fillings = piece.fillings(wanted.rules.ruleset);
        let heaps = fillings
            .iter()
            .map(|filling| EDGE_STATES.admit(filling.heap()?))
            .try_collect()?;
        let ports = piece.ports.clone();
        let edges = graph.edges().collect();
        Self::new(
            Host {
                order: graph.vertex_count(),
                ports,
                is_directed: graph.is_directed(),
                edges,
            },
            heaps,
            wanted,
            budget,
        )
    }

    fn new(host: Host, heaps: Vec<usize>, wanted: &Wanted, budget: &Budget) -> Result<Self> {
        let mut steps = Vec::new();
        let mut count = 1usize;
        for heap in &heaps {
            steps.push(count);
            count = EDGE_STATES.admit(count.saturating_mul(heap.saturating_add(1)))?;
        }
        let mut lease = budget.lease();
        lease.grow(count.saturating_mul(host.order + size_of::<u16>()))?;
        // On a port, whatever being stuck is worth is part of the outside's answer.
        let wins_if_stuck = |vertex| {
            if wanted.rules.misere && !host.ports.contains(&vertex) {
                Samples::MAX
            } else {
                0
            }
        };
        let when_stuck = (0..host.order).map(wins_if_stuck).collect();
        let wins = vec![0; count * host.order];
        let fingerprints = vec![0; count];
        Ok(Self {
            host,
            heaps,
            steps,
            when_stuck,
            wins,
            fingerprints,
            _lease: lease,
        })
    }

    fn heaps_in(&self, state: usize) -> impl Iterator<Item = usize> {
        self.steps
            .iter()
            .zip(&self.heaps)
            .map(move |(step, heap)| state / step % (heap + 1))
    }

    /// The states that have these fingerprints, one for each pass.
    fn states_like(&mut self, fingerprints: &[u16], budget: &Budget) -> Result<Vec<usize>> {
        let mut alike = Vec::new();
        let mut idle = 0;
        for (round, &wanted) in (0..).zip(fingerprints) {
            let order = self.host.order - self.host.ports.len();
            let all = grouped(self.fingerprints.len());
            budget.set_task(format!("{order} inner vertices: pass {} over {all} boards", round + 1));
            self.pass(round, budget)?;
            let before = alike.len();
            if round == 0 {
                alike.extend(self.fingerprints.iter().positions(|&own| own == wanted));
            }
            alike.retain(|&state| self.fingerprints[state] == wanted);
            idle = if alike.len() == before { idle + 1 } else { 0 };
            if alike.is_empty() || idle == IDLE_PASSES {
                break;
            }
        }
        Ok(alike)
    }

    fn pass(&mut self, round: u64, budget: &Budget) -> Result<()> {
        let Host { order, ref ports, is_directed, ref edges } = self.host;
        let mut heaps = vec![0; edges.len()];
        let mut stuck = self.when_stuck.clone();
        for (state, fingerprint) in self.fingerprints.iter_mut().enumerate() {
            budget.check()?;
            let (earlier, rest) = self.wins.split_at_mut(state * order);
            let wins = &mut rest[..order];
            wins.fill(0);
            stuck.copy_from_slice(&self.when_stuck);
            for ((&(from, to), &heap), step) in edges.iter().zip(&heaps).zip(&self.steps) {
                for take in 1..=heap {
                    let replies = &earlier[(state - take * step) * order..];
                    wins[from] |= !replies[to];
                    stuck[from] = 0;
                    if !is_directed {
                        wins[to] |= !replies[from];
                        stuck[to] = 0;
                    }
                }
            }
            for (wins, stuck) in wins.iter_mut().zip(&stuck) {
                *wins |= stuck;
            }
            let seed = round << 16 | u64::from(*fingerprint);
            let mut noted = seed;
            for (number, &port) in (1..).zip(ports) {
                wins[port] |= scramble(number << 32 | seed) as Samples;
                noted = scramble(noted << 8 | u64::from(wins[port]));
            }
            *fingerprint = noted as u16;
            for (heap, &most) in heaps.iter_mut().zip(&self.heaps) {
                *heap = if *heap == most { 0 } else { *heap + 1 };
                if *heap > 0 {
                    break;
                }
            }
        }
        budget.count_positions(self.fingerprints.len() as u64);
        Ok(())
    }
}

fn scramble(seed: u64) -> u64 {
    fastrand::Rng::with_seed(seed).u64(..)
}
