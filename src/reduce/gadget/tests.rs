//! The method itself, against naive search on whole boards; and each sieve, against proving every board.

use super::discover::{Wanted, each_sound};
use super::piece::glue;
use super::*;
use crate::base::Count;
use crate::cgt::{Canonical, Outcome, Player};
use crate::eval::{Session, Value};
use crate::games::{Heaps, Named};
use crate::graph::enumerate::Graphs;
use crate::solve::Strategy;
use fastrand::Rng;
use std::collections::HashMap;

fn all_rules() -> impl Iterator<Item = Rules> {
    let rulesets = Ruleset::NAMED.into_iter().chain([Ruleset::REMOVE_FIRST]);
    rulesets
        .cartesian_product([false, true])
        .map(|(ruleset, misere)| Rules { ruleset, misere })
}

fn random_filling(ruleset: Ruleset, rng: &mut Rng) -> Filling {
    match rng.u8(0..10) {
        0 if ruleset == Ruleset::Neighboring => Filling::Game(Named::of(Canonical::up())),
        1 if ruleset == Ruleset::Neighboring => Filling::Game(Named::of(Canonical::number(&(-1).into()).unwrap())),
        2 if ruleset == Ruleset::Neighboring => Filling::Game(Heaps::nim(vec![Count::ONE; 2]).unwrap()),
        _ => Filling::Heap(Count::from(rng.choice([0u8, 1, 1, 1, 2, 2]).unwrap())),
    }
}

/// A board with loops and parallel edges, whose first vertices are the ports and have no brackets.
fn random_board(ruleset: Ruleset, directed: bool, ports: usize, rng: &mut Rng) -> Board<Filling> {
    let order = ports + rng.usize(0..=3);
    let edges = (0..rng.usize(1..=5))
        .map(|_| (rng.usize(..order), rng.usize(..order)))
        .collect_vec();
    let mut board = Board::from(Graph::numbered(directed, order, edges.clone()));
    if ruleset.has_heaps() {
        let (held, sites) = if ruleset.sites_are_edges() {
            (&mut board.on_edges, 0..edges.len())
        } else {
            (&mut board.on_vertices, ports..order)
        };
        held.extend(sites.map(|site| (site, random_filling(ruleset, rng))));
    }
    board
}

#[test]
fn swapping_pieces_of_one_class_changes_no_outcome() {
    let naive = Solver::default().using(Strategy::Naive);
    let budget = Budget::default();
    let mut rng = Rng::with_seed(1);
    // A few pieces, with many ways back to their ports, have functions too large for a quick test.
    let little = Budget::new(2 << 20, 1);
    for rules in all_rules() {
        let mut swaps = 0;
        let mut wins = 0;
        for (ports, directed, start) in
            itertools::iproduct!(1..=3, [false, true], [Start::Outside, Start::OutsideOrOnPort])
        {
            let ruleset = rules.ruleset;
            let has_port_heaps = ruleset.has_heaps() && !ruleset.sites_are_edges();
            let on_ports = (0..ports).map(|port| (port, random_filling(ruleset, &mut rng))).collect_vec();
            let mut classes = Classes::default();
            let mut latest = HashMap::new();
            for _ in 0..60 {
                let mut board = random_board(ruleset, directed, ports, &mut rng);
                board.on_vertices.extend(on_ports.iter().filter(|_| has_port_heaps).cloned());
                let original = Original { piece: Piece { board, ports: (0..ports).collect() }, start };
                let piece = &original.piece;
                let states = States::new(piece, rules, false, &budget).unwrap();
                let behaviour = Analysis::new(&states, &mut classes, &little)
                    .behaviour(States::WHOLE, original.starts_on_full_ports(ruleset));
                let Ok(behaviour) = behaviour else {
                    (classes, latest) = Default::default();
                    continue;
                };
                let Some(other) = latest.insert(behaviour, piece.clone()) else {
                    continue;
                };
                for _ in 0..3 {
                    let mut outside = random_board(ruleset, directed, ports, &mut rng);
                    let first = if start == Start::Outside { ports } else { 0 };
                    let Some(token) = rng.choice(first..outside.graph.vertex_count()) else {
                        continue;
                    };
                    outside.start = Some(token);
                    let [a, b] = [piece, &other].map(|piece| {
                        rules
                            .position(&glue(&outside, &piece.board, &piece.port_labels(), &budget).unwrap())
                            .unwrap()
                    });
                    let outcome = naive.outcome(&a).unwrap();
                    assert_eq!(outcome, naive.outcome(&b).unwrap(), "{:?}\n{:?}", a.script(&budget), b.script(&budget));
                    swaps += 1;
                    wins += usize::from(outcome == Outcome::N);
                }
            }
        }
        assert!(wins > 20 && swaps - wins > 20, "{rules:?}: {wins} of {swaps}");
    }
}

/// Every board with so many inner vertices, each connected to a port, in canonical form.
fn all_pieces(wanted: &Wanted, order: usize) -> Vec<Piece> {
    let budget = Budget::default();
    let ruleset = wanted.rules.ruleset;
    let original = wanted
        .original
        .as_ref()
        .map_or_else(Piece::arc, |original| original.piece.clone());
    let ports = original.ports.len();
    let mut pieces = Vec::new();
    for graph in Graphs::with_ports(wanted.is_directed, ports, order, &budget)
        .unwrap()
        .map(Result::unwrap)
    {
        let joined = Graph::numbered(false, ports + order, graph.edges().chain((1..ports).map(|port| (0, port))));
        if !joined.is_connected()
            || wanted.is_bipartite && !graph.is_bipartite()
            || (0..ports + order).any(|vertex| graph.degree(vertex) > wanted.max_degree)
        {
            continue;
        }
        let sites = if ruleset.sites_are_edges() {
            0..graph.edge_count()
        } else {
            ports..ports + order
        };
        let heaps =
            usize::from(ruleset != Ruleset::REMOVE_FIRST)..=if ruleset.has_heaps() { wanted.max_heap } else { 1 };
        let graph = std::sync::Arc::new(graph);
        for heaps in sites.clone().map(|_| heaps.clone()).multi_cartesian_product() {
            let mut board = Board::bare(graph.clone());
            board.on_vertices.extend((0..ports).map(|port| (port, 100 + port)));
            if ruleset.sites_are_edges() {
                &mut board.on_edges
            } else {
                &mut board.on_vertices
            }
            .extend(sites.clone().zip(heaps));
            let canonical = board.canonical(&usize::cmp, &budget).unwrap();
            let mut board = canonical.map(|&heap| Filling::Heap(heap.into()));
            for (port, own) in (order..).zip(&original.ports) {
                board.on_vertices.remove(&port);
                board
                    .on_vertices
                    .extend(original.board.on_vertices.get(own).map(|heap| (port, heap.clone())));
            }
            pieces.push(Piece { board, ports: (order..order + ports).collect() });
        }
    }
    pieces.into_iter().unique().collect()
}

fn evaluated(script: &str) -> Gadget {
    let Value::Gadget(gadget) = Session::evaluated(script) else {
        panic!("{script} is no gadget")
    };
    Gadget::clone(&gadget)
}

/// How many gadgets the search finds, once it is checked that proving every board finds as many.
#[track_caller]
fn count_both_ways(wanted: &Wanted) -> usize {
    let solver = Solver::default();
    let mut found = 0;
    each_sound(wanted, &solver, &mut |_| {
        found += 1;
        Ok(false)
    })
    .unwrap();
    let pieces = (0..=wanted.max_vertices).flat_map(|order| all_pieces(wanted, order));
    let gadgets = pieces.map(|piece| Gadget {
        rules: wanted.rules,
        piece,
        original: wanted.original.clone(),
    });
    // A few boards, with many ways back to their ports, have classes too large for a quick test. None may be found.
    let little = Solver::new(Budget::new(1 << 20, 1));
    let verdicts = gadgets.map(|gadget| gadget.is_sound(&little).ok()).collect_vec();
    assert_eq!(found, verdicts.iter().filter(|&&verdict| verdict == Some(true)).count(), "{:?}", wanted.rules);
    assert!(2 * verdicts.iter().flatten().count() > verdicts.len(), "{:?}", wanted.rules);
    found
}

fn up_to(max_vertices: usize, ruleset: Ruleset, misere: bool) -> Wanted {
    let rules = Rules { ruleset, misere };
    Wanted {
        rules,
        original: None,
        max_vertices,
        max_heap: 2,
        max_degree: 9,
        is_bipartite: false,
        is_directed: false,
    }
}

#[test]
fn the_search_for_arcs_finds_exactly_what_proving_every_board_finds() {
    for wanted in [
        up_to(3, Ruleset::NEIGHBORING_NIM, false),
        Wanted { max_degree: 3, ..up_to(3, Ruleset::NEIGHBORING_NIM, false) },
        up_to(3, Ruleset::MOVE_FIRST, false),
        up_to(3, Ruleset::MOVE_FIRST, true),
        Wanted { max_degree: 3, ..up_to(4, Ruleset::NEIGHBORING_NIM, true) },
        Wanted { max_degree: 3, ..up_to(5, Ruleset::GEOGRAPHY, true) },
        Wanted {
            is_bipartite: true,
            max_degree: 3,
            ..up_to(5, Ruleset::EDGE_NIMG, false)
        },
    ] {
        assert!(count_both_ways(&wanted) > 0, "{:?}", wanted.rules);
    }
}

#[test]
fn the_search_for_stand_ins_finds_exactly_what_proving_every_board_finds() {
    for (piece, ports) in [
        ("graph { x -- a -- y[2] }", "'x', 'y'"),
        ("digraph { x -> a -> b }", "'x'"),
    ] {
        for rules in all_rules().filter(|rules| rules.ruleset != Ruleset::Neighboring) {
            let name = rules.ruleset.name();
            let script = format!("stand_in({piece}, {piece}, ports: [{ports}], ruleset: '{name}')").replace('\'', "\"");
            let Gadget { piece, original, .. } = evaluated(&script);
            let is_directed = piece.board.graph.is_directed();
            assert!(
                count_both_ways(&Wanted {
                    original,
                    is_directed,
                    ..up_to(2, rules.ruleset, rules.misere)
                }) > 0
            );
        }
    }
}

#[test]
fn the_six_cases_are_the_class_of_an_arc() {
    let solver = Solver::default();
    let mut sound = 0;
    for ruleset in [Ruleset::NEIGHBORING_NIM, Ruleset::MOVE_FIRST] {
        for piece in all_pieces(&up_to(3, ruleset, false), 3) {
            let gadget = Gadget { rules: Rules::normal(ruleset), piece, original: None };
            let original = Some(Original { piece: Piece::arc(), start: Start::Outside });
            let is_sound = gadget.is_sound(&solver).unwrap();
            assert_eq!(Gadget { original, ..gadget }.is_sound(&solver).unwrap(), is_sound);
            sound += usize::from(is_sound);
        }
    }
    assert!(sound > 0);
}

#[test]
fn a_start_on_a_full_port_tells_a_gadget_from_an_arc() {
    let solver = Solver::default();
    let claim = |start| evaluated(&format!("stand_in(burke_george, digraph {{ tail -> head }}, start: \"{start}\")"));
    assert!(claim("outside").is_sound(&solver).unwrap() && !claim("port").is_sound(&solver).unwrap());
    let counterexample::Finding::Differ { outcomes, .. } = claim("port").counterexample(&solver).unwrap() else {
        panic!("no counterexample")
    };
    assert_eq!(outcomes, [Outcome::N, Outcome::P]);
}

#[test]
fn the_lines_of_a_proof_can_be_played() {
    let solver = Solver::default();
    let mut played = 0;
    for script in [
        "gadget(graph { tail -- a -- b -- c -- e -- head; b -- d -[2]- e }, ruleset: \"edge_nimg\")",
        "gadget(graph { tail -- a -- b -- c -- d -- e; b -- d -- head }, ruleset: \"edge_geography\", misere: true)",
    ] {
        let gadget = evaluated(script);
        let tables = gadget.proof(&solver).unwrap();
        // The arc's two states come first.
        for (port, title) in gadget.piece.ports.iter().zip(["state 3, from tail", "state 3, from head"]) {
            for row in tables
                .iter()
                .filter(|table| table.title.starts_with(title))
                .flat_map(|table| &table.rows)
            {
                let board = Board { start: Some(*port), ..gadget.piece.board.clone() };
                let mut position = gadget.rules.position(&board).unwrap();
                for words in row[0].split(' ') {
                    let chosen = position.read_move(Player::Left, words, solver.budget()).unwrap();
                    position = position.after(Player::Left, &chosen, solver.budget()).unwrap();
                }
                assert!(row.len() == 2 || position.options(Player::Left, solver.budget()).unwrap().is_empty());
                played += 1;
            }
        }
    }
    assert!(played >= 8);
}
