//! Commands that go on after a problem.

use super::{App, exit_status};
use crate::base::{Error, Result};
use std::path::{Path, PathBuf};

/// Reports problems as they are found, but holds back the gravest, which ends the run and sets its exit status.
pub struct Problems<'a> {
    app: &'a App,
    gravest: Option<Error>,
}

impl<'a> Problems<'a> {
    pub fn new(app: &'a App) -> Self {
        Self { app, gravest: None }
    }

    pub fn add(&mut self, error: Error) {
        let lesser = match &self.gravest {
            Some(gravest) if exit_status(gravest) > exit_status(&error) => Some(error),
            _ => self.gravest.replace(error),
        };
        for error in lesser.iter() {
            self.app.terminal.complain(error);
        }
    }

    /// Whether the time is up or the user has interrupted, so that no further page could run.
    pub fn is_hopeless(&self) -> bool {
        self.gravest.is_some() && self.app.solver.budget().check_host().is_err()
    }

    pub fn verdict(self) -> Result<()> {
        self.gravest.map_or(Ok(()), Err)
    }
}

impl App {
    /// Does `work` on every file, whatever goes wrong with the others.
    pub(super) fn each_file(
        &self,
        files: &[PathBuf],
        work: impl Fn(&Path, &mut Problems<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut problems = Problems::new(self);
        for file in files {
            work(file, &mut problems).unwrap_or_else(|error| problems.add(error));
            if problems.is_hopeless() {
                break;
            }
        }
        problems.verdict()
    }
}
