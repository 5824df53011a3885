//! Search that proves an outcome for a whole span of counts of one large block, the pool.
//!
//! It stays outside the kernel, whose table holds one answer for each key. Subset Sum with 14 numbers is 30 times as
//! fast with it.
//!
//! If no condition reads the pool, its count matters only in which moves it can pay for. So a proof holds for every
//! count at which the same moves fit: a win, wherever the winning move fits and leads to a loss; a loss, wherever each
//! move fails to fit or leads to a win. The rest of a state is a node, whose moves are listed once for all counts.

use super::packed::{Field, LEVEL_BITS, PackedPart, State};
use crate::base::{Bits, Budget, Lease, Result, deeper};
use crate::games::Flow;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::hint::select_unpredictable;

/// Spans are inserted in order, which is slow once a node has more than this.
const MOST_SPANS: usize = 1 << 16;
/// A node's entry, and its level of the stack.
const BYTES_PER_NODE: usize = 512;
/// How many edges are looked up side by side.
const BATCH: usize = 32;
/// Ends every list of spans, above all levels.
const END: StoredSpan = StoredSpan { high: u64::MAX, low_and_wins: u64::MAX };

/// The outcome for the levels of the pool from `low` to `high`.
#[derive(Clone, Copy)]
struct Span {
    low: u64,
    high: u64,
    wins: bool,
}

/// A span in two words, since most of the time goes to reading them.
#[derive(Clone, Copy)]
struct StoredSpan {
    high: u64,
    low_and_wins: u64,
}

impl StoredSpan {
    #[inline(always)]
    fn span(self) -> Span {
        Span {
            low: self.low_and_wins >> 1,
            high: self.high,
            wins: self.low_and_wins & 1 == 1,
        }
    }
}

/// A move, and the reply if there is only one.
#[derive(Clone, Copy)]
struct PoolMove {
    take: u64,
    /// With the reply's.
    total: u64,
    to: u32,
    has_reply: bool,
}

impl PoolMove {
    /// If this move `loses` throughout `after`, keeps `proved` to the levels at which it does.
    #[inline(always)]
    fn narrow(self, proved: &mut Span, after: Span, loses: bool) {
        let low = after.low + self.total;
        // A move that loses until it no longer fits sets no lower bound.
        proved.low = proved.low.max(select_unpredictable(loses & (low != self.take), low, 0));
        proved.high = proved
            .high
            .min(select_unpredictable(loses, after.high.wrapping_add(self.total), u64::MAX));
    }
}

struct SpanNode {
    /// Where its edges start and end, once they are listed.
    edges: Option<(u32, u32)>,
    /// Disjoint, and in order, and then `END`.
    spans: Vec<StoredSpan>,
}

pub struct Spans {
    pool: Field,
    /// The level of the pool in the key of every node, at which all moves fit.
    full: u64,
    /// Each node's state, with its move if it has just one.
    states: IndexMap<State, Option<Option<(u64, usize)>>, FxBuildHasher>,
    nodes: Vec<SpanNode>,
    edges: Vec<PoolMove>,
    budget: Budget,
    lease: Lease,
    work: u64,
}

impl Spans {
    /// `None` unless the part has a pool, and every move takes fixed amounts and changes the node.
    pub fn of(packed: &PackedPart, budget: &Budget) -> Option<Self> {
        let free = packed.slots.iter().enumerate().filter(|(_, slot)| !slot.is_constrained);
        let (index, pool) = free
            .max_by_key(|(_, slot)| slot.level)
            .filter(|(_, slot)| slot.level >= budget.tuning().smallest_pool as u64)?;
        let suits = packed.twins.iter().all(|class| !class.contains(&index))
            && packed.moves.iter().flatten().all(|cut| cut.least == cut.most)
            && packed.moves.iter().all(|cuts| cuts.iter().any(|cut| cut.slot != index));
        let (budget, lease) = (budget.clone(), budget.lease());
        suits.then_some(Self {
            pool: pool.field,
            full: pool.level,
            states: Default::default(),
            nodes: Default::default(),
            edges: Default::default(),
            budget,
            lease,
            work: 0,
        })
    }

    pub fn wins(&mut self, packed: &PackedPart, mut state: State, work: &mut u64) -> Result<bool> {
        let level = self.pool.get(&state);
        let answer = self.node(&mut state).and_then(|node| self.span(packed, node, level));
        self.budget.count_positions(self.work);
        *work += std::mem::take(&mut self.work);
        Ok(answer?.wins)
    }

    fn node(&mut self, state: &mut State) -> Result<usize> {
        self.pool.set(state, self.full);
        if let Some(known) = self.states.get_index_of(state) {
            return Ok(known);
        }
        self.lease.grow(BYTES_PER_NODE + size_of_val(&state[..]))?;
        self.nodes.push(SpanNode { edges: None, spans: vec![END] });
        Ok(self.states.insert_full(state.clone(), None).0)
    }

    /// What each of the first `most` moves takes from the pool, and the state that it leads to.
    fn moves(&self, packed: &PackedPart, node: usize, most: usize) -> Result<Vec<(u64, State)>> {
        let (state, _) = self.states.get_index(node).expect("nodes are never removed");
        let mut moves = Vec::new();
        _ = packed.each_option(state, &self.budget, |option| {
            moves.push((self.full - self.pool.get(option), State::from_slice(option)));
            Ok(if moves.len() < most { Flow::Continue(()) } else { Flow::Break(()) })
        })?;
        Ok(moves)
    }

    fn only_move(&mut self, packed: &PackedPart, node: usize) -> Result<Option<(u64, usize)>> {
        if let Some(known) = self.states[node] {
            return Ok(known);
        }
        let only = match &mut self.moves(packed, node, 2)?[..] {
            [(take, option)] => Some((*take, self.node(option)?)),
            _ => None,
        };
        Ok(*self.states[node].insert(only))
    }

    #[cold]
    fn list_edges(&mut self, packed: &PackedPart, node: usize) -> Result<(u32, u32)> {
        let start = self.edges.len();
        for (take, mut option) in self.moves(packed, node, usize::MAX)? {
            let next = self.node(&mut option)?;
            let reply = self.only_move(packed, next)?;
            let (more, to) = reply.unwrap_or((0, next));
            self.lease.grow(2 * size_of::<PoolMove>())?;
            self.edges.push(PoolMove {
                take,
                total: take + more,
                to: to as u32,
                has_reply: reply.is_some(),
            });
        }
        // Edges and nodes are numbered in half a word.
        u32::try_from(self.edges.len().max(self.nodes.len())).map_err(|_| self.budget.out_of_memory())?;
        Ok(*self.nodes[node].edges.insert((start as u32, self.edges.len() as u32)))
    }

    /// A span around `level`.
    #[inline(always)]
    fn span(&mut self, packed: &PackedPart, node: usize, level: u64) -> Result<Span> {
        let spans = &self.nodes[node].spans;
        let place = spans.partition_point(|span| span.high < level);
        match spans[place].span() {
            span if span.low <= level => Ok(span),
            _ => deeper(|| self.prove(packed, node, level, place)),
        }
    }

    /// Play never returns to a node, so `place` is still where the span belongs once it is proved.
    fn prove(&mut self, packed: &PackedPart, node: usize, level: u64, place: usize) -> Result<Span> {
        self.budget.check()?;
        let (start, end) = self.nodes[node].edges.map_or_else(|| self.list_edges(packed, node), Ok)?;
        let mut proved = Span { low: 0, high: (1 << LEVEL_BITS) - 1, wins: false };
        'edges: for first in (start as usize..end as usize).step_by(BATCH) {
            let batch = &self.edges[first..(first + BATCH).min(end as usize)];
            for index in self.pass_over_losing_moves(batch, level, &mut proved).members() {
                let edge @ PoolMove { take, total, to, has_reply } = self.edges[first + index as usize];
                if level < take {
                    proved.high = proved.high.min(take - 1);
                    continue;
                }
                let Some(left) = level.checked_sub(total) else {
                    proved = Span { low: take, high: self.full.min(total - 1), wins: true };
                    break 'edges;
                };
                let after = self.span(packed, to as usize, left)?;
                if after.wins == has_reply {
                    proved = Span {
                        low: after.low + total,
                        high: self.full.min(after.high + total),
                        wins: true,
                    };
                    break 'edges;
                }
                edge.narrow(&mut proved, after, true);
            }
        }
        // A forced move is quicker to follow again than to look up.
        if end - start > 1 {
            self.record(node, place, proved)
        } else {
            Ok(proved)
        }
    }

    /// Narrows `proved` by the moves that are known to lose, and gives the places of the others.
    ///
    /// Most of the time goes here. The binary searches run in step and without branches, so their cache misses overlap.
    #[inline(always)]
    fn pass_over_losing_moves(&self, edges: &[PoolMove], level: u64, proved: &mut Span) -> Bits<1> {
        let mut searches: [(&[StoredSpan], u64, usize); BATCH] = [(&[], 0, 0); _];
        let searches = &mut searches[..edges.len()];
        let mut longest = 0;
        for (search, edge) in searches.iter_mut().zip(edges) {
            *search = (&self.nodes[edge.to as usize].spans, level.saturating_sub(edge.total), 0);
            longest = longest.max(search.0.len());
        }
        for step in (0..longest.next_power_of_two().ilog2()).rev().map(|round| 1 << round) {
            for (spans, left, place) in &mut *searches {
                let is_below = spans[(*place + step - 1).min(spans.len() - 1)].high < *left;
                *place = select_unpredictable(is_below, *place + step, *place);
            }
        }
        let mut open = 0;
        for (index, (edge, &(spans, left, place))) in edges.iter().zip(&*searches).enumerate() {
            let after = spans[place].span();
            let loses = (level >= edge.total) & (after.low <= left) & (after.wins != edge.has_reply);
            edge.narrow(proved, after, loses);
            open |= u64::from(!loses) << index;
        }
        Bits([open])
    }

    /// Stores a span, joined to those that it touches.
    fn record(&mut self, node: usize, place: usize, mut span: Span) -> Result<Span> {
        self.work += 1;
        let spans = &mut self.nodes[node].spans;
        if spans.len() == spans.capacity() {
            if spans.len() >= MOST_SPANS {
                return Err(self.budget.out_of_memory());
            }
            let more = spans.len() / 2 + 2;
            self.lease.grow(more * size_of::<StoredSpan>())?;
            spans.reserve_exact(more);
        }
        let touches = |other: &&StoredSpan| {
            let other = other.span();
            other.wins == span.wins && other.low <= span.high + 1 && span.low <= other.high + 1
        };
        let first = place - spans[..place].iter().rev().take_while(touches).count();
        let end = place + spans[place..].iter().take_while(touches).count();
        if first < end {
            span = Span {
                low: span.low.min(spans[first].span().low),
                high: span.high.max(spans[end - 1].high),
                ..span
            };
        }
        let stored = StoredSpan {
            high: span.high,
            low_and_wins: span.low << 1 | u64::from(span.wins),
        };
        if first < end {
            spans.drain(first + 1..end);
            spans[first] = stored;
        } else {
            spans.insert(place, stored);
        }
        Ok(span)
    }
}
