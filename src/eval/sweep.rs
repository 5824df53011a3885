//! Runs the bindings of `for` clauses on all threads, with results, output and errors in the order of one thread.

use super::code::{Body, Clause, Pattern};
use super::{Event, Machine, Value};
use crate::base::text::grouped;
use crate::base::{Error, Result};
use crate::games::Flow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

/// Batches double up to this size, which bounds the memory of a sweep over a stream.
const LARGEST_BATCH: usize = 2048;

/// How much of a counterexample is printed.
const BINDING_LENGTH: usize = 20_000;

pub type Work<'w, T> = dyn Fn(&mut Machine<'_>) -> Result<T> + Sync + 'w;

struct Sweep<'s, T> {
    /// The filters after the last `for`, which are as parallel as the work.
    filters: &'s [Clause],
    clauses: &'s [Clause],
    work: &'s Work<'s, T>,
    consume: &'s mut dyn FnMut(T) -> Result<()>,
    /// A copy of the frame for each binding that has yet to run.
    batch: Vec<Vec<Value>>,
    done: usize,
}

impl Machine<'_> {
    /// Does `work` under each binding, and hands the results to `consume`. An error names the binding that caused it.
    pub fn sweep<T: Send>(
        &mut self,
        clauses: &[Clause],
        work: &Work<'_, T>,
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let bound = clauses.iter().rposition(|clause| matches!(clause, Clause::For(..))).map_or(0, |last| last + 1);
        let (bindings, filters) = clauses.split_at(bound);
        let mut sweep = Sweep { filters, clauses, work, consume, batch: Vec::new(), done: 0 };
        let (threads, frame) = (self.budget().threads(), self.base..self.stack.len());
        let listed = self.each_binding(bindings, &mut |machine| {
            sweep.batch.push(machine.stack[frame.clone()].to_vec());
            if threads == 1 || sweep.batch.len() >= sweep.done.clamp(2 * threads, LARGEST_BATCH.max(2 * threads)) {
                sweep.flush(machine)?;
            }
            Ok(Flow::Continue(()))
        });
        // What was listed before an error comes before that error.
        let finished = sweep.flush(self).and(listed.map(drop));
        if sweep.done >= LARGEST_BATCH {
            self.budget().set_task("");
        }
        finished
    }

    /// Like `for_each`, but the items of `(e for …)` are computed on all threads.
    pub fn sweep_items(&mut self, sequence: &Value, consume: &mut dyn FnMut(Value) -> Result<()>) -> Result<()> {
        if let Value::Generator(generator) = sequence
            && let Body::Generator(item, clauses) = &generator.function.body
        {
            let sweep = |machine: &mut Self| machine.sweep(clauses, &|worker| worker.eval(item), consume);
            return self.in_frame(generator, self.stack.len(), Value::default, sweep);
        }
        self.for_each(sequence, |_, item| consume(item))
    }

    fn name_binding(&self, error: Error, pattern: &Pattern) -> Error {
        match pattern {
            Pattern::Local(slot, name) => {
                error.with_note(format!("let {name} = {}", self.local(*slot).brief(BINDING_LENGTH)))
            }
            Pattern::Tuple(parts, _) => parts.iter().fold(error, |error, part| self.name_binding(error, part)),
        }
    }
}

type Attempt<T> = (Vec<Event>, Result<Option<T>>);

impl<T: Send> Sweep<'_, T> {
    fn flush(&mut self, machine: &mut Machine<'_>) -> Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let Self { filters, clauses, work, .. } = *self;
        let context = machine.context;
        let attempt = |frame: &Vec<Value>| {
            let mut worker = Machine { held_back: Some(Vec::new()), ..Machine::new(context, frame.clone()) };
            let mut result = None;
            let flow = worker.each_binding(filters, &mut |worker| {
                result = Some(work(worker)?);
                Ok(Flow::Continue(()))
            });
            let named = |error| {
                clauses.iter().fold(error, |error, clause| match clause {
                    Clause::For(pattern, _) => worker.name_binding(error, pattern),
                    Clause::If(_) => error,
                })
            };
            let result = flow.map(|_| result).map_err(named);
            (worker.held_back.unwrap_or_default(), result)
        };
        for (events, result) in until_first_error(&batch, machine.budget(), attempt) {
            events.into_iter().try_for_each(|event| machine.report(event))?;
            result?.map_or(Ok(()), &mut self.consume)?;
            self.done += 1;
            if self.done.is_multiple_of(LARGEST_BATCH) {
                machine.budget().set_task(format!("{} cases done", grouped(self.done)));
            }
        }
        Ok(())
    }
}

/// The attempts at `items`, in order, up to at least the first that fails. Work on later ones is then abandoned.
fn until_first_error<I: Sync, T: Send>(
    items: &[I],
    budget: &crate::base::Budget,
    attempt: impl Fn(&I) -> Attempt<T> + Sync,
) -> Vec<Attempt<T>> {
    if items.len() < 2 {
        return items.iter().map(attempt).collect();
    }
    let (next, first_error) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let in_hand: Vec<AtomicUsize> = (0..budget.threads()).map(|_| AtomicUsize::new(usize::MAX)).collect();
    let by_worker = budget.map(&in_hand, |own| {
        let mut attempts = Vec::new();
        loop {
            // Until its next item is known, a worker counts as busy with the earliest.
            own.store(0, SeqCst);
            let index = next.fetch_add(1, SeqCst);
            own.store(index, SeqCst);
            if index >= items.len() || index > first_error.load(SeqCst) {
                break;
            }
            let result = attempt(&items[index]);
            if result.1.is_err() {
                first_error.fetch_min(index, SeqCst);
            }
            attempts.push((index, result));
        }
        own.store(usize::MAX, SeqCst);
        if in_hand.iter().all(|index| index.load(SeqCst) > first_error.load(SeqCst)) {
            budget.abandon();
        }
        attempts
    });
    budget.end_abandonment();
    itertools::kmerge_by(by_worker, |a: &(usize, Attempt<T>), b: &(usize, Attempt<T>)| a.0 < b.0)
        .map(|pair| pair.1)
        .collect()
}
