//! GML, as networkx, igraph, Gephi and yEd write it: keys, each with a number, a string or a list in brackets.

use super::Attribute;
use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::{Input, Word};
use super::spelling::label_from;
use crate::base::{Count, Result, composed, deeper, limits};
use crate::graph::{Board, Label};
use html_escape::decode_html_entities;
use rustc_hash::FxHashSet;

struct Entry<'a> {
    key: &'a str,
    /// The opening bracket, if this is a list.
    value: Word<'a>,
    list: Vec<Entry<'a>>,
}

struct Parser<'a> {
    input: &'a Input<'a>,
    rest: &'a str,
    entries: usize,
}

/// Whether the file opens `graph [`, after any keys such as `Creator`.
pub(super) fn begins_graph(input: &Input) -> bool {
    let mut parser = Parser { input, rest: input.text(), entries: 0 };
    let mut pairs = std::iter::from_fn(|| Some((parser.token().ok()?, parser.token().ok()?))).take(10);
    pairs.any(|(key, value)| key == "graph" && value == "[")
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let top = Parser { input, rest: input.text(), entries: 0 }.list(None, 0)?;
    let boards: Vec<_> = with_key(&top, "graph")
        .map(|graph| board(input, graph))
        .collect::<Result<_>>()?;
    match top.first().filter(|_| boards.is_empty()) {
        Some(first) => Err(input.expected("`graph [`", first.key)),
        None => Ok(boards),
    }
}

impl<'a> Parser<'a> {
    /// A bracket, a string with its quotes, or a word. It is empty at the end of the file.
    fn token(&mut self) -> Result<&'a str> {
        let mut rest = self.rest.trim_start();
        while rest.starts_with('#') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
        }
        let length = match rest.chars().next() {
            None => return Ok(self.input.end()),
            Some('[' | ']') => 1,
            Some('"') => {
                2 + rest[1..]
                    .find('"')
                    .ok_or_else(|| self.input.fault("this string is never closed", &rest[..1]))?
            }
            _ => rest
                .find(|letter: char| letter.is_whitespace() || "[]\"".contains(letter))
                .unwrap_or(rest.len()),
        };
        self.rest = &rest[length..];
        Ok(&rest[..length])
    }

    /// The entries up to the bracket that closes `opening`, or else to the end of the file.
    fn list(&mut self, opening: Option<&str>, depth: usize) -> Result<Vec<Entry<'a>>> {
        let input = self.input;
        let mut entries = Vec::new();
        loop {
            let key = match (self.token()?, opening) {
                ("", None) | ("]", Some(_)) => return Ok(entries),
                ("", Some(opening)) => return Err(input.fault("this bracket is never closed", opening)),
                (key, _) if key.starts_with(|first: char| first.is_alphabetic() || first == '_') => key,
                (other, _) => return Err(input.expected("a key", other)),
            };
            self.entries += 1;
            input.budget.afford(self.entries.saturating_mul(2 * size_of::<Entry>()))?;
            let at = self.token()?;
            let list = match at {
                "" | "]" => return Err(input.expected(&format!("a value for `{key}`"), at)),
                "[" => {
                    let depth = limits::NESTING.admit(depth + 1).map_err(|deep| input.blame(deep, at))?;
                    deeper(|| self.list(Some(at), depth))?
                }
                _ => Vec::new(),
            };
            let text = at.trim_matches('"');
            // Entities hide accents from the decoder.
            let text = match decode_html_entities(text) {
                decoded if decoded == text => text.into(),
                decoded => composed(&decoded).into_owned().into(),
            };
            entries.push(Entry { key, value: Word { text, at }, list });
        }
    }
}

fn with_key<'e, 'a>(list: &'e [Entry<'a>], key: &str) -> impl Iterator<Item = &'e Entry<'a>> {
    list.iter().filter(move |entry| entry.key.eq_ignore_ascii_case(key))
}

impl<'a> Entry<'a> {
    fn get(&self, key: &str) -> Option<&Word<'a>> {
        with_key(&self.list, key).next().map(|entry| &entry.value)
    }

    /// The id that stands under `key`, exactly once.
    fn id(&self, input: &Input, key: &str) -> Result<(Label, &'a str)> {
        let mut found = with_key(&self.list, key).filter(|entry| entry.value.at != "[");
        match (found.next(), found.next()) {
            (Some(only), None) => Ok((label_from(&only.value.text), only.value.at)),
            _ => Err(input.fault(format!("expected this {} to have one `{key}`", self.key), self.key)),
        }
    }

    fn attributes(&self, input: &Input) -> Attributes<'a> {
        let mut attributes = Attributes::default();
        for Entry { key, value, .. } in self.list.iter().filter(|entry| entry.value.at != "[") {
            attributes.set(input, key, with_spaced_tuples(value));
        }
        for graphics in with_key(&self.list, "graphics") {
            let ends = ["sourceArrow", "targetArrow"].map(|end| graphics.get(end).map(|shape| shape.text != "none"));
            attributes.arrows = match graphics.get("arrow").map(|arrow| &*arrow.text) {
                Some(arrow) => ["first", "last"].map(|end| Some(arrow == end || arrow == "both")),
                // yEd leaves out the ends that have no arrow.
                None if is_from_yed(input) => ends.map(|end| end.or(Some(false))),
                None => ends,
            };
        }
        attributes
    }
}

/// Gephi calls the weight of an edge its `value`, and names itself inside the graph.
fn is_from_gephi(graph: &Entry) -> bool {
    graph.get("Creator").is_some_and(|creator| creator.text.starts_with("Gephi"))
}

/// What the key `directed` of a graph or an edge says, if it is there.
fn stated_direction(input: &Input, entry: &Entry) -> Result<Option<bool>> {
    let Some(flag) = entry.get("directed") else {
        return Ok(None);
    };
    match &*flag.text {
        "0" => Ok(Some(false)),
        "1" => Ok(Some(true)),
        _ => Err(input.expected("0 or 1", flag.at)),
    }
}

/// Whether the edges are arcs. Each may say so for itself, and otherwise the graph does.
fn direction(input: &Input, graph: &Entry) -> Result<bool> {
    let by_default = stated_direction(input, graph)? == Some(true);
    let mut of_edges = None;
    for edge in with_key(&graph.list, "edge") {
        let is_arc = stated_direction(input, edge)?.unwrap_or(by_default);
        if of_edges.replace(is_arc) == Some(!is_arc) {
            return Err(input.fault("expected all edges to be directed or none, found some of each", edge.key));
        }
    }
    Ok(of_edges.unwrap_or(by_default))
}

fn is_from_yed(input: &Input) -> bool {
    input.text()[..input.text().floor_char_boundary(40)].contains("\"yFiles\"")
}

/// networkx writes the pair `(0, 1)` as `(0,1)`.
fn with_spaced_tuples<'a>(word: &Word<'a>) -> Word<'a> {
    let spaced = word.text.starts_with('(').then(|| word.text.replace(',', ", "));
    let tuple = spaced.filter(|spaced| matches!(label_from(spaced), Label::Tuple(_)));
    tuple.map_or_else(|| word.clone(), |text| Word { text: text.into(), at: word.at })
}

fn board<'a>(input: &'a Input<'a>, graph: &Entry<'a>) -> Result<Board<Count>> {
    if graph.value.at != "[" {
        return Err(input.expected("`[`", graph.value.at));
    }
    let mut builder = BoardBuilder::new(input);
    let mut groups = FxHashSet::default();
    for node in with_key(&graph.list, "node") {
        let (id, at) = node.id(input, "id")?;
        if node.get("isGroup").is_some_and(|flag| flag.text == "1") {
            groups.insert(id);
        } else {
            let vertex = builder.declare(id, at)?;
            builder.mark_vertex(vertex, &node.attributes(input));
        }
    }
    let mut ignored_value = None;
    for edge in with_key(&graph.list, "edge") {
        let end = |key: &str| edge.id(input, key).and_then(|(id, at)| builder.end_outside(&groups, &id, at));
        let tail = end("source")?;
        let head = end("target")?;
        let mut attributes = edge.attributes(input);
        if let Some(value) = edge.get("value")
            && attributes.heap.is_none()
            && input.options.weights == Attribute::Usual
        {
            if is_from_gephi(graph) {
                attributes.set(input, "weight", value.clone());
            } else {
                ignored_value.get_or_insert(value.at);
            }
        }
        builder.edge(tail, head, &attributes, edge.key)?;
    }
    if let Some(value) = ignored_value {
        let warning = input.fault("the `value` of each edge is ignored", value);
        input.warn(warning.with_advice("pass `weights: \"value\"` to read it as a heap, or `weights: false`"));
    }
    if let Some(Word { text, at }) = graph.get("start").map(with_spaced_tuples) {
        builder.start_named(&label_from(&text), true, at)?;
    }
    builder.apply_labels(true)?;
    builder.finish_stated(direction(input, graph)?)
}
