//! What compiled code asks of the interpreter. The language has no side effects, so every answer can be kept.
//!
//! This is how the board gets into code that serves all boards: `neighbors(g, v)` is a query on the fixed `g` and a
//! changing `v`, whose answers fill a table as they are needed. It is also how any expression runs that has no code.

use crate::base::{Error, Place, Result};
use crate::compiler::edge_order::{Completion, EdgeDetail};
use crate::compiler::ending::Ending;
use crate::compiler::typed::data::{MOST_CUT_EDGES, Type, Universes};
use crate::eval::code::{Arguments, Function, Node};
use crate::eval::value::{Exact, Held, ScriptedRules, edge_name};
use crate::eval::{Machine, Value, arithmetic};
use crate::games::{Convention, Position};
use crate::graph::{Board, EdgeName, Graph, Label};
use crate::syntax::ast::{Arithmetic, Comparison, Name};
use indexmap::IndexSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A longer sequence is not listed for a loop, which may well stop early.
const MOST_ITEMS_LISTED: usize = 1 << 20;

/// A value that is the same in all positions of one board, by the number of its `Recipe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixed(pub usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Recipe {
    Constant(Exact),
    /// An argument that no move changes.
    Argument(usize),
    /// A value that the ruleset takes from the function around it.
    Capture(usize),
    /// All its inputs are fixed.
    Answer(Query),
}

/// What the compiler knows of a value. The rest is in words.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    Fixed(Fixed),
    Typed(Type),
    /// A function or a generator, with what it has captured.
    Closure(ByAddress<Function>, Vec<Form>),
    /// The ruleset that is being compiled.
    Itself,
}

impl Form {
    /// The types of its words, in order.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Typed(ty) => vec![ty],
            Self::Closure(_, captured) => captured.iter().flat_map(Self::types).collect(),
            Self::Fixed(_) | Self::Itself => Vec::new(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub task: Task,
    pub inputs: Vec<Form>,
    pub place: ByFile,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Task {
    /// The inputs are its free slots.
    Expression(ByAddress<Expression>),
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Index,
    /// The first input is called on the others, the last of which have these names.
    Call(Vec<Arc<str>>),
    Identity,
    /// The list of what a loop would go through, of the input or of the result of a call.
    Items,
    ItemsOfCall(Vec<Arc<str>>),
    /// The list of what a pattern would take from the input.
    Unpacked,
    /// The input as a position that a move may lead to.
    Position,
    /// The `code` of the ending in which the input is the winner.
    Ending,
    /// The set of the one input.
    Singleton,
    /// The place of a value in the universe of this type, or -1.
    Place(Type),
    /// The value at a place in that universe.
    Member(Type),
    /// These two fail unless the input is the ruleset, or a closure of this function.
    IsItself,
    IsClosureOf(ByAddress<Function>),
    Captured(usize),
    Graph(GraphTask),
}

/// The first input of each is a graph. A vertex or an edge is given either by its label or by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GraphTask {
    VertexSet,
    NeighborSet,
    VertexAt,
    IndexOfVertex,
    EdgeAt,
    IndexOfEdge,
    /// The complete graph on its vertices, followed by any new ends of the pairs that are given. See `Completion::of`.
    Completion(EdgeDetail),
    /// One number for the indices of two vertices, which need not be joined.
    CodeOfPair,
}

/// A copy of an expression, to be run in a frame of this size.
pub struct Expression {
    pub node: Node,
    pub free_slots: Vec<usize>,
    pub frame_size: usize,
}

/// Equal only to itself.
pub struct ByAddress<T>(pub Arc<T>);

/// Equal to any place in the same file. Paths are relative to the file, but nothing else depends on the place.
#[derive(Clone)]
pub struct ByFile(pub Place);

/// What a task may need besides its inputs.
pub struct Setting<'a> {
    pub rules: &'a Arc<ScriptedRules>,
    pub universes: &'a Universes,
}

impl Query {
    pub fn run(&self, mut inputs: Vec<Value>, setting: &Setting<'_>, machine: &mut Machine<'_>) -> Result<Value> {
        let place = &self.place.0;
        match &self.task {
            Task::Expression(expression) => {
                let mut frame = vec![Value::None; expression.0.frame_size];
                for (&slot, input) in expression.0.free_slots.iter().zip(inputs) {
                    frame[slot] = input;
                }
                Machine::new(machine.context, machine.caller, frame).eval(&expression.0.node)
            }
            Task::Arithmetic(operator) => arithmetic::apply(*operator, &inputs[0], &inputs[1], machine.solver()),
            Task::Compare(comparison) => machine.compare(*comparison, &inputs[0], &inputs[1]).map(Value::from),
            Task::Index => machine.index(&inputs[0], &inputs[1], place),
            Task::Call(names) => call(inputs, names, place, machine),
            Task::ItemsOfCall(names) => items(&call(inputs, names, place, machine)?, machine),
            Task::Ending => match inputs[0] {
                Value::Outcome(winner) if let Some(ending) = Ending::won_by(winner) => Ok(ending.code().into()),
                _ => Err(unfit()),
            },
            Task::Identity => Ok(inputs.remove(0)),
            Task::Items => items(&inputs[0], machine),
            Task::Unpacked => {
                require(inputs[0].is_sequence() && inputs[0].known_length().is_some())?;
                items(&inputs[0], machine)
            }
            Task::Position => position(&inputs[0], setting.rules),
            Task::Singleton => Value::set(inputs),
            Task::Place(ty) => Ok(setting.universes.of(ty).place(&inputs[0]).map_or(Value::Int(-1), Value::from)),
            Task::Member(ty) => Ok(setting.universes.of(ty).member(inputs[0].to()?)),
            Task::IsItself => require(matches!(&inputs[0], Value::Ruleset(rules) if Arc::ptr_eq(rules, setting.rules))),
            Task::IsClosureOf(function) => {
                require(matches!(&inputs[0], Value::Function(own) if Arc::ptr_eq(&own.function, &function.0)))
            }
            Task::Captured(index) => inputs[0]
                .closure()
                .and_then(|own| own.captured.get(*index))
                .cloned()
                .ok_or_else(unfit),
            Task::Graph(task) => task.run(&*inputs[0].to::<Arc<Board<Held>>>()?, &inputs[1..]),
        }
    }
}

/// Users never see this. The plain reading of the position decides whether the rules have made a mistake.
fn unfit() -> Error {
    Error::mistake("the compiled rules have met a case that they were not made for")
}

fn require(holds: bool) -> Result<Value> {
    if holds { Ok(Value::None) } else { Err(unfit()) }
}

fn call(mut inputs: Vec<Value>, names: &[Arc<str>], place: &Place, machine: &mut Machine<'_>) -> Result<Value> {
    let names = names
        .iter()
        .map(|text| Name { text: text.clone(), place: place.clone() })
        .collect();
    let callee = inputs.remove(0);
    machine.call_with(&callee, inputs, &Arguments { values: Vec::new(), names }, place)
}

fn items(sequence: &Value, machine: &mut Machine<'_>) -> Result<Value> {
    let mut items = Vec::new();
    machine.for_each(sequence, |_, item| {
        items.push(item);
        require(items.len() <= MOST_ITEMS_LISTED).map(drop)
    })?;
    Value::list(items)
}

fn position(value: &Value, rules: &ScriptedRules) -> Result<Value> {
    let position: Position = value.to()?;
    let convention = position.convention();
    require(value.is_game() || value.is_number())?;
    require(convention != Convention::Misere && rules.kind.may_lead_to(&position))?;
    require(position.is_impartial() || !rules.kind.is_impartial)?;
    Ok(value.clone())
}

impl GraphTask {
    fn run(self, board: &Board<Held>, inputs: &[Value]) -> Result<Value> {
        let graph = &board.graph;
        let label = |vertex: usize| Value::from(graph.label(vertex));
        let vertex = || graph.vertex(&inputs[0].to()?);
        match self {
            Self::VertexSet => Value::set(graph.labels().map(Value::from).collect()),
            Self::NeighborSet => Value::set(graph.leaving(vertex()?).iter().map(|edge| label(edge.to())).collect()),
            Self::VertexAt => Ok(label(inputs[0].to()?)),
            Self::IndexOfVertex => Ok(vertex()?.into()),
            Self::EdgeAt => {
                let (tail, head) = graph.ends(inputs[0].to()?);
                Value::tuple(vec![label(tail), label(head)])
            }
            Self::Completion(kept) => {
                let mut labels: IndexSet<Label> = graph.labels().cloned().collect();
                for pair in inputs {
                    let (tail, head) = pair.to()?;
                    labels.extend([tail, head]);
                }
                let graph = Arc::new(Graph::new(graph.is_directed(), labels, graph.edges()));
                let completion = Completion::of(&Arc::new(Board { graph, ..board.clone() }), kept).ok_or_else(unfit)?;
                require(completion.complete.graph.edge_count() <= MOST_CUT_EDGES)?;
                Ok(Value::Board(completion.complete))
            }
            Self::CodeOfPair => {
                let (tail, head) = inputs[0].to()?;
                Ok((graph.vertex(&tail)? * graph.vertex_count() + graph.vertex(&head)?).into())
            }
            Self::IndexOfEdge => {
                let name = edge_name(graph, &inputs[0])?;
                let edge = graph.edges_named(name)?[0];
                // A pair stands for the first of some parallel edges, if they are alike. Their numbers change as they go.
                let parallel = graph.edges_named(EdgeName { copy: None, ..name })?;
                require(parallel.len() == 1 || name.copy.is_none() && board.on_edges.is_empty())?;
                require(parallel.iter().all(|&edge| edge < MOST_CUT_EDGES))?;
                Ok(edge.into())
            }
        }
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> Hash for ByAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl PartialEq for ByFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.source, &other.0.source)
    }
}

impl Eq for ByFile {}

impl Hash for ByFile {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
