//! The moves of a graph, read backwards.

use super::graph::GameGraph;

/// The moves of the nodes from `first` on, sorted by where they lead.
pub struct Predecessors {
    first: usize,
    /// The sources of the node `first + i` are `sources[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    sources: Vec<u32>,
    /// The nodes before `first` that a move leads to, in order and with repeats, and the source of each such move.
    pub earlier_options: Vec<u32>,
    sources_of_earlier: Vec<u32>,
}

impl Predecessors {
    /// A counting sort.
    pub fn of(graph: &GameGraph, first: usize) -> Self {
        let count = graph.len() - first;
        let mut starts = vec![0; count + 1];
        for &option in graph.options(first..graph.len()) {
            if let Some(option) = (option as usize).checked_sub(first) {
                starts[option] += 1;
            }
        }
        for node in 1..=count {
            starts[node] += starts[node - 1];
        }

        let mut sources = vec![0; starts[count]];
        let mut to_earlier = Vec::new();
        for source in first..graph.len() {
            for &option in graph.options(source..source + 1) {
                if let Some(option) = (option as usize).checked_sub(first) {
                    starts[option] -= 1;
                    sources[starts[option]] = source as u32;
                } else {
                    to_earlier.push((option, source as u32));
                }
            }
        }
        to_earlier.sort_unstable();
        let (earlier_options, sources_of_earlier) = to_earlier.into_iter().unzip();
        Self { first, starts, sources, earlier_options, sources_of_earlier }
    }

    #[inline(always)]
    pub fn of_node(&self, node: usize) -> &[u32] {
        if let Some(index) = node.checked_sub(self.first) {
            return &self.sources[self.starts[index]..self.starts[index + 1]];
        }
        let start = self.earlier_options.partition_point(|&option| (option as usize) < node);
        let end = self.earlier_options.partition_point(|&option| option as usize <= node);
        &self.sources_of_earlier[start..end]
    }
}
