//! Lists the options of a compiled position for each of the kernel's drivers.

use super::ranking::rank_of_near_miss;
use super::{CompiledSpace, Goal, Scratch, State};
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use crate::compiler::engine::game::{Measure, PackedGame};
use crate::solve::kernel::{
    Bounds, CyclicSpace, Edge, INFINITE, Listing, NimberOptions, NimberSpace, OpenOption, Score, ScoreSpace,
    ValueOptions, ValueSpace, WinSpace,
};
use std::ops::ControlFlow::{Break, Continue};

impl<G: PackedGame> WinSpace for CompiledSpace<'_, G> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch<G>,
        state: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<bool>> {
        let mover = self.game.mover(&state.words);
        if let Some(ending) = self.enter(scratch, &state.words, mover)? {
            return Ok(Some(self.result(ending, mover) == Some(1)));
        }
        if self.game.traits().has_sums {
            return self.options_and_sums(scratch, state, options);
        }
        let mut is_stuck = true;
        let wins_at_once = self.game.each_successor(
            &mut scratch.listing,
            &state.words,
            mover,
            #[inline(always)]
            |next| {
                let edge = self.edge(state, next);
                let words = &edge.state.words;
                let ending = self.game.ending(&mut scratch.probing, words);
                is_stuck = false;
                let result = ending.and_then(|ending| self.result(ending, self.game.mover(words)));
                match result
                    .map(|result| result == 1)
                    .or_else(|| Some(self.recall(&scratch.recent, words)? == 1))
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
    fn rank(&self, scratch: &mut Scratch<G>, state: &Self::State, option: &Edge<Self::State>) -> i32 {
        self.rank_of(scratch, state, option)
    }

    #[inline(always)]
    fn hear(&self, scratch: &mut Scratch<G>, option: &Edge<Self::State>, is_winning: bool, _: u64) {
        self.note(&mut scratch.recent, &option.state.words, u32::from(is_winning == option.keeps_turn));
    }
}

impl<G: PackedGame> CompiledSpace<'_, G> {
    /// The score where an `ends` line holds, or else the player to move is stuck.
    #[inline(always)]
    fn score_at_end(&self, scratch: &mut Scratch<G>, words: &G::Words, ending: Option<Ending>) -> Result<Score> {
        match self.final_score(scratch, words, ending.unwrap_or(Ending::NoMoves)) {
            Some(score) => Ok(score),
            None => Err(self.game.fault(&mut scratch.probing, words, self.game.mover(words))),
        }
    }

    /// What a move gains just by being one.
    #[inline(always)]
    fn gain_per_move(&self, mover: Player) -> Score {
        let hurrying = match self.goal {
            Goal::Length => Player::Left,
            Goal::Hurry(winner) => winner,
            _ => return 0,
        };
        if mover == hurrying { -1 } else { 1 }
    }
}

impl<G: PackedGame> ScoreSpace for CompiledSpace<'_, G> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch<G>,
        state: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<Score>> {
        let mover = self.game.mover(&state.words);
        let listed = options.len();
        let ending = self.enter(scratch, &state.words, mover)?;
        let per_move = self.gain_per_move(mover);
        if ending.is_none() {
            _ = self.game.each_successor(
                &mut scratch.listing,
                &state.words,
                mover,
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
        self.score_at_end(scratch, &state.words, ending).map(Some)
    }

    fn score_if_over(&self, scratch: &mut Scratch<G>, state: &Self::State) -> Result<Option<Score>> {
        let mover = self.game.mover(&state.words);
        let ending = self.enter(scratch, &state.words, mover)?;
        if ending.is_none()
            && self
                .game
                .each_successor(&mut scratch.listing, &state.words, mover, |_| Break(()))
                .is_break()
        {
            return Ok(None);
        }
        self.score_at_end(scratch, &state.words, ending).map(Some)
    }

    #[inline(always)]
    fn bounds(&self, scratch: &mut Scratch<G>, state: &Self::State) -> Bounds {
        let words = &state.words;
        let mover = self.game.mover(words);
        self.known_bounds.prefetch(self.game.first_words(words));
        // An end seldom decides a question about points by itself, as it does one about the winner.
        let looks_for_ends = G::HAS_QUICK_ENDINGS || self.goal != Goal::Points;
        if looks_for_ends && let Some(ending) = self.game.ending(&mut scratch.probing, words) {
            return self.final_score(scratch, words, ending).map_or(Bounds::NONE, Bounds::exactly);
        }
        let mut measured = |measure: Measure| self.game.bounds(&mut scratch.probing, words, measure);
        // These are for the player who wants the number large.
        let (wants_more, bounds) = match self.goal {
            Goal::Points => (Player::Left, measured(Measure::Points)),
            Goal::Length => (Player::Right, measured(Measure::Length).or(Some([0, INFINITE]))),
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
    fn rank(&self, scratch: &mut Scratch<G>, state: &Self::State, option: &Edge<Self::State>) -> i32 {
        self.rank_of(scratch, state, option)
    }

    #[inline(always)]
    fn keeps_bounds(&self) -> bool {
        !self.known_bounds.is_empty()
    }

    #[inline(always)]
    fn kept(&self, state: &Self::State) -> Bounds {
        self.known_bounds.get(self.game.first_words(&state.words))
    }

    #[inline(always)]
    fn keep(&self, state: &Self::State, bounds: Bounds) -> bool {
        self.known_bounds.set(self.game.first_words(&state.words), bounds)
    }

    #[inline(always)]
    fn hear_shortfall(&self, option: &mut Edge<Self::State>, shortfall: Score) {
        option.rank += rank_of_near_miss(shortfall);
    }
}

impl<G: PackedGame> CyclicSpace<State<G::Words>> for CompiledSpace<'_, G> {
    fn list(&self, states: &[State<G::Words>], listing: &mut Listing<State<G::Words>>, budget: &Budget) -> Result<()> {
        listing.add_by_scores(self, states, |state| self.game.mover(&state.words), budget)
    }
}

impl<G: PackedGame> CompiledSpace<'_, G> {
    /// Adds the parts of an option. If all are known, it need not be split again.
    #[inline(always)]
    pub(super) fn add_parts(&self, option: State<G::Words>, options: &mut NimberOptions<'_, '_, Self>) {
        if let Some(nimber) = self.recall(&options.scratch().recent, &option.words) {
            return options.add_nimber(nimber);
        }
        let mut probing = std::mem::take(&mut options.scratch().probing);
        let mut sum = 0;
        let mut is_known = true;
        self.each_part(
            &mut probing,
            option.clone(),
            #[inline(always)]
            |part, size| match self.recall(&options.scratch().recent, &part.words) {
                Some(nimber) => sum ^= nimber,
                None => {
                    is_known = false;
                    options.add_part(part, size);
                }
            },
        );
        options.scratch().probing = probing;
        options.add_nimber(sum);
        if is_known {
            self.note(&mut options.scratch().recent, &option.words, sum);
        }
    }
}

impl<G: PackedGame> NimberSpace for CompiledSpace<'_, G> {
    #[inline(always)]
    fn options(&self, part: &Self::State, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let mut is_stuck = true;
        if self.enter(options.scratch(), &part.words, Player::Left)?.is_none() {
            if self.game.traits().has_sums {
                return self.list_sums(part, options);
            }
            // The kernel wants the scratch back for keys while options are listed, but never these registers.
            let mut listing = std::mem::take(&mut options.scratch().listing);
            _ = self.game.each_successor(
                &mut listing,
                &part.words,
                Player::Left,
                #[inline(always)]
                |next| {
                    self.add_parts(part.after(next.id, next.words), options);
                    is_stuck = false;
                    options.finish(next.id)
                },
            );
            options.scratch().listing = listing;
        }
        if is_stuck && self.run.stuck_player_wins {
            _ = options.finish(0);
        }
        Ok(())
    }

    #[inline(always)]
    fn rank(&self, scratch: &mut Scratch<G>, part: &Self::State, options: &mut [OpenOption<Self::State>]) {
        // A mex needs every option, so their order does not matter.
        if self.prefers_mex {
            return;
        }
        for option in options.iter_mut().filter(|option| !option.is_known()) {
            option.rank = self.rank_of(scratch, part, &Edge::to(option.largest.clone(), option.id));
        }
    }

    #[inline(always)]
    fn remember(&self, scratch: &mut Scratch<G>, part: &Self::State, nimber: u32) {
        self.note(&mut scratch.recent, &part.words, nimber);
    }

    #[inline(always)]
    fn keep(&self, part: &Self::State, nimber: u32) -> bool {
        self.known.set(self.game.first_words(&part.words), nimber)
    }

    #[inline(always)]
    fn kept(&self, part: &Self::State) -> Option<u32> {
        self.known.get(self.game.first_words(&part.words))
    }

    fn looks_up_together(&self) -> bool {
        self.run.is_learning
    }

    fn prefers_mex(&self) -> bool {
        self.prefers_mex
    }
}

impl<G: PackedGame> ValueSpace for CompiledSpace<'_, G> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch<G>,
        part: &Self::State,
        player: Player,
        options: &mut ValueOptions<Self::State>,
    ) -> Result<()> {
        if self.enter(scratch, &part.words, player)?.is_some() {
            return Ok(());
        }
        let mut result = Ok(());
        _ = self.game.each_successor(
            &mut scratch.listing,
            &part.words,
            player,
            #[inline(always)]
            |next| {
                match next.foreign.map(|number| self.foreign_value(number)) {
                    None => {
                        self.each_part(&mut scratch.probing, State::of(next.words), |part, _| options.add_part(part))
                    }
                    Some(Ok(value)) => options.add_value(value),
                    Some(Err(error)) => {
                        result = Err(error);
                        return Break(());
                    }
                }
                if !next.has_more {
                    options.finish();
                }
                Continue(())
            },
        );
        result
    }
}
