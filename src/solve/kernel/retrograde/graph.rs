//! The states and moves of a game with cycles, written out. A set of the piece's places is a slice of words.

use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::games::{Payoff, winner_of};
use crate::solve::kernel::ScoreSpace;
use std::ops::Range;

/// The piece whose places are all taken at once.
pub struct Piece {
    pub places: usize,
    /// What the moves of the game can do to it.
    pub steps: Vec<Step>,
}

/// What a move does to the piece, read backwards.
pub struct Step {
    may_stay: bool,
    /// Whether it may go only to the entrances of the state that it leaves.
    pub(super) is_hindered: bool,
    /// For each four places and each set of them, the places from which the piece may go into that set. This is empty
    /// if it never goes anywhere.
    sources: Vec<u64>,
}

impl Step {
    pub const STAY: Self = Self { may_stay: true, is_hindered: false, sources: Vec::new() };

    /// `rows` has a set of so many words for each place in turn: the places from which the piece may go there.
    pub fn new(may_stay: bool, rows: &[u64], words: usize) -> Self {
        let mut sources = Vec::with_capacity(4 * rows.len() + 16 * words);
        for four_rows in rows.chunks(4 * words) {
            let start = sources.len();
            sources.resize(start + words, 0);
            // Each row doubles the sets: the new ones are the old ones with its place added.
            for row in four_rows.chunks(words) {
                for (old, more) in (start..sources.len()).zip(row.iter().cycle()) {
                    sources.push(sources[old] | more);
                }
            }
        }
        Self { may_stay, is_hindered: false, sources }
    }

    /// The same step, but only to the places that `Listing::add_entrances` gives.
    pub fn hindered(self) -> Self {
        Self { is_hindered: true, ..self }
    }

    /// Adds to `set` the places from which this step reaches one of `targets`, which are one word of a set.
    #[inline(always)]
    pub(super) fn add_sources(&self, word: usize, mut targets: u64, set: &mut [u64]) {
        if self.may_stay {
            set[word] |= targets;
        }
        if self.sources.is_empty() {
            return;
        }
        let words = set.len();
        let mut table = 16 * word;
        // The union of a pair of words is kept apart from `set`, so that it stays in registers.
        let mut pair = [0; 2];
        while targets != 0 {
            let sources = &self.sources[(16 * table + targets as usize % 16) * words..][..words];
            let union = if words <= pair.len() { &mut pair[..] } else { &mut *set };
            for (union, sources) in union.iter_mut().zip(sources) {
                *union |= sources;
            }
            targets >>= 4;
            table += 1;
        }
        for (set, union) in set.iter_mut().zip(pair) {
            *set |= union;
        }
    }
}

impl Piece {
    /// For a game without such a piece. Its every move makes the step 0.
    pub fn none() -> Self {
        Self { places: 1, steps: vec![Step::STAY] }
    }

    /// How many words a set of places has.
    pub fn words(&self) -> usize {
        self.places.div_ceil(64)
    }

    pub fn all_places(&self) -> Vec<u64> {
        let mut set = vec![u64::MAX; self.words()];
        set[self.words() - 1] >>= 64 * self.words() - self.places;
        set
    }
}

/// A place in the list of all options, and in that of all runs.
#[derive(Clone, Copy, Default)]
struct Offsets {
    options: usize,
    runs: usize,
}

/// So many moves in a row of one node, which all make the same step.
#[derive(Clone, Copy)]
struct Run {
    step: u32,
    length: u32,
}

/// Each node has three sets of places: where the game goes on, where Left has won, and where Right has.
const SETS_PER_NODE: usize = 3;

/// Where a space lists some states: for each, `add_state`, then its endings, and then its moves.
pub struct Listing<State> {
    all_places: Vec<u64>,
    movers: Vec<Player>,
    /// Where the moves of each state start.
    starts: Vec<Offsets>,
    sets: Vec<u64>,
    entrances: Vec<u64>,
    options: Vec<State>,
    /// The step of each run, and where it starts.
    runs: Vec<(u32, usize)>,
    /// That of the last move of the last state.
    last_step: Option<u32>,
    points: Vec<Payoff>,
    has_draws: bool,
}

impl<State> Listing<State> {
    pub(super) fn new(piece: &Piece) -> Self {
        Self {
            all_places: piece.all_places(),
            movers: Vec::new(),
            starts: Vec::new(),
            sets: Vec::new(),
            entrances: Vec::new(),
            options: Vec::new(),
            runs: Vec::new(),
            last_step: None,
            points: Vec::new(),
            has_draws: false,
        }
    }

    pub fn add_state(&mut self, mover: Player) {
        self.movers.push(mover);
        self.starts.push(Offsets { options: self.options.len(), runs: self.runs.len() });
        self.last_step = None;
        self.sets.extend_from_slice(&self.all_places);
        self.sets.resize(self.sets.len() + 2 * self.all_places.len(), 0);
    }

    /// Ends the game at those of `places` where it still goes on. Words that are left out are empty.
    pub fn end_at(&mut self, places: &[u64], winner: Option<Player>) {
        let words = self.all_places.len();
        let start = self.sets.len() - SETS_PER_NODE * words;
        let (open, won) = self.sets[start..].split_at_mut(words);
        for (word, places) in places.iter().enumerate().take(words) {
            let ended = open[word] & places;
            open[word] &= !ended;
            match winner {
                Some(winner) => won[winner as usize * words + word] |= ended,
                None => self.has_draws |= ended != 0,
            }
        }
    }

    /// Gives the places that a hindered step may go to from this state. If the piece has such a step, every state must.
    pub fn add_entrances(&mut self, places: impl Iterator<Item = u64>) {
        self.entrances.extend(places);
    }

    /// Whether the game has ended at every place, so that the state needs no moves.
    pub fn is_over(&self) -> bool {
        let words = self.all_places.len();
        self.sets[self.sets.len() - SETS_PER_NODE * words..][..words]
            .iter()
            .all(|&open| open == 0)
    }

    /// Adds a move that makes the piece's step with this index. A player who has no move at an open place loses there.
    #[inline(always)]
    pub fn add_move(&mut self, option: State, step: u32) {
        if self.last_step.replace(step) != Some(step) {
            self.runs.push((step, self.options.len()));
        }
        self.options.push(option);
    }

    /// Adds a move that gives Left `points`. In a space that has such moves, all must be.
    pub fn add_scoring_move(&mut self, option: State, points: Payoff) {
        self.add_move(option, 0);
        self.points.push(points);
    }

    /// Lists the states of a game without a piece, whose ends score above 0 for a win of the mover and below for a loss.
    pub fn add_by_scores<S: ScoreSpace<State = State>>(
        &mut self,
        space: &S,
        states: &[State],
        mover_of: impl Fn(&State) -> Player,
        budget: &Budget,
    ) -> Result<()> {
        let mut scratch = space.scratch(budget)?;
        let mut edges = Vec::new();
        for state in states {
            budget.check()?;
            let mover = mover_of(state);
            self.add_state(mover);
            edges.clear();
            if let Some(score) = space.options(&mut scratch, state, &mut edges)? {
                self.end_at(&[1], winner_of(if mover == Player::Left { score } else { -score }));
                continue;
            }
            for edge in edges.drain(..) {
                self.add_move(edge.state, 0);
            }
        }
        Ok(())
    }

    /// A list may have room for twice what it holds.
    pub(super) fn bytes_in_graph(&self) -> usize {
        let moves =
            self.options.len() * size_of::<u32>() + self.runs.len() * size_of::<Run>() + size_of_val(&self.points[..]);
        let sets = size_of_val(&self.sets[..]) + size_of_val(&self.entrances[..]);
        2 * (size_of_val(&self.movers[..]) + size_of_val(&self.starts[..]) + sets + moves)
    }
}

pub struct GameGraph {
    pub piece: Piece,
    pub has_draws: bool,
    movers: Vec<Player>,
    /// Where the moves of each node start, and then where those of the last end.
    starts: Vec<Offsets>,
    sets: Vec<u64>,
    /// A set of places for each node. It is empty unless the piece has a hindered step.
    entrances: Vec<u64>,
    options: Vec<u32>,
    runs: Vec<Run>,
    /// What each move gives Left. It is empty in a game without points.
    points: Vec<Payoff>,
}

impl GameGraph {
    pub fn new(piece: Piece) -> Self {
        Self {
            piece,
            has_draws: false,
            movers: Vec::new(),
            starts: vec![Offsets::default()],
            sets: Vec::new(),
            entrances: Vec::new(),
            options: Vec::new(),
            runs: Vec::new(),
            points: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.movers.len()
    }

    pub fn append<State>(&mut self, listing: Listing<State>, number: impl FnMut(State) -> u32) {
        let before = self.starts.pop().expect("the last node has an end");
        for start in listing.starts {
            self.starts.push(Offsets {
                options: before.options + start.options,
                runs: before.runs + start.runs,
            });
        }
        for (index, &(step, start)) in listing.runs.iter().enumerate() {
            let end = listing.runs.get(index + 1).map_or(listing.options.len(), |&(_, next)| next);
            self.runs.push(Run { step, length: (end - start) as u32 });
        }
        self.options.extend(listing.options.into_iter().map(number));
        self.starts.push(Offsets { options: self.options.len(), runs: self.runs.len() });
        self.movers.extend(listing.movers);
        self.sets.extend(listing.sets);
        self.entrances.extend(listing.entrances);
        self.points.extend(listing.points);
        self.has_draws |= listing.has_draws;
    }

    #[inline(always)]
    pub fn mover(&self, node: usize) -> Player {
        self.movers[node]
    }

    /// Where the moves of these nodes lead.
    #[inline(always)]
    pub fn options(&self, nodes: Range<usize>) -> &[u32] {
        &self.options[self.move_range(nodes)]
    }

    /// The options of a node but the first `skipped`, in runs that each come with the step that their moves make.
    #[inline(always)]
    pub fn runs(&self, node: usize, mut skipped: usize) -> impl Iterator<Item = (u32, &[u32])> {
        let mut rest = self.options(node..node + 1);
        self.runs[self.starts[node].runs..self.starts[node + 1].runs]
            .iter()
            .filter_map(move |run| {
                let own;
                (own, rest) = rest.split_at(run.length as usize);
                let kept = own.get(skipped..).filter(|kept| !kept.is_empty());
                skipped = skipped.saturating_sub(own.len());
                Some((run.step, kept?))
            })
    }

    /// For each two players, whether some move of the first, at a node from `first` on, makes it the turn of the second.
    pub fn turns(&self, first: usize) -> [[bool; 2]; 2] {
        let mut next_movers = [0; 2];
        for node in first..self.len() {
            let bits = self
                .options(node..node + 1)
                .iter()
                .map(|&option| 1 << self.mover(option as usize) as u8);
            next_movers[self.mover(node) as usize] |= bits.fold(0, |all, bit| all | bit);
        }
        next_movers.map(|bits: u8| [bits & 1 != 0, bits & 2 != 0])
    }

    /// The points of the moves of a node, in a game that has points.
    pub fn points(&self, node: usize) -> &[Payoff] {
        &self.points[self.move_range(node..node + 1)]
    }

    #[inline(always)]
    fn move_range(&self, nodes: Range<usize>) -> Range<usize> {
        self.starts[nodes.start].options..self.starts[nodes.end].options
    }

    /// The places at which the game goes on. `words` is the piece's, which the caller may know as a constant.
    #[inline(always)]
    pub fn open(&self, node: usize, words: usize) -> &[u64] {
        &self.sets[SETS_PER_NODE * node * words..][..words]
    }

    /// The places that a hindered step may go to.
    #[inline(always)]
    pub fn entrances(&self, node: usize, words: usize) -> &[u64] {
        &self.entrances[node * words..][..words]
    }

    /// The places at which `player` has won.
    #[inline(always)]
    pub fn won(&self, node: usize, player: Player, words: usize) -> &[u64] {
        &self.sets[(SETS_PER_NODE * node + 1 + player as usize) * words..][..words]
    }
}
