//! Naming an edge, even if others join the same vertices.

use super::{Graph, Label};
use crate::base::{Error, Result};
use rustc_hash::FxHashMap;

/// `(u, v)` names all the edges from u to v, and `(u, v, k)` the kth of them, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeName {
    pub ends: (usize, usize),
    pub copy: Option<usize>,
}

impl EdgeName {
    /// The edges that are meant, out of all those between the ends. It is an error if there is none.
    pub fn pick<'e>(self, graph: &Graph, between: &'e [usize]) -> Result<&'e [usize]> {
        let picked = match self.copy {
            Some(copy) => copy
                .checked_sub(1)
                .and_then(|index| between.get(index..copy))
                .unwrap_or_default(),
            None => between,
        };
        match (picked, self.copy) {
            ([], Some(copy)) if !between.is_empty() => {
                Err(Error::mistake(format!("there is no edge {} with the number {copy}", self.in_words(graph)))
                    .with_hint(format!("they are numbered from 1 to {}", between.len())))
            }
            ([], _) => Err(Error::mistake(format!("there is no edge {}", self.in_words(graph)))),
            _ => Ok(picked),
        }
    }

    /// `a -- b`.
    pub fn in_words(self, graph: &Graph) -> String {
        format!("{} {} {}", graph.label(self.ends.0), graph.connector(), graph.label(self.ends.1))
    }

    /// The error for a pair whose edges differ, where only one is wanted.
    pub fn ambiguous(self, graph: &Graph) -> Error {
        let [tail, head] = [self.ends.0, self.ends.1].map(|end| graph.label(end).expression());
        Error::mistake(format!("the parallel edges {} hold different things", self.in_words(graph)))
            .with_hint(format!("name one by its number, as in `({tail}, {head}, 2)`; `edge_names` lists such names"))
    }
}

impl Graph {
    pub fn edge_name(&self, tail: &Label, head: &Label, copy: Option<usize>) -> Result<EdgeName> {
        Ok(EdgeName { ends: (self.vertex(tail)?, self.vertex(head)?), copy })
    }

    /// The edges with this name, in order. It is an error if there is none.
    pub fn edges_named(&self, name: EdgeName) -> Result<Vec<usize>> {
        let (tail, head) = name.ends;
        let is_quicker_back = !self.is_directed() && self.leaving(head).len() < self.leaving(tail).len();
        let (from, to) = if is_quicker_back { (head, tail) } else { (tail, head) };
        let between: Vec<usize> = self
            .leaving(from)
            .iter()
            .filter(|out| out.to() == to)
            .map(|out| out.edge())
            .collect();
        name.pick(self, &between).map(Vec::from)
    }

    /// For each edge, its number among those parallel to it.
    pub fn copy_numbers(&self) -> impl Iterator<Item = usize> {
        let mut counts: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        self.edges().map(move |ends| {
            *counts
                .entry(self.parallel_class(ends))
                .and_modify(|count| *count += 1)
                .or_insert(1)
        })
    }
}
