//! Prints the value of Col or Snort by the `cgt` crate. Its input is the game, the number of vertices, and the edges.

use cgt::graph::adjacency_matrix::undirected::UndirectedGraph;
use cgt::graph::{Graph, VertexIndex};
use cgt::short::partizan::games::{col, snort};
use cgt::short::partizan::partizan_game::PartizanGame;
use cgt::short::partizan::transposition_table::ParallelTranspositionTable;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("standard input");
    let (game, numbers) = input.split_once(' ').expect("a game and a graph");
    let numbers: Vec<usize> = numbers.split_whitespace().map(|word| word.parse().expect("a number")).collect();
    let edge = |ends: &[usize]| (VertexIndex { index: ends[0] }, VertexIndex { index: ends[1] });
    let (order, edges): (_, Vec<_>) = (numbers[0], numbers[1..].chunks(2).map(edge).collect());
    let value = if game == "snort" {
        let free = vec![snort::VertexKind::Single(snort::VertexColor::Empty); order];
        snort::Snort::new(UndirectedGraph::from_edges(&edges, &free)).canonical_form(&ParallelTranspositionTable::new())
    } else {
        let free = vec![col::VertexColor::Empty; order];
        col::Col::new(UndirectedGraph::from_edges(&edges, &free)).canonical_form(&ParallelTranspositionTable::new())
    };
    println!("{value}");
}
