//! Reductions of a user's own, and what can be asked of a reduced position.

use super::{Builtin, Call, builtin};
use crate::base::{Error, Result};
use crate::cgt::Player;
use crate::eval::Value;
use crate::eval::value::expected;
use crate::games::{Coloring, Misere, Position};
use crate::reduce::{Reduced, map_of_reductions};
use itertools::Itertools;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "reductions()",
        "The map of all built-in reductions, as a digraph to `draw` or to ask.",
        ("print neighbors(reductions(), \"arc_kayles\")", "[\"node_kayles\", \"occupation\"]"),
        |_| Ok(map_of_reductions()?.into()),
    ),
    builtin(
        "reduction(function, preserves: \"outcome\", read_back: none)",
        "After `using`, a reduction of your own that claims to preserve the \"outcome\", the \"value\" or the \"form\". \
         `read_back` takes the origin as it stands and a move in words, and gives the origin's move or `none`.",
        ("print nimber(reduce nim(5) to nim using reduction(p => nim(4, 1), preserves: \"value\"))", "5"),
        |call| {
            let function = call.get("function")?;
            let preserves = call.optional("preserves")?.unwrap_or("outcome".into());
            match call.optional::<Value>("read_back")? {
                None => Value::record([("reduction", function), ("preserves", preserves)]),
                Some(read) if read.is_callable() => {
                    Value::record([("reduction", function), ("preserves", preserves), ("read_back", read)])
                }
                Some(other) => Err(expected("a function", &other).about("read_back")),
            }
        },
    ),
    builtin(
        "colored(position, player)",
        "The vertices that `L` or `R` has coloured, in Col or Snort.",
        ("print colored(snort(path(4), left: [0, 1], right: [3]), L)", "[0, 1]"),
        |call| {
            let position: Position = call.get("position")?;
            let player: Player = call.get("player")?;
            let Some(game) = Misere::inside(&position).downcast::<Coloring>() else {
                return Err(expected("a position of Col or Snort", &call.get("position")?).about("position"));
            };
            Value::list_of(
                game.owners
                    .iter()
                    .positions(|&owner| owner == Some(player))
                    .map(|at| game.graph.label(at)),
            )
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
            _ => {
                Err(Error::mistake("only a problem whose reduction can be read back has a certificate")
                    .about("reduced"))
            }
        },
    ),
    builtin(
        "origin(reduced)",
        "The position or problem that a reduced position was made from.",
        ("print origin(reduce nim(1, 2) to neighboring_nim)", "nim(1, 2)"),
        |call| Ok(reduced(call)?.origin().clone().into()),
    ),
];

fn reduced(call: &Call<'_, '_>) -> Result<Arc<Reduced>> {
    match call.get("reduced")? {
        Value::Reduced(reduced) => Ok(reduced),
        other => Err(expected("a position made by `reduce`", &other).about("reduced")),
    }
}
