//! Positions of the other standard rulesets.

use super::{Builtin, Call, builtin};
use crate::base::{Error, Result};
use crate::compiler::compiled_form;
use crate::eval::Value;
use crate::eval::value::{Held, ScriptedRules};
use crate::games::{Coloring, Heaps, Kayles, KaylesRules, Misere, Position};
use crate::graph::{Board, Graph, Label};
use crate::solve::solver::Case;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "nim(heaps...)",
        "Nim: take any number of sticks from one heap.",
        ("print nimber(nim(3, 4, 5))", "2"),
        |call| Ok(Heaps::nim(call.spread()?)?.into()),
    ),
    builtin(
        "subtraction(amounts, heaps...)",
        "A subtraction game: take one of the amounts from one heap.",
        ("print outcome(subtraction([1, 2], 7, 10))", "P"),
        |call| {
            Ok(Heaps::subtraction(call.list("amounts")?, call.spread()?)
                .map_err(|error| error.about("amounts"))?
                .into())
        },
    ),
    builtin(
        "octal(code, heaps...)",
        "An octal or hexadecimal game. Digit k of the code says whether taking k sticks may leave no heap (1), one (2), two \
         (4) or three (8). A last digit in brackets repeats for ever.",
        ("print nimber(octal(\"0.77\", 12))", "4"),
        |call| {
            let code: Arc<str> = call
                .get("code")
                .map_err(|error| error.with_advice("put the code in quotes: \"0.77\""))?;
            Ok(Heaps::octal(&code, call.spread()?).map_err(|error| error.about("code"))?.into())
        },
    ),
    builtin(
        "node_kayles(board)",
        "Node Kayles: delete a vertex and its neighbours. On `queens(n)` this is the non-attacking queens game.",
        ("print nimber(node_kayles(path(5)))", "3"),
        |call| kayles(call, KaylesRules::Node),
    ),
    builtin(
        "arc_kayles(board)",
        "Arc Kayles: delete both ends of an edge. On a grid this is Cram.",
        ("print nimber(arc_kayles(grid(3, 4)))", "1"),
        |call| kayles(call, KaylesRules::Arc),
    ),
    builtin(
        "col(board, left: [], right: [])",
        "Col: colour a free vertex that has no neighbour of your own colour. `left:` and `right:` are coloured already.",
        ("print value(col(path(2), left: [0]))", "-1"),
        |call| coloring(call, Coloring::col),
    ),
    builtin(
        "snort(board, left: [], right: [])",
        "Snort: colour a free vertex that has no neighbour of the other colour.",
        ("print value(snort(path(3)))", "{2 | -2}"),
        |call| coloring(call, Coloring::snort),
    ),
    builtin(
        "misere(position)",
        "The same moves in misère play, where a player with no move wins.",
        ("print outcome(misere(nim(1, 1)))", "N"),
        |call| {
            let position: Position = call.get("position")?;
            position
                .convention()
                .require_last_move("has no misère form")
                .map_err(|error| error.about("position"))?;
            Ok(Misere::of(position).into())
        },
    ),
    builtin(
        "arguments(position)",
        "The arguments of a position of a ruleset, as a map from the names of its parameters.",
        (
            "ruleset count(n, by: 2) { move next(n: n - by) if n >= by }; print arguments(options(count(5))[0])",
            "{n: 3, by: 2}",
        ),
        arguments,
    ),
    builtin(
        "compiled(position, code: false)",
        "What the rules of a position are compiled to: the types of its arguments, what is left to the interpreter, what \
         the analysis finds, and with `code: true` the instructions. The text may change from one release to the next.",
        (
            "ruleset count(n, by: 2) { move next(n: n - by) if n >= by }; print compiled(count(5))",
            "ruleset count:\n  n: integer\n  by is part of the board\nfound by analysis:\n  no shortcut",
        ),
        |call| {
            let position: Position = call.get("position")?;
            let with_code = call.optional("code")?.unwrap_or(false);
            let lines = compiled_form(Case { solver: call.solver(), position: &position }, with_code);
            Ok(lines.map_err(|error| error.about("position"))?.join("\n").into())
        },
    ),
];

fn arguments(call: &mut Call<'_, '_>) -> Result<Value> {
    let position: Position = call.get("position")?;
    let Some((rules, key)) = ScriptedRules::of(Misere::inside(&position)) else {
        return Err(Error::mistake("this position is not one of a ruleset that is written in ngame")
            .with_advice("`graph_of`, `heap` and `token` look inside the built-in games")
            .about("position"));
    };
    let names = rules.closure.function.parameters.iter().map(|name| Value::Text(name.clone()));
    Value::map(names.zip(rules.arguments(key)).collect())
}

fn kayles(call: &mut Call<'_, '_>, rules: KaylesRules) -> Result<Value> {
    let graph = call.get::<Arc<Board<Held>>>("board")?.graph.clone();
    Ok(Kayles::on(rules, graph).map_err(|error| error.about("board"))?.into())
}

/// Makes a position from a graph and the vertices that Left and Right have coloured.
type ColoringRules = fn(Arc<Graph>, &[usize], &[usize]) -> Result<Position>;

fn coloring(call: &mut Call<'_, '_>, rules: ColoringRules) -> Result<Value> {
    let graph = call.get::<Arc<Board<Held>>>("board")?.graph.clone();
    let mut coloured = |side: &'static str| -> Result<Vec<usize>> {
        call.list::<Label>(side)?
            .iter()
            .map(|label| graph.vertex(label).map_err(|error| error.about(side)))
            .collect()
    };
    let left = coloured("left")?;
    let right = coloured("right")?;
    Ok(rules(graph, &left, &right)?.into())
}
