//! The table of reductions, and the search for a chain of them.

use super::gadget::Ruleset;
use super::{Image, Ingredients, Preserved, Step, Subject, arcs, copies, edge_games, kayles, qbf, to_occupation};
use crate::base::text::{closest, listed};
use crate::base::{Error, ErrorKind, Result};
use crate::games::scripted::Scripted;
use crate::games::{Convention, Misere};
use crate::graph::{Graph, GraphBuilder};
use crate::solve::Solver;
use itertools::Itertools;
use std::collections::VecDeque;
use std::sync::Arc;

/// Builds the image of a subject, or refuses one for which the reduction does not hold.
pub type Build = fn(&Subject, &Ingredients, &Solver) -> Result<Image>;

type Row = (&'static str, &'static str, Build);

/// The steps that put a gadget on each arc. What follows `using` picks one of them.
const WITH_GADGETS: &[Row] = &[
    ("geography", "neighboring_nim", arcs::from_geography),
    ("geography", "vertex_nimg", arcs::from_geography),
    ("geography", "neighboring", arcs::from_geography),
    ("geography", "undirected_geography", arcs::from_geography),
    ("edge_geography", "undirected_edge_geography", edge_games::to_undirected),
    ("edge_geography", "edge_nimg", edge_games::to_edge_nimg),
];

const OTHERS: &[Row] = &[
    ("geography", "edge_geography", edge_games::from_geography),
    ("neighboring_nim", "vertex_nimg", copies::add_loops),
    ("neighboring_nim", "geography", copies::single_sticks_to_geography),
    ("neighboring_nim", "neighboring", copies::heaps_to_games),
    ("edge_geography", "geography", copies::to_line_digraph),
    ("arc_kayles", "node_kayles", kayles::to_line_graph),
    ("arc_kayles", "occupation", kayles::to_occupation),
    ("qbf", "geography", qbf::to_geography),
    ("qbf", "edge_geography", qbf::to_edge_geography),
    ("qbf", "node_kayles", qbf::to_node_kayles),
    ("nim", "neighboring_nim", copies::nim_to_complete_graph),
    ("nim", "occupation", to_occupation::from_heaps),
    ("subtraction", "occupation", to_occupation::from_heaps),
    ("subset_sum", "occupation", to_occupation::from_subset_sum),
];

/// A vertex for each ruleset or problem, and an arc for each step.
pub fn map_of_reductions() -> Result<Graph> {
    let mut map = GraphBuilder::default();
    for &(from, to, _) in WITH_GADGETS.iter().chain(OTHERS) {
        let tail = map.vertex(from.into())?;
        let head = map.vertex(to.into())?;
        map.edge(tail, head)?;
    }
    Ok(map.finish(true))
}

fn has_gadgets(row: &Row) -> bool {
    WITH_GADGETS.iter().any(|own| (own.0, own.1) == (row.0, row.1))
}

/// The target of the step that `means` is for.
fn target_of(ingredients: &Ingredients) -> &'static str {
    match ingredients.gadget.rules.ruleset {
        _ if ingredients.stand_ins.is_some() => Ruleset::Neighboring.name(),
        Ruleset::GEOGRAPHY => "undirected_geography",
        Ruleset::EDGE_GEOGRAPHY => "undirected_edge_geography",
        ruleset => ruleset.name(),
    }
}

/// The steps from `subject` to the ruleset `target`: the shortest chain in which every step holds.
pub fn reduce(subject: &Subject, target: &str, ingredients: &Ingredients, solver: &Solver) -> Result<Vec<Step>> {
    let target = match target {
        _ if ingredients.is_chosen && target_of(ingredients).strip_prefix("undirected_") == Some(target) => {
            target_of(ingredients)
        }
        "edge_geography" if subject.name() == target => "undirected_edge_geography",
        _ => target,
    };
    let chains = chains_from(subject, ingredients);
    let reaches = |chain: &&Vec<&Row>| chain.last().is_some_and(|last| last.1 == target);
    let uses_means = |chain: &&Vec<&Row>| !ingredients.is_chosen || chain.iter().any(|row| has_gadgets(row));
    let mut refusal = None;
    for chain in chains.iter().filter(reaches).filter(uses_means) {
        match follow(subject, chain.iter().map(|row| (row.2, ingredients.clone())), solver) {
            Err(error) if error.kind() == ErrorKind::Mistake => refusal = refusal.or(Some(error)),
            finished => return finished,
        }
    }
    Err(refusal.unwrap_or_else(|| no_route(subject.name(), target, ingredients, &chains)))
}

/// Every chain that visits no ruleset twice, shortest first.
fn chains_from(subject: &Subject, ingredients: &Ingredients) -> Vec<Vec<&'static Row>> {
    // A user's ruleset may have taken the name of a built-in one.
    if matches!(subject, Subject::Position(position) if Misere::inside(position).downcast::<Scripted>().is_some()) {
        return Vec::new();
    }
    let mut chains = Vec::new();
    let mut open = VecDeque::from([Vec::<&Row>::new()]);
    while let Some(chain) = open.pop_front() {
        let at = chain.last().map_or(subject.name(), |last| last.1);
        let is_new = |name: &str| name != subject.name() && chain.iter().all(|row| row.1 != name);
        let suits_means = |row: &Row| {
            !has_gadgets(row) || row.1 == target_of(ingredients) || row.0 == "edge_geography" && !ingredients.is_chosen
        };
        let next = WITH_GADGETS
            .iter()
            .chain(OTHERS)
            .filter(|row| row.0 == at && is_new(row.1) && suits_means(row));
        open.extend(next.map(|row| chain.iter().copied().chain([row]).collect()));
        chains.push(chain);
    }
    chains
}

pub fn follow(
    subject: &Subject,
    builds: impl Iterator<Item = (Build, Ingredients)>,
    solver: &Solver,
) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut from = subject.clone();
    for (build, ingredients) in builds {
        let image = Arc::new(build_in_either_play(build, &from, &ingredients, solver)?);
        let next = Subject::Position(image.position.clone());
        steps.push(Step {
            from: std::mem::replace(&mut from, next),
            image,
            again: Some((build, ingredients)),
        });
    }
    Ok(steps)
}

/// Only a reduction that copies the game tree says anything about misère play.
fn build_in_either_play(build: Build, subject: &Subject, ingredients: &Ingredients, solver: &Solver) -> Result<Image> {
    let Subject::Position(position) = subject else {
        return build(subject, ingredients, solver);
    };
    let mut image = build(&Subject::Position(Misere::inside(position).clone()), ingredients, solver)?;
    if position.convention() == Convention::Misere {
        if image.preserves < Preserved::Form {
            return Err(Error::mistake(format!("{} holds in normal play only", image.by))
                .with_advice("to experiment with misère play, build the board with `replace_arcs`"));
        }
        image.position = Misere::of(image.position);
    }
    Ok(image)
}

fn no_route(from: &str, target: &str, ingredients: &Ingredients, chains: &[Vec<&Row>]) -> Error {
    let targets: Vec<&str> = chains.iter().filter_map(|chain| Some(chain.last()?.1)).unique().collect();
    if ingredients.is_chosen && targets.contains(&target) {
        return Error::mistake(format!("the reduction from {from} to {target} has no use for `using`"))
            .with_advice("gadgets and lists of positions stand for the arcs of Geography");
    }
    let hint = match (closest(target, targets.iter().copied()), targets.is_empty()) {
        (Some(meant), _) => format!("did you mean {meant}? The possible targets are {}", listed(&targets, "and")),
        (None, false) => format!("the possible targets are {}", listed(&targets, "and")),
        (None, true) => format!("{from} has no possible targets; a function after `using` is a reduction of your own"),
    };
    let with = if ingredients.is_chosen { " with what follows `using`" } else { "" };
    Error::mistake(format!("there is no reduction from {from} to {target}{with}")).with_hint(hint)
}
