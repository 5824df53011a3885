//! Runs the bindings of `for` clauses on all threads, with results, output and errors in the order of one thread.

pub mod cases;
pub mod rows;

use crate::base::text::grouped;
use crate::base::{Place, Result};
use crate::eval::code::{Action, Clause, Origin, Step};
use crate::eval::{Machine, Report, Value};
use crate::games::Flow;
use cases::{Bindings, Cases, Overdue, bindings, case_worker, name_case};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

/// Batches double up to this size, which bounds the memory of a sweep over a stream.
const LARGEST_BATCH: usize = 2048;

/// The work of one case. It may note the parts of its result as it finds them, in case its time runs out.
pub type Work<'w> = dyn Fn(&mut Machine<'_>, &mut Vec<Value>) -> Result<Value> + Sync + 'w;

pub type Consume<'c> = dyn FnMut(&mut Machine<'_>, Result<Value, Box<Unfinished>>) -> Result<()> + 'c;

/// A case whose time ran out.
pub struct Unfinished {
    pub bindings: Bindings,
    pub frame: Vec<Value>,
    /// What its work had noted, or `None` if it had yet to pass the `if` clauses.
    pub parts: Option<Vec<Value>>,
}

struct Sweep<'s> {
    cases: &'s Cases,
    /// The filters after the last `for`, which are as parallel as the work.
    filters: &'s [Clause],
    clauses: &'s [Clause],
    work: &'s Work<'s>,
    consume: &'s mut Consume<'s>,
    /// A copy of the frame for each binding that has yet to run.
    batch: Vec<Vec<Value>>,
    done: usize,
}

/// Does `work` under each binding, and hands the results to `consume`. An error names the binding that caused it.
pub fn sweep(
    machine: &mut Machine<'_>,
    cases: &Cases,
    clauses: &[Clause],
    work: &Work<'_>,
    consume: &mut Consume<'_>,
) -> Result<()> {
    let bound = clauses
        .iter()
        .rposition(|clause| matches!(clause, Clause::For(..)))
        .map_or(0, |last| last + 1);
    let (sources, filters) = clauses.split_at(bound);
    let mut sweep = Sweep {
        cases,
        filters,
        clauses,
        work,
        consume,
        batch: Vec::new(),
        done: 0,
    };
    let threads = machine.budget().threads();
    let frame = machine.base..machine.stack.len();
    let mut count = 0;
    let listed = machine.each_binding(sources, &mut |machine| {
        if cases.includes(count) {
            sweep.batch.push(machine.stack[frame.clone()].to_vec());
        }
        count += 1;
        if threads == 1 || sweep.batch.len() >= sweep.done.clamp(2 * threads, LARGEST_BATCH.max(2 * threads)) {
            sweep.flush(machine)?;
        }
        Ok(Flow::Continue(()))
    });
    // What was listed before an error comes before that error.
    let finished = sweep.flush(machine).and(listed.map(drop));
    if sweep.done >= LARGEST_BATCH {
        machine.budget().set_task("");
    }
    finished
}

/// Runs `check` on each case of the claim at `place`. Gives their number, unless other shards have some of them.
pub fn check_each(
    machine: &mut Machine<'_>,
    clauses: &[Clause],
    origin: &Origin,
    place: &Place,
    check: &(dyn Fn(&mut Machine<'_>) -> Result<()> + Sync),
) -> Result<Option<usize>> {
    let cases = Cases::new(machine, None).keeping_under(machine, origin, clauses)?;
    let mut count = 0;
    let mut overdue = Overdue::default();
    sweep(machine, &cases, clauses, &|worker, _| check(worker).map(|()| Value::None), &mut |machine, case| {
        count += 1;
        case.map(drop).or_else(|unfinished| overdue.add(machine, &unfinished.bindings))
    })?;
    machine.context.checks.record(place, count > 0 || cases.are_shared());
    overdue.into_result()?;
    Ok(Some(count).filter(|_| !cases.are_shared()))
}

/// Runs a `for` statement. Its cases run one after another, since they may print and write files.
pub fn for_loop(machine: &mut Machine<'_>, clauses: &[Clause], body: &[Step], place: &Place) -> Result<()> {
    let cases = Cases::new(machine, None);
    let mut count = 0;
    let mut overdue = Overdue::default();
    let _ = machine.each_binding(clauses, &mut |machine| {
        if cases.includes(count) && cases.attempt(machine, |machine| machine.run_all(body))?.is_none() {
            overdue.add(machine, &bindings(machine, clauses))?;
        }
        count += 1;
        Ok(Flow::Continue(()))
    })?;
    overdue.into_result()?;
    if has_check(body) {
        machine.context.checks.record(place, count > 0);
    }
    Ok(())
}

fn has_check(steps: &[Step]) -> bool {
    steps.iter().any(|step| match &step.action {
        Action::For(_, body) => has_check(body),
        action => matches!(action, Action::Assert(..) | Action::Verify(..)),
    })
}

/// What a case has reported, and its result unless an `if` has left it out.
type CaseResult<T> = (Vec<Report>, Result<Option<T>>);

impl Sweep<'_> {
    fn flush(&mut self, machine: &mut Machine<'_>) -> Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let Self { cases, filters, clauses, work, .. } = *self;
        let parent = &*machine;
        let attempt = |frame: &Vec<Value>| {
            let mut worker = case_worker(parent, frame.clone());
            let mut parts = None;
            let own = |worker: &Machine<'_>| bindings(worker, clauses).into_iter().map(|binding| binding.1).collect();
            let result = cases.result(&mut worker, own, |worker| {
                let mut result = None;
                let _ = worker.each_binding(filters, &mut |worker| {
                    result = Some(work(worker, parts.insert(Vec::new()))?);
                    Ok(Flow::Continue(()))
                })?;
                Ok(result)
            });
            let result = match result {
                Ok(Some(result)) => Ok(result.map(Ok)),
                Ok(None) => Ok(Some(Err(Box::new(Unfinished {
                    bindings: bindings(&worker, clauses),
                    frame: frame.clone(),
                    parts,
                })))),
                Err(error) => Err(name_case(error, &bindings(&worker, clauses))),
            };
            (worker.held_back.unwrap_or_default(), result)
        };
        for (events, result) in until_first_error(&batch, machine.budget(), attempt) {
            for report in events {
                machine.pass_on(report)?;
            }
            result?.map_or(Ok(()), |case| (self.consume)(machine, case))?;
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
    attempt: impl Fn(&I) -> CaseResult<T> + Sync,
) -> Vec<CaseResult<T>> {
    if items.len() < 2 {
        return items.iter().map(attempt).collect();
    }
    let next = AtomicUsize::new(0);
    let first_error = AtomicUsize::new(usize::MAX);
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
    itertools::kmerge_by(by_worker, |a: &(usize, CaseResult<T>), b: &(usize, CaseResult<T>)| a.0 < b.0)
        .map(|pair| pair.1)
        .collect()
}
