//! Sets, defaults and `next`, and what they must not change in older scripts.

mod common;

use common::{check, prints, run};

#[test]
fn sets_print_and_run_in_the_order_of_sort() {
    check(
        "print {3, 1, 2, 1}, {x * x for x in -2..2}, set(), {}, {(2, 1), \"a\", 70, 1/2}",
        "{1, 2, 3} {0, 1, 4} set() {} {1/2, 70, \"a\", (2, 1)}",
    );
    check(
        "let (a, b) = {9, 4}; print a, b, [x for x in {2, -1}], {5, 7}[-1], {{1}: 2}[{1}]",
        "4 9 [-1, 2] 7 2",
    );
}

#[test]
fn set_operators() {
    check("print {1, 2} + {3} & {3, 4}, {1, 2} - {2, 5}, 2 in {2}, {1} == [1]", "{1, 2, 3} {1} true false");
    check(
        "print {1} < {1, 2}, {1} < {1}, {1} <= {1}, {1} <= {2}, {1} >= {2}, {1, 2} > set()",
        "true false true false false true",
    );
}

#[test]
fn a_set_goes_wherever_a_list_does() {
    check(
        "print len({4, 5}), min({4, 5}), sum({4, 5}), mex({0, 2}), nim({2, 1}), subsets({1, 2}, size: 1)",
        "2 4 9 1 nim(1, 2) [{1}, {2}]",
    );
    check(
        "print graph({0, 1, 2}, {{1, 0}, (1, 2)}), remove_vertices(path(3), {0}), \"abc\"[{2, 0}]",
        "graph { 0 -- 1 -- 2 } graph { 1 -- 2 } ac",
    );
    check(
        r#"write_table("-", [{s: {2, 1}}], format: "jsonl"); write_table("-", [{s: {2, 1}}])"#,
        "{\"s\":[1,2]}\n\"s\"\n\"{1, 2}\"",
    );
    check("print occupation { block A = 4; states where A in {0, 1, 4}; move some of A } == *2", "true");
}

#[test]
fn neighbourhoods_follow_arcs_forwards() {
    let g = "let g = digraph { a -> b -> c -> d; e -> a }\n";
    check(
        &format!(r#"{g}print neighbors(g, {{"a", "b"}}), closed_neighbors(g, "a"), reachable(g, "b")"#),
        r#"{"b", "c"} {"a", "b"} {"b", "c", "d"}"#,
    );
    check(
        &format!(
            r#"{g}print reachable(g, {{"e"}}, within: {{"a", "c"}}), distance(g, "e", "d"), distance(g, "d", "e")"#
        ),
        r#"{"a", "e"} 4 none"#,
    );
    check(
        "print reachable(cycle(5), 0, along: {(1, 0), (4, 3)}), induced(graph { 0[2] -- 1 -- 2 }, {0, 1})",
        "{0, 1} graph { 0[2] -- 1 }",
    );
}

#[test]
fn parallel_edges_have_names_of_their_own() {
    let g = "let g = graph { 0 -[2]- 1; 1 -[5]- 0 }\n";
    check(&format!("{g}print [heap(g, e) for e in edge_names(g)], heap(edge_nimg(g), (0, 1, 2))"), "[2, 5] 5");
    check(
        &format!("{g}print remove_edges(g, [edge_names(g)[1]]), remove_edges(g, edges(g))"),
        "graph { 0 -[2]- 1 } graph { 0; 1 }",
    );
    check(
        &format!("{g}print reachable(g, 0, along: {{(0, 1, 2)}}), graph_of(edge_nimg(g, heaps: {{(0, 1, 1): 7}}))"),
        "{0, 1} graph { 0 -[7]- 1 -[5]- 0 }",
    );
    check("print remove_edges(graph { 0 -- 1; 0 -[1]- 1 }, [(0, 1)])", "graph { 0 -[1]- 1 }");
}

#[test]
fn a_default_may_use_the_parameters_before_it() {
    check(
        "let b = 7; fn f(a, b: a + b, c: 2 * b) = [a, b, c]; print f(1), f(1, c: 0), f(b: 5, a: 1)",
        "[1, 8, 16] [1, 8, 0] [1, 5, 10]",
    );
    check("fn f(a: 1, b) = a - b; print f(b: 3), ((x, y: 2) => x * y)(4)", "-2 8");
}

#[test]
fn next_replaces_only_what_it_names() {
    let rules = "ruleset r(n, limit: n) {
        let limit = 1
        fn take(k) = next(n: n - k)
        move p for p in (take(k) for k in 1..limit)
        move next(limit: 0, n: 0)
    }\n";
    check(
        &format!("{rules}print options(r(3)), arguments(misere(r(2)))"),
        "[r(2, 3), r(0, 0)] {n: 2, limit: 2}",
    );
}

#[test]
fn a_ruleset_on_sets_is_the_built_in_game() {
    check(
        "ruleset k(g, free: set(vertices(g))) { move next(free: free - closed_neighbors(g, v)) for v in free }
        assert identical(k(g), node_kayles(g)) for g in list(graphs(5)) + [line_graph(wheel(4)), complete(70)]
        print k(path(2))",
        "k(graph { 0 -- 1 }, {0, 1})",
    );
}

#[test]
fn older_scripts_keep_their_own_words() {
    check("fn next(n) = n - 1\nruleset r(n) { move r(next(n)) if n > 0 }\nprint options(r(2))", "[r(1)]");
    check(
        "ruleset r(n) { move r(next(n)) if n > 0 }\nlet x = 0\nfn next(n) = x\nprint options(r(2))",
        "[r(0)]",
    );
    check("fn f() = set(1)\nlet x = 2\nfn set(n) = n + x\nprint f()", "3");
    check(
        "ruleset r(score, again) { let ends = 1; let scoring = 2; move r(score - ends, again) as again, scoring if score > 0 }
        print moves(r(1, 5))",
        r#"["5 2"]"#,
    );
    assert_eq!(run(&["--set", "x={1, 2}"], "print [x]").out, "[{1, 2}]\n");
    assert_eq!(run(&["--set", "x=[set for set in 1..2]"], "print x").out, "[1, 2]\n");
}

#[test]
fn building_step_by_step_takes_memory_in_proportion() {
    for (start, step) in [
        ("[]", "xs + [n]"),
        ("{}", "replace(xs, n, len(xs))"),
        ("set()", "xs + {-n}"),
        ("[]", "[x for x in xs] + [n]"),
    ] {
        let script = format!(
            "fn b(xs, n) = if n == 0 then xs else b({step}, n - 1)
            print len(b({start}, 4000)), len(fold(1..400, {start}, (xs, n) => {step}))"
        );
        let ran = run(&["--memory", "96M"], &script);
        assert_eq!(ran.out, "4000 400\n", "{step}: {}", ran.err);
    }
}

#[test]
fn a_value_that_is_extended_stays_as_it_was() {
    check("fn f(xs) = [xs + [1], xs + [2], xs]; let a = [0]; print f(a), a", "[[0, 1], [0, 2], [0]] [0]");
    check("fn f(m) = [replace(m, k, 9) for k in 0..1]; print f([1, 2])", "[[9, 2], [1, 9]]");
    check("fn f(s) { let g = () => s; let t = s + {-2}; [t, g()] }; print f({-1})", "[{-2, -1}, {-1}]");
    check("fn id(x) = x; fn f(a, b) = if id(a) == 0 then b else a + id(b); print f(0, 5), f(1, 5)", "5 6");
    check("fn f(xs) { let k = len({xs}); xs + [k] }; print f([7]) in {[7, 1]}", "true");
}

#[test]
fn a_period_needs_more_than_a_repeated_last_item() {
    check(
        "print period([1, 2, 3, 4, 5, 6, 7, 7]), period([]), period([N, P, N, P])[\"period\"], period([0, -1, -2, -1, -2])[\"period\"]",
        "none none 2 2",
    );
    assert!(
        prints("print period([nimber(octal(\"0.77\", n)) for n in 0..100])").starts_with("{period: 12, preperiod: 71")
    );
}

#[test]
fn doubtful_code_gets_one_warning() {
    for (script, warning) in [
        ("assert false for g in graphs(4) if false", "no case to check"),
        ("for n in 1..3 { assert false for k in 5..n }", "no case to check"),
        ("for n in 3..1 { assert false }", "no case to check"),
        ("assert all(false for n in 3..1)", "no case to check"),
        ("verify reduce nim(n) to vertex_nimg for n in []", "no case to check"),
        ("let x = 0; for n in 1..3 { let x = x + n }", "`x` is never read"),
        ("fn f(p) { let (a, _) = p; 1 }", "`a` is never read"),
        ("let x = 1\n-2", "does not continue"),
        ("fn f(a) {\n  let b = a\n  - b\n}", "does not continue"),
        ("print [1, 2, 3][1..-1]", "slice is empty"),
    ] {
        let ran = run(&[], script);
        assert!(
            ran.status == 0 && ran.err.matches("warning").count() == 1 && ran.err.contains(warning),
            "{script}\n{}",
            ran.err
        );
    }
}

#[test]
fn ordinary_code_gets_none() {
    for script in [
        "for n in 0..3 { assert k > 0 for k in 1..n }",
        "assert all(v >= 0 for v in vertices(g)) for n in 0..2, g in graphs(n)",
        "let unused = 1; fn f(p) { let (a, b) = p; let _c = 1; () => a }",
        "fn f(a) {\n  let b = a\n  -b\n}",
        "print {(v): 0 for v in 1..2}, [{n: n} for n in 1..2]",
        "print [1, 2, 3][-2..-1], [1][0..0 - 1]",
    ] {
        let ran = run(&[], script);
        assert_eq!((ran.status, &*ran.err), (0, ""), "{script}");
    }
}
