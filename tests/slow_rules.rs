//! A ruleset that cannot be compiled says so, wherever its user may look.

mod common;

use common::run;
use serde_json::{Value, json};

const INTERPRETED: &str = "ruleset grow(n, xs) { move -grow(n, xs + [k]) for k in 1..n if len(xs) < n }\n";
const COMPILED: &str = "ruleset pick(s) { move next(s: s - {v}) for v in s }\n";

#[test]
fn the_statistics_say_how_each_ruleset_ran() {
    let unused = "ruleset unused(n) { move unused(n - 1) if n > 0 }\n";
    let script = format!("{INTERPRETED}{COMPILED}{unused}print outcome(grow(3, [])), outcome(pick({{1, 2}}))");
    let ran = run(&["--stats"], &script);
    let lines: Vec<&str> = ran.err.lines().collect();
    assert_eq!((ran.status, &*ran.out, lines.len()), (0, "N P\n", 3), "{}", ran.err);
    assert!(lines[0].starts_with("`grow` ran interpreted; `grow` cannot be compiled"), "{}", ran.err);
    assert_eq!(lines[1], "`pick` ran compiled");

    let stats: Value = serde_json::from_str(&run(&["--stats", "--json"], &script).err).unwrap();
    assert_eq!(stats["rulesets"][0]["obstacle"]["column"], 28);
    assert_eq!(stats["rulesets"][1], json!({ "name": "pick", "ran": "compiled", "obstacle": null }));
}

#[test]
fn a_time_limit_says_what_is_interpreted_and_what_to_write() {
    let script = format!("{INTERPRETED}print nimber(grow(30, []))");
    let ran = run(&["--timeout", "1", "--json"], &script);
    let error: Value = serde_json::from_str(ran.err.lines().last().unwrap()).unwrap();
    assert_eq!((ran.status, &error["message"]), (3, &json!("the time limit was reached")));
    let notes = error["notes"].to_string();
    assert!(notes.contains("the negative of one of its positions") && notes.contains(":1:28"), "{notes}");
    assert!(notes.contains("a call of the ruleset"), "{notes}");
}

#[test]
fn one_expression_that_is_interpreted_is_pointed_at() {
    let rules = "ruleset grow(n, xs) { move grow(n, xs + [k]) for k in 1..n if len(xs) < n and len(str(xs, k)) > 0 }";
    let ran = run(&["--timeout", "3", "--json"], &format!("{rules}\nprint nimber(grow(30, []))"));
    let error: Value = serde_json::from_str(ran.err.lines().last().unwrap()).unwrap();
    let notes = error["notes"].to_string();
    assert!(notes.contains("leaves this expression to the interpreter") && notes.contains(":1:83"), "{notes}");
    assert!(notes.contains("write it with loops"), "{notes}");
}

#[test]
fn a_time_limit_does_not_blame_a_ruleset_that_is_compiled() {
    let script = format!("{COMPILED}print outcome(pick({{1}}))\nprint sum(k for k in 0..10^15 if k % 2 == 0)");
    let ran = run(&["--timeout", "0.2"], &script);
    assert_eq!(ran.status, 3);
    assert!(!ran.err.contains("compiled"), "{}", ran.err);
}

#[test]
fn only_a_small_graph_that_keeps_its_other_edges_is_left_to_the_plain_reading() {
    let script = "ruleset cut(g) { move cut(remove_edges(g, [e])) for e in edges(g) }
        ruleset take(g) { move take(remove_vertices(g, [v])) for v in vertices(g) }
        print [nimber(cut(g)) for g in [path(1), path(4)]], nimber(take(path(3)))";
    let ran = run(&["--stats"], script);
    assert_eq!(ran.out, "[0, 1] 1\n");
    assert!(ran.err.starts_with("`cut` ran compiled\n`take` ran interpreted\n"), "{}", ran.err);
}
