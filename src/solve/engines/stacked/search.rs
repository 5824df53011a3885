//! The search of a game on stacks: its keys, and its order of moves.

use super::StackedGame;
use super::board::StackedBoard;
use super::threats::{MOVER, Settled, State, WAITER};
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Result};
use crate::cgt::Player;
use crate::solve::kernel::marks::mark_width;
use crate::solve::kernel::{Edge, History, Space, Trial, WinSearch, WinSpace};

/// What a set of the opponent's counts towards the merit of a move in it, by how many elements it lacks. One of the
/// mover's own counts double.
const MERIT_OF_SET: [i32; 6] = [0, 0, 9, 3, 1, 1];
/// What it adds that a move has always won of late.
const MERIT_OF_HISTORY: f32 = 16.0;

pub struct StackedSearch<const WORDS: usize> {
    board: StackedBoard<WORDS>,
    search: WinSearch<History>,
}

impl<const WORDS: usize> StackedSearch<WORDS> {
    pub fn new(stacks: &[Vec<usize>], sets: &[Vec<usize>], budget: &Budget) -> Result<Self> {
        mark_width(WORDS);
        let board = StackedBoard::new(stacks, sets, budget)?;
        Ok(Self { search: WinSearch::new(&board, budget), board })
    }

    fn maker_wins(&self, state: State<WORDS>, budget: &Budget) -> Result<bool> {
        match self.board.settled(state) {
            Settled::Decided(maker_wins) => Ok(maker_wins),
            Settled::Open(root) => Ok(self.search.wins(&self.board, &root, budget)? == root.is_makers_turn),
        }
    }
}

impl<const WORDS: usize> StackedGame for StackedSearch<WORDS> {
    fn winner(&self, owners: &[Option<Player>], first: Player, budget: &Budget) -> Result<Option<Option<Player>>> {
        let board = &self.board;
        let held_by = |owner: Option<Player>| -> Bits<WORDS> {
            let bits = (0..).zip(&board.elements).filter(|&(_, &element)| owners[element] == owner);
            bits.map(|(bit, _)| bit).collect()
        };
        let free = held_by(None);
        let owned = [first, first.opponent()].map(|player| held_by(Some(player)));
        let is_complete = |set: &Bits<WORDS>| owned.iter().any(|&owned| set.is_subset(owned));
        if board.under(owned[MOVER] | owned[WAITER]).meets(free) || board.family.sets.iter().any(is_complete) {
            return Ok(None);
        }
        for maker in [first, first.opponent()] {
            if self.maker_wins(board.state(free, owned, maker == first), budget)? {
                return Ok(Some(Some(maker)));
            }
        }
        Ok(Some(None))
    }
}

/// The history goes by the roles of the players, with Left as the maker.
fn role<const WORDS: usize>(state: &State<WORDS>) -> Player {
    if state.is_makers_turn { Player::Left } else { Player::Right }
}

impl<const WORDS: usize> Space for StackedBoard<WORDS> {
    type State = State<WORDS>;
    type Scratch = History;

    const KEEPS_CHEAP_ENTRIES_APART: bool = true;

    fn scratch(&self, _: &Budget) -> Result<History> {
        Ok(History::new(self.family.order))
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((&self.stacks, &self.family.sets));
        true
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        2 * WORDS
    }

    #[inline(always)]
    fn key(&self, _: &mut History, state: &State<WORDS>, key: &mut [u64]) {
        let all = Bits::below(self.family.order as u32);
        let mut sets = [state.owned[MOVER], state.owned[WAITER], all & !state.free];
        // Only early in a game is a position likely to meet its mirror image.
        if 3 * sets[2].count() <= all.count() {
            let symmetry = self.family.least_symmetry(sets, state.free.count());
            sets = sets.map(|set| self.family.image(symmetry, set));
        }
        let [movers, waiters, claimed] = sets;
        key[..WORDS].copy_from_slice(&(claimed & !movers).0);
        key[WORDS..].copy_from_slice(&(claimed & !waiters).0);
        key[WORDS - 1] |= u64::from(state.is_makers_turn) << 63;
    }

    #[inline(always)]
    fn learn(&self, history: &mut History, state: &State<WORDS>, trial: Trial<'_, Self::State>) {
        let Trial { id, was_best, .. } = trial;
        history.learn(role(state), id, if was_best { 1.0 } else { -1.0 });
    }
}

impl<const WORDS: usize> WinSpace for StackedBoard<WORDS> {
    #[inline(always)]
    fn options(
        &self,
        _: &mut History,
        state: &State<WORDS>,
        options: &mut Vec<Edge<State<WORDS>>>,
    ) -> Result<Option<bool>> {
        Ok(has_win_on_sight(self, state, options).then_some(true))
    }

    #[inline(always)]
    fn rank(&self, history: &mut History, state: &State<WORDS>, option: &Edge<State<WORDS>>) -> i32 {
        let mut merit = (MERIT_OF_HISTORY * history.merit(role(state), option.id)) as i32;
        for &set in &self.sets_through[option.id as usize] {
            let is_open_to = |player: usize| i32::from(set.is_subset(state.owned[player] | state.free));
            let lacking = ((set & state.free).count() as usize).min(MERIT_OF_SET.len() - 1);
            merit += MERIT_OF_SET[lacking] * (2 * is_open_to(MOVER) + is_open_to(WAITER));
        }
        -merit
    }
}

/// Lists the options that need a search, unless some move wins without one.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2"))
)]
fn has_win_on_sight<const WORDS: usize>(
    board: &StackedBoard<WORDS>,
    state: &State<WORDS>,
    options: &mut Vec<Edge<State<WORDS>>>,
) -> bool {
    for element in board.safe_moves(state).members() {
        match board.settled(board.after(state, element)) {
            Settled::Decided(maker_wins) if maker_wins == state.is_makers_turn => return true,
            Settled::Decided(_) => {}
            Settled::Open(next) => {
                let keeps_turn = next.is_makers_turn == state.is_makers_turn;
                options.push(Edge { keeps_turn, ..Edge::to(next, element) });
            }
        }
    }
    false
}
