//! The public session, with handles for values. `_session.py` lets one thread in at a time.

use crate::convert::Handle;
use crate::errors::{OrRaise, exception};
use crate::runner::{Runner, crash, receive};
use ngame::{Error, Session, Value, bindings};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

type Object<'py> = Bound<'py, PyAny>;
type Named<'py> = Vec<(String, Bound<'py, Handle>)>;

#[pyclass(frozen, module = "ngame._native")]
pub struct Core {
    session: Arc<Mutex<Session>>,
    runner: Runner,
}

/// A sequence that a thread of its own runs through, one item for each request.
#[pyclass(frozen, module = "ngame._native")]
pub struct Items {
    requests: Sender<()>,
    answers: Mutex<Receiver<Result<Option<Value>, Error>>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn owned(named: Named<'_>) -> Vec<(String, Value)> {
    named.into_iter().map(|(name, handle)| (name, handle.get().0.clone())).collect()
}

fn borrowed(named: &[(String, Value)]) -> Vec<(&str, Value)> {
    named.iter().map(|(name, value)| (&**name, value.clone())).collect()
}

impl Core {
    fn request<T: Send + 'static>(
        &self,
        console: &Object<'_>,
        work: impl FnOnce(&mut Session) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let session = self.session.clone();
        self.runner.run(console, move || work(&mut locked(&session)))
    }
}

#[pymethods]
impl Core {
    #[new]
    fn new(py: Python<'_>, threads: Option<usize>, memory: Option<usize>) -> PyResult<Self> {
        let runner =
            Runner::new(memory.unwrap_or_else(bindings::default_memory), threads.unwrap_or_else(bindings::cores));
        let session = Session::with_files(&runner.budget, runner.outbox.clone()).or_raise(py)?;
        Ok(Self { session: Arc::new(session.into()), runner })
    }

    fn run(&self, console: &Object<'_>, script: String) -> PyResult<()> {
        self.request(console, move |session| session.run(&script))
    }

    fn eval(&self, console: &Object<'_>, expression: String, names: Named<'_>) -> PyResult<Handle> {
        let names = owned(names);
        self.request(console, move |session| session.eval_with(&expression, &borrowed(&names)))
            .map(Handle)
    }

    fn define(&self, console: &Object<'_>, name: String, value: &Handle) -> PyResult<()> {
        let value = value.0.clone();
        self.request(console, move |session| session.define(&name, value))
    }

    fn get(&self, console: &Object<'_>, name: String) -> PyResult<Handle> {
        self.request(console, move |session| session.get(&name)).map(Handle)
    }

    fn builtin(&self, console: &Object<'_>, name: String) -> PyResult<Handle> {
        self.request(console, move |session| session.builtin(&name)).map(Handle)
    }

    fn apply(
        &self,
        console: &Object<'_>,
        function: &Handle,
        arguments: Vec<Bound<'_, Handle>>,
        named: Named<'_>,
    ) -> PyResult<Handle> {
        let function = function.0.clone();
        let named = owned(named);
        let arguments = Vec::from_iter(arguments.iter().map(|handle| handle.get().0.clone()));
        self.request(console, move |session| session.apply(&function, arguments, &borrowed(&named)))
            .map(Handle)
    }

    fn export(&self, console: &Object<'_>, value: &Handle) -> PyResult<(String, String)> {
        let value = value.0.clone();
        self.request(console, move |session| session.export(&value))
    }

    fn names(&self, console: &Object<'_>) -> PyResult<Vec<String>> {
        self.request(console, |session| Ok(session.names().map(String::from).collect()))
    }

    fn check(&self, console: &Object<'_>, script: String) -> PyResult<Vec<PyErr>> {
        let errors = self.request(console, move |session| Ok(session.check(&script)))?;
        Ok(errors.iter().map(|error| exception(console.py(), error)).collect())
    }

    fn complete(&self, console: &Object<'_>, text: String) -> PyResult<Vec<String>> {
        self.request(console, move |session| Ok(session.complete(&text).1))
    }

    fn help(&self, console: &Object<'_>, topic: String) -> PyResult<String> {
        self.request(console, move |session| session.help(&topic))
    }

    fn items(&self, console: &Object<'_>, sequence: &Handle) -> PyResult<Items> {
        let mut session = self.request(console, |session| Ok(session.clone()))?;
        let sequence = sequence.0.clone();
        let outbox = self.runner.outbox.clone();
        let (requests, wanted) = channel();
        let (answer, answers) = channel();
        self.runner.spawn(move || {
            let is_wanted = || receive(&wanted, Duration::MAX).is_ok();
            if !is_wanted() {
                return;
            }
            let mut is_awaited = true;
            let mut run_through = || {
                let ended = session.each(&sequence, |item| {
                    _ = answer.send(Ok(Some(item)));
                    outbox.done();
                    is_awaited = is_wanted();
                    if is_awaited {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
                _ = answer.send(ended.map(|()| None));
            };
            _ = catch_unwind(AssertUnwindSafe(&mut run_through));
            drop(wanted);
            if is_awaited {
                outbox.done();
            }
        })?;
        Ok(Items { requests, answers: answers.into() })
    }

    /// The next item, or `None` after the last. Nothing may be asked after that, or after an error.
    fn next(&self, console: &Object<'_>, items: &Items) -> PyResult<Option<Handle>> {
        self.runner.wait_for(console, || items.requests.send(()).is_ok())?;
        let answer = locked(&items.answers).try_recv().map_err(|_| crash())?;
        Ok(answer.or_raise(console.py())?.map(Handle))
    }
}
