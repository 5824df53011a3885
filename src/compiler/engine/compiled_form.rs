//! What the built-in `compiled` prints: the typed code of a position, and what the analysis finds on its board.

use super::{Asked, Attempt};
use crate::base::{Error, Result};
use crate::compiler::obstacle::{Obstacle, TOO_LONG};
use crate::eval::value::ScriptedRules;
use crate::games::Misere;
use crate::solve::solver::{Answer, Case, Question};

/// What a position's rules have been compiled to, as lines of text. The code is as a short search from there leaves it.
pub fn compiled_form(case: Case<'_>, with_code: bool) -> Result<Vec<String>> {
    let Some((rules, key)) = ScriptedRules::of(Misere::inside(case.position)) else {
        return Err(Error::mistake("only a position of a `ruleset` is compiled"));
    };
    let asked = Asked { case, question: &Question::Method, rules: &rules, key };
    let refusal = |obstacle: Obstacle| obstacle.to_error(&rules.closure.function.name);
    let mut seated = asked.seat()?.map_err(refusal)?;
    asked.rehearse(&mut seated)?.map_err(refusal)?;
    let compiled = &seated.board.instance().compiled;
    let mut lines = compiled.summary(&rules.closure.function);
    lines.extend(asked.analysis_lines()?);
    if with_code {
        lines.extend(compiled.code(&rules.closure.function));
    }
    Ok(lines)
}

impl Asked<'_> {
    /// What the analysis of this board finds, or what is in its way.
    fn analysis_lines(&self) -> Result<Vec<String>> {
        let work = self.case.budget().tuning().usual_unrolling_work;
        let (title, mut entries) = match self.search_unrolled(work, usize::MAX, false)?.0 {
            Attempt::Answered(Answer::Method(method)) => {
                let found = method.remarks.into_iter().filter(|remark| remark != "compiled");
                ("found by analysis:", found.collect())
            }
            Attempt::Refused(obstacle) => ("not analysed:", obstacle.lines()),
            _ => ("not analysed:", vec![TOO_LONG.to_owned()]),
        };
        if entries.is_empty() {
            entries.push("no shortcut".to_owned());
        }
        let mut lines = vec![title.to_owned()];
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        Ok(lines)
    }
}
