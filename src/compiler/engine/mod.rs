//! The engine for users' rulesets. What does not compile goes to the engine for the plain reading.
//!
//! 1. Typed code searches first (`typed_board.rs`). It is made once for a ruleset, and most questions end there.
//! 2. If the search is long, the rules are unrolled for this board and analysed (`unrolling.rs`). That may find an engine
//!    for the game, or symmetries, parts and bounds.
//! 3. If they cannot be unrolled, the typed code goes on.
//!
//! Both are a `PackedGame`, which `searches.rs` and `space/` hand to the kernel.

mod analysed;
mod built_in;
mod catalog;
mod compiled_form;
mod dense;
mod game;
mod heap_tables;
mod mex_trial;
mod ordering;
mod pursuit;
mod recent;
mod searches;
mod space;
#[cfg(test)]
mod tests;
mod typed_board;
mod typed_game;
mod typed_state;
mod unrolled_game;
mod unrolling;

pub use compiled_form::compiled_form;

use crate::base::{Error, ErrorKind, Result};
use crate::cgt::Player;
use crate::compiler::obstacle::Obstacle;
use crate::eval::Value;
use crate::eval::value::ScriptedRules;
use crate::games::scripted::{Key, Options, Scripted};
use crate::games::{Convention, Game, Misere, Position};
use crate::solve::engines::kinds;
use crate::solve::kernel::marks::mark;
use crate::solve::solver::{Answer, Caller, Case, Method, Question, RulesMode};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use typed_board::Seated;

/// Typed code searches a position in about the time of this much work of unrolling.
const WORK_PER_POSITION: usize = 20;

/// The last attempt at unrolling seldom pays, so typed code first searches for this many times as long as that would take.
const PATIENCE_BEFORE_LAST_ATTEMPT: usize = 3;

/// A question about a position of a user's ruleset.
struct Asked<'a> {
    case: Case<'a>,
    question: &'a Question,
    rules: &'a Arc<ScriptedRules>,
    key: &'a Key,
}

/// What came of one way to answer it.
enum Attempt {
    Answered(Answer),
    /// It was allowed too little work.
    Unfinished,
    Refused(Obstacle),
    /// The plain reading is quicker here.
    Declined,
}

pub fn answer(case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
    let Some((rules, key)) = ScriptedRules::of(Misere::inside(case.position)) else {
        return Ok(None);
    };
    // Moves are found by asking about options. An engine's witness would speak of a board that the user has never seen.
    if matches!(
        question,
        Question::WinningMoves(..) | Question::MovesToNimber(..) | Question::Witness | Question::FreeValue
    ) {
        return Ok(None);
    }
    let asked = Asked { case, question, rules: &rules, key };
    if case.solver.rules_mode() != RulesMode::Plain
        && let Some(answer) = asked.answer_by_heap_table()?
    {
        rules.record.note_compiled();
        return Ok(Some(answer));
    }
    if asked.is_left_to_plain_reading() {
        rules.record.note_interpreted();
        return Ok(None);
    }

    let attempt = asked.attempt();
    // A search that has been stopped was compiled too.
    if !matches!(attempt, Ok(Attempt::Refused(_) | Attempt::Declined)) {
        rules.record.note_compiled();
    }
    let obstacle = match attempt? {
        Attempt::Answered(answer) => return Ok(Some(answer)),
        Attempt::Refused(obstacle) => obstacle,
        Attempt::Declined => {
            rules.record.note_interpreted();
            return Ok(None);
        }
        Attempt::Unfinished => unreachable!("the last search has no limit"),
    };
    let reason = obstacle.to_error(&rules.closure.function.name);
    if case.solver.rules_mode() == RulesMode::Compiled {
        return Err(reason);
    }
    rules.record.note_interpreted();
    // This reads each part of a sum only once, so the interpreter does not slow it.
    if let Some(answer) = kinds::sums::answer(case, question)? {
        return Ok(Some(answer));
    }
    rules.note_obstacle(reason);
    if !obstacle.is_of_question {
        rules.note_refusal(key, obstacle.is_lasting);
    }
    Ok(None)
}

/// Lists the options of a position by the plain rules, which report any mistake that they meet there.
fn list_plainly(game: &Scripted, mover: Player) -> Result<Options> {
    let options = game.options(mover)?;
    if options.count() == 0 {
        game.ending(mover)?;
    }
    Ok(options)
}

impl Asked<'_> {
    fn convention(&self) -> Convention {
        self.case.position.convention()
    }

    fn is_left_to_plain_reading(&self) -> bool {
        let solver = self.case.solver;
        // A question that a search of these rules has led to would start one search within another, perhaps for ever.
        let is_own =
            |position: &Position| ScriptedRules::of(position).is_some_and(|own| Arc::ptr_eq(&own.0, self.rules));
        let is_within_own = solver.caller() == Caller::Rules && self.rules.refusals.attempts.load(Relaxed) > 0;
        if is_within_own || solver.has_just_come_through(is_own) {
            return true;
        }
        match solver.rules_mode() {
            RulesMode::Plain => true,
            RulesMode::Auto => {
                self.rules.is_quick_to_list(self.key)
                    || self.is_small_shrinking_graph()
                    || self.rules.was_refused(self.key)
            }
            RulesMode::Compiled => false,
        }
    }

    fn is_small_shrinking_graph(&self) -> bool {
        let most_vertices = self.case.budget().tuning().largest_interpreted_graph;
        self.case.solver.rules_mode() == RulesMode::Auto && self.rules.is_small_shrinking_graph(self.key, most_vertices)
    }

    fn look_for_shrinking_graph(&self, seated: &mut Seated) -> Result<()> {
        let found = &self.rules.refusals.shrinking_graph;
        let candidate = |seated: &Seated| seated.board.instance().compiled.shrinking_graph();
        let Some(place) = candidate(seated).filter(|_| found.get().is_none()) else {
            return Ok(());
        };

        // Code that takes edges away is written only once play has met an edge.
        let has_edges =
            matches!(&self.rules.arguments(self.key)[place], Value::Board(board) if board.graph.edge_count() > 0);
        if has_edges && self.rehearse(seated)?.is_ok() && candidate(seated) == Some(place) {
            found.get_or_init(|| place);
        }
        Ok(())
    }

    fn attempt(&self) -> Result<Attempt> {
        self.rules.refusals.attempts.fetch_add(1, Relaxed);
        let attempt = self.attempt_in_stages();
        self.rules.refusals.attempts.fetch_sub(1, Relaxed);
        attempt
    }

    fn attempt_in_stages(&self) -> Result<Attempt> {
        let mut seated = match self.seat()? {
            Ok(seated) => seated,
            Err(obstacle) => return Ok(Attempt::Refused(obstacle)),
        };
        // Only the code shows that a graph shrinks, and the first question must be answered as the later ones are.
        self.look_for_shrinking_graph(&mut seated)?;
        if self.is_small_shrinking_graph() {
            return Ok(Attempt::Declined);
        }

        let is_analysis_wanted =
            *self.question == Question::Method || self.case.solver.rules_mode() == RulesMode::Compiled;
        let usual_work = self.case.budget().tuning().usual_unrolling_work;
        let progress = seated.board.progress.clone();
        let stages = [usual_work / 8, usual_work, 6 * usual_work];
        // The listing of an endless game is lost when it is cut short, so that game skips the cheap attempt.
        let first_stage = usize::from(self.convention() == Convention::Endless);
        for (stage, &work) in stages.iter().enumerate().skip(first_stage) {
            if progress.unrollings.load(Relaxed) > stage || is_analysis_wanted && work != usual_work {
                continue;
            }
            if !is_analysis_wanted {
                match self.search_typed(&mut seated, true)? {
                    Attempt::Unfinished => mark("outgrew the typed code"),
                    attempt => return Ok(attempt),
                }
            }

            // Typed code searches for about as long as the next attempt would take, on this board and on later ones.
            let searched_before = self.case.budget().positions();
            let may_wait = !is_analysis_wanted && stage + 1 < stages.len();
            let (attempt, spent) = self.search_unrolled(work, self.size_to_match(&seated), may_wait)?;
            let positions = (spent / WORK_PER_POSITION) as i64;
            seated.board.shared.patience.fetch_max(positions, Relaxed);
            match attempt {
                Attempt::Answered(_) => {
                    // In a sweep of growing starts, each might need an analysis of its own, and that for a short search.
                    let was_short = self.case.budget().positions() - searched_before <= positions as u64;
                    if spent > 0 && progress.has_been_analysed.swap(true, Relaxed) && was_short {
                        mark("typed code gets another turn");
                        progress.allowance.store(positions, Relaxed);
                    }
                    return Ok(attempt);
                }
                Attempt::Unfinished => progress.unrollings.store(stage + 1, Relaxed),
                Attempt::Refused(_) | Attempt::Declined => progress.unrollings.store(stages.len(), Relaxed),
            }
            let next_work = stages.get(stage + 1).copied().unwrap_or(0);
            let patience = if stage + 2 == stages.len() { PATIENCE_BEFORE_LAST_ATTEMPT } else { 1 };
            progress
                .allowance
                .store((patience * next_work / WORK_PER_POSITION) as i64, Relaxed);
        }
        if *self.question == Question::Method {
            return self.typed_method(&mut seated);
        }
        self.search_typed(&mut seated, false)
    }

    fn method(&self) -> Method {
        let mut method = if self.convention() == Convention::Endless {
            Method::new("retrograde analysis of the ruleset's moves", "compiled")
        } else {
            Method::new("search of the ruleset's moves", "compiled")
        };
        method.remarks.push("compiled".to_owned());
        method
    }

    fn typed_method(&self, seated: &mut Seated) -> Result<Attempt> {
        if let Err(obstacle) = self.rehearse(seated)? {
            return Ok(Attempt::Refused(obstacle));
        }
        let compiled = &seated.board.instance().compiled;
        if let Some(obstacle) = self.sums_in_the_way(compiled) {
            return Ok(Attempt::Refused(obstacle));
        }
        let mut method = self.method();
        if compiled.traits.ignores_key_order {
            method.remarks.push("ignores the order of keys".to_owned());
        }
        if compiled.ignores_edge_order() {
            method.remarks.push("ignores the order of edges".to_owned());
        }
        Ok(Attempt::Answered(Answer::Method(method)))
    }

    /// The plain search may never get to a mistake that a compiled one has met, and whether a question has an answer must
    /// not depend on a learnt order. So that search decides.
    fn after_mistake(&self, error: Error) -> Result<Attempt> {
        let may_fall_back = self.case.solver.rules_mode() == RulesMode::Auto;
        if !may_fall_back || !matches!(error.kind(), ErrorKind::Mistake | ErrorKind::Failed) {
            return Err(error);
        }
        let mut reason = error.message().to_owned();
        for note in error.notes() {
            reason += &format!("; {note}");
        }
        Ok(Attempt::Refused(Obstacle { place: error.place().cloned(), ..Obstacle::of_size(reason) }))
    }
}
