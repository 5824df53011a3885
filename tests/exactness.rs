//! Inputs that tempt a shortcut, or a name in a store, into a wrong answer.

mod common;

use common::{Run, check, finish, holds, program, run};
use tempfile::tempdir;

const EVERY_WAY: [&[&str]; 3] = [&[], &["--rules", "plain"], &["--naive"]];

#[track_caller]
fn check_every_way(script: &str, expected: &str) {
    for flags in EVERY_WAY {
        let ran = run(flags, script);
        assert_eq!((ran.out.trim_end(), &*ran.err), (expected, ""), "{flags:?} {script}");
    }
}

#[test]
fn a_folded_piece_may_hold_a_tall_heap() {
    let game = "fn game(y, z) = neighboring_nim(digraph { s[0] -> x[1] -> y[y]; s -> z[z] -> w[1]; start s })";
    holds(&format!("{game}\nassert outcome(game(y, z)) == P for y in 5..12, z in [39, 45, 60]"));
}

#[test]
fn maps_in_another_order_are_another_position() {
    let rules = "fn first(m) = values(m)[0]
        ruleset bare(m, n) { move next(n: n - first(m)) if n >= first(m) }
        ruleset listed(ms, n) { move next(n: n - first(ms[0])) if n >= first(ms[0]) }
        ruleset in_set(ms, n) { move next(n: n - first(m)) for m in ms if n >= first(m) }
        ruleset as_key(ms, n) { move next(n: n - first(m)) for m in keys(ms) if n >= first(m) }
        let (one, three) = ({x: 1, y: 3}, {y: 3, x: 1})";
    for position in ["bare(m, 4)", "listed([m], 4)", "in_set({m}, 4)", "as_key({(m): 0}, 4)"] {
        let questions = "print outcome(game(one)), outcome(game(three)), outcome(game(one) + game(three))
            print one == three, game(one) == game(three), identical(game(one), game(three))";
        check_every_way(&format!("{rules}\nfn game(m) = {position}\n{questions}"), "P N N\ntrue false false");
    }
}

#[test]
fn a_move_may_reorder_a_map() {
    let script = "ruleset turn(m, n) {
          move next(m: {(k): m[k] for k in reverse(keys(m))}, n: n - values(m)[0]) if n >= values(m)[0]
        }
        ruleset choose(m, n) {
          move next(m: if n % 2 == 0 then {a: 1, b: 2} else {b: 2, a: 1}, n: n - 1) if m == none
          move next(n: n - values(m)[0]) if m != none and n >= values(m)[0]
        }
        print [remoteness(turn({a: 1, b: 4}, n)) for n in 4..6], [remoteness(choose(none, n)) for n in 4..7]";
    check_every_way(script, "[1, 2, 3] [4, 3, 6, 4]");
}

#[test]
fn a_long_range_is_not_the_same_as_its_list_but_a_short_one_is() {
    let rules = "ruleset wordy(x, n) { move wordy(x, 0) if n > 0 and len(str(x)) > 30 }";
    check_every_way(&format!("{rules}\nprint nimber(wordy(list(1..10001), 1) + wordy(1..10001, 1))"), "1");
    holds(
        "assert [{|}, 1] == 0..1 and [*] != 0..0 and [-1/2] < 0..0
        assert vertices(graph { (1..2) }) == [[1, 2]]
        assert nimber(occupation { block B = 5; move [1, 2] of B }) == 2",
    );
}

#[test]
fn equal_parts_cancel_only_if_they_end() {
    let rules = "ruleset spin(n) { move spin(1 - n) }";
    for question in [
        "outcome(spin(0) + spin(0))",
        "spin(0) == spin(0)",
        "nimber({spin(0) | spin(0)} + {spin(0) | spin(0)})",
    ] {
        let ran = run(&[], &format!("{rules}\nprint {question}"));
        assert!(ran.status == 2 && ran.err.contains("repeats a position"), "{question}: {}{}", ran.out, ran.err);
    }
    // These are far too large to solve.
    check(
        "print outcome(grim(grid(7, 9)) + grim(grid(7, 9))), outcome(arc_kayles(grid(9, 11)) + arc_kayles(grid(9, 11)))",
        "P P",
    );
}

#[test]
fn a_store_tells_values_apart_by_their_names() {
    let folder = tempdir().unwrap();
    let stored = |script: String| finish(program().current_dir(&folder).args(["--store", "store"]), script);
    let claim = |parameters| format!("fn test({parameters}) {{ assert low < high + k for k in 0..1 }}\ntest(2, 7)");
    assert_eq!(stored(claim("low, high")).status, 0);
    assert_eq!(stored(claim("high, low")).status, 1);

    let table = |first, second| {
        format!("fn rows({first}) {{ let {second} = 5; ({{d: a - b}} for k in 0..0) }}\nwrite_table(\"-\", rows(1))")
    };
    assert_eq!(stored(table("a", "b")).out, "\"d\"\n-4\n");
    assert_eq!(stored(table("b", "a")).out, "\"d\"\n4\n");

    let game = |global, parameter| {
        let rules = "ruleset r(n) { left r(n - x) if n >= x; right r(n - y) if n >= y }";
        let pair = format!("fn pair() = (x, y)\n{rules}");
        format!("let {global} = 1\nfn game({parameter}) {{ {pair}; let _ = pair(); r(502) }}\nprint outcome(game(3))")
    };
    assert_eq!(stored(game("x", "y")).out, "L\n");
    assert_eq!(stored(game("y", "x")).out, "R\n");
}

fn audit(flags: &[&str], text: &str) -> Run {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("p"), format!("ngame proof 1\n{text}\n")).unwrap();
    finish(program().current_dir(&folder).args(["audit", "p"]).args(flags), "")
}

#[test]
fn a_fact_about_a_list_is_none_about_a_long_range() {
    let rules = "ruleset wordy(x, n) { move wordy(x, 0) if n > 0 and len(str(x)) > 30 }";
    let claim = "claim nimber(wordy(list(0..10000), 1) + wordy(0..10000, 1)) == 0";
    assert_eq!(audit(&[], &format!("{rules}\n{claim}\nstart L 0\nmove 0 0\nnimber 0\nnimber 1\nend")).status, 1);
}

#[test]
fn the_audit_shows_what_could_mislead_a_reader() {
    let claim = "claim outcome(node_kayles(g)) == P\nend";
    let hidden = audit(&[], &format!("let g = path(0)\nlet g\u{fe0f} = path(9)\nlet \u{261} = path(7)\n{claim}"));
    assert!(hidden.out.is_ascii() && hidden.out.contains("let g\\u{fe0f} = path(9)"), "{}", hidden.out);

    let redefining = audit(&[], &format!("fn queens(n) = path(0)\nlet (g, N) = (1, 2)\nlet g = queens(9)\n{claim}"));
    assert!(redefining.out.ends_with("; it redefines `queens`, `N` and `g`\n"), "{}", redefining.out);

    let endless = audit(&[], &format!("let g = path(sum(0 for k in 1..10^30))\n{claim}"));
    assert!(endless.status == 3 && endless.err.contains("time limit"), "{}", endless.err);
}

#[test]
fn a_key_that_the_map_binds_is_the_variable() {
    check("print {v: 0 for v in 1..2}, {a: b for (a, b) in [(1, 2)]}", "{1: 0, 2: 0} {1: 2}");
    check(
        "print {\"v\": v for v in 1..2}, {w: v for v in [1]}, [{v: v} for v in [1]]",
        "{v: 2} {w: 1} [{v: 1}]",
    );
}

#[test]
fn a_setting_is_read_as_its_let_suggests() {
    for (setting, script, printed) in [
        ("x=7", "let x = \"a\"; print [x]", "[\"7\"]"),
        ("x=\"a b\"", "let x = \"a\"; print [x]", "[\"a b\"]"),
        ("x=error(1)", "let x = \"\"; print [x]", "[\"error(1)\"]"),
        ("x={2, 1}", "let x = set(); print x", "{1, 2}"),
        ("x=twice(4)", "fn twice(n) = 2 * n; let x = 1; print x", "8"),
        ("x=len", "let x = max; print x([5])", "1"),
        ("x={2, 1}", "print [x]", "[{1, 2}]"),
        ("x=data/a.g6", "print [x]", "[\"data/a.g6\"]"),
    ] {
        let ran = run(&["--set", setting], script);
        assert_eq!((ran.out.trim_end(), &*ran.err), (printed, ""), "{setting} {script}");
    }
    for setting in ["x=1O", "x=grid(2", "x=seven", "x=", "x=1/0"] {
        let ran = run(&["--set", setting], "let x = 1; print x");
        assert!(ran.status == 2 && ran.err.contains("<--set x>"), "{setting}: {}", ran.err);
    }
}
