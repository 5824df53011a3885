//! Finds every sound gadget of a size: the connected boards without loops or parallel edges, up to isomorphism.
//!
//! The six cases are taken apart, so that no board is solved twice:
//! - In normal play a bad far port is as good as gone, since taking it loses. Those four cases say that a port may
//!   only touch *safe* vertices, onto which no move from outside wins when the inner board is played alone.
//! - The near port is empty, so where play can enter and win depends only on what the far port touches.
//! - An edge between the ports never helps: with `head` gone `tail` must be P, so crossing that edge backwards wins.
//!
//! What passes this sieve is then proved in full, like any other gadget.

use super::{Filling, Gadget, GadgetRules, Ports};
use crate::base::limits::Limit;
use crate::base::{Budget, Count, Error, Result};
use crate::graph::enumerate::Graphs;
use crate::graph::{Board, Graph, Label, Network};
use crate::solve::Solver;
use itertools::Itertools;
use std::collections::BTreeSet;

const INNER_VERTICES: Limit = Limit { most: 10, unit: "inner vertices in a search for gadgets" };
const STATES: Limit = Limit { most: 1 << 22, unit: "ways to fill the heaps in a search for gadgets" };

/// How many inner boards the threads share out at a time.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub rules: GadgetRules,
    pub max_vertices: usize,
    pub max_heap: usize,
    pub max_degree: usize,
}

/// A set of inner vertices.
type Set = usize;

/// A board in canonical form. The order of the fields is the order of the results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    edge_count: usize,
    sticks: usize,
    heaps: Vec<usize>,
    /// Vertex 0 is `tail`, and the last is `head`.
    edges: Vec<(usize, usize)>,
}

/// Shows `visit` each sound gadget within `bounds`, by vertices, then edges, then sticks, until it returns true.
pub fn each_sound(bounds: Bounds, solver: &Solver, visit: &mut dyn FnMut(Gadget) -> Result<bool>) -> Result<()> {
    if bounds.rules == GadgetRules::Neighboring {
        return Err(Error::mistake("the search is for gadgets of heaps").about("ruleset"));
    }
    for order in (1..=bounds.max_vertices).take_while(|_| bounds.max_heap > 0) {
        INNER_VERTICES.admit(order)?;
        STATES.admit(bounds.max_heap.saturating_add(1).saturating_pow(order as u32))?;
        let found = sieve(order, bounds, solver.budget());
        solver.budget().set_task("");
        for found in found? {
            let gadget = found.gadget(bounds.rules);
            if gadget.is_sound(solver)? && visit(gadget)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn sieve(order: usize, bounds: Bounds, budget: &Budget) -> Result<BTreeSet<Found>> {
    let mut found = BTreeSet::new();
    let fits = |graph: &Graph| (0..order).all(|vertex| graph.leaving(vertex).len() <= bounds.max_degree);
    let inner_boards = Graphs::new(false, order, budget)?.filter_ok(fits);
    for (index, batch) in inner_boards.chunks(BATCH).into_iter().enumerate() {
        budget.set_task(format!("{order} inner vertices: {} graphs searched, {} gadgets", index * BATCH, found.len()));
        for more in budget.map(&batch.collect::<Result<Vec<_>>>()?, |graph| Inner::new(graph, bounds).gadgets(budget)) {
            found.extend(more?);
        }
    }
    Ok(found)
}

struct Inner<'a> {
    graph: &'a Graph,
    bounds: Bounds,
    /// For each set of vertices, where the token must stand to move onto one of them.
    within_reach: Vec<Set>,
}

impl<'a> Inner<'a> {
    fn new(graph: &'a Graph, bounds: Bounds) -> Self {
        let mut within_reach = vec![0; 1 << graph.vertex_count()];
        for set in 1..within_reach.len() {
            let vertex = set.trailing_zeros() as usize;
            let stay = Set::from(bounds.rules == GadgetRules::NeighboringNim) << vertex;
            within_reach[set] =
                graph.leaving(vertex).iter().fold(within_reach[set & (set - 1)] | stay, |set, out| set | 1 << out.to());
        }
        Self { graph, bounds, within_reach }
    }

    fn gadgets(&self, budget: &Budget) -> Result<BTreeSet<Found>> {
        let (order, Bounds { max_heap, max_degree, .. }) = (self.graph.vertex_count(), self.bounds);
        let room = |vertex: usize| max_degree - self.graph.leaving(vertex).len();
        let with_room =
            |least: usize| (0..order).filter(|&vertex| room(vertex) >= least).map(|vertex| 1 << vertex).sum::<Set>();
        let (for_one, for_both) = (with_room(1), with_room(2));
        let mut found = BTreeSet::new();
        for heaps in (0..order).map(|_| 1..=max_heap).multi_cartesian_product() {
            budget.check()?;
            let states = States::of(&heaps);
            let alone = self.winning_entries(&states, |_| 0);
            let safe = for_one & !alone[alone.len() - 1];
            let sides = (1..=safe).filter(|side| side & !safe == 0 && side.count_ones() as usize <= max_degree);
            // Taking a good far port wins unless the opponent can turn back and win inside.
            let wins_with =
                |far: Set| self.winning_entries(&states, |state| if alone[state] & far == 0 { far } else { 0 }).pop();
            let sides: Vec<(Set, Set)> = sides.filter_map(|side| Some((side, wins_with(side)?))).collect();
            budget.count_positions((alone.len() * (sides.len() + 1)) as u64);
            for (&(head, forwards), &(tail, backwards)) in
                sides.iter().filter(|side| side.1 & safe != 0).cartesian_product(&sides)
            {
                if tail & forwards != 0 && head & backwards == 0 && tail & head & !for_both == 0 {
                    found.extend(self.board(&heaps, tail, head, budget)?);
                }
            }
        }
        Ok(found)
    }

    /// For each state of the heaps, the vertices onto which some move wins. `exits` gives, for a state, the vertices
    /// from which the far port can be taken with a win.
    fn winning_entries(&self, states: &States, exits: impl Fn(usize) -> Set) -> Vec<Set> {
        let mut entries: Vec<Set> = Vec::with_capacity(states.occupied.len());
        let mut entries_or_losses: Vec<Set> = Vec::with_capacity(states.occupied.len());
        for (state, &occupied) in states.occupied.iter().enumerate() {
            // Taking more than one stick is taking one, and then what would have won with one stick fewer.
            let (mut rest, mut winning) = (occupied, 0);
            while rest != 0 {
                let vertex = rest.trailing_zeros() as usize;
                winning |= entries_or_losses[state - states.steps[vertex]] & 1 << vertex;
                rest &= rest - 1;
            }
            entries.push(winning);
            entries_or_losses.push(winning | !(self.within_reach[winning] | exits(state)));
        }
        entries
    }

    /// The board with ports on `tail` and `head`, if it is connected.
    fn board(&self, heaps: &[usize], tail: Set, head: Set, budget: &Budget) -> Result<Option<Found>> {
        let order = heaps.len();
        if (0..order).fold(tail | head, |reached, _| reached | self.within_reach[reached]) != (1 << order) - 1 {
            return Ok(None);
        }
        let touches = |vertex: usize| [head >> vertex & 1, !tail >> vertex & 1];
        let colour = |vertex: usize| {
            (heaps[vertex] + touches(vertex).iter().fold(0, |rank, bit| 2 * rank + bit) * STATES.most * 2) as u32
        };
        let network = Network::new(false, (0..order).map(colour).collect(), self.graph.edges().map(|(a, b)| (a, b, 0)));
        let canonical = network.symmetry(budget)?.order.iter().map(|&vertex| vertex as usize).collect_vec();
        let place = |vertex: usize| 1 + canonical.iter().take_while(|&&other| other != vertex).count();
        let inner = self.graph.edges().map(|(a, b)| (place(a).min(place(b)), place(a).max(place(b))));
        let from_tail = (0..order).filter(|vertex| tail >> vertex & 1 == 1).map(|vertex| (0, place(vertex)));
        let to_head = (0..order).filter(|vertex| head >> vertex & 1 == 1).map(|vertex| (place(vertex), order + 1));
        let edges: Vec<_> = inner.chain(from_tail).chain(to_head).sorted().collect();
        let heaps: Vec<usize> = canonical.iter().map(|&vertex| heaps[vertex]).collect();
        Ok(Some(Found { edge_count: edges.len(), sticks: heaps.iter().sum(), heaps, edges }))
    }
}

/// The states of some heaps, numbered so that a stick on a vertex is worth its step.
struct States {
    steps: Vec<usize>,
    /// The vertices with a stick, in each state.
    occupied: Vec<Set>,
}

impl States {
    fn of(heaps: &[usize]) -> Self {
        let mut states = Self { steps: Vec::new(), occupied: vec![0] };
        for (vertex, heap) in heaps.iter().enumerate() {
            let step = states.occupied.len();
            states.steps.push(step);
            (0..step * heap).for_each(|state| states.occupied.push(states.occupied[state] | 1 << vertex));
        }
        states
    }
}

impl Found {
    fn gadget(&self, rules: GadgetRules) -> Gadget {
        let letters = ('a'..).take(self.heaps.len()).map(|letter| Label::from(letter.to_string()));
        let labels = ["tail".into()].into_iter().chain(letters).chain(["head".into()]);
        let heaps = (1..).zip(&self.heaps).filter(|(_, heap)| **heap > 1);
        let on_vertices = heaps.map(|(vertex, &heap)| (vertex, Filling::Heap(Count::from(heap)))).collect();
        let board = Board { on_vertices, ..Graph::new(false, labels, self.edges.iter().copied()).into() };
        Gadget::new(rules, board, Ports { tail: 0, head: self.heaps.len() + 1 })
    }
}
