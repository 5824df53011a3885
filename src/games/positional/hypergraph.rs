//! The elements of a positional game, and its family of sets.

use crate::base::{Budget, Error, Result, limits};
use crate::graph::{Board, Graph, Label};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// The graph whose vertices, or else whose edges, are the elements, in their own order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnderlyingGraph {
    pub graph: Arc<Graph>,
    pub is_on_edges: bool,
}

/// Sets may repeat, be empty, or lie inside each other.
#[derive(Debug, Default)]
pub struct Hypergraph {
    elements: IndexSet<Label, FxBuildHasher>,
    /// The members of each ascend.
    sets: Vec<Box<[u32]>>,
    drawing: Option<UnderlyingGraph>,
}

impl PartialEq for Hypergraph {
    fn eq(&self, other: &Self) -> bool {
        self.elements.as_slice() == other.elements.as_slice()
            && self.sets == other.sets
            && self.drawing == other.drawing
    }
}

impl Eq for Hypergraph {}

impl Hypergraph {
    /// These elements, and no set yet.
    pub fn on_elements(labels: impl IntoIterator<Item = Label>) -> Result<Self> {
        let mut elements = IndexSet::default();
        for label in labels {
            limits::CLAIMED_ELEMENTS.admit(elements.len() + 1)?;
            if let Some(repeated) = elements.replace(label) {
                return Err(Error::mistake(format!("the element {} comes twice", repeated.expression())));
            }
        }
        Ok(Self { elements, ..Self::default() })
    }

    /// The vertices of a graph, or its edges as pairs, and no set yet.
    pub fn on_graph(drawing: UnderlyingGraph) -> Result<Self> {
        let graph = &drawing.graph;
        let pair = |(tail, head)| Label::Tuple([graph.label(tail).clone(), graph.label(head).clone()].into());
        let elements = if !drawing.is_on_edges {
            Self::on_elements(graph.labels().cloned())?
        } else if graph.edges().map(|ends| graph.parallel_class(ends)).all_unique() {
            Self::on_elements(graph.edges().map(pair))?
        } else {
            return Err(Error::mistake("a pair cannot name one of several parallel edges")
                .with_advice("leave out `board:`, and give the edges names of their own"));
        };
        Ok(Self { drawing: Some(drawing), ..elements })
    }

    /// The elements from 0 to below `order`, with these sets of them.
    pub fn numbered(order: usize, sets: impl IntoIterator<Item = Vec<usize>>, budget: &Budget) -> Result<Self> {
        let mut hypergraph = Self::on_elements((0..order).map(Label::from))?;
        for set in sets {
            hypergraph.add_set(set, budget)?;
        }
        Ok(hypergraph)
    }

    /// Adds the set of the elements with these indices.
    pub fn add_set(&mut self, members: Vec<usize>, budget: &Budget) -> Result<()> {
        budget.check()?;
        limits::WINNING_SETS.admit(self.sets.len() + 1)?;
        debug_assert!(members.iter().all(|&member| member < self.order()));
        self.sets.push(
            members
                .into_iter()
                .map(|member| member as u32)
                .sorted_unstable()
                .dedup()
                .collect(),
        );
        Ok(())
    }

    /// How many elements there are.
    pub fn order(&self) -> usize {
        self.elements.len()
    }

    pub fn sets(&self) -> &[Box<[u32]>] {
        &self.sets
    }

    pub fn label(&self, element: usize) -> &Label {
        &self.elements[element]
    }

    pub fn drawing(&self) -> Option<&UnderlyingGraph> {
        self.drawing.as_ref()
    }

    /// The other name of an undirected edge, which has its ends the other way round.
    pub(super) fn reversed(&self, label: &Label) -> Option<Label> {
        let is_on_edges = self
            .drawing()
            .is_some_and(|drawing| drawing.is_on_edges && !drawing.graph.is_directed());
        match label {
            Label::Tuple(ends) if is_on_edges => Some(Label::Tuple(ends.iter().rev().cloned().collect())),
            _ => None,
        }
    }

    /// The index of the element with this label.
    pub fn element(&self, label: &Label) -> Result<usize> {
        let found = self
            .elements
            .get_index_of(label)
            .or_else(|| self.elements.get_index_of(&self.reversed(label)?));
        found.ok_or_else(|| {
            let among = match self.drawing() {
                None => "one of the elements",
                Some(UnderlyingGraph { is_on_edges: false, .. }) => "a vertex of the board",
                Some(UnderlyingGraph { is_on_edges: true, .. }) => "an edge of the board",
            };
            Error::mistake(format!("{} is not {among}", label.expression()))
        })
    }

    /// A list of these elements, as a script writes it.
    pub(super) fn list(&self, elements: impl Iterator<Item = usize>) -> String {
        format!("[{}]", elements.map(|element| self.label(element).expression()).join(", "))
    }

    /// The arguments of a call that builds it again.
    pub(super) fn arguments(&self, budget: &Budget) -> Result<Vec<String>> {
        let list = |set: &[u32]| budget.check().map(|()| self.list(set.iter().map(|&member| member as usize)));
        let sets: Vec<String> = self.sets.iter().map(|set| list(set)).try_collect()?;
        let mut arguments = vec![format!("[{}]", sets.join(", "))];
        let is_implied = match self.drawing() {
            Some(drawing) => !drawing.is_on_edges || self.sets.iter().any(|set| !set.is_empty()),
            None => self.sets.iter().flatten().copied().unique().eq(0..self.order() as u32),
        };
        if !is_implied {
            arguments.push(format!("elements: {}", self.list(0..self.order())));
        }
        if let Some(UnderlyingGraph { graph, .. }) = self.drawing() {
            arguments.push(format!("board: {}", Board::<String>::bare(graph.clone()).script(String::clone)));
        }
        Ok(arguments)
    }
}
