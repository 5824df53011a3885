//! DIMACS graphs, and the PACE challenge's, which leave out the letter before an edge.

use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::Input;
use crate::base::text::{counted, grouped};
use crate::base::{Count, Result};
use crate::graph::{Board, Graph};
use smallvec::SmallVec;

/// The problems whose edges are arcs: shortest paths and maximum flow.
const DIRECTED_PROBLEMS: [&str; 3] = ["sp", "max", "arc"];

/// The lines that are neither blank nor comments, each with its words.
fn statements(text: &str) -> impl Iterator<Item = (&str, SmallVec<[&str; 4]>)> {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['c', '#', '%']));
    lines.map(|line| (line, line.split_whitespace().take(6).collect()))
}

pub(super) fn has_problem_line(text: &str) -> bool {
    let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    statements(text)
        .next()
        .is_some_and(|(_, words)| matches!(words[..], ["p", _, n, m, ..] if is_count(n) && is_count(m)))
}

pub(super) fn read(input: &Input) -> Result<Board<Count>> {
    let mut statements = statements(input.text());
    let (header, words) = statements.next().unwrap_or((input.end(), SmallVec::new()));
    let ["p", problem, order, size] = words[..] else {
        return Err(input.expected("a line like `p edge 5 4`", header));
    };
    if ["cnf", "wcnf", "hs", "htd"].contains(&problem) {
        return Err(input.expected("a problem on graphs, such as `edge` or `tw`", problem));
    }
    let order = input.count(order)?;
    let size = input.count(size)?;
    Graph::admit(order, size, input.budget).map_err(|refusal| input.blame(refusal, header))?;
    let mut builder = BoardBuilder::numbered(input, 1, order, header)?;
    let vertex = |word: &str| input.numbered_vertex(word, order);
    let mut has_arcs = DIRECTED_PROBLEMS.contains(&problem);
    let mut has_edges = false;
    for (line, words) in statements {
        input.budget.check()?;
        let ends = match words[..] {
            ["n", site, "s"] => builder.start_at(vertex(site)?, line).map(|()| None)?,
            ["n", site, "t"] => vertex(site).map(|_| None)?,
            ["n", site, weight] => {
                builder.mark_vertex(vertex(site)?, &Attributes::weighing(input, Some(weight.into())));
                None
            }
            // The geometry that a graph was generated from.
            ["d" | "v" | "x", ..] => None,
            ["e" | "a", ..] => Some(&words[1..]),
            _ => Some(&words[..]),
        };
        let Some(ends) = ends else { continue };
        has_arcs = has_arcs || words[0] == "a";
        has_edges = has_edges || words[0] == "e";
        let (&[tail, head] | &[tail, head, _]) = ends else {
            return Err(input.expected("an edge: two vertices and perhaps a weight", line));
        };
        if has_arcs && has_edges {
            return Err(input.fault("expected edges (`e`) or arcs (`a`), found both", line));
        }
        let attributes = Attributes::weighing(input, ends.get(2).map(|&weight| weight.into()));
        builder.edge(vertex(tail)?, vertex(head)?, &attributes, line)?;
    }
    let listed = builder.edge_count();
    let directed = input.options.directed.unwrap_or(has_arcs);
    let board = if directed { builder.finish(true) } else { builder.finish_merging() }?;
    if size == 2 * listed && size > 0 && !directed {
        input.warn(input.fault("the header counts each edge twice, unless half of the file is missing", header));
    } else if size != listed && size != board.graph.edge_count() {
        let message = format!("expected {}, found {}", counted(size, "edge", "edges"), grouped(listed));
        return Err(input
            .fault(message, header)
            .with_advice("if the file is whole, correct its header"));
    }
    Ok(board)
}
