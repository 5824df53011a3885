//! The reductions between token games that copy the game tree move for move.

use super::reading::Reading;
use super::{Image, Ingredients, Preserved, Subject};
use crate::base::{Count, Error, Result};
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::games::{Heaps, Move, Neighboring, Position};
use crate::graph::{Board, Graph, Label, generators};
use crate::solve::Solver;
use indexmap::IndexSet;
use std::sync::Arc;

impl Image {
    pub(super) fn copy(
        position: Position,
        by: &str,
        read: impl Fn(&Move) -> Option<Move> + Send + Sync + 'static,
    ) -> Self {
        Self {
            position,
            by: by.to_owned(),
            preserves: Preserved::Form,
            reading: Reading::Moves(Box::new(read)),
        }
    }
}

/// The vertex on which a move of a token game or of Neighboring-R ends.
pub fn landing(chosen: &Move) -> Option<usize> {
    match chosen {
        Move::Token { link, .. } => Some(link.to),
        Move::Within(vertex, _) => Some(*vertex),
        _ => None,
    }
}

pub fn step_onto(vertex: usize) -> Move {
    Move::Token { link: Link { site: vertex, to: vertex }, take: Count::ONE }
}

/// `wanted`, with as many primes as make it new.
pub fn fresh(wanted: String, is_taken: impl Fn(&Label) -> bool) -> Label {
    let candidates = (0..).map(|primes| Label::from(wanted.clone() + &"'".repeat(primes)));
    candidates
        .into_iter()
        .find(|label| !is_taken(label))
        .expect("only finitely many labels are taken")
}

/// `graph` with a new last vertex, which has an edge to each of `targets`.
pub fn with_new_start(graph: &Graph, targets: impl IntoIterator<Item = usize>) -> Graph {
    let (start, label) = (graph.vertex_count(), fresh("start".to_owned(), |label| graph.find(label).is_some()));
    let edges = graph.edges().chain(targets.into_iter().map(|target| (start, target)));
    Graph::new(graph.is_directed(), graph.labels().cloned().chain([label]), edges)
}

/// `graph` with a new last vertex for each of `pendants`, which gives the vertex that it hangs from, and a name.
pub fn with_pendants(graph: &Graph, pendants: impl IntoIterator<Item = (usize, String)>) -> Graph {
    let mut labels = IndexSet::<Label>::from_iter(graph.labels().cloned());
    let mut edges = Vec::from_iter(graph.edges());
    for (vertex, name) in pendants {
        edges.push((vertex, labels.len()));
        labels.insert(fresh(name, |label| labels.contains(label)));
    }
    Graph::new(graph.is_directed(), labels, edges)
}

pub fn add_loops(subject: &Subject, _: &Ingredients, _: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    let graph = &game.graph;
    let loopless =
        (0..graph.vertex_count()).filter(|&vertex| graph.leaving(vertex).iter().all(|out| out.to() != vertex));
    let edges = graph.edges().chain(loopless.map(|vertex| (vertex, vertex)));
    let graph = Arc::new(Graph::new(graph.is_directed(), graph.labels().cloned(), edges));
    let position = Position::new(TokenGame { rules: TokenRules::MoveFirst, graph, ..game.clone() });
    Ok(Image::copy(position, "a loop at every vertex (Burke and George, Corollary 3.4)", |chosen| {
        Some(chosen.clone())
    }))
}

pub fn single_sticks_to_geography(subject: &Subject, _: &Ingredients, _: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    if let Some(vertex) = game.heaps.iter().position(|heap| *heap > Count::ONE) {
        let label = game.graph.label(vertex);
        let heap = &game.heaps[vertex];
        return Err(Error::mistake(format!(
            "Neighboring Nim is Geography only with heaps of at most 1, and vertex {label} has {heap}"
        )));
    }
    let mut image = TokenGame { rules: TokenRules::Geography, ..game.clone() };
    if game.token.is_some_and(|token| game.heaps[token].is_one()) {
        image.graph = Arc::new(with_new_start(&game.graph, game.links_from(game.token).iter().map(|link| link.to)));
        image.token = Some(image.heaps.len());
        image.heaps.push(Count::ZERO);
    }
    let kept: Vec<usize> = (0..image.heaps.len())
        .filter(|&vertex| image.heaps[vertex].is_one() || image.token == Some(vertex))
        .collect();
    let position = Position::new(TokenGame::on(TokenRules::Geography, &image.board()));
    Ok(Image::copy(position, "a vertex for each stick", move |chosen| {
        Some(step_onto(kept[landing(chosen)?]))
    }))
}

pub fn geography_to_single_sticks(game: &TokenGame) -> Image {
    let position = Position::new(TokenGame { rules: TokenRules::NeighboringNim, ..game.clone() });
    Image::copy(position, "a stick on each unvisited vertex", |chosen| Some(chosen.clone()))
}

pub fn to_line_digraph(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    if !game.graph.is_directed() {
        return Err(Error::mistake("Edge Geography is Geography on the line graph only when the board is directed")
            .with_advice("on an undirected board, the line graph forgets at which end of an edge the token stands"));
    }
    let unused = (0..game.heaps.len()).filter(|&arc| game.heaps[arc].is_one());
    let links: Vec<Link> = unused.map(|site| Link { site, to: game.graph.ends(site).1 }).collect();
    let board = game.board();
    let mut line = Board::<Count>::bare(board.line_graph(solver.budget())?.graph);
    if let Some(token) = board.start {
        let graph = with_new_start(&line.graph, board.graph.leaving(token).iter().map(|out| out.edge()));
        line = Board { start: Some(links.len()), ..graph.into() };
    }
    let read = move |chosen: &Move| Some(Move::Token { link: links[landing(chosen)?], take: Count::ONE });
    Ok(Image::copy(Position::new(TokenGame::on(TokenRules::Geography, &line)), "the line digraph", read))
}

pub fn heaps_to_games(subject: &Subject, _: &Ingredients, _: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    let board = Board {
        on_vertices: game.heaps.iter().cloned().enumerate().collect(),
        ..game.board()
    };
    let board = board.try_map(|heap| Heaps::nim(vec![heap.clone()]))?;
    let read = |chosen: &Move| match chosen {
        Move::Within(vertex, inner) if let Move::Heap { take, .. } = &**inner => Some(Move::Token {
            link: Link { site: *vertex, to: *vertex },
            take: take.clone(),
        }),
        _ => None,
    };
    Ok(Image::copy(Neighboring::on(board)?, "a game of Nim for each heap", read))
}

pub fn nim_to_complete_graph(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let heaps = subject.downcast::<Heaps>().sizes.clone();
    let graph = Arc::new(generators::complete(heaps.len(), solver.budget())?);
    let token = (!heaps.is_empty()).then_some(0);
    let read = |chosen: &Move| match chosen {
        Move::Token { link, take } => Some(Move::Heap { heap: link.site, take: take.clone(), split: Count::ZERO }),
        _ => None,
    };
    let position = Position::new(TokenGame { rules: TokenRules::NeighboringNim, graph, heaps, token });
    Ok(Image::copy(position, "a complete graph with a vertex for each heap", read))
}
