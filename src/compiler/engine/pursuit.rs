//! A `Factored` game for retrograde analysis: its states leave out the piece, whose places are all taken at once.

use crate::base::{Budget, Error, Lease, Result};
use crate::cgt::Player;
use crate::compiler::ground::classes::{Factored, PieceStep};
use crate::compiler::ground::packed::{Assembled, Assembler, Guards, Layout, Row, Side};
use crate::compiler::ground::{Ending, Variable};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{CyclicSpace, Fate, Listing, Piece, Retrograde, Step};
use itertools::Itertools;
use smallvec::SmallVec;
use std::ops::ControlFlow;

const WORDS: usize = 2;
/// Well below the truth, since parity may keep the pieces from standing in every way.
const LEAST_BYTES_PER_STATE: f64 = 64.0;

/// The variables other than the piece.
type State = [u64; WORDS];

pub struct Pursuit {
    piece: Variable,
    rules: PursuitRules,
    analysis: Retrograde<State>,
}

struct PursuitRules {
    layout: Layout,
    assembled: Assembled,
    /// The moves of each player, and for each of those the index of its step.
    sides: [(Side<WORDS>, Vec<u32>); 2],
    /// For each `ends` line, the places at which it holds.
    ends: Vec<(Row, Ending)>,
    /// The places that a hindered step may go to, if there is one.
    entrances: Option<Row>,
    _lease: Lease,
}

impl Pursuit {
    /// `endless` wins a game that never ends. Gives `None` if a state is too wide.
    pub fn new(mut game: Factored, endless: Option<Player>, budget: &Budget) -> Result<Option<Self>> {
        mark("pursuit");
        if let Some(states) = game.size_if_independent() {
            let refusal =
                |error: Error| error.with_note(format!("the pieces of this game can stand in about {states:.0e} ways"));
            budget.afford((states * LEAST_BYTES_PER_STATE) as usize).map_err(refusal)?;
        }
        let guards = Player::BOTH.map(|player| Guards::of(&mut game.rest, player, budget));
        let layout = Layout::of(&game.rest);
        if layout.words > WORDS {
            return Ok(None);
        }

        let mut code = Assembler::new(&game.rest.terms, &layout.fields, WORDS, budget);
        // Moves that leave the piece alone share one step, so that the analysis takes them together.
        let is_idle = |step: &PieceStep| step.may_stay && step.sources.is_empty();
        let first_idle = game.steps.iter().position(is_idle);
        let step_of = |index: usize| first_idle.filter(|_| is_idle(&game.steps[index])).unwrap_or(index) as u32;
        let sides = Player::BOTH.map(|player| {
            let own = game.rest.moves.iter().positions(|listed| listed.is_for(player));
            (Side::new(&game.rest, player, &guards[player as usize], &mut code), own.map(step_of).collect())
        });
        let ends = game
            .ends
            .iter()
            .map(|(conditions, ending)| (Row::new(conditions, &mut code), *ending))
            .collect();
        let entrances = (!game.entrances.is_empty()).then(|| Row::new(&game.entrances, &mut code));
        let assembled = code.assembled(budget);
        let mut lease = budget.lease();
        lease.grow(code.tables.bytes().ok_or_else(|| budget.out_of_memory())?)?;

        let places = game.rest.terms.size(game.piece);
        let piece = Piece {
            places,
            steps: game.steps.iter().map(|step| kernel_step(step, places)).collect(),
        };
        let rules = PursuitRules { layout, assembled, sides, ends, entrances, _lease: lease };
        Ok(Some(Self {
            piece: game.piece,
            rules,
            analysis: Retrograde::new(piece, endless, budget),
        }))
    }

    /// The fate of the position with these codes.
    pub fn fate(&mut self, codes: &[usize], first: Player, wants_moves: bool, budget: &Budget) -> Result<Fate> {
        let mut root = self.rules.layout.pack(codes);
        self.rules.layout.turn.write(&mut root, first as u64);
        self.analysis.fate(&self.rules, &root, codes[self.piece], wants_moves, budget)
    }
}

fn kernel_step(step: &PieceStep, places: usize) -> Step {
    let words = places.div_ceil(64);
    let rows: Vec<u64> = step.sources.iter().flat_map(|set| &set.0[..words]).copied().collect();
    let unhindered = Step::new(step.may_stay, &rows, words);
    if step.is_hindered { unhindered.hindered() } else { unhindered }
}

impl CyclicSpace<State> for PursuitRules {
    fn list(&self, states: &[State], listing: &mut Listing<State>, _: &Budget) -> Result<()> {
        let mut registers = self.assembled.registers();
        let mut turn = State::default();
        self.layout.turn.write(&mut turn, 1);
        for state in states {
            let mover = Player::BOTH[self.layout.turn.read(state) as usize];
            listing.add_state(mover);
            for (places, ending) in &self.ends {
                let winner = match *ending {
                    Ending::WonBy(winner) => Some(winner),
                    Ending::MoverWins => Some(mover),
                    Ending::MoverLoses | Ending::NoMoves => Some(mover.opponent()),
                    Ending::Draw => None,
                    Ending::Fault => unreachable!("a program that may fail is never factored"),
                };
                let places: SmallVec<[u64; 4]> = places.of(&mut registers, state).collect();
                listing.end_at(&places, winner);
            }
            if let Some(entrances) = &self.entrances {
                listing.add_entrances(entrances.of(&mut registers, state));
            }
            if listing.is_over() {
                continue;
            }
            let (side, steps) = &self.sides[mover as usize];
            side.enter(&mut registers, state);
            let _: ControlFlow<()> = side.each_successor(
                &mut registers,
                state,
                #[inline(always)]
                |next| {
                    let option = std::array::from_fn(|at| next.state[at] ^ if next.again { 0 } else { turn[at] });
                    listing.add_move(option, steps[next.id as usize]);
                    ControlFlow::Continue(())
                },
            );
        }
        Ok(())
    }
}
