//! Proof files as scripts and the command line see them. `crate::proof` has the steps; here is the script above them.

mod files;
mod named_boards;
mod sandbox;
#[cfg(test)]
mod tests;

use crate::base::{Budget, Error, Result, stoppable};
use crate::builtins::standalone;
use crate::eval::Value;
use crate::eval::host::Context;
use crate::games::Position;
use crate::proof::audit::{Checker, Claim, ClaimedAnswer};
use crate::proof::{FIRST_LINE, Proof, Reader, Strategy};
use crate::solve::Solver;
use sandbox::Sandbox;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

/// A proof that has passed the audit.
pub struct Audited {
    pub claim: Claim,
    sandbox: Sandbox,
    checker: Checker,
}

/// Audits the proof in a file.
pub fn audit_file(context: &Context, path: &Path) -> Result<Audited> {
    audit(&path.to_string_lossy(), files::open(context, path)?, context.budget())
}

pub fn audit(name: &str, input: Box<dyn BufRead + '_>, budget: &Budget) -> Result<Audited> {
    let mut reader = Reader::new(name, input, budget);
    let (definitions, claim) = reader.heading()?;
    let sandbox = Sandbox::run(name, &definitions, &claim.position, budget)?;
    let mut checker = Checker::new(&sandbox.position, claim.answer.clone(), budget)?;
    stoppable::under(budget, || reader.check_steps(&mut checker))?;
    Ok(Audited { claim, sandbox, checker })
}

impl Audited {
    /// The text of each definition above the claim.
    pub fn definitions(&self) -> &[String] {
        &self.sandbox.definitions
    }

    pub fn redefined(&self) -> &[String] {
        &self.sandbox.redefined
    }

    pub fn position(&self) -> &Position {
        &self.sandbox.position
    }

    pub fn steps(&self) -> u64 {
        self.checker.steps
    }

    pub fn into_proof(self, script: String, solver: &Solver) -> Result<Proof> {
        Ok(Proof {
            script,
            position: self.position().clone(),
            strategy: Strategy::new(self.checker, &self.claim.answer, solver)?,
            _rules: Box::new(self.sandbox),
        })
    }
}

/// Writes a proof of the true answer to the question of `like`.
pub fn write(context: &Arc<Context>, position: &Position, path: &Path, like: &ClaimedAnswer) -> Result<()> {
    let budget = context.budget();
    let definitions = standalone::definitions(context, &Value::Position(position.clone()))?;
    // Only the claim may start a line with that word.
    let definitions = definitions.replace("\r\n", "\n").replace("\nclaim", "\n claim");
    let script = position.script(budget)?;
    let expression = named_boards::with_named_board(position, &script, budget)?;
    // What is proved is the position that the file itself gives, so that the file is known to stand alone.
    let name = path.to_string_lossy();
    let sandbox = Sandbox::run(&name, &format!("\n{definitions}"), &expression, budget)?;
    if sandbox.position.script(budget)? != script {
        return Err(Error::mistake("this position cannot be written out as a script that builds it again"));
    }
    files::write(context, path, |out| {
        let answer = like
            .asked_of(&sandbox.position, &context.solver)
            .map_err(|error| error.about("position"))?;
        let claim = Claim { position: expression, answer };
        out(&format!("{FIRST_LINE}\n{definitions}{claim}\n"))?;
        crate::proof::write(&sandbox.position, &claim.answer, &context.solver, out)
    })
}
