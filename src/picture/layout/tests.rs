use super::*;
use crate::graph::generators::{complete, cycle, grid, petersen, queens, star, torus, wheel};
use crate::graph::{Board, Label};

fn crossings(graph: &Graph) -> usize {
    let places = places(graph, &Budget::default()).unwrap();
    let pairs = graph.edges().cartesian_product(graph.edges().collect_vec());
    let apart = pairs.filter(|&((a, b), (c, d))| [a, b, c, d].iter().all_unique());
    apart
        .filter(|&((a, b), (c, d))| springs::cross([places[a], places[b]], [places[c], places[d]]))
        .count()
        / 2
}

#[test]
fn vertices_never_overlap_and_never_move() {
    let mut random = fastrand::Rng::with_seed(7);
    let budget = Budget::default();
    for order in (0..14).chain([40, 120]) {
        let edges = (0..random.usize(..=3 * order)).map(|_| (random.usize(..order), random.usize(..order)));
        let graph = Graph::numbered(order % 2 == 0, order, edges.collect_vec());
        let first = places(&graph, &budget).unwrap();
        assert!(first.len() == order && least_gap(&first) >= CLEARANCE, "{graph:?}");
        assert_eq!(first, places(&graph, &budget).unwrap());
    }
}

#[test]
fn grids_keep_their_rows_and_columns() {
    let budget = Budget::default();
    for graph in [grid(4, 4, &budget), torus(4, 4, &budget), queens(4, &budget)] {
        assert_eq!(lattice(&graph.unwrap()).unwrap()[6], (1, 2));
    }
    let holed = Board::<()>::from(grid(3, 5, &budget).unwrap()).keeping(|vertex| vertex != 6, |_| true);
    assert_eq!(lattice(&holed.graph).unwrap()[holed.graph.find(&Label::Int(13)).unwrap()], (2, 3));
    assert_eq!(lattice(&complete(9, &budget).unwrap()), None);
}

#[test]
fn familiar_graphs_have_their_familiar_crossings() {
    let budget = Budget::default();
    let tree = Graph::numbered(false, 15, (1..15).map(|vertex| ((vertex - 1) / 2, vertex)));
    for graph in [
        cycle(9, &budget),
        wheel(6, &budget),
        star(7, &budget),
        complete(4, &budget),
        Ok(tree),
    ] {
        assert_eq!(crossings(&graph.unwrap()), 0);
    }
    assert_eq!(crossings(&petersen(5, 2, &budget).unwrap()), 5);
}

#[test]
fn copies_of_a_gadget_give_back_their_digraph() {
    let arcs = [(0, 0), (0, 1), (1, 0), (1, 2)];
    let ports = (0..3).map(|vertex| Label::from(format!("X({vertex})")));
    let edges = arcs
        .iter()
        .zip((3..).step_by(2))
        .flat_map(|(&(tail, head), a)| [(tail, a), (a, a + 1), (a + 1, head)]);
    let board = Graph::new(false, ports.chain((3..11usize).map(Label::from)), edges);
    assert_eq!(Copies::find(&board).unwrap().original, Graph::numbered(true, 3, arcs));
    assert_eq!(crossings(&board), 0);
}
