//! Each reduction keeps what it says it keeps, by the naive solver on both sides where that is quick enough.

use super::formula::{Formula, Quantifier};
use super::*;
use crate::base::Count;
use crate::cgt::{Outcome, Player};
use crate::eval::{Session, Value};
use crate::games::Kayles;
use crate::games::token::{TokenGame, TokenRules};
use crate::graph::{Board, Label};
use crate::solve::testing::seeded;
use crate::solve::{self, Solver};
use itertools::Itertools;
use proptest::prelude::*;

fn naive() -> Solver {
    Solver::default().using(solve::Strategy::Naive)
}

fn using(gadget: &str) -> Ingredients {
    let Value::Gadget(own) = Session::evaluated(gadget) else {
        panic!("{gadget} is no gadget")
    };
    Ingredients {
        gadget: own,
        stand_ins: None,
        is_chosen: gadget != "burke_george",
    }
}

fn reduced(subject: Subject, target: &str, ingredients: &Ingredients) -> Reduced {
    Reduced {
        steps: reduce(&subject, target, ingredients, &Solver::default()).unwrap(),
    }
}

/// Boards with loops and parallel edges, with a start or without.
fn boards(directed: bool, most_heap: u8, most_edges: usize) -> impl Strategy<Value = Board<Count>> {
    (1..6usize).prop_flat_map(move |order| {
        let edges = prop::collection::vec((0..order, 0..order), 0..=most_edges);
        (edges, prop::collection::vec(0..=most_heap, order), prop::option::of(0..order)).prop_map(
            move |(edges, heaps, start)| {
                let on_vertices = heaps.into_iter().map(Count::from).enumerate().collect();
                Board {
                    on_vertices,
                    start,
                    ..Graph::numbered(directed, order, edges).into()
                }
            },
        )
    })
}

/// The game on `board`, after its first move if `advanced`.
fn game(rules: TokenRules, board: &Board<Count>, advanced: bool) -> Position {
    let position = Position::new(TokenGame::on(rules, board));
    naive()
        .first_options(&position, Player::Left, 1)
        .unwrap()
        .pop()
        .filter(|_| advanced)
        .map_or(position, |first| first.1)
}

#[track_caller]
fn keeps(position: &Position, target: &str, ingredients: &Ingredients, preserved: Preserved) {
    let reduced = reduced(Subject::Position(position.clone()), target, ingredients);
    let solver = Solver::default();
    assert!(reduced.steps.iter().all(|step| step.image.preserves >= preserved));
    let verdict = reduced.verify(&solver).unwrap();
    assert!(verdict.agrees && verdict.sides[0].method != verdict.sides[1].method);
    assert_eq!(solver.outcome(reduced.position()).unwrap(), naive().outcome(position).unwrap());
    assert!(preserved < Preserved::Form || solver.identical(reduced.position(), position).unwrap());
    let winning = naive().winning_moves(position, Player::Left).unwrap();
    for chosen in solver.winning_moves(reduced.position(), Player::Left).unwrap() {
        let (_, standing) = reduced.standing(&[chosen], Player::Left, &solver).unwrap().unwrap();
        assert!(winning.contains(&standing.moves[0]) && !standing.has_strayed);
    }
}

const MISERE_EDGES: &str = "graph { tail -- a -- b -- c; b -- d; c -- d -- e; d -- head }";

fn formulas() -> impl Strategy<Value = Formula> {
    let literal = (1..5i32, any::<bool>()).prop_map(|(variable, sign)| if sign { variable } else { -variable });
    let clauses = prop::collection::vec(prop::collection::vec(literal, 0..4), 0..4);
    (prop::collection::vec(any::<bool>(), 0..4), clauses).prop_map(|(exists, clauses)| {
        let quantifiers = exists
            .into_iter()
            .map(|exists| if exists { Quantifier::Exists } else { Quantifier::ForAll });
        Formula::new(quantifiers.zip(1..).collect(), clauses).unwrap()
    })
}

/// The truth of a formula once the literals in `set` are true, from the definition.
fn is_true(formula: &Formula, set: &[i32]) -> bool {
    let Some(&(quantifier, variable)) = formula.prefix().get(set.len()) else {
        return formula
            .clauses()
            .iter()
            .all(|clause| clause.iter().any(|literal| set.contains(literal)));
    };
    let [yes, no] = [1, -1].map(|sign| is_true(formula, &[set, &[sign * variable as i32]].concat()));
    if quantifier == Quantifier::Exists { yes || no } else { yes && no }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn gadgets_keep_the_outcome(board in boards(true, 1, 5), advanced: bool) {
        let position = game(TokenRules::Geography, &board, advanced);
        for target in ["neighboring_nim", "vertex_nimg", "neighboring"] {
            keeps(&position, target, &using("burke_george"), Preserved::Outcome);
        }
        keeps(&position, "neighboring_nim", &using("find_gadget(3)"), Preserved::Outcome);
        keeps(&position, "vertex_nimg", &using("find_gadget(5, ruleset: \"vertex_nimg\")"), Preserved::Outcome);
        for target in ["neighboring_nim", "vertex_nimg", "geography"] {
            let misere = format!("find_gadget(5, ruleset: \"{target}\", misere: true)");
            keeps(&position, target, &using(&misere), Preserved::Outcome);
        }
    }

    #[test]
    fn geography_keeps_its_outcome_on_edges(board in boards(true, 1, 7), undirected in boards(false, 1, 5), advanced: bool) {
        for board in [board, undirected] {
            let position = game(TokenRules::Geography, &board, advanced);
            keeps(&position, "edge_geography", &using("burke_george"), Preserved::Outcome);
        }
    }

    #[test]
    fn gadgets_keep_the_outcome_of_edge_geography(board in boards(true, 1, 4), advanced: bool) {
        let start = Some(board.start.unwrap_or(0));
        let position = game(TokenRules::EdgeGeography, &Board { start, ..board }, advanced);
        for target in ["edge_geography", "edge_nimg"] {
            keeps(&position, target, &using("burke_george"), Preserved::Outcome);
            let misere = format!("gadget({MISERE_EDGES}, ruleset: \"{target}\", misere: true)");
            keeps(&position, target, &using(&misere), Preserved::Outcome);
        }
    }

    #[test]
    fn arc_kayles_keeps_its_game_tree(board in boards(false, 1, 7), misere: bool) {
        let start = Kayles::on(crate::games::KaylesRules::Arc, board.graph).unwrap();
        let later = naive().first_options(&start, Player::Left, 1).unwrap().into_iter().map(|option| option.1);
        for (position, target) in later.chain([start]).cartesian_product(["node_kayles", "occupation"]) {
            let position = if misere { Misere::of(position) } else { position };
            keeps(&position, target, &using("burke_george"), Preserved::Form);
        }
    }

    #[test]
    fn copies_keep_the_game_tree(board in boards(false, 1, 7), digraph in boards(true, 2, 7), advanced: bool, misere: bool) {
        let cases = [
            (TokenRules::NeighboringNim, &board, "geography"),
            (TokenRules::Geography, &board, "neighboring_nim"),
            (TokenRules::NeighboringNim, &digraph, "vertex_nimg"),
            (TokenRules::NeighboringNim, &digraph, "neighboring"),
            (TokenRules::EdgeGeography, &digraph, "geography"),
            (TokenRules::EdgeGeography, &board, "edge_nimg"),
        ];
        for (rules, board, target) in cases {
            let position = game(rules, board, advanced);
            keeps(&if misere { Misere::of(position) } else { position }, target, &using("burke_george"), Preserved::Form);
        }
    }

    #[test]
    fn nim_is_neighboring_nim_on_a_complete_graph(heaps in prop::collection::vec(0..4u8, 0..4)) {
        let position = crate::games::Heaps::nim(heaps.into_iter().map(Count::from).collect()).unwrap();
        keeps(&position, "neighboring_nim", &using("burke_george"), Preserved::Form);
    }

}

const FORMULA_TARGETS: &[&str] = &[
    "geography",
    "neighboring_nim",
    "edge_geography",
    "node_kayles",
    "edge_nimg",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_formula_is_true_when_its_game_is_won(formula in formulas(), target in prop::sample::select(FORMULA_TARGETS)) {
        let (truth, solver) = (is_true(&formula, &[]), Solver::default());
        let reduced = reduced(Subject::Problem(Problem::new(formula.clone())), target, &using("burke_george"));
        prop_assert_eq!(formula.decide(solver.budget()).unwrap(), truth);
        prop_assert_eq!(solver.outcome(reduced.position()).unwrap() == Outcome::N, truth);
        if let Some(game) = reduced.position().downcast::<TokenGame>().filter(|game| game.rules.sites_are_edges()) {
            prop_assert!(game.graph.is_bipartite());
        }
        let answer = reduced.answer(&solver).unwrap();
        prop_assert_eq!(answer.is_some(), truth);
        if let Some(Solution { data: Label::List(literals), .. }) = answer {
            let literals = literals.iter().map(|literal| literal.expression().parse().unwrap()).collect_vec();
            prop_assert_eq!(literals.len(), formula.prefix().iter().take_while(|bound| bound.0 == Quantifier::Exists).count());
            prop_assert!(is_true(&formula, &literals));
        }
    }
}

#[test]
fn edge_geography_without_a_start_gets_one() {
    let solver = Solver::default();
    let ingredients = using("burke_george");
    for graph in crate::graph::enumerate::Graphs::new(true, 3, solver.budget()).unwrap() {
        let position = game(TokenRules::EdgeGeography, &graph.unwrap().into(), false);
        let image = reduced(Subject::Position(position.clone()), "edge_geography", &ingredients);
        assert_eq!(solver.outcome(image.position()).unwrap(), naive().outcome(&position).unwrap());
    }
}
