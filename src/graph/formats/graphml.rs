//! GraphML. Nested graphs are flattened, and ports are ignored. yEd's labels, arrows and groups are understood.

use super::attributes::Attributes;
use super::builder::BoardBuilder;
use super::input::{Input, Word};
use super::spelling::label_from;
use crate::base::{Count, Result, deeper, limits};
use crate::graph::{Board, Label};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::{FxHashMap, FxHashSet};

/// An opening tag.
struct Tag<'a> {
    start: BytesStart<'a>,
    at: &'a str,
}

/// An edge that waits for all vertices to be declared.
struct Edge<'a> {
    ends: [String; 2],
    directed: Option<bool>,
    attributes: Attributes<'a>,
    at: &'a str,
}

struct Parser<'a> {
    input: &'a Input<'a>,
    reader: Reader<&'a [u8]>,
    /// The attribute that each key stands for.
    names: FxHashMap<String, String>,
    /// The keys under which yEd describes its drawing.
    graphics_keys: FxHashSet<String>,
    vertex_defaults: Attributes<'a>,
    edge_defaults: Attributes<'a>,
    builder: BoardBuilder<'a>,
    edges: Vec<Edge<'a>>,
    /// The ids of yEd's boxes around vertices.
    groups: FxHashSet<Label>,
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let mut reader = Reader::from_str(input.text());
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser {
        input,
        reader,
        names: Default::default(),
        graphics_keys: Default::default(),
        vertex_defaults: Default::default(),
        edge_defaults: Default::default(),
        builder: BoardBuilder::new(input),
        edges: Default::default(),
        groups: Default::default(),
    };
    let root = parser.child()?;
    if root.as_ref().is_none_or(|root| !root.is("graphml")) {
        return Err(input.expected("<graphml>", root.map_or(input.end(), |root| root.at)));
    }
    let mut boards = Vec::new();
    while let Some(tag) = parser.child()? {
        if tag.is("key") {
            parser.key(&tag)?;
        } else if tag.is("graph") {
            boards.push(parser.board(&tag)?);
        } else {
            parser.text()?;
        }
    }
    loop {
        match parser.event()? {
            (Event::Eof, _) => return Ok(boards),
            (Event::Start(_), at) => return Err(input.expected("the end of the file", at)),
            _ => {}
        }
    }
}

impl Tag<'_> {
    fn is(&self, name: &str) -> bool {
        self.start.local_name().as_ref() == name
    }
}

impl<'a> Parser<'a> {
    fn event(&mut self) -> Result<(Event<'a>, &'a str)> {
        self.input.budget.check()?;
        let text = self.input.text();
        let from = self.reader.buffer_position() as usize;
        let event = self.reader.read_event();
        let at = text
            .get(from..self.reader.buffer_position() as usize)
            .unwrap_or(self.input.end());
        let first_line = || at.lines().next().unwrap_or(at);
        event
            .map(|event| (event, at))
            .map_err(|cause| self.input.fault(cause.to_string(), first_line()))
    }

    /// The next event inside an element, which the file must go on to close.
    fn inner_event(&mut self) -> Result<(Event<'a>, &'a str)> {
        match self.event()? {
            (Event::Eof, _) => Err(self.input.fault("expected a tag, found the end of the file", self.input.end())),
            other => Ok(other),
        }
    }

    /// The next child of the open element, or `None` when that closes.
    fn child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            match self.inner_event()? {
                (Event::Start(start), at) => return Ok(Some(Tag { start, at })),
                (Event::End(_), _) => return Ok(None),
                _ => {}
            }
        }
    }

    /// Reads to the end of the open element, and gives the text that stands directly in it.
    fn text(&mut self) -> Result<Word<'a>> {
        let mut text = String::new();
        let mut first = None;
        let mut depth = 0usize;
        loop {
            let (event, at) = self.inner_event()?;
            let first = *first.get_or_insert(at);
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => {
                    return Ok(Word { text: text.into(), at: first });
                }
                Event::End(_) => depth -= 1,
                Event::Text(_) | Event::GeneralRef(_) if depth == 0 => text += &unescape(at).unwrap_or(at.into()),
                Event::CData(data) if depth == 0 => text += &data.xml10_content(),
                _ => {}
            }
        }
    }

    fn attribute(&self, tag: &Tag, name: &str) -> Result<Option<String>> {
        let malformed = |cause: &dyn std::fmt::Display| self.input.fault(cause.to_string(), tag.at);
        let Some(found) = tag.start.try_get_attribute(name).map_err(|cause| malformed(&cause))? else {
            return Ok(None);
        };
        Ok(Some(
            found
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|cause| malformed(&cause))?
                .into_owned(),
        ))
    }

    fn required(&self, tag: &Tag, name: &str) -> Result<String> {
        self.attribute(tag, name)?
            .ok_or_else(|| self.input.expected(&format!("a tag with `{name}`"), tag.at))
    }

    fn direction(&self, tag: &Tag, name: &str) -> Result<Option<bool>> {
        match self.attribute(tag, name)?.as_deref() {
            Some("directed" | "true" | "1") => Ok(Some(true)),
            Some("undirected" | "false" | "0") => Ok(Some(false)),
            Some(other) => Err(self.input.fault(format!("expected a direction, found {other:?}"), tag.at)),
            None => Ok(None),
        }
    }

    fn key(&mut self, tag: &Tag) -> Result<()> {
        let id = self.required(tag, "id")?;
        let name = self.attribute(tag, "attr.name")?.unwrap_or_else(|| id.clone());
        let domain = self.attribute(tag, "for")?.unwrap_or_else(|| "all".to_owned());
        while let Some(child) = self.child()? {
            let value = self.text()?;
            for (kind, defaults) in [("node", &mut self.vertex_defaults), ("edge", &mut self.edge_defaults)] {
                if child.is("default") && (domain == kind || domain == "all") {
                    defaults.set(self.input, &name, value.clone());
                }
            }
        }
        if self
            .attribute(tag, "yfiles.type")?
            .is_some_and(|kind| kind.ends_with("graphics"))
        {
            self.graphics_keys.insert(id.clone());
        }
        self.names.insert(id, name);
        Ok(())
    }

    /// Reads to the end of yEd's drawing of a vertex or an edge, and notes its label and its arrows.
    fn graphics(&mut self, attributes: &mut Attributes<'a>) -> Result<()> {
        let mut depth = 1usize;
        let mut label = None;
        while depth > 0 {
            match self.child()? {
                None => depth -= 1,
                Some(tag) if tag.is("NodeLabel") => {
                    let text = self.text()?;
                    label = label.or((!text.text.trim().is_empty()).then_some(text));
                }
                Some(tag) if tag.is("Arrows") => {
                    let has_arrow = |end| self.attribute(&tag, end).map(|shape| shape.map(|shape| shape != "none"));
                    attributes.arrows = [has_arrow("source")?, has_arrow("target")?];
                    depth += 1;
                }
                Some(_) => depth += 1,
            }
        }
        if let Some(label) = label {
            attributes.set(self.input, "label", label);
        }
        Ok(())
    }

    fn board(&mut self, tag: &Tag) -> Result<Board<Count>> {
        let default = self.direction(tag, "edgedefault")?;
        let attributes = self.contents(Attributes::default(), default, 0)?;
        let mut builder = std::mem::replace(&mut self.builder, BoardBuilder::new(self.input));
        let groups = std::mem::take(&mut self.groups);
        let directed = self.edges.first().map_or(default, |edge| edge.directed);
        for Edge { ends: [tail, head], directed: own, attributes, at } in self.edges.drain(..) {
            if own != directed {
                return Err(self
                    .input
                    .fault("expected all edges to be directed or none, found some of each", at));
            }
            let [tail, head] = [tail, head].map(|id| builder.end_outside(&groups, &label_from(&id), at));
            builder.edge(tail?, head?, &attributes, at)?;
        }
        if let Some(Word { text, at }) = attributes.start {
            builder.start_named(&label_from(text.trim()), false, at)?;
        }
        builder.apply_labels(false)?;
        match directed {
            Some(directed) => builder.finish_stated(directed),
            None => builder.finish_unstated(),
        }
    }

    /// Reads the inside of a graph, node or edge, and lays its own data over `attributes`.
    fn contents(
        &mut self,
        mut attributes: Attributes<'a>,
        directed: Option<bool>,
        depth: usize,
    ) -> Result<Attributes<'a>> {
        while let Some(tag) = self.child()? {
            let depth = limits::NESTING
                .admit(depth + 1)
                .map_err(|deep| self.input.blame(deep, tag.at))?;
            let inside = |this: &mut Self, attributes, directed| deeper(|| this.contents(attributes, directed, depth));
            if tag.is("node") && self.attribute(&tag, "yfiles.foldertype")?.is_some() {
                self.groups.insert(label_from(&self.required(&tag, "id")?));
                inside(self, Attributes::default(), directed)?;
            } else if tag.is("node") {
                let vertex = self.builder.declare(label_from(&self.required(&tag, "id")?), tag.at)?;
                let attributes = inside(self, self.vertex_defaults.clone(), directed)?;
                self.builder.mark_vertex(vertex, &attributes);
            } else if tag.is("edge") {
                let ends = [self.required(&tag, "source")?, self.required(&tag, "target")?];
                let attributes = inside(self, self.edge_defaults.clone(), directed)?;
                self.builder.make_room(self.edges.len())?;
                let directed = self.direction(&tag, "directed")?.or(directed);
                self.edges.push(Edge { ends, directed, attributes, at: tag.at });
            } else if tag.is("graph") {
                inside(self, Attributes::default(), self.direction(&tag, "edgedefault")?.or(directed))?;
            } else if tag.is("data") && self.graphics_keys.contains(&self.required(&tag, "key")?) {
                self.graphics(&mut attributes)?;
            } else if tag.is("data") {
                let key = self.required(&tag, "key")?;
                let value = self.text()?;
                attributes.set(self.input, self.names.get(&key).unwrap_or(&key), value);
            } else if tag.is("hyperedge") || tag.is("locator") {
                return Err(self.input.expected("nodes and edges", tag.at));
            } else {
                self.text()?;
            }
        }
        Ok(attributes)
    }
}
