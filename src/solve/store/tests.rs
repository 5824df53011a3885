//! Searches that are cut off, resumed and shared, on a store in memory, against the same with no store.

use super::{LeftTo, Log, LogKind, Shard, Storage, Store};
use crate::base::budget::Stop;
use crate::base::digest::{Digest, Digester};
use crate::base::{Budget, Result, Source, lock};
use crate::builtins::identity;
use crate::eval::{Event, Host};
use crate::solve::kernel::marks::forcing;
use crate::solve::solver::Solver;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A question for each driver, and for each space that has a name. `SEED` stands for a number.
const QUESTIONS: [&str; 10] = [
    "print nimber(occupation { block B[i] = 4 + SEED for i in 0..3; move 1 of B[i], 1..2 of B[j] for i in 0..3, j in 0..<i })",
    "print outcome(neighboring_nim(random_graph(12, 1/3, seed: SEED), heaps: [2 for v in 0..<12], start: 0))",
    "print nimber(arc_kayles(random_graph(15, 1/4, seed: SEED)))",
    "print winning_moves(misere(node_kayles(random_graph(27, 1/6, seed: SEED))))",
    "print value(snort(random_graph(9, 1/3, seed: SEED)))",
    "print outcome(snort(random_graph(16, 1/4, seed: SEED)))",
    "print game_length(domination_game(random_graph(18, 1/7, seed: SEED)))",
    "solve clobber(cycle(14 + SEED), [v for v in 0..13 if v % 2 == 0], [v for v in 0..13 if v % 2 == 1])",
    "print winner(maker_breaker([[a + k * d for k in 0..3] for a in 1..25, d in 1..8 if a + 3 * d <= 15 + SEED]), first: R)",
    "print winner(avoider_enforcer([[a + k * d for k in 0..3] for a in 1..25, d in 1..8 if a + 3 * d <= 11 + SEED]))",
];

/// Every batch of records, with its log and the handle that wrote it.
type Disk = Arc<Mutex<Vec<((LogKind, Digest), usize, Vec<u8>)>>>;

/// A process's view of the disk.
#[derive(Clone)]
struct Process {
    disk: Disk,
    budget: Budget,
    /// It is killed once it has searched so many positions, and nothing that it writes afterwards arrives.
    life: u64,
    ticks: Arc<AtomicU64>,
}

struct Handle {
    process: Process,
    log: (LogKind, Digest),
    writer: usize,
    read: AtomicUsize,
}

impl Storage for Process {
    fn log(&self, kind: LogKind, name: Digest) -> Arc<dyn Log> {
        static WRITERS: AtomicUsize = AtomicUsize::new(0);
        let writer = WRITERS.fetch_add(1, Relaxed);
        Arc::new(Handle {
            process: self.clone(),
            log: (kind, name),
            writer,
            read: 0.into(),
        })
    }

    fn warn(&self, warning: crate::base::Error) {
        panic!("{warning}");
    }

    fn now(&self) -> Duration {
        Duration::from_secs(10 * self.ticks.fetch_add(1, Relaxed))
    }
}

impl Log for Handle {
    fn append(&self, records: &[u8]) {
        if self.process.budget.positions() > self.process.life {
            return self.process.budget.stop(Stop::Interrupt);
        }
        lock(&self.process.disk).push((self.log, self.writer, records.to_vec()));
    }

    fn read_new(&self, _: &Budget, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let disk = lock(&self.process.disk);
        let new = disk[self.read.swap(disk.len(), Relaxed)..].iter();
        for batch in new.filter(|batch| batch.0 == self.log && batch.1 != self.writer) {
            visit(&batch.2)?;
        }
        Ok(())
    }

    fn add_need(&self) {}

    fn remove_need(&self) {}
}

#[derive(Default)]
struct Output(Mutex<String>);

impl Host for Output {
    fn report(&self, event: Event) -> Result<()> {
        *lock(&self.0) += &crate::report::text::event(&event);
        Ok(())
    }
}

/// What a script prints, unless it is killed, and how many positions it searches.
fn run(script: &str, disk: Option<&Disk>, shard: Option<Shard>, life: u64, threads: usize) -> (Option<String>, u64) {
    let budget = Budget::new(64 << 20, threads);
    let output = Arc::new(Output::default());
    let process = |disk: &Disk| Process {
        disk: disk.clone(),
        budget: budget.clone(),
        life,
        ticks: Arc::default(),
    };
    let store = disk.map(|disk| Store::new(Arc::new(process(disk)), identity::of_position, shard));
    for store in store.iter() {
        store.start_script(Digester::default().bytes(script).clone());
    }
    let mut session = crate::builtins::session(Solver::new(budget.clone()).with_store(store), output.clone());
    let printed = match session.run(&Source::new("test", script)) {
        Err(error) if budget.check().is_ok() && error.reason::<LeftTo>().is_none() => panic!("{script}: {error}"),
        ran => ran.ok().map(|()| lock(&output.0).clone()),
    };
    (printed, budget.positions())
}

fn whole(script: &str, disk: Option<&Disk>) -> (Option<String>, u64) {
    run(script, disk, None, u64::MAX, 1)
}

fn scripts(seeds: std::ops::Range<u32>) -> impl Iterator<Item = String> {
    seeds.flat_map(|seed| QUESTIONS.map(|question| question.replace("SEED", &seed.to_string())))
}

fn on_small_boards(paths: &[&str], test: impl FnOnce()) {
    let thresholds = [
        ("positions_unrecorded", 0),
        ("least_work_kept", 2),
        ("batches_per_exchange", 1),
        ("least_work_shared", 16),
        ("least_share", 0),
        ("batches_in_every_shard", 1),
    ];
    forcing(&thresholds, paths, test);
}

#[test]
fn a_killed_search_goes_on_where_it_was_and_never_meets_another_one() {
    let disk = Disk::default();
    for script in scripts(0..3) {
        let (expected, cost) = whole(&script, None);
        let mut resumed = (None, 0);
        on_small_boards(&[], || {
            run(&script, Some(&disk), None, 2 * cost / 3, 1);
            resumed = whole(&script, Some(&disk));
        });
        assert_eq!(resumed.0, expected, "{script}");
        assert_eq!(whole(&script, Some(&disk)), (expected, 0), "{script}");
    }
}

#[test]
fn threads_resume_what_threads_began() {
    for script in scripts(0..1) {
        let disk = Disk::default();
        let (expected, cost) = whole(&script, None);
        on_small_boards(&[], || {
            run(&script, Some(&disk), None, cost / 2, 3);
            assert_eq!(run(&script, Some(&disk), None, u64::MAX, 2).0, expected, "{script}");
        });
    }
}

#[test]
fn shards_that_run_one_after_another_each_leave_the_rest_to_those_to_come() {
    let disk = Disk::default();
    let mut unfinished = 0;
    on_small_boards(&["stored entry", "followed a path"], || {
        for script in scripts(0..2) {
            let (expected, _) = whole(&script, None);
            for index in 0..3 {
                let (printed, _) = run(&script, Some(&disk), Some(Shard { index, count: 3 }), u64::MAX, 1);
                assert!(printed == expected || index < 2 && printed.as_deref() == Some(""), "{script}");
                unfinished += usize::from(printed != expected);
            }
            assert_eq!(whole(&script, Some(&disk)), (expected, 0), "{script}");
        }
    });
    assert!(unfinished >= QUESTIONS.len(), "{unfinished}");
}

#[test]
fn shards_that_run_at_once_agree() {
    for script in scripts(0..2) {
        let disk = Disk::default();
        let (expected, _) = whole(&script, None);
        let shard = |index| {
            on_small_boards(&[], || {
                let (printed, _) = run(&script, Some(&disk), Some(Shard { index, count: 3 }), u64::MAX, 1);
                assert!(printed == expected || printed.as_deref() == Some(""), "{script}");
            });
        };
        std::thread::scope(|scope| (0..3).for_each(|index| drop(scope.spawn(move || shard(index)))));
        assert_eq!(whole(&script, Some(&disk)).0, expected, "{script}");
    }
}
