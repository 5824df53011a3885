//! Boards as files that read back the same. What a format cannot hold is refused, never dropped.

use super::Format;
use super::dot_tokens::KEYWORDS;
use super::graph6::{self, Kind};
use super::spelling::spelled;
use crate::base::{Budget, Count, Error, Result, limits};
use crate::graph::{Board, Graph, Label};
use itertools::Itertools;
use quick_xml::escape::escape;
use unicode_normalization::is_nfc;

const WRITTEN: &str = "ngame writes graph6, sparse6, digraph6, dot, graphml, json, edge_list and csv";

/// The text of a file for `board`, in the given format or else the one that the extension of `path` implies.
pub fn write_graph(board: &Board<Count>, path: &str, format: Option<Format>, budget: &Budget) -> Result<String> {
    let is_text = path.ends_with(".txt").then_some(Format::EdgeList);
    let Some(format) = format.or(Format::of_path(path)).or(is_text) else {
        let fault = Error::mistake(format!("the name {path} does not say which format to write"));
        return Err(fault.with_hint(format!("pass `format:`; {WRITTEN}")));
    };
    let lines = match format {
        Format::Graph6 => vec![line(board, Kind::Dense, budget)?],
        Format::Sparse6 => vec![line(board, Kind::Sparse, budget)?],
        Format::Digraph6 => vec![line(board, Kind::Directed, budget)?],
        Format::Dot => dot(board, &names(&board.graph, budget)?),
        Format::GraphMl => graphml(board, &names(&board.graph, budget)?),
        Format::NodeLink => vec![names(&board.graph, budget).and_then(|_| node_link(board))?],
        Format::EdgeList | Format::Csv => edge_list(board, &names(&board.graph, budget)?, format == Format::Csv)?,
        _ => return Err(Error::mistake("this format can be read but not written").with_advice(WRITTEN)),
    };
    Ok(lines.join("\n") + "\n")
}

/// The board as graph6; or as digraph6 or sparse6, if it has arcs, loops or parallel edges.
pub fn to_graph6(board: &Board<Count>, budget: &Budget) -> Result<String> {
    if board.graph.is_directed() {
        line(board, Kind::Directed, budget)
    } else {
        line(board, Kind::Dense, budget).or_else(|refusal| line(board, Kind::Sparse, budget).or(Err(refusal)))
    }
}

/// The name of each vertex, once it is clear that the file will not be too large.
fn names(graph: &Graph, budget: &Budget) -> Result<Vec<String>> {
    let names: Vec<String> = graph
        .labels()
        .map(|label| budget.check().map(|()| spelled(label)))
        .try_collect()?;
    let bytes: u64 = graph
        .edges()
        .map(|(tail, head)| (names[tail].len() + names[head].len()) as u64)
        .sum();
    budget.afford(limits::TEXT_BYTES.admit(bytes)?.saturating_mul(2))?;
    Ok(names)
}

/// Fails at the first thing that the board has and `format` lacks.
fn refuse(format: &str, lacks: &[(bool, &str, &str)]) -> Result<()> {
    match lacks.iter().find(|lack| lack.0) {
        Some((_, what, advice)) => Err(Error::mistake(format!("{format} cannot hold {what}")).with_advice(advice)),
        None => Ok(()),
    }
}

const USE_DOT: &str = "write DOT (.dot) or GraphML (.graphml), which hold everything";

fn line(board: &Board<Count>, kind: Kind, budget: &Budget) -> Result<String> {
    let graph = &board.graph;
    let (name, is_directed) = match kind {
        Kind::Dense => ("graph6", false),
        Kind::Sparse => ("sparse6", false),
        Kind::Directed => ("digraph6", true),
    };
    let has_parallels = kind != Kind::Sparse && !graph.edges().map(|ends| graph.parallel_class(ends)).all_unique();
    let has_loops = kind == Kind::Dense && graph.edges().any(|(tail, head)| tail == head);
    let has_names = !graph
        .labels()
        .zip(0usize..)
        .all(|(label, vertex)| *label == Label::from(vertex));
    let lacks = [
        (!board.on_vertices.is_empty() || !board.on_edges.is_empty(), "heaps", USE_DOT),
        (board.start.is_some(), "a start", USE_DOT),
        (graph.is_directed() && !is_directed, "the direction of arcs", "write digraph6 (.d6)"),
        (!graph.is_directed() && is_directed, "undirected edges", "write graph6 (.g6)"),
        (has_parallels && is_directed, "parallel arcs", USE_DOT),
        (has_parallels || has_loops, "loops or parallel edges", "write sparse6 (.s6)"),
        (
            has_names,
            "names other than 0, 1, 2, …",
            "write canonical(g), which numbers the vertices, or DOT (.dot)",
        ),
    ];
    refuse(name, &lacks)?;
    if kind != Kind::Sparse {
        budget.afford(
            limits::TEXT_BYTES
                .admit(kind.matrix_bits(graph.vertex_count() as u64) / 6)?
                .saturating_mul(3),
        )?;
    }
    Ok(graph6::write(graph, kind))
}

/// Names and values.
type Pairs = Vec<(&'static str, String)>;

fn vertex_attributes(board: &Board<Count>, vertex: usize) -> Pairs {
    let heap = board.on_vertices.get(&vertex).map(|heap| ("heap", heap.to_string()));
    heap.into_iter()
        .chain((board.start == Some(vertex)).then(|| ("start", "true".to_owned())))
        .collect()
}

fn edge_attributes(board: &Board<Count>, edge: usize) -> Pairs {
    board
        .on_edges
        .get(&edge)
        .map(|heap| ("heap", heap.to_string()))
        .into_iter()
        .collect()
}

fn dot(board: &Board<Count>, names: &[String]) -> Vec<String> {
    let id = |name: &String| {
        let is_word = name.starts_with(char::is_alphabetic)
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_bare =
            is_word && !KEYWORDS.contains(&&*name.to_lowercase()) || name.bytes().all(|byte| byte.is_ascii_digit());
        if is_bare {
            name.clone()
        } else {
            format!("\"{}\"", name.replace('"', "\\\""))
        }
    };
    let statement = |subject: &str, attributes: Pairs| {
        if attributes.is_empty() {
            format!("  {subject};")
        } else {
            format!("  {subject} [{}];", attributes.iter().map(|(name, value)| format!("{name}={value}")).join(", "))
        }
    };
    let graph = &board.graph;
    let ids = names.iter().map(id).collect_vec();
    let mut lines = vec![if graph.is_directed() { "digraph {" } else { "graph {" }.to_owned()];
    lines.extend(
        ids.iter()
            .enumerate()
            .map(|(vertex, id)| statement(id, vertex_attributes(board, vertex))),
    );
    for (edge, (tail, head)) in graph.edges().enumerate() {
        lines.push(statement(
            &format!("{} {} {}", ids[tail], graph.connector(), ids[head]),
            edge_attributes(board, edge),
        ));
    }
    lines.push("}".to_owned());
    lines
}

fn graphml(board: &Board<Count>, names: &[String]) -> Vec<String> {
    let element = |tag: &str, identity: String, attributes: Pairs| {
        let data = attributes
            .iter()
            .map(|(name, value)| format!(r#"<data key="{tag}_{name}">{value}</data>"#))
            .join("");
        if data.is_empty() {
            format!("    <{tag} {identity}/>")
        } else {
            format!("    <{tag} {identity}>{data}</{tag}>")
        }
    };
    let graph = &board.graph;
    let ids = names.iter().map(|name| escape(name.as_str())).collect_vec();
    let fits_long = board
        .on_vertices
        .values()
        .chain(board.on_edges.values())
        .all(|heap| i64::try_from(heap).is_ok());
    let number = if fits_long { "long" } else { "string" };
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#.to_owned(),
    ];
    for (tag, name, kind) in [
        ("node", "heap", number),
        ("node", "start", "boolean"),
        ("edge", "heap", number),
    ] {
        lines.push(format!(r#"  <key id="{tag}_{name}" for="{tag}" attr.name="{name}" attr.type="{kind}"/>"#));
    }
    lines.push(format!(r#"  <graph edgedefault="{}directed">"#, if graph.is_directed() { "" } else { "un" }));
    lines.extend(
        ids.iter()
            .enumerate()
            .map(|(v, id)| element("node", format!(r#"id="{id}""#), vertex_attributes(board, v))),
    );
    for (edge, (tail, head)) in graph.edges().enumerate() {
        lines.push(element(
            "edge",
            format!(r#"source="{}" target="{}""#, ids[tail], ids[head]),
            edge_attributes(board, edge),
        ));
    }
    lines.extend(["  </graph>", "</graphml>"].map(str::to_owned));
    lines
}

/// A label as JSON, if that has the type. networkx takes a list for a tuple.
fn json(label: &Label) -> Option<String> {
    match label {
        Label::Text(text) => is_nfc(text).then(|| serde_json::Value::from(&**text).to_string()),
        Label::Tuple(items) => Some(format!("[{}]", items.iter().map(json).collect::<Option<Vec<_>>>()?.join(", "))),
        Label::Int(_) | Label::Bool(_) => Some(label.expression()),
        Label::Number(number) if number.is_int() => Some(number.to_string()),
        _ => None,
    }
}

/// One line, so that several make a file of JSON Lines.
fn node_link(board: &Board<Count>) -> Result<String> {
    let graph = &board.graph;
    let id = |label: &Label| {
        let refusal = || Error::mistake(format!("JSON cannot hold the label {}", label.expression()));
        json(label).ok_or_else(|| refusal().with_advice(USE_DOT))
    };
    let ids: Vec<String> = graph.labels().map(id).try_collect()?;
    let object = |ends: &[(&'static str, usize)], attributes: Pairs| {
        let pairs = ends.iter().map(|&(name, vertex)| (name, ids[vertex].clone())).chain(attributes);
        format!("{{{}}}", pairs.map(|(name, value)| format!(r#""{name}": {value}"#)).join(", "))
    };
    let nodes = (0..ids.len())
        .map(|vertex| object(&[("id", vertex)], vertex_attributes(board, vertex)))
        .join(", ");
    let edge = |(edge, (tail, head))| object(&[("source", tail), ("target", head)], edge_attributes(board, edge));
    let edges = graph.edges().enumerate().map(edge).join(", ");
    let directed = graph.is_directed();
    let multigraph = !graph.edges().map(|ends| graph.parallel_class(ends)).all_unique();
    Ok(format!(
        r#"{{"directed": {directed}, "multigraph": {multigraph}, "graph": {{}}, "nodes": [{nodes}], "edges": [{edges}]}}"#
    ))
}

fn edge_list(board: &Board<Count>, names: &[String], is_csv: bool) -> Result<Vec<String>> {
    let lacks = [
        (!board.on_vertices.is_empty(), "heaps on vertices", USE_DOT),
        (board.start.is_some(), "a start", USE_DOT),
    ];
    refuse("an edge list", &lacks)?;
    let cell = |name: &String| {
        if name
            .chars()
            .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.'))
        {
            name.clone()
        } else {
            format!("\"{}\"", name.replace('"', "\"\""))
        }
    };
    let graph = &board.graph;
    let cells = names.iter().map(cell).collect_vec();
    let separator = if is_csv { "," } else { " " };
    let mut lines = vec![format!(
        "# {} multigraph",
        if graph.is_directed() { "Directed" } else { "Undirected" }
    )];
    if is_csv {
        lines.push(
            if board.on_edges.is_empty() {
                "source,target"
            } else {
                "source,target,weight"
            }
            .to_owned(),
        );
    }
    // A vertex gets a row of its own where that keeps the order of first mention.
    let mut mentioned = 0;
    for (edge, (tail, head)) in graph.edges().enumerate() {
        while tail > mentioned || head > mentioned + usize::from(tail == mentioned) {
            lines.push(cells[mentioned].clone());
            mentioned += 1;
        }
        mentioned = mentioned.max(tail.max(head) + 1);
        let weight = board.on_edges.get(&edge).map(Count::to_string);
        lines.push([&cells[tail], &cells[head]].into_iter().chain(&weight).join(separator));
    }
    lines.extend_from_slice(&cells[mentioned..]);
    Ok(lines)
}
