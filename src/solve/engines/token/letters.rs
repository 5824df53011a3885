//! Recognises the word game from its graph alone.
//!
//! In a word graph each vertex stands for an arc from its first letter to its last, and is joined to every other vertex
//! that starts where it ends. Geography there is identical to Edge Geography on the letters, where words with the same
//! ends are interchangeable and opposite ones cancel. Any line digraph is such a graph.

use super::reach::{Reach, open_links};
use crate::base::{Count, Result};
use crate::games::Move;
use crate::games::token::{Link, TokenGame, TokenRules};
use crate::graph::Graph;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// A smaller board is searched sooner than it is recognised.
pub const FEWEST_WORDS: usize = 13;

/// The game of Edge Geography that is identical to one of Geography, if there is one, in which edge i is vertex i of the word graph.
pub fn on_letters(reach: &Reach<'_>) -> Result<Option<TokenGame>> {
    let game = reach.game;
    let order = reach.game.graph.vertex_count();
    let first = |word: usize| 2 * word;
    let last = |word: usize| 2 * word + 1;
    let words = || reach.live_sites().chain(game.token);
    let followers = |word: usize| open_links(game, word).map(|link| link.to).filter(move |&next| next != word);
    let mut ends = UnionFind::<usize>::new(2 * order);
    for word in words() {
        reach.budget.check()?;
        for next in followers(word) {
            ends.union(last(word), first(next));
        }
    }
    let ends = ends.into_labeling();

    let mut starting = vec![0; ends.len()];
    let mut last_followed = vec![usize::MAX; order];
    for word in reach.live_sites() {
        starting[ends[first(word)]] += 1;
    }
    for word in words() {
        reach.budget.check()?;
        let follows_itself = reach.is_live[word] && ends[first(word)] == ends[last(word)];
        let distinct = followers(word).filter(|&next| std::mem::replace(&mut last_followed[next], word) != word);
        if distinct.count() + usize::from(follows_itself) != starting[ends[last(word)]] {
            return Ok(None);
        }
    }
    // Where no letter starts two words there is nothing to gain.
    if starting.iter().all(|&words| words < 2) {
        return Ok(None);
    }

    let mut letters = IndexSet::<usize, FxBuildHasher>::default();
    let mut letter = |end: usize| letters.insert_full(ends[end]).0;
    let arcs: Vec<(usize, usize)> = (0..order).map(|word| (letter(first(word)), letter(last(word)))).collect();
    Ok(Some(TokenGame {
        rules: TokenRules::EdgeGeography,
        token: game.token.map(|word| arcs[word].1),
        heaps: reach.is_live.iter().map(|&is_live| Count::from(is_live)).collect(),
        graph: Arc::new(Graph::numbered(true, letters.len(), arcs)),
    }))
}

/// The move of the word game that a move on its letters stands for.
pub fn as_word(on_letters: Move) -> Move {
    match on_letters {
        Move::Token { link, take } => Move::Token { link: Link { site: link.site, to: link.site }, take },
        other => other,
    }
}
