//! A packed part as a space for the kernel, and the searches of it.

use super::fixed::{FixedMoves, FixedSpace, History};
use super::packed::{PackedPart, State};
use super::spans::Spans;
use crate::base::digest::Digester;
use crate::base::{Budget, Count, Result};
use crate::games::Flow;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, NimberOptions, NimberSearch, NimberSpace, Space, WinSearch, WinSpace};

pub struct PartSearch {
    pub packed: PackedPart,
    outcomes: WinSearch<()>,
    nimbers: NimberSearch<()>,
    fixed: Option<(FixedMoves, WinSearch<History>)>,
    spans: Option<Spans>,
    spans_proved: u64,
}

impl PartSearch {
    pub fn new(packed: PackedPart, budget: &Budget) -> Self {
        let space = PartSpace::new(&packed, budget);
        let outcomes = WinSearch::new(&space, budget);
        let nimbers = NimberSearch::new(&space, budget);
        let fixed = FixedMoves::of(&packed).map(|moves| (moves, WinSearch::with_key_words(1, budget)));
        Self {
            outcomes,
            nimbers,
            fixed,
            spans: Spans::of(&packed, budget),
            packed,
            spans_proved: 0,
        }
    }

    pub fn wins(&mut self, counts: &[Count], budget: &Budget) -> Result<bool> {
        if let Some(spans) = &mut self.spans {
            let answer = spans.wins(&self.packed, self.packed.pack(counts), &mut self.spans_proved);
            budget.check()?;
            match answer {
                Ok(wins) => return Ok(wins),
                // Spans cannot be evicted, and they test sets that play may never reach. The kernel has neither fault.
                Err(_) => self.spans = None,
            }
        }
        let space = PartSpace::new(&self.packed, budget);
        let root = StagedState::of(self.packed.pack(counts));
        if 2 * self.nimbers.positions() > self.positions() {
            return Ok(!self.nimbers.has_nimber(&space, &root, 0, budget)?);
        }
        match &self.fixed {
            Some((moves, search)) => {
                search.wins(&FixedSpace { packed: &self.packed, moves, budget }, &root.levels[0], budget)
            }
            None => self.outcomes.wins(&space, &root, budget),
        }
    }

    pub fn nimber(&mut self, counts: &[Count], budget: &Budget) -> Result<Count> {
        let root = StagedState::of(self.packed.pack(counts));
        self.nimbers
            .nimber(&PartSpace::new(&self.packed, budget), &root, budget)
            .map(Count::from)
    }

    pub fn positions(&self) -> u64 {
        let fixed = self.fixed.as_ref().map_or(0, |(_, search)| search.positions());
        fixed + self.spans_proved + self.outcomes.positions() + self.nimbers.positions()
    }
}

#[derive(Clone)]
struct StagedState {
    levels: State,
    /// How many options earlier stages have tried.
    tried: usize,
}

impl StagedState {
    fn of(levels: State) -> Self {
        Self { levels, tried: 0 }
    }
}

struct PartSpace<'a> {
    packed: &'a PackedPart,
    budget: &'a Budget,
    first_stage: usize,
    /// Whether any position can need a second stage, so that keys need a word for `tried`.
    has_stages: bool,
}

impl<'a> PartSpace<'a> {
    fn new(packed: &'a PackedPart, budget: &'a Budget) -> Self {
        let first_stage = budget.tuning().first_occupation_stage;
        Self {
            packed,
            budget,
            first_stage,
            has_stages: packed.most_options > first_stage as u64,
        }
    }
}

impl Space for PartSpace<'_> {
    type State = StagedState;
    type Scratch = ();

    fn scratch(&self, _: &Budget) -> Result<()> {
        Ok(())
    }

    fn identify(&self, name: &mut Digester) -> bool {
        self.packed.identify(name.item(self.first_stage), self.budget)
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.packed.words + usize::from(self.has_stages)
    }

    #[inline(always)]
    fn key(&self, (): &mut (), node: &StagedState, key: &mut [u64]) {
        key[key.len() - 1] = node.tried as u64;
        for (word, &levels) in key.iter_mut().zip(&node.levels) {
            *word = levels;
        }
    }
}

impl WinSpace for PartSpace<'_> {
    fn options(&self, (): &mut (), node: &StagedState, options: &mut Vec<Edge<StagedState>>) -> Result<Option<bool>> {
        let end = self.first_stage.max(2 * node.tried);
        let mut count = 0;
        self.budget.afford(end.saturating_mul(size_of::<Edge<StagedState>>()))?;
        let flow = self.packed.each_option(&node.levels, self.budget, |option| {
            if count == end {
                return Ok(Flow::Break(()));
            }
            if count >= node.tried {
                options.push(Edge::to(StagedState::of(State::from_slice(option)), 0));
            }
            count += 1;
            Ok(Flow::Continue(()))
        })?;
        if flow.is_break() {
            mark("later stage");
            options.push(Edge {
                keeps_turn: true,
                ..Edge::to(StagedState { levels: node.levels.clone(), tried: end }, 0)
            });
        }
        Ok(None)
    }
}

impl NimberSpace for PartSpace<'_> {
    fn options(&self, node: &StagedState, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let add = |option: &mut State| {
            options.add_part(StagedState::of(State::from_slice(option)), 0);
            Ok(options.finish(0))
        };
        self.packed.each_option(&node.levels, self.budget, add).map(drop)
    }

    fn prefers_mex(&self) -> bool {
        true
    }
}
