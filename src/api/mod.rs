//! What other Rust programs may rely on: a session with typed values, running a script, and solving a position.

mod analysis;
pub mod browser;
#[cfg(fuzzing)]
pub mod fuzzing;
pub mod names;
mod session;
#[cfg(test)]
mod tests;
mod value;

pub use analysis::Analysis;
pub use session::{Console, Session};
pub(crate) use session::{ConsoleHost, Timer};
pub use value::{Board, Data, Value};

use crate::base::{Budget, Error, Result, Source, decode};
use crate::eval::event::Solved;
use crate::eval::{self, Event};
use crate::picture::render::render;
use crate::picture::{Format, Picture};
use crate::report::{self, Severity};
use std::fmt;
use std::sync::{Arc, mpsc};

/// Runs a script. It can neither read nor write files, and `play` finds nobody to ask for a move.
///
/// ```
/// use ngame::{Budget, ErrorKind, Event, Outcome};
///
/// let run = ngame::run("solve nim(1, 2, 3); assert 1 == 2", &Budget::default());
/// assert!(matches!(&run.events[..], [Event::Solved(answer)] if answer.outcome == Outcome::P));
/// assert_eq!(run.error.unwrap().kind(), ErrorKind::Failed);
/// ```
pub fn run(script: &str, budget: &Budget) -> Transcript {
    let (recorder, events) = mpsc::channel();
    let session = Session::new(budget, move |event| _ = recorder.send(event));
    let error = session
        .and_then(|mut session| session.evaluator.run(&decode("<script>", script.as_bytes())?))
        .err();
    Transcript { events: events.try_iter().collect(), error }
}

/// All that a script produced. It displays as the terminal would show it.
///
/// ```
/// let run = ngame::run("print nimber(nim(3, 4, 5))", &ngame::Budget::default());
/// assert_eq!(run.to_string(), "2\n");
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Transcript {
    /// The results, in order, up to any error.
    pub events: Vec<Event>,
    /// What ended the script early.
    pub error: Option<Error>,
}

impl fmt::Display for Transcript {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for event in self.events.iter() {
            event.fmt(out)?;
        }
        for error in self.error.iter() {
            out.write_str(&error.diagnostic())?;
        }
        Ok(())
    }
}

/// The lines that the terminal would show, each with its line end.
impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&report::text::event(self))
    }
}

impl Event {
    /// The line that `ngame --json` would write.
    pub fn to_json(&self) -> String {
        report::json::line(&report::json::event(self))
    }
}

impl Error {
    /// The error as the terminal would show it, with the line that caused it.
    pub fn diagnostic(&self) -> String {
        report::diagnostic(self, Severity::Error, false)
    }
}

impl Picture {
    /// The picture as a self-contained SVG file.
    ///
    /// ```
    /// let budget = ngame::Budget::default();
    /// let run = ngame::run("draw nim(1, 2)", &budget);
    /// let ngame::Event::Drawn(picture) = &run.events[0] else { panic!() };
    /// assert!(picture.to_svg(&budget)?.starts_with("<svg"));
    /// # Ok::<(), ngame::Error>(())
    /// ```
    pub fn to_svg(&self, budget: &Budget) -> Result<String> {
        render(self, Format::Svg, budget)
    }
}

/// A position of any built-in ruleset, with the budget that solving it may use.
///
/// ```
/// use ngame::{Budget, Outcome, Position};
///
/// // Rust's lists and tuples of integers print as ngame's.
/// let arcs = vec![(0, 1), (0, 2), (2, 1)];
/// let trip = format!("geography(digraph(vertices: 0..<3, edges: {arcs:?}), start: 0)");
/// let answer = Position::new(&trip, &Budget::default())?.solve()?;
/// assert_eq!(answer.outcome, Outcome::N);
/// assert_eq!(answer.moves[0].1, "go to 1");
/// # Ok::<(), ngame::Error>(())
/// ```
pub struct Position {
    session: eval::Session,
    source: Arc<Source>,
    value: eval::Value,
}

impl Position {
    /// Builds the position that an expression of the language describes, without solving it.
    ///
    /// ```
    /// let error = ngame::Position::new("nim(3, oops)", &ngame::Budget::default()).unwrap_err();
    /// assert_eq!(error.line_and_column(), Some((1, 8)));
    /// ```
    pub fn new(expression: &str, budget: &Budget) -> Result<Self> {
        const OPENING: &str = "let position = (";
        let source = decode("<position>", expression.as_bytes())?;
        let script = Source::new(&source.name, format!("{OPENING}{}\n)", source.text));
        let unwrapped = |at: usize| at.saturating_sub(OPENING.len()).min(source.text.len());
        let mut session = Session::new(budget, |_| ())?.evaluator;
        session.run(&script).map_err(|error| {
            error.moved(|place| {
                if Arc::ptr_eq(&place.source, &script) {
                    source.place(unwrapped(place.bytes.start)..unwrapped(place.bytes.end))
                } else {
                    place.clone()
                }
            })
        })?;
        let value = session.lookup("position").unwrap_or_default();
        value.to::<crate::games::Position>()?;
        Ok(Self { session, source, value })
    }

    /// Finds who wins, and how. A spent budget gives an error, never a guess.
    ///
    /// ```
    /// use ngame::{Budget, ErrorKind, Position, Stop};
    ///
    /// let budget = Budget::new(64 << 20, 1);
    /// let hard = Position::new("snort(grid(9, 10))", &budget)?;
    /// std::thread::spawn(move || {
    ///     std::thread::sleep(std::time::Duration::from_millis(10));
    ///     budget.stop(Stop::Timeout);
    /// });
    /// assert_eq!(hard.solve().unwrap_err().kind(), ErrorKind::Limit);
    /// # Ok::<(), ngame::Error>(())
    /// ```
    pub fn solve(&self) -> Result<Solved> {
        crate::builtins::directives::solved(&self.value, &self.session.context().solver)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Position").field(&self.source.text).finish()
    }
}
