//! Geography to Edge Geography, and directed Edge Geography to the undirected edge games.

use super::arcs::arcs_of;
use super::copies::{fresh, step_onto, with_new_start, with_pendants};
use super::gadget::piece::tail_and_head;
use super::gadget::{Crossing, Gadget, Piece, Rules, Ruleset};
use super::reading::{Reading, Standing};
use super::{Image, Ingredients, Preserved, Subject};
use crate::base::{Count, Error, Result};
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::games::{Filling, Move, Position};
use crate::graph::{Board, Graph, GraphBuilder, Label};
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

/// A vertex with several ways in gets a gate. Each way becomes a path of two arcs to the gate, and the gate has one
/// arc on, so whoever comes a second time is stuck there. A bipartite digraph stays bipartite.
pub fn from_geography(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    let is_open = |vertex: usize| game.heaps[vertex].is_one();
    let mut ways = arcs_of(&game.graph).into_iter().unique().collect_vec();
    ways.retain(|&(tail, head)| tail != head && is_open(head) && (is_open(tail) || game.token == Some(tail)));
    let order = game.graph.vertex_count();
    let (start, labelled) = match game.token {
        Some(token) => (token, game.graph.clone()),
        None => {
            ways.extend((0..order).filter(|&vertex| is_open(vertex)).map(|vertex| (order, vertex)));
            (order, with_new_start(&game.graph, []).into())
        }
    };
    Graph::admit(2 * order + ways.len(), order + 2 * ways.len(), solver.budget())?;
    let mut builder = GraphBuilder::default();
    let ways_in = ways.iter().map(|way| way.1).counts();
    for label in labelled.labels() {
        builder.vertex(label.clone())?;
    }
    let add =
        |builder: &mut GraphBuilder, name: String| builder.vertex(fresh(name, |label| builder.find(label).is_some()));
    // For each arc, the vertex to which it begins a move.
    let mut goals = Vec::new();
    let mut gates = vec![None; order];
    for (tail, head) in ways {
        solver.budget().check()?;
        goals.push(Some(head));
        if ways_in[&head] == 1 {
            builder.edge(tail, head)?;
            continue;
        }
        let middle = add(&mut builder, format!("{} to {}", labelled.label(tail), labelled.label(head)))?;
        builder.edge(tail, middle)?;
        let gate = match gates[head] {
            Some(gate) => gate,
            None => {
                let gate = add(&mut builder, format!("gate of {}", labelled.label(head)))?;
                builder.edge(gate, head)?;
                goals.push(None);
                *gates[head].insert(gate)
            }
        };
        builder.edge(middle, gate)?;
        goals.push(None);
    }
    let board = Board { start: Some(start), ..builder.finish(true).into() };
    let read = move |line: &[Move], _, _: &Solver| {
        let mut standing = Standing::default();
        for (link, _) in line.iter().filter_map(token_move) {
            match goals[link.site].map(step_onto) {
                Some(step) if standing.moves.contains(&step) => {
                    return Ok(Standing { has_strayed: true, ..standing });
                }
                step => standing.moves.extend(step),
            }
            standing.is_midway = link.to >= order;
        }
        Ok(standing)
    };
    Ok(Image {
        position: Position::new(TokenGame::on(TokenRules::EdgeGeography, &board)),
        by: "a gate before each vertex with several ways in".to_owned(),
        preserves: Preserved::Outcome,
        reading: Reading::Lines(Box::new(read)),
    })
}

fn token_move(chosen: &Move) -> Option<(Link, &Count)> {
    if let Move::Token { link, take } = chosen {
        Some((*link, take))
    } else {
        None
    }
}

/// The gadget on these edges, each with its heap. Vertex 0 is `tail`, and the last is `head`.
fn standard_gadget(ruleset: Ruleset, edges: &[(usize, usize, u8)]) -> Arc<Gadget> {
    let head = edges.iter().map(|edge| edge.1).max().unwrap_or(1);
    let mut labels = tail_and_head();
    labels.splice(1..1, ('a'..).take(head - 1).map(|letter| Label::from(letter.to_string())));
    let heaps = edges.iter().enumerate().filter(|(_, edge)| edge.2 > 1);
    let on_edges = heaps.map(|(index, edge)| (index, Filling::Heap(edge.2.into()))).collect();
    let board = Board {
        on_edges,
        ..Graph::new(false, labels, edges.iter().map(|edge| (edge.0, edge.1))).into()
    };
    Arc::new(Gadget {
        rules: Rules::normal(ruleset),
        piece: Piece { board, ports: vec![0, head] },
        original: None,
    })
}

/// What `find_gadget` gives for Edge Geography, and for bipartite Edge NimG.
const SMALLEST: &[(usize, usize, u8)] = &[
    (0, 1, 1),
    (1, 2, 1),
    (1, 3, 1),
    (2, 4, 1),
    (3, 4, 1),
    (3, 5, 1),
    (4, 5, 1),
    (5, 6, 1),
];
const SMALLEST_BIPARTITE: &[(usize, usize, u8)] = &[
    (0, 1, 1),
    (1, 2, 1),
    (2, 3, 1),
    (2, 4, 1),
    (3, 5, 1),
    (4, 5, 2),
    (5, 6, 1),
];

pub fn to_undirected(subject: &Subject, ingredients: &Ingredients, solver: &Solver) -> Result<Image> {
    let standard =
        || (standard_gadget(Ruleset::EDGE_GEOGRAPHY, SMALLEST), "a copy of the smallest gadget for each arc");
    with_gadgets(subject.downcast(), ingredients.chosen_gadget().unwrap_or_else(standard), solver)
}

pub fn to_edge_nimg(subject: &Subject, ingredients: &Ingredients, solver: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    if !game.graph.is_directed() && !ingredients.is_chosen {
        let position = Position::new(TokenGame { rules: TokenRules::EdgeNimG, ..game.clone() });
        return Ok(Image::copy(position, "a stick on each unused edge", |chosen| Some(chosen.clone())));
    }
    let standard =
        || (standard_gadget(Ruleset::EDGE_NIMG, SMALLEST_BIPARTITE), "a copy of a bipartite gadget for each arc");
    with_gadgets(game, ingredients.chosen_gadget().unwrap_or_else(standard), solver)
}

fn with_gadgets(game: &TokenGame, (gadget, by): (Arc<Gadget>, &str), solver: &Solver) -> Result<Image> {
    if !game.graph.is_directed() {
        return Err(Error::mistake("a gadget stands for an arc, and this board of Edge Geography is undirected")
            .with_advice("an edge is not two arcs, because crossing it uses up both directions"));
    }
    let unused = game.heaps.iter().positions(Count::is_one);
    let links = unused.map(|site| Link { site, to: game.graph.ends(site).1 }).collect_vec();
    let mut digraph = game.board().graph;
    let order = game.graph.vertex_count();
    if game.token.is_none() {
        // The first player picks a vertex, and the second must go there.
        let picks = (0..order).map(|vertex| (vertex, format!("pick {}", digraph.label(vertex))));
        let picked = with_pendants(&digraph, picks);
        let turned = picked
            .edges()
            .map(|(tail, head)| if head < order { (tail, head) } else { (head, tail) });
        digraph = with_new_start(&Graph::new(true, picked.labels().cloned(), turned), order..2 * order).into();
    }
    let start = game.token.unwrap_or(2 * order);
    let position = gadget.rules.position(&gadget.on_every_arc(&digraph, start, solver.budget())?)?;
    let preserves = if gadget.is_sound(solver)? {
        Preserved::Outcome
    } else {
        Preserved::Unproved
    };
    let crossings = Crossings { digraph, start, links, gadget };
    let reading = Reading::Lines(Box::new(move |line, _, solver| crossings.read(line, solver)));
    Ok(Image { position, by: by.to_owned(), preserves, reading })
}

/// Reads a line as the crossing of one gadget after another.
struct Crossings {
    digraph: Arc<Graph>,
    start: usize,
    /// The origin's move for each arc of `digraph`, apart from those of an added start.
    links: Vec<Link>,
    gadget: Arc<Gadget>,
}

impl Crossings {
    fn read(&self, mut line: &[Move], solver: &Solver) -> Result<Standing> {
        let mut standing = Standing::default();
        let mut at = self.start;
        let mut crossed = Vec::new();
        let size = self.gadget.piece.board.graph.edge_count();
        while let Some((entry, _)) = line.first().and_then(token_move) {
            let is_open =
                |arc: &usize| self.digraph.leaving(at).iter().any(|out| out.edge() == *arc) && !crossed.contains(arc);
            let Some(arc) = entry.site.checked_div(size).filter(is_open) else {
                return Ok(Standing { has_strayed: true, ..standing });
            };
            let crossing = self.gadget.crossing(&self.in_gadget(line, arc), solver.budget())?;
            let link = self.links.get(arc).filter(|_| crossing != Crossing::NotBegun);
            standing.moves.extend(link.map(|&link| Move::Token { link, take: Count::ONE }));
            let Crossing::Done(length) = crossing else {
                let is_midway = crossing == Crossing::Midway;
                return Ok(Standing { is_midway, has_strayed: !is_midway, ..standing });
            };
            crossed.push(arc);
            line = &line[length..];
            at = self.digraph.ends(arc).1;
        }
        Ok(standing)
    }

    /// The moves of `line` in the gadget alone, as far as they are made in the copy on `arc`, and then `None`.
    fn in_gadget<'m>(&self, line: &'m [Move], arc: usize) -> Vec<Option<(Link, &'m Count)>> {
        let graph = &self.gadget.piece.board.graph;
        let mut at = self.gadget.ports().tail;
        let local = line.iter().filter_map(token_move).map(|(link, take)| {
            let site = link.site.checked_sub(arc * graph.edge_count())?;
            at = graph.leaving(at).iter().find(|out| out.edge() == site)?.to();
            Some((Link { site, to: at }, take))
        });
        local.take_while_inclusive(Option::is_some).collect()
    }
}
