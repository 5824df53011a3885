//! The token games, and the `heaps:` and `start:` arguments that dress a board.

use super::graph_parts::by_site;
use super::{Builtin, Call, builtin};
use crate::base::text::counted;
use crate::base::{Count, Error, Result};
use crate::eval::Value;
use crate::eval::value::{Held, expected};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Neighboring, Position};
use crate::graph::{Board, GraphBuilder, Label};
use std::collections::BTreeMap;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "graph(vertices: [], edges: [], heaps: none, start: none)",
        "A graph from lists. An edge is a pair, or a triple that ends in its heap. `heaps:` is one integer for all \
         vertices, a list in their order, a map or a function.",
        ("print graph(vertices: 0..<3, edges: [(0, 1)], heaps: [2, 1, 0])", "graph { 0[2] -- 1[1]; 2[0] }"),
        |call| from_lists(call, false),
    ),
    builtin(
        "digraph(vertices: [], edges: [], heaps: none, start: none)",
        "A directed graph from lists, like `graph`.",
        ("print digraph(edges: [(\"s\", \"t\")], start: \"s\")", "digraph { s -> t; start s }"),
        |call| from_lists(call, true),
    ),
    builtin(
        "neighboring_nim(board, heaps: none, start: none, bound: none)",
        "Neighboring Nim: choose the token's vertex or a neighbour, and take sticks there. `bound:` refuses larger heaps.",
        ("print winning_moves(neighboring_nim(graph { a[0] -- b[2]; start a }))", "[\"take 2 from b\"]"),
        neighboring_nim,
    ),
    builtin(
        "vertex_nimg(board, first, heaps: none, start: none)",
        "Vertex NimG. With `first: \"move\"`, step to a neighbour and take sticks there. With `first: \"remove\"`, take \
         sticks at the token and then step to a neighbour.",
        ("print moves(vertex_nimg(path(2), first: \"remove\", start: 0))", "[\"take 1 from 0, go to 1\"]"),
        |call| {
            let rules =
                call.choice("first", &[("move", TokenRules::MoveFirst), ("remove", TokenRules::RemoveFirst)])?;
            token_game(call, rules.ok_or_else(|| expected("\"move\" or \"remove\"", &Value::None).about("first"))?)
        },
    ),
    builtin(
        "edge_nimg(board, heaps: none, start: none)",
        "Edge NimG: take sticks from an edge at the token, and cross it. `heaps:` is for the edges.",
        ("print outcome(edge_nimg(cycle(5), heaps: 10^30, start: 0))", "N"),
        |call| token_game(call, TokenRules::EdgeNimG),
    ),
    builtin(
        "geography(board, start: none)",
        "Geography: step to a vertex that has not been visited.",
        ("print winning_moves(geography(digraph { s -> t; s -> u -> t; start s }))", "[\"go to t\"]"),
        |call| token_game(call, TokenRules::Geography),
    ),
    builtin(
        "edge_geography(board, start: none)",
        "Edge Geography: cross an edge that has not been used.",
        ("print nimber(edge_geography(cycle(3), start: 0))", "1"),
        |call| token_game(call, TokenRules::EdgeGeography),
    ),
    builtin(
        "neighboring(board, heaps: none, start: none)",
        "Neighboring-R: each vertex holds a game. Choose the token's vertex or a neighbour, and move in the game there. \
         No brackets mean `*`, and `1` is the number 1.",
        ("print value(neighboring(graph { x[0] -- y[nim(1, 1)] -- z; start x }))", "*"),
        |call| {
            let mut board = started_board(call, "board")?;
            dress(call, &mut board, false)?;
            Ok(Neighboring::on(board.try_map(Held::game)?)?.into())
        },
    ),
];

/// The board argument, with the `start:` of the call if it has one.
pub fn started_board(call: &Call<'_, '_>, name: &'static str) -> Result<Board<Held>> {
    let mut board = Arc::unwrap_or_clone(call.get::<Arc<Board<Held>>>(name)?);
    set_start(call, &mut board)?;
    Ok(board)
}

fn set_start(call: &Call<'_, '_>, board: &mut Board<Held>) -> Result<()> {
    if call.given("start").is_some() {
        let start = call.optional::<Label>("start")?.map(|label| board.graph.vertex(&label));
        board.start = start.transpose().map_err(|error| error.about("start"))?;
    }
    Ok(())
}

fn game(call: &mut Call<'_, '_>, rules: TokenRules) -> Result<TokenGame> {
    let mut board = started_board(call, "board")?;
    if rules.has_heaps() {
        dress(call, &mut board, rules.sites_are_edges())?;
    }
    // Brackets that the game does not read may hold anything.
    if !rules.has_heaps() || rules.sites_are_edges() {
        board.on_vertices.clear();
    }
    if !rules.has_heaps() || !rules.sites_are_edges() {
        board.on_edges.clear();
    }
    let blamed = if rules.has_heaps() && call.given("heaps").is_some() {
        "heaps"
    } else {
        "board"
    };
    Ok(TokenGame::on(rules, &board.try_map(Held::heap).map_err(|error| error.about(blamed))?))
}

fn token_game(call: &mut Call<'_, '_>, rules: TokenRules) -> Result<Value> {
    Ok(Position::new(game(call, rules)?).into())
}

fn neighboring_nim(call: &mut Call<'_, '_>) -> Result<Value> {
    let game = game(call, TokenRules::NeighboringNim)?;
    if let Some(bound) = call.optional::<Count>("bound")?
        && let Some(vertex) = game.heaps.iter().position(|heap| *heap > bound)
    {
        let label = game.graph.label(vertex);
        let sticks = counted(&game.heaps[vertex], "stick", "sticks");
        return Err(
            Error::mistake(format!("vertex {label} has {sticks}, which is over the bound of {bound}")).about("bound")
        );
    }
    Ok(Position::new(game).into())
}

/// Puts the `heaps:` of the call on the vertices or the edges of `board`.
fn dress(call: &mut Call<'_, '_>, board: &mut Board<Held>, on_edges: bool) -> Result<()> {
    if call.optional::<Value>("heaps")?.is_none() {
        return Ok(());
    }
    let graph = board.graph.clone();
    let held = if on_edges { &mut board.on_edges } else { &mut board.on_vertices };
    let given = by_site(call, "heaps", &graph, on_edges)?;
    let mut given: BTreeMap<_, _> = given
        .into_iter()
        .map(|(site, heap)| Ok((site, Held::new(heap, None)?)))
        .collect::<Result<_>>()?;
    held.append(&mut given);
    Ok(())
}

fn from_lists(call: &mut Call<'_, '_>, directed: bool) -> Result<Value> {
    let mut builder = GraphBuilder::default();
    let mut on_edges = BTreeMap::new();
    for label in call.list("vertices")? {
        builder.vertex(label)?;
    }
    let is_closed = call.given("vertices").is_some();
    let mut add_edge = |edge: &Value| {
        let listed = if let Value::Set(ends) = edge {
            Some(Value::list_of(ends.iter().take(4))?).filter(|_| ends.len() == 2)
        } else {
            None
        };
        let (Value::Tuple(parts) | Value::List(parts)) = listed.as_ref().unwrap_or(edge) else {
            return Err(expected("a pair of vertices", edge));
        };
        let ([tail, head] | [tail, head, _]) = &parts[..] else {
            return Err(expected("a pair of vertices", edge));
        };
        let mut end = |end: &Value| match end.to()? {
            label if is_closed && builder.find(&label).is_none() => {
                std::mem::take(&mut builder).finish(directed).vertex(&label)
            }
            label => builder.vertex(label),
        };
        let tail = end(tail)?;
        let head = end(head)?;
        let edge = builder.edge(tail, head)?;
        on_edges.extend(
            parts
                .get(2)
                .map(|heap| Held::new(heap.clone(), None))
                .transpose()?
                .map(|held| (edge, held)),
        );
        Ok(())
    };
    if let Some(edges) = call.optional::<Value>("edges")? {
        call.machine
            .for_each(&edges, |_, edge| add_edge(&edge))
            .map_err(|error| error.about("edges"))?;
    }
    let mut board = Board { on_edges, ..builder.finish(directed).into() };
    dress(call, &mut board, false)?;
    set_start(call, &mut board)?;
    Ok(board.into())
}
