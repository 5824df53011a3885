//! Reading and writing graphs.

use super::{Builtin, Call, builtin};
use crate::base::text::quoted;
use crate::base::{Error, Result, lock};
use crate::eval::value::expected;
use crate::eval::{Event, Value};
use crate::graph::formats::{self, Attribute, Boards, Format, ReadOptions};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "read_graph(path, format: none, directed: none, header: none, weights: true, labels: none, as_drawn: none)",
        "The graph in a file: graph6, DOT, DIMACS, PACE, Matrix Market, GraphML, GML, node-link JSON, an edge list, lists \
         of neighbours or a matrix. `weights:` and `labels:` name the attributes that hold the heaps and the names of \
         the vertices, or are `false`. `as_drawn: true` follows the arrows of a drawing.",
        ("fn roads(path) = edge_nimg(read_graph(path, directed: false, weights: \"lanes\"))", ""),
        |call| {
            let source = call
                .machine
                .context
                .read_text(&call.path("path")?)
                .map_err(|error| error.about("path"))?;
            let (board, warnings) = formats::read_graph(&source, &read_options(call)?, call.budget())?;
            warn(call, warnings).map(|()| board.into())
        },
    ),
    builtin(
        "read_graphs(path, format: none, directed: none, header: none, weights: true, labels: none, as_drawn: none)",
        "Runs lazily through the graphs in a file, or on standard input if the path is `\"-\"`.",
        ("fn nimbers(path) = tally(nimber(geography(g)) for g in read_graphs(path))", ""),
        read_graphs,
    ),
    builtin(
        "write_graph(g, path, format: none)",
        "Writes a board as graph6, sparse6, digraph6, DOT, GraphML, JSON or an edge list, as the extension says. What \
         the format cannot hold is refused. The path `\"-\"` is standard output.",
        ("fn save(g) = write_graph(g, \"board.dot\")", ""),
        |call| {
            let path = call.path("path")?;
            let text = formats::write_graph(&call.get("g")?, &path.to_string_lossy(), format(call)?, call.budget())?;
            call.machine
                .context
                .write(&path, |put| put(&text))
                .map_err(|error| error.about("path"))?;
            Ok(Value::None)
        },
    )
    .for_effect(),
    builtin(
        "graph6(text)",
        "The graph that a graph6, sparse6 or digraph6 string stands for. Given a graph, its string.",
        ("print graph6(\"Bw\"), graph6(path(4))", "graph { 0 -- 1; 0 -- 2; 1 -- 2 } Ch"),
        |call| graph6(call).map_err(|error| error.about("text")),
    ),
];

fn format(call: &Call<'_, '_>) -> Result<Option<Format>> {
    call.optional::<Arc<str>>("format")?
        .map(|name| Format::named(&name))
        .transpose()
}

fn attribute(call: &Call<'_, '_>, argument: &'static str) -> Result<Attribute> {
    match call.optional(argument)? {
        None | Some(Value::Bool(true)) => Ok(Attribute::Usual),
        Some(Value::Bool(false)) => Ok(Attribute::Ignored),
        Some(Value::Text(name)) => Ok(Attribute::Named(name.to_string())),
        Some(other) => Err(expected("true, false or a name", &other).about(argument)),
    }
}

fn read_options(call: &Call<'_, '_>) -> Result<ReadOptions> {
    Ok(ReadOptions {
        format: format(call)?,
        directed: call.optional("directed")?,
        header: call.optional("header")?,
        weights: attribute(call, "weights")?,
        labels: attribute(call, "labels")?,
        as_drawn: call.optional("as_drawn")?,
    })
}

fn warn(call: &mut Call<'_, '_>, warnings: Vec<Error>) -> Result<()> {
    for warning in warnings {
        call.machine.report(Event::Warning(warning.at(call.place)))?;
    }
    Ok(())
}

fn read_graphs(call: &mut Call<'_, '_>) -> Result<Value> {
    let path = call.path("path")?;
    let options = read_options(call)?;
    let context = call.machine.context.clone();
    let name = format!("read_graphs({})", quoted(&call.get::<Arc<str>>("path")?));
    let is_input = path == Path::new("-");
    let open = move || {
        let name = if is_input { "standard input".into() } else { path.to_string_lossy() };
        Boards::open(&name, context.open(&path).map_err(|error| error.about("path"))?, &options, context.budget())
    };
    let (boards, warnings) = open()?;
    warn(call, warnings)?;
    let mut boards = boards.peekable();
    let has_any = boards.peek().is_some();
    let unused = Mutex::new(Some(boards));
    Ok(Value::lazy(name, move || {
        let boards = match lock(&unused).take() {
            Some(boards) => boards,
            // Finding nothing there would let any assertion pass.
            None if is_input => {
                let fault = Error::mistake("standard input can be run through only once");
                return Err(fault.with_advice("keep its graphs with `list(read_graphs(\"-\"))`"));
            }
            None => {
                let mut again = open()?.0.peekable();
                if has_any && again.peek().is_none() {
                    let fault =
                        Error::mistake("this file is now empty, as a pipe is after it has been run through once");
                    return Err(fault.with_advice("keep its graphs with `list(read_graphs(…))`"));
                }
                again
            }
        };
        Ok(Box::new(boards.map(|board| board.map(Value::from))))
    }))
}

fn graph6(call: &Call<'_, '_>) -> Result<Value> {
    match call.get("text")? {
        Value::Text(text) => Ok(formats::from_graph6(&text, call.budget())?.into()),
        board @ Value::Board(_) => Ok(formats::to_graph6(&board.to()?, call.budget())?.into()),
        other => Err(expected("a string or a graph", &other)),
    }
}
