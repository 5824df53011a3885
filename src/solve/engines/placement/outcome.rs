//! Who wins a placement game.
//!
//! Adding the values of all components would be exact, but the value of a large one can be enormous. So only small ones are
//! replaced by theirs, and the search carries that sum beside the large ones. It also counts moves: a player who is sure of
//! more than the opponent can ever make has won, as in Bullock's solver for Domineering.

use super::board::PlacementBoard;
use super::small_sum::{BYTES_PER_SUM, SmallSum, SmallSums};
use super::value::Catalog;
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Memo, Result};
use crate::cgt::{Canonical, Player};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, Interner, Space, Symmetries, WinSearch, WinSpace};
use crate::solve::solver::Solver;
use crate::solve::store::OpenQuestion;
use std::sync::Arc;

/// The words of a key in the catalog of values, which is enough to describe a small component as a graph.
const VALUED_KEY_WORDS: usize = 4;

/// What the search keeps between questions.
pub struct Outcomes<const WORDS: usize> {
    search: WinSearch<Scratch<WORDS>>,
    symmetries: Option<Symmetries<WORDS>>,
    numbers: Interner<Canonical>,
    largest_valued: u32,
    /// Whether keys are to go into a store, which takes one more word.
    is_stored: bool,
}

impl<const WORDS: usize> Outcomes<WORDS> {
    pub fn new(board: &PlacementBoard<WORDS>, budget: &Budget) -> Result<Self> {
        let symmetries = || Symmetries::of(&board.conflicts.near, &board.colors(Player::Left), budget);
        let is_stored = OpenQuestion::of(budget).is_some();
        Ok(Self {
            is_stored,
            search: WinSearch::with_key_words(WORDS + 1 + usize::from(is_stored), budget),
            symmetries: board.is_undirected.then(symmetries).transpose()?,
            numbers: Interner::new(BYTES_PER_SUM, budget),
            largest_valued: budget.tuning().largest_valued_component as u32,
        })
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
            let space = OutcomeSpace { board, kept: self, catalog, solver };
            let mut root = OutcomeState {
                open,
                small_sum: space.numbered(small_sum.clone())?,
                player: first,
            };
            space.value_small_components(&mut space.scratch(solver.budget())?, &mut root, open)?;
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

/// What counting moves says of the player to move.
enum Estimate {
    Decided(bool),
    /// How far ahead they seem. The option that leaves the opponent the least lead is tried first.
    Lead(i32),
}

struct Scratch<const WORDS: usize> {
    components: Memo<Bits<WORDS>, Arc<SmallSum>>,
    small_sums: SmallSums,
}

struct OutcomeSpace<'a, const WORDS: usize> {
    board: &'a PlacementBoard<WORDS>,
    kept: &'a Outcomes<WORDS>,
    catalog: &'a Catalog<WORDS>,
    solver: &'a Solver,
}

impl<const WORDS: usize> OutcomeSpace<'_, WORDS> {
    fn numbered(&self, value: Canonical) -> Result<Arc<SmallSum>> {
        SmallSum::of(value, &self.kept.numbers, self.solver.values())
    }

    /// Moves the small components that meet `border` into the node's small sum.
    #[inline(always)]
    fn value_small_components(
        &self,
        scratch: &mut Scratch<WORDS>,
        node: &mut OutcomeState<WORDS>,
        border: Bits<WORDS>,
    ) -> Result<()> {
        let mut border = border & node.open;
        while !border.is_empty() {
            let (component, is_whole) =
                self.board
                    .conflicts
                    .explore(node.open, border.least(), self.kept.largest_valued);
            border &= !component;
            if is_whole {
                node.open &= !component;
                node.small_sum = self.add(scratch, &node.small_sum, component)?;
            }
        }
        Ok(())
    }

    /// `small_sum` plus the value of `component`.
    fn add(&self, scratch: &mut Scratch<WORDS>, small_sum: &SmallSum, component: Bits<WORDS>) -> Result<Arc<SmallSum>> {
        let term = match scratch.components.get(&component) {
            Some(known) => known.clone(),
            None => {
                mark("valued component");
                let term = self.numbered(self.catalog.value(self.board, component, self.solver)?)?;
                scratch.components.insert(component, term.clone(), BYTES_PER_SUM)?;
                term
            }
        };
        let terms = (small_sum.number, term.number);
        if let Some(sum) = scratch.small_sums.sums.get(&terms) {
            return Ok(sum.clone());
        }
        let sum = self.numbered(self.solver.values().add(&small_sum.value, &term.value)?)?;
        scratch
            .small_sums
            .sums
            .insert(terms, sum.clone(), BYTES_PER_SUM + sum.value.bytes())?;
        Ok(sum)
    }

    fn options_of_small_sum(
        &self,
        scratch: &mut Scratch<WORDS>,
        small_sum: &SmallSum,
        player: Player,
    ) -> Result<Arc<[Arc<SmallSum>]>> {
        if let Some(known) = scratch.small_sums.options.get(&(small_sum.number, player)) {
            return Ok(known.clone());
        }
        let options: Arc<[_]> = small_sum
            .value
            .options(player)
            .map(|option| self.numbered(option))
            .collect::<Result<_>>()?;
        scratch.small_sums.options.insert(
            (small_sum.number, player),
            options.clone(),
            options.len() * BYTES_PER_SUM,
        )?;
        Ok(options)
    }

    /// The player to move gets the odd one of their half moves, but needs a move more than the opponent to win.
    #[inline(always)]
    fn estimate(&self, node: &OutcomeState<WORDS>) -> Estimate {
        let board = self.board;
        let OutcomeState { open, small_sum, player } = node;
        if open.is_empty() {
            return Estimate::Decided(small_sum.value.outcome().favours(*player));
        }
        let [own_worth, their_worth] = [*player, player.opponent()].map(|player| small_sum.worth[player as usize]);
        let their_sure = board.sure_half_moves(*open, player.opponent());
        let own_most = board.most_moves(*open, *player);
        if their_sure / 2 + their_worth >= own_most {
            mark("counted loss");
            return Estimate::Decided(false);
        }
        let own_sure = board.sure_half_moves(*open, *player);
        let their_most = board.most_moves(*open, player.opponent());
        if (own_sure + 1) / 2 + own_worth > their_most {
            mark("counted win");
            return Estimate::Decided(true);
        }
        Estimate::Lead(own_sure - their_sure + own_most - their_most + own_worth - their_worth)
    }
}

impl<const WORDS: usize> Space for OutcomeSpace<'_, WORDS> {
    type State = OutcomeState<WORDS>;
    type Scratch = Scratch<WORDS>;

    fn scratch(&self, budget: &Budget) -> Result<Scratch<WORDS>> {
        Ok(Scratch {
            components: Memo::new(budget, 16 * budget.most_threads()),
            small_sums: SmallSums::new(budget),
        })
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        WORDS + 1 + usize::from(self.kept.is_stored)
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((&self.board.moves_of, &self.board.left_open_by));
        self.kept.is_stored
    }

    #[inline(always)]
    fn key(&self, _: &mut Scratch<WORDS>, node: &OutcomeState<WORDS>, key: &mut [u64]) {
        let open = match &self.kept.symmetries {
            Some(symmetries) => symmetries.least_image(symmetries.with_first_twins(node.open)),
            None => node.open,
        };
        key[..WORDS].copy_from_slice(&open.0);
        let mut name = node.small_sum.number;
        if self.kept.is_stored {
            // A number holds only for this run, so a store names the value by 127 bits of its digest.
            let digest = node.small_sum.digest();
            name = digest as u64;
            key[WORDS + 1] = (digest >> 64) as u64;
        }
        key[WORDS] = name << 1 | node.player as u64;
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
        let board = self.board;
        let player = node.player.opponent();
        // Lists an option, unless counting decides it, and says whether it wins on sight.
        let mut offer = |option: OutcomeState<WORDS>, id: u32| match self.estimate(&option) {
            Estimate::Decided(wins) => !wins,
            Estimate::Lead(lead) => {
                options.push(Edge { rank: lead, ..Edge::to(option, id) });
                false
            }
        };
        let has_won = board.any_option(
            node.open,
            node.player,
            #[inline(always)]
            |chosen, open| {
                let mut option = OutcomeState { open, small_sum: node.small_sum.clone(), player };
                self.value_small_components(scratch, &mut option, board.conflicts.around(node.open & !open))?;
                Ok(offer(option, chosen))
            },
        )?;
        if has_won {
            return Ok(Some(true));
        }
        let in_small_sum = self.options_of_small_sum(scratch, &node.small_sum, node.player)?;
        // Moves in the small sum share one id, which is past those of the moves on the board.
        let id = board.left_open_by.len() as u32;
        for small_sum in in_small_sum.iter() {
            if offer(OutcomeState { open: node.open, small_sum: small_sum.clone(), player }, id) {
                return Ok(Some(true));
            }
        }
        Ok(None)
    }
}
