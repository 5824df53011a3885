//! Typed code against the plain reading: option by option, and on every question.

use super::super::game::PackedGame;
use super::super::typed_state::{LongState, TypedState};
use super::super::{Asked, Attempt};
use super::{compare, position};
use crate::base::{ErrorKind, Result};
use crate::cgt::Player;
use crate::eval::Session;
use crate::eval::value::ScriptedRules;
use crate::games::scripted::{Scripted, Term};
use crate::games::{Convention, Misere, Position};
use crate::solve::kernel::marks::forcing;
use crate::solve::solver::{Case, Question};
use crate::solve::testing::{is_faultless, random_state_ruleset};
use crate::solve::{RulesMode, Solver, Strategy};
use fastrand::Rng;
use std::cell::RefCell;
use std::ops::ControlFlow::Continue;

const CONVENTIONS: [Convention; 8] = {
    use Convention::*;
    [Normal, Normal, Normal, Normal, Points, NamedWinner, ExtraMoves, Endless]
};

/// Only typed code searches, with so many steps before it becomes machine code.
fn typed(steps: usize) -> [(&'static str, usize); 2] {
    [
        ("positions_before_analysis", usize::MAX),
        ("steps_before_machine_code", steps),
    ]
}

fn random_position(session: &mut Session, rng: &mut Rng) -> (Position, String) {
    let script = random_state_ruleset(CONVENTIONS[rng.usize(..CONVENTIONS.len())], rng);
    let (definitions, root) = script.rsplit_once('\n').unwrap();
    (position(session, definitions, root), script)
}

/// The ruleset's own positions among the parts of the options, each with the points of its move.
type Listing = Vec<(Position, i64)>;

fn listed_plainly(game: &Scripted, mover: Player) -> Result<Listing> {
    let options = game.rules.clone().options(&game.key, mover, true)?;
    let mut listing = Vec::new();
    for (index, terms) in options.outside_runs().enumerate() {
        for term in terms {
            if let Term::Own(key) = term {
                listing.push((Position::new(game.at(key)), options.bonus(index).points));
            }
        }
    }
    Ok(listing)
}

/// Gives `None` if the compiler refuses.
fn listed_by_code(solver: &Solver, position: &Position, mover: Player) -> Result<Option<(Listing, bool)>> {
    let (rules, key) = ScriptedRules::of(position).unwrap();
    let asked = Asked {
        case: Case { solver, position },
        question: &Question::Method,
        rules: &rules,
        key,
    };
    let Ok(mut seated) = asked.seat()? else { return Ok(None) };
    let listing = RefCell::new(None);
    asked.with_lessons(&mut seated, |board, root| {
        let game = &board.game;
        let root = &LongState::new(root, Player::Left);
        let mut registers = game.registers();
        let mut own = Vec::new();
        match game.ending(&mut registers, root) {
            None if game.enter(&mut registers, root, mover) => {
                _ = game.each_successor(&mut registers, root, mover, |next| {
                    if next.foreign.is_none() {
                        let key = board.instance().key(next.words.words()).unwrap();
                        own.push((Position::new(Scripted { rules: rules.clone(), key }), next.points));
                    }
                    Continue(())
                });
            }
            None | Some(crate::compiler::ending::Ending::Fault) => return Err(game.fault(&mut registers, root, mover)),
            Some(_) => {}
        }
        listing.replace(Some((own, board.instance().compiled.traits.ignores_key_order)));
        Ok(Attempt::Unfinished)
    })?;
    Ok(listing.take())
}

/// Gives how many positions were listed, how many had a mistake, and how many were refused.
fn compare_options(seeds: std::ops::Range<u64>) -> [usize; 3] {
    let mut counts = [0; 3];
    let mut session = Session::silent();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let solver = Solver::default().with_rules(RulesMode::Compiled);
        let (root, script) = random_position(&mut session, rng);
        let mut position = root.clone();
        for _ in 0..6 {
            let mover = Player::BOTH[rng.usize(..2)];
            let shown = |position: &Position| position.script(solver.budget()).unwrap();
            let context = format!("seed {seed}, for {mover} in {} of\n{script}", shown(&position));
            let plain = listed_plainly(position.downcast().unwrap(), mover);
            match (&plain, listed_by_code(&solver, &position, mover)) {
                (Err(plain), Err(error)) => {
                    assert_eq!(error.message(), plain.message(), "{context}");
                    assert!(error.place().unwrap().is(plain.place().unwrap()), "{context}");
                    counts[1] += 1;
                }
                (Ok(plain), Ok(Some((listed, ignores_key_order)))) => {
                    let values = |listing: &Listing| {
                        let arguments = |(own, points): &(Position, i64)| {
                            let (rules, key) = ScriptedRules::of(own).unwrap();
                            (rules.arguments(key), *points)
                        };
                        listing.iter().map(arguments).collect::<Vec<_>>()
                    };
                    assert_eq!(values(&listed), values(plain), "{context}");
                    assert!(ignores_key_order || listed == *plain, "{context}");
                    counts[0] += 1;
                }
                (_, Ok(None)) => counts[2] += 1,
                (Ok(_), Err(error)) => panic!("{error}: {context}"),
                (Err(error), Ok(_)) => panic!("the code has missed {error}: {context}"),
            }
            position = plain
                .ok()
                .and_then(|options| rng.choice(options))
                .map_or(root.clone(), |option| option.0);
        }
    }
    counts
}

#[test]
fn interpreted_code_lists_the_plain_options() {
    forcing(&typed(usize::MAX), &["typed code failed", "wider keys", "replaced in place"], || {
        let [listed, mistakes, refused] = compare_options(0..500);
        assert!(listed > 1_500 && mistakes > 100 && refused * 100 < listed, "{listed} {mistakes} {refused}");
    });
}

#[test]
#[cfg(feature = "machine-code")]
fn machine_code_lists_the_plain_options() {
    forcing(&typed(0), &["machine code", "conditional moves"], || assert!(compare_options(500..540)[0] > 100));
}

/// `SEEDS=0..100000 cargo test --lib many_random_states -- --ignored`
#[test]
#[ignore = "it runs for as long as it is asked to"]
fn many_random_states() {
    let seeds = std::env::var("SEEDS").unwrap();
    let (first, end) = seeds.split_once("..").unwrap();
    forcing(&typed(3), &[], || println!("{:?}", compare_options(first.parse().unwrap()..end.parse().unwrap())));
}

#[test]
fn every_question_has_the_naive_answer() {
    let paths = ["compiled sums", "asked about another game", "reused the code"];
    forcing(&typed(50), &paths, || {
        let mut session = Session::silent();
        let mut compared = 0;
        for seed in 1_000..1_250 {
            let rng = &mut Rng::with_seed(seed);
            let (root, script) = random_position(&mut session, rng);
            let solver = Solver::default();
            if is_faultless(&root, solver.budget(), &mut 3_000) {
                compare(&solver, &root, &script);
                if root.convention() == Convention::Normal {
                    compare(&solver, &Misere::of(root), &script);
                }
                compared += 1;
            }
        }
        assert!(compared > 60, "{compared}");
    });
}

#[test]
fn the_rulesets_that_can_be_unrolled_need_not_be() {
    forcing(&typed(200), &["compiled the rules"], || {
        for (convention, seed) in CONVENTIONS.into_iter().zip(20..) {
            super::compare_random_rulesets(&Solver::default(), convention, 6, seed);
        }
    });
}

#[test]
fn what_has_no_end_gives_the_error_of_the_plain_reading() {
    for (line, message) in [
        ("move next(n: down(n)) if n > 0", "calls within calls"),
        ("move next(n: n - 1) if n > 0 and [1, 2][n] > 0", "index 5 is out of range"),
        ("move next(n: n - 1) if n > 0 and len([0] * (n * 10^12)) > 0", "items in a list"),
        ("move next(n: n - 1) if n > 0 and n^(10^9) > 0", "bits in an integer"),
    ] {
        let script = format!("fn down(n) = 1 + down(n + 1)\nruleset game(n, xs: []) {{ {line} }}");
        for steps in [0, usize::MAX] {
            let mut session = Session::silent();
            let root = position(&mut session, &script, "game(5)");
            let plain = Solver::default().using(Strategy::Naive).nimber(&root).unwrap_err();
            forcing(&typed(steps), &["typed code failed"], || {
                let error = Solver::default().nimber(&root).unwrap_err();
                assert!(error.message().contains(message), "{error}");
                assert!(error.place().unwrap().is(plain.place().unwrap()), "{line}");
            });
        }
    }
}

#[test]
fn a_long_loop_heeds_a_stop() {
    let script =
        "ruleset game(n, xs: []) { move next(n: n - 1) if n > 0 and (n == 3 or all(k + n > 0 for k in 0..10^18)) }";
    for steps in [0, usize::MAX] {
        forcing(&typed(steps), &["compiled the rules"], || {
            let mut session = Session::silent();
            let root = position(&mut session, script, "game(3)");
            let solver = Solver::default();
            let error = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(std::time::Duration::from_millis(200));
                    solver.budget().stop(crate::base::budget::Stop::Interrupt);
                });
                solver.nimber(&root).unwrap_err()
            });
            assert_eq!(error.kind(), ErrorKind::Interrupted);
        });
    }
}

#[test]
fn answers_to_queries_are_forgotten_when_they_fill_their_room() {
    let script =
        "ruleset game(n, xs: []) { move next(n: n - k) for k in [1, 2] if n >= k and len(take(0..999, n)) > 0 }";
    forcing(&typed(10), &["forgot the answers to queries"], || {
        let mut session = Session::silent();
        assert_eq!(Solver::default().nimber(&position(&mut session, script, "game(1501)")).unwrap(), 1u8.into());
    });
}

/// The start of the fold, and every list that an earlier step was given, must keep their items.
#[test]
fn a_list_that_is_changed_in_place_has_no_other_reader() {
    for result in [
        "fold(0..<n, row, (r, i) => replace(r, i, r[i] + r[i + 1])) + row[..<1]",
        "fold(0..<n, [1, 2, 3, 4, 5], (r, i) => replace(r, i, r[i] + row[i]))",
        "fold(0..<n, row, (r, i) => if r[i] % 2 == 0 then replace(r, i, r[0] + 1) else r) + row[1..]",
        "fold(0..<n, row, (r, i) => replace(replace(r, i, 0), i + 1, r[i] + 1)) + row[..<1]",
        "fold(0..<n, row, (r, i) => if i == 0 then replace([7, 8, 9, 6, 5], 0, 1) else replace(r, i, r[i] + 1))",
        "fold(0..<n, row, (r, i) => replace(r, i, sum(fold(0..i, r, (s, j) => replace(s, j, 1))) + r[0]))",
        "fold(0..<n, [row, row], (r, i) => replace(r, i % 2, replace(r[0], i, 9)))[1] + row[..<1]",
    ] {
        let script = format!(
            "ruleset game(row, turns) {{
               ends if turns == 0
               move game({result}, turns - 1) for n in 0..3
               score sum([(i + 1) * x for (i, x) in enumerate(row)]) % 11
             }}"
        );
        let marks: &[&str] = if result.contains("[7, 8") || result.contains("[row, row]") {
            &[]
        } else {
            &["replaced in place"]
        };
        forcing(&typed(usize::MAX), marks, || {
            let solver = Solver::default().with_rules(RulesMode::Compiled);
            let mut session = Session::silent();
            let mut position = position(&mut session, &script, "game([2, 1, 4, 0, 3], 3)");
            for _ in 0..3 {
                let plain = listed_plainly(position.downcast().unwrap(), Player::Left).unwrap();
                let (listed, _) = listed_by_code(&solver, &position, Player::Left).unwrap().unwrap();
                assert!(listed == plain, "{result}");
                position = plain[3].0.clone();
            }
        });
    }
}

/// Long rows fill whole blocks of sums, and large nimbers are too many to be looked for one at a time.
#[test]
fn a_table_of_long_heaps_has_the_nimbers_of_the_definition() {
    let mex = |reached: Vec<usize>| (0..).find(|nimber| !reached.contains(nimber)).unwrap();
    let mut lasker = vec![0];
    let mut dawson = vec![0, 0];
    for n in 1..=300 {
        lasker.push(mex((0..n)
            .map(|k| lasker[k])
            .chain((1..n).map(|k| lasker[k] ^ lasker[n - k]))
            .collect()));
    }
    for n in 2..=2_500 {
        dawson.push(mex((0..=n - 2).map(|k| dawson[k] ^ dawson[n - 2 - k]).collect()));
    }
    forcing(&[], &["a table of heaps", "marked all sums", "wider nimbers"], || {
        for (lines, nimbers) in [
            ("move game(k) for k in 0..<n; move game(k) + game(n - k) for k in 1..<n", lasker),
            ("move game(k) + game(n - 2 - k) for k in 0..n - 2", dawson),
        ] {
            let script = format!("ruleset game(n) {{ {lines} }}");
            let mut session = Session::silent();
            let solver = Solver::default();
            for (n, &nimber) in nimbers.iter().enumerate().rev().step_by(37) {
                let root = position(&mut session, &script, &format!("game({n})"));
                assert_eq!(solver.nimber(&root).unwrap(), nimber.into(), "{n}: {lines}");
            }
        }
    });
}

#[test]
fn heaps_that_split_fill_a_table() {
    forcing(&[], &["a table of heaps", "half a loop", "exchanged heaps"], || {
        for line in [
            "move game(r - 1, c - 1) + game(r - 1, n - c) + game(m - r, c - 1) + game(m - r, n - c) for r in 1..m, c in 1..n",
            "move game(k, n) + game(m - k, n) for k in 1..<m; move next(n: k) + next(n: n - k) for k in 1..<n",
            "move game(k, n) + game(m - k, n) for k in 1..<m; move game(m, k) + game(m, n - k - 1) for k in 0..<n",
            "move next(m: k) + next(m: m - n - k) for k in 0..m - n if n > 0",
            "move next(m: j) + next(m: m - k) for k in 1..m if k >= 2 and n > 1, j in 0..<k - 1; move next(n: k) for k in 0..<n",
            "move game(m - 2 * k, n) + game(k, n - k) for k in 1..n if 2 * k <= m",
            "move game(m - k, k) + game(0, 0) for k in 1..m",
        ] {
            let script = format!("ruleset game(m, n) {{ {line} }}");
            let mut session = Session::silent();
            let solver = Solver::default();
            let plain = Solver::default().with_rules(RulesMode::Plain);
            let ruleset: Vec<crate::eval::Value> = session
                .last(&script, "[game(m, n) for (m, n) in [(3, 4), (2, 2), (9, 5), (6, 11), (0, 3)]]")
                .to()
                .unwrap();
            for root in ruleset {
                let root: Position = root.to().unwrap();
                assert_eq!(solver.nimber(&root).unwrap(), plain.nimber(&root).unwrap(), "{line}");
            }
        }
    });
}
