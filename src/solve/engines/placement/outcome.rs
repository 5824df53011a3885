//! Who wins a placement game.
//!
//! Small components are replaced by the sum of their values. The search ends a line as soon as `bounds.rs` shows that one player
//! is far enough ahead, and it tries first the moves that come nearest to that.

use super::board::PlacementBoard;
use super::bounds::{Bounds, KnownWorths};
use super::value::Catalog;
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Result};
use crate::cgt::{Canonical, Player};
use crate::solve::engines::small_sums::{BYTES_PER_SUM, MOVE, Margins, SmallSum, SmallSums};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, History, Interner, Space, Symmetries, Trial, TypicalWork, WinSearch, WinSpace};
use crate::solve::solver::Solver;
use crate::solve::store::OpenQuestion;
use std::sync::Arc;

/// The words of a key in the catalog of values, which is enough to describe a small component as a graph.
const VALUED_KEY_WORDS: usize = 4;

/// The merit of a move is the mover's lead after it, and these for each move that it leaves to either player.
const MERIT_PER_OWN_MOVE: i32 = MOVE / 8;
const MERIT_PER_OPPOSING_MOVE: i32 = -MOVE / 8;
/// What it adds that a move has always won of late.
const MERIT_OF_HISTORY: f32 = MOVE as f32;

/// This many of the best moves are ranked again by the replies to them.
const MOVES_LOOKED_INTO: usize = 6;
/// A reply that has this much less merit than another counts for 1/e as much.
const SPREAD_OF_REPLIES: f32 = MOVE as f32 / 2.0;

/// What the search keeps between questions.
pub struct Outcomes<const WORDS: usize> {
    search: WinSearch<Scratch<WORDS>>,
    symmetries: Option<Symmetries<WORDS>>,
    bounds: Bounds<WORDS>,
    numbers: Interner<Canonical>,
    largest_valued: u32,
    least_work_looked_into: f32,
    /// Whether keys are to go into a store, which takes one more word.
    is_stored: bool,
}

impl<const WORDS: usize> Outcomes<WORDS> {
    pub fn new(board: &PlacementBoard<WORDS>, budget: &Budget) -> Result<Self> {
        let symmetries = || Symmetries::of(&board.conflicts.near, &board.colors(Player::Left), budget);
        let is_stored = OpenQuestion::of(budget).is_some();
        Ok(Self {
            is_stored,
            search: WinSearch::with_key_words(WORDS + SmallSum::key_words(is_stored), budget),
            symmetries: board.is_undirected.then(symmetries).transpose()?,
            bounds: Bounds::new(board, budget)?,
            numbers: Interner::new(BYTES_PER_SUM, budget),
            largest_valued: budget.tuning().largest_valued_component as u32,
            least_work_looked_into: budget.tuning().least_work_looked_into as f32,
        })
    }

    pub fn has_cuts(&self) -> bool {
        self.bounds.has_cuts()
    }

    pub fn wins(
        &self,
        board: &PlacementBoard<WORDS>,
        open: Bits<WORDS>,
        small_sum: &Canonical,
        first: Player,
        solver: &Solver,
    ) -> Result<bool> {
        Catalog::with(board, VALUED_KEY_WORDS, solver, |catalog| {
            let sums = SmallSums {
                value_of: &|&component| catalog.value(board, component, solver),
                numbers: &self.numbers,
                solver,
                has_thermographs: self.has_cuts(),
            };
            let space = OutcomeSpace { board, kept: self, sums };
            let mut scratch = space.scratch(solver.budget())?;
            let small_sum = space.sums.of_value(&mut scratch.known.sums, small_sum.clone())?;
            let mut root = OutcomeState { open, small_sum, player: first };
            space.value_small_components(&mut scratch, &mut root, open)?;
            self.search.wins(&space, &root, solver.budget())
        })
    }
}

/// The sum of the components in `open` and the value of the small ones.
#[derive(Clone)]
struct OutcomeState<const WORDS: usize> {
    open: Bits<WORDS>,
    small_sum: Arc<SmallSum>,
    player: Player,
}

struct Scratch<const WORDS: usize> {
    known: KnownWorths<WORDS>,
    history: History,
    /// By the number of open moves.
    typical_work: TypicalWork,
}

struct OutcomeSpace<'a, const WORDS: usize> {
    board: &'a PlacementBoard<WORDS>,
    kept: &'a Outcomes<WORDS>,
    sums: SmallSums<'a, Bits<WORDS>>,
}

impl<const WORDS: usize> OutcomeSpace<'_, WORDS> {
    /// Moves the small components that meet `border` into the node's small sum.
    #[inline(always)]
    fn value_small_components(
        &self,
        scratch: &mut Scratch<WORDS>,
        node: &mut OutcomeState<WORDS>,
        border: Bits<WORDS>,
    ) -> Result<()> {
        let conflicts = &self.board.conflicts;
        let mut border = border & node.open;
        let mut large = Bits::EMPTY;
        while !border.is_empty() {
            let (component, is_whole) = conflicts.explore(node.open, border.least(), self.kept.largest_valued, large);
            border &= !component;
            if is_whole {
                node.open &= !component;
                node.small_sum = self.sums.add(&mut scratch.known.sums, &node.small_sum, component)?;
            } else {
                large |= component;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn margins(
        &self,
        scratch: &mut Scratch<WORDS>,
        open: Bits<WORDS>,
        beside: &SmallSum,
        player: Player,
    ) -> Result<Margins> {
        let beside = &beside.worth[player as usize];
        self.kept
            .bounds
            .margins((self.board, &self.sums), &mut scratch.known, open, beside, player)
    }

    /// How well `player` stands where these moves are open.
    #[inline(always)]
    fn merit(&self, open: Bits<WORDS>, margins: Margins, player: Player) -> i32 {
        let moves = |player: Player| (open & self.board.moves_of[player as usize]).count() as i32;
        margins.mean + MERIT_PER_OWN_MOVE * moves(player) + MERIT_PER_OPPOSING_MOVE * moves(player.opponent())
    }

    /// Lists an option, or else says true because the bounds show that it wins.
    #[inline(always)]
    fn offer(
        &self,
        scratch: &mut Scratch<WORDS>,
        option: OutcomeState<WORDS>,
        id: u32,
        options: &mut Vec<Edge<OutcomeState<WORDS>>>,
    ) -> Result<bool> {
        let mover = option.player.opponent();
        let margins = self.margins(scratch, option.open, &option.small_sum, mover)?;
        if margins.second >= 0 {
            mark("a win on sight");
            return Ok(true);
        }
        let history = MERIT_OF_HISTORY * scratch.history.merit(mover, id);
        let rank = -self.merit(option.open, margins, mover) - history as i32;
        options.push(Edge { rank, ..Edge::to(option, id) });
        Ok(false)
    }

    /// Ranks the best options again, by how many replies to each are left open by the bounds, and how good those are.
    #[inline(always)]
    fn look_into(&self, scratch: &mut Scratch<WORDS>, options: &mut [Edge<OutcomeState<WORDS>>]) -> Result<()> {
        mark("looked ahead");
        options.sort_by_key(|option| option.rank);
        let (best, rest) = options.split_at_mut(MOVES_LOOKED_INTO.min(options.len()));
        for option in rest {
            option.rank = i32::MAX;
        }
        for option in best {
            let OutcomeState { open, ref small_sum, player } = option.state;
            let mut weight = f32::MIN_POSITIVE;
            self.board.any_option(
                open,
                player,
                #[inline(always)]
                |_, open| {
                    let margins = self.margins(scratch, open, small_sum, player.opponent())?;
                    if margins.first <= 0 {
                        weight += (-self.merit(open, margins, player.opponent()) as f32 / SPREAD_OF_REPLIES).exp();
                    }
                    Ok(false)
                },
            )?;
            option.rank = (SPREAD_OF_REPLIES * weight.ln()) as i32;
        }
        Ok(())
    }
}

impl<const WORDS: usize> Space for OutcomeSpace<'_, WORDS> {
    type State = OutcomeState<WORDS>;
    type Scratch = Scratch<WORDS>;

    fn scratch(&self, budget: &Budget) -> Result<Scratch<WORDS>> {
        let moves = self.board.left_open_by.len();
        Ok(Scratch {
            known: KnownWorths::new(budget),
            history: History::new(moves + 1),
            typical_work: TypicalWork::new(moves + 1),
        })
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        WORDS + SmallSum::key_words(self.kept.is_stored)
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((&self.board.moves_of, &self.board.left_open_by));
        self.kept.is_stored
    }

    #[inline(always)]
    fn key(&self, _: &mut Scratch<WORDS>, node: &OutcomeState<WORDS>, key: &mut [u64]) {
        let mut open = node.open;
        if let Some(symmetries) = &self.kept.symmetries {
            open = symmetries.with_first_twins(open);
            // Late in a game, a position seldom meets its mirror image.
            if 3 * open.count() as usize > self.board.left_open_by.len() {
                open = symmetries.least_image(open);
            }
        }
        key[..WORDS].copy_from_slice(&open.0);
        node.small_sum.write_key(&mut key[WORDS..]);
        key[WORDS] |= node.player as u64;
    }

    #[inline(always)]
    fn learn(&self, scratch: &mut Scratch<WORDS>, node: &OutcomeState<WORDS>, trial: Trial<'_, Self::State>) {
        let Trial { id, was_best, work, .. } = trial;
        scratch.history.learn(node.player, id, if was_best { 1.0 } else { -1.0 });
        scratch.typical_work.learn(node.open.count() as usize, work);
    }
}

impl<const WORDS: usize> WinSpace for OutcomeSpace<'_, WORDS> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch<WORDS>,
        node: &OutcomeState<WORDS>,
        options: &mut Vec<Edge<OutcomeState<WORDS>>>,
    ) -> Result<Option<bool>> {
        // 1. The player may be far enough ahead already.
        if node.open.is_empty() {
            return Ok(Some(node.small_sum.value.outcome().favours(node.player)));
        }
        if self.margins(scratch, node.open, &node.small_sum, node.player)?.first > 0 {
            mark("far enough ahead");
            return Ok(Some(true));
        }

        // 2. List the moves on the board.
        let board = self.board;
        let player = node.player.opponent();
        let first = options.len();
        let has_won = board.any_option(
            node.open,
            node.player,
            #[inline(always)]
            |chosen, open| {
                let mut option = OutcomeState { open, small_sum: node.small_sum.clone(), player };
                self.value_small_components(scratch, &mut option, board.conflicts.around(node.open & !open))?;
                self.offer(scratch, option, chosen, options)
            },
        )?;
        if has_won {
            return Ok(Some(true));
        }

        // 3. Moves in the small sum share one id, which is past those of the moves on the board.
        let id = board.left_open_by.len() as u32;
        for small_sum in self.sums.options(&mut scratch.known.sums, &node.small_sum, node.player)?.iter() {
            let option = OutcomeState { open: node.open, small_sum: small_sum.clone(), player };
            if self.offer(scratch, option, id, options)? {
                return Ok(Some(true));
            }
        }

        // 4. Where a wrong move would cost much, look a move further.
        let work = scratch.typical_work.of(node.open.count() as usize);
        if work.is_none_or(|work| work >= self.kept.least_work_looked_into) {
            self.look_into(scratch, &mut options[first..])?;
        }
        Ok(None)
    }
}
