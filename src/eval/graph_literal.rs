//! Evaluates `graph { }` and `digraph { }`.

use super::code::{GraphLine, GraphStep, LabelCode, Node};
use super::value::Held;
use super::{Machine, Value};
use crate::base::{Error, Result};
use crate::games::Flow;
use crate::graph::{Board, GraphBuilder, Label};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
struct Sketch {
    graph: GraphBuilder,
    on_vertices: BTreeMap<usize, Held>,
    on_edges: BTreeMap<usize, Held>,
}

impl Machine<'_> {
    pub(super) fn graph_literal(&mut self, directed: bool, lines: &[GraphLine]) -> Result<Value> {
        let mut sketch = Sketch::default();
        let mut start = None;
        for line in lines {
            self.budget().check()?;
            match line {
                GraphLine::Walk(steps, clauses) => {
                    let _ = self
                        .each_binding(clauses, &mut |machine| machine.walk(steps, &mut sketch).map(Flow::Continue))?;
                }
                GraphLine::Start(_, place) if start.is_some() => {
                    return Err(Error::mistake("this board already has a start").at(place));
                }
                GraphLine::Start(label, place) => start = Some((self.label(label)?, place)),
            }
        }
        let graph = Arc::new(sketch.graph.finish(directed));
        let start = start
            .map(|(label, place)| graph.vertex(&label).map_err(|error| error.at(place)))
            .transpose()?;
        Ok(Board {
            graph,
            on_vertices: sketch.on_vertices,
            on_edges: sketch.on_edges,
            start,
        }
        .into())
    }

    pub fn label(&mut self, label: &LabelCode) -> Result<Label> {
        match label {
            LabelCode::Fixed(label) => Ok(label.clone()),
            LabelCode::Computed(node) => self.eval_to(node),
        }
    }

    fn held(&mut self, node: &Node) -> Result<Held> {
        Held::new(self.eval(node)?, Some(&node.place))
    }

    fn walk(&mut self, steps: &[GraphStep], sketch: &mut Sketch) -> Result<()> {
        let mut previous = None;
        for step in steps {
            let vertex = sketch.graph.vertex(self.label(&step.label)?)?;
            if let Some(node) = &step.heap {
                let held = self.held(node)?;
                if let Some(earlier) = sketch
                    .on_vertices
                    .insert(vertex, held.clone())
                    .filter(|earlier| *earlier != held)
                {
                    let message = format!("this vertex already holds {}", earlier.value.brief(40));
                    return Err(Error::mistake(message)
                        .with_advice("give each vertex its brackets once")
                        .at(&node.place));
                }
            }
            if let Some(tail) = previous.replace(vertex) {
                let edge = sketch.graph.edge(tail, vertex)?;
                if let Some(node) = &step.edge_heap {
                    sketch.on_edges.insert(edge, self.held(node)?);
                }
            }
        }
        Ok(())
    }
}
