//! The node-link JSON of networkx and D3. Values stay raw text until needed, so errors can point at them and big
//! integers stay exact.

use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::{Input, Word};
use super::spelling::label_from;
use crate::base::{Count, Error, Result, Source, composed, deeper, limits};
use crate::graph::{Board, Label};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let saved = input.source.uncomposed();
    let source = without_bare_floats(&saved.text).map_or_else(|| saved.clone(), |text| Source::new(&*saved.name, text));
    let patched = Input::new(&source, input.options, input.budget);
    let in_file = |error: Error| error.moved(|place| saved.place(place.bytes.clone()));
    let boards = boards(&patched).map_err(in_file);
    for warning in patched.into_warnings() {
        input.warn(in_file(warning));
    }
    boards
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. This puts strings of the same length in their place.
fn without_bare_floats(text: &str) -> Option<String> {
    const STRINGS: [(&str, &str); 3] = [
        ("NaN", r#""" "#),
        ("-Infinity", r#""-inf"   "#),
        ("Infinity", r#""inf"   "#),
    ];
    let mut patched = STRINGS.iter().any(|(float, _)| text.contains(float)).then(|| text.to_owned())?;
    let mut is_quoted = false;
    let mut is_escaped = false;
    let mut done = 0;
    for (at, letter) in text.char_indices() {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if let Some((float, string)) = STRINGS
            .iter()
            .find(|(float, _)| !is_quoted && at >= done && text[at..].starts_with(float))
        {
            done = at + float.len();
            patched.replace_range(at..done, string);
        }
    }
    Some(patched)
}

fn boards(input: &Input) -> Result<Vec<Board<Count>>> {
    let documents = serde_json::Deserializer::from_str(input.text()).into_iter::<&RawValue>();
    documents
        .map(|document| board(input, document.map_err(|cause| malformed(input, &cause))?))
        .collect()
}

fn malformed(input: &Input, cause: &serde_json::Error) -> Error {
    let line = input.text().lines().nth(cause.line().saturating_sub(1)).unwrap_or(input.end());
    let from = line.floor_char_boundary(cause.column().saturating_sub(1));
    let message = cause.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    input.fault(format!("this is not valid JSON: {message}"), &line[from..line.ceil_char_boundary(from + 1)])
}

fn object<'a>(input: &Input, raw: &'a RawValue) -> Result<Object<'a>> {
    serde_json::from_str(raw.get()).map_err(|_| input.expected("an object", raw.get()))
}

fn list<'a>(input: &Input, raw: &'a RawValue) -> Result<Vec<&'a RawValue>> {
    serde_json::from_str(raw.get()).map_err(|_| input.expected("a list", raw.get()))
}

/// The first of the fields with these names.
fn field<'a>(input: &Input, object: &Object<'a>, names: &[&str], whole: &RawValue) -> Result<&'a RawValue> {
    let missing = || input.fault(format!("expected this object to have `{}`", names[0]), &whole.get()[..1]);
    names.iter().find_map(|&name| object.get(name).copied()).ok_or_else(missing)
}

fn flag(input: &Input, object: &Object, name: &str) -> Result<Option<bool>> {
    let truth = |raw: &&RawValue| raw.get().parse().map_err(|_| input.expected("true or false", raw.get()));
    object.get(name).map(truth).transpose()
}

/// Strings stay strings. A list is a tuple, which is what networkx made it from.
fn label(input: &Input, raw: &RawValue, depth: usize) -> Result<Label> {
    let text = raw.get();
    limits::NESTING.admit(depth).map_err(|deep| input.blame(deep, text))?;
    match text.as_bytes()[0] {
        b'[' => {
            let items = list(input, raw)?
                .into_iter()
                .map(|item| deeper(|| label(input, item, depth + 1)));
            items.collect::<Result<_>>().map(Label::Tuple)
        }
        b'"' => match serde_json::from_str::<String>(text) {
            Ok(name) => Ok(Label::from(&*composed(&name))),
            Err(_) => Err(input.expected("a string of whole characters", text)),
        },
        b'{' | b'n' => Err(input.expected("the name of a vertex", text)),
        _ => Ok(text
            .parse()
            .map_or_else(|_| label_from(text.strip_suffix(".0").unwrap_or(text)), Label::Bool)),
    }
}

fn attributes<'a>(input: &Input, object: &Object<'a>) -> Attributes<'a> {
    let mut attributes = Attributes::default();
    for (name, raw) in object.iter().filter(|(_, raw)| raw.get() != "null") {
        let at = raw.get();
        let unescaped = at.contains('\\').then(|| serde_json::from_str::<String>(at).ok()).flatten();
        let text = unescaped.map_or_else(|| composed(at.trim_matches('"')), |text| composed(&text).into_owned().into());
        attributes.set(input, &composed(name), Word { text, at });
    }
    attributes
}

fn board(input: &Input, document: &RawValue) -> Result<Board<Count>> {
    let top = object(input, document)?;
    let mut builder = BoardBuilder::new(input);
    for (index, raw) in list(input, field(input, &top, &["nodes"], document)?)?.into_iter().enumerate() {
        let node = object(input, raw)?;
        let name = node.get("id").map_or(Ok(Label::from(index)), |id| label(input, id, 0))?;
        let vertex = builder.declare(name, raw.get())?;
        builder.mark_vertex(vertex, &attributes(input, &node));
    }
    let vertex = |builder: &BoardBuilder, raw: &RawValue| builder.declared(&label(input, raw, 0)?, raw.get());
    let directed = flag(input, &top, "directed")?;
    let is_simple = flag(input, &top, "multigraph")? == Some(false);
    if let (Some(_), Some(links)) = (top.get("edges"), top.get("links")) {
        return Err(input.fault("expected `edges` or `links`, found both", &links.get()[..1]));
    }
    let mut known = FxHashMap::default();
    for raw in list(input, field(input, &top, &["edges", "links"], document)?)? {
        let link = object(input, raw)?;
        let fresh = builder.edge_count();
        let tail = vertex(&builder, field(input, &link, &["source", "from"], raw)?)?;
        let head = vertex(&builder, field(input, &link, &["target", "to"], raw)?)?;
        let ends = if directed == Some(false) && head < tail {
            (head, tail)
        } else {
            (tail, head)
        };
        match if is_simple { *known.entry(ends).or_insert(fresh) } else { fresh } {
            edge if edge == fresh => _ = builder.edge(tail, head, &attributes(input, &link), raw.get())?,
            edge => builder.mark_edge(edge, &attributes(input, &link)),
        }
    }
    let about = top.get("graph").and_then(|graph| object(input, graph).ok()).unwrap_or_default();
    for start in [about.get("start"), top.get("start")]
        .into_iter()
        .flatten()
        .filter(|start| start.get() != "null")
    {
        builder.start_named(&label(input, start, 0)?, false, start.get())?;
    }
    builder.apply_labels(false)?;
    match directed {
        Some(directed) => builder.finish(input.options.agreed_direction(directed)?),
        None => builder.finish_unstated(),
    }
}
