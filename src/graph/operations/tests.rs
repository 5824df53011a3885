use super::*;
use crate::graph::generators::{complete, cycle, grid, path, star};

/// `a[2] -[3]- b -- c; d[5]; start b`, or the same with arcs.
fn sample(directed: bool) -> Board<u8> {
    let graph = Arc::new(Graph::new(directed, ["a", "b", "c", "d"].map(Label::from), [(0, 1), (1, 2)]));
    Board {
        graph,
        on_vertices: [(0, 2), (3, 5)].into(),
        on_edges: [(0, 3)].into(),
        start: Some(1),
    }
}

#[track_caller]
fn check(board: Result<Board<u8>>, expected: &str) {
    assert_eq!(board.unwrap().script(u8::to_string), expected);
}

fn pair(tail: usize, head: usize) -> EdgeName {
    EdgeName { ends: (tail, head), copy: None }
}

#[test]
fn brackets_and_the_start_survive() {
    let board = sample(false);
    let budget = Budget::default();
    check(Ok(board.remove_vertices(&[0])), "graph { b -- c; d[5]; start b }");
    check(board.remove_edges(&[pair(2, 1)], |a, b| a == b), "graph { a[2] -[3]- b; c; d[5]; start b }");
    let added = board.add_edges(&[("d".into(), "e".into())], &budget);
    check(added, "graph { a[2] -[3]- b -- c; d[5] -- e; start b }");
    check(board.complement(&budget), "graph { a[2]; b; a -- c; a -- d[5]; b -- d; c -- d; start b }");
    check(sample(true).line_graph(&budget), r#"digraph { ("a", "b")[3] -> ("b", "c") }"#);
    let parts = board.components().iter().map(|part| part.script(u8::to_string)).collect_vec();
    assert_eq!(parts, ["graph { a[2] -[3]- b -- c; start b }", "graph { d[5] }"]);
    check(
        board.disjoint_union(&board, &budget),
        "graph { 0[2] -[3]- 1 -- 2; 3[5]; 4[2] -[3]- 5 -- 6; 7[5]; start 1 }",
    );
}

#[test]
fn a_missing_edge_or_a_mix_of_kinds_is_an_error() {
    assert_eq!(
        sample(true).remove_edges(&[pair(1, 0)], |a, b| a == b).unwrap_err().message(),
        "there is no edge b -> a to remove"
    );
    assert!(sample(false).remove_edges(&[pair(0, 1), pair(1, 0)], |a, b| a == b).is_err());
    assert!(sample(true).join(&sample(false), &Budget::default()).is_err());
}

#[test]
fn parallel_edges_get_distinct_names() {
    let budget = Budget::default();
    let twins = Board::<u8>::from(cycle(2, &budget).unwrap());
    check(twins.line_graph(&budget), "graph { (0, 1) -- (1, 0, 2) }");
    let again = twins
        .subdivide(&budget)
        .unwrap()
        .add_edges(&[(0.into(), 1.into())], &budget)
        .unwrap();
    assert!(again.subdivide(&budget).unwrap().graph.labels().all_unique());
    assert!(
        (0..100)
            .try_fold(Board::<u8>::from(cycle(3, &budget).unwrap()), |board, _| board.line_graph(&budget))
            .is_err()
    );
}

#[test]
fn products_and_joins_give_the_known_graphs() -> Result<()> {
    let budget = Budget::default();
    let line = |n| Board::<u8>::from(path(n, &budget).unwrap());
    let sorted = |graph: &Graph| graph.edges().map(|edge| graph.parallel_class(edge)).sorted().collect_vec();
    assert_eq!(
        sorted(&line(3).product(&line(4), Product::Cartesian, &budget)?.graph),
        sorted(&grid(3, 4, &budget)?)
    );
    assert_eq!(sorted(&line(2).product(&line(2), Product::Strong, &budget)?.graph), sorted(&complete(4, &budget)?));
    assert_eq!(sorted(&line(2).product(&line(2), Product::Tensor, &budget)?.graph), [(0, 3), (1, 2)]);
    assert_eq!(sorted(&line(2).join(&line(2), &budget)?.graph), sorted(&complete(4, &budget)?));
    assert_eq!(
        sorted(&Board::<u8>::from(star(4, &budget)?).line_graph(&budget)?.graph),
        sorted(&complete(4, &budget)?)
    );
    Ok(())
}

#[test]
fn queries_handle_loops_and_long_paths() -> Result<()> {
    let budget = Budget::default();
    assert!((1..9).all(|n| cycle(n, &budget).unwrap().is_bipartite() == (n % 2 == 0)));
    assert_eq!(cycle(1, &budget)?.degree(0), 2);
    let long = Board::<u8>::from(path(200_000, &budget)?);
    assert!(long.graph.is_connected() && !sample(false).graph.is_connected());
    assert_eq!(long.remove_vertices(&[7, 9]).components().len(), 3);
    Ok(())
}
