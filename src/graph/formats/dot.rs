//! Graphviz's DOT language, with the meaning that Graphviz gives it.

use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::dot_tokens::Tokens;
use super::input::{Input, Word};
use super::spelling::{is_number, label_from};
use crate::base::{Count, Result, deeper, limits};
use crate::graph::Board;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Range;

/// The vertices at one end of an edge statement.
type End = SmallVec<[usize; 2]>;

#[derive(Clone, Default)]
struct Defaults<'a> {
    vertex: Attributes<'a>,
    edge: Attributes<'a>,
}

/// The graph or a subgraph. One with a name can be opened again, and remembers what it held.
#[derive(Default)]
struct Scope<'a> {
    own_defaults: Defaults<'a>,
    members: Vec<usize>,
    /// Stretches of `Parser::mentions` that are not yet among the members.
    unlisted: Vec<Range<usize>>,
}

/// Where a statement stands.
struct Context<'a> {
    scope: usize,
    depth: usize,
    defaults: Defaults<'a>,
}

struct Parser<'a, 't> {
    input: &'a Input<'a>,
    tokens: &'t mut Tokens<'a>,
    builder: BoardBuilder<'a>,
    directed: bool,
    is_strict: bool,
    scopes: Vec<Scope<'a>>,
    named_scopes: FxHashMap<(usize, Cow<'a, str>), usize>,
    mentions: Vec<usize>,
    /// The edges that a later statement can name again: all in a strict graph, and otherwise those with a `key`.
    known_edges: FxHashMap<(usize, usize, Cow<'a, str>), usize>,
    graph_attributes: Attributes<'a>,
}

/// Reads up to the opening brace, and says whether the graph is strict and whether it is directed.
fn opening(input: &Input, tokens: &mut Tokens) -> Result<(bool, bool)> {
    let is_strict = tokens.take("strict")?;
    let directed = tokens.take("digraph")?;
    if !directed && !tokens.take("graph")? {
        return Err(input.expected("`graph` or `digraph`", tokens.peek()));
    }
    if !tokens.sees("{") {
        tokens.id("a name or `{`")?;
    }
    tokens.expect("{")?;
    Ok((is_strict, directed))
}

pub(super) fn begins_graph(input: &Input) -> bool {
    Tokens::new(input).and_then(|mut tokens| opening(input, &mut tokens)).is_ok()
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let mut tokens = Tokens::new(input)?;
    let mut boards = Vec::new();
    while !tokens.is_at_end() {
        let (is_strict, directed) = opening(input, &mut tokens)?;
        let mut parser = Parser {
            input,
            tokens: &mut tokens,
            builder: BoardBuilder::new(input),
            directed,
            is_strict,
            scopes: vec![Scope::default()],
            named_scopes: FxHashMap::default(),
            mentions: Vec::new(),
            known_edges: FxHashMap::default(),
            graph_attributes: Attributes::default(),
        };
        parser.statements(Context { scope: 0, depth: 0, defaults: Defaults::default() })?;
        boards.push(parser.finish()?);
        tokens.take(";")?;
    }
    Ok(boards)
}

impl<'a> Parser<'a, '_> {
    fn finish(mut self) -> Result<Board<Count>> {
        // Graphviz has a graph attribute of the same name, which seeds a layout.
        if let Some(Word { text, at }) = &self.graph_attributes.start {
            let is_seed = is_number(text) || ["regular", "self", "random"].iter().any(|style| text.starts_with(style));
            if !is_seed || self.builder.find(&label_from(text)).is_some() {
                self.builder.start_named(&label_from(text), false, at)?;
            }
        }
        self.builder.apply_labels(false)?;
        self.builder.finish_stated(self.directed)
    }

    /// Reads up to and including the closing brace.
    fn statements(&mut self, mut context: Context<'a>) -> Result<()> {
        while !self.tokens.take("}")? {
            if !self.tokens.take(";")? {
                self.statement(&mut context)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, context: &mut Context<'a>) -> Result<()> {
        let mut graph_attributes = Attributes::default();
        if let Some(kind) = ["node", "edge", "graph"].into_iter().find(|kind| self.tokens.sees(kind)) {
            self.tokens.take(kind)?;
            if !self.tokens.sees("[") {
                return Err(self.input.expected("`[`", self.tokens.peek()));
            }
            let attributes = self.attributes()?.0;
            for defaults in [&mut context.defaults, &mut self.scopes[context.scope].own_defaults] {
                match kind {
                    "node" => defaults.vertex.overlay(&attributes),
                    "edge" => defaults.edge.overlay(&attributes),
                    _ => graph_attributes.overlay(&attributes),
                }
            }
        } else if self.sees_subgraph() {
            let scope = self.subgraph(context)?;
            if self.sees_connector() {
                let first = self.members(scope);
                return self.edges(first, context);
            }
            self.attributes()?;
        } else {
            let name = self.tokens.id("a vertex, an edge or `}`")?;
            if self.tokens.take("=")? {
                graph_attributes.set(self.input, &name.text, self.tokens.id("a value")?);
            } else {
                let first = self.vertices(name, context)?;
                if self.sees_connector() {
                    return self.edges(first, context);
                }
                let attributes = self.attributes()?.0;
                for &vertex in first.iter() {
                    self.builder.mark_vertex(vertex, &attributes);
                }
            }
        }
        if context.depth == 0 {
            self.graph_attributes.overlay(&graph_attributes);
        }
        Ok(())
    }

    fn sees_subgraph(&self) -> bool {
        self.tokens.sees("{") || self.tokens.sees("subgraph")
    }

    fn sees_connector(&self) -> bool {
        self.tokens.sees("--") || self.tokens.sees("->")
    }

    /// Any lists in square brackets, and the `key` among them.
    fn attributes(&mut self) -> Result<(Attributes<'a>, Option<Cow<'a, str>>)> {
        let mut attributes = Attributes::default();
        let mut key = None;
        while self.tokens.take("[")? {
            while !self.tokens.take("]")? {
                let name = self.tokens.id("an attribute or `]`")?;
                self.tokens.expect("=")?;
                let value = self.tokens.id("a value")?;
                match (&*name.text, &*value.text) {
                    ("key", _) => key = Some(value.text.clone()),
                    ("dir", way @ ("forward" | "back" | "both" | "none")) => {
                        attributes.arrows = ["back", "forward"].map(|end| Some(way == end || way == "both"));
                    }
                    ("arrowtail", shape) => attributes.hidden_arrows[0] = Some(shape == "none"),
                    ("arrowhead", shape) => attributes.hidden_arrows[1] = Some(shape == "none"),
                    _ => {}
                }
                attributes.set(self.input, &name.text, value);
                _ = self.tokens.take(",")? || self.tokens.take(";")?;
            }
        }
        Ok((attributes, key))
    }

    /// A list of vertices, each perhaps with a port, whose first name has been read.
    fn vertices(&mut self, mut name: Word<'a>, context: &Context<'a>) -> Result<End> {
        let mut end = End::new();
        loop {
            let known = self.builder.vertex_count();
            let vertex = self.builder.vertex(label_from(&name.text))?;
            if vertex == known {
                self.builder.mark_vertex(vertex, &context.defaults.vertex);
            }
            end.push(vertex);
            if context.depth > 0 {
                self.mentions.push(vertex);
            }
            while self.tokens.take(":")? {
                self.tokens.id("a port")?;
            }
            if !self.tokens.take(",")? {
                return Ok(end);
            }
            name = self.tokens.id("a vertex")?;
        }
    }

    fn subgraph(&mut self, context: &Context<'a>) -> Result<usize> {
        let depth = limits::NESTING
            .admit(context.depth + 1)
            .map_err(|deep| self.input.blame(deep, self.tokens.peek()))?;
        let mut scope = self.scopes.len();
        if self.tokens.take("subgraph")? && !self.tokens.sees("{") {
            scope = *self
                .named_scopes
                .entry((context.scope, self.tokens.id("a name or `{`")?.text))
                .or_insert(scope);
        }
        self.scopes.resize_with(self.scopes.len().max(scope + 1), Scope::default);
        self.tokens.expect("{")?;
        let mut defaults = context.defaults.clone();
        let first_mention = self.mentions.len();
        defaults.vertex.overlay(&self.scopes[scope].own_defaults.vertex);
        defaults.edge.overlay(&self.scopes[scope].own_defaults.edge);
        deeper(|| self.statements(Context { scope, depth, defaults }))?;
        self.scopes[scope].unlisted.push(first_mention..self.mentions.len());
        Ok(scope)
    }

    fn members(&mut self, scope: usize) -> End {
        let Scope { members, unlisted, .. } = &mut self.scopes[scope];
        members.extend(unlisted.drain(..).flat_map(|stretch| &self.mentions[stretch]));
        members.sort_unstable();
        members.dedup();
        End::from_slice(members)
    }

    /// The rest of an edge statement.
    fn edges(&mut self, first: End, context: &Context<'a>) -> Result<()> {
        let mut ends = SmallVec::<[End; 2]>::from_iter([first]);
        let at = self.tokens.peek();
        while self.sees_connector() {
            self.tokens.expect(if self.directed { "->" } else { "--" })?;
            ends.push(if self.sees_subgraph() {
                self.subgraph(context).map(|scope| self.members(scope))?
            } else {
                self.tokens.id("a vertex").and_then(|name| self.vertices(name, context))?
            });
        }
        let (attributes, key) = self.attributes()?;
        let key = if self.is_strict { Some(Cow::Borrowed("")) } else { key };
        for (tails, heads) in ends.iter().tuple_windows() {
            self.builder
                .make_room(tails.len().saturating_mul(heads.len()))
                .map_err(|big| self.input.blame(big, at))?;
            for (&tail, &head) in iproduct!(tails, heads) {
                let fresh = self.builder.edge_count();
                let (low, high) = if self.directed || tail < head { (tail, head) } else { (head, tail) };
                let edge = key
                    .clone()
                    .map_or(fresh, |key| *self.known_edges.entry((low, high, key)).or_insert(fresh));
                if edge == fresh {
                    self.builder.edge(tail, head, &context.defaults.edge, at)?;
                }
                self.builder.mark_edge(edge, &attributes);
            }
        }
        Ok(())
    }
}
