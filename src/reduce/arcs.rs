//! Geography to other games, with a gadget for each arc (Burke and George, Theorems 3.1 and 4.2).

use super::copies::{fresh, geography_to_single_sticks, landing, step_onto, with_new_start, with_pendants};
use super::gadget::{Gadget, Piece, Ports, Rules, Ruleset};
use super::reading::{Reading, Standing};
use super::{Image, Ingredients, Preserved, StandIns, Subject};
use crate::base::{Budget, Count, Error, Result};
use crate::cgt::{Canonical, Player};
use crate::games::token::TokenGame;
use crate::games::{Filling, Move, Named};
use crate::graph::{Board, Graph, GraphBuilder};
use crate::solve::Solver;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each edge of an undirected graph is an arc both ways.
pub fn arcs_of(graph: &Graph) -> Vec<(usize, usize)> {
    let back = |(tail, head): (usize, usize)| (!graph.is_directed() && tail != head).then_some((head, tail));
    graph.edges().flat_map(|arc| [Some(arc), back(arc)]).flatten().collect()
}

/// `graph` with a copy of `gadget` for each arc. `start` holds `empty`, and the other vertices what `tail` does.
///
/// The vertices are `X(v)` for each vertex `v`, and then, arc by arc, `a(y->z)` for each inner vertex `a` of the gadget.
pub fn replace_arcs<H: Clone>(
    graph: &Graph,
    start: Option<usize>,
    gadget: &Board<H>,
    empty: H,
    budget: &Budget,
) -> Result<Board<H>> {
    let ports = Ports::of(&gadget.graph)?;
    let arcs = arcs_of(graph);
    let vertices = graph
        .vertex_count()
        .saturating_add(arcs.len().saturating_mul(gadget.graph.vertex_count() - 2));
    Graph::admit(vertices, arcs.len().saturating_mul(gadget.graph.edge_count()), budget)?;
    let mut builder = GraphBuilder::default();
    let on_ports = gadget.on_vertices.get(&ports.tail);
    let held = |vertex| Some((vertex, if start == Some(vertex) { &empty } else { on_ports? }.clone()));
    let mut on_vertices = BTreeMap::from_iter((0..graph.vertex_count()).filter_map(held));
    let mut on_edges = BTreeMap::new();
    let add =
        |builder: &mut GraphBuilder, name: String| builder.vertex(fresh(name, |label| builder.find(label).is_some()));
    for label in graph.labels() {
        add(&mut builder, format!("X({label})"))?;
    }
    for (tail, head) in arcs {
        budget.check()?;
        let mut copies = Vec::new();
        for (vertex, name) in gadget.graph.labels().enumerate() {
            copies.push(match vertex {
                _ if vertex == ports.tail => tail,
                _ if vertex == ports.head => head,
                _ => add(&mut builder, format!("{name}({}->{})", graph.label(tail), graph.label(head)))?,
            });
            let held = gadget.on_vertices.get(&vertex).filter(|_| !ports.holds(vertex));
            on_vertices.extend(held.map(|held| (copies[vertex], held.clone())));
        }
        for (edge, (from, to)) in gadget.graph.edges().enumerate() {
            let copy = builder.edge(copies[from], copies[to])?;
            on_edges.extend(gadget.on_edges.get(&edge).map(|held| (copy, held.clone())));
        }
    }
    Ok(Board {
        graph: Arc::new(builder.finish(gadget.graph.is_directed())),
        on_vertices,
        on_edges,
        start,
    })
}

/// Hangs `end(v)` from each `X(v)` of a board that `replace_arcs` made of `graph`. In misère play a move there loses,
/// so nobody wins by being stuck on a port.
pub fn add_dead_ends<H>(board: &mut Board<H>, graph: &Graph) {
    board.graph = with_pendants(&board.graph, graph.labels().map(|label| format!("end({label})")).enumerate()).into();
}

impl Gadget {
    /// The board on which this gadget's game plays like `digraph`.
    pub(super) fn on_every_arc(&self, digraph: &Graph, start: usize, budget: &Budget) -> Result<Board<Filling>> {
        let mut board = replace_arcs(digraph, Some(start), &self.piece.board, Filling::Heap(Count::ZERO), budget)?;
        if self.rules.misere {
            add_dead_ends(&mut board, digraph);
        }
        Ok(board)
    }
}

pub fn from_geography(subject: &Subject, ingredients: &Ingredients, solver: &Solver) -> Result<Image> {
    let game: &TokenGame = subject.downcast();
    if !game.graph.is_directed() && !ingredients.is_chosen {
        return Ok(geography_to_single_sticks(game));
    }
    let board = game.board();
    let kept = (0..game.heaps.len())
        .filter(|&vertex| game.heaps[vertex].is_one() || game.token == Some(vertex))
        .collect();
    let order = board.graph.vertex_count();
    let digraph = Graph::new(true, board.graph.labels().cloned(), arcs_of(&board.graph));
    let digraph = if board.start.is_some() {
        digraph
    } else {
        with_new_start(&digraph, 0..order)
    };
    let start = board.start.unwrap_or(order);
    let mut image = ingredients.gadget.on_every_arc(&digraph, start, solver.budget())?;
    let (gadget, by) = match &ingredients.stand_ins {
        Some(stand_ins) => {
            stand_ins.check(solver)?;
            image = stand_ins.fill(&image);
            let piece = Piece {
                board: stand_ins.fill(&ingredients.gadget.piece.board),
                ..ingredients.gadget.piece.clone()
            };
            let gadget = Gadget {
                rules: Rules::normal(Ruleset::Neighboring),
                piece,
                original: None,
            };
            (Arc::new(gadget), "Theorem 4.2 of Burke and George")
        }
        None => ingredients
            .chosen_gadget()
            .unwrap_or((ingredients.gadget.clone(), "Theorem 3.1 of Burke and George")),
    };
    let is_proved = match &ingredients.stand_ins {
        Some(stand_ins) => !stand_ins.merely_equal,
        None => gadget.is_sound(solver)?,
    };
    let position = gadget.rules.position(&image)?;
    let crossings = Crossings { digraph, start, kept, gadget };
    Ok(Image {
        position,
        by: by.to_owned(),
        preserves: if is_proved { Preserved::Outcome } else { Preserved::Unproved },
        reading: Reading::Lines(Box::new(move |line, first, solver| crossings.read(line, first, solver))),
    })
}

impl StandIns {
    fn check(&self, solver: &Solver) -> Result<()> {
        for (size, position) in self.positions.iter().enumerate() {
            let heap = Named::of(Canonical::nimber(size.into()));
            let given = position.script(solver.budget())?;
            let wanted = heap.script(solver.budget())?;
            let value = solver.value(position)?;
            if value.as_nimber() != Some(size.into()) {
                let value = value.abbreviated(60);
                return Err(Error::mistake(format!(
                    "Theorem 4.2 needs {wanted} here, and {given} has the value {value}"
                )));
            }
            if let (false, Some(difference)) = (self.merely_equal, solver.difference_of_forms(position, &heap)?) {
                return Err(Error::mistake(format!(
                    "{given} is equal to {wanted}, but Theorem 4.2 needs it to be identical"
                ))
                .with_note(difference)
                .with_advice("to try it anyway, write `using merely_equal([…])`"));
            }
        }
        Ok(())
    }

    /// `board` with the stand-ins in place of its heaps.
    fn fill(&self, board: &Board<Filling>) -> Board<Filling> {
        let stand_in = |vertex| match board.on_vertices.get(&vertex).unwrap_or(&Filling::Heap(Count::ONE)) {
            Filling::Heap(heap) if let Ok(size @ 0..=2) = usize::try_from(heap) => {
                Filling::Game(self.positions[size].clone())
            }
            other => other.clone(),
        };
        Board {
            on_vertices: (0..board.graph.vertex_count())
                .map(|vertex| (vertex, stand_in(vertex)))
                .collect(),
            ..board.clone()
        }
    }
}

/// Reads a line as the crossing of one gadget after another.
struct Crossings {
    digraph: Graph,
    start: usize,
    /// The origin's vertex for each vertex of `digraph`, apart from an added start.
    kept: Vec<usize>,
    gadget: Arc<Gadget>,
}

impl Crossings {
    fn read(&self, mut line: &[Move], mut mover: Player, solver: &Solver) -> Result<Standing> {
        let mut standing = Standing::default();
        let mut at = self.start;
        while let Some(entry) = line.first() {
            let arc = self.locate(entry).map(|(arc, _)| arc);
            let Some((arc, head)) = arc.map(|arc| (arc, self.digraph.ends(arc))).and_then(|(arc, (tail, head))| {
                let is_new = head != self.start && !standing.moves.contains(&step_onto(self.kept[head]));
                (tail == at && is_new).then_some((arc, head))
            }) else {
                return Ok(Standing { has_strayed: true, ..standing });
            };
            standing.moves.push(step_onto(self.kept[head]));
            let exit = line.iter().position(|chosen| landing(chosen) == Some(head));
            let (crossing, rest) = line.split_at(exit.map_or(line.len(), |exit| exit + 1));
            let local: Option<Vec<Move>> = crossing.iter().map(|chosen| self.in_gadget(chosen, arc, head)).collect();
            standing.is_midway = exit.is_none();
            standing.has_strayed = !local.map_or(Ok(false), |local| self.gadget.is_on_script(&local, mover, solver))?;
            if standing.has_strayed {
                break;
            }
            line = rest;
            at = head;
            mover = mover.opponent();
        }
        Ok(standing)
    }

    /// The arc in whose gadget a move is made, and the vertex of the gadget.
    fn locate(&self, chosen: &Move) -> Option<(usize, usize)> {
        let inner = self.gadget.piece.inner_vertices();
        let offset = landing(chosen)?.checked_sub(self.digraph.vertex_count())?;
        let arc = offset.checked_div(inner.len()).filter(|&arc| arc < self.digraph.edge_count())?;
        Some((arc, inner[offset % inner.len()]))
    }

    /// The same move in the gadget alone, if it is made in the copy on `arc`.
    fn in_gadget(&self, chosen: &Move, arc: usize, head: usize) -> Option<Move> {
        let vertex = match self.locate(chosen) {
            Some((own, vertex)) => (own == arc).then_some(vertex)?,
            None => (landing(chosen)? == head).then_some(self.gadget.ports().head)?,
        };
        match chosen {
            Move::Token { take, .. } => Some(Move::Token {
                link: crate::games::token::Link { site: vertex, to: vertex },
                take: take.clone(),
            }),
            Move::Within(_, inner) => Some(Move::Within(vertex, inner.clone())),
            _ => None,
        }
    }
}
