//! The sieve for gadgets that stand for an arc of Geography. It takes the six cases apart, so that no board is solved
//! twice:
//! - The two cases with the far port gone say that a port may only touch *safe* vertices, onto which no move from
//!   outside wins when the inner board is played alone.
//! - The near port is empty, so where play can enter and win depends only on what the far port touches.
//! - In normal play a bad far port is as good as gone, since taking it loses.
//! - An edge between the ports never helps: with `head` gone `tail` must be P, so crossing that edge backwards wins.

use super::{Candidate, Candidates, STATES, Wanted, gather};
use crate::base::{Budget, Result};
use crate::graph::enumerate::Graphs;
use crate::graph::{Graph, Network};
use crate::reduce::gadget::Ruleset;
use itertools::Itertools;

/// A set of inner vertices.
type Set = usize;

/// What a state of the heaps takes in `HeapStates`, and in the analysis of one graph.
const BYTES_PER_STATE: usize = 2 * size_of::<usize>();
const BYTES_PER_ANALYSED_STATE: usize = 4 * size_of::<Set>() + size_of::<Vec<Side>>();

pub(super) fn sieve(order: usize, wanted: &Wanted, budget: &Budget) -> Result<Candidates> {
    let mut lease = budget.lease();
    lease.grow((wanted.max_heap + 1).pow(order as u32) * BYTES_PER_STATE)?;
    let states = HeapStates::new(order, wanted.max_heap);
    let graphs = Graphs::new(false, order, budget)?.filter_ok(|graph| wanted.allows(graph));
    gather(order, graphs, budget, |graph| Inner::new(graph, &states, wanted).candidates(budget))
}

/// What a port may touch, with the vertices onto which some move wins when it is the far port.
#[derive(Clone, Copy)]
struct Side {
    touched: Set,
    if_good: Set,
    if_bad: Set,
}

struct Inner<'a> {
    graph: &'a Graph,
    states: &'a HeapStates,
    wanted: &'a Wanted,
    /// For each set of vertices, where the token must stand to move onto one of them.
    within_reach: Vec<Set>,
}

impl<'a> Inner<'a> {
    fn new(graph: &'a Graph, states: &'a HeapStates, wanted: &'a Wanted) -> Self {
        let mut within_reach = vec![0; 1 << graph.vertex_count()];
        for set in 1..within_reach.len() {
            let vertex = set.trailing_zeros() as usize;
            let stay = Set::from(wanted.rules.ruleset == Ruleset::NEIGHBORING_NIM) << vertex;
            within_reach[set] = graph
                .leaving(vertex)
                .iter()
                .fold(within_reach[set & (set - 1)] | stay, |set, out| set | 1 << out.to());
        }
        Self { graph, states, wanted, within_reach }
    }

    fn candidates(&self, budget: &Budget) -> Result<Candidates> {
        let mut lease = budget.lease();
        lease.grow(self.states.occupied.len() * BYTES_PER_ANALYSED_STATE)?;
        let order = self.graph.vertex_count();
        let max_degree = self.wanted.max_degree;
        let room = |vertex: usize| max_degree - self.graph.leaving(vertex).len();
        let with_room = |least: usize| {
            (0..order)
                .filter(|&vertex| room(vertex) >= least)
                .map(|vertex| 1 << vertex)
                .sum::<Set>()
        };
        let for_one = with_room(1);
        let for_both = with_room(2);
        let alone = self.winning_entries(0, |_| false);
        let full = &self.states.full;
        let is_safe = |touched: Set, state: usize| touched & (alone[state] | !for_one) == 0;

        let mut sides: Vec<Vec<Side>> = vec![Vec::new(); full.len()];
        for touched in (1..self.within_reach.len()).filter(|touched| touched.count_ones() as usize <= max_degree) {
            budget.check()?;
            if !full.iter().any(|&state| is_safe(touched, state)) {
                continue;
            }
            // Taking a good far port wins unless the opponent can turn back and win inside.
            let if_good = self.winning_entries(touched, |state| alone[state] & touched == 0);
            let if_bad = self.wanted.rules.misere.then(|| self.winning_entries(touched, |_| false));
            let if_bad = if_bad.as_ref().unwrap_or(&alone);
            budget.count_positions(alone.len() as u64);
            for (sides, &state) in sides.iter_mut().zip(full).filter(|(_, state)| is_safe(touched, **state)) {
                if sides.len() == sides.capacity() {
                    lease.grow(sides.len().max(4) * size_of::<Side>())?;
                }
                sides.push(Side { touched, if_good: if_good[state], if_bad: if_bad[state] });
            }
        }

        let mut found = Candidates::new();
        for (sides, &state) in sides.iter().zip(full) {
            budget.check()?;
            let heads = sides.iter().filter(|head| head.if_good & !head.if_bad & !alone[state] != 0);
            for (head, tail) in heads.cartesian_product(sides) {
                if tail.touched & head.if_good != 0
                    && tail.touched & head.if_bad == 0
                    && head.touched & (tail.if_good | tail.if_bad) == 0
                    && tail.touched & head.touched & !for_both == 0
                {
                    found.extend(self.board(&self.states.heaps(state), tail.touched, head.touched, budget)?);
                }
            }
        }
        Ok(found)
    }

    /// For each state of the heaps, the vertices onto which some move wins. The far port touches `far`, and
    /// `exit_wins` tells in which states taking it wins.
    fn winning_entries(&self, far: Set, exit_wins: impl Fn(usize) -> bool) -> Vec<Set> {
        let states = self.states;
        let mut entries: Vec<Set> = Vec::with_capacity(states.occupied.len());
        let mut entries_or_losses: Vec<Set> = Vec::with_capacity(states.occupied.len());
        for (state, &occupied) in states.occupied.iter().enumerate() {
            // Taking more than one stick is taking one, and then what would have won with one stick fewer.
            let mut rest = occupied;
            let mut winning = 0;
            while rest != 0 {
                let vertex = rest.trailing_zeros() as usize;
                winning |= entries_or_losses[state - states.steps[vertex]] & 1 << vertex;
                rest &= rest - 1;
            }
            let by_exit = if exit_wins(state) { far } else { 0 };
            let by_being_stuck = if self.wanted.rules.misere {
                !(self.within_reach[occupied] | far)
            } else {
                0
            };
            entries.push(winning);
            entries_or_losses.push(winning | !(self.within_reach[winning] | by_exit | by_being_stuck));
        }
        entries
    }

    /// The board with ports on `tail` and `head`, if it is connected.
    fn board(&self, heaps: &[usize], tail: Set, head: Set, budget: &Budget) -> Result<Option<Candidate>> {
        let order = heaps.len();
        if (0..order).fold(tail | head, |reached, _| reached | self.within_reach[reached]) != (1 << order) - 1 {
            return Ok(None);
        }
        let touches = |vertex: usize| [head >> vertex & 1, !tail >> vertex & 1];
        let colour = |vertex: usize| {
            (heaps[vertex] + touches(vertex).iter().fold(0, |rank, bit| 2 * rank + bit) * STATES.most * 2) as u32
        };
        let network = Network::new(false, (0..order).map(colour).collect(), self.graph.edges().map(|(a, b)| (a, b, 0)));
        let canonical = network
            .symmetry(budget)?
            .order
            .iter()
            .map(|&vertex| vertex as usize)
            .collect_vec();
        let place = |vertex: usize| 1 + canonical.iter().take_while(|&&other| other != vertex).count();
        let inner = self
            .graph
            .edges()
            .map(|(a, b)| (place(a).min(place(b)), place(a).max(place(b))));
        let from_tail = (0..order)
            .filter(|vertex| tail >> vertex & 1 == 1)
            .map(|vertex| (0, place(vertex)));
        let to_head = (0..order)
            .filter(|vertex| head >> vertex & 1 == 1)
            .map(|vertex| (place(vertex), order + 1));
        let edges: Vec<_> = inner.chain(from_tail).chain(to_head).sorted().collect();
        let heaps: Vec<usize> = canonical.iter().map(|&vertex| heaps[vertex]).collect();
        Ok(Some(Candidate {
            edge_count: edges.len(),
            sticks: heaps.iter().sum(),
            heaps,
            edges,
        }))
    }
}

/// The states of some equal heaps, numbered so that a stick on a vertex is worth its step.
struct HeapStates {
    max_heap: usize,
    steps: Vec<usize>,
    /// The vertices with a stick, in each state.
    occupied: Vec<Set>,
    /// The states with a stick on every vertex.
    full: Vec<usize>,
}

impl HeapStates {
    fn new(order: usize, max_heap: usize) -> Self {
        let mut steps = Vec::new();
        let mut occupied = Vec::with_capacity((max_heap + 1).pow(order as u32));
        occupied.push(0);
        for vertex in 0..order {
            let step = occupied.len();
            steps.push(step);
            for state in 0..step * max_heap {
                occupied.push(occupied[state] | 1 << vertex);
            }
        }
        let full = occupied.iter().positions(|&set| set == (1 << order) - 1).collect();
        Self { max_heap, steps, occupied, full }
    }

    fn heaps(&self, state: usize) -> Vec<usize> {
        self.steps.iter().map(|step| state / step % (self.max_heap + 1)).collect()
    }
}
