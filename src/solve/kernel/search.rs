//! What every driver keeps between questions, and how a question is put to the threads.
//!
//! Most questions are small, so a search starts on one thread and without the store. If that takes long, it starts again from
//! the root with all of them. Little is lost, since the table has kept what the first attempt found.

use super::hints::Hints;
use super::journal::{Entries, Journal};
use super::marks::mark;
use super::space::Space;
use super::table::{EntrySize, Table};
use super::team::{NodeCounter, Team};
use super::worker::recording::Recording;
use super::worker::{Halt, Settles, Worker};
use crate::base::{Budget, Result, lock};
use crate::solve::store::{LeftTo, OpenQuestion};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

/// It does not hold its space, which may therefore borrow. See `Space` for what it keeps.
pub struct Search<Scratch> {
    pub table: Table,
    pub settles: Settles,
    pub hints: Hints,
    /// The scratch of the threads that are not searching now.
    idle: Mutex<Vec<Box<Scratch>>>,
    positions: AtomicU64,
    journal: Mutex<Option<Arc<Journal>>>,
}

impl<Scratch: Send> Search<Scratch> {
    pub fn new(key_words: usize, size: EntrySize, settles: Settles, budget: &Budget) -> Self {
        let table = Table::new(key_words, size, budget);
        Self {
            table,
            settles,
            hints: Hints::default(),
            idle: Mutex::default(),
            positions: 0.into(),
            journal: Mutex::default(),
        }
    }

    pub fn positions(&self) -> u64 {
        self.positions.load(Relaxed)
    }

    pub fn forget_scratch(&mut self) {
        self.idle().clear();
    }

    /// Runs `driver` from the root until some thread has the answer.
    pub fn run<S: Space<Scratch = Scratch>, T: Send>(
        &self,
        space: &S,
        budget: &Budget,
        entries: &dyn Entries,
        driver: impl Fn(&mut Worker<'_, S>) -> Result<T, Halt> + Sync,
    ) -> Result<T> {
        assert_eq!(space.key_words(), self.table.key_words(), "a search serves keys of one width");

        // 1. Search alone, since most questions are small.
        let alone = budget.tuning().batches_alone as u64 * S::POSITIONS_PER_CHECK;
        let question = OpenQuestion::of(budget);
        let has_team = S::USES_THREADS && budget.threads() > 1;
        let allowance = match question {
            Some(_) => budget.tuning().positions_unrecorded as u64,
            None if has_team => alone,
            None => u64::MAX,
        };
        let work_alone =
            |allowance, recording| self.work(space, NodeCounter::new(budget, None, allowance), recording, &driver);
        if let Some(answer) = work_alone(allowance, None)? {
            return Ok(answer);
        }

        // 2. Fill the table from the store, if there is one.
        let journal = question
            .as_deref()
            .and_then(|question| Some((question, self.journal(space, entries, question)?)));
        let recording =
            journal
                .as_ref()
                .map(|(question, journal)| Recording { question, journal, search: self, entries });
        if let Some((_, journal)) = &journal {
            journal.read(self, entries, budget)?;
        } else if question.as_ref().is_some_and(|question| question.falls_to_another_shard()) {
            return work_alone(budget.tuning().batches_in_every_shard as u64 * S::POSITIONS_PER_CHECK, None)?
                .ok_or_else(|| LeftTo::OtherShards.to_error());
        }
        if !has_team {
            return Ok(work_alone(u64::MAX, recording.as_ref())?.expect("nothing pauses a thread that is alone"));
        }

        // 3. Start again on all threads. The table has kept what was found.
        mark("team");
        let results = Team::run(budget, |team, thread| {
            let mut counter = NodeCounter::new(budget, Some(team), u64::MAX);
            counter.thread = thread;
            let result = self.work(space, counter, recording.as_ref(), &driver);
            // The others try moves that one thread would never need, so a failure of theirs ends only their own work.
            if thread == 0 || result.is_ok() {
                team.finish();
            }
            result.transpose()
        });

        // 4. Any answer will do, since all are the same. Without one, the first thread has failed.
        results
            .into_iter()
            .flatten()
            .min_by_key(Result::is_err)
            .expect("a thread stops only after another's result")
    }

    /// Runs `driver` on this thread alone, and gives up after about `allowance` positions.
    pub fn run_within<S: Space<Scratch = Scratch>, T>(
        &self,
        allowance: u64,
        space: &S,
        budget: &Budget,
        driver: impl Fn(&mut Worker<'_, S>) -> Result<T, Halt>,
    ) -> Result<Option<T>> {
        self.work(space, NodeCounter::new(budget, None, allowance), None, &driver)
    }

    /// The journal of `space`, if it has a name.
    fn journal(&self, space: &impl Space, entries: &dyn Entries, question: &OpenQuestion) -> Option<Arc<Journal>> {
        let mut name = question.store.for_this_build();
        name.item((std::any::type_name_of_val(space), entries.driver(), space.key_words()));
        let name = space.identify(&mut name).then(|| name.digest())?;
        let mut kept = lock(&self.journal);
        kept.take_if(|journal| journal.name != name);
        let journal = kept.get_or_insert_with(|| Arc::new(Journal::new(name, question)));
        question.depends_on(&journal.log);
        Some(journal.clone())
    }

    /// One thread's attempt, which gives `None` if it was paused.
    fn work<S: Space<Scratch = Scratch>, T>(
        &self,
        space: &S,
        counter: NodeCounter<'_>,
        recording: Option<&Recording<'_, Scratch>>,
        driver: &impl Fn(&mut Worker<'_, S>) -> Result<T, Halt>,
    ) -> Result<Option<T>> {
        let kept = self.idle().pop();
        let mut scratch = match kept {
            Some(scratch) => scratch,
            None => Box::new(space.scratch(counter.budget)?),
        };
        if counter.team.is_some() {
            space.join_team(&mut scratch);
        }
        let mut worker = Worker::new(space, &mut scratch, self, counter);
        if let Some(recording) = recording {
            worker.record_to(recording);
        }
        let answer = worker.descend(driver);
        self.positions.fetch_add(worker.positions(), Relaxed);
        worker.into_failure()?;
        self.idle().push(scratch);
        Ok(answer.ok())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<Scratch>>> {
        lock(&self.idle)
    }
}
