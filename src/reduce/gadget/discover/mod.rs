//! Finds every sound gadget of a size: the connected boards without loops or parallel edges, up to isomorphism.
//!
//! A sieve that suits the ruleset lets through every sound board and few others. Those are then proved in full, like
//! any other gadget. Each sieve passes over the states of a board with the largest heaps, which are also the states
//! of all its smaller heaps.

mod edge_games;
mod six_cases;
mod vertex_games;

use super::piece::tail_and_head;
use super::{Filling, Gadget, Original, Piece, Rules, Ruleset};
use crate::base::limits::Limit;
use crate::base::text::grouped;
use crate::base::{Budget, Error, Result};
use crate::graph::{Board, Graph, Label, Network};
use crate::reduce::copies::fresh;
use crate::solve::Solver;
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::BTreeSet;

const INNER_VERTICES: Limit = Limit { most: 10, unit: "inner vertices in a search for gadgets" };
const STATES: Limit = Limit {
    most: 1 << 22,
    unit: "ways to fill the heaps in a search for gadgets",
};
const EDGE_STATES: Limit = Limit {
    most: 1 << 30,
    unit: "ways to fill the edges in a search for gadgets",
};

/// How many boards the threads share out at a time.
const BATCH: usize = 64;

/// What to look for, and among which boards.
#[derive(Clone)]
pub struct Wanted {
    pub rules: Rules,
    /// `None` for an arc.
    pub original: Option<Original>,
    pub max_vertices: usize,
    pub max_heap: usize,
    pub max_degree: usize,
    pub is_bipartite: bool,
    pub is_directed: bool,
}

/// A board in canonical form. The order of the fields is the order of the results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    edge_count: usize,
    sticks: usize,
    /// Of the edges in an edge game, and otherwise of the inner vertices.
    heaps: Vec<usize>,
    /// Vertex 0 is the first port. The inner vertices follow, and then the other ports.
    edges: Vec<(usize, usize)>,
}

type Candidates = BTreeSet<Candidate>;

/// Shows `visit` each sound gadget that is `wanted`, by vertices, then edges, then sticks, until it returns true.
pub fn each_sound(wanted: &Wanted, solver: &Solver, visit: &mut dyn FnMut(Gadget) -> Result<bool>) -> Result<()> {
    wanted.check()?;
    let wanted = &Wanted { max_heap: wanted.largest_heap(), ..wanted.clone() };
    let result = search(wanted, solver, visit);
    solver.budget().set_task("");
    result
}

fn search(wanted: &Wanted, solver: &Solver, visit: &mut dyn FnMut(Gadget) -> Result<bool>) -> Result<()> {
    let budget = solver.budget();
    let sieve = match wanted.original {
        _ if wanted.rules.ruleset.sites_are_edges() => edge_games::sieve,
        Some(_) => vertex_games::sieve,
        None => six_cases::sieve,
    };
    for order in (0..=wanted.max_vertices).take_while(|&order| order == 0 || wanted.max_heap > 0) {
        wanted.admit(order)?;
        let candidates = sieve(order, wanted, budget)?.into_iter().collect_vec();
        for (index, batch) in candidates.chunks(BATCH).enumerate() {
            let done = grouped(index * BATCH);
            let all = grouped(candidates.len());
            budget.set_task(format!("{order} inner vertices: {done} of {all} candidates proved"));
            let proved = |candidate: &Candidate| -> Result<Option<Gadget>> {
                let gadget = wanted.gadget(order, candidate);
                Ok((wanted.allows(&gadget.piece.board.graph) && gadget.is_sound(solver)?).then_some(gadget))
            };
            for gadget in budget.map(batch, proved).into_iter().flatten_ok() {
                if visit(gadget?)? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

/// The candidates of all `graphs`, which the threads share out.
fn gather(
    order: usize,
    graphs: impl Iterator<Item = Result<Graph>>,
    budget: &Budget,
    candidates_on: impl Fn(&Graph) -> Result<Candidates> + Sync + Send,
) -> Result<Candidates> {
    let mut found = Candidates::new();
    for (index, batch) in graphs.chunks(BATCH).into_iter().enumerate() {
        budget.set_task(format!("{order} inner vertices: {} graphs searched, {} gadgets", index * BATCH, found.len()));
        for more in budget.map(&batch.collect::<Result<Vec<_>>>()?, &candidates_on) {
            found.extend(more?);
        }
    }
    Ok(found)
}

impl Wanted {
    fn check(&self) -> Result<()> {
        if self.rules.ruleset == Ruleset::Neighboring {
            return Err(Error::mistake("the search is for gadgets of heaps")
                .with_advice("to try games of your own, filter `boards_with_ports` by `is_sound`")
                .about("ruleset"));
        }
        match self.original {
            None if self.is_directed => Err(Error::mistake("a gadget for an arc is undirected").about("directed")),
            None => Gadget::check_arc_rules(self.rules),
            Some(_) => Ok(()),
        }
    }

    fn largest_heap(&self) -> usize {
        if self.rules.ruleset.has_heaps() {
            self.max_heap
        } else {
            self.max_heap.min(1)
        }
    }

    /// Refuses a search of the boards with `order` inner vertices that is past the limits.
    pub fn admit(&self, order: usize) -> Result<()> {
        if self.max_heap == 0 {
            return Ok(());
        }
        let all = INNER_VERTICES.admit(order)? + self.ports().len();
        let pairs = if self.is_bipartite { all * all / 4 } else { all * (all - 1) / 2 };
        let (limit, sites) = if self.on_edges() {
            (EDGE_STATES, pairs << usize::from(self.is_directed))
        } else {
            (STATES, order)
        };
        limit
            .admit(self.largest_heap().saturating_add(1).saturating_pow(sites.min(64) as u32))
            .map(drop)
    }

    fn ports(&self) -> Vec<Label> {
        self.original
            .as_ref()
            .map_or_else(tail_and_head, |original| original.piece.port_labels())
    }

    fn allows(&self, graph: &Graph) -> bool {
        (0..graph.vertex_count()).all(|vertex| graph.leaving(vertex).len() <= self.max_degree)
            && (!self.is_bipartite || graph.is_bipartite())
    }

    /// The canonical form of a board whose first vertices are the ports, if each other one is connected to a port.
    /// The inner vertices are numbered breadth first from the ports, so that the board reads well.
    fn candidate(
        &self,
        order: usize,
        edges: &[(usize, usize)],
        heaps: &[usize],
        budget: &Budget,
    ) -> Result<Option<Candidate>> {
        let ports = self.original.as_ref().map_or(2, |original| original.piece.ports.len());
        let on_edges = self.on_edges();
        let inner_colour = |inner: usize| ports + if on_edges { 0 } else { heaps[inner] };
        let colours = (0..ports)
            .chain((0..order).map(inner_colour))
            .map(|colour| colour as u32)
            .collect();
        let edge_heap = |edge: usize| if on_edges { heaps[edge] } else { 0 };
        let coloured = edges.iter().enumerate().map(|(edge, &(a, b))| (a, b, edge_heap(edge) as u32));
        let canonical = Network::new(self.is_directed, colours, coloured).symmetry(budget)?.order;
        let canonical = canonical.iter().map(|&vertex| vertex as usize).collect_vec();
        let mut reached = IndexSet::<usize>::new();
        for port in 0..ports {
            let mut next = reached.len();
            reached.insert(port);
            while let Some(&from) = reached.get_index(next) {
                reached.extend(
                    canonical[ports..]
                        .iter()
                        .filter(|&&to| edges.contains(&(from, to)) || edges.contains(&(to, from))),
                );
                next += 1;
            }
        }
        if reached.len() < ports + order {
            return Ok(None);
        }
        let in_order = (0..1)
            .chain(reached.into_iter().filter(|&vertex| vertex >= ports))
            .chain(1..ports)
            .collect_vec();
        let place = |vertex: usize| in_order.iter().take_while(|&&other| other != vertex).count();
        let ends = |a: usize, b: usize| if self.is_directed { (a, b) } else { (a.min(b), a.max(b)) };
        let placed = edges
            .iter()
            .enumerate()
            .map(|(edge, &(a, b))| (ends(place(a), place(b)), edge_heap(edge)));
        let (edges, mut placed_heaps): (Vec<_>, Vec<_>) = placed.sorted_unstable().unzip();
        if !on_edges {
            placed_heaps = in_order[1..=order].iter().map(|vertex| heaps[vertex - ports]).collect();
        }
        Ok(Some(Candidate {
            edge_count: edges.len(),
            sticks: heaps.iter().sum(),
            heaps: placed_heaps,
            edges,
        }))
    }

    fn on_edges(&self) -> bool {
        self.rules.ruleset.sites_are_edges()
    }

    fn gadget(&self, order: usize, candidate: &Candidate) -> Gadget {
        let names = self.ports();
        let letters = ('a'..)
            .take(order)
            .map(|letter| fresh(letter.to_string(), |label| names.contains(label)));
        let labels = names[..1].iter().cloned().chain(letters).chain(names[1..].iter().cloned());
        let mut board = Board::from(Graph::new(self.is_directed, labels, candidate.edges.iter().copied()));
        let ports = (0..1).chain(order + 1..order + names.len()).collect_vec();
        let (held, first) = if self.on_edges() {
            (&mut board.on_edges, 0)
        } else {
            (&mut board.on_vertices, 1)
        };
        let heaps = (first..).zip(&candidate.heaps).filter(|(_, heap)| **heap != 1);
        held.extend(heaps.map(|(site, &heap)| (site, Filling::Heap(heap.into()))));
        board
            .on_vertices
            .extend(self.port_heaps().map(|(number, heap)| (ports[number], heap)));
        Gadget {
            rules: self.rules,
            piece: Piece { board, ports },
            original: self.original.clone(),
        }
    }

    /// The brackets on the original's ports, each with the number of its port.
    fn port_heaps(&self) -> impl Iterator<Item = (usize, Filling)> {
        self.original.iter().flat_map(|Original { piece, .. }| {
            let held = |(number, port)| Some((number, piece.board.on_vertices.get(port)?.clone()));
            piece.ports.iter().enumerate().filter_map(held)
        })
    }
}
