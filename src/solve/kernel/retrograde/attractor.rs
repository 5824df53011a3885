//! The positions from which one player can force an end that suits them.
//!
//! It grows in rounds. A position joins if it is such an end, if it is the player's turn and some move leads into the
//! attractor, or if it is the opponent's turn and every move does. After the first round, only the nodes that have a move
//! to a newcomer need be looked at again. The round in which a position joins is its distance from the end.

use super::distances::Distances;
use super::graph::{GameGraph, Piece};
use super::predecessors::Predecessors;
use crate::base::{Budget, Lease, Result};
use crate::cgt::Player;
use crate::solve::kernel::marks::mark;
use itertools::Itertools;
use std::cmp::Reverse;

/// Whether a run of options has been found to reach every place is asked after so many of them.
const OPTIONS_PER_TEST: usize = 16;
/// About how many nodes can be passed in order in the time that it takes to look at the predecessors of one.
const NODES_PER_JUMP: usize = 32;
/// What a node and a move take only while the attractor grows. A move takes nothing until predecessors are needed.
const WORKING_BYTES_PER_NODE: usize = 32;
const WORKING_BYTES_PER_MOVE: usize = 8;

/// `player` wants an end that they win, or with `accepts_draws` one that they do not lose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Aim {
    pub player: Player,
    pub accepts_draws: bool,
}

pub struct Attractor {
    aim: Aim,
    places: usize,
    words: usize,
    /// For each node that has been analysed, the set of places that belong.
    members: Vec<u64>,
    /// Those of the members, if they are kept.
    distances: Option<Distances>,
    lease: Lease,
}

/// A member from an earlier analysis, which must join again in the right round.
struct Rejoining {
    distance: u32,
    node: usize,
    place: usize,
}

/// The work of extending an attractor to the nodes from `first` on.
struct Growth<'a> {
    graph: &'a GameGraph,
    /// To sort the moves by where they lead takes as long as many passes over them, so it is put off for some passes.
    predecessors: Option<Predecessors>,
    spare_passes: usize,
    /// See `GameGraph::turns`.
    turns: [[bool; 2]; 2],
    lease: Lease,
    first: usize,
    all_places: Vec<u64>,
    distance: u32,
    /// The nodes to look at in this round, in order.
    candidates: Vec<u32>,
    /// For each new node of the opponent, how many of its first moves are known to lead into the attractor at any place.
    /// Skipping those keeps the whole work linear in the number of moves.
    hopeless_moves: Vec<u32>,
    /// The nodes that gain places in this round. Where distances are kept, each has a set of places waiting to join.
    gainers: Vec<u32>,
    gains: Vec<u64>,
}

impl Growth<'_> {
    fn find_predecessors(&mut self) -> Result<()> {
        if self.predecessors.is_none() {
            mark("predecessors");
            self.lease
                .grow(self.graph.options(self.first..self.graph.len()).len() * WORKING_BYTES_PER_MOVE)?;
            self.predecessors = Some(Predecessors::of(self.graph, self.first));
        }
        Ok(())
    }

    /// Makes the candidates of the next round, among which are all the nodes that have a move to a gainer of this one.
    fn next_round(&mut self) -> Result<()> {
        let new_nodes = self.first as u32..self.graph.len() as u32;
        self.candidates.clear();
        let graph = self.graph;
        let mover = |node: u32| graph.mover(node as usize) as usize;
        let mut counts = [0; 2];
        for &node in &self.gainers {
            counts[mover(node)] += 1;
        }

        // Where gainers are many, one pass over all the nodes that may move to them is quicker than a jump to each.
        let mut are_many = counts.map(|count| count > new_nodes.len() / NODES_PER_JUMP);
        let has_any = counts.map(|count| count > 0);
        let needs_jumps = are_many != has_any;
        if needs_jumps && self.predecessors.is_none() {
            if self.spare_passes > 0 {
                self.spare_passes -= 1;
                are_many = has_any;
            } else {
                self.find_predecessors()?;
            }
        }
        let leads_to_many = |next: [bool; 2]| (next[0] && are_many[0]) || (next[1] && are_many[1]);
        let takes_all_nodes = self.turns.map(leads_to_many);
        if takes_all_nodes.contains(&true) {
            self.candidates.extend(new_nodes.filter(|&node| takes_all_nodes[mover(node)]));
        }
        for node in self.gainers.drain(..) {
            if let Some(predecessors) = self.predecessors.as_ref().filter(|_| !are_many[mover(node)]) {
                self.candidates.extend_from_slice(predecessors.of_node(node as usize));
            }
        }
        // The nodes of a pass are in order already, and the stable sort merges such runs.
        self.candidates.sort();
        self.candidates.dedup();
        Ok(())
    }
}

impl Attractor {
    pub fn new(aim: Aim, has_distances: bool, piece: &Piece, budget: &Budget) -> Self {
        let distances = has_distances.then(|| Distances::new(piece.places, budget.lease()));
        Self {
            aim,
            places: piece.places,
            words: piece.words(),
            members: Vec::new(),
            distances,
            lease: budget.lease(),
        }
    }

    pub fn is_for(&self, aim: Aim, has_distances: bool) -> bool {
        self.aim == aim && self.distances.is_some() == has_distances
    }

    pub fn has(&self, node: usize, place: usize) -> bool {
        self.members[node * self.words + place / 64] >> (place % 64) & 1 == 1
    }

    /// The distance of a member.
    pub fn distance(&self, node: usize, place: usize) -> usize {
        let distances = self.distances.as_ref().expect("this attractor keeps its distances");
        distances.get(node, place) as usize
    }

    /// Analyses the nodes that have been added to `graph`. No earlier node has a move to them, so those stay as they are.
    pub fn extend(&mut self, graph: &GameGraph, budget: &Budget) -> Result<()> {
        let first = self.members.len() / self.words;
        let added = graph.len() - first;
        if added == 0 {
            return Ok(());
        }
        let mut working_memory = budget.lease();
        working_memory.grow(added * (WORKING_BYTES_PER_NODE + 8 * self.words))?;
        self.lease.grow(added * self.words * size_of::<u64>())?;
        self.members.resize(graph.len() * self.words, 0);

        let mut growth = Growth {
            graph,
            predecessors: None,
            spare_passes: budget.tuning().passes_before_predecessors,
            turns: graph.turns(first),
            lease: working_memory,
            first,
            all_places: graph.piece.all_places(),
            distance: 0,
            candidates: (first as u32..graph.len() as u32).collect(),
            hopeless_moves: vec![0; added],
            gainers: Vec::new(),
            gains: Vec::new(),
        };
        // Nearly every game needs one word or two, and the loops over words vanish where that is a constant.
        match self.words {
            1 => self.grow(&mut growth, 1, budget),
            2 => self.grow(&mut growth, 2, budget),
            words => self.grow(&mut growth, words, budget),
        }
    }

    #[inline(always)]
    fn grow(&mut self, growth: &mut Growth<'_>, words: usize, budget: &Budget) -> Result<()> {
        let mut rejoining = self.take_out_earlier_options(growth)?;
        let mut set = vec![0; words];
        loop {
            if let Some(distances) = &mut self.distances {
                distances.make_room(growth.graph.len(), growth.distance)?;
            }

            // 1. See which places of the candidates join. Later nodes tend to be nearer to the ends, so they go first,
            // unless rounds are kept apart. The order then does not matter, and memory is read faster forwards.
            if self.distances.is_none() {
                growth.candidates.reverse();
            }
            for index in 0..growth.candidates.len() {
                budget.check()?;
                let node = growth.candidates[index];
                if !self.find_gain(growth, node as usize, &mut set[..words]) {
                    continue;
                }
                growth.gainers.push(node);
                if self.distances.is_some() {
                    growth.gains.extend_from_slice(&set[..words]);
                } else {
                    // Without distances the rounds need not be kept apart, and fewer are then needed.
                    self.admit(node as usize, &set[..words], growth.distance);
                }
            }
            while let Some(member) = rejoining.pop_if(|member| member.distance == growth.distance) {
                set.fill(0);
                set[member.place / 64] = 1 << (member.place % 64);
                growth.gainers.push(member.node as u32);
                growth.gains.extend_from_slice(&set);
            }

            // 2. Let in those that have waited, and go on to the next round in which anything can happen.
            for (&node, gain) in growth.gainers.iter().zip(growth.gains.chunks_exact(words)) {
                self.admit(node as usize, gain, growth.distance);
            }
            growth.gains.clear();
            growth.next_round()?;
            growth.distance = match rejoining.last() {
                _ if !growth.candidates.is_empty() => growth.distance + 1,
                Some(next) => next.distance,
                None => return Ok(()),
            };
        }
    }

    /// Where distances are kept, empties the earlier nodes that new ones move to, and gives their members, farthest first.
    fn take_out_earlier_options(&mut self, growth: &mut Growth<'_>) -> Result<Vec<Rejoining>> {
        let mut rejoining = Vec::new();
        if self.distances.is_none() || growth.first == 0 {
            return Ok(rejoining);
        }
        growth.find_predecessors()?;
        let earlier_options = growth.predecessors.iter().flat_map(|found| &found.earlier_options);
        for node in earlier_options.dedup().map(|&node| node as usize) {
            for place in (0..self.places).filter(|&place| self.has(node, place)) {
                rejoining.push(Rejoining { distance: self.distance(node, place) as u32, node, place });
            }
            self.members[node * self.words..][..self.words].fill(0);
        }
        rejoining.sort_unstable_by_key(|member| Reverse(member.distance));
        Ok(rejoining)
    }

    /// For `WORDS` words of a set from `word` on: the places at which some of `options` is a member, or else is not one.
    #[inline(always)]
    fn union<const WORDS: usize>(&self, options: &[u32], word: usize, all: &[u64], of_members: bool) -> [u64; WORDS] {
        let words = all.len();
        let all: [u64; WORDS] = std::array::from_fn(|at| all[word + at]);
        let flipped = if of_members { [0; WORDS] } else { all };
        let mut union = [0; WORDS];
        for chunk in options.chunks(OPTIONS_PER_TEST) {
            for &option in chunk {
                let members = &self.members[option as usize * words + word..][..WORDS];
                union = std::array::from_fn(|at| union[at] | members[at] ^ flipped[at]);
            }
            if union == all {
                break;
            }
        }
        union
    }

    /// Sets `gain` to the places at which `node` belongs but is not yet a member, and says whether there are any.
    #[inline(always)]
    fn find_gain(&self, growth: &mut Growth<'_>, node: usize, gain: &mut [u64]) -> bool {
        let words = gain.len();
        let graph = growth.graph;
        let all = &growth.all_places[..words];
        let members = |node: usize| &self.members[node * words..][..words];
        let open = graph.open(node, words);
        // The ends join in the first round, so after that only the open places can.
        if growth.distance > 0 && is_subset(open, members(node)) {
            return false;
        }
        let is_own_turn = graph.mover(node) == self.aim.player;

        let hopeless = &mut growth.hopeless_moves[node - growth.first];
        if !is_own_turn {
            let untested = &graph.options(node..node + 1)[*hopeless as usize..];
            *hopeless += untested.iter().take_while(|&&option| members(option as usize) == all).count() as u32;
        }

        // The player looks for a move into the attractor, and the opponent for one that stays out.
        let has_good_move = &mut *gain;
        has_good_move.fill(0);
        for (step, options) in graph.runs(node, *hopeless as usize) {
            let step = &graph.piece.steps[step as usize];
            let entrances = if step.is_hindered { graph.entrances(node, words) } else { all };
            for word in (0..words).step_by(2) {
                if word + 1 < words {
                    let [low, high] = self.union(options, word, all, is_own_turn);
                    step.add_sources(word, low & entrances[word], has_good_move);
                    step.add_sources(word + 1, high & entrances[word + 1], has_good_move);
                } else {
                    let [targets] = self.union(options, word, all, is_own_turn);
                    step.add_sources(word, targets & entrances[word], has_good_move);
                }
            }
            if is_subset(open, has_good_move) {
                break;
            }
        }

        let won = graph.won(node, self.aim.player, words);
        let lost = graph.won(node, self.aim.player.opponent(), words);
        for word in 0..words {
            let by_ending = if self.aim.accepts_draws {
                all[word] & !open[word] & !lost[word]
            } else {
                won[word]
            };
            let by_moves = open[word] & if is_own_turn { gain[word] } else { !gain[word] };
            gain[word] = (by_ending | by_moves) & !members(node)[word];
        }
        gain.iter().any(|&word| word != 0)
    }

    #[inline(always)]
    fn admit(&mut self, node: usize, gain: &[u64], distance: u32) {
        for (word, &gained) in gain.iter().enumerate() {
            self.members[node * gain.len() + word] |= gained;
        }
        if let Some(distances) = &mut self.distances {
            distances.set(node, gain, distance);
        }
    }
}

#[inline(always)]
fn is_subset(set: &[u64], other: &[u64]) -> bool {
    set.iter().zip(other).all(|(set, other)| set & !other == 0)
}
