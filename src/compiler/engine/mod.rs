//! The engine for users' rulesets that compile. What does not compile goes to the engine for the plain reading.
//!
//! `attempts.rs` takes a question through the stages of a `Compilation`, and `space/` is what the kernel searches.

mod attempts;
mod built_in;
mod compilation;
mod dense;
mod ordering;
mod pursuit;
mod searches;
mod space;
#[cfg(test)]
mod tests;

use crate::base::Result;
use crate::eval::value::ScriptedRules;
use crate::games::Misere;
use crate::solve::solver::{Answer, Caller, Case, Question, RulesMode};
use attempts::Attempts;
use std::sync::atomic::Ordering::Relaxed;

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
    // Rules that are being lowered may ask about their own positions, which must not start that over.
    if case.solver.caller() == Caller::Rules && rules.refusals.attempts.load(Relaxed) > 0 {
        return Ok(None);
    }
    let mode = case.solver.rules_mode();
    let most_vertices = case.budget().tuning().largest_interpreted_graph;
    let is_too_small = || mode == RulesMode::Auto && rules.is_small_shrinking_graph(key, most_vertices);
    let is_declined = match mode {
        RulesMode::Plain => true,
        RulesMode::Auto => rules.is_quick_to_list(key) || is_too_small() || rules.was_refused(key),
        RulesMode::Compiled => false,
    };
    if is_declined {
        rules.record.note_interpreted();
        return Ok(None);
    }

    let attempted = Attempts { case, question, rules: &rules, key }.answer();
    // Only lowering shows that a graph shrinks, and the first question must be answered in the same way as the later ones.
    if attempted.is_ok() && is_too_small() {
        rules.record.note_interpreted();
        return Ok(None);
    }
    // A search that has been stopped was compiled too.
    if !matches!(attempted, Ok(Err(_))) {
        rules.record.note_compiled();
    }
    let obstacle = match attempted? {
        Ok(answer) => return Ok(Some(answer)),
        Err(obstacle) => obstacle,
    };
    let reason = obstacle.to_error(&rules.closure.function.name);
    if mode == RulesMode::Compiled {
        return Err(reason);
    }
    rules.record.note_interpreted();
    rules.note_refusal(key, reason, obstacle.is_lasting);
    Ok(None)
}
