//! The search for boards with too many sticks to pack: long ones, and those with large heaps.
//!
//! It stays outside the kernel, which copies states and has keys of one width. A row of 6,000 vertices is solved over
//! 700 times as fast with it.
//!
//! It changes one array of heaps in place and keeps its own stack, so a move costs the same on a board of any size. A
//! key costs more, so it covers only the token's *zone*, its strongly connected component: play never returns to an
//! earlier zone, and has not touched a later one. In a large zone, keys are made only where they can pay.

use super::arena::{Arena, Sites, Step};
use super::{Aim, LimitedSearcher, Probe, Searcher};
use crate::base::{Budget, Lease, Result};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::mex_of;
use crate::solve::kernel::table::{EntrySize, Key, Table};
use petgraph::graph::{DiGraph, NodeIndex};

const BATCH: u64 = 1_024;
/// About what the arrays below take for each place, site and step.
const BYTES_PER_ITEM: usize = 24;

pub struct UnpackedSearch {
    words_always_keyed: usize,
    aim: Aim,
    /// Zones are numbered so that play goes from higher to lower.
    zone_of_place: Vec<u32>,
    zone_of_site: Vec<u32>,
    /// The bit of its zone's keys at which each site's heap starts.
    offsets: Vec<usize>,
    /// Each zone's keys have two to this power words, and go in the table with this index.
    width_classes: Vec<u8>,
    tables: Vec<Table>,
    /// The heaps that were first loaded, which the tables assume in later zones.
    untouched: Vec<u32>,
    heaps: Vec<u32>,
    was_visited: Vec<bool>,
    is_flooded: Vec<bool>,
    flooded: Vec<u32>,
    key: Vec<u64>,
    positions: u64,
    _lease: Lease,
}

/// A position on the path, and the move from it that is being searched.
struct Frame {
    token: u32,
    /// The index of the step, and what its site held before the move.
    step: u32,
    held: u32,
    is_keyed: bool,
    /// Where the nimbers of its options start on their stack.
    first_value: usize,
    started: u64,
}

impl UnpackedSearch {
    pub fn new(arena: &Arena, aim: Aim, budget: &Budget) -> Result<Self> {
        mark("unpacked");
        let places = arena.places().len();
        let mut lease = budget.lease();
        lease.grow((places + arena.heaps.len() + arena.steps().count()).saturating_mul(BYTES_PER_ITEM))?;
        let (zone_of_place, zones) = zones(arena);
        budget.check()?;
        let mut zone_of_site = if arena.sites == Sites::Arrivals {
            zone_of_place.clone()
        } else {
            vec![0; arena.heaps.len()]
        };
        if arena.sites != Sites::Arrivals {
            for (from, step) in arena.steps() {
                zone_of_site[step.site as usize] = zone_of_place[from as usize];
            }
        }

        // A key starts with the token. No heap lies across two words.
        let mut lengths = vec![u32::BITS as usize; zones];
        let offsets = arena.heaps.iter().zip(&zone_of_site).map(|(heap, &zone)| {
            let length = &mut lengths[zone as usize];
            let bits = (u32::BITS - heap.leading_zeros()) as usize;
            let offset = if *length % 64 + bits > 64 {
                length.next_multiple_of(64)
            } else {
                *length
            };
            *length = offset + bits;
            offset
        });
        let offsets = offsets.collect();
        let width_classes: Vec<u8> = lengths
            .iter()
            .map(|bits| bits.div_ceil(64).next_power_of_two().ilog2() as u8)
            .collect();
        let tables = (0..=width_classes.iter().copied().max().unwrap_or(0))
            .map(|class| Table::new(1 << class, EntrySize::Bits32, budget));
        Ok(Self {
            aim,
            words_always_keyed: budget.tuning().words_always_keyed,
            zone_of_place,
            zone_of_site,
            offsets,
            tables: tables.collect(),
            width_classes,
            untouched: Vec::new(),
            heaps: Vec::new(),
            was_visited: vec![false; places],
            is_flooded: vec![false; places],
            flooded: Vec::new(),
            key: Vec::new(),
            positions: 0,
            _lease: lease,
        })
    }

    /// The nimber, or where only the outcome is wanted, 0 for P and 1 for N.
    fn value(&mut self, arena: &Arena, probe: &Probe, allowance: u64, budget: &Budget) -> Result<Option<u32>> {
        let swap =
            |heaps: &mut [u32], (site, heap): (u32, u32)| (site, std::mem::replace(&mut heaps[site as usize], heap));
        let before: Vec<(u32, u32)> = probe.changes.iter().map(|&change| swap(&mut self.heaps, change)).collect();
        let started = self.positions;
        let value = self.search(arena, probe.token, allowance, budget);
        budget.count_positions((self.positions - started) % BATCH);
        for change in before.into_iter().rev() {
            swap(&mut self.heaps, change);
        }
        value
    }

    /// After an error the heaps are left as they were in mid-search, until the next `load`.
    fn search(&mut self, arena: &Arena, root: u32, allowance: u64, budget: &Budget) -> Result<Option<u32>> {
        let started = self.positions;
        let frame =
            |token, is_keyed, first_value, started| Frame { token, step: 0, held: 0, is_keyed, first_value, started };
        let mut path = vec![frame(root, false, 0, started)];
        let mut values = Vec::new();
        let mut lease = budget.lease();
        let mut leased = 0;
        loop {
            budget.check()?;
            let depth = path.len();
            let needed = path.capacity() * size_of::<Frame>() + values.capacity() * size_of::<u32>();
            if needed > leased {
                lease.grow(needed - std::mem::replace(&mut leased, needed))?;
            }
            let top = &mut path[depth - 1];
            let is_won = !self.aim.is_nimber && values[top.first_value..].last() == Some(&0);
            if let Some(to) = self.advance(arena, top, depth == 1, is_won) {
                let is_keyed = self.is_worth_a_key(arena, to);
                let table = is_keyed.then(|| self.make_key(arena, to));
                match table.and_then(|table| self.tables[table].get(Key::new(&self.key))) {
                    Some(known) => values.push(known as u32),
                    None => path.push(frame(to, is_keyed, values.len(), self.positions)),
                }
                continue;
            }

            let options = &values[top.first_value..];
            let value = match (options.is_empty(), self.aim.is_nimber) {
                (true, _) => u32::from(self.aim.is_misere),
                (false, true) => mex_of(options),
                (false, false) => u32::from(is_won),
            };
            self.positions += 1;
            if (self.positions - started).is_multiple_of(BATCH) {
                budget.count_positions(BATCH);
            }
            if top.is_keyed {
                let table = self.make_key(arena, top.token);
                self.tables[table].insert(Key::new(&self.key), value.into(), self.positions - top.started);
            }
            values.truncate(top.first_value);
            values.push(value);
            path.pop();
            if path.is_empty() {
                return Ok(Some(value));
            }
            if self.positions - started >= allowance {
                for frame in path.iter().rev() {
                    self.heaps[arena.steps_from(frame.token)[frame.step as usize].site as usize] = frame.held;
                }
                return Ok(None);
            }
        }
    }

    /// Replaces the frame's move by its next, the largest take first, and gives the place that the token is then on.
    fn advance(&mut self, arena: &Arena, frame: &mut Frame, is_root: bool, is_won: bool) -> Option<u32> {
        let steps = arena.steps_from(frame.token);
        if frame.held > 0 {
            let step = steps[frame.step as usize];
            let heap = &mut self.heaps[step.site as usize];
            *heap = if is_won { frame.held } else { *heap + 1 };
            if *heap < frame.held {
                return Some(step.to);
            }
            frame.step += 1;
        }
        let is_open = |&step: &Step| self.is_open(arena, frame.token, step, is_root);
        frame.step += steps[frame.step as usize..].iter().take_while(|_| !is_won).position(is_open)? as u32;
        let step = steps[frame.step as usize];
        frame.held = self.heaps[step.site as usize];
        self.heaps[step.site as usize] = if arena.takes_one { frame.held - 1 } else { 0 };
        Some(step.to)
    }

    fn is_open(&self, arena: &Arena, from: u32, step: Step, is_root: bool) -> bool {
        let may_stay = is_root || self.aim != Aim::OUTCOME;
        self.heaps[step.site as usize] > 0 && (may_stay || !arena.is_stay(from, step))
    }

    fn is_worth_a_key(&mut self, arena: &Arena, token: u32) -> bool {
        let was_visited = std::mem::replace(&mut self.was_visited[token as usize], true);
        let class = self.width_classes[self.zone_of_place[token as usize] as usize];
        let open = arena
            .steps_from(token)
            .iter()
            .filter(|&&step| self.is_open(arena, token, step, false));
        if 1 << class <= self.words_always_keyed {
            return true;
        }
        mark("wide zone");
        was_visited && open.take(2).map(|step| self.heaps[step.site as usize]).sum::<u32>() > 1
    }

    /// Writes the token and the heaps that it can reach in its zone into `key`, and gives the index of their table.
    fn make_key(&mut self, arena: &Arena, token: u32) -> usize {
        let zone = self.zone_of_place[token as usize];
        let class = usize::from(self.width_classes[zone as usize]);
        self.key.clear();
        self.key.resize(1 << class, 0);
        self.key[0] = u64::from(token);
        self.flooded.push(token);
        self.is_flooded[token as usize] = true;
        let mut next = 0;
        while let Some(&from) = self.flooded.get(next) {
            next += 1;
            for step in arena.steps_from(from) {
                let site = step.site as usize;
                let to = step.to as usize;
                if self.heaps[site] > 0 && self.zone_of_site[site] == zone {
                    self.key[self.offsets[site] / 64] |= u64::from(self.heaps[site]) << (self.offsets[site] % 64);
                    if self.zone_of_place[to] == zone && !std::mem::replace(&mut self.is_flooded[to], true) {
                        self.flooded.push(step.to);
                    }
                }
            }
        }
        for place in self.flooded.drain(..) {
            self.is_flooded[place as usize] = false;
        }
        class
    }
}

/// The zone of each place, and how many there are.
fn zones(arena: &Arena) -> (Vec<u32>, usize) {
    let mut graph = DiGraph::<(), ()>::default();
    for _ in arena.places() {
        graph.add_node(());
    }
    graph.extend_with_edges(
        arena
            .steps()
            .map(|(from, step)| (NodeIndex::from(from), NodeIndex::from(step.to))),
    );
    let components = petgraph::algo::kosaraju_scc(&graph);
    let mut zones = vec![0; arena.places().len()];
    for (component, zone) in components.iter().zip(0..) {
        for place in component.iter() {
            zones[place.index()] = zone;
        }
    }
    (zones, components.len())
}

impl LimitedSearcher for UnpackedSearch {
    fn has_nimber_within(
        &mut self,
        allowance: u64,
        arena: &Arena,
        probe: &Probe,
        nimber: u32,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let value = self.value(arena, probe, allowance, budget)?;
        Ok(value.map(|value| value == nimber))
    }
}

impl Searcher for UnpackedSearch {
    fn load(&mut self, heaps: &[u32], token: Option<u32>) -> bool {
        if self.untouched.is_empty() {
            self.untouched = heaps.to_vec();
        }
        self.heaps = heaps.to_vec();
        let zone = token.map_or(u32::MAX, |token| self.zone_of_place[token as usize]);
        // The tables hold for this position only if play can have led to it, leaving the later zones as they were.
        let is_untouched = |site: usize| heaps[site] == self.untouched[site];
        (0..heaps.len()).all(|site| is_untouched(site) || self.zone_of_site[site] >= zone)
    }

    fn has_nimber(&mut self, arena: &Arena, probe: &Probe, nimber: u32, budget: &Budget) -> Result<bool> {
        Ok(self.nimber(arena, probe, budget)? == nimber)
    }

    fn nimber(&mut self, arena: &Arena, probe: &Probe, budget: &Budget) -> Result<u32> {
        Ok(self
            .value(arena, probe, u64::MAX, budget)?
            .expect("no search has that many positions"))
    }

    fn positions(&self) -> u64 {
        self.positions
    }
}
