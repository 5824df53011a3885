//! Wins within a given number of moves.
//!
//! A depth-first search may go down a line for ever, or for all the moves of a large board, while a win lies two moves from the
//! root. With a limit on the moves it cannot, and it is safe where positions repeat. Raising the limit one move at a time, which
//! is called iterative deepening, finds the shortest win for little more than the last round costs (Slate and Atkin; Korf).

use super::marks::mark;
use super::retrograde::{CyclicSpace, Fate, Listing, Piece, Retrograde};
use super::score::ScoreSpace;
use super::space::{Edge, Space, Trial};
use super::win::{WinSearch, WinSpace};
use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// While an endless game is listed, the search for a short win gets as many positions as the listing has had, up to this
/// many, and beyond that one for each `STATES_PER_POSITION`.
const POSITIONS_MATCHED: u64 = 4_096;
const STATES_PER_POSITION: u64 = 32;

/// A game in which the *attacker* must win in time. Its own space scores a win as positive, and a loss as negative.
struct Horizon<'a, S>(&'a S);

#[derive(Clone)]
struct Limited<State> {
    state: State,
    moves_left: usize,
    is_attackers_turn: bool,
}

impl<S: ScoreSpace> Space for Horizon<'_, S> {
    type State = Limited<S::State>;
    type Scratch = S::Scratch;

    const POSITIONS_PER_CHECK: u64 = S::POSITIONS_PER_CHECK;
    const USES_THREADS: bool = S::USES_THREADS;

    fn scratch(&self, budget: &Budget) -> Result<S::Scratch> {
        self.0.scratch(budget)
    }

    fn key_words(&self) -> usize {
        self.0.key_words() + 1
    }

    fn key(&self, scratch: &mut S::Scratch, node: &Self::State, key: &mut [u64]) {
        key[0] = (node.moves_left as u64) << 1 | u64::from(node.is_attackers_turn);
        self.0.key(scratch, &node.state, &mut key[1..]);
    }

    fn learn(&self, scratch: &mut S::Scratch, node: &Self::State, trial: Trial<'_, Self::State>) {
        let Trial { id, option, was_best, work } = trial;
        self.0
            .learn(scratch, &node.state, Trial { id, option: &option.state, was_best, work });
    }
}

impl<S: ScoreSpace> Horizon<'_, S> {
    /// Whether the attacker has won, where no move is left.
    fn has_won(&self, scratch: &mut S::Scratch, node: &Limited<S::State>) -> Result<bool> {
        let score = self.0.score_if_over(scratch, &node.state)?.unwrap_or(0);
        Ok(if node.is_attackers_turn { score > 0 } else { score < 0 })
    }
}

impl<S: ScoreSpace> WinSpace for Horizon<'_, S> {
    fn options(
        &self,
        scratch: &mut S::Scratch,
        node: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<bool>> {
        let mut edges = Vec::new();
        if node.moves_left == 0 || self.0.options(scratch, &node.state, &mut edges)?.is_some() {
            return Ok(Some(self.has_won(scratch, node)? == node.is_attackers_turn));
        }
        for edge in edges {
            let rank = if node.moves_left > 1 {
                self.0.rank(scratch, &node.state, &edge)
            } else {
                0
            };
            let next = Limited {
                state: edge.state,
                moves_left: node.moves_left - 1,
                is_attackers_turn: node.is_attackers_turn == edge.keeps_turn,
            };
            if next.moves_left > 0 {
                options.push(Edge { rank, keeps_turn: edge.keeps_turn, ..Edge::to(next, edge.id) });
            } else if self.has_won(scratch, &next)? == node.is_attackers_turn {
                return Ok(Some(true));
            }
        }
        Ok(None)
    }
}

/// Answers any number of questions about one space, and remembers what it finds.
pub struct ShortWins<Scratch>(WinSearch<Scratch>);

impl<Scratch: Send> ShortWins<Scratch> {
    pub fn new<S: ScoreSpace<Scratch = Scratch>>(space: &S, budget: &Budget) -> Self {
        Self(WinSearch::new(&Horizon(space), budget))
    }

    /// Whether the player to move at `root` can force a won end in at most so many moves of both players.
    pub fn wins_within<S>(&self, space: &S, root: &S::State, moves: usize, budget: &Budget) -> Result<bool>
    where
        S: ScoreSpace<Scratch = Scratch>,
    {
        // Limits that double find a win that is much shorter than was asked for, and still reach a large limit soon.
        let mut moves_left = moves.min(1);
        loop {
            let root = Limited { state: root.clone(), moves_left, is_attackers_turn: true };
            let wins = self.0.wins(&Horizon(space), &root, budget)?;
            if wins || moves_left == moves {
                return Ok(wins);
            }
            moves_left = moves.min(moves_left.saturating_add(2.max(moves_left / 4)));
        }
    }

    /// The shortest win of either player, unless it is longer than `most_moves`, or takes more than about `allowance`
    /// positions to find.
    pub fn shortest<S: ScoreSpace<Scratch = Scratch>>(
        &self,
        space: &S,
        (root, mover): (&S::State, Player),
        most_moves: usize,
        allowance: u64,
        budget: &Budget,
    ) -> Result<Option<Fate>> {
        let last_position = self.0.positions() + allowance;
        for moves_left in 0..=most_moves {
            for attacker in Player::BOTH {
                let root = Limited {
                    state: root.clone(),
                    moves_left,
                    is_attackers_turn: attacker == mover,
                };
                let Some(allowance) = last_position.checked_sub(self.0.positions()) else {
                    return Ok(None);
                };
                let Some(mover_wins) = self.0.wins_unless_long(allowance, &Horizon(space), &root, budget)? else {
                    return Ok(None);
                };
                if mover_wins == root.is_attackers_turn {
                    mark("a short win");
                    return Ok(Some(Fate { winner: Some(attacker), moves: Some(moves_left) }));
                }
            }
        }
        Ok(None)
    }
}

/// Decides the positions of an endless game. Retrograde analysis needs them all, and they may be infinitely many. So
/// whenever the listing has doubled, it pauses for a search for a short win.
pub struct EndlessSearch<State, Scratch> {
    retrograde: Option<Retrograde<State>>,
    short_wins: ShortWins<Scratch>,
    /// Once a short win has spared a listing, the next question begins with a search of this many positions.
    head_start: u64,
}

/// The `reason` of the error that ends a listing.
struct FoundShortWin {
    fate: Fate,
    allowance: u64,
}

/// A space whose listing is interrupted by searches from `root`.
struct Interrupted<'a, S: Space> {
    space: &'a S,
    root: (&'a S::State, Player),
    short_wins: &'a ShortWins<S::Scratch>,
    listed: AtomicU64,
}

impl<S: ScoreSpace + CyclicSpace<S::State>> CyclicSpace<S::State> for Interrupted<'_, S> {
    const BYTES_PER_STATE: usize = S::BYTES_PER_STATE;

    fn list(&self, states: &[S::State], listing: &mut Listing<S::State>, budget: &Budget) -> Result<()> {
        let before = self.listed.fetch_add(states.len() as u64, Relaxed);
        let listed = before + states.len() as u64;
        if before.leading_zeros() != listed.leading_zeros() && listed >= budget.tuning().states_before_short_wins as u64
        {
            let allowance = listed.min(POSITIONS_MATCHED) + listed / STATES_PER_POSITION;
            if let Some(fate) = self.short_wins.shortest(self.space, self.root, usize::MAX, allowance, budget)? {
                return Err(Error::stopped("a short win has been found", FoundShortWin { fate, allowance }));
            }
        }
        self.space.list(states, listing, budget)
    }
}

impl<State: Clone + Eq + Hash + Send + Sync, Scratch: Send> EndlessSearch<State, Scratch> {
    pub fn new<S: ScoreSpace<Scratch = Scratch>>(space: &S, budget: &Budget) -> Self {
        Self {
            retrograde: None,
            short_wins: ShortWins::new(space, budget),
            head_start: 0,
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        self.retrograde.as_ref().is_some_and(|retrograde| retrograde.knows(state))
    }

    /// The fate of a state with its player to move, if `endless` wins a game that never ends. See `Retrograde::fate`.
    pub fn fate<S: ScoreSpace<State = State, Scratch = Scratch> + CyclicSpace<State>>(
        &mut self,
        space: &S,
        root: (&State, Player),
        endless: Option<Player>,
        wants_moves: bool,
        budget: &Budget,
    ) -> Result<Fate> {
        if self.head_start > 0
            && !self.knows(root.0)
            && let Some(fate) = self.short_wins.shortest(space, root, usize::MAX, self.head_start, budget)?
        {
            return Ok(fate);
        }

        // An analysis that an error has cut short is dropped.
        let kept = self.retrograde.take();
        let mut retrograde = kept.unwrap_or_else(|| Retrograde::new(Piece::none(), endless, budget));
        let space = Interrupted {
            space,
            root,
            short_wins: &self.short_wins,
            listed: AtomicU64::new(0),
        };
        match retrograde.fate(&space, root.0, 0, wants_moves, budget) {
            Ok(fate) => {
                self.retrograde = Some(retrograde);
                Ok(fate)
            }
            Err(error) => {
                let Some(&FoundShortWin { fate, allowance }) = error.reason() else {
                    return Err(error);
                };
                self.head_start = 2 * allowance;
                Ok(fate)
            }
        }
    }
}
