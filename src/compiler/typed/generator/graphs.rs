//! The built-ins on graphs. On a fixed graph, most are queries on one vertex, and so tables. A graph that changes is a
//! `Subgraph`, whose helpers speak of vertices and edges by their indices in the whole.

use super::builtins::Call;
use super::lists::List;
use super::loops::Consumer;
use super::operand::{Operand, Typed};
use super::sets::SetOperation;
use super::{Generator, Step, Stop};
use crate::compiler::code::{Binary, Word};
use crate::compiler::edge_order::EdgeDetail;
use crate::compiler::typed::compiled::{GraphHelper, Helper, header};
use crate::compiler::typed::data::{SequenceKind, Subgraph, Type};
use crate::compiler::typed::knowledge::{GraphTask, Task};
use crate::eval::Value;
use crate::eval::code::Node;
use crate::syntax::ast::{Arithmetic, Comparison};

impl Generator<'_> {
    pub(super) fn graph_builtin(&mut self, call: Call<'_>) -> Step<Operand> {
        let start = self.code.mark();
        match self.on_graph(call) {
            Ok(Some(result)) => Ok(result),
            Ok(None) | Err(Stop::Unsupported(_)) => {
                self.code.cut(start);
                self.ask_builtin(call)
            }
            Err(stop) => Err(stop),
        }
    }

    /// Gives `None` where a query will do, or must.
    fn on_graph(&mut self, call: Call<'_>) -> Step<Option<Operand>> {
        let name = call.builtin.name();
        let change = match name {
            "neighbors" | "closed_neighbors" => return self.neighbors(call),
            "reachable" => return self.reachable(call).map(Some),
            "induced" => Some((GraphHelper::Induced, "vs")),
            "remove_vertices" => Some((GraphHelper::RemoveVertices, "vs")),
            "remove_edges" => Some((GraphHelper::RemoveEdges, "es")),
            "add_edges" => return Ok(Some(self.add_edges(call)?.into())),
            "vertices" | "edges" | "degree" | "distance" | "components" | "complement" => None,
            "is_connected" | "is_bipartite" => None,
            _ => return Ok(None),
        };
        let graph = self.eval(call.required("g"))?;
        if let Some((helper, argument)) = change {
            return Ok(Some(self.change_graph(&graph, helper, call.required(argument))?.into()));
        }
        if graph.is_fixed() {
            return Ok(None);
        }
        let graph = self.subgraph(&graph)?;
        let result = match name {
            "vertices" => self.labelled(&graph, GraphHelper::Vertices, 0.into())?.into_typed(),
            "edges" => {
                self.see_edges(self.edge_uses.detail_seen(call.site));
                self.labelled(&graph, GraphHelper::Edges, 0.into())?.into_typed()
            }
            "complement" => {
                let address = self.spill(&graph.words);
                self.complete(address, EdgeDetail::Pairs, &[])?;
                self.change(address, GraphHelper::Complement, &[]);
                self.graph_at(address)
            }
            "distance" => self.distance(&graph, call)?,
            "components" => self
                .list_from(&graph, GraphHelper::Components, 0.into(), Type::Graph)
                .into_typed(),
            "is_bipartite" => Typed::truth(self.graph_helper(&graph, GraphHelper::IsBipartite, 0.into())),
            "is_connected" => Typed::truth(self.graph_helper(&graph, GraphHelper::IsConnected, 0.into())),
            _ => {
                let vertex = self.eval(call.required("v"))?;
                Typed::int(self.index_and_degree(&graph, &vertex)?.1)
            }
        };
        Ok(Some(result.into()))
    }

    pub(super) fn see_edges(&mut self, detail: EdgeDetail) {
        self.traits.edge_detail_seen = self.traits.edge_detail_seen.max(detail);
    }

    fn distance(&mut self, graph: &Typed, call: Call<'_>) -> Step<Typed> {
        let from = self.eval(call.required("u"))?;
        let to = self.eval(call.required("v"))?;
        let (from, _) = self.index_and_degree(graph, &from)?;
        let (to, _) = self.index_and_degree(graph, &to)?;
        let address = self.spill(&graph.words);
        let steps = self.help(Helper::Graph(GraphHelper::Distance), &[address, from, to]);
        let is_none = self.code.binary(Binary::Equal, steps, -1);
        let steps = self.code.select(is_none, 0, steps);
        Ok(Typed::new(Type::None.join(&Type::Int), [is_none, steps]))
    }

    fn subgraph(&mut self, graph: &Operand) -> Step<Typed> {
        let graph = self.present(graph)?;
        if graph.ty != Type::Graph {
            return self.unsupported("one of its positions is used as a graph");
        }
        Ok(graph)
    }

    fn graph_helper(&mut self, graph: &Typed, helper: GraphHelper, vertex: Word) -> Word {
        let address = self.spill(&graph.words);
        self.help(Helper::Graph(helper), &[address, vertex])
    }

    fn list_from(&mut self, graph: &Typed, helper: GraphHelper, vertex: Word, item: Type) -> List {
        let address = self.graph_helper(graph, helper, vertex);
        List {
            kind: SequenceKind::List,
            item,
            address,
            length: self.code.load(header::LENGTH),
        }
    }

    /// A query on the whole graph, and on one vertex or edge.
    fn about_whole(graph: &Typed, part: Operand) -> [Operand; 2] {
        let whole = graph.origin.map_or_else(|| Typed::boxed(graph.word()).into(), Operand::Fixed);
        [whole, part]
    }

    /// The labels of the vertices or the edges that a helper lists.
    fn labelled(&mut self, graph: &Typed, helper: GraphHelper, vertex: Word) -> Step<List> {
        let task = if helper == GraphHelper::Edges {
            GraphTask::EdgeAt
        } else {
            GraphTask::VertexAt
        };
        let indices = self.list_from(graph, helper, vertex, Type::Int);
        self.tabulate(indices.length, |this, at| {
            let index = this.item(&indices, at)?;
            let label = this.ask(Task::Graph(task), &Self::about_whole(graph, index.into()))?;
            this.typed(&label)
        })
    }

    /// The code fails unless the graph has the vertex.
    fn index_and_degree(&mut self, graph: &Typed, vertex: &Operand) -> Step<(Word, Word)> {
        let task = Task::Graph(GraphTask::IndexOfVertex);
        let index = self
            .ask_for(&Type::Int, task, &Self::about_whole(graph, vertex.clone()))?
            .word();
        let degree = self.graph_helper(graph, GraphHelper::Degree, index);
        self.ensure(Binary::AtMost, 0, degree);
        Ok((index, degree))
    }

    fn change_graph(&mut self, graph: &Operand, helper: GraphHelper, parts: &Node) -> Step<Typed> {
        let graph = self.subgraph(graph)?;
        let task = match helper {
            GraphHelper::RemoveEdges | GraphHelper::KeepEdges => GraphTask::IndexOfEdge,
            _ => GraphTask::IndexOfVertex,
        };
        let indices = self.gather("indices", |this, visit| {
            this.each_of(parts, Consumer::TakesAll, &mut |this, part| {
                let index = this.ask_for(&Type::Int, Task::Graph(task), &Self::about_whole(&graph, part))?;
                visit(this, index.into())
            })
        })?;
        let address = self.spill(&graph.words);
        self.change(address, helper, &[indices.address, indices.length]);
        Ok(self.graph_at(address))
    }

    fn add_edges(&mut self, call: Call<'_>) -> Step<Typed> {
        let graph = self.eval(call.required("g"))?;
        let graph = self.subgraph(&graph)?;
        let pairs = self.listed(call.required("es"))?.into_typed().into();
        let address = self.spill(&graph.words);
        self.each(&pairs, &mut |this, pair| {
            let complete = this.complete(address, EdgeDetail::Ends, std::slice::from_ref(&pair))?;
            let code = this.ask_for(&Type::Int, Task::Graph(GraphTask::CodeOfPair), &[complete, pair])?;
            this.change(address, GraphHelper::AddEdge, &[code.word()]);
            Ok(())
        })?;
        Ok(self.graph_at(address))
    }

    /// Makes the graph at `address` a part of a complete graph, which also has the ends of `pairs`, and gives that.
    fn complete(&mut self, address: Word, kept: EdgeDetail, pairs: &[Operand]) -> Step<Operand> {
        let whole = Typed::boxed(self.code.load(address)).into();
        let complete =
            self.ask_for(&Type::Boxed, Task::Graph(GraphTask::Completion(kept)), &[&[whole], pairs].concat())?;
        self.change(address, GraphHelper::Complete, &[complete.word()]);
        Ok(complete.into())
    }

    /// Lets a helper change the graph at `address`. The code fails if the helper does.
    fn change(&mut self, address: Word, helper: GraphHelper, arguments: &[Word]) {
        let succeeded = self.help(Helper::Graph(helper), &[&[address], arguments].concat());
        self.fail_unless(succeeded);
    }

    fn graph_at(&mut self, address: Word) -> Typed {
        Typed::new(Type::Graph, self.code.load_all(address, Subgraph::WORDS))
    }

    /// The list of a vertex's neighbours in a graph that changes.
    fn neighbor_list(&mut self, graph: &Operand, vertex: &Operand) -> Step<List> {
        let graph = self.subgraph(graph)?;
        let (index, _) = self.index_and_degree(&graph, vertex)?;
        self.labelled(&graph, GraphHelper::Neighbors, index)
    }

    fn set_from(&mut self, list: List) -> Step<Operand> {
        let list = list.into_typed().into();
        Ok(self
            .build_set(|this, set| this.each(&list, &mut |this, item| this.insert(set, &item)))?
            .into())
    }

    /// The vertices next to some member of a set.
    fn neighborhood(&mut self, graph: &Operand, set: &Operand) -> Step<Operand> {
        let empty = self.constant(Value::Set(Default::default()));
        let add_neighbors = |this: &mut Self, so_far: Operand, vertex: Operand| {
            let neighbors = if graph.is_fixed() {
                this.ask(Task::Graph(GraphTask::NeighborSet), &[graph.clone(), vertex])?
            } else {
                let list = this.neighbor_list(graph, &vertex)?;
                this.set_from(list)?
            };
            this.arithmetic(Arithmetic::Add, &so_far, &neighbors)
        };
        self.fold("neighbours", &empty, |this, visit| this.each(set, visit), add_neighbors)
    }

    /// An argument that is one vertex or a set of them, as a set. A list may be either, so it has no code.
    fn vertex_set(&mut self, operand: &Operand) -> Step<Typed> {
        let typed = self.present(operand)?;
        match typed.ty {
            Type::Set(_) => Ok(typed),
            Type::Sequence(SequenceKind::List, _) | Type::Boxed => self.unsupported("a list stands for vertices"),
            _ => self.typed(&Operand::Members(vec![typed.into()])),
        }
    }

    fn neighbors(&mut self, call: Call<'_>) -> Step<Option<Operand>> {
        let graph = self.eval(call.required("g"))?;
        let from = self.eval(call.required("v"))?;
        let given = self.present(&from)?;
        let is_closed = call.builtin.name() == "closed_neighbors";
        match given.ty {
            Type::Set(_) => {}
            _ if graph.is_fixed() || given.ty == Type::Boxed => return Ok(None),
            _ if !is_closed => return Ok(Some(self.neighbor_list(&graph, &given.into())?.into_typed().into())),
            _ => {}
        }
        let set = self.vertex_set(&given.into())?.into();
        let around = self.neighborhood(&graph, &set)?;
        if is_closed {
            self.arithmetic(Arithmetic::Add, &around, &set).map(Some)
        } else {
            Ok(Some(around))
        }
    }

    /// A flood, one layer of neighbours at a time.
    fn reachable(&mut self, call: Call<'_>) -> Step<Operand> {
        let mut graph = self.eval(call.required("g"))?;
        let from = self.eval(call.required("from"))?;
        if graph.is_fixed() && call.given("within").is_none() && call.given("along").is_none() {
            return self.unsupported("a query is quicker");
        }
        let from = Operand::from(self.vertex_set(&from)?);
        let within = call
            .given("within")
            .map(|node| self.vertices_within(&graph, node))
            .transpose()?;
        if let Some(edges) = call.given("along") {
            graph = self.change_graph(&graph, GraphHelper::KeepEdges, edges)?.into();
        }

        let mut reached = self.accumulator("reached");
        let mut frontier = self.accumulator("frontier");
        self.assign(&mut reached, &from)?;
        self.assign(&mut frontier, &from)?;
        self.skippable(|this, _| {
            let again = this.code.here();
            let last = this.read(&mut frontier)?;
            let mut next = this.neighborhood(&graph, &last)?;
            if let Some(within) = &within {
                next = this.arithmetic(Arithmetic::Intersect, &next, within)?;
            }
            let before = this.read(&mut reached)?;
            let [next, before] = [this.typed(&next)?, this.typed(&before)?];
            if !matches!((&next.ty, &before.ty), (Type::Set(_), Type::Set(_))) {
                return this.unsupported("the labels of a graph are of many sorts");
            }
            let new = this.combine_sets(SetOperation::Difference, next, before.clone())?;
            let all = this.combine_sets(SetOperation::Union, before, new.clone())?;
            let size = this.set_length(&new);
            this.assign(&mut reached, &all.into())?;
            this.assign(&mut frontier, &new.into())?;
            this.code.jump_if(size, again);
            Ok(())
        })?;
        self.read(&mut reached)
    }

    /// The set that `within:` gives. The code fails if that holds anything but vertices.
    fn vertices_within(&mut self, graph: &Operand, node: &Node) -> Step<Operand> {
        let given = self.eval(node)?;
        let given = self.present(&given)?;
        let within = match given.ty {
            Type::Set(_) => given.into(),
            Type::Sequence(SequenceKind::List, _) => {
                let list = self.as_list(given)?;
                self.set_from(list)?
            }
            _ => return self.unsupported("one of its positions is used as a set"),
        };
        let all = if graph.is_fixed() {
            self.ask(Task::Graph(GraphTask::VertexSet), std::slice::from_ref(graph))?
        } else {
            let graph = self.subgraph(graph)?;
            let labels = self.labelled(&graph, GraphHelper::Vertices, 0.into())?;
            self.set_from(labels)?
        };
        let are_vertices = self.compare(Comparison::AtMost, &within, &all)?;
        self.fail_unless(are_vertices);
        Ok(within)
    }
}
