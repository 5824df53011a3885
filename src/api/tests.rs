//! The public session, and what it tells an editor.

use super::analysis::Analysis;
use super::{Data, Session, Value};
use crate::base::{Budget, Source};
use crate::builtins::reference::entries;
use itertools::Itertools;
use std::ops::ControlFlow;
use std::sync::mpsc::channel;

fn session(script: &str) -> Session {
    let mut session = Session::new(&Budget::default(), |_| ()).unwrap();
    session.run(script).unwrap();
    session
}

#[test]
fn only_run_and_define_leave_names_behind() {
    let (results, shown) = channel();
    let mut session =
        Session::new(&Budget::default(), move |event: crate::Event| _ = results.send(event.to_string())).unwrap();
    assert_eq!(session.run("let a = 1; print a; let b = 1 / 0").unwrap_err().line_and_column(), Some((1, 29)));
    session.define("c", "text").unwrap();
    assert_eq!(
        session
            .eval_with("let d = a + e; print d; [c, d]", &[("e", 2.into())])
            .unwrap()
            .to_string(),
        "[\"text\", 3]"
    );
    assert_eq!(session.eval("nim(1)").unwrap().data().unwrap(), Data::Position);
    assert_eq!(session.eval("print 4").unwrap(), Value::default());
    assert_eq!(session.names().collect_vec(), ["a", "c"]);
    assert_eq!(shown.try_iter().collect_vec(), ["1\n", "3\n", "4\n"]);
    assert!(session.define("let", 1).is_err() && session.get("1 + 1").is_err());
    assert_eq!(session.get("grundy").unwrap_err().hint(), Some("ngame calls it `nimber`"));
}

#[test]
fn functions_take_arguments_by_position_and_by_name() {
    let mut session = session("fn len(a, b: 10) = a - b");
    let own = session.get("len").unwrap();
    let builtin = session.builtin("len").unwrap();
    assert_eq!(session.apply(&own, [], &[("b", 1.into()), ("a", 3.into())]).unwrap(), 2.into());
    assert_eq!(session.apply(&builtin, ["abc".into()], &[]).unwrap(), 3.into());
    assert!(session.apply(&own, [], &[("a", 1.into()), ("a", 1.into())]).is_err());
    assert!(
        session
            .call("hex", [0.into(), 0.into()])
            .unwrap_err()
            .diagnostic()
            .contains("hex(…)")
    );
    let endless = session.eval("(n^2 for n in 1..10^30)").unwrap();
    let mut seen = Vec::new();
    let visit = |item| {
        seen.push(item);
        if seen.len() < 3 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    session.each(&endless, visit).unwrap();
    assert_eq!(seen, [1, 4, 9].map(Value::from));
}

#[test]
fn data_makes_the_value_that_it_came_from() {
    let all = "[none, true, -10^30, 1/3, \"é\", N, D, 1..3, (1,), {2, 1}, {a: 1}, digraph { a[2] -[*]-> (1, 2) -> a; start a }]";
    let Data::List(values) = session("").eval(all).unwrap().data().unwrap() else {
        panic!()
    };
    for value in values.iter() {
        assert_eq!(Value::new(value.data().unwrap()).unwrap(), *value);
    }
    assert!(session("").eval("1..10^30").unwrap().data().is_err());
    assert!(Value::new(Data::Map(vec![(1.into(), 1.into()), (1.into(), 2.into())])).is_err());
    assert!(Value::new(Data::Graph(super::Board { start: Some(0), ..Default::default() })).is_err());
}

#[track_caller]
fn exported(session: &mut Session, value: &Value) -> (String, Session, Value) {
    let (definitions, expression) = session.export(value).unwrap_or_else(|error| panic!("{error}: {value}"));
    let mut other = self::session(&definitions);
    let again = other.eval(&expression).unwrap();
    assert_eq!(again.to_string(), value.to_string());
    (definitions, other, again)
}

#[test]
fn an_export_has_the_definitions_as_they_were() {
    let rules = "ruleset take(n) { move take(n - k) for k in steps() if k <= n }";
    let mut session = session(&format!("let most = 1 + 1; let unused = 0; {rules}; fn steps() = 1..most"));
    let old = session.eval("take(5) + nim(1)").unwrap();
    session.run(&format!("let most = 3; fn steps() = 1..most; {rules}")).unwrap();
    let (definitions, mut other, again) = exported(&mut session, &old);
    assert_eq!(definitions, format!("let most = 2\nfn steps() = 1..most\n{rules}\n"));
    assert_eq!(other.call("nimber", [again]).unwrap(), 3.into());

    let both = session.eval_with("old + take(5)", &[("old", old)]).unwrap();
    assert!(session.export(&both).is_err());
    let hidden = session
        .eval("fn make() { ruleset take(n) { move take(0) if n > 0 }; take(5) }; make()")
        .unwrap();
    let (_, mut other, again) = exported(&mut session, &hidden);
    assert_eq!(other.call("nimber", [again]).unwrap(), 1.into());
    let shadowing =
        "let heap = nim(2); fn nim(n) = n; ruleset r(n) { move r(0) if n > nim(0) and options(heap) != [] }; r(1)";
    let shadowing = session.eval(shadowing).unwrap();
    let (_, mut other, again) = exported(&mut session, &shadowing);
    assert_eq!(other.call("nimber", [again]).unwrap(), 1.into());
}

#[test]
fn every_kind_of_position_is_exported() {
    let mut session = session("fn nim(n) = n; let path = 0");
    for expression in [
        "node_kayles(cycle(4))",
        "misere(octal(\"0.77\", 3, 4))",
        "-col(cycle(3), left: [0])",
        "up + *2",
        "value(up + up)",
        "{1 | *, up}",
        "neighboring(graph { a[{1 | -1}] -- b[up]; start a })",
        "hex(2, 2)",
        "dots_and_boxes(1, 1)",
        "reduce geography(digraph { s -> t; start s }) to neighboring_nim",
        "maker_breaker([[1, 2]])",
        "burke_george",
        "reduce subset_sum([1, 2], 3) to occupation",
        "vertex_nimg(cycle(3), \"remove\", heaps: 2)",
        "nimber",
        "nim",
        "grim",
    ] {
        let value = session
            .eval(expression)
            .unwrap_or_else(|error| panic!("{error} in {expression}"));
        exported(&mut session, &value);
        if value.data().unwrap() == Data::Position {
            let option = session.eval_with("options(p, player: L)[0]", &[("p", value)]).unwrap();
            exported(&mut session, &option);
        }
    }
}

#[test]
fn a_check_finds_every_mistake_once() {
    let script = "let a = (1 +\nfn f(x) {\n  let y = x ++\n  y + a + é\n}\nprint f(oops), len(1, nope), 3 4\nlen(1, 2)\nfor x in [] { prnt(x) }";
    let found = session("")
        .check(script)
        .iter()
        .map(|error| error.line_and_column().unwrap())
        .collect_vec();
    assert_eq!(found, [(1, 9), (3, 14), (4, 11), (6, 32), (7, 8), (8, 15)]);
    assert_eq!(session("let x = 1").check("print x, y, z").len(), 2);
    assert_eq!(session("").check("import \"nowhere\"\nprint y").len(), 1);
    assert_eq!(session("").check(&"print x\nprint )\n".repeat(300)).len(), 100);
}

#[test]
fn completion_and_help_know_the_session() {
    let session = session("let board = graph { Oregon -- Ohio }; fn near(g, steps: (1, 2)) = g");
    assert_eq!(session.complete("near(board, ste"), (12, vec!["steps: ".to_owned()]));
    assert_eq!(session.complete("f(\"Or").1, ["\"Oregon\""]);
    assert_eq!(session.help("near").unwrap(), "fn near(g, steps: (1, 2))");
    assert!(entries().all(|entry| crate::builtins::reference::our_word_for(entry.name()).is_none()));
}

/// The script after the name at its `@` is renamed, or why it is not.
fn renamed(script: &str, new: &str) -> String {
    let at = script.find('@').unwrap();
    let mut text = script.replace('@', "");
    let session = session("");
    match Analysis::of(&Source::new("<test>", &text), &session).unwrap().rename(at, new) {
        Ok(uses) => {
            for bytes in uses.into_iter().rev() {
                text.replace_range(bytes, new);
            }
        }
        Err(error) => text = error.to_string(),
    }
    text
}

#[test]
fn a_rename_follows_scopes_and_argument_names() {
    for (script, expected) in [
        ("let @x = 1; let x = (x) + 1; print x, {x: 1}", "let z = 1; let x = (z) + 1; print x, {x: 1}"),
        ("fn f(n) = @g(n); fn g(n) = g(f(n))", "fn f(n) = z(n); fn z(n) = z(f(n))"),
        ("fn f(@a, b: a) = f(a: [a for a in a]); f(a: 1)", "fn f(z, b: z) = f(z: [a for a in z]); f(z: 1)"),
        ("ruleset r(n) { move next(@n: n - 1) }; r(n: 1)", "ruleset r(z) { move next(z: z - 1) }; r(z: 1)"),
        ("let @a = 1; graph { a[a] -- (a) }", "let z = 1; graph { a[z] -- (z) }"),
        ("ruleset @r() {}; reduce 1 to r using r", "ruleset z() {}; reduce 1 to z using z"),
        ("let @a = 1; fn f(z) = z + a", "`z` already means something else here"),
        ("print @nim(1)", "only a name that the script defines can be renamed"),
        ("let @a = 1\nprint a a", "fix the syntax errors first, since they may hide uses"),
    ] {
        assert_eq!(renamed(script, "z"), expected);
    }
    assert_eq!(renamed("let @a = 1; print nim(a)", "nim"), "`nim` already means something else here");
}
