//! Winners, nimbers and values by the plain rules, in normal and misère play.
//!
//! An option that is a sum is solved by its parts, and one that an engine can take is left to that engine.

use super::space::{PlainSpace, Stage, State, packed_key};
use super::tables::Scratch;
use crate::base::{Count, Result};
use crate::cgt::{Canonical, Player};
use crate::games::scripted::{Key, Options, Scripted, Term};
use crate::games::{Flow, Game, Position};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{
    Edge, NimberOptions, NimberSearch, NimberSpace, Space, ValueOptions, ValueSearch, ValueSpace, WinSearch, WinSpace,
    capped,
};
use crate::solve::solver::{Answer, Question};

impl PlainSpace<'_> {
    pub fn wins(&self, first: Player) -> Result<bool> {
        self.is_won(&State::of(self.root.clone(), self.turn(&self.root, first)))
    }

    pub fn has_nimber(&self, nimber: &Count) -> Result<bool> {
        // A user's ruleset lists all its options at once, so there only the nimber 0 is quicker to test than to find.
        let smallest_by_mex = if self.ruleset.is_some() {
            1
        } else {
            self.budget().tuning().smallest_nimber_by_mex
        };
        match u8::try_from(nimber) {
            Ok(beside) if usize::from(beside) < smallest_by_mex => {
                Ok(!self.is_won(&State { beside, ..State::of(self.root.clone(), Player::Left) })?)
            }
            _ => Ok(self.nimber()? == *nimber),
        }
    }

    pub fn nimber(&self) -> Result<Count> {
        self.nimber_of(&self.root)
    }

    pub fn value(&self) -> Result<Canonical> {
        self.value_of(&self.root)
    }

    fn win_search(&self) -> &WinSearch<Scratch> {
        self.tables.wins.get_or_init(|| WinSearch::new(self, self.budget()))
    }

    fn is_won(&self, state: &State) -> Result<bool> {
        self.win_search().wins(self, state, self.budget())
    }

    fn nimber_of(&self, term: &Term) -> Result<Count> {
        if let Some(answer) = self.answer_elsewhere(term, &Question::Nimber)? {
            return Ok(answer.into_nimber());
        }
        let search = self.tables.nimbers.get_or_init(|| NimberSearch::new(self, self.budget()));
        Ok(search
            .nimber(self, &State::of(term.clone(), Player::Left), self.budget())?
            .into())
    }

    fn value_of(&self, term: &Term) -> Result<Canonical> {
        if let Some(answer) = self.answer_elsewhere(term, &Question::Value)? {
            return Ok(answer.into_value());
        }
        let search = self.tables.values.get_or_init(|| ValueSearch::new(self, self.budget()));
        search.value(self, &State::of(term.clone(), Player::Left), self.solver.values(), self.budget())
    }

    /// The answer about a term that is better solved outside this search: by an engine, or with the tables of its own game.
    fn answer_elsewhere(&self, term: &Term, question: &Question) -> Result<Option<Answer>> {
        let Term::Other(position) = term else { return Ok(None) };
        if self.ruleset.is_some() || position.downcast::<Scripted>().is_some() {
            return self.solver.answer(position, question).map(Some);
        }
        if *term == self.root {
            return Ok(None);
        }
        self.solver.ask_specialists(position, question)
    }

    /// In an impartial position, Left stands for both players.
    fn turn(&self, term: &Term, player: Player) -> Player {
        let is_impartial = match (self.ruleset, term) {
            (Some(game), _) => game.is_impartial(),
            (None, Term::Other(position)) => position.is_impartial(),
            (None, Term::Own(_)) => unreachable!("only a ruleset has terms of its own"),
        };
        if is_impartial { Player::Left } else { player }
    }

    /// Whether the player to move wins a sum that a ruleset has moved to.
    fn wins_sum(&self, state: &State) -> Result<bool> {
        if self.ruleset.is_some_and(Scripted::is_impartial) {
            let mut sum = Count::ZERO;
            for term in &state.terms {
                sum ^= self.nimber_of(term)?;
            }
            return Ok(!sum.is_zero());
        }
        let mut sum = Canonical::ZERO;
        for term in &state.terms {
            sum = self.solver.values().add(&sum, &self.value_of(term)?)?;
        }
        Ok(sum.outcome().favours(state.mover))
    }

    /// How many options the stage of `state` may list.
    fn room(&self, state: &State) -> usize {
        self.budget().tuning().first_plain_stage << state.stage.number
    }

    /// Lists one stage of a position of the ruleset. Only its runs of options are worth listing in stages.
    fn list_own(&self, key: &Key, state: &State, edges: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        let options = self.game(key).options(state.mover)?;
        let next = self.turn(state.term(), state.mover.opponent());
        if state.stage.number == 0 {
            // A move back to the same position is refused even if another move would win first.
            if leads_back(&options, key) {
                return Err(self.cycle_error(std::slice::from_ref(state)));
            }
            for terms in options.outside_runs() {
                edges.push(Edge::to(State::of_sum(terms.into(), next), 0));
            }
        }

        let search = self.win_search();
        let mut room = self.room(state);
        let mut first_unlisted = None;
        let in_runs = options
            .runs
            .iter()
            .flat_map(|run| (0..run.length).map(move |index| (run, index)));
        for (place, (run, index)) in in_runs.enumerate().skip(state.stage.passed) {
            let word = run.keys(index).next().filter(|_| run.terms.len() == 1);
            match word.and_then(|word| search.known(&packed_key(word, next))) {
                Some(false) => return Ok(Some(true)),
                Some(true) => {}
                None if room == 0 => first_unlisted = first_unlisted.or(Some(place)),
                None => {
                    room -= 1;
                    edges.push(Edge::to(State::of_sum(run.option(index), next), 0));
                }
            }
        }
        if let Some(passed) = first_unlisted {
            edges.push(next_stage(state, passed));
        }
        Ok(None)
    }

    /// Lists one stage of any other position.
    fn list_other(&self, position: &Position, state: &State, edges: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        let term = state.term();
        if state.stage.number == 0 {
            if state.beside == 0 {
                if let Some(answer) = self.answer_elsewhere(term, &Question::Winner(state.mover))? {
                    return Ok(Some(answer.into_winner() == Some(state.mover)));
                }
            } else if let Some(answer) = self.answer_elsewhere(term, &Question::HasNimber(state.beside.into()))? {
                return Ok(Some(!answer.into_truth()));
            }
            for beside in 0..state.beside {
                edges.push(Edge::to(State { beside, ..state.clone() }, 0));
            }
        }

        let end = state.stage.passed + self.room(state);
        let mut count = 0;
        let flow = self.each_option(term, state.mover, &mut |option, _| {
            if count == end {
                return Ok(Flow::Break(()));
            }
            if count >= state.stage.passed {
                let next = self.turn(&option, state.mover.opponent());
                edges.push(Edge::to(State { beside: state.beside, ..State::of(option, next) }, 0));
            }
            count += 1;
            Ok(Flow::Continue(()))
        })?;
        if flow.is_break() {
            edges.push(next_stage(state, end));
        }
        let is_stuck = count == 0 && state.beside == 0;
        Ok(is_stuck.then(|| position.convention().stuck_player_wins()))
    }

    /// Lists the options of a position of the ruleset for the nimber driver.
    #[inline(always)]
    fn list_own_sums(&self, key: &Key, sums: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let options = self.game(key).options(Player::Left)?;
        for terms in options.outside_runs() {
            let mut of_others = Count::ZERO;
            for term in terms {
                match term {
                    Term::Own(_) => sums.add_part(State::of(term.clone(), Player::Left), 0),
                    Term::Other(_) => of_others ^= self.nimber_of(term)?,
                }
            }
            sums.add_nimber(capped(&of_others));
            _ = sums.finish(0);
        }
        for run in &options.runs {
            for index in 0..run.length {
                for word in run.keys(index) {
                    if let Some(&known) = sums.scratch().get(&word) {
                        sums.add_nimber(known);
                        continue;
                    }
                    let part = State::of(Term::Own(Key::Packed(word)), Player::Left);
                    let Some(nimber) = sums.solve(&part) else { return Ok(()) };
                    _ = sums.scratch().insert(word, nimber, 0);
                    sums.add_nimber(nimber);
                }
                _ = sums.finish(0);
            }
        }
        Ok(())
    }
}

fn leads_back(options: &Options, key: &Key) -> bool {
    let is_in_run = matches!(key, Key::Packed(word) if options.runs.iter().any(|run| run.contains(*word)));
    is_in_run
        || options
            .terms
            .iter()
            .any(|term| matches!(term, Term::Own(option) if option == key))
}

fn next_stage(state: &State, passed: usize) -> Edge<State> {
    mark("later stage");
    let stage = Stage { number: state.stage.number + 1, passed };
    Edge {
        keeps_turn: true,
        ..Edge::to(State { stage, ..state.clone() }, 0)
    }
}

impl WinSpace for PlainSpace<'_> {
    fn options(&self, _: &mut Scratch, state: &State, edges: &mut Vec<Edge<State>>) -> Result<Option<bool>> {
        match &state.terms[..] {
            [Term::Own(key)] => self.list_own(key, state, edges),
            [Term::Other(position)] => self.list_other(position, state, edges),
            _ => self.wins_sum(state).map(Some),
        }
    }
}

impl NimberSpace for PlainSpace<'_> {
    #[inline(always)]
    fn options(&self, state: &State, sums: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let position = match state.term() {
            Term::Own(key) => return self.list_own_sums(key, sums),
            Term::Other(position) => position,
        };
        let mut is_stuck = true;
        let _ = self.each_option(state.term(), Player::Left, &mut |option, _| {
            is_stuck = false;
            let nimber = match self.answer_elsewhere(&option, &Question::Nimber)? {
                Some(answer) => Some(capped(&answer.into_nimber())),
                None => sums.solve(&State::of(option, Player::Left)),
            };
            let Some(nimber) = nimber else {
                return Ok(Flow::Break(()));
            };
            sums.add_nimber(nimber);
            Ok(sums.finish(0))
        })?;
        if is_stuck && position.convention().stuck_player_wins() {
            _ = sums.finish(0);
        }
        Ok(())
    }

    fn prefers_mex(&self) -> bool {
        true
    }
}

impl ValueSpace for PlainSpace<'_> {
    fn options(&self, _: &mut Scratch, state: &State, player: Player, sums: &mut ValueOptions<State>) -> Result<()> {
        let mut add_option = |terms: &[Term]| {
            for term in terms {
                match self.answer_elsewhere(term, &Question::Value)? {
                    Some(answer) => sums.add_value(answer.into_value()),
                    None => sums.add_part(State::of(term.clone(), Player::Left)),
                }
            }
            sums.finish();
            Ok(Flow::Continue(()))
        };
        if let Term::Own(key) = state.term() {
            for terms in self.game(key).options(player)?.iter() {
                _ = add_option(&terms)?;
            }
        } else {
            _ = self.each_option(state.term(), player, &mut |option, _| add_option(&[option]))?;
        }
        Ok(())
    }
}
