//! Gadgets, and what can be asked of a reduced position.

use super::token_games::started_board;
use super::{Builtin, Call, builtin, questions};
use crate::base::{Count, Error, Result};
use crate::eval::Value;
use crate::eval::value::{Held, expected};
use crate::graph::Board;
use crate::reduce::gadget::{Filling, GadgetRules};
use crate::reduce::{Gadget, Reduced, Subject, replace_arcs};
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "gadget(board, ruleset: none)",
        "A gadget: an undirected board with the ports `tail` and `head`. The ruleset is \"neighboring_nim\", \
         \"vertex_nimg\" (move first) or \"neighboring\", which is the default when a vertex holds a game.",
        ("print gadget(graph { tail -- p[2] -- head })", "gadget(graph { tail -- p[2] -- head })"),
        |call| Ok(gadget(call, "board")?.into()),
    ),
    builtin(
        "is_sound(gadget, ruleset: none)",
        "Whether a gadget, or a board with both ports, passes the six cases that prove it stands for an arc in every digraph.",
        ("print is_sound(burke_george), is_sound(graph { tail -- p[2] -- head })", "true false"),
        |call| Ok(gadget(call, "gadget")?.is_sound(call.solver())?.into()),
    ),
    builtin(
        "replace_arcs(digraph, gadget, start: none)",
        "The bare board with a copy of the gadget for each arc, for any ruleset. The start, if there is one, is emptied.",
        (
            "print replace_arcs(digraph { s -> t; start s }, graph { tail -- p[2] -- head })",
            "graph { \"X(s)\"[0]; \"X(t)\"; \"X(s)\" -- \"p(s->t)\"[2] -- \"X(t)\"; start \"X(s)\" }",
        ),
        |call| {
            let (digraph, gadget) = (started_board(call, "digraph")?, gadget_board(call, "gadget")?);
            let board = replace_arcs(&digraph.graph, digraph.start, &gadget, Count::ZERO.into(), call.budget());
            Ok(board.map_err(|error| error.about("gadget"))?.into())
        },
    ),
    builtin(
        "certificate(reduced)",
        "The solution of a reduced problem, read off the winning line of the game: the subset, or the true literals of \
         the outermost existential variables. It is `none` if the first player loses.",
        ("print certificate(reduce qbf(clauses: [[1], [-1, -2]]) to geography)", "[1, -2]"),
        |call| match reduced(call)? {
            reduced if reduced.has_answer() => {
                Ok(reduced.answer(call.solver())?.map(|answer| Value::from(&answer.data)).into())
            }
            _ => Err(Error::mistake("only a problem that built-in reductions turned into a game has a certificate")
                .about("reduced")),
        },
    ),
    builtin(
        "origin(reduced)",
        "The position or problem that a reduced position was made from.",
        ("print origin(reduce nim(1, 2) to neighboring_nim)", "nim(1, 2)"),
        |call| match reduced(call)?.origin() {
            Subject::Position(position) => Ok(position.clone().into()),
            Subject::Problem(problem) => Ok(Value::Problem(problem.clone())),
        },
    ),
];

fn reduced(call: &Call<'_, '_>) -> Result<Arc<Reduced>> {
    match call.get("reduced")? {
        Value::Reduced(reduced) => Ok(reduced),
        other => Err(expected("a position made by `reduce`", &other).about("reduced")),
    }
}

fn gadget_board(call: &Call<'_, '_>, name: &'static str) -> Result<Board<Held>> {
    let subject: Value = call.get(name)?;
    let board =
        if matches!(subject, Value::Gadget(_) | Value::Board(_)) { questions::board_of(&subject)? } else { None };
    board.ok_or_else(|| expected("a gadget or a graph", &subject).about(name))
}

pub fn gadget_rules(call: &Call<'_, '_>) -> Result<Option<GadgetRules>> {
    call.choice("ruleset", &GadgetRules::ALL.map(|rules| (rules.name(), rules)))
}

fn gadget(call: &Call<'_, '_>, name: &'static str) -> Result<Gadget> {
    let board = gadget_board(call, name)?;
    let own = match call.get(name)? {
        Value::Gadget(gadget) => gadget.rules,
        _ if board.on_vertices.values().any(|held| held.value.is_game()) => GadgetRules::Neighboring,
        _ => GadgetRules::NeighboringNim,
    };
    let rules = gadget_rules(call)?.unwrap_or(own);
    let board = match rules {
        GadgetRules::Neighboring => board.try_map(|held| held.game().map(Filling::Game)),
        _ => board.try_map(|held| held.heap().map(Filling::Heap)),
    };
    board.and_then(|board| Gadget::on(rules, board, call.solver())).map_err(|error| error.about(name))
}
