//! The search for the winner of a partisan game that splits, with its small parts replaced by the sum of their values.

use super::ranking::RANKS_PER_MERIT;
use super::{CompiledSpace, Scratch, State};
use crate::base::digest::Digester;
use crate::base::{Budget, Result};
use crate::cgt::{Canonical, Player};
use crate::compiler::engine::game::PackedGame;
use crate::solve::engines::small_sums::{BYTES_PER_SUM, KnownSums, MOVE, SmallSum, SmallSums};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, Interner, Space, Trial, WinSearch, WinSpace};
use crate::solve::store::OpenQuestion;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// The id of every move in the small sum.
const IN_SMALL_SUM: u32 = u32::MAX;

/// A spare move in the small sum counts as much as one less for the opponent on the board, up to a thousand of them.
const RANKS_PER_WORTH: i32 = RANKS_PER_MERIT as i32 / MOVE;
const MOST_WORTH: i32 = 1_000 * MOVE;

/// What the search keeps between questions.
pub struct ValuedSearch<G: PackedGame> {
    search: WinSearch<ValuedScratch<G>>,
    numbers: Interner<Canonical>,
    is_stored: bool,
}

impl<G: PackedGame> ValuedSearch<G> {
    pub fn new(game: &G, budget: &Budget) -> Self {
        let is_stored = OpenQuestion::of(budget).is_some();
        Self {
            search: WinSearch::with_key_words(game.key_words() + SmallSum::key_words(is_stored), budget),
            numbers: Interner::new(BYTES_PER_SUM, budget),
            is_stored,
        }
    }

    pub fn wins(&self, board: &CompiledSpace<'_, G>, root: &G::Words, first: Player) -> Result<bool> {
        let run = board.run;
        let space = ValuedSpace {
            board,
            sums: SmallSums {
                value_of: &|part| board.searches.value(run, part),
                numbers: &self.numbers,
                solver: run.case.solver,
                has_thermographs: false,
            },
            largest_valued: run.budget.tuning().largest_valued_part as u32,
            is_stored: self.is_stored,
        };
        let small_sum = space.sums.of_value(&mut KnownSums::new(run.budget), Canonical::ZERO)?;
        self.search
            .wins(&space, &ValuedState { board: board.root(root, first), small_sum }, run.budget)
    }
}

#[derive(Clone)]
struct ValuedState<Words> {
    board: State<Words>,
    small_sum: Arc<SmallSum>,
}

struct ValuedScratch<G: PackedGame> {
    board: Scratch<G>,
    known: KnownSums<G::Words>,
    /// The small parts of one option.
    parts: Vec<G::Words>,
}

struct ValuedSpace<'a, G: PackedGame> {
    board: &'a CompiledSpace<'a, G>,
    sums: SmallSums<'a, G::Words>,
    largest_valued: u32,
    is_stored: bool,
}

impl<G: PackedGame> Space for ValuedSpace<'_, G> {
    type State = ValuedState<G::Words>;
    type Scratch = ValuedScratch<G>;

    fn scratch(&self, budget: &Budget) -> Result<ValuedScratch<G>> {
        Ok(ValuedScratch {
            board: self.board.scratch(budget)?,
            known: KnownSums::new(budget),
            parts: Vec::new(),
        })
    }

    fn identify(&self, name: &mut Digester) -> bool {
        self.is_stored && self.board.identify(name)
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.board.key_words() + SmallSum::key_words(self.is_stored)
    }

    #[inline(always)]
    fn key(&self, scratch: &mut ValuedScratch<G>, state: &Self::State, key: &mut [u64]) {
        let (of_board, of_sum) = key.split_at_mut(self.board.key_words());
        self.board.key(&mut scratch.board, &state.board, of_board);
        state.small_sum.write_key(of_sum);
    }

    fn learn(&self, scratch: &mut ValuedScratch<G>, state: &Self::State, trial: Trial<'_, Self::State>) {
        let Trial { id, option, was_best, work } = trial;
        if id != IN_SMALL_SUM {
            self.board
                .learn(&mut scratch.board, &state.board, Trial { id, option: &option.board, was_best, work });
        }
    }
}

impl<G: PackedGame> WinSpace for ValuedSpace<'_, G> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut ValuedScratch<G>,
        state: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<bool>> {
        let game = self.board.game;
        let mover = game.mover(&state.board.words);
        self.board.enter(&mut scratch.board, &state.board.words, mover)?;

        // 1. List the moves on the board. One that leaves only small parts is decided by their values.
        let ValuedScratch { board: Scratch { listing, probing, .. }, known, parts } = scratch;
        let mut is_winning = |mut option: Edge<State<G::Words>>| -> Result<bool> {
            let has_large_part = game.take_small_parts(probing, &mut option.state.words, self.largest_valued, parts);
            let mut small_sum = state.small_sum.clone();
            for part in parts.drain(..) {
                mark("valued a small part");
                small_sum = self.sums.add(known, &small_sum, part)?;
            }
            if !has_large_part {
                return Ok(!small_sum.value.outcome().favours(mover.opponent()));
            }
            options.push(Edge::to(ValuedState { board: option.state, small_sum }, option.id));
            Ok(false)
        };
        let mut has_won = Ok(false);
        _ = game.each_successor(
            listing,
            &state.board.words,
            mover,
            #[inline(always)]
            |next| {
                has_won = is_winning(self.board.edge(&state.board, next));
                if matches!(has_won, Ok(false)) { Continue(()) } else { Break(()) }
            },
        );
        if has_won? {
            return Ok(Some(true));
        }

        // 2. List those in the small sum.
        let mut board = state.board.clone();
        game.pass_turn(&mut board.words);
        for small_sum in self.sums.options(known, &state.small_sum, mover)?.iter() {
            options.push(Edge::to(ValuedState { board: board.clone(), small_sum: small_sum.clone() }, IN_SMALL_SUM));
        }
        Ok(None)
    }

    #[inline(always)]
    fn rank(&self, scratch: &mut ValuedScratch<G>, state: &Self::State, option: &Edge<Self::State>) -> i32 {
        let mover = self.board.game.mover(&state.board.words);
        let on_board =
            self.board
                .rank_of(&mut scratch.board, &state.board, &Edge::to(option.state.board.clone(), option.id));
        on_board
            - RANKS_PER_WORTH
                * option.state.small_sum.worth[mover as usize]
                    .untaxed()
                    .clamp(-MOST_WORTH, MOST_WORTH)
    }
}
