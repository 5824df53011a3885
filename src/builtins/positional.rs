//! Positional games, from any family of sets.

use super::occupation::sets;
use super::{Builtin, Call, builtin};
use crate::base::{Error, Result};
use crate::cgt::Player;
use crate::eval::Value;
use crate::eval::value::{Held, expected};
use crate::games::positional::{Hypergraph, Positional, PositionalRules, UnderlyingGraph};
use crate::graph::{Board, Label};
use itertools::Itertools;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "maker_breaker(sets, elements: none, bias: none, left: [], right: [], board: none)",
        "The players claim elements. Maker, who is Left, wins by owning one of the sets, and Breaker by preventing that. \
         With `bias: (p, q)`, Left claims p in a move and Right q. `left:` and `right:` are claimed already. By default \
         the elements are those of the sets; with `board:` they are a graph's vertices or edges.",
        ("print outcome(maker_breaker([[1, 2], [2, 3]]))", "N"),
        |call| positional(call, PositionalRules::MakerBreaker),
    ),
    builtin(
        "maker_maker(sets, elements: none, bias: none, left: [], right: [], board: none)",
        "As `maker_breaker`, but whoever first owns one of the sets wins, and if neither does it is a draw.",
        ("print winner(maker_maker([[1, 2, 3], [3, 4, 5]]), first: L)", "D"),
        |call| positional(call, PositionalRules::MakerMaker),
    ),
    builtin(
        "avoider_enforcer(sets, elements: none, bias: none, left: [], right: [], board: none)",
        "As `maker_breaker`, but Avoider, who is Left, loses by owning one of the sets, and otherwise wins.",
        ("print outcome(avoider_enforcer([[1, 2], [2, 3], [1, 3]]))", "P"),
        |call| positional(call, PositionalRules::AvoiderEnforcer),
    ),
];

fn positional(call: &mut Call<'_, '_>, rules: PositionalRules) -> Result<Value> {
    let sets = sets(call, "sets")?;
    let mut hypergraph = elements(call, &sets)?;
    for set in sets {
        let members = set.iter().map(|label| hypergraph.element(label)).try_collect();
        members
            .and_then(|members| hypergraph.add_set(members, call.budget()))
            .map_err(|error| error.about("sets"))?;
    }
    let mut owners = vec![None; hypergraph.order()];
    for (player, side) in [(Player::Left, "left"), (Player::Right, "right")] {
        for label in call.list::<Label>(side)? {
            let element = hypergraph.element(&label).map_err(|error| error.about(side))?;
            if owners[element].replace(player) == Some(player.opponent()) {
                return Err(Error::mistake(format!("both players cannot own {}", label.expression())).about(side));
            }
        }
    }
    Ok(Positional {
        rules,
        hypergraph: Arc::new(hypergraph),
        bias: bias(call)?,
        owners,
    }
    .checked()?
    .into())
}

/// A hypergraph with the elements that the call asks for, and no set yet.
fn elements(call: &mut Call<'_, '_>, sets: &[Vec<Label>]) -> Result<Hypergraph> {
    let listed = call
        .optional::<Value>("elements")?
        .map(|_| call.list::<Label>("elements"))
        .transpose()?;
    let Some(board) = call.optional::<Arc<Board<Held>>>("board")? else {
        return match listed {
            Some(listed) => Hypergraph::on_elements(listed).map_err(|error| error.about("elements")),
            None => {
                Hypergraph::on_elements(sets.iter().flatten().unique().cloned()).map_err(|error| error.about("sets"))
            }
        };
    };
    let graph = board.graph.clone();
    let is_edge = |label: &Label| matches!(label, Label::Tuple(_)) && graph.find(label).is_none();
    let is_on_edges = sets.iter().chain(&listed).flatten().any(is_edge);
    let hypergraph =
        Hypergraph::on_graph(UnderlyingGraph { graph, is_on_edges }).map_err(|error| error.about("board"))?;
    if let Some(listed) = listed {
        let found: Result<Vec<usize>> = listed.iter().map(|label| hypergraph.element(label)).collect();
        if !found
            .map_err(|error| error.about("elements"))?
            .into_iter()
            .sorted_unstable()
            .eq(0..hypergraph.order())
        {
            let message = "the elements of a game on a board are all of its vertices, or all of its edges";
            return Err(Error::mistake(message)
                .with_advice("leave out `elements:` or `board:`")
                .about("elements"));
        }
    }
    Ok(hypergraph)
}

fn bias(call: &mut Call<'_, '_>) -> Result<[usize; 2]> {
    let Some(given) = call.optional::<Value>("bias")? else {
        return Ok([1, 1]);
    };
    let amounts = if given.is_sequence() {
        call.list::<usize>("bias")?
    } else {
        Vec::new()
    };
    match amounts[..] {
        [left, right] if left > 0 && right > 0 => Ok([left, right]),
        _ => Err(expected("a pair of positive integers", &given)
            .with_advice("with `bias: (1, 2)`, Left claims one element in a move and Right two")
            .about("bias")),
    }
}
