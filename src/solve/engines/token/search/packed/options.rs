//! The positions of a packed search, and their options, each made as simple as its question allows.

use super::layout::{Layout, Pruning};
use super::pruning::Since;
use crate::base::Bits;
use crate::solve::kernel::Edge;

/// A position, with the question that is asked of it.
#[derive(Clone, Copy)]
pub struct TokenState<const WORDS: usize> {
    pub sticks: Bits<WORDS>,
    pub token: u32,
    /// `Some(k)` asks whether the nimber differs from k, as if a Nim heap of k lay beside the board. `None` asks who
    /// wins normal play if nobody may stay, and only then is the position pruned.
    pub beside: Option<u16>,
}

/// A move, and any forced ones after it. Its name is the lowest stick that it takes, and until it is ranked, `rank`
/// holds the number of replies.
#[inline(always)]
fn edge<const WORDS: usize>(
    node: TokenState<WORDS>,
    stick: u32,
    replies: u32,
    keeps_turn: bool,
) -> Edge<TokenState<WORDS>> {
    Edge { rank: replies as i32, keeps_turn, ..Edge::to(node, stick) }
}

impl<const WORDS: usize> Layout<WORDS> {
    /// Adds the moves from `node` that are not lost on sight to `options`, unless it sees a win, which it then reports.
    #[inline(always)]
    pub fn expand(&self, node: TokenState<WORDS>, options: &mut Vec<Edge<TokenState<WORDS>>>) -> bool {
        let place = self.place(node.token);
        let Some(beside) = node.beside else {
            return self.any_move(
                node,
                place.onward,
                #[inline(always)]
                |stick, site, option| self.offer_pruned(option, Since::Move { from: node.token, site }, stick, options),
            );
        };
        let open = place.onward | place.staying;
        if !open.meets(node.sticks) {
            return beside != u16::from(self.is_misere);
        }
        self.expand_exactly(node, open, beside, options)
    }

    #[inline(never)]
    fn expand_exactly(
        &self,
        node: TokenState<WORDS>,
        open: Bits<WORDS>,
        beside: u16,
        options: &mut Vec<Edge<TokenState<WORDS>>>,
    ) -> bool {
        if beside == 0 && !self.is_misere {
            // Whoever could win by staying, the player before could have won by taking those sticks too.
            return self.any_move(node, open, |stick, _, option| {
                self.offer_pruned(TokenState { beside: None, ..option }, Since::Anything, stick, options)
            });
        }
        let mut moves = 0;
        let leaves_a_loss = self.any_move(node, open, |stick, _, mut node| {
            moves += 1;
            let place = self.place(node.token);
            let open = (place.onward | place.staying) & node.sticks;
            if open.is_empty() {
                return beside == u16::from(self.is_misere);
            }
            node.sticks = self.reachable(node.sticks, open);
            options.push(edge(node, stick, open.count(), false));
            false
        });
        // A nimber is at most the number of moves.
        if leaves_a_loss || u32::from(beside) > moves {
            return true;
        }
        options.extend(
            (0..beside).map(|less| edge(TokenState { beside: Some(less), ..node }, 64 * WORDS as u32 - 1, 0, false)),
        );
        false
    }

    /// Prunes an option and follows its forced moves. Says whether that shows the move to win.
    #[inline(always)]
    fn offer_pruned(
        &self,
        mut node: TokenState<WORDS>,
        mut since: Since,
        stick: u32,
        options: &mut Vec<Edge<TokenState<WORDS>>>,
    ) -> bool {
        let mut keeps_turn = false;
        loop {
            let Some(sticks) = self.pruned(node.sticks, node.token, since) else {
                return keeps_turn;
            };
            let open = self.place(node.token).onward & sticks;
            if open.is_empty() {
                return !keeps_turn;
            }
            let Some(site) = open.sole().filter(|_| self.pruning != Pruning::Nothing) else {
                node.sticks = self.reachable(sticks, open);
                if self.pruning == Pruning::LeafVertices && self.finds_pairing(node.sticks) {
                    return !keeps_turn;
                }
                options.push(edge(node, stick, open.count(), keeps_turn));
                return false;
            };
            since = Since::Move { from: node.token, site };
            (node.sticks, node.token) = (sticks & !open, self.destination(node.token, site));
            keeps_turn = !keeps_turn;
        }
    }

    /// Whether `test` holds for a move that takes some of `open`. It sees the lowest stick taken, the site and the option.
    #[inline(always)]
    fn any_move(
        &self,
        node: TokenState<WORDS>,
        open: Bits<WORDS>,
        mut test: impl FnMut(u32, u32, TokenState<WORDS>) -> bool,
    ) -> bool {
        let departures = self.departures.get(node.token as usize).map_or(&[][..], Vec::as_slice);
        for way in 0..departures.len().max(1) {
            let mut open = open & node.sticks;
            let mut site = 0;
            while let Some(stick) = open.pop() {
                site = if self.lowest.has(stick) { stick } else { site };
                if self.takes_one && open.meets(self.site(site).sticks) {
                    continue;
                }
                let sticks = node.sticks & (!self.site(site).sticks | Bits::below(stick));
                let token = departures.get(way).map_or_else(|| self.destination(node.token, site), |&to| to);
                if test(stick, site, TokenState { sticks, token, ..node }) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    pub fn destination(&self, from: u32, site: u32) -> u32 {
        let [one, other] = self.site(site).ends;
        if one == from { other } else { one }
    }
}
