//! Retrograde analysis of a `Factored` game, with all the places of its piece in one word.
//!
//! The kernel's driver numbers each position, and needs over 100 bytes for it. Three cops on 60 vertices have 52 million
//! positions, and here they take about 3 bytes each.

use crate::base::{Bits, Budget, Error, Lease, Result, limits};
use crate::cgt::Player;
use crate::ground::classes::Factored;
use crate::ground::packed::{Assembler, Layout, Row, Side, split_guards};
use crate::ground::{Ending, Variable};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Fate, Neighborhoods};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::ops::ControlFlow;

/// The words of a state of the other variables.
const WORDS: usize = 2;
/// States are listed, and their memory leased, this many at a time.
const BATCH: usize = 4_096;
/// Well below the truth, since parity may keep the pieces from standing in every way.
const LEAST_BYTES_PER_STATE: f64 = 64.0;
const NEVER: u32 = u32::MAX;

pub trait Pursuit: Send {
    /// The fate of the state with these codes. Its `moves` are found only if they are `wanted`.
    fn fate(&mut self, codes: &[usize], first: Player, wants_moves: bool, budget: &Budget) -> Result<Fate>;
}

/// `endless` wins a game that never ends. Gives `None` if a state is too wide.
pub fn pursuit(game: Factored, endless: Option<Player>, budget: &Budget) -> Result<Option<Box<dyn Pursuit>>> {
    mark("pursuit");
    if let Some(states) = game.size_if_independent() {
        let refusal =
            |error: Error| error.with_note(format!("the pieces of this game can stand in about {states:.0e} ways"));
        budget.afford((states * LEAST_BYTES_PER_STATE) as usize).map_err(refusal)?;
    }
    Ok(match game.rest.terms.size(game.piece) {
        _ if Layout::of(&game.rest).words > WORDS => None,
        ..=64 => Some(Box::new(Analysis::<1>::new(game, endless, budget)?)),
        _ => Some(Box::new(Analysis::<4>::new(game, endless, budget)?)),
    })
}

/// What a move does to the piece, read backwards.
struct Step<const WIDTH: usize> {
    may_stay: bool,
    sources: Option<Neighborhoods<WIDTH>>,
}

/// A state of the other variables.
struct Node<const WIDTH: usize> {
    mover: Player,
    /// The places of the piece at which the game goes on, at which Left has won, and at which Right has.
    open: Bits<WIDTH>,
    won: [Bits<WIDTH>; 2],
    /// Where its moves end in the list of all.
    moves_end: usize,
}

/// The positions from which `player` can force an end that they win, or with `takes_draws` one that they do not lose.
struct Attractor<const WIDTH: usize> {
    player: Player,
    takes_draws: bool,
    /// For each node that has been analysed.
    members: Vec<Bits<WIDTH>>,
    /// For each of those and each place, if they have been asked for.
    distances: Vec<u32>,
}

struct Analysis<const WIDTH: usize> {
    piece: Variable,
    places: usize,
    layout: Layout,
    registers: Vec<u64>,
    sides: [(Side<WORDS>, Vec<Step<WIDTH>>); 2],
    ends: Vec<(Row, Ending)>,
    states: IndexSet<[u64; WORDS], FxBuildHasher>,
    nodes: Vec<Node<WIDTH>>,
    /// The node that each move leads to, and the move's index on its side.
    moves: Vec<(u32, u32)>,
    attractors: Vec<Attractor<WIDTH>>,
    /// Who wins where no attractor reaches.
    endless: Option<Player>,
    lease: Lease,
}

fn narrowed<const WIDTH: usize>(words: &[u64]) -> Bits<WIDTH> {
    Bits(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
}

impl<const WIDTH: usize> Analysis<WIDTH> {
    fn new(
        Factored { piece, mut rest, steps, ends }: Factored,
        endless: Option<Player>,
        budget: &Budget,
    ) -> Result<Self> {
        let guards = Player::BOTH.map(|player| split_guards(&mut rest, player));
        let (layout, places, mut lease) = (Layout::of(&rest), rest.terms.size(piece), budget.lease());
        let moving = steps.iter().filter(|step| !step.sources.is_empty()).count();
        lease.grow(moving * Neighborhoods::<WIDTH>::table_bytes(places))?;
        let mut code = Assembler::new(&rest.terms, &layout.fields, WORDS, budget);
        let sides = Player::BOTH.map(|player| {
            let own = rest.moves.iter().zip(&steps).filter(|(listed, _)| listed.is_for(player)).map(|(_, step)| {
                let sources = step.sources.iter().map(|sources| narrowed(&sources.0)).collect_vec();
                Step {
                    may_stay: step.may_stay,
                    sources: (!sources.is_empty()).then(|| Neighborhoods::with_tables(sources)),
                }
            });
            (Side::new(&rest, player, &guards[player as usize], &mut code), own.collect())
        });
        let ends = ends.iter().map(|(conditions, ending)| (Row::new(conditions, &mut code), *ending)).collect_vec();

        lease.grow(code.tables.bytes().ok_or_else(|| budget.out_of_memory())?)?;

        // The winner of endless play needs no attractor to win, only to tell how soon.
        let may_draw = ends.iter().any(|end| end.1 == Ending::Draw);
        let first = endless.map_or(Player::Left, Player::opponent);
        let aims = [(first, false), (first.opponent(), false)]
            .into_iter()
            .chain(endless.filter(|_| may_draw).map(|_| (first, true)));
        let attractor =
            |(player, takes_draws)| Attractor { player, takes_draws, members: Vec::new(), distances: Vec::new() };
        let (registers, attractors) = (vec![0; code.registers], aims.map(attractor).collect());
        let (states, nodes, moves) = Default::default();
        Ok(Self { piece, places, layout, registers, sides, ends, states, nodes, moves, attractors, endless, lease })
    }

    /// Numbers the states that `root` reaches, and lists their moves.
    fn explore(&mut self, root: [u64; WORDS], budget: &Budget) -> Result<usize> {
        // A list may have room for twice what it holds.
        let per_state = 2 * (size_of::<Node<WIDTH>>() + size_of::<[u64; WORDS]>() + 16) + 3 * size_of::<Bits<WIDTH>>();
        let root = self.states.insert_full(root).0;
        while self.nodes.len() < self.states.len() {
            let (states, moves) = (self.states.len(), self.moves.len());
            for index in self.nodes.len()..states.min(self.nodes.len() + BATCH) {
                self.add_node(self.states[index]);
            }
            budget.check()?;
            budget.count_positions(((self.states.len() - states) * self.places) as u64);
            let added = limits::CYCLIC_STATES.admit(self.states.len())? - states;
            self.lease.grow(added * per_state + 2 * size_of_val(&self.moves[moves..]))?;
        }
        Ok(root)
    }

    fn add_node(&mut self, state: [u64; WORDS]) {
        let mover = if self.layout.turn.read(&state) == 0 { Player::Left } else { Player::Right };
        let (mut open, mut won) = (Bits::below(self.places as u32), [Bits::EMPTY; 2]);
        for (conditions, ending) in &self.ends {
            let ended = open & narrowed(conditions.of(&mut self.registers, &state));
            open &= !ended;
            match *ending {
                Ending::WonBy(winner) => won[winner as usize] |= ended,
                Ending::MoverWins => won[mover as usize] |= ended,
                Ending::MoverLoses | Ending::NoMoves => won[mover.opponent() as usize] |= ended,
                Ending::Draw | Ending::Fault => {}
            }
        }
        let side = &self.sides[mover as usize].0;
        if !open.is_empty() {
            side.enter(&mut self.registers, &state);
            let _: ControlFlow<()> = side.each_successor(&mut self.registers, &state, |mut next| {
                self.layout.turn.write(&mut next.state, if next.again { mover } else { mover.opponent() } as u64);
                self.moves.push((self.states.insert_full(next.state).0 as u32, next.id));
                ControlFlow::Continue(())
            });
        }
        self.nodes.push(Node { mover, open, won, moves_end: self.moves.len() });
    }

    /// The places at which a node belongs to an attractor, given `members` for the nodes that it leads to.
    #[inline(always)]
    fn attracted(&self, attractor: &Attractor<WIDTH>, members: &[Bits<WIDTH>], index: usize) -> Bits<WIDTH> {
        let (node, all) = (&self.nodes[index], Bits::below(self.places as u32));
        let (is_own, steps) = (node.mover == attractor.player, &self.sides[node.mover as usize].1);
        // The player looks for a move into the attractor, and the opponent for one that stays out.
        let mut has_move = Bits::EMPTY;
        for &(option, id) in
            &self.moves[index.checked_sub(1).map_or(0, |before| self.nodes[before].moves_end)..node.moves_end]
        {
            let (step, wanted) =
                (&steps[id as usize], if is_own { members[option as usize] } else { all & !members[option as usize] });
            has_move |= if step.may_stay { wanted } else { Bits::EMPTY };
            has_move |= step.sources.as_ref().map_or(Bits::EMPTY, |sources| sources.around(wanted));
        }
        let lost = node.won[attractor.player.opponent() as usize];
        let ended = if attractor.takes_draws { all & !node.open & !lost } else { node.won[attractor.player as usize] };
        ended | node.open & if is_own { has_move } else { !has_move }
    }

    /// Extends an attractor to the new nodes. Each result is used at once, which takes fewer rounds.
    fn complete(&mut self, which: usize, budget: &Budget) -> Result<()> {
        let mut members = std::mem::take(&mut self.attractors[which].members);
        let (first, mut has_grown) = (members.len(), true);
        members.resize(self.nodes.len(), Bits::EMPTY);
        while std::mem::take(&mut has_grown) {
            for index in (first..members.len()).rev() {
                budget.check()?;
                let attracted = self.attracted(&self.attractors[which], &members, index);
                has_grown |= std::mem::replace(&mut members[index], attracted) != attracted;
            }
        }
        self.attractors[which].members = members;
        Ok(())
    }

    /// Builds an attractor again one move at a time, which gives the distances.
    fn measure(&mut self, which: usize, budget: &Budget) -> Result<()> {
        let (attractor, count) = (&self.attractors[which], self.nodes.len() * self.places);
        if attractor.distances.len() == count {
            return Ok(());
        }
        self.lease
            .grow((count - attractor.distances.len()) * size_of::<u32>() + 2 * size_of_val(&attractor.members[..]))?;
        let mut distances = vec![NEVER; count];
        let (mut members, mut distance) = (vec![Bits::EMPTY; self.nodes.len()], 0);
        while members != attractor.members {
            let before = members.clone();
            for (index, found) in
                members.iter_mut().enumerate().filter(|(index, found)| **found != attractor.members[*index])
            {
                budget.check()?;
                *found = self.attracted(attractor, &before, index);
                (*found & !before[index]).each(|place| distances[index * self.places + place as usize] = distance);
            }
            distance += 1;
        }
        self.attractors[which].distances = distances;
        Ok(())
    }
}

impl<const WIDTH: usize> Pursuit for Analysis<WIDTH> {
    fn fate(&mut self, codes: &[usize], first: Player, wants_moves: bool, budget: &Budget) -> Result<Fate> {
        let (mut root, place) = (self.layout.pack(codes), codes[self.piece]);
        self.layout.turn.write(&mut root, first as u64);
        let root = self.explore(root, budget)?;
        for which in 0..self.attractors.len() {
            let Attractor { player, takes_draws, .. } = self.attractors[which];
            if Some(player) == self.endless && !wants_moves {
                continue;
            }
            self.complete(which, budget)?;
            if self.attractors[which].members[root].has(place as u32) {
                let moves = wants_moves.then(|| self.measure(which, budget)).transpose()?;
                let moves = moves.map(|()| self.attractors[which].distances[root * self.places + place] as usize);
                return Ok(Fate { winner: (!takes_draws).then_some(player), moves });
            }
        }
        Ok(Fate { winner: self.endless, moves: None })
    }
}
