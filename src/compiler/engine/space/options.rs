//! Lists the options of a compiled position for each of the kernel's drivers.

use super::{CompiledSpace, Goal, Scratch, State};
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::compiler::ground::Ending;
use crate::compiler::ground::packed::Numbers;
use crate::solve::kernel::{
    Bounds, CyclicSpace, Edge, INFINITE, Listing, NimberOptions, NimberSpace, OpenOption, Score, ScoreSpace,
    ValueOptions, ValueSpace, WinSpace,
};
use std::ops::ControlFlow::{self, Break, Continue};

impl<const WORDS: usize> WinSpace for CompiledSpace<'_, WORDS> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch,
        state: &State<WORDS>,
        options: &mut Vec<Edge<State<WORDS>>>,
    ) -> Result<Option<bool>> {
        let mover = self.code.mover(&state.words);
        if let Some(ending) = self.enter(scratch, &state.words, mover)? {
            return Ok(Some(self.result(ending, mover) == Some(1)));
        }
        let mut is_stuck = true;
        let wins_at_once = self.code.side(mover).each_successor(
            &mut scratch.listing,
            &state.words,
            #[inline(always)]
            |next| {
                let edge = self.edge(state, next);
                let ending = self.code.endings.of(&mut scratch.probing, &next.state);
                is_stuck = false;
                let result = ending.and_then(|ending| self.result(ending, self.code.mover(&edge.state.words)));
                match result
                    .map(|result| result == 1)
                    .or_else(|| Some(self.known.get(&edge.state.words)? == 1))
                {
                    Some(is_won) if is_won == edge.keeps_turn => return Break(()),
                    Some(_) => {}
                    None => options.push(edge),
                }
                Continue(())
            },
        );
        Ok((wins_at_once.is_break() || is_stuck && self.run.stuck_player_wins).then_some(true))
    }

    #[inline(always)]
    fn rank(&self, scratch: &mut Scratch, state: &State<WORDS>, option: &Edge<State<WORDS>>) -> i32 {
        self.rank_of(scratch, state, option)
    }

    #[inline(always)]
    fn hear(&self, _: &mut Scratch, option: &Edge<State<WORDS>>, is_winning: bool, _: u64) {
        self.known.set(&option.state.words, u32::from(is_winning == option.keeps_turn));
    }
}

impl<const WORDS: usize> ScoreSpace for CompiledSpace<'_, WORDS> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch,
        state: &State<WORDS>,
        options: &mut Vec<Edge<State<WORDS>>>,
    ) -> Result<Option<Score>> {
        let mover = self.code.mover(&state.words);
        let listed = options.len();
        let ending = self.enter(scratch, &state.words, mover)?;
        let per_move = match self.goal {
            Goal::Length => {
                if mover == Player::Left {
                    -1
                } else {
                    1
                }
            }
            Goal::Hurry(winner) => {
                if mover == winner {
                    -1
                } else {
                    1
                }
            }
            _ => 0,
        };
        if ending.is_none() {
            let _: ControlFlow<()> = self.code.side(mover).each_successor(
                &mut scratch.listing,
                &state.words,
                #[inline(always)]
                |next| {
                    options.push(Edge { gain: next.points + per_move, ..self.edge(state, next) });
                    Continue(())
                },
            );
        }
        if options.len() > listed {
            return Ok(None);
        }
        let score = self.final_score(scratch, &state.words, ending.unwrap_or(Ending::NoMoves));
        score.map(Some).ok_or_else(|| self.fault(&state.words, mover))
    }

    fn bounds(&self, scratch: &mut Scratch, state: &State<WORDS>) -> Bounds {
        let words = &state.words;
        let mover = self.code.mover(&state.words);
        if let Some(ending) = self.code.endings.of(&mut scratch.probing, words) {
            return self.final_score(scratch, words, ending).map_or(Bounds::NONE, Bounds::exactly);
        }
        let mut measured =
            |bounds: &Option<Numbers<2>>| bounds.as_ref().map(|bounds| bounds.of(&mut scratch.probing, words));
        // These are for the player who wants the number large.
        let (wants_more, bounds) = match self.goal {
            Goal::Points => (Player::Left, measured(&self.code.score_bounds)),
            Goal::Length => (Player::Right, measured(&self.code.length_bounds).or(Some([0, INFINITE]))),
            Goal::Hurry(winner) => (winner.opponent(), Some([0, INFINITE])),
            Goal::Win { .. } | Goal::WinOrDraw => (mover, None),
        };
        match bounds {
            Some([lower, upper]) if mover == wants_more => Bounds { lower, upper },
            Some([least, most]) => Bounds { lower: -most, upper: -least },
            None => Bounds::NONE,
        }
    }

    #[inline(always)]
    fn rank(&self, scratch: &mut Scratch, state: &State<WORDS>, option: &Edge<State<WORDS>>) -> i32 {
        self.rank_of(scratch, state, option)
    }
}

impl<const WORDS: usize> CyclicSpace<State<WORDS>> for CompiledSpace<'_, WORDS> {
    fn list(&self, states: &[State<WORDS>], listing: &mut Listing<State<WORDS>>, budget: &Budget) -> Result<()> {
        listing.add_by_scores(self, states, |state| self.code.mover(&state.words), budget)
    }
}

impl<const WORDS: usize> CompiledSpace<'_, WORDS> {
    /// Adds the parts of an option. If all are known, it need not be split again.
    #[inline(always)]
    fn add_parts(&self, option: State<WORDS>, options: &mut NimberOptions<'_, '_, Self>) {
        let mut probing = std::mem::take(&mut options.scratch().probing);
        let mut sum = 0;
        let mut is_known = true;
        self.each_part(&mut probing, option, |part, size| match self.known.get(&part.words) {
            Some(nimber) => sum ^= nimber,
            None => {
                is_known = false;
                options.add_part(part, size);
            }
        });
        options.scratch().probing = probing;
        options.add_nimber(sum);
        if is_known {
            self.known.set(&option.words, sum);
        }
    }
}

impl<const WORDS: usize> NimberSpace for CompiledSpace<'_, WORDS> {
    #[inline(always)]
    fn options(&self, part: &State<WORDS>, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let mut is_stuck = true;
        if self.enter(options.scratch(), &part.words, Player::Left)?.is_none() {
            // The kernel wants the scratch back for keys while options are listed, but never these registers.
            let mut listing = std::mem::take(&mut options.scratch().listing);
            let _ = self.code.side(Player::Left).each_successor(
                &mut listing,
                &part.words,
                #[inline(always)]
                |next| {
                    let option = State {
                        words: next.state,
                        last: next.id,
                        depth: part.depth.saturating_add(1),
                    };
                    match self.known.get(&option.words) {
                        Some(nimber) => options.add_nimber(nimber),
                        None => self.add_parts(option, options),
                    }
                    is_stuck = false;
                    options.finish(next.id)
                },
            );
            options.scratch().listing = listing;
        }
        if is_stuck && self.run.stuck_player_wins {
            let _ = options.finish(0);
        }
        Ok(())
    }

    #[inline(always)]
    fn rank(&self, scratch: &mut Scratch, part: &State<WORDS>, options: &mut [OpenOption<State<WORDS>>]) {
        for option in options {
            option.rank = self.rank_of(scratch, part, &Edge::to(option.largest, option.id));
        }
    }

    #[inline(always)]
    fn remember(&self, _: &mut Scratch, part: &State<WORDS>, nimber: u32) {
        self.known.set(&part.words, nimber);
    }

    #[inline(always)]
    fn keep(&self, part: &State<WORDS>, nimber: u32) -> bool {
        self.known.set(&part.words, nimber)
    }

    #[inline(always)]
    fn kept(&self, part: &State<WORDS>) -> Option<u32> {
        self.known.get(&part.words)
    }

    fn prefers_mex(&self) -> bool {
        self.prefers_mex
    }
}

impl<const WORDS: usize> ValueSpace for CompiledSpace<'_, WORDS> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch,
        part: &State<WORDS>,
        player: Player,
        options: &mut ValueOptions<State<WORDS>>,
    ) -> Result<()> {
        if self.enter(scratch, &part.words, player)?.is_none() {
            let _: ControlFlow<()> = self
                .code
                .side(player)
                .each_successor(&mut scratch.listing, &part.words, |next| {
                    self.each_part(&mut scratch.probing, State { words: next.state, last: 0, depth: 0 }, |part, _| {
                        options.add_part(part)
                    });
                    options.finish();
                    Continue(())
                });
        }
        Ok(())
    }
}
