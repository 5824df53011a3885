//! A part whose state is one word and whose few moves take fixed amounts. The moves that fit are then a bit set.

use super::packed::{Field, PackedPart};
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Result};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, Space, Trial, WinSpace};

type Moves = Bits<2>;
/// How often each move has won lately.
pub type History = [f32; MOST_MOVES];

const MOST_MOVES: usize = 128;
const LARGEST_AMOUNT: u64 = 255;
const RANKS_PER_REPLY: f32 = 256.0;

pub struct FixedMoves {
    moves: Vec<FixedMove>,
    slots: Vec<FixedSlot>,
}

struct FixedMove {
    /// What it subtracts from the word.
    amount: u64,
    /// How many elements that is.
    size: u64,
    slots: Vec<usize>,
}

struct FixedSlot {
    field: Field,
    /// For each level up to the largest amount, the moves that it can pay for.
    allowed: Vec<Moves>,
    /// The moves that take from it, unless the states depend on it.
    users: Option<Moves>,
}

impl FixedMoves {
    pub fn of(packed: &PackedPart) -> Option<Self> {
        let is_fixed = packed
            .moves
            .iter()
            .flatten()
            .all(|cut| cut.least == cut.most && cut.most <= LARGEST_AMOUNT);
        if packed.words > 1 || packed.moves.len() > MOST_MOVES || !is_fixed {
            return None;
        }
        mark("fixed moves");
        let slots = packed.slots.iter().enumerate().map(|(index, slot)| {
            let amounts = packed
                .moves
                .iter()
                .map(|cuts| cuts.iter().find(|cut| cut.slot == index).map_or(0, |cut| cut.most));
            let taking = |most: u64| {
                (0..)
                    .zip(amounts.clone())
                    .filter(|taken| taken.1 <= most)
                    .map(|taken| taken.0)
                    .collect()
            };
            let allowed: Vec<Moves> = (0..=amounts.clone().fold(0, u64::max)).map(taking).collect();
            FixedSlot {
                field: slot.field,
                users: (!slot.is_constrained).then_some(!allowed[0]),
                allowed,
            }
        });
        let moves = packed.moves.iter().map(|cuts| FixedMove {
            amount: cuts.iter().fold(0, |word, cut| word | packed.amount_in_word(cut)),
            size: cuts.iter().map(|cut| cut.most).sum(),
            slots: cuts.iter().map(|cut| cut.slot).collect(),
        });
        Some(Self { moves: moves.collect(), slots: slots.collect() })
    }

    /// Empties each block that only moves outside `fitting` take from, since a move that does not fit never will. Gives
    /// the number of elements that this removes.
    #[inline(always)]
    fn empty_unused(&self, state: &mut [u64; 1], fitting: Moves) -> u64 {
        let before = *state;
        let mut removed = 0;
        for slot in self
            .slots
            .iter()
            .filter(|slot| slot.users.is_some_and(|users| !users.meets(fitting)))
        {
            removed += slot.field.get(&before).min(LARGEST_AMOUNT);
            slot.field.set(state, 0);
        }
        removed
    }
}

impl FixedSlot {
    #[inline(always)]
    fn allows(&self, state: u64) -> Moves {
        self.allowed[self.field.get(&[state]).min(self.allowed.len() as u64 - 1) as usize]
    }
}

pub struct FixedSpace<'a> {
    pub packed: &'a PackedPart,
    pub moves: &'a FixedMoves,
    pub budget: &'a Budget,
}

impl Space for FixedSpace<'_> {
    type State = u64;
    type Scratch = History;

    fn scratch(&self, _: &Budget) -> Result<History> {
        Ok([0.0; _])
    }

    fn identify(&self, name: &mut Digester) -> bool {
        self.packed.identify(name, self.budget)
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        1
    }

    #[inline(always)]
    fn key(&self, _: &mut History, &state: &u64, key: &mut [u64]) {
        key[0] = state;
    }

    #[inline(always)]
    fn learn(&self, history: &mut History, _: &u64, trial: Trial<'_, Self::State>) {
        let Trial { id, was_best: won, .. } = trial;
        history[id as usize] += 0.02 * (f32::from(won) - history[id as usize]);
    }
}

impl WinSpace for FixedSpace<'_> {
    #[inline(always)]
    fn options(&self, history: &mut History, &state: &u64, options: &mut Vec<Edge<u64>>) -> Result<Option<bool>> {
        let FixedMoves { moves, slots } = self.moves;
        let fitting = slots.iter().fold(!Moves::EMPTY, |moves, slot| moves & slot.allows(state));
        for id in fitting.members() {
            let chosen = &moves[id as usize];
            let mut option = [state - chosen.amount];
            if !self.packed.is_state(&option)? {
                continue;
            }
            let replies = chosen
                .slots
                .iter()
                .fold(fitting, |moves, &slot| moves & slots[slot].allows(option[0]));
            if replies.is_empty() {
                return Ok(Some(true));
            }
            let unused = if replies == fitting {
                0
            } else {
                self.moves.empty_unused(&mut option, replies)
            };
            self.packed.sort_twins(&mut option);
            let effort = replies.count() as f32 - 0.25 * (chosen.size + unused) as f32 - history[id as usize];
            options.push(Edge {
                rank: (effort * RANKS_PER_REPLY) as i32,
                ..Edge::to(option[0], id)
            });
        }
        Ok(None)
    }
}
