//! Retrograde analysis: the driver for games whose positions may repeat.
//!
//! A depth-first search would go round in circles there. So this numbers every state that play can reach, and then works
//! backwards from the ends, as Bellman proposed for chess, and Ströhlein and Thompson did. The positions from which a
//! player can force an end that suits them are their *attractor*. Whatever lies in nobody's attractor is endless play.
//!
//! Many such games are pursuits, in which one `Piece` moves on its own. A state then leaves that piece out, and stands for
//! all its places at once, as a set of bits. Three cops on 60 vertices have 52 million positions but under a million
//! states. Any other game has a piece with just one place.
//!
//! Two more questions are asked of the same graph: `recurrence.rs` compares loopy games, and `totals.rs` adds up points.

mod attractor;
mod distances;
mod graph;
mod predecessors;
mod recurrence;
mod totals;

pub use graph::{Listing, Piece, Step};
pub use totals::ForcedScore;

use crate::base::{Budget, Lease, Result, limits};
use crate::cgt::Player;
use attractor::{Aim, Attractor};
use graph::GameGraph;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use totals::Totals;

/// Threads list the options of this many states between two rounds of numbering, a chunk at a time.
const BATCH: usize = 4096;
const CHUNK: usize = 256;
/// The numbers of this many states are kept in a table that fits the processor's cache.
const RECENT_STATES: usize = 1 << 15;
/// A state's place in a hash table that may be about to double.
const BYTES_PER_ENTRY: usize = 32;

pub trait CyclicSpace<State>: Sync {
    /// A guess at what a state keeps alive besides itself.
    const BYTES_PER_STATE: usize = 0;

    /// Adds each of `states` to the listing, in order, with its endings and its moves.
    fn list(&self, states: &[State], listing: &mut Listing<State>, budget: &Budget) -> Result<()>;
}

/// How best play from a position comes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate {
    /// `None` is a draw.
    pub winner: Option<Player>,
    /// The moves until the winner has forced an end, or in a draw the player whom endless play would beat.
    pub moves: Option<usize>,
}

impl Fate {
    pub fn remoteness(self) -> Option<usize> {
        self.winner.and(self.moves)
    }

    pub fn moves_to_draw(self) -> Option<usize> {
        self.moves.filter(|_| self.winner.is_none())
    }
}

/// The analysed states of one space. With each state, it has all that can be reached from it. After an error, it must not
/// be used again.
pub struct Retrograde<State> {
    states: IndexSet<State, FxBuildHasher>,
    /// The numbers of some states that were met lately, by their hashes. It is empty while the states are few.
    recent: Vec<u32>,
    graph: GameGraph,
    /// Those that have been needed so far.
    attractors: Vec<Attractor>,
    /// For each player who has been asked to force an end with points.
    totals: [Option<Totals>; 2],
    /// Who wins a game that never ends. `None` is a draw.
    endless: Option<Player>,
    lease: Lease,
}

impl<State: Clone + Eq + Hash + Send + Sync> Retrograde<State> {
    pub fn new(piece: Piece, endless: Option<Player>, budget: &Budget) -> Self {
        let graph = GameGraph::new(piece);
        Self {
            states: IndexSet::default(),
            recent: Vec::new(),
            graph,
            attractors: Vec::new(),
            totals: [None, None],
            endless,
            lease: budget.lease(),
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        self.states.contains(state)
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Whether `player` can avoid losing from `root`, who must also, in endless play, keep the `needed` step coming.
    pub fn survives(
        &mut self,
        space: &impl CyclicSpace<State>,
        root: &State,
        player: Player,
        needed: Option<u32>,
        budget: &Budget,
    ) -> Result<bool> {
        let root = self.explore(space, root, budget)?;
        recurrence::survives(&self.graph, root, player, needed, budget)
    }

    /// The best that `eager` can get from `root` by forcing an end, in a space whose every move scores.
    pub fn forced_score(
        &mut self,
        space: &impl CyclicSpace<State>,
        root: &State,
        eager: Player,
        budget: &Budget,
    ) -> Result<ForcedScore> {
        let root = self.explore(space, root, budget)?;
        let kept = &mut self.totals[eager as usize];
        let totals = match kept.take().filter(|totals| totals.covers(&self.graph)) {
            Some(totals) => totals,
            None => Totals::of(&self.graph, eager, budget)?,
        };
        Ok(kept.insert(totals).at(root))
    }

    /// The fate of `root` with the piece at `place`. Its `moves` take longer to find, and are left out unless wanted.
    pub fn fate(
        &mut self,
        space: &impl CyclicSpace<State>,
        root: &State,
        place: usize,
        wants_moves: bool,
        budget: &Budget,
    ) -> Result<Fate> {
        let root = self.explore(space, root, budget)?;
        for aim in self.aims(wants_moves) {
            let attractor = self.attractor(aim, wants_moves, budget)?;
            if !attractor.has(root, place) {
                continue;
            }
            let winner = if aim.accepts_draws { None } else { Some(aim.player) };
            let moves = wants_moves.then(|| attractor.distance(root, place));
            return Ok(Fate { winner, moves });
        }
        Ok(Fate { winner: self.endless, moves: None })
    }

    /// Whether `player` can force a won end from `root`, wherever the piece is.
    pub fn is_won_at_every_place(
        &mut self,
        space: &impl CyclicSpace<State>,
        root: &State,
        player: Player,
        budget: &Budget,
    ) -> Result<bool> {
        let root = self.explore(space, root, budget)?;
        let places = self.graph.piece.places;
        let attractor = self.attractor(Aim { player, accepts_draws: false }, false, budget)?;
        Ok((0..places).all(|place| attractor.has(root, place)))
    }

    /// The attractors that can decide a position, in the order in which they do.
    fn aims(&self, wants_moves: bool) -> Vec<Aim> {
        let to_win = |player| Aim { player, accepts_draws: false };
        let Some(patient) = self.endless else {
            return Player::BOTH.map(to_win).into();
        };
        let mut aims = vec![to_win(patient.opponent())];
        // The winner of endless play needs no attractor to win, but only to tell how soon.
        if wants_moves {
            aims.push(to_win(patient));
        }
        if self.graph.has_draws {
            aims.push(Aim { player: patient.opponent(), accepts_draws: true });
        }
        aims
    }

    /// An attractor that covers all the states that have been numbered.
    fn attractor(&mut self, aim: Aim, has_distances: bool, budget: &Budget) -> Result<&Attractor> {
        let known = self.attractors.iter().position(|known| known.is_for(aim, has_distances));
        let index = known.unwrap_or(self.attractors.len());
        if known.is_none() {
            self.attractors
                .push(Attractor::new(aim, has_distances, &self.graph.piece, budget));
        }
        self.attractors[index].extend(&self.graph, budget)?;
        Ok(&self.attractors[index])
    }

    /// Numbers the new states that `root` reaches, breadth first, and gives the number of `root`.
    fn explore<S: CyclicSpace<State>>(&mut self, space: &S, root: &State, budget: &Budget) -> Result<usize> {
        let (root, _) = self.states.insert_full(root.clone());
        let bytes_per_state = 2 * size_of::<State>() + S::BYTES_PER_STATE + BYTES_PER_ENTRY;
        // One thread numbers each chunk at once, while its options are still in the processor's cache.
        let batch = if budget.threads() > 1 { BATCH } else { CHUNK };
        while self.graph.len() < self.states.len() {
            let unlisted = self.states[self.graph.len()..].iter().take(batch).cloned().collect_vec();
            let listings = budget.map(&unlisted.chunks(CHUNK).collect_vec(), |chunk| {
                let mut listing = Listing::new(&self.graph.piece);
                space.list(chunk, &mut listing, budget)?;
                Ok(listing)
            });
            for listing in listings {
                let listing: Listing<State> = listing?;
                let known = self.states.len();
                self.lease.grow(listing.bytes_in_graph())?;
                self.graph
                    .append(listing, |option| number(&mut self.states, &mut self.recent, option));
                let added = limits::CYCLIC_STATES.admit(self.states.len())? - known;
                self.lease.grow(added * bytes_per_state)?;
            }
            if self.states.len() > RECENT_STATES {
                self.recent.resize(RECENT_STATES, 0);
            }
            budget.check()?;
            budget.count_positions((unlisted.len() * self.graph.piece.places) as u64);
        }
        Ok(root)
    }
}

/// Nearby states have many options in common, so most are found without a look into the large table.
#[inline(always)]
fn number<State: Eq + Hash>(states: &mut IndexSet<State, FxBuildHasher>, recent: &mut [u32], state: State) -> u32 {
    if recent.is_empty() {
        return states.insert_full(state).0 as u32;
    }
    let slot = &mut recent[FxBuildHasher.hash_one(&state) as usize % RECENT_STATES];
    if states[*slot as usize] != state {
        *slot = states.insert_full(state).0 as u32;
    }
    *slot
}
