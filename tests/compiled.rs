//! What rulesets are compiled to, as `compiled` prints it.

mod common;

fn compiled(rules: &str, call: &str) -> String {
    let ran = common::run(&[], &format!("{rules}\nprint compiled({call})"));
    assert_eq!((ran.status, &*ran.err), (0, ""));
    ran.out
}

#[test]
fn a_set_is_a_word_and_the_board_is_a_table() {
    let rules =
        "ruleset kayles(g, free: set(vertices(g))) { move next(free: free - closed_neighbors(g, v)) for v in free }";
    insta::assert_snapshot!(compiled(rules, "kayles(path(5)), code: true"));
}

#[test]
fn a_recursion_is_a_routine() {
    let rules = "fn digits(n) = if n < 10 then n else n % 10 + digits(n // 10)
        ruleset take(n) { move next(n: n - digits(n)) if n > 0 }";
    insta::assert_snapshot!(compiled(rules, "take(100), code: true"));
}

#[test]
fn each_kind_of_argument_gets_its_type() {
    let rules = r#"ruleset game(n, h, word, rows, last, cells, owner, debts, anything) {
        let lines = [k * k for k in 1..n]
        move game(n, remove_vertices(h, [v]), word + "x", sort(rows + [[v]]), (v, n), cells + {(v, 0)},
            replace(owner, v, "red"), debts + {-v}, v / 2) for v in vertices(h) if v not in lines and girth(h) != 3
      }"#;
    insta::assert_snapshot!(compiled(rules, r#"game(1, path(4), "", [], none, set(), {}, set(), L)"#));
}

#[test]
fn the_benchmarks_leave_only_tables_to_the_interpreter() {
    let forms = [
        ("kalah", "kalah([2] * 3, [2] * 3)"),
        ("othello", "opening(4, 4)"),
        ("mnk", "mnk(3, 3, 3)"),
        ("edge_delete", "edge_delete(grid(2, 3))"),
        ("surround", "surround(grid(3, 3), [0, 0, 0], 8)"),
    ];
    let form =
        |(name, call)| compiled(&std::fs::read_to_string(format!("benches/rulesets/{name}.ngame")).unwrap(), call);
    insta::assert_snapshot!(forms.map(form).join("\n"));
}

#[test]
fn a_position_of_a_built_in_game_has_no_compiled_form() {
    let ran = common::run(&[], "print compiled(nim(3))");
    assert!(ran.status == 2 && ran.err.contains("only a position of a `ruleset`"), "{}", ran.err);
}
