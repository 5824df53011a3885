//! Folds small pieces of a board that hang on the rest by at most two *ports*, vertices of one stick.
//!
//! Play that enters a piece has just emptied one port, and can leave only by emptying the other, for good. So in normal
//! play all that matters of a piece is who wins on entering it at each port, with the far port gone and with it there to
//! win by. Four tiny searches tell, and in 14 of the 16 cases at most two vertices then stand in for the piece.

use super::arena::{ABSENT, Arena, Sites, Step};
use super::{Aim, Probe, searcher};
use crate::base::{Budget, Result};
use crate::solve::kernel::marks::mark;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const MOST_STICKS_INSIDE: u32 = 12;

#[derive(Clone, Copy)]
struct Neighbor {
    place: u32,
    is_ahead: bool,
}

#[derive(Clone, Default)]
struct Piece {
    inside: Vec<u32>,
    ports: Vec<u32>,
    sticks: u32,
}

/// Whether the player who enters a piece at one port wins.
#[derive(Clone, Copy, Default)]
struct Entry {
    if_far_port_is_gone: bool,
    if_far_port_wins: bool,
}

struct Folder<'a> {
    budget: &'a Budget,
    /// Zero for a place that has been folded away.
    heaps: Vec<u32>,
    /// Both ends list an arc. Places that are gone are dropped from a list when it is next read.
    neighbors: Vec<Vec<Neighbor>>,
    /// The places that the next move can end on, about which questions will come.
    is_pinned: Vec<bool>,
    token: u32,
    /// A board built from gadgets has many pieces alike.
    solved: FxHashMap<Vec<u32>, [Entry; 2]>,
}

/// A smaller arena in which the position and its options keep their outcomes, with each place's new number.
pub fn fold(arena: &Arena, token: u32, budget: &Budget) -> Result<Option<(Arena, Vec<u32>)>> {
    let count = arena.heaps.len();
    budget.afford((count + arena.steps().count()).saturating_mul(48))?;
    let neighbors = vec![Vec::new(); count];
    let is_pinned = vec![false; count];
    let mut folder = Folder {
        budget,
        heaps: arena.heaps.clone(),
        neighbors,
        is_pinned,
        token,
        solved: FxHashMap::default(),
    };
    for (from, step) in arena.steps().filter(|&(from, step)| from != step.to) {
        folder.join(from, step.to);
    }
    for step in arena.steps_from(token).iter() {
        folder.is_pinned[step.to as usize] = true;
    }

    let mut seeds: Vec<u32> = arena.places().rev().collect();
    while let Some(seed) = seeds.pop() {
        budget.check()?;
        if folder.is_present(seed) {
            let mut largest = Piece::default();
            folder.grow(&mut vec![seed], &mut Piece::default(), &mut largest);
            if largest.sticks > 2 {
                let entries = folder.entries(&largest)?;
                if has_stand_in(entries) {
                    folder.replace(&largest, entries);
                    seeds.extend(largest.ports);
                } else {
                    mark("piece without a stand-in");
                }
            }
        }
    }
    let (folded, numbers) = folder.finish(arena);
    // Directed stand-ins cost an undirected board its pruning of leaves, so there they must gain much.
    let weight = if is_undirected(arena) && !is_undirected(&folded) { 2 } else { 1 };
    Ok((weight * folded.stick_count() < arena.stick_count()).then_some((folded, numbers)))
}

/// Where one side's way leads through `middle` to the far port and the other's needs an approach to `middle`, play
/// could turn back into that approach, which by then is a dead end and wins.
fn has_stand_in([one, other]: [Entry; 2]) -> bool {
    let are_opposite = |entry: Entry| entry.if_far_port_is_gone != entry.if_far_port_wins;
    !(are_opposite(one) && are_opposite(other) && one.if_far_port_wins != other.if_far_port_wins)
}

fn onto(place: u32) -> Step {
    Step { site: place, to: place }
}

fn is_undirected(arena: &Arena) -> bool {
    let leads_back = |(from, step): (u32, Step)| arena.steps_from(step.to).binary_search(&onto(from)).is_ok();
    arena
        .steps()
        .filter(|&(from, _)| arena.heaps[from as usize] > 0)
        .all(leads_back)
}

impl Folder<'_> {
    fn is_present(&self, place: u32) -> bool {
        self.heaps[place as usize] > 0 || place == self.token
    }

    fn join(&mut self, from: u32, to: u32) {
        self.neighbors[from as usize].push(Neighbor { place: to, is_ahead: true });
        self.neighbors[to as usize].push(Neighbor { place: from, is_ahead: false });
    }

    /// Makes each place in `met` that `piece` does not hold yet a port or an inner place, in every way that fits.
    fn grow(&mut self, met: &mut Vec<u32>, piece: &mut Piece, largest: &mut Piece) {
        let Some(&place) = met.get(piece.inside.len() + piece.ports.len()) else {
            if piece.sticks > largest.sticks {
                largest.clone_from(piece);
            }
            return;
        };
        let heap = self.heaps[place as usize];
        let known = met.len();
        if !piece.inside.is_empty() && piece.ports.len() < 2 && heap == u32::from(place != self.token) {
            piece.ports.push(place);
            self.grow(met, piece, largest);
            piece.ports.pop();
        }
        if place != self.token && !self.is_pinned[place as usize] && piece.sticks + heap <= MOST_STICKS_INSIDE {
            // Each place still to be met is a port or adds a stick.
            let room = (MOST_STICKS_INSIDE - piece.sticks - heap) as usize + piece.inside.len() + 3;
            if self.meet_neighbors(place, met, room) {
                piece.inside.push(place);
                piece.sticks += heap;
                self.grow(met, piece, largest);
                piece.sticks -= heap;
                piece.inside.pop();
            }
            met.truncate(known);
        }
    }

    /// Adds the neighbours of `place` to `met`, and says whether it then holds no more than `room`.
    fn meet_neighbors(&mut self, place: u32, met: &mut Vec<u32>, room: usize) -> bool {
        let mut index = 0;
        while let Some(&neighbor) = self.neighbors[place as usize].get(index).filter(|_| met.len() <= room) {
            if !self.is_present(neighbor.place) {
                self.neighbors[place as usize].swap_remove(index);
                continue;
            }
            if !met.contains(&neighbor.place) {
                met.push(neighbor.place);
            }
            index += 1;
        }
        met.len() <= room
    }

    fn replace(&mut self, piece: &Piece, entries: [Entry; 2]) {
        mark("folded piece");
        for &place in &piece.inside {
            self.heaps[place as usize] = 0;
            self.neighbors[place as usize] = Vec::new();
        }
        // Whoever wins with the far port gone does so by stepping onto `middle`, which both directions share.
        let middle = entries.iter().any(|entry| entry.if_far_port_is_gone).then(|| self.add_place());
        for (side, &near) in piece.ports.iter().enumerate() {
            let entry = entries[side];
            let far = piece.ports.get(1 - side).copied();
            match (middle, far) {
                (Some(middle), _) if entry.if_far_port_is_gone => {
                    self.join(near, middle);
                    if !entry.if_far_port_wins
                        && let Some(far) = far
                    {
                        self.join(middle, far);
                    }
                }
                (None, Some(far)) if entry.if_far_port_wins => self.join(near, far),
                // A plain arc would leave `middle` there for the reply, so this way uses it up.
                (Some(middle), Some(far)) if entry.if_far_port_wins => {
                    let approach = self.add_place();
                    for (from, to) in [(near, approach), (approach, middle), (middle, far)] {
                        self.join(from, to);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_place(&mut self) -> u32 {
        self.heaps.push(1);
        self.neighbors.push(Vec::new());
        self.is_pinned.push(false);
        self.heaps.len() as u32 - 1
    }

    fn entries(&mut self, piece: &Piece) -> Result<[Entry; 2]> {
        // The ports are places 0 and 1. Each place has a mask of those ahead of it.
        let local = |place: u32| {
            let inner = piece.inside.iter().position(|&inner| inner == place).map(|index| index + 2);
            inner.or_else(|| piece.ports.iter().position(|&port| port == place))
        };
        let mut ahead = vec![0_u32; piece.inside.len() + 2];
        for (&place, inner) in piece.inside.iter().zip(2..) {
            for neighbor in &self.neighbors[place as usize] {
                let Some(other) = local(neighbor.place) else { continue };
                let (from, to) = if neighbor.is_ahead { (inner, other) } else { (other, inner) };
                ahead[from] |= 1 << to;
            }
        }
        let heaps: Vec<u32> = [1, 1]
            .into_iter()
            .chain(piece.inside.iter().map(|&place| self.heaps[place as usize]))
            .collect();
        let description = [&heaps[..], &ahead].concat();
        if let Some(&entries) = self.solved.get(&description) {
            return Ok(entries);
        }

        let mut arena = Arena::new(Sites::Arrivals, heaps);
        for mask in ahead {
            arena.add_place(&mut (0..u32::BITS).filter(|to| mask >> to & 1 == 1).map(onto).collect());
        }
        let mut search = searcher(&arena, Aim::OUTCOME, self.budget)?;
        let mut entries = [Entry::default(); 2];
        for (near, entry) in entries.iter_mut().enumerate() {
            let mut wins = |far_heap: u32| -> Result<bool> {
                let token = near as u32;
                let mut heaps = arena.heaps.clone();
                heaps[near] = 0;
                heaps[1 - near] = far_heap;
                if !search.load(&heaps, Some(token)) {
                    search = searcher(&arena, Aim::OUTCOME, self.budget)?;
                    assert!(search.load(&heaps, Some(token)), "a new search serves its whole arena");
                }
                let root = Probe { token, changes: SmallVec::new() };
                Ok(!search.has_nimber(&arena, &root, 0, self.budget)?)
            };
            *entry = Entry { if_far_port_is_gone: wins(0)?, if_far_port_wins: wins(1)? };
        }
        self.solved.insert(description, entries);
        Ok(entries)
    }

    fn finish(&self, original: &Arena) -> (Arena, Vec<u32>) {
        let present: Vec<u32> = (0..self.heaps.len() as u32).filter(|&place| self.is_present(place)).collect();
        let mut numbers = vec![ABSENT; self.heaps.len()];
        for (&place, number) in present.iter().zip(0..) {
            numbers[place as usize] = number;
        }
        let mut arena = Arena::new(Sites::Arrivals, present.iter().map(|&place| self.heaps[place as usize]).collect());
        let mut steps = Vec::new();
        for &place in &present {
            let ahead = self.neighbors[place as usize]
                .iter()
                .filter(|neighbor| neighbor.is_ahead)
                .map(|neighbor| neighbor.place);
            let may_stay =
                original.places().contains(&place) && original.steps_from(place).binary_search(&onto(place)).is_ok();
            let open = ahead.chain(may_stay.then_some(place)).filter(|&to| self.heaps[to as usize] > 0);
            steps.extend(open.map(|to| onto(numbers[to as usize])));
            arena.add_place(&mut steps);
        }
        (arena, numbers)
    }
}
