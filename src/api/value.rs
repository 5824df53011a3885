//! Values as other programs see them.

use crate::base::{Budget, Error, Result, limits};
use crate::cgt::Outcome;
use crate::eval::value::{Entries, Held};
use crate::eval::{self, Value as Inner};
use crate::graph::{self, GraphBuilder};
use dashu_int::IBig;
use dashu_ratio::RBig;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Any value of the language. It is cheap to clone, and `==` compares how values are built, as map keys do.
///
/// ```
/// use ngame::{Data, Value};
///
/// let pair = Value::new(Data::Tuple(vec![1.into(), "a".into()]))?;
/// assert_eq!(pair.to_string(), "(1, \"a\")");
/// assert!(matches!(pair.data()?, Data::Tuple(items) if items[0] == 1.into()));
/// # Ok::<(), ngame::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) eval::Value);

/// What a [`Value`] holds. The last five can be looked into only through a session's functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Data {
    /// `none`.
    None,
    /// `true` or `false`.
    Bool(bool),
    /// An integer of any size.
    Integer(IBig),
    /// Any other number.
    Fraction(RBig),
    /// A string.
    Text(String),
    /// An outcome, or a winner: `L`, `R` or `D`.
    Outcome(Outcome),
    /// A list or a range.
    List(Vec<Value>),
    /// A tuple.
    Tuple(Vec<Value>),
    /// Distinct members.
    Set(Vec<Value>),
    /// Distinct keys with their values, in order.
    Map(Vec<(Value, Value)>),
    /// A graph.
    Graph(Board),
    /// A position.
    Position,
    /// A game value that is not a number.
    Game,
    /// A function or a ruleset.
    Function,
    /// A lazy sequence.
    Sequence,
    /// A gadget, a picture or a problem.
    Other,
}

/// A graph, with what stands in brackets on its vertices and edges. Where there are none, that is `none`.
///
/// ```
/// use ngame::{Board, Data, Value};
///
/// let mut roads = petgraph::Graph::new_undirected();
/// let (a, b) = (roads.add_node("a"), roads.add_node("b"));
/// roads.add_edge(a, b, 3);
/// assert_eq!(Value::new(Data::Graph(Board::from(&roads)))?.to_string(), "graph { a -[3]- b }");
/// # Ok::<(), ngame::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    /// Whether the edges are arcs.
    pub is_directed: bool,
    /// Each vertex's label and heap.
    pub vertices: Vec<(Value, Value)>,
    /// The indices of each edge's ends, and its heap.
    pub edges: Vec<(usize, usize, Value)>,
    /// The index of the vertex where play starts.
    pub start: Option<usize>,
}

fn inner(items: Vec<Value>) -> Vec<Inner> {
    items.into_iter().map(|item| item.0).collect()
}

impl Value {
    /// The value that holds `data`, unless that is past a limit or has a key, a member or a label twice.
    pub fn new(data: Data) -> Result<Self> {
        let distinct = |given: usize, made: Inner, what: &str| {
            if made.known_length() == Some(given.into()) {
                Ok(made)
            } else {
                Err(Error::mistake(format!("two {what} are the same in ngame")))
            }
        };
        Ok(Self(match data {
            Data::None => Inner::None,
            Data::Bool(truth) => truth.into(),
            Data::Integer(number) => Inner::number(number.into())?,
            Data::Fraction(number) => Inner::number(number)?,
            Data::Text(text) => limits::TEXT_BYTES.admit(text.len()).map(|_| text.into())?,
            Data::Outcome(outcome) => outcome.into(),
            Data::List(items) => Inner::list(inner(items))?,
            Data::Tuple(items) => Inner::tuple(inner(items))?,
            Data::Set(members) => distinct(members.len(), Inner::set(inner(members))?, "members of the set")?,
            Data::Map(entries) => {
                let map: Entries = entries.iter().map(|(key, value)| (key.0.clone(), value.0.clone())).collect();
                distinct(entries.len(), Inner::map(map)?, "keys of the map")?
            }
            Data::Graph(board) => board.built()?.into(),
            _ => return Err(Error::mistake("only a session can make such a value")),
        }))
    }

    /// What the value holds, one level deep. It fails for a range that is too long to be a list.
    pub fn data(&self) -> Result<Data> {
        let all = |items: &mut dyn Iterator<Item = Inner>| items.map(Self).collect();
        Ok(match &self.0 {
            Inner::None => Data::None,
            Inner::Bool(truth) => Data::Bool(*truth),
            number if let Some(integer) = number.as_integer() => Data::Integer(integer),
            Inner::Number(number) => Data::Fraction((**number).clone()),
            Inner::Text(text) => Data::Text(text.to_string()),
            Inner::Outcome(outcome) => Data::Outcome(*outcome),
            list if let Some(mut items) = list.list_items() => {
                limits::ITEMS.admit(list.known_length().unwrap_or_default())?;
                Data::List(all(&mut items))
            }
            Inner::Tuple(items) => Data::Tuple(all(&mut items.iter().cloned())),
            Inner::Set(set) => Data::Set(all(&mut set.iter())),
            Inner::Map(map) => Data::Map(
                map.iter()
                    .map(|(key, value)| (Self(key.clone()), Self(value.clone())))
                    .collect(),
            ),
            Inner::Board(board) => Data::Graph(Board::of(board)),
            Inner::Position(_) | Inner::Reduced(_) => Data::Position,
            Inner::Game(_) => Data::Game,
            Inner::Lazy(_) | Inner::Generator(_) => Data::Sequence,
            function if function.is_callable() => Data::Function,
            _ => Data::Other,
        })
    }
}

/// The value as a script would write it.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.script(&Budget::new(64 << 20, 1)) {
            Ok(script) => out.write_str(&script),
            Err(_) => fmt::Debug::fmt(self, out),
        }
    }
}

/// The same, cut short if it is long.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

macro_rules! plain_values {
    ($($source:ty),*) => {
        $(impl From<$source> for Value {
            fn from(plain: $source) -> Self {
                Self(plain.into())
            }
        })*
    };
}

plain_values!(bool, i64, usize, &str, String, Outcome);

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        i64::from(number).into()
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        i64::from(number).into()
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl Board {
    fn of(board: &graph::Board<Held>) -> Self {
        let heap =
            |all: &BTreeMap<usize, Held>, at| all.get(&at).map(|held| Value(held.value.clone())).unwrap_or_default();
        let vertices = board
            .graph
            .labels()
            .zip(0..)
            .map(|(label, at)| (Value(label.into()), heap(&board.on_vertices, at)));
        let edges = board
            .graph
            .edges()
            .zip(0..)
            .map(|((tail, head), at)| (tail, head, heap(&board.on_edges, at)));
        Self {
            is_directed: board.graph.is_directed(),
            vertices: vertices.collect(),
            edges: edges.collect(),
            start: board.start,
        }
    }

    fn built(self) -> Result<graph::Board<Held>> {
        let mut graph = GraphBuilder::default();
        let mut on_vertices = BTreeMap::new();
        let mut on_edges = BTreeMap::new();
        let held = |heap: Value| (heap != Value::default()).then(|| Held::new(heap.0, None)).transpose();
        let order = self.vertices.len();
        let vertex = |at: usize| {
            if at < order {
                Ok(at)
            } else {
                Err(Error::mistake(format!("there is no vertex with the index {at}")))
            }
        };
        for (at, (label, heap)) in self.vertices.into_iter().enumerate() {
            if graph.vertex(label.0.to()?)? != at {
                return Err(Error::mistake(format!("two vertices have the label {}", label.0.brief(60))));
            }
            on_vertices.extend(held(heap)?.map(|held| (at, held)));
        }
        for (tail, head, heap) in self.edges {
            let at = graph.edge(vertex(tail)?, vertex(head)?)?;
            on_edges.extend(held(heap)?.map(|held| (at, held)));
        }
        let start = self.start.map(vertex).transpose()?;
        Ok(graph::Board {
            graph: Arc::new(graph.finish(self.is_directed)),
            on_vertices,
            on_edges,
            start,
        })
    }
}

/// A node's weight is its label, or if that is `()`, its index is. An edge's weight is its heap, unless it is `()`.
impl<N, E, Direction, Index> From<&petgraph::Graph<N, E, Direction, Index>> for Board
where
    N: Clone + Into<Value>,
    E: Clone + Into<Value>,
    Direction: petgraph::EdgeType,
    Index: petgraph::graph::IndexType,
{
    fn from(graph: &petgraph::Graph<N, E, Direction, Index>) -> Self {
        let label = |(at, weight): (usize, &N)| {
            let label: Value = weight.clone().into();
            (if label == Value::default() { at.into() } else { label }, Value::default())
        };
        let edges = graph.raw_edges().iter();
        Self {
            is_directed: graph.is_directed(),
            vertices: graph.node_weights().enumerate().map(label).collect(),
            edges: edges
                .map(|edge| (edge.source().index(), edge.target().index(), edge.weight.clone().into()))
                .collect(),
            start: None,
        }
    }
}
