//! The one error type. Lower layers say what went wrong; the evaluator adds where.

use super::Place;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run ended early. Each kind has its own exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An `assert`, a `verify` or a documented output did not hold.
    Failed,
    /// A mistake in the script, an input file or the arguments.
    Mistake,
    /// A limit of time, memory or size was reached.
    Limit,
    /// The user stopped the run.
    Interrupted,
}

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    reason: Option<Arc<dyn Any + Send + Sync>>,
    message: String,
    hint: Option<String>,
    /// Whether the hint is about a flag, which only the terminal program has.
    is_hint_about_flag: bool,
    notes: Vec<String>,
    place: Option<Place>,
    called_from: Option<Place>,
    argument: Option<&'static str>,
    has_position: bool,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            reason: None,
            message: message.into(),
            hint: None,
            is_hint_about_flag: false,
            notes: Vec::new(),
            place: None,
            called_from: None,
            argument: None,
            has_position: false,
        }))
    }

    /// Ends some work for a typed reason, on which code further up acts instead of reporting it.
    pub(crate) fn stopped(message: &str, reason: impl Any + Send + Sync) -> Self {
        let mut error = Self::new(ErrorKind::Interrupted, message);
        error.0.reason = Some(Arc::new(reason));
        error
    }

    /// Why the work was `stopped`, if that was for a reason of this type.
    pub(crate) fn reason<R: Any>(&self) -> Option<&R> {
        self.0.reason.as_ref()?.downcast_ref()
    }

    pub(crate) fn mistake(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Mistake, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// Suggests the fix.
    pub(crate) fn with_hint(mut self, hint: impl Into<Option<String>>) -> Self {
        if let Some(hint) = hint.into() {
            self.0.hint = Some(hint);
            self.0.is_hint_about_flag = false;
        }
        self
    }

    /// Suggests a flag of the terminal program. Other hosts give advice of their own in its place.
    pub(crate) fn with_flag_advice(self, hint: &str) -> Self {
        let mut error = self.with_advice(hint);
        error.0.is_hint_about_flag = true;
        error
    }

    pub(crate) fn is_hint_about_flag(&self) -> bool {
        self.0.is_hint_about_flag
    }

    /// Suggests the fix, in fixed words.
    pub(crate) fn with_advice(self, hint: &str) -> Self {
        self.with_hint(hint.to_owned())
    }

    /// Adds a line of evidence, such as one side of a failed comparison.
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Names the position whose rules made the mistake, unless one nearer to it already has.
    pub(crate) fn in_position(mut self, position: String) -> Self {
        if !std::mem::replace(&mut self.0.has_position, true) {
            self.0.notes.push(format!("in the position {position}"));
        }
        self
    }

    /// Points at the cause, unless something nearer to it already has.
    #[cold]
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Blames a built-in's argument by name, for the evaluator to point at.
    pub(crate) fn about(mut self, argument: &'static str) -> Self {
        self.0.argument.get_or_insert(argument);
        self
    }

    /// Records the statement that was running, when the cause lies elsewhere.
    pub(crate) fn during(mut self, statement: &Place) -> Self {
        let inside = |place: &Place| {
            Arc::ptr_eq(&place.source, &statement.source) && statement.bytes.contains(&place.bytes.start)
        };
        if self.0.place.as_ref().is_some_and(|place| !inside(place)) {
            self.0.called_from = Some(statement.clone());
        }
        self.at(statement)
    }

    /// Points at the same text in another source, such as the page that holds a script.
    pub(crate) fn moved(mut self, locate: impl Fn(&Place) -> Place) -> Self {
        let Details { place, called_from, .. } = &mut *self.0;
        for place in place.iter_mut().chain(called_from) {
            *place = locate(place);
        }
        self
    }

    /// Which exit status this stands for.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to put it right, if that is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// Evidence, such as both sides of a failed comparison.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Where the cause starts in its script, both counted from 1, the column in characters.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place().map(Place::line_and_column)
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn called_from(&self) -> Option<&Place> {
        self.0.called_from.as_ref()
    }

    pub(crate) fn argument(&self) -> Option<&'static str> {
        self.0.argument
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.message())
    }
}

impl std::error::Error for Error {}
