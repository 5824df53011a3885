//! Whether what a file lists are edges or arcs.

use super::BoardBuilder;
use crate::base::{Count, Error, Result};
use crate::graph::Board;
use rustc_hash::FxHashMap;

impl BoardBuilder<'_> {
    /// Pairs `(earlier, later)` of edges that are each other's reverse. Loops pair up only if all other edges do.
    fn mirrors(&self) -> Result<Vec<(usize, usize)>> {
        // The unpaired edges between two vertices form a stack.
        let mut tops: FxHashMap<(usize, usize), Option<usize>> = FxHashMap::default();
        let mut below = vec![None; self.edges.len()];
        let mut pairs = Vec::new();
        for (edge, &(tail, head, _)) in self.edges.iter().enumerate() {
            self.input.budget.check()?;
            let top = tops.entry((tail.min(head), tail.max(head))).or_default();
            match top.filter(|&earlier| self.edges[earlier].0 == head) {
                Some(earlier) => {
                    *top = below[earlier];
                    pairs.push((earlier, edge));
                }
                None => below[edge] = top.replace(edge),
            }
        }
        let is_loop = |edge: usize| self.edges[edge].0 == self.edges[edge].1;
        let all_paired = tops.values().flatten().all(|&edge| is_loop(edge));
        if !all_paired || pairs.iter().all(|pair| is_loop(pair.0)) {
            pairs.retain(|pair| !is_loop(pair.0));
        }
        Ok(pairs)
    }

    /// An undirected board, in which an edge that was listed in both directions stands once.
    pub fn finish_merging(self) -> Result<Board<Count>> {
        let input = self.input;
        let mirrors = self.mirrors()?;
        let places: Vec<&str> = mirrors.iter().map(|&(_, later)| self.edges[later].2).collect();
        let board = self.finish(false)?;
        if mirrors.is_empty() {
            return Ok(board);
        }
        let mut kept = vec![true; board.graph.edge_count()];
        for (&(earlier, later), at) in mirrors.iter().zip(places) {
            if board.on_edges.get(&earlier) != board.on_edges.get(&later) {
                let fault = input.fault("this edge has another weight in the other direction", at);
                return Err(fault.with_advice("pass `directed: true`, or `weights: false` to ignore the weights"));
            }
            kept[later] = false;
        }
        Ok(board.keeping(|_| true, |edge| kept[edge]))
    }

    /// The board of a file that does not say whether it is directed.
    pub fn finish_unstated(self) -> Result<Board<Count>> {
        const SAY_WHICH: &str = "pass `directed: true` for arcs, or `directed: false` for edges";
        let input = self.input;
        match input.options.directed {
            Some(true) => return self.finish(true),
            Some(false) => return self.finish_merging(),
            None => {}
        }
        if let Some(&(_, later)) = self.mirrors()?.first() {
            let (tail, head, at) = self.edges[later];
            let tail = &self.labels[tail];
            let head = &self.labels[head];
            let message = format!("{head} and {tail} are listed in both orders, which may be two arcs or one edge");
            return Err(input.fault(message, at).with_advice(SAY_WHICH));
        }
        let message = format!("{} does not say whether it is directed, so it is read as undirected", input.source.name);
        input.warn(Error::mistake(message).with_advice(SAY_WHICH));
        self.finish(false)
    }

    /// The board of a file that says whether it is directed, and whose picture may show something else.
    pub fn finish_stated(mut self, directed: bool) -> Result<Board<Count>> {
        const NONE: [bool; 2] = [false, false];
        let input = self.input;
        let drawn = |edge: usize| {
            self.on_edges
                .get(&edge)
                .map_or([false, directed], |own| own.drawn_arrows(directed))
        };
        let arrows: Vec<[bool; 2]> = (0..self.edges.len()).map(drawn).collect();
        let odd = arrows.iter().position(|&arrows| arrows != [false, directed]);
        let Some(odd) = odd.filter(|_| input.options.as_drawn != Some(false)) else {
            return self.finish(input.options.agreed_direction(directed)?);
        };
        let has_arcs = arrows.iter().any(|&arrows| arrows != NONE);
        let edge_among_arcs = arrows.iter().position(|&arrows| has_arcs && arrows == NONE);
        if input.options.as_drawn.is_none() {
            let advice = match edge_among_arcs {
                None => "pass `as_drawn: true` to follow the arrows, or `as_drawn: false` to ignore them",
                Some(_) => "a graph cannot mix arcs and edges: pass `as_drawn: false` to ignore the arrows",
            };
            let fault = input.fault("this edge is drawn with other arrows than it is read with", self.edges[odd].2);
            if input.options.directed == Some(!directed) {
                return Err(fault.with_advice(advice));
            }
            input.warn(fault.with_advice(advice));
            return self.finish(directed);
        }
        if let Some(edge) = edge_among_arcs {
            return Err(input.fault("expected arrows on all edges or on none, found none here", self.edges[edge].2));
        }
        for (edge, arrows) in arrows.into_iter().enumerate() {
            let (tail, head, at) = self.edges[edge];
            match arrows {
                [true, false] => self.edges[edge] = (head, tail, at),
                [true, true] if tail != head => {
                    let own = self.on_edges.get(&edge).cloned().unwrap_or_default();
                    self.edge(head, tail, &own, at)?;
                }
                _ => {}
            }
        }
        self.finish(input.options.agreed_direction(has_arcs)?)
    }

    /// Whether every edge but the loops is listed in both directions, with the same weight.
    pub fn is_symmetric(&self) -> Result<bool> {
        let is_loop = |edge: usize| self.edges[edge].0 == self.edges[edge].1;
        let weight = |edge: usize| self.on_edges.get(&edge).and_then(|own| Some(&own.heap.as_ref()?.1.text));
        let mirrors = self.mirrors()?;
        let pairs = mirrors
            .iter()
            .filter(|&&(earlier, later)| !is_loop(earlier) && weight(earlier) == weight(later));
        Ok(2 * pairs.count() == (0..self.edges.len()).filter(|&edge| !is_loop(edge)).count())
    }

    pub fn ends(&self) -> impl Iterator<Item = (usize, usize)> {
        self.edges.iter().map(|&(tail, head, _)| (tail, head))
    }
}
