//! What `print` shows reads back, and users' rulesets agree with the naive solver.

mod sets;
mod stops;

use super::{Event, Host, Session, Value};
use crate::base::text::quoted;
use crate::base::{Budget, Result, Source};
use crate::cgt::Player;
use crate::games::{Misere, Position};
use crate::solve::Solver;
use crate::solve::testing::{agrees_with_naive, moves_read_back, seeded};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use std::sync::Arc;

struct Silent;

impl Host for Silent {
    fn report(&self, _: Event) -> Result<()> {
        Ok(())
    }
}

impl Session {
    pub fn silent() -> Self {
        crate::builtins::session(Solver::default(), Arc::new(Silent))
    }

    /// The value of a script's last expression.
    #[track_caller]
    pub fn last(&mut self, definitions: &str, expression: &str) -> Value {
        let script = format!("{definitions}\nlet last = {expression}");
        self.run(&Source::new("<test>", &script))
            .unwrap_or_else(|error| panic!("{error} in {script}"));
        self.lookup("last").unwrap()
    }

    pub fn evaluated(expression: &str) -> Value {
        Self::silent().last("", expression)
    }
}

fn labels() -> impl Strategy<Value = String> {
    let words = select(
        &[
            "a",
            "start",
            "for",
            "true",
            "7",
            "New York",
            "a -- b",
            "é, \"x\"\\",
            "\u{1b}\n",
            "",
        ][..],
    );
    prop_oneof![
        words.prop_map(quoted),
        select(&["0", "7", "-1", "1/2", "10^20", "true", "(1, \"a\")", "[2]"][..]).prop_map(String::from)
    ]
}

fn games() -> impl Strategy<Value = String> {
    let simple = [
        "0",
        "1",
        "-3/4",
        "*",
        "*3",
        "up",
        "value(down + *)",
        "value(2 * up)",
        "nim(1, 2)",
        "col(path(2))",
        "octal(\"0.77\", 2)",
    ];
    select(simple.to_vec()).prop_map(String::from).prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            (vec(inner.clone(), 0..3), vec(inner.clone(), 0..2)).prop_map(|(left, right)| format!(
                "{{{} | {}}}",
                left.join(", "),
                right.join(", ")
            )),
            (inner.clone(), select(&["+", "-"][..]), inner.clone())
                .prop_map(|(a, sign, b)| format!("({a}) {sign} ({b})")),
            inner.clone().prop_map(|game| format!("-({game})")),
            (inner.clone(), inner).prop_map(|(a, b)| format!("neighboring(graph {{ a[{a}] -- b[{b}]; start a }})")),
        ]
    })
}

fn boards() -> impl Strategy<Value = String> {
    (vec(labels(), 1..5), vec((0..4usize, 0..4usize, 0..3), 0..5), any::<(bool, bool)>()).prop_map(
        |(labels, edges, (directed, started))| {
            let label = |index: usize| &labels[index % labels.len()];
            let edges = edges
                .iter()
                .map(|&(tail, head, heap)| format!("({}, {}, {heap})", label(tail), label(head)))
                .join(", ");
            let maker = if directed { "digraph" } else { "graph" };
            let start = if started { label(0) } else { "none" };
            format!(
                "{maker}(vertices: [{}], edges: [{edges}], heaps: {{({}): 2}}, start: {start})",
                labels.join(", "),
                label(1)
            )
        },
    )
}

fn data() -> impl Strategy<Value = String> {
    prop_oneof![
        labels(),
        boards(),
        select(&["none", "N", "1..3", "1..10^9", "{}"][..]).prop_map(String::from)
    ]
    .prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|items| format!("[{}]", items.join(", "))),
            inner.clone().prop_map(|item| format!("({item},)")),
            vec(inner.clone(), 0..3).prop_map(|items| format!("set([{}])", items.join(", "))),
            (inner.clone(), inner).prop_map(|(key, value)| format!("{{({key}): {value}}}")),
        ]
    })
}

fn reprinted(value: &Value) -> Value {
    Session::evaluated(&value.script(&Budget::default()).unwrap())
}

const RULESETS: &str = "
    ruleset wythoff(a, b) {
      move wythoff(a - k, b) for k in 1..a
      move wythoff(a, b - k) for k in 1..b
      move wythoff(a - k, b - k) as \"both\" for k in 1..min(a, b)
    }
    ruleset grundy(n, unused) { move grundy(k, unused) + grundy(n - k, unused - 1) for k in 1..(n - 1) // 2 }
    ruleset cutcake(m, n) {
      left cutcake(m, k) + cutcake(m, n - k) as \"cut\", k for k in 1..<n if m * n < 10
      right cutcake(k, n) + cutcake(m - k, n) as \"cut\", k for k in 1..<m if m * n < 10
    }
    ruleset strides(a, b) {
      move strides(a - 2 * k, b) + strides(k - 1, 0) for k in 1..a // 2
      move strides(a - k * k, b) for k in 1..isqrt(a)
      move strides(k // 2, b - j) for j in 1..b, k in 0..a
      move strides(a, b - k) for k in 1..(if b == 1 then 2 else b)
    }
    ruleset on_graph(g) { move on_graph(remove_vertices(g, [v] + neighbors(g, v))) for v in vertices(g) }
    ruleset on_grid(a, b) { move on_graph(grid(1 + a // 3, 1 + b)) }
    ruleset mixed(a, b) {
      let rest = a - 1
      left mixed(rest, b) if a > 0
      right nim(b) + -1 if a > 1
      move mixed(b: b - 1, a: a) if b > 0 and outcome(wythoff(a, b)) == N
    }";

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn data_reads_back_identical(expression in data()) {
        let value = Session::evaluated(&expression);
        prop_assert_eq!(reprinted(&value), value);
    }

    #[test]
    fn a_position_reads_back_identical_and_its_value_equal(expression in games()) {
        let (position, solver): (Position, _) = (Session::evaluated(&expression).to().unwrap(), Solver::default());
        let script = position.script(solver.budget()).unwrap();
        prop_assert!(solver.identical(&Session::evaluated(&script).to().unwrap(), &position).unwrap(), "{}", script);
        let value = solver.value(&position).unwrap();
        prop_assert_eq!(solver.value(&reprinted(&value.clone().into()).to().unwrap()).unwrap(), value);
    }

    #[test]
    fn token_games_and_their_moves_read_back(board in boards()) {
        let solver = Solver::default();
        for rules in ["neighboring_nim(", "vertex_nimg(first: \"remove\", board: ", "edge_nimg(", "geography(", "edge_geography("] {
            let root: Position = Session::evaluated(&format!("{rules}{board})")).to().unwrap();
            for position in root.options(Player::Left, solver.budget()).unwrap().into_iter().map(|option| option.1).take(2).chain([root]) {
                moves_read_back(&position);
                prop_assert!(solver.identical(&reprinted(&position.clone().into()).to().unwrap(), &position).unwrap());
            }
        }
    }

    #[test]
    fn rulesets_agree_with_the_naive_solver(name in select(&["wythoff", "grundy", "cutcake", "strides", "mixed", "on_grid"][..]), a in 0..7, b in 0..4) {
        let mut session = Session::silent();
        let position: Position = session.last(RULESETS, &format!("{name}({a}, {b})")).to().unwrap();
        moves_read_back(&position);
        agrees_with_naive(&session.context().solver, &position);
        agrees_with_naive(&session.context().solver, &Misere::of(position));
    }
}

#[test]
fn runs_of_options_that_are_listed_in_stages_agree_with_the_naive_solver() {
    crate::solve::testing::in_small_stages(|| {
        for name in ["wythoff(6, 4)", "grundy(9, 0)", "strides(6, 2)"] {
            let mut session = Session::silent();
            let position: Position = session.last(RULESETS, name).to().unwrap();
            agrees_with_naive(&session.context().solver, &position);
        }
    });
}
