//! Keeps the answers to the questions that a script asks. Their names and their JSON hold for every build.

use super::retractions::{FIRST_RELEASE, Provenance, is_retracted, this_release};
use super::{Log, LogKind, PositionNames, Results, Shard, Store, as_case, lock};
use crate::base::digest::{Digest, Digester};
use crate::base::{Count, Error, Result};
use crate::cgt::{Canonical, Outcome, Player};
use crate::games::{Move, Position};
use crate::solve::engine::Case;
use crate::solve::{Solution, Solver};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::fmt::Arguments;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A quicker answer is found again as soon as it is read.
const LEAST_TIME_KEPT: Duration = Duration::from_micros(100);
/// Reading a move back may go through all the others.
const MOST_MOVES_KEPT: usize = 1_000;

thread_local! {
    static ASKED: RefCell<Option<Arc<Question>>> = const { RefCell::new(None) };
}

/// A script's question that is being answered. Those that engines ask on the way are part of it.
pub struct Question {
    pub store: Arc<Store>,
    /// Set if other shards are asking it too.
    pub shard: Option<Shard>,
    name: Option<Digest>,
    /// The logs of its searches, which are needed until its answer is kept.
    logs: Mutex<Vec<Arc<dyn Log>>>,
}

impl Question {
    /// The one that this thread is answering, if there is a store.
    pub fn current() -> Option<Arc<Self>> {
        ASKED.with_borrow(Option::clone)
    }

    /// Whether a search that cannot be shared is for another shard to do.
    pub fn falls_to_another_shard(&self) -> bool {
        self.shard.is_some_and(|shard| shard.owner(self.name.unwrap_or(0) as u64) != shard.index)
    }

    pub fn depends_on(&self, log: &Arc<dyn Log>) {
        let mut logs = lock(&self.logs);
        if !logs.last().is_some_and(|known| Arc::ptr_eq(known, log)) {
            log.add_need();
            logs.push(log.clone());
        }
    }
}

/// What a store holds for a question.
enum Kept {
    Answer(Json),
    /// An answer that is no longer trusted.
    Retracted,
    Nothing,
}

fn look_up(answers: &Results, names: &PositionNames, name_of: &dyn Fn(Digest) -> Digest, position: &Position) -> Kept {
    let judged = |answer: Json, provenance: Provenance| {
        if is_retracted(&provenance, position) { Kept::Retracted } else { Kept::Answer(answer) }
    };
    if let Some(mut record) = answers.get(name_of(names.current))
        && let Ok(release) = serde_json::from_value(record["release"].clone())
    {
        let engine = record["engine"].as_str().map(String::from);
        return judged(record["answer"].take(), Provenance { release, engine });
    }
    match names.in_version_1 {
        Some(old_name) => match answers.get(name_of(old_name)) {
            Some(answer) => judged(answer, Provenance { release: FIRST_RELEASE, engine: None }),
            None => Kept::Nothing,
        },
        // Any of the old answers may be about this position.
        None if answers.has_bare_results => Kept::Retracted,
        None => Kept::Nothing,
    }
}

impl Store {
    fn give_retraction_notice(&self) {
        self.retraction_notice.call_once(|| {
            let notice =
                Error::mistake("some answers that an earlier release stored may be wrong, and are worked out again");
            self.storage.warn(notice.with_advice("ngame's CHANGELOG.md says which; nothing in the store is deleted"));
        });
    }
}

impl Solver {
    /// The stored answer to `question`, or else the one that `find` gives, which is then stored.
    #[inline]
    pub(in crate::solve) fn stored<T: Answer>(
        &self,
        question: Arguments<'_>,
        position: &Position,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(store) = self.store().filter(|_| ASKED.with_borrow(Option::is_none)) else { return find() };
        let (case, answers) = (Case { solver: self, position }, store.results(LogKind::Answers, 0, self.budget())?);
        let name_of = |position: Digest| {
            Digester::default().bytes(position.to_le_bytes()).bytes(question.to_string()).bytes(self.means()).digest()
        };
        let names = (store.identify)(position);
        let name = names.as_ref().map(|names| name_of(names.current));
        let kept = names.map_or(Kept::Nothing, |names| look_up(&answers, &names, &name_of, position));
        match &kept {
            Kept::Answer(stored) if let Some(answer) = T::read(stored, case) => {
                return self.budget().check().map(|()| answer);
            }
            Kept::Retracted => store.give_retraction_notice(),
            _ => {}
        }
        let asked = Arc::new(Question { store: store.clone(), shard: store.shard(), name, logs: Mutex::default() });
        ASKED.set(Some(asked.clone()));
        let started = store.now();
        let found = as_case(find);
        ASKED.set(None);
        let answer = found?;
        // Other shards may still be waiting for what this one has searched.
        let is_worth_keeping = matches!(kept, Kept::Retracted) || store.now() - started >= LEAST_TIME_KEPT;
        let engine = crate::solve::engine_name(position, self.budget());
        if let Some(name) = name.filter(|_| is_worth_keeping)
            && let Some(written) = answer.write(case)
            && self.budget().check().is_ok()
            && answers.add(name, &json!({ "answer": written, "release": this_release(), "engine": engine }))
            && asked.shard.is_none()
        {
            lock(&asked.logs).iter().for_each(|log| log.remove_need());
        }
        Ok(answer)
    }

    /// Like `stored`, for some moves of `player`.
    pub(in crate::solve) fn stored_moves<Moves: IntoIterator<Item = Move>>(
        &self,
        question: &str,
        position: &Position,
        player: Player,
        find: impl FnOnce() -> Result<Moves>,
    ) -> Result<Vec<Move>> {
        let find = || Ok(Vec::from_iter(find()?.into_iter().map(|chosen| (player, chosen))));
        Ok(self.stored(format_args!("{question} {player}"), position, find)?.into_iter().map(|pair| pair.1).collect())
    }
}

pub(in crate::solve) trait Answer: Sized {
    fn write(&self, case: Case<'_>) -> Option<Json>;
    fn read(stored: &Json, case: Case<'_>) -> Option<Self>;
}

/// These are written as they print.
macro_rules! printed_answers {
    ($($answer:ty),*) => {
        $(impl Answer for $answer {
            fn write(&self, _: Case<'_>) -> Option<Json> {
                Some(self.to_string().into())
            }

            fn read(stored: &Json, _: Case<'_>) -> Option<Self> {
                stored.as_str()?.parse().ok()
            }
        })*
    };
}

printed_answers!(bool, i64, usize, Count);

impl Answer for Player {
    fn write(&self, _: Case<'_>) -> Option<Json> {
        Some((*self as u8).into())
    }

    fn read(stored: &Json, _: Case<'_>) -> Option<Self> {
        Self::BOTH.get(stored.as_u64()? as usize).copied()
    }
}

impl Answer for Canonical {
    fn write(&self, _: Case<'_>) -> Option<Json> {
        Some(self.to_stored())
    }

    fn read(stored: &Json, _: Case<'_>) -> Option<Self> {
        Self::from_stored(stored)
    }
}

impl<T: Answer> Answer for Option<T> {
    fn write(&self, case: Case<'_>) -> Option<Json> {
        self.as_ref().map_or(Some(Json::Null), |answer| answer.write(case))
    }

    fn read(stored: &Json, case: Case<'_>) -> Option<Self> {
        if stored.is_null() { Some(None) } else { T::read(stored, case).map(Some) }
    }
}

/// Moves are kept in words, unless a ruleset gives the same words to an earlier move.
impl Answer for Vec<(Player, Move)> {
    fn write(&self, case: Case<'_>) -> Option<Json> {
        let in_words = |(player, chosen): &(Player, Move)| {
            let words = case.position.describe(*player, chosen, case.budget()).ok()?;
            let is_unique = case.position.read_move(*player, &words, case.budget()).ok()? == *chosen;
            is_unique.then_some(json!([player.write(case)?, words]))
        };
        if self.len() > MOST_MOVES_KEPT { None } else { self.iter().map(in_words).collect() }
    }

    fn read(stored: &Json, case: Case<'_>) -> Option<Self> {
        let read = |stored: &Json| {
            let player = Player::read(&stored[0], case)?;
            Some((player, case.position.read_move(player, stored[1].as_str()?, case.budget()).ok()?))
        };
        stored.as_array()?.iter().map(read).collect()
    }
}

impl Answer for Solution {
    fn write(&self, case: Case<'_>) -> Option<Json> {
        let wins = Player::BOTH.map(|first| self.outcome.favours(first));
        Some(json!([wins, self.winning.write(case)?, self.value.write(case)?]))
    }

    fn read(stored: &Json, case: Case<'_>) -> Option<Self> {
        Some(Self {
            outcome: Outcome::of(stored[0][0].as_bool()?, stored[0][1].as_bool()?),
            winning: Answer::read(&stored[1], case)?,
            value: Answer::read(&stored[2], case)?,
            method: case.solver.method(case.position).ok()?,
        })
    }
}
