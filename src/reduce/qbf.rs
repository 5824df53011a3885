//! Quantified Boolean formulas to Geography, Edge Geography and Node Kayles.

use super::copies::step_onto;
use super::formula::{Formula, Quantifier};
use super::reading::{Oracle, Reading, Solution};
use super::{Image, Ingredients, Preserved, Subject};
use crate::base::{Count, Error, Result};
use crate::cgt::Player;
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::games::{Kayles, KaylesRules, Move, Position};
use crate::graph::{Board, Graph, GraphBuilder, Label};
use crate::solve::Solver;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The variables with unused ones (`None`) put in, so that the quantifiers alternate from "exists" to "exists".
fn padded(formula: &Formula) -> Vec<Option<u32>> {
    let mut variables = Vec::new();
    for &(quantifier, variable) in formula.prefix() {
        if (quantifier == Quantifier::Exists) != variables.len().is_multiple_of(2) {
            variables.push(None);
        }
        variables.push(Some(variable));
    }
    if variables.len().is_multiple_of(2) {
        variables.push(None);
    }
    variables
}

/// Diamond `i` is the vertices from `4 i` on: top, true, false and bottom.
pub fn to_geography(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let formula: &Formula = subject.downcast();
    let variables = padded(formula);
    let mut graph = GraphBuilder::default();
    let mut arc = |tail: &str, head: &str| {
        solver.budget().check()?;
        let tail = graph.vertex(tail.into())?;
        let head = graph.vertex(head.into())?;
        graph.edge(tail, head).map(drop)
    };
    let name = |index: usize| name_of(variables[index], index);
    for index in 0..variables.len() {
        let [top, yes, no, bottom] =
            ["top", "true", "false", "bottom"].map(|corner| format!("{} {corner}", name(index)));
        let next = if index + 1 < variables.len() {
            format!("{} top", name(index + 1))
        } else {
            "clauses".to_owned()
        };
        for ends in [
            (&top, &yes),
            (&top, &no),
            (&yes, &bottom),
            (&no, &bottom),
            (&bottom, &next),
        ]
        .iter()
        {
            arc(ends.0, ends.1)?;
        }
    }
    let spelled = |literal: &i32| format!("{}x{}", if *literal < 0 { "not " } else { "" }, literal.unsigned_abs());
    for (index, literals) in formula.clauses().iter().enumerate() {
        let clause = format!("clause {}", index + 1);
        arc("clauses", &clause)?;
        for literal in literals.iter().unique() {
            arc(&clause, &spelled(literal))?;
        }
    }
    for literal in formula.clauses().iter().flatten().unique() {
        arc(&spelled(literal), &format!("x{} {}", literal.unsigned_abs(), *literal > 0))?;
    }
    let position =
        Position::new(TokenGame::on(TokenRules::Geography, &Board { start: Some(0), ..graph.finish(true).into() }));
    // Whoever chooses a side, the other player goes on to the bottom, and the chooser to the next top.
    let step = |(index, variable): (usize, &Option<u32>)| {
        let line = |side: usize| [side, 3, 4].map(|corner| step_onto(4 * index + corner)).to_vec();
        Choice { variable: *variable, lines: [line(1), line(2)] }
    };
    let choices = variables[..padded_outermost(formula)].iter().enumerate().map(step).collect();
    Ok(image(position, "a diamond for each variable and a vertex for each clause", choices))
}

/// A bipartite digraph, in which the first player moves from one side. Each variable has a diamond that ends
/// `x true -> x bottom` or `x false -> x bottom`, with the second player to move. At the end the second player picks a
/// clause, and the first a literal, which leads to the tail of its arc: that wins if the arc has been used.
pub fn to_edge_geography(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let formula: &Formula = subject.downcast();
    let mut graph = GraphBuilder::default();
    let mut path = |names: &[&str]| -> Result<Vec<Move>> {
        solver.budget().check()?;
        let vertices: Vec<usize> = names.iter().map(|&name| graph.vertex(name.into())).try_collect()?;
        let arc = |ends: &[usize]| graph.edge(ends[0], ends[1]).map(|site| Link { site, to: ends[1] });
        vertices
            .windows(2)
            .map(arc)
            .map_ok(|link| Move::Token { link, take: Count::ONE })
            .collect()
    };
    let mut at = "start".to_owned();
    let mut choices = Vec::new();
    for (index, &(quantifier, variable)) in formula.prefix().iter().enumerate() {
        let [before, top, bottom] = ["before", "top", "bottom"].map(|corner| format!("x{variable} {corner}"));
        let approach = match quantifier {
            Quantifier::ForAll => path(&[&at, &top])?,
            Quantifier::Exists if index == 0 => Vec::new(),
            Quantifier::Exists => path(&[&at, &before, &top])?,
        };
        if !approach.is_empty() {
            choices.push(Choice { variable: None, lines: [approach, Vec::new()] });
        }
        let mut side = |truth: bool| {
            let picked = format!("x{variable} picked {truth}");
            let end = format!("x{variable} {truth}");
            if quantifier == Quantifier::Exists {
                path(&[&top, &end, &bottom])
            } else {
                path(&[&top, &picked, &end, &bottom])
            }
        };
        choices.push(Choice { variable: Some(variable), lines: [side(true)?, side(false)?] });
        at = bottom;
    }
    path(&[&at, "clauses"])?;
    for (index, literals) in formula.clauses().iter().enumerate() {
        let clause = format!("clause {}", index + 1);
        path(&["clauses", &clause])?;
        for literal in literals.iter().unique() {
            path(&[&clause, &format!("x{} {}", literal.unsigned_abs(), *literal > 0)])?;
        }
    }
    choices.truncate(padded_outermost(formula));
    let board = Board { start: Some(0), ..graph.finish(true).into() };
    let position = Position::new(TokenGame::on(TokenRules::EdgeGeography, &board));
    Ok(image(
        position,
        "a diamond for each variable and a vertex for each clause, in a bipartite digraph",
        choices,
    ))
}

/// Schaefer's construction. Each variable is a clique, and so are the clauses, of which the first always holds. A
/// literal is joined to the clauses that it satisfies. Besides its two literals, a variable's clique has a guard for
/// each later clique, which is joined to all the other later ones: it wins at once after a move there out of turn.
pub fn to_node_kayles(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let formula: &Formula = subject.downcast();
    let variables = padded(formula);
    let clauses = formula.clauses();
    let count = variables.len();
    let order = count as u128 * (count as u128 + 5) / 2 + clauses.len() as u128 + 1;
    Graph::admit(order, order * order / 2, solver.budget())?;
    let name = |index: usize| {
        variables
            .get(index)
            .map_or("clauses".to_owned(), |variable| name_of(*variable, index))
    };
    let mut labels = Vec::new();
    let mut cliques = Vec::new();
    for index in 0..count {
        let first = labels.len();
        let own = name(index);
        labels.extend([format!("{own} true"), format!("{own} false")]);
        labels.extend((index + 1..=count).map(|later| format!("{own} guards {}", name(later))));
        cliques.push(first..labels.len());
    }
    let tautology = labels.len();
    let order = labels.len() + clauses.len() + 1;
    labels.extend((0..=clauses.len()).map(|number| format!("clause {number}")));
    cliques.push(tautology..order);

    let mut edges = vec![
        (cliques[count - 1].start, tautology),
        (cliques[count - 1].start + 1, tautology),
    ];
    for (index, clique) in cliques.iter().enumerate() {
        edges.extend(clique.clone().array_combinations().map(|[a, b]| (a, b)));
        for (guard, guarded) in (clique.start + 2..).zip(&cliques[index + 1..]) {
            solver.budget().check()?;
            edges.extend(
                (clique.end..order)
                    .filter(|other| !guarded.contains(other))
                    .map(|other| (guard, other)),
            );
        }
    }
    let first_of: FxHashMap<_, _> = variables
        .iter()
        .zip(&cliques)
        .map(|(variable, own)| (*variable, own.start))
        .collect();
    for (clause, literals) in (tautology + 1..).zip(clauses) {
        let vertex = |literal: &i32| first_of[&Some(literal.unsigned_abs())] + usize::from(*literal < 0);
        edges.extend(literals.iter().unique().map(|literal| (vertex(literal), clause)));
    }
    let graph = Graph::new(false, labels.into_iter().map(Label::from), edges);
    let choice = |(&variable, clique): (_, &std::ops::Range<usize>)| Choice {
        variable,
        lines: [0, 1].map(|side| vec![Move::Choice(clique.start + side)]),
    };
    let choices = variables[..padded_outermost(formula)]
        .iter()
        .zip(&cliques)
        .map(choice)
        .collect();
    Ok(image(
        Kayles::on(KaylesRules::Node, graph.into())?,
        "Schaefer's cliques for variables and clauses",
        choices,
    ))
}

fn name_of(variable: Option<u32>, index: usize) -> String {
    variable.map_or(format!("unused {}", index + 1), |variable| format!("x{variable}"))
}

/// How many choices it takes to set the outermost existential variables, with an empty one between each two.
fn padded_outermost(formula: &Formula) -> usize {
    (2 * formula
        .prefix()
        .iter()
        .take_while(|bound| bound.0 == Quantifier::Exists)
        .count())
    .saturating_sub(1)
}

/// The moves that make a variable true, and those that make it false. With no variable, only the first are played.
struct Choice {
    variable: Option<u32>,
    lines: [Vec<Move>; 2],
}

fn image(position: Position, by: &str, choices: Vec<Choice>) -> Image {
    let root = position.clone();
    let reading = Reading::Solution(Box::new(move |oracle, solver| assignment(&root, &choices, oracle, solver)));
    Image {
        position,
        by: by.to_owned(),
        preserves: Preserved::Outcome,
        reading,
    }
}

/// The values that the first player's winning line gives to the variables of `choices`.
fn assignment(root: &Position, choices: &[Choice], oracle: &Oracle<'_>, solver: &Solver) -> Result<Option<Solution>> {
    if oracle(root)?.is_none() {
        return Ok(None);
    }
    let mut position = root.clone();
    let mut literals = Vec::new();
    for Choice { variable, lines } in choices {
        let mut line = &lines[0];
        if let Some(variable) = variable {
            let Some(chosen) = oracle(&position)? else {
                return Ok(None);
            };
            let side = lines.iter().position(|line| line[0] == chosen);
            let side = side.ok_or_else(|| Error::failed(format!("the winning move gives x{variable} no value")))?;
            literals.push([1, -1][side] * i64::from(*variable));
            line = &lines[side];
        }
        for chosen in line {
            position = position.after(Player::Left, chosen, solver.budget())?;
        }
    }
    let values = literals
        .iter()
        .map(|literal| format!("x{} = {}", literal.abs(), *literal > 0))
        .join(", ");
    let words = if literals.is_empty() {
        "with no outermost variable to choose".to_owned()
    } else {
        format!("with {values}")
    };
    Ok(Some(Solution {
        words,
        data: Label::List(literals.into_iter().map(Label::Int).collect()),
    }))
}
