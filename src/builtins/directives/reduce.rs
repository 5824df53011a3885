//! `reduce`.

use crate::base::{Error, Result};
use crate::eval::code::Node;
use crate::eval::event::Built;
use crate::eval::value::expected;
use crate::eval::{Event, Machine, Value};
use crate::games::Position;
use crate::reduce::{self, Ingredients, Preserved, ReadBack, Reduced, StandIns, Step, Subject};
use crate::solve::solver::Caller;
use crate::syntax::ast::Name;
use std::sync::Arc;

pub fn reduce(machine: &mut Machine<'_>, node: &Node, target: &Name, using: Option<&Node>) -> Result<Value> {
    machine.solver().admit()?;
    let value = machine.eval(node)?;
    let subject = match &value {
        Value::Problem(problem) => Subject::Problem(problem.clone()),
        _ => Subject::Position(value.to().map_err(|error| error.at(&node.place))?),
    };
    let Some(Value::Gadget(gadget)) = machine.context.in_library("burke_george")? else {
        return Err(Error::mistake("the library has no gadget"));
    };
    let standard = Ingredients { gadget, stand_ins: None, is_chosen: false };
    let steps = match using {
        None => reduce::reduce(&subject, &target.text, &standard, machine.solver()),
        Some(node) => {
            let using = machine.eval(node)?;
            let steps = match own_reduction(&using).map_err(|error| error.at(&node.place))? {
                Some((function, preserves)) => {
                    let read_back = field(&using, "read_back").map(|read| reader(machine, read.clone(), node));
                    apply_own(machine, (&function, read_back), preserves, (&value, subject), target, node)
                }
                None => ingredients(&using, standard)
                    .and_then(|ingredients| reduce::reduce(&subject, &target.text, &ingredients, machine.solver())),
            };
            steps.map_err(|error| error.at(&target.place.to(&node.place)))
        }
    };
    let earlier = if let Value::Reduced(reduced) = &value {
        &reduced.steps[..]
    } else {
        &[]
    };
    let steps = [earlier, &steps.map_err(|error| error.at(&target.place))?].concat();
    Ok(Value::Reduced(Arc::new(Reduced { steps })))
}

fn apply_own(
    machine: &mut Machine<'_>,
    (function, read_back): (&Value, Option<Box<ReadBack>>),
    preserves: Preserved,
    (value, subject): (&Value, Subject),
    target: &Name,
    using: &Node,
) -> Result<Vec<Step>> {
    let image: Position = machine.call(function, [value.clone()], &using.place)?.to()?;
    let built = Subject::Position(image.clone());
    if built.name() != &*target.text {
        let message =
            format!("expected the reduction to build a position of {}, found one of {}", target.text, built.name());
        return Err(Error::mistake(message));
    }
    let by = format!("your reduction `{}`", function.brief(60));
    Ok(vec![Step::claimed(subject, image, by, preserves, read_back)])
}

/// Lets a reduced position call `read`, which takes the origin and a move, or only the move.
fn reader(machine: &Machine<'_>, read: Value, using: &Node) -> Box<ReadBack> {
    let context = Arc::downgrade(machine.context);
    let place = using.place.clone();
    Box::new(move |origin, words| {
        let context = context
            .upgrade()
            .ok_or_else(|| Error::mistake("the session of this reduction has ended"))?;
        let mut machine = Machine::new(&context, Caller::Rules, Vec::new());
        let meaning = match &read {
            Value::Function(closure) if closure.function.parameters.len() == 1 => {
                machine.call(&read, [words.into()], &place)?
            }
            _ => machine.call(&read, [origin.clone().into(), words.into()], &place)?,
        };
        (!matches!(meaning, Value::None))
            .then(|| meaning.to().map_err(|error| error.at(&place)))
            .transpose()
    })
}

pub fn report_built(machine: &mut Machine<'_>, reduced: &Reduced) -> Result<()> {
    let built = |step: &Step| Built {
        from: step.from.name().to_owned(),
        to: Subject::Position(step.image.position.clone()).name().to_owned(),
        by: step.image.by.clone(),
        preserves: step.image.preserves.in_words().to_owned() + if step.is_claimed() { ", by your claim" } else { "" },
        size: step.image.size(),
    };
    machine.report(Event::Reduced(reduced.steps.iter().map(built).collect()))
}

fn field<'v>(map: &'v Value, name: &str) -> Option<&'v Value> {
    if let Value::Map(entries) = map {
        entries.get(&Value::from(name))
    } else {
        None
    }
}

/// A function, or what `reduction` makes of one.
fn own_reduction(using: &Value) -> Result<Option<(Value, Preserved)>> {
    let (Some(function), Some(claim)) = (field(using, "reduction"), field(using, "preserves")) else {
        return Ok(using.is_callable().then(|| (using.clone(), Preserved::Outcome)));
    };
    let preserves = match &*claim.to::<Arc<str>>()? {
        "outcome" => Preserved::Outcome,
        "value" | "nimber" => Preserved::Value,
        "form" => Preserved::Form,
        _ => return Err(expected(r#""outcome", "value" or "form" to be preserved"#, claim)),
    };
    Ok(Some((function.clone(), preserves)))
}

fn ingredients(using: &Value, standard: Ingredients) -> Result<Ingredients> {
    let merely_equal = field(using, "merely_equal");
    match merely_equal.unwrap_or(using) {
        Value::Gadget(gadget) if gadget.original.is_some() => {
            Err(Error::mistake("expected a gadget for an arc, found a stand-in for another piece")
                .with_advice("`glue` puts a piece into a board"))
        }
        Value::Gadget(gadget) => Ok(Ingredients { gadget: gadget.clone(), stand_ins: None, is_chosen: true }),
        Value::List(items) if let [zero, one, two] = &items[..] => {
            let stand_ins = StandIns {
                positions: [zero.to()?, one.to()?, two.to()?],
                merely_equal: merely_equal.is_some(),
            };
            Ok(Ingredients { stand_ins: Some(stand_ins), is_chosen: true, ..standard })
        }
        other => Err(expected("a gadget, a list of three positions or a function", other).with_hint(
            matches!(other, Value::Board(_)).then(|| "`gadget(board)` makes a gadget of a graph".to_owned()),
        )),
    }
}

impl From<Subject> for Value {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Position(position) => position.into(),
            Subject::Problem(problem) => Self::Problem(problem),
        }
    }
}
