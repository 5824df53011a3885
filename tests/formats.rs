//! Graph files and enumerators, checked against nauty, Graphviz and Python's graph libraries.
//!
//! A test whose tool is not installed is skipped, except in CI.

mod common;

use common::{installed, locate, program};
use itertools::Itertools;

#[track_caller]
fn output(command: &mut assert_cmd::Command, input: &str) -> String {
    String::from_utf8(command.write_stdin(input).assert().success().get_output().stdout.clone()).unwrap()
}

#[track_caller]
fn tool(line: &str, input: &str) -> String {
    let mut words = line.split(' ');
    output(assert_cmd::Command::new(locate(words.next().unwrap()).unwrap()).args(words), input)
}

#[track_caller]
fn ngame(script: &str, input: &str) -> String {
    output(program().args(["-e", script]), input)
}

fn rewritten(input: &str, format: &str) -> String {
    ngame(
        &format!(r#"for g in read_graphs("-") {{ let done = write_graph(g, "-", format: "{format}") }}"#),
        input,
    )
}

/// The isomorphism classes of a list of graphs, as nauty names them.
fn classes(graphs: &str) -> Vec<String> {
    tool("labelg -q", graphs).lines().map(str::to_owned).sorted().collect()
}

#[test]
fn the_graph6_family_converts_as_nauty_does() {
    if !installed(&["geng", "genrang", "copyg", "directg"]) {
        return;
    }
    let small = (1..=6).map(|n| tool(&format!("geng -q {n}"), ""));
    let large = [8, 16, 62, 63, 64, 200].map(|n| tool(&format!("genrang -q -g -S1 -P9 {n} 30"), ""));
    let dense = small.chain(large).join("");
    let sparse = tool("copyg -q -s", &dense);
    assert_eq!(rewritten(&tool("copyg -q -g -h", &dense), "sparse6"), sparse);
    assert_eq!(rewritten(&sparse, "graph6"), dense);
    let directed = tool("directg -q", &tool("geng -q 4", ""));
    assert_eq!(rewritten(&rewritten(&directed, "dot"), "digraph6"), directed);
}

#[test]
fn what_nauty_prints_reads_back() {
    if !installed(&["geng", "genrang", "directg", "listg"]) {
        return;
    }
    // Lines wrap from about 30 vertices on.
    let small = (1..=5).map(|n| tool(&format!("geng -q {n}"), ""));
    let graphs = small
        .chain([10, 11, 40, 101].map(|n| tool(&format!("genrang -q -g -S1 {n} 2"), "")))
        .join("");
    let digraphs = tool("directg -q", &tool("geng -q 3", ""));
    for style in ["", " -a", " -A", " -e", " -q", " -q -a", " -q -A", " -q -e", " -F"] {
        let list = format!("listg{style}");
        assert_eq!(rewritten(&tool(&list, &graphs), "graph6"), graphs, "{list}");
        assert_eq!(rewritten(&tool(&list, &digraphs), "digraph6"), digraphs, "{list}");
    }
    for list in ["listg -t", "listg -t -a", "listg -t -A"] {
        assert_eq!(rewritten(&tool(list, &graphs), "graph6"), graphs, "{list}");
    }
    for list in ["listg -c", "listg -d", "listg -H", "listg -M", "listg -W", "listg -G"] {
        let refusal = common::run(&["-e", r#"read_graph("-")"#], &tool(list, "Ch\n")).err;
        assert!(refusal.contains("a format that ngame reads"), "{list}: {refusal}");
    }
}

#[test]
fn what_pythons_libraries_write_reads_back() {
    let imports = std::process::Command::new("python3")
        .args(["-c", "import igraph, networkx, pandas, scipy"])
        .output();
    if !imports.is_ok_and(|imports| imports.status.success()) {
        return assert!(std::env::var_os("CI").is_none(), "a library is missing: .ci/run says what to install");
    }
    assert_cmd::Command::new("python3")
        .args(["tests/writers.py", env!("CARGO_BIN_EXE_ngame")])
        .assert()
        .success();
}

#[test]
fn enumerators_list_the_classes_that_nauty_does() {
    if !installed(&["geng", "gentreeg", "directg", "labelg", "copyg"]) {
        return;
    }
    let ours = |sequence: &str| classes(&ngame(&format!("for g in {sequence} {{ print graph6(g) }}"), ""));
    assert_eq!(ours("graphs(8)"), classes(&tool("geng -q 8", "")));
    assert_eq!(ours("digraphs(5)"), classes(&tool("directg -q", &tool("geng -q 5", ""))));
    assert_eq!(ours("trees(14)"), classes(&tool("copyg -q -g", &tool("gentreeg -q 14", ""))));
}

#[test]
fn canonical_forms_separate_the_classes_that_nauty_does() {
    if !installed(&["geng", "ranlabg"]) {
        return;
    }
    // Refinement alone tells no two regular graphs apart.
    let regular = tool("geng -q -d4 -D4 11", "");
    let script = r#"print len(unique([canonical(g) for g in read_graphs("-")]))"#;
    assert_eq!(ngame(script, &tool("ranlabg -q -S1 -m5", &regular)).trim(), regular.lines().count().to_string());
}

#[test]
fn dot_files_have_the_sizes_that_graphviz_counts() {
    if !installed(&["gc"]) {
        return;
    }
    let written = ngame(
        r#"write_graph(graph { "node"[2] -[3]- "a\"b\\" -- 7 -- "7" -- (0, "x") -- (-1); start 7 }, "-", format: "dot")"#,
        "",
    );
    for text in [
        &written,
        "graph { a -- {b c} -- {d; e -- f} -- a [color=red]; g, h -- i }",
        "strict digraph G { a -> b -> a -> a; a -> b; a -> a }",
        "STRICT Graph { a -- b -- a; \"a\" -- <b>; 1 -- 1.0 -- \"1\" -- -1 -- .5 }",
        "digraph { a:p:n -> b:sw; subgraph s { c } d -> subgraph s { e { f } } }",
        "graph { subgraph s { a } { subgraph s { b } -- c } }",
        "# 1 \"x\"\ngraph { /* a -- z */ a -- \"b\\\nc\" -- \"b\" + \"c\" // y\n label=<<b>x</b>>; node [shape=box] }",
        "graph { a -- b [key=1]; b -- a [key=1]; a -- b [key=2]; a -- b; é -- 日本 }",
    ] {
        let theirs = tool("gc -n -e", text).split_whitespace().take(2).join(" ");
        let ours = ngame(r#"let g = read_graph("-"); print len(vertices(g)), len(edges(g))"#, text);
        assert_eq!(ours.trim(), theirs, "{text}");
    }
}

#[test]
fn standard_input_is_not_run_through_twice() {
    let script = r#"let all = read_graphs("-"); print len(all); assert false for g in all"#;
    program()
        .args(["-e", script])
        .write_stdin("Bw\n")
        .assert()
        .code(2)
        .stdout("1\n");
    if cfg!(unix) {
        program()
            .args(["-e", &script.replace('-', "/dev/stdin")])
            .write_stdin("Bw\n")
            .assert()
            .code(2)
            .stdout("1\n");
    }
}

/// What `read_graphs` makes of a file, or else its complaint.
fn graphs_in(name: &str, text: &str, arguments: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let script = format!("for g in read_graphs({name:?}{arguments}) {{ print g }}");
    let ran = common::finish(common::program().current_dir(&folder), script);
    if ran.status == 0 { ran.out.trim_end().to_owned() } else { ran.err }
}

#[test]
fn gml_is_read_as_gephi_writes_it() {
    let nodes = "node [ id 0 label \"Tom & &Aring;sa\" ] node [ id 1 label \"b\" ]";
    let read = |edges: &str| graphs_in("g.gml", &format!("graph [ Creator \"Gephi\" {nodes} {edges} ]"), "");
    assert_eq!(read("edge [ source 0 target 1 value 4.0 directed 1 ]"), "digraph { \"Tom & Åsa\" -[4]-> b }");
    assert!(read("edge [ source 0 target 1 ] edge [ source 1 target 0 directed 1 ]").contains("some of each"));
}

#[test]
fn counts_above_the_edges_may_have_more_after_them() {
    let text = "3 2 1\n1 2 5\n2 3 7\n";
    assert!(graphs_in("g.txt", text, ", directed: true").contains("pass `header: false`"));
    assert_eq!(graphs_in("g.txt", text, ", directed: true, header: true"), "digraph { 1 -[5]-> 2 -[7]-> 3 }");
}

#[test]
fn small_output_of_showg_is_read_or_asked_about() {
    for (text, format, graphs) in [
        ("3\n1 0\n0\n3\n1 1\n0\n", "showg", "graph { 0 -- 1; 2 }\ngraph { 0 -- 1; 0 -- 2 }"),
        ("2 0\n\n", "showg", "graph { 0; 1 }"),
        ("2 0\n", "edge_list", "graph { 2 -- 0 }"),
        ("Graph 1, order 3.\n3 1\n1 2\n", "showg -o1", "graph { 1 -- 2; 3 }"),
    ] {
        let named = format!("format: \"{format}\"");
        assert!(graphs_in("g.txt", text, "").contains(&named), "{text}");
        assert_eq!(graphs_in("g.txt", text, &format!(", {named}")), graphs);
    }
    assert_eq!(graphs_in("g.txt", "4\n100\n10\n1\n", ""), "graph { 0 -- 1 -- 2 -- 3 }");
    let from_one = "Graph 1, order 3.\n3 1\n1 2\nGraph 2, order 3.\n3 1\n2 3\n";
    assert!(graphs_in("g.txt", from_one, "").starts_with("graph { 1 -- 2; 3 }"));
}

#[test]
fn repeated_entries_of_matrix_market_add_up() {
    let text = "%%MatrixMarket matrix coordinate real general\n2 2 4\n1 2 1.5\n2 1 4\n1 2 0.5\n2 1 -4\n";
    assert_eq!(graphs_in("g.mtx", text, ""), "digraph { 1 -[2]-> 2 }");
}
