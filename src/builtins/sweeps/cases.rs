//! What every kind of sweep does alike with its cases: it deals them to shards, limits their time, and keeps their results.

use crate::base::digest::{Digest, Digester};
use crate::base::text::counted;
use crate::base::{Error, Result, deeper};
use crate::builtins::identity::Identity;
use crate::cgt::{Canonical, Outcome};
use crate::eval::code::{Clause, Origin, Pattern};
use crate::eval::{Event, Machine, Value};
use crate::solve::solver::Caller;
use crate::solve::store::{LogKind, Results, Shard};
use serde_json::{Value as Json, json};
use std::sync::Arc;
use std::time::Duration;

/// How much of a counterexample is printed.
const BINDING_LENGTH: usize = 20_000;
/// A result that nests more deeply is not kept, since it could not be read back.
const DEEPEST_KEPT: usize = 32;

/// The names that the `for` clauses have bound in one case, with their values.
pub type Bindings = Vec<(Arc<str>, Value)>;

pub struct Cases {
    pub limit: Option<Duration>,
    shard: Option<Shard>,
    /// The results of earlier runs, and a digest of what all the cases have in common.
    kept: Option<(Arc<Results>, Digest)>,
}

impl Cases {
    /// Cases with their own time limit, or else the host's. A sweep inside a case is simply part of that case.
    pub fn new(machine: &Machine<'_>, limit: Option<Duration>) -> Self {
        let default = || machine.context.host.case_timeout().filter(|_| machine.caller == Caller::Script);
        let shard = machine.solver().shard();
        Self { limit: limit.or_else(default), shard, kept: None }
    }

    /// Keeps the results in the store, if there is one. They follow from `code`, `values` and each case's own values.
    pub fn keeping<'v>(
        self,
        machine: &Machine<'_>,
        code: impl FnOnce(&mut Identity) -> Result<()>,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Result<Self> {
        let Some(store) = machine.solver().store().filter(|_| machine.caller == Caller::Script) else {
            return Ok(self);
        };
        let mut start = store.for_this_build();
        start.bytes(machine.solver().settings());
        let (Some(name), Some(common)) = (Identity::of(start, code), digest_of(0, values)) else {
            return Ok(self);
        };
        Ok(Self {
            kept: Some((store.results(LogKind::Cases, name, machine.budget())?, common)),
            ..self
        })
    }

    /// The same, for the code at `origin`, which runs in the machine's frame under `clauses`. Where the cases come from
    /// does not matter, so a longer sweep finds the results of a shorter one.
    pub fn keeping_under(self, machine: &Machine<'_>, origin: &Origin, clauses: &[Clause]) -> Result<Self> {
        let sources = clauses.iter().filter_map(|clause| match clause {
            Clause::For(_, source) => Some(&source.place),
            Clause::If(_) => None,
        });
        self.keeping(machine, |code| code.add_code(origin, &Vec::from_iter(sources)), &machine.stack[machine.base..])
    }

    /// Whether other shards do some of the cases, so that the sweep has no result here.
    pub fn are_shared(&self) -> bool {
        self.shard.is_some()
    }

    pub fn includes(&self, case: u64) -> bool {
        self.shard.is_none_or(|shard| shard.has_case(case))
    }

    /// Does the work of one case, unless its time runs out.
    pub fn attempt<T>(
        &self,
        machine: &mut Machine<'_>,
        work: impl FnOnce(&mut Machine<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let budget = machine.budget();
        // A plain `for` that is neither shared nor timed is no case, so that the sweeps inside it can be.
        if self.limit.is_none() && self.shard.is_none() && self.kept.is_none() {
            return work(machine).map(Some);
        }
        let outer = machine.caller;
        machine.caller = within_case(outer);
        let result = match self.limit {
            Some(limit) => budget.within(limit, || work(machine)),
            None => work(machine).map(Some),
        };
        machine.caller = outer;
        result
    }

    /// Like `attempt`, for work whose result is kept. A case that an `if` leaves out has `None` for its result.
    pub fn result(
        &self,
        machine: &mut Machine<'_>,
        own: impl FnOnce(&Machine<'_>) -> Vec<Value>,
        work: impl FnOnce(&mut Machine<'_>) -> Result<Option<Value>>,
    ) -> Result<Option<Option<Value>>> {
        let kept = self
            .kept
            .as_ref()
            .and_then(|(results, common)| Some((results, digest_of(*common, &own(machine))?)));
        let Some((results, name)) = kept else {
            return self.attempt(machine, work);
        };
        if let Some(mut values) = results.get(name).and_then(|stored| read_all(&stored)) {
            machine.budget().check()?;
            return Ok(Some(values.pop()));
        }
        let outer = machine.held_back.replace(Vec::new());
        let result = self.attempt(machine, work);
        let events = std::mem::replace(&mut machine.held_back, outer).unwrap_or_default();
        // A case that prints must run again, to print again.
        if let Ok(Some(result)) = &result
            && events.is_empty()
            && result.iter().all(|value| value.depth() <= DEEPEST_KEPT)
            && let Some(stored) = write_all(result)
            && machine.budget().check().is_ok()
        {
            results.add(name, &stored);
        }
        for report in events {
            machine.pass_on(report)?;
        }
        result
    }
}

fn within_case(caller: Caller) -> Caller {
    if caller == Caller::Script { Caller::Sweep } else { caller }
}

/// A machine for one case, which may run on another thread. It holds back what it reports.
pub fn case_worker<'a>(machine: &Machine<'a>, frame: Vec<Value>) -> Machine<'a> {
    let mut worker = Machine::new(machine.context, within_case(machine.caller), frame);
    worker.held_back = Some(Vec::new());
    worker
}

fn digest_of<'v>(start: Digest, values: impl IntoIterator<Item = &'v Value>) -> Option<Digest> {
    let mut digester = Digester::default();
    digester.item(start);
    Identity::of(digester, |identity| values.into_iter().try_for_each(|value| identity.add_value(value)))
}

pub fn bindings(machine: &Machine<'_>, clauses: &[Clause]) -> Bindings {
    fn add(machine: &Machine<'_>, pattern: &Pattern, bindings: &mut Bindings) {
        match pattern {
            Pattern::Local(slot, name) => bindings.push((name.clone(), machine.local(*slot).clone())),
            Pattern::Tuple(parts, _) => {
                for part in parts.iter() {
                    add(machine, part, bindings);
                }
            }
        }
    }
    let mut bindings = Vec::new();
    for clause in clauses {
        if let Clause::For(pattern, _) = clause {
            add(machine, pattern, &mut bindings);
        }
    }
    bindings
}

/// Notes the case in which an error arose.
pub fn name_case(error: Error, bindings: &Bindings) -> Error {
    bindings.iter().fold(error, |error, (name, value)| {
        error.with_note(format!("let {name} = {}", value.brief(BINDING_LENGTH)))
    })
}

/// The cases of a statement that ran out of time. The statement does all the others, and then fails.
#[derive(Default)]
pub struct Overdue(usize);

impl Overdue {
    pub fn add(&mut self, machine: &mut Machine<'_>, bindings: &Bindings) -> Result<()> {
        self.0 += 1;
        machine.report(Event::Warning(name_case(Error::limit("this case is unfinished"), bindings)))
    }

    pub fn into_result(self) -> Result<()> {
        if self.0 == 0 {
            Ok(())
        } else {
            Err(unfinished(self.0).with_flag_advice("allow more with --case-timeout"))
        }
    }
}

pub fn unfinished(count: usize) -> Error {
    Error::limit(format!("{} unfinished at the time limit", counted(count, "case was", "cases were")))
}

fn write_all<'v>(values: impl IntoIterator<Item = &'v Value>) -> Option<Json> {
    values.into_iter().map(|value| deeper(|| write(value))).collect()
}

/// Only plain data is kept. A result with a graph or a position in it is made again, from the solver's stored answers.
fn write(value: &Value) -> Option<Json> {
    Some(match value {
        Value::None => Json::Null,
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Text(text) => (**text).into(),
        Value::List(items) => write_all(items.iter())?,
        Value::Tuple(items) => json!({ "tuple": write_all(items.iter())? }),
        Value::Map(entries) => json!({ "map": write_all(entries.iter().flat_map(|(key, value)| [key, value]))? }),
        Value::Number(number) => json!({ "number": number.to_string() }),
        Value::Outcome(outcome) => json!({ "outcome": outcome.to_string() }),
        Value::Game(game) => json!({ "game": game.to_stored() }),
        _ => return None,
    })
}

fn read_all(stored: &Json) -> Option<Vec<Value>> {
    stored.as_array()?.iter().map(read).collect()
}

fn read(stored: &Json) -> Option<Value> {
    let (kind, inner) = match stored {
        Json::Null => return Some(Value::None),
        Json::Bool(truth) => return Some((*truth).into()),
        Json::Number(number) => return number.as_i64().map(Value::Int),
        Json::String(text) => return Some(text.as_str().into()),
        Json::Array(_) => return Value::list(read_all(stored)?).ok(),
        Json::Object(fields) => fields.iter().next()?,
    };
    match kind.as_str() {
        "tuple" => Value::tuple(read_all(inner)?).ok(),
        "map" => Value::map(itertools::Itertools::tuples(read_all(inner)?.into_iter()).collect()).ok(),
        "number" => inner.as_str()?.parse::<dashu_ratio::RBig>().ok().map(Value::from),
        "outcome" => Outcome::named(inner.as_str()?).map(Value::from),
        "game" => Canonical::from_stored(inner).map(Value::Game),
        _ => None,
    }
}
