use super::*;
use crate::graph::Product;
use crate::graph::generators::{complete, complete_bipartite, cycle, grid, hypercube, petersen, queens, star, torus};
use fastrand::Rng;
use std::collections::BTreeSet;

fn canonical(board: &Board<u8>) -> Board<u8> {
    board.canonical(&u8::cmp, &Budget::default()).unwrap()
}

/// The board with its vertices renamed, its edges reordered, and undirected edges perhaps turned round.
fn shuffled(board: &Board<u8>, rng: &mut Rng) -> Board<u8> {
    let graph = &board.graph;
    let mut names = (0..graph.vertex_count()).collect_vec();
    let mut edges = (0..graph.edge_count()).collect_vec();
    rng.shuffle(&mut names);
    rng.shuffle(&mut edges);
    let ends = edges
        .iter()
        .map(|&edge| graph.ends(edge))
        .map(|(tail, head)| (names[tail], names[head]));
    let ends = ends.map(|(tail, head)| {
        if graph.is_directed() || rng.bool() {
            (tail, head)
        } else {
            (head, tail)
        }
    });
    Board {
        graph: Arc::new(Graph::numbered(graph.is_directed(), names.len(), ends)),
        on_vertices: board.on_vertices.iter().map(|(&vertex, &held)| (names[vertex], held)).collect(),
        on_edges: crate::graph::board::brackets_at(&board.on_edges, &edges),
        start: board.start.map(|start| names[start]),
    }
}

/// A board whose edges are closed under a random permutation, so that it often has symmetries.
fn random_board(order: usize, rng: &mut Rng) -> Board<u8> {
    let mut turn = (0..order).collect_vec();
    rng.shuffle(&mut turn);
    let mut edges = Vec::new();
    let mut on_edges = BTreeMap::new();
    for _ in 0..rng.usize(..4) {
        let first = (rng.usize(..order), rng.usize(..order));
        let held = rng.u8(..6);
        let next = |&(tail, head): &(usize, usize)| Some((turn[tail], turn[head])).filter(|&edge| edge != first);
        for edge in std::iter::successors(Some(first), next) {
            if held < 2 {
                on_edges.insert(edges.len(), held);
            }
            edges.push(edge);
        }
    }
    let on_vertices = (0..rng.usize(..4).saturating_sub(1))
        .map(|_| (rng.usize(..order), rng.u8(..2)))
        .collect();
    let start = (rng.u8(..5) == 0).then(|| rng.usize(..order));
    Board {
        graph: Arc::new(Graph::numbered(rng.bool(), order, edges)),
        on_vertices,
        on_edges,
        start,
    }
}

/// Everything about a board, once its vertices are given these names.
fn renamed(board: &Board<u8>, names: &[usize]) -> impl Ord + use<> {
    let graph = &board.graph;
    let edges = graph
        .edges()
        .map(|(tail, head)| graph.parallel_class((names[tail], names[head])));
    let edges = edges
        .enumerate()
        .map(|(edge, ends)| (ends, board.on_edges.get(&edge).copied()))
        .sorted()
        .collect_vec();
    let held = board
        .on_vertices
        .iter()
        .map(|(&vertex, &held)| (names[vertex], held))
        .sorted()
        .collect_vec();
    (edges, held, board.start.map(|start| names[start]))
}

fn group_order(graph: &Graph) -> usize {
    let edges = graph.edges().map(|(tail, head)| (tail, head, 0));
    let network = Network::new(graph.is_directed(), vec![0; graph.vertex_count()], edges);
    let generators = network.symmetry(&Budget::default()).unwrap().generators;
    let mut unvisited = vec![(0..graph.vertex_count() as u32).collect_vec()];
    let mut group = BTreeSet::from_iter(unvisited.clone());
    while let Some(element) = unvisited.pop() {
        for generator in &generators {
            let mut product = element.clone();
            for &(vertex, image) in generator.iter() {
                product[image as usize] = element[vertex as usize];
            }
            if group.insert(product.clone()) {
                unvisited.push(product);
            }
        }
    }
    group.len()
}

#[test]
fn small_boards_agree_with_trying_every_renaming() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let order = rng.usize(1..=6);
        let board = random_board(order, &mut rng);
        let all = |board: &Board<u8>| (0..order).permutations(order).map(|names| renamed(board, &names)).collect_vec();
        assert!(all(&board).iter().min() == all(&canonical(&board)).iter().min(), "{board:?}");
        let bare = all(&Board::bare(board.graph.clone()));
        assert_eq!(group_order(&board.graph), bare.iter().filter(|&image| *image == bare[0]).count(), "{board:?}");
    }
}

#[test]
fn renaming_never_changes_the_canonical_board() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let board = random_board(rng.usize(1..=24), &mut rng);
        assert_eq!(canonical(&board), canonical(&shuffled(&board, &mut rng)));
    }
}

#[test]
fn regular_graphs_that_refinement_cannot_tell_apart() -> Result<()> {
    let budget = Budget::default();
    let mut rng = Rng::with_seed(3);
    let clique = Board::<u8>::from(complete(4, &budget)?);
    let rooks = clique.product(&clique, Product::Cartesian, &budget)?;
    let diagonals = (0..16).map(|v| (v, (v / 4 + 1) % 4 * 4 + (v + 1) % 4));
    let shrikhande = Board::from(Graph::numbered(false, 16, torus(4, 4, &budget)?.edges().chain(diagonals)));
    assert!(!rooks.is_isomorphic(&shrikhande, &u8::cmp, &budget)?);
    assert!(Board::from(torus(4, 4, &budget)?).is_isomorphic(&hypercube(4, &budget)?.into(), &u8::cmp, &budget)?);
    let graphs = [
        &*rooks.graph,
        &shrikhande.graph,
        &petersen(5, 2, &budget)?,
        &petersen(24, 5, &budget)?,
    ];
    assert_eq!(graphs.map(group_order), [1152, 192, 120, 288]);
    for _ in 0..500 {
        let order = rng.usize(4..=14);
        let mut stubs = (0..4 * order).map(|stub| stub / 4).collect_vec();
        rng.shuffle(&mut stubs);
        let regular = Board::from(Graph::numbered(false, order, stubs.into_iter().tuples()));
        let leaves = (order..3 * order).map(|leaf| (leaf % order, leaf));
        let leafy = Board::from(Graph::numbered(false, 3 * order, regular.graph.edges().chain(leaves)));
        for board in [
            leafy,
            regular.product(&cycle(rng.usize(1..5), &budget)?.into(), Product::Cartesian, &budget)?,
        ] {
            assert_eq!(canonical(&board), canonical(&shuffled(&board, &mut rng)));
        }
    }
    Ok(())
}

fn cycle_with_twin_leaves(n: usize) -> Graph {
    Graph::numbered(false, 3 * n, (0..3 * n).map(|v| (v, if v < n { (v + 1) % n } else { v % n })))
}

#[test]
fn networks_that_fall_apart_during_the_search() {
    assert_eq!(group_order(&cycle_with_twin_leaves(8)), 16 << 8);
    let mut rng = Rng::with_seed(5);
    let prism = petersen(12, 1, &Budget::default()).unwrap();
    for step in 2..12 {
        // Two kinds of vertex that refinement confuses, so that leaves of the search differ.
        let chords = (0..24).map(|v| (v, v - v % 12 + (v + if v < 12 { step } else { 5 }) % 12));
        let leaves = (24..72).map(|leaf| (leaf % 24, leaf));
        let board = Board::from(Graph::numbered(false, 72, prism.edges().chain(chords).chain(leaves)));
        assert_eq!(canonical(&board), canonical(&shuffled(&board, &mut rng)));
    }
}

#[test]
fn large_symmetric_graphs() -> Result<()> {
    let budget = Budget::default();
    let mut rng = Rng::with_seed(4);
    let graphs = [
        grid(100, 100, &budget)?,
        torus(40, 40, &budget)?,
        cycle(20_000, &budget)?,
        star(20_000, &budget)?,
        complete(200, &budget)?,
        complete_bipartite(100, 100, &budget)?,
        hypercube(10, &budget)?,
        queens(12, &budget)?,
        Arc::into_inner(Board::<u8>::from(complete(20, &budget)?).line_graph(&budget)?.graph).unwrap(),
        cycle_with_twin_leaves(2000),
        Graph::numbered(false, 16_383, (1..16_383).map(|v| (v, (v - 1) / 2))),
        Graph::numbered(false, 20_000, (1..20_000).map(|v| (v, rng.usize(..v)))),
        Graph::numbered(true, 10_000, (0..10_000).map(|v| (v, v - v % 5 + (v + 1) % 5))),
    ];
    for board in graphs.map(Board::from) {
        assert!(canonical(&board) == canonical(&shuffled(&board, &mut rng)));
    }
    Ok(())
}
