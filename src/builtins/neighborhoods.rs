//! Built-ins that follow edges from a vertex, or from a set of them. In a digraph they follow arcs forwards.

use super::{Builtin, Call, builtin};
use crate::base::Result;
use crate::eval::Value;
use crate::eval::value::{Held, Set, edge_name};
use crate::graph::{Board, Graph, Label};
use crate::solve::engines::cop_number::cop_number;
use smallvec::SmallVec;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "neighbors(g, v)",
        "The list of the vertices that an edge leads to from `v`. For a set, the set of those next to some member.",
        ("print neighbors(digraph { a -> b -> c }, \"b\"), neighbors(path(5), {0, 1})", "[\"c\"] {0, 1, 2}"),
        |call| neighbors_in(call, &*graph(call)?),
    ),
    builtin(
        "in_neighbors(g, v)",
        "The same for the vertices from which an edge leads to `v`.",
        ("print in_neighbors(digraph { a -> b -> c }, \"b\")", "[\"a\"]"),
        |call| {
            let graph = graph(call)?;
            let arcs = graph.edges().map(|(tail, head)| (head, tail));
            neighbors_in(call, &Graph::new(graph.is_directed(), graph.labels().cloned(), arcs))
        },
    ),
    builtin(
        "closed_neighbors(g, v)",
        "The set of `v` and its neighbours. `v` is a vertex or a set of them.",
        ("print closed_neighbors(path(5), 3)", "{2, 3, 4}"),
        |call| {
            let graph = graph(call)?;
            let from = vertices(call, &graph, "v")?;
            set_of(&graph, from.iter().copied().chain(next_to(&graph, &from)))
        },
    ),
    builtin(
        "reachable(g, from, within: none, along: none)",
        "The set of `from`, a vertex or a set of them, and all that it reaches by stepping only onto the vertices `within` and only `along` these edges.",
        ("print reachable(path(5), 0, within: {1, 2, 4})", "{0, 1, 2}"),
        reachable,
    ),
    builtin(
        "distance(g, u, v)",
        "The fewest steps from `u` to `v`, or `none` if there is no way.",
        ("print distance(cycle(7), 0, 5), distance(digraph { 0 -> 1 }, 1, 0)", "2 none"),
        |call| {
            let graph = graph(call)?;
            let from = vertex(call, &graph, "u")?;
            let to = vertex(call, &graph, "v")?;
            Ok(graph.distance(from, to).into())
        },
    ),
    builtin(
        "diameter(g)",
        "The greatest distance between two vertices, or `none` if one cannot reach another.",
        ("print diameter(cycle(7)), diameter(graph { a; b })", "3 none"),
        |call| Ok(graph(call)?.diameter(call.budget())?.into()),
    ),
    builtin(
        "girth(g)",
        "The length of the shortest cycle, or `none` if there is no cycle. Two parallel edges are one of length 2.",
        ("print girth(petersen(5, 2)), girth(path(4))", "5 none"),
        |call| Ok(graph(call)?.girth(call.budget())?.into()),
    ),
    builtin(
        "cop_number(g)",
        "The fewest cops that catch the robber in `cops_and_robbers`.",
        ("print cop_number(petersen(5, 2))", "3"),
        |call| Ok(cop_number(&*call.get::<Arc<Board<Held>>>("g")?, call.budget())?.into()),
    ),
];

fn graph(call: &Call<'_, '_>) -> Result<Arc<Graph>> {
    Ok(call.get::<Arc<Board<Held>>>("g")?.graph.clone())
}

fn vertex(call: &Call<'_, '_>, graph: &Graph, name: &'static str) -> Result<usize> {
    graph.vertex(&call.get(name)?).map_err(|error| error.about(name))
}

/// An argument that is one vertex or several. A list is one only if it is the label of a vertex.
fn vertices(call: &mut Call<'_, '_>, graph: &Graph, name: &'static str) -> Result<Vec<usize>> {
    let given: Value = call.get(name)?;
    let is_label = || given.to().is_ok_and(|label| graph.find(&label).is_some());
    match given {
        Value::Set(_) => members(call, graph, name),
        Value::List(_) | Value::Range(_) | Value::Lazy(_) | Value::Generator(_) if !is_label() => {
            members(call, graph, name)
        }
        _ => Ok(vec![vertex(call, graph, name)?]),
    }
}

fn members(call: &mut Call<'_, '_>, graph: &Graph, name: &'static str) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    let find = |_: &mut _, member: Value| graph.vertex(&member.to()?).map(|vertex| found.push(vertex));
    call.machine
        .for_each(&call.get(name)?, find)
        .map_err(|error| error.about(name))?;
    Ok(found)
}

/// For each vertex, whether it is among the items of an argument.
pub(super) fn marked(call: &mut Call<'_, '_>, graph: &Graph, name: &'static str) -> Result<Vec<bool>> {
    let mut marks = vec![false; graph.vertex_count()];
    for vertex in members(call, graph, name)? {
        marks[vertex] = true;
    }
    Ok(marks)
}

fn next_to(graph: &Graph, from: &[usize]) -> impl Iterator<Item = usize> {
    from.iter().flat_map(|&vertex| graph.leaving(vertex)).map(|edge| edge.to())
}

fn set_of(graph: &Graph, vertices: impl Iterator<Item = usize>) -> Result<Value> {
    let mut vertices: SmallVec<[usize; 32]> = vertices.collect();
    // Labels other than integers are dear to make and to compare, so repeats go first.
    if vertices
        .first()
        .is_some_and(|&first| !matches!(graph.label(first), Label::Int(_)))
    {
        vertices.sort_unstable();
        vertices.dedup();
    }
    Set::of(vertices.into_iter().map(|vertex| graph.label(vertex).into())).map(Value::Set)
}

fn neighbors_in(call: &mut Call<'_, '_>, graph: &Graph) -> Result<Value> {
    if let Some(Value::Set(_)) = call.given("v") {
        return set_of(graph, next_to(graph, &members(call, graph, "v")?));
    }
    Value::list_of(
        graph
            .neighbors(vertex(call, graph, "v")?)
            .into_iter()
            .map(|other| graph.label(other)),
    )
}

fn reachable(call: &mut Call<'_, '_>) -> Result<Value> {
    let graph = graph(call)?;
    let from = vertices(call, &graph, "from")?;
    let within = call
        .optional::<Value>("within")?
        .map(|_| marked(call, &graph, "within"))
        .transpose()?;
    let along = call
        .optional::<Value>("along")?
        .map(|_| marked_edges(call, &graph))
        .transpose()?;
    let allows = |marks: &Option<Vec<bool>>, site: usize| marks.as_ref().is_none_or(|marks| marks[site]);
    let steps = graph.breadth_first(&from, |edge| allows(&within, edge.to()) && allows(&along, edge.edge()));
    set_of(&graph, steps.map(|(vertex, _)| vertex))
}

fn marked_edges(call: &mut Call<'_, '_>, graph: &Graph) -> Result<Vec<bool>> {
    let mut marks = vec![false; graph.edge_count()];
    let mark = |_: &mut _, edge: Value| {
        for edge in graph.edges_named(edge_name(graph, &edge)?)? {
            marks[edge] = true;
        }
        Ok(())
    };
    call.machine
        .for_each(&call.get("along")?, mark)
        .map_err(|error| error.about("along"))?;
    Ok(marks)
}
