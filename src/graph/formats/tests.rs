use super::*;
use crate::graph::{Graph, Label};
use fastrand::Rng;
use itertools::Itertools;
use std::io::Cursor;

/// Options written as `directed`, `undirected`, `header`, `headless`, `unweighted`, `weights=NAME`, `drawn`,
/// `undrawn`, `ids`, `labels=NAME` or a format.
fn options(words: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    for word in words.split_whitespace() {
        match word {
            "directed" | "undirected" => options.directed = Some(word == "directed"),
            "header" | "headless" => options.header = Some(word == "header"),
            "unweighted" => options.weights = Attribute::Ignored,
            "drawn" | "undrawn" => options.as_drawn = Some(word == "drawn"),
            "ids" => options.labels = Attribute::Ignored,
            _ if word.starts_with("labels=") => options.labels = Attribute::Named(word["labels=".len()..].to_owned()),
            _ if word.starts_with("weights=") => {
                options.weights = Attribute::Named(word["weights=".len()..].to_owned())
            }
            _ => options.format = Some(Format::named(word).unwrap()),
        }
    }
    options
}

fn read(text: &str, words: &str) -> Result<(Board<Count>, Vec<Error>)> {
    read_graph(&Source::new("file", text), &options(words), &Budget::default())
}

#[track_caller]
fn check(text: &str, words: &str, expected: &str) {
    assert_eq!(read(text, words).unwrap().0.script(Count::to_string), expected);
}

#[track_caller]
fn check_fault(text: &str, words: &str, line: usize, expected: &str) {
    let fault = read(text, words).unwrap_err();
    let said = format!("{} ({})", fault.message(), fault.hint().unwrap_or_default());
    assert!(said.contains(expected), "{said}");
    assert_eq!(fault.place().map_or(0, |place| place.line_and_column().0), line, "{said}");
}

/// The three examples are those of McKay's description of the formats.
#[test]
fn graph6_family() {
    check("DQc", "", "graph { 0; 1; 0 -- 2; 1 -- 3; 0 -- 4; 3 -- 4 }");
    check(">>sparse6<<:Fa@x^\n", "", "graph { 0 -- 1; 0 -- 2; 1 -- 2; 3; 4; 5 -- 6 }");
    check(":Fa@x^~~", "", "graph { 0 -- 1; 0 -- 2; 1 -- 2; 3; 4; 5 -- 6 }");
    check("&DI?AO?", "", "digraph { 0; 1; 0 -> 2; 3; 0 -> 4; 3 -> 1; 3 -> 4 }");
    check_fault("\nDQ", "graph6", 2, "expected 2 characters of edges for 5 vertices, found 1");
    check_fault("DQc!", "graph6", 1, "found '!'");
    check_fault("DQd", "", 1, "padded with zeros");
    check_fault(":~~~~~~~~", "", 1, "at most 20,000,000 vertices");
    check_fault("DQc\nDQc", "", 0, "found 2 (read_graphs");
    check_fault("DQc", "directed", 1, "expected a directed graph");
}

#[test]
fn streams_are_lazy_and_number_their_lines() {
    let open = |reader| Boards::open("input", reader, &options(""), &Budget::default()).unwrap().0;
    let endless = std::io::Read::chain(Cursor::new("DQc\n"), std::io::repeat(b'?'));
    assert!(open(Box::new(std::io::BufReader::new(endless))).next().unwrap().is_ok());
    for text in ["DQc\r\n\r\nDQ\r\n", "# some graphs\rDQc\rDQ"] {
        let results = open(Box::new(Cursor::new(text))).collect_vec();
        assert_eq!(results[1].as_ref().unwrap_err().notes(), ["line 3 of input is DQ"]);
    }
    assert_eq!(open(Box::new(Cursor::new("graph { a }\ndigraph { b }"))).count(), 2);
    assert_eq!(open(Box::new(Cursor::new(""))).count(), 0);
}

#[test]
fn dot() {
    check(
        "/* c */ Graph G { a:p:n -- {b c} -- <<i>d</i>> // x\n}",
        "",
        r#"graph { a -- b; a -- c; b -- "<i>d</i>"; c -- "<i>d</i>" }"#,
    );
    check(r#"strict graph { 1 -- "2"; 2 -- 1 [weight=3]; "a\"" + "b" }"#, "", r#"graph { 1 -[3]- 2; "a\"b" }"#);
    check(
        "digraph { a; node [heap=2]; { node [heap=5]; b } c; a -> c; start=b }",
        "",
        "digraph { a; b[5]; a -> c[2]; start b }",
    );
    check(
        "graph { subgraph s { a } subgraph s { b } -- c; start=random }",
        "",
        "graph { a; b; a -- c; b -- c }",
    );
    check("graph { edge [heap=2] a -- b [weight=0.5, key=k]; b -- a [key=k] }", "", "graph { a -[2]- b }");
    check_fault("graph {\n a -> b }", "", 2, "expected `--`");
    check_fault("graph {\n a -- 1b }", "", 2, "put it in quotes");
    check_fault("graph { a -- b\n", "", 1, "found nothing");
    check_fault(&format!("graph {}", "{".repeat(9999)), "", 1, "levels of nesting");
}

#[test]
fn dimacs_and_pace() {
    check("c x\np edge 3 4\nn 3 7\ne 1 2\ne 2 1\ne 2 3\ne 3 2", "", "graph { 1 -- 2 -- 3[7] }");
    check("p tw 3 1\n1 2", "", "graph { 1 -- 2; 3 }");
    check("p sp 2 2\na 1 2 5\na 2 1 6", "", "digraph { 1 -[5]-> 2 -[6]-> 1 }");
    check_fault("p edge 3 3\ne 1 2", "", 1, "expected 3 edges, found 1");
    check_fault("p edge 3 1\ne 0 2", "", 2, "a vertex from 1 to 3");
    check_fault("p edge 1000000000000000000 0", "", 1, "at most 20,000,000 vertices");
    check_fault("p cnf 2 1\n1 2 0", "", 1, "a problem on graphs");
}

#[test]
fn matrix_market() {
    let file = |kind: &str, body: &str| format!("%%MatrixMarket matrix {kind}\n% note\n{body}");
    check(&file("coordinate pattern symmetric", "3 3 1\n2 1"), "", "graph { 1; 2 -- 1; 3 }");
    check(&file("coordinate real general", "2 2 2\n1 2 2.5e1\n2 1 0"), "", "digraph { 1 -[25]-> 2 }");
    check(&file("array integer general", "2 2\n0\n3\n0\n0"), "", "digraph { 1; 2 -[3]-> 1 }");
    check_fault(&file("coordinate real general", "2 2 1\n1 2 0.5"), "", 4, "weights: false");
    check_fault(&file("coordinate pattern general", "2 3 0"), "", 3, "square");
    check_fault(&file("coordinate pattern general", "2 2 2\n1 2"), "", 3, "expected 2 entries, found 1");
}

#[test]
fn graphml() {
    let file = |body: &str| {
        let key = r#"<key id="d0" for="node" attr.name="heap"><default>4</default></key>"#;
        format!("<graphml>{key}<graph edgedefault='directed'>\n{body}</graph></graphml>")
    };
    let nodes = r#"<node id="a&amp;b"/><node id="2"><data key="d0"> 7 </data><data key="start">true</data></node>"#;
    check(
        &file(&format!(r#"<edge source="2" target="a&amp;b"/>{nodes}"#)),
        "",
        r#"digraph { "a&b"[4]; 2[7] -> "a&b"; start 2 }"#,
    );
    check_fault(&file(r#"<edge source="x" target="x"/>"#), "", 2, "declares no vertex");
    check_fault(
        &file("<node id='a'/><edge source='a' target='a'/><edge source='a' target='a' directed='false'/>"),
        "",
        2,
        "some of each",
    );
    check_fault("<graphml><graph>\n<node id='a'/>", "", 2, "the end of the file");
}

#[test]
fn node_link() {
    let nodes = r#""nodes": [{"id": [0, 1], "heap": 100000000000000000000001}, {"id": "7"}]"#;
    let file = format!(
        r#"{{"directed": true, "graph": {{"start": "7"}}, {nodes}, "links": [{{"source": [0, 1], "target": "7"}}]}}"#
    );
    check(&file, "", r#"digraph { (0, 1)[100000000000000000000001] -> "7"; start "7" }"#);
    check_fault("{\"nodes\": [],\n\"edges\": [{\"source\": 1, \"target\": 1}]}", "", 2, "declares no vertex 1");
    check_fault("{\"nodes\": [],\n\"edges\": [,]}", "", 2, "not valid JSON");
}

#[test]
fn edge_lists_as_people_save_them() {
    check("# Undirected graph\n\"sep=h\"", "edge_list", "graph { \"sep=h\" }");
    check("a \"x; #1\"\nb \"x; #1\"", "", "graph { a -- \"x; #1\"; b -- \"x; #1\" }");
    for text in [
        "1 2 5\n2\t3  6 # remark\n",
        "sep=;\nMy graph;;\n\nWeight;From;To\n5,0;1;2\n;;\n6;2;3",
        "von,nach,Gewicht\n\"1\", \"2\", 5\n2.0,3,6.00,",
        "Edges of the first graph\n1 2 {'weight': 5, 'c': 'x'}\n2 3 {'weight': 6}",
        ",source,target,heap,Type\n0,1,2,5,Undirected\n1,2,3,6,Undirected",
        "1 -- 2 5\n2 -- 3 6",
    ] {
        check(text, "", "graph { 1 -[5]- 2 -[6]- 3 }");
    }
    check("New York\tBoston\nBoston\t007", "", r#"graph { "New York" -- Boston -- "007" }"#);
    check("(0, 0) (0, 1) {}", "", "graph { (0, 0) -- (0, 1) }");
    check(
        "source a\na target\nsource target",
        "directed",
        "digraph { source -> a -> target; source -> target }",
    );
    check("# Directed graph: x\n1 2\n2 1\n3 1", "", "digraph { 1 -> 2 -> 1; 3 -> 1 }");
    check("1 2\n2 1\n1 3\n1 3", "undirected", "graph { 1 -- 2; 1 -- 3; 1 -- 3 }");
    check("from,to,sticks\na,b,4", "weights=sticks", "graph { a -[4]- b }");
    check("4 2\n1 2\n2 3", "header", "graph { 1 -- 2 -- 3; 4 }");
    check("Person,Friend\nann,bob\ncy,dee", "header", "graph { ann -- bob; cy -- dee }");
    check("```\nNew\u{a0}York,1E+00\n1,New York\n```", "undirected", r#"graph { "New York" -- 1 }"#);
    let warnings = read("ann bob\nBob ann", "directed").unwrap().1;
    assert_eq!(warnings[0].message(), r#""bob" and "Bob" in file are read as different vertices"#);
    assert_eq!(read("from,to,sticks\na,b,4", "").unwrap().1.len(), 2);
}

#[test]
fn doubtful_tables_name_the_argument_that_settles_them() {
    check_fault("a b\nb c\nb a", "", 3, "directed: true");
    check_fault("Person,Friend\nann,bob\nbob,cy", "", 1, "header: true");
    check_fault("4 2\n1 2\n2 3", "", 1, "header: true");
    check_fault("0 1\n1 0", "", 1, "format: \"matrix\"");
    check_fault("a b 1\nb a 2", "undirected", 2, "another weight");
    check_fault("a b\nb c d", "", 2, "adjacency_list");
    check_fault("a,b\nb,c\nc d", "", 3, "separated as on the other lines");
    check_fault("a,b\nb,\"c\nc,d", "", 2, "not closed");
    check_fault("a,#b\n#b,c", "", 2, "could be a comment");
    check_fault("1,2\n#N/A,3", "", 2, "expected a vertex");
    check_fault("0 1 2\n1 2\n2", "", 1, "adjacency_list");
    check_fault("1 2 3,0\n2 3 4,0", "headless", 1, "expected a vertex");
    check_fault("[[0 1]\n [1 0]]", "headless", 1, "expected a vertex");
    check_fault("a;b;1.000", "", 1, "thousands");
    check_fault("", "", 1, "expected a graph");
}

#[test]
fn matrices() {
    check("0 1 0\n1 0 1\n0 1 0", "", "graph { 0 -- 1 -- 2 }");
    check("Distances\n,b,a\na,2,\nb,,1", "", "digraph { a -[2]-> b -[1]-> a }");
    check("a b c\n0 1 0\n0 0 1\n0 0 0", "undirected", "graph { a -- b -- c }");
    check("0.0e+00 1.0e+00\n1.0e+00 0.0e+00", "matrix directed", "digraph { 0 -> 1 -> 0 }");
    let warnings = |text| read(text, "").unwrap().1.len();
    assert_eq!((warnings(",3,5\n3,,2\n5,2,"), warnings(",0,1\n0,0,1\n1,1,0")), (1, 0));
    check_fault("0 1 1\n1 0 1\n0 1 0", "undirected", 1, "symmetric");
    check_fault("0 1 1 0\n1 0 NaN 0\n0 0 0 0\n0 0 0 0", "", 2, "a number in the matrix");
    check_fault("0 1 1\n1 0\n0 1 0", "matrix", 2, "square");
}

fn scripts(text: &str, words: &str) -> String {
    let boards = Boards::open("file", Box::new(Cursor::new(text.to_owned())), &options(words), &Budget::default());
    boards.unwrap().0.map(|board| board.unwrap().script(Count::to_string)).join(" ")
}

#[track_caller]
fn check_warning(text: &str, words: &str, expected: &str) {
    let warnings = read(text, words).unwrap().1;
    let said = warnings
        .iter()
        .map(|warning| format!("{warning} ({})", warning.hint().unwrap_or_default()))
        .join("\n");
    assert!(said.contains(expected) && said.is_empty() == expected.is_empty(), "{said}");
}

#[test]
fn several_matrices() {
    let path = "0 1 0\n1 0 1\n0 1 0\n";
    let triangle = "0 1 1\n1 0 1\n1 1 0\n";
    for between in ["\n", "# next\n", "The next graph:\n", "3\n", ""] {
        let read = scripts(&format!("{path}{between}{triangle}"), "");
        assert_eq!(read, "graph { 0 -- 1 -- 2 } graph { 0 -- 1; 0 -- 2; 1 -- 2 }");
    }
    assert_eq!(
        scripts(&format!("0\n\n0 1\n1 0\n\n{path}"), ""),
        "graph { 0 } graph { 0 -- 1 } graph { 0 -- 1 -- 2 }"
    );
    assert_eq!(scripts("0 1\n1 0\n\n0 1\n0 0", "matrix"), "digraph { 0 -> 1 -> 0 } digraph { 0 -> 1 }");
    check_fault(&format!("{path}\n{triangle}"), "unweighted", 0, "found 2 (read_graphs");
    check_fault(&format!("{path}\n0 1 0 0\n1 0 1 0"), "unweighted", 5, "down the side ()");
    check("1 2 5 5\n1 3 5 5\n1 4 5 5\n1 5 5 5\n7", "unweighted", "graph { 1 -- 2; 1 -- 3; 1 -- 4; 1 -- 5; 7 }");
    check("1 2\n2 3\n\n4 5\n5 6", "", "graph { 1 -- 2 -- 3; 4 -- 5 -- 6 }");
}

#[test]
fn what_stands_above_a_matrix() {
    for words in ["", "directed", "header", "matrix", "matrix header"] {
        check("0,1,2\n0,0,1\n0,0,0\n0,1,0", words, "digraph { 0; 1; 0 -> 2 -> 1 }");
    }
    check("7,8\n0,1\n1,0", "matrix header", "graph { 7 -- 8 }");
    check("The adjacency matrix\n0 1 0\n1 0 1\n0 1 0", "", "graph { 0 -- 1 -- 2 }");
    check("0 1 2\n1 2 3\n2 3 4\n3 4 5", "", "graph { 0 -[2]- 1 -[3]- 2 -[4]- 3 -[5]- 4 }");
    check("0 1\n0 2\n3 0", "", "graph { 0 -- 1; 0 -- 2; 3 -- 0 }");
    check_fault(",X,Y\nx,0,2\ny,2,0", "", 2, "not along the top");
    check_fault("0,1,2\n0,2,0\n2,0,3\n0,3,0", "", 2, "format: \"matrix\"");
    check_fault(
        ",a,B,c\na,0,1,0\nb,1,0,1\nc,0,1,0",
        "",
        3,
        r#""b" is down the side but not along the top, which has "B""#,
    );
}

#[test]
fn lists_of_neighbours() {
    for text in [
        "1: 2\n2: 1 3\n3: 2",
        "1 : 2;\n2 : 1, 3;\n\n3 : 2; ",
        "1:2\n2:1 3\n3:2",
        "1: [2]\n2: [1, 3] \n3: [2]",
    ] {
        check(text, "", "graph { 1 -- 2 -- 3 }");
        check_warning(text, "", "");
    }
    assert_eq!(scripts("1: 2\n2: 1\n\n1:\n2:\n", ""), "graph { 1 -- 2 } graph { 1; 2 }");
    check("#x.py\n# GMT Mon\n# \n0 1 2\n1\n2", "", "graph { 0 -- 1; 0 -- 2 }");
    check("a b c d\nb a", "adjlist directed", "digraph { a -> b; a -> c; a -> d; b -> a }");
    check("Re: a,Re: b\nRe: b,Re: c", "headless", r#"graph { "Re: a" -- "Re: b" -- "Re: c" }"#);
    check("1 2 5 100\n1 3 5 101", "unweighted", "graph { 1 -- 2; 1 -- 3 }");
    check_warning("0 1 2\n1\n2", "", "adjacency_list");
    check_fault("1: 2 3\n2: 1\n3:", "", 2, "directed: true");
    check_fault("1: 2(5)\n2: 1(5)", "", 1, "the number of a vertex");
    check_fault("#x.py\n# GMT Mon\n# \n0 1\n1 {}\n1 0", "", 5, "multiline");
    check_fault("#x.py\n# GMT Mon\n# \n0 1 2\n1", "", 4, "no line of its own");
    for words in ["", "unweighted"] {
        check_fault("0 1 2 3\n1 2\n2 3\n3", words, 1, "adjacency_list");
        check_fault("0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2", words, 1, "adjacency_list");
    }
}

#[test]
fn a_table_under_another_formats_extension_is_refused() {
    let read = |name, text| read_graph(&Source::new(name, text), &options(""), &Budget::default());
    assert!(
        read("g.tgf", "1 a\n2 b\n#\n1 2")
            .unwrap_err()
            .message()
            .contains("does not read")
    );
    assert!(read("g.graph", "graph { a }").is_ok() && read("g.lst", "1 2").is_ok());
}

#[test]
fn gml() {
    let nodes = r#"node [ id 4 label "caf&#233;" heap 3 ] node[id 5 label "(0,1)" graphics [ x 1.5 ]]"#;
    let file =
        format!("Creator \"x\"\n# note\ngraph\n[ directed 1 start 4 {nodes} edge [ source 5 target 4 weight NAN ] ]");
    check(&file, "", "digraph { café[3]; (0, 1) -> café; start café }");
    check(&file, "ids", "digraph { 4[3]; 5 -> 4; start 4 }");
    check_warning("graph [ node [ id 0 label \"a\" ] node [ id 1 label \"a\" ] ]", "", "named by their ids");
    check_fault("graph [\nnode [ id 0 ]\nedge [ source 0 target 1 ] ]", "", 3, "declares no vertex 1");
    check_fault("graph [\nnode [ label \"a\" ] ]", "", 2, "one `id`");
    check_fault("graph [\nnode [ id 0 ]", "", 1, "never closed");
    check_fault(&"graph [ ".repeat(9999), "", 1, "levels of nesting");
}

#[test]
fn labels_replace_ids_on_request() {
    let file = "graph { 0 [name=x]; 1 [name=y]; 0 -- 1; start=y }";
    check(file, "", "graph { 0 -- 1; start 1 }");
    check(file, "labels=name", "graph { x -- y; start y }");
    check_warning(file, "", "labels: \"name\"");
    check_warning("graph { 0 [name=x] }", "ids", "");
    check_fault("graph { 0 }", "labels=title", 0, "no attribute");
    check_fault("graph { 0 [name=x]\n1 [name=x] }", "labels=name", 2, "two vertices");
    check(r#"{"directed": false, "nodes": [{"name": "\u00e9"}], "links": []}"#, "labels=name", "graph { é }");
}

#[test]
fn arrows_are_followed_on_request() {
    let file = "digraph { a -> b [dir=back]; b -> c [dir=both, heap=2] }";
    check_warning(file, "", "as_drawn: true");
    check_warning(file, "undrawn", "");
    check(file, "drawn", "digraph { a; b -> a; b -[2]-> c -[2]-> b }");
    check("digraph { edge [arrowhead=none]; a -> b }", "drawn", "graph { a -- b }");
    check("graph { a -- b [dir=forward] }", "drawn directed", "digraph { a -> b }");
    check_fault("digraph { a -> b\nb -> c [dir=none] }", "drawn", 2, "on all edges or on none");

    let node = |id: &str, name: &str| {
        format!("<node id='{id}'><data key='k'><y:N><y:NodeLabel>{name}<y:M/></y:NodeLabel></y:N></data></node>")
    };
    let yed = |target: &str| {
        let group = format!(
            "<node id='g' yfiles.foldertype='group'><graph>{}{}</graph></node>",
            node("n0", "p"),
            node("n1", "q")
        );
        let edge = format!(
            "<edge source='n0' target='{target}'><data key='k'><y:Arrows source='delta' target='none'/></data></edge>"
        );
        format!(
            "<graphml><key id='k' yfiles.type='nodegraphics'/><graph edgedefault='directed'>{group}\n{edge}</graph></graphml>"
        )
    };
    check(&yed("n1"), "drawn labels=label", "digraph { p; q -> p }");
    check_fault(&yed("g"), "", 2, "the box of a group");
}

#[test]
fn numbers_as_python_writes_them() {
    check("a b {'weight': np.float64(3.0)}\nb c {'weight': nan}", "", "graph { a -[3]- b -- c }");
    check("graph { a -- b [weight=NaN] }", "", "graph { a -- b }");
    let json = r#"{"directed": false, "nodes": [{"id": "NaN", "x": -Infinity, "heap": NaN}], "edges": []}"#;
    check(json, "", "graph { NaN }");
    check_fault(json, "weights=x", 1, "a whole number");
    let general = "%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 2\n1 2 +3.0e+00\n2 1 +3.0e+00";
    check(general, "undirected", "graph { 1 -[3]- 2 }");
    check_warning(general, "", "every entry has its mirror");
    check_warning(general, "directed", "");
}

#[test]
fn written_files_read_back_the_same() {
    let mut rng = Rng::with_seed(1);
    let budget = Budget::default();
    let texts = [
        "source",
        "target",
        "7",
        "1.0",
        "node",
        "",
        " a",
        "a\\",
        "a\"\\\"",
        "x\ny",
        "=1+1",
        "#",
        "<&>",
        "a,b;c",
        "(1, 2)",
        "e\u{301}",
        "日本",
        "->",
        "2nd",
        "a # b",
        "a\n\u{303}",
    ];
    let mut labels = texts.map(Label::from).to_vec();
    labels.extend([0, 1, 7, -3].map(Label::Int));
    labels.extend(["1/3", "100000000000000000000000"].map(|number| Label::Number(Arc::new(number.parse().unwrap()))));
    labels.extend([
        Label::Bool(true),
        Label::Tuple(labels[5..9].into()),
        Label::Tuple([1.into()].into()),
        Label::List([].into()),
    ]);
    for path in ["f.dot", "f.graphml", "f.txt", "f.csv", "f.json"].repeat(300) {
        rng.shuffle(&mut labels);
        let order = rng.usize(1..6);
        let edges = (0..rng.usize(..6))
            .map(|_| (rng.usize(..order), rng.usize(..order)))
            .collect_vec();
        let mut board = Board::from(Graph::new(rng.bool(), labels[..order].to_vec(), edges.clone()));
        board.on_edges.extend(
            rng.choice(0..edges.len())
                .map(|edge| (edge, Count::from(10u8).pow(rng.usize(..30)))),
        );
        if matches!(path, "f.dot" | "f.graphml" | "f.json") {
            board.on_vertices.insert(rng.usize(..order), Count::ZERO);
            board.start = rng.bool().then(|| rng.usize(..order));
        }
        let text = match write_graph(&board, path, None, &budget) {
            Err(refusal) if path == "f.json" && refusal.message().contains("cannot hold the label") => continue,
            text => text.unwrap(),
        };
        let read = read_graph(&crate::base::decode(path, text.as_bytes()).unwrap(), &options(""), &budget);
        assert!(read.as_ref().is_ok_and(|read| read.0 == board && read.1.is_empty()), "{text}\n{read:?}");
    }
}

#[test]
fn an_accent_in_json_joins_a_letter_but_no_escape() {
    let nodes = "{\"id\": \"a\\n\u{303}\"}, {\"id\": \"\\u001e\u{301}\"}, {\"id\": \"n\u{303}\"}";
    let text = format!("{{\"directed\": false, \"nodes\": [{nodes}], \"edges\": []}}");
    let source = crate::base::decode("f.json", text.as_bytes()).unwrap();
    let (board, _) = read_graph(&source, &options(""), &Budget::default()).unwrap();
    assert_eq!(
        *board.graph,
        Graph::new(false, ["a\n\u{303}", "\u{1e}\u{301}", "ñ"].map(Label::from).to_vec(), vec![])
    );
}

#[test]
fn the_graph6_family_reads_back_and_drops_nothing() {
    let mut rng = Rng::with_seed(2);
    let budget = Budget::default();
    let sorted = |graph: &Graph| graph.edges().map(|ends| graph.parallel_class(ends)).sorted().collect_vec();
    for path in ["f.g6", "f.s6", "f.d6"].repeat(1000) {
        let order = rng.choice([1, 2, 3, 4, 8, 16, 17, 62, 63, 70]).unwrap();
        let edges = (0..rng.usize(..6))
            .map(|_| (rng.usize(..order), rng.usize(..order)))
            .collect_vec();
        let graph = Arc::new(Graph::numbered(path == "f.d6", order, edges));
        match write_graph(&Board::bare(graph.clone()), path, None, &budget) {
            Ok(text) => assert_eq!(sorted(&read(&text, "").unwrap().0.graph), sorted(&graph)),
            Err(refusal) => assert!(path != "f.s6" && refusal.message().contains("parallel")),
        }
    }
    for (text, path) in [
        ("graph { 0 [heap=2] }", "f.g6"),
        ("digraph { 0 }", "f.g6"),
        ("graph { a [heap=2] }", "f.csv"),
    ] {
        assert!(
            write_graph(&read(text, "").unwrap().0, path, None, &budget)
                .unwrap_err()
                .message()
                .contains("cannot hold")
        );
    }
}

#[test]
fn damaged_files_never_panic() {
    let samples = [
        ":Fa@x^",
        "strict digraph g { a:n -> {b \"é\\\"\"} [heap=2]; subgraph s { <x> } /* c */ }",
        "p edge 3 2\nn 1 2\ne 1 2\ne 2 3 4",
        "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1e0\n0",
        "<graphml><key id='k'/><graph><node id='é'><data key='k'>&lt;</data></node></graph></graphml>",
        r#"{"nodes": [{"id": ["é"]}], "links": [{"source": ["é"], "target": ["é"]}]}"#,
        "# é\nsep=,\nfrom,to\n\"(1, 2)\",é # x\né,%,{'a': 1}",
        ",a,b\na,0,1\nb,1,0",
        "graph [ node [ id 0 label \"é&#233;\" ] edge [ source 0 target 0 graphics [ arrow \"last\" ] ] ]",
        "é: b, \"c\";\nb: é\n\né:",
        "Graph 1, order 2.\n0 : 1;\n1 : 0;\nGraph 2, order 2.\n01\n10\n2 1\n0 1",
    ];
    let mut rng = Rng::with_seed(3);
    let letters = samples.concat().chars().chain(['\t', '\u{a0}']).collect_vec();
    for sample in samples.repeat(1500) {
        let mut text = sample.chars().collect_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=text.len());
            text.splice(
                at..text.len().min(at + rng.usize(..4)),
                rng.bool().then(|| letters[rng.usize(..letters.len())]),
            );
        }
        if let Err(fault) = read(&String::from_iter(text), "") {
            assert!(
                fault
                    .place()
                    .is_none_or(|place| place.source.text.get(place.bytes.clone()).is_some())
            );
        }
    }
}
