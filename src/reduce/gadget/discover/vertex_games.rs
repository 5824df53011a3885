//! Stand-ins for any piece where vertices hold the heaps: each graph with ports is analysed once, for all its heaps.

use super::{Candidates, Wanted, gather};
use crate::base::{Budget, Result};
use crate::games::Filling;
use crate::graph::enumerate::Graphs;
use crate::graph::{Board, Graph};
use crate::reduce::gadget::class::{Analysis, Classes};
use crate::reduce::gadget::states::States;
use crate::reduce::gadget::{Piece, Ruleset};
use itertools::Itertools;

pub(super) fn sieve(order: usize, wanted: &Wanted, budget: &Budget) -> Result<Candidates> {
    let Wanted { rules, original: Some(original), max_heap, .. } = wanted else {
        return Ok(Candidates::new());
    };
    let ports = original.piece.ports.len();
    let on_full_ports = original.starts_on_full_ports(rules.ruleset);
    let states = States::new(&original.piece, *rules, false, budget)?;
    let mut classes = Classes::default();
    let behaviour = Analysis::new(&states, &mut classes, budget).behaviour(States::WHOLE, on_full_ports)?;
    // Only under "remove first" can the token step onto an empty vertex.
    let least = usize::from(rules.ruleset != Ruleset::REMOVE_FIRST);

    let graphs = Graphs::with_ports(wanted.is_directed, ports, order, budget)?.filter_ok(|graph| wanted.allows(graph));
    gather(order, graphs, budget, |graph| {
        let edges = graph.edges().collect_vec();
        let largest = (ports..ports + order).map(|vertex| (vertex, Filling::Heap((*max_heap).into())));
        let on_vertices = wanted.port_heaps().chain(largest).collect();
        let board = Board {
            on_vertices,
            ..Graph::numbered(wanted.is_directed, ports + order, edges.clone()).into()
        };
        let piece = Piece { board, ports: (0..ports).collect() };
        let mut classes = classes.clone();
        let states = States::new(&piece, *rules, false, budget)?;
        let mut analysis = Analysis::new(&states, &mut classes, budget);
        let mut found = Candidates::new();
        for heaps in (0..order).map(|_| least..=*max_heap).multi_cartesian_product() {
            let taken = std::iter::repeat_n(0, ports).chain(heaps.iter().map(|heap| max_heap - heap));
            if analysis.behaviour(states.after_taking(taken), on_full_ports)? == behaviour {
                found.extend(wanted.candidate(order, &edges, &heaps, budget)?);
            }
        }
        Ok(found)
    })
}
