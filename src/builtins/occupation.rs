//! Occupation games from computed sets, and Subset Sum.

use super::{Builtin, Call, builtin};
use crate::base::{Count, Error, Result};
use crate::eval::Value;
use crate::games::occupation::{BlockName, Occupation, Rules, Share};
use crate::games::{Misere, Position};
use crate::graph::Label;
use crate::reduce::{Problem, SubsetSum};
use itertools::Itertools;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "occupation(elements: none, moves: [], states: none, start: none)",
        "An occupation game from lists of sets, each a list of elements. By default the elements are those of the \
         moves, every subset is a state, and play starts from all the elements.",
        ("print occupation(moves: [[1, 2], [2, 3]])", "occupation { elements 1, 2, 3; move 1, 2; move 2, 3 }"),
        from_sets,
    ),
    builtin(
        "count(position, block, indices...)",
        "How many elements of a block are left in an occupation game: `count(p, \"V\")`, or `count(p, \"Y\", i)`.",
        ("print count(after(occupation { block V = 5; move 2 of V }, \"take 2 of V\"), \"V\")", "3"),
        count,
    ),
    builtin(
        "subset_sum(items, target)",
        "The problem of whether some of the items add up to the target. It reduces to `occupation`.",
        ("print truth(subset_sum([3, 5, 7], 12))", "1"),
        |call| {
            let problem = SubsetSum::new(call.list("items")?, call.get("target")?);
            Ok(Value::Problem(Problem::new(problem.map_err(|error| error.about("items"))?)))
        },
    ),
];

pub(super) fn sets(call: &mut Call<'_, '_>, name: &'static str) -> Result<Vec<Vec<Label>>> {
    let sets: Vec<Value> = call.list(name)?;
    let members = |set: &Value| call.machine.collect(set)?.iter().map(Value::to).collect::<Result<Vec<Label>>>();
    sets.iter().map(members).try_collect().map_err(|error: Error| error.about(name))
}

fn shares(rules: &Rules, set: Vec<Label>) -> Result<Vec<Share>> {
    set.into_iter()
        .map(|label| rules.find(&label.into()))
        .try_collect()
        .map(Share::ones)
}

fn from_sets(call: &mut Call<'_, '_>) -> Result<Value> {
    let has = |name| call.given(name).is_some_and(|value| !matches!(value, Value::None));
    let [has_elements, has_states, has_start] = ["elements", "states", "start"].map(has);
    let moves = sets(call, "moves")?;
    let mut rules = Rules::default();
    let budget = call.budget();
    let elements = if has_elements {
        call.list("elements")?
    } else {
        moves.iter().flatten().unique().cloned().collect()
    };
    for label in elements {
        budget.check()?;
        rules
            .declare(BlockName::from(label), Count::ONE)
            .map_err(|error| error.about("elements"))?;
    }
    for set in moves {
        budget.check()?;
        shares(&rules, set)
            .and_then(|set| rules.allow_move(set))
            .map_err(|error| error.about("moves"))?;
    }
    if has_states {
        rules.listed.get_or_insert_default();
        for set in sets(call, "states")? {
            budget.check()?;
            shares(&rules, set)
                .and_then(|set| rules.allow_state(set))
                .map_err(|error| error.about("states"))?;
        }
    }
    let start = has_start.then(|| shares(&rules, call.list("start")?)).transpose();
    let position = start.and_then(|start| rules.start(start));
    Ok(position
        .map_err(|error| error.about(if has_start { "start" } else { "states" }))?
        .into())
}

fn count(call: &mut Call<'_, '_>) -> Result<Value> {
    let position: Position = call.get("position")?;
    let position = Misere::inside(&position);
    let Some(Occupation { rules, counts }) = position.downcast() else {
        let message = format!("expected an occupation game, found a position of `{}`", position.ruleset());
        return Err(Error::mistake(message).about("position"));
    };
    let name = BlockName {
        label: call.get("block")?,
        indices: call.rest().iter().map(Value::to).try_collect()?,
    };
    // A block may also be named as a move spells it, such as "Y[0]".
    let spelled = |error| match &name.label {
        Label::Text(spelling) if name.indices.is_empty() => rules.spelled(spelling).ok_or(error),
        _ => Err(error),
    };
    Ok(counts[rules.find(&name).or_else(spelled).map_err(|error| error.about("block"))?]
        .clone()
        .into())
}
