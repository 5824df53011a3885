//! The search that serves every token game. This file turns questions about a game into questions about its arena.

mod arena;
mod dense;
mod folding;
mod packed;
mod tall;
#[cfg(test)]
mod tests;
mod unpacked;

use super::reach::{Reach, first_links, open_links};
use crate::base::{Budget, Count, Result, limits};
use crate::games::Move;
use crate::games::token::{Link, TokenGame};
use crate::solve::kernel::mex_of;
use crate::solve::solver::{Solver, Strategy};
use arena::{ABSENT, Arena, Numbering, Sites};
use smallvec::SmallVec;
use tall::TallHeaps;
use unpacked::UnpackedSearch;

/// What a search is built to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    pub is_misere: bool,
    /// Otherwise it is asked only whether a nimber is 0.
    pub is_nimber: bool,
}

impl Aim {
    /// Who wins normal play: the one aim that allows shortcuts.
    pub const OUTCOME: Self = Self { is_misere: false, is_nimber: false };
}

/// The loaded position or one of its options: where the token is, and the sites whose heaps differ.
struct Probe {
    token: u32,
    changes: SmallVec<[(u32, u32); 2]>,
}

/// Searches positions of one arena, and remembers what it learns.
trait Searcher: Send {
    /// Sets the heaps that probes start from, or says that what it remembers does not hold for them.
    fn load(&mut self, heaps: &[u32], token: Option<u32>) -> bool;

    fn has_nimber(&mut self, arena: &Arena, probe: &Probe, nimber: u32, budget: &Budget) -> Result<bool>;

    fn nimber(&mut self, arena: &Arena, probe: &Probe, budget: &Budget) -> Result<u32> {
        let mut nimber = 0;
        while !self.has_nimber(arena, probe, nimber, budget)? {
            nimber += 1;
        }
        Ok(nimber)
    }

    fn positions(&self) -> u64;
}

/// A searcher that can also be told to give up.
trait LimitedSearcher: Searcher {
    /// Gives `None` if the answer takes more than about `allowance` positions.
    fn has_nimber_within(
        &mut self,
        allowance: u64,
        arena: &Arena,
        probe: &Probe,
        nimber: u32,
        budget: &Budget,
    ) -> Result<Option<bool>>;
}

fn searcher(arena: &Arena, aim: Aim, budget: &Budget) -> Result<Box<dyn Searcher>> {
    let search = match packed::searcher(arena, aim, budget) {
        Some(packed) => packed,
        None => Box::new(UnpackedSearch::new(arena, aim, budget)?),
    };
    Ok(TallHeaps::around(search, arena, aim, budget))
}

/// A search, set to one position of its board.
pub struct TokenSearch {
    aim: Aim,
    strategy: Strategy,
    arena: Arena,
    numbering: Numbering,
    searcher: Box<dyn Searcher>,
    /// The vertices of the game that lie inside folded pieces.
    folded: Vec<usize>,
    /// For each site, the one whose sticks cancel its own. Empty unless the theorem on opposite arcs is in use.
    opposites: Vec<u32>,
    /// The heaps of the position at the arena's sites, before any cancel.
    heaps: Vec<u32>,
    /// The position that the search was built for, once it is kept. It serves those that play can lead to.
    origin: Option<TokenGame>,
}

impl TokenSearch {
    /// Puts `question` to a search of `game`: a recent one whose table still serves, or else a new one.
    pub fn ask<T>(
        solver: &Solver,
        game: &TokenGame,
        aim: Aim,
        question: impl FnOnce(&mut LoadedSearch<'_>) -> Result<T>,
    ) -> Result<T> {
        let budget = solver.budget();
        let cache = solver.searches();
        let kept = cache.take(|kept: &Self| kept.aim == aim && kept.strategy == solver.strategy() && kept.covers(game));
        let mut search = match kept.and_then(|mut kept| kept.load(game).then_some(kept)) {
            Some(kept) => kept,
            None => Box::new(Self::new(game, aim, solver.strategy(), budget)?),
        };
        let answer = question(&mut LoadedSearch { search: &mut search, game, budget })?;
        if search.searcher.positions() >= budget.tuning().token_positions_worth_keeping as u64 {
            search.origin.get_or_insert_with(|| game.clone());
            cache.put(search, budget);
        }
        Ok(answer)
    }

    fn new(game: &TokenGame, aim: Aim, strategy: Strategy, budget: &Budget) -> Result<Self> {
        let (mut arena, mut numbering) = Arena::of(&Reach::of(game, budget)?)?;
        let mut folded = Vec::new();
        let mut opposites = Vec::new();
        if aim == Aim::OUTCOME && arena.takes_one && strategy == Strategy::Best {
            opposites = arena.opposites();
            // A move can take one of a pair, which brings the other back.
            let most = |site: u32| cancelled(&opposites, site, |site| arena.heaps[site as usize]) + 1;
            arena.heaps = (0..).zip(&arena.heaps).map(|(site, &heap)| heap.min(most(site))).collect();
        }
        if aim == Aim::OUTCOME
            && arena.sites == Sites::Arrivals
            && arena.stick_count() >= budget.tuning().fewest_sticks_folded
            && let Some(token) = game.token
            && let Some((smaller, numbers)) = folding::fold(&arena, numbering.places[token], budget)?
        {
            for (vertex, place) in numbering.places.iter_mut().enumerate().filter(|(_, place)| **place != ABSENT) {
                *place = numbers[*place as usize];
                if *place == ABSENT {
                    folded.push(vertex);
                }
            }
            numbering.sites.clone_from(&numbering.places);
            arena = smaller;
        }
        let searcher = searcher(&arena, aim, budget)?;
        let heaps = arena.heaps.clone();
        let mut search = Self {
            aim,
            strategy,
            arena,
            numbering,
            searcher,
            folded,
            opposites,
            heaps,
            origin: None,
        };
        let is_loaded = search.load(game);
        assert!(is_loaded, "a search serves the position that it was built for");
        Ok(search)
    }

    /// Whether `game` and its options are positions of the arena.
    fn covers(&self, game: &TokenGame) -> bool {
        let Some(origin) = &self.origin else { return false };
        let has_place = |vertex: usize| self.numbering.places[vertex] != ABSENT;
        // A piece must be entered from an empty port, and a vertex of one stick may be a port.
        let may_be_on_a_port = |token: usize| {
            !self.folded.is_empty()
                && Some(token) != origin.token
                && game.heaps[token].is_one()
                && origin.heaps[token].is_one()
        };
        let holds_token = |token: usize| {
            has_place(token) && !may_be_on_a_port(token) && open_links(game, token).all(|link| has_place(link.to))
        };
        origin.rules == game.rules
            && origin.graph == game.graph
            && game.token.map_or(origin.token.is_none(), holds_token)
            && game.heaps.iter().zip(&origin.heaps).all(|(now, then)| now <= then)
            && self.folded.iter().all(|&vertex| game.heaps[vertex] == origin.heaps[vertex])
    }

    fn load(&mut self, game: &TokenGame) -> bool {
        // The stand-ins of folded pieces are no site of the game, and keep their sticks.
        let sites = || {
            game.heaps
                .iter()
                .zip(&self.numbering.sites)
                .filter(|&(_, &site)| site != ABSENT)
        };
        for (_, &site) in sites() {
            self.heaps[site as usize] = 0;
        }
        for (heap, &site) in sites().filter(|&(_, &site)| self.arena.heaps[site as usize] > 0) {
            self.heaps[site as usize] += u32::try_from(heap).expect("no heap is higher than the arena's");
        }
        let token = game.token.map(|token| self.numbering.places[token]);
        if self.opposites.is_empty() {
            return self.searcher.load(&self.heaps, token);
        }
        let left = |site: u32| cancelled(&self.opposites, site, |site| self.heaps[site as usize]);
        let heaps: Vec<u32> = (0..self.heaps.len() as u32).map(left).collect();
        let has_room = |site: usize| self.heaps[site].min(heaps[site] + 1) <= self.arena.heaps[site];
        (0..heaps.len()).all(has_room) && self.searcher.load(&heaps, token)
    }

    fn option(&self, link: Link, take: u32) -> Probe {
        let token = self.numbering.places[link.to];
        let taken = self.numbering.sites[link.site];
        let heap = |site: u32| self.heaps[site as usize] - if site == taken { take } else { 0 };
        let opposite = self.opposites.get(taken as usize).copied().filter(|&site| site != ABSENT);
        let changes = [taken]
            .into_iter()
            .chain(opposite)
            .map(|site| (site, cancelled(&self.opposites, site, heap)));
        Probe { token, changes: changes.collect() }
    }
}

/// What is left at a site once each pair of opposite edges is gone: whoever crosses one is answered with the other.
fn cancelled(opposites: &[u32], site: u32, heap: impl Fn(u32) -> u32) -> u32 {
    match opposites.get(site as usize) {
        None | Some(&ABSENT) => heap(site),
        Some(&opposite) if opposite == site => heap(site) % 2,
        Some(&opposite) => heap(site).saturating_sub(heap(opposite)),
    }
}

/// The questions that a search answers about the position that it is set to.
pub struct LoadedSearch<'a> {
    search: &'a mut TokenSearch,
    game: &'a TokenGame,
    budget: &'a Budget,
}

impl LoadedSearch<'_> {
    pub fn has_nimber(&mut self, nimber: u32) -> Result<bool> {
        match self.root() {
            Some(root) => self.probe(&root, nimber),
            None if nimber > 0 => Ok(self.nimber()? == nimber),
            None if first_links(self.game).is_empty() => Ok(!self.search.aim.is_misere),
            None => Ok(self.move_to(0)?.is_none()),
        }
    }

    pub fn nimber(&mut self) -> Result<u32> {
        let probes = match self.root() {
            Some(root) => return self.search.searcher.nimber(&self.search.arena, &root, self.budget),
            None => self.moves()?,
        };
        let mut nimbers = Vec::new();
        for (link, take) in probes {
            let option = self.search.option(link, take);
            nimbers.push(self.search.searcher.nimber(&self.search.arena, &option, self.budget)?);
        }
        Ok(if nimbers.is_empty() {
            u32::from(self.search.aim.is_misere)
        } else {
            mex_of(&nimbers)
        })
    }

    /// A move to a position with this nimber. Moves are tried in an order that depends on the position alone.
    pub fn move_to(&mut self, nimber: u32) -> Result<Option<Move>> {
        let mut replies = vec![None; self.game.graph.vertex_count()];
        let mut moves = self.moves()?;
        moves.sort_by_cached_key(|&(link, take)| {
            let count = || {
                open_links(self.game, link.to)
                    .map(|reply| &self.game.heaps[reply.site])
                    .sum::<Count>()
            };
            (replies[link.to].get_or_insert_with(count).clone(), std::cmp::Reverse(take))
        });
        for (link, take) in moves {
            if self.probe(&self.search.option(link, take), nimber)? {
                return Ok(Some(Move::Token { link, take: take.into() }));
            }
        }
        Ok(None)
    }

    pub fn winning_moves(&mut self) -> Result<Vec<Move>> {
        let mut winning = Vec::new();
        for (link, take) in self.moves()? {
            if self.probe(&self.search.option(link, take), 0)? {
                winning.push(Move::Token { link, take: take.into() });
            }
        }
        Ok(winning)
    }

    fn root(&self) -> Option<Probe> {
        self.game.token.map(|token| Probe {
            token: self.search.numbering.places[token],
            changes: SmallVec::new(),
        })
    }

    fn probe(&mut self, probe: &Probe, nimber: u32) -> Result<bool> {
        self.budget.check()?;
        self.search.searcher.has_nimber(&self.search.arena, probe, nimber, self.budget)
    }

    /// Each link with each number of sticks to take, in the order of the rules.
    fn moves(&self) -> Result<Vec<(Link, u32)>> {
        let mut moves = Vec::new();
        for link in first_links(self.game) {
            let heap = limits::SEARCHED_HEAP.admit(&self.game.heaps[link.site])?;
            limits::MOVES.admit(moves.len() + heap)?;
            moves.extend((1..=heap as u32).map(|take| (link, take)));
        }
        Ok(moves)
    }
}
