//! Every small graph, digraph or tree, one for each isomorphism class, lazily and always in the same order.

mod augment;
mod trees;

pub use augment::Graphs;
pub use trees::Trees;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;
    use crate::graph::{Board, Graph};
    use itertools::Itertools;

    /// How many graphs there are, once it is checked that no two are isomorphic.
    fn classes(graphs: impl Iterator<Item = Graph>) -> usize {
        let canonical = |graph: Graph| Board::<u8>::from(graph).canonical(&u8::cmp, &Budget::default()).unwrap().graph;
        let graphs = graphs.map(canonical).collect_vec();
        assert!(graphs.iter().all_unique());
        graphs.len()
    }

    fn counts(directed: bool, most: usize) -> Vec<usize> {
        (0..=most)
            .map(|n| classes(Graphs::new(directed, n, &Budget::default()).unwrap().map(Result::unwrap)))
            .collect()
    }

    #[test]
    fn graphs_number_as_in_oeis_a000088() {
        assert_eq!(counts(false, 8), [1, 1, 2, 4, 11, 34, 156, 1044, 12346]);
    }

    #[test]
    fn digraphs_number_as_in_oeis_a000273() {
        assert_eq!(counts(true, 5), [1, 1, 3, 16, 218, 9608]);
    }

    #[test]
    fn graphs_with_ports_are_the_classes_of_all_labelled_ones() {
        let budget = Budget::default();
        for (directed, ports, order) in [(false, 1, 5), (false, 2, 5), (false, 3, 5), (true, 2, 4), (false, 3, 3)] {
            let canonical = |graph: Graph| {
                let on_vertices = (0..ports).map(|port| (port, port)).collect();
                Board { on_vertices, ..graph.into() }.canonical(&usize::cmp, &budget).unwrap()
            };
            let pairs = (0..order)
                .cartesian_product(0..order)
                .filter(|(a, b)| a < b || directed && a > b);
            let all = pairs
                .powerset()
                .map(|edges| canonical(Graph::numbered(directed, order, edges)))
                .unique();
            let listed = Graphs::with_ports(directed, ports, order - ports, &budget).unwrap();
            let listed = listed.map(|graph| canonical(graph.unwrap())).collect_vec();
            assert!(listed.iter().all_unique());
            assert_eq!(listed.len(), all.count());
        }
    }

    #[test]
    fn trees_number_as_in_oeis_a000055() {
        let is_tree = |graph: &Graph| graph.is_connected() && graph.edge_count() == graph.vertex_count().max(1) - 1;
        let counts = (0..=16).map(|n| classes(Trees::new(n).unwrap().inspect(|tree| assert!(is_tree(tree)))));
        assert_eq!(counts.collect_vec(), [1, 1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159, 7741, 19320]);
    }
}
