//! Quantified Boolean formulas as a problem, and the textbook reduction of them to Geography.

use super::copies::{landing, step_onto};
use super::formula::{Formula, Quantifier};
use super::reading::{Answer, Oracle, Reading};
use super::{Decidable, Image, Means, Preserved, Subject};
use crate::base::{Budget, Result, deeper};
use crate::cgt::Player;
use crate::games::Position;
use crate::games::token::{TokenGame, TokenRules};
use crate::graph::{Board, GraphBuilder, Label};
use crate::solve::Solver;
use itertools::Itertools;
use rustc_hash::FxHashSet;

impl Decidable for Formula {
    fn name(&self) -> &'static str {
        "qbf"
    }

    fn script(&self) -> String {
        let blocks = self.prefix().chunk_by(|a, b| a.0 == b.0).map(|block| {
            let word = if block[0].0 == Quantifier::Exists { "exists" } else { "forall" };
            format!("(\"{word}\", [{}])", block.iter().map(|bound| bound.1).join(", "))
        });
        format!("qbf(prefix: [{}], clauses: {:?})", { blocks }.join(", "), self.clauses())
    }

    fn decide(&self, budget: &Budget) -> Result<bool> {
        holds(self.prefix(), &self.clauses().iter().map(Vec::as_slice).collect_vec(), &mut FxHashSet::default(), budget)
    }

    fn method(&self) -> &'static str {
        "trying both values of each variable"
    }
}

/// Whether the `open` clauses can be satisfied under `prefix`, given the literals that are already true.
fn holds(prefix: &[(Quantifier, u32)], open: &[&[i32]], set: &mut FxHashSet<i32>, budget: &Budget) -> Result<bool> {
    budget.check()?;
    if open.iter().any(|clause| clause.iter().all(|literal| set.contains(&-literal))) {
        return Ok(false);
    }
    let matters =
        |variable: u32| open.iter().any(|clause| clause.iter().any(|literal| literal.unsigned_abs() == variable));
    let Some(next) = prefix.iter().position(|bound| matters(bound.1)) else { return Ok(true) };
    let (wanted, variable) = (prefix[next].0 == Quantifier::Exists, prefix[next].1 as i32);
    for literal in [variable, -variable] {
        let still_open: Vec<&[i32]> = open.iter().copied().filter(|clause| !clause.contains(&literal)).collect();
        set.insert(literal);
        let result = deeper(|| holds(&prefix[next + 1..], &still_open, set, budget))?;
        set.remove(&literal);
        if result == wanted {
            return Ok(wanted);
        }
    }
    Ok(!wanted)
}

/// The variables with unused ones (`None`) put in, so that the quantifiers alternate from "exists" to "exists".
fn padded(formula: &Formula) -> Vec<Option<u32>> {
    let mut variables = Vec::new();
    for &(quantifier, variable) in formula.prefix() {
        if (quantifier == Quantifier::Exists) != variables.len().is_multiple_of(2) {
            variables.push(None);
        }
        variables.push(Some(variable));
    }
    variables.extend(variables.len().is_multiple_of(2).then_some(None));
    variables
}

/// Diamond `i` is the vertices from `4 i` on: top, true, false and bottom.
pub fn to_geography(subject: &Subject, _: &Means, solver: &Solver) -> Result<Image> {
    let formula: &Formula = subject.downcast();
    let (variables, mut graph) = (padded(formula), GraphBuilder::default());
    let mut arc = |tail: &str, head: &str| {
        solver.budget().check()?;
        let (tail, head) = (graph.vertex(tail.into())?, graph.vertex(head.into())?);
        graph.edge(tail, head).map(drop)
    };
    let name =
        |index: usize| variables[index].map_or(format!("unused {}", index + 1), |variable| format!("x{variable}"));
    for index in 0..variables.len() {
        let [top, yes, no, bottom] =
            ["top", "true", "false", "bottom"].map(|corner| format!("{} {corner}", name(index)));
        let next = if index + 1 < variables.len() { format!("{} top", name(index + 1)) } else { "clauses".to_owned() };
        [(&top, &yes), (&top, &no), (&yes, &bottom), (&no, &bottom), (&bottom, &next)]
            .iter()
            .try_for_each(|ends| arc(ends.0, ends.1))?;
    }
    let spelled = |literal: &i32| format!("{}x{}", if *literal < 0 { "not " } else { "" }, literal.unsigned_abs());
    for (index, literals) in formula.clauses().iter().enumerate() {
        let clause = format!("clause {}", index + 1);
        arc("clauses", &clause)?;
        literals.iter().unique().try_for_each(|literal| arc(&clause, &spelled(literal)))?;
    }
    for literal in formula.clauses().iter().flatten().unique() {
        arc(&spelled(literal), &format!("x{} {}", literal.unsigned_abs(), *literal > 0))?;
    }
    let position =
        Position::new(TokenGame::on(TokenRules::Geography, &Board { start: Some(0), ..graph.finish(true).into() }));
    let outermost = formula.prefix().iter().take_while(|bound| bound.0 == Quantifier::Exists).count();
    let (root, variables) = (position.clone(), variables[..(2 * outermost).saturating_sub(1)].to_vec());
    Ok(Image {
        position,
        by: "a diamond for each variable and a vertex for each clause".to_owned(),
        preserves: Preserved::Outcome,
        reading: Reading::Answer(Box::new(move |oracle, solver| assignment(&root, &variables, oracle, solver))),
    })
}

/// The first player's choices in the diamonds of `variables`, in which the second player has no real one.
fn assignment(
    root: &Position,
    variables: &[Option<u32>],
    oracle: &Oracle<'_>,
    solver: &Solver,
) -> Result<Option<Answer>> {
    if oracle(root)?.is_none() {
        return Ok(None);
    }
    let (mut position, mut literals) = (root.clone(), Vec::new());
    for (index, variable) in variables.iter().enumerate() {
        let mut side = 4 * index + 1;
        if let Some(variable) = variable {
            let Some(chosen) = oracle(&position)?.as_ref().and_then(landing) else { return Ok(None) };
            literals.push(if chosen == side { 1 } else { -1 } * i64::from(*variable));
            side = chosen;
        }
        for vertex in [side, 4 * index + 3, 4 * index + 4] {
            position = position.after(Player::Left, &step_onto(vertex), solver.budget())?;
        }
    }
    let values = literals.iter().map(|literal| format!("x{} = {}", literal.abs(), *literal > 0)).join(", ");
    let words =
        if literals.is_empty() { "with no outermost variable to choose".to_owned() } else { format!("with {values}") };
    Ok(Some(Answer { words, data: Label::List(literals.into_iter().map(Label::Int).collect()) }))
}
