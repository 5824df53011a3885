//! Every built-in and operator gives up soon after a stop, and leaves the session as it was.

use crate::base::budget::Stop;
use crate::base::{Budget, ErrorKind, Source};
use crate::builtins;
use itertools::Itertools;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Small values that stand for far more work than any test could wait for. Equal ones are built apart.
const DEFINITIONS: &str = "
    fn tower(n) = if n == 0 then [0] else [tower(n - 1)] * 2
    fn maps(n) = if n == 0 then 0 else (inner => {a: inner, b: inner})(maps(n - 1))
    let (deep, twin) = (tower(70), tower(70))
    let towers = [deep, twin] * 20
    let trees = [maps(70), maps(70)]
    let long = list(1..100000)
    let lists = [long + [2], long + [1], long + [2]] * 100000
    let large = [3^600000, 3^600000 + 2, 3^600000] * 10000
    let endless = 1..10^30
    let boards = [graph { a[deep] -- b[twin] }, graph { a[twin] -- b[deep] }]
    let board = boards[0]";

/// These are sure to outlast the stop.
const SLOW: [&str; 14] = [
    "deep == twin",
    "deep < twin",
    "deep in [twin]",
    "long + [3] in lists",
    "{deep, twin}",
    "{deep} - {twin}",
    "{deep} <= {twin}",
    "{(deep): 1}[twin]",
    "{(trees[0]): 1, (trees[1]): 2}",
    "boards[0] == boards[1]",
    "graph { (deep) }",
    "str(deep)",
    "plot(abs, large)",
    "neighbors(path(3), large)",
];

/// Long enough for any machine. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

fn calls() -> impl Iterator<Item = String> {
    builtins::all().flat_map(|builtin| {
        let name = builtin.name();
        let count = builtin.parameters().required.max(1);
        let same = [
            "deep", "towers", "trees", "lists", "large", "endless", "boards", "board",
        ]
        .map(|one| vec![one; count]);
        let mixed = [
            ["towers", "twin"],
            ["board", "towers"],
            ["board", "twin"],
            ["\"-\"", "[{a: deep}]"],
        ]
        .into_iter()
        .filter(move |_| count > 1)
        .map(move |[first, rest]| [vec![first], vec![rest; count - 1]].concat());
        same.into_iter()
            .chain(mixed)
            .map(move |arguments| format!("{name}({})", arguments.join(", ")))
    })
}

#[test]
fn every_builtin_and_operator_heeds_a_stop() {
    let budget = Budget::new(256 << 20, 1);
    let mut session =
        crate::builtins::session(crate::solve::testing::solver_under(budget.clone()), Arc::new(super::Silent));
    session.last(DEFINITIONS, "0");
    let (ask, questions) = channel::<String>();
    let (answer, answers) = channel();
    let worker = std::thread::spawn(move || {
        for call in questions {
            let ran = session.run(&Source::new("<test>", format!("let _ = {call}")));
            answer.send(ran.err().map(|error| error.kind())).unwrap();
        }
        session
    });
    let mut stopped = Vec::new();
    for call in SLOW.map(String::from).into_iter().chain(calls()) {
        ask.send(call.clone()).unwrap();
        let error = answers.recv_timeout(Duration::from_millis(10)).or_else(|_: RecvTimeoutError| {
            budget.stop(Stop::Interrupt);
            answers.recv_timeout(PATIENCE)
        });
        if error.unwrap_or_else(|_| panic!("{call} did not stop")) == Some(ErrorKind::Interrupted) {
            stopped.push(call);
        }
        budget.resume();
    }
    drop(ask);
    let slow = SLOW.iter().chain(&["sort(towers)", "unique(towers)", "set(trees)"]);
    assert_eq!(slow.filter(|call| !stopped.contains(&call.to_string())).collect_vec(), [&""; 0]);
    assert_eq!(
        worker
            .join()
            .unwrap()
            .last("", "[len(lists), {(long): 7}[1..100000]]")
            .brief(30),
        "[300000, 7]"
    );
}

#[test]
fn copies_of_a_large_number_are_refused_before_they_are_made() {
    let mut session = crate::builtins::session(
        crate::solve::testing::solver_under(Budget::new(64 << 20, 1)),
        Arc::new(super::Silent),
    );
    for name in ["gcd", "xor", "mex", "nim"] {
        let ran = session.run(&Source::new("<test>", format!("{name}([3^600000] * 10000 + [5])")));
        assert_eq!(ran.unwrap_err().kind(), ErrorKind::Limit);
    }
}
