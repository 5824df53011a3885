//! Labels a network by parts.
//!
//! Where all the pairs between two cells are linked alike, the links say nothing that the cells do not. Without them
//! trees, cliques and joins fall apart, and equal parts are swapped by an automorphism that needs no search.

use super::network::Link;
use super::partition::Partition;
use super::{Network, Permutation, Symmetry, search};
use crate::base::{Budget, Result, deeper};
use crate::graph::connectivity::connected_sets;

pub(super) fn label(network: &Network, budget: &Budget) -> Result<Symmetry> {
    let mut partition = Partition::by_colour(&network.colours);
    partition.refine(network, |_| budget.check().is_ok());
    budget.check()?;
    if partition.is_discrete() {
        return Ok(Symmetry { order: partition.order, generators: Vec::new() });
    }
    match by_parts(network, &partition, network.order() - 1, budget)? {
        Some(symmetry) => Ok(symmetry),
        None => search::label(network, partition, budget),
    }
}

/// The symmetry of the network coloured by `partition`, if it falls into parts of at most `largest` vertices.
pub(super) fn by_parts(
    network: &Network,
    partition: &Partition,
    largest: usize,
    budget: &Budget,
) -> Result<Option<Symmetry>> {
    let telling = telling_links(network, partition);
    let links_at = |place: usize| telling.links(place as u32).iter().map(move |link| (place, link.to as usize));
    let sets = match telling.link_count() {
        0 => Vec::new(),
        _ => connected_sets(network.order(), (0..network.order()).flat_map(links_at).filter(|(a, b)| a < b)),
    };
    if sets.iter().any(|set| set.len() > largest) {
        return Ok(None);
    }

    let mut generators = Vec::new();
    let mut parts = Vec::new();
    let mut index_in_set = vec![0; network.order()];
    for set in sets.iter().filter(|set| set.len() > 1) {
        for (&place, index) in set.iter().zip(0..) {
            index_in_set[place] = index;
        }
        let part = induced(&telling, set, &index_in_set);
        let inner = deeper(|| label(&part, budget))?;
        let vertex = |index: u32| partition.order[set[index as usize]];
        let outer = |moves: &Permutation| moves.iter().map(|&(from, to)| (vertex(from), vertex(to))).collect();
        generators.extend(inner.generators.iter().map(outer));
        parts.push((part.certificate(&inner.order), inner.order.into_iter().map(vertex).collect::<Vec<_>>()));
    }
    parts.sort_by(|a, b| a.0.cmp(&b.0));
    let equal_parts = parts.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    generators.extend(equal_parts.map(|pair| swap(&pair[0].1, &pair[1].1)));

    let is_lone = |&(_, place): &(&u32, u32)| telling.links(place).is_empty();
    let mut order: Vec<u32> = partition
        .order
        .iter()
        .zip(0..)
        .filter(is_lone)
        .map(|(&vertex, _)| vertex)
        .collect();
    let twins = order
        .windows(2)
        .filter(|pair| partition.cell_of(pair[0]) == partition.cell_of(pair[1]));
    generators.extend(twins.map(|pair| swap(&pair[..1], &pair[1..])));
    order.extend(parts.iter().flat_map(|part| &part.1));
    order.sort_by_key(|&vertex| partition.cell_of(vertex));
    Ok(Some(Symmetry { order, generators }))
}

fn swap(these: &[u32], those: &[u32]) -> Permutation {
    these
        .iter()
        .zip(those)
        .flat_map(|(&this, &that)| [(this, that), (that, this)])
        .collect()
}

/// The network renumbered by place and coloured by cell, with only the links that the cells do not imply.
fn telling_links(network: &Network, partition: &Partition) -> Network {
    let places = super::places(&partition.order);
    let colours = partition.order.iter().map(|&vertex| partition.cell_of(vertex)).collect();
    let mut telling = Network::with_room(colours, network.link_count());
    // For each cell: which cell last reached it, the kind of the first link from there, and how many were of that kind.
    let mut tallies = vec![(u32::MAX, 0, 0u64); network.order()];
    let mut cell = 0;
    while (cell as usize) < network.order() {
        let members = partition.members(cell);
        for link in members.iter().flat_map(|&vertex| network.links(vertex)) {
            let tally = &mut tallies[partition.cell_of(link.to) as usize];
            if tally.0 != cell {
                *tally = (cell, link.kind, 0);
            }
            tally.2 += u64::from(tally.1 == link.kind);
        }
        let is_telling = |link: &&Link| {
            let other = partition.cell_of(link.to);
            let partners = partition.members(other).len() - usize::from(other == cell);
            tallies[other as usize].2 < members.len() as u64 * partners as u64
        };
        for &vertex in members {
            let links = network.links(vertex).iter().filter(is_telling);
            telling.push(links.map(|link| Link { to: places[link.to as usize], ..*link }));
        }
        cell += members.len() as u32;
    }
    telling
}

/// One component of `network`.
fn induced(network: &Network, set: &[usize], index_in_set: &[u32]) -> Network {
    let links = |vertex: &usize| network.links(*vertex as u32).iter();
    let colours = set.iter().map(|&vertex| network.colours[vertex]).collect();
    let mut part = Network::with_room(colours, set.iter().map(|vertex| links(vertex).len()).sum());
    for vertex in set {
        part.push(links(vertex).map(|link| Link { to: index_in_set[link.to as usize], ..*link }));
    }
    part
}
