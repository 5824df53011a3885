//! Errors as the exceptions of `_errors.py`.

use ngame::{Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

fn instance<'py>(py: Python<'py>, class: &str, arguments: impl pyo3::call::PyCallArgs<'py>) -> PyErr {
    let made = py
        .import("ngame._errors")
        .and_then(|errors| errors.getattr(class)?.call1(arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Interrupted => return PyKeyboardInterrupt::new_err(()),
        ErrorKind::Failed => "FailedError",
        ErrorKind::Limit => "LimitError",
        _ => "MistakeError",
    };
    let (line, column) = error.line_and_column().unzip();
    instance(py, class, (error.message(), error.hint(), error.notes(), line, column, error.diagnostic()))
}

/// The error for a value that cannot cross.
pub fn refusal(py: Python<'_>, message: &str) -> PyErr {
    instance(py, "ConversionError", (message,))
}

pub trait OrRaise<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T> {
        self.map_err(|error| exception(py, &error))
    }
}
