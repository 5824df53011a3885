//! Pictures for `draw`, other than that of a solved position.

use super::{Builtin, Call, builtin};
use crate::base::{Error, Result, limits};
use crate::builtins::picture_of::picture_of;
use crate::builtins::sweeps::cases::{Cases, unfinished};
use crate::cgt::Player;
use crate::eval::value::expected;
use crate::eval::{Event, Value};
use crate::games::{Convention, Position};
use crate::picture::{Axis, Chart, ChartValue, Figure, Picture, game_tree};
use crate::solve::Solver;
use crate::solve::store::LeftTo;
use itertools::Itertools;
use std::sync::Arc;

const TICK_LENGTH: usize = 12;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "unsolved(position)",
        "The picture of a position without its winning moves, which takes no search.",
        ("draw unsolved(nim(3, 1))", "Nim\n  heap 1  3  |||\n  heap 2  1  |"),
        |call| Ok(Value::Picture(picture_of(&call.get("position")?, false, call.solver())?)),
    ),
    builtin(
        "game_tree(position, depth: 2)",
        "A picture of every line of play to that many moves, with each position's outcome and the winning moves.",
        ("draw game_tree(*2, depth: 1)", "*2: N\n├─ ★ 0: P\n└─ *: N …"),
        |call| {
            let tree = game_tree(&call.get("position")?, call.optional("depth")?.unwrap_or(2), call.solver());
            Ok(Value::Picture(Arc::new(tree.map_err(|error| error.about("depth"))?)))
        },
    ),
    builtin(
        "plot(f, xs, title: none, timeout: none)",
        "A picture of `f(x)` for each x. `f` gives numbers, outcomes, or positions, which stand for their nimbers \
         (their outcomes, if they are partisan). `none` leaves a gap. A point that takes more than `timeout:` seconds is \
         marked `?`.",
        (
            "draw plot(n => subtraction([1], n), 0..5)",
            "1 │   ●   ●   ●\n0 │ ●   ●   ●\n  └────────────\n    0 1 2 3 4 5  n",
        ),
        |call| {
            let (xs, columns) = axis(call, "xs", 0)?;
            chart(call, Figure::Plot, [Axis::default(), columns], xs.into_iter().map(|x| [x]))
        },
    ),
    builtin(
        "heat_map(f, rows, columns, title: none, timeout: none)",
        "A picture of the table of `f(row, column)`, where `f` and `timeout:` are as for `plot`.",
        (
            "draw heat_map((a, b) => nim(a, b), 0..1, 0..2)",
            "a\\b │ 0 1 2\n────┼──────\n  0 │ 0 1 2\n  1 │ 1 0 3",
        ),
        |call| {
            let (ys, rows) = axis(call, "rows", 0)?;
            let (xs, columns) = axis(call, "columns", 1)?;
            limits::DRAWN_VALUES.admit(ys.len().saturating_mul(xs.len()))?;
            chart(call, Figure::HeatMap, [rows, columns], ys.into_iter().cartesian_product(xs).map(<[Value; 2]>::from))
        },
    ),
];

/// The items of the argument `name`, and their axis, which is named after a parameter of `f`.
fn axis(call: &mut Call<'_, '_>, name: &'static str, parameter: usize) -> Result<(Vec<Value>, Axis)> {
    let sequence = call.get::<Value>(name)?;
    let mut items = Vec::new();
    let listed = call.machine.for_each(&sequence, |_, item| {
        items.push(item);
        limits::DRAWN_VALUES.admit(items.len()).map(drop)
    });
    listed.map_err(|error| error.about(name))?;
    let function = match call.get("f")? {
        Value::Function(closure) => Some(closure.function.clone()),
        Value::Ruleset(rules) => Some(rules.closure.function.clone()),
        _ => None,
    };
    let name = function.and_then(|function| Some(function.parameters.get(parameter)?.to_string()));
    let ticks = items
        .iter()
        .map(|item| call.budget().check().map(|()| item.brief(TICK_LENGTH)))
        .try_collect()?;
    Ok((items, Axis { name: name.unwrap_or_default(), ticks }))
}

/// The number, outcome or `none` that a result of `f` stands for.
fn reading(solver: &Solver, value: Value) -> Result<Value> {
    match value {
        Value::None | Value::Int(_) | Value::Number(_) | Value::Outcome(_) => Ok(value),
        _ if value.is_game() => match value.to::<Position>()? {
            position if position.convention() == Convention::Points => {
                Ok(solver.score(&position, Player::Left)?.into())
            }
            position if position.is_impartial() && position.convention().is_by_last_move() => {
                Ok(solver.nimber(&position)?.into())
            }
            position => solver.outcome(&position).map(Value::from),
        },
        _ => Err(expected("a number, an outcome, a position or none", &value)),
    }
}

fn chart_value(reading: Value) -> Option<ChartValue> {
    match reading {
        Value::Outcome(outcome) => Some(ChartValue::Outcome(outcome)),
        _ => {
            let height = reading.as_number()?.to_f64().value().clamp(-1e300, 1e300);
            Some(ChartValue::Number(height, reading.brief(TICK_LENGTH)))
        }
    }
}

/// The chart of `f`, which is called on the arguments of each cell in turn.
fn cells<const N: usize>(
    call: &mut Call<'_, '_>,
    [rows, columns]: [Axis; 2],
    arguments: impl Iterator<Item = [Value; N]>,
) -> Result<Chart> {
    let function = call.get::<Value>("f")?;
    let place = call.place;
    let cases = Cases::new(call.machine, call.seconds("timeout")?);
    let cases = cases.keeping(call.machine, |code| code.add_value(&function), [])?;
    let mut chart = Chart { rows, columns, cells: Vec::new(), unfinished: Vec::new() };
    for (_, arguments) in (0..).zip(arguments).filter(|&(case, _)| cases.includes(case)) {
        let cell = cases.result(
            call.machine,
            |_| arguments.to_vec(),
            |machine| reading(machine.solver(), machine.call(&function, arguments.clone(), place)?).map(Some),
        );
        let cell = cell.map_err(|error| error.about("f"))?;
        if cell.is_none() {
            chart.unfinished.push(chart.cells.len());
        }
        chart.cells.push(cell.flatten().and_then(chart_value));
    }
    if cases.are_shared() {
        Err(LeftTo::OtherShards.to_error())
    } else {
        Ok(chart)
    }
}

fn chart<const N: usize>(
    call: &mut Call<'_, '_>,
    figure: fn(Chart) -> Figure,
    axes: [Axis; 2],
    arguments: impl Iterator<Item = [Value; N]>,
) -> Result<Value> {
    let chart = cells(call, axes, arguments)?;
    if !chart.unfinished.is_empty() {
        let warning = unfinished(chart.unfinished.len()).at(call.place);
        if chart.extremes().is_none() {
            return Err(warning);
        }
        call.machine
            .report(Event::Warning(warning.with_advice("the picture shows `?` for those")))?;
    }
    if chart.extremes().is_none() {
        return Err(Error::mistake("there is nothing to draw, because `f` gave no value"));
    }
    if !chart
        .cells
        .iter()
        .flatten()
        .map(|value| matches!(value, ChartValue::Number(..)))
        .all_equal()
    {
        return Err(Error::mistake("expected only numbers or only outcomes, found both")
            .with_advice("let `f` give `outcome(…)` or `nimber(…)`")
            .about("f"));
    }
    let title = call.optional::<Arc<str>>("title")?.unwrap_or_default();
    Ok(Value::Picture(Arc::new(Picture::of(title.to_string(), figure(chart)))))
}
