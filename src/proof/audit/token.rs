//! Token games: what the token can reach, and the witnesses of three theorems about normal play.

use super::require;
use crate::base::{Budget, Count, Result};
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::graph::Graph;
use itertools::Itertools;

/// `heaps`, emptied wherever no line of play from `token` takes a stick. `links` has the links from each vertex.
pub fn within_reach<T: Clone + Default + PartialEq>(links: &[Vec<Link>], token: usize, heaps: &[T]) -> Vec<T> {
    let mut kept = vec![T::default(); heaps.len()];
    let mut is_reached = vec![false; links.len()];
    let mut pending = Vec::with_capacity(links.len());
    pending.push(token);
    while let Some(from) = pending.pop() {
        for link in links[from].iter().filter(|link| heaps[link.site] != T::default()) {
            kept[link.site] = heaps[link.site].clone();
            if !std::mem::replace(&mut is_reached[link.to], true) {
                pending.push(link.to);
            }
        }
    }
    kept
}

/// The game after the move with this index, found without listing the moves before it.
pub fn option(game: &TokenGame, index: &Count) -> Option<TokenGame> {
    let mut take = index + 1u8;
    for link in game.links_from(game.token) {
        if take <= game.heaps[link.site] {
            return Some(game.taking(link, &take));
        }
        take -= &game.heaps[link.site];
    }
    None
}

/// Whether each move takes its sticks at the vertex on which it ends.
pub fn moves_onto_heaps(game: &TokenGame) -> bool {
    matches!(game.rules, TokenRules::NeighboringNim | TokenRules::MoveFirst | TokenRules::Geography)
}

/// The vertices with sticks that a move from `from` can end on.
pub fn targets(game: &TokenGame, from: Option<usize>) -> Vec<usize> {
    game.links_from(from)
        .into_iter()
        .map(|link| link.to)
        .filter(|&to| !game.heaps[to].is_zero())
        .collect()
}

/// Whether the vertices with sticks form a bipartite graph, apart from loops.
pub fn is_bipartite(game: &TokenGame) -> bool {
    let counts =
        |&(one, other): &(usize, usize)| one != other && [one, other].iter().all(|&end| !game.heaps[end].is_zero());
    Graph::numbered(false, game.heaps.len(), game.graph.edges().filter(counts)).is_bipartite()
}

fn are_neighbors(game: &TokenGame, one: usize, other: usize) -> bool {
    one != other && one < game.heaps.len() && game.graph.leaving(one).iter().any(|out| out.to() == other)
}

/// The nimber of a game in which every heap is always within reach, which makes it Nim.
pub fn xor(game: &TokenGame, budget: &Budget) -> Result<Count> {
    require(moves_onto_heaps(game), "the moves of this game do not end on their heaps")?;
    let heaps = game.heaps.iter().positions(|heap| !heap.is_zero()).collect_vec();
    for from in [game.token].into_iter().chain(heaps.iter().copied().map(Some)) {
        budget.check()?;
        require(targets(game, from).len() == heaps.len(), "some heap is not always within reach")?;
    }
    Ok(game.heaps.iter().fold(Count::ZERO, |sum, heap| sum ^ heap))
}

/// Checks that the second player wins by answering along `pairs`.
///
/// The first vertices of the first few pairs are barriers, which cut the board into zones. The first player starts in
/// one that is matched within itself, and gets into another only by way of the barrier that is matched into it. So the
/// second player never lands on a barrier, and the first never leaves the zones.
pub fn check_matching(game: &TokenGame, barriers: usize, pairs: &[(usize, usize)], budget: &Budget) -> Result<()> {
    require(moves_onto_heaps(game) && !game.graph.is_directed(), "the theorem is not about this game")?;
    let mut is_matched = vec![false; game.heaps.len()];
    let mut is_closed = vec![false; game.heaps.len()];
    for (index, &(one, other)) in pairs.iter().enumerate() {
        budget.check()?;
        require(are_neighbors(game, one, other), "a pair is no edge")?;
        for end in [one, other] {
            require(game.heaps[end].is_one(), "a matched heap is not one stick")?;
            require(!std::mem::replace(&mut is_matched[end], true), "a vertex is matched twice")?;
        }
        is_closed[one] = index < barriers;
    }
    let entrances = pairs.iter().take(barriers).map(|&(_, entrance)| vec![entrance]);
    for (zone, mut pending) in [targets(game, game.token)].into_iter().chain(entrances).enumerate() {
        require(zone == 0 || !is_closed[pending[0]], "a zone can be entered in two ways")?;
        while let Some(vertex) = pending.pop() {
            require(is_matched[vertex], "the first player can reach a vertex that is not matched")?;
            if !std::mem::replace(&mut is_closed[vertex], true) {
                pending.extend(targets(game, Some(vertex)));
            }
        }
    }
    Ok(())
}

/// Checks that the second player wins by answering along edges that carry flow.
///
/// The flow fills each heap that the first player can reach. What they take there comes off the flow, and the second
/// player takes one stick where some of it went. As the board is bipartite, that leaves the other full heaps full.
/// Staying after the first move changes nothing: the player before could have taken those sticks too.
pub fn check_flow(game: &TokenGame, amounts: &[(usize, usize, Count)], budget: &Budget) -> Result<()> {
    require(moves_onto_heaps(game) && !game.graph.is_directed(), "the theorem is not about this game")?;
    require(is_bipartite(game), "the vertices with sticks do not form a bipartite graph")?;
    let mut room = game.heaps.clone();
    let mut partners = vec![Vec::new(); game.heaps.len()];
    for (one, other, amount) in amounts {
        budget.check()?;
        require(are_neighbors(game, *one, *other) && !amount.is_zero(), "an amount is zero, or on no edge")?;
        for (end, partner) in [(*one, *other), (*other, *one)] {
            require(*amount <= room[end], "the flow at a vertex is more than its heap")?;
            room[end] -= amount;
            partners[end].push(partner);
        }
    }
    let mut pending = targets(game, game.token);
    let mut is_answer = vec![false; game.heaps.len()];
    while let Some(vertex) = pending.pop() {
        require(room[vertex].is_zero(), "the first player can reach a heap that the flow does not fill")?;
        for answer in std::mem::take(&mut partners[vertex]) {
            if !std::mem::replace(&mut is_answer[answer], true) {
                pending.extend(targets(game, Some(answer)).into_iter().filter(|&next| next != answer));
            }
        }
    }
    Ok(())
}
