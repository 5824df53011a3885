//! Lines of optimal play, and formulas.

use super::questions::turn;
use super::{Builtin, Call, builtin};
use crate::base::{Error, Result};
use crate::eval::value::expected;
use crate::eval::{Event, Value};
use crate::games::Move;
use crate::reduce::Problem;
use crate::reduce::formula::{Formula, Quantifier};
use crate::solve::Solver;
use crate::solve::optimal::{Fault, Lines, Ply};
use itertools::Itertools;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "optimal_lines(position, player: none)",
        "Runs lazily through the lines in which the winner plays each winning move and the loser each move, to the end.",
        ("print optimal_lines(geography(path(4), start: 1))", "[[\"go to 0\"]]"),
        |call| {
            let (position, player) = turn(call)?;
            let solver = call.solver().clone();
            let mover = if position.is_impartial() {
                ""
            } else {
                [", player: L", ", player: R"][player as usize]
            };
            Ok(Value::lazy(format!("optimal_lines({}{mover})", position.script(solver.budget())?), move || {
                let lines = Lines::new(position.clone(), player, true, &solver);
                let solver = solver.clone();
                Ok(Box::new(lines.map(move |line| in_words(&line?, &solver))))
            }))
        },
    ),
    builtin(
        "check_lines(position, lines, player: none)",
        "`none` if the lines are an optimal sequence set. Otherwise the first deviation that does not lose, or listed \
         move that gives away a win, with the moves before it.",
        (
            "print check_lines(geography(path(4), start: 1), [[\"go to 2\"]])",
            "{after: [], move: \"go to 2\", fault: \"gives away a win\"}",
        ),
        check_lines,
    ),
    builtin(
        "qbf(path: none, prefix: [], clauses: none)",
        "A quantified Boolean formula, from a QDIMACS or DIMACS CNF file or from lists. Variables are numbered from 1, \
         -2 is \"not 2\", and a variable outside the prefix is existential and outermost.",
        ("print truth(qbf(prefix: [(\"forall\", [1]), (\"exists\", [2])], clauses: [[1, -2], [-1, 2]]))", "1"),
        |call| Ok(Value::Problem(Problem::new(formula(call)?))),
    ),
    builtin(
        "prefix(formula)",
        "The quantifiers of a formula, outermost first, in blocks as `qbf` takes them. Free variables are among them.",
        (
            "print prefix(qbf(prefix: [(\"forall\", [2])], clauses: [[1, -2]]))",
            "[(\"exists\", [1]), (\"forall\", [2])]",
        ),
        |call| {
            let block = |(word, variables): (&str, Vec<u32>)| {
                Value::tuple(vec![
                    word.into(),
                    Value::list_of(variables.into_iter().map(|variable| variable as usize))?,
                ])
            };
            with_formula(call, |formula| Value::list(formula.blocks().map(block).try_collect()?))
        },
    ),
    builtin(
        "clauses(formula)",
        "The clauses of a formula, each a list of literals.",
        ("print clauses(qbf(clauses: [[1, -2], [2]]))", "[[1, -2], [2]]"),
        |call| {
            let clause =
                |literals: &Vec<i32>| Value::list_of(literals.iter().map(|&literal| Value::Int(literal.into())));
            with_formula(call, |formula| Value::list(formula.clauses().iter().map(clause).try_collect()?))
        },
    ),
];

fn with_formula(call: &Call<'_, '_>, read: impl Fn(&Formula) -> Result<Value>) -> Result<Value> {
    match call.get("formula")? {
        Value::Problem(ref problem) if let Some(formula) = problem.downcast() => read(formula),
        other => Err(expected("a formula made by `qbf`", &other).about("formula")),
    }
}

fn in_words(line: &[Ply], solver: &Solver) -> Result<Value> {
    Value::list(line.iter().map(|ply| ply.words(solver).map(Value::from)).try_collect()?)
}

fn check_lines(call: &mut Call<'_, '_>) -> Result<Value> {
    let (root, first) = turn(call)?;
    let solver = call.solver();
    let mut lines: Vec<Vec<Move>> = Vec::new();
    for line in call.list::<Value>("lines")? {
        if !line.is_sequence() {
            return Err(expected("a line, which is a list of moves", &line).about("lines"));
        }
        let mut position = root.clone();
        let mut player = first;
        let mut moves = Vec::new();
        for words in call.machine.collect(&line)? {
            let chosen = words
                .to::<Arc<str>>()
                .and_then(|words| position.read_move(player, &words, solver.budget()));
            let whereabouts = || format!("at move {} of line {}", moves.len() + 1, lines.len() + 1);
            let chosen = chosen.map_err(|error| error.with_note(whereabouts()).about("lines"))?;
            position = position.after(player, &chosen, solver.budget())?;
            player = player.opponent();
            moves.push(chosen);
        }
        lines.push(moves);
    }
    let fault = solver.fault_in(&root, first, &lines.iter().map(Vec::as_slice).collect_vec())?;
    let Some(Fault { line, is_listed }) = fault else {
        return Ok(Value::None);
    };
    let (before, last) = line.split_at(line.len() - 1);
    let fault = if is_listed {
        "gives away a win"
    } else {
        "deviates and does not lose"
    };
    Value::record([
        ("after", in_words(before, solver)?),
        ("move", last[0].words(solver)?.into()),
        ("fault", fault.into()),
    ])
}

fn formula(call: &mut Call<'_, '_>) -> Result<Formula> {
    let is_given = |name| call.given(name).is_some();
    if is_given("path") == is_given("clauses") || is_given("path") && is_given("prefix") {
        return Err(Error::mistake("expected either a path, or `clauses:` and perhaps `prefix:`"));
    }
    if is_given("path") {
        let source = call
            .machine
            .context
            .read_text(&call.path("path")?)
            .map_err(|error| error.about("path"))?;
        let (formula, warnings) = Formula::read(&source, call.budget())?;
        for warning in warnings {
            call.machine.report(Event::Warning(warning))?;
        }
        return Ok(formula);
    }
    let mut prefix = Vec::new();
    for (word, variables) in call.list::<(Value, Value)>("prefix")? {
        let quantifier = [("exists", Quantifier::Exists), ("forall", Quantifier::ForAll)]
            .into_iter()
            .find(|known| word == known.0.into());
        let (_, quantifier) = quantifier.ok_or_else(|| expected("\"exists\" or \"forall\"", &word).about("prefix"))?;
        prefix.extend(
            literals(call, &variables, 1)
                .map_err(|error| error.about("prefix"))?
                .iter()
                .map(|&variable| (quantifier, variable as u32)),
        );
    }
    let clauses = call
        .list::<Value>("clauses")?
        .iter()
        .map(|clause| literals(call, clause, -i32::MAX))
        .collect::<Result<_>>();
    Formula::new(prefix, clauses.map_err(|error| error.about("clauses"))?)
}

fn literals(call: &mut Call<'_, '_>, list: &Value, least: i32) -> Result<Vec<i32>> {
    let literal = |item: &Value| {
        let number = item.as_integer().and_then(|number| i32::try_from(number).ok());
        number
            .filter(|&number| number >= least && number != 0)
            .ok_or_else(|| expected("the number of a variable", item))
    };
    call.machine.collect(list)?.iter().map(literal).collect()
}
