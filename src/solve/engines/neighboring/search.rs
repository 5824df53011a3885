//! A board with any games on it as a space for the kernel. A state holds only the games that the token can still reach.

use crate::base::{Budget, Lease, Result, lock};
use crate::cgt::{Canonical, Player, Values};
use crate::games::{Game, Neighboring, Position};
use crate::solve::kernel::{
    Edge, NimberOptions, NimberSearch, NimberSpace, Space, ValueOptions, ValueSearch, ValueSpace, WinSearch, WinSpace,
};
use crate::solve::solver::Case;
use crate::solve::solver::forms::{Form, Forms};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};
use std::sync::{Arc, Mutex, MutexGuard};

const BYTES_PER_FORM: usize = 256;

/// A form's place in `FormNumbering::numbered`.
type Id = u32;
const OVER: Id = 0;

/// A word with the token and the player to move, and then a field for the form on each vertex. It is its own key.
type State = SmallVec<[u64; 4]>;

/// Numbers the forms as play reaches them.
struct FormNumbering<'a> {
    forms: Forms<'a>,
    numbered: IndexSet<Form, FxBuildHasher>,
    lease: Lease,
}

impl FormNumbering<'_> {
    fn number(&mut self, form: Form) -> Result<Id> {
        let (number, is_new) = self.numbered.insert_full(form);
        self.lease.grow(if is_new { BYTES_PER_FORM } else { 0 })?;
        Ok(number as Id)
    }

    fn options(&mut self, form: Id, player: Player) -> Result<Arc<[Id]>> {
        let options = self.forms.options_of(&self.numbered[form as usize], player)?;
        self.lease.grow(options.len() * size_of::<Id>())?;
        options.into_iter().map(|option| self.number(option)).collect()
    }
}

#[derive(Default)]
struct Scratch {
    /// The options of each form for each player, once they have been needed.
    options: Vec<[Option<Arc<[Id]>>; 2]>,
    frontier: Vec<u32>,
}

struct BoardSpace<'a> {
    is_impartial: bool,
    /// Where the token may go from each vertex. The last entry is for the start.
    near: Vec<Vec<u32>>,
    /// A power of two, so that no field lies across two words.
    field_bits: usize,
    numbering: Mutex<FormNumbering<'a>>,
}

impl<'a> BoardSpace<'a> {
    fn numbering(&self) -> MutexGuard<'_, FormNumbering<'a>> {
        lock(&self.numbering)
    }

    fn form(&self, state: &[u64], vertex: u32) -> Id {
        let bit = vertex as usize * self.field_bits;
        (state[1 + bit / 64] >> (bit % 64) & ((1 << self.field_bits) - 1)) as Id
    }

    /// Fills a field that is `OVER`.
    fn set_form(&self, state: &mut [u64], vertex: u32, form: Id) {
        let bit = vertex as usize * self.field_bits;
        state[1 + bit / 64] |= u64::from(form) << (bit % 64);
    }

    /// The state after a move to `form` on `vertex`, with Left to move.
    fn after(&self, frontier: &mut Vec<u32>, state: &[u64], vertex: u32, form: Id) -> State {
        let mut next: State = smallvec![0; state.len()];
        next[0] = u64::from(vertex) << 1;
        frontier.push(vertex);
        while let Some(from) = frontier.pop() {
            for &to in &self.near[from as usize] {
                let held = if to == vertex { form } else { self.form(state, to) };
                if held != OVER && self.form(&next, to) == OVER {
                    self.set_form(&mut next, to, held);
                    frontier.push(to);
                }
            }
        }
        next
    }

    fn with_turn(&self, mut state: State, player: Player) -> State {
        state[0] |= if self.is_impartial { 0 } else { player as u64 };
        state
    }

    /// Each option of `player`, with the number of vertices where it can be answered.
    fn options(&self, scratch: &mut Scratch, state: &State, player: Player) -> Result<Vec<(State, u32)>> {
        let mut options = Vec::new();
        for &vertex in &self.near[state[0] as usize >> 1] {
            let form = self.form(state, vertex);
            scratch
                .options
                .resize(scratch.options.len().max(form as usize + 1), [None, None]);
            let forms = match &mut scratch.options[form as usize][player as usize] {
                Some(known) => known,
                unknown => unknown.insert(self.numbering().options(form, player)?),
            };
            for &form in forms.iter() {
                let option = self.after(&mut scratch.frontier, state, vertex, form);
                let replies = self.near[vertex as usize]
                    .iter()
                    .filter(|&&to| self.form(&option, to) != OVER)
                    .count();
                options.push((option, replies as u32));
            }
        }
        Ok(options)
    }
}

impl Space for BoardSpace<'_> {
    type State = State;
    type Scratch = Scratch;

    fn scratch(&self, _: &Budget) -> Result<Scratch> {
        Ok(Scratch::default())
    }

    fn key_words(&self) -> usize {
        1 + ((self.near.len() - 1) * self.field_bits).div_ceil(64)
    }

    fn key(&self, _: &mut Scratch, state: &State, key: &mut [u64]) {
        key.copy_from_slice(state);
    }
}

impl WinSpace for BoardSpace<'_> {
    fn options(&self, scratch: &mut Scratch, state: &State, options: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        let player = Player::BOTH[state[0] as usize & 1];
        // The move that leaves the fewest places to reply is the likeliest to win, and the quickest to settle.
        for (option, replies) in self.options(scratch, state, player)? {
            if replies == 0 {
                return Ok(Some(true));
            }
            options.push(Edge {
                rank: replies as i32,
                ..Edge::to(self.with_turn(option, player.opponent()), 0)
            });
        }
        Ok(None)
    }
}

impl NimberSpace for BoardSpace<'_> {
    fn options(&self, state: &State, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        for (option, replies) in self.options(options.scratch(), state, Player::Left)? {
            options.add_part(option, replies);
            if options.finish(0).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl ValueSpace for BoardSpace<'_> {
    fn options(
        &self,
        scratch: &mut Scratch,
        state: &State,
        player: Player,
        options: &mut ValueOptions<State>,
    ) -> Result<()> {
        for (option, _) in self.options(scratch, state, player)? {
            options.add_part(option);
            options.finish();
        }
        Ok(())
    }
}

/// The questions about one board.
pub struct BoardSearch<'a> {
    pub budget: &'a Budget,
    values: Values<'a>,
    space: BoardSpace<'a>,
    start: State,
    outcomes: WinSearch<Scratch>,
}

impl<'a> BoardSearch<'a> {
    pub fn new(board: &Neighboring, forms: Forms<'a>, held: Vec<Form>, case: Case<'a>) -> Result<Self> {
        let budget = case.budget();
        let from = |token| board.reach_from(token).into_iter().map(|vertex| vertex as u32).collect();
        let near = (0..held.len()).map(Some).chain([board.token()]).map(from).collect();
        let field_bits = (forms.most_followers(&held).ilog2() as usize + 1).next_power_of_two().min(32);
        let numbering = Mutex::new(FormNumbering {
            forms,
            numbered: IndexSet::from_iter([Form::ZERO]),
            lease: budget.lease(),
        });
        let space = BoardSpace {
            is_impartial: board.is_impartial(),
            near,
            field_bits,
            numbering,
        };
        let mut start: State = smallvec![0; space.key_words()];
        start[0] = (held.len() as u64) << 1;
        for (form, vertex) in held.into_iter().zip(0..) {
            space.set_form(&mut start, vertex, space.numbering().number(form)?);
        }
        Ok(Self {
            budget,
            values: case.solver.values(),
            outcomes: WinSearch::new(&space, budget),
            space,
            start,
        })
    }

    pub fn wins_from_start(&self, first: Player) -> Result<bool> {
        self.outcomes
            .wins(&self.space, &self.space.with_turn(self.start.clone(), first), self.budget)
    }

    pub fn value_from_start(&self) -> Result<Canonical> {
        let Self { space, start, budget, .. } = self;
        if space.is_impartial {
            return Ok(Canonical::nimber(NimberSearch::new(space, budget).nimber(space, start, budget)?.into()));
        }
        ValueSearch::new(space, budget).value(space, start, self.values, budget)
    }

    /// Whether `player` wins by moving to `option` on `vertex`.
    pub fn wins_by(&self, player: Player, vertex: usize, option: &Position) -> Result<bool> {
        let form = self.space.numbering().forms.of(option)?;
        let form = self.space.numbering().number(form)?;
        let state = self.space.after(&mut Vec::new(), &self.start, vertex as u32, form);
        Ok(!self
            .outcomes
            .wins(&self.space, &self.space.with_turn(state, player.opponent()), self.budget)?)
    }
}
